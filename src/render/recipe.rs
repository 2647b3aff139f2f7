//! What each pipeline is made of. A recipe holds only the snippets that its pass runs, so saving a
//! shader compiles no more than it must.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use wgpu::{CompareFunction, PrimitiveTopology};

use super::{
    Gpu,
    land::TREE_VERTEX,
    layouts::Layouts,
    shadow,
    targets::{COLOR, DEPTH, RAW_COLOR, SAMPLES},
};
use crate::{
    frame::{Program, Quality, Stage, Usage},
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(strum::EnumIter))]
pub enum Pass {
    LayOut,
    Deform,
    Assemble,
    Shadow,
    ShadowParts,
    Solid,
    /// A cheaper `Solid` for matt things, which all shaders with no `surface` share.
    Matt,
    /// A cheaper one still for a matt ground with no picture. Indoors it leaves no depth.
    Ground,
    SolidParts,
    Peel,
    Blend,
    /// Blends the last layer that is peeled, and all in front of it.
    BlendRest,
    /// Darkens what is there by the shadows that fall on it.
    CaughtShadow,
    Inspect,
    Wire,
    Sky,
    Survey,
    Plant,
    List,
    Bake,
    Tree,
    TreeShadow,
    Impostor,
    ImpostorShadow,
    InspectTree,
    InspectImpostor,
    TreeBounds,
    Trial,
}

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

