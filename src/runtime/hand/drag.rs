//! Taking hold of a leaf or a sheet, moving it with the pointer, and letting it go.

use glam::Vec2;

use super::{
    Grasp, Held, JUST_AFTER, Press, SLOP,
    grab::{Handles, Reach, Spot},
};
use crate::{
    book::{Pose, Swing},
    diagnostic::Result,
    param::Value,
    runtime::{
        moment::Moment,
        project::{Body, Object},
        state::STEP,
        step::Stepper,
    },
    script::Drag,
};

/// A press on a leaf in the air catches it after this long. A click is over sooner.
const CATCH_TIME: f64 = 0.12;
/// In pixels. A point that moves less in a whole turn cannot tell how far the turn has come.
const SHORTEST_PATH: f32 = 20.0;
/// How much of the pointer's speed comes from the last step.
const SPEED_SHARE: f32 = 0.35;

impl<'a> Stepper<'a> {
    pub(in crate::runtime) fn drag(&mut self) -> Result<()> {
        let (Some(mut press), Some(pointer)) =
            (self.state.hand.press.take(), self.state.hand.pointer)
        else {
            return Ok(());
        };
        let Some(object) = self.project.object(press.spot.section) else { return Ok(()) };
        let [before, speed] = press.track;
        press.track = [pointer, speed.lerp((pointer - before) / STEP as f32, SPEED_SHARE)];

        let has_moved = self.state.hand.view.dp(pointer - press.start).length() > SLOP;
        let is_flying = self.is_flying(&press.spot);
        if press.grasp == Grasp::Undecided
            && (has_moved || (is_flying && self.start - press.time >= CATCH_TIME))
        {
            press.grasp = match self.grasp(object, &press) {
                Some(forward) => Grasp::Held(Held {
                    forward,
                    path: self.path(object, &press.spot, forward)?,
                    found: Vec::new(),
                    miss: None,
                }),
                None => Grasp::Refused,
            };
        }
        let followed = if matches!(press.grasp, Grasp::Held(_)) {
            self.follow(object, &mut press)
        } else {
            Ok(())
        };
        self.state.hand.press = Some(press);
        followed
    }

    fn swing(&mut self, spot: &Spot) -> Option<&mut Swing> {
        match self.state.books.get_mut(&spot.section) {
            Some(book) => {
                book.turning.flight_mut(spot.number as usize).map(|flight| &mut flight.swing)
            }
            None => self
                .state
                .sheets
                .get_mut(&(spot.section, spot.number))
                .map(|moved| &mut moved.swing),
        }
    }

    fn is_flying(&mut self, spot: &Spot) -> bool {
        let time = self.start;
        self.swing(spot).is_some_and(|swing| swing.is_flying(time))
    }

    /// Takes hold, if it may. Returns whether the drag is a turn forward.
    fn grasp(&mut self, object: &'a Object, press: &Press) -> Option<bool> {
        if !matches!(object.body, Body::Book(_) | Body::Sheets { .. }) {
            return None;
        }
        let (spot, time, timing) = (press.spot, self.start, self.timing(object));
        let [start, now] =
            [press.start, press.track[0]].map(|pixel| self.on_rest_plane(object, &spot, pixel));
        let forward = if let Some(volume) = object.volume() {
            let (leaves, leaf) = (&volume.leaves, spot.number as usize);
            let progress = self.moment().book(object)?.progress(leaf).into();
            self.turning(object).stop(time);
            let goal = self.turning(object).goal();
            let forward = leaf >= goal;
            // The leaves that have been turned are out of sight, so a pull their way brings one back.
            if leaves.is_one_sided() && leaf == goal && now.x > start.x {
                self.visit_next(object, false);
                return None;
            }
            let is_lifted = self.is_flying(&spot);
            self.let_down(object);
            if leaf >= leaves.count()
                || !(is_lifted || self.may_visit(object, leaf + usize::from(forward)))
            {
                return None;
            }
            self.state
                .books
                .get_mut(&spot.section)?
                .turning
                .take(leaf, progress, leaves, time, timing)?;
            forward != is_lifted
        } else {
            let has_rule = self.project.script.has_drag_rule(&self.state.script);
            if Handles::of(object).keys.is_empty() && !has_rule {
                return None;
            }
            !self.sheet_swing(object, spot.number)?.over
        };
        self.state.hand.hovering = None;
        Some(forward)
    }

    fn path(&mut self, object: &Object, spot: &Spot, forward: bool) -> Result<[Vec2; 2]> {
        let (view, handles) = (self.state.hand.view, Handles::of(object));
        let moment =
            Moment::new(self.project, self.state, self.tweaks, [self.start + JUST_AFTER; 2]);
        let beneath = handles.beneath(&moment, spot.number + object.instances().start);
        let ends = [!forward, forward].map(|is_over| handles.at_progress(&beneath, is_over.into()));
        let mut reach = Reach {
            moment: &moment,
            renderer: self.renderer,
            handles: &handles,
            view,
            spot: *spot,
        };
        let (ends, camera) = (reach.positions(&ends)?, moment.camera(view, spot.space));
        Ok([0, 1].map(|end| ends.get(end).map_or(Vec2::ZERO, |point| camera.project(*point))))
    }

