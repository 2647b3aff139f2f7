//! Builds a [`Project`] from files, and again only what depends on those that changed.

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use super::{
    compose::{self, Framing},
    land,
    project::{Body, Object, Project, Source},
    recording::Recording,
};
use crate::{
    content::{Document, Model},
    diagnostic::{Diagnostic, Result},
    frame::Quality,
    param::{Catalog, Kind, Origin, Param, Section, Values},
    scene::{self, Assignment, Keys, Scene, Shadows, Table, TableKind},
    shader::Shader,
    source::{self, Cache, Dependencies, Files},
};

const MAX_INSET_DEPTH: usize = 4;
/// A few files that each show all of the next few would otherwise take for ever.
const MAX_INSETS: usize = 500;

/// What to open.
#[derive(Clone, Debug)]
pub struct Request {
    pub input: PathBuf,
    pub assignments: Vec<Assignment>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct DocumentKey {
    pub paths: Vec<PathBuf>,
    pub password: Option<String>,
    /// Whether wide pages are split, and if so whether the right half comes first.
    pub split: Option<bool>,
}

#[derive(Default)]
pub struct Loader {
    /// By their path, and whether they bend a world.
    shaders: Cache<(PathBuf, bool), Shader>,
    pub(super) land: land::Caches,
    documents: Cache<DocumentKey, Document>,
    models: Cache<(PathBuf, u32), Model>,
    recordings: Cache<Vec<PathBuf>, Recording>,
    /// Whether there is a good version to keep if a saved picture turns out broken.
    has_loaded: bool,
    /// In this load, at any depth.
    inset_count: usize,
}

/// One scene being loaded.
pub(super) struct Loading<'a> {
    pub loader: &'a mut Loader,
    pub files: &'a Files,
    pub scene: &'a Scene,
    /// The scenes that it is shown in, outermost first, and itself.
    chain: &'a [PathBuf],
    insets: Vec<(PathBuf, Arc<Project>)>,
}

impl Loader {
    /// Also returns the files whose change could alter the result, good or bad.
    pub fn load(&mut self, request: &Request) -> (Result<Project>, Dependencies) {
        let files = Files::default();
        self.inset_count = 0;
        let project = Scene::load(&request.input, &request.assignments, &files)
            .and_then(|scene| self.build(scene, &files, &[source::real_path(&request.input)]));
        self.has_loaded |= project.is_ok();
        self.shaders.sweep();
        self.documents.sweep();
        self.models.sweep();
        self.land.sweep();
        self.recordings.sweep();
        (project, files.dependencies())
    }

    /// What there is before the first good load.
    pub fn empty_project() -> Result<Project> {
        Self::default().build(Scene::empty(), &Files::default(), &[])
    }

    fn build(&mut self, scene: Scene, files: &Files, chain: &[PathBuf]) -> Result<Project> {
        // First the tables' own keys, which say what to load. The rest needs what they name.
        let mut catalog = Catalog::default();
        scene.sections().for_each(|section| _ = catalog.add(section));
        let own =
            scene.written(&catalog, |address| !address.split('.').any(|it| it == "params"))?;
        let values = Values::new(&catalog)
            .with(Origin::File, &own.file)
            .with(Origin::CommandLine, &own.command_line);
        let render = scene::Render::read(&values, TableKind::Render.section(), None);

        let mut loading = Loading { loader: self, files, scene: &scene, chain, insets: Vec::new() };
        let mut objects = Vec::new();
        let mut full = Catalog::default();
        for (section, table) in scene.tables.iter().enumerate() {
            let object = loading.object(section, table, &values)?;
            full.add(with_shader(&catalog.sections()[section], object.as_ref()));
            objects.extend(object);
        }
        let heights = loading.heights(&values)?;
        let framing = Framing::around(&objects, &values, compose::hills(heights.as_ref(), &values));
        framing.set_camera_defaults(&mut full, &values);

        let recording =
            Recording::load(&mut loading.loader.recordings, chain, &scene, &objects, full, files)?;
        let written = scene.written(&recording.catalog, |_| true)?;
        let mut pictures = HashMap::new();
        let in_files = written.file.iter().chain(&written.command_line);
        let in_files = in_files.filter_map(|(slot, value)| Some((*slot, value.text()?)));
        for (slot, name) in in_files.chain(recording.script.texts()) {
            if recording.catalog.param(slot).kind == Kind::Picture
                && !pictures.contains_key(name)
                && !name.is_empty()
            {
                let is_parameter = recording.catalog.param(slot).name.starts_with("params.");
                let source = loading.picture(name, is_parameter);
                let blame = |error| scene.blame(&recording.catalog.address(slot), error);
                pictures.insert(name.to_owned(), source.map_err(blame)?);
            }
        }
        Ok(Project {
            insets: loading.insets,
            catalog: recording.catalog.clone(),
            script: recording.script.clone(),
            written: [written.file, written.command_line].map(Arc::new),
            quality: Quality {
                soft_shadows: render.shadows == Shadows::Soft,
                anisotropy: render.anisotropy as u16,
                outdoors: scene.is_outdoors(),
            },
            heights,
            scene: Arc::new(scene),
            recording,
            objects,
            pictures,
            framing,
            files: Arc::new(files.dependencies()),
        })
    }
}

