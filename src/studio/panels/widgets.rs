//! The widget for each kind of value. Each fills the width that it is given.

use egui::{ComboBox, DragValue, Label, RichText, Sense, Slider, SliderClamping, Ui, vec2};

use super::style;
use crate::{
    param::{Kind, Param, Value},
    studio::written::{hex, srgb_bytes},
};

const NUMBER_WIDTH: f32 = 50.0;

/// Returns the new value, if the user has changed it.
pub fn edit(ui: &mut Ui, param: &Param, value: &Value) -> Option<Value> {
    let mut numbers: Vec<f64> = value.numbers().collect();
    ui.spacing_mut().button_padding.x = 3.0;
    match (&param.kind, value) {
        (Kind::Vector(_) | Kind::Float | Kind::Integer { .. } | Kind::Switch, Value::Unset) => {
            let button =
                egui::Button::new(RichText::new("automatic").weak()).frame_when_inactive(false);
            ui.add(button).on_hover_text("Click to set it").clicked().then(|| first_value(param))
        }
        (Kind::Float | Kind::Integer { .. }, Value::Number(_)) => {
            number(ui, param, &mut numbers[0]).then(|| Value::Number(numbers[0]))
        }
        (Kind::Vector(length), _) => {
            ui.spacing_mut().item_spacing.x = 3.0;
            let size = [(ui.available_width() + 3.0) / *length as f32 - 3.0, ui.available_height()];
            let mut changed = false;
            for number in &mut numbers {
                changed |= ui.add_sized(size, dragged(param, number).max_decimals(2)).changed();
            }
            changed.then(|| Value::vector(numbers))
        }
        (Kind::Color(_), _) => color(ui, value, ui.available_width()),
        (Kind::List(item), Value::List(colors)) if matches!(**item, Kind::Color(_)) => {
            let gap = ui.spacing().item_spacing.x;
            let width = ((ui.available_width() + gap) / colors.len() as f32 - gap).max(8.0);
            let each =
                colors.iter().map(|old| color(ui, old, width).unwrap_or_else(|| old.clone()));
            Some(Value::List(each.collect())).filter(|new| new != value)
        }
        (Kind::Switch, Value::Switch(on)) => {
            let mut on = *on;
            ui.checkbox(&mut on, ()).changed().then_some(Value::Switch(on))
        }
        (Kind::Choice(choices), Value::Text(now)) => {
            choose(ui, now, || choices.iter().map(ToString::to_string).collect()).map(Value::Text)
        }
        _ => {
            let names: Vec<&str> = value
                .items()
                .iter()
                .flat_map(Value::items)
                .take(3)
                .filter_map(Value::text)
                .collect();
            let text = if names.is_empty() { "none".into() } else { names.join(", ") };
            ui.add(Label::new(RichText::new(text).weak()).truncate());
            None
        }
    }
}

/// Where a value that was automatic starts.
fn first_value(param: &Param) -> Value {
    match (&param.kind, param.range) {
        (Kind::Switch, _) => Value::Switch(true),
        (_, Some((min, max))) => Value::Number((min + (max - min) / 8.0).ceil()),
        (Kind::Integer { .. }, _) => Value::Number(100.0),
        _ => Value::Number(if param.name == "grid" { 32.0 } else { 2.0 }),
    }
}

fn color(ui: &mut Ui, value: &Value, width: f32) -> Option<Value> {
    let mut bytes = srgb_bytes(value);
    ui.spacing_mut().interact_size = vec2(width, 15.0);
    let response = match bytes.first_chunk_mut() {
        Some(with_alpha) => ui.color_edit_button_srgba_unmultiplied(with_alpha),
        None => ui.color_edit_button_srgb(bytes.first_chunk_mut()?),
    };
    response.changed().then(|| hex(&bytes))
}

