//! Coarser copies of a tree. meshopt reduces the wood. It cannot reduce loose cards of leaves, so some
//! of those are dropped and the rest grown to cover as much (Cook and others, "Stochastic
//! simplification of aggregate detail").

use std::collections::BTreeMap;

use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::{Dice, Mesh, TreeVertex};
use crate::geometry::Bounds;

/// How far wood may move, and how much a card may grow, in pixels.
const WOOD_ERROR: f32 = 1.0;
const CARD_GROWTH: f32 = 7.0;
/// A larger piece, as a share of the tree, is not a card.
const LARGEST_CARD: f32 = 0.2;

/// A copy that looks the same while the tree is no more than `pixels` across.
pub fn simplified(mesh: &Mesh, pixels: f32) -> Mesh {
    let extent = mesh.bounds().size().max_element();
    let mut copy = Mesh { vertices: mesh.vertices.clone(), triangles: Vec::new() };
    let (mut wood, mut dice) = (Vec::new(), Dice(1));
    for piece in pieces(mesh) {
        let corners = || piece.iter().flat_map(|triangle| mesh.corners(*triangle));
        let bounds = Bounds::around(corners().map(|vertex| vertex.position));
        let share = bounds.size().max_element() / extent;
        if share > LARGEST_CARD || !corners().all(TreeVertex::is_leaf) {
            wood.extend(piece.into_flattened());
            continue;
        }
        let growth = (1.0 + CARD_GROWTH / (share * pixels)).min(4.0);
        if dice.roll() * growth * growth < 1.0 {
            for corner in piece.as_flattened().iter().map(|corner| *corner as usize) {
                let position: Vec3 = mesh.vertices[corner].position;
                copy.vertices[corner].position = bounds.center().lerp(position, growth);
            }
            copy.triangles.extend(piece);
        }
    }
    let positions =
        VertexDataAdapter::new(bytemuck::cast_slice(&mesh.vertices), size_of::<TreeVertex>(), 0)
            .expect("a vertex starts with its position");
    let options = SimplifyOptions::Prune;
    copy.triangles.extend(
        meshopt::simplify(&wood, &positions, 0, WOOD_ERROR / pixels, options, None).as_chunks().0,
    );
    copy.vertices =
        meshopt::optimize_vertex_fetch(copy.triangles.as_flattened_mut(), &copy.vertices);
    copy
}

/// The triangles of each part that shares no vertex with another.
fn pieces(mesh: &Mesh) -> Vec<Vec<[u32; 3]>> {
    fn root(parents: &mut [u32], mut vertex: u32) -> u32 {
        while parents[vertex as usize] != vertex {
            parents[vertex as usize] = parents[parents[vertex as usize] as usize];
            vertex = parents[vertex as usize];
        }
        vertex
    }
    let mut parents: Vec<u32> = (0..mesh.vertices.len() as u32).collect();
    for triangle in &mesh.triangles {
        let roots = triangle.map(|corner| root(&mut parents, corner));
        roots.iter().for_each(|other| parents[*other as usize] = roots[0]);
    }
    let mut pieces = BTreeMap::<u32, Vec<_>>::new();
    for triangle in &mesh.triangles {
        pieces.entry(root(&mut parents, triangle[0])).or_default().push(*triangle);
    }
    pieces.into_values().collect()
}
