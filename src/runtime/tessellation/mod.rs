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
use bending::{Bending, CELLS, SMALL};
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
            let reads_surroundings = reads_surroundings(&crowd[0]);
            let reach = reach_of(crowd, bending).filter(|_| !reads_surroundings);
            for piece in crowd {
                let stretch = [0, 1, 2].map(|axis| piece.axes.col(axis).length());
                piece.reach = reach.map(|reach| reach * Vec3::from(stretch).max_element());
                piece.cells =
                    cells_of(piece, bending, reads_surroundings).max(fewest.min(piece.cells));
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

/// Time and place are too wide to sample well, and a brief or local effect may be missed altogether. So
/// the grid that the size suggests gives way only on small sheets, and to a shape that is usually there.
fn cells_of(piece: &Piece, bending: Bending, reads_surroundings: bool) -> UVec2 {
    let (Some(pixels), Shape::Sheet { corner, .. }) = (piece.adapts_to, &piece.shape) else {
        return piece.cells;
    };
    let is_sure = !reads_surroundings || (pixels.x < SMALL && bending.is_mostly_bent());
    let for_corners = UVec2::new(if *corner > 0.0 { piece.cells.x } else { 1 }, 1);
    bending.cells(pixels, piece.shape.size()).max(if is_sure { for_corners } else { piece.cells })
}

/// A grid that is too coarse shows, but a sheet that is wrongly culled is gone. So only what stays
/// near its origin is culled, and only if nothing can single one sheet out.
fn reach_of(crowd: &[Piece], bending: Bending) -> Option<f32> {
    let (first, size) = (&crowd[0], crowd[0].shape.size().length());
    let tells_apart = ["index", "random"].iter().any(|member| first.shader.may_read(member))
        || crowd.iter().any(|piece| piece.has_own_params);
    (!tells_apart && bending.reach < 2.0 * size).then_some(bending.reach + size)
}

fn reads_surroundings(piece: &Piece) -> bool {
    let members = ["time", "eye", "forward", "origin", "rotation", "scale"];
    !piece.pictures.is_empty() || members.iter().any(|member| piece.shader.may_read(member))
}

fn bend_alike(a: &Piece, b: &Piece) -> bool {
    a.owner.section == b.owner.section
        && a.shape.size() == b.shape.size()
        && a.pictures == b.pictures
}
