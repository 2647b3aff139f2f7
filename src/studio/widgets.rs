//! The widget for each kind of value.

use egui::{DragValue, Slider, SliderClamping, Ui, color_picker};

use crate::param::{Kind, Param, Value};

/// Returns the new value, if the user has changed it.
pub fn edit(ui: &mut Ui, param: &Param, value: &Value) -> Option<Value> {
    let mut numbers: Vec<f64> = value.numbers().collect();
    match (&param.kind, value) {
        (Kind::Vector(length), Value::Unset) => ui
            .small_button("automatic")
            .on_hover_text("Click to set it.")
            .clicked()
            .then(|| Value::vector(vec![2.0; *length])),
        (Kind::Float | Kind::Integer { .. }, Value::Number(_)) => {
            number(ui, param, &mut numbers[0]).then(|| Value::Number(numbers[0]))
        }
        (Kind::Vector(_), _) => {
            let speed = param.range.map_or(0.01, |(min, max)| (max - min) / 300.0);
            let changed = numbers
                .iter_mut()
                .filter_map(|it| {
                    ui.add(DragValue::new(it).speed(speed).max_decimals(2)).changed().then_some(())
                })
                .count();
            (changed > 0).then(|| Value::vector(numbers))
        }
        (Kind::Color(length), _) => {
            let [r, g, b, a] =
                std::array::from_fn(|channel| numbers.get(channel).map_or(1.0, |it| *it as f32));
            let mut color = egui::ecolor::Hsva::from_rgba_unmultiplied(r, g, b, a);
            let alpha = if *length == 4 {
                color_picker::Alpha::OnlyBlend
            } else {
                color_picker::Alpha::Opaque
            };
            let changed = color_picker::color_edit_button_hsva(ui, &mut color, alpha).changed();
            changed.then(|| {
                Value::vector(color.to_rgba_unmultiplied().into_iter().take(*length).map(f64::from))
            })
        }
        (Kind::Switch, Value::Switch(on)) => {
            let mut on = *on;
            ui.checkbox(&mut on, ()).changed().then_some(Value::Switch(on))
        }
        (Kind::Choice(choices), Value::Text(chosen)) => {
            let mut now = chosen.as_str();
            egui::ComboBox::from_id_salt("choice").selected_text(now).show_ui(ui, |ui| {
                choices
                    .iter()
                    .for_each(|choice| _ = ui.selectable_value(&mut now, choice, *choice));
            });
            (now != chosen).then(|| Value::Text(now.into()))
        }
        _ => {
            let names: Vec<&str> = value.items().iter().take(3).filter_map(Value::text).collect();
            ui.add(
                egui::Label::new(if names.is_empty() { "none".into() } else { names.join(", ") })
                    .truncate(),
            );
            None
        }
    }
}

fn number(ui: &mut Ui, param: &Param, number: &mut f64) -> bool {
    let is_whole = matches!(param.kind, Kind::Integer { .. });
    let response = match param.range {
        // A file may set a value outside the range, and looking at it must not change it.
        Some((min, max)) => {
            let slider = Slider::new(number, min..=max).clamping(SliderClamping::Edits);
            ui.add(if is_whole { slider.integer() } else { slider })
        }
        None if is_whole => ui.add(DragValue::new(number).speed(0.1).fixed_decimals(0)),
        None => ui.add(DragValue::new(number).speed(0.01)),
    };
    if is_whole {
        *number = number.round();
    }
    response.changed()
}
