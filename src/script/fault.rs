//! Rhai's errors, as diagnostics that say what to do.

use rhai::{Dynamic, EvalAltResult, LexError, ParseErrorType, Position};

use super::{
    engine::{MAX_CALL_DEPTH, MAX_ITEMS, MAX_TEXT_BYTES},
    sources::{Source, Sources},
};
use crate::{
    diagnostic::{Diagnostic, Span, nearest},
    source::BACKSLASH_HELP,
};

pub type Outcome<T = Dynamic> = Result<T, Box<EvalAltResult>>;

const CONSTANT_HELP: &str = "declare it with `let`, not `const`";

impl From<Diagnostic> for Box<EvalAltResult> {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(EvalAltResult::ErrorRuntime(Dynamic::from(diagnostic), Position::NONE))
    }
}

pub fn of_syntax(error: &ParseErrorType, body: &str) -> Diagnostic {
    let diagnostic = Diagnostic::new(in_our_voice(&error.to_string()));
    match error {
        ParseErrorType::AssignmentToInvalidLHS(_) => diagnostic
            .help("name the object first, as in `let album = book(\"album\"); album.curve = …`"),
        ParseErrorType::AssignmentToConstant(_) => diagnostic.help(CONSTANT_HELP),
        ParseErrorType::BadInput(LexError::MalformedEscapeSequence(_)) => {
            diagnostic.help(BACKSLASH_HELP)
        }
        ParseErrorType::Reserved(_) => diagnostic.help("Rhai keeps this word; choose another"),
        ParseErrorType::VariableUndefined(name) => {
            let words: Vec<&str> = body.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
            let declared = |by: &str| words.windows(2).any(|pair| pair == [by, name]);
            let others = words.iter().copied().filter(|word| word != name);
            if declared("const") {
                diagnostic.help(format!("inside a function, write `global::{name}`"))
            } else if declared("let") {
                diagnostic.help(
                    "a function cannot see variables outside it: \
                     ask for the object again, or keep the value in `this`",
                )
            } else if let Some(nearest) = nearest(name, others) {
                diagnostic.help(format!("did you mean `{nearest}`?"))
            } else {
                diagnostic
            }
        }
        _ => diagnostic,
    }
}

/// An error from running `source`. It points at `fallback` if Rhai gives no place.
pub fn of_run(
    error: &EvalAltResult,
    sources: &Sources,
    source: &Source,
    fallback: Span,
) -> Diagnostic {
    let position = error.position();
    let span = if position.is_none() { fallback } else { source.span(position) };
    match error {
        EvalAltResult::ErrorInFunctionCall(_, file, inner, _) => {
            of_run(inner, sources, sources.named(file).unwrap_or(source), span)
        }
        _ => describe(error).at(&span),
    }
}

fn describe(error: &EvalAltResult) -> Diagnostic {
    use EvalAltResult::*;
    let (message, help) = match error {
        ErrorRuntime(thrown, _) => {
            let own = thrown.clone().try_cast();
            return own.unwrap_or_else(|| Diagnostic::new(format!("the script threw: {thrown}")));
        }
        ErrorTerminated(..) => (
            "the script takes too long".into(),
            "look for a loop without end; `repeat()` loops a timeline, and `wave` and `stagger` \
             move many instances"
                .into(),
        ),
        ErrorStackOverflow(_) => (
            format!("calls nest more than {MAX_CALL_DEPTH} deep"),
            "look for a function that calls itself without end".into(),
        ),
        ErrorDataTooLarge(..) => (
            "a value has grown too large".into(),
            format!("the limits are {MAX_ITEMS} items and {MAX_TEXT_BYTES} bytes of text"),
        ),
        ErrorNonPureMethodCallOnConstant(..) | ErrorAssignmentToConstant(..) => {
            ("a constant cannot be changed".into(), CONSTANT_HELP.into())
        }
        ErrorPropertyNotFound(name, _) => (
            format!("there is no `{name}` here"),
            format!("check its spelling; for `this.{name}`, start it with `remember({name:?}, 0)`"),
        ),
        ErrorUnboundThis(_) => (
            "there is no `this` here".into(),
            "rules and handlers have it, and pass it on by calling `this.name()`".into(),
        ),
        ErrorFunctionNotFound(call, _) if call.contains("()") => (
            format!("cannot call {call}"),
            "`()` is nothing: `remember(name, value)` gives a part of `this` its first value"
                .into(),
        ),
        ErrorFunctionNotFound(call, _) => {
            (format!("cannot call {call}"), "check the types of its arguments".into())
        }
        _ => {
            let text = error.to_string();
            let place = format!(" ({})", error.position());
            return Diagnostic::new(in_our_voice(text.strip_suffix(&place).unwrap_or(&text)));
        }
    };
    Diagnostic { message, labels: Vec::new(), help: Some(help) }
}

/// Our messages start in lower case.
fn in_our_voice(message: &str) -> String {
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
