//! Recorded steps, as a pure function of the time since they started.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use super::{
    Cue,
    track::{Sample, Track},
};
use crate::param::Slot;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sequence {
    pub tracks: BTreeMap<Slot, Track>,
    pub cues: Vec<Cue>,
    pub duration: f64,
    pub repeats: bool,
    /// The books that it has cues for.
    pub books: BTreeSet<usize>,
    /// When anything changes: in order, and apart from one another.
    busy: Vec<(f64, f64)>,
}

impl Sequence {
    /// Builds what the searches need, once all steps are in.
    pub fn finish(&mut self) {
        self.cues.sort_by(|a, b| a.at.total_cmp(&b.at));
        self.books = self.cues.iter().map(|cue| cue.book).collect();
        let cues = self.cues.iter().map(|cue| (cue.at, cue.at));
        self.busy = self.tracks.values().flat_map(Track::busy).chain(cues).collect();
        self.busy.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.busy.dedup_by(|next, kept| {
            let overlaps = next.0 <= kept.1;
            if overlaps {
                kept.1 = kept.1.max(next.1);
            }
            overlaps
        });
    }

    /// How long it plays for.
    pub fn length(&self) -> f64 {
        let last_change = self.busy.last().map_or(0.0, |busy| busy.1);
        if self.repeats { f64::INFINITY } else { self.duration.max(last_change) }
    }

    /// `time` within its lap.
    pub fn wrap(&self, time: f64) -> f64 {
        if self.repeats { time % self.duration } else { time }
    }

    /// The value at `time`, and the time since which its step has been in force.
    pub fn sample(&self, slot: Slot, time: f64, origin: Option<&Sample>) -> Option<(f64, Sample)> {
        let within = self.wrap(time);
        let (since, sample) = self.tracks.get(&slot)?.at(within, origin)?;
        Some((since + (time - within), sample))
    }

    /// The start of each lap that may touch `window`, if the first is at `start`.
    pub fn laps(&self, start: f64, window: &Range<f64>) -> impl Iterator<Item = f64> + use<> {
        let duration = self.duration;
        let lap = |time: f64| if self.repeats { ((time - start) / duration) as u64 } else { 0 };
        let laps = lap(window.start).saturating_sub(1)..=lap(window.end);
        laps.map(move |lap| start + lap as f64 * duration)
    }

    pub fn cues_in(&self, start: f64, window: Range<f64>) -> impl Iterator<Item = Cue> {
        self.laps(start, &window).flat_map(move |lap| {
            let first = self.cues.partition_point(|cue| lap + cue.at < window.start);
            let cues = self.cues[first..].iter().take_while(move |cue| lap + cue.at < window.end);
            cues.map(move |cue| Cue { at: lap + cue.at, ..cue.clone() })
        })
    }

    /// The first time from `time` on when it changes anything, if it started at `start`.
    pub fn next_activity(&self, start: f64, time: f64) -> Option<f64> {
        let within = self.wrap(time - start);
        let next = self.busy.get(self.busy.partition_point(|busy| busy.1 < within));
        let next = next.map(|busy| busy.0).or(self.repeats.then_some(self.duration))?;
        Some(time + (next - within).max(0.0))
    }
}
