//! A handle on something that can be drawn.

use std::{
    fmt,
    hash::{Hash, Hasher},
    sync::{Arc, OnceLock},
};

use glam::{UVec2, Vec2};

use super::{bytes::Bytes, failure::reading, image::Window, pdf::Pdf, raster, svg::Svg};
use crate::{diagnostic::Result, source::Files};

/// An image, an SVG or a page of a PDF. Equal pictures have the same pixels.
#[derive(Clone)]
pub struct Picture {
    source: Arc<Source>,
    /// Which page of a PDF, from 0.
    pub(super) page: usize,
    pub(super) half: Option<Half>,
}

struct Source {
    name: String,
    version: u64,
    format: Format,
    size: OnceLock<Result<Vec2>>,
}

pub enum Format {
    Pdf(Box<Pdf>),
    Raster(Bytes),
    Svg(Svg),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Half {
    Left = 0,
    Right = 1,
}

impl Picture {
    pub(super) fn new(name: String, version: u64, format: Format) -> Self {
        let source = Source { name, version, format, size: OnceLock::new() };
        Self { source: Arc::new(source), page: 0, half: None }
    }

    pub(super) fn raster(name: String, bytes: Bytes, files: &Files) -> Self {
        Self::new(name, bytes.version(files), Format::Raster(bytes))
    }

    /// Upright, in points for a PDF and in pixels for the rest. The first call reads a header.
    pub fn size(&self) -> Result<Vec2> {
        let Source { name, format, size, .. } = &*self.source;
        let whole = match format {
            Format::Pdf(pdf) => pdf.size(self.page),
            Format::Raster(bytes) => {
                size.get_or_init(|| reading(name, || raster::size(bytes))).clone()?
            }
            Format::Svg(svg) => size.get_or_init(|| reading(name, || svg.size())).clone()?,
        };
        Ok(if self.half.is_some() { whole.with_x(whole.x / 2.0) } else { whole })
    }

    /// Whether it gains from being drawn larger than its size.
    pub fn is_vector(&self) -> bool {
        !matches!(self.format(), Format::Raster(_))
    }

    /// Such as `album.pdf#3`, for messages.
    pub fn name(&self) -> String {
        match self.format() {
            Format::Pdf(_) => format!("{}#{}", self.source.name, self.page + 1),
            _ => self.source.name.clone(),
        }
    }

    pub(super) fn format(&self) -> &Format {
        &self.source.format
    }

    /// The same for every page of one file.
    pub(super) fn version(&self) -> u64 {
        self.source.version
    }

    pub(super) fn on_page(&self, page: usize) -> Self {
        Self { page, ..self.clone() }
    }

    /// Whether it is one of the two pages that a wide one was split into.
    pub fn is_half(&self) -> bool {
        self.half.is_some()
    }

    pub(super) fn halved(&self, half: Half) -> Self {
        Self { half: Some(half), ..self.clone() }
    }

    /// What to draw of the whole page to fill `size`.
    pub(super) fn window(&self, size: UVec2) -> Window {
        self.half.map_or(Window::all(size), |half| Window {
            whole: size.with_x(2 * size.x),
            left: half as u32 * size.x,
            width: size.x,
        })
    }

    fn identity(&self) -> (u64, usize, Option<Half>) {
        (self.version(), self.page, self.half)
    }
}

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Picture {}

impl Hash for Picture {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name())
    }
}
