//! Gathers a stage's pieces into as few instanced draws as their shaders, grids and pictures allow.

use std::{collections::HashMap, ops::Range, sync::Arc};

use bytemuck::Zeroable;
use glam::Vec3;

use super::{
    pass::Pass,
    pictures::{Pictures, Prints},
    records,
};
use crate::{
    book::Form,
    diagnostic::{Diagnostic, Result},
    frame::{Instance, Land, Piece, Shape, Stage, Wrap},
};

/// The points in one buffer: as many as any adapter can bind.
pub const POINTS_PER_BUFFER: usize = 4_000_000;
const MAX_BUFFERS: usize = 16;

/// One draw in each pass.
pub struct Batch<'a> {
    /// The first of its pieces, which are alike in all that a draw binds.
    pub piece: &'a Piece,
    pub prints: Prints,
    /// Whether alpha may be below 1.
    pub has_holes: bool,
    /// Whether none of them has gloss, grain or show-through.
    pub is_matt: bool,
    /// Whether any of them is a leaf that the shader shapes.
    pub has_flexible_leaves: bool,
    pub instances: Range<u32>,
    /// The buffer that its points go to.
    pub buffer: usize,
}

#[derive(Default)]
pub struct Batches<'a> {
    pub batches: Vec<Batch<'a>>,
    pub pieces: Vec<records::Piece>,
    /// Which of the stage's pieces each of those is.
    pub order: Vec<usize>,
    runs: Vec<Run<'a>>,
    pub instance_count: usize,
    pub words: Vec<u32>,
    /// Where the record of each of the land's effects is among them.
    pub effects_at: Vec<u32>,
    /// How many points each buffer holds.
    pub buffers: Vec<usize>,
}

/// Instances of one piece whose words and points follow each other.
struct Run<'a> {
    instances: &'a [Instance],
    /// That of the first, but for its own members.
    first: records::Instance,
    words_each: u32,
    points_each: u32,
}

/// Names the index buffer and the vertices at rest.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topology {
    Grid(glam::UVec2),
    Mesh { model: usize, part: usize },
}

impl Topology {
    pub fn of(piece: &Piece) -> Self {
        match &piece.shape {
            Shape::Mesh { model, part } => {
                Self::Mesh { model: Arc::as_ptr(model).addr(), part: *part }
            }
            _ => Self::Grid(piece.cells),
        }
    }
}

impl Batch<'_> {
    /// The cheapest pass that paints it truly, if it has no holes. The ground is the last thing
    /// indoors, so unless it folds, or a later pass `needs_depth`, it has nothing to hide.
    pub fn solid_pass(&self, needs_depth: bool) -> Pass {
        let (Prints { shelves: [fronts, backs], layers, .. }, piece) = (self.prints, self.piece);
        let is_bare_ground = piece.owner.is_ground && layers == [Prints::BLANK; 2];
        match self.is_matt {
            true if is_bare_ground
                && (piece.is_land() || piece.shader.is_still && !needs_depth) =>
            {
                Pass::Ground
            }
            true if piece.shader.surface.is_none() && fronts == backs => Pass::Matt,
            _ => Pass::Solid,
        }
    }
}

impl<'a> Batches<'a> {
    pub fn new(stage: &'a Stage, pictures: &Pictures) -> Result<Self> {
        let pieces = &stage.pieces;
        let mut groups: Vec<Vec<(usize, Prints)>> = Vec::new();
        let mut by_key = HashMap::new();
        for (index, piece) in pieces.iter().enumerate() {
            let prints = pictures.prints(piece);
            let key = (
                (Arc::as_ptr(&piece.shader), &piece.pictures, Topology::of(piece), prints.shelves),
                (
                    piece.finish.wrap == Wrap::Repeat,
                    piece.finish.casts_shadow,
                    piece.finish.shadows_only,
                    piece.owner.is_ground,
                    has_holes(piece, &prints),
                ),
            );
            let group = *by_key.entry(key).or_insert(groups.len());
            groups.resize_with(groups.len().max(group + 1), Vec::new);
            groups[group].push((index, prints));
        }
        let mut all = Self { buffers: vec![0], ..Self::default() };
        groups.iter().try_for_each(|group| all.add(stage, group))?;
        for effect in stage.land.iter().flat_map(Land::effects) {
            all.effects_at.push(all.words.len() as u32);
            all.words.extend(&effect.words);
        }
        Ok(all)
    }

