//! Finds what hayro would leave off a page without a word.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, OnceLock},
};

use hayro::{
    hayro_interpret::{
        BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
        InterpreterCache, InterpreterSettings, InterpreterWarning, RectExt, SoftMask,
        font::{FontData, Glyph, GlyphRun},
        hayro_cmap::BfString,
        interpret_page,
    },
    hayro_syntax::page::Page,
    kurbo::{Affine, BezPath},
};

use crate::content::fonts;

/// The letters that a page shows in one font.
pub struct Text {
    pub font: FontData,
    pub letters: BTreeSet<char>,
}

/// The first fault in the file, once the page has been drawn with these settings.
pub fn watch_for_faults(settings: &mut InterpreterSettings) -> Arc<OnceLock<&'static str>> {
    let fault = Arc::new(OnceLock::new());
    let noted = fault.clone();
    settings.warning_sink = Arc::new(move |warning| match warning {
        InterpreterWarning::UnsupportedFont => _ = noted.set("a font cannot be decoded"),
        InterpreterWarning::ImageDecodeFailure => _ = noted.set("an image cannot be decoded"),
        _ => {}
    });
    fault
}

pub fn texts<'a>(
    page: &Page<'a>,
    cache: &InterpreterCache<'a>,
    settings: InterpreterSettings,
) -> Vec<Text> {
    let area = page.intersected_crop_box().to_kurbo();
    let mut context = Context::new(Affine::IDENTITY, area, cache, page.xref(), settings);
    let mut survey = Survey::default();
    interpret_page(page, &mut context, &mut survey);
    survey.0.into_values().collect()
}

#[derive(Default)]
struct Survey(BTreeMap<u128, Text>);

impl<'a> Device<'a> for Survey {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, _: DrawProps<'a>, mode: &DrawMode) {
        let Some(Glyph::Outline(first)) = run.glyphs().first().map(|glyph| &**glyph) else {
            return;
        };
        // A scan's searchable text is invisible, and needs no font.
        let Some(font) = first.font_data().filter(|_| !matches!(mode, DrawMode::Invisible)) else {
            return;
        };
        let new = Text { font: font.data, letters: BTreeSet::new() };
        let letters = run.glyphs().iter().filter_map(|glyph| match glyph.as_unicode()? {
            BfString::Char(letter) => Some(letter),
            BfString::String(letters) => letters.chars().next(),
        });
        let text = self.0.entry(font.cache_key).or_insert(new);
        text.letters.extend(letters.filter(|letter| fonts::is_visible(*letter)));
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn pop_transparency_group(&mut self) {}
    fn push_transparency_group(
        &mut self,
        _: f32,
        _: Option<SoftMask<'a>>,
        _: BlendMode,
        _: bool,
        _: bool,
    ) {
    }
}
