//! The values in force at one exact time, between two steps.

use std::borrow::Cow;

use super::{
    project::{Object, Project},
    state::{STEP, State},
};
use crate::{
    book::Grip,
    param::{Kind, Layer, Origin, Slot, Value, Values},
    script::Spread,
};

pub struct Moment<'a> {
    pub project: &'a Project,
    pub state: &'a State,
    pub time: f64,
    /// What is in the hand is shown as at this time, which in a window is ahead of the rest.
    pub hand_time: f64,
    pub(super) tweaks: &'a Layer,
    script: Layer,
    spreads: Vec<Spread>,
    pub drags: Layer,
}

impl<'a> Moment<'a> {
    pub fn new(
        project: &'a Project,
        state: &'a State,
        tweaks: &'a Layer,
        [time, hand_time]: [f64; 2],
    ) -> Self {
        let pose = project.script.pose(&state.script, time);
        let mut moment = Self {
            project,
            state,
            time,
            hand_time,
            tweaks,
            script: pose.layer,
            spreads: Vec::new(),
            drags: Layer::new(),
        };
        for (slot, value) in state.script.layer() {
            let is_continuous = !matches!(project.catalog.param(*slot).kind, Kind::Integer { .. });
            let before = state.set_before.get(slot).filter(|_| is_continuous).unwrap_or(value);
            moment.script.insert(*slot, before.mix(value, moment.fraction()));
        }
        pose.spreads
            .into_iter()
            .filter(|spread| !tweaks.contains_key(&spread.slot))
            .for_each(|spread| moment.add_spread(spread));
        moment.drags = moment.dragged();
        moment
    }

    /// How far through the last step it is.
    fn fraction(&self) -> f64 {
        let behind = (self.state.time() - self.time) / STEP;
        if behind < 1e-6 { 1.0 } else { (1.0 - behind).max(0.0) }
    }

    pub fn values(&self) -> Values<'_> {
        self.undragged().with(Origin::Drag, &self.drags)
    }

    pub fn undragged(&self) -> Values<'_> {
        self.project
            .written_values()
            .with(Origin::Script, &self.script)
            .with(Origin::Tweak, self.tweaks)
    }

    /// The spreads over a section's shader parameters. All others are among the values.
    pub fn spreads(&self, section: usize) -> impl Iterator<Item = &Spread> {
        self.spreads.iter().filter(move |spread| spread.slot.section == section)
    }

    /// Like [`Values::get`], with the spreads.
    pub fn param<'v>(&self, values: &Values<'v>, slot: Slot) -> Cow<'v, Value> {
        let spread = self.spreads.iter().find(|spread| spread.slot == slot.group());
        match (spread, slot.instance) {
            (Some(spread), Some(instance)) if values.own(slot).is_none() => {
                Cow::Owned(spread.value(instance))
            }
            _ => Cow::Borrowed(values.get(slot)),
        }
    }

    /// The script's curves for a turn's other parameters, as shader keys and values.
    pub fn curved(
        &self,
        object: &Object,
        phase: Option<f64>,
    ) -> impl Iterator<Item = (usize, Value)> {
        let curves = self.project.script.turn_curves(object.section).params.iter();
        curves.filter_map(move |(key, curve)| {
            Some((key.checked_sub(object.first_param)?, Value::Number(curve.at(phase?))))
        })
    }

    fn add_spread(&mut self, spread: Spread) {
        let Some(object) = self.project.object(spread.slot.section) else { return };
        if spread.slot.key >= object.first_param {
            return self.spreads.push(spread);
        }
        for instance in object.instances() {
            let slot = Slot { instance: Some(instance), ..spread.slot };
            if self.undragged().own(slot).is_none() {
                self.script.insert(slot, spread.value(instance));
            }
        }
    }

    /// The values that visitors have given to sheets.
    fn dragged(&self) -> Layer {
        let mut drags = Layer::new();
        let values = self.undragged();
        for (&(section, instance), moved) in &self.state.sheets {
            let Some(object) = self.project.object(section) else { continue };
            let (swing, progress) = (&moved.swing, object.progress_key());
            let time = if swing.grip == Grip::Hand { self.hand_time } else { self.time };
            let curve = &self.project.script.turn_curves(section).progress;
            let curved: Vec<_> = self.curved(object, swing.phase(time)).collect();
            for (key, param) in object.params() {
                let curved =
                    curved.iter().find(|(own, _)| *own == key).map(|(_, value)| value.clone());
                let base = self.param(&values, object.slot(Some(instance), key));
                let value = if Some(key) == progress {
                    Some(Value::Number(swing.progress(time, curve)))
                } else {
                    swing.posed(&param.name, curved.as_ref().unwrap_or(&base), time).or(curved)
                };
                // A single sheet's value is its group's too, for scripts and the inspector.
                let owners = [Some(instance), None]
                    .into_iter()
                    .take(if object.instances().len() == 1 { 2 } else { 1 });
                drags.extend(
                    owners.filter_map(|owner| Some((object.slot(owner, key), value.clone()?))),
                );
            }
        }
        drags
    }
}
