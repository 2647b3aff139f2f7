//! A spruce: a straight trunk, and drooping boughs in a spiral.

use glam::{Quat, UVec2, Vec2, Vec3, vec3};

use super::{
    GOLDEN_ANGLE, Plant, leaf_vertex, outward,
    sketch::{Sketch, varied},
};
use crate::{
    content::Image,
    forest::{Dice, Mesh},
};

const HEIGHT: f32 = 15.5;
const LOWEST_BOUGH: f32 = 2.9;
const LONGEST_BOUGH: f32 = 3.2;
const BOUGHS: u32 = 170;
const NEEDLES: Vec3 = vec3(70.0, 110.0, 60.0);

pub fn grow() -> Plant {
    let (mut mesh, mut dice) = (Mesh::default(), Dice(2));
    let trunk = [
        (-0.5, 0.36),
        (0.1, 0.33),
        (0.8, 0.24),
        (4.0, 0.19),
        (8.0, 0.13),
        (12.0, 0.06),
        (HEIGHT, 0.01),
    ];
    mesh.add_limb(&trunk.map(|(y, radius)| (Vec3::Y * y, radius)), 8);
    for bough in 0..BOUGHS {
        let down = (bough as f32 / BOUGHS as f32).powf(0.9);
        let root = Vec3::Y * (HEIGHT - 0.3 - down * (HEIGHT - LOWEST_BOUGH));
        let way = outward(GOLDEN_ANGLE * bough as f32 + dice.between(-0.3, 0.3));
        // Whorls show as tiers in its outline.
        let tier = 1.0 + 0.14 * (root.y * 5.0).sin();
        let length =
            (0.5 + (LONGEST_BOUGH - 0.5) * down.powf(0.9)) * tier * dice.between(0.75, 1.05);
        let slope = 0.9 * (-9.0 * down).exp() - 0.25 - 0.25 * down + dice.between(-0.1, 0.1);
        add_bough(&mut mesh, root, (way + Vec3::Y * slope).normalize() * length, &mut dice);
    }
    let bark =
        Sketch::bark([vec3(116.0, 90.0, 72.0), vec3(66.0, 50.0, 42.0)], UVec2::new(20, 12), 0.46);
    (mesh, vec![bough_picture(&mut dice), bark])
}

/// A roof of needles, whose sides hang and whose tip turns up.
fn add_bough(mesh: &mut Mesh, root: Vec3, reach: Vec3, dice: &mut Dice) {
    let (length, out) = (reach.length(), reach.with_y(0.0).normalize());
    let roll = Quat::from_axis_angle(reach / length, dice.between(-0.35, 0.35));
    let tone = varied(Vec3::splat(0.85), dice);
    let vertex = |t: f32, side: f32| {
        let aside = roll
            * (out.cross(Vec3::Y) * side - Vec3::Y * 0.75 * side.abs())
            * (0.1 + 0.25 * length);
        let position = root + reach * t - Vec3::Y * length * 0.4 * t * (1.0 - t) + aside;
        let normal = out * (0.3 + 0.7 * t) + Vec3::Y * 0.65 + out.cross(Vec3::Y) * side * 0.45;
        leaf_vertex(position, normal, Vec2::new(0.5 + side / 2.0, 1.0 - t), tone * (0.7 + 0.4 * t))
    };
    mesh.add_sheet(
        3,
        [0.0, 0.55, 1.0].into_iter().flat_map(|t| [-1.0, 0.0, 1.0].map(|side| vertex(t, side))),
    );
}

/// Its root is at the bottom.
fn bough_picture(dice: &mut Dice) -> Image {
    let mut sketch = Sketch::new();
    let mut shoot = |from: Vec2, to: Vec2, dice: &mut Dice| {
        let (way, color) = ((to - from).normalize(), varied(NEEDLES, dice));
        sketch.blade([from, to], 0.03, color * 0.8);
        let needles = (from.distance(to) * 130.0) as i32;
        for needle in 0..needles {
            let t = needle as f32 / needles as f32;
            let turn = Vec2::from_angle(dice.between(0.4, 0.9) * (-1.0_f32).powi(needle));
            let fresh = color * Vec3::ONE.lerp(vec3(1.4, 1.3, 1.1), t * t);
            let foot = from.lerp(to, t);
            sketch.blade(
                [foot, foot + way.rotate(turn) * 0.05],
                0.011,
                fresh * dice.between(0.85, 1.1),
            );
        }
    };
    for twig in 0..26 {
        let t = 0.1 + 0.8 * twig as f32 / 26.0;
        let foot = Vec2::new(0.5, 1.0 - t);
        let length = 0.52 * (3.5 * t).min(1.0) * (1.0 - t * t) * dice.between(0.8, 1.05);
        let way = Vec2::new(0.85 * (-1.0_f32).powi(twig), -dice.between(0.45, 0.65));
        shoot(foot, foot + way * length, dice);
    }
    shoot(Vec2::new(0.5, 1.0), Vec2::new(0.5, 0.05), dice);
    sketch.0
}
