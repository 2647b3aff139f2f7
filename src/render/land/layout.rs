//! The cells of a forest that lie around the eye.

use glam::{DVec2, Vec3Swizzles};

use super::records::Cell;
use crate::{
    diagnostic::{Diagnostic, Result},
    forest::Tiling,
    frame::{Forest, Land},
};

/// Slots along each side of a cell.
const CELL_SIDE: f64 = 8.0;
pub const CELL_SLOTS: u64 = 64;
/// Their trees fill the largest buffer that every adapter can bind.
const MAX_CELLS: usize = 1 << 15;
/// The eye is rounded to this share of a cell, so that most frames have the cells of the last.
const ROUNDING: f64 = 0.25;

#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    tiling: Tiling,
    /// From the anchor to the first slot.
    offset: DVec2,
}

impl Layout {
    /// `thinning` is the distance at which trees first thin out.
    pub fn of(forest: &Forest, land: &Land, thinning: f64) -> Self {
        let spacing = f64::from(forest.spacing);
        let extent = forest.slots().map(|slots| slots * spacing);
        let first_slot = forest.origin.xz().as_dvec2() - extent.unwrap_or_default() / 2.0;
        let side = CELL_SIDE * spacing;
        let step = ROUNDING * side;
        let altitude = (f64::from(land.altitude) / step).floor() * step;
        let tiling = Tiling {
            side,
            detail: thinning / (2.0 * side) + ROUNDING,
            eye: (((land.place() - first_slot) / step).floor() + 0.5) * step,
            altitude,
            reach: (f64::from(forest.distance).powi(2) - altitude.powi(2)).max(0.0).sqrt() + step,
            within: extent.map_or(Tiling::EVERYWHERE, |extent| [DVec2::ZERO, extent]),
        };
        Self { tiling, offset: first_slot - land.anchor.xz().as_dvec2() }
    }

    /// Nearest first.
    pub fn cells(self) -> Result<Vec<Cell>> {
        let Self { tiling, offset } = self;
        let squares = tiling.squares(MAX_CELLS + 1);
        if squares.len() > MAX_CELLS {
            let most = MAX_CELLS as u64 * CELL_SLOTS / 1_000_000;
            return Err(Diagnostic::new(format!(
                "a forest has over {most} million trees within its distance"
            ))
            .help("lower `[render] distance`, or turn `lod` on"));
        }
        let cell = |square| Cell {
            corner: (tiling.corner(square) + offset).as_vec2(),
            slot: (square.place * CELL_SIDE).to_array().map(|slot| slot as i64 as i32),
            level: square.level,
            views: 0,
        };
        Ok(squares.into_iter().map(cell).collect())
    }
}
