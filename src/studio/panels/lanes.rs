//! The script's steps as bars under the timeline, in as many lanes as they need.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap},
    ops::Range,
};

use egui::{Align2, Rect, ScrollArea, Sense, Ui, scroll_area::ScrollSource, vec2};

use super::style;
use crate::script::{Script, Step};

const LANE: f32 = 16.0;
/// More are scrolled to. Half a lane shows that there are more.
const MAX_SHOWN: f32 = 6.5;
/// Steps of one name that are nearer than this share of the timeline show as one.
const RESOLUTION: f64 = 1.0 / 150.0;

#[derive(Default)]
pub struct Lanes(Vec<Vec<Step>>);

impl Lanes {
    /// Each step takes the top lane that is free.
    pub fn of(script: &Script) -> Self {
        let gap = script.duration() * RESOLUTION;
        let mut lanes: Vec<Vec<Step>> = Vec::new();
        let (mut busy, mut free) = (BinaryHeap::new(), BinaryHeap::new());
        let mut shown_until = HashMap::new();
        for step in script.steps().into_iter().filter(|_| gap > 0.0) {
            let start = nanoseconds(step.start) + 1;
            let until = shown_until.entry((step.section, step.name.clone())).or_insert(0);
            if step.seconds < gap && start < *until {
                continue;
            }
            *until = nanoseconds(step.start + gap);
            while let Some(&Reverse((end, lane))) = busy.peek()
                && end <= start
            {
                busy.pop();
                free.push(Reverse(lane));
            }
            let lane = free.pop().map_or(lanes.len(), |Reverse(lane)| lane);
            busy.push(Reverse((nanoseconds(step.start + step.seconds.max(gap)), lane)));
            match lanes.get_mut(lane) {
                Some(steps) => steps.push(step),
                None => lanes.push(vec![step]),
            }
        }
        Self(lanes)
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> + Clone {
        self.0.iter().flatten()
    }

    pub fn height(&self) -> f32 {
        LANE * (self.0.len() as f32).min(MAX_SHOWN)
    }

    /// Shows the steps that touch `times`. The scroll bar is at the right of `ui`.
    pub fn show(&self, ui: &mut Ui, times: Range<f64>, x_of: impl Fn(f64) -> f32) {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        let area = ScrollArea::vertical().min_scrolled_height(0.0).auto_shrink(false);
        let area = area.scroll_source(ScrollSource::SCROLL_BAR | ScrollSource::MOUSE_WHEEL);
        area.show_rows(ui, LANE, self.0.len(), |ui, lanes| {
            for steps in &self.0[lanes] {
                let (lane, place) = ui.allocate_space(vec2(ui.available_width(), LANE));
                for (index, step) in steps.iter().enumerate() {
                    let end = step.start + step.seconds;
                    if step.start <= times.end && end >= times.start {
                        let across =
                            x_of(step.start)..=(x_of(end) - 1.0).max(x_of(step.start) + 2.0);
                        let down = place.top()..=place.bottom() - 2.0;
                        bar(ui, lane.with(index), Rect::from_x_y_ranges(across, down), step);
                    }
                }
            }
        });
    }
}

fn bar(ui: &Ui, id: egui::Id, place: Rect, step: &Step) {
    ui.painter().rect_filled(place, 3, style::SCRIPTED.gamma_multiply(0.3));
    if place.width() > 28.0 {
        ui.painter().with_clip_rect(place).text(
            place.left_center() + vec2(4.0, 0.0),
            Align2::LEFT_CENTER,
            step.name.rsplit('.').next().unwrap_or_default(),
            style::small(),
            style::TEXT,
        );
    }
    let about = format!("{}: {:.2} s from {:.2} s", step.name, step.seconds, step.start);
    let bar = ui.interact(place, id, Sense::hover());
    bar.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &about));
    bar.on_hover_text_at_pointer(about);
}

/// Whole numbers can be kept in order in a heap.
fn nanoseconds(seconds: f64) -> u128 {
    (seconds * 1e9).round() as u128
}
