//! Errors and passing lines, over the picture. A click on an error opens the editor there.

use std::time::Instant;

use egui::{Align2, Color32, CursorIcon, Label, Rect, RichText, Sense, Ui};

use super::style;
use crate::{
    diagnostic::Diagnostic,
    studio::{editor, messages::Messages},
};

const MAX_FAULTS: usize = 3;
const MAX_SOURCE_LINES: usize = 16;

pub fn show(ui: &Ui, room: Rect, messages: &mut Messages) {
    let now = Instant::now();
    messages.lines.retain(|line| line.ends > now);
    if let Some(next) = messages.lines.iter().map(|line| line.ends).min() {
        ui.request_repaint_after(next - now);
        card(ui, room, Align2::LEFT_TOP, false, |ui| {
            for line in &messages.lines {
                let color = if line.is_warning { style::UNSAVED } else { style::TEXT };
                let text = RichText::new(&line.text).color(color);
                let text = if line.text.contains('\n') { text.monospace() } else { text };
                ui.add(Label::new(text).wrap());
            }
        });
    }
    let mut opened = Ok(());
    if messages.faults().next().is_some() {
        card(ui, room, Align2::LEFT_BOTTOM, true, |ui| {
            for fault in messages.faults().take(MAX_FAULTS) {
                let shown = ui.scope(|ui| report(ui, fault)).response;
                let Some(span) =
                    fault.labels.first().map(|it| &it.span).filter(|it| it.text.path.is_file())
                else {
                    continue;
                };
                let link = ui.interact(shown.rect, shown.id.with("link"), Sense::click());
                link.widget_info(|| {
                    egui::WidgetInfo::labeled(egui::Role::Link, true, format!("Edit {span}"))
                });
                if link
                    .on_hover_cursor(CursorIcon::PointingHand)
                    .on_hover_text("Click to open it in your editor")
                    .clicked()
                {
                    opened = editor::open(&span.text.path, span.line_and_column());
                }
            }
        });
    }
    messages.report(opened);
}

fn report(ui: &mut Ui, fault: &Diagnostic) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.add(Label::new(RichText::new(&fault.message).size(14.0).color(style::ERROR)).wrap());
    ui.add_space(4.0);
    for line in fault.to_string().lines().skip(fault.message.lines().count()).take(MAX_SOURCE_LINES)
    {
        let color = if line.trim_start().starts_with('│') { style::ERROR } else { style::TEXT };
        ui.add(Label::new(RichText::new(line).monospace().color(color)).truncate());
    }
}

fn card(ui: &Ui, room: Rect, corner: Align2, is_error: bool, content: impl FnOnce(&mut Ui)) {
    let room = room.shrink(12.0);
    let area = egui::Area::new(ui.scope_id().with(corner))
        .pivot(corner)
        .fixed_pos(corner.pos_in_rect(&room));
    area.fade_in(false).interactable(is_error).show(ui.ctx(), |ui| {
        let border = if is_error { style::ERROR } else { Color32::TRANSPARENT };
        let frame = egui::Frame::new().fill(style::WELL.gamma_multiply(0.95)).stroke((1.0, border));
        frame.corner_radius(6).inner_margin(egui::Margin::symmetric(12, 8)).show(ui, |ui| {
            ui.set_max_width((room.width() - 26.0).max(50.0));
            content(ui);
        });
    });
}
