//! A scene with all that it names, loaded and checked. It never changes; a reload makes another.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use glam::Vec2;

use super::{compose::Framing, recording::Recording};
use crate::{
    book::Leaves,
    content::{Document, Heading, Link, Model, Picture, Target},
    diagnostic::Warning,
    forest::{Map, Species},
    frame::{Program, Quality, Usage},
    param::{Catalog, Kind, Layer, Origin, Param, Slot, Values},
    scene::{Binding, Scene},
    script::Script,
    shader::Shader,
    source::Dependencies,
};

#[derive(Clone)]
pub struct Project {
    pub scene: Arc<Scene>,
    pub catalog: Catalog,
    /// What the scene file says, and what `--set` says.
    pub written: [Arc<Layer>; 2],
    pub script: Arc<Script>,
    pub(super) recording: Arc<Recording>,
    /// In the order of their sections.
    pub objects: Vec<Object>,
    /// By the name they are written with.
    pub pictures: HashMap<String, Source>,
    /// The scenes that pages and sheets show.
    pub insets: Vec<(PathBuf, Arc<Project>)>,
    pub quality: Quality,
    /// What the ground's `hills` scale.
    pub heights: Option<Arc<Map>>,
    pub framing: Framing,
    /// All that it was loaded from.
    pub files: Arc<Dependencies>,
}

#[derive(Clone)]
pub struct Object {
    pub section: usize,
    /// Its address, such as `sheet.card`.
    pub name: String,
    pub shader: Arc<Shader>,
    /// The key, in its section, of the shader's first parameter.
    pub first_param: usize,
    pub body: Body,
}

#[derive(Clone)]
pub enum Body {
    Ground,
    Sheets { count: u32 },
    Book(Arc<Volume>),
    Mesh(Arc<Model>),
    Forest(Woods),
    World,
}

/// What is fixed about a forest.
#[derive(Clone)]
pub struct Woods {
    pub species: Vec<Arc<Species>>,
    pub density: Option<Arc<Map>>,
    pub count: Option<u32>,
}

#[derive(Clone, Debug)]
pub enum Source {
    Picture(Picture),
    /// An index into the project's insets.
    Scene(usize),
}

/// What is fixed about a book.
pub struct Volume {
    pub pages: Vec<Source>,
    /// Each with the page that it starts at.
    pub documents: Vec<(usize, Arc<Document>)>,
    pub(super) outline: OnceLock<Vec<Heading>>,
    pub leaves: Leaves,
    pub binding: Binding,
    /// Of a page, where the scene gives none.
    pub page_size: Vec2,
}

impl Project {
    /// Without script and tweaks.
    pub fn written_values(&self) -> Values<'_> {
        let [file, command_line] = &self.written;
        Values::new(&self.catalog).with(Origin::File, file).with(Origin::CommandLine, command_line)
    }

    pub fn object(&self, section: usize) -> Option<&Object> {
        let found = self.objects.binary_search_by_key(&section, |object| object.section);
        found.ok().map(|index| &self.objects[index])
    }

    pub fn named(&self, name: &str) -> Option<&Object> {
        self.object(self.catalog.find(name)?)
    }

    pub fn books(&self) -> impl Iterator<Item = (&Object, &Volume)> {
        self.objects.iter().filter_map(|object| Some((object, object.volume()?)))
    }

    pub fn world(&self) -> Option<&Object> {
        self.objects.iter().find(|object| matches!(object.body, Body::World))
    }

    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        for Program { shader, bend, .. } in self.shaders() {
            for warning in bend.iter().chain([&shader]).flat_map(|it| &it.warnings) {
                if !warnings.contains(warning) {
                    warnings.push(warning.clone());
                }
            }
        }
        warnings
    }

    /// Those of its insets too.
    pub fn shaders(&self) -> Vec<Program> {
        let bend = self.world().map(|world| world.shader.clone());
        let drawn = self.objects.iter().filter(|object| !matches!(object.body, Body::World));
        let own = drawn.map(|object| Program {
            shader: object.shader.clone(),
            usage: match object.body {
                Body::Ground => Usage::Ground,
                Body::Forest(_) => Usage::Forest,
                _ => Usage::Piece,
            },
            bend: bend.clone(),
            quality: self.quality,
        });
        own.chain(self.insets.iter().flat_map(|(_, inset)| inset.shaders())).collect()
    }
}

impl Object {
    pub fn volume(&self) -> Option<&Volume> {
        if let Body::Book(volume) = &self.body { Some(volume) } else { None }
    }

    /// Tells its random numbers from those of other objects.
    pub fn seed(&self) -> u32 {
        self.name.bytes().fold(0, |seed, byte| seed.wrapping_mul(0x0100_0193) ^ u32::from(byte))
    }

    /// The slot of one of its shader's parameters.
    pub fn slot(&self, instance: Option<u32>, key: usize) -> Slot {
        Slot { section: self.section, instance, key: self.first_param + key }
    }

    pub fn params(&self) -> impl Iterator<Item = (usize, &Param)> {
        self.shader.params.iter().enumerate()
    }

    pub fn progress_key(&self) -> Option<usize> {
        self.shader.key("progress").filter(|key| self.shader.params[*key].kind == Kind::Float)
    }

    /// The numbers of its instances, as in addresses.
    pub fn instances(&self) -> std::ops::Range<u32> {
        match &self.body {
            Body::Sheets { count } => 0..*count,
            Body::Book(volume) => 1..volume.leaves.count() as u32 + 1,
            Body::Ground | Body::Mesh(_) | Body::Forest(_) | Body::World => 0..1,
        }
    }
}

impl Source {
    pub fn picture(&self) -> Option<&Picture> {
        if let Self::Picture(picture) = self { Some(picture) } else { None }
    }
}

impl Volume {
    pub fn outline(&self) -> &[Heading] {
        let shifted = |(start, document): &(usize, Arc<Document>)| {
            let start = *start;
            document.outline().into_iter().map(move |it| Heading { page: start + it.page, ..it })
        };
        self.outline.get_or_init(|| self.documents.iter().flat_map(shifted).collect())
    }

    /// Where the link at `uv` on a page leads.
    pub fn link_at(&self, page: usize, uv: Vec2) -> Option<Target> {
        let (start, document) = self.documents.iter().rfind(|(start, _)| *start <= page)?;
        let own = Some(page - start).filter(|own| *own < document.pages().len())?;
        let is_hit = |link: &Link| uv.cmpge(link.min).all() && uv.cmple(link.max).all();
        Some(match document.links(own).into_iter().find(is_hit)?.target {
            Target::Page(page) => Target::Page(start + page),
            url => url,
        })
    }
}
