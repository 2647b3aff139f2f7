//! The render passes: shadows, all that is solid, and then translucent layers from back to front.

use glam::UVec2;
use wgpu::{BindingResource, LoadOp, StoreOp, TextureView};

use super::{
    Gpu, Pipelines, Stats,
    batch::{Batch, Batches},
    deform::{Bound, Deformer},
    land::Landscape,
    pass::Pass,
    pictures::{self, Pictures},
    recipe::Setting,
    shadow::{self, MAP_SIZE},
    targets::{self, DEPTH, SAMPLES, Samples},
    timer::Timer,
};
use crate::{
    diagnostic::Result,
    frame::{Quality, Stage, Wrap},
    scene::Inspection,
};

/// This many translucent layers over each other are in the right order; any more are drawn on top.
const LAYERS: usize = 6;

/// What painting keeps from frame to frame.
pub struct Easel {
    shadow_map: TextureView,
    shadow_test: wgpu::Sampler,
    /// Bound in the passes that write the real depth maps.
    pub stand_ins: [TextureView; 2],
    /// Clamped and repeating, with their anisotropy.
    samplers: ([wgpu::Sampler; 2], u16),
}

impl Easel {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            shadow_map: targets::attachment(gpu, UVec2::splat(MAP_SIZE), shadow::FORMAT, 1),
            shadow_test: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..Default::default()
            }),
            stand_ins: [1, SAMPLES]
                .map(|samples| targets::attachment(gpu, UVec2::ONE, DEPTH, samples)),
            samplers: Self::samplers(gpu, 1),
        }
    }

    fn samplers(gpu: &Gpu, anisotropy: u16) -> ([wgpu::Sampler; 2], u16) {
        ([false, true].map(|repeats| pictures::sampler(gpu, repeats, anisotropy)), anisotropy)
    }

    pub fn set_quality(&mut self, gpu: &Gpu, quality: Quality) {
        if self.samplers.1 != quality.anisotropy {
            self.samplers = Self::samplers(gpu, quality.anisotropy);
        }
    }
}

/// Where a stage is drawn.
pub struct Destination<'a> {
    pub samples: &'a Samples,
    pub load: LoadOp<wgpu::Color>,
    /// Set for the last stage of a frame.
    pub resolve: Option<&'a TextureView>,
}

pub struct Painting<'a> {
    pub pipelines: &'a Pipelines,
    pub pictures: &'a Pictures,
    pub deformer: &'a Deformer,
    pub easel: &'a Easel,
    pub batches: &'a Batches<'a>,
    pub bound: &'a Bound,
    pub landscape: &'a mut Landscape,
    pub stage: &'a Stage,
    pub setting: Setting<'a>,
    pub stats: &'a mut Stats,
    pub timer: Option<&'a mut Timer>,
}

