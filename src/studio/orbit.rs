//! The view camera. It starts as the scene's, and moving it leaves the scene's alone.

use glam::{Quat, Vec2, Vec3};

use crate::{frame::Camera, runtime::Moment, runtime::View, scene::Space};

const RADIANS_PER_PIXEL: f32 = 0.005;
/// Of the scene camera's distance.
const ZOOM: [f32; 2] = [0.04, 100.0];

pub struct Orbit {
    /// The eye and its target, once they have been moved.
    points: Option<[Vec3; 2]>,
    /// A visitor can only zoom in on what the scene shows.
    is_free: bool,
}

/// The cameras that a move starts from.
pub struct Vantage {
    camera: Camera,
    home: [Vec3; 2],
}

impl Vantage {
    pub fn new(moment: &Moment, view: View) -> Self {
        let home = moment.vantage(View { orbit: None, ..view }).0.map(|point| point.as_vec3());
        Self { camera: moment.camera(view, Space::World), home }
    }

    /// The point at a pixel that is as far ahead as `target`.
    fn point(&self, pixel: Vec2, target: Vec3) -> Vec3 {
        let ray = self.camera.ray(pixel);
        ray.at(
            (target - ray.origin).dot(self.camera.forward) / ray.direction.dot(self.camera.forward)
        )
    }
}

impl Orbit {
    pub fn new(is_free: bool) -> Self {
        Self { points: None, is_free }
    }

    pub fn points(&self) -> Option<[[f32; 3]; 2]> {
        self.points.map(|points| points.map(Into::into))
    }

    pub fn reset(&mut self) {
        self.points = None;
    }

    pub fn turn(&mut self, pixels: Vec2, from: &Vantage) {
        if !self.is_free {
            return;
        }
        let [eye, target] = self.points.unwrap_or(from.home);
        let (offset, angles) = (eye - target, pixels * RADIANS_PER_PIXEL);
        let pitch =
            ((offset.y / offset.length()).clamp(-1.0, 1.0).asin() + angles.y).clamp(-1.56, 1.56);
        let turned = Quat::from_rotation_y(offset.x.atan2(offset.z) - angles.x)
            * Quat::from_rotation_x(-pitch);
        self.set([target + turned * Vec3::Z * offset.length(), target], from);
    }

    pub fn pan(&mut self, [before, after]: [Vec2; 2], from: &Vantage) {
        let points = self.points.unwrap_or(from.home);
        let shift = from.point(before, points[1]) - from.point(after, points[1]);
        self.set(points.map(|point| point + shift), from);
    }

    /// Above 1, `factor` zooms in. What is at `pixel` stays there.
    pub fn zoom(&mut self, factor: f32, pixel: Vec2, from: &Vantage) {
        let points = self.points.unwrap_or(from.home);
        let share = points[0].distance(points[1]) / from.home[0].distance(from.home[1]);
        let scale =
            (share / factor).clamp(ZOOM[0], if self.is_free { ZOOM[1] } else { 1.0 }) / share;
        let centre = from.point(pixel, points[1]);
        self.set(points.map(|point| centre + (point - centre) * scale), from);
    }

    fn set(&mut self, mut points: [Vec3; 2], from: &Vantage) {
        if !self.is_free {
            // The view stays inside the scene's, and is the scene's again when zoomed out.
            let [eye, target] = from.home;
            let slack = (eye.distance(target) - points[0].distance(points[1])).max(0.0);
            let half_view =
                from.camera.ray(Vec2::ZERO).direction.angle_between(from.camera.forward).tan();
            let stray = points[1] - target;
            points = points.map(|point| point - stray + stray.clamp_length_max(slack * half_view));
            if slack < 1e-3 {
                return self.reset();
            }
        }
        self.points = Some(points)
            .filter(|points| points.iter().all(|point| point.is_finite()))
            .or(self.points);
    }
}
