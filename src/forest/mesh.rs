//! The triangles of a tree, with all its materials in one list so that it is one draw.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use crate::geometry::Bounds;

#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub vertices: Vec<TreeVertex>,
    pub triangles: Vec<[u32; 3]>,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct TreeVertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// What a shader sees as its colour: r is for sway, and g for flutter.
    pub masks: [u8; 4],
    /// The square roots of linear values. It multiplies the picture.
    pub color: [u8; 3],
    /// How much of the sky it sees past the rest of the tree.
    pub openness: u8,
    /// Which of the species' pictures.
    pub picture: u16,
    pub flags: u16,
}

impl TreeVertex {
    /// It is cut out, and lets light through.
    pub const LEAF: u16 = 1;
    pub const REPEATS: u16 = 2;
    /// It is flat and its picture is not stretched, so it can fade when it is seen edge on.
    pub const CARD: u16 = 4;

    pub fn is_leaf(&self) -> bool {
        self.flags & Self::LEAF != 0
    }

    pub fn paint(&mut self, linear: Vec3) {
        self.color = linear.to_array().map(|channel| byte(channel.sqrt()));
    }
}

pub fn byte(share: f32) -> u8 {
    (share * 255.0).round() as u8
}

impl Mesh {
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.vertices.iter().map(|vertex| vertex.position))
    }

    /// From its upright axis.
    pub fn radius(&self) -> f32 {
        self.vertices.iter().map(|it| it.position.with_y(0.0).length()).fold(1e-4, f32::max)
    }

    pub fn corners(&self, triangle: [u32; 3]) -> [&TreeVertex; 3] {
        triangle.map(|corner| &self.vertices[corner as usize])
    }

    /// Sway grows from the root up, and flutter from the trunk out. Both depend on the place alone
    /// wherever surfaces meet, so they open no cracks.
    pub fn mask_by_shape(&mut self) {
        let (top, radius) = (self.bounds().max.y.max(1e-4), self.radius());
        let has_leaves = self.vertices.iter().any(TreeVertex::is_leaf);
        for vertex in &mut self.vertices {
            let height = (vertex.position.y / top).max(0.0);
            let outward = vertex.position.with_y(0.0).length() / radius;
            let looseness = if has_leaves { f32::from(vertex.is_leaf()) } else { 0.5 * outward };
            vertex.masks = [byte(height), byte(looseness * (4.0 * height).min(1.0)), 0, 255];
        }
    }
}
