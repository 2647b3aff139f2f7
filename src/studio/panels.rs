//! What goes where in the window.

use egui::{Color32, Rect, Ui};
use glam::{UVec2, Vec2};

use super::{Mode, inspector::Inspector, player::Player, transport};

pub struct Panels {
    mode: Mode,
    is_open: bool,
    inspector: Inspector,
    /// Where the picture is, in points.
    picture: Rect,
    pub pixels_per_point: f32,
}

impl Panels {
    pub fn new(mode: Mode) -> Self {
        Self {
            mode,
            is_open: mode == Mode::Studio,
            inspector: Inspector::default(),
            picture: Rect::ZERO,
            pixels_per_point: 1.0,
        }
    }

    pub fn toggle(&mut self) {
        self.is_open = !self.is_open;
    }

    /// The picture's corner and size, in pixels.
    pub fn picture_area(&self) -> [Vec2; 2] {
        let [min, max] = [self.picture.min, self.picture.max]
            .map(|at| (Vec2::new(at.x, at.y) * self.pixels_per_point).round());
        [min, max - min]
    }

    pub fn picture_size(&self) -> UVec2 {
        self.picture_area()[1].as_uvec2().max(UVec2::ONE)
    }

    pub fn show(&mut self, ui: &mut Ui, picture: egui::TextureId, player: &mut Player) {
        if self.is_open {
            egui::Panel::left("inspector").resizable(false).exact_size(300.0).show(ui, |ui| {
                egui::Panel::bottom("transport")
                    .frame(egui::Frame::new().inner_margin(egui::vec2(0.0, 8.0)))
                    .show(ui, |ui| transport::show(ui, player));
                egui::ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| self.inspector.show(ui, player));
            });
        }
        (self.picture, self.pixels_per_point) =
            (ui.available_rect_before_wrap(), ui.pixels_per_point());
        let whole = Rect::from_min_max(egui::pos2(0.0, 0.0), egui::pos2(1.0, 1.0));
        ui.painter().image(picture, self.picture, whole, Color32::WHITE);
        player.messages.is_stale = false;
        // Visitors to a kiosk are not shown errors.
        if self.mode == Mode::Studio {
            player.messages.show(ui, self.picture);
        }
    }
}

pub fn set_style(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        style.visuals.panel_fill = Color32::from_rgb(30, 31, 35);
        style.visuals.selection.bg_fill = Color32::from_rgb(46, 112, 98);
        style.visuals.selection.stroke.color = Color32::WHITE;
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(190);
        style.visuals.slider_trailing_fill = true;
        style.visuals.indent_has_left_vline = false;
        style.spacing.item_spacing = egui::vec2(6.0, 5.0);
        style.spacing.slider_width = 104.0;
        style.spacing.indent = 12.0;
        style.interaction.selectable_labels = false;
    });
}
