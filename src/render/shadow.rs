//! Fits the shadow map around what casts shadows.

use glam::{Affine3A, Mat3, Mat4, Vec3};

use crate::{frame::Light, geometry::Bounds};

/// As in `light.wgsl`.
pub const MAP_SIZE: u32 = 2048;
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth16Unorm;

pub struct SunView {
    /// In metres, centred on the casters, with z toward the sun.
    pub sun_from_world: Mat4,
    /// Half the size of the box around them.
    pub extent: Vec3,
}

impl SunView {
    pub fn fit(light: &Light) -> Self {
        let casters =
            if light.casters.is_empty() { Bounds::around([Vec3::ZERO]) } else { light.casters };
        let turn = Affine3A::from_mat3(sun_from_world(light.to_sun));
        let seen = casters.transformed(&turn);
        let sun_from_world = Affine3A::from_translation(-seen.center()) * turn;
        // Any narrower, and a step of depth would be more than a texel, which is the unit of the bias.
        let extent = (seen.size() * 0.51 + 1e-3).max(Vec3::splat(seen.size().z / 32.0));
        Self { sun_from_world: sun_from_world.into(), extent }
    }
}

/// Turns the world so that z points to the sun.
pub fn sun_from_world(to_sun: Vec3) -> Mat3 {
    let across = Vec3::X.reject_from(to_sun).normalize_or(Vec3::Z);
    Mat3::from_cols(across, to_sun.cross(across), to_sun).transpose()
}
