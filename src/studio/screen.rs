//! The window's surface, and egui on it. The scene is one of egui's pictures.

use std::{sync::Arc, time::Instant};

use glam::{UVec2, Vec2};
use wgpu::CurrentSurfaceTexture;
use winit::{
    dpi::LogicalSize,
    event::WindowEvent,
    event_loop::ActiveEventLoop,
    window::{CursorGrabMode, Fullscreen, Window, WindowLevel},
};

use super::Mode;
use crate::{
    diagnostic::{Diagnostic, Result},
    render::{Canvas, Gpu},
};

const SMALLEST: UVec2 = UVec2::new(640, 360);

pub struct Screen {
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    painter: egui_wgpu::Renderer,
    input: egui_winit::State,
    pictures: [egui::TextureId; 2],
    title: String,
    gpu: Gpu,
    pub window: Arc<Window>,
}

impl Screen {
    pub fn open(
        event_loop: &ActiveEventLoop,
        gpu: &Gpu,
        title: String,
        size: [u32; 2],
        mode: Mode,
    ) -> Result<Self> {
        let monitor = event_loop.available_monitors().next();
        let room = monitor.as_ref().map(|it| it.size().to_logical::<u32>(it.scale_factor()));
        let room = room.map_or(UVec2::MAX, |room| UVec2::new(room.width, room.height));
        let size = UVec2::from(size).min(room).max(SMALLEST);
        let mut attributes = Window::default_attributes()
            .with_title(&title)
            .with_inner_size(LogicalSize::new(size.x, size.y));
        if let Mode::Play { lock } = mode {
            let level = if lock { WindowLevel::AlwaysOnTop } else { WindowLevel::Normal };
            attributes = attributes
                .with_fullscreen(Some(Fullscreen::Borderless(None)))
                .with_window_level(level);
            // A kiosk may have no window manager to make it so.
            attributes.inner_size = monitor.map(|it| it.size().into()).or(attributes.inner_size);
        }
        let window = Arc::new(event_loop.create_window(attributes).map_err(failure)?);
        if mode == (Mode::Play { lock: true }) {
            _ = window.set_cursor_grab(CursorGrabMode::Confined);
        }
        let surface = gpu.instance.create_surface(window.clone()).map_err(failure)?;
        let mut configuration = surface
            .get_default_config(&gpu.adapter, 0, 0)
            .ok_or_else(|| failure(format!("{} cannot draw on this display", gpu.name())))?;
        // egui blends in sRGB, and the scene's picture is already encoded.
        let plain = configuration.format.remove_srgb_suffix();
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let eight_bits = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm, plain];
        configuration.format = eight_bits
            .into_iter()
            .find(|format| formats.contains(format))
            .unwrap_or(configuration.format);
        (configuration.present_mode, configuration.desired_maximum_frame_latency) =
            (wgpu::PresentMode::AutoVsync, 1);

        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let mut painter = egui_wgpu::Renderer::new(&gpu.device, configuration.format, options);
        let context = egui::Context::default();
        super::set_style(&context);
        Ok(Self {
            pictures: [(); 2].map(|()| {
                painter.register_native_texture(
                    &gpu.device,
                    &Canvas::new(gpu, UVec2::ONE).raw_view(),
                    wgpu::FilterMode::Linear,
                )
            }),
            title,
            input: egui_winit::State::new(
                context,
                egui::ViewportId::ROOT,
                &window,
                Some(window.scale_factor() as f32),
                None,
                None,
            ),
            gpu: gpu.clone(),
            surface,
            configuration,
            painter,
            window,
        })
    }

    pub fn set_title(&mut self, title: String) {
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }

    pub fn pass_on(&mut self, event: &WindowEvent) {
        _ = self.input.on_window_event(&self.window, event);
    }

    pub fn is_typing(&self) -> bool {
        self.input.egui_ctx().egui_wants_keyboard_input() || self.input.egui_ctx().any_popup_open()
    }

    /// Whether a popup or a message lies over the picture at this pixel.
    pub fn has_overlay_at(&self, pixel: Vec2) -> bool {
        let context = self.input.egui_ctx();
        let at = egui::pos2(pixel.x, pixel.y) / context.pixels_per_point();
        context.any_popup_open()
            || context.layer_id_at(at).is_some_and(|layer| layer.order != egui::Order::Background)
    }

    pub fn run(
        &mut self,
        mut show: impl FnMut(&mut egui::Ui, [egui::TextureId; 2]),
    ) -> egui::FullOutput {
        let mut input = self.input.take_egui_input(&self.window);
        // A slider ignores a press that is over within one frame, so what follows waits for the next.
        let is_press =
            |event: &_| matches!(event, egui::Event::PointerButton { pressed: true, .. });
        if let Some(press) = input.events.iter().position(is_press) {
            self.input.egui_input_mut().events = input.events.split_off(press + 1);
            self.window.request_redraw();
        }
        self.input.egui_ctx().run_ui(input, |ui| show(ui, self.pictures))
    }

    /// Returns when egui wants to be drawn again.
    pub fn present(
        &mut self,
        mut output: egui::FullOutput,
        canvases: [Option<&Canvas>; 2],
    ) -> Result<Option<Instant>> {
        let Gpu { device, queue, .. } = &self.gpu.clone();
        self.input.handle_platform_output(&self.window, output.platform_output);
        for (id, changes) in output.textures_delta.set.drain() {
            changes
                .iter()
                .for_each(|change| self.painter.update_texture(device, queue, id, change));
        }
        for (canvas, picture) in canvases.into_iter().zip(self.pictures) {
            let Some(canvas) = canvas else { continue };
            self.painter.update_egui_texture_from_wgpu_texture(
                device,
                &canvas.raw_view(),
                wgpu::FilterMode::Linear,
                picture,
            );
        }
        let shapes = self.input.egui_ctx().tessellate(output.shapes, output.pixels_per_point);
        let drawn = self.draw(&shapes, output.pixels_per_point);
        output.textures_delta.free.drain().for_each(|id| self.painter.free_texture(&id));
        drawn?;
        let delays = output.viewport_output.values().map(|viewport| viewport.repaint_delay);
        Ok(delays.min().and_then(|delay| Instant::now().checked_add(delay)))
    }

    fn draw(&mut self, shapes: &[egui::ClippedPrimitive], pixels_per_point: f32) -> Result<()> {
        let Some(texture) = self.next_texture()? else { return Ok(()) };
        let Gpu { device, queue, .. } = &self.gpu;
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [self.configuration.width, self.configuration.height],
            pixels_per_point,
        };
        let mut encoder = self.gpu.encoder();
        let uploads = self.painter.update_buffers(device, queue, &mut encoder, shapes, &screen);
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &texture.texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        self.painter.render(&mut pass.forget_lifetime(), shapes, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.window.pre_present_notify();
        queue.present(texture);
        self.gpu.check()
    }

    /// `None` while the window is minimised or hidden, or its surface is being replaced.
    fn next_texture(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let size: (u32, u32) = self.window.inner_size().into();
        if size.0 == 0 || size.1 == 0 {
            return Ok(None);
        }
        if size != (self.configuration.width, self.configuration.height) {
            (self.configuration.width, self.configuration.height) = size;
            self.surface.configure(&self.gpu.device, &self.configuration);
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture)
            | CurrentSurfaceTexture::Suboptimal(texture) => return Ok(Some(texture)),
            CurrentSurfaceTexture::Occluded => return Ok(None),
            CurrentSurfaceTexture::Validation => self.gpu.check()?,
            CurrentSurfaceTexture::Lost => {
                self.surface =
                    self.gpu.instance.create_surface(self.window.clone()).map_err(failure)?
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Outdated => {}
        }
        self.configuration.width = 0;
        self.window.request_redraw();
        Ok(None)
    }
}

fn failure(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("cannot open a window: {cause}"))
}
