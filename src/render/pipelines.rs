//! Pipelines, each compiled once for the code it runs and on whichever thread asks first.
//!
//! A user's `deform` is in one small compute pipeline and nowhere else, so saving it compiles
//! nothing more. Only a `surface` brings painting pipelines of its own.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{
        Arc, Mutex, OnceLock, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use wgpu::{CompareFunction, PrimitiveTopology};

use super::{
    Gpu,
    layouts::Layouts,
    pictures::Mipmaps,
    targets::{COLOR, DEPTH, SAMPLES},
};
use crate::{
    diagnostic::Result,
    frame::Quality,
    shader::{self, CONTRACT, Shader},
};

const RECORDS: &str = include_str!("records.wgsl");
const DEFORM: [&str; 3] =
    [include_str!("outline.wgsl"), include_str!("leaf.wgsl"), include_str!("deform.wgsl")];
const PAINT: [&str; 3] =
    [include_str!("light.wgsl"), include_str!("paint.wgsl"), include_str!("inspect.wgsl")];
const PLAIN_SURFACE: &str = "fn effect_surface(s: Surface, at: u32) -> Surface { return s; }";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pass {
    Shadow,
    ShadowParts,
    Solid,
    SolidParts,
    Peel,
    Blend,
    /// Blends the last layer that is peeled, and all in front of it.
    BlendRest,
    /// Darkens what is there by the shadows that fall on it.
    CaughtShadow,
    Inspect,
    Wire,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct PaintKey {
    surface: Option<Arc<str>>,
    pass: Pass,
    soft_shadows: bool,
}

type Compiled<T> = Arc<OnceLock<Result<T>>>;

pub struct Pipelines {
    pub gpu: Gpu,
    pub(super) layouts: Layouts,
    deforming: Mutex<HashMap<Arc<str>, Compiled<wgpu::ComputePipeline>>>,
    painting: Mutex<HashMap<PaintKey, Compiled<wgpu::RenderPipeline>>>,
    mipmaps: OnceLock<Mipmaps>,
    compiled: AtomicUsize,
}

impl Pipelines {
    pub fn new(gpu: Gpu) -> Self {
        Self {
            layouts: Layouts::new(&gpu),
            gpu,
            deforming: Mutex::default(),
            painting: Mutex::default(),
            mipmaps: OnceLock::new(),
            compiled: AtomicUsize::new(0),
        }
    }

    /// How many have been compiled from users' shaders, or to paint with, since the start.
    pub fn compiled(&self) -> usize {
        self.compiled.load(Ordering::Relaxed)
    }

    /// Compiles, side by side, what these shaders need and is not there yet.
    pub fn prepare(&self, shaders: &[(Arc<Shader>, Quality)]) -> Result<()> {
        let compiler = || thread::Builder::new().stack_size(shader::STACK_BYTES);
        thread::scope(|scope| {
            let mut jobs = Vec::new();
            for (shader, quality) in shaders {
                if is_new(&self.deforming, shader.deform.clone()) {
                    jobs.push(compiler().spawn_scoped(scope, || self.deforming(shader).map(drop)));
                }
                let cut_out: &[Pass] = &[
                    Pass::ShadowParts,
                    Pass::SolidParts,
                    Pass::Peel,
                    Pass::Blend,
                    Pass::BlendRest,
                ];
                for pass in
                    if shader.changes_alpha { cut_out } else { &[Pass::Shadow, Pass::Solid] }
                {
                    if is_new(&self.painting, PaintKey::new(shader, *pass, *quality)) {
                        jobs.push(compiler().spawn_scoped(scope, || {
                            self.painting(shader, *pass, *quality).map(drop)
                        }));
                    }
                }
            }
            self.mipmaps();
            // What finds no thread is compiled when it is first drawn.
            jobs.into_iter()
                .flatten()
                .try_for_each(|job| job.join().expect("compiling does not panic"))
        })
    }

    /// Forgets the pipelines of all other shaders.
    pub fn retain(&self, shaders: &[(Arc<Shader>, Quality)]) {
        let any = |uses: &dyn Fn(&Shader) -> bool| shaders.iter().any(|(shader, _)| uses(shader));
        lock(&self.deforming).retain(|code, _| any(&|shader| shader.deform == *code));
        lock(&self.painting)
            .retain(|key, _| key.surface.is_none() || any(&|shader| shader.surface == key.surface));
    }

    pub(super) fn mipmaps(&self) -> &Mipmaps {
        self.mipmaps.get_or_init(|| Mipmaps::new(&self.gpu))
    }

    pub(super) fn deforming(&self, shader: &Shader) -> Result<wgpu::ComputePipeline> {
        self.once(&self.deforming, shader.deform.clone(), shader, || {
            let module =
                self.gpu.module(&[&[CONTRACT, &shader.deform, RECORDS], &DEFORM[..]].concat());
            self.gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(&shader.name),
                layout: Some(&self.layouts.deforming),
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            })
        })
    }

    pub(super) fn painting(
        &self,
        shader: &Shader,
        pass: Pass,
        quality: Quality,
    ) -> Result<wgpu::RenderPipeline> {
        let key = PaintKey::new(shader, pass, quality);
        self.once(&self.painting, key.clone(), shader, || self.compile_painting(&key))
    }

    fn once<K: Eq + Hash, T: Clone>(
        &self,
        all: &Mutex<HashMap<K, Compiled<T>>>,
        key: K,
        shader: &Shader,
        compile: impl FnOnce() -> T,
    ) -> Result<T> {
        let compiled = lock(all).entry(key).or_default().clone();
        let compile = || {
            self.compiled.fetch_add(1, Ordering::Relaxed);
            self.gpu
                .catching(compile)
                .map_err(|error| error.help(format!("while compiling {}", shader.name)))
        };
        compiled.get_or_init(compile).clone()
    }

    fn compile_painting(&self, key: &PaintKey) -> wgpu::RenderPipeline {
        let surface = key.surface.as_deref().unwrap_or(PLAIN_SURFACE);
        let module = self.gpu.module(&[&[CONTRACT, surface, RECORDS], &PAINT[..]].concat());
        let (vertex, fragment, compare) = match key.pass {
            Pass::Shadow => ("to_sun", None, CompareFunction::Greater),
            Pass::ShadowParts => ("to_sun_painted", Some("shadow_parts"), CompareFunction::Greater),
            Pass::Solid => ("to_camera", Some("solid"), CompareFunction::Greater),
            Pass::SolidParts => ("to_camera", Some("solid_parts"), CompareFunction::Greater),
            Pass::Peel => ("to_camera", Some("peel"), CompareFunction::Less),
            Pass::Blend => ("to_camera", Some("blend"), CompareFunction::Equal),
            Pass::BlendRest => ("to_camera", Some("blend"), CompareFunction::GreaterEqual),
            Pass::CaughtShadow => ("to_camera", Some("caught_shadow"), CompareFunction::Greater),
            Pass::Inspect => ("to_camera", Some("inspect"), CompareFunction::Greater),
            Pass::Wire => ("to_camera_in_front", Some("wire"), CompareFunction::GreaterEqual),
        };
        let is_shadow = matches!(key.pass, Pass::Shadow | Pass::ShadowParts);
        let blends =
            matches!(key.pass, Pass::Blend | Pass::BlendRest | Pass::CaughtShadow | Pass::Wire);
        let topology = if key.pass == Pass::Wire {
            PrimitiveTopology::LineList
        } else {
            PrimitiveTopology::TriangleList
        };
        let color = [Some(wgpu::ColorTargetState {
            blend: blends.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ..COLOR.into()
        })];
        let compilation_options = wgpu::PipelineCompilationOptions {
            constants: &[("SOFT_SHADOWS", f64::from(u8::from(key.soft_shadows)))],
            ..Default::default()
        };
        self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: fragment,
            layout: Some(&self.layouts.painting),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some(vertex),
                compilation_options: compilation_options.clone(),
                buffers: &[],
            },
            fragment: fragment.map(|entry_point| wgpu::FragmentState {
                module: &module,
                entry_point: Some(entry_point),
                compilation_options,
                targets: if is_shadow || key.pass == Pass::Peel { &[] } else { &color },
            }),
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(!blends),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: if is_shadow { 1 } else { SAMPLES },
                ..Default::default()
            },
            multiview_mask: None,
            cache: None,
        })
    }
}

impl PaintKey {
    /// Leaves out whatever the pass does not depend on.
    fn new(shader: &Shader, pass: Pass, quality: Quality) -> Self {
        let is_painted =
            matches!(pass, Pass::Solid | Pass::SolidParts | Pass::Blend | Pass::BlendRest);
        let needs_alpha = shader.changes_alpha && matches!(pass, Pass::ShadowParts | Pass::Peel);
        let surface = shader.surface.clone().filter(|_| is_painted || needs_alpha);
        Self {
            surface,
            pass,
            soft_shadows: quality.soft_shadows && (is_painted || pass == Pass::CaughtShadow),
        }
    }
}

fn is_new<K: Eq + Hash, T>(all: &Mutex<HashMap<K, Compiled<T>>>, key: K) -> bool {
    let mut all = lock(all);
    !all.contains_key(&key) && all.insert(key, Compiled::default()).is_none()
}

fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
