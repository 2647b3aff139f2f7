//! A view of the world, and the way between points and pixels.

use glam::{
    Mat4, UVec2, Vec2, Vec3, Vec3Swizzles,
    camera::rh::{proj::directx as projection, view},
};

use crate::geometry::Ray;

/// Depth is reversed: 1 is nearest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub eye: Vec3,
    pub forward: Vec3,
    pub clip_from_world: Mat4,
    pub size: UVec2,
    /// Pixels that a metre takes up at a distance of one metre, or anywhere on the screen's camera.
    pub focal_length: f32,
}

impl Camera {
    /// On the screen, a sheet of the usual size is a card in the hand.
    pub const SCREEN_PIXELS_PER_METRE: f32 = 150.0;

    pub fn looking_at(eye: Vec3, target: Vec3, fov_degrees: f32, size: UVec2) -> Self {
        let forward = (target - eye).normalize_or(Vec3::NEG_Z);
        let up = if forward.xz().length() < 1e-4 { Vec3::Z * forward.y } else { Vec3::Y };
        let fov = fov_degrees.clamp(0.1, 170.0).to_radians();
        let near = (eye.distance(target) / 100.0).clamp(1e-4, 0.1);
        let aspect = size.x as f32 / size.y as f32;
        let clip_from_world = projection::perspective_infinite_reverse(fov, aspect, near)
            * view::look_to_mat4(eye, forward, up);
        let focal_length = size.y as f32 / 2.0 / (fov / 2.0).tan();
        Self { eye, forward, clip_from_world, size, focal_length }
    }

    /// Looks straight down, without perspective, with the origin at the top left.
    pub fn over_screen(size: UVec2, pixels_per_metre: f32) -> Self {
        let extent = size.as_vec2() / pixels_per_metre;
        let reach = 2.0 * extent.max_element();
        let clip_from_world =
            projection::orthographic(0.0, extent.x, -extent.y, 0.0, reach, -reach)
                * view::look_to_mat4(Vec3::ZERO, Vec3::NEG_Y, Vec3::NEG_Z);
        let eye = Vec3::Y * 1e3 * reach;
        Self { eye, forward: Vec3::NEG_Y, clip_from_world, size, focal_length: pixels_per_metre }
    }

    pub fn project(&self, point: Vec3) -> Vec2 {
        let clip = self.clip_from_world * point.extend(1.0);
        let flat = Vec2::new(clip.x, -clip.y) / clip.w.max(1e-6);
        (flat + 1.0) / 2.0 * self.size.as_vec2()
    }

    pub fn ray(&self, pixel: Vec2) -> Ray {
        let flat = (pixel / self.size.as_vec2() * 2.0 - 1.0).as_dvec2();
        let world_from_clip = self.clip_from_world.as_dmat4().inverse();
        let [near, far] = [1.0, 0.01]
            .map(|depth| world_from_clip.project_point3(glam::DVec3::new(flat.x, -flat.y, depth)));
        Ray { origin: near.as_vec3(), direction: (far - near).normalize().as_vec3() }
    }

    /// At the nearest point of a ball.
    pub fn pixels_per_metre(&self, center: Vec3, radius: f32) -> f32 {
        let w = self.clip_from_world.row(3);
        if w.truncate() == Vec3::ZERO {
            return self.focal_length;
        }
        let depth = w.dot(center.extend(1.0)).abs().max(0.5 * center.distance(self.eye));
        self.focal_length / (depth - radius).max(0.25 * depth).max(1e-3)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pixels_ray_projects_back_to_it() {
        let size = UVec2::new(640, 360);
        let above = Camera::looking_at(Vec3::Y * 5.0, Vec3::ZERO, 45.0, size);
        let aslant = Camera::looking_at(Vec3::new(1.0, 5.0, 4.0), Vec3::X, 30.0, size);
        for camera in [above, aslant, Camera::over_screen(size, 100.0)] {
            let pixel = Vec2::new(100.0, 300.0);
            assert!(camera.project(camera.ray(pixel).at(5.0)).distance(pixel) < 0.01);
            let step = camera.project(Vec3::new(0.1, 0.0, 0.1)) - camera.project(Vec3::ZERO);
            assert!(step.x > 0.0 && step.y > 0.0, "x is right and z is down");
        }
    }
}
