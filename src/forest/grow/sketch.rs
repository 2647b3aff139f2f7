//! Paints the pictures of plants, one pointed stroke at a time. Colours are sRGB, from 0 to 255.

use glam::{DVec2, UVec2, Vec2, Vec3};

use crate::{
    content::Image,
    forest::{Dice, Map},
};

const SIDE: u32 = 256;

pub struct Sketch(pub Image);

impl Sketch {
    pub fn new() -> Self {
        Self(Image { size: UVec2::splat(SIDE), pixels: vec![0; (4 * SIDE * SIDE) as usize] })
    }

    /// Between two uvs, and widest a third of the way. One half is darker, as a folded leaf is.
    pub fn blade(&mut self, [from, to]: [Vec2; 2], width: f32, color: Vec3) {
        let [from, to] = [from, to].map(|uv| uv * SIDE as f32);
        let (along, half) = ((to - from).normalize(), width * SIDE as f32 / 2.0);
        let min = (from.min(to) - half - 1.0).as_uvec2();
        let max = (from.max(to) + half + 1.0).as_uvec2().min(UVec2::splat(SIDE - 1));
        let pixels = self.0.pixels.as_chunks_mut::<4>().0;
        for (x, y) in (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| (x, y))) {
            let offset = Vec2::new(x as f32, y as f32) + 0.5 - from;
            let (t, aside) = (offset.dot(along) / from.distance(to), offset.perp_dot(along));
            let cover = (half * 2.6 * t.sqrt() * (1.0 - t) - aside.abs() + 0.5).min(1.0);
            if cover > 0.0 && t < 1.0 {
                let pixel = &mut pixels[(y * SIDE + x) as usize];
                let under = glam::Vec4::from(pixel.map(f32::from));
                let alpha = cover + under.w / 255.0 * (1.0 - cover);
                let shaded = color * (0.88 + 0.18 * t + 0.05 * aside.signum());
                *pixel = under
                    .truncate()
                    .lerp(shaded, cover / alpha)
                    .extend(255.0 * alpha)
                    .to_array()
                    .map(|it| it as u8);
            }
        }
    }

    /// Streaks of two colours that repeat both ways. `grain` is how many, across and down, and
    /// `marked` is the share that has the second colour.
    pub fn bark([plain, mark]: [Vec3; 2], grain: UVec2, marked: f32) -> Image {
        let mut dice = Dice(3);
        let [coarse, fine] = [grain, 4 * grain].map(|size| Map::noise(size, &mut dice));
        let pixel = |index: u32| {
            let uv = DVec2::new((index % SIDE).into(), (index / SIDE).into()) / f64::from(SIDE);
            let noise = 0.7 * coarse.at(uv) + 0.3 * fine.at(uv);
            let color = plain.lerp(mark, ((marked - noise) * 6.0 + 0.5).clamp(0.0, 1.0));
            (color * (0.75 + 0.5 * noise)).extend(255.0).to_array().map(|it| it as u8)
        };
        Image { size: UVec2::splat(SIDE), pixels: (0..SIDE * SIDE).flat_map(pixel).collect() }
    }
}

/// A little lighter or darker, and yellower or bluer.
pub fn varied(color: Vec3, dice: &mut Dice) -> Vec3 {
    color * dice.between(0.85, 1.12) * Vec3::new(dice.between(0.9, 1.12), 1.0, 1.0)
}
