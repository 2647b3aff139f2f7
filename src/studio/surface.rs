//! The textures that the window shows, at whatever size it has.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::Arc,
};

use wgpu::{CurrentSurfaceTexture, TextureFormat};
use winit::window::Window;

use crate::{
    diagnostic::{Diagnostic, Result},
    render::Gpu,
};

pub struct Surface {
    /// There is one until it is dropped.
    raw: Option<wgpu::Surface<'static>>,
    pub configuration: wgpu::SurfaceConfiguration,
}

impl Surface {
    pub fn new(window: Arc<Window>, gpu: &Gpu) -> Result<Self> {
        gpu.check()?;
        let raw = gpu.instance.create_surface(window).map_err(failure)?;
        let mut configuration = raw.get_default_config(&gpu.adapter, 0, 0).ok_or_else(|| {
            failure(format!("{} cannot draw on this display", gpu.name()))
                .help("install the driver of the GPU that the display is plugged into")
        })?;
        // egui blends in sRGB, and the scene's picture is already encoded.
        let plain = configuration.format.remove_srgb_suffix();
        let formats = raw.get_capabilities(&gpu.adapter).formats;
        configuration.format = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm, plain]
            .into_iter()
            .find(|format| formats.contains(format))
            .unwrap_or(configuration.format);
        (configuration.present_mode, configuration.desired_maximum_frame_latency) =
            (wgpu::PresentMode::AutoVsync, 1);
        Ok(Self { raw: Some(raw), configuration })
    }

    /// `None` while the window is minimised or covered.
    pub fn next_texture(
        &mut self,
        window: &Window,
        gpu: &Gpu,
    ) -> Result<Option<wgpu::SurfaceTexture>> {
        let Self { raw: Some(raw), configuration } = self else { return Ok(None) };
        let largest = gpu.device.limits().max_texture_dimension_2d;
        // One that is out of date gets a second try.
        for _ in 0..2 {
            let [width, height] = <[u32; 2]>::from(window.inner_size()).map(|it| it.min(largest));
            if width == 0 || height == 0 {
                break;
            }
            if (width, height) != (configuration.width, configuration.height) {
                (configuration.width, configuration.height) = (width, height);
                gpu.catching(|| raw.configure(&gpu.device, configuration)).and(gpu.check())?;
            }
            match raw.get_current_texture() {
                CurrentSurfaceTexture::Success(texture)
                | CurrentSurfaceTexture::Suboptimal(texture) => return Ok(Some(texture)),
                CurrentSurfaceTexture::Occluded | CurrentSurfaceTexture::Timeout => break,
                CurrentSurfaceTexture::Outdated => configuration.width = 0,
                CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                    return Err(failure("its surface was lost"));
                }
            }
        }
        Ok(None)
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // A lost device cannot give a texture back, and wgpu then panics, but it frees the window.
        _ = panic::catch_unwind(AssertUnwindSafe(|| self.raw = None));
    }
}

fn failure(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("cannot draw in the window: {cause}"))
}
