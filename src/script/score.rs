//! All that the top level recorded.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    ops::Range,
    sync::Arc,
};

use rhai::{Map, Module};

use super::{Cue, easing, naming::last_word, sequence::Sequence, track::Sample};
use crate::{
    curve::Curve,
    diagnostic::{Diagnostic, Result},
    param::{Catalog, Kind, Layer, Origin, Slot, Value},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    pub name: String,
    pub time: f64,
}

/// How one turn goes, against its time from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct TurnCurves {
    pub progress: Curve,
    /// Other keys of the section. Each curve gives the value itself.
    pub params: Vec<(usize, Curve)>,
}

impl Default for TurnCurves {
    fn default() -> Self {
        Self { progress: easing::linear(), params: Vec::new() }
    }
}

/// One time that the top level plays a named sequence.
#[derive(Clone, Debug)]
pub struct Play {
    pub start: f64,
    pub stop: f64,
    /// The values that it starts from.
    pub origin: BTreeMap<Slot, Sample>,
}

#[derive(Clone, Debug, Default)]
pub struct Named {
    pub sequence: Sequence,
    /// In order, and apart from one another.
    pub plays: Vec<Play>,
}

impl Named {
    /// How many plays have started by `time`.
    pub fn begun(&self, time: f64) -> usize {
        self.plays.partition_point(|play| play.start <= time)
    }

    pub fn play_at(&self, time: f64) -> Option<&Play> {
        self.plays[..self.begun(time)].last()
    }

    pub fn sample(&self, slot: Slot, time: f64) -> Option<(f64, Sample)> {
        let play = self.play_at(time)?;
        let (elapsed, origin) = (time.min(play.stop) - play.start, play.origin.get(&slot));
        let held = || Some((0.0, origin?.clone()));
        let (since, sample) = self.sequence.sample(slot, elapsed, origin).or_else(held)?;
        Some((play.start + since, sample))
    }

    /// Its cues in `window`, in the timeline's lap that spans `lap`.
    pub fn cues_in(&self, lap: Range<f64>, window: Range<f64>) -> impl Iterator<Item = Cue> {
        let first = self.plays.partition_point(|play| lap.start + play.stop < window.start);
        let plays = self.plays[first..].iter();
        plays.take_while(move |play| lap.start + play.start < window.end).flat_map(move |play| {
            let end = window.end.min(lap.start + play.stop).min(lap.end);
            self.sequence.cues_in(lap.start + play.start, window.start..end)
        })
    }

    pub fn next_activity(&self, time: f64) -> Option<f64> {
        let current = self.play_at(time).and_then(|play| {
            self.sequence.next_activity(play.start, time).filter(|next| *next <= play.stop)
        });
        current.or_else(|| Some(self.plays.get(self.begun(time))?.start))
    }
}

#[derive(Clone, Default)]
pub struct Score {
    pub catalog: Catalog,
    pub main: Sequence,
    pub named: BTreeMap<String, Named>,
    pub markers: Vec<Marker>,
    /// For the sections that have none of their own.
    pub default_curves: TurnCurves,
    pub curves: BTreeMap<usize, TurnCurves>,
    /// The sections that the script gives a progress curve of their own.
    pub scripted_progress: BTreeSet<usize>,
    /// Those that have a `turn_curve`, from the files or from a tweak.
    pub given_progress: BTreeMap<usize, Origin>,
    pub pictures: BTreeSet<(Slot, String)>,
    /// The pictures that are loaded, for the scene or for the script.
    pub loaded: BTreeSet<String>,
    /// What `this` starts with.
    pub remembered: Map,
    pub seed: u64,
    /// The names that the script's functions mention.
    pub mentioned: BTreeSet<String>,
    /// By the importing file and the path as it is written there.
    pub imports: HashMap<(String, String), Arc<Module>>,
}

impl Score {
    pub fn turn_curves(&self, section: usize) -> &TurnCurves {
        self.curves.get(&section).unwrap_or(&self.default_curves)
    }

    pub fn own_curves(&mut self, section: usize) -> &mut TurnCurves {
        self.curves.entry(section).or_insert_with(|| self.default_curves.clone())
    }

    /// Takes each section's `turn_curve`, before the script runs. `tweak` is given its address.
    pub fn take_given_curves(&mut self, base: &Layer, tweak: &dyn Fn(&str) -> Option<Value>) {
        for section in 0..self.catalog.sections().len() {
            let Some(key) = self.catalog.sections()[section].key("turn_curve") else { continue };
            let slot = Slot { section, instance: None, key };
            let tweaked = tweak(&self.catalog.address(slot)).map(|value| (value, Origin::Tweak));
            let given = tweaked.or_else(|| Some((base.get(&slot)?.clone(), Origin::File)));
            if let Some((controls, origin)) = given.and_then(|it| Some((it.0.controls()?, it.1))) {
                self.given_progress.insert(section, origin);
                self.own_curves(section).progress = easing::controlled(controls);
            }
        }
    }

    pub fn named(&self, name: &str) -> Result<&Named> {
        self.named.get(name).ok_or_else(|| {
            Diagnostic::new(format!("there is no sequence `{name}`"))
                .help("record it first, with `sequence(name, || { … })`")
                .suggest(name, self.named.keys())
        })
    }

    /// No name at all takes a picture away.
    pub fn can_show(&self, picture: &str) -> bool {
        picture.is_empty() || self.loaded.contains(picture)
    }

    /// Whether a rule or a handler of this script could have left this value.
    pub fn could_set(&self, slot: Slot, value: &Value) -> bool {
        let param = self.catalog.param(slot);
        let word = last_word(&param.name);
        let unloaded =
            param.kind == Kind::Picture && !value.text().is_some_and(|name| self.can_show(name));
        let played = || self.named.values().any(|it| it.sequence.tracks.contains_key(&slot));
        !unloaded && (self.mentioned.contains(word) || played())
    }
}

/// Of several samples of one address, that of the step which started last.
pub fn latest(samples: impl Iterator<Item = (f64, Sample)>) -> Option<Sample> {
    samples.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, sample)| sample)
}