    /// Made as they are read, since in most frames they are only compared with the last.
    pub fn instances(&self, anchor: Vec3) -> impl Iterator<Item = records::Instance> + Clone {
        self.runs.iter().flat_map(move |run| {
            run.instances.iter().zip(0..).map(move |(instance, nth): (_, u32)| records::Instance {
                origin: instance.origin - anchor,
                side: instance.side,
                piece: run.first.piece,
                index: instance.index,
                words_at: run.first.words_at + nth * run.words_each,
                first_point: run.first.first_point + nth * run.points_each,
            })
        })
    }

    fn add(&mut self, stage: &'a Stage, group: &[(usize, Prints)]) -> Result<()> {
        let pieces = &stage.pieces;
        let (first, prints) = (&pieces[group[0].0], group[0].1);
        let points_each = first.vertex_count();
        let has_flexible_leaves = group.iter().any(|(index, _)| matches!(pieces[*index].shape, Shape::Leaf(leaf) if leaf.form == Form::Flexible));
        let is_matt = group.iter().all(|(index, _)| pieces[*index].finish.is_matt());
        let first_batch = self.batches.len();
        let has_holes = has_holes(first, &prints);
        for (index, own_prints) in group {
            let piece = &pieces[*index];
            let (number, words_each) =
                (self.pieces.len() as u32, piece.words_per_instance() as u32);
            let (mut rest, mut words_at) = (&piece.instances[..], self.words.len() as u32);
            while !rest.is_empty() {
                let (first_point, count) = self.make_room(points_each, rest.len())?;
                let (at, buffer) = (self.instance_count as u32, self.buffers.len() - 1);
                match self.batches[first_batch..].last_mut() {
                    Some(batch) if batch.buffer == buffer => batch.instances.end += count as u32,
                    _ => self.batches.push(Batch {
                        piece: first,
                        prints,
                        has_holes,
                        is_matt,
                        has_flexible_leaves,
                        instances: at..at + count as u32,
                        buffer,
                    }),
                }
                let first_point = first_point as u32;
                self.runs.push(Run {
                    instances: &rest[..count],
                    first: records::Instance {
                        piece: number,
                        words_at,
                        first_point,
                        ..Zeroable::zeroed()
                    },
                    words_each,
                    points_each: points_each as u32,
                });
                self.instance_count += count;
                (rest, words_at) = (&rest[count..], words_at + count as u32 * words_each);
            }
            self.pieces.push(records::Piece::new(piece, own_prints.layers));
            self.order.push(*index);
            self.words.extend(&piece.words);
        }
        Ok(())
    }

    /// Returns where the points start, in what is then the last buffer, and how many instances fit there.
    fn make_room(&mut self, points_each: usize, instances: usize) -> Result<(usize, usize)> {
        if self.buffers[self.buffers.len() - 1] + points_each > POINTS_PER_BUFFER {
            self.buffers.push(0);
        }
        if points_each > POINTS_PER_BUFFER || self.buffers.len() > MAX_BUFFERS {
            let limit = POINTS_PER_BUFFER / 1_000_000;
            let error = format!(
                "too many vertices: the limit is {limit} million in one thing, and {} million in all",
                limit * MAX_BUFFERS
            );
            return Err(Diagnostic::new(error).help("lower `grid`, `count` or `subdivide`"));
        }
        let last = self.buffers.len() - 1;
        let taken = self.buffers[last];
        let count = instances.min((POINTS_PER_BUFFER - taken) / points_each.max(1));
        self.buffers[last] += count * points_each;
        Ok((taken, count))
    }
}

fn has_holes(piece: &Piece, prints: &Prints) -> bool {
    let finish = &piece.finish;
    let tinted = finish.color.w < 1.0 || finish.cutoff > 0.0;
    piece.shader.changes_alpha || tinted || (prints.has_alpha && !finish.backed)
}
