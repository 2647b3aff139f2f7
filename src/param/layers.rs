//! Precedence: each source of values is a layer, and later layers win.

use std::collections::BTreeMap;

use super::{Catalog, Slot, Value};

pub type Layer = BTreeMap<Slot, Value>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Default,
    File,
    CommandLine,
    Script,
    Tweak,
    Drag,
}

/// The values in force at one moment.
#[derive(Clone)]
pub struct Values<'a> {
    pub catalog: &'a Catalog,
    layers: Vec<(Origin, &'a Layer)>,
}

impl<'a> Values<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        Self { catalog, layers: Vec::new() }
    }

    /// Lays `layer` over all so far.
    pub fn with(mut self, origin: Origin, layer: &'a Layer) -> Self {
        if !layer.is_empty() {
            self.layers.push((origin, layer));
        }
        self
    }

    pub fn get(&self, slot: Slot) -> &'a Value {
        self.in_force(slot).0
    }

    /// An instance's own value, from any source, overrides its group's.
    pub fn in_force(&self, slot: Slot) -> (&'a Value, Origin) {
        let group = || slot.instance.and_then(|_| self.own(slot.group()));
        self.own(slot)
            .or_else(group)
            .unwrap_or((&self.catalog.param(slot).default, Origin::Default))
    }

    /// What is set at exactly this slot.
    pub fn own(&self, slot: Slot) -> Option<(&'a Value, Origin)> {
        self.layers.iter().rev().find_map(|(origin, layer)| Some((layer.get(&slot)?, *origin)))
    }

    /// All that is set for single instances of a section, in their order.
    pub fn of_instances(&self, section: usize) -> BTreeMap<Slot, &'a Value> {
        let first = Slot { section, instance: Some(0), key: 0 };
        let end = Slot { section: section + 1, instance: None, key: 0 };
        let entries = self.layers.iter().flat_map(|(_, layer)| layer.range(first..end));
        entries.map(|(slot, value)| (*slot, value)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::param::{Instances, Kind, Param, Section};

    fn catalog() -> Catalog {
        let mut catalog = Catalog::default();
        let number = |name: &str| Param::new(name, Kind::Float, Value::Number(0.5));
        catalog.add(Section {
            name: "book.album".into(),
            params: vec![number("gloss"), number("params.lead")],
            instances: Some(Instances { prefix: "leaf.", numbers: 1..21, keys: &[] }),
            shader: Some("curl.wgsl".into()),
        });
        catalog
    }

    #[test]
    fn later_sources_win_and_an_instance_overrides_its_group() {
        let catalog = catalog();
        let slot = |address| catalog.resolve(address).unwrap();
        let (group, leaf) =
            (slot("book.album.params.lead"), slot("book.album.leaf.12.params.lead"));
        let file = Layer::from([(group, Value::Number(1.0)), (leaf, Value::Number(2.0))]);
        let tweaks = Layer::from([(group, Value::Number(3.0))]);
        let values = Values::new(&catalog).with(Origin::File, &file).with(Origin::Tweak, &tweaks);
        let in_force = |address| values.in_force(slot(address));
        assert_eq!(in_force("book.album.gloss"), (&Value::Number(0.5), Origin::Default));
        assert_eq!(in_force("book.album.leaf.3.params.lead"), (&Value::Number(3.0), Origin::Tweak));
        assert_eq!(values.in_force(leaf), (&Value::Number(2.0), Origin::File));
        assert_eq!(catalog.address(leaf), "book.album.leaf.12.params.lead");
    }

    #[test]
    fn a_wrong_address_says_what_to_write() {
        for (address, advice) in [
            ("book.albun.gloss", "did you mean `book.album`?"),
            ("book.album.glos", "did you mean `gloss`?"),
            ("book.album.lead", "did you mean `params.lead`?"),
            ("book.album.parms.lead", "did you mean `params`?"),
            ("book.album.params.laed", "no parameter `laed` in curl.wgsl"),
            ("book.album.leaf.21.params.lead", "from 1 to 20"),
            ("book.album.leaf.2.gloss", "set `book.album.gloss`"),
            ("book.album", "is a table"),
            ("", "the scene has no"),
        ] {
            let error = catalog().resolve(address).unwrap_err().to_string();
            assert!(error.contains(advice), "{address}: {error}");
        }
    }
}
