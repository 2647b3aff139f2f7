//! What each pipeline is made of. A recipe holds only the snippets that its pass runs, so saving a
//! shader compiles no more than it must.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use wgpu::PrimitiveTopology;

use super::{
    Gpu,
    land::TREE_VERTEX,
    layouts::Layouts,
    pass::{Family, Pass, Surface, Target},
    sample_mask, shadow,
    targets::{COLOR, DEPTH, RAW_COLOR, SAMPLES},
};
use crate::{
    frame::{Program, Quality, Stage},
    shader::{CONTRACT, GUARD, Shader},
};

const RECORDS: &str = include_str!("records.wgsl");
const WORLD: &str = include_str!("land/world.wgsl");
const SHADE: &str = include_str!("shade.wgsl");
const FOREST: &str = include_str!("land/forest.wgsl");
const FOLIAGE: &str = include_str!("land/foliage.wgsl");
const INDOORS: &[&str] = &[SHADE, include_str!("light.wgsl")];
const OUTDOORS: &[&str] = &[WORLD, SHADE, include_str!("land/light.wgsl")];
const JOB: &str = include_str!("job.wgsl");
const SITE: &[&str] = &[JOB, include_str!("outline.wgsl"), include_str!("site.wgsl")];
const LAY_OUT: &[&str] = &[include_str!("lay_out.wgsl")];
const DEFORM: &[&str] = &[JOB, include_str!("deform.wgsl")];
const ASSEMBLE: &[&str] = &[include_str!("leaf.wgsl"), include_str!("assemble.wgsl")];
const BEND: &[&str] = &[WORLD, JOB, include_str!("land/bend.wgsl")];
const LEVEL: &[&str] = &[include_str!("level.wgsl")];
const GROUND: &[&str] = &[WORLD, include_str!("land/ground.wgsl")];
const PAINT: &[&str] = &[include_str!("paint.wgsl"), include_str!("inspect.wgsl")];
const SCATTER: &[&str] =
    &[WORLD, FOREST, include_str!("land/sight.wgsl"), include_str!("land/scatter.wgsl")];
const TREES: &[&str] =
    &[FOREST, FOLIAGE, include_str!("land/trees.wgsl"), include_str!("land/impostors.wgsl")];
const SKY: &[&str] = &[include_str!("land/sky.wgsl")];
const BAKE: &[&str] = &[FOLIAGE, include_str!("land/bake.wgsl")];
const TRIAL: &[&str] = &[include_str!("watchdog/trial.wgsl")];
const RAISE_ALARMS: &str = include_str!("watchdog/alarms.wgsl");
const HEED_ALARMS: &str = include_str!("watchdog/heed.wgsl");

/// What stands in for a `deform`, a `surface` and a `bend` that a pass has no use for.
const PLAIN: [&str; 3] = [
    "const effect_deform_mark = 0u;
    fn effect_deform(v: Vertex, at: u32) -> vec3f { return v.position; }",
    "const effect_surface_mark = 0u;
    fn effect_surface(s: Surface, at: u32) -> Surface { return s; }",
    "const effect_bend_mark = 0u;
    fn effect_bend(position: vec3f, at: u32) -> vec3f { return position; }",
];

/// What all the pipelines of a stage have in common.
#[derive(Clone, Copy, Default)]
pub struct Setting<'a> {
    pub soft_shadows: bool,
    pub outdoors: bool,
    pub bend: Option<&'a Shader>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Recipe {
    pass: Pass,
    /// As in [`PLAIN`].
    pub snippets: [Option<Arc<str>>; 3],
    /// Stands for them in the hash, which is taken for each draw.
    marks: [Option<u32>; 3],
    soft_shadows: bool,
    outdoors: bool,
}

#[derive(Clone)]
pub enum Pipeline {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

impl<'a> Setting<'a> {
    pub fn of(stage: &'a Stage, soft_shadows: bool) -> Self {
        Self {
            soft_shadows,
            outdoors: stage.land.is_some(),
            bend: stage.bend().map(|it| &*it.shader),
        }
    }
}

impl Hash for Recipe {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.pass, self.marks).hash(state);
    }
}

impl Recipe {
    pub fn new(pass: Pass, shader: Option<&Shader>, setting: Setting) -> Self {
        let plan = pass.plan();
        let calls_surface = |shader: &&Shader| match plan.surface {
            Surface::Ignores => false,
            Surface::Cuts => shader.changes_alpha,
            Surface::Calls => true,
        };
        let (deform, bend) = (shader.filter(|_| plan.deforms), setting.bend.filter(|_| plan.bends));
        let surface = shader.filter(calls_surface);
        let code = |shader: &Shader| shader.deform.clone();
        let mark =
            |(shader, index): (Option<&Shader>, usize)| Some(shader?.functions.get(index)?.mark);
        Self {
            pass,
            snippets: [deform.map(code), surface.and_then(|it| it.surface.clone()), bend.map(code)],
            marks: [(deform, 0), (surface, 1), (bend, 0)].map(mark),
            soft_shadows: setting.soft_shadows && plan.is_lit,
            outdoors: setting.outdoors,
        }
    }

