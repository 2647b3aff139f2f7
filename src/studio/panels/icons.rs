//! Buttons for commands. Their icons are drawn, so they are sharp at any scale.

use std::f32::consts::PI;

use egui::{Button, Color32, Painter, Pos2, Response, Shape, Stroke, Ui, Vec2, vec2};

use super::{Wish, style};
use crate::studio::Command;

#[derive(Clone, Copy)]
pub enum Icon {
    Play,
    Pause,
    StepBack,
    StepOn,
    Restart,
    Loop,
    Record,
    Undo,
    Redo,
}

pub fn button(ui: &mut Ui, icon: Icon, name: &str, is_on: bool) -> Response {
    let size = Vec2::splat(ui.spacing().interact_size.y);
    let button = Button::new(()).selected(is_on).frame_when_inactive(is_on).small().min_size(size);
    let response = ui.add_sized(size, button).accessible_name(name);
    let color = match icon {
        Icon::Record => style::ERROR,
        _ => ui.style().interact(&response).text_color(),
    };
    draw(ui.painter(), icon, response.rect.center(), color);
    response
}

/// Gives a button its command, with the tooltip and the key.
pub fn runs(button: Response, command: Command, wishes: &mut Vec<Wish>) {
    let about = command.describe();
    let button = button.on_hover_ui(|ui| {
        ui.label(about.help);
        about.keys.first().map(|key| ui.weak(*key));
    });
    wishes.extend(button.clicked().then_some(Wish::Run(command)));
}

fn draw(painter: &Painter, icon: Icon, centre: Pos2, color: Color32) {
    let flip = if matches!(icon, Icon::StepBack | Icon::Restart | Icon::Redo) { -1.0 } else { 1.0 };
    let at = |x: f32, y: f32| centre + vec2(flip * x, y);
    let solid = |points: &[(f32, f32)]| {
        let points = points.iter().map(|(x, y)| at(*x, *y)).collect();
        painter.add(Shape::convex_polygon(points, color, Stroke::NONE));
    };
    let bar =
        |x: f32, width: f32| _ = painter.line_segment([at(x, -5.0), at(x, 5.0)], (width, color));
    let arc = |from: f32, to: f32| {
        let along =
            (0..=16).map(|step| Vec2::angled(PI * (from + (to - from) * step as f32 / 16.0)) * 5.0);
        painter
            .line(along.map(|point| at(point.x, point.y + 0.5)).collect(), Stroke::new(1.4, color));
    };
    match icon {
        Icon::Play => solid(&[(-3.5, -5.5), (5.5, 0.0), (-3.5, 5.5)]),
        Icon::Pause => [-2.5, 2.5].into_iter().for_each(|x| bar(x, 3.0)),
        Icon::StepBack | Icon::StepOn => {
            _ = painter
                .line(vec![at(-2.0, -4.5), at(2.5, 0.0), at(-2.0, 4.5)], Stroke::new(1.6, color))
        }
        Icon::Restart => {
            solid(&[(-4.5, -5.0), (3.0, 0.0), (-4.5, 5.0)]);
            bar(4.0, 2.0);
        }
        Icon::Record => _ = painter.circle_filled(centre, 4.5, color),
        Icon::Loop => {
            arc(1.1, 1.85);
            arc(0.1, 0.85);
            solid(&[(6.5, -4.5), (6.0, 0.5), (1.8, -1.5)]);
            solid(&[(-6.5, 5.5), (-6.0, 0.5), (-1.8, 2.5)]);
        }
        Icon::Undo | Icon::Redo => {
            arc(-0.8, 0.6);
            solid(&[(-6.0, -5.0), (-1.0, -0.5), (-6.0, 0.0)]);
        }
    }
}
