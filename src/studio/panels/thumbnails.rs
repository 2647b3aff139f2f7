//! Small pictures of pages and of scenes. They are drawn one at a time, and only while in sight.

use std::{collections::HashMap, path::PathBuf, thread};

use egui::{Color32, Context, Rect, TextureHandle, Ui, pos2};
use glam::UVec2;

use super::style;
use crate::{
    content::{Image, Painter, Picture},
    diagnostic::Result,
    render::Gpu,
    runtime::{Options, Request, Runtime, View},
};

const MAX_KEPT: usize = 300;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Subject {
    Page(Picture),
    Scene(PathBuf),
}

#[derive(Default)]
pub struct Thumbnails {
    /// What cannot be drawn has none. The picture itself says why.
    made: HashMap<Subject, Option<TextureHandle>>,
    drawing: Option<(Subject, thread::JoinHandle<Result<Image>>)>,
}

impl Thumbnails {
    /// Fits it into `place`, and returns where it is.
    pub fn show(&mut self, ui: &Ui, place: Rect, subject: Subject, gpu: &Gpu) -> Rect {
        if let Some((drawn, thread)) = self.drawing.take_if(|(_, thread)| thread.is_finished()) {
            if self.made.len() >= MAX_KEPT {
                self.made.clear();
            }
            let image = thread.join().ok().and_then(Result::ok);
            self.made.insert(drawn, image.map(|image| texture(ui.ctx(), &image)));
        }
        match self.made.get(&subject) {
            Some(Some(texture)) => {
                let size = texture.resolution_vec2()
                    * (place.size() / texture.resolution_vec2()).min_elem();
                let fitted = Rect::from_center_size(place.center(), size);
                ui.painter().image(
                    texture.id(),
                    fitted,
                    Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                    Color32::WHITE,
                );
                return fitted;
            }
            Some(None) => {}
            None => {
                let (pixels, gpu) = (place.size() * ui.pixels_per_point().max(1.5), gpu.clone());
                let room = UVec2::new(pixels.x as u32, pixels.y as u32).max(UVec2::ONE);
                self.drawing.get_or_insert_with(|| {
                    (subject.clone(), thread::spawn(move || draw(subject, room, gpu)))
                });
                ui.request_repaint_after_secs(0.05);
            }
        }
        ui.painter().rect_filled(place, 3, style::WELL);
        place
    }
}

impl Drop for Thumbnails {
    fn drop(&mut self) {
        // A thread that is still in the driver when the process ends can crash it.
        self.drawing.take().map(|(_, thread)| thread.join());
    }
}

fn draw(subject: Subject, room: UVec2, gpu: Gpu) -> Result<Image> {
    match subject {
        Subject::Page(picture) => {
            let size = picture.size()?;
            let size = size * (room.as_vec2() / size).min_element();
            Painter::default().draw(&picture, size.as_uvec2().max(UVec2::ONE))
        }
        Subject::Scene(input) => {
            let request = Request { input, assignments: Vec::new() };
            let mut runtime = Runtime::open(request, Options { gpu: Some(gpu), watch: None })?;
            let time = (runtime.project().script.duration() / 2.0).min(2.0);
            runtime.picture(time, View { scale: room.y as f32 / 720.0, ..View::of_size(room) })
        }
    }
}

pub fn texture(context: &Context, image: &Image) -> TextureHandle {
    let pixels = egui::ColorImage::from_rgba_unmultiplied(
        image.size.to_array().map(|it| it as usize),
        &image.pixels,
    );
    context.load_texture("picture", pixels, egui::TextureOptions::LINEAR)
}
