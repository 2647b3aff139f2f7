//! Supersampling, motion blur and depth of field: a picture is the mean of its sub-frames.

use std::f32::consts::TAU;

use glam::{Mat3, Mat4, Vec2, Vec3};

use crate::{
    diagnostic::{Diagnostic, Result},
    frame::Camera,
    output::take::Take,
    render::{Canvas, Patience},
    runtime::{Runtime, View},
};

const BLUR_SAMPLES: u32 = 16;
/// Turning by this much spreads any number of points evenly over a disc.
const GOLDEN_TURN: f32 = 0.381_966;
/// Stepping by this much keeps a sub-frame's place on the lens unrelated to its time.
const SILVER_STEP: f32 = 0.414_213_57;

#[derive(Clone, Copy, Debug)]
pub struct Lens {
    /// Pixels drawn along each side of one that is written.
    pub supersample: u32,
    /// In degrees: at 360, it is open from one frame to the next.
    pub shutter: f64,
    /// Its diameter, in metres.
    pub aperture: f32,
    /// The distance that is sharp. Without it, that of the camera's target.
    pub focus: Option<f32>,
    /// Without it, as many as a blur needs.
    pub samples: Option<u32>,
}

impl Default for Lens {
    fn default() -> Self {
        Self { supersample: 1, shutter: 0.0, aperture: 0.0, focus: None, samples: None }
    }
}

pub struct SubFrame {
    lens: Lens,
    time: f64,
    /// From the middle of the lens, in metres.
    offset: Vec2,
}

impl Lens {
    pub(super) fn sample_count(&self) -> u32 {
        let blurs = self.shutter > 0.0 || self.aperture > 0.0;
        if blurs { self.samples.unwrap_or(BLUR_SAMPLES).max(1) } else { 1 }
    }

    /// In order of time, around `time`.
    pub(super) fn sub_frames(self, time: f64, fps: f64) -> impl Iterator<Item = SubFrame> {
        let count = self.sample_count();
        (0..count).map(move |index| {
            let phase = (f64::from(index) + 0.5) / f64::from(count) - 0.5;
            // Sub-frames go in opposite pairs, so that what is blurred does not shift.
            let (pair, side) = ((index / 2) as f32, if index % 2 == 0 { 0.5 } else { -0.5 });
            let radius = (0.5 + pair * SILVER_STEP).fract().sqrt() * side * self.aperture;
            SubFrame {
                lens: self,
                time: (time + phase * self.shutter / 360.0 / fps).max(0.0),
                offset: Vec2::from_angle(pair * GOLDEN_TURN * TAU) * radius,
            }
        })
    }
}

impl SubFrame {
    pub fn draw<'a>(
        &self,
        runtime: &'a mut Runtime,
        take: &Take,
        view: View,
    ) -> Result<&'a Canvas> {
        let factor = self.lens.supersample.max(1);
        let (size, scale) = ((view.size() * factor).into(), view.scale * factor as f32);
        let mut frame = take.frame(runtime, self.time, View { size, scale, ..view })?;
        if self.lens.aperture > 0.0 {
            let ([eye, target], _) = runtime.playback.moment(self.time).vantage(view);
            let focus = self.lens.focus.unwrap_or(eye.distance(target) as f32).max(1e-3);
            let stage = &mut frame.stages[0];
            let anchored = stage.land.iter_mut().map(|land| &mut land.camera);
            anchored
                .chain([&mut stage.camera])
                .for_each(|camera| shift(camera, self.offset, focus));
        }
        runtime.renderer.draw(&frame, Patience::Exact)?;
        runtime.renderer.canvas().ok_or_else(|| Diagnostic::new("nothing was drawn"))
    }
}

/// Looks from another point of the lens. What is at the distance `focus` keeps its pixels.
fn shift(camera: &mut Camera, offset: Vec2, focus: f32) {
    let right = camera.clip_from_world.row(0).truncate().normalize_or(Vec3::X);
    let aside = offset.x * right + offset.y * right.cross(camera.forward);
    let [x, y, z] = camera.forward.to_array().map(|depth| aside * depth / focus);
    let shear = Mat4::from_mat3(Mat3::IDENTITY + Mat3::from_cols(x, y, z));
    let sharp = camera.eye + camera.forward * focus;
    camera.clip_from_world *=
        Mat4::from_translation(sharp) * shear * Mat4::from_translation(-sharp);
}
