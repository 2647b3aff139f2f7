//! Pipelines, each compiled once for its [`Recipe`] and on whichever thread asks first.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::{
        Arc, Mutex, MutexGuard, OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use super::{
    Gpu,
    layouts::Layouts,
    pass::Pass,
    pictures::Mipmaps,
    recipe::{Pipeline, Recipe, Setting},
};
use crate::{
    diagnostic::Result,
    frame::{Program, Usage},
    shader::{self, Shader},
    source,
};

type Compiled = HashMap<Recipe, Arc<OnceLock<Result<Pipeline>>>>;

pub struct Pipelines {
    pub gpu: Gpu,
    pub(super) layouts: Layouts,
    all: Mutex<Compiled>,
    mipmaps: OnceLock<Mipmaps>,
    compiled: AtomicUsize,
}

impl Pipelines {
    pub fn new(gpu: Gpu) -> Self {
        Self {
            layouts: Layouts::new(&gpu),
            gpu,
            all: Mutex::default(),
            mipmaps: OnceLock::new(),
            compiled: AtomicUsize::new(0),
        }
    }

    /// How many have been compiled from users' shaders, or to paint with, since the start.
    pub fn compiled(&self) -> usize {
        self.compiled.load(Ordering::Relaxed)
    }

    /// Compiles, side by side, what these programs need and is not there yet.
    pub fn prepare(&self, programs: &[Program]) -> Result<()> {
        let compiler = || thread::Builder::new().stack_size(shader::STACK_BYTES);
        thread::scope(|scope| {
            let (mut jobs, mut failed) = (Vec::new(), None);
            for program in programs {
                for recipe in Recipe::all_for(program) {
                    match self.lock().entry(recipe.clone()) {
                        Entry::Occupied(entry) => {
                            failed = failed.or(entry.get().get().and_then(|it| it.clone().err()))
                        }
                        Entry::Vacant(entry) => {
                            entry.insert(Arc::default());
                            jobs.push(compiler().spawn_scoped(scope, || {
                                self.get(recipe, Some(&program.shader)).map(drop)
                            }));
                        }
                    }
                }
            }
            failed.map_or(Ok(()), Err)?;
            if programs.iter().any(|program| program.usage == Usage::Forest) {
                self.mipmaps();
            }
            // What finds no thread is compiled when it is first drawn.
            jobs.into_iter()
                .flatten()
                .try_for_each(|job| job.join().expect("compiling does not panic"))
        })
    }

    /// Forgets the pipelines of all other shaders.
    pub fn retain(&self, programs: &[Program]) {
        let shaders = || programs.iter().flat_map(|it| it.bend.iter().chain([&it.shader]));
        let is_used = |code: &Arc<str>| {
            shaders().any(|it| it.deform == *code || it.surface.as_ref() == Some(code))
        };
        self.lock().retain(|recipe, _| recipe.snippets.iter().flatten().all(is_used));
    }

    pub(super) fn mipmaps(&self) -> &Mipmaps {
        self.mipmaps.get_or_init(|| Mipmaps::new(&self.gpu))
    }

    pub(super) fn computing(
        &self,
        pass: Pass,
        shader: &Shader,
        setting: Setting,
    ) -> Result<wgpu::ComputePipeline> {
        match self.get(Recipe::new(pass, Some(shader), setting), Some(shader))? {
            Pipeline::Compute(pipeline) => Ok(pipeline),
            Pipeline::Render(_) => unreachable!("{pass:?} is not a compute pass"),
        }
    }

    pub(super) fn painting(
        &self,
        pass: Pass,
        shader: Option<&Shader>,
        setting: Setting,
    ) -> Result<wgpu::RenderPipeline> {
        match self.get(Recipe::new(pass, shader, setting), shader)? {
            Pipeline::Render(pipeline) => Ok(pipeline),
            Pipeline::Compute(_) => unreachable!("{pass:?} is a compute pass"),
        }
    }

    fn get(&self, recipe: Recipe, shader: Option<&Shader>) -> Result<Pipeline> {
        let compiled = self.lock().entry(recipe.clone()).or_default().clone();
        let compile = || {
            self.compiled.fetch_add(1, Ordering::Relaxed);
            self.gpu.catching(|| recipe.compile(&self.gpu, &self.layouts)).map_err(|error| {
                match shader {
                    Some(shader) => error.help(format!("while compiling {}", shader.name)),
                    None => error,
                }
            })
        };
        compiled.get_or_init(compile).clone()
    }

    fn lock(&self) -> MutexGuard<'_, Compiled> {
        source::lock(&self.all)
    }
}
