//! Play, pause, step, scrub and loop, over the script's steps and markers.

use std::{ops::Range, sync::Arc};

use egui::{Align2, CursorIcon, DragValue, Layout, Rangef, Rect, Sense, Ui, UiBuilder, pos2, vec2};

use super::{
    Wish,
    icons::{self, Icon},
    lanes::Lanes,
    style,
};
use crate::{
    runtime::STEP,
    script::{Script, Step},
    studio::{Command, player::Player},
};

/// Seconds that it shows at a time of a scene that never rests.
const PAGE: f64 = 10.0;
const RULER: f32 = 22.0;
/// The room for the time, to the right of the track.
const CLOCK: f32 = 76.0;

#[derive(Default)]
pub struct Timeline {
    /// The times that it shows: a loop, the script's steps, or else the last turn.
    pub span: Range<f64>,
    lanes: Lanes,
    script: Option<Arc<Script>>,
}

impl Timeline {
    pub fn end(&self) -> f64 {
        self.span.end
    }

    pub fn height(&self) -> f32 {
        RULER + self.lanes.height()
    }

    /// The last step with an easing that has begun in a section, and how far through it is.
    pub fn easing_at(&self, section: usize, time: f64) -> Option<(&Step, f64)> {
        let time = time - self.lap(time);
        let eased =
            self.lanes.steps().filter(|it| it.section == Some(section) && it.easing.is_some());
        let by_start = |a: &&Step, b: &&Step| a.start.total_cmp(&b.start);
        let begun = eased.clone().filter(|step| step.start <= time).max_by(by_start);
        let step = begun.or_else(|| eased.min_by(by_start))?;
        Some((step, ((time - step.start) / step.seconds.max(STEP)).clamp(0.0, 1.0)))
    }

    /// When the lap that `time` is in began.
    fn lap(&self, time: f64) -> f64 {
        let length = self.script.as_ref().filter(|script| script.repeats()).map(|it| it.duration());
        length.map_or(0.0, |length| (time / length).floor() * length)
    }

    pub fn follow(&mut self, player: &mut Player) {
        let script = &player.runtime.playback.project.script;
        if self.script.as_ref().is_none_or(|known| !Arc::ptr_eq(known, script)) {
            // A loop to the end of the script goes on taking in what is added there.
            if let (Some(old), Some(range)) = (&self.script, &mut player.looping)
                && range.end == old.duration()
                && range.start < script.duration()
            {
                range.end = script.duration();
            }
            (self.lanes, self.script) = (Lanes::of(script), Some(script.clone()));
        }
        let (length, turn, lap) = (script.duration(), player.trace.times(), self.lap(player.time));
        let is_past_script = !script.repeats() && player.time > length && turn.start > length;
        let playback = &player.runtime.playback;
        let is_endless =
            script.has_update(&playback.state.script) || playback.is_flowing(player.time);
        self.span = match &player.looping {
            Some(range) if self.span.start <= range.start && range.end <= self.span.end => return,
            Some(range) => range.start..range.end.max(range.start + STEP),
            None if !player.is_playing
                && (self.span.start..=self.span.end).contains(&player.time) =>
            {
                return;
            }
            None if is_endless && !script.repeats() && player.time >= length => {
                let start = (player.time / PAGE).floor() * PAGE;
                start..start + PAGE
            }
            None if is_past_script => {
                (turn.start - 0.2).max(0.0)..(turn.end + 0.2).max(turn.start + 1.3)
            }
            None => lap..lap + if length > 0.0 { length } else { 1.5 },
        };
    }

