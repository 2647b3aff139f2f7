//! Handles in the picture: for an object's position, and for a card's curl line.

use egui::{Color32, CursorIcon, Pos2, Rect, Sense, Ui, vec2};
use glam::{Mat2, Vec2, Vec3};

use super::{outline::Selection, style, widgets::tidy};
use crate::{
    frame::Camera,
    param::{Kind, Layer, Origin, Slot, Value, Values},
    runtime::{Body, Object, SheetsNow, View},
    scene::Space,
    studio::player::Player,
};

const AXES: [(&str, Color32); 3] = [
    ("x", Color32::from_rgb(240, 100, 96)),
    ("y", Color32::from_rgb(120, 210, 100)),
    ("z", Color32::from_rgb(96, 160, 255)),
];
/// In points.
const ARM: f32 = 64.0;
const REACH: f32 = 10.0;

struct Handles<'a> {
    ui: &'a Ui,
    picture: Rect,
    camera: Camera,
    values: Values<'a>,
    object: &'a Object,
    instance: Option<u32>,
    view: View,
    claimed: Vec<Rect>,
    edit: Option<(Slot, Value)>,
}

/// Returns where they are.
pub fn show(ui: &Ui, picture: Rect, player: &mut Player, selection: &Selection) -> Vec<Rect> {
    let moment = player.runtime.playback.moment(player.time);
    let Some(object) = moment.project.object(selection.section(moment.project)) else {
        return Vec::new();
    };
    let (values, view) = (moment.values(), View { orbit: player.orbit.points(), ..player.view() });
    let is_sheet = matches!(object.body, Body::Sheets { .. });
    let instance =
        selection.instance.filter(|number| is_sheet && object.instances().contains(number));
    let space = if is_sheet {
        SheetsNow::new(&values, object, instance, view).sheet.space
    } else {
        Space::World
    };
    let camera = moment.camera(view, space);
    let mut handles = Handles {
        ui,
        picture,
        camera,
        values,
        object,
        instance,
        view,
        claimed: Vec::new(),
        edit: None,
    };
    handles.position(is_sheet, space);
    if is_sheet {
        handles.curl_line();
    }
    let Handles { claimed, edit, .. } = handles;
    if let Some((slot, value)) = edit {
        player.edit(|tweaks, project| tweaks.set(project, slot, value));
    }
    claimed
}

