//! Pages that show one JPEG and nothing else. hayro would decode it in full, however small the page.

use std::sync::Arc;

use glam::{DVec2, UVec2};
use hayro::{
    hayro_interpret::{
        BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
        InterpreterCache, InterpreterSettings, SoftMask, font::GlyphRun, interpret_page,
    },
    hayro_syntax::{
        Filter,
        object::{Name, ObjectIdentifier, Stream},
        page::Page,
    },
    kurbo::{Affine, BezPath, Rect},
    vello_cpu::{self, ImageSource, PixelMetadata, Pixmap, RenderContext},
};

use crate::content::raster;

/// The keys with which a PDF changes how an image looks.
const EFFECTS: [&str; 5] = ["Decode", "DecodeParms", "ImageMask", "Mask", "SMask"];

/// Draws nothing, and returns `None`, if the page is of any other kind, or too large to gain.
pub fn draw<'a>(
    page: &Page<'a>,
    cache: &InterpreterCache<'a>,
    window_from_page: Affine,
    target: &mut RenderContext,
) -> Option<()> {
    let (jpeg, stored) = only_jpeg(page)?;
    let window = Rect::new(0.0, 0.0, target.width().into(), target.height().into());
    let settings = InterpreterSettings::default();
    let mut context = Context::new(window_from_page, window, cache, page.xref(), settings);
    let mut marks = Marks { jpeg: jpeg.obj_id(), places: Vec::new(), has_others: false };
    interpret_page(page, &mut context, &mut marks);
    let ([window_from_stored], false) = (&marks.places[..], marks.has_others) else { return None };

    let [a, b, c, d, ..] = window_from_stored.as_coeffs();
    let scale = DVec2::new(a.hypot(b), c.hypot(d));
    let size = (stored.as_dvec2() * scale).round().as_uvec2().max(UVec2::ONE);
    let is_reduced = scale.max_element() <= 0.5;
    let image = is_reduced.then(|| raster::bare_jpeg(&jpeg.raw_data(), stored, size))??;
    let opaque = PixelMetadata { may_have_transparency: false, ..Default::default() };
    let pixmap = Pixmap::from_parts(image.pixels, size.x as u16, size.y as u16, opaque);
    let texel = stored.as_dvec2() / size.as_dvec2();
    // As hayro does, so that the paper never shows through an edge.
    target.set_aliasing_threshold(Some(1));
    target.set_transform(*window_from_stored * Affine::scale_non_uniform(texel.x, texel.y));
    let image = ImageSource::Pixmap(Arc::new(pixmap));
    target.set_paint(vello_cpu::Image { image, sampler: Default::default() });
    target.fill_rect(&Rect::new(0.0, 0.0, size.x.into(), size.y.into()));
    Some(())
}

/// With its size. A page with no graphics states has no opacity, masks or blending.
fn only_jpeg<'a>(page: &Page<'a>) -> Option<(Stream<'a>, UVec2)> {
    let resources = page.resources();
    let name = resources.x_objects.keys().next().filter(|_| resources.x_objects.len() == 1)?;
    let stream = resources.get_x_object(&name)?;
    let keys = stream.dict();
    let size = UVec2::new(keys.get("Width")?, keys.get("Height")?);
    let is_plain = resources.ext_g_states.is_empty()
        && stream.filters()[..] == [Filter::DctDecode]
        && matches!(&*keys.get::<Name>("ColorSpace")?, b"DeviceRGB" | b"DeviceGray")
        && !EFFECTS.iter().any(|key| keys.contains_key(key));
    is_plain.then_some((stream, size))
}

/// Where a page puts its JPEG, and whether it draws or clips anything besides.
struct Marks {
    jpeg: ObjectIdentifier,
    places: Vec<Affine>,
    has_others: bool,
}

impl<'a> Device<'a> for Marks {
    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        match image {
            Image::Raster(it) if it.stream().obj_id() == self.jpeg => {
                self.places.push(props.transform)
            }
            _ => self.has_others = true,
        }
    }

    fn draw_glyph_run(&mut self, _: &GlyphRun<'_, 'a>, _: DrawProps<'a>, mode: &DrawMode) {
        self.has_others |= !matches!(mode, DrawMode::Invisible);
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {
        self.has_others = true;
    }

    fn push_clip_path(&mut self, _: &ClipPath) {
        self.has_others = true;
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
