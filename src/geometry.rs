//! Grids, rays and bounds.

use glam::{Affine3A, BVec3, UVec2, Vec2, Vec3};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points
            .into_iter()
            .fold(Self::EMPTY, |all, point| all.union(Self { min: point, max: point }))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn padded(self, padding: f32) -> Self {
        Self { min: self.min - padding, max: self.max + padding }
    }

    pub fn is_empty(&self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    pub fn center(&self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    pub fn corners(&self) -> [Vec3; 8] {
        let side = |corner: usize| BVec3::new(corner & 1 > 0, corner & 2 > 0, corner & 4 > 0);
        std::array::from_fn(|corner| Vec3::select(side(corner), self.max, self.min))
    }

    pub fn transformed(&self, transform: &Affine3A) -> Self {
        if self.is_empty() {
            return *self;
        }
        let center = transform.transform_point3(self.center());
        let reach = transform.matrix3.abs().mul_vec3(self.size() / 2.0);
        Self { min: center - reach, max: center + reach }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub origin: Vec3,
    /// Of unit length.
    pub direction: Vec3,
}

impl Ray {
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    pub fn crosses(&self, bounds: &Bounds) -> bool {
        let to_min = (bounds.min - self.origin) / self.direction;
        let to_max = (bounds.max - self.origin) / self.direction;
        to_min.min(to_max).max_element().max(0.0) <= to_min.max(to_max).min_element()
    }

    /// The distance to a triangle, from either side, and the weights of its second and third corner.
    pub fn hit(&self, [a, b, c]: [Vec3; 3]) -> Option<(f32, Vec2)> {
        // Rays along a shared edge must not slip between its two triangles.
        const SLACK: f32 = 1e-4;
        let (ab, ac, offset) = (b - a, c - a, self.origin - a);
        let normal = ab.cross(ac);
        let swept = offset.cross(self.direction);
        let facing = -self.direction.dot(normal);
        let weights = Vec2::new(ac.dot(swept), -ab.dot(swept)) / facing;
        let distance = offset.dot(normal) / facing;
        let inside = weights.min_element() >= -SLACK && weights.element_sum() <= 1.0 + SLACK;
        (inside && distance > 0.0).then_some((distance, weights))
    }
}

/// The triangles of a grid of `cells`, whose vertices are numbered row by row. They face +y when
/// columns run along x and rows along z.
pub fn grid_triangles(cells: UVec2) -> impl Iterator<Item = [u32; 3]> {
    let stride = cells.x + 1;
    (0..cells.y)
        .flat_map(move |row| (0..cells.x).map(move |column| row * stride + column))
        .flat_map(move |corner| {
            let (right, below) = (corner + 1, corner + stride);
            [[corner, below, right], [right, below, below + 1]]
        })
}

/// Points of the unit cube, of which any first few are spread evenly: an additive recurrence.
pub fn evenly_spread(dimensions: usize) -> impl Iterator<Item = Vec<f64>> {
    let ratio = (0..20).fold(2.0_f64, |ratio, _| (1.0 + ratio).powf(1.0 / (dimensions + 1) as f64));
    (0..).map(move |number| {
        (1..=dimensions as i32)
            .map(|axis| (0.5 + f64::from(number) / ratio.powi(axis)).fract())
            .collect()
    })
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_hits_a_triangle_from_both_sides() {
        let triangle = [Vec3::ZERO, Vec3::Z, Vec3::X];
        for height in [2.0, -2.0] {
            let ray =
                Ray { origin: Vec3::new(0.5, height, 0.25), direction: Vec3::Y * -height / 2.0 };
            assert_eq!(ray.hit(triangle), Some((2.0, Vec2::new(0.25, 0.5))));
            assert!(ray.crosses(&Bounds::around(triangle)));
        }
        let beside = Ray { origin: Vec3::new(1.5, 1.0, 0.75), direction: Vec3::NEG_Y };
        assert_eq!(beside.hit(triangle), None);
        assert!(!beside.crosses(&Bounds::around(triangle)));
    }

    #[test]
    fn grid_triangles_face_up() {
        let at = |index: u32| Vec3::new((index % 4) as f32, 0.0, (index / 4) as f32);
        let triangles: Vec<_> = grid_triangles(UVec2::new(3, 2)).map(|t| t.map(at)).collect();
        assert_eq!(triangles.len(), 12);
        assert!(triangles.iter().all(|[a, b, c]| (b - a).cross(c - a) == Vec3::Y));
    }
}
