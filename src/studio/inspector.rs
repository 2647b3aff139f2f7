//! A widget for every value, with a mark for the source that is in force.

use egui::{CollapsingHeader, Color32, RichText, Ui};

use super::{player::Player, widgets};
use crate::{
    param::{Origin, Role, Section, Slot, Value, Values},
    runtime::{Input, Object, Volume},
};

const LABEL_WIDTH: f32 = 84.0;

#[derive(Default)]
pub struct Inspector {
    /// The section and the instance of it whose own values are shown, in place of its group's.
    instance: Option<(usize, u32)>,
}

/// What the user asked for in this frame.
#[derive(Default)]
struct Edits {
    tweaks: Vec<(Slot, Option<Value>)>,
    inputs: Vec<Input>,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, player: &mut Player) {
        let mut edits = Edits::default();
        let moment = player.runtime.playback.moment(player.time);
        let (project, values) = (moment.project, moment.values());
        // The things in the scene come first, and the script's own parameters before them.
        for (order, (index, section)) in
            project.catalog.sections().iter().enumerate().rev().enumerate()
        {
            let object = project.object(index);
            let is_main = section.name == "params" || (section.name.contains('.') && order < 4);
            CollapsingHeader::new(RichText::new(&section.name).strong())
                .default_open(is_main)
                .show(ui, |ui| {
                    if let Some((object, volume)) =
                        object.and_then(|object| Some((object, object.volume()?)))
                    {
                        pages(ui, object, volume, moment.state.page(object), &mut edits);
                    }
                    let instance = self.choose_instance(ui, index, section);
                    let first_param = object.map_or(0, |object| object.first_param);
                    let slots = |keys: std::ops::Range<usize>| {
                        keys.map(move |key| Slot { section: index, instance, key })
                    };
                    section
                        .shader
                        .as_ref()
                        .filter(|_| first_param < section.params.len())
                        .map(|name| ui.weak(name));
                    slots(first_param..section.params.len())
                        .for_each(|slot| row(ui, &values, slot, &mut edits));
                    if first_param > 0 {
                        let own = slots(0..first_param).filter(|slot| {
                            project.catalog.resolve(&project.catalog.address(*slot)).is_ok()
                        });
                        CollapsingHeader::new("settings").show_unindented(ui, |ui| {
                            own.for_each(|slot| row(ui, &values, slot, &mut edits))
                        });
                    }
                });
        }
        for (slot, value) in edits.tweaks {
            player.runtime.tweak(slot, value);
            player.invalidate();
        }
        edits.inputs.into_iter().for_each(|input| player.input(input));
    }

    fn choose_instance(&mut self, ui: &mut Ui, index: usize, section: &Section) -> Option<u32> {
        let instances =
            section.instances.as_ref().filter(|instances| instances.numbers.len() > 1)?;
        let (first, last) = (instances.numbers.start, instances.numbers.end - 1);
        let before = self
            .instance
            .filter(|(own, _)| *own == index)
            .map(|(_, number)| number.clamp(first, last));
        let mut chosen = before;
        ui.horizontal(|ui| {
            let one = if instances.prefix.is_empty() { "one sheet" } else { "one leaf" };
            ui.selectable_value(&mut chosen, None, "all");
            ui.selectable_value(&mut chosen, before.or(Some(first)), one);
            chosen.as_mut().map(|number| ui.add(egui::DragValue::new(number).range(first..=last)));
        });
        if chosen != before {
            self.instance = chosen.map(|number| (index, number));
        }
        chosen
    }
}

fn pages(ui: &mut Ui, book: &Object, volume: &Volume, open: u32, edits: &mut Edits) {
    let mut page = open;
    ui.horizontal(|ui| {
        label(ui, RichText::new("page")).on_hover_text(format!("Of {}.", volume.pages.len()));
        ui.add(
            egui::Slider::new(&mut page, 1..=volume.pages.len() as u32).update_while_editing(false),
        );
    });
    if !volume.outline().is_empty() {
        CollapsingHeader::new("contents").show_unindented(ui, |ui| {
            for heading in volume.outline() {
                let title = format!("{}{}", "    ".repeat(heading.depth.min(6)), heading.title);
                if ui.add(egui::Button::new(title).frame_when_inactive(false).truncate()).clicked()
                {
                    page = heading.page as u32 + 1;
                }
            }
        });
    }
    if page != open {
        edits.inputs.push(Input::GoTo { book: book.name.clone(), page });
    }
}

fn row(ui: &mut Ui, values: &Values, slot: Slot, edits: &mut Edits) {
    let (param, (value, origin)) = (values.catalog.param(slot), values.in_force(slot));
    // The open page has a slider of its own, and a password is nobody's business.
    if param.is_derived()
        || (values.catalog.sections()[slot.section].shader.is_some()
            && ["page", "password"].contains(&param.name.as_str()))
    {
        return;
    }
    let (source, color) = match origin {
        Origin::Default => ("the default", Color32::from_gray(150)),
        Origin::File => ("the scene file", Color32::from_gray(235)),
        Origin::CommandLine => ("--set", Color32::from_rgb(140, 190, 255)),
        Origin::Script => ("the script", Color32::from_rgb(200, 160, 255)),
        Origin::Tweak => ("a tweak; click to undo it", Color32::from_rgb(255, 200, 100)),
        Origin::Drag => ("a drag", Color32::from_rgb(120, 220, 170)),
    };
    ui.push_id(slot, |ui| {
        ui.horizontal(|ui| {
            let name =
                label(ui, RichText::new(param.name.trim_start_matches("params.")).color(color))
                    .on_hover_ui(|ui| {
                        ui.label(&param.doc);
                        ui.monospace(values.catalog.address(slot));
                        ui.weak(format!("From {source}."));
                    });
            if name.clicked() && origin == Origin::Tweak {
                edits.tweaks.push((slot, None));
            }
            let edited = ui
                .add_enabled_ui(param.role != Role::Fixed, |ui| widgets::edit(ui, param, value))
                .inner;
            edits.tweaks.extend(
                edited
                    .and_then(|value| param.kind.accept(value).ok())
                    .map(|value| (slot, Some(value))),
            );
        })
    });
}

fn label(ui: &mut Ui, text: RichText) -> egui::Response {
    let size = egui::vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
    let content = |ui: &mut Ui| {
        ui.set_min_size(size);
        ui.add(
            egui::Label::new(text)
                .truncate()
                .show_tooltip_when_elided(false)
                .sense(egui::Sense::click()),
        )
    };
    ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), content)
        .inner
}
