//! PNG, JPEG, WebP, GIF, BMP and TIFF.

mod jpeg;
mod profile;

use std::io::Cursor;

use fast_image_resize::{PixelType, ResizeOptions, Resizer, images};
use glam::{DVec2, UVec2, Vec2, Vec2Swizzles};
use image::{
    DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage,
    metadata::Orientation,
};

use super::{
    Image,
    bytes::Bytes,
    failure::{damaged, within},
    image::Window,
};
use crate::diagnostic::{Diagnostic, Result};

const MAX_PIXELS: usize = 1 << 28;

/// Enough for the header of nearly any image, with its EXIF and its colour profile.
const HEADER_BYTES: u64 = 128 << 10;

struct Header {
    /// As stored, before `orientation`.
    size: UVec2,
    orientation: Orientation,
    has_alpha: bool,
    profile: Option<Vec<u8>>,
}

impl Header {
    /// Takes a size from upright to stored, or back.
    fn turned(&self, size: UVec2) -> UVec2 {
        use Orientation::*;
        let on_its_side =
            matches!(self.orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
        if on_its_side { size.yx() } else { size }
    }
}

enum Decoder<'a> {
    Jpeg(Box<jpeg::Decoder<'a>>),
    Other(Box<dyn ImageDecoder + 'a>),
}

struct Decoded {
    image: RgbaImage,
    /// How much of it the picture fills. A reduced JPEG may end partway through its last pixels.
    extent: DVec2,
}

pub fn size(bytes: &Bytes) -> Result<Vec2> {
    let upright = |bytes: &[u8]| open(bytes).map(|(header, _)| header.turned(header.size));
    let size = upright(&bytes.first(HEADER_BYTES)?).or_else(|_| upright(&bytes.all()?))?;
    Ok(size.as_vec2())
}

/// Turning and colour come after resizing, when there are usually far fewer pixels.
pub fn draw(bytes: &[u8], window: Window) -> Result<Image> {
    let (header, decoder) = open(bytes)?;
    let size = header.turned(window.whole);
    let stored = match decoder {
        Decoder::Jpeg(decoder) => jpeg::decode(*decoder, &header, size)?,
        Decoder::Other(decoder) => Decoded {
            image: DynamicImage::from_decoder(decoder).map_err(explain)?.into(),
            extent: header.size.as_dvec2(),
        },
    };
    let mut image = DynamicImage::from(resized(stored, size, header.has_alpha)?);
    image.apply_orientation(header.orientation);
    if window.size() != window.whole {
        image = image.crop_imm(window.left, 0, window.width, window.whole.y);
    }
    let mut pixels = image.into_bytes();
    if let Some(profile) = &header.profile {
        profile::to_srgb(&mut pixels, profile);
    }
    Ok(Image { size: window.size(), pixels })
}

/// A JPEG's pixels as they lie in the file, whatever it says of turning and colour.
pub fn bare_jpeg(bytes: &[u8], stored_size: UVec2, size: UVec2) -> Option<Image> {
    let Ok((header, Decoder::Jpeg(decoder))) = open(bytes) else { return None };
    let stored = (header.size == stored_size).then(|| jpeg::decode(*decoder, &header, size))?;
    Some(Image { size, pixels: resized(stored.ok()?, size, false).ok()?.into_raw() })
}

fn open(bytes: &[u8]) -> Result<(Header, Decoder<'_>)> {
    let (header, decoder) = match image::guess_format(bytes).map_err(explain)? {
        ImageFormat::Jpeg => {
            let (header, decoder) = jpeg::open(bytes)?;
            (header, Decoder::Jpeg(Box::new(decoder)))
        }
        format => {
            let reader = ImageReader::with_format(Cursor::new(bytes), format);
            let mut decoder = reader.into_decoder().map_err(explain)?;
            let header = Header {
                size: decoder.dimensions().into(),
                orientation: match decoder.exif_metadata().map_err(explain)? {
                    Some(exif) => orientation_in(&exif),
                    None => decoder.orientation().map_err(explain)?,
                },
                has_alpha: decoder.color_type().has_alpha(),
                profile: decoder.icc_profile().unwrap_or_default(),
            };
            (header, Decoder::Other(Box::new(decoder)))
        }
    };
    let pixels = header.size.x as usize * header.size.y as usize;
    within(MAX_PIXELS, pixels, "pixels")?;
    if pixels == 0 { Err(damaged("it has no pixels")) } else { Ok((header, decoder)) }
}

/// Some programs copy JPEG's marker into the EXIF of other formats.
fn orientation_in(exif: &[u8]) -> Orientation {
    let exif = exif.strip_prefix(b"Exif\0\0").unwrap_or(exif);
    Orientation::from_exif_chunk(exif).unwrap_or(Orientation::NoTransforms)
}

/// With the resizer's default filter, Lanczos, which keeps scanned text sharp.
fn resized(Decoded { image, extent }: Decoded, size: UVec2, has_alpha: bool) -> Result<RgbaImage> {
    if extent == size.as_dvec2() {
        return Ok(image);
    }
    let mut resized = RgbaImage::new(size.x, size.y);
    let from = images::ImageRef::new(image.width(), image.height(), &image, PixelType::U8x4);
    let to = images::Image::from_slice_u8(size.x, size.y, &mut resized, PixelType::U8x4);
    let options = ResizeOptions::new().use_alpha(has_alpha).crop(0.0, 0.0, extent.x, extent.y);
    let (from, mut to) = (from.map_err(damaged)?, to.map_err(damaged)?);
    Resizer::new().resize(&from, &mut to, &options).map_err(damaged)?;
    Ok(resized)
}

fn explain(error: ImageError) -> Diagnostic {
    match error {
        ImageError::Unsupported(_) => {
            Diagnostic::new("it is damaged, or is a kind of image that is not supported")
                .help("save it as PNG, JPEG or WebP")
        }
        _ => damaged(error),
    }
}
