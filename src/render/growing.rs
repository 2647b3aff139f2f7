//! A buffer that grows to hold what it is given.

use super::Gpu;

pub struct GrowingBuffer {
    pub buffer: wgpu::Buffer,
    /// What [`Self::update`] last sent.
    sent: Vec<u8>,
}

impl GrowingBuffer {
    pub fn new(gpu: &Gpu, usage: wgpu::BufferUsages) -> Self {
        Self { buffer: gpu.buffer(1024, usage | wgpu::BufferUsages::COPY_DST), sent: Vec::new() }
    }

    pub fn all(&self) -> wgpu::BindingResource<'_> {
        self.buffer.as_entire_binding()
    }

    /// One record of it, which a dynamic offset chooses.
    pub fn one<T>(&self) -> wgpu::BindingResource<'_> {
        let size = wgpu::BufferSize::new(size_of::<T>() as u64);
        wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.buffer, offset: 0, size })
    }

    pub fn reserve(&mut self, gpu: &Gpu, size: u64) {
        if size > self.buffer.size() {
            self.buffer = gpu.buffer(size.next_power_of_two(), self.buffer.usage());
        }
    }

    pub fn write<T: bytemuck::Pod>(&mut self, gpu: &Gpu, items: &[T]) {
        self.reserve(gpu, size_of_val(items) as u64);
        gpu.queue.write_buffer(&self.buffer, 0, bytemuck::cast_slice(items));
    }

    /// For what seldom changes, and the GPU only reads: each write costs a staging buffer.
    pub fn update<T: bytemuck::Pod>(&mut self, gpu: &Gpu, items: &[T]) {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        if self.sent != bytes {
            self.write(gpu, items);
            bytes.clone_into(&mut self.sent);
        }
    }

    /// Like [`Self::update`], for records that are too many to collect unless they have changed.
    pub fn update_from<T: bytemuck::Pod>(
        &mut self,
        gpu: &Gpu,
        items: impl Iterator<Item = T> + Clone,
    ) {
        let mut sent = self.sent.chunks_exact(size_of::<T>());
        let is_sent = items.clone().all(|item| sent.next() == Some(bytemuck::bytes_of(&item)));
        if !is_sent {
            self.update(gpu, &items.collect::<Vec<_>>());
        }
    }
}
