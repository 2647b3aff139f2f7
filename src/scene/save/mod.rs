//! Writes values into a TOML file, and changes nothing else in it.
//!
//! The parser only says where things are. The edits are made in the text, since printing a parsed
//! document would change its line ends and its comments.

use std::{ops::Range, sync::Arc};

use toml_edit::{Document, Item, Key, TableLike};

use super::entry;
use crate::{
    diagnostic::{Result, Text},
    param::Value,
};

/// `text` with each value at its address. [`Value::Unset`] takes the key out.
pub fn with_values(text: &Arc<Text>, values: &[(String, Value)]) -> Result<String> {
    let mut text = text.clone();
    for (address, value) in values {
        let path: Vec<&str> = address.split('.').collect();
        let mut body = text.body.clone();
        for (bytes, new) in splices(&entry::parse(&text)?, &path, value).into_iter().rev() {
            body.replace_range(bytes, &new);
        }
        text = Text::new(&text.path, body);
    }
    entry::parse(&text).map(|_| text.body.clone())
}

type Splice = (Range<usize>, String);

/// In the order of the text.
fn splices(document: &Document<&str>, path: &[&str], value: &Value) -> Vec<Splice> {
    let body = document.raw();
    let mut found = vec![document.as_item()];
    for name in path {
        let Some(item) = found[found.len() - 1].as_table_like().and_then(|it| it.get(name)) else {
            break;
        };
        found.push(item);
    }
    let depth = found.len() - 1;
    // The innermost table that has braces or a header. Below it, keys are dotted.
    let is_dotted = |item: &&Item| item.as_table_like().is_none_or(TableLike::is_dotted);
    let host = found.iter().rposition(|item| !is_dotted(item)).unwrap_or(0);
    let is_inline = found[host].is_inline_table();

    match (found[depth].as_value().filter(|_| depth == path.len()), value) {
        (Some(old), Value::Unset) => removal(body, old.span().unwrap_or_default(), found[host]),
        (Some(old), _) => replacement(old, value),
        (None, Value::Unset) => Vec::new(),
        (None, _) if is_inline => {
            let pair = pair(&path[host..], value);
            let braces = found[host].span().unwrap_or_default();
            vec![match ends(found[host]).into_iter().max() {
                Some(end) => (end..end, format!(", {pair}")),
                None => (braces.start + 1..braces.start + 1, format!(" {pair} ")),
            }]
        }
        (None, _) => {
            let line_end = if body.contains("\r\n") { "\r\n" } else { "\n" };
            let has_header = host > 0 && found[host].as_table().is_some_and(|it| !it.is_implicit());
            if has_header || depth > host {
                let header = found[host].span().map(|span| span.start);
                let last = ends(found[host]).into_iter().max().or(header).unwrap_or(0);
                let end = last + body[last..].find(['\r', '\n']).unwrap_or(body.len() - last);
                return vec![(end..end, format!("{line_end}{}", pair(&path[host..], value)))];
            }
            let (table, key) = path.split_at(host.max(1));
            let gap = line_end.repeat(if body.is_empty() {
                0
            } else {
                2 - usize::from(body.ends_with('\n'))
            });
            let table = format!("{gap}[{}]{line_end}{}{line_end}", dotted(table), pair(key, value));
            vec![(body.len()..body.len(), table)]
        }
    }
}

/// Where each of a table's own values ends.
fn ends(table: &Item) -> Vec<usize> {
    let values = table.as_table_like().map(TableLike::get_values).unwrap_or_default();
    values.into_iter().filter_map(|(_, value)| Some(value.span()?.end)).collect()
}

/// Numbers that stay the same keep their spelling, and a list keeps its layout.
fn replacement(old: &toml_edit::Value, new: &Value) -> Vec<Splice> {
    match (old.as_array(), new) {
        _ if entry::convert(old) == *new => Vec::new(),
        (Some(old), Value::List(new)) if old.len() == new.len() => {
            old.iter().zip(new).flat_map(|(old, new)| replacement(old, new)).collect()
        }
        _ => vec![(old.span().unwrap_or_default(), toml(new))],
    }
}

fn removal(body: &str, value: Range<usize>, host: &Item) -> Vec<Splice> {
    let line = body[..value.start].rfind('\n').map_or(0, |at| at + 1);
    let rest = &body[value.end..];
    if !host.is_inline_table() {
        let end = rest.find('\n').map_or(rest.len(), |at| at + 1);
        return vec![(line..value.end + rest[..end].find('#').unwrap_or(end), String::new())];
    }
    let before = ends(host).into_iter().filter(|end| *end < value.start).max();
    let bytes = match (before.filter(|end| *end > line), rest.trim_start().strip_prefix(',')) {
        (Some(before), _) => before..value.end,
        (None, after) => {
            let start = line.max(host.span().unwrap_or_default().start + 1);
            start..body.len() - after.unwrap_or(rest).len()
        }
    };
    vec![(bytes, String::new())]
}

fn pair(key: &[&str], value: &Value) -> String {
    format!("{} = {}", dotted(key), toml(value))
}

fn dotted(names: &[&str]) -> String {
    names.iter().map(|name| Key::new(*name).to_string()).collect::<Vec<_>>().join(".")
}

pub fn toml(value: &Value) -> String {
    match value {
        Value::Number(number) if number.abs() >= 1e15 => format!("{number:e}"),
        // It has been through 32 bits, in which 0.7 is 0.699999988.
        Value::Number(number) if number.fract() != 0.0 && f64::from(*number as f32) == *number => {
            (*number as f32).to_string()
        }
        // A string in JSON is one in TOML too, and stays on one line.
        Value::Text(text) => {
            serde_json::json!(text).to_string().replace(char::from(127), "\\u007f")
        }
        Value::List(items) => {
            format!("[{}]", items.iter().map(toml).collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}

#[cfg(test)]
mod tests;
