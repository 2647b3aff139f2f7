//! egui on the window's surface. The scene is one of egui's pictures.

use std::{sync::Arc, time::Instant};

use glam::{UVec2, Vec2};
use winit::{event::WindowEvent, window::Window};

use super::surface::Surface;
use crate::{
    diagnostic::Result,
    render::{Canvas, Gpu},
};

/// All of the window that a lost device or a lost surface takes with it.
pub struct Screen {
    surface: Surface,
    painter: egui_wgpu::Renderer,
    input: egui_winit::State,
    pictures: [egui::TextureId; 2],
    pub gpu: Gpu,
    window: Arc<Window>,
}

pub enum Presented {
    /// With the time when egui wants to be drawn again.
    Shown(Option<Instant>),
    /// The window is minimised or covered, or is changing its size.
    Hidden,
}

impl Screen {
    pub fn new(window: Arc<Window>, gpu: &Gpu) -> Result<Self> {
        let surface = Surface::new(window.clone(), gpu)?;
        let format = surface.configuration.format;
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let mut painter =
            gpu.guarding(|| egui_wgpu::Renderer::new(&gpu.device, format, options))?;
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
            painter,
            window,
        })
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

    /// After an error, the window needs another `Screen`.
    pub fn present(
        &mut self,
        output: egui::FullOutput,
        canvases: [Option<&Canvas>; 2],
    ) -> Result<Presented> {
        let egui::FullOutput { mut textures_delta, shapes, pixels_per_point, .. } = output;
        let (set, free): (Vec<_>, Vec<_>) =
            (textures_delta.set.drain().collect(), textures_delta.free.drain().collect());
        self.input.handle_platform_output(&self.window, output.platform_output);
        let shapes = self.input.egui_ctx().tessellate(shapes, pixels_per_point);
        let delay = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();

        let gpu = self.gpu.clone();
        gpu.guarding(|| {
            for (id, changes) in set {
                for change in &changes {
                    self.painter.update_texture(&gpu.device, &gpu.queue, id, change);
                }
            }
            for (canvas, picture) in canvases.into_iter().zip(self.pictures) {
                let Some(canvas) = canvas else { continue };
                self.painter.update_egui_texture_from_wgpu_texture(
                    &gpu.device,
                    &canvas.raw_view(),
                    wgpu::FilterMode::Linear,
                    picture,
                );
            }
            let drawn = self
                .surface
                .next_texture(&self.window, &gpu)?
                .map(|it| self.draw(it, &shapes, pixels_per_point));
            free.iter().for_each(|id| self.painter.free_texture(id));
            let repaint = delay.and_then(|delay| Instant::now().checked_add(delay));
            Ok(drawn.map_or(Presented::Hidden, |()| Presented::Shown(repaint)))
        })?
    }

    fn draw(
        &mut self,
        texture: wgpu::SurfaceTexture,
        shapes: &[egui::ClippedPrimitive],
        pixels_per_point: f32,
    ) {
        let Gpu { device, queue, .. } = &self.gpu;
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [texture.texture.width(), texture.texture.height()],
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
    }
}
