//! PDFs, images and glTF models to pixels and meshes.

mod archive;
mod bytes;
mod document;
mod failure;
mod fonts;
mod image;
mod model;
mod open;
mod painter;
mod pdf;
mod picture;
mod placeholder;
mod raster;
mod svg;

pub use self::image::Image;
pub use document::{Document, Heading, Link, Target};
pub use fonts::font_with;
pub use model::{Alpha, Material, Model, Part, RestVertex};
pub use painter::Painter;
pub use picture::Picture;
pub use placeholder::placeholder;
