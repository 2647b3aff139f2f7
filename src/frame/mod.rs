//! All that one picture needs, as plain data.

mod camera;
mod piece;

use glam::{UVec2, Vec3, Vec4};

pub use camera::Camera;
pub use piece::{Face, Finish, Instance, Owner, Piece, Print, Shape, Wrap};

use crate::{content::Picture, geometry::Bounds, scene::Inspection};

pub struct Frame {
    pub size: UVec2,
    /// Linear, and premultiplied as the whole picture is.
    pub background: Vec4,
    pub quality: Quality,
    /// The world, and then what lies over it on the screen.
    pub stages: Vec<Stage>,
    /// Other scenes, which [`Print::Inset`] shows on pages of this one.
    pub insets: Vec<Frame>,
    /// Pictures that are about to be needed, most urgent first, with their size in pixels.
    pub upcoming: Vec<(Picture, f32)>,
}

/// What pipelines are compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Quality {
    pub soft_shadows: bool,
    pub anisotropy: u16,
}

/// Things that share a camera and a light, and cast shadows on each other.
pub struct Stage {
    pub time: f64,
    pub camera: Camera,
    pub light: Light,
    pub inspection: Inspection,
    pub pieces: Vec<Piece>,
}

impl Stage {
    pub fn with_only(&self, pieces: Vec<Piece>) -> Self {
        Self { pieces, ..*self }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Light {
    pub to_sun: Vec3,
    pub sun: Vec3,
    /// The tangent of the sun's radius.
    pub softness: f32,
    pub ambient: f32,
    /// Where shadows are expected to come from. The renderer reaches further when it must.
    pub casters: Bounds,
    /// The size of the things in the scene, which sets how far soft shadows spread.
    pub scale: f32,
}
