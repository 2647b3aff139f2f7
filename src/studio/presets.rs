//! Named sets of an object's values: the built-in ones, and the user's own.

use std::path::PathBuf;

use super::written;
use crate::{
    diagnostic::{Diagnostic, Result, Text},
    param::{Catalog, Kind, Origin, Role, Slot, Value, Values},
    scene::{self, Keys},
    source::Files,
};

pub struct Preset {
    pub name: String,
    /// By their keys within an object, such as `params.lead`.
    values: Vec<(String, Value)>,
}

pub struct Presets {
    all: Vec<Preset>,
    file: Option<PathBuf>,
}

impl Preset {
    /// Those of its values that a section can take.
    pub fn values_for(&self, catalog: &Catalog, section: usize) -> Vec<(Slot, Value)> {
        let fitting = self.values.iter().filter_map(|(key, value)| {
            let slot = Slot { section, instance: None, key: catalog.sections()[section].key(key)? };
            let param = Some(catalog.param(slot)).filter(|param| !param.is_derived())?;
            Some((slot, param.kind.accept(value.clone()).ok()?))
        });
        fitting.collect()
    }
}

impl Presets {
    /// `file` holds the user's own, which [`Self::load`] reads.
    pub fn new(file: Option<PathBuf>) -> Self {
        Self { all: Vec::new(), file }
    }

    /// A fault in the user's file leaves the built-in ones.
    pub fn load(&mut self) -> Result<()> {
        self.all.clear();
        self.add(scene::entries_of(&Text::new("presets.toml", include_str!("presets.toml")))?);
        if let Some(file) = self.file.as_ref().filter(|file| file.exists()) {
            self.add(scene::entries_of(&Files::default().text(file)?)?);
        }
        Ok(())
    }

    fn add(&mut self, entries: Vec<scene::Entry>) {
        for entry in entries {
            match (entry.address.split_once('.'), self.all.last_mut()) {
                (Some((_, key)), Some(last)) if entry.value != Value::Unset => {
                    last.values.push((key.into(), entry.value))
                }
                (None, _) if entry.value == Value::Unset => {
                    self.all.retain(|preset| preset.name != entry.address);
                    self.all.push(Preset { name: entry.address, values: Vec::new() });
                }
                _ => {}
            }
        }
    }

    /// Those of which a section can take more than half.
    pub fn offered(&self, catalog: &Catalog, section: usize) -> impl Iterator<Item = &Preset> {
        self.all
            .iter()
            .filter(move |it| 2 * it.values_for(catalog, section).len() > it.values.len())
    }

    /// Keeps how a section looks and feels, but not where it is, its page or its pose.
    pub fn keep(&mut self, name: &str, values: &Values, section: usize) -> Result<()> {
        let file = self
            .file
            .clone()
            .ok_or_else(|| Diagnostic::new("there is no home folder for presets"))?;
        let (name, placement) = (name.trim().replace('.', " "), scene::Placement::params());
        let params = values.catalog.sections()[section].params.iter().enumerate();
        let kept = params.filter_map(|(key, param)| {
            let (value, origin) = values.in_force(Slot { section, instance: None, key });
            let is_own = ["page", "size", "params.progress"].contains(&param.name.as_str())
                || placement.iter().any(|it| it.name == param.name);
            let is_look =
                matches!(param.role, Role::Plain | Role::Grab) && param.kind != Kind::Picture;
            (is_look && !is_own && origin != Origin::Drag).then(|| {
                (format!("{name}.{}", param.name), written::as_written(&param.kind, value))
            })
        });
        written::write_values(&file, &kept.collect::<Vec<_>>())?;
        self.load()
    }
}
