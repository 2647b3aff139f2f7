//! One patch over time, cut down to the poses that blending cannot stand in for.
//!
//! This is swinging-door compression: each coordinate keeps the range of speeds that a straight
//! line from the last key may have, and a key is made when the line would leave it.

use glam::{Vec2, Vec3};

use super::snapshot::Patch;
use crate::frame::{Face, Finish, Shape};

/// Shares of the tolerance. The rest is for what happens between samples.
const BLEND_SHARE: f32 = 0.75;
const REUSE_SHARE: f32 = 0.005;

#[derive(Clone)]
pub struct Pose {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
}

pub struct Track {
    pub name: String,
    pub origin: Vec3,
    pub width: f32,
    pub triangles: Vec<[u32; 3]>,
    pub uvs: Vec<Vec2>,
    /// None, if all are white.
    pub colors: Vec<[f32; 4]>,
    pub faces: [Face; 2],
    pub finish: Finish,
    pub poses: Vec<Pose>,
    /// Times, each with one of the poses.
    pub keys: Vec<(f64, usize)>,
    /// The times at which it appears and disappears, in turn.
    pub switches: Vec<f64>,
    /// In metres.
    tolerance: f32,
    since_key: Option<Stretch>,
}

/// The samples since the last key.
struct Stretch {
    last: (f64, Pose),
    is_still: bool,
    /// The least and the greatest, for each vertex.
    speeds: Vec<[Vec3; 2]>,
}

impl Pose {
    pub fn of(patch: &Patch) -> Self {
        Self {
            positions: patch.points.iter().map(|point| point.position).collect(),
            normals: patch.points.iter().map(|point| patch.normal(point)).collect(),
        }
    }

    fn is_near(&self, other: &Self, distance: f32) -> bool {
        self.positions.iter().zip(&other.positions).all(|(a, b)| a.distance(*b) <= distance)
    }
}

/// What a tolerance is a share of: a page's width, or a mesh's longest side.
pub fn width(patch: &Patch) -> f32 {
    let (size, axes) = (patch.piece.shape.size(), patch.piece.axes);
    match patch.piece.shape {
        Shape::Mesh { .. } => (axes.abs() * size).max_element(),
        _ => size.x * axes.x_axis.length(),
    }
}

impl Track {
    /// `tolerance` is a share of the width.
    pub fn new(patch: &Patch, tolerance: f32) -> Self {
        let mut colors = Vec::new();
        if let Shape::Mesh { model, part } = &patch.piece.shape {
            let vertices = &model.parts[*part].vertices;
            if vertices.iter().any(|vertex| vertex.color != [1.0; 4]) {
                colors.extend(vertices.iter().map(|it| it.color.map(|part| part.clamp(0.0, 1.0))));
            }
        }
        Self {
            name: patch.name.clone(),
            origin: patch.instance.origin,
            width: width(patch),
            triangles: patch.triangles(),
            uvs: patch.points.iter().map(|point| point.uv).collect(),
            colors,
            faces: patch.piece.faces.clone(),
            finish: patch.piece.finish,
            poses: Vec::new(),
            keys: Vec::new(),
            switches: Vec::new(),
            tolerance: tolerance * width(patch),
            since_key: None,
        }
    }

    pub fn add(&mut self, time: f64, pose: Pose) {
        if self.switches.len().is_multiple_of(2) {
            self.switches.push(time);
            return self.key(time, pose);
        }
        let mut stretch = self.since_key.take();
        let before = stretch.as_ref().map_or(self.last_key().1, |stretch| &stretch.last.1);
        let is_still = before.positions == pose.positions;
        // With keys where it starts and stops, a page at rest does not creep.
        let ends = |stretch: &mut Stretch| {
            let mut limits = self.speeds(time, &pose).zip(&stretch.speeds);
            stretch.is_still != is_still
                || limits.any(|(speed, [least, most])| speed.max(*least).min(*most) != speed)
        };
        if let Some(Stretch { last: (time, pose), .. }) = stretch.take_if(ends) {
            self.key(time, pose);
        }
        let slack = BLEND_SHARE * self.tolerance / 3_f32.sqrt() / (time - self.last_key().0) as f32;
        let free = || vec![[Vec3::MIN, Vec3::MAX]; pose.positions.len()];
        let mut speeds = stretch.map_or_else(free, |stretch| stretch.speeds);
        for ([least, most], speed) in speeds.iter_mut().zip(self.speeds(time, &pose)) {
            (*least, *most) = (least.max(speed - slack), most.min(speed + slack));
        }
        self.since_key = Some(Stretch { last: (time, pose), is_still, speeds });
    }

    pub fn hide(&mut self, time: f64) {
        self.finish();
        self.switches.push(time);
    }

    pub fn finish(&mut self) {
        if let Some(Stretch { last: (time, pose), .. }) = self.since_key.take() {
            self.key(time, pose);
        }
    }

    pub fn is_shown(&self, time: f64) -> bool {
        !self.switches.partition_point(|switch| *switch <= time).is_multiple_of(2)
    }

    /// The two poses around `time`, and how far it is from the first to the second.
    pub fn blend(&self, time: f64) -> ([usize; 2], f32) {
        let next = self.keys.partition_point(|key| key.0 <= time);
        let [from, to] =
            [next.saturating_sub(1), next.min(self.keys.len() - 1)].map(|it| self.keys[it]);
        ([from.1, to.1], ((time - from.0) / (to.0 - from.0).max(1e-9)).clamp(0.0, 1.0) as f32)
    }

    /// About what it takes, here or in a file.
    pub fn bytes(&self) -> usize {
        (self.poses.len() + 2) * (self.uvs.len() * 4 * size_of::<Vec3>() + self.keys.len() * 4)
    }

    fn last_key(&self) -> (f64, &Pose) {
        let (time, pose) = self.keys[self.keys.len() - 1];
        (time, &self.poses[pose])
    }

    /// Of each vertex, on a straight line from the last key.
    fn speeds(&self, time: f64, pose: &Pose) -> impl Iterator<Item = Vec3> {
        let (start, from) = self.last_key();
        let pairs = from.positions.iter().zip(&pose.positions);
        pairs.map(move |(from, to)| (to - from) / (time - start) as f32)
    }

    fn key(&mut self, time: f64, pose: Pose) {
        let is_same = |known: &Pose| known.is_near(&pose, REUSE_SHARE * self.tolerance);
        let index = self.poses.iter().rposition(is_same).unwrap_or(self.poses.len());
        if index == self.poses.len() {
            self.poses.push(pose);
        }
        self.keys.push((time, index));
    }
}
