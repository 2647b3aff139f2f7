//! Tries out each `surface`, as the passes that paint with it raise no alarms.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec3};

use super::Watchdog;
use crate::{
    diagnostic::Result,
    render::{
        Gpu,
        growing::GrowingBuffer,
        paint::Painting,
        pass::Pass,
        recipe::Setting,
        targets::{self, DEPTH, SAMPLES},
    },
    shader::Shader,
};

/// Four pixels for each place.
const SIZE: UVec2 = UVec2::splat(64);

/// Padded to the alignment of a dynamic offset.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Record {
    tree_size: Vec3,
    tree_at: u32,
    first_instance: u32,
    instances: u32,
    points_each: u32,
    padding: [u32; 57],
}

struct Trial<'a> {
    shader: &'a Shader,
    parameters: wgpu::BindGroup,
    /// Which buffer its points are in.
    buffer: usize,
    record: Record,
}

pub struct Trials {
    records: GrowingBuffer,
    /// Only there because a pass needs one.
    target: wgpu::TextureView,
}

impl Trials {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            records: GrowingBuffer::new(gpu, wgpu::BufferUsages::UNIFORM),
            target: targets::attachment(gpu, SIZE, DEPTH, SAMPLES),
        }
    }
}

impl Watchdog {
    pub(super) fn hold_trials(
        &mut self,
        painting: &Painting,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<()> {
        let Painting { pipelines, deformer, stage, bound, .. } = painting;
        let trials: Vec<Trial> = painting.of_pieces().chain(painting.of_forests()).collect();
        if trials.is_empty() {
            return Ok(());
        }
        let Trials { records, target } = &mut self.trials;
        records.update(&pipelines.gpu, &trials.iter().map(|it| it.record).collect::<Vec<_>>());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: target,
                depth_ops: Some(wgpu::Operations::default()),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        bound.set_view(&mut pass, 0);
        pass.set_bind_group(3, &deformer.alarms.writable, &[]);
        for (number, trial) in trials.iter().enumerate() {
            let points = deformer.points[trial.buffer].all();
            let own = [records.one::<Record>(), points];
            let own = pipelines.gpu.bind_group(&pipelines.layouts.trial, &own);
            let setting = Setting::of(stage, false);
            pass.set_pipeline(&pipelines.painting(Pass::Trial, Some(trial.shader), setting)?);
            pass.set_bind_group(1, &own, &[(number * size_of::<Record>()) as u32]);
            pass.set_bind_group(2, &trial.parameters, &[]);
            pass.draw(0..3, 0..1);
        }
        Ok(())
    }
}

impl Painting<'_> {
    fn of_pieces(&self) -> impl Iterator<Item = Trial<'_>> {
        let batches = self.batches.batches.iter().zip(&self.bound.parameters);
        batches.filter(|it| it.0.piece.shader.surface.is_some()).map(|(batch, parameters)| Trial {
            shader: &batch.piece.shader,
            parameters: parameters.clone(),
            buffer: batch.buffer,
            record: Record {
                first_instance: batch.instances.start,
                instances: batch.instances.len() as u32,
                points_each: batch.piece.vertex_count() as u32,
                ..Record::zeroed()
            },
        })
    }

    fn of_forests(&self) -> impl Iterator<Item = Trial<'_>> {
        let forests = self.stage.land.iter().flat_map(|land| &land.forests);
        let records_at = &self.batches.effects_at[self.stage.bend().iter().len()..];
        let painted = forests.zip(records_at).filter(|it| it.0.effect.shader.surface.is_some());
        painted.map(|(forest, at)| Trial {
            shader: &forest.effect.shader,
            parameters: self.pictures.parameters(&forest.effect.shader, &forest.effect.pictures),
            buffer: 0,
            record: Record {
                tree_size: forest.species[0].bounds.size(),
                tree_at: *at,
                ..Record::zeroed()
            },
        })
    }
}