    pub fn all_for(program: &Program) -> impl Iterator<Item = Self> {
        let Quality { soft_shadows, outdoors, .. } = program.quality;
        let setting = Setting { soft_shadows, outdoors, bend: program.bend.as_deref() };
        Pass::all_for(program).map(move |pass| Self::new(pass, Some(&program.shader), setting))
    }

    pub fn source(&self) -> Vec<&str> {
        use Family::*;
        let family = self.pass.plan().family;
        let light = if self.outdoors { OUTDOORS } else { INDOORS };
        let ground = if self.outdoors { GROUND } else { LEVEL };
        let parts: &[&[&str]] = match family {
            LayOut => &[ground, SITE, LAY_OUT],
            Deform => &[DEFORM],
            Assemble => &[ground, SITE, ASSEMBLE],
            Bend => &[BEND],
            Scatter => &[SCATTER],
            Paint => &[light, PAINT],
            Trees => &[light, TREES],
            Sky => &[light, SKY],
            Bake => &[BAKE],
            Trial => &[TRIAL],
        };
        let snippets =
            self.snippets.iter().zip(PLAIN).map(|(own, plain)| own.as_deref().unwrap_or(plain));
        let has_loops = self.snippets.iter().flatten().any(|it| it.contains("effect_begin"));
        let guard: &[&str] = match family {
            Assemble | Bend | Scatter | Trial => &[GUARD, RAISE_ALARMS],
            _ if !has_loops => &[],
            Deform => &[GUARD, RAISE_ALARMS],
            _ => &[GUARD, HEED_ALARMS],
        };
        snippets
            .chain([CONTRACT, RECORDS])
            .chain(guard.iter().copied())
            .chain(parts.concat())
            .collect()
    }

    pub fn compile(&self, gpu: &Gpu, layouts: &Layouts) -> Pipeline {
        let (plan, module) = (self.pass.plan(), gpu.module(&self.source()));
        let layout = match plan.family {
            Family::LayOut | Family::Deform | Family::Assemble | Family::Bend => &layouts.deforming,
            Family::Scatter => &layouts.scattering,
            Family::Paint => &layouts.painting,
            Family::Trees => &layouts.tree_painting,
            Family::Sky => &layouts.sky,
            Family::Bake => &layouts.baking,
            Family::Trial => &layouts.trying,
        };
        if let Some(target) = plan.target {
            return Pipeline::Render(self.compile_render(gpu, &module, layout, target));
        }
        Pipeline::Compute(gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(plan.entry),
            layout: Some(layout),
            module: &module,
            entry_point: Some(plan.entry),
            compilation_options: Default::default(),
            cache: None,
        }))
    }

    fn compile_render(
        &self,
        gpu: &Gpu,
        module: &wgpu::ShaderModule,
        layout: &wgpu::PipelineLayout,
        target: Target,
    ) -> wgpu::RenderPipeline {
        let (pass, plan) = (self.pass, self.pass.plan());
        let colors = [COLOR, RAW_COLOR].map(|format| {
            let blend = wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING;
            Some(wgpu::ColorTargetState {
                blend: (target == Target::Over).then_some(blend),
                ..format.into()
            })
        });
        let targets = match target {
            Target::Views => &colors[..],
            Target::Color | Target::Over => &colors[..1],
            Target::Depth | Target::ShadowMap => &[],
        };
        let topology = match pass {
            Pass::Wire | Pass::TreeBounds => PrimitiveTopology::LineList,
            _ => PrimitiveTopology::TriangleList,
        };
        let is_backdrop = pass == Pass::Sky || (pass == Pass::Ground && !self.outdoors);
        let is_shadow = target == Target::ShadowMap;
        let soft_shadows = [("SOFT_SHADOWS", self.soft_shadows.into())];
        let has_light = matches!(plan.family, Family::Paint | Family::Trees | Family::Sky);
        let compilation_options = wgpu::PipelineCompilationOptions {
            constants: if has_light { &soft_shadows } else { &[] },
            ..Default::default()
        };
        let mended = plan.fragment.filter(|_| plan.masks_samples).and_then(|entry| {
            sample_mask::fragment_module(gpu, &self.source(), entry, compilation_options.constants)
        });
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: plan.fragment,
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(plan.entry),
                compilation_options: compilation_options.clone(),
                buffers: if plan.deforms || pass == Pass::Bake {
                    &[Some(TREE_VERTEX)]
                } else {
                    &[]
                },
            },
            fragment: plan.fragment.map(|entry_point| wgpu::FragmentState {
                module: mended.as_ref().unwrap_or(module),
                entry_point: Some(entry_point),
                compilation_options,
                targets,
            }),
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: if is_shadow && !self.outdoors { shadow::FORMAT } else { DEPTH },
                depth_write_enabled: Some(target != Target::Over && !is_backdrop),
                depth_compare: Some(plan.depth_test),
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
