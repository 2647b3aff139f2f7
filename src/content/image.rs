//! Pixels in memory.

use std::fmt;

use glam::UVec2;

/// sRGB RGBA8 with straight alpha, in rows from top to bottom.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    pub size: UVec2,
    pub pixels: Vec<u8>,
}

impl Image {
    pub(super) fn blank(size: UVec2) -> Self {
        Self { size, pixels: vec![0; 4 * size.x as usize * size.y as usize] }
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({} x {})", self.size.x, self.size.y)
    }
}

/// The columns to draw of a picture that is stretched to `whole`.
#[derive(Clone, Copy)]
pub struct Window {
    pub whole: UVec2,
    pub left: u32,
    pub width: u32,
}

impl Window {
    pub fn all(whole: UVec2) -> Self {
        Self { whole, left: 0, width: whole.x }
    }

    pub fn size(self) -> UVec2 {
        self.whole.with_x(self.width)
    }
}
