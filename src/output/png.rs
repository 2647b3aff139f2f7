//! Pictures, and the names of numbered frames.

use std::{
    io,
    path::{Path, PathBuf},
};

use image::{
    ExtendedColorType, ImageEncoder,
    codecs::png::{CompressionType, FilterType, PngEncoder},
};

use crate::{content::Image, diagnostic::Result};

pub fn write_png(path: &Path, image: &Image) -> Result<()> {
    super::write(path, |file| {
        let encoder = PngEncoder::new_with_quality(file, CompressionType::Fast, FilterType::Up);
        let written = encoder.write_image(
            &image.pixels,
            image.size.x,
            image.size.y,
            ExtendedColorType::Rgba8,
        );
        written.map_err(io::Error::other)
    })
}

/// A file name with a place for a number, as in `frames/%04d.png`.
pub struct Sequence {
    before: String,
    digits: usize,
    after: String,
}

impl Sequence {
    pub fn parse(path: &Path) -> Option<Self> {
        let (before, rest) = path.to_str()?.rsplit_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let digits = if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() };
        Some(Self { before: before.into(), digits, after: after.into() })
    }

    pub fn path(&self, frame: u64) -> PathBuf {
        format!("{}{frame:0digits$}{}", self.before, self.after, digits = self.digits).into()
    }
}
