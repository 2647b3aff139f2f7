//! One kind of tree, at each level of detail.

use std::cmp::Reverse;

use glam::{Vec2, Vec3};

use super::{Mesh, VertexColors, grow, import, openness::Foliage, simplify::simplified};
use crate::{
    content::{Image, Model},
    diagnostic::{Diagnostic, Result},
    geometry::Bounds,
};

/// The sizes on screen that coarser copies are made for.
const SIMPLIFIED_FOR: [f32; 3] = [1024.0, 512.0, 256.0];
/// A copy is only worth a switch if it has less than this share of the triangles.
const WORTHWHILE: f32 = 0.7;
/// A given copy is used while the tree is no larger than the root of its triangles times this.
const PIXELS_PER_EDGE: f32 = 8.0;

#[derive(Debug)]
pub struct Species {
    /// Finest first.
    pub levels: Vec<Level>,
    /// All of one size, and cut out where alpha is below one half.
    pub pictures: Vec<Image>,
    pub bounds: Bounds,
    /// Half the width and height of a picture that holds it, from any side and from above.
    pub outline: Vec2,
    /// How far it reaches from its upright axis.
    pub radius: f32,
    /// The sway mask at its foot, its middle and its top.
    pub sway: Vec3,
    /// The height of its lowest leaf, or [`f32::MAX`] if it has none.
    pub lowest_leaf: f32,
}

#[derive(Debug)]
pub struct Level {
    pub mesh: Mesh,
    /// The largest that the tree may be on screen, in pixels.
    pub largest: f32,
}

impl Species {
    pub const MAX_LEVELS: usize = 4;

    /// `name` is what follows `builtin:`.
    pub fn grown(name: &str) -> Result<Self> {
        let (mesh, pictures) = grow::grow(name)?;
        Ok(Self::new(vec![mesh], pictures))
    }

    /// The first model is the tree, and any others are coarser copies of it.
    pub fn of_models(models: &[Model], colors: VertexColors) -> Result<Self> {
        if !(1..=Self::MAX_LEVELS).contains(&models.len()) {
            let most = Self::MAX_LEVELS;
            return Err(Diagnostic::new(format!(
                "a species has from 1 to {most} levels of detail"
            )));
        }
        let (meshes, pictures) = import::import(models, colors)?;
        Ok(Self::new(meshes, pictures))
    }

    fn new(meshes: Vec<Mesh>, pictures: Vec<Image>) -> Self {
        let level = |mesh: Mesh| Level {
            largest: PIXELS_PER_EDGE * (mesh.triangles.len() as f32).sqrt(),
            mesh,
        };
        let mut levels: Vec<Level> = meshes.into_iter().map(level).collect();
        levels[0].largest = f32::MAX;
        for largest in
            SIMPLIFIED_FOR.into_iter().take(if levels.len() == 1 { usize::MAX } else { 0 })
        {
            let mesh = simplified(&levels[0].mesh, largest);
            let finer = levels[levels.len() - 1].mesh.triangles.len() as f32;
            if (1.0..WORTHWHILE * finer).contains(&(mesh.triangles.len() as f32)) {
                levels.push(Level { mesh, largest });
            }
        }
        for level in 1..levels.len() {
            levels[level].largest = levels[level].largest.min(levels[level - 1].largest);
        }
        let foliage = Foliage::of(&levels[0].mesh);
        for Level { mesh, .. } in &mut levels {
            foliage.shade(mesh);
            outside_first(mesh);
        }

        let full = &levels[0].mesh;
        let (bounds, radius) = (full.bounds(), full.radius());
        let from_middle = |position: Vec3| position.distance(Vec3::Y * bounds.center().y);
        let reach = full.vertices.iter().map(|it| from_middle(it.position)).fold(radius, f32::max);
        let sway = [bounds.min.y, bounds.center().y, bounds.max.y]
            .map(|y| sway_near(full, y, bounds.size().y))
            .into();
        let leaves = full.vertices.iter().filter(|vertex| vertex.is_leaf());
        let lowest_leaf = leaves.map(|vertex| vertex.position.y).fold(f32::MAX, f32::min);
        Self {
            outline: Vec2::new(radius, reach),
            levels,
            pictures,
            bounds,
            radius,
            sway,
            lowest_leaf,
        }
    }
}

/// The mean mask of the vertices about a height.
fn sway_near(mesh: &Mesh, y: f32, height: f32) -> f32 {
    let weighted = mesh.vertices.iter().map(|vertex| {
        let weight = (-30.0 * (vertex.position.y - y).abs() / height.max(1e-4)).exp();
        Vec2::new(f32::from(vertex.masks[0]) / 255.0, 1.0) * weight
    });
    let sum: Vec2 = weighted.sum();
    sum.x / sum.y
}

/// So that the depth test spares the leaves within. Neighbours mostly stay together.
fn outside_first(mesh: &mut Mesh) {
    let Mesh { vertices, triangles } = mesh;
    triangles.sort_by_key(|triangle| Reverse(vertices[triangle[0] as usize].openness / 32));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn leaf_area(mesh: &Mesh) -> f32 {
        let leaves = mesh.triangles.iter().map(|it| mesh.corners(*it)).filter(|it| it[0].is_leaf());
        leaves
            .map(|[a, b, c]| (b.position - a.position).cross(c.position - a.position).length())
            .sum()
    }

    #[test]
    fn a_coarser_copy_has_fewer_triangles_and_as_much_leaf() {
        let species = Species::grown("broadleaf").unwrap();
        let [full, .., coarse] = &species.levels[..] else { panic!("it has one level") };
        assert!(coarse.mesh.triangles.len() * 10 < full.mesh.triangles.len() * 7);
        let kept = leaf_area(&coarse.mesh) / leaf_area(&full.mesh);
        assert!((0.9..1.1).contains(&kept), "{kept}");
    }

    #[test]
    fn roots_are_masked_still_and_tops_see_the_most_sky() {
        for name in grow::PLANTS.map(|(name, _)| name) {
            let mut vertices = Species::grown(name).unwrap().levels.swap_remove(0).mesh.vertices;
            vertices.sort_by(|a, b| a.position.y.total_cmp(&b.position.y));
            let (root, top) = (vertices[0], vertices[vertices.len() - 1]);
            assert_eq!((root.masks[0], root.masks[1], top.masks[0]), (0, 0, 255), "{name}");
            assert!(top.openness > root.openness, "{name}");
        }
    }
}
