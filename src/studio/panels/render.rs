//! The form for a render or an export.

use egui::{DragValue, Grid, RichText, TextEdit, Ui};

use super::style;
use crate::{
    output::{self, Export, Film},
    runtime::{Gesture, View},
    scene::{self, Keys, TableKind},
    studio::{job::Order, player::Player},
};

#[derive(Clone, Copy, PartialEq)]
enum Product {
    Still,
    Moving,
    Shape,
    Animation,
    Shader,
}

/// Each with the end of its file's name.
const FORMATS: [(&str, &str, Product); 10] = [
    ("Picture", ".png", Product::Still),
    ("Frames", "/%04d.png", Product::Moving),
    ("MP4", ".mp4", Product::Moving),
    ("MOV", ".mov", Product::Moving),
    ("WebM", ".webm", Product::Moving),
    ("GIF", ".gif", Product::Moving),
    ("OBJ", ".obj", Product::Shape),
    ("glTF", ".glb", Product::Animation),
    ("HLSL", ".hlsl", Product::Shader),
    ("GLSL", ".glsl", Product::Shader),
];

pub struct Form {
    format: usize,
    name: String,
    size: [u32; 2],
    seconds: f64,
    fps: f64,
    has_gesture: bool,
    /// The one whose shader is exported.
    object: Option<String>,
}

impl Form {
    pub fn new(player: &Player, section: usize) -> Self {
        let project = player.runtime.project();
        let length =
            player.gesture.as_ref().map_or(0.0, |it| it.length()).max(project.script.duration());
        let size =
            scene::Render::read(&project.written_values(), TableKind::Render.section(), None).size;
        Self {
            format: 0,
            name: suggested_name(player, FORMATS[0].1),
            size: size.into(),
            seconds: if length > 0.0 { (length * 100.0).ceil() / 100.0 } else { 2.0 },
            fps: 30.0,
            object: project.object(section).map(|object| object.name.clone()),
            has_gesture: player.gesture.is_some(),
        }
    }

    /// Returns what to start. Only one job runs at a time.
    pub fn show(&mut self, ui: &mut Ui, player: &Player, is_busy: bool) -> Option<Order> {
        ui.heading(RichText::new("Render or export").color(style::BRIGHT));
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            for (index, (name, ending, _)) in FORMATS.into_iter().enumerate() {
                if ui.selectable_value(&mut self.format, index, name).changed() {
                    self.name = suggested_name(player, ending);
                }
            }
        });
        ui.add_space(8.0);
        let product = FORMATS[self.format].2;
        Grid::new("form").spacing([16.0, 8.0]).show(ui, |ui| self.fields(ui, player, product));
        ui.add_space(12.0);
        let path = player.folder().join(self.name.trim());
        let start =
            egui::Button::new(if output::is_taken(&path) { "Replace the file" } else { "Start" })
                .selected(true);
        let start =
            ui.add_enabled(!is_busy, start).on_disabled_hover_text("Another job is running");
        start.clicked().then(|| {
            if product == Product::Shader {
                return Order::Export(Export {
                    path,
                    object: self.object.clone(),
                    ..Export::default()
                });
            }
            let is_moment = matches!(product, Product::Still | Product::Shape);
            let gesture = match is_moment {
                true => Some(way_here(player)),
                false => player.gesture.clone().filter(|_| self.has_gesture),
            };
            let time = is_moment.then_some(player.time);
            if matches!(product, Product::Shape | Product::Animation) {
                return Order::Export(Export { path, gesture, time, ..Export::default() });
            }
            let view = Some(View::of_size(self.size.into()));
            let [duration, fps] = [self.seconds, self.fps].map(|it| (!is_moment).then_some(it));
            Order::Film(Film { path, view, gesture, time, duration, fps, ..Film::default() })
        })
    }

    fn fields(&mut self, ui: &mut Ui, player: &Player, product: Product) {
        let row = |ui: &mut Ui, name: &str, content: &mut dyn FnMut(&mut Ui)| {
            ui.label(name);
            ui.horizontal(|ui| ui.name_inputs(name.to_lowercase(), content));
            ui.end_row();
        };
        row(ui, "File name", &mut |ui| {
            _ = ui.add_sized([320.0, 21.0], TextEdit::singleline(&mut self.name))
        });
        if matches!(product, Product::Still | Product::Moving) {
            row(ui, "Size", &mut |ui| {
                self.size.iter_mut().for_each(|side| {
                    _ = ui.add(DragValue::new(side).range(2..=16_384).suffix(" px"))
                })
            });
        }
        if product == Product::Moving {
            row(ui, "Length", &mut |ui| {
                ui.add(
                    DragValue::new(&mut self.seconds)
                        .range(0.02..=86_400.0)
                        .speed(0.05)
                        .suffix(" s"),
                )
                .accessible_name("seconds");
                ui.add(DragValue::new(&mut self.fps).range(1.0..=240.0).suffix(" fps"));
            });
        }
        match product {
            Product::Still | Product::Shape => {
                row(ui, "Time", &mut |ui| _ = ui.weak("the playhead's"))
            }
            Product::Shader => row(ui, "Shader of", &mut |ui| {
                _ = ui.weak(self.object.as_deref().unwrap_or("the scene"))
            }),
            _ if player.gesture.is_none() => {}
            _ => row(ui, "Gesture", &mut |ui| {
                _ = ui.checkbox(&mut self.has_gesture, "play the one last looped")
            }),
        }
    }
}

/// The input that leads another runtime to what the window shows.
fn way_here(player: &Player) -> Gesture {
    let playback = &player.runtime.playback;
    let (moment, project) = (playback.moment(player.time), &playback.project);
    let mut books = project.books().filter_map(|(book, _)| moment.book(book));
    let is_held_up =
        playback.turn_under_way(player.time).is_none() && books.any(|it| !it.airborne.is_empty());
    // Replayed turns would let down a leaf that was held up only after them.
    if is_held_up && project.script.duration() == 0.0 {
        playback.start_gesture().0
    } else {
        playback.input_so_far()
    }
}

/// One that is not taken.
fn suggested_name(player: &Player, ending: &str) -> String {
    let (stem, suffix, inner) =
        if ending.starts_with('/') { ("frames", "", ending) } else { ("render", ending, "") };
    let path = output::free_name(&player.folder(), stem, suffix);
    format!("{}{inner}", path.file_name().unwrap_or_default().display())
}
