//! The visitor's pointer: presses, clicks, drags and hovering.

mod drag;
mod grab;
mod hover;
mod search;

use glam::{Affine3A, DVec3, Vec2, Vec3Swizzles};

pub use grab::{Handles, PRESS, PRESS_PARAM};

use super::{
    Input, Notice, View,
    compose::SheetsNow,
    moment::Moment,
    project::{Body, Object},
    step::Stepper,
};
use crate::{
    content::Target,
    diagnostic::Result,
    frame::{Shape, Stage},
    geometry::{Bounds, Ray},
    param::Value,
    scene::Space,
    script::Event,
};
use grab::Spot;

/// A press that moves further, in dp, is a drag.
const SLOP: f32 = 4.0;
/// A leaf that has been taken is off its stack this much later.
const JUST_AFTER: f64 = 1e-6;
/// With more instances than this, only those near the pointer are asked whether it is on them.
const FEW_INSTANCES: usize = 256;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hand {
    pub view: View,
    pointer: Option<Vec2>,
    press: Option<Press>,
    /// The book and leaf whose corner is lifted, and whether it is the head's.
    hovering: Option<(usize, usize, bool)>,
    /// The book that keys turn.
    pub focus: Option<usize>,
    /// The section that the last press was on. Trees do not count, and scripts are not told of the ground.
    pub pressed_on: Option<usize>,
    /// When anyone last did anything.
    pub touched: f64,
}

#[derive(Clone, Debug, PartialEq)]
struct Press {
    start: Vec2,
    time: f64,
    spot: Spot,
    /// The page or sheet that was hit, numbered as for scripts, and where on its picture.
    print: Option<(u32, Vec2)>,
    /// The pointer at the end of the last step, and its smoothed speed in pixels a second.
    track: [Vec2; 2],
    grasp: Grasp,
}

#[derive(Clone, Debug, PartialEq)]
enum Grasp {
    /// It may yet be a click.
    Undecided,
    Refused,
    Held(Held),
}

#[derive(Clone, Debug, PartialEq)]
struct Held {
    forward: bool,
    /// The pixels where the grabbed point would be before its turn, and after.
    path: [Vec2; 2],
    /// What the last search found, by name, and its miss.
    found: Vec<(String, Value)>,
    miss: Option<DVec3>,
}

impl Hand {
    /// Whether there is a pointer over the picture.
    pub fn is_present(&self) -> bool {
        self.pointer.is_some()
    }

    pub fn is_pressed(&self) -> bool {
        self.press.is_some()
    }

    pub fn is_holding(&self) -> bool {
        self.press.as_ref().is_some_and(|press| matches!(press.grasp, Grasp::Held(_)))
    }

    /// `section` gives the new section of each object that can still be held.
    pub fn carried(&self, section: impl Fn(usize) -> Option<usize>) -> Self {
        let press = self.press.clone().and_then(|mut press| {
            press.spot.section = section(press.spot.section)?;
            Some(press)
        });
        let hovering =
            self.hovering.and_then(|(book, leaf, head)| Some((section(book)?, leaf, head)));
        Self {
            press,
            hovering,
            pressed_on: None,
            focus: self.focus.and_then(section),
            ..self.clone()
        }
    }
}

