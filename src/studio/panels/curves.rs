//! The curves of a turn, of which the progress can be dragged, and how the last turn went.

use egui::{CursorIcon, Rect, Response, RichText, Sense, Ui, vec2};

use super::{
    icons::{self, Icon},
    outline::Selection,
    plot::Plot,
    style,
    timeline::Timeline,
    widgets::{heading, tidy},
};
use crate::{
    curve::{Controls, Curve},
    param::{Slot, Value},
    runtime::Object,
    studio::player::Player,
};

const USUAL_BEZIER: [f64; 4] = [0.4, 0.0, 0.2, 1.0];
/// The least time between two keyframes.
const GAP: f64 = 0.01;

pub fn show(ui: &mut Ui, player: &mut Player, selection: &Selection, timeline: &Timeline) {
    let project = player.runtime.playback.project.clone();
    let key_of = |section: usize| project.catalog.sections()[section].key("turn_curve");
    let turning = selection.or_first(&project, |object: &Object| key_of(object.section).is_some());
    if let Some((section, key)) = turning.and_then(|section| Some((section, key_of(section)?))) {
        let turn = player.runtime.playback.turn_under_way(player.time);
        let phase = turn.filter(|turn| turn.section == section).and_then(|turn| turn.phase);
        let curves = project.script.turn_curves(section);
        progress(ui, player, Slot { section, instance: None, key }, &curves.progress, phase);
        last_turn(ui, player);
        for (key, curve) in &curves.params {
            let name =
                project.catalog.sections()[section].params[*key].name.trim_start_matches("params.");
            heading(ui, &format!("{name}, through a turn"));
            Plot::of(ui, &format!("Curve of {name}"), curve, phase);
        }
    } else {
        ui.weak("Nothing in this scene turns.");
    }
    if let Some((step, phase)) = timeline.easing_at(selection.section(&project), player.time)
        && let Some(easing) = &step.easing
    {
        heading(ui, &format!("Easing of {}", step.name));
        Plot::of(ui, "Easing", easing, Some(phase));
    }
}

fn progress(ui: &mut Ui, player: &mut Player, slot: Slot, curve: &Curve, phase: Option<f64>) {
    let project = player.runtime.project();
    let address = project.catalog.address(slot);
    let (mark, source) = style::of_origin(project.script.curve_origin(slot.section));
    let (mut edited, mut is_reset) = (None, false);
    let controls = curve.controls.as_deref();
    ui.horizontal(|ui| {
        let title = ui.label(RichText::new("Turn").color(style::BRIGHT));
        ui.painter().circle_filled(title.rect.right_center() + vec2(7.0, 0.0), 2.5, mark);
        title.on_hover_text(format!("Progress against time.\n{address}\nFrom {source}."));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let is_keyed = matches!(controls, Some(Controls::Keyframes(_)));
            if ui.selectable_label(is_keyed, "Keyframes").clicked() && !is_keyed {
                let times = (0..=4).map(|key| f64::from(key) / 4.0);
                edited =
                    Some(Controls::Keyframes(times.map(|it| (it, tidy(curve.at(it)))).collect()));
            }
            let is_bezier = controls.is_some() && !is_keyed;
            if ui.selectable_label(is_bezier, "Bezier").clicked() && !is_bezier {
                edited = Some(Controls::Bezier(USUAL_BEZIER));
            }
            is_reset = player.tweaks.has(&address)
                && icons::button(ui, Icon::Undo, "Reset the curve", false).clicked();
        });
    });
    let plot = Plot::new(ui, "Turn curve", 190.0, [0.0, 1.0], 0.12);
    plot.curve(ui, curve, phase, style::ACCENT);
    let (dragged, hint) = match controls {
        Some(Controls::Bezier(points)) => (bezier(ui, &plot, *points), "Drag the two handles."),
        Some(Controls::Keyframes(keys)) => {
            (keyframes(ui, &plot, keys), "Double-click adds a key. Right-click removes one.")
        }
        None => (None, "A formula in the script. Choose a kind to drag it."),
    };
    ui.label(RichText::new(hint).small().weak());
    if is_reset {
        player.edit(|tweaks, _| tweaks.clear(&address));
    } else if let Some(new) = edited.or(dragged).filter(|new| Some(new) != controls) {
        player.edit(|tweaks, project| tweaks.set(project, slot, Value::from(&new)));
    }
}

