//! Chooses the coarsest grid that keeps a crowd of sheets true, by measuring how their shader bends.
//!
//! It measures a box around the values in use, rounded outward, and not the values themselves. So
//! an animated crowd is measured once, and the grid still depends on nothing but the frame.

use std::{collections::HashMap, sync::Arc};

use glam::{Affine3A, UVec2, Vec2, Vec3};

use crate::{
    diagnostic::Result,
    frame::{Instance, Piece, Shape, Stage},
    geometry::evenly_spread,
    render::{Point, Renderer},
};

/// Fewer sheets than this are cheaper to draw finely than to measure.
const CROWD: usize = 16;
const POSES: usize = 24;
/// Primes, so that a regular ripple does not hide between the samples.
const CELLS: UVec2 = UVec2::new(47, 43);
/// How far the outline may stray, in pixels.
const TOLERANCE: f32 = 0.2;
/// How far the normal may turn across a cell, in radians, unless the cell is this few pixels.
const TURN: f32 = 0.3;
const SMALLEST_CELL: f32 = 1.5;
const STEPS: [u32; 14] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128];
const KEPT: usize = 256;

#[derive(Clone, Default)]
pub struct Tessellation(HashMap<Key, Bending>);

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    code: Arc<str>,
    size: [u32; 3],
    /// The bits of the least and the greatest of each word.
    words: Vec<[u32; 2]>,
    /// Above the highest index, which a shader may read too.
    instances: u32,
    seed: u32,
}

/// The most that any pose bends, across and down, with the sheet's sides as 1.
#[derive(Clone, Copy, Default)]
struct Bending {
    /// Second derivatives of the position, in metres.
    curvature: Vec2,
    twist: f32,
    /// First derivatives of the normal.
    turning: Vec2,
}

impl Tessellation {
    pub fn refine(&mut self, stage: &mut Stage, renderer: &mut Renderer) -> Result<()> {
        for index in 0..stage.pieces.len() {
            let piece = &stage.pieces[index];
            // What time, place or a picture does to a shader is not among its values.
            let is_measurable = !piece.shader.reads_time_or_place() && piece.pictures.is_empty();
            let (Some(pixels), Shape::Sheet { corner, .. }) = (piece.adapts_to, &piece.shape)
            else {
                continue;
            };
            if piece.instances.len() < CROWD || !is_measurable {
                continue;
            }
            let key = Key::of(piece);
            let bending = match self.0.get(&key) {
                Some(bending) => *bending,
                None => measure(stage, piece, &key, renderer)?,
            };
            if self.0.len() >= KEPT {
                self.0.clear();
            }
            self.0.insert(key, bending);
            let fewest = UVec2::new(if *corner > 0.0 { piece.cells.x } else { 1 }, 1);
            stage.pieces[index].cells = bending.cells(pixels, piece.shape.size()).max(fewest);
        }
        Ok(())
    }
}

impl Key {
    fn of(piece: &Piece) -> Self {
        let each = piece.words_per_instance();
        let span = |word| {
            let values =
                piece.words.iter().skip(word).step_by(each).map(|bits| f32::from_bits(*bits));
            rounded_outward(
                values.fold([f32::MAX, f32::MIN], |[low, high], it| [low.min(it), high.max(it)]),
            )
        };
        Self {
            code: piece.shader.deform.clone(),
            seed: piece.owner.seed,
            size: piece.shape.size().to_array().map(f32::to_bits),
            words: (0..each)
                .map(|word| {
                    if piece.shader.is_real(word) {
                        span(word).map(f32::to_bits)
                    } else {
                        whole_span(piece, word)
                    }
                })
                .collect(),
            instances: (piece.instances[piece.instances.len() - 1].index + 1).next_power_of_two(),
        }
    }
}

fn whole_span(piece: &Piece, word: usize) -> [u32; 2] {
    let values =
        piece.words.iter().skip(word).step_by(piece.words_per_instance()).map(|bits| *bits as i32);
    values
        .fold([i32::MAX, i32::MIN], |[low, high], it| [low.min(it), high.max(it)])
        .map(|it| it as u32)
}

fn rounded_outward([low, high]: [f32; 2]) -> [f32; 2] {
    let step = low.abs().max(high.abs()).max(1e-6).log2().ceil().exp2() / 16.0;
    [(low / step).floor() * step, (high / step).ceil() * step]
}

fn measure(stage: &Stage, crowd: &Piece, key: &Key, renderer: &mut Renderer) -> Result<Bending> {
    let mut piece =
        Piece { cells: CELLS, instances: Vec::new(), words: Vec::new(), ..crowd.clone() };
    piece.shape =
        Shape::Sheet { size: Vec2::new(crowd.shape.size().x, crowd.shape.size().z), corner: 0.0 };
    for (pose, shares) in evenly_spread(key.words.len() + 1).take(POSES).enumerate() {
        let index = (shares[key.words.len()] * f64::from(key.instances)) as u32;
        piece.instances.push(Instance { world_from_object: Affine3A::IDENTITY, index });
        piece.words.extend(key.words.iter().zip(shares).enumerate().map(
            |(word, (bits, share))| {
                // The first two poses are the box's corners.
                let share = if pose < 2 { pose as f64 } else { share };
                let mix = |[low, high]: [f64; 2]| low + (high - low) * share;
                if crowd.shader.is_real(word) {
                    (mix(bits.map(|it| f32::from_bits(it).into())) as f32).to_bits()
                } else {
                    mix(bits.map(|it| (it as i32).into())).round() as i32 as u32
                }
            },
        ));
    }
    let points = renderer.probe(&stage.with_only(vec![piece]))?.concat();
    Ok(points
        .chunks((CELLS + 1).element_product() as usize)
        .fold(Bending::default(), Bending::including))
}

impl Bending {
    fn including(mut self, points: &[Point]) -> Self {
        let (row, cells) = (CELLS.x as usize + 1, CELLS.as_vec2());
        let normals: Vec<Vec3> = points.iter().map(Point::normal).collect();
        let inner =
            (1..CELLS.y as usize).flat_map(|y| (1..CELLS.x as usize).map(move |x| y * row + x));
        for at in inner {
            let position = |at: usize| points[at].position;
            let bent =
                |step| (position(at - step) + position(at + step) - 2.0 * position(at)).length();
            let turned = |step: usize| normals[at].distance(normals[at + step]);
            let twisted =
                position(at) + position(at + row + 1) - position(at + 1) - position(at + row);
            self.curvature = self.curvature.max(Vec2::new(bent(1), bent(row)) * cells * cells);
            self.turning = self.turning.max(Vec2::new(turned(1), turned(row)) * cells);
            self.twist = self.twist.max(twisted.length() * cells.x * cells.y);
        }
        self
    }

    fn cells(&self, pixels: Vec2, size: Vec3) -> UVec2 {
        let pixels_per_metre = (pixels.x / size.x).max(pixels.y / size.z);
        let for_outline = (self.curvature * pixels_per_metre / (8.0 * TOLERANCE)).map(f32::sqrt);
        let for_shading = (self.turning / TURN).min(pixels / SMALLEST_CELL);
        let cells = for_outline.max(for_shading).max(Vec2::ONE);
        let for_twist =
            (self.twist * pixels_per_metre / (4.0 * TOLERANCE) / cells.element_product()).max(1.0);
        let cells = (cells * for_twist.sqrt()).min(pixels.max(Vec2::ONE));
        UVec2::from(
            cells.to_array().map(|cells| {
                STEPS.into_iter().find(|step| *step as f32 >= cells - 0.1).unwrap_or(128)
            }),
        )
    }
}