impl Stepper<'_> {
    pub fn take_input(&mut self, input: &Input) -> Result<()> {
        if !matches!(input, Input::View(_) | Input::Cancel | Input::Message { .. }) {
            self.state.hand.touched = self.start;
        }
        match input {
            Input::View(view) => self.state.hand.view = *view,
            Input::Move(to) => self.state.hand.pointer = Some((*to).into()),
            Input::Press(at) => {
                self.let_go(false);
                self.state.hand.pointer = Some((*at).into());
                self.press((*at).into())?;
            }
            Input::Release => self.release()?,
            Input::Cancel => {
                self.let_go(false);
                self.state.hand.pointer = None;
            }
            Input::Key(key) => self.key(key),
            Input::Message { address, arguments } => {
                self.tell(&Event::Message {
                    address: address.clone(),
                    arguments: arguments.clone(),
                });
            }
            Input::GoTo { book, page } => {
                if let Some(object) = self.project.named(book) {
                    self.visit_page(object, page.saturating_sub(1) as usize);
                }
            }
        }
        Ok(())
    }

    /// Once in each step, after its input.
    pub fn move_hand(&mut self) -> Result<()> {
        if self.state.hand.is_pressed() { self.drag() } else { self.hover() }
    }

    fn press(&mut self, pointer: Vec2) -> Result<()> {
        let press = self.pick(pointer)?;
        self.state.hand.pressed_on = press.as_ref().map(|press| press.spot.section);
        let object = |press: &Press| self.project.object(press.spot.section);
        let press =
            press.filter(|it| object(it).is_some_and(|it| !matches!(it.body, Body::Ground)));
        let section = press.as_ref().map(|press| press.spot.section);
        let is_consumed = self.tell(&Event::Press { section });
        if let Some(book) =
            section.filter(|section| self.state.books.contains_key(section) && !is_consumed)
        {
            self.interrupt(book);
        }
        self.state.hand.press = press.filter(|_| !is_consumed);
        Ok(())
    }

    fn pick(&mut self, pointer: Vec2) -> Result<Option<Press>> {
        let moment = Moment::new(self.project, self.state, self.tweaks, [self.start; 2]);
        let (frame, _) = moment.frame(self.state.hand.view);
        for (mut stage, space) in frame.stages.into_iter().zip([Space::World, Space::Screen]).rev()
        {
            let ray = stage.camera.ray(pointer);
            if stage.bend().is_none() {
                keep_near(&mut stage, &ray);
            }
            let Some(hit) = self.renderer.pick(&stage, &ray)? else { continue };
            let piece = &stage.pieces[hit.piece];
            let Some(object) = self.project.object(piece.owner.section) else { continue };
            let side = usize::from(!hit.on_top);
            let on_picture = piece.faces[side].picture_from_uv.transform_point2(hit.uv);
            let index = piece.instances[hit.instance].index;
            let (number, print) = match (object.volume(), piece.owner.leaf) {
                (None, _) => (Some(index), Some(index)),
                (Some(_), leaf) => (
                    leaf.map(|(leaf, _)| leaf as u32),
                    leaf.and_then(|(_, pages)| Some(pages[side]? as u32 + 1)),
                ),
            };
            // Under a lifted corner lies the next leaf, but it is the lifted one that is meant.
            let lifted = self.state.hand.hovering.filter(|(book, ..)| *book == object.section);
            let number = lifted.map(|(_, leaf, _)| leaf as u32).or(number);
            return Ok(Some(Press {
                start: pointer,
                time: self.start,
                spot: Spot {
                    section: object.section,
                    number: number.unwrap_or(u32::MAX),
                    uv: hit.uv,
                    space,
                },
                print: print.map(|print| (print, on_picture)),
                track: [pointer, Vec2::ZERO],
                grasp: Grasp::Undecided,
            }));
        }
        Ok(None)
    }

    fn release(&mut self) -> Result<()> {
        // The pointer may have moved in this very step.
        if self
            .state
            .hand
            .press
            .as_ref()
            .is_some_and(|press| Some(press.track[0]) != self.state.hand.pointer)
        {
            self.drag()?;
        }
        match self.state.hand.press.take_if(|press| press.grasp == Grasp::Undecided) {
            Some(press) => self.click(&press),
            None => self.let_go(true),
        }
        Ok(())
    }

    fn click(&mut self, press: &Press) {
        let Some(object) = self.project.object(press.spot.section) else { return };
        if let Some((page, uv)) = press.print
            && self.tell(&Event::Click { section: object.section, page, uv })
        {
            return;
        }
        let Some(volume) = object.volume() else {
            return self.flip_sheet(object, press.spot.number);
        };
        let is_still = !self.state.books[&object.section].turning.is_turning();
        match press
            .print
            .filter(|_| is_still)
            .and_then(|(page, uv)| volume.link_at(page as usize - 1, uv))
        {
            Some(Target::Page(page)) => self.visit_page(object, page),
            Some(Target::Url(url)) => self.notices.push(Notice::Link(url)),
            None => {
                // With one page showing, its inner quarter goes back.
                let divide = if volume.leaves.is_one_sided() { 0.25 } else { 0.0 };
                let forward = self.on_rest_plane(object, &press.spot, press.start).x >= divide;
                self.visit_next(object, forward);
            }
        }
    }

    /// Where a pixel is on the plane that a sheet, or the top of a book, lies in: in uv units, with
    /// negative u beyond the spine.
    fn on_rest_plane(&self, object: &Object, spot: &Spot, pixel: Vec2) -> Vec2 {
        let moment = self.moment();
        let (world_from_plane, size) = self.rest_plane(&moment, object, spot.number);
        let ray = moment.camera(self.state.hand.view, spot.space).ray(pixel);
        let plane_from_world = world_from_plane.inverse();
        let (origin, direction) = (
            plane_from_world.transform_point3(ray.origin),
            plane_from_world.transform_vector3(ray.direction),
        );
        let uv = (origin - direction * origin.y / direction.y).xz() / size + Vec2::new(0.0, 0.5);
        if uv.is_finite() { uv } else { Vec2::splat(1e3) }
    }

    fn rest_plane(&self, moment: &Moment, object: &Object, number: u32) -> (Affine3A, Vec2) {
        match moment.book(object) {
            Some(book) => (
                book.world_from_book
                    * Affine3A::from_translation(book.build().gutter(book.turned, &book.airborne)),
                book.size(),
            ),
            None => {
                let sheets =
                    SheetsNow::new(&moment.values(), object, Some(number), self.state.hand.view);
                (sheets.world_from_sheet(number), sheets.size)
            }
        }
    }
}

fn keep_near(stage: &mut Stage, ray: &Ray) {
    for piece in stage.pieces.iter_mut().filter(|piece| matches!(piece.shape, Shape::Sheet { .. }))
    {
        if piece.instances.len() <= FEW_INSTANCES {
            continue;
        }
        let around =
            Bounds::around([glam::Vec3::ZERO]).padded(1.5 * piece.shape.size().max_element());
        let around = around.transformed(&Affine3A::from_mat3(piece.axes.into()));
        piece.retain(|it| Ray { origin: ray.origin - it.origin, ..*ray }.crosses(&around));
    }
}
