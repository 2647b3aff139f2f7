//! All that one picture needs, as plain data.

mod camera;
mod culling;
mod land;
mod piece;

use std::sync::Arc;

use glam::{UVec2, Vec3, Vec4};

pub use camera::Camera;
pub use land::{Air, Drape, Effect, Forest, Hills, Land};
pub use piece::{Face, Finish, Instance, Owner, Piece, Print, Shape, Wrap};

use crate::{content::Picture, geometry::Bounds, scene::Inspection, shader::Shader};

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
    pub outdoors: bool,
}

/// An object's shader, with all else that decides its pipelines.
#[derive(Clone)]
pub struct Program {
    pub shader: Arc<Shader>,
    pub usage: Usage,
    pub bend: Option<Arc<Shader>>,
    pub quality: Quality,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Piece,
    Ground,
    Forest,
}

/// Things that share a camera and a light, and cast shadows on each other.
pub struct Stage {
    pub time: f64,
    pub camera: Camera,
    pub light: Light,
    pub inspection: Inspection,
    /// Whether what has a [`Piece::reach`] may be left out. Land does its own culling.
    pub culling: bool,
    pub pieces: Vec<Piece>,
    pub land: Option<Land>,
}

impl Stage {
    /// Unbent, and with no forests.
    pub fn with_only(&self, pieces: Vec<Piece>) -> Self {
        Self { pieces, land: None, ..*self }
    }

    /// The camera as shaders are told it.
    pub fn viewpoint(&self) -> &Camera {
        self.land.as_ref().map_or(&self.camera, |land| &land.viewpoint)
    }

    /// What positions on the GPU are relative to.
    pub fn anchor(&self) -> Vec3 {
        self.land.as_ref().map_or(Vec3::ZERO, |land| land.anchor)
    }

    /// Whether false colours take the place of the real ones.
    pub fn is_inspected(&self) -> bool {
        !matches!(self.inspection, Inspection::Shaded | Inspection::Wireframe | Inspection::Bounds)
    }

    pub fn bend(&self) -> Option<&Effect> {
        self.land.as_ref()?.bend.as_ref()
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
    /// The height of the lowest thing that shadows are expected to fall on.
    pub floor: f32,
    /// The size of the things in the scene, which sets how far soft shadows spread.
    pub scale: f32,
}
