//! Documents, pictures and models, from files that the tests write.

mod folders;
mod images;
mod models;
#[path = "../fixtures/pdf.rs"]
mod pdf;
mod pdfs;
#[path = "../fixtures/pixels.rs"]
mod pixels;

use std::{fs, io::Cursor, path::PathBuf};

use image::{ImageFormat, Rgba, RgbaImage};
use leafwright::content::Picture;
use tempfile::TempDir;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::write(&path, bytes).unwrap();
        path
    }

    fn picture(&self, name: &str, bytes: impl AsRef<[u8]>) -> Picture {
        pixels::open(self.write(name, bytes)).unwrap().pages()[0].clone()
    }
}

fn halves(width: u32, height: u32, left: [u8; 4], right: [u8; 4]) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, _| Rgba(if x < width / 2 { left } else { right }))
}

fn encoded(image: impl Into<image::DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn png(color: [u8; 4]) -> Vec<u8> {
    encoded(halves(4, 6, color, color), ImageFormat::Png)
}
