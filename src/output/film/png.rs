//! Pictures as PNG, tagged as sRGB.

use std::{
    io::{self, Write},
    path::Path,
};

use png::{BitDepth, ColorType, Compression, Encoder, Filter, SrgbRenderingIntent};

use super::{Bits, Pixels};
use crate::{content::Image, diagnostic::Result, output};

pub fn write_png(path: &Path, image: &Image) -> Result<()> {
    output::write(path, |file| Pixels::from(image.clone()).write_png(file))
}

impl From<Image> for Pixels {
    fn from(Image { size, pixels }: Image) -> Self {
        Self { size, bits: Bits::Eight, bytes: pixels }
    }
}

impl Pixels {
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
