//! TOML to a description: which objects there are, and what is written at each address.

mod capacity;
mod entry;
mod keys;
mod outdoors;
mod reference;
mod save;
mod schema;
mod table;
mod tables;
mod written;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

pub use entry::{Assignment, Entry, of_file as entries_of, parse_value};
pub use keys::{Color, Keys, PictureName};
pub use reference::reference;
pub use save::{toml, with_values};
pub use schema::schema;
pub use table::{Table, TableKind, names_files};
pub use tables::*;
pub use written::Written;

use crate::{
    diagnostic::{Diagnostic, Result},
    param::{Kind, Origin, Section, Value},
    source::{self, Files},
};

const FORMAT: f64 = 1.0;
pub const USUAL_SIZE: glam::Vec2 = glam::Vec2::new(2.0, 2.8);
const MAX_COUNT: i64 = 1_000_000;
pub const MAX_GRID: u32 = 1024;
/// Of a picture that is written, in pixels.
pub const MAX_SIDE: u32 = 16_384;

#[derive(Debug)]
pub struct Scene {
    /// What the paths in it are relative to.
    pub folder: PathBuf,
    /// In the order of the catalog's sections.
    pub tables: Vec<Table>,
    pub script: Option<String>,
    entries: Vec<Entry>,
    /// The entry in force at each address.
    latest: HashMap<String, usize>,
}

pub fn is_scene_file(path: &Path) -> bool {
    source::has_extension(path, &["toml"])
}

impl Scene {
    /// Reads a scene file. Any other input becomes the pages of the default book scene.
    pub fn load(input: &Path, assignments: &[Assignment], files: &Files) -> Result<Self> {
        let (folder, mut entries) = if is_scene_file(input) {
            (source::folder_of(input), entry::of_file(&files.text(input)?)?)
        } else {
            let text = files.text(&source::resolve(Path::new(""), "builtin:book.toml"))?;
            let mut entries = entry::of_file(&text)?;
            for pages in entries.iter_mut().filter(|entry| entry.address == "book.main.pages") {
                pages.value = Value::Text(input.to_string_lossy().into());
            }
            (Path::new(""), entries)
        };
        if entries.is_empty() {
            let error = Diagnostic::new(format!("{} is empty", input.display()));
            return Err(error.help("a scene starts with `format = 1`"));
        }
        entries.extend(assignments.iter().flat_map(Assignment::entries).cloned());

        let mut scene = Self { folder: folder.to_owned(), ..Self::empty() };
        entries.into_iter().try_for_each(|entry| scene.add(entry))?;
        scene.complete_screen_positions();
        scene.check_capacity().map(|()| scene)
    }

    pub fn empty() -> Self {
        let always = TableKind::ALL[..4].iter();
        Self {
            folder: PathBuf::new(),
            tables: always
                .map(|(name, kind)| Table { kind: *kind, name: (*name).into() })
                .collect(),
            script: None,
            entries: Vec::new(),
            latest: HashMap::new(),
        }
    }

    fn add(&mut self, entry: Entry) -> Result<()> {
        let is_table = entry.value == Value::Unset;
        if entry.origin == Origin::Tweak && !self.admits(&entry) {
            return Ok(());
        }
        let mut path = entry.address.split('.');
        let first = path.next().unwrap_or_default();
        let depth = path.count();
        match (first, TableKind::ALL.iter().find(|(name, _)| *name == first)) {
            ("format", _) if depth == 0 => check_format(&entry)?,
            ("script", _) if depth == 0 => {
                self.script = entry.accept(&Kind::Text)?.text().map(Into::into);
            }
            ("params", _) => {}
            (_, Some(&(_, kind))) if kind.has_names() && depth == 1 => {
                if !is_table {
                    let error = Diagnostic::new(format!("a {first} needs a name"));
                    return Err(error.label(entry.key_span, format!("put this in [{first}.main]")));
                }
                if !self.latest.contains_key(&entry.address) {
                    self.tables.push(Table { kind, name: entry.address.clone() });
                }
            }
            (_, Some(&(name, kind))) if !kind.has_names() => {
                if self.tables.iter().all(|table| table.kind != kind) {
                    self.tables.push(Table { kind, name: name.into() });
                }
            }
            (_, Some(_)) => {}
            (_, None) => {
                let known = TableKind::ALL.iter().map(|(name, _)| *name);
                return Err(Diagnostic::new(format!("a scene has no `{first}`"))
                    .suggest(first, known.chain(["format", "script", "params"]))
                    .at(&entry.key_span));
            }
        }
        self.latest.insert(entry.address.clone(), self.entries.len());
        self.entries.push(entry);
        Ok(())
    }

    /// Whether a tweak is to be added. It may instead take a value out, or have lost its table.
    fn admits(&mut self, tweak: &Entry) -> bool {
        if tweak.value == Value::Unset {
            self.entries.retain(|entry| entry.address != tweak.address);
            self.latest = self.entries.iter().map(|entry| entry.address.clone()).zip(0..).collect();
            return false;
        }
        self.tables.iter().any(|table| tweak.address.starts_with(&format!("{}.", table.name)))
    }

    /// On the screen, x and y are enough for a position.
    fn complete_screen_positions(&mut self) {
        for index in 0..self.entries.len() {
            let table = self.entries[index].address.strip_suffix(".position");
            let space = table.and_then(|table| self.entry(&format!("{table}.space")));
            if space.is_some_and(|space| space.value.text() == Some("screen"))
                && let Value::List(numbers) = &mut self.entries[index].value
                && numbers.len() == 2
            {
                numbers.push(Value::Number(0.0));
            }
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter()
    }

    fn entry(&self, address: &str) -> Option<&Entry> {
        self.latest.get(address).map(|index| &self.entries[*index])
    }

    /// Points `error` at the value of an address or, where that is not written, at its table.
    pub fn blame(&self, address: &str, error: Diagnostic) -> Diagnostic {
        let value = self.entry(address).map(|entry| &entry.value_span);
        let span = value.or_else(|| Some(&self.entry(address.rsplit_once('.')?.0)?.key_span));
        match span.filter(|span| !source::is_builtin(&span.text.path)) {
            Some(span) => error.at(span),
            None => error,
        }
    }

    /// Each table's own keys, without those of its shader.
    pub fn sections(&self) -> impl Iterator<Item = Section> {
        let mut params = TableKind::ALL.map(|(_, kind)| kind.params());
        self.set_outdoor_defaults(&mut params);
        self.tables.iter().map(move |table| Section {
            name: table.name.clone(),
            params: params[table.kind as usize].clone(),
            instances: table.kind.instances(),
            shader: None,
        })
    }
}

fn check_format(entry: &Entry) -> Result<()> {
    if entry.value == Value::Number(FORMAT) {
        return Ok(());
    }
    let error = Diagnostic::new(format!("this scene has format {}", entry.value));
    Err(error.label(entry.value_span.clone(), format!("this Leafwright reads format {FORMAT}")))
}
