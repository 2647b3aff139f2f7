//! TOML and `--set` arguments, flattened to addresses and values that know where they were written.

use std::sync::Arc;

use toml_edit::{Item, TableLike};

use crate::{
    diagnostic::{Diagnostic, Result, Span, Text},
    param::{Kind, Origin, Param, Value},
    source::BACKSLASH_HELP,
};

#[derive(Clone, Debug)]
pub struct Entry {
    pub address: String,
    /// [`Value::Unset`] where the entry only opens a table.
    pub value: Value,
    pub key_span: Span,
    pub value_span: Span,
    pub origin: Origin,
}

impl Entry {
    pub fn accept(&self, kind: &Kind) -> Result<Value> {
        let value = match &self.value {
            Value::Number(_) if reads_number_as_text(kind) => {
                Value::Text(self.value_span.words().into())
            }
            value => value.clone(),
        };
        kind.accept(value).map_err(|error| error.at(&self.value_span))
    }

    /// Like [`Self::accept`], within the limits of the key.
    pub fn value_for(&self, key: &Param) -> Result<Value> {
        key.accept(self.accept(&key.kind)?).map_err(|error| error.at(&self.value_span))
    }
}

/// A password or a folder may well look like a number.
pub fn reads_number_as_text(kind: &Kind) -> bool {
    *kind == Kind::Text || *kind == Kind::List(Box::new(Kind::Text))
}

pub fn parse(text: &Arc<Text>) -> Result<toml_edit::Document<&str>> {
    toml_edit::Document::parse(text.body.as_str()).map_err(|error| {
        let span = text.span(error.span().unwrap_or_default());
        let help = error.message().contains("escape").then_some(BACKSLASH_HELP);
        Diagnostic::new(error.message().trim()).label(span, help.unwrap_or_default())
    })
}

pub fn of_file(text: &Arc<Text>) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    flatten(text, "", parse(text)?.as_table(), &mut entries)?;
    Ok(entries)
}

fn flatten(text: &Arc<Text>, at: &str, table: &dyn TableLike, out: &mut Vec<Entry>) -> Result<()> {
    for (name, item) in table.iter() {
        let key_span = text.span(table.key(name).and_then(|key| key.span()).unwrap_or_default());
        let value_span = item.span().map_or_else(|| key_span.clone(), |bytes| text.span(bytes));
        let address = format!("{at}{name}");
        let value = match item {
            Item::ArrayOfTables(_) => {
                let help = format!("write [{address}.NAME], with single brackets, for each");
                return Err(Diagnostic::new("a scene has no lists of tables").label(key_span, help));
            }
            _ if item.is_table_like() && name.contains('.') => {
                return Err(Diagnostic::new("a name cannot have a dot in it").at(&key_span));
            }
            _ => item.as_value().filter(|value| !value.is_inline_table()).map(convert),
        };
        let inner = format!("{address}.");
        let value = value.unwrap_or_default();
        out.push(Entry { address, value, key_span, value_span, origin: Origin::File });
        if let Some(table) = item.as_table_like() {
            flatten(text, &inner, table, out)?;
        }
    }
    Ok(())
}

/// `ADDRESS=VALUE`, as given to `--set`.
#[derive(Clone, Debug)]
pub struct Assignment(Vec<Entry>);

impl Assignment {
    /// A change that is not saved yet. [`Value::Unset`] takes out what the file has there.
    pub fn tweak(address: &str, value: Value) -> Self {
        let text =
            Text::new("an unsaved tweak", format!("{address} = {}", super::save::toml(&value)));
        Self(vec![Entry {
            address: address.into(),
            value,
            key_span: text.span(0..address.len()),
            value_span: text.span(address.len() + 3..text.body.len()),
            origin: Origin::Tweak,
        }])
    }

    pub fn entries(&self) -> &[Entry] {
        &self.0
    }
}

impl std::str::FromStr for Assignment {
    type Err = String;

    fn from_str(argument: &str) -> Result<Self, String> {
        let (address, value) = argument.split_once('=').ok_or("expected ADDRESS=VALUE")?;
        let text = Text::new("--set", argument);
        let start = argument.len() - value.trim_start().len();
        let entry = Entry {
            address: address.trim().into(),
            value: Value::Unset,
            key_span: text.span(0..address.len()),
            value_span: text.span(start..start + value.trim().len()),
            origin: Origin::CommandLine,
        };
        let mut entries = match of_file(&text) {
            Ok(entries) if value.trim_start().starts_with('{') => entries,
            _ => vec![Entry { value: parse_value(value.trim()), ..entry }],
        };
        entries.iter_mut().for_each(|entry| entry.origin = Origin::CommandLine);
        Ok(Self(entries))
    }
}

/// What is not TOML is text.
pub fn parse_value(toml: &str) -> Value {
    toml.parse().map_or_else(|_| Value::Text(toml.into()), |value| convert(&value))
}

pub fn convert(value: &toml_edit::Value) -> Value {
    use toml_edit::Value as Toml;
    match value {
        Toml::String(text) => Value::Text(text.value().clone()),
        Toml::Integer(number) => Value::Number(*number.value() as f64),
        Toml::Float(number) => Value::Number(*number.value()),
        Toml::Boolean(on) => Value::Switch(*on.value()),
        Toml::Datetime(date) => Value::Text(date.value().to_string()),
        Toml::Array(items) => Value::List(items.iter().map(convert).collect()),
        Toml::InlineTable(_) => Value::Unset,
    }
}
