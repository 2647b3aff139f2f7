//! The built-in plants, made from a seed so that a forest needs no files.

mod broadleaf;
mod conifer;
mod grass;
mod sketch;

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::{Mesh, TreeVertex};
use crate::{
    content::Image,
    diagnostic::{Diagnostic, Result},
};

type Plant = (Mesh, Vec<Image>);
type Grower = fn() -> Plant;

pub const PLANTS: [(&str, Grower); 5] = [
    ("broadleaf", || broadleaf::OAK.grow()),
    ("birch", || broadleaf::BIRCH.grow()),
    ("bush", || broadleaf::BUSH.grow()),
    ("conifer", conifer::grow),
    ("grass", grass::grow),
];

/// The pictures of every plant, in this order.
const LEAVES: u16 = 0;
const BARK: u16 = 1;

pub fn grow(name: &str) -> Result<Plant> {
    let (_, grower) = PLANTS.iter().find(|plant| plant.0 == name).ok_or_else(|| {
        let known = PLANTS.map(|(name, _)| format!("builtin:{name}"));
        Diagnostic::new(format!("there is no plant `builtin:{name}`"))
            .suggest(&format!("builtin:{name}"), known)
    })?;
    let (mut mesh, pictures) = grower();
    mesh.mask_by_shape();
    Ok((mesh, pictures))
}

impl Mesh {
    /// Joins rows of vertices, each `columns` long, into a surface.
    fn add_sheet(&mut self, columns: u32, vertices: impl IntoIterator<Item = TreeVertex>) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(vertices);
        let cells = glam::UVec2::new(columns, (self.vertices.len() as u32 - first) / columns) - 1;
        self.triangles
            .extend(crate::geometry::grid_triangles(cells).map(|it| it.map(|it| first + it)));
    }

    /// A tube of bark through points, each with its radius.
    fn add_limb(&mut self, path: &[(Vec3, f32)], sides: u32) {
        let mut vertices = Vec::new();
        let mut across = (path[1].0 - path[0].0).normalize().any_orthonormal_vector();
        let mut v = 0.0;
        for (ring, (centre, radius)) in path.iter().enumerate() {
            let [before, after] =
                [ring.saturating_sub(1), (ring + 1).min(path.len() - 1)].map(|it| path[it].0);
            let along = (after - before).normalize();
            across = across.reject_from(along).normalize();
            v += centre.distance(before) / (8.0 * path[0].1);
            vertices.extend((0..=sides).map(|side| {
                let (sin, cos) = (TAU * (side % sides) as f32 / sides as f32).sin_cos();
                let normal = across * cos + across.cross(along) * sin;
                TreeVertex {
                    position: centre + normal * radius,
                    normal,
                    uv: Vec2::new(side as f32 / sides as f32, v),
                    color: [255; 3],
                    picture: BARK,
                    flags: TreeVertex::REPEATS,
                    ..TreeVertex::default()
                }
            }));
        }
        self.add_sheet(sides + 1, vertices);
    }
}

fn leaf_vertex(position: Vec3, normal: Vec3, uv: Vec2, color: Vec3) -> TreeVertex {
    let normal = normal.normalize_or(Vec3::Y);
    let mut vertex = TreeVertex {
        position,
        normal,
        uv,
        picture: LEAVES,
        flags: TreeVertex::LEAF | TreeVertex::CARD,
        ..TreeVertex::default()
    };
    vertex.paint(color);
    vertex
}

/// The level direction at an angle about the trunk.
fn outward(angle: f32) -> Vec3 {
    Vec3::new(angle.cos(), 0.0, angle.sin())
}

const CARD: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];
const GOLDEN_ANGLE: f32 = 2.399_963;