/// `choices` is asked once each time the list opens.
pub fn choose(ui: &mut Ui, now: &str, choices: impl FnOnce() -> Vec<String>) -> Option<String> {
    ui.spacing_mut().button_padding.x = 6.0;
    let (id, mut chosen) = (ui.scope_id().with("choices"), None);
    let shown = now.rsplit('/').next().unwrap_or(now);
    let list = ComboBox::from_id_salt("choice")
        .width(ui.available_width())
        .truncate()
        .selected_text(shown);
    let opened = list.show_ui(ui, |ui| {
        let known = ui.data(|data| data.get_temp::<Vec<String>>(id)).unwrap_or_else(choices);
        for choice in
            known.iter().filter(|choice| ui.selectable_label(*choice == now, *choice).clicked())
        {
            chosen = Some(choice.clone());
        }
        ui.data_mut(|data| data.insert_temp(id, known));
    });
    if opened.inner.is_none() {
        ui.data_mut(|data| data.remove::<Vec<String>>(id));
    }
    chosen.filter(|chosen| chosen != now)
}

fn number(ui: &mut Ui, param: &Param, number: &mut f64) -> bool {
    let is_whole = matches!(param.kind, Kind::Integer { .. });
    let mut changed = false;
    if let Some((min, max)) = param.range {
        ui.spacing_mut().slider_width =
            ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x;
        changed = ui
            .scope(|ui| {
                // The slider's knob takes its size from these.
                ui.spacing_mut().interact_size.y = 12.0;
                ui.style_mut()
                    .text_styles
                    .insert(egui::TextStyle::Body, egui::FontId::proportional(10.0));
                // A file may set a value outside the range, and looking at it must not change it.
                let slider = Slider::new(number, min..=max)
                    .clamping(SliderClamping::Edits)
                    .show_value(false);
                ui.add(if is_whole { slider.integer() } else { slider }).changed()
            })
            .inner;
    }
    changed |= ui.add_sized(ui.available_size(), dragged(param, number).max_decimals(4)).changed();
    if is_whole {
        *number = number.round();
    }
    changed
}

fn dragged<'a>(param: &Param, number: &'a mut f64) -> DragValue<'a> {
    let speed = match (&param.kind, param.range) {
        (Kind::Integer { .. }, _) => 0.1_f64.max(*number / 200.0),
        (_, Some((min, max))) => (max - min) / 300.0,
        _ => 0.01_f64.max(number.abs() / 300.0),
    };
    let short = |number: f64, decimals: std::ops::RangeInclusive<usize>| {
        let text = format!("{number:.*}", (*decimals.end()).max(1));
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    };
    DragValue::new(number).speed(speed).custom_formatter(short).update_while_editing(false)
}

/// A number from a drag, with no more digits than a hand can mean.
pub fn tidy(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0 + 0.0
}

pub fn tabs<T: Copy + PartialEq>(ui: &mut Ui, chosen: &mut T, tabs: &[(T, &str)]) {
    let (strip, _) = ui.allocate_exact_size(vec2(ui.available_width(), 26.0), Sense::hover());
    ui.painter().hline(strip.x_range(), strip.bottom(), (1.0, style::CONTROL));
    let width = strip.width() / tabs.len() as f32;
    for (index, (tab, name)) in tabs.iter().enumerate() {
        let left = strip.left() + width * index as f32;
        let place = egui::Rect::from_x_y_ranges(left..=left + width, strip.y_range());
        let text =
            RichText::new(*name).color(if chosen == tab { style::BRIGHT } else { style::FAINT });
        if ui.place(place, egui::Button::new(text).frame(false)).clicked() {
            *chosen = *tab;
        }
        if chosen == tab {
            ui.painter().hline(place.x_range(), strip.bottom(), (2.0, style::ACCENT));
        }
    }
}

pub fn menu(ui: &mut Ui, name: &str, content: impl FnOnce(&mut Ui)) {
    egui::containers::menu::MenuButton::from_button(
        egui::Button::new(name).frame_when_inactive(false),
    )
    .ui(ui, content);
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.add(Label::new(RichText::new(text).color(style::BRIGHT)).truncate());
}
