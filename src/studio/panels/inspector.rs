//! A widget for each value of the selected object, with a mark for the source that is in force.

use std::sync::LazyLock;

use egui::{Align, CollapsingHeader, Label, Layout, RichText, Sense, TextEdit, Ui, vec2};

use super::{
    icons::{self, Icon},
    outline::Selection,
    shaders, style, widgets,
};
use crate::{
    param::{Kind, Origin, Param, Section, Slot, Value, Values},
    runtime::Moment,
    scene::{self, Keys, TableKind},
    studio::{player::Player, presets::Presets},
};

const LABEL_WIDTH: f32 = 92.0;
const PICTURES: [&str; 10] =
    ["png", "jpg", "jpeg", "webp", "gif", "bmp", "tif", "tiff", "svg", "pdf"];
/// They have a place of their own, or are nobody's business.
const NOT_LISTED: [&str; 3] = ["page", "password", "turn_curve"];

/// The headings of an object's values, whether each starts open, and the keys under it.
static GROUPS: LazyLock<[(&str, bool, Vec<Param>); 5]> = LazyLock::new(|| {
    [
        ("Shader", true, Vec::new()),
        ("Finish", true, scene::Finish::params()),
        ("Feel", true, scene::Feel::params()),
        ("Build", false, Vec::new()),
        ("Place", false, scene::Placement::params()),
    ]
});

pub struct Inspector {
    presets: Presets,
    /// The name that is being typed for a new preset.
    naming: Option<String>,
}

/// What the user asked for in this frame.
enum Edit {
    Set(Slot, Value),
    Clear(String),
    Shader(Slot, String),
}

struct Rows<'a> {
    player: &'a Player,
    moment: &'a Moment<'a>,
    values: Values<'a>,
    edits: Vec<Edit>,
}

impl Inspector {
    pub fn new(presets: Presets) -> Self {
        Self { presets, naming: None }
    }

    pub fn show(&mut self, ui: &mut Ui, player: &mut Player, selection: &mut Selection) {
        let moment = player.runtime.playback.moment(player.time);
        let mut rows = Rows { player, moment: &moment, values: moment.values(), edits: Vec::new() };
        let index = selection.section(moment.project);
        let section = &moment.project.catalog.sections()[index];
        let instance = choose_instance(ui, section, &mut selection.instance);
        let slots = (0..section.params.len()).map(|key| Slot { section: index, instance, key });
        let is_own = |param: &Param| {
            let own = section.instances.as_ref().map_or(&[][..], |it| it.keys);
            instance.is_none()
                || param.name.starts_with("params.")
                || own.contains(&param.name.as_str())
        };
        let slots = slots.filter(|slot| is_own(&section.params[slot.key]));

        let mut kept = Ok(());
        if moment.project.object(index).is_some() {
            kept = self.presets(ui, &mut rows, index);
            let mut groups: [Vec<Slot>; 5] = Default::default();
            slots.for_each(|slot| groups[group_of(&section.params[slot.key])].push(slot));
            let has_few = groups[1..3].iter().all(Vec::is_empty);
            for (slots, (title, is_open, _)) in
                groups.iter().zip(&*GROUPS).filter(|it| !it.0.is_empty())
            {
                let header = CollapsingHeader::new(RichText::new(*title).color(style::BRIGHT))
                    .id_salt((title, has_few));
                ui.add_space(4.0);
                header
                    .default_open(*is_open || has_few)
                    .show_unindented(ui, |ui| slots.iter().for_each(|slot| rows.row(ui, *slot)));
            }
        } else {
            slots.for_each(|slot| rows.row(ui, slot));
        }
        let uses_view = index == TableKind::Camera.section() && rows.offer_view(ui);

        let edits = rows.edits;
        player.messages.report(kept);
        if uses_view {
            player.orbit.reset();
        }
        // A preset is many edits, and the runtime need only hear of them once.
        if !edits.is_empty() {
            let mut outcome = Ok(());
            player.edit(|tweaks, project| {
                for edit in edits {
                    match edit {
                        Edit::Set(slot, value) => tweaks.set(project, slot, value),
                        Edit::Clear(address) => tweaks.clear(&address),
                        Edit::Shader(slot, name) => {
                            outcome = shaders::choose(tweaks, project, slot, name)
                        }
                    }
                }
            });
            player.messages.report(outcome);
        }
    }

    fn presets(
        &mut self,
        ui: &mut Ui,
        rows: &mut Rows,
        section: usize,
    ) -> crate::diagnostic::Result<()> {
        let catalog = rows.values.catalog;
        ui.horizontal_wrapped(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (4.0, 7.0);
            for preset in
                self.presets.offered(catalog, section).filter(|it| ui.button(&it.name).clicked())
            {
                let changes = preset.values_for(catalog, section).into_iter();
                let changes = changes.filter(|(slot, value)| rows.values.get(*slot) != value);
                rows.edits.extend(changes.map(|(slot, value)| Edit::Set(slot, value)));
            }
            let add = ui
                .button("+")
                .accessible_name("New preset")
                .on_hover_text("Keep these values as a preset");
            if add.clicked() {
                self.naming = self.naming.is_none().then(String::new);
            }
        });
        let Some(name) = &mut self.naming else { return Ok(()) };
        let field = TextEdit::singleline(name).hint_text("Name the preset, then press Enter");
        let field = ui.add(field.desired_width(f32::INFINITY)).accessible_name("Preset name");
        if !field.lost_focus() {
            field.request_focus();
            return Ok(());
        }
        let is_confirmed = ui.input(|input| input.key_pressed(egui::Key::Enter));
        let name = self.naming.take().filter(|name| is_confirmed && !name.trim().is_empty());
        name.map_or(Ok(()), |name| self.presets.keep(&name, &rows.values, section))
    }
}

