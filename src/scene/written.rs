//! A scene's entries, checked against a catalog.

use super::{Entry, Scene, TableKind};
use crate::{
    diagnostic::Result,
    param::{Catalog, Layer, Origin, Value},
};

/// What the scene file and `--set` say.
#[derive(Debug, Default)]
pub struct Written {
    pub file: Layer,
    pub command_line: Layer,
}

impl Scene {
    /// Checks what is written at the `wanted` addresses against a catalog.
    pub fn written(&self, catalog: &Catalog, wanted: impl Fn(&str) -> bool) -> Result<Written> {
        let mut written = Written::default();
        let is_value = |entry: &&Entry| {
            !["format", "script"].contains(&entry.address.as_str()) && !self.is_known_table(entry)
        };
        for entry in self.entries.iter().filter(is_value).filter(|entry| wanted(&entry.address)) {
            let slot = catalog.resolve_settable(&entry.address);
            if slot.is_err() && self.is_for_replaced_shader(entry) {
                continue;
            }
            let slot = slot.map_err(|error| error.at(&entry.key_span))?;
            let layer = match entry.origin {
                Origin::File => &mut written.file,
                _ => &mut written.command_line,
            };
            layer.insert(slot, entry.value_for(catalog.param(slot))?);
        }
        Ok(written)
    }

    /// Any other table is checked as a key, so that a misspelt one is found even if it is empty.
    fn is_known_table(&self, entry: &Entry) -> bool {
        let (inner, name) =
            (format!("{}.", entry.address), entry.address.rsplit('.').next().unwrap_or_default());
        let next = self.latest.get(&entry.address).and_then(|index| self.entries.get(index + 1));
        let depth = entry.address.matches('.').count();
        let is_object = TableKind::ALL
            .iter()
            .any(|(kind, it)| it.has_names() && entry.address.starts_with(kind));
        entry.value == Value::Unset
            && (depth <= usize::from(is_object)
                || ["params", "leaf"].contains(&name)
                || name.parse::<u32>().is_ok()
                || next.is_some_and(|next| next.address.starts_with(&inner)))
    }

    /// When `--set` tries another shader, the file's values for the old one are not mistakes.
    fn is_for_replaced_shader(&self, entry: &Entry) -> bool {
        let table = self.tables.iter().find(|table| {
            entry
                .address
                .strip_prefix(&table.name)
                .is_some_and(|rest| rest.starts_with('.') && rest.contains(".params."))
        });
        let shader = table.and_then(|table| self.entry(&format!("{}.shader", table.name)));
        entry.origin == Origin::File
            && shader.is_some_and(|shader| shader.origin == Origin::CommandLine)
    }
}
