//! Midpoint subdivision, which gives a shader more vertices to move and leaves the shape as it is.

use std::collections::HashMap;

use glam::Vec3;

use super::{MAX_TRIANGLES, Model, Part, RestVertex};
use crate::diagnostic::{Diagnostic, Result};

impl Model {
    /// Each level makes four triangles of one.
    pub fn subdivided(mut self, levels: u32) -> Result<Self> {
        let triangles = self.triangles();
        let most = (MAX_TRIANGLES / triangles.max(1)).max(1).ilog(4);
        if levels > most {
            return Err(Diagnostic::new(format!(
                "subdividing {triangles} triangles {levels} times is over the limit of \
                 {MAX_TRIANGLES} triangles"
            ))
            .help(format!("the most for this model is {most}")));
        }
        for part in &mut self.parts {
            (0..levels).for_each(|_| split(part));
        }
        Ok(self)
    }
}

fn split(Part { vertices, triangles, .. }: &mut Part) {
    let mut middles = HashMap::with_capacity(triangles.len() * 3 / 2);
    let mut middle = |a: u32, b: u32| {
        *middles.entry((a.min(b), a.max(b))).or_insert_with(|| {
            vertices.push(halfway(vertices[a as usize], vertices[b as usize]));
            vertices.len() as u32 - 1
        })
    };
    let quarters = triangles.iter().flat_map(|&[a, b, c]| {
        let (ab, bc, ca) = (middle(a, b), middle(b, c), middle(c, a));
        [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
    });
    *triangles = quarters.collect();
}

fn halfway(a: RestVertex, b: RestVertex) -> RestVertex {
    let [from, to]: [[f32; 12]; 2] = bytemuck::cast([a, b]);
    let mixed: [f32; 12] = std::array::from_fn(|index| from[index].midpoint(to[index]));
    let vertex: RestVertex = bytemuck::cast(mixed);
    RestVertex { normal: Vec3::from(vertex.normal).normalize_or(a.normal.into()).into(), ..vertex }
}