impl Painting<'_> {
    pub fn encode(&mut self, encoder: &mut wgpu::CommandEncoder, to: Destination) -> Result<()> {
        let ([no_shadows, no_layer], land) = (&self.easel.stand_ins, self.stage.land.as_ref());
        let inspects = self.stage.is_inspected();
        let is_translucent =
            |batch: &Batch| batch.has_holes && batch.piece.finish.cutoff == 0.0 && !inspects;
        let layers = if self.batches.batches.iter().any(is_translucent) { LAYERS } else { 0 };
        let color = |load, is_last: bool| {
            let resolve_target = to.resolve.filter(|_| is_last);
            let store = if resolve_target.is_some() { StoreOp::Discard } else { StoreOp::Store };
            let ops = wgpu::Operations { load, store };
            Some(wgpu::RenderPassColorAttachment {
                view: &to.samples.color,
                depth_slice: None,
                resolve_target,
                ops,
            })
        };

        let shadow_map = &match land {
            Some(land) => self.prepare_land(encoder, land)?,
            None => {
                let map = &self.easel.shadow_map;
                let mut pass = self.begin("shadows", encoder, None, map, LoadOp::Clear(0.0), true);
                // What lies beyond the map reads its edge, so that stays empty.
                pass.set_scissor_rect(1, 1, MAP_SIZE - 2, MAP_SIZE - 2);
                self.draw_shadows(&mut pass, 0)?;
                map.clone()
            }
        };

        let solid = color(to.load, layers == 0);
        let mut pass =
            self.begin("solid", encoder, solid, &to.samples.depth, LoadOp::Clear(0.0), layers > 0);
        let needs_depth = layers > 0 || self.stage.inspection == Inspection::Wireframe;
        let solid = |batch: &Batch| match batch {
            _ if batch.piece.finish.shadows_only => Pass::CaughtShadow,
            _ if inspects => Pass::Inspect,
            Batch { has_holes: true, .. } => Pass::SolidParts,
            _ => batch.solid_pass(needs_depth),
        };
        self.draw(&mut pass, 0, [shadow_map, no_layer], |batch| {
            (!batch.piece.is_land()).then(|| solid(batch))
        })?;
        // Drawn last, the ground and the sky are not shaded where they are hidden.
        if let Some(land) = land {
            self.draw_forests(&mut pass, land, 0, shadow_map)?;
            self.draw(&mut pass, 0, [shadow_map, no_layer], |batch| {
                batch.piece.is_land().then(|| solid(batch))
            })?;
            if land.shows_sky {
                self.draw_sky(&mut pass)?;
            }
        }
        if self.stage.inspection == Inspection::Wireframe {
            self.draw(&mut pass, 0, [shadow_map, no_layer], |_| Some(Pass::Wire))?;
        }
        drop(pass);

        for layer in 0..layers {
            let depths = [&to.samples.depth, to.samples.peeled(&self.pipelines.gpu)];
            let (behind, found) = (depths[layer % 2], depths[1 - layer % 2]);
            let mut pass =
                self.begin("translucent", encoder, None, found, LoadOp::Clear(1.0), true);
            self.draw(&mut pass, 0, [no_shadows, behind], |batch| {
                is_translucent(batch).then_some(Pass::Peel)
            })?;
            drop(pass);

            let is_last = layer == layers - 1;
            let blend = if is_last { Pass::BlendRest } else { Pass::Blend };
            let mut pass = self.begin(
                "translucent",
                encoder,
                color(LoadOp::Load, is_last),
                found,
                LoadOp::Load,
                true,
            );
            self.draw(&mut pass, 0, [shadow_map, no_layer], |batch| {
                is_translucent(batch).then_some(blend)
            })?;
        }
        Ok(())
    }

    pub fn draw_shadows(&mut self, pass: &mut wgpu::RenderPass, view: usize) -> Result<()> {
        self.draw(pass, view, self.easel.stand_ins.each_ref(), |batch| {
            let pass = if batch.has_holes { Pass::ShadowParts } else { Pass::Shadow };
            batch.piece.finish.casts_shadow.then_some(pass)
        })
    }

    pub fn prints(
        &self,
        [fronts, backs]: [&TextureView; 2],
        wrap: Wrap,
        [shadow_map, peeled]: [&TextureView; 2],
    ) -> wgpu::BindGroup {
        let resources = [
            BindingResource::TextureView(fronts),
            BindingResource::TextureView(backs),
            BindingResource::Sampler(&self.easel.samplers.0[usize::from(wrap == Wrap::Repeat)]),
            BindingResource::TextureView(shadow_map),
            BindingResource::Sampler(&self.easel.shadow_test),
            BindingResource::TextureView(peeled),
        ];
        self.pipelines.gpu.bind_group(&self.pipelines.layouts.prints, &resources)
    }

    pub fn begin<'e>(
        &mut self,
        name: &'static str,
        encoder: &'e mut wgpu::CommandEncoder,
        color: Option<wgpu::RenderPassColorAttachment>,
        depth: &TextureView,
        load: LoadOp<f32>,
        keep_depth: bool,
    ) -> wgpu::RenderPass<'e> {
        let store = if keep_depth { StoreOp::Store } else { StoreOp::Discard };
        let colors = [color];
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(name),
            color_attachments: if colors[0].is_some() { &colors } else { &[] },
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: Some(wgpu::Operations { load, store }),
                stencil_ops: None,
            }),
            timestamp_writes: self.timer.as_mut().and_then(|timer| timer.render_pass(name)),
            ..Default::default()
        })
    }

    pub fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass,
        view: usize,
        depths: [&TextureView; 2],
        choose: impl Fn(&Batch) -> Option<Pass>,
    ) -> Result<()> {
        let (gpu, layouts) = (&self.pipelines.gpu, &self.pipelines.layouts);
        let mut used = Vec::new();
        let (mut bound_points, mut bound_prints) = (None, None);
        self.bound.set_view(pass, view);
        for (batch, parameters) in self.batches.batches.iter().zip(&self.bound.parameters) {
            let Some(kind) = choose(batch) else { continue };
            let pipeline =
                self.pipelines.painting(kind, Some(&batch.piece.shader), self.setting)?;
            pass.set_pipeline(&pipeline);
            if bound_points.replace(batch.buffer) != Some(batch.buffer) {
                let reach = self.deformer.shadow_reach.as_entire_binding();
                let points = [self.deformer.points[batch.buffer].all(), reach];
                pass.set_bind_group(1, &gpu.bind_group(&layouts.points, &points), &[]);
            }
            pass.set_bind_group(2, parameters, &[]);
            let prints @ (shelves, wrap) = (batch.prints.shelves, batch.piece.finish.wrap);
            if bound_prints.replace(prints) != Some(prints) {
                let faces = shelves.map(|shelf| self.pictures.shelf_view(shelf));
                pass.set_bind_group(3, &self.prints(faces, wrap, depths), &[]);
            }
            let geometry = self.deformer.geometry(batch.piece);
            let indices = if kind == Pass::Wire {
                geometry.lines(gpu, batch.piece)
            } else {
                &geometry.triangles
            };
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..indices.size() as u32 / 4, 0, batch.instances.clone());
            self.stats.draws += 1;
            used.push(pipeline);
        }
        used.sort();
        used.dedup();
        self.stats.pipelines_per_pass.push(used.len());
        Ok(())
    }
}
