//! An array texture that holds pictures of one size, a layer each.

use std::cmp::Reverse;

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
    /// The layers as they were in one frame, with the one that was wanted longest ago last.
    by_age: (u64, Vec<u32>),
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
        Self { format, view, places: vec![Place::default(); layers], by_age: (0, Vec::new()) }
    }

    pub fn white(gpu: &Gpu) -> Self {
        let shelf = Self::new(gpu, Format::color(UVec2::ONE), 1);
        gpu.write_layer(shelf.view.texture(), 0, &[255; 4]);
        shelf
    }

    pub fn last_used(&self) -> u64 {
        self.places.iter().map(|place| place.used).max().unwrap_or_default()
    }

    /// Of the layers that `frame` does not want, the one that was wanted longest ago, and when.
    pub fn vacancy(&mut self, frame: u64) -> Option<(u64, u32)> {
        let used = |layer: u32| self.places[layer as usize].used;
        let (sorted_in, layers) = &mut self.by_age;
        if std::mem::replace(sorted_in, frame) != frame {
            *layers = (0..self.places.len() as u32).collect();
            layers.sort_unstable_by_key(|layer| Reverse((used(*layer), *layer)));
        }
        while layers.pop_if(|layer| used(*layer) == frame).is_some() {}
        layers.last().map(|layer| (used(*layer), *layer))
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