fn group_of(param: &Param) -> usize {
    let listed =
        GROUPS.iter().position(|(_, _, keys)| keys.iter().any(|key| key.name == param.name));
    listed.unwrap_or(if param.name == "shader" || param.name.starts_with("params.") {
        0
    } else {
        3
    })
}

fn choose_instance(ui: &mut Ui, section: &Section, chosen: &mut Option<u32>) -> Option<u32> {
    let instances = section.instances.as_ref().filter(|instances| instances.numbers.len() > 1)?;
    let (first, last) = (instances.numbers.start, instances.numbers.end - 1);
    let before = chosen.map(|number| number.clamp(first, last));
    *chosen = before;
    ui.horizontal(|ui| {
        let [all, one] = if instances.prefix.is_empty() {
            ["All sheets", "One sheet"]
        } else {
            ["All leaves", "One leaf"]
        };
        ui.selectable_value(chosen, None, all);
        ui.selectable_value(chosen, before.or(Some(first)), one);
        chosen.as_mut().map(|number| {
            ui.add(egui::DragValue::new(number).range(first..=last)).accessible_name("number")
        });
    });
    ui.add_space(2.0);
    *chosen
}

impl Rows<'_> {
    fn row(&mut self, ui: &mut Ui, slot: Slot) {
        let (param, height) = (self.values.catalog.param(slot), ui.spacing().interact_size.y);
        let is_object = self.values.catalog.sections()[slot.section].instances.is_some();
        if param.is_derived() || (is_object && NOT_LISTED.contains(&param.name.as_str())) {
            return;
        }
        let (place, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        if !ui.is_rect_visible(place.expand(height)) {
            return;
        }
        let address = self.values.catalog.address(slot);
        let (value, origin) = self.values.in_force(slot);
        let framed = self.moment.framed(slot, self.player.view());
        let value = framed.as_ref().filter(|_| origin == Origin::Default).unwrap_or(value);
        let is_tweaked = self.player.tweaks.has(&address);
        let (mark, source) = style::of_origin(if is_tweaked && origin != Origin::Drag {
            Origin::Tweak
        } else {
            origin
        });
        ui.painter().circle_filled(place.left_center() + vec2(5.0, 0.0), 2.5, mark);

        let (label, rest) = place.split_left_right_at_x(place.left() + 14.0 + LABEL_WIDTH);
        let (widget, reset) = rest.split_left_right_at_x(rest.right() - height);
        let is_hovered = ui.rect_contains_pointer(place);
        let mut part = |rect, salt| {
            let builder = egui::UiBuilder::new().id_salt((&address, salt)).max_rect(rect);
            ui.new_child(builder.layout(Layout::left_to_right(Align::Center)))
        };
        let name =
            Label::new(param.name.trim_start_matches("params.").replace('_', " ")).truncate();
        part(label.with_min_x(label.left() + 14.0), 0)
            .add(name.show_tooltip_when_elided(false))
            .on_hover_ui(|ui| {
                ui.label(&param.doc);
                ui.monospace(&address);
                ui.weak(format!("From {source}."));
            });
        let edit = part(widget, 1).name_inputs(&address, |ui| self.widget(ui, slot, value));
        self.edits.extend(edit);

        let is_written = self
            .values
            .own(slot)
            .is_some_and(|(own, origin)| origin == Origin::File && *own != param.default);
        let has_default = is_written && param.default != Value::Unset && param.name != "shader";
        if is_tweaked || (has_default && is_hovered) {
            let button =
                icons::button(&mut part(reset, 2), Icon::Undo, &format!("Reset {address}"), false);
            if button
                .on_hover_text(if is_tweaked {
                    "Back to what the files say"
                } else {
                    "Back to the default"
                })
                .clicked()
            {
                self.edits.push(if is_tweaked {
                    Edit::Clear(address)
                } else {
                    Edit::Set(slot, param.default.clone())
                });
            }
        }
    }

    fn widget(&self, ui: &mut Ui, slot: Slot, value: &Value) -> Option<Edit> {
        let (param, player) = (self.values.catalog.param(slot), self.player);
        let now = value.text().unwrap_or("none");
        if param.name == "shader" && param.kind == Kind::Text {
            return widgets::choose(ui, now, || shaders::offered(player, slot.section))
                .map(|name| Edit::Shader(slot, name));
        }
        let edited = match param.kind {
            Kind::Picture if player.is_project() => {
                widgets::choose(ui, now, || player.files_nearby(&PICTURES)).map(Value::Text)
            }
            _ => widgets::edit(ui, param, value),
        };
        let value = param.kind.accept(edited?).ok()?;
        // What a scene file would refuse must not be saved to one.
        let whole = Value::vector(value.numbers().map(f64::round));
        let fitting = param.accept(value).or_else(|_| param.accept(whole)).ok();
        fitting.map(|value| Edit::Set(slot, value))
    }

    /// Returns whether the scene's camera is to stand where the view camera does.
    fn offer_view(&mut self, ui: &mut Ui) -> bool {
        let points = self.player.orbit.points();
        ui.add_space(6.0);
        let button = ui.add_enabled(points.is_some(), egui::Button::new("Take the present view"));
        let points =
            points.filter(|_| button.on_disabled_hover_text("Orbit, pan or zoom first").clicked());
        for (address, point) in
            ["camera.position", "camera.target"].into_iter().zip(points.into_iter().flatten())
        {
            let value = Value::vector(point.map(widgets::tidy));
            self.edits
                .extend(self.values.catalog.resolve(address).map(|slot| Edit::Set(slot, value)));
        }
        points.is_some()
    }
}
