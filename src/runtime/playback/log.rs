//! Input going in, and coming out again as gestures.

use super::Playback;
use crate::runtime::{
    Gesture, Input, View,
    history::History,
    state::{end_of, step_at},
};

impl Playback {
    /// Acts in the next step, and replaces whatever was logged after it.
    pub fn input(&mut self, input: Input) {
        self.history.record(self.state.steps, input);
    }

    /// The view that input for the next step is taken in.
    pub fn view(&self) -> View {
        let pending =
            self.history.since(self.state.steps).take_while(|(step, _)| *step == self.state.steps);
        let views =
            pending.filter_map(
                |(_, input)| if let Input::View(view) = input { Some(*view) } else { None },
            );
        views.last().unwrap_or(self.state.hand.view)
    }

    /// Whether the playhead is behind input that has been logged.
    pub fn is_replaying(&self) -> bool {
        self.history.since(self.state.steps + 1).next().is_some()
    }

    /// Starts again from 0, with a gesture as all the input.
    pub fn replay(&mut self, gesture: &Gesture) {
        self.opening.clone_from(&gesture.pages);
        self.state = self.initial_state();
        let log = gesture.events.iter().map(|(time, input)| (step_at(*time) + 1, input.clone()));
        self.history = History::new(self.state.clone(), log);
    }

    /// The gesture that starts here, with no events yet, and the step to [`Self::finish_gesture`] it from.
    pub fn start_gesture(&self) -> (Gesture, u64) {
        let pages =
            self.project.books().map(|(book, _)| (book.name.clone(), self.state.page(book)));
        (
            Gesture::new(pages.collect(), vec![(0.0, Input::View(self.state.hand.view))]),
            self.state.steps,
        )
    }

    pub fn finish_gesture(&self, (mut gesture, first): (Gesture, u64)) -> Gesture {
        gesture.events.extend(
            self.history.since(first).map(|(step, input)| (end_of(step - first), input.clone())),
        );
        gesture
    }

    /// All that is logged, as a gesture that leads another runtime to the same moment.
    pub fn input_so_far(&self) -> Gesture {
        let base = &self.history.base;
        let pages = self.project.books().map(|(book, _)| (book.name.clone(), base.page(book)));
        let log =
            self.history.since(0).map(|(step, it)| (end_of(step.saturating_sub(1)), it.clone()));
        Gesture::new(
            pages.collect(),
            [(0.0, Input::View(base.hand.view))].into_iter().chain(log).collect(),
        )
    }
}
