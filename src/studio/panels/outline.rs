//! The list of what is in the scene, and which of it is selected.

use egui::{Button, RichText, ScrollArea, Ui};

use super::style;
use crate::{
    runtime::{Body, Object, Project},
    studio::player::Player,
};

const MAX_ROWS: f32 = 5.5;

#[derive(Default)]
pub struct Selection {
    /// By name, so that it outlives a reload.
    name: String,
    /// One sheet or leaf, whose own values are shown in place of its group's.
    pub instance: Option<u32>,
}

impl Selection {
    /// Until the user chooses, it is the first named object.
    pub fn section(&self, project: &Project) -> usize {
        let first = || project.objects.iter().find(|it| it.name.contains('.')).map(|it| it.section);
        project.catalog.find(&self.name).or_else(first).unwrap_or_default()
    }

    /// The selected object if it is of the `wanted` kind, or else the first that is.
    pub fn or_first(&self, project: &Project, wanted: impl Fn(&Object) -> bool) -> Option<usize> {
        let mut objects = project.object(self.section(project)).into_iter().chain(&project.objects);
        objects.find(|object| wanted(object)).map(|object| object.section)
    }

    pub fn follow_press(&mut self, player: &mut Player) {
        let steps = player.runtime.playback.state.steps;
        let Some((_, pixel)) = player.press.take_if(|(step, _)| steps > *step) else { return };
        let (time, view) = (player.time, player.view());
        let pressed = player.runtime.pressed_object(time, view, pixel);
        let selected = pressed.map(|name| name.iter().for_each(|name| self.select(name)));
        player.messages.report(selected);
        // The renderer tells the faults of what it drew last, which may now be a patch of forest.
        player.invalidate();
    }

    fn select(&mut self, name: &str) {
        if self.name != name {
            *self = Self { name: name.into(), instance: None };
        }
    }

    pub fn show(&mut self, ui: &mut Ui, project: &Project) {
        let (sections, selected) = (project.catalog.sections(), self.section(project));
        let named: Vec<&Object> =
            project.objects.iter().filter(|it| it.name.contains('.')).collect();
        let height = ui.spacing().interact_size.y;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let list = ScrollArea::vertical().id_salt("outline").max_height(MAX_ROWS * height);
            list.min_scrolled_height(0.0).show_rows(ui, height, named.len(), |ui, rows| {
                for object in &named[rows] {
                    let (kind, name) = object.name.split_once('.').unwrap_or_default();
                    let about = RichText::new(summary(kind, object)).font(style::small());
                    let row = Button::selectable(object.section == selected, name)
                        .right_text(about)
                        .truncate();
                    if ui
                        .add_sized([ui.available_width(), height], row)
                        .accessible_name(&object.name)
                        .clicked()
                    {
                        self.select(&object.name);
                    }
                }
            });
        });
        ui.horizontal_wrapped(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (0.0, 8.0);
            for (index, section) in
                sections.iter().enumerate().filter(|(_, it)| !it.name.contains('.'))
            {
                if !section.params.is_empty()
                    && ui.selectable_label(index == selected, &section.name).clicked()
                {
                    self.select(&section.name);
                }
            }
        });
    }
}

fn summary(kind: &str, object: &Object) -> String {
    match (&object.body, object.volume()) {
        (_, Some(volume)) => format!("book, {} pages", volume.pages.len()),
        (Body::Sheets { count: count @ 2.. }, _) => format!("{count} sheets"),
        _ => kind.into(),
    }
}
