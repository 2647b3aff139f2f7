//! Instances that differ only in where they are and in their shader's values.

use std::sync::Arc;

use glam::{Affine2, Affine3A, Mat3A, UVec2, Vec2, Vec3, Vec4};

use crate::{
    book::LeafShape,
    content::{Model, Picture},
    shader::Shader,
};

#[derive(Clone)]
pub struct Piece {
    pub owner: Owner,
    pub shader: Arc<Shader>,
    /// One for each of the shader's picture parameters.
    pub pictures: Vec<Option<Picture>>,
    pub shape: Shape,
    /// Not used for a mesh. No cells at all is the one point at [`Self::point`].
    pub cells: UVec2,
    pub point: Vec2,
    /// Its size on screen, where `cells` is only a guess from that, and may be improved.
    pub adapts_to: Option<Vec2>,
    /// Whether any instance was given a value for its shader by its number.
    pub has_own_params: bool,
    /// How far from its origin any instance gets, where that is known.
    pub reach: Option<f32>,
    /// Its +y side, and the other.
    pub faces: [Face; 2],
    pub finish: Finish,
    /// How all its instances are turned and scaled.
    pub axes: Mat3A,
    pub instances: Vec<Instance>,
    /// The shader's record for each instance. A flexible leaf's is followed by the record it has on
    /// the nearer stack.
    pub words: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Owner {
    pub section: usize,
    /// Tells the random numbers of objects apart.
    pub seed: u32,
    pub is_ground: bool,
    /// In a book, the leaf that this is a face of, and the page on each side.
    pub leaf: Option<(usize, [Option<usize>; 2])>,
}

#[derive(Clone)]
pub enum Shape {
    Sheet {
        size: Vec2,
        corner: f32,
    },
    Leaf(LeafShape),
    /// Each instance is one square of the ground. `size` is that of its uv.
    Land {
        size: Vec2,
    },
    Mesh {
        model: Arc<Model>,
        part: usize,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Instance {
    pub origin: Vec3,
    pub index: u32,
    /// In metres, for a square of the land.
    pub side: f32,
}

#[derive(Clone, Debug)]
pub struct Face {
    pub print: Print,
    pub picture_from_uv: Affine2,
    /// How large the picture's longer side is on screen.
    pub pixels: f32,
}

#[derive(Clone, Debug)]
pub enum Print {
    Blank,
    Picture(Picture),
    /// One of the frame's insets.
    Inset(usize),
}

/// What shows beyond a picture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    Margin,
    Clamp,
    Repeat,
}

#[derive(Clone, Copy, Debug)]
pub struct Finish {
    pub color: Vec4,
    pub roughness: f32,
    pub show_through: f32,
    pub grain: f32,
    /// Takes uv to the cells of the grain: a scale, and an offset.
    pub grain_from_uv: [Vec2; 2],
    pub wrap: Wrap,
    /// Whether paper lies behind the pictures, so that their alpha cuts nothing out.
    pub backed: bool,
    /// Above zero, alpha is all or nothing, and this is the limit.
    pub cutoff: f32,
    pub casts_shadow: bool,
    /// Whether nothing shows of it but the shadows that fall on it.
    pub shadows_only: bool,
}

impl Instance {
    pub fn at(origin: impl Into<Vec3>, index: u32) -> Self {
        Self { origin: origin.into(), index, side: 0.0 }
    }
}

impl Face {
    pub const BLANK: Self =
        Self { print: Print::Blank, picture_from_uv: Affine2::IDENTITY, pixels: 0.0 };
}

impl Finish {
    pub fn is_matt(&self) -> bool {
        self.roughness >= 1.0 && self.show_through == 0.0 && self.grain <= 0.0
    }
}

impl Shape {
    /// At rest, as the shader is told it.
    pub fn size(&self) -> Vec3 {
        match self {
            Self::Sheet { size, .. } | Self::Land { size } | Self::Leaf(LeafShape { size, .. }) => {
                Vec3::new(size.x, 0.0, size.y)
            }
            Self::Mesh { model, .. } => model.bounds.size(),
        }
    }
}

impl Piece {
    pub fn is_land(&self) -> bool {
        matches!(self.shape, Shape::Land { .. })
    }

    pub fn world_from_object(&self, instance: &Instance) -> Affine3A {
        Affine3A { matrix3: self.axes, translation: instance.origin.into() }
    }

    pub fn is_mirrored(&self) -> bool {
        self.axes.determinant() < 0.0
    }

    pub fn vertex_count(&self) -> usize {
        match &self.shape {
            Shape::Mesh { model, part } => model.parts[*part].vertices.len(),
            _ => (self.cells + 1).element_product() as usize,
        }
    }

    pub fn triangles(&self) -> Vec<[u32; 3]> {
        match &self.shape {
            Shape::Mesh { model, part } => model.parts[*part].triangles.clone(),
            _ => crate::geometry::grid_triangles(self.cells).collect(),
        }
    }

    /// Keeps some instances, with their records.
    pub fn retain(&mut self, keeps: impl Fn(&Instance) -> bool) {
        let (each, mut kept) = (self.words_per_instance(), 0);
        for number in 0..self.instances.len() {
            if keeps(&self.instances[number]) {
                self.instances[kept] = self.instances[number];
                self.words.copy_within(number * each..(number + 1) * each, kept * each);
                kept += 1;
            }
        }
        self.instances.truncate(kept);
        self.words.truncate(kept * each);
    }

    pub fn words_per_instance(&self) -> usize {
        self.words.len() / self.instances.len().max(1)
    }
}
