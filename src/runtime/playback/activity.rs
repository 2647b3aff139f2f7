//! When something next happens, so that a window can sleep and steps can be left out.

use glam::DVec3;

use super::Playback;
use crate::{
    book::Grip,
    runtime::{derived::Derived, state::end_of},
    scene::{self, Keys, TableKind},
};

impl Playback {
    /// The next time from `time` on when the picture may change by itself, if ever.
    pub fn next_activity(&self, time: f64) -> Option<f64> {
        let insets = self.insets.iter().filter_map(|inset| inset.next_activity(time));
        self.is_flowing(time)
            .then_some(time)
            .into_iter()
            .chain(self.next_event(time))
            .chain(insets)
            .min_by(f64::total_cmp)
    }

    /// Whether the picture goes on changing by itself, as in a wind.
    pub fn is_flowing(&self, time: f64) -> bool {
        self.is_travelling(time)
            || self.state.derived.values().flatten().any(Derived::is_growing)
            || self.project.objects.iter().any(|object| object.shader.reads_time())
    }

    fn is_travelling(&self, time: f64) -> bool {
        let camera =
            scene::Camera::read(&self.moment(time).values(), TableKind::Camera.section(), None);
        camera.velocity != DVec3::ZERO
    }

    /// The next time from `time` on when a step may change the state.
    pub(super) fn next_event(&self, time: f64) -> Option<f64> {
        let (state, script) = (&self.state, &self.project.script);
        let flights = state
            .books
            .values()
            .flat_map(|book| book.turning.flights().map(|flight| &flight.swing));
        let is_landing = flights.clone().any(|swing| swing.grip == Grip::Free)
            || state.books.values().any(|book| !book.under_way.is_empty());
        let is_moving = is_landing
            || flights
                .chain(state.sheets.values().map(|moved| &moved.swing))
                .any(|swing| swing.end() > time)
            || state.hand.is_pressed()
            || (state.hand.is_present() && !state.books.is_empty() && self.is_travelling(time))
            || state.set_before != *state.script.layer()
            || state.derived.values().flatten().any(|derived| !derived.is_steady());
        let input =
            self.history.since(state.steps).next().map(|(step, _)| end_of(step.saturating_sub(1)));
        let idle = script
            .handles_idle(&state.script)
            .then(|| state.hand.touched + (time - state.hand.touched).floor() + 1.0);
        let own =
            [is_moving.then_some(time), input, idle, script.next_activity(&state.script, time)];
        own.into_iter().flatten().min_by(f64::total_cmp)
    }
}
