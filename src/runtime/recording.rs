//! A script's recorded top level, kept for as long as nothing that it could see has changed.

use std::{path::PathBuf, sync::Arc};

use super::project::{Object, Project};
use crate::{
    diagnostic::Result,
    param::{Catalog, Kind, Layer, Origin, Slot, Value, Values},
    scene::{self, Keys, Scene},
    script::{BookFacts, Script},
    source::{self, Cache, Files},
};

pub struct Recording {
    pub script: Arc<Script>,
    /// With the parameters that the script declares.
    pub catalog: Catalog,
    seen: Seen,
    files: Files,
}

#[derive(Clone, PartialEq)]
struct Seen {
    path: Option<PathBuf>,
    catalog: Catalog,
    base: Layer,
    /// The values of the script's own parameters, by address.
    given: Vec<(String, Value)>,
    books: Vec<BookFacts>,
}

impl Recording {
    pub fn load(
        cache: &mut Cache<Vec<PathBuf>, Self>,
        chain: &[PathBuf],
        scene: &Scene,
        objects: &[Object],
        catalog: Catalog,
        files: &Files,
    ) -> Result<Arc<Self>> {
        let is_scripts = |address: &str| address.starts_with("params.");
        let written = scene.written(&catalog, |address| !is_scripts(address))?;
        let base: Layer = written.file.into_iter().chain(written.command_line).collect();
        let values = Values::new(&catalog).with(Origin::File, &base);
        let facts = |object: &Object| {
            let pages = object.volume()?.pages.len() as u32;
            let page = scene::Book::read(&values, object.section, None).page.min(pages);
            Some(BookFacts { section: object.section, pages, page })
        };
        let given = scene.entries().filter(|entry| is_scripts(&entry.address));
        let seen = Seen {
            path: scene.script.as_ref().map(|written| source::resolve(&scene.folder, written)),
            given: given.map(|entry| (entry.address.clone(), entry.value.clone())).collect(),
            books: objects.iter().filter_map(facts).collect(),
            catalog,
            base,
        };
        cache.forget_unless(&chain.to_vec(), |recording| recording.seen == seen);
        let recording = cache.get_or_load(files, chain.to_vec(), |files| Self::record(seen, files));
        recording.map_err(|error| scene.blame("script", error))
    }

    fn record(seen: Seen, files: &Files) -> Result<Self> {
        let given = |name: &str| {
            let found = seen
                .given
                .iter()
                .rfind(|(address, _)| address.strip_prefix("params.").unwrap_or(address) == name);
            found.map(|(_, value)| value.clone())
        };
        let mut catalog = seen.catalog.clone();
        let script = Script::load(
            seen.path.as_deref(),
            files,
            &mut catalog,
            &seen.base,
            &given,
            &seen.books,
        )?;
        Ok(Self { script: Arc::new(script), catalog, seen, files: files.snapshot() })
    }
}

impl Project {
    /// Whether the script's top level must run again when this value changes.
    pub fn records(&self, slot: Slot) -> bool {
        Some(slot.section) == self.catalog.find("params")
            || self.catalog.param(slot).kind == Kind::Curve
    }

    /// The same project with its top level run again, for the tweaks that it [`Self::records`].
    pub fn recorded_with(&self, tweaks: &Layer) -> Result<Self> {
        let mut seen = self.recording.seen.clone();
        seen.given.extend(
            tweaks.iter().map(|(slot, value)| (self.catalog.address(*slot), value.clone())),
        );
        let Recording { script, catalog, .. } = Recording::record(seen, &self.recording.files)?;
        // Slots would no longer hold if a tweak changed what is declared.
        Ok(if catalog == self.catalog { Self { script, ..self.clone() } } else { self.clone() })
    }
}
