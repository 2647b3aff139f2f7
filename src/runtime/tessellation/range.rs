//! All that a crowd's `deform` is given, rounded outward.
//!
//! This is what is measured, and not the values themselves. So an animated crowd is measured once in
//! a while, and its grid still depends on nothing but the frame.

use std::sync::Arc;

use glam::{Mat3A, Vec3, Vec3Swizzles};

use super::bending::CELLS;
use crate::{
    content::Picture,
    frame::{Instance, Piece, Shape, Stage},
    geometry::{Bounds, evenly_spread},
    shader::Shader,
};

const POSES: usize = 24;
/// A shader that reads the time is measured for this many seconds at once, at so many moments.
const SECONDS: f64 = 4.0;
const MOMENTS: usize = 6;

/// Numbers are kept as their bits, to be hashed. What the shader does not read is `None`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Range {
    code: Arc<str>,
    pictures: Vec<Option<Picture>>,
    size: [u32; 3],
    seed: u32,
    /// The least and the greatest of each word.
    words: Vec<[u32; 2]>,
    /// Above the highest index.
    instances: u32,
    origins: Option<[[u32; 2]; 3]>,
    axes: Option<[u32; 9]>,
    eye: Option<[u32; 3]>,
    forward: Option<[u32; 3]>,
    start: Option<u64>,
}

impl Range {
    pub fn of(stage: &Stage, crowd: &[Piece]) -> Self {
        let (first, shader) = (&crowd[0], &crowd[0].shader);
        let camera = stage.viewpoint();
        let origins = || {
            let instances = crowd.iter().flat_map(|piece| &piece.instances);
            let all = Bounds::around(instances.map(|it| it.origin - stage.anchor()));
            std::array::from_fn(|axis| rounded_outward([all.min[axis], all.max[axis]]))
        };
        let last = crowd.iter().filter_map(|piece| piece.instances.last()).map(|it| it.index).max();
        // Crowds take turns, so that no one frame measures them all.
        let offset = f64::from(first.owner.seed % 251) / 251.0;
        let start = ((stage.time / SECONDS + offset).floor() - offset) * SECONDS;
        Self {
            code: shader.deform.clone(),
            pictures: first.pictures.clone(),
            size: first.shape.size().to_array().map(f32::to_bits),
            seed: first.owner.seed,
            words: (0..shader.word_count()).map(|word| span(crowd, word)).collect(),
            instances: (last.unwrap_or_default() + 1).next_power_of_two(),
            origins: shader.may_read("origin").then(origins),
            axes: (shader.may_read("rotation") || shader.may_read("scale"))
                .then(|| first.axes.to_cols_array_2d().map(rounded))
                .map(bytemuck::cast),
            eye: shader.may_read("eye").then(|| rounded(camera.eye.to_array())),
            forward: shader.may_read("forward").then(|| rounded(camera.forward.to_array())),
            start: shader.may_read("time").then_some(start.to_bits()),
        }
    }

    /// Stages of one piece each, whose instances are poses from all over the range.
    pub fn trials(&self, stage: &Stage, like: &Piece) -> Vec<Stage> {
        let piece = Piece {
            shape: Shape::Sheet { size: like.shape.size().xz(), corner: 0.0 },
            cells: CELLS,
            axes: self
                .axes
                .map_or(Mat3A::IDENTITY, |bits| Mat3A::from_cols_array(&bits.map(f32::from_bits))),
            instances: Vec::new(),
            words: Vec::new(),
            ..like.clone()
        };
        let vector =
            |bits: Option<[u32; 3]>| Vec3::from(bits.unwrap_or_default().map(f32::from_bits));
        let trial = |share: Vec<f64>| {
            let mut trial = stage.with_only(vec![piece.clone()]);
            (trial.camera.eye, trial.camera.forward) = (vector(self.eye), vector(self.forward));
            trial.time = f64::from_bits(self.start.unwrap_or_default()) + share[0] * SECONDS;
            trial
        };
        let moments = if self.start.is_some() { MOMENTS } else { 1 };
        let mut trials: Vec<Stage> = evenly_spread(1).take(moments).map(trial).collect();
        for (pose, mut shares) in evenly_spread(4 + self.words.len()).take(POSES).enumerate() {
            // The first two are the corners of the range.
            if pose < 2 {
                shares.fill(pose as f64);
            }
            self.add_pose(&shares, &like.shader, &mut trials[pose % moments].pieces[0]);
        }
        trials
    }

    fn add_pose(&self, shares: &[f64], shader: &Shader, piece: &mut Piece) {
        let mix = |[low, high]: [f64; 2], share: f64| low + (high - low) * share;
        let real =
            |bits: [u32; 2], share| mix(bits.map(|it| f32::from_bits(it).into()), share) as f32;
        let (of_words, others) = shares.split_at(self.words.len());
        let origins = self.origins.unwrap_or_default();
        let origin: [f32; 3] = std::array::from_fn(|axis| real(origins[axis], others[1 + axis]));
        piece.instances.push(Instance::at(origin, (others[0] * f64::from(self.instances)) as u32));
        for (word, (bits, share)) in self.words.iter().zip(of_words).enumerate() {
            piece.words.push(if shader.is_real(word) {
                real(*bits, *share).to_bits()
            } else {
                mix(bits.map(|it| (it as i32).into()), *share).round() as i32 as u32
            });
        }
    }
}

fn span(crowd: &[Piece], word: usize) -> [u32; 2] {
    let shader = &crowd[0].shader;
    // Flipping all but the sign of a negative float makes its bits sort as an integer's do.
    let flip = if shader.is_real(word) { i32::MAX } else { 0 };
    let sortable = |bits: i32| bits ^ (bits >> 31 & flip);
    let records = crowd.iter().flat_map(|piece| piece.words.chunks_exact(shader.word_count()));
    let values = records.map(|record| sortable(record[word] as i32));
    let ends = values.fold([i32::MAX, i32::MIN], |[low, high], it| [low.min(it), high.max(it)]);
    let bits = ends.map(|end| sortable(end) as u32);
    if shader.is_real(word) { rounded_outward(bits.map(f32::from_bits)) } else { bits }
}

/// About a sixteenth of the largest.
fn step_for(numbers: &[f32]) -> f32 {
    numbers.iter().fold(1e-6, |largest, it| it.abs().max(largest)).log2().ceil().exp2() / 16.0
}

fn rounded_outward([low, high]: [f32; 2]) -> [u32; 2] {
    let step = step_for(&[low, high]);
    [(low / step).floor(), (high / step).ceil()].map(|steps| (steps * step).to_bits())
}

fn rounded(vector: [f32; 3]) -> [u32; 3] {
    let step = step_for(&vector);
    vector.map(|it| ((it / step).round() * step).to_bits())
}
