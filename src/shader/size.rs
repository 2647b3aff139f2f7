//! Refuses shaders that are short to write, but that compilers would take minutes over.
//!
//! Drivers inline every call, and naga writes out every constant, so a few declarations that each
//! use the last one twice are enough.

use std::collections::HashMap;

use naga::{AddressSpace, Block, Function, Handle, Module, Statement, Type};

use super::{
    explain::blocks_in,
    link::{Linked, Use},
    program::Item,
};
use crate::diagnostic::Result;

const MAX_TOKENS_WRITTEN_OUT: usize = 100_000;
pub const MAX_TYPE_BYTES: u32 = 4 << 10;
/// Of the variables that are larger than a matrix, in each call.
pub const MAX_VARIABLE_BYTES: u32 = 16 << 10;
const MATRIX_BYTES: u32 = 64;

/// How many tokens each declaration has, with all that it uses written out.
struct Lengths<'a> {
    all: HashMap<&'a Item, &'a Linked>,
    known: HashMap<&'a Item, usize>,
}

pub fn check_tokens(all: &[Linked]) -> Result<()> {
    let code = all.iter().filter(|linked| matches!(linked.item.keyword(), "fn" | "const"));
    let mut lengths =
        Lengths { all: code.map(|it| (&it.item, it)).collect(), known: HashMap::new() };
    let Some(huge) = all.iter().find(|it| lengths.of(it) > MAX_TOKENS_WRITTEN_OUT) else {
        return Ok(());
    };
    let advice = format!(
        "with every call and constant written out, it is over {MAX_TOKENS_WRITTEN_OUT} tokens"
    );
    Err(huge.item.error("this is too large to compile", &advice))
}

impl<'a> Lengths<'a> {
    fn of(&mut self, linked: &'a Linked) -> usize {
        if let Some(length) = self.known.get(&linked.item) {
            return *length;
        }
        // What uses itself is for naga to refuse.
        self.known.insert(&linked.item, 1);
        let tokens = linked.item.tokens();
        let (mut length, mut constants, mut declaring) = (0_usize, HashMap::new(), None);
        for piece in &linked.pieces {
            let (at, word) = (piece.tokens.start, tokens.at(piece.tokens.start));
            length = length.saturating_add(match &piece.meaning {
                Use::Item(item) => self.all.get(item).copied().map_or(1, |used| self.of(used)),
                Use::Local => constants.get(word).copied().unwrap_or(1),
                _ => 1,
            });
            if word == "const" {
                declaring = Some((tokens.at(at + 1), length));
            } else if let Some((name, start)) = declaring.take_if(|_| word == ";") {
                constants.insert(name, length - start);
            }
        }
        self.known.insert(&linked.item, length);
        length
    }
}

/// Where a type is too large: at a variable of it, if there is one.
pub fn huge_type(module: &Module) -> Option<naga::Span> {
    let (ty, _) = module.types.iter().find(|(ty, _)| bytes(module, *ty) > MAX_TYPE_BYTES)?;
    let mut locals = module.functions.iter().map(|(_, function)| &function.local_variables);
    let variable = locals.find_map(|it| Some(it.get_span(it.fetch_if(|it| it.ty == ty)?)));
    Some(variable.unwrap_or(module.types.get_span(ty)))
}

/// The first function whose variables, with those of its calls, are too large.
pub fn greedy_function(module: &Module) -> Option<naga::Span> {
    let large = |ty| Some(u64::from(bytes(module, ty))).filter(|it| *it > MATRIX_BYTES.into());
    let private = module.global_variables.iter().filter(|it| it.1.space == AddressSpace::Private);
    let shared: u64 = private.filter_map(|(_, variable)| large(variable.ty)).sum();
    // A function comes after those that it calls.
    let mut totals = HashMap::new();
    module.functions.iter().find_map(|(handle, function)| {
        let own: u64 = function.local_variables.iter().filter_map(|it| large(it.1.ty)).sum();
        let total = own + in_calls(&function.body, &totals);
        totals.insert(handle, total);
        (total + shared > MAX_VARIABLE_BYTES.into()).then(|| module.functions.get_span(handle))
    })
}

fn bytes(module: &Module, ty: Handle<Type>) -> u32 {
    module.types[ty].inner.size(module.to_ctx())
}

fn in_calls(block: &Block, totals: &HashMap<Handle<Function>, u64>) -> u64 {
    let of_statement = |statement: &Statement| match statement {
        Statement::Call { function, .. } => totals[function],
        other => blocks_in(other).into_iter().map(|it| in_calls(it, totals)).sum(),
    };
    block.iter().map(of_statement).sum()
}
