//! The compute pass: uploads a stage's records, runs the user's `deform` around every vertex, and
//! assembles the results into points.

use std::{
    cell::OnceCell,
    collections::HashMap,
    sync::{Arc, Weak},
};

use wgpu::{BindingResource, BufferUsages};

use super::{
    Gpu, Pipelines,
    batch::{Batch, Batches, Topology},
    growing::GrowingBuffer,
    land::{Maps, World},
    pass::Pass,
    pictures::Pictures,
    recipe::Setting,
    records::{self, Job, Point},
    timer::Timer,
    watchdog::Alarms,
};
use crate::{
    content::{Model, RestVertex},
    diagnostic::Result,
    frame::{Piece, Shape, Stage},
};

/// A batch is cut into jobs of at most this many calls of `deform`, whose results share one buffer.
const SAMPLES_PER_JOB: u32 = 1 << 19;
const SAMPLE_BYTES: u32 = 32;

pub struct Deformer {
    frame: GrowingBuffer,
    views: GrowingBuffer,
    world: GrowingBuffer,
    heights: Maps,
    jobs: GrowingBuffer,
    words: GrowingBuffer,
    pieces: GrowingBuffer,
    instances: GrowingBuffer,
    samples: GrowingBuffer,
    pub points: Vec<GrowingBuffer>,
    pub shadow_reach: wgpu::Buffer,
    pub alarms: Alarms,
    samplers: [wgpu::Sampler; 2],
    geometries: HashMap<Topology, Geometry>,
}

pub struct Geometry {
    pub triangles: wgpu::Buffer,
    /// The edges of the triangles, once a wireframe has wanted them.
    lines: OnceCell<wgpu::Buffer>,
    rest: wgpu::Buffer,
    /// Keeps the address in its [`Topology`] from being used again.
    model: Option<Weak<Model>>,
}

/// The bind groups that painting shares with deforming.
pub struct Bound {
    pub stage: wgpu::BindGroup,
    /// For each batch.
    pub parameters: Vec<wgpu::BindGroup>,
}

impl Bound {
    /// `view` is one of [`records::View::all`].
    pub fn set_view(&self, pass: &mut wgpu::RenderPass, view: usize) {
        pass.set_bind_group(0, &self.stage, &[(view * size_of::<records::View>()) as u32]);
    }
}

impl Deformer {
    const KEPT_GEOMETRIES: usize = 64;

    pub fn new(pipelines: &Pipelines) -> Self {
        let gpu = &pipelines.gpu;
        let uniform = || GrowingBuffer::new(gpu, BufferUsages::UNIFORM);
        let storage = || GrowingBuffer::new(gpu, BufferUsages::STORAGE);
        Self {
            frame: uniform(),
            views: uniform(),
            world: uniform(),
            heights: Maps::default(),
            jobs: uniform(),
            words: storage(),
            pieces: storage(),
            instances: storage(),
            samples: storage(),
            points: Vec::new(),
            shadow_reach: gpu.buffer(8, BufferUsages::STORAGE | BufferUsages::COPY_DST),
            alarms: Alarms::new(pipelines),
            samplers: [true, false].map(|repeats| super::pictures::sampler(gpu, repeats, 1)),
            geometries: HashMap::new(),
        }
    }

    pub fn geometry(&self, piece: &Piece) -> &Geometry {
        &self.geometries[&Topology::of(piece)]
    }

    /// The buffers are shared, so `encoder` must be submitted before the next call.
    pub fn encode(
        &mut self,
        pipelines: &Pipelines,
        pictures: &Pictures,
        stage: &Stage,
        batches: &Batches,
        encoder: &mut wgpu::CommandEncoder,
        timer: Option<&mut Timer>,
    ) -> Result<Bound> {
        let (gpu, layouts) = (&pipelines.gpu, &pipelines.layouts);
        self.upload(gpu, stage, batches);
        let parameters =
            |batch: &Batch| pictures.parameters(&batch.piece.shader, &batch.piece.pictures);
        let bound = Bound {
            stage: self.bind_stage(pipelines, pictures, stage),
            parameters: batches.batches.iter().map(parameters).collect(),
        };
        encoder.clear_buffer(&self.shadow_reach, 0, None);
        encoder.clear_buffer(&self.alarms.raised, 0, None);
        let timestamp_writes = timer.and_then(|timer| timer.compute_pass("deform"));
        let mut pass = encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        pass.set_bind_group(0, &bound.stage, &[0]);
        pass.set_bind_group(3, &self.alarms.writable, &[]);
        let (mut offset, bend) = (0, stage.bend().map(|_| Pass::Bend));
        for (batch, parameters) in batches.batches.iter().zip(&bound.parameters) {
            let buffers = [
                self.jobs.one::<Job>(),
                self.points[batch.buffer].all(),
                self.shadow_reach.as_entire_binding(),
                self.geometry(batch.piece).rest.as_entire_binding(),
                self.samples.all(),
            ];
            let buffers = gpu.bind_group(&layouts.job, &buffers);
            pass.set_bind_group(2, parameters, &[]);
            for job in jobs_of(batch) {
                pass.set_bind_group(1, &buffers, &[offset]);
                offset += size_of::<Job>() as u32;
                for kind in [Pass::LayOut, Pass::Deform, Pass::Assemble].into_iter().chain(bend) {
                    let threads =
                        job.count * if kind == Pass::Deform { job.samples_each } else { 1 };
                    pass.set_pipeline(&pipelines.computing(
                        kind,
                        &batch.piece.shader,
                        Setting::of(stage, false),
                    )?);
                    pass.dispatch_workgroups(threads.div_ceil(64), 1, 1);
                }
            }
        }
        Ok(bound)
    }

