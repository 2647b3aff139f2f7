//! One forest's buffers: the cells around the eye, and what the GPU makes of them.

use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};
use wgpu::{BindingResource, BufferUsages, TextureView};

use super::{
    records::{self, Bin, Cell, IMPOSTOR, TREE_BYTES},
    stock::Stock,
};
use crate::{
    diagnostic::{Diagnostic, Result},
    forest::Tiling,
    frame::{Forest, Land},
    render::{Gpu, Pipelines, growing::GrowingBuffer},
};

/// Slots along each side of a cell.
const CELL_SIDE: f64 = 8.0;
const CELL_SLOTS: u64 = 64;
/// Their trees fill the largest buffer that every adapter can bind.
const MAX_CELLS: usize = 1 << 15;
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
        let cells = cells(forest, land, record.thinning.into())?;
        let views = 1 + if forest.casts_shadow { land.cascades.len() } else { 0 };
        let meshes = self.stock.meshes.iter().map(|mesh| Bin::new(mesh.level, &mesh.indices));
        let bins = [Bin::new(IMPOSTOR, &self.stock.quads)]
            .into_iter()
            .chain(meshes)
            .collect::<Vec<_>>()
            .repeat(views);
        (self.cell_count, self.bin_count) = (cells.len() as u32, bins.len() as u32);
        record.cell_count = self.cell_count;

        self.forest.update(gpu, &[record]);
        self.cells.write(gpu, &cells);
        self.bins.write(gpu, &bins);
        let slots = cells.len() as u64 * CELL_SLOTS;
        self.trees.reserve(gpu, slots * TREE_BYTES);
        // The camera may see a tree at two levels of detail.
        self.lists.reserve(gpu, 4 * slots * (views as u64 + 1));
        self.marks.reserve(gpu, 4 + slots / 8 * bins.len() as u64);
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

fn cells(forest: &Forest, land: &Land, thinning: f64) -> Result<Vec<Cell>> {
    let spacing = f64::from(forest.spacing);
    let extent = forest.slots().map(|slots| slots * spacing);
    let first_slot = forest.origin.xz().as_dvec2() - extent.unwrap_or_default() / 2.0;
    let side = CELL_SIDE * spacing;
    let tiling = Tiling {
        side,
        detail: thinning / (2.0 * side),
        eye: land.place() - first_slot,
        altitude: land.altitude.into(),
        reach: f64::from(forest.distance.powi(2) - land.altitude.powi(2)).max(0.0).sqrt(),
        within: extent.map_or(Tiling::EVERYWHERE, |extent| [DVec2::ZERO, extent]),
    };
    let squares = tiling.squares(MAX_CELLS + 1);
    if squares.len() > MAX_CELLS {
        let most = MAX_CELLS as u64 * CELL_SLOTS / 1_000_000;
        return Err(Diagnostic::new(format!(
            "a forest has over {most} million trees within its distance"
        ))
        .help("lower `[render] distance`, or turn `lod` on"));
    }
    let offset = first_slot - land.anchor.xz().as_dvec2();
    let cell = |square| Cell {
        corner: (tiling.corner(square) + offset).as_vec2(),
        slot: (square.place * CELL_SIDE).to_array().map(|slot| slot as i64 as i32),
        level: square.level,
        views: 0,
    };
    Ok(squares.into_iter().map(cell).collect())
}
