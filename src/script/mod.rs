//! Rhai to a timeline, curves and rules. `docs/scripts.md` is the user's side.
//!
//! A [`Script`] never changes once loaded. All that does change is in a [`State`], which the
//! runtime owns and clones for checkpoints.
//!
//! | When | Call |
//! | --- | --- |
//! | A load | [`Script::load`], then preload [`Script::texts`] and show [`Script::printed`] |
//! | A swap | [`State::carried`], then [`Script::adopt`] |
//! | The step from `t` | [`Script::handle`] for each event, [`Script::update`], then [`Script::cues`] for `t..t + dt` |
//! | A visitor's hand | [`State::interrupt`], [`Script::can_turn`], [`Script::drag`], [`Script::release`] |
//! | A frame | [`Script::pose`], with [`State::layer`] over it |
//! | Before sleeping | [`Script::next_activity`], [`Script::handles_idle`] |
//!
//! After each call that takes a [`Call`], act on its `cues` and show its `printed`. A fault comes
//! back as an error once. After that the call answers as if the script lacked the rule.

mod api;
mod budget;
mod call;
mod check;
mod convert;
mod dispatch;
mod easing;
mod engine;
mod fault;
mod host;
mod load;
mod moves;
mod naming;
mod noise;
mod overview;
mod record;
mod reference;
mod rules;
mod score;
mod sequence;
mod sources;
mod spread;
mod state;
mod track;

use std::sync::Arc;

pub use call::{Action, BookFacts, Call, Cue, Drag, Event};
pub use overview::Step;
pub use reference::{definitions, reference};
pub use score::{Marker, TurnCurves};
pub use spread::Spread;
pub use state::State;

use crate::param::{Layer, Slot};
use rules::{Rule, Rules};
use score::Score;
use track::Sample;

/// A compiled script, with its top level recorded.
pub struct Script {
    score: Arc<Score>,
    rules: Rules,
    sources: sources::Sources,
    printed: Vec<String>,
}

/// What the timeline and the playing sequences say at one time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    pub layer: Layer,
    /// Each stands in for its group's value, so an instance's own value overrides it.
    pub spreads: Vec<Spread>,
}

impl Script {
    /// The length of the timeline, or of one lap of it.
    pub fn duration(&self) -> f64 {
        self.score.main.duration
    }

    /// In order of time.
    pub fn markers(&self) -> &[Marker] {
        &self.score.markers
    }

    /// What the top level printed.
    pub fn printed(&self) -> &[String] {
        &self.printed
    }

    /// Every picture that the script may show, besides those that the scene names.
    pub fn texts(&self) -> impl Iterator<Item = (Slot, &str)> {
        self.score.pictures.iter().map(|(slot, name)| (*slot, name.as_str()))
    }

    pub fn turn_curves(&self, section: usize) -> &TurnCurves {
        self.score.turn_curves(section)
    }

    pub fn pose(&self, state: &State, time: f64) -> Pose {
        let mut pose = Pose::default();
        for (slot, sample) in state.samples(&self.score, time) {
            match sample {
                Sample::Value(value) | Sample::Departing(value, _) => {
                    _ = pose.layer.insert(slot, value)
                }
                Sample::Spread(_) if state.layer().contains_key(&slot) => {}
                Sample::Spread(spread) => pose.spreads.push(spread),
            }
        }
        pose
    }

    /// How much of the script's value at `slot` still comes from the default that it set out from.
    pub fn share_of_default(&self, state: &State, slot: Slot, time: f64) -> f64 {
        let sample = state.sample(&self.score, slot, time);
        let sample = sample.filter(|_| !state.layer().contains_key(&slot));
        sample.map_or(0.0, |sample| sample.share_of_default())
    }

    /// The book actions that start in `from..to`, in order. A timeline may repeat, so `to` is finite.
    pub fn cues(&self, state: &State, from: f64, to: f64) -> Vec<Cue> {
        let mut cues = state.cues(&self.score, from, to);
        cues.sort_by(|a, b| a.at.total_cmp(&b.at));
        cues
    }

    /// The first time from `time` on when anything may change: at once, if there is an `update`.
    pub fn next_activity(&self, state: &State, time: f64) -> Option<f64> {
        if self.has_update(state) { Some(time) } else { state.next_activity(&self.score, time) }
    }

    /// Whether there is an `update` that no fault has stopped.
    pub fn has_update(&self, state: &State) -> bool {
        self.rules.find(Rule::Update, state).is_some()
    }

    pub fn has_drag_rule(&self, state: &State) -> bool {
        self.rules.find(Rule::Drag, state).is_some()
    }

    pub fn handles_messages(&self, state: &State) -> bool {
        self.rules.find(Rule::Message, state).is_some()
    }

    /// Whether [`Event::Idle`] is worth waking for.
    pub fn handles_idle(&self, state: &State) -> bool {
        self.rules.find(Rule::Idle, state).is_some()
    }

    /// Drops from a carried state what only the old script could have set, so that the values of
    /// a deleted handler do not hide the timeline, and no picture is shown that is not loaded.
    pub fn adopt(&self, state: &mut State) {
        state.retain(|slot, value| self.score.could_set(slot, value));
    }
}
