//! Lays out a book: spine, boards, two stacks and the leaves between them.
//!
//! The spine stands upright while the book is shut and lies flat while it is open. Each leaf has its
//! own place on it, and a hinge that takes it from there to its height in either stack.

use std::{
    cmp::Ordering,
    f32::consts::{FRAC_PI_2, PI},
    ops::Range,
};

use glam::{Affine3A, Vec2, Vec3};

use super::{Form, LeafShape, Leaves, Part, Print, Rest, Side, Stiffness};
use crate::geometry::smoothstep;

// Proportions, in page widths.
const MAX_THICKNESS: f32 = 0.11;
const MIN_HINGE: f32 = 0.22;
const BOARD: f32 = 0.014;
const OVERHANG: f32 = 0.02;
/// A leaf this high in its stack has half of the full arch.
const ARCH_HEIGHT: f32 = 0.004;

#[derive(Clone, Debug, PartialEq)]
pub struct Airborne {
    pub leaves: Range<usize>,
    pub progress: f32,
    pub mirrored: bool,
    pub stiffness: Stiffness,
}

/// How far over a leaf is, with `turned` leaves lying on the left.
pub fn progress_of(leaf: usize, turned: usize, airborne: &[Airborne]) -> f32 {
    let flying = airborne.iter().find(|flying| flying.leaves.contains(&leaf));
    flying.map_or(f32::from(leaf < turned), |flying| flying.progress)
}

/// A book's measurements.
#[derive(Clone, Copy)]
pub struct Build<'a> {
    pub leaves: &'a Leaves,
    /// From the spine to the fore edge, and along the spine.
    pub size: Vec2,
    pub leaf_thickness: f32,
    pub arch: f32,
    pub corner: f32,
}

impl Build<'_> {
    pub fn parts(&self, turned: usize, airborne: &[Airborne]) -> Vec<Part> {
        let stacks = Stacks::new(self, turned, airborne);
        let mut parts = stacks.flying().collect::<Vec<_>>();
        parts.extend([true, false].into_iter().flat_map(|left| stacks.stack(left)));
        parts.extend(stacks.binding());
        parts
    }

    /// The part that a hand holds, of one of the leaves in the air.
    pub fn held_part(&self, turned: usize, airborne: &[Airborne], index: usize) -> Part {
        Stacks::new(self, turned, airborne).airborne(index).0
    }

    /// The middle of the gutter, about level with the open pages.
    pub fn gutter(&self, turned: usize, airborne: &[Airborne]) -> Vec3 {
        let stacks = Stacks::new(self, turned, airborne);
        let height = stacks.thickness * (1.0 - stacks.openness() / 2.0);
        stacks.book_from_paper.transform_point3(Vec3::Y * height)
    }

    /// The height of the closed book.
    pub fn height(&self) -> f32 {
        self.paper_thickness() + 2.0 * self.board()
    }

    fn board(&self) -> f32 {
        if self.leaves.paper().start > 0 { BOARD * self.size.x } else { 0.0 }
    }

    fn paper_thickness(&self) -> f32 {
        let thickness = self.leaf_thickness.max(1e-4 * self.size.x);
        (self.leaves.depth(f32::MAX) * thickness).min(MAX_THICKNESS * self.size.x)
    }
}

struct Stacks<'a> {
    build: &'a Build<'a>,
    turned: usize,
    airborne: &'a [Airborne],
    thickness: f32,
    hinge: f32,
    /// 0 while shut at the front, a quarter turn while open, a half while shut at the back.
    spine_angle: f32,
    book_from_paper: Affine3A,
}

impl<'a> Stacks<'a> {
    fn new(build: &'a Build, turned: usize, airborne: &'a [Airborne]) -> Self {
        let progress = |leaf| progress_of(leaf, turned, airborne);
        let last = build.leaves.count() - 1;
        let over = (smoothstep(0.0, 1.0, progress(0)) + smoothstep(0.0, 1.0, progress(last))) / 2.0;
        let centred = if build.leaves.is_one_sided() { -0.5 } else { over - 0.5 };
        let thickness = build.paper_thickness();
        let shift = Vec3::new(centred * build.size.x, build.board(), 0.0);
        Self {
            build,
            turned,
            airborne,
            thickness,
            hinge: (MIN_HINGE * build.size.x).max(3.2 * thickness),
            spine_angle: PI * over,
            book_from_paper: Affine3A::from_translation(shift),
        }
    }

