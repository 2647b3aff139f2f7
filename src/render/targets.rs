//! The textures that frames are drawn into.

use std::cell::OnceCell;

use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages};

use super::{Gpu, Readback};
use crate::{content::Image, diagnostic::Result};

pub const COLOR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
/// The same bytes as [`COLOR`], read as they are.
pub const RAW_COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub const SAMPLES: u32 = 4;

pub fn descriptor(size: UVec2, format: TextureFormat) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    }
}

pub fn attachment(
    gpu: &Gpu,
    size: UVec2,
    format: TextureFormat,
    sample_count: u32,
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor { sample_count, ..descriptor(size, format) };
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}

/// The multisampled textures behind a picture of one size.
pub struct Samples {
    pub size: UVec2,
    pub color: wgpu::TextureView,
    pub depth: wgpu::TextureView,
    peeled: OnceCell<wgpu::TextureView>,
}

impl Samples {
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        let [color, depth] = [COLOR, DEPTH].map(|format| attachment(gpu, size, format, SAMPLES));
        Self { size, color, depth, peeled: OnceCell::new() }
    }

    /// A second depth, which only translucent things need.
    pub fn peeled(&self, gpu: &Gpu) -> &wgpu::TextureView {
        self.peeled.get_or_init(|| attachment(gpu, self.size, DEPTH, SAMPLES))
    }
}

/// A finished picture.
pub struct Canvas {
    pub size: UVec2,
    pub(super) view: wgpu::TextureView,
}

impl Canvas {
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        let mut descriptor = descriptor(size, COLOR);
        descriptor.usage |= TextureUsages::COPY_SRC;
        descriptor.view_formats = &[RAW_COLOR];
        Self { size, view: gpu.device.create_texture(&descriptor).create_view(&Default::default()) }
    }

    /// Reads as sRGB bytes, which is what a window's panels are drawn in.
    pub fn raw_view(&self) -> wgpu::TextureView {
        let descriptor =
            wgpu::TextureViewDescriptor { format: Some(RAW_COLOR), ..Default::default() };
        self.view.texture().create_view(&descriptor)
    }

    pub fn read(&self, gpu: &Gpu) -> Result<Image> {
        let readback = Readback::start(gpu, self.view.texture())?;
        readback.wait()?;
        Ok(Image { size: self.size, pixels: readback.bytes()? })
    }
}

/// The bytes that a row of pixels takes in a buffer.
pub fn padded_row(width: u32) -> usize {
    (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT) as usize
}

pub fn rows_in(buffer: &wgpu::Buffer, width: u32) -> wgpu::TexelCopyBufferInfo<'_> {
    let bytes_per_row = Some(padded_row(width) as u32);
    wgpu::TexelCopyBufferInfo {
        buffer,
        layout: wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() },
    }
}

pub fn layer_of(texture: &wgpu::Texture, layer: u32) -> wgpu::TexelCopyTextureInfo<'_> {
    let origin = wgpu::Origin3d { z: layer, ..Default::default() };
    wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() }
}
