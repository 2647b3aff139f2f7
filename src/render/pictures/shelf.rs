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
        let mut descriptor =
            targets::descriptor(format.size, if format.is_data { RAW_COLOR } else { COLOR });
        descriptor.size.depth_or_array_layers = layers as u32;
        descriptor.mip_level_count = descriptor.size.max_mips(wgpu::TextureDimension::D2);
        descriptor.usage |= wgpu::TextureUsages::COPY_DST;
        let view =
            gpu.device.create_texture(&descriptor).create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2Array),
                ..Default::default()
            });
        Self { format, view, places: vec![Place::default(); layers] }
    }

    pub fn white(gpu: &Gpu) -> Self {
        let shelf = Self::new(gpu, Format::color(UVec2::ONE), 1);
        let texture = shelf.view.texture();
        gpu.queue.write_texture(
            texture.as_image_copy(),
            &[255; 4],
            Default::default(),
            texture.size(),
        );
        shelf
    }

    pub fn last_used(&self) -> u64 {
        self.places.iter().map(|place| place.used).max().unwrap_or_default()
    }

    pub fn copy_in(&self, encoder: &mut wgpu::CommandEncoder, rows: &wgpu::Buffer, layer: u32) {
        let texture = self.view.texture();
        let origin = wgpu::Origin3d { z: layer, ..Default::default() };
        encoder.copy_buffer_to_texture(
            targets::rows_in(rows, texture.width()),
            wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
            wgpu::Extent3d { depth_or_array_layers: 1, ..texture.size() },
        );
    }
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
