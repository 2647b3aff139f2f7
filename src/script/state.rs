//! All that changes as a script runs.
//!
//! An address takes its value from the first of: what a handler set, the sequence that a handler
//! started, what such a sequence left behind, and the timeline.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::{
    Cue, Script,
    convert::Store,
    moves::Moves,
    rules::Rule,
    score::{Play, Score, latest},
    sequence::Sequence,
    track::Sample,
};
use crate::{
    diagnostic::{Diagnostic, Result},
    param::{Catalog, Layer, Slot, Value},
};

const MAX_RUNS: usize = 1024;
/// A run that has ended stays this long, so that its last cues are not missed.
const GRACE_SECONDS: f64 = 0.25;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Steps {
    Named(String),
    /// Those that a handler took itself.
    Own(Arc<Sequence>),
}

impl Steps {
    fn sequence<'a>(&'a self, score: &'a Score) -> Option<&'a Sequence> {
        match self {
            Self::Named(name) => score.named.get(name).map(|named| &named.sequence),
            Self::Own(sequence) => Some(sequence),
        }
    }

    fn is_named(&self, name: &str) -> bool {
        matches!(self, Self::Named(own) if own == name)
    }
}

/// A sequence that a handler started.
#[derive(Clone, Debug, PartialEq)]
struct Run {
    steps: Steps,
    start: f64,
    /// The addresses that later runs have taken from it.
    lost: BTreeSet<Slot>,
}

impl Run {
    fn slots<'a>(&'a self, score: &'a Score) -> impl Iterator<Item = Slot> {
        let slots = self.steps.sequence(score).into_iter().flat_map(|it| it.tracks.keys());
        slots.copied().filter(|slot| !self.lost.contains(slot))
    }

    fn end(&self, score: &Score) -> f64 {
        self.start + self.steps.sequence(score).map_or(0.0, Sequence::length)
    }

    fn drives(&self, score: &Score, book: usize) -> bool {
        self.steps.sequence(score).is_some_and(|sequence| sequence.books.contains(&book))
    }

    fn sample(&self, score: &Score, kept: &Kept, slot: Slot, time: f64) -> Option<Sample> {
        let sequence = self.steps.sequence(score).filter(|_| !self.lost.contains(&slot))?;
        Some(sequence.sample(slot, time - self.start, kept.get(&slot))?.1)
    }
}

type Kept = BTreeMap<Slot, Sample>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub(super) store: Store,
    pub(super) set: Layer,
    /// How many random numbers have been drawn.
    pub(super) draws: u64,
    /// The faults that have been reported: the rule, and the place in the script.
    pub(super) faults: BTreeSet<(Rule, String)>,
    runs: Vec<Run>,
    /// Where runs started from, and what they left.
    kept: Kept,
    /// When the timeline lost each named sequence.
    halted: BTreeMap<String, f64>,
    /// When the timeline lost each book.
    interrupted: BTreeMap<usize, f64>,
}

impl State {
    /// What handlers and `update` have set. It goes over the pose.
    pub fn layer(&self) -> &Layer {
        &self.set
    }

    /// A press: stops the sequences that turn this book. The top level goes on without it.
    pub fn interrupt(&mut self, script: &Script, book: usize, time: f64) {
        let score = &*script.score;
        self.interrupted.entry(book).or_insert(time);
        for (name, _) in score.named.iter().filter(|(_, it)| it.sequence.books.contains(&book)) {
            self.halted.entry(name.clone()).or_insert(time);
        }
        self.end_runs(score, time, |run| run.drives(score, book));
    }

    /// Whether a press has taken this book from the top level.
    pub fn was_interrupted(&self, book: usize) -> bool {
        self.interrupted.contains_key(&book)
    }

    /// This state after a reload, matched by name. Faults are forgotten.
    pub fn carried(&self, old: &Catalog, new: &Catalog) -> Self {
        let moves = Moves { old, new };
        let runs = self.runs.iter().map(|run| Run {
            steps: match &run.steps {
                Steps::Own(sequence) => Steps::Own(Arc::new(moves.sequence(sequence))),
                named => named.clone(),
            },
            start: run.start,
            lost: run.lost.iter().filter_map(|slot| moves.slot(*slot)).collect(),
        });
        let books = self.interrupted.iter();
        Self {
            store: self.store.clone(),
            set: moves.map(&self.set, |_, _| ()),
            draws: self.draws,
            faults: BTreeSet::new(),
            runs: runs.collect(),
            kept: moves.map(&self.kept, |slot, sample| sample.move_to(slot)),
            halted: self.halted.clone(),
            interrupted: books
                .filter_map(|(book, at)| Some((moves.section(*book)?, *at)))
                .collect(),
        }
    }

    pub(super) fn retain(&mut self, keep: impl Fn(Slot, &Value) -> bool) {
        self.set.retain(|slot, value| keep(*slot, value));
        self.kept.retain(|slot, sample| keep(*slot, &sample.of(None)));
    }

