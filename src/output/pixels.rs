//! The pixels of a file, and PNGs of them, tagged as sRGB.

use std::{
    io::{self, Write},
    path::Path,
};

use glam::UVec2;
use png::{BitDepth, ColorType, Compression, Encoder, Filter, SrgbRenderingIntent};

use crate::{
    content::Image,
    diagnostic::{Diagnostic, Result},
    output,
};

/// Of each channel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bits {
    #[default]
    Eight,
    Sixteen,
}

/// sRGB RGBA with straight alpha, in rows from top to bottom. Of two bytes, the high one is first.
pub struct Pixels {
    pub size: UVec2,
    pub bits: Bits,
    pub bytes: Vec<u8>,
}

pub fn write_png(path: &Path, image: &Image) -> Result<()> {
    output::write(path, |file| Pixels::from(image.clone()).write_png(file))
}

impl From<Image> for Pixels {
    fn from(Image { size, pixels }: Image) -> Self {
        Self { size, bits: Bits::Eight, bytes: pixels }
    }
}

impl Pixels {
    pub fn png(&self) -> Result<Vec<u8>> {
        let mut png = Vec::new();
        self.write_png(&mut png)
            .map_err(|error| Diagnostic::new(format!("cannot make a PNG: {error}")))?;
        Ok(png)
    }

    pub fn write_png(&self, file: &mut dyn Write) -> io::Result<()> {
        let mut encoder = Encoder::new(file, self.size.x, self.size.y);
        encoder.set_color(ColorType::Rgba);
        encoder.set_depth(if self.bits == Bits::Eight {
            BitDepth::Eight
        } else {
            BitDepth::Sixteen
        });
        encoder.set_source_srgb(SrgbRenderingIntent::RelativeColorimetric);
        encoder.set_compression(Compression::Fast);
        encoder.set_filter(Filter::Up);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.bytes)?;
        Ok(writer.finish()?)
    }
}
