//! The surfaces that a book is drawn as. `render/leaf.wgsl` gives these numbers their shape.

use glam::{Affine3A, Vec2};

use crate::geometry::smoothstep;

/// How a leaf lies on one stack: where it leaves the spine, and how its hinge bends.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rest {
    pub root: Vec2,
    /// The part of its angle at the root that takes it to its height in the stack.
    pub rise: f32,
    /// The part that only arches it.
    pub arch: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// Shaped by the shader beyond the hinge.
    Flexible,
    /// Flat beyond the hinge, and this far over.
    Stiff,
    /// A stack, from the leaf that lies as `near` to the one that lies as `far`.
    Block,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Face,
    Head,
    Tail,
    Fore,
    Inner,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LeafShape {
    /// From the spine to the fore edge, and along the spine.
    pub size: Vec2,
    pub corner: f32,
    /// The width of the strip at the spine that the book bends.
    pub hinge: f32,
    pub form: Form,
    pub side: Side,
    /// It turns from `near`, at +x, to `far`.
    pub progress: f32,
    pub near: Rest,
    pub far: Rest,
    /// Distances from the middle of a thick leaf: both alike for a face, and apart for an edge.
    /// A flexible leaf has no thickness: see [`Self::pressed`].
    pub offsets: Vec2,
    /// The height of the higher stack, which a shader cannot push it into.
    pub floor: f32,
    /// How dark the gutter is.
    pub gutter: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Print {
    /// The pages on the front and on the back, whichever way up the part lies.
    Pages { front: Option<usize>, back: Option<usize> },
    /// The cut edges of these leaves, as fractions may be, from the bottom of the stack up.
    Edges([f32; 2]),
    /// The colour that the front cover has at the spine.
    Binding,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub book_from_part: Affine3A,
    pub shape: LeafShape,
    pub print: Print,
    /// The leaf that it is, or is part of.
    pub leaf: Option<usize>,
    /// Whether its +y side is the leaf's back.
    pub mirrored: bool,
    /// Whether its +y side, and its other side, lie against other leaves or the table.
    pub covered: [bool; 2],
}

impl LeafShape {
    /// In radians.
    const FULL_PRESS: f32 = 0.5;

    /// With its free edge bent down toward the far stack, `share` of the way that a hand can. The
    /// hinge stands up as a leaf lands, so without this a corner could not be brought in low.
    pub fn pressed(self, share: f32) -> Self {
        let angle = Self::FULL_PRESS * share * smoothstep(0.55, 0.8, self.progress);
        if self.form == Form::Flexible {
            Self { offsets: Vec2::new(angle, 0.0), ..self }
        } else {
            self
        }
    }
}

impl Part {
    pub fn edges(&self, print: Print, offsets: Vec2) -> impl Iterator<Item = Self> {
        let part = Self { print, covered: [true; 2], ..self.clone() };
        let inner = (self.shape.hinge == 0.0).then_some(Side::Inner);
        [Side::Head, Side::Tail, Side::Fore].into_iter().chain(inner).map(move |side| Self {
            shape: LeafShape { side, offsets, ..part.shape },
            ..part.clone()
        })
    }

    /// The part with a thickness: two faces and the edges between them.
    pub fn slab(&self, edges: Print, offsets: Vec2) -> impl Iterator<Item = Self> {
        let face = |offset: f32, covered| Self {
            shape: LeafShape { offsets: Vec2::splat(offset), ..self.shape },
            covered,
            ..self.clone()
        };
        let faces =
            [face(offsets.y, [self.covered[0], true]), face(offsets.x, [true, self.covered[1]])];
        faces.into_iter().chain(self.edges(edges, offsets))
    }
}