    /// Where the leaf is, as a fraction, that has `ahead` of the flights before it: the top of the left
    /// stack for -1, and of the right for all. The leaves hidden in a bundle leave one stack as it lifts
    /// off and join the other as it lands, so that neither stack jumps.
    fn place(&self, ahead: isize) -> f32 {
        let hidden = self.airborne.iter().zip(0..).map(|(flying, index): (_, isize)| {
            let [lifted, landed] =
                [0.0, 0.97].map(|from| smoothstep(from, from + 0.03, flying.progress));
            let passed = match index.cmp(&ahead) {
                Ordering::Less => lifted,
                Ordering::Equal => landed + (lifted - landed) * flying.progress,
                Ordering::Greater => landed,
            };
            (flying.leaves.len() - 1) as f32 * passed
        });
        self.turned as f32 + ahead as f32 + hidden.sum::<f32>()
    }

    /// How far from the front of the paper the front of `leaf` is.
    fn depth(&self, leaf: f32) -> f32 {
        self.build.leaves.depth(leaf) / self.build.leaves.depth(f32::MAX).max(1.0) * self.thickness
    }

    fn middle(&self, leaf: f32) -> f32 {
        (self.depth(leaf) + self.depth(leaf + 1.0)) / 2.0
    }

    fn level(&self, depth: f32, left: bool) -> f32 {
        if left { depth } else { self.thickness - depth }
    }

    fn root(&self, depth: f32) -> Vec2 {
        let (sin, cos) = self.spine_angle.sin_cos();
        let half = self.thickness / 2.0;
        Vec2::new(0.0, half * cos.abs()) + (half - depth) * Vec2::new(-sin, cos)
    }

    fn openness(&self) -> f32 {
        1.0 - (self.spine_angle / FRAC_PI_2 - 1.0).abs()
    }

    /// How paper at `depth` lies on one side, in a part that is `mirrored` or not.
    fn rest(&self, depth: f32, left: bool, mirrored: bool) -> Rest {
        let (root, level) = (self.root(depth), self.level(depth, left));
        let arch = self.build.arch.clamp(0.0, 0.8) * self.openness().powi(2);
        Rest {
            root: if mirrored { root * Vec2::new(-1.0, 1.0) } else { root },
            rise: 3.0 * (level - root.y) / self.hinge,
            arch: arch * level / (level + ARCH_HEIGHT * self.build.size.x),
        }
    }

    /// The leaves `leaves`, lying as one at `depth` on the left or on the right.
    fn lying(&self, leaves: Range<usize>, depth: f32, left: bool) -> Part {
        let mirror = Affine3A::from_scale(Vec3::new(if left { -1.0 } else { 1.0 }, 1.0, 1.0));
        let shape = LeafShape {
            size: self.build.size,
            corner: self.build.corner,
            hinge: self.hinge,
            form: Form::Stiff,
            side: Side::Face,
            progress: 0.0,
            near: self.rest(depth, left, left),
            far: self.rest(depth, !left, left),
            offsets: Vec2::ZERO,
            floor: depth.max(self.thickness - depth),
            gutter: self.openness(),
        };
        let (front, back) =
            (self.build.leaves.front(leaves.start), self.build.leaves.back(leaves.end - 1));
        Part {
            book_from_part: self.book_from_paper * mirror,
            shape,
            print: Print::Pages { front, back },
            leaf: Some(leaves.start),
            mirrored: left,
            covered: [false, true],
        }
    }

    /// A hard cover, `progress` of the way over.
    fn board(&self, leaf: usize, progress: f32) -> (Part, Vec2) {
        let (build, is_front) = (self.build, leaf == 0);
        let root = self.root(if is_front { 0.0 } else { self.thickness });
        let mut part = self.lying(leaf..leaf + 1, 0.0, false);
        part.book_from_part *= Affine3A::from_translation(root.extend(0.0));
        part.book_from_part *= Affine3A::from_rotation_z(PI * progress);
        part.covered = [progress >= 1.0, progress <= 0.0];
        part.shape = LeafShape {
            size: build.size + OVERHANG * build.size.x * Vec2::new(1.0, 2.0),
            corner: build.corner + OVERHANG * build.size.x * 0.6,
            hinge: 0.0,
            near: Rest::default(),
            far: Rest::default(),
            gutter: 0.0,
            ..part.shape
        };
        (part, build.board() * if is_front { Vec2::Y } else { Vec2::NEG_X })
    }

