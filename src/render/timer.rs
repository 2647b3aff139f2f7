//! How long the GPU spends in each pass. The figures arrive a few frames late, so nothing waits.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use wgpu::BufferUsages;

use super::Gpu;

const MAX_PASSES: u32 = 128;
const BYTES: u64 = 2 * 8 * MAX_PASSES as u64;

pub struct Timer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    names: Vec<&'static str>,
    /// Set while a frame's stamps are on their way back, and true once they are here.
    arrived: Option<Arc<AtomicBool>>,
    /// Milliseconds, summed over the passes of each name.
    pub latest: Vec<(&'static str, f32)>,
}

impl Timer {
    /// `None` if the adapter has no timestamps.
    pub fn new(gpu: &Gpu) -> Option<Self> {
        let descriptor = wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Timestamp,
            count: 2 * MAX_PASSES,
        };
        gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            queries: gpu.device.create_query_set(&descriptor),
            resolved: gpu.buffer(BYTES, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readable: gpu.buffer(BYTES, BufferUsages::MAP_READ | BufferUsages::COPY_DST),
            names: Vec::new(),
            arrived: None,
            latest: Vec::new(),
        })
    }

    pub fn render_pass(
        &mut self,
        name: &'static str,
    ) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        let wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index,
            end_of_pass_write_index,
        } = self.compute_pass(name)?;
        Some(wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index,
            end_of_pass_write_index,
        })
    }

    pub fn compute_pass(
        &mut self,
        name: &'static str,
    ) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        let pass = Some(self.names.len() as u32)
            .filter(|pass| *pass < MAX_PASSES && self.arrived.is_none())?;
        self.names.push(name);
        Some(wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(2 * pass),
            end_of_pass_write_index: Some(2 * pass + 1),
        })
    }

    /// After a frame has been submitted.
    pub fn end_frame(&mut self, gpu: &Gpu) {
        match &self.arrived {
            Some(arrived) if arrived.load(Ordering::Acquire) => self.read(gpu),
            Some(_) => {}
            None => {
                let mut encoder = gpu.encoder();
                encoder.resolve_query_set(
                    &self.queries,
                    0..2 * self.names.len() as u32,
                    &self.resolved,
                    0,
                );
                encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, BYTES);
                gpu.queue.submit([encoder.finish()]);
                let arrived = self.arrived.insert(Arc::default()).clone();
                self.readable.map_async(wgpu::MapMode::Read, .., move |_| {
                    arrived.store(true, Ordering::Release)
                });
            }
        }
    }

    fn read(&mut self, gpu: &Gpu) {
        self.latest.clear();
        if let Ok(bytes) = self.readable.get_mapped_range(..) {
            for (name, [begin, end]) in
                self.names.iter().zip(bytemuck::cast_slice::<u8, [u64; 2]>(&bytes))
            {
                let ms = end.saturating_sub(*begin) as f32 * gpu.queue.get_timestamp_period() / 1e6;
                match self.latest.iter_mut().find(|(known, _)| known == name) {
                    Some((_, total)) => *total += ms,
                    None => self.latest.push((name, ms)),
                }
            }
        }
        self.readable.unmap();
        (self.arrived, self.names) = Default::default();
    }
}
