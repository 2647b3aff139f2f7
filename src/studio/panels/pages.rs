//! A book's pages as thumbnails, and its document's outline. Only the rows in sight cost anything.

use egui::{
    Align2, Button, CollapsingHeader, Rect, RichText, ScrollArea, Sense, StrokeKind, Ui, vec2,
};

use super::{
    outline::Selection,
    style,
    thumbnails::{Subject, Thumbnails},
};
use crate::{
    runtime::{Input, Source, Volume},
    studio::player::Player,
};

const CELL_WIDTH: f32 = 66.0;
const CAPTION: f32 = 18.0;

pub fn show(ui: &mut Ui, player: &mut Player, selection: &Selection, thumbnails: &mut Thumbnails) {
    let playback = &player.runtime.playback;
    let book = selection.or_first(&playback.project, |object| object.volume().is_some());
    let Some((book, volume)) =
        book.and_then(|it| playback.project.object(it)).and_then(|it| Some((it, it.volume()?)))
    else {
        ui.weak("This scene has no book.");
        return;
    };
    let (open, count) = (playback.state.page(book), volume.pages.len());
    let mut typed = open;
    ui.horizontal(|ui| {
        ui.label("Page");
        ui.add(egui::DragValue::new(&mut typed).range(1..=count).update_while_editing(false))
            .accessible_name("Open page");
        ui.weak(format!("of {count}"));
    });
    let mut chosen = contents(ui, volume).or(Some(typed).filter(|typed| *typed != open));

    let columns = ((ui.available_width() / CELL_WIDTH) as usize).max(1);
    let width = ui.available_width() / columns as f32;
    let height = (width - 8.0) * (volume.page_size.y / volume.page_size.x).min(2.0) + CAPTION + 4.0;
    let spread = volume.leaves.turned_at(open as usize - 1);
    ui.add_space(4.0);
    let mut list = ScrollArea::vertical().id_salt("pages").auto_shrink(false);
    // It follows the book, unless it was a click in it that turned the pages.
    let before =
        ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(ui.scope_id()), open));
    if before != open && !ui.rect_contains_pointer(ui.available_rect_before_wrap()) {
        let row = ((open as usize - 1) / columns).saturating_sub(1);
        list = list.vertical_scroll_offset(row as f32 * (height + ui.spacing().item_spacing.y));
    }
    list.show_rows(ui, height, count.div_ceil(columns), |ui, rows| {
        for row in rows {
            let (strip, _) =
                ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
            for (column, page) in (row * columns..count.min((row + 1) * columns)).enumerate() {
                let cell = Rect::from_min_size(
                    strip.min + vec2(column as f32 * width, 0.0),
                    vec2(width, height),
                );
                let button = ui.interact(cell, ui.scope_id().with(page), Sense::click());
                button.widget_info(|| {
                    egui::WidgetInfo::labeled(
                        egui::Role::Button,
                        true,
                        format!("Page {}", page + 1),
                    )
                });
                let mut place = cell.shrink(4.0).with_max_y(cell.bottom() - CAPTION);
                if let Source::Picture(picture) = &volume.pages[page] {
                    place = thumbnails.show(
                        ui,
                        place,
                        Subject::Page(picture.clone()),
                        player.runtime.renderer.gpu(),
                    );
                }
                let is_open = volume.leaves.turned_at(page) == spread;
                let color = if is_open { style::ACCENT } else { style::FAINT };
                if is_open || button.hovered() {
                    ui.painter().rect_stroke(place, 2, (2.0, color), StrokeKind::Outside);
                }
                ui.painter().text(
                    cell.center_bottom(),
                    Align2::CENTER_BOTTOM,
                    page + 1,
                    style::small(),
                    color,
                );
                chosen = chosen.or(button.clicked().then_some(page as u32 + 1));
            }
        }
    });
    if let Some(page) = chosen {
        player.input(Input::GoTo { book: book.name.clone(), page });
    }
}

/// Returns the page, from 1, of a heading that is clicked.
fn contents(ui: &mut Ui, volume: &Volume) -> Option<u32> {
    let (headings, mut chosen) = (volume.outline(), None);
    if headings.is_empty() {
        return None;
    }
    let header =
        CollapsingHeader::new(RichText::new("Contents").color(style::BRIGHT)).default_open(true);
    header.show_unindented(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = ui.spacing().interact_size.y;
        ScrollArea::vertical().max_height(7.5 * height).show_rows(
            ui,
            height,
            headings.len(),
            |ui, rows| {
                for heading in &headings[rows] {
                    let title = format!("{}{}", "    ".repeat(heading.depth.min(6)), heading.title);
                    let number = RichText::new((heading.page + 1).to_string()).small().weak();
                    let row = Button::selectable(false, title).right_text(number).truncate();
                    if ui
                        .add_sized([ui.available_width(), height], row)
                        .accessible_name(&heading.title)
                        .clicked()
                    {
                        chosen = Some(heading.page as u32 + 1);
                    }
                }
            },
        );
    });
    chosen
}
