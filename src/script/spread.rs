//! One curve over all the instances of a group: staggers and waves.

use std::sync::Arc;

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
}

impl Spread {
    /// `instance` is numbered as in an address.
    #[inline]
    pub fn value(&self, instance: u32) -> Value {
        let t = self.position + self.scale * self.offsets.of(instance.saturating_sub(self.first));
        match &self.ends {
            Some((from, to)) => from.mix(to, self.curve.at(t)),
            None => {
                // `floor` is a call into the C library, and would be most of a wave's cost.
                let fraction = t - (t as i64) as f64;
                Value::Number(self.curve.at(if fraction < 0.0 { fraction + 1.0 } else { fraction }))
            }
        }
    }
}