    fn follow(&mut self, object: &'a Object, press: &mut Press) -> Result<()> {
        let (handles, time, timing) = (Handles::of(object), self.start, self.timing(object));
        let Some(swing) = self.swing(&press.spot).cloned() else { return Ok(()) };
        let now = swing.progress(time, timing.curve);
        let told = self.told(object, press, &swing);
        let ruled = self.call(|script, call| script.drag(call, &told)).flatten();
        let Grasp::Held(held) = &mut press.grasp else { return Ok(()) };

        let (progress, pose) = if let Some(ruled) = ruled {
            let keyed = ruled
                .into_iter()
                .filter_map(|(key, value)| Some((key.checked_sub(object.first_param)?, value)));
            handles.split(keyed)
        } else if handles.keys.is_empty() {
            (None, Pose::new())
        } else {
            let (view, pointer) = (self.state.hand.view, press.track[0]);
            let moment = Moment::new(self.project, self.state, self.tweaks, [time + JUST_AFTER; 2]);
            let last =
                starting_values(&moment, object, &handles, &press.spot, &swing, &held.found, now);
            let camera = moment.camera(view, press.spot.space);
            let mut reach = Reach {
                moment: &moment,
                renderer: self.renderer,
                handles: &handles,
                view,
                spot: press.spot,
            };
            let (found, miss) = reach.search(&last, held.miss, |position| {
                (camera.project(position) - pointer).extend(0.0)
            })?;
            let names = handles.keys.iter().map(|key| handles.param(*key).name.clone());
            (held.found, held.miss) = (names.zip(found.iter().cloned()).collect(), Some(miss));
            handles.split(handles.keys.iter().copied().zip(found))
        };

        let share = 1.0 - (-STEP / timing.lag).exp();
        let eased = |(name, to): (String, Value)| {
            let value = swing
                .posed(&name, &to, time)
                .map_or_else(|| to.clone(), |from| from.mix(&to, share));
            (name, value)
        };
        let (progress, pose) =
            (now + (progress.unwrap_or(now) - now) * share, pose.into_iter().map(eased).collect());
        if let Some(swing) = self.swing(&press.spot) {
            swing.follow(progress, pose, time, STEP, timing.curve);
        }
        Ok(())
    }

    /// The drag as a script sees it.
    fn told(&self, object: &Object, press: &Press, swing: &Swing) -> Drag {
        let Grasp::Held(Held { forward, path: [from, to], ref found, .. }) = press.grasp else {
            return Drag::default();
        };
        let (curve, view, [pointer, speed]) =
            (self.timing(object).curve, self.state.hand.view, press.track);
        let (toward, length) = (to - from).normalize_and_length();
        // The search trades `progress` against the other values, so it says little of how far the hand has come.
        let (progress, velocity) = if !found.is_empty() && length > SHORTEST_PATH {
            (
                ((pointer - from).dot(toward) / length).clamp(0.0, 1.0).into(),
                (speed.dot(toward) / length).into(),
            )
        } else {
            let (progress, speed) =
                (swing.progress(swing.latest(self.start), curve), swing.speed(self.start, curve));
            if forward { (progress, speed) } else { (1.0 - progress, -speed) }
        };
        Drag {
            section: object.section,
            instance: press.spot.number + object.instances().start,
            progress,
            velocity,
            forward,
            uv: press.spot.uv,
            pointer: self.on_rest_plane(object, &press.spot, pointer),
            start: self.on_rest_plane(object, &press.spot, press.start),
            travel: view.dp(pointer - press.start).dot(toward).into(),
            speed: view.dp(speed).dot(toward).into(),
        }
    }

    /// With `may_finish`, the script's rule decides which way it falls.
    pub(super) fn let_go(&mut self, may_finish: bool) {
        let Some(press) = self.state.hand.press.take() else { return };
        let (Grasp::Held(held), Some(object)) =
            (&press.grasp, self.project.object(press.spot.section))
        else {
            return;
        };
        let Some(swing) = self.swing(&press.spot).cloned() else { return };
        let told = self.told(object, &press, &swing);
        let finishes = may_finish
            && self.call(|script, call| script.release(call, &told)).unwrap_or(told.progress > 0.5);
        let (time, timing) = (self.start, self.timing(object));
        match self.swing(&press.spot) {
            Some(swing) if object.progress_key().is_some() => {
                swing.settle(finishes == held.forward, time, timing)
            }
            Some(swing) => swing.leave(),
            None => {}
        }
    }
}

/// What the last search found or, for the first, the pose that the hand found it in.
fn starting_values(
    moment: &Moment,
    object: &Object,
    handles: &Handles,
    spot: &Spot,
    swing: &Swing,
    found: &Pose,
    progress: f64,
) -> Vec<Value> {
    let beneath = handles.beneath(moment, spot.number + object.instances().start);
    let value = |(key, beneath): (&usize, Value)| {
        let name = &handles.param(*key).name;
        let found = found
            .iter()
            .find(|(own, value)| own == name && value.items().len() == beneath.items().len());
        match found {
            Some((_, value)) => value.clone(),
            None if handles.is_progress(*key) => Value::Number(progress),
            None => swing.posed(name, &beneath, moment.time).unwrap_or(beneath),
        }
    };
    handles.keys.iter().zip(beneath).map(value).collect()
}