    pub fn show(&self, ui: &mut Ui, player: &mut Player, wishes: &mut Vec<Wish>) {
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for (command, icon, is_on) in [
                (Command::Restart, Icon::Restart, false),
                (Command::StepBack, Icon::StepBack, false),
                (Command::Play, if player.is_playing { Icon::Pause } else { Icon::Play }, false),
                (Command::StepOn, Icon::StepOn, false),
                (Command::Loop, Icon::Loop, player.looping.is_some()),
                (Command::Record, Icon::Record, player.is_recording()),
            ] {
                icons::runs(
                    icons::button(ui, icon, command.describe().name, is_on),
                    command,
                    wishes,
                );
            }
            let speed = DragValue::new(&mut player.speed)
                .range(0.02..=4.0)
                .speed(0.01)
                .max_decimals(2)
                .suffix("×");
            ui.add_sized([52.0, 21.0], speed)
                .accessible_name("Speed")
                .on_hover_text("Speed: drag it down for slow motion");
            ui.add_space(10.0);
            let size = vec2(ui.available_width().max(120.0), self.height());
            let (place, _) = ui.allocate_exact_size(size, Sense::hover());
            let clock = format!("{:.2} s", player.time.min(self.span.end));
            ui.painter().text(
                place.right_top() + vec2(-4.0, RULER / 2.0),
                Align2::RIGHT_CENTER,
                clock,
                egui::FontId::monospace(12.0),
                style::TEXT,
            );
            self.track(ui, place.with_max_x(place.right() - CLOCK), player);
        });
        if player.is_playing && player.time < self.span.end {
            ui.request_repaint_after_secs(0.1);
        }
    }

    fn track(&self, ui: &mut Ui, place: Rect, player: &mut Player) {
        let (span, painter) = (self.span.clone(), ui.painter_at(place.expand(6.0)));
        let x_of = |time: f64| {
            place.left()
                + place.width()
                    * ((time - span.start) / (span.end - span.start)).clamp(0.0, 1.0) as f32
        };
        let time_of = |x: f32| {
            egui::remap_clamp(
                f64::from(x),
                place.left().into()..=place.right().into(),
                span.start..=span.end,
            )
        };
        let track = ui.interact(place, ui.scope_id().with("track"), Sense::click_and_drag());
        track.widget_info(|| egui::WidgetInfo::slider(true, player.time, "Playhead"));
        painter.rect_filled(place, 4, style::WELL);
        if let Some(range) = &player.looping {
            let looped =
                Rect::from_x_y_ranges(x_of(range.start)..=x_of(range.end), place.y_range());
            painter.rect_filled(looped, 4, style::SELECTED.gamma_multiply(0.4));
        }
        let tick = tick_length((span.end - span.start) * 70.0 / f64::from(place.width()));
        for time in ((span.start / tick).ceil() as u64..)
            .map(|it| it as f64 * tick)
            .take_while(|it| x_of(*it) < place.right() - 30.0)
        {
            painter.vline(
                x_of(time),
                Rangef::new(place.top() + 6.0, place.top() + RULER - 6.0),
                (1.0, style::LINE),
            );
            let label = (time as f32).to_string();
            painter.text(
                pos2(x_of(time) + 4.0, place.top() + RULER / 2.0),
                Align2::LEFT_CENTER,
                label,
                style::small(),
                style::FAINT,
            );
        }

        let lap = self.lap(span.start + STEP);
        let below = place.with_min_y(place.top() + RULER).with_max_x(place.right() + CLOCK / 4.0);
        let mut below = ui.new_child(UiBuilder::new().max_rect(below).layout(Layout::default()));
        self.lanes.show(&mut below, span.start - lap..span.end - lap, |time| x_of(lap + time));
        if let Some(at) = track.interact_pointer_pos() {
            player.scrub(time_of(at.x));
        }
        if let Some(time) = self.markers(ui, place, |time| x_of(lap + time)) {
            player.seek(lap + time);
        }

        if let Some(range) = &mut player.looping {
            let limits = [span.start..=range.end - STEP, range.start + STEP..=span.end];
            for ((name, end), limits) in
                [("Loop start", &mut range.start), ("Loop end", &mut range.end)]
                    .into_iter()
                    .zip(limits)
            {
                let grip =
                    Rect::from_x_y_ranges(Rangef::point(x_of(*end)).expand(5.0), place.y_range());
                painter.rect_filled(grip.shrink2(vec2(3.0, 0.0)), 2, style::ACCENT);
                let grip = ui.interact(grip, ui.scope_id().with(name), Sense::drag());
                grip.widget_info(|| egui::WidgetInfo::slider(true, *end, name));
                let to = grip.on_hover_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos();
                *end = to.map_or(*end, |to| time_of(to.x).min(*limits.end()).max(*limits.start()));
            }
        }
        painter.vline(x_of(player.time), place.y_range().expand(2.0), (2.0, style::BRIGHT));
    }

    /// Returns the time of one that is clicked.
    fn markers(&self, ui: &Ui, place: Rect, x_of: impl Fn(f64) -> f32) -> Option<f64> {
        let (mut clicked, mut free_from) = (None, f32::MIN);
        let markers = self.script.as_ref()?.markers();
        for (index, marker) in markers.iter().enumerate() {
            let left = x_of(marker.time);
            if left < free_from || (left == place.left() && x_of(marker.time + STEP) == left) {
                continue;
            }
            let name =
                ui.painter().layout_no_wrap(marker.name.clone(), style::small(), style::UNSAVED);
            let next = markers.get(index + 1).map_or(place.right(), |next| x_of(next.time));
            let width = (name.size().x + 10.0).min(next - left).max(8.0);
            let flag = Rect::from_min_size(pos2(left, place.top() + 3.0), vec2(width, RULER - 6.0));
            ui.painter().rect_filled(flag, 2, style::CONTROL);
            ui.painter().vline(left, flag.y_range(), (2.0, style::UNSAVED));
            ui.painter_at(flag).galley(
                flag.left_center() + vec2(5.0, -name.size().y / 2.0),
                name,
                style::UNSAVED,
            );
            let button = ui.interact(flag, ui.scope_id().with(("marker", index)), Sense::click());
            button
                .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &marker.name));
            clicked =
                clicked.or(button.on_hover_text(&marker.name).clicked().then_some(marker.time));
            free_from = flag.right() - 0.5;
        }
        clicked
    }
}

/// The least of 1, 2 or 5 times a power of ten that is at least `seconds`.
fn tick_length(seconds: f64) -> f64 {
    let power = 10_f64.powf(seconds.max(0.01).log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|it| it * power)
        .find(|it| *it >= seconds)
        .unwrap_or(10.0 * power)
}
