//! The picture: alone, in the output's frame, beside version A or under a wipe.

use std::sync::Arc;

use egui::{
    Align2, Color32, CursorIcon, Pos2, Rect, Sense, StrokeKind, TextureHandle, TextureId, Ui,
    emath::GuiRounding, pos2, vec2,
};
use glam::{UVec2, Vec2};

use super::style;
use crate::{
    content::Image,
    scene::{self, Keys, TableKind},
    studio::{compare::Split, onion::Onion, player::Player},
};

const FRAME_MARGIN: f32 = 24.0;

pub struct Stage {
    pub shows_frame: bool,
    pub shows_handles: bool,
    pub shows_onion: bool,
    /// Pixels for each dp. In the output's frame, what is on the screen keeps its share of it.
    pub scale: f32,
    pixels_per_point: f32,
    /// What the panels leave.
    pub room: Rect,
    /// Where a press is for a handle, and not for the scene.
    pub claimed: Vec<Rect>,
    /// Of the version being edited, and of the pinned one.
    panes: [Rect; 2],
    /// The share of the picture that is A's, under a wipe.
    wipe: f32,
    onion: Option<Onion>,
    /// While a page is moving, the live picture shows in place of the onion skins.
    is_onion_hidden: bool,
    pub(super) uploaded: Option<(Arc<Image>, TextureHandle)>,
}

impl Default for Stage {
    fn default() -> Self {
        Self {
            shows_frame: false,
            shows_handles: false,
            shows_onion: false,
            scale: 1.0,
            pixels_per_point: 1.0,
            room: Rect::ZERO,
            claimed: Vec::new(),
            panes: [Rect::ZERO; 2],
            wipe: 0.5,
            onion: None,
            is_onion_hidden: false,
            uploaded: None,
        }
    }
}

impl Stage {
    pub fn picture(&self) -> Rect {
        self.panes[0]
    }

    /// Each picture's corner and size, in pixels.
    pub fn panes(&self) -> [[Vec2; 2]; 2] {
        let pixels = |at: Pos2| (Vec2::new(at.x, at.y) * self.pixels_per_point).round();
        self.panes.map(|pane| [pixels(pane.min), pixels(pane.max) - pixels(pane.min)])
    }

    pub fn size(&self) -> UVec2 {
        self.panes()[0][1].as_uvec2().max(UVec2::ONE)
    }

    pub fn has_handle_at(&self, pixel: Vec2) -> bool {
        self.claimed.iter().any(|it| it.contains(pos2(pixel.x, pixel.y) / self.pixels_per_point))
    }

    pub fn onion(&self) -> Option<&Onion> {
        self.onion.as_ref().filter(|_| !self.is_onion_hidden)
    }

    /// Returns whether it has drawn new skins of the object in `section`.
    pub fn update_onion(&mut self, player: &mut Player, section: Option<usize>) -> bool {
        let Some(section) = section.filter(|_| self.shows_onion) else {
            (self.onion, self.uploaded) = (None, None);
            return false;
        };
        self.is_onion_hidden = player.runtime.playback.turn_under_way(player.time).is_some();
        if self.is_onion_hidden
            || self.onion.as_ref().is_some_and(|it| it.is_current(player, section))
        {
            return false;
        }
        let drawn = Onion::draw(player, section).map(|onion| self.onion = Some(onion));
        self.shows_onion = drawn.is_ok();
        player.messages.report(drawn);
        true
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        [live, pinned]: [TextureId; 2],
        player: &Player,
        split: Split,
        has_panels: bool,
    ) {
        (self.room, self.pixels_per_point) =
            (ui.available_rect_before_wrap(), ui.pixels_per_point());
        self.claimed.clear();
        let split = player.pinned.as_ref().map(|_| split);
        let output = (self.shows_frame && has_panels).then(|| {
            let moment = player.runtime.playback.moment(player.time);
            scene::Render::read(&moment.values(), TableKind::Render.section(), None)
                .size
                .max(UVec2::ONE)
        });
        self.lay_out(split, output);
        self.scale =
            output.map_or(self.pixels_per_point, |size| self.size().x as f32 / size.x as f32);

        let live = self.onion_texture(ui).unwrap_or(live);
        let (painter, [b, a]) = (ui.painter(), self.panes);
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        if b != self.room {
            painter.rect_filled(self.room, 0, style::BACKDROP);
        }
        painter.image(live, b, whole, Color32::WHITE);
        if let Some(split) = split {
            let share = if split == Split::Wipe { self.wipe } else { 1.0 };
            let shown = a.with_max_x(a.lerp_inside(vec2(share, 0.0)).x);
            painter.with_clip_rect(shown).image(pinned, a, whole, Color32::WHITE);
            badge(ui, a.left_bottom() + vec2(10.0, -10.0), Align2::LEFT_BOTTOM, "A, pinned");
            badge(ui, b.right_bottom() - vec2(10.0, 10.0), Align2::RIGHT_BOTTOM, "B, live");
            if split == Split::Wipe {
                self.wipe_handle(ui, shown);
            }
        }
        if let Some(size) = output {
            for pane in [a, b] {
                painter.rect_stroke(pane, 0, (1.0, style::FAINT), StrokeKind::Outside);
            }
            let whose = if player.orbit.points().is_some() {
                "moved away; F goes back"
            } else {
                "the scene's camera"
            };
            let caption = format!("{} × {}, {whose}", size.x, size.y);
            painter.text(
                a.left_top() - vec2(0.0, 5.0),
                Align2::LEFT_BOTTOM,
                caption,
                style::small(),
                style::FAINT,
            );
        }
    }

