//! Trees whose limbs end in billows of leaves.

use glam::{UVec2, Vec2, Vec3, vec3};

use super::{
    CARD, GOLDEN_ANGLE, Plant, leaf_vertex, outward,
    sketch::{Sketch, varied},
};
use crate::{
    content::Image,
    forest::{Dice, Mesh},
};

pub struct Habit {
    seed: u32,
    trunk_radius: f32,
    /// The middle of the crown is this high, and it has these radii: outward and upward.
    crown_height: f32,
    crown: Vec2,
    billows: u32,
    billow_radius: f32,
    cards_per_billow: u32,
    card_size: f32,
    leaf: Vec3,
    bark: fn() -> Image,
}

pub const OAK: Habit = Habit {
    seed: 11,
    trunk_radius: 0.3,
    crown_height: 7.6,
    crown: Vec2::new(3.2, 3.5),
    billows: 26,
    billow_radius: 1.25,
    cards_per_billow: 26,
    card_size: 1.35,
    leaf: vec3(104.0, 142.0, 50.0),
    bark: || {
        Sketch::bark([vec3(122.0, 104.0, 84.0), vec3(70.0, 58.0, 46.0)], UVec2::new(28, 6), 0.46)
    },
};

pub const BIRCH: Habit = Habit {
    seed: 5,
    trunk_radius: 0.17,
    crown_height: 8.6,
    crown: Vec2::new(1.9, 4.0),
    billows: 22,
    billow_radius: 1.0,
    cards_per_billow: 20,
    card_size: 1.15,
    leaf: vec3(140.0, 166.0, 60.0),
    bark: || {
        Sketch::bark([vec3(222.0, 218.0, 204.0), vec3(52.0, 48.0, 44.0)], UVec2::new(5, 22), 0.33)
    },
};

pub const BUSH: Habit = Habit {
    seed: 8,
    trunk_radius: 0.04,
    crown_height: 0.65,
    crown: Vec2::new(0.7, 0.5),
    billows: 9,
    billow_radius: 0.4,
    cards_per_billow: 12,
    card_size: 0.7,
    leaf: vec3(94.0, 136.0, 54.0),
    ..OAK
};

impl Habit {
    pub fn grow(&self) -> Plant {
        let (mut mesh, mut dice) = (Mesh::default(), Dice(self.seed));
        // It starts below the ground, for slopes.
        let rings = [-0.04, 0.01, 0.06, 0.2, 0.35, 0.5, 0.65, 0.8, 1.0];
        let girth = |t: f32| self.trunk_radius * (1.05 - t + 0.6 * (-30.0 * t.max(0.0)).exp());
        mesh.add_limb(&rings.map(|t| (self.trunk(t), girth(t))), 8);

        for billow in 0..self.billows {
            let rise = 1.0 - 1.85 * (billow as f32 + 0.3) / self.billows as f32;
            let way = outward(GOLDEN_ANGLE * billow as f32 + dice.between(-0.4, 0.4));
            let offset =
                way * self.crown.x * (1.0 - rise * rise).sqrt() + Vec3::Y * self.crown.y * rise;
            let centre = Vec3::Y * self.crown_height + offset * dice.between(0.72, 1.1);

            let fork =
                ((centre.y - 0.8 * centre.with_y(0.0).length()) / self.top()).clamp(0.26, 0.85);
            let start = self.trunk(fork);
            let limb = [0.0, 0.35, 0.7, 1.0].map(|t: f32| {
                let crook = (dice.direction() * 0.25 - Vec3::Y * 0.3)
                    * t
                    * (1.0 - t)
                    * start.distance(centre);
                (start.lerp(centre, t) + crook, 0.5 * girth(fork) * (1.0 - 0.8 * t))
            });
            mesh.add_limb(&limb, 4);
            self.add_billow(&mut mesh, centre, &mut dice);
        }
        (mesh, vec![self.spray(&mut dice), (self.bark)()])
    }

    fn top(&self) -> f32 {
        self.crown_height + 0.8 * self.crown.y
    }

    fn trunk(&self, t: f32) -> Vec3 {
        let wander = vec3((7.0 * t).sin(), 0.0, (5.0 * t + 1.0).sin()) * 0.03 * t;
        (Vec3::Y * t + wander) * self.top()
    }

    fn add_billow(&self, mesh: &mut Mesh, centre: Vec3, dice: &mut Dice) {
        let radius = self.billow_radius * dice.between(0.8, 1.2);
        let tone = varied(Vec3::splat(0.85), dice);
        for _ in 0..self.cards_per_billow {
            let way = (dice.direction() + Vec3::Y * 0.25).normalize();
            let middle = centre + way * vec3(1.0, 0.72, 1.0) * radius * dice.between(0.45, 1.0);
            let facing = (way * 0.7 + Vec3::Y * 0.35 + dice.direction() * 0.8).normalize();
            let right = facing.cross(dice.direction()).normalize();
            let size = self.card_size * dice.between(0.8, 1.15);
            let color = tone * dice.between(0.88, 1.1);
            mesh.add_sheet(
                2,
                CARD.map(|uv| {
                    let position =
                        middle + (right * (uv.x - 0.5) + facing.cross(right) * (uv.y - 0.5)) * size;
                    // Each billow shades as a ball, and the crown as a larger one.
                    let from_crown = (position - Vec3::Y * self.crown_height).normalize();
                    let normal = (position - centre).normalize()
                        + 0.7 * from_crown
                        + 0.3 * facing
                        + 0.3 * Vec3::Y;
                    leaf_vertex(position, normal, uv, color)
                }),
            );
        }
    }

    /// Twigs that spread from the middle, with leaves to either side.
    fn spray(&self, dice: &mut Dice) -> Image {
        let mut sketch = Sketch::new();
        for twig in 0..13 {
            let way = Vec2::from_angle(GOLDEN_ANGLE * twig as f32);
            let tip = 0.5 + way * (0.39 - 0.014 * twig as f32);
            sketch.blade([Vec2::splat(0.5), tip], 0.009, vec3(78.0, 70.0, 42.0));
            for leaf in 0..8 {
                let stalk = tip.lerp(Vec2::splat(0.5), 0.105 * leaf as f32);
                let turn =
                    if leaf == 0 { 0.0 } else { dice.between(0.5, 1.2) * (-1.0_f32).powi(leaf) };
                let end = stalk + way.rotate(Vec2::from_angle(turn)) * dice.between(0.085, 0.11);
                sketch.blade([stalk, end], 0.058, varied(self.leaf, dice));
            }
        }
        sketch.0
    }
}
