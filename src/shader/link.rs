//! What each name in a declaration refers to, and so which declarations a function reaches.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

use super::{
    file::name_after,
    program::{Item, Program},
};
use crate::diagnostic::Result;

/// Compilers recurse along a chain of them.
const MAX_DECLARATIONS: usize = 2000;

/// A declaration with its names resolved.
pub struct Linked {
    pub item: Item,
    pub pieces: Vec<Piece>,
}

/// One token, or one path.
pub struct Piece {
    pub tokens: Range<usize>,
    pub meaning: Use,
}

#[derive(PartialEq)]
pub enum Use {
    /// A symbol, a number, a member or an attribute.
    Literal,
    /// A word that the user did not declare: it is WGSL's, or the contract's, or a mistake.
    Given,
    Local,
    Item(Item),
    /// The `{` of a loop's body.
    LoopStart,
}

impl Use {
    pub fn starts_loop(word: &str) -> bool {
        matches!(word, "loop" | "while" | "for")
    }
}

impl Linked {
    pub fn references(&self) -> impl Iterator<Item = &Item> {
        self.pieces.iter().filter_map(|piece| match &piece.meaning {
            Use::Item(item) if piece.tokens.start != self.item.declaration().name => Some(item),
            _ => None,
        })
    }

    /// The place and text of each word that the user did not declare.
    pub fn given_words(&self) -> impl Iterator<Item = (usize, &str)> {
        let given = self.pieces.iter().filter(|piece| piece.meaning == Use::Given);
        given.map(|piece| (piece.tokens.start, self.item.tokens().at(piece.tokens.start)))
    }
}

/// `roots` and all that they use, in an order that depends on nothing else.
pub fn reach(program: &mut Program, roots: &[Item]) -> Result<Vec<Linked>> {
    let mut seen = HashSet::new();
    let mut pending: Vec<Item> = roots.iter().rev().cloned().collect();
    let mut reached = Vec::new();
    while let Some(item) = pending.pop() {
        if seen.insert(item.clone()) {
            if seen.len() > MAX_DECLARATIONS {
                let message =
                    format!("this shader is over the limit of {MAX_DECLARATIONS} declarations");
                return Err(item.error(message, ""));
            }
            let linked = link(program, item)?;
            pending.extend(linked.references().cloned());
            reached.push(linked);
        }
    }
    Ok(reached)
}

fn link(program: &mut Program, item: Item) -> Result<Linked> {
    let (tokens, declaration) = (item.tokens(), item.declaration());
    let is_function = item.keyword() == "fn";
    let mut locals = Locals::default();
    let mut declared = None;
    let mut loop_keyword = None;
    let mut pieces = Vec::new();
    let mut start = declaration.tokens.start;
    while start < declaration.tokens.end {
        let (word, mut end) = (tokens.at(start), start + 1);
        let has_type = tokens.at(end) == ":" && start != declaration.name;
        let meaning = if !tokens.is_name(start) {
            locals.pass(word);
            match loop_keyword.take_if(|_| word == "{") {
                Some(keyword) => {
                    locals.close_with_parent(keyword == "for");
                    Use::LoopStart
                }
                None => Use::Literal,
            }
        } else if matches!(tokens.before(start), "." | "@")
            || (has_type && item.keyword() == "struct")
        {
            Use::Literal
        } else if declared == Some(start) || (has_type && is_function && locals.blocks.is_empty()) {
            locals.pending.push(word);
            Use::Local
        } else if tokens.at(end) != "::" && locals.contains(word) {
            Use::Local
        } else {
            let found;
            (found, end) = program.lookup(&item.file, start)?;
            found.map_or(Use::Given, Use::Item)
        };
        match word {
            _ if meaning != Use::Given || !is_function => {}
            "let" | "var" | "const" => declared = Some(name_after(tokens, start)),
            _ if Use::starts_loop(word) => {
                locals.blocks.extend((word == "for").then(Block::default));
                loop_keyword = Some(word);
            }
            _ => {}
        }
        pieces.push(Piece { tokens: start..end, meaning });
        start = end;
    }
    Ok(Linked { pieces, item: item.clone() })
}

/// The arguments and variables in scope at one point of a function.
#[derive(Default)]
struct Locals<'a> {
    blocks: Vec<Block<'a>>,
    /// Declared, but not in scope until the statement or signature ends: `let step = step(a, b);`.
    pending: Vec<&'a str>,
    counts: HashMap<&'a str, usize>,
}

#[derive(Default)]
struct Block<'a> {
    names: Vec<&'a str>,
    /// The body of a `for` ends the scope of its counter too.
    closes_parent: bool,
}

impl Locals<'_> {
    fn contains(&self, name: &str) -> bool {
        self.counts.get(name).is_some_and(|count| *count > 0)
    }

    fn pass(&mut self, symbol: &str) {
        match symbol {
            "{" => self.blocks.push(Block::default()),
            "}" => self.close(),
            _ => {}
        }
        if let ("{" | ";", Some(block)) = (symbol, self.blocks.last_mut()) {
            self.pending.iter().for_each(|name| *self.counts.entry(name).or_default() += 1);
            block.names.append(&mut self.pending);
        }
    }

    fn close_with_parent(&mut self, closes_parent: bool) {
        if let Some(block) = self.blocks.last_mut() {
            block.closes_parent = closes_parent;
        }
    }

    fn close(&mut self) {
        let block = self.blocks.pop().unwrap_or_default();
        block.names.iter().for_each(|name| *self.counts.entry(name).or_default() -= 1);
        if block.closes_parent {
            self.close();
        }
    }
}