    fn lay_out(&mut self, split: Option<Split>, output: Option<UVec2>) {
        let mut pane = self.room;
        if split == Some(Split::SideBySide) {
            pane.min.x = pane.center().x + 1.0;
        }
        if let Some(size) = output {
            let (room, size) = (
                pane.shrink(FRAME_MARGIN).size().max(vec2(1.0, 1.0)),
                vec2(size.x as f32, size.y as f32),
            );
            pane = Rect::from_center_size(pane.center(), size * (room / size).min_elem());
        }
        let pane = pane.round_to_pixels(self.pixels_per_point);
        let across =
            if split == Some(Split::SideBySide) { self.room.width() / 2.0 + 1.0 } else { 0.0 };
        self.panes =
            [pane, pane.translate(vec2(-across.round_to_pixels(self.pixels_per_point), 0.0))];
    }

    /// Only its knob takes the pointer, at the top, so that the pages under the line still turn.
    fn wipe_handle(&mut self, ui: &Ui, shown: Rect) {
        let knob = Rect::from_center_size(shown.right_top() + vec2(0.0, 22.0), vec2(30.0, 22.0));
        let response = ui.interact(knob, ui.scope_id().with("wipe"), Sense::drag());
        response.widget_info(|| egui::WidgetInfo::slider(true, self.wipe.into(), "Wipe line"));
        if let Some(at) =
            response.on_hover_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos()
        {
            self.wipe = egui::remap(at.x, self.panes[0].x_range(), 0.0..=1.0).clamp(0.02, 0.98);
        }
        ui.painter().vline(shown.right(), shown.y_range(), (1.5, style::BRIGHT));
        ui.painter().rect_filled(knob.shrink(2.0), 9, style::BRIGHT);
        ui.painter().text(
            knob.center(),
            Align2::CENTER_CENTER,
            "‹ ›",
            egui::FontId::proportional(15.0),
            style::WELL,
        );
        self.claimed.push(knob);
    }

    fn onion_texture(&mut self, ui: &Ui) -> Option<TextureId> {
        let image = self.onion()?.image.clone();
        self.uploaded.take_if(|(uploaded, _)| !Arc::ptr_eq(uploaded, &image));
        let upload = || (image.clone(), super::thumbnails::texture(ui.ctx(), &image));
        Some(self.uploaded.get_or_insert_with(upload).1.id())
    }
}

fn badge(ui: &Ui, at: Pos2, corner: Align2, text: &str) {
    let text = ui.painter().layout_no_wrap(text.into(), style::small(), style::BRIGHT);
    let place = corner.anchor_size(at, text.size() + vec2(14.0, 8.0));
    ui.painter().rect_filled(place, 5, style::WELL.gamma_multiply(0.85));
    ui.painter().galley(place.center() - text.size() / 2.0, text, style::BRIGHT);
}
