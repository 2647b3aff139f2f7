//! Measures how a crowd of sheets bends, for the coarsest grid that keeps them true and for culling.

mod bending;
mod range;

use std::collections::HashMap;

use glam::{UVec2, Vec3};

use crate::{
    diagnostic::Result,
    frame::{Piece, Shape, Stage},
    render::Renderer,
};
use bending::{Bending, CELLS};
use range::Range;

/// Fewer sheets than this are cheaper to draw finely than to measure.
const CROWD: usize = 16;
const KEPT: usize = 1024;
/// A world's `bend` is not measured, so each side keeps this many cells for it.
const CELLS_TO_BEND: u32 = 4;

#[derive(Clone, Default)]
pub struct Tessellation(HashMap<Range, Bending>);

impl Tessellation {
    pub fn refine(&mut self, stage: &mut Stage, renderer: &mut Renderer) -> Result<()> {
        let mut pieces = std::mem::take(&mut stage.pieces);
        let fewest = UVec2::splat(if stage.bend().is_some() { CELLS_TO_BEND } else { 1 });
        for crowd in pieces.chunk_by_mut(bend_alike) {
            let count: usize = crowd.iter().map(|piece| piece.instances.len()).sum();
            if count < CROWD || crowd[0].adapts_to.is_none() {
                continue;
            }
            let bending = self.bending(stage, crowd, renderer)?;
            let reach = reach_of(&crowd[0], bending);
            for piece in crowd {
                let stretch = [0, 1, 2].map(|axis| piece.axes.col(axis).length());
                piece.reach = reach.map(|reach| reach * Vec3::from(stretch).max_element());
                let (Some(pixels), Shape::Sheet { corner, .. }) = (piece.adapts_to, &piece.shape)
                else {
                    continue;
                };
                let for_corners = UVec2::new(if *corner > 0.0 { piece.cells.x } else { 1 }, 1);
                let fewest = fewest.min(piece.cells).max(for_corners);
                piece.cells = bending.cells(pixels, piece.shape.size()).max(fewest);
            }
        }
        stage.pieces = pieces;
        Ok(())
    }

    fn bending(
        &mut self,
        stage: &Stage,
        crowd: &[Piece],
        renderer: &mut Renderer,
    ) -> Result<Bending> {
        let range = Range::of(stage, crowd);
        if let Some(bending) = self.0.get(&range) {
            return Ok(*bending);
        }
        let mut bending = Bending::default();
        for trial in range.trials(stage, &crowd[0]) {
            let unturn = trial.pieces[0].axes.inverse();
            for pose in renderer.probe(&trial)?[0].chunks((CELLS + 1).element_product() as usize) {
                bending = bending.including(pose, unturn);
            }
        }
        if self.0.len() >= KEPT {
            self.0.clear();
        }
        self.0.insert(range, bending);
        Ok(bending)
    }
}

/// A grid that is too coarse shows, but a sheet that is wrongly culled is gone. So only what stays
/// near its origin is culled, and only if the poses that were not sampled can hold no surprise.
fn reach_of(piece: &Piece, bending: Bending) -> Option<f32> {
    const UNSAMPLED: [&str; 8] =
        ["time", "eye", "forward", "origin", "rotation", "scale", "index", "random"];
    let size = piece.shape.size().length();
    let is_tame = !UNSAMPLED.iter().any(|member| piece.shader.may_read(member));
    (is_tame && bending.reach < 2.0 * size).then_some(bending.reach + size)
}

fn bend_alike(a: &Piece, b: &Piece) -> bool {
    a.owner.section == b.owner.section
        && a.shape.size() == b.shape.size()
        && a.pictures == b.pictures
}
