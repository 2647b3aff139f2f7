//! Lifts the corner of a page when the pointer comes near it.

use glam::{Vec2, Vec3};

use super::{
    JUST_AFTER,
    grab::{Handles, Reach, Spot},
};
use crate::{
    diagnostic::Result,
    runtime::{moment::Moment, project::Object, step::Stepper},
    scene::Space,
};

/// How near, in page widths.
const NEAR: f32 = 0.2;
/// Where the corner goes, in page widths: toward the spine, up, and toward the page's middle.
const LIFT: Vec3 = Vec3::new(0.035, 0.085, 0.03);
/// The search works in pixels, so a page counts as this wide.
const WIDTH_IN_PIXELS: f32 = 300.0;

impl<'a> Stepper<'a> {
    pub(super) fn hover(&mut self) -> Result<()> {
        let corner = self.state.hand.pointer.and_then(|pointer| {
            self.project.books().find_map(|(object, _)| self.corner_near(object, pointer))
        });
        if corner == self.state.hand.hovering {
            return Ok(());
        }
        let lowered = std::mem::replace(&mut self.state.hand.hovering, corner);
        if let Some(object) = lowered.and_then(|(book, ..)| self.project.object(book)) {
            let (time, timing) = (self.start, self.timing(object));
            self.turning(object).end_hover(time, timing);
        }
        match corner.and_then(|(book, leaf, head)| Some((self.project.object(book)?, leaf, head))) {
            Some((object, leaf, head)) => self.lift(object, leaf, head),
            None => Ok(()),
        }
    }

    fn corner_near(&self, object: &Object, pointer: Vec2) -> Option<(usize, usize, bool)> {
        let turning = &self.state.books[&object.section].turning;
        let book =
            self.moment().book(object).filter(|book| book.book.hover && !turning.is_turning())?;
        if turning.flights().next().is_none() && !book.airborne.is_empty() {
            return None;
        }
        let spot = Spot { section: object.section, number: 0, uv: Vec2::ZERO, space: Space::World };
        let uv = self.on_rest_plane(object, &spot, pointer);
        let inward =
            Vec2::new(1.0 - uv.x.abs(), (0.5 - (uv.y - 0.5).abs()) * book.size().y / book.size().x);
        let leaf = if uv.x > 0.0 {
            Some(turning.goal()).filter(|leaf| *leaf < book.volume.leaves.turnable())
        } else {
            turning.goal().checked_sub(1)
        };
        (inward.min_element() > -0.02 && inward.max_element() < NEAR).then_some((
            object.section,
            leaf?,
            uv.y < 0.5,
        ))
    }

    fn lift(&mut self, object: &'a Object, leaf: usize, head: bool) -> Result<()> {
        let (time, timing, handles) = (self.start, self.timing(object), Handles::of(object));
        let Some(volume) = object.volume() else { return Ok(()) };
        let forward = leaf >= self.turning(object).goal();
        let lying = f64::from(!forward);
        if !self.may_visit(object, leaf + usize::from(forward))
            || self.turning(object).take(leaf, lying, &volume.leaves, time, timing).is_none()
        {
            return Ok(());
        }
        let moment = Moment::new(self.project, self.state, self.tweaks, [time + JUST_AFTER; 2]);
        let (world_from_plane, size) = self.rest_plane(&moment, object, 0);
        let ways = Vec3::new(if forward { -1.0 } else { 1.0 }, 1.0, if head { 1.0 } else { -1.0 });
        let lift = world_from_plane.transform_vector3(LIFT * ways * size.x);
        let pixels_per_metre = WIDTH_IN_PIXELS * LIFT.length() / lift.length();

        let resting = handles.at_progress(&handles.beneath(&moment, leaf as u32 + 1), lying);
        let spot = Spot {
            section: object.section,
            number: leaf as u32,
            uv: Vec2::new(1.0, f32::from(!head)),
            space: Space::World,
        };
        let mut reach = Reach {
            moment: &moment,
            renderer: self.renderer,
            handles: &handles,
            view: self.state.hand.view,
            spot,
        };
        let Some(corner) = reach.positions(std::slice::from_ref(&resting))?.pop() else {
            return Ok(());
        };
        let (found, _) = reach
            .search(&resting, None, |position| (position - corner - lift) * pixels_per_metre)?;
        let (progress, pose) = handles.split(handles.keys.iter().copied().zip(found));
        if let Some(flight) = self.turning(object).flight_mut(leaf) {
            flight.swing.hover(progress.unwrap_or(lying), pose, time, timing);
        }
        Ok(())
    }
}
