//! The bar along the top: the file on the left, and ways of looking on the right.

use egui::{Align, Button, Layout, ProgressBar, RichText, Ui};

use super::{
    Panels, Wish,
    icons::{self, Icon},
    style, views,
    widgets::menu,
};
use crate::studio::{Command, compare::Split, player::Player};

impl Panels {
    pub(super) fn bar(&mut self, ui: &mut Ui, player: &mut Player, wishes: &mut Vec<Wish>) {
        ui.horizontal(|ui| {
            menu(ui, "File", |ui| file_menu(ui, player, wishes));
            for (command, icon, back) in
                [(Command::Undo, Icon::Undo, true), (Command::Redo, Icon::Redo, false)]
            {
                ui.add_enabled_ui(player.tweaks.can_step(back), |ui| {
                    icons::runs(
                        icons::button(ui, icon, command.describe().name, false),
                        command,
                        wishes,
                    )
                });
            }
            let save = match player.tweaks.unsaved().count() {
                0 => Button::new("Save").frame_when_inactive(false),
                1 => Button::new(RichText::new("Save 1 tweak").color(style::UNSAVED)),
                count => {
                    Button::new(RichText::new(format!("Save {count} tweaks")).color(style::UNSAVED))
                }
            };
            icons::runs(ui.add(save), Command::Save, wishes);
            if let Some(job) = &self.job {
                ui.add(ProgressBar::new(job.fraction()).desired_width(110.0).desired_height(6.0))
                    .accessible_name("Progress")
                    .on_hover_text(job.path.display().to_string());
                if ui.button("Cancel").clicked() {
                    job.cancel();
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.ways_of_looking(ui, player, wishes)
            });
        });
    }

    fn ways_of_looking(&mut self, ui: &mut Ui, player: &mut Player, wishes: &mut Vec<Wish>) {
        let mut toggle = |ui: &mut Ui, command: Command, is_on| {
            icons::runs(ui.add(Button::selectable(is_on, command.describe().name)), command, wishes)
        };
        views::menu(ui, player);
        toggle(ui, Command::Camera, self.stage.shows_frame);
        toggle(ui, Command::Handles, self.stage.shows_handles);
        toggle(ui, Command::Onion, self.stage.shows_onion);
        toggle(ui, Command::Pin, player.pinned.is_some());
        if player.pinned.is_some() {
            ui.separator();
            ui.selectable_value(&mut self.layout.split, Split::Wipe, "Wipe");
            ui.selectable_value(&mut self.layout.split, Split::SideBySide, "Side by side");
        }
    }
}

fn file_menu(ui: &mut Ui, player: &Player, wishes: &mut Vec<Wish>) {
    use Command::{Open, Render, Revert, Save, Screenshot, Shortcuts};
    ui.set_min_width(210.0);
    for command in [Open, Save, Revert, Screenshot, Render, Shortcuts] {
        let about = command.describe();
        let item =
            Button::new(about.name).shortcut_text(about.keys.first().copied().unwrap_or_default());
        icons::runs(ui.add(item).accessible_name(about.name), command, wishes);
    }
    ui.menu_button("Loop a gesture", |ui| {
        let gestures = player.saved_gestures();
        gestures.is_empty().then(|| ui.weak("None is recorded yet"));
        for path in gestures {
            if ui.button(path.file_name().unwrap_or_default().to_string_lossy()).clicked() {
                wishes.push(Wish::Open(path));
            }
        }
    });
}
