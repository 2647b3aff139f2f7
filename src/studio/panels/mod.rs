//! What goes where in the window.

mod bar;
mod curves;
mod handles;
mod icons;
mod inspector;
mod lanes;
mod open;
mod outline;
mod overlay;
mod pages;
mod plot;
mod render;
mod shaders;
mod shortcuts;
mod stage;
mod stats;
mod style;
mod thumbnails;
mod timeline;
mod views;
mod widgets;

use std::path::PathBuf;

use egui::{Frame, Id, Margin, Panel, ScrollArea, TextureId, Ui};
use serde::{Deserialize, Serialize};

pub use style::set_style;

use super::{
    Command, Memory, Mode, job::Job, memory::Layout, messages::Messages, player::Player,
    presets::Presets,
};
use inspector::Inspector;
use outline::Selection;
use stage::Stage;
use thumbnails::Thumbnails;
use timeline::Timeline;

const ZOOMS: [f32; 2] = [0.75, 3.0];
const MIN_SIDE_WIDTH: f32 = 260.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tab {
    Values,
    Curves,
    Pages,
    Stats,
}

/// What the panels ask of the studio.
pub enum Wish {
    Run(Command),
    Open(PathBuf),
}

enum Dialog {
    Open(open::Chooser),
    Render(render::Form),
    Shortcuts,
}

pub struct Panels {
    pub is_open: bool,
    pub layout: Layout,
    pub stage: Stage,
    pub timeline: Timeline,
    mode: Mode,
    selection: Selection,
    inspector: Inspector,
    thumbnails: Thumbnails,
    stats: stats::Stats,
    dialog: Option<Dialog>,
    job: Option<Job>,
    /// When the side panel was last shown.
    window_width: f32,
}

impl Panels {
    pub fn new(mode: Mode, memory: &Memory, messages: &mut Messages) -> Self {
        let mut presets = Presets::new(memory.presets_file());
        messages.report(presets.load());
        Self {
            is_open: mode == Mode::Studio,
            layout: memory.layout(),
            stage: Stage::default(),
            timeline: Timeline::default(),
            selection: Selection::default(),
            inspector: Inspector::new(presets),
            thumbnails: Thumbnails::default(),
            stats: stats::Stats::default(),
            dialog: None,
            job: None,
            window_width: 0.0,
            mode,
        }
    }

    pub fn forget_scene(&mut self) {
        (self.selection, self.timeline, self.dialog) = Default::default();
    }

    /// For when egui starts afresh.
    pub fn forget_textures(&mut self) {
        (self.thumbnails, self.stage.uploaded) = Default::default();
    }

