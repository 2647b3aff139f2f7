//! Draws pictures.

use glam::UVec2;

use super::{Image, Picture, failure::reading, pdf::PdfPainter, picture::Format, raster};
use crate::diagnostic::{Diagnostic, Result};

const MAX_SIDE: u32 = 16_384;

/// Keeps fonts and glyphs from one page to the next. Each thread needs its own.
#[derive(Default)]
pub struct Painter {
    pdf: PdfPainter,
}

impl Painter {
    /// The whole picture, stretched to `size`. A PDF's page is opaque; the rest keep their alpha.
    pub fn draw(&mut self, picture: &Picture, size: UVec2) -> Result<Image> {
        if size.min_element() == 0 || size.max_element() > MAX_SIDE {
            let (name, UVec2 { x, y }) = (picture.name(), size);
            return Err(Diagnostic::new(format!("cannot draw {name} at {x} x {y} pixels"))
                .help(format!("a side is from 1 to {MAX_SIDE} pixels")));
        }
        let window = picture.window(size);
        reading(picture.name(), || match picture.format() {
            Format::Pdf(pdf) => self.pdf.draw(pdf, picture.page, window),
            Format::Raster(bytes) => raster::draw(&bytes.all()?, window),
            Format::Svg(svg) => svg.draw(window),
        })
    }
}
