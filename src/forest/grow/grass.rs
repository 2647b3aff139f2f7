//! A tuft of grass: a few cards that lean apart.

use glam::{Vec2, Vec3, vec3};

use super::{
    CARD, GOLDEN_ANGLE, Plant, leaf_vertex, outward,
    sketch::{Sketch, varied},
};
use crate::forest::{Dice, Mesh};

const CARDS: u32 = 5;
const CARD_SIZE: Vec2 = Vec2::new(0.62, 0.44);
const GREEN: Vec3 = vec3(102.0, 136.0, 52.0);
const STRAW: Vec3 = vec3(168.0, 168.0, 88.0);

pub fn grow() -> Plant {
    let (mut mesh, mut dice) = (Mesh::default(), Dice(4));
    for card in 0..CARDS {
        let way = outward(GOLDEN_ANGLE * card as f32);
        let up = (Vec3::Y + way * dice.between(0.2, 0.6)) * CARD_SIZE.y * dice.between(0.7, 1.1);
        let foot = way * dice.between(0.04, 0.2) - Vec3::Y * 0.02;
        let vertex = |uv: Vec2| {
            let position =
                foot + way.cross(Vec3::Y) * (uv.x - 0.5) * CARD_SIZE.x + up * (1.0 - uv.y);
            // It is lit as the ground is, so that it blends in.
            leaf_vertex(position, Vec3::Y + 0.25 * way, uv, Vec3::splat(1.0 - 0.35 * uv.y))
        };
        mesh.add_sheet(2, CARD.map(vertex));
    }
    let mut sketch = Sketch::new();
    for _ in 0..60 {
        let foot = Vec2::new(dice.between(0.14, 0.86), 1.15);
        let tip = Vec2::new(
            (foot.x + dice.between(-0.22, 0.22)).clamp(0.02, 0.98),
            0.65 * dice.roll().powf(0.8),
        );
        let color = GREEN.lerp(STRAW, dice.roll().powi(4));
        sketch.blade([foot, tip], dice.between(0.012, 0.022), varied(color, &mut dice));
    }
    (mesh, vec![sketch.0])
}