    fn bind_stage(
        &mut self,
        pipelines: &Pipelines,
        pictures: &Pictures,
        stage: &Stage,
    ) -> wgpu::BindGroup {
        let hills = stage.land.as_ref().and_then(|land| land.hills.as_ref());
        let heights = hills.map(|hills| self.heights.view(&pipelines.gpu, &hills.drape.map));
        let records = [
            self.frame.all(),
            self.words.all(),
            BindingResource::Sampler(&self.samplers[0]),
            BindingResource::Sampler(&self.samplers[1]),
            self.views.one::<records::View>(),
            self.pieces.all(),
            self.instances.all(),
            self.world.all(),
            BindingResource::TextureView(heights.as_ref().unwrap_or(&pictures.white)),
        ];
        let of_bend = pictures.of_bend(stage.bend());
        let of_bend = of_bend.each_ref().map(BindingResource::TextureView);
        let all = [&records[..], &of_bend, &[self.alarms.heeded.as_entire_binding()]].concat();
        pipelines.gpu.bind_group(&pipelines.layouts.stage, &all)
    }

    fn upload(&mut self, gpu: &Gpu, stage: &Stage, batches: &Batches) {
        self.frame.write(gpu, &[records::Frame::new(stage)]);
        self.views.update(gpu, &records::View::all(stage));
        if let Some(land) = &stage.land {
            let bend_at = batches.effects_at.first().copied().unwrap_or_default();
            self.world.update(gpu, &[World::new(land, stage.light.to_sun, bend_at)]);
        }
        let jobs: Vec<Job> = batches.batches.iter().flat_map(jobs_of).collect();
        let samples = jobs.iter().map(|job| job.count * job.samples_each).max();
        self.samples.reserve(gpu, (samples.unwrap_or_default() * SAMPLE_BYTES).into());
        self.jobs.update(gpu, &jobs);
        self.words.write(gpu, &batches.words);
        self.pieces.update(gpu, &batches.pieces);
        self.instances.update_from(gpu, batches.instances(stage.anchor()));
        for (index, points) in batches.buffers.iter().enumerate() {
            if index == self.points.len() {
                self.points
                    .push(GrowingBuffer::new(gpu, BufferUsages::STORAGE | BufferUsages::COPY_SRC));
            }
            self.points[index].reserve(gpu, (points * size_of::<Point>()) as u64);
        }
        let is_crowded = self.geometries.len() > Self::KEPT_GEOMETRIES;
        self.geometries.retain(|_, it| {
            it.model.as_ref().map_or(!is_crowded, |model| model.strong_count() > 0)
        });
        for Batch { piece, .. } in &batches.batches {
            self.geometries.entry(Topology::of(piece)).or_insert_with(|| Geometry::new(gpu, piece));
        }
    }
}

fn jobs_of(batch: &Batch) -> impl Iterator<Item = Job> + use<> {
    let points_each = batch.piece.vertex_count() as u32;
    let samples_each = if batch.has_flexible_leaves { 16 } else { 3 };
    let (points, most) =
        (points_each * batch.instances.len() as u32, SAMPLES_PER_JOB / samples_each);
    let job = Job {
        cells: batch.piece.cells.into(),
        first_instance: batch.instances.start,
        points_each,
        samples_each,
        deform_mark: batch.piece.shader.functions[0].mark,
        ..bytemuck::Zeroable::zeroed()
    };
    (0..points).step_by(most as usize).map(move |first| Job {
        first,
        count: most.min(points - first),
        ..job
    })
}

impl Geometry {
    fn new(gpu: &Gpu, piece: &Piece) -> Self {
        let unused: [RestVertex; 1] = bytemuck::Zeroable::zeroed();
        let (model, rest) = match &piece.shape {
            Shape::Mesh { model, part } => {
                (Some(Arc::downgrade(model)), &model.parts[*part].vertices[..])
            }
            _ => (None, &unused[..]),
        };
        Self {
            triangles: gpu.buffer_of(&piece.triangles(), BufferUsages::INDEX),
            lines: OnceCell::new(),
            rest: gpu.buffer_of(rest, BufferUsages::STORAGE),
            model,
        }
    }

    pub fn lines(&self, gpu: &Gpu, piece: &Piece) -> &wgpu::Buffer {
        let edges = || {
            piece.triangles().into_iter().map(|[a, b, c]| [a, b, b, c, c, a]).collect::<Vec<_>>()
        };
        self.lines.get_or_init(|| gpu.buffer_of(&edges(), BufferUsages::INDEX))
    }
}
