//! What trees look like, and which squares of the land are near enough to matter. The GPU puts the
//! trees in those squares, so nothing here grows with their number.

mod grow;
mod import;
mod map;
mod mesh;
mod openness;
mod simplify;
mod species;
mod tiling;

pub use import::VertexColors;
pub use map::Map;
pub use mesh::{Mesh, TreeVertex};
pub use species::{Level, Species};
pub use tiling::{Square, Tiling};

/// The same numbers from the same seed, everywhere.
struct Dice(u32);

impl Dice {
    /// From 0 to 1.
    fn roll(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        let word = ((self.0 >> ((self.0 >> 28) + 4)) ^ self.0).wrapping_mul(277_803_737);
        ((word ^ (word >> 22)) >> 8) as f32 / (1 << 24) as f32
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.roll()
    }

    fn direction(&mut self) -> glam::Vec3 {
        let y = self.between(-1.0, 1.0);
        let around = glam::Vec2::from_angle(self.between(0.0, std::f32::consts::TAU));
        glam::Vec3::new(around.x, 0.0, around.y) * (1.0 - y * y).sqrt() + glam::Vec3::Y * y
    }
}
