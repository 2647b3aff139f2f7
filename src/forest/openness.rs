//! How much of the sky each vertex sees, found by marching rays through a grid of foliage.

use glam::{IVec3, Vec3};

use super::mesh::{Mesh, byte};
use crate::geometry::Bounds;

const CELLS: i32 = 14;
const RAYS: usize = 14;
/// How much of a card is leaf, and faces a ray.
const BLOCKING: f32 = 0.2;

pub struct Foliage {
    bounds: Bounds,
    /// The length of one step of a ray.
    stride: f32,
    /// For each cell, the share of light that is lost in each metre.
    density: Vec<f32>,
}

impl Foliage {
    pub fn of(mesh: &Mesh) -> Self {
        let bounds = mesh.bounds();
        let bounds = bounds.padded(0.02 * bounds.size().max_element() + 1e-4);
        let cell = bounds.size() / CELLS as f32;
        let mut foliage =
            Self { bounds, stride: cell.max_element(), density: vec![0.0; CELLS.pow(3) as usize] };
        for triangle in &mesh.triangles {
            let [a, b, c] = mesh.corners(*triangle).map(|vertex| vertex.position);
            let share = (b - a).cross(c - a).length() / 6.0 * BLOCKING / cell.element_product();
            for corner in [a, b, c] {
                if let Some(index) = foliage.index((a + b + c) / 6.0 + corner / 2.0) {
                    foliage.density[index] += share;
                }
            }
        }
        foliage
    }

    pub fn shade(&self, mesh: &mut Mesh) {
        // Spread over the sky, and a little below the horizon.
        let rays: [Vec3; RAYS] = std::array::from_fn(|ray| {
            let (y, (sin, cos)) =
                (1.0 - 1.1 * (ray as f32 + 0.5) / RAYS as f32, (2.4 * ray as f32).sin_cos());
            Vec3::new(cos, 0.0, sin) * (1.0 - y * y).sqrt() + Vec3::Y * y
        });
        for vertex in &mut mesh.vertices {
            let seen = rays.iter().map(|ray| self.passing(vertex.position, *ray)).sum::<f32>();
            vertex.openness = byte(seen / RAYS as f32);
        }
    }

    fn passing(&self, from: Vec3, toward: Vec3) -> f32 {
        let cells =
            (0..).map_while(|step| self.index(from + toward * self.stride * (step as f32 + 0.7)));
        (-self.stride * cells.map(|index| self.density[index]).sum::<f32>()).exp()
    }

    fn index(&self, point: Vec3) -> Option<usize> {
        let at = (point - self.bounds.min) / self.bounds.size() * CELLS as f32;
        let is_inside = at.cmpge(Vec3::ZERO).all() && at.cmplt(Vec3::splat(CELLS as f32)).all();
        is_inside.then(|| at.as_ivec3().dot(IVec3::new(1, CELLS, CELLS * CELLS)) as usize)
    }
}
