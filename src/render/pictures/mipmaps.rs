//! Fills the smaller levels of a texture that the GPU has drawn into.

use wgpu::BindingResource::{Sampler, TextureView};

use super::{sampler, shelf::layer_view};
use crate::render::{
    Filter, Gpu,
    targets::{COLOR, RAW_COLOR},
};

pub struct Mipmaps {
    gpu: Gpu,
    sampler: wgpu::Sampler,
    color: Filter,
    /// Few scenes have pictures that are data.
    data: std::sync::OnceLock<Filter>,
}

impl Mipmaps {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            sampler: sampler(gpu, false, 1),
            color: halving(gpu, COLOR),
            data: Default::default(),
        }
    }

    pub fn fill(&self, encoder: &mut wgpu::CommandEncoder, texture: &wgpu::Texture, layer: u32) {
        let filter = match texture.format() {
            COLOR => &self.color,
            _ => self.data.get_or_init(|| halving(&self.gpu, RAW_COLOR)),
        };
        for level in 1..texture.mip_level_count() {
            let [larger, smaller] =
                [level - 1, level].map(|level| layer_view(texture, layer, Some(level)));
            filter.apply(encoder, &[TextureView(&larger), Sampler(&self.sampler)], &smaller);
        }
    }
}

fn halving(gpu: &Gpu, format: wgpu::TextureFormat) -> Filter {
    Filter::new(gpu, include_str!("mipmaps.wgsl"), "halve", &[], format)
}
