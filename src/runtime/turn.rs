//! One turn, for studying it: the one that is under way, and a turn held still at any phase.

use super::{
    Moment, Object, Playback,
    state::{BookState, State},
};
use crate::{
    book::{Grip, Swing},
    param::{Layer, Value},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    pub section: usize,
    pub progress: f64,
    /// How far through its curves it is. A drag follows none.
    pub phase: Option<f64>,
}

impl Playback {
    /// The first leaf or sheet that is in the air or in the hand.
    pub fn turn_under_way(&self, time: f64) -> Option<Turn> {
        let leaves = self.state.books.iter().flat_map(|(section, book)| {
            book.turning.flights().map(|flight| (*section, &flight.swing))
        });
        let sheets = self.state.sheets.iter().map(|((section, _), moved)| (*section, &moved.swing));
        let is_moving = |swing: &Swing| swing.grip == Grip::Hand || swing.is_flying(time);
        let (section, swing) = leaves.chain(sheets).find(|(_, swing)| is_moving(swing))?;
        let curve = &self.project.script.turn_curves(section).progress;
        Some(Turn { section, progress: swing.progress(time, curve), phase: swing.phase(time) })
    }
}

impl Moment<'_> {
    /// The state and the tweaks that show an object's next turn at `phase`, and nothing else in the air.
    pub(super) fn holding(&self, object: &Object, phase: f64, mut tweaks: Layer) -> (State, Layer) {
        let mut state = self.state.clone();
        state.sheets.retain(|(section, _), _| *section != object.section);
        if let Some(volume) = object.volume() {
            state.books.insert(object.section, BookState::open_at(volume, self.state.page(object)));
        }
        let curve = &self.project.script.turn_curves(object.section).progress;
        let progress = Value::Number(curve.at(phase).clamp(0.0, 1.0));
        let values = self
            .curved(object, Some(phase))
            .chain(object.progress_key().map(|key| (key, progress)));
        tweaks.extend(values.map(|(key, value)| (object.slot(None, key), value)));
        (state, tweaks)
    }
}