    /// Starts a sequence from the values in `origin`, taking its addresses from all that had them.
    pub(super) fn start(
        &mut self,
        score: &Score,
        steps: Steps,
        time: f64,
        origin: Kept,
    ) -> Result<()> {
        if self.runs.len() >= MAX_RUNS {
            return Err(Diagnostic::new(format!("over {MAX_RUNS} sequences are playing at once"))
                .help("start one when something happens, not in every step"));
        }
        for run in &mut self.runs {
            let taken: Vec<Slot> = run.slots(score).filter(|it| origin.contains_key(it)).collect();
            run.lost.extend(taken);
        }
        self.runs.retain(|run| match &run.steps {
            Steps::Own(own) => !own.cues.is_empty() || run.lost.len() < own.tracks.len(),
            Steps::Named(_) => true,
        });
        for (slot, sample) in origin {
            self.set.remove(&slot);
            if sample != Sample::Value(Value::Unset) {
                self.kept.insert(slot, sample);
            }
        }
        self.runs.push(Run { steps, start: time, lost: BTreeSet::new() });
        Ok(())
    }

    pub(super) fn stop(&mut self, score: &Score, name: &str, time: f64) {
        self.halted.entry(name.into()).or_insert(time);
        self.end_runs(score, time, |run| run.steps.is_named(name));
    }

    pub(super) fn is_playing(&self, score: &Score, name: &str, time: f64) -> bool {
        let on_timeline = score.named.get(name).filter(|_| !self.halted.contains_key(name));
        let within = score.main.wrap(time);
        on_timeline.is_some_and(|named| {
            let end = |play: &Play| play.stop.min(play.start + named.sequence.length());
            named.play_at(within).is_some_and(|play| within < end(play))
        }) || self.runs.iter().any(|run| run.steps.is_named(name) && time < run.end(score))
    }

    pub(super) fn retire_ended(&mut self, score: &Score, time: f64) {
        self.end_runs(score, time, |run| run.end(score) + GRACE_SECONDS < time);
    }

    fn end_runs(&mut self, score: &Score, time: f64, ends: impl Fn(&Run) -> bool) {
        for run in self.runs.extract_if(.., |run| ends(run)) {
            for slot in run.slots(score) {
                let left = run.sample(score, &self.kept, slot, time);
                self.kept.extend(left.map(|sample| (slot, sample)));
            }
        }
    }

    /// What the sequences and the timeline say of exactly this address.
    pub(super) fn sample(&self, score: &Score, slot: Slot, time: f64) -> Option<Sample> {
        let running = self.runs.iter().find_map(|run| run.sample(score, &self.kept, slot, time));
        running.or_else(|| self.kept.get(&slot).cloned()).or_else(|| {
            let named = score.named.iter().filter_map(|(name, named)| {
                named.sample(slot, score.main.wrap(time.min(self.halt_of(name))))
            });
            latest(score.main.sample(slot, score.main.wrap(time), None).into_iter().chain(named))
        })
    }

    pub(super) fn samples(&self, score: &Score, time: f64) -> impl Iterator<Item = (Slot, Sample)> {
        let played = score.named.values().filter(|named| !named.plays.is_empty());
        let recorded = played.map(|named| &named.sequence).chain([&score.main]);
        let slots = recorded.flat_map(|it| it.tracks.keys()).chain(self.kept.keys()).copied();
        let slots: BTreeSet<Slot> =
            slots.chain(self.runs.iter().flat_map(|run| run.slots(score))).collect();
        slots.into_iter().filter_map(move |slot| Some((slot, self.sample(score, slot, time)?)))
    }

    pub(super) fn cues(&self, score: &Score, from: f64, to: f64) -> Vec<Cue> {
        let main = &score.main;
        let mut cues: Vec<Cue> = main.cues_in(0.0, from..to).collect();
        let lap_seconds = if main.repeats { main.duration } else { f64::INFINITY };
        for lap in main.laps(0.0, &(from..to)) {
            for (name, named) in &score.named {
                cues.extend(
                    named.cues_in(lap..lap + lap_seconds, from..to.min(self.halt_of(name))),
                );
            }
        }
        cues.retain(|cue| self.interrupted.get(&cue.book).is_none_or(|time| cue.at < *time));
        for run in &self.runs {
            // Those at its very start went out with the handler's call.
            let window = from.max(run.start.next_up())..to;
            let sequence = run.steps.sequence(score).into_iter();
            cues.extend(sequence.flat_map(|it| it.cues_in(run.start, window.clone())));
        }
        cues
    }

    pub(super) fn next_activity(&self, score: &Score, time: f64) -> Option<f64> {
        let within = score.main.wrap(time);
        let named = score.named.iter().filter(|(name, _)| time < self.halt_of(name));
        let named = named.filter_map(|(_, it)| Some(time + (it.next_activity(within)? - within)));
        let runs = self.runs.iter();
        let runs = runs.filter_map(|run| run.steps.sequence(score)?.next_activity(run.start, time));
        named.chain(runs).chain(score.main.next_activity(0.0, time)).min_by(f64::total_cmp)
    }

    fn halt_of(&self, name: &str) -> f64 {
        self.halted.get(name).copied().unwrap_or(f64::INFINITY)
    }
}
