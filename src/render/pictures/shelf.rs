//! An array texture that holds pictures of one size, a layer each.

use glam::UVec2;

use super::wants::{Format, Want};
use crate::render::{
    Gpu,
    targets::{self, COLOR, RAW_COLOR},
};

pub struct Shelf {
    pub format: Format,
    pub view: wgpu::TextureView,
    pub places: Vec<Place>,
}

#[derive(Clone, Default)]
pub struct Place {
    pub holds: Option<Want>,
    /// The last frame that wanted it.
    pub used: u64,
}

impl Shelf {
    pub fn new(gpu: &Gpu, format: Format, layers: usize) -> Self {
        let view =
            layered(gpu, format.size, if format.is_data { RAW_COLOR } else { COLOR }, layers);
        Self { format, view, places: vec![Place::default(); layers] }
    }

    pub fn white(gpu: &Gpu) -> Self {
        let shelf = Self::new(gpu, Format::color(UVec2::ONE), 1);
        gpu.write_layer(shelf.view.texture(), 0, &[255; 4]);
        shelf
    }

    pub fn last_used(&self) -> u64 {
        self.places.iter().map(|place| place.used).max().unwrap_or_default()
    }

    pub fn copy_in(&self, encoder: &mut wgpu::CommandEncoder, rows: &wgpu::Buffer, layer: u32) {
        let texture = self.view.texture();
        encoder.copy_buffer_to_texture(
            targets::rows_in(rows, texture.width()),
            targets::layer_of(texture, layer),
            wgpu::Extent3d { depth_or_array_layers: 1, ..texture.size() },
        );
    }
}

/// An array texture with mipmaps.
pub fn layered(
    gpu: &Gpu,
    size: UVec2,
    format: wgpu::TextureFormat,
    layers: usize,
) -> wgpu::TextureView {
    let mut descriptor = targets::descriptor(size, format);
    descriptor.size.depth_or_array_layers = layers as u32;
    descriptor.mip_level_count = descriptor.size.max_mips(wgpu::TextureDimension::D2);
    descriptor.usage |= wgpu::TextureUsages::COPY_DST;
    gpu.device.create_texture(&descriptor).create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2Array),
        ..Default::default()
    })
}

/// One layer, as a plain texture: one level of it, or all.
pub fn layer_view(texture: &wgpu::Texture, layer: u32, level: Option<u32>) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2),
        base_array_layer: layer,
        array_layer_count: Some(1),
        base_mip_level: level.unwrap_or_default(),
        mip_level_count: level.map(|_| 1),
        ..Default::default()
    })
}
