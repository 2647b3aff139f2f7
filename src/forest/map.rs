//! A grid of numbers that lies over the land: heights, or how thickly trees stand.

use glam::{DVec2, IVec2, UVec2, Vec2};

use super::Dice;
use crate::{
    content::{Painter, Picture},
    diagnostic::Result,
};

const MAX_SIDE: u32 = 4096;

#[derive(Debug)]
pub struct Map {
    pub size: UVec2,
    /// Row by row.
    pub values: Vec<f32>,
    /// The least and the greatest.
    pub range: Vec2,
}

impl Map {
    /// How many hills [`Self::hills`] has from side to side.
    pub const HILLS: u32 = 8;

    pub(super) fn new(size: UVec2, values: impl Iterator<Item = f32>) -> Self {
        let values: Vec<f32> = values.collect();
        let widened =
            |range: Vec2, value: &f32| Vec2::new(range.x.min(*value), range.y.max(*value));
        Self { size, range: values.iter().fold(Vec2::new(f32::MAX, f32::MIN), widened), values }
    }

    /// Random values from 0 to 1.
    pub(super) fn noise(size: UVec2, dice: &mut Dice) -> Self {
        Self::new(size, (0..size.element_product()).map(|_| dice.roll()))
    }

    /// Black is 0, and white is 1.
    pub fn of_picture(picture: &Picture) -> Result<Self> {
        let size = picture.size()?.as_uvec2().clamp(UVec2::ONE, UVec2::splat(MAX_SIDE));
        let image = Painter::default().draw(picture, size)?;
        let grey = |pixel: &[u8; 4]| {
            let [r, g, b, a] = pixel.map(|byte| f32::from(byte) / 255.0);
            (r + g + b) / 3.0 * a
        };
        Ok(Self::new(size, image.pixels.as_chunks().0.iter().map(grey)))
    }

    /// Rolling land that repeats without a seam. It is 0 in its middle, and lower in places.
    pub fn hills(seed: u32) -> Self {
        const SIDE: u32 = 32 * Map::HILLS;
        let mut dice = Dice(seed);
        let octaves = [(1, 1.0), (2, 0.45), (4, 0.16), (8, 0.05)].map(|(fineness, weight)| {
            (Self::noise(UVec2::splat(Self::HILLS * fineness), &mut dice), weight)
        });
        let height =
            |uv: DVec2| octaves.iter().map(|(octave, weight)| octave.at(uv) * weight).sum::<f32>();
        let middle = height(DVec2::splat(0.5));
        let uv = |index: u32| {
            (UVec2::new(index % SIDE, index / SIDE).as_dvec2() + 0.5) / f64::from(SIDE)
        };
        Self::new(UVec2::splat(SIDE), (0..SIDE * SIDE).map(|index| height(uv(index)) - middle))
    }

    /// A quadratic B-spline through the repeating grid, as `height_at` in `world.wgsl` reads it.
    pub fn at(&self, uv: DVec2) -> f32 {
        let texel = (uv - uv.floor()).as_vec2() * self.size.as_vec2();
        let t = texel - texel.floor();
        let weights = [(1.0 - t) * (1.0 - t) / 2.0, Vec2::splat(0.5) + t * (1.0 - t), t * t / 2.0];
        let term = |index: usize| {
            let step = IVec2::new(index as i32 % 3, index as i32 / 3) - 1;
            let at = (texel.as_ivec2() + step).rem_euclid(self.size.as_ivec2()).as_uvec2();
            weights[index % 3].x
                * weights[index / 3].y
                * self.values[(at.y * self.size.x + at.x) as usize]
        };
        (0..9).map(term).sum()
    }
}