impl Handles<'_> {
    /// One of the object's values, if it is of this kind.
    fn numbers(&self, key: &str, kind: Kind) -> Option<(Slot, Vec3)> {
        let section = self.object.section;
        let slot = Slot {
            section,
            instance: self.instance,
            key: self.values.catalog.sections()[section].key(key)?,
        };
        let mut numbers = self.values.get(slot).numbers();
        let numbers =
            Vec3::from_array(std::array::from_fn(|_| numbers.next().unwrap_or_default() as f32));
        (self.values.catalog.param(slot).kind == kind).then_some((slot, numbers))
    }

    /// In points. What is behind the camera is nowhere.
    fn project(&self, point: Vec3) -> Vec2 {
        let is_ahead = (self.camera.clip_from_world * point.extend(1.0)).w > 0.0;
        let corner = Vec2::new(self.picture.left(), self.picture.top());
        if is_ahead {
            corner + self.camera.project(point) / self.ui.pixels_per_point()
        } else {
            Vec2::NAN
        }
    }

    fn on_sheet(&self, values: &Values, point: Vec3) -> Vec2 {
        let sheets = SheetsNow::new(values, self.object, self.instance, self.view);
        self.project(sheets.world_from_sheet(self.instance.unwrap_or(0)).transform_point3(point))
    }

    fn position(&mut self, is_sheet: bool, space: Space) {
        let Some((slot, now)) = self.numbers("position", Kind::Vector(3)) else { return };
        let place = |this: &Self, position: Vec3| {
            let moved = Layer::from([(slot, Value::vector(position.as_dvec3().to_array()))]);
            let values = this.values.clone().with(Origin::Tweak, &moved);
            if is_sheet { this.on_sheet(&values, Vec3::ZERO) } else { this.project(position) }
        };
        let (centre, mut moved) = (place(self, now), None);
        for (axis, (name, color)) in Vec3::AXES.into_iter().zip(AXES) {
            let slope = (place(self, now + 0.05 * axis) - centre) / 0.05;
            let Some(way) = slope.try_normalize().filter(|_| slope.length() > 0.5) else {
                continue;
            };
            self.line([centre, centre + ARM * way], color);
            if let Some(to) = self.knob(&format!("Move along {name}"), centre + ARM * way, color) {
                moved = Some(now + axis * (to - centre - ARM * way).dot(way) / slope.length());
            }
        }
        if let Some(to) = self.knob("Move", centre, style::BRIGHT) {
            let second = if space == Space::Screen { Vec3::Y } else { Vec3::Z };
            let shifted = |by: Vec2| now + by.x * Vec3::X + by.y * second;
            moved = solve(|by| place(self, shifted(by)), to).map(shifted);
        }
        if let Some(position) = moved {
            self.set(slot, &position.to_array());
        }
    }

    /// For any shader with a `point` and an `angle` in degrees, as seen from the sheet's front.
    fn curl_line(&mut self) {
        let Some(((point_slot, point), (angle_slot, angle))) = self
            .numbers("params.point", Kind::Vector(2))
            .zip(self.numbers("params.angle", Kind::Float))
        else {
            return;
        };
        let (point, heading) = (point.truncate(), Vec2::from_angle(angle.x.to_radians()));
        let place =
            |this: &Self, at: Vec2| this.on_sheet(&this.values, Vec3::new(at.x, 0.0, -at.y));
        let length = SheetsNow::new(&self.values, self.object, self.instance, self.view).size.x;
        let tip = point + 0.4 * length * heading;
        self.line(
            [-0.5, 0.5].map(|end| place(self, point + end * length * heading.perp())),
            style::UNSAVED,
        );
        self.line([place(self, point), place(self, tip)], style::ACCENT);
        if let Some(to) = self.knob("Curl point", place(self, point), style::UNSAVED)
            && let Some(by) = solve(|by| place(self, point + by), to)
        {
            self.set(point_slot, &(point + by).to_array());
        }
        if let Some(to) = self.knob("Curl angle", place(self, tip), style::ACCENT)
            && let Some(by) = solve(|by| place(self, tip + by), to)
        {
            self.set(
                angle_slot,
                &[(angle.x + heading.angle_to(tip + by - point).to_degrees()).round()],
            );
        }
    }

    fn set(&mut self, slot: Slot, numbers: &[f32]) {
        let value = match numbers {
            [single] => Value::Number(tidy((*single).into())),
            _ => Value::vector(numbers.iter().map(|it| tidy((*it).into()))),
        };
        let accepted = self.values.catalog.param(slot).kind.accept(value).ok();
        self.edit =
            accepted.filter(|value| value != self.values.get(slot)).map(|value| (slot, value));
    }

    fn line(&self, ends: [Vec2; 2], color: Color32) {
        if ends.iter().all(|end| end.is_finite()) {
            let (painter, ends) =
                (self.ui.painter_at(self.picture), ends.map(|end| Pos2::new(end.x, end.y)));
            painter.line_segment(ends, (4.0, Color32::from_black_alpha(90)));
            painter.line_segment(ends, (2.0, color));
        }
    }

    /// Returns where it is being dragged to.
    fn knob(&mut self, name: &str, at: Vec2, color: Color32) -> Option<Vec2> {
        let at = Some(Pos2::new(at.x, at.y)).filter(|at| self.picture.contains(*at))?;
        let place = Rect::from_center_size(at, vec2(2.0 * REACH, 2.0 * REACH));
        let response = self.ui.interact(place, self.ui.scope_id().with(name), Sense::drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
        self.claimed.push(place);
        let radius = if response.hovered() || response.dragged() { 7.0 } else { 5.5 };
        self.ui.painter().circle(at, radius, color, (1.5, Color32::from_black_alpha(160)));
        let has_moved = response.drag_delta() != egui::Vec2::ZERO;
        let to = response
            .on_hover_cursor(CursorIcon::Grab)
            .interact_pointer_pos()
            .filter(|_| has_moved)?;
        let to = self.picture.shrink(1.0).clamp(to);
        Some(Vec2::new(to.x, to.y))
    }
}

/// The shift at which `place` gives `goal`, by Newton's method.
fn solve(place: impl Fn(Vec2) -> Vec2, goal: Vec2) -> Option<Vec2> {
    const NUDGE: f32 = 0.05;
    let improve = |shift: Vec2, _| {
        let [x, y] = Vec2::AXES.map(|axis| (place(shift + NUDGE * axis) - place(shift)) / NUDGE);
        shift + Mat2::from_cols(x, y).inverse() * (goal - place(shift))
    };
    Some((0..4).fold(Vec2::ZERO, improve)).filter(|shift| place(*shift).distance(goal) < 1.0)
}
