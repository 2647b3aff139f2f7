//! Reading the arguments of a call, in order.

use std::vec;

use rhai::{Array, Dynamic, FnPtr, NativeCallContext};

use super::{Function, Handle, curves, values};
use crate::{
    curve::Curve,
    diagnostic::{Diagnostic, Result},
    param::{Slot, Value},
    script::{convert, fault::Outcome, host},
};

pub struct Args<'a> {
    function: &'static Function,
    pub context: NativeCallContext<'a>,
    values: vec::IntoIter<Dynamic>,
}

impl<'a> Args<'a> {
    pub fn new(
        function: &'static Function,
        context: NativeCallContext<'a>,
        values: &[&mut Dynamic],
    ) -> Self {
        let values: Vec<Dynamic> = values.iter().map(|value| value.flatten_clone()).collect();
        Self { function, context, values: values.into_iter() }
    }

    pub fn finish(self) -> Result<()> {
        if self.values.len() == 0 { Ok(()) } else { Err(self.function.misused()) }
    }

    pub fn any(&mut self) -> Result<Dynamic> {
        self.values.next().ok_or_else(|| self.function.misused())
    }

    pub fn optional<T, E>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<Option<T>, E> {
        (self.values.len() > 0).then(|| read(self)).transpose()
    }

    fn cast<T: Clone + 'static>(&mut self, what: &str) -> Result<T> {
        let cast = self.any()?.try_cast_result();
        cast.map_err(|found| self.advise(convert::expected(what, &found)))
    }

    fn advise(&self, error: Diagnostic) -> Diagnostic {
        error.help(format!("in `{}`", self.function.signature))
    }

    pub fn number(&mut self) -> Result<f64> {
        convert::finite(&self.any()?).map_err(|error| self.advise(error))
    }

    /// A number that passes `test`, which `what` describes.
    pub fn number_that(&mut self, what: &str, test: impl Fn(f64) -> bool) -> Result<f64> {
        let number = self.number()?;
        if test(number) {
            Ok(number)
        } else {
            Err(self.advise(convert::expected(what, &number.into())))
        }
    }

    pub fn seconds(&mut self) -> Result<f64> {
        self.number_that("a time of 0 seconds or more", |seconds| seconds >= 0.0)
    }

    pub fn text(&mut self) -> Result<String> {
        self.cast("text in quotes")
    }

    pub fn array(&mut self) -> Result<Array> {
        self.cast("an array")
    }

    pub fn closure(&mut self) -> Result<FnPtr> {
        self.cast("a closure, such as `|| { … }`")
    }

    pub fn object(&mut self) -> Result<Handle> {
        self.cast("an object, such as `book(\"album\")`")
    }

    pub fn value(&mut self) -> Result<Value> {
        convert::to_value(&self.any()?).map_err(|error| self.advise(error))
    }

    pub fn curve(&mut self) -> Outcome<Curve> {
        let curve = self.any()?;
        curves::bake(&self.context, curve)
    }

    /// An address, or an object and a key.
    pub fn address(&mut self) -> Result<String> {
        if !self.values.as_slice().first().is_some_and(Dynamic::is::<Handle>) {
            return self.text();
        }
        let (object, key) = (self.object()?, self.text()?);
        host::with(|host| object.address(host, &key))
    }

    /// An address that may be set.
    pub fn slot(&mut self) -> Result<Slot> {
        let address = self.address()?;
        host::with(|host| values::settable(host, &address))
    }

    /// `[time, value]` pairs, in order of time.
    pub fn keys(&mut self) -> Result<Vec<(f64, Value)>> {
        let mut keys: Vec<(f64, Value)> = Vec::new();
        for key in self.array()? {
            let pair = key.read_lock::<Array>();
            let Some([time, value]) = pair.as_deref().map(Vec::as_slice) else {
                return Err(self.advise(convert::expected("a key, as `[time, value]`", &key)));
            };
            let time = convert::finite(time)?;
            if time < keys.last().map_or(0.0, |last| last.0 + 1e-9) {
                return Err(Diagnostic::new(format!("the key at {time} is out of order"))
                    .help("times start at 0 or later, and rise"));
            }
            keys.push((time, convert::to_value(value)?));
        }
        if keys.is_empty() {
            return Err(self.advise(Diagnostic::new("there are no keys")));
        }
        Ok(keys)
    }
}
