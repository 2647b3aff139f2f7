//! Leaves out the instances that can neither be seen nor cast a shadow into view.

use glam::{Mat4, Vec4};

use super::{Instance, Piece, Stage};

/// The four sides of the view, each moved out by as far as a shadow can come in across it.
struct Sides(Mat4);

impl Stage {
    /// `None` if there is nothing to leave out.
    pub fn culled(&self) -> Option<Self> {
        if !self.culling || self.pieces.iter().all(|piece| piece.reach.is_none()) {
            return None;
        }
        let sides = Sides::of(self);
        // If none of a sample is hidden, there is little to gain.
        let has_hidden = |piece: &Piece| {
            let mut sample = piece.instances.iter().step_by(17);
            piece.reach.is_some_and(|reach| !sample.all(|it| sides.hold(it, reach)))
        };
        if !self.pieces.iter().any(has_hidden) {
            return None;
        }
        let mut pieces = self.pieces.clone();
        for piece in &mut pieces {
            let Some(reach) = piece.reach else { continue };
            piece.retain(|instance| sides.hold(instance, reach));
        }
        pieces.retain(|piece| !piece.instances.is_empty());
        Some(self.with_only(pieces))
    }
}

impl Sides {
    fn of(Stage { camera, light, .. }: &Stage) -> Self {
        let drop = (light.casters.max.y - light.floor).max(0.0) + light.scale;
        let longest_shadow = -light.to_sun * drop / light.to_sun.y.max(1e-6);
        let [x, y, w] = [0, 1, 3].map(|row| camera.clip_from_world.row(row));
        let sides = [w + x, w - x, w + y, w - y].map(|side| {
            let side = side / side.truncate().length();
            side + Vec4::W * side.truncate().dot(longest_shadow).max(0.0)
        });
        Self(Mat4::from_cols_array_2d(&sides.map(Vec4::into)).transpose())
    }

    fn hold(&self, instance: &Instance, reach: f32) -> bool {
        !(self.0 * instance.origin.extend(1.0)).cmplt(Vec4::splat(-reach)).any()
    }
}
