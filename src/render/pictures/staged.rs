//! A picture and its mipmaps in a buffer, so that a frame has only to ask for the copies.

use glam::UVec2;

use super::texels::halved;
use crate::{
    content::Image,
    render::{
        Gpu,
        targets::{layer_of, padded_row, rows_in},
    },
};

pub struct Staged {
    buffer: wgpu::Buffer,
    /// Where each level starts, and its size.
    levels: Vec<(usize, UVec2)>,
}

impl Staged {
    pub fn new(gpu: &Gpu, image: Image, is_data: bool) -> Self {
        let smaller = |it: &Image| (it.size != UVec2::ONE).then(|| halved(it, is_data));
        let (mut levels, mut end) = (Vec::new(), 0);
        let images: Vec<_> = std::iter::successors(Some(image), smaller).collect();
        for &Image { size, .. } in &images {
            levels.push((end, size));
            end += padded_row(size.x) * size.y as usize;
        }
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: end as u64,
            usage: wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::MAP_WRITE,
            mapped_at_creation: true,
        });
        if let Ok(mut bytes) = buffer.get_mapped_range_mut(..) {
            for (image, &(start, size)) in images.iter().zip(&levels) {
                let starts = (start..).step_by(padded_row(size.x));
                for (row, start) in image.pixels.chunks(4 * size.x as usize).zip(starts) {
                    bytes.slice(start..start + row.len()).copy_from_slice(row);
                }
            }
        }
        buffer.unmap();
        Self { buffer, levels }
    }

    pub fn copy_to(&self, encoder: &mut wgpu::CommandEncoder, texture: &wgpu::Texture, layer: u32) {
        for (&(start, size), mip_level) in self.levels.iter().zip(0..) {
            let mut rows = rows_in(&self.buffer, size.x);
            rows.layout.offset = start as u64;
            encoder.copy_buffer_to_texture(
                rows,
                wgpu::TexelCopyTextureInfo { mip_level, ..layer_of(texture, layer) },
                wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            );
        }
    }
}
