//! JPEG, decoded straight to RGBA. Going through `image` would copy both the file and the pixels,
//! and lose the inks that a CMYK profile needs.

use glam::UVec2;
use image::{RgbaImage, metadata::Orientation};
use zune_jpeg::{
    JpegDecoder,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

use super::{Header, profile};
use crate::{content::failure::damaged, diagnostic::Result};

pub type Decoder<'a> = JpegDecoder<ZCursor<&'a [u8]>>;

pub(super) fn open(bytes: &[u8]) -> Result<(Header, Decoder<'_>)> {
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::RGBA);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let orientation = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    let header = Header {
        size: UVec2::new(width as u32, height as u32),
        orientation: orientation.unwrap_or(Orientation::NoTransforms),
        has_alpha: false,
        profile: decoder.icc_profile(),
    };
    Ok((header, decoder))
}

pub(super) fn decode(mut decoder: Decoder, header: &Header) -> Result<RgbaImage> {
    let stored = decoder.input_colorspace();
    let inked = stored.filter(|space| matches!(space, ColorSpace::CMYK | ColorSpace::YCCK));
    if let Some(space) = inked {
        decoder.set_options(decoder.options().jpeg_set_out_colorspace(space));
    }
    let mut pixels = decoder.decode().map_err(damaged)?;
    if let Some(space) = inked {
        for pixel in pixels.as_chunks_mut().0 {
            *pixel = if space == ColorSpace::YCCK { inks_of_ycck(*pixel) } else { inks(*pixel) };
        }
        profile::inks_to_srgb(&mut pixels, header.profile.as_deref());
    }
    RgbaImage::from_raw(header.size.x, header.size.y, pixels).ok_or_else(|| damaged("too short"))
}

/// JPEG stores each ink inverted.
fn inks(stored: [u8; 4]) -> [u8; 4] {
    stored.map(|ink| !ink)
}

fn inks_of_ycck([y, cb, cr, black]: [u8; 4]) -> [u8; 4] {
    let (y, cb, cr) = (f32::from(y) + 0.5, f32::from(cb) - 128.0, f32::from(cr) - 128.0);
    let [cyan, magenta, yellow] = [y + 1.402 * cr, y - 0.344 * cb - 0.714 * cr, y + 1.772 * cb];
    [cyan as u8, magenta as u8, yellow as u8, !black]
}
