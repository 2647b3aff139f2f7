//! Finds what is on a page, and so what hayro would leave off it without a word.

use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, OnceLock},
};

use hayro::{
    hayro_interpret::{
        BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
        InterpreterCache, InterpreterSettings, InterpreterWarning, RectExt, SoftMask,
        font::{FontData, Glyph, GlyphId, GlyphRun},
        hayro_cmap::BfString,
        interpret_page,
    },
    hayro_syntax::{object::ObjectIdentifier, page::Page},
    kurbo::{Affine, BezPath},
};

use crate::content::fonts;

/// The visible text that a page sets in one font.
#[derive(Default)]
pub struct Text {
    pub font_name: Option<String>,
    pub letters: BTreeSet<char>,
    /// Those of the letters for which hayro found no glyph.
    pub dropped: BTreeSet<char>,
    /// Whether some is given only as glyph numbers, which mean nothing in another font.
    pub has_bare_glyphs: bool,
}

/// Texts by the [`address`] of their font. hayro does not show the font behind a simple one that
/// it has replaced, so those are all under `None`.
pub type Texts = HashMap<Option<usize>, Text>;

pub fn address(font: &FontData) -> usize {
    Arc::as_ptr(font).addr()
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

#[derive(Default)]
pub struct Survey {
    pub texts: Texts,
    /// Each image, and the transform from its pixels to the page.
    pub images: Vec<(ObjectIdentifier, Affine)>,
    /// Whether anything else is drawn, or anything is clipped.
    pub has_other_marks: bool,
    /// The glyphs of each simple font whose letters have been looked up, which is slow.
    known: HashMap<u128, BTreeSet<GlyphId>>,
}

impl Survey {
    pub fn of<'a>(
        page: &Page<'a>,
        cache: &InterpreterCache<'a>,
        settings: InterpreterSettings,
    ) -> Self {
        let area = page.intersected_crop_box().to_kurbo();
        let mut context = Context::new(Affine::IDENTITY, area, cache, page.xref(), settings);
        let mut survey = Self::default();
        interpret_page(page, &mut context, &mut survey);
        survey
    }
}

impl<'a> Device<'a> for Survey {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, _: DrawProps<'a>, mode: &DrawMode) {
        // The searchable text of a scan needs no font.
        if matches!(mode, DrawMode::Invisible) {
            return;
        }
        self.has_other_marks = true;
        let outlines = run.glyphs().iter().filter_map(|glyph| match &**glyph {
            Glyph::Outline(outline) => Some(outline),
            Glyph::Type3(_) => None,
        });
        let Some(first) = outlines.clone().next() else { return };
        let font = first.font_data();
        let key = font.is_none().then(|| first.identifier().font_key());
        let mut known = key.map(|key| self.known.entry(key).or_default());
        let text = self.texts.entry(font.as_ref().map(|font| address(&font.data))).or_default();
        text.font_name = font.and_then(|font| font.postscript_name);
        for glyph in outlines {
            let is_found = glyph.glyph_id() != GlyphId::NOTDEF;
            if is_found && known.as_mut().is_some_and(|known| !known.insert(glyph.glyph_id())) {
                continue;
            }
            let letter = glyph.as_unicode().and_then(|unicode| match unicode {
                BfString::Char(letter) => Some(letter),
                BfString::String(letters) => letters.chars().next(),
            });
            text.has_bare_glyphs |= letter.is_none() && is_found;
            if let Some(letter) = letter.filter(|letter| fonts::is_visible(*letter)) {
                text.letters.insert(letter);
                text.dropped.extend((!is_found).then_some(letter));
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        match image {
            Image::Raster(it) => self.images.push((it.stream().obj_id(), props.transform)),
            Image::Stencil(_) => self.has_other_marks = true,
        }
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {
        self.has_other_marks = true;
    }

    fn push_clip_path(&mut self, _: &ClipPath) {
        self.has_other_marks = true;
    }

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