impl Pass {
    fn draws_trees(self) -> bool {
        use Pass::*;
        matches!(
            self,
            Tree | TreeShadow
                | InspectTree
                | Impostor
                | ImpostorShadow
                | InspectImpostor
                | TreeBounds
        )
    }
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
        use Pass::*;
        let moves = matches!(pass, Survey | Plant | Tree | TreeShadow | InspectTree);
        let is_painted =
            matches!(pass, Solid | Ground | SolidParts | Blend | BlendRest | Tree | Impostor);
        let cuts = matches!(
            pass,
            ShadowParts | Peel | TreeShadow | ImpostorShadow | InspectTree | InspectImpostor
        );
        let surface =
            shader.filter(|shader| is_painted || pass == Trial || (cuts && shader.changes_alpha));
        let [deform, surface, bend] = [
            shader.filter(|_| moves || pass == Deform),
            surface,
            setting.bend.filter(|_| moves || matches!(pass, Assemble | Sky)),
        ];
        let code = |shader: &Shader| shader.deform.clone();
        let mark =
            |(shader, index): (Option<&Shader>, usize)| Some(shader?.functions.get(index)?.mark);
        Self {
            pass,
            snippets: [deform.map(code), surface.and_then(|it| it.surface.clone()), bend.map(code)],
            marks: [(deform, 0), (surface, 1), (bend, 0)].map(mark),
            soft_shadows: setting.soft_shadows
                && (is_painted || matches!(pass, Matt | CaughtShadow)),
            outdoors: setting.outdoors,
        }
    }

    /// Those that a program is likely to be drawn with.
    pub fn all_for(program: &Program) -> impl Iterator<Item = Self> {
        use Pass::*;
        let Quality { soft_shadows, outdoors, .. } = program.quality;
        let setting = Setting { soft_shadows, outdoors, bend: program.bend.as_deref() };
        let passes: &[Pass] = match program {
            Program { usage: Usage::Forest, .. } => {
                &[Tree, Plant, Impostor, TreeShadow, Survey, ImpostorShadow, List, Bake]
            }
            _ if program.shader.changes_alpha => {
                &[LayOut, Deform, Assemble, ShadowParts, SolidParts, Peel, Blend, BlendRest]
            }
            Program { usage: Usage::Ground, .. } => {
                &[LayOut, Deform, Assemble, Shadow, Ground, Solid]
            }
            _ if program.shader.surface.is_some() => &[LayOut, Deform, Assemble, Shadow, Solid],
            _ => &[LayOut, Deform, Assemble, Shadow, Matt, Solid],
        };
        let trial = program.shader.surface.is_some().then_some(Trial);
        let passes = passes.iter().copied().chain(trial).chain(outdoors.then_some(Sky));
        passes.map(move |pass| Self::new(pass, Some(&program.shader), setting))
    }

    pub fn source(&self) -> Vec<&str> {
        use Pass::*;
        let light = if self.outdoors { OUTDOORS } else { INDOORS };
        let ground = if self.outdoors { GROUND } else { LEVEL };
        let parts: &[&[&str]] = match self.pass {
            LayOut => &[ground, SITE, LAY_OUT],
            Deform => &[DEFORM],
            Assemble => &[ground, SITE, ASSEMBLE],
            Survey | Plant | List => &[SCATTER],
            Bake => &[BAKE],
            Trial => &[TRIAL],
            Sky => &[light, SKY],
            pass if pass.draws_trees() => &[light, TREES],
            _ => &[light, PAINT],
        };
        let snippets =
            self.snippets.iter().zip(PLAIN).map(|(own, plain)| own.as_deref().unwrap_or(plain));
        let raises = matches!(self.pass, Deform | Assemble | Survey | Plant | List | Trial);
        let guard = [GUARD, if raises { RAISE_ALARMS } else { HEED_ALARMS }];
        let has_loops = self.snippets.iter().flatten().any(|it| it.contains("effect_begin"));
        let guard = guard.into_iter().filter(|_| has_loops || (raises && self.pass != Deform));
        snippets.chain([CONTRACT, RECORDS]).chain(guard).chain(parts.concat()).collect()
    }

    pub fn compile(&self, gpu: &Gpu, layouts: &Layouts) -> Pipeline {
        use Pass::*;
        let layout = match self.pass {
            LayOut | Deform | Assemble => &layouts.deforming,
            Survey | Plant | List => &layouts.scattering,
            Bake => &layouts.baking,
            Sky => &layouts.sky,
            Trial => &layouts.trying,
            pass if pass.draws_trees() => &layouts.tree_painting,
            _ => &layouts.painting,
        };
        let module = gpu.module(&self.source());
        let entry_point = match self.pass {
            LayOut => "lay_out_samples",
            Deform => "deform_samples",
            Assemble => "assemble_points",
            Survey => "survey",
            Plant => "plant",
            List => "list",
            _ => return Pipeline::Render(self.compile_render(gpu, &module, layout)),
        };
        Pipeline::Compute(gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry_point),
            layout: Some(layout),
            module: &module,
            entry_point: Some(entry_point),
            compilation_options: Default::default(),
            cache: None,
        }))
    }

    fn compile_render(
        &self,
        gpu: &Gpu,
        module: &wgpu::ShaderModule,
        layout: &wgpu::PipelineLayout,
    ) -> wgpu::RenderPipeline {
        use {CompareFunction::*, Pass::*};
        let pass = self.pass;
        let (vertex, fragment, compare) = match pass {
            ShadowParts => ("to_sun_painted", Some("shadow_parts"), Greater),
            Solid => ("to_camera", Some("solid"), Greater),
            Matt => ("to_camera", Some("matt_printed"), Greater),
            Ground => ("to_camera", Some("matt_blank"), Greater),
            SolidParts => ("to_camera", Some("solid_parts"), Greater),
            Peel => ("to_camera", Some("peel"), Less),
            Blend => ("to_camera", Some("blend"), Equal),
            BlendRest => ("to_camera", Some("blend"), GreaterEqual),
            CaughtShadow => ("to_camera", Some("caught_shadow"), Greater),
            Inspect => ("to_camera", Some("inspect"), Greater),
            Wire => ("to_camera_in_front", Some("wire"), GreaterEqual),
            Sky => ("sky_corner", Some("sky"), GreaterEqual),
            Bake => ("to_view", Some("bake"), Greater),
            Tree => ("mesh_to_camera", Some("mesh_pixel"), Greater),
            TreeShadow => ("mesh_to_sun", Some("mesh_shadow"), Greater),
            Impostor => ("quad_to_camera", Some("quad_pixel"), Greater),
            ImpostorShadow => ("quad_to_sun", Some("quad_shadow"), Greater),
            InspectTree => ("mesh_to_camera", Some("mesh_inspected"), Greater),
            InspectImpostor => ("quad_to_camera", Some("quad_inspected"), Greater),
            TreeBounds => ("bounds_to_camera", Some("bounds_pixel"), Greater),
            Trial => ("trial_corner", Some("try_surface"), Always),
            _ => ("to_sun", None, Greater),
        };
        let is_shadow = matches!(pass, Shadow | ShadowParts | TreeShadow | ImpostorShadow);
        let blends = matches!(pass, Blend | BlendRest | CaughtShadow | Wire);
        let colors = [COLOR, RAW_COLOR].map(|format| {
            let blend = blends.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            Some(wgpu::ColorTargetState { blend, ..format.into() })
        });
        let targets = match pass {
            Bake => &colors[..],
            _ if is_shadow || matches!(pass, Peel | Trial) => &[],
            _ => &colors[..1],
        };
        let topology = match pass {
            Wire | TreeBounds => PrimitiveTopology::LineList,
            _ => PrimitiveTopology::TriangleList,
        };
        let compilation_options = wgpu::PipelineCompilationOptions {
            constants: if matches!(pass, Bake | Trial) {
                &[]
            } else {
                &[("SOFT_SHADOWS", self.soft_shadows.into())]
            },
            ..Default::default()
        };
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: fragment,
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: compilation_options.clone(),
                buffers: if matches!(pass, Tree | TreeShadow | InspectTree | Bake) {
                    &[Some(TREE_VERTEX)]
                } else {
                    &[]
                },
            },
            fragment: fragment.map(|entry_point| wgpu::FragmentState {
                module,
                entry_point: Some(entry_point),
                compilation_options,
                targets,
            }),
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: if is_shadow && !self.outdoors { shadow::FORMAT } else { DEPTH },
                depth_write_enabled: Some(
                    !blends && pass != Sky && (pass != Ground || self.outdoors),
                ),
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
