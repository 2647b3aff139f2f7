//! The list of keys, and of what the mouse does.

use egui::{Grid, RichText, Ui};

use super::style;
use crate::studio::commands::COMMANDS;

const IN_THE_PICTURE: [(&str, &str); 8] = [
    ("Click or drag", "Turn a page, and select its object"),
    ("Arrow keys", "Turn a page"),
    ("Home, End", "Go to the first or the last page"),
    ("Right-drag", "Orbit"),
    ("Middle-drag", "Pan"),
    ("Wheel", "Zoom"),
    ("W A S D, Q E", "Move a camera that flies or walks; Shift hurries"),
    ("Drop a file", "Open it"),
];

pub fn show(ui: &mut Ui) {
    ui.heading(RichText::new("Shortcuts").color(style::BRIGHT));
    ui.add_space(8.0);
    let keyed = COMMANDS.iter().filter_map(|it| Some((*it.keys.first()?, it.help)));
    let all: Vec<_> = IN_THE_PICTURE.into_iter().chain(keyed).collect();
    ui.horizontal_top(|ui| {
        for half in all.chunks(all.len().div_ceil(2)) {
            Grid::new(half[0].0).spacing([14.0, 3.0]).show(ui, |ui| {
                for (key, help) in half {
                    ui.label(RichText::new(*key).color(style::ACCENT));
                    ui.label(*help);
                    ui.end_row();
                }
            });
            ui.add_space(18.0);
        }
    });
}
