//! Shapes, animation and shaders, for other programs.

mod bake;
mod gltf;
mod morph;
mod obj;
mod shader;
mod snapshot;
mod track;
mod vat;

use std::path::{Path, PathBuf};

use super::{
    Progress, Watcher,
    file::{Draft, format_of, protect_inputs, write_set},
    take::Take,
};
use crate::{
    diagnostic::{Diagnostic, Result},
    frame::Stage,
    runtime::{Gesture, Runtime},
};
use shader::Language;
use snapshot::Snapshot;

const DEFAULT_TOLERANCE: f32 = 0.5;
const DEFAULT_VAT_FPS: f64 = 60.0;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Obj,
    Glb,
    Shader(Language),
}

const FORMATS: [(&str, Format); 4] = [
    ("obj", Format::Obj),
    ("glb", Format::Glb),
    ("hlsl", Format::Shader(Language::Hlsl)),
    ("glsl", Format::Shader(Language::Glsl)),
];

/// What `export` is asked for. `docs/commands.md` has each field as a flag.
#[derive(Clone, Debug, Default)]
pub struct Export {
    pub path: PathBuf,
    pub gesture: Option<Gesture>,
    pub time: Option<f64>,
    pub duration: Option<f64>,
    pub object: Option<String>,
    /// In percent of a page's width.
    pub tolerance: Option<f32>,
    pub vat: bool,
    pub fps: Option<f64>,
}

impl Export {
    /// Refuses options that do not go together.
    pub fn check(&self) -> Result<()> {
        let is_baking = self.duration.is_some() || self.tolerance.is_some() || self.vat;
        if format_of(&self.path, &FORMATS)? != Format::Glb && is_baking {
            return Err(Diagnostic::new("--duration, --tolerance and --vat are for a .glb"));
        }
        Ok(())
    }

    /// Returns the files that it wrote.
    pub fn write(&self, runtime: &mut Runtime, watcher: Watcher) -> Result<Vec<PathBuf>> {
        self.check()?;
        protect_inputs(runtime.project(), &self.path)?;
        // One moment, unless it is given a length.
        let length = self.duration.or(self.time.map(|_| 0.0));
        let files = match format_of(&self.path, &FORMATS)? {
            Format::Obj => return self.write_obj(runtime, watcher),
            Format::Shader(language) => shader::files(self, language, runtime)?,
            Format::Glb => {
                let take = Take::start_or_turn(runtime, self.gesture.as_ref(), length);
                let tracks = bake::bake(self, runtime, &take, watcher)?;
                if self.vat {
                    vat::files(&self.path, &tracks, &take, self.fps.unwrap_or(DEFAULT_VAT_FPS))?
                } else {
                    vec![(self.path.clone(), morph::glb(&tracks)?)]
                }
            }
        };
        watcher(Progress::new(runtime, 1, 1))?;
        write_set(runtime.project(), &files)
    }

    fn write_obj(&self, runtime: &mut Runtime, watcher: Watcher) -> Result<Vec<PathBuf>> {
        let stage = self.moment(runtime)?;
        let snapshot = Snapshot::take(runtime, stage, self.object.as_deref())?;
        let patches = snapshot.patches();
        if patches.is_empty() {
            return Err(snapshot.nothing());
        }
        let draft = Draft::new(&self.path, |file| obj::write(file, &patches))?;
        watcher(Progress::new(runtime, 1, 1))?;
        Ok(vec![draft.keep()?])
    }

    /// The world at `time`.
    fn moment(&self, runtime: &mut Runtime) -> Result<Stage> {
        let take = Take::start(runtime, self.gesture.as_ref(), None);
        take.world(runtime, self.time.unwrap_or_default())
    }

    fn tolerance(&self) -> f32 {
        self.tolerance.unwrap_or(DEFAULT_TOLERANCE) / 100.0
    }
}

/// What the functions in a file are named after: `CardCurl`, for `card curl.hlsl`.
fn identifier(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let words =
        stem.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let name: String = words.map(|word| [&word[..1].to_uppercase(), &word[1..]].concat()).collect();
    if name.starts_with(char::is_alphabetic) { name } else { format!("Effect{name}") }
}
