//! How much a sheet bends, and the grid that this calls for.

use glam::{Mat3A, UVec2, Vec2, Vec3};

use crate::render::Point;

/// The grid that is measured. Primes, so that a regular ripple does not hide between the samples.
pub const CELLS: UVec2 = UVec2::new(47, 43);
/// How far the outline may stray, in pixels. Small sheets are mostly outline, so below this size it
/// may stray less.
const TOLERANCE: f32 = 0.2;
pub const SMALL: f32 = 25.0;
/// How far the normal may turn across a cell, in radians.
const TURN: f32 = 0.48;
/// In pixels: the step between the columns of a pixel's samples.
const SMALLEST_CELL: f32 = 0.25;
/// Two triangles each, so one triangle for each of the pixel's samples.
const CELLS_PER_PIXEL: f32 = 2.0;
/// A twist all over a sheet shows as facets, so its mean counts this many times over.
const FACETS: f32 = 2.7;
const STEPS: [u32; 14] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128];

/// The most that any pose bends, across and down, with the sheet's sides as 1.
#[derive(Clone, Copy, Default)]
pub struct Bending {
    /// Second derivatives of the position, in metres.
    curvature: Vec2,
    twist: f32,
    /// First derivatives of the normal.
    turning: Vec2,
    /// From the origin.
    pub reach: f32,
    /// How many more poses were bent than flat.
    bent_majority: i32,
}

impl Bending {
    /// `unturn` takes the points back to the sheet's own axes.
    pub fn including(mut self, points: &[Point], unturn: Mat3A) -> Self {
        let (row, cells) = (CELLS.x as usize + 1, CELLS.as_vec2());
        let normals: Vec<Vec3> = points.iter().map(Point::normal).collect();
        let positions: Vec<Vec3> = points.iter().map(|point| unturn * point.position).collect();
        self.reach = positions.iter().map(|it| it.length()).fold(self.reach, f32::max);
        let inner =
            (1..CELLS.y as usize).flat_map(|y| (1..CELLS.x as usize).map(move |x| y * row + x));
        let is_bent = normals.iter().any(|normal| normal.distance(normals[0]) > 0.1);
        self.bent_majority += if is_bent { 1 } else { -1 };
        let mut mean_twist = 0.0;
        for at in inner {
            let position = |at: usize| positions[at];
            let bent =
                |step| (position(at - step) + position(at + step) - 2.0 * position(at)).length();
            let turned = |step: usize| normals[at].distance(normals[at + step]);
            let twisted =
                position(at) + position(at + row + 1) - position(at + 1) - position(at + row);
            self.curvature = self.curvature.max(Vec2::new(bent(1), bent(row)) * cells * cells);
            self.turning = self.turning.max(Vec2::new(turned(1), turned(row)) * cells);
            self.twist = self.twist.max(twisted.length() * cells.x * cells.y);
            mean_twist += twisted.length();
        }
        self.twist = self.twist.max(FACETS * mean_twist);
        self
    }

    pub fn is_mostly_bent(&self) -> bool {
        self.bent_majority > 0
    }

    pub fn cells(&self, pixels: Vec2, size: Vec3) -> UVec2 {
        let pixels_per_metre = (pixels.x / size.x).max(pixels.y / size.z);
        let tolerance =
            TOLERANCE * (pixels.max_element() / SMALL).min(1.0).sqrt() / pixels_per_metre;
        let for_outline = (self.curvature / (8.0 * tolerance)).map(f32::sqrt);
        let cells = for_outline.max(self.turning / TURN).max(Vec2::ONE);
        let for_twist = (self.twist / (4.0 * tolerance) / cells.element_product()).max(1.0);
        let cells = (cells * for_twist.sqrt()).min((pixels / SMALLEST_CELL).max(Vec2::ONE));
        let excess = cells.element_product() / (CELLS_PER_PIXEL * pixels.element_product());
        let cells = cells / excess.max(1.0).sqrt();
        UVec2::from(
            cells.to_array().map(|cells| {
                STEPS.into_iter().find(|step| *step as f32 >= cells - 0.1).unwrap_or(128)
            }),
        )
    }
}