fn bezier(ui: &Ui, plot: &Plot, mut points: [f64; 4]) -> Option<Controls> {
    for (index, [x, y]) in points.as_chunks_mut().0.iter_mut().enumerate() {
        ui.painter().line_segment(
            [plot.at(index as f64, index as f64), plot.at(*x, *y)],
            (1.0, style::FAINT),
        );
        (*x, *y) = point(ui, plot, index, (*x, *y)).1;
    }
    Some(Controls::Bezier(points))
}

fn keyframes(ui: &Ui, plot: &Plot, before: &[(f64, f64)]) -> Option<Controls> {
    let (mut keys, mut removed) = (before.to_vec(), None);
    for (index, key) in keys.iter_mut().enumerate() {
        let (response, (x, y)) = point(ui, plot, index, *key);
        let earliest = index.checked_sub(1).map_or(0.0, |it| before[it].0 + GAP);
        let latest = before.get(index + 1).map_or(1.0, |next| next.0 - GAP);
        if response.dragged() && earliest <= latest {
            *key = (tidy(x.clamp(earliest, latest)), y.clamp(0.0, 1.0));
        }
        removed = removed.or((response.secondary_clicked() && before.len() > 2).then_some(index));
    }
    removed.map(|index| keys.remove(index));
    if let Some(at) =
        plot.response.interact_pointer_pos().filter(|_| plot.response.double_clicked())
    {
        let (x, y) = plot.value_at(at);
        if keys.iter().all(|key| (key.0 - x).abs() >= GAP) {
            keys.insert(keys.partition_point(|key| key.0 < x), (tidy(x), tidy(y.clamp(0.0, 1.0))));
        }
    }
    Some(Controls::Keyframes(keys))
}

/// Also returns where it is now.
fn point(ui: &Ui, plot: &Plot, index: usize, (x, y): (f64, f64)) -> (Response, (f64, f64)) {
    let at = plot.response.rect.shrink(4.0).clamp(plot.at(x, y));
    let place = Rect::from_center_size(at, vec2(18.0, 18.0));
    let response = ui.interact(place, plot.response.id.with(index), Sense::click_and_drag());
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Point {}", index + 1))
    });
    let radius = if response.hovered() || response.dragged() { 6.0 } else { 4.5 };
    ui.painter().circle(at, radius, style::WELL, (1.8, style::BRIGHT));
    let to =
        response.interact_pointer_pos().filter(|_| response.dragged()).map(|to| plot.value_at(to));
    (response.on_hover_cursor(CursorIcon::Grab), to.map_or((x, y), |(x, y)| (tidy(x), tidy(y))))
}

fn last_turn(ui: &mut Ui, player: &Player) {
    let (trace, times) = (&player.trace, player.trace.times());
    if trace.progress.len() < 2 {
        heading(ui, "Last turn");
        ui.label(RichText::new("Turn a page to see its progress and its speed.").small().weak());
        return;
    }
    heading(ui, &format!("Last turn, {:.2} s", times.end - times.start));
    let speeds = trace.speeds();
    let fastest = speeds.iter().copied().fold(1e-6, f64::max);
    let plot = Plot::new(ui, "Last turn's plot", 110.0, [0.0, 1.0], 0.0);
    plot.line(ui, &speeds.iter().map(|speed| speed / fastest).collect::<Vec<_>>(), style::UNSAVED);
    plot.line(ui, &trace.progress, style::ACCENT);
    if times.contains(&player.time) {
        let share = (player.time - times.start) / (times.end - times.start);
        plot.dot(
            ui,
            share,
            trace.progress[(share * (trace.progress.len() - 1) as f64).round() as usize],
        );
    }
    ui.horizontal(|ui| {
        ui.label(RichText::new("progress").small().color(style::ACCENT));
        ui.label(
            RichText::new(format!("speed, up to {fastest:.1} a second"))
                .small()
                .color(style::UNSAVED),
        );
    });
}