    pub fn has_dialog(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn toggle_dialog(&mut self, command: Command, player: &Player, memory: &Memory) {
        self.dialog = self.dialog.is_none().then(|| match command {
            Command::Open => Dialog::Open(open::Chooser::new(player, memory)),
            Command::Render => Dialog::Render(render::Form::new(
                player,
                self.selection.section(player.runtime.project()),
            )),
            _ => Dialog::Shortcuts,
        });
    }

    /// Follows the scene, after it has moved on. Returns whether there is something new to show.
    pub fn follow(&mut self, player: &mut Player) -> bool {
        if self.mode == Mode::Studio {
            self.selection.follow_press(player);
        }
        let turning =
            self.selection.or_first(player.runtime.project(), |it| it.progress_key().is_some());
        self.stage.update_onion(player, turning)
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        pictures: [TextureId; 2],
        player: &mut Player,
    ) -> Vec<Wish> {
        let mut wishes = Vec::new();
        self.layout.zoom = self.layout.zoom.clamp(ZOOMS[0], ZOOMS[1]);
        ui.ctx().set_zoom_factor(self.layout.zoom);
        self.timeline.follow(player);
        self.stats.watch(player, self.is_open && self.layout.tab == Tab::Stats);
        self.follow_job(ui, player);
        if self.is_open {
            let frame =
                |x, y| Frame::new().fill(style::PANEL).inner_margin(Margin::symmetric(x, y));
            Panel::top("bar").frame(frame(8, 5)).show(ui, |ui| self.bar(ui, player, &mut wishes));
            self.side_panel(ui, frame(12, 10), player);
            // Left to itself, a panel has the last frame's height, and would cut off new lanes.
            let separator = ui.visuals().widgets.noninteractive.bg_stroke.width;
            let height = self.timeline.height() + frame(8, 6).total_margin().sum().y + separator;
            Panel::bottom("timeline")
                .frame(frame(8, 6))
                .exact_size(height)
                .show(ui, |ui| self.timeline.show(ui, player, &mut wishes));
        }
        self.stage.show(ui, pictures, player, self.layout.split, self.is_open);
        if self.is_open && self.stage.shows_handles {
            self.stage.claimed.extend(handles::show(
                ui,
                self.stage.picture(),
                player,
                &self.selection,
            ));
        }
        player.messages.is_stale = false;
        // Visitors to a kiosk are not shown errors.
        if self.mode == Mode::Studio {
            overlay::show(ui, self.stage.room, &mut player.messages);
        }
        self.dialog(ui, player, &mut wishes);
        wishes
    }

    /// It gives way in a narrow window, but only the user changes the width that it would have.
    fn side_panel(&mut self, ui: &mut Ui, frame: Frame, player: &mut Player) {
        let room = ui.available_width();
        let widest = (room / 2.0).max(MIN_SIDE_WIDTH);
        let width = self.layout.side_width.clamp(MIN_SIDE_WIDTH, widest).min(room);
        let is_resized = std::mem::replace(&mut self.window_width, room) != room;
        let widths = if is_resized { width..=width } else { MIN_SIDE_WIDTH..=widest };
        let panel = Panel::right("side").default_size(width).size_range(widths).frame(frame);
        let shown = panel.show(ui, |ui| self.side(ui, player)).response.rect.width();
        if (shown - width).abs() >= 1.0 {
            self.layout.side_width = shown.round();
        }
    }

    fn side(&mut self, ui: &mut Ui, player: &mut Player) {
        self.selection.show(ui, player.runtime.project());
        ui.add_space(6.0);
        let tabs = [
            (Tab::Values, "Values"),
            (Tab::Curves, "Curves"),
            (Tab::Pages, "Pages"),
            (Tab::Stats, "Stats"),
        ];
        widgets::tabs(ui, &mut self.layout.tab, &tabs);
        ui.add_space(4.0);
        let scrolling = ScrollArea::vertical().id_salt(self.layout.tab as u8).auto_shrink(false);
        match self.layout.tab {
            Tab::Values => {
                _ = scrolling.show(ui, |ui| self.inspector.show(ui, player, &mut self.selection))
            }
            Tab::Curves => {
                _ = scrolling
                    .show(ui, |ui| curves::show(ui, player, &self.selection, &self.timeline))
            }
            Tab::Pages => pages::show(ui, player, &self.selection, &mut self.thumbnails),
            Tab::Stats => _ = scrolling.show(ui, |ui| self.stats.show(ui, player)),
        }
    }

    fn dialog(&mut self, ui: &Ui, player: &mut Player, wishes: &mut Vec<Wish>) {
        let Some(dialog) = &mut self.dialog else { return };
        let frame = Frame::popup(ui.style()).fill(style::PANEL).inner_margin(18);
        let modal =
            egui::Modal::new(Id::unique("dialog")).frame(frame).show(ui.ctx(), |ui| match dialog {
                Dialog::Open(chooser) => chooser
                    .show(ui, player, &mut self.thumbnails)
                    .map(|path| wishes.push(Wish::Open(path))),
                Dialog::Render(form) => form
                    .show(ui, player, self.job.is_some())
                    .map(|order| self.job = Some(Job::start(order, player))),
                Dialog::Shortcuts => {
                    shortcuts::show(ui);
                    None
                }
            });
        if modal.inner.is_some() || modal.should_close() {
            self.dialog = None;
            ui.request_repaint();
        }
    }

    fn follow_job(&mut self, ui: &Ui, player: &mut Player) {
        let Some(job) = &mut self.job else { return };
        let Some(outcome) = job.outcome() else { return ui.request_repaint_after_secs(0.2) };
        let told = outcome.map(|line| player.messages.print(line));
        player.messages.report(told);
        self.job = None;
    }
}
