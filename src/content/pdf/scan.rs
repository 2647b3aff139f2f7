//! Pages that are one JPEG and nothing else. hayro would decode it in full, however small the page.

use glam::UVec2;
use hayro::{
    hayro_syntax::{
        Filter,
        object::{Name, Stream},
        page::Page,
    },
    kurbo::{Affine, Point},
};

use super::survey::Survey;
use crate::content::{Image, raster};

/// The keys with which a PDF changes how an image looks.
const EFFECTS: [&str; 5] = ["Decode", "DecodeParms", "ImageMask", "Mask", "SMask"];

/// `None` unless the JPEG fills the window, upright, and is large enough to be decoded smaller.
pub fn draw(
    page: &Page,
    survey: impl FnOnce() -> Survey,
    window_from_page: Affine,
    size: UVec2,
) -> Option<Image> {
    let (jpeg, stored) = only_jpeg(page).filter(|(_, stored)| stored.cmpge(2 * size).all())?;
    let Survey { images, has_other_marks: false, .. } = survey() else { return None };
    let [(shown, page_from_stored)] = images[..] else { return None };
    let point = |at: UVec2| Point::new(at.x.into(), at.y.into());
    let fills = [UVec2::ZERO, UVec2::X, UVec2::Y].into_iter().all(|corner| {
        let placed = window_from_page * page_from_stored * point(corner * stored);
        placed.distance(point(corner * size)) < 0.5
    });
    (fills && shown == jpeg.obj_id()).then(|| raster::bare_jpeg(&jpeg.raw_data(), stored, size))?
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
