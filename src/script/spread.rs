//! One curve over all the instances of a group: staggers and waves.

use std::sync::Arc;

use super::easing;
use crate::{
    curve::Curve,
    param::{Slot, Value},
};

/// Where each instance is on the curve, relative to the group.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Offsets {
    /// So much more for each instance after the first.
    Even(f64),
    Each(Arc<[f64]>),
}

impl Offsets {
    fn of(&self, index: u32) -> f64 {
        match self {
            Self::Even(step) => step * f64::from(index),
            Self::Each(offsets) => offsets.get(index as usize).copied().unwrap_or_default(),
        }
    }

    /// The least and the greatest among `count` instances.
    pub fn bounds(&self, count: u32) -> (f64, f64) {
        let widen = |(low, high): (f64, f64), offset: &f64| (low.min(*offset), high.max(*offset));
        match self {
            Self::Even(_) => widen((0.0, 0.0), &self.of(count.saturating_sub(1))),
            Self::Each(offsets) => offsets.iter().fold((self.of(0), self.of(0)), widen),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Spread {
    /// The group's.
    pub slot: Slot,
    /// The number of the first instance.
    pub(super) first: u32,
    pub(super) curve: Curve,
    pub(super) offsets: Offsets,
    /// An instance is at `position + scale * offset` on the curve.
    pub(super) position: f64,
    pub(super) scale: f64,
    /// A stagger's start and end. Without them it is a wave: the curve wraps, and is the value.
    pub(super) ends: Option<(Value, Value)>,
    pub(super) gaps: Option<Arc<Gaps>>,
}

/// How far each instance stood from the first when a step took them over. The step closes them.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Gaps {
    stood: Spread,
    first: Value,
}

impl Gaps {
    /// Steps may cut each other short for ever, and by then the oldest gaps are all but closed.
    const REMEMBERED: usize = 8;

    pub fn of(spread: &Spread) -> Arc<Self> {
        Self::remembering(spread, Self::REMEMBERED)
    }

    fn remembering(spread: &Spread, steps: usize) -> Arc<Self> {
        let older = spread.gaps.as_ref().filter(|_| steps > 1);
        let gaps = older.map(|older| Self::remembering(&older.stood, steps - 1));
        let stood = Spread { gaps, ..spread.clone() };
        Arc::new(Self { first: stood.value(0), stood })
    }

    /// All instances on their way to `value`, where the first is, `t` of the way there.
    pub fn closing(self: Arc<Self>, value: Value, t: f64) -> Spread {
        Spread {
            curve: easing::linear(),
            offsets: Offsets::Even(0.0),
            position: t,
            ends: Some((value.clone(), value)),
            gaps: Some(self.clone()),
            ..self.stood
        }
    }

    fn added(&self, value: Value, instance: u32, share: f64) -> Value {
        value.shifted(&self.first, &self.stood.value(instance), share)
    }
}

impl Spread {
    /// `instance` is numbered as in an address.
    pub fn value(&self, instance: u32) -> Value {
        let level = self.level(instance);
        let Some((from, to)) = &self.ends else { return Value::Number(level) };
        match &self.gaps {
            Some(gaps) => gaps.added(from.mix(to, level), instance, 1.0 - level),
            None => from.mix(to, level),
        }
    }

    /// The same values, where each is plainly one number. A crowd has no time for [`Value`]s.
    pub fn numbers(&self) -> Option<impl Fn(u32) -> f64> {
        let [from, to] = match (&self.ends, &self.gaps) {
            (None, _) => [0.0, 1.0],
            (Some((Value::Number(from), Value::Number(to))), None) => [*from, *to],
            _ => return None,
        };
        Some(move |instance| {
            let level = self.level(instance);
            from * (1.0 - level) + to * level
        })
    }

    #[inline(always)]
    fn level(&self, instance: u32) -> f64 {
        let t = self.position + self.scale * self.offsets.of(instance.saturating_sub(self.first));
        // `floor` is a call into the C library, and would be most of a wave's cost.
        let fraction = t - (t as i64) as f64;
        self.curve.at(if self.ends.is_some() { t } else { fraction + f64::from(fraction < 0.0) })
    }
}
