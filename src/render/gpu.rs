//! The device, and its errors as diagnostics.

use std::{
    cell::RefCell,
    panic::{self, AssertUnwindSafe},
    sync::{Arc, OnceLock},
};

use crate::diagnostic::{Diagnostic, Result};

const DRIVER_HELP: &str = "install your GPU's driver, or on Debian and Ubuntu the software one: \
                           `apt-get install libvulkan1 mesa-vulkan-drivers`";

thread_local! {
    /// The errors of [`Gpu::catching`]. wgpu's own scopes leak a little for each thread that uses them.
    static CAUGHT: RefCell<Option<Vec<Diagnostic>>> = const { RefCell::new(None) };
}

#[derive(Clone)]
pub struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The loss of the device, or the first error that nothing was waiting for.
    fault: Arc<OnceLock<String>>,
}

impl Gpu {
    pub fn new() -> Result<Self> {
        let descriptor = wgpu::InstanceDescriptor {
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let instance = wgpu::Instance::new(descriptor.with_env());
        // NVIDIA's driver fails once it has been unloaded some thirty times, so one instance holds it.
        static FIRST: OnceLock<wgpu::Instance> = OnceLock::new();
        FIRST.get_or_init(|| instance.clone());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|_| Diagnostic::new("found no graphics adapter").help(DRIVER_HELP))?;
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            required_features: adapter.features()
                & (wgpu::Features::TIMESTAMP_QUERY | wgpu::Features::PASSTHROUGH_SHADERS),
            ..Default::default()
        };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&descriptor)).map_err(|error| {
                Diagnostic::new(format!("cannot use the graphics adapter: {error}"))
                    .help(DRIVER_HELP)
            })?;

        let fault = Arc::<OnceLock<String>>::default();
        let first = fault.clone();
        device.on_uncaptured_error(Arc::new(move |error| {
            CAUGHT.with_borrow_mut(|caught| match caught {
                Some(caught) => caught.push(failure(error)),
                None => _ = first.set(error.to_string()),
            });
        }));
        let first = fault.clone();
        device.set_device_lost_callback(move |_, _| _ = first.set("the device was lost".into()));
        Ok(Self { instance, adapter, device, queue, fault })
    }

    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub fn check(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(failure(fault)))
    }

    /// Whether nothing more can be drawn with it.
    pub fn is_lost(&self) -> bool {
        self.guarding(|| self.device.poll(wgpu::PollType::Poll)).is_err()
    }

    /// For calls that panic when the device is lost under them.
    pub fn guarding<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        self.check()?;
        let made = panic::catch_unwind(AssertUnwindSafe(work));
        self.check()?;
        Ok(made.unwrap_or_else(|panic| panic::resume_unwind(panic)))
    }

    /// Runs `work`, and returns the error that it causes on this thread.
    pub fn catching<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        let outer = CAUGHT.replace(Some(Vec::new()));
        let made = panic::catch_unwind(AssertUnwindSafe(work));
        let error = CAUGHT.replace(outer).into_iter().flatten().next();
        error.map_or(Ok(made.unwrap_or_else(|panic| panic::resume_unwind(panic))), Err)
    }

    /// Waits for one submission, or for all.
    pub fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        let until_done = wgpu::PollType::Wait { submission_index, timeout: None };
        self.guarding(|| self.device.poll(until_done))?.map(drop).map_err(failure)
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        self.device.create_buffer(&descriptor)
    }

    pub fn buffer_of<T: bytemuck::Pod>(
        &self,
        items: &[T],
        usage: wgpu::BufferUsages,
    ) -> wgpu::Buffer {
        // Unlike `create_buffer_init`, this does not panic on a lost device.
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size_of_val(items) as u64,
            usage,
            mapped_at_creation: !items.is_empty(),
        });
        if !items.is_empty()
            && let Ok(mut bytes) = buffer.get_mapped_range_mut(..)
        {
            bytes.copy_from_slice(bytemuck::cast_slice(items));
            drop(bytes);
            buffer.unmap();
        }
        buffer
    }

    /// Fills the largest level of one layer, from texels of four bytes.
    pub fn write_layer(&self, texture: &wgpu::Texture, layer: u32, bytes: &[u8]) {
        self.queue.write_texture(
            super::targets::layer_of(texture, layer),
            bytes,
            wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(4 * texture.width()),
                ..Default::default()
            },
            wgpu::Extent3d { depth_or_array_layers: 1, ..texture.size() },
        );
    }

    /// Submits `encoder`, with a copy of `size` bytes that `copy` adds to it, and reads them.
    pub fn read_back<T>(
        &self,
        mut encoder: wgpu::CommandEncoder,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let buffer = self.buffer(size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
        copy(&mut encoder, &buffer);
        let submission = self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |_| ());
        self.wait(Some(submission))?;
        Ok(read(&buffer.get_mapped_range(..).map_err(failure)?))
    }

    pub fn bind_group(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[wgpu::BindingResource],
    ) -> wgpu::BindGroup {
        let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = resources.iter().cloned().zip(0..).map(entry).collect();
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        self.device.create_bind_group(&descriptor)
    }

    pub fn module(&self, parts: &[&str]) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(parts.join("\n").into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }
}

impl PartialEq for Gpu {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.fault, &other.fault)
    }
}

fn failure(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("the graphics driver failed: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_is_a_fault_of_the_device_unless_it_is_caught() {
        let gpu = Gpu::new().unwrap();
        let blunder = || gpu.buffer(4, wgpu::BufferUsages::empty());
        assert!(gpu.catching(blunder).is_err());
        assert!(gpu.catching(|| gpu.encoder()).is_ok() && gpu.check().is_ok());
        blunder();
        assert!(gpu.check().is_err());
    }
}
