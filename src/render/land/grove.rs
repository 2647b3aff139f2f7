//! One forest's buffers: the cells around the eye, and what the GPU makes of them.

use std::sync::Arc;

use wgpu::{BindingResource, BufferUsages, TextureView};

use super::{
    layout::{CELL_SLOTS, Layout},
    records::{self, Bin, IMPOSTOR, TREE_BYTES},
    stock::Stock,
};
use crate::{
    diagnostic::Result,
    frame::{Forest, Land},
    render::{Gpu, Pipelines, growing::GrowingBuffer},
};

/// Trees thin out where they are this many pixels apart, but no nearer or further than so many slots.
const THINNING_PIXELS: f32 = 3.0;
const THINNING_SLOTS: [f32; 2] = [96.0, 360.0];

/// What a frame's forests drew for the camera.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Census {
    pub meshes: usize,
    pub impostors: usize,
    pub triangles: usize,
}

pub struct Grove {
    pub stock: Arc<Stock>,
    pub cell_count: u32,
    pub bin_count: u32,
    layout: Option<Layout>,
    forest: GrowingBuffer,
    trees: GrowingBuffer,
    lists: GrowingBuffer,
    cells: GrowingBuffer,
    pub bins: GrowingBuffer,
    pub marks: GrowingBuffer,
}

impl Grove {
    pub fn new(gpu: &Gpu, stock: Arc<Stock>) -> Self {
        let storage = || GrowingBuffer::new(gpu, BufferUsages::STORAGE);
        let drawn_from = BufferUsages::UNIFORM | BufferUsages::INDIRECT | BufferUsages::COPY_SRC;
        Self {
            stock,
            cell_count: 0,
            bin_count: 0,
            layout: None,
            forest: GrowingBuffer::new(gpu, BufferUsages::UNIFORM),
            trees: storage(),
            lists: storage(),
            cells: storage(),
            bins: GrowingBuffer::new(gpu, BufferUsages::STORAGE | drawn_from),
            marks: storage(),
        }
    }

    pub fn upload(
        &mut self,
        gpu: &Gpu,
        forest: &Forest,
        land: &Land,
        mut record: records::Forest,
    ) -> Result<()> {
        Forest::check_room(&forest.species, forest.count, forest.spacing, forest.scales)?;
        let slots = (land.viewpoint.focal_length / THINNING_PIXELS)
            .clamp(THINNING_SLOTS[0], THINNING_SLOTS[1]);
        let is_many = forest.count.is_none_or(|count| count as f32 > slots * slots);
        record.thinning = if land.lod && is_many { slots * forest.spacing } else { 1e30 };
        self.lay_out(gpu, Layout::of(forest, land, record.thinning.into()))?;
        let views = 1 + if forest.casts_shadow { land.cascades.len() } else { 0 };
        let meshes = self.stock.meshes.iter().map(|mesh| Bin::new(mesh.level, &mesh.indices));
        let bins = [Bin::new(IMPOSTOR, &self.stock.quads)]
            .into_iter()
            .chain(meshes)
            .collect::<Vec<_>>()
            .repeat(views);
        self.bin_count = bins.len() as u32;
        record.cell_count = self.cell_count;

        self.forest.update(gpu, &[record]);
        self.bins.write(gpu, &bins);
        let slots = u64::from(self.cell_count) * CELL_SLOTS;
        self.trees.reserve(gpu, slots * TREE_BYTES);
        // The camera may see a tree at two levels of detail.
        self.lists.reserve(gpu, 4 * slots * (views as u64 + 1));
        self.marks.reserve(gpu, 4 + slots / 8 * bins.len() as u64);
        Ok(())
    }

    fn lay_out(&mut self, gpu: &Gpu, layout: Layout) -> Result<()> {
        if self.layout != Some(layout) {
            let cells = layout.cells()?;
            self.cells.write(gpu, &cells);
            (self.cell_count, self.layout) = (cells.len() as u32, Some(layout));
        }
        Ok(())
    }

    pub fn bind_for_scattering(
        &self,
        pipelines: &Pipelines,
        maps: [&TextureView; 2],
    ) -> wgpu::BindGroup {
        let buffers =
            [&self.forest, &self.trees, &self.lists, &self.bins, &self.cells, &self.marks];
        let buffers = buffers.map(|buffer| buffer.all());
        let resources = [&buffers[..], &maps.map(BindingResource::TextureView)].concat();
        pipelines.gpu.bind_group(&pipelines.layouts.scatter, &resources)
    }

    pub fn bind_for_painting(&self, pipelines: &Pipelines) -> wgpu::BindGroup {
        let [forest, trees, lists] = [&self.forest, &self.trees, &self.lists].map(|it| it.all());
        pipelines
            .gpu
            .bind_group(&pipelines.layouts.trees, &[forest, trees, lists, self.bins.one::<Bin>()])
    }

    /// Where a bin lies in its buffer. In each view, the impostors' is the first.
    pub fn bin_offset(&self, view: usize, number: usize) -> u32 {
        ((view * (1 + self.stock.meshes.len()) + number) * size_of::<Bin>()) as u32
    }

    pub fn count(&self, gpu: &Gpu, census: &mut Census) -> Result<()> {
        let size = self.bin_offset(1, 0).into();
        let bins: Vec<Bin> = gpu.read_back(
            gpu.encoder(),
            size,
            |encoder, copy| encoder.copy_buffer_to_buffer(&self.bins.buffer, 0, copy, 0, size),
            bytemuck::pod_collect_to_vec,
        )?;
        census.impostors += bins[0].length as usize;
        census.triangles += 2 * bins[0].length as usize;
        for bin in &bins[1..] {
            census.meshes += bin.length as usize;
            census.triangles += bin.length as usize * bin.index_count as usize / 3;
        }
        Ok(())
    }
}
