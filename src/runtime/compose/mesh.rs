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
const GROUND_LEVEL: f32 = -0.002;
const GROUND_CELLS: u32 = 16;

impl Composer<'_> {
    pub(super) fn add_mesh(&mut self, object: &Object, model: &Arc<Model>) {
        let mesh = scene::Mesh::read(&self.values, object.section, None);
        let world_from_object = mesh.placement.world_from_object();
        let bounds = model.bounds.transformed(&world_from_object);
        let extent = bounds.size().max_element();
        self.casts(
            &mesh.finish,
            bounds.padded(0.1 * extent),
            extent.min(bounds.size().length() / 2.0),
        );
        for (part, material) in model.parts.iter().map(|part| &part.material).enumerate() {
            let mut piece =
                self.piece(object, None, Shape::Mesh { model: model.clone(), part }, &mesh.finish);
            // Its uv may be laid out any way, so the picture is kept at its own size.
            let source = material.picture.clone().map(Source::Picture);
            let face =
                self.face(source.as_ref(), Affine2::from_scale(mesh.finish.tiling), Vec2::MAX);
            piece.faces = [face.clone(), face];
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
            self.add_single(object, piece, world_from_object);
        }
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
        self.add_single(
            object,
            piece,
            Affine3A::from_translation(Vec3::new(-size.x / 2.0, GROUND_LEVEL, 0.0)),
        );
    }

    fn add_single(&mut self, object: &Object, mut piece: Piece, world_from_object: Affine3A) {
        Records::new(self.moment, &self.values, object).push(0, [], &mut piece.words);
        piece.instances.push(Instance { world_from_object, index: 0 });
        self.pieces.push(piece);
    }
}
