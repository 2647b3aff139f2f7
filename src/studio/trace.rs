//! The progress of the last turn, step by step.

use std::ops::Range;

use crate::runtime::{Playback, STEP};

/// Half a minute of a page held in the hand.
const MAX_STEPS: usize = 1800;

#[derive(Default)]
pub struct Trace {
    start: f64,
    pub progress: Vec<f64>,
}

impl Trace {
    /// Call it after each step.
    pub fn follow(&mut self, playback: &Playback) {
        let time = playback.state.time();
        let Some(turn) = playback.turn_under_way(time) else { return };
        if (time - self.times().end).abs() > STEP / 2.0 || self.progress.len() >= MAX_STEPS {
            *self = Self { start: time, progress: Vec::new() };
        }
        self.progress.push(turn.progress);
    }

    pub fn times(&self) -> Range<f64> {
        self.start..self.start + self.progress.len() as f64 * STEP
    }

    /// In progress a second. Where another leaf takes over, the jump is no speed.
    pub fn speeds(&self) -> Vec<f64> {
        let changes = self.progress.windows(2).map(|pair| (pair[1] - pair[0]).abs());
        changes.map(|change| if change > 0.5 { 0.0 } else { change / STEP }).collect()
    }
}
