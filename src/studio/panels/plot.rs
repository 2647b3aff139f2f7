//! A small plot, with x from 0 to 1.

use egui::{
    Align2, Color32, Pos2, Rect, Response, Sense, Stroke, Ui, emath::RectTransform, pos2, vec2,
};

use super::style;
use crate::curve::Curve;

const SAMPLES: u32 = 96;

pub struct Plot {
    pub response: Response,
    to_screen: RectTransform,
}

impl Plot {
    /// `marks` are the lowest and highest values that have a line. There is room for `margin` beyond each.
    pub fn new(ui: &mut Ui, name: &str, height: f32, marks: [f64; 2], margin: f32) -> Self {
        let (place, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, name));
        let [low, high] = [marks[0] as f32, marks[1].max(marks[0] + 1e-3) as f32];
        let shown = Rect::from_min_max(pos2(0.0, high + margin), pos2(1.0, low - margin));
        let plot = Self {
            response,
            to_screen: RectTransform::from_to(shown, place.shrink2(vec2(12.0, 10.0))),
        };
        ui.painter().rect_filled(place, 5, style::WELL);
        for mark in marks {
            ui.painter()
                .line_segment([plot.at(0.0, mark), plot.at(1.0, mark)], (1.0, style::CONTROL));
        }
        for (x, mark, corner) in
            [(1.0, marks[0], Align2::RIGHT_BOTTOM), (0.0, marks[1], Align2::LEFT_TOP)]
        {
            let label = ((mark * 100.0).round() / 100.0).to_string();
            ui.painter().text(plot.at(x, mark), corner, label, style::small(), style::FAINT);
        }
        plot
    }

    /// Of a curve, scaled to fit.
    pub fn of(ui: &mut Ui, name: &str, curve: &Curve, phase: Option<f64>) {
        let values =
            || (0..=SAMPLES).map(|sample| curve.at(f64::from(sample) / f64::from(SAMPLES)));
        let marks = [values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max)];
        Self::new(ui, name, 84.0, marks, 0.0).curve(ui, curve, phase, style::SCRIPTED);
    }

    pub fn at(&self, x: f64, y: f64) -> Pos2 {
        self.to_screen * pos2(x as f32, y as f32)
    }

    pub fn value_at(&self, point: Pos2) -> (f64, f64) {
        let value = self.to_screen.inverse() * self.to_screen.to().clamp(point);
        (value.x.into(), value.y.into())
    }

    pub fn curve(&self, ui: &Ui, curve: &Curve, phase: Option<f64>, color: Color32) {
        let values: Vec<f64> =
            (0..=SAMPLES).map(|it| curve.at(f64::from(it) / f64::from(SAMPLES))).collect();
        self.line(ui, &values, color);
        if let Some(phase) = phase {
            self.dot(ui, phase, curve.at(phase));
        }
    }

    /// Through values at equal steps.
    pub fn line(&self, ui: &Ui, values: &[f64], color: Color32) {
        let last = (values.len().max(2) - 1) as f64;
        let points = values.iter().enumerate().step_by(values.len() / 300 + 1);
        let points = points.map(|(index, value)| self.at(index as f64 / last, *value));
        ui.painter_at(self.response.rect).line(points.collect(), Stroke::new(1.8, color));
    }

    /// The playhead.
    pub fn dot(&self, ui: &Ui, x: f64, y: f64) {
        let painter = ui.painter_at(self.response.rect);
        painter.vline(self.at(x, y).x, self.response.rect.y_range(), (1.0, style::LINE));
        painter.circle_filled(self.at(x, y), 4.0, style::BRIGHT);
    }
}
