//! The View menu: ways of seeing inside the picture. Each is a key of `[render]`.

use egui::Ui;

use crate::{
    param::{Kind, Role, Slot, Value},
    scene::TableKind,
    studio::player::Player,
};

const FROZEN: [&str; 2] = ["render.cull_from", "render.cull_toward"];

pub fn menu(ui: &mut Ui, player: &mut Player) {
    let moment = player.runtime.playback.moment(player.time);
    let (values, section) = (moment.values(), TableKind::Render.section());
    let [Ok(view), Ok(frozen)] = ["render.view", FROZEN[0]].map(|it| values.catalog.resolve(it))
    else {
        return;
    };
    let mut chosen: Vec<(String, Value)> = Vec::new();
    let shown = values.get(view).text().unwrap_or_default();
    let mut is_frozen = *values.get(frozen) != Value::Unset;
    let title = format!("View: {shown}{}", if is_frozen { ", frozen" } else { "" });
    super::widgets::menu(ui, &title, |ui| {
        if let Kind::Choice(choices) = values.catalog.param(view).kind {
            let clicked =
                choices.iter().filter(|it| ui.selectable_label(**it == shown, **it).clicked());
            chosen.extend(
                clicked.map(|it| (values.catalog.address(view), Value::Text((*it).into()))),
            );
        }
        ui.separator();
        let params = values.catalog.sections()[section].params.iter().enumerate();
        for (key, param) in
            params.filter(|(_, it)| it.kind == Kind::Switch && it.role != Role::Fixed)
        {
            let slot = Slot { section, instance: None, key };
            let mut is_on = *values.get(slot) == Value::Switch(true);
            let switch = ui.checkbox(&mut is_on, param.name.replace('_', " "));
            if switch.on_hover_text(&param.doc).changed() {
                chosen.push((values.catalog.address(slot), Value::Switch(is_on)));
            }
        }
        let freeze = ui.checkbox(&mut is_frozen, "freeze culling");
        if freeze
            .on_hover_text("Keeps what is drawn for this view, while the camera moves on.")
            .changed()
        {
            let points =
                moment.vantage(player.view()).0.map(|point| Value::vector(point.to_array()));
            let points = if is_frozen { points } else { Default::default() };
            chosen.extend(FROZEN.map(String::from).into_iter().zip(points));
        }
    });
    if !chosen.is_empty() {
        player.edit(|tweaks, _| {
            chosen.into_iter().for_each(|(address, it)| tweaks.glance(address, it))
        });
    }
}
