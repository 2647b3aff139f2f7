//! What the last frame took.

use egui::{RichText, Sides, Ui};

use super::{style, widgets::heading};
use crate::studio::player::Player;

/// The GPU's times come a few frames late, so a still picture is drawn this many more times.
const FRAMES_TO_MEASURE: u32 = 4;

#[derive(Default)]
pub struct Stats {
    /// While the passes are timed, how many frames have been asked for.
    timed: Option<u32>,
}

impl Stats {
    /// Timing the passes costs a little, so it is on only while they are in sight.
    pub fn watch(&mut self, player: &mut Player, is_shown: bool) {
        player.runtime.renderer.time_passes(is_shown);
        let asked = self.timed.unwrap_or(0);
        if is_shown && asked < FRAMES_TO_MEASURE {
            player.invalidate();
        }
        self.timed = is_shown.then_some(FRAMES_TO_MEASURE.min(asked + 1));
    }

    pub fn show(&self, ui: &mut Ui, player: &Player) {
        let renderer = &player.runtime.renderer;
        let (stats, [width, height]) = (&renderer.stats, player.view().size);
        let milliseconds = |time: f32| format!("{time:.2} ms");
        let megabytes = |bytes: u64| format!("{:.1} MB", bytes as f64 / 1e6);

        heading(ui, "Frame");
        row(ui, "size", format!("{width} × {height}"));
        row(ui, "on the CPU", milliseconds(player.frame_time.as_secs_f32() * 1e3));
        for (pass, time) in &stats.pass_times {
            row(ui, &format!("{pass} pass"), milliseconds(*time));
        }
        heading(ui, "Drawn");
        for (name, count) in
            [("draws", stats.draws), ("instances", stats.instances), ("triangles", stats.triangles)]
        {
            row(ui, name, count.to_string());
        }
        heading(ui, "Memory");
        row(ui, "pictures", megabytes(renderer.picture_memory() as u64));
        if let Some(report) = renderer.gpu().device.generate_allocator_report() {
            row(ui, "all on the GPU", megabytes(report.total_allocated_bytes));
        }
        heading(ui, "Files");
        let reload = player.runtime.last_reload.map(|time| milliseconds(time.as_secs_f32() * 1e3));
        row(ui, "last reload", reload.unwrap_or("none yet".into()));
        ui.add_space(10.0);
        ui.label(RichText::new(renderer.gpu().name()).small().weak());
    }
}

fn row(ui: &mut Ui, name: &str, value: String) {
    let value = RichText::new(value).monospace().color(style::BRIGHT);
    Sides::new().height(17.0).show(ui, |ui| ui.label(name), |ui| ui.label(value));
}
