//! Has naga check a shader as the passes will use it, and leads its complaints back to the user's
//! files.

use std::{ops::Range, sync::Arc};

use naga::{
    front::wgsl::{ParseError, parse_str},
    valid::{Capabilities, ValidationFlags, Validator},
};

use super::{
    CONTRACT, GUARD, UNWATCHED,
    effect::Effect,
    explain::{explain, without_internals},
    link::{Linked, Use},
    locate::locate,
    program::{Item, Program},
    size,
    stage::Stage,
    token::{Tokens, in_word},
    writer::{USER, Writer},
};
use crate::diagnostic::{Diagnostic, Result, Span, Text, nearest};

pub fn check(
    program: &Program,
    all: &[Linked],
    effects: &[Effect],
    pictures: &[Item],
) -> Result<()> {
    let mut writer = Writer::new(&program.root, pictures, Stage::Deform, Some(0));
    writer.text.extend([CONTRACT, GUARD, UNWATCHED]);
    let mut functions = Vec::new();
    for linked in all {
        let start = writer.text.len();
        writer.declaration(linked);
        functions.extend((linked.item.keyword() == "fn").then_some(start..writer.text.len()));
    }
    let mut wrappers = Vec::new();
    for effect in effects {
        let start = writer.text.len();
        writer.wrapper(effect);
        writer.text += effect.stage.entry_point();
        wrappers.push((start..writer.text.len(), effect));
    }
    let checked = Checker { writer, functions, wrappers, all }.run();
    checked.map_err(|error| error.at(&program.root.tokens.text.span(0..0)))
}

struct Checker<'a> {
    writer: Writer<'a>,
    /// The bytes of each of the user's functions.
    functions: Vec<Range<usize>>,
    /// The bytes of the code that calls each of the shader's functions.
    wrappers: Vec<(Range<usize>, &'a Effect)>,
    all: &'a [Linked],
}

impl Checker<'_> {
    fn run(&self) -> Result<()> {
        let module = parse_str(&self.writer.text).map_err(|error| self.parse_error(&error))?;
        let everywhere = Capabilities::default() | Capabilities::SHADER_FLOAT16_IN_FLOAT32;
        if let Err(error) = Validator::new(ValidationFlags::all(), everywhere).validate(&module) {
            let (message, labels) = explain(&error, &module);
            return Err(self.report(without_internals(&message), labels));
        }
        if let Some(span) = size::huge_type(&module) {
            let message = format!("an array or struct is over {} KiB", size::MAX_TYPE_BYTES >> 10);
            return Err(self.report(&message, [(span, "a picture can hold a larger table")]));
        }
        if let Some(span) = size::greedy_function(&module) {
            let limit = size::MAX_VARIABLE_BYTES >> 10;
            let message = format!("the arrays of one call are over {limit} KiB in all");
            return Err(self.report(&message, [(span, "")]));
        }
        Ok(())
    }

    fn parse_error(&self, error: &ParseError) -> Diagnostic {
        if error.labels().len() == 0 {
            let line = locate(&self.writer.text, &self.functions, error.message());
            return self.report(without_internals(error.message()), line.map(|it| (it.into(), "")));
        }
        let mut found = self.report(without_internals(error.message()), error.labels());
        let notes = error.notes().map(unmangle).reduce(|all, note| format!("{all}\n{note}"));
        let place = error.labels().next().zip(found.labels.first());
        let advice = place.and_then(|((_, label), first)| self.advice(label, &first.span));
        found.help = advice.or(notes);
        found
    }

    fn advice(&self, label: &str, span: &Span) -> Option<String> {
        let word = span.words();
        let is_member = match label {
            "unknown identifier" | "unknown type" => false,
            "invalid accessor" => true,
            _ if label.contains("Enable Extension") => {
                return Some("shaders run on every GPU, so they cannot use extensions".into());
            }
            _ => {
                return (word == "?")
                    .then(|| "write `select(if_false, if_true, condition)`".into());
            }
        };
        let contract = Tokens::new(Text::new("", CONTRACT)).ok()?;
        let mut known: Vec<&str> = Vec::new();
        for Linked { item, pieces } in self.all {
            let (tokens, is_here) = (item.tokens(), Arc::ptr_eq(&item.tokens().text, &span.text));
            let named = pieces.iter().filter(|piece| match piece.meaning {
                Use::Local | Use::Item(_) => !is_member && is_here,
                _ => is_member && item.keyword() == "struct" && tokens.at(piece.tokens.end) == ":",
            });
            known.extend(named.map(|piece| tokens.at(piece.tokens.start)));
        }
        let introduces = |index: &usize| match contract.before(*index) {
            "struct" | "fn" | "var" | ">" => !is_member,
            _ => is_member && contract.at(index + 1) == ":",
        };
        // Backwards, for `frame` is likelier than `Frame`.
        known
            .extend((0..contract.count()).rev().filter(introduces).map(|index| contract.at(index)));
        // One letter is a near miss of every other.
        let near = nearest(word, known).filter(|near| *near != word && word.chars().count() > 1);
        near.map(|near| format!("did you mean `{near}`?"))
    }

    fn report(
        &self,
        message: &str,
        labels: impl IntoIterator<Item = (naga::Span, impl AsRef<str>)>,
    ) -> Diagnostic {
        let mut error = Diagnostic::new(unmangle(message));
        for (span, label) in labels {
            let Some(bytes) = span.to_range() else { continue };
            if let Some((_, effect)) = self.wrappers.iter().find(|it| it.0.contains(&bytes.start)) {
                return effect.stage.wrong_signature(&effect.function);
            }
            if let Some(span) = self.writer.source_of(bytes) {
                error = error.label(span, unmangle(label.as_ref()));
            }
        }
        error
    }
}

/// Puts the user's names back.
fn unmangle(message: &str) -> String {
    let words = message.split_inclusive(|it| !in_word(it));
    let words = words.map(|word| match word.strip_prefix(USER) {
        Some(name) if name.starts_with(|it: char| it.is_ascii_digit()) => {
            name.split_once('_').map_or(name, |(_, name)| name)
        }
        Some(name) => name,
        None => word,
    });
    words.collect()
}
