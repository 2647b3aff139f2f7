//! A book at one moment: where it stands, how it is built, and which leaves are in the air.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine2, Affine3A, Mat2, Vec2, Vec3, Vec3Swizzles};

use super::usable;
use crate::{
    book::{self, Airborne, Build},
    content::Picture,
    geometry::Bounds,
    param::Values,
    runtime::{
        moment::Moment,
        project::{Object, Volume},
    },
    scene::{self, Binding, Keys},
};

pub struct BookNow<'a> {
    pub object: &'a Object,
    pub volume: &'a Volume,
    pub book: scene::Book,
    pub world_from_book: Affine3A,
    pub turned: usize,
    pub airborne: Vec<Airborne>,
}

impl<'a> Moment<'a> {
    pub fn book(&self, object: &'a Object) -> Option<BookNow<'a>> {
        let values = self.values();
        let mut now = BookNow::shut(&values, object)?;
        let turning = &self.state.books[&object.section].turning;
        let curve = &self.project.script.turn_curves(object.section).progress;
        (now.turned, now.airborne) = turning.at([self.time, self.hand_time], curve);
        if now.airborne.is_empty() {
            now.airborne = self.posed_leaves(&values, &now);
        }
        Some(now)
    }

    /// At rest, `progress` holds up the next leaf, and each leaf after it that has its own.
    fn posed_leaves(&self, values: &Values, book: &BookNow) -> Vec<Airborne> {
        let (object, leaves) = (book.object, &book.volume.leaves);
        let (let_down, mut limit) = (self.state.books[&object.section].let_down, 1.0);
        let posed = (book.turned..leaves.turnable()).take(64).map_while(|leaf| {
            let slot = object.slot(Some(leaf as u32 + 1), object.progress_key()?);
            let is_own = values.own(slot).is_some()
                || self.spreads(object.section).any(|it| it.slot == slot.group());
            let progress = self.param(values, slot).number().filter(|it| {
                *it > 0.0 && (is_own || (leaf == book.turned && Some(*it) != let_down))
            })?;
            // A leaf that is as far over as the one before it would cut through that one.
            limit =
                Some(progress.min(1.0) as f32).filter(|it| leaf == book.turned || *it < limit)?;
            Some(Airborne {
                leaves: leaf..leaf + 1,
                progress: limit,
                mirrored: false,
                stiffness: leaves.stiffness(leaf),
            })
        });
        posed.collect()
    }
}

impl<'a> BookNow<'a> {
    pub fn shut(values: &Values, object: &'a Object) -> Option<Self> {
        let volume = object.volume()?;
        let book = scene::Book::read(values, object.section, None);
        let world_from_book = book.placement.world_from_object() * bound(volume.binding);
        Some(Self { object, volume, book, world_from_book, turned: 0, airborne: Vec::new() })
    }

    /// From the spine to the fore edge, and along the spine.
    pub fn size(&self) -> Vec2 {
        let page = usable(self.book.size.unwrap_or(self.volume.page_size));
        if self.volume.binding == Binding::Top { Vec2::new(page.y, page.x) } else { page }
    }

    pub fn build(&self) -> Build<'a> {
        let scene::Book { thickness, arch, corner, .. } = self.book;
        Build {
            leaves: &self.volume.leaves,
            size: self.size(),
            leaf_thickness: thickness,
            arch,
            corner: corner.max(0.0),
        }
    }

    pub fn progress(&self, leaf: usize) -> f32 {
        book::progress_of(leaf, self.turned, &self.airborne)
    }

    /// The space that its leaves sweep, in its own space.
    pub fn sweep(&self) -> Bounds {
        let size = self.size() * 1.05;
        let max = Vec3::new(size.x, size.x + self.build().height(), size.y / 2.0);
        let shift = Vec3::X * if self.volume.leaves.is_one_sided() { -size.x / 2.0 } else { 0.0 };
        Bounds { min: shift - max.with_y(0.0), max: shift + max }
    }

    /// From a part's uv to that of a page on it, so that the page reads upright when it faces up.
    /// A picture of other proportions is fitted, and half of a wide one keeps to the gutter.
    pub(super) fn page_from_uv(
        &self,
        size: Vec2,
        is_back: bool,
        picture: Option<&Picture>,
    ) -> Affine2 {
        let axes = bound(self.volume.binding).matrix3;
        let turned =
            Mat2::from_cols(axes.x_axis.xz() * if is_back { -1.0 } else { 1.0 }, axes.z_axis.xz());
        let area = (turned * size).abs();
        let own = picture.and_then(|picture| picture.size().ok()).unwrap_or(area);
        let excess = area.x / area.y * own.y / own.x;
        let fitted = Mat2::from_diagonal(Vec2::new(excess, excess.recip()).max(Vec2::ONE)) * turned;
        let meets_other_half =
            picture.is_some_and(Picture::is_half) && !self.volume.leaves.is_one_sided();
        let centre =
            Vec2::new(if meets_other_half { 0.5 / fitted.x_axis.length() } else { 0.5 }, 0.5);
        Affine2::from_mat2_translation(fitted, Vec2::splat(0.5))
            * Affine2::from_translation(-centre)
    }
}

/// Turns a book that is bound on the left into one with this binding.
fn bound(binding: Binding) -> Affine3A {
    match binding {
        Binding::Left => Affine3A::IDENTITY,
        Binding::Right => Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0)),
        Binding::Top => Affine3A::from_rotation_y(-FRAC_PI_2),
    }
}
