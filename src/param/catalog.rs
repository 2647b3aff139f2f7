//! Every value that a scene has, and the address of each.

use std::{collections::HashMap, ops::Range, sync::Arc};

use super::{Param, Role, Value};
use crate::diagnostic::{Diagnostic, Result};

/// An address, looked up. It holds for one catalog; across a reload, go by the address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot {
    pub section: usize,
    /// As written in the address. `None` is the whole group.
    pub instance: Option<u32>,
    /// An index into the section's `params`.
    pub key: usize,
}

impl Slot {
    pub fn group(self) -> Self {
        Self { instance: None, ..self }
    }
}

/// One table of a scene, such as `camera` or `sheet.card`.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub name: String,
    /// Its own keys, then those of its shader as `params.NAME`.
    pub params: Vec<Param>,
    pub instances: Option<Instances>,
    /// The file that declares its `params`, for messages.
    pub shader: Option<String>,
}

/// The members of a group that have addresses of their own.
#[derive(Clone, Debug, PartialEq)]
pub struct Instances {
    /// What stands before the number: nothing, or `leaf.`.
    pub prefix: &'static str,
    pub numbers: Range<u32>,
    /// The keys, besides `params`, that each can have for itself.
    pub keys: &'static [&'static str],
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Catalog {
    /// Shared, since the script and the project each keep a catalog.
    sections: Vec<Arc<Section>>,
    by_name: HashMap<String, usize>,
}

impl Catalog {
    /// Returns its index.
    pub fn add(&mut self, section: Section) -> usize {
        self.by_name.insert(section.name.clone(), self.sections.len());
        self.sections.push(section.into());
        self.sections.len() - 1
    }

    pub fn sections(&self) -> &[Arc<Section>] {
        &self.sections
    }

    pub fn set_default(&mut self, slot: Slot, value: Value) {
        Arc::make_mut(&mut self.sections[slot.section]).params[slot.key].default = value;
    }

    /// The slot that has the same address as `slot` has in `old`, if it holds the same kind.
    pub fn same_as(&self, old: &Self, slot: Slot) -> Option<Slot> {
        let new = self.resolve_live(&old.address(slot)).ok()?;
        (self.param(new).kind == old.param(slot).kind).then_some(new)
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub fn param(&self, slot: Slot) -> &Param {
        &self.sections[slot.section].params[slot.key]
    }

    pub fn address(&self, slot: Slot) -> String {
        let (section, key) = (&self.sections[slot.section], &self.param(slot).name);
        match (slot.instance, &section.instances) {
            (Some(number), Some(all)) => format!("{}.{}{number}.{key}", section.name, all.prefix),
            _ => format!("{}.{key}", section.name),
        }
    }

    pub fn resolve(&self, address: &str) -> Result<Slot> {
        let ends = address.match_indices('.').map(|(end, _)| end).take(2);
        let found = ends.filter_map(|end| Some((self.find(&address[..end])?, end))).last();
        let (index, end) = found.ok_or_else(|| self.unknown_section(address))?;
        let section = &self.sections[index];
        let (instance, key) = section.split_instance(&address[end + 1..])?;
        Ok(Slot { section: index, instance, key: section.resolve_key(key, instance.is_some())? })
    }

    /// Like [`Self::resolve`], for a value that is about to be set in a file.
    pub fn resolve_settable(&self, address: &str) -> Result<Slot> {
        let slot = self.resolve(address)?;
        match &self.param(slot).role {
            Role::Rate(source) | Role::Integral(source) => {
                Err(Diagnostic::new(format!("`{address}` follows `{source}`, and cannot be set")))
            }
            _ => Ok(slot),
        }
    }

    /// Like [`Self::resolve`], for a value that is about to be set while the scene runs.
    pub fn resolve_live(&self, address: &str) -> Result<Slot> {
        let slot = self.resolve_settable(address)?;
        if self.param(slot).role == Role::Fixed {
            let error = Diagnostic::new(format!("`{address}` is fixed when the scene loads"));
            return Err(error.help("set it in the scene file"));
        }
        Ok(slot)
    }

    fn unknown_section(&self, address: &str) -> Diagnostic {
        if let Some(section) = self.find(address).map(|index| &self.sections[index]) {
            let keys = section.params.iter().map(|param| format!("{address}.{}", param.name));
            return Diagnostic::new(format!("`{address}` is a table, not a value"))
                .suggest("", keys.take(4));
        }
        let parts: Vec<&str> = address.splitn(3, '.').collect();
        let name = parts[..(parts.len() - 1).max(1)].join(".");
        Diagnostic::new(format!("the scene has no `{name}`"))
            .suggest(&name, self.sections.iter().map(|section| &section.name))
    }
}

impl Section {
    pub fn key(&self, name: &str) -> Option<usize> {
        self.params.iter().position(|param| param.name == name)
    }

    fn split_instance<'a>(&self, rest: &'a str) -> Result<(Option<u32>, &'a str)> {
        let numbered = self.instances.as_ref().and_then(|all| {
            let (number, key) = rest.strip_prefix(all.prefix)?.split_once('.')?;
            Some((&all.numbers, number.parse::<i128>().ok()?, key))
        });
        let Some((numbers, number, key)) = numbered else { return Ok((None, rest)) };
        match u32::try_from(number) {
            Ok(number) if numbers.contains(&number) => Ok((Some(number), key)),
            _ => Err(Diagnostic::new(format!("`{}` has no number {number}", self.name))
                .help(format!("they run from {} to {}", numbers.start, numbers.end - 1))),
        }
    }

    fn resolve_key(&self, name: &str, of_instance: bool) -> Result<usize> {
        let key = self.key(name).ok_or_else(|| self.unknown_key(name))?;
        let own = self.instances.as_ref().is_some_and(|all| all.keys.contains(&name));
        if of_instance && !own && !name.starts_with("params.") {
            let error = format!("`{name}` is the same for the whole of `{}`", self.name);
            return Err(Diagnostic::new(error).help(format!("set `{}.{name}`", self.name)));
        }
        Ok(key)
    }

    fn unknown_key(&self, key: &str) -> Diagnostic {
        let names = self.params.iter().map(|param| param.name.as_str());
        let members = names.clone().filter_map(|name| name.strip_prefix("params."));
        if let (Some(member), Some(shader)) = (key.strip_prefix("params."), &self.shader) {
            return Diagnostic::new(format!("no parameter `{member}` in {shader}"))
                .suggest(member, members);
        }
        let error = Diagnostic::new(format!("`{}` has no key `{key}`", self.name));
        if members.clone().any(|member| member == key) {
            return error.help(format!("did you mean `params.{key}`?"));
        }
        let own = names.filter(|name| !name.starts_with("params."));
        match key.split_once('.').filter(|_| self.shader.is_some()) {
            Some((table, _)) => error.suggest(table, own.chain(["params"])),
            None => error.suggest(key, own),
        }
    }
}