impl Loading<'_> {
    fn object(&mut self, section: usize, table: &Table, values: &Values) -> Result<Option<Object>> {
        let blame = |key: &str, error| self.scene.blame(&format!("{}.{key}", table.name), error);
        let (shader, body) = match table.kind {
            TableKind::Camera | TableKind::Sun | TableKind::Sky | TableKind::Render => {
                return Ok(None);
            }
            TableKind::Ground => (scene::Ground::read(values, section, None).shader, Body::Ground),
            TableKind::Sheet => {
                let sheet = scene::Sheet::read(values, section, None);
                (sheet.shader, Body::Sheets { count: sheet.count })
            }
            TableKind::Book => {
                let book = scene::Book::read(values, section, None);
                let volume =
                    self.volume(&book, section, values).map_err(|error| blame("pages", error))?;
                (book.shader, Body::Book(Arc::new(volume)))
            }
            TableKind::Mesh => {
                let mesh = scene::Mesh::read(values, section, None);
                let model = self.model(&mesh).map_err(|error| blame("model", error))?;
                (mesh.shader, Body::Mesh(model))
            }
            TableKind::Forest => {
                let forest = scene::Forest::read(values, section, None);
                let woods = self.woods(&forest, &table.name)?;
                (forest.shader, woods)
            }
            TableKind::World => (scene::World::read(values, section, None).shader, Body::World),
        };
        let path = self.path(&shader);
        let bends = table.kind == TableKind::World;
        let load = if bends { Shader::load_bend } else { Shader::load };
        let shader = self
            .loader
            .shaders
            .get_or_load(self.files, (path.clone(), bends), |files| load(&path, files));
        let object = Object {
            section,
            name: table.name.clone(),
            shader: shader.map_err(|error| blame("shader", error))?,
            first_param: values.catalog.sections()[section].params.len(),
            body,
        };
        if object.volume().is_some() && object.progress_key().is_none() {
            let error = Diagnostic::new(format!("{} cannot turn a leaf", object.shader.name));
            return Err(blame(
                "shader",
                error.help("a book needs `progress: f32` in its shader's Params"),
            ));
        }
        Ok(Some(object))
    }

    pub fn path(&self, written: &str) -> PathBuf {
        source::resolve(&self.scene.folder, written)
    }

    fn model(&mut self, mesh: &scene::Mesh) -> Result<Arc<Model>> {
        let missing = || Diagnostic::new("a mesh needs a model").help("add `model = \"file.glb\"`");
        let path = self.path(mesh.model.as_ref().ok_or_else(missing)?);
        self.loader.models.get_or_load(self.files, (path.clone(), mesh.subdivide), |files| {
            Model::open(&path, files)?.subdivided(mesh.subdivide)
        })
    }

    pub fn document(&mut self, key: DocumentKey) -> Result<Arc<Document>> {
        let has_loaded = self.loader.has_loaded;
        self.loader.documents.get_or_load(self.files, key.clone(), |files| {
            let document = Document::open(&key.paths, key.password.as_deref(), files)?;
            if has_loaded {
                document.check_whole()?;
            }
            Ok(match key.split {
                Some(right_half_first) => document.split_wide_pages(right_half_first),
                None => document,
            })
        })
    }

    fn picture(&mut self, name: &str, is_parameter: bool) -> Result<Source> {
        let path = self.path(name);
        if scene::is_scene_file(&path) && !is_parameter {
            return self.inset(path);
        }
        let document =
            self.document(DocumentKey { paths: vec![path], password: None, split: None })?;
        document.pages()[0].size()?;
        Ok(Source::Picture(document.pages()[0].clone()))
    }

    pub fn inset(&mut self, path: PathBuf) -> Result<Source> {
        if let Some(index) = self.insets.iter().position(|(known, _)| *known == path) {
            return Ok(Source::Scene(index));
        }
        if self.chain.contains(&source::real_path(&path)) {
            return Err(Diagnostic::new(format!("{} shows itself", path.display()))
                .help("a scene cannot be on one of its own pages"));
        }
        if self.chain.len() > MAX_INSET_DEPTH {
            return Err(Diagnostic::new(format!("scenes show scenes over {MAX_INSET_DEPTH} deep")));
        }
        self.loader.inset_count += 1;
        if self.loader.inset_count > MAX_INSETS {
            return Err(Diagnostic::new(format!(
                "a scene shows at most {MAX_INSETS} others in all"
            )));
        }
        let chain = [self.chain, &[source::real_path(&path)]].concat();
        let project =
            self.loader.build(Scene::load(&path, &[], self.files)?, self.files, &chain)?;
        self.insets.push((path, Arc::new(project)));
        Ok(Source::Scene(self.insets.len() - 1))
    }
}

fn with_shader(section: &Section, object: Option<&Object>) -> Section {
    let mut section = section.clone();
    let Some(object) = object else { return section };
    let nested = |param: &Param| Param { name: format!("params.{}", param.name), ..param.clone() };
    section.params.extend(object.shader.params.iter().map(nested));
    section.shader = Some(object.shader.name.clone());
    if let Some(instances) = &mut section.instances {
        instances.numbers = object.instances();
    }
    section
}
