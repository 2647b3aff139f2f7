//! JPEG, decoded straight to RGBA. Going through `image` would copy both the file and the pixels,
//! and lose the inks that a CMYK profile needs.

use glam::UVec2;
use image::RgbaImage;
use zune_jpeg::{
    JpegDecoder, JpegScale,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

use super::{Decoded, Header, orientation_in, profile};
use crate::{content::failure::damaged, diagnostic::Result};

const END_MARKER: &[u8] = b"\xff\xd9";

/// The decoder finishes rows up to two blocks behind what it has read.
const LAST_ROWS: usize = 32;

/// Past a half, decoding in full is quicker.
const SCALES: [JpegScale; 4] =
    [JpegScale::Eighth, JpegScale::Quarter, JpegScale::ThreeEighths, JpegScale::Half];

/// Pictures are asked for as squares, with texels to spare. So one side may be this much of what is
/// needed, if the other makes up for it.
const LEAST_SHARE: f64 = 0.9;

pub type Decoder<'a> = JpegDecoder<ZCursor<&'a [u8]>>;

pub(super) fn open(bytes: &[u8]) -> Result<(Header, Decoder<'_>)> {
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    // In this mode a file that is cut short is an error, not half a picture.
    decoder.set_incremental_mode(!bytes.ends_with(END_MARKER));
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let header = Header {
        size: UVec2::new(width as u32, height as u32),
        orientation: orientation_in(decoder.exif().map_or(&[], |exif| exif)),
        has_alpha: false,
        profile: decoder.icc_profile(),
    };
    Ok((header, decoder))
}

/// Decodes no more pixels than it takes to have `needed`.
pub(super) fn decode(mut decoder: Decoder, header: &Header, needed: UVec2) -> Result<Decoded> {
    use ColorSpace::{CMYK, RGB, RGBA, YCCK};
    let space =
        decoder.input_colorspace().filter(|it| matches!(it, RGB | CMYK | YCCK)).unwrap_or(RGBA);
    let extent =
        |it: JpegScale| header.size.as_dvec2() * it.numerator() as f64 / it.denominator() as f64;
    let scale = SCALES.into_iter().find(|scale| {
        let share = extent(*scale) / needed.as_dvec2();
        let is_enough = share.min_element() >= LEAST_SHARE && share.element_product() >= 1.0;
        is_enough && decoder.scaled_dimensions(*scale).is_some()
    });
    decoder.set_options(decoder.options().jpeg_set_out_colorspace(space).jpeg_set_scale(scale));
    let mut pixels = vec![0; decoder.output_buffer_size().unwrap_or_default()];
    if let Err(error) = decoder.decode_into(&mut pixels) {
        // Only a full decoding tells how far it got.
        if scale.is_some() {
            return decode(decoder, header, header.size);
        }
        // Some scanners leave out the end marker, and nothing else.
        if decoder.decoded_scanlines().unwrap_or(0) + LAST_ROWS < header.size.y as usize {
            return Err(damaged(error));
        }
        decoder.set_incremental_mode(false);
        decoder.decode_into(&mut pixels).map_err(damaged)?;
    }
    if space == RGB {
        pixels = pixels.as_chunks().0.iter().flat_map(|&[r, g, b]| [r, g, b, u8::MAX]).collect();
    } else if space != RGBA {
        let to_inks = if space == YCCK { inks_of_ycck } else { inks };
        pixels.as_chunks_mut().0.iter_mut().for_each(|pixel| *pixel = to_inks(*pixel));
        profile::inks_to_srgb(&mut pixels, header.profile.as_deref());
    }
    let extent = scale.map_or(header.size.as_dvec2(), extent);
    let size = extent.ceil().as_uvec2();
    let image = RgbaImage::from_raw(size.x, size.y, pixels).ok_or_else(|| damaged("too short"))?;
    Ok(Decoded { image, extent })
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
