//! The view camera. It starts as the scene's, and moving it leaves the scene's alone.

use glam::{DQuat, DVec3, Vec2, Vec3};

use crate::{
    frame::Camera,
    runtime::{Moment, View},
    scene::{self, Keys, TableKind, Travel},
};

const RADIANS_PER_PIXEL: f64 = 0.005;
/// Of the scene camera's distance.
const ZOOM: [f64; 2] = [0.04, 100.0];
/// Metres a second, where the scene gives none.
const WALKING_SPEED: f32 = 4.0;
const FLYING_SPEED: f32 = 25.0;

pub struct Orbit {
    /// The eye and its target, once they have been moved.
    points: Option<[DVec3; 2]>,
    /// A visitor can only zoom in on what the scene shows, unless its camera flies or walks.
    is_free: bool,
}

/// The cameras that a move starts from.
pub struct Vantage {
    points: [DVec3; 2],
    /// The same, with its eye at the origin.
    camera: Camera,
    home: [DVec3; 2],
    mode: Travel,
    speed: f32,
}

impl Vantage {
    pub fn new(moment: &Moment, view: View) -> Self {
        let (points @ [eye, target], fov) = moment.vantage(view);
        let scene::Camera { mode, speed, .. } =
            Keys::read(&moment.values(), TableKind::Camera.section(), None);
        Self {
            points,
            camera: Camera::looking_at(Vec3::ZERO, (target - eye).as_vec3(), fov, view.size()),
            home: moment.vantage(View { orbit: None, ..view }).0,
            mode,
            speed: speed.unwrap_or(if mode == Travel::Walk { WALKING_SPEED } else { FLYING_SPEED }),
        }
    }

    /// The point at a pixel that is as far ahead as the target.
    fn point(&self, pixel: Vec2) -> DVec3 {
        let ([eye, target], way) = (self.points, self.camera.ray(pixel).direction);
        eye + (way / way.dot(self.camera.forward)).as_dvec3() * eye.distance(target)
    }
}

impl Orbit {
    pub fn new(is_free: bool) -> Self {
        Self { points: None, is_free }
    }

    pub fn points(&self) -> Option<[[f64; 3]; 2]> {
        self.points.map(|points| points.map(Into::into))
    }

    pub fn reset(&mut self) {
        self.points = None;
    }

    /// An orbit turns about the target, and a camera that travels turns its head.
    pub fn turn(&mut self, pixels: Vec2, from: &Vantage) {
        if self.is_confined(from) {
            return;
        }
        let [eye, target] = from.points;
        let (offset, angles) = (eye - target, pixels.as_dvec2() * RADIANS_PER_PIXEL);
        let pitch =
            ((offset.y / offset.length()).clamp(-1.0, 1.0).asin() + angles.y).clamp(-1.56, 1.56);
        let turned = DQuat::from_rotation_y(offset.x.atan2(offset.z) - angles.x)
            * DQuat::from_rotation_x(-pitch);
        let offset = turned * DVec3::Z * offset.length();
        self.set(
            if from.mode == Travel::Orbit {
                [target + offset, target]
            } else {
                [eye, eye - offset]
            },
            from,
        );
    }

    pub fn pan(&mut self, [before, after]: [Vec2; 2], from: &Vantage) {
        let shift = from.point(before) - from.point(after);
        self.set(from.points.map(|point| point + shift), from);
    }

    /// Above 1, `factor` zooms in. What is at `pixel` stays there.
    pub fn zoom(&mut self, factor: f32, pixel: Vec2, from: &Vantage) {
        let points = from.points;
        let share = points[0].distance(points[1]) / from.home[0].distance(from.home[1]);
        let widest = if self.is_confined(from) { 1.0 } else { ZOOM[1] };
        let scale = (share / f64::from(factor)).clamp(ZOOM[0], widest) / share;
        let centre = from.point(pixel);
        self.set(points.map(|point| centre + (point - centre) * scale), from);
    }

    /// `seconds` is how long it goes right, up and forward. Returns whether this camera travels.
    pub fn travel(&mut self, seconds: Vec3, from: &Vantage) -> bool {
        let ahead = from.camera.forward;
        let level = ahead.with_y(0.0).normalize_or(Vec3::NEG_Z);
        let (up, ahead) = match from.mode {
            Travel::Orbit => return false,
            Travel::Fly => (Vec3::Y, ahead),
            Travel::Walk => (Vec3::ZERO, level),
        };
        let shift =
            (level.cross(Vec3::Y) * seconds.x + up * seconds.y + ahead * seconds.z) * from.speed;
        self.set(from.points.map(|point| point + shift.as_dvec3()), from);
        true
    }

    fn is_confined(&self, from: &Vantage) -> bool {
        !self.is_free && from.mode == Travel::Orbit
    }

    fn set(&mut self, mut points: [DVec3; 2], from: &Vantage) {
        if self.is_confined(from) {
            // The view stays inside the scene's, and is the scene's again when zoomed out.
            let [eye, target] = from.home;
            let slack = (eye.distance(target) - points[0].distance(points[1])).max(0.0);
            let half_view =
                from.camera.ray(Vec2::ZERO).direction.angle_between(from.camera.forward).tan();
            let stray = points[1] - target;
            let allowed = stray.clamp_length_max(slack * f64::from(half_view));
            points = points.map(|point| point - stray + allowed);
            if slack < 1e-3 {
                return self.reset();
            }
        }
        self.points = Some(points)
            .filter(|points| points.iter().all(|point| point.is_finite()))
            .or(self.points);
    }
}
