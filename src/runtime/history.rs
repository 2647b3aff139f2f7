//! The log of input and the checkpoints, from which any earlier moment can be had again.

use std::collections::VecDeque;

use super::{Input, state::State};

const MAX_INPUTS: usize = 200_000;
/// In the units of [`State::weight`].
const MAX_WEIGHT: usize = 32_000;
/// Steps between checkpoints. Those of a drag are slow to replay, as each asks the GPU.
const INTERVALS: [u64; 2] = [120, 6];

#[derive(Clone)]
pub struct History {
    /// The earliest state that can be had again.
    pub base: State,
    checkpoints: VecDeque<State>,
    weight: usize,
    /// Each with the step that it acts in.
    log: VecDeque<(u64, Input)>,
}

impl History {
    pub fn new(base: State, log: impl IntoIterator<Item = (u64, Input)>) -> Self {
        Self { base, checkpoints: VecDeque::new(), weight: 0, log: log.into_iter().collect() }
    }

    /// The input of the steps from `first` on.
    pub fn since(&self, first: u64) -> impl Iterator<Item = &(u64, Input)> {
        self.log.range(self.log.partition_point(|(step, _)| *step < first)..)
    }

    /// Input for the next step, which starts a new future.
    pub fn record(&mut self, step: u64, input: Input) {
        while self.log.pop_back_if(|(later, _)| *later > step).is_some() {}
        while let Some(later) = self.checkpoints.pop_back_if(|later| later.steps > step) {
            self.weight -= later.weight();
        }
        // Only the last of a step's moves counts.
        self.log.pop_back_if(
            |last| matches!((last, &input), ((at, Input::Move(_)), Input::Move(_)) if *at == step),
        );
        while self.log.len() >= MAX_INPUTS && self.rebase() {}
        if self.log.len() < MAX_INPUTS || !matches!(input, Input::Message { .. }) {
            self.log.push_back((step, input));
        }
    }

    pub fn passed(&mut self, state: &State) {
        let last = self.checkpoints.back().unwrap_or(&self.base).steps;
        if state.steps >= last + INTERVALS[usize::from(state.hand.is_pressed())] {
            self.weight += state.weight();
            self.checkpoints.push_back(state.clone());
        }
        // A stream of tweaks leaves no checkpoint but this one for `record` to make room with.
        let is_full = |log: &VecDeque<(u64, Input)>| {
            log.get(MAX_INPUTS - 1).is_some_and(|(step, _)| *step < state.steps)
        };
        while (self.weight > MAX_WEIGHT || is_full(&self.log)) && self.rebase() {}
    }

    /// Gives up the oldest stretch. Returns false if there is none.
    fn rebase(&mut self) -> bool {
        let Some(oldest) = self.checkpoints.pop_front() else { return false };
        self.weight -= oldest.weight();
        while self.log.pop_front_if(|(step, _)| *step < oldest.steps).is_some() {}
        self.base = oldest;
        true
    }

    /// The latest state that has taken no more than `steps`, or else the earliest there is.
    pub fn before(&self, steps: u64) -> &State {
        let count = self.checkpoints.partition_point(|state| state.steps <= steps);
        count.checked_sub(1).map_or(&self.base, |last| &self.checkpoints[last])
    }

    /// For when the same input would no longer lead to them.
    pub fn forget_checkpoints(&mut self) {
        (self.checkpoints, self.weight) = Default::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_still_get_through_when_every_step_has_a_tweak() {
        let (mut history, mut state) = (History::new(State::default(), []), State::default());
        for step in 0..MAX_INPUTS as u64 + 10 {
            history.forget_checkpoints();
            history.record(step, Input::Message { address: String::new(), arguments: Vec::new() });
            assert_eq!(history.since(step).count(), 1);
            state.steps += 1;
            history.passed(&state);
        }
        assert!(history.log.len() < MAX_INPUTS);
    }
}
