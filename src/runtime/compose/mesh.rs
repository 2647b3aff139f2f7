//! Meshes and the ground, as pieces.

use std::sync::Arc;

use glam::{Affine2, Affine3A, UVec2, Vec2, Vec3};

use super::{Composer, records::Records, usable};
use crate::{
    content::{Alpha, Model},
    frame::{Instance, Piece, Shape, Wrap},
    runtime::project::{Object, Source},
    scene::{self, Keys},
};

/// Just under y = 0, so that a sheet can lie there.
pub const GROUND_LEVEL: f32 = -0.002;
const GROUND_CELLS: u32 = 16;
/// Only the copies nearest the eye are drawn: as many as have this many vertices.
const REPEATED_VERTICES: usize = 2_000_000;
const MAX_COPIES: usize = 10_000;

impl Composer<'_> {
    pub(super) fn add_mesh(&mut self, object: &Object, model: &Arc<Model>) {
        let mesh = scene::Mesh::read(&self.values, object.section, None);
        let world_from_object = mesh.placement.world_from_object();
        let copies = self.copies(&mesh, model, world_from_object.translation.into());
        let bounds = model.bounds.transformed(&world_from_object);
        let extent = bounds.size().max_element();
        for copy in [copies.first(), copies.last()].into_iter().flatten() {
            let placed = Affine3A { translation: copy.origin.into(), ..world_from_object };
            let reach = model.bounds.transformed(&placed).padded(0.1 * extent);
            self.casts(&mesh.finish, reach, extent.min(bounds.size().length() / 2.0));
        }
        for (part, material) in model.parts.iter().map(|part| &part.material).enumerate() {
            let mut piece =
                self.piece(object, None, Shape::Mesh { model: model.clone(), part }, &mesh.finish);
            // Its uv may be laid out any way, so the picture is kept at its own size.
            let source = material.picture.clone().map(Source::Picture);
            let face =
                self.face(source.as_ref(), Affine2::from_scale(mesh.finish.tiling), Vec2::MAX);
            (piece.faces, piece.axes) = ([face.clone(), face], world_from_object.matrix3);
            let finish = &mut piece.finish;
            finish.color *= material.color;
            finish.roughness *= material.roughness;
            finish.grain_from_uv[0] = Vec2::splat(500.0);
            finish.wrap = if material.repeats { Wrap::Repeat } else { finish.wrap };
            match material.alpha {
                Alpha::Opaque => (finish.backed, finish.color.w) = (true, 1.0),
                Alpha::Mask(cutoff) => finish.cutoff = cutoff.max(1e-4),
                Alpha::Blend => {}
            }
            self.add_instances(object, piece, copies.clone());
        }
    }

    /// In their order along the row.
    fn copies(&self, mesh: &scene::Mesh, model: &Model, first: Vec3) -> Vec<Instance> {
        let Some(step) = mesh.repeat.filter(|step| step.length_squared() > 1e-12) else {
            return vec![Instance::at(first, 0)];
        };
        let start = first.as_dvec3();
        let vertices: usize = model.parts.iter().map(|part| part.vertices.len()).sum();
        let most = (REPEATED_VERTICES / vertices).clamp(1, MAX_COPIES) as f64;
        let reach = (f64::from(self.render.distance.max(0.0)) / step.length())
            .ceil()
            .min((most / 2.0).floor());
        let nearest =
            ((self.camera.eye.as_dvec3() - start).dot(step) / step.length_squared()).round();
        let [low, high] = match mesh.count.map(f64::from) {
            Some(count) if count <= most => [0.0, count - 1.0],
            Some(count) => [(nearest - reach).max(0.0), (nearest + reach).min(count - 1.0)],
            None => [nearest - reach, nearest + reach],
        };
        let copy =
            |number: i64| Instance::at((start + step * number as f64).as_vec3(), number as u32);
        (low as i64..=high as i64).map(copy).collect()
    }

    pub(super) fn add_ground(&mut self, object: &Object) {
        let ground = scene::Ground::read(&self.values, object.section, None);
        let size = usable(ground.size);
        let mut piece =
            self.piece(object, None, Shape::Sheet { size, corner: 0.0 }, &ground.finish);
        let tile =
            size / ground.finish.tiling.abs() * self.camera.pixels_per_metre(Vec3::ZERO, 0.0);
        piece.faces[0] = self.face(
            self.source(&ground.picture),
            Affine2::from_scale(ground.finish.tiling),
            tile,
        );
        piece.cells = UVec2::splat(GROUND_CELLS);
        (piece.finish.backed, piece.finish.casts_shadow) = (true, false);
        piece.finish.shadows_only = ground.shadows_only;
        if self.land.is_some() {
            return self.add_squares(object, &ground, piece);
        }
        self.floor = self.floor.min(GROUND_LEVEL);
        let origin = Vec3::new(-size.x / 2.0, GROUND_LEVEL, 0.0);
        self.add_instances(object, piece, vec![Instance::at(origin, 0)]);
    }

    /// They all have the object's values.
    pub(super) fn add_instances(
        &mut self,
        object: &Object,
        mut piece: Piece,
        instances: Vec<Instance>,
    ) {
        Records::new(self.moment, &self.values, object).push(0, [], &mut piece.words);
        piece.words = piece.words.repeat(instances.len());
        self.pieces.extend((!instances.is_empty()).then_some(Piece { instances, ..piece }));
    }
}
