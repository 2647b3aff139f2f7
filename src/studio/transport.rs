//! Play, pause, scrub, and record a gesture.

use egui::Ui;

use super::player::Player;

pub fn show(ui: &mut Ui, player: &mut Player) {
    let project = player.runtime.playback.project.clone();
    let length = player.looping.unwrap_or(project.script.duration());
    ui.horizontal(|ui| {
        if ui
            .add_sized(
                [52.0, 18.0],
                egui::Button::new(if player.is_playing { "Pause" } else { "Play" }),
            )
            .clicked()
        {
            player.is_playing = !player.is_playing;
            player.invalidate();
        }
        if ui.button("Restart").on_hover_text("Plays again from 0.").clicked() {
            player.seek(0.0);
        }
        ui.add(egui::DragValue::new(&mut player.speed).range(0.02..=4.0).speed(0.01).suffix("×"))
            .on_hover_text("Speed.");
        let record = ui.selectable_label(
            player.is_recording(),
            if player.is_recording() { "Stop" } else { "Record" },
        );
        if record
            .on_hover_text("Records what you do to a file, then loops it while you edit.")
            .clicked()
        {
            if player.is_recording() { player.finish_recording() } else { player.start_recording() }
        }
    });
    if length > 0.0 {
        let mut time = player.time.min(length);
        ui.spacing_mut().slider_width = ui.available_width() - 60.0;
        if ui
            .add(
                egui::Slider::new(&mut time, 0.0..=length)
                    .fixed_decimals(2)
                    .clamping(egui::SliderClamping::Edits)
                    .suffix(" s"),
            )
            .changed()
        {
            player.is_playing = false;
            player.seek(time);
        }
        if player.is_playing && player.time < length {
            ui.request_repaint_after_secs(0.1);
        }
    }
    ui.horizontal_wrapped(|ui| {
        for marker in project.script.markers().iter().take(24) {
            if ui.small_button(&marker.name).clicked() {
                player.seek(marker.time);
            }
        }
    });
}
