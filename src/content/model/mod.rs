//! glTF models, flattened to triangles in the space of their scene.

mod accessor;
mod file;
mod material;
mod meshopt;
mod primitive;
mod subdivide;

use std::{
    collections::{HashMap, VecDeque},
    path::Path,
};

use bytemuck::{Pod, Zeroable};
use glam::Mat4;

pub use material::{Alpha, Material};

use super::failure::{damaged, reading, within};
use crate::{
    diagnostic::{Diagnostic, Result},
    geometry::Bounds,
    source::Files,
};
use file::File;

const MAX_TRIANGLES: usize = 8_000_000;
const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;

#[derive(Clone, Debug)]
pub struct Model {
    /// One for each material.
    pub parts: Vec<Part>,
    /// Around every position that its meshes list, as other glTF tools measure it.
    pub bounds: Bounds,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub vertices: Vec<RestVertex>,
    /// Anticlockwise, seen from the front.
    pub triangles: Vec<[u32; 3]>,
    pub material: Material,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct RestVertex {
    pub position: [f32; 3],
    pub u: f32,
    pub normal: [f32; 3],
    pub v: f32,
    /// Linear, and white in a model that has none.
    pub color: [f32; 4],
}

impl Model {
    /// Reads the default scene of a `.gltf` or `.glb`. Its pictures are read when they are drawn.
    pub fn open(path: &Path, files: &Files) -> Result<Self> {
        reading(path.display(), || Self::flatten(&File::open(path, files)?))
    }

    pub fn triangles(&self) -> usize {
        self.parts.iter().map(|part| part.triangles.len()).sum()
    }

    fn flatten(file: &File) -> Result<Self> {
        let mut parts: Vec<Part> = Vec::new();
        let mut part_of_material = HashMap::new();
        let (mut triangles, mut bounds) = (0, Bounds::EMPTY);
        for (mesh, scene_from_mesh) in placed_meshes(&file.document)? {
            for primitive in mesh.primitives() {
                let shape = primitive::read(file, &primitive, scene_from_mesh)?;
                triangles += shape.triangles.len();
                within(MAX_TRIANGLES, triangles, "triangles")?;
                if shape.triangles.is_empty() {
                    continue;
                }
                let index =
                    *part_of_material.entry(primitive.material().index()).or_insert(parts.len());
                if index == parts.len() {
                    let material = Material::read(file, &primitive.material())?;
                    parts.push(Part { vertices: Vec::new(), triangles: Vec::new(), material });
                }
                let part = &mut parts[index];
                let first = part.vertices.len() as u32;
                part.triangles.extend(shape.triangles.iter().map(|it| it.map(|it| first + it)));
                part.vertices.extend(shape.vertices);
                bounds = bounds.union(shape.bounds);
            }
        }
        if parts.is_empty() {
            return Err(Diagnostic::new("its scene has no triangles"));
        }
        Ok(Self { parts, bounds })
    }
}

/// Each mesh of the scene with its transform. A file with no scene is a plain set of meshes.
fn placed_meshes(document: &gltf::Document) -> Result<Vec<(gltf::Mesh<'_>, Mat4)>> {
    let Some(scene) = document.default_scene().or_else(|| document.scenes().next()) else {
        return Ok(document.meshes().map(|mesh| (mesh, Mat4::IDENTITY)).collect());
    };
    let mut waiting: VecDeque<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    let mut seen = vec![false; document.nodes().len()];
    let mut placed = Vec::new();
    while let Some((node, scene_from_parent)) = waiting.pop_front() {
        if std::mem::replace(&mut seen[node.index()], true) {
            return Err(damaged(format!("node {} is in a cycle or has two parents", node.index())));
        }
        let scene_from_node =
            scene_from_parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        placed.extend(node.mesh().map(|mesh| (mesh, scene_from_node)));
        waiting.extend(node.children().map(|child| (child, scene_from_node)));
    }
    Ok(placed)
}
