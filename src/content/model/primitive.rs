//! One primitive of a mesh, as triangles in the space of the scene.

use std::collections::HashMap;

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
use gltf::{Primitive, Semantic, mesh::Mode};

use super::{RestVertex, accessor, file::File, material};
use crate::{content::failure::damaged, diagnostic::Result, geometry::Bounds};

pub struct Shape {
    pub vertices: Vec<RestVertex>,
    pub triangles: Vec<[u32; 3]>,
    pub bounds: Bounds,
}

pub fn read(file: &File, primitive: &Primitive, scene_from_mesh: Mat4) -> Result<Shape> {
    let count = primitive.get(&Semantic::Positions).map_or(0, |positions| positions.count());
    let attribute = |semantic: Semantic| match primitive.get(&semantic) {
        Some(found) if found.count() < count => {
            Err(damaged(format!("accessor {} is too short", found.index())))
        }
        Some(found) => accessor::vectors(file, &found),
        None => Ok(Vec::new()),
    };
    let (uv_set, picture_from_uv) = material::mapping(&primitive.material());
    let (positions, normals) = (attribute(Semantic::Positions)?, attribute(Semantic::Normals)?);
    let (uvs, colors) = (attribute(Semantic::TexCoords(uv_set))?, attribute(Semantic::Colors(0))?);

    let linear = Mat3::from_mat4(scene_from_mesh);
    let for_normals = linear.inverse().transpose();
    let vertices = positions.iter().enumerate().map(|(index, position)| {
        let uv = uvs.get(index).map_or(Vec2::ZERO, |uv| picture_from_uv.transform_point2(uv.xy()));
        let normal = normals.get(index).map_or(Vec3::ZERO, |normal| for_normals * normal.xyz());
        RestVertex {
            position: scene_from_mesh.transform_point3(position.xyz()).into(),
            u: uv.x,
            normal: normal.normalize_or_zero().into(),
            v: uv.y,
            color: colors.get(index).copied().unwrap_or(Vec4::ONE).into(),
        }
    });
    let vertices: Vec<_> = vertices.collect();
    let points = vertices.iter().map(|vertex| Vec3::from(vertex.position));
    if !points.clone().all(Vec3::is_finite) {
        return Err(damaged("a node's transform is out of range"));
    }
    let mut triangles = triangles(file, primitive, count)?;
    if linear.determinant() < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    Ok(Shape { bounds: Bounds::around(points), vertices, triangles }.completed())
}

/// Points and lines have none.
fn triangles(file: &File, primitive: &Primitive, vertex_count: usize) -> Result<Vec<[u32; 3]>> {
    let indices = match primitive.indices() {
        Some(indices) => accessor::indices(file, &indices)?,
        None => (0..vertex_count as u32).collect(),
    };
    if let Some(index) = indices.iter().find(|index| **index as usize >= vertex_count) {
        return Err(damaged(format!("a mesh of {vertex_count} vertices uses vertex {index}")));
    }
    let runs = indices.array_windows().zip(0..);
    // Strips are joined by triangles that repeat a corner.
    let has_area = |[a, b, c]: &[u32; 3]| a != b && b != c && c != a;
    Ok(match primitive.mode() {
        Mode::Triangles => indices.as_chunks().0.to_vec(),
        Mode::TriangleStrip => runs
            .map(|(&[a, b, c], place)| if place % 2 == 0 { [a, b, c] } else { [a, c, b] })
            .filter(has_area)
            .collect(),
        Mode::TriangleFan => runs.map(|(&[_, b, c], _)| [indices[0], b, c]).collect(),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
    })
}

impl Shape {
    /// Keeps only the vertices in use, and gives those without a normal that of their triangle.
    fn completed(self) -> Self {
        let mut vertices = Vec::new();
        let mut kept = vec![None; self.vertices.len()];
        let mut faceted = HashMap::new();
        let mut triangles = self.triangles;
        for triangle in &mut triangles {
            let [a, b, c] = triangle.map(|it| Vec3::from(self.vertices[it as usize].position));
            for corner in triangle {
                let mut vertex = self.vertices[*corner as usize];
                let place = if vertex.normal == [0.0; 3] {
                    // Adding zero turns -0 into 0, so that equal normals have equal bits.
                    vertex.normal = ((b - a).cross(c - a).normalize_or(Vec3::Y) + 0.0).into();
                    faceted.entry((*corner, vertex.normal.map(f32::to_bits))).or_default()
                } else {
                    &mut kept[*corner as usize]
                };
                *corner = *place.get_or_insert_with(|| {
                    vertices.push(vertex);
                    vertices.len() as u32 - 1
                });
            }
        }
        Self { vertices, triangles, ..self }
    }
}
