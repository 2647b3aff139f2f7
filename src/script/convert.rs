//! Between Rhai's values and ours.

use std::sync::Arc;

use rhai::{Array, Dynamic, Map};

use super::engine::ENGINE;
use crate::{
    diagnostic::{Diagnostic, Result},
    param::Value,
};

const MAX_STORED_ITEMS: usize = 10_000;
const MAX_STORED_DEPTH: usize = 16;

pub fn number(value: &Dynamic) -> Option<f64> {
    value.as_float().ok().or_else(|| Some(value.as_int().ok()? as f64))
}

pub fn finite(value: &Dynamic) -> Result<f64> {
    match number(value) {
        Some(number) if (number as f32).is_finite() => Ok(number),
        Some(number) => Err(Diagnostic::new(format!("expected a finite number, found {number:e}"))),
        None => Err(expected("a number", value)),
    }
}

pub fn expected(what: &str, found: &Dynamic) -> Diagnostic {
    let found = match ENGINE.map_type_name(found.type_name()) {
        "()" => "nothing".into(),
        "i64" | "f64" | "bool" => found.to_string(),
        "string" => format!("{found:?}"),
        "array" => "an array".into(),
        "Fn" => "a function".into(),
        other => format!("a value of type {other}"),
    };
    Diagnostic::new(format!("expected {what}, found {found}"))
}

pub fn to_value(value: &Dynamic) -> Result<Value> {
    let single = |value: &Dynamic| match (number(value), value.as_bool()) {
        (Some(number), _) => Ok(Value::Number(number)),
        (_, Ok(on)) => Ok(Value::Switch(on)),
        _ if value.is_string() => Ok(Value::Text(value.to_string())),
        _ => Err(expected("a number, true or false, or text", value)),
    };
    match value.read_lock::<Array>() {
        Some(items) => items.iter().map(single).collect::<Result<_>>().map(Value::List),
        None => single(value),
    }
}

pub fn from_value(value: &Value) -> Dynamic {
    match value {
        Value::Unset => Dynamic::UNIT,
        Value::Switch(on) => (*on).into(),
        Value::Number(number) => (*number).into(),
        Value::Text(text) => text.into(),
        Value::List(items) => Dynamic::from_array(items.iter().map(from_value).collect()),
    }
}

/// What a script keeps in `this`: plain data, so that a checkpoint shares nothing with it.
#[derive(Clone, Debug, Default)]
pub struct Store(Arc<Map>);

impl Store {
    /// As the script sees it, with `defaults` for what it lacks.
    pub fn open(&self, defaults: &Map) -> Dynamic {
        let missing = defaults.iter().filter(|(name, _)| !self.0.contains_key(*name));
        let entries = self.0.iter().chain(missing);
        Dynamic::from_map(entries.map(|(name, value)| (name.clone(), value.clone())).collect())
    }

    pub fn new(this: Dynamic) -> Result<Self> {
        check_storable(&this)?;
        let map = this.try_cast_result().map_err(|this| expected("`this` to stay a map", &this))?;
        Ok(Self(Arc::new(map)))
    }
}

impl PartialEq for Store {
    fn eq(&self, other: &Self) -> bool {
        format!("{:?}", self.0) == format!("{:?}", other.0)
    }
}

pub fn check_storable(value: &Dynamic) -> Result<()> {
    check_plain(value, 0, &mut 0)
}

fn check_plain(value: &Dynamic, depth: usize, items: &mut usize) -> Result<()> {
    *items += 1;
    if *items > MAX_STORED_ITEMS || depth > MAX_STORED_DEPTH {
        let limit = format!("it holds {MAX_STORED_ITEMS} values, {MAX_STORED_DEPTH} deep");
        return Err(Diagnostic::new("`this` has grown too large").help(limit));
    }
    if let Some(array) = value.read_lock::<Array>() {
        array.iter().try_for_each(|item| check_plain(item, depth + 1, items))
    } else if let Some(map) = value.read_lock::<Map>() {
        map.values().try_for_each(|item| check_plain(item, depth + 1, items))
    } else if number(value).is_some() {
        finite(value).map(drop).map_err(|error| error.help("it was put in `this`"))
    } else if value.is_unit() || value.is_bool() || value.is_string() || value.is_char() {
        Ok(())
    } else {
        Err(expected("plain data in `this`", value).help("keep numbers, text, arrays and maps"))
    }
}