    /// One of the leaves in the air, and the offsets of its two faces.
    fn airborne(&self, index: usize) -> (Part, Vec2) {
        let Airborne { leaves, progress, mirrored, stiffness } = self.airborne[index].clone();
        if stiffness == Stiffness::Board {
            return self.board(leaves.start, progress);
        }
        let place = self.place(index as isize);
        let depth = self.middle(place);
        let mut part = self.lying(leaves, depth, mirrored);
        part.covered = [false; 2];
        let shape = &mut part.shape;
        shape.progress = if mirrored { 1.0 - progress } else { progress };
        if stiffness == Stiffness::Hard {
            return (part, self.hard_offsets(place));
        }
        // A tight roll travels low, so the hinge lifts it over the gutter and the far stack.
        shape.form = Form::Flexible;
        let climb = (shape.far.rise - shape.near.rise).max(0.0) + 0.35 * shape.far.arch;
        shape.near.rise += climb * smoothstep(0.1, 0.45, shape.progress);
        (part, Vec2::ZERO)
    }

    fn hard_offsets(&self, place: f32) -> Vec2 {
        Vec2::new(-0.4, 0.4) * (self.depth(place + 1.0) - self.depth(place))
    }

    fn solid(&self, part: Part, offsets: Vec2) -> Vec<Part> {
        match part.leaf {
            _ if offsets == Vec2::ZERO => vec![part],
            Some(leaf) if self.build.leaves.paper().contains(&leaf) => {
                part.slab(Print::Edges([0.0; 2]), offsets).collect()
            }
            _ => part.slab(Print::Binding, offsets).collect(),
        }
    }

    fn flying(&self) -> impl Iterator<Item = Part> {
        (0..self.airborne.len())
            .map(|index| self.airborne(index))
            .flat_map(|(part, offsets)| self.solid(part, offsets))
    }

    /// The leaves that lie on one side.
    fn lie_on(&self, left: bool) -> Range<usize> {
        let lifted = self.airborne.last().map_or(self.turned, |last| last.leaves.end);
        if left { 0..self.turned } else { lifted..self.build.leaves.count() }
    }

    /// Only what shows is drawn: the top leaf, the cut edges, and the cover at the bottom.
    fn stack(&self, left: bool) -> Vec<Part> {
        let (all, paper) = (self.lie_on(left), self.build.leaves.paper());
        let inner = all.start.max(paper.start)..all.end.min(paper.end);
        let mut parts = Vec::new();
        for leaf in [0, self.build.leaves.count() - 1] {
            if all.contains(&leaf) && !paper.contains(&leaf) {
                let (mut board, offsets) = self.board(leaf, f32::from(left));
                let is_top = leaf == if left { all.end - 1 } else { all.start };
                board.covered[usize::from(left)] = !is_top;
                parts.extend(self.solid(board, offsets));
            }
        }
        if inner.is_empty() {
            return parts;
        }
        let (top, bottom) =
            if left { (inner.end - 1, inner.start) } else { (inner.start, inner.end - 1) };
        let ahead = if left { -1 } else { self.airborne.len() as isize };
        let place = self.place(ahead).clamp(paper.start as f32, (paper.end - 1) as f32);
        let mut top_leaf = self.lying(top..top + 1, self.middle(place), left);
        top_leaf.covered[0] = top != if left { all.end - 1 } else { all.start };
        let is_hard = self.build.leaves.stiffness(top) == Stiffness::Hard;
        let offsets = if is_hard { self.hard_offsets(place) } else { Vec2::ZERO };
        parts.extend(self.solid(top_leaf, offsets));

        let mut block = self.lying(bottom..bottom + 1, self.middle(bottom as f32), left);
        block.covered = [true; 2];
        if bottom != top {
            parts.push(block.clone());
        }
        let sunk = if left { offsets.x } else { offsets.y };
        block.shape.near = self.rest(if left { 0.0 } else { self.thickness }, left, left);
        block.shape.far = self.rest(self.middle(place) + sunk, left, left);
        (block.shape.form, block.leaf) = (Form::Block, None);
        parts.extend(block.edges(Print::Edges([bottom as f32, place]), Vec2::ZERO));
        parts
    }

    /// The spine, which runs from the back cover's root to the front cover's.
    fn binding(&self) -> Vec<Part> {
        let (mut spine, _) = self.board(0, 0.0);
        let root = self.root(self.thickness).extend(0.0);
        spine.book_from_part = self.book_from_paper
            * Affine3A::from_translation(root)
            * Affine3A::from_rotation_z(FRAC_PI_2 + self.spine_angle);
        let has_boards = self.build.board() > 0.0;
        let height = if has_boards { spine.shape.size.y } else { self.build.size.y };
        spine.shape = LeafShape {
            size: Vec2::new(self.thickness, height),
            corner: 0.0,
            gutter: self.openness(),
            ..spine.shape
        };
        (spine.print, spine.leaf, spine.covered) = (Print::Binding, None, [true; 2]);
        if self.thickness == 0.0 {
            return Vec::new();
        }
        self.solid(spine, self.build.board() * Vec2::Y)
    }
}
