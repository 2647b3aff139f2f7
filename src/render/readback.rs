//! A texture on its way from the GPU.

use wgpu::BufferUsages;

use super::Gpu;
use crate::diagnostic::{Diagnostic, Result};

pub struct Readback {
    gpu: Gpu,
    buffer: wgpu::Buffer,
    submission: wgpu::SubmissionIndex,
    /// The bytes of a row of texels, and those that it takes in the buffer.
    row: u32,
    stride: u32,
}

impl Readback {
    pub fn start(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Self> {
        let texel = texture.format().block_copy_size(None).expect("a picture has one aspect");
        let row = texel * texture.width();
        let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let size = u64::from(stride) * u64::from(texture.height());
        let buffer = gpu.buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let mut encoder = gpu.encoder();
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        let submission = gpu.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |_| ());
        gpu.check()?;
        Ok(Self { gpu: gpu.clone(), buffer, submission, row, stride })
    }

    pub fn wait(&self) -> Result<()> {
        self.gpu.wait(Some(self.submission.clone()))
    }

    /// The rows from top to bottom, with nothing between them. Only after [`Self::wait`].
    pub fn bytes(self) -> Result<Vec<u8>> {
        let mapped = self.buffer.get_mapped_range(..);
        let mapped =
            mapped.map_err(|error| Diagnostic::new(format!("cannot read a frame: {error}")))?;
        let rows = mapped.chunks(self.stride as usize).map(|row| &row[..self.row as usize]);
        Ok(rows.collect::<Vec<_>>().concat())
    }
}
