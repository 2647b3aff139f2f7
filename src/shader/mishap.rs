//! What a shader can do wrong only as it runs, and how to tell the user.

use super::{effect::Effect, link::Use};
use crate::diagnostic::{Diagnostic, Span};

const MAX_LOOPS_SHOWN: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mishap {
    Stuck,
    NotFinite,
    Huge,
}

/// A shader's `deform`, `bend` or `surface`.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    /// What the GPU knows its code by. It is never 0.
    pub mark: u32,
    role: &'static str,
    name: Span,
    /// The first few that it reaches.
    loops: Vec<Span>,
}

impl Function {
    pub(super) fn new(effect: &Effect, mark: u32) -> Self {
        let loops = effect.reached.iter().flat_map(|linked| {
            let keywords = linked.given_words().filter(|(_, word)| Use::starts_loop(word));
            keywords.map(|(index, _)| linked.item.tokens().span_of(index))
        });
        Self {
            mark,
            role: effect.stage.name(),
            name: effect.function.tokens().span_of(effect.function.declaration().name),
            loops: loops.take(MAX_LOOPS_SHOWN).collect(),
        }
    }

    pub fn explain(&self, mishap: Mishap) -> Diagnostic {
        let (fault, advice) = match mishap {
            Mishap::Stuck => ("loops for too long", "its loops may go round 2,048 times in all"),
            Mishap::NotFinite => (
                "returns NaN or infinity",
                "look for a division by zero, such as by a parameter with no `@default`, and for \
                 `sqrt`, `pow` or `log` of a negative number",
            ),
            Mishap::Huge => {
                ("returns numbers over a billion", "look for a division by nearly zero")
            }
        };
        let error = Diagnostic::new(format!("`{}` {fault}", self.role));
        let loops = self.loops.iter().filter(|_| mishap == Mishap::Stuck);
        loops.fold(error.label(self.name.clone(), "").help(advice), |error, span| {
            error.label(span.clone(), "does this end?")
        })
    }
}
