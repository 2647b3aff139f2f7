//! Covers the land around the eye with squares that grow with distance, nearest first.

use glam::DVec2;

/// One square of a quadtree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Square {
    /// Counted in whole squares of its own size.
    pub place: DVec2,
    /// Its side is that of the smallest, doubled this many times.
    pub level: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tiling {
    /// The side of the smallest squares.
    pub side: f64,
    /// A square is cut in four when it is nearer than this many times its side.
    pub detail: f64,
    pub eye: DVec2,
    /// Of the eye, above the land.
    pub altitude: f64,
    /// How far from the eye to cover, along the land.
    pub reach: f64,
    /// The corners of all there is to cover.
    pub within: [DVec2; 2],
}

impl Tiling {
    pub const EVERYWHERE: [DVec2; 2] = [DVec2::NEG_INFINITY, DVec2::INFINITY];

    /// No square hides one that comes before it. There are no more than `limit`.
    pub fn squares(&self, limit: usize) -> Vec<Square> {
        let level = (self.reach / self.side).log2().ceil().clamp(0.0, 40.0) as u32;
        let home = (self.eye / self.side_at(level)).floor();
        let mut squares = Vec::new();
        for z in [0.0, -1.0, 1.0] {
            for x in [0.0, -1.0, 1.0] {
                self.cover(Square { place: home + DVec2::new(x, z), level }, limit, &mut squares);
            }
        }
        squares
    }

    pub fn side_at(&self, level: u32) -> f64 {
        self.side * (1_u64 << level) as f64
    }

    /// The one with the least x and z.
    pub fn corner(&self, square: Square) -> DVec2 {
        square.place * self.side_at(square.level)
    }

    fn cover(&self, square: Square, limit: usize, squares: &mut Vec<Square>) {
        let (min, side) = (self.corner(square), self.side_at(square.level));
        let away = (min - self.eye).max(self.eye - min - side).max(DVec2::ZERO).length_squared();
        let is_inside = min.cmplt(self.within[1]).all() && (min + side).cmpgt(self.within[0]).all();
        if !is_inside || away > self.reach * self.reach || squares.len() == limit {
            return;
        }
        if square.level == 0 || away + self.altitude.powi(2) >= (self.detail * side).powi(2) {
            return squares.push(square);
        }
        let nearest = DVec2::from(self.eye.cmpgt(min + side / 2.0));
        for step in [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE] {
            let quarter = Square {
                place: 2.0 * square.place + (nearest - step).abs(),
                level: square.level - 1,
            };
            self.cover(quarter, limit, squares);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn around(eye: DVec2, reach: f64) -> Tiling {
        Tiling { side: 8.0, detail: 2.0, eye, altitude: 3.0, reach, within: Tiling::EVERYWHERE }
    }

    #[test]
    fn each_point_in_reach_is_in_one_square() {
        let tiling = around(DVec2::new(100_003.0, -77.0), 900.0);
        let squares = tiling.squares(usize::MAX);
        for step in 0..300 {
            let point = tiling.eye + DVec2::from_angle(step.into()) * 2.99 * f64::from(step) + 0.01;
            let holds = |square: &&Square| {
                let inside = (point - tiling.corner(**square)) / tiling.side_at(square.level);
                inside.floor() == DVec2::ZERO
            };
            assert_eq!(squares.iter().filter(holds).count(), 1, "{point}");
        }
        assert_eq!(squares[0], Square { place: DVec2::new(12_500.0, -10.0), level: 0 });
    }

    #[test]
    fn a_thousand_times_the_reach_takes_few_more_squares() {
        let count = |reach| around(DVec2::ZERO, reach).squares(usize::MAX).len();
        assert!(count(1e6) < 3 * count(1e3), "{} and {}", count(1e6), count(1e3));
    }
}
