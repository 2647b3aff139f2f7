//! Drawing out of doors: shadow cascades, the sky, and forests.
//!
//! For each forest and frame, three compute passes (`scatter.wgsl`) cull its cells, plant and cull the
//! trees in them, and list those for indirect draws. Nothing comes back to the CPU.

mod cascades;
mod grove;
mod layout;
mod maps;
mod oven;
mod paint;
mod records;
mod stock;

use std::{collections::HashMap, sync::Arc};

use glam::UVec2;

pub use cascades::Cascades;
pub use grove::Census;
pub use maps::Maps;
pub use records::World;
pub use stock::TREE_VERTEX;

use super::{
    Gpu,
    targets::{self, DEPTH},
};
use crate::diagnostic::Result;
use grove::Grove;
use stock::Stock;

/// As in `sight.wgsl`.
pub const GROUND_DEPTH_ZOOM: f32 = 0.97;
const GROUND_DEPTH_SIZE: UVec2 = UVec2::new(256, 160);

/// What is kept from frame to frame. It holds nothing until some land is drawn.
#[derive(Default)]
pub struct Landscape {
    depth_maps: HashMap<UVec2, wgpu::TextureView>,
    densities: Maps,
    stocks: Vec<Arc<Stock>>,
    /// One for each forest of the last land that was drawn.
    groves: Vec<Grove>,
}

impl Landscape {
    fn depth_map(&mut self, gpu: &Gpu, size: UVec2) -> wgpu::TextureView {
        self.depth_maps
            .entry(size)
            .or_insert_with(|| targets::attachment(gpu, size, DEPTH, 1))
            .clone()
    }

    pub fn census(&self, gpu: &Gpu) -> Result<Census> {
        let mut census = Census::default();
        self.groves.iter().try_for_each(|grove| grove.count(gpu, &mut census))?;
        Ok(census)
    }
}
