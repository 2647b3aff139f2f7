//! Fits the shadow map around what casts shadows, or around the part of it that is in view.

use glam::{Affine3A, Mat3, Mat4, Vec2, Vec3};

use crate::{
    frame::{Camera, Light},
    geometry::Bounds,
};

/// As in `light.wgsl`.
pub const MAP_SIZE: u32 = 2048;
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth16Unorm;

pub struct SunView {
    /// In metres, centred on the casters, with z toward the sun.
    pub sun_from_world: Mat4,
    /// Half the size of the box around them.
    pub extent: Vec3,
    /// The middle and half the side of a square beyond which no shadow can be seen.
    pub focus: Vec3,
    /// The focus holds while no shader moves anything below this height.
    pub lowest: f32,
}

impl SunView {
    pub fn fit(light: &Light, camera: &Camera) -> Self {
        let casters =
            if light.casters.is_empty() { Bounds::around([Vec3::ZERO]) } else { light.casters };
        let turn = Affine3A::from_mat3(sun_from_world(light.to_sun));
        let casters = casters.transformed(&turn);
        // Any narrower, and a step of depth would be more than a texel, which is the unit of the bias.
        let least = casters.size().z / 32.0;
        let lowest = light.floor - light.scale;
        // Soft shadows reach in from outside.
        let seen = in_view(camera, lowest, &turn).map(|seen| seen.padded(light.scale / 4.0));
        let (middle, half) = seen.map_or((Vec2::ZERO, f32::MAX), |seen| steady_square(seen, least));
        Self {
            sun_from_world: (Affine3A::from_translation(-casters.center()) * turn).into(),
            extent: (casters.size() * 0.51 + 1e-3).max(Vec3::splat(least)),
            focus: (middle - casters.center().truncate()).extend(half),
            lowest,
        }
    }
}

/// What the camera sees above a height, in the sun's space. `None` if it sees the horizon.
fn in_view(camera: &Camera, lowest: f32, turn: &Affine3A) -> Option<Bounds> {
    let rays = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]
        .map(|corner| camera.ray(corner * camera.size.as_vec2()));
    let ends = rays.iter().flat_map(|ray| {
        let drop = (ray.origin.y - lowest).max(0.0);
        [ray.origin, ray.at(drop / -ray.direction.y)]
    });
    let seen = Bounds::around(ends.map(|end| turn.transform_point3(end)));
    rays.iter().all(|ray| ray.direction.y < 0.0).then_some(seen)
}

/// Its middle and half its side. Both move in steps, so that shadows do not crawl as the camera moves.
fn steady_square(around: Bounds, least: f32) -> (Vec2, f32) {
    let half = (around.size().truncate().max_element() / 2.0).max(least);
    let half = ((2.0 * half.log2()).ceil() / 2.0).exp2();
    let texel = 2.0 * half / MAP_SIZE as f32;
    ((around.center().truncate() / texel).round() * texel, half)
}

/// Turns the world so that z points to the sun.
pub fn sun_from_world(to_sun: Vec3) -> Mat3 {
    let across = Vec3::X.reject_from(to_sun).normalize_or(Vec3::Z);
    Mat3::from_cols(across, to_sun.cross(across), to_sun).transpose()
}
