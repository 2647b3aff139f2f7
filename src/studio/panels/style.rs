//! Colours and sizes. The panels are quiet, and colour always means something.

use std::sync::Arc;

use egui::{
    Color32, FontId, Stroke, TextStyle,
    epaint::text::{FallbackRequest, FontData, FontInsert},
    vec2,
};

use crate::{content, param::Origin};

pub const BACKDROP: Color32 = Color32::from_rgb(16, 17, 19);
pub const WELL: Color32 = Color32::from_rgb(21, 22, 25);
pub const PANEL: Color32 = Color32::from_rgb(29, 30, 34);
pub const CONTROL: Color32 = Color32::from_rgb(44, 46, 52);
pub const LINE: Color32 = Color32::from_rgb(54, 56, 63);
pub const FAINT: Color32 = Color32::from_rgb(146, 150, 158);
pub const TEXT: Color32 = Color32::from_rgb(208, 211, 216);
pub const BRIGHT: Color32 = Color32::from_rgb(244, 245, 247);
pub const ACCENT: Color32 = Color32::from_rgb(104, 204, 176);
pub const SELECTED: Color32 = Color32::from_rgb(42, 96, 85);
pub const UNSAVED: Color32 = Color32::from_rgb(255, 196, 96);
pub const SCRIPTED: Color32 = Color32::from_rgb(190, 160, 255);
pub const ERROR: Color32 = Color32::from_rgb(255, 128, 118);

/// The mark for where a value comes from, and what to call that.
pub fn of_origin(origin: Origin) -> (Color32, &'static str) {
    match origin {
        Origin::Default => (Color32::TRANSPARENT, "the default"),
        Origin::File => (FAINT, "the scene file"),
        Origin::CommandLine => (Color32::from_rgb(130, 185, 255), "--set"),
        Origin::Script => (SCRIPTED, "the script"),
        Origin::Tweak => (UNSAVED, "a tweak that is not saved"),
        Origin::Drag => (ACCENT, "a drag"),
    }
}

pub fn small() -> FontId {
    FontId::proportional(11.5)
}

pub fn set_style(context: &egui::Context) {
    context.add_font_provider(Arc::new(installed_font));
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // A press and its release are timed by their frames, which on a software driver are slow.
        options.input_options.max_click_duration = 5.0;
    });
    context.all_styles_mut(|style| {
        style.text_styles.insert(TextStyle::Small, small());
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.0));
        style.text_styles.insert(TextStyle::Heading, FontId::proportional(17.0));
        style.interaction.selectable_labels = false;
        style.animation_time = 0.0;

        let spacing = &mut style.spacing;
        (spacing.item_spacing, spacing.button_padding) = (vec2(6.0, 4.0), vec2(8.0, 2.0));
        (spacing.interact_size, spacing.indent) = (vec2(36.0, 21.0), 14.0);
        (spacing.slider_rail_height, spacing.tooltip_width, spacing.combo_height) =
            (3.0, 300.0, 360.0);

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
        (visuals.window_stroke, visuals.weak_text_color) = (Stroke::new(1.0, LINE), Some(FAINT));
        (visuals.selection.bg_fill, visuals.selection.stroke.color) = (SELECTED, BRIGHT);
        (visuals.slider_trailing_fill, visuals.indent_has_left_vline) = (true, false);
        visuals.handle_shape = egui::style::HandleShape::Circle;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.noninteractive.bg_stroke.color = CONTROL;
        for (state, fill, text) in [
            (&mut widgets.inactive, CONTROL, TEXT),
            (&mut widgets.hovered, LINE, BRIGHT),
            (&mut widgets.active, SELECTED, BRIGHT),
            (&mut widgets.open, LINE, BRIGHT),
        ] {
            (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color) = (fill, fill, text);
            (state.bg_stroke, state.corner_radius, state.expansion) = (Stroke::NONE, 4.into(), 0.0);
        }
    });
}

/// For letters that the bundled fonts lack, such as those of a Chinese or Japanese file name.
fn installed_font(request: &FallbackRequest) -> Option<FontInsert> {
    let (font, index) = content::font_with(request.cluster.chars().next()?)?;
    let name = format!("installed, for {}", request.cluster);
    Some(FontInsert::new(&name, FontData::from_blob(font, index), Vec::new()))
}
