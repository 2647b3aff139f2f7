//! Pages that show one JPEG and nothing else. hayro would decode it in full, however small the page.

use std::sync::Arc;

use glam::{DVec2, UVec2};
use hayro::{
    hayro_syntax::{
        Filter,
        object::{Name, Stream},
        page::Page,
    },
    kurbo::{Affine, Rect},
    vello_cpu::{self, ImageSource, PixelMetadata, Pixmap, RenderContext},
};

use super::survey::Survey;
use crate::content::raster;

/// The keys with which a PDF changes how an image looks.
const EFFECTS: [&str; 5] = ["Decode", "DecodeParms", "ImageMask", "Mask", "SMask"];

/// Draws nothing, and returns `None`, if the page is of any other kind, or too large to gain.
pub fn draw(
    page: &Page,
    survey: impl FnOnce() -> Survey,
    window_from_page: Affine,
    target: &mut RenderContext,
) -> Option<()> {
    let (jpeg, stored) = only_jpeg(page)?;
    let Survey { images, has_other_marks: false, .. } = survey() else { return None };
    let [(shown, page_from_stored)] = images[..] else { return None };
    let window_from_stored = window_from_page * page_from_stored;

    let [a, b, c, d, ..] = window_from_stored.as_coeffs();
    let scale = DVec2::new(a.hypot(b), c.hypot(d));
    let size = (stored.as_dvec2() * scale).round().as_uvec2().max(UVec2::ONE);
    let gains = shown == jpeg.obj_id() && scale.max_element() <= 0.5;
    let image = gains.then(|| raster::bare_jpeg(&jpeg.raw_data(), stored, size))??;
    let opaque = PixelMetadata { may_have_transparency: false, ..Default::default() };
    let pixmap = Pixmap::from_parts(image.pixels, size.x as u16, size.y as u16, opaque);
    let texel = stored.as_dvec2() / size.as_dvec2();
    // As hayro does, so that the paper never shows through an edge.
    target.set_aliasing_threshold(Some(1));
    target.set_transform(window_from_stored * Affine::scale_non_uniform(texel.x, texel.y));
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
