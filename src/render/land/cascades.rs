//! Fits a shadow map around each slice of the view. A ball keeps its size as the camera turns, and it
//! moves in whole texels, so shadows do not crawl.

use glam::{Mat3, Mat4, Vec3, Vec4};

use crate::{frame::Land, render::shadow};

/// As in `world.wgsl`.
const SHADOW_DEPTH: f32 = 1000.0;
/// Each starts this far into the one before, to leave room for blending them.
const OVERLAP: f32 = 0.8;

pub struct Cascades {
    pub sun_from_world: Mat3,
    /// The middle of each in the sun's space, and its radius.
    pub balls: Vec<Vec4>,
}

impl Cascades {
    /// The side of each in texels. A small picture has no use for large ones.
    pub fn side(land: &Land) -> u32 {
        (land.camera.size.max_element() * 3 / 4).next_power_of_two().clamp(512, shadow::MAP_SIZE)
    }

    pub fn fit(land: &Land, to_sun: Vec3) -> Self {
        let (camera, sun_from_world) = (&land.viewpoint, shadow::sun_from_world(to_sun));
        let spread = (camera.size.as_vec2() / 2.0 / camera.focal_length).length_squared();
        let anchor = sun_from_world.as_dmat3() * land.anchor.as_dvec3();
        let starts = std::iter::once(0.0).chain(land.cascades.iter().map(|end| OVERLAP * end));
        let ball = |(start, &end): (f32, &f32)| {
            let ahead = ((start + end) * (1.0 + spread) / 2.0).min(end);
            let radius = 1.03 * ((end - ahead).powi(2) + end * end * spread).sqrt();
            let texel = 2.0 * f64::from(radius) / f64::from(Self::side(land));
            let middle = (sun_from_world * (camera.eye + camera.forward * ahead)).as_dvec3();
            (((middle + anchor) / texel).round() * texel - anchor).as_vec3().extend(radius)
        };
        Self { sun_from_world, balls: starts.zip(&land.cascades).map(ball).collect() }
    }

    pub fn clip_from_world(&self) -> impl Iterator<Item = Mat4> {
        self.balls.iter().map(|ball| {
            Mat4::from_translation(Vec3::Z / 2.0)
                * Mat4::from_scale(Vec3::new(ball.w, ball.w, 2.0 * (ball.w + SHADOW_DEPTH)).recip())
                * Mat4::from_translation(-ball.truncate())
                * Mat4::from_mat3(self.sun_from_world)
        })
    }
}
