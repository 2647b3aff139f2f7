//! The functions that scripts call. One table registers, checks and documents them.

mod args;
mod books;
mod curves;
mod numbers;
mod objects;
mod time;
mod values;

use std::{any::TypeId, ops::RangeInclusive};

use rhai::{Dynamic, Engine};

pub use objects::Handle;
pub use values::settable;

use super::fault::Outcome;
use crate::{
    curve::Curve,
    diagnostic::{Diagnostic, Result},
};
use args::Args;

pub struct Function {
    /// Such as `book.go_to(page, seconds?)`: a method's object, then `?` on what may be left out.
    pub signature: &'static str,
    pub doc: &'static str,
    run: fn(&mut Args) -> Outcome,
}

pub static TOPICS: [(&str, &[Function]); 6] = [
    ("Objects", objects::FUNCTIONS),
    ("Values", values::FUNCTIONS),
    ("Books", books::FUNCTIONS),
    ("Time and sequences", time::FUNCTIONS),
    ("Curves", curves::FUNCTIONS),
    ("Numbers", numbers::FUNCTIONS),
];

impl Function {
    fn words(&self) -> impl Iterator<Item = &'static str> {
        self.signature.split(['.', '(', ',', ' ', ')']).filter(|word| !word.is_empty())
    }

    pub fn name(&self) -> &'static str {
        self.words().nth(usize::from(self.signature.contains('.'))).unwrap_or_default()
    }

    /// A method's object comes first.
    pub fn params(&self) -> impl Iterator<Item = &'static str> {
        let name = usize::from(self.signature.contains('.'));
        let params = self.words().enumerate().filter(move |(index, _)| *index != name);
        params.map(|(_, word)| word.trim_end_matches('?'))
    }

    pub fn required(&self) -> usize {
        self.params().count() - self.signature.matches('?').count()
    }

    pub fn takes_address(&self) -> bool {
        self.params().next() == Some("address")
    }

    /// An object and a key can stand for an address.
    fn counts(&self) -> RangeInclusive<usize> {
        self.required()..=self.params().count() + usize::from(self.takes_address())
    }

    fn misused(&self) -> Diagnostic {
        Diagnostic::new(format!("wrong number of arguments for `{}`", self.name()))
            .help(format!("write `{}`", self.signature))
    }
}

fn functions() -> impl Iterator<Item = &'static Function> {
    TOPICS.iter().flat_map(|(_, functions)| *functions)
}

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    functions().map(|function| function.name() as &str)
}

pub fn find(name: &str) -> Option<&'static Function> {
    functions().find(|function| function.signature.contains(name) && function.name() == name)
}

pub fn check_count(name: &str, count: usize) -> Result<()> {
    match find(name) {
        Some(function) if !function.counts().contains(&count) => Err(function.misused()),
        _ => Ok(()),
    }
}

/// Every argument is registered as of any type, so that a wrong one gets our message.
pub fn register(engine: &mut Engine) {
    for function in functions() {
        for count in function.counts() {
            let types = vec![TypeId::of::<Dynamic>(); count];
            engine.register_raw_fn(function.name(), types, |context, values| {
                let mut args = Args::new(function, context, values);
                let result = (function.run)(&mut args)?;
                args.finish()?;
                Ok(result)
            });
        }
    }
    engine.register_type_with_name::<Curve>("Curve");
    objects::register(engine);
    numbers::register(engine);
}

/// Acts on the host, for a function that returns nothing.
fn act(act: impl FnOnce(&mut super::host::Host) -> Result<()>) -> Outcome {
    super::host::with(act)?;
    Ok(Dynamic::UNIT)
}
