//! One address over time.

use glam::{DQuat, DVec3};

use super::{
    easing::Spline,
    spread::{Gaps, Spread},
};
use crate::{
    curve::Curve,
    param::{Slot, Value},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Sample {
    Value(Value),
    /// One that set out from the address's default, with the share of that which is still in it.
    Departing(Value, f64),
    Spread(Spread),
}

impl Sample {
    /// A spread's group counts as its first instance.
    pub fn of(&self, instance: Option<u32>) -> Value {
        match self {
            Self::Value(value) | Self::Departing(value, _) => value.clone(),
            Self::Spread(spread) => spread.value(instance.unwrap_or(0)),
        }
    }

    pub fn share_of_default(&self) -> f64 {
        if let Self::Departing(_, share) = self { *share } else { 0.0 }
    }

    /// Makes it speak of an address as another catalog has it.
    pub fn move_to(&mut self, slot: Slot) {
        if let Self::Spread(spread) = self {
            spread.slot = slot;
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Motion {
    To(Value),
    /// The value is the easing's own.
    Eased,
    /// About the vertical through `centre`.
    Orbit {
        centre: DVec3,
        radians: f64,
    },
    /// A spline on 0..1 for each component.
    Path(Vec<Spline>),
    /// Each instance takes `each` seconds. `spread` is as at the start.
    Stagger {
        spread: Box<Spread>,
        to: Value,
        each: f64,
    },
    /// It goes on until the next segment.
    Wave {
        spread: Box<Spread>,
        period: f64,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    pub start: f64,
    pub seconds: f64,
    pub from: Sample,
    pub motion: Motion,
    pub easing: Option<Curve>,
    /// The limits of a value that must stay a whole number.
    pub whole: Option<(f64, f64)>,
}

impl Segment {
    /// `origin` is where the value really was at the start, if that may differ from `from`.
    fn at(&self, time: f64, origin: Option<&Sample>) -> Sample {
        let elapsed = time - self.start;
        let t = if time < self.start + self.seconds { elapsed / self.seconds } else { 1.0 };
        let t = self.easing.as_ref().map_or(t, |easing| easing.at(t));
        let origin = origin.unwrap_or(&self.from);
        let (from, planned) = (&origin.of(None), &self.from.of(None));
        let gaps = match origin {
            Sample::Spread(spread) if time < self.start + self.seconds => Some(Gaps::of(spread)),
            _ => None,
        };
        // What set out from elsewhere joins a recorded route on the way.
        let joined = |on_route: Value| on_route.shifted(planned, from, 1.0 - t);
        let value = match &self.motion {
            Motion::To(to) if self.seconds == 0.0 && self.easing.is_none() => to.clone(),
            Motion::To(to) => from.mix(to, t),
            Motion::Eased => Value::Number(t),
            Motion::Orbit { centre, radians } => {
                let arm = DQuat::from_rotation_y(radians * t) * (point(planned) - *centre);
                joined(Value::vector((*centre + arm).to_array()))
            }
            Motion::Path(splines) => joined(self.on_route(splines.iter().map(|it| it.at(t)))),
            Motion::Stagger { spread, to, .. } if t >= 1.0 => from.mix(to, spread.curve.at(1.0)),
            Motion::Stagger { spread, to, each } => {
                let (position, ends) =
                    (spread.position + elapsed / each, Some((from.clone(), to.clone())));
                return Sample::Spread(Spread { position, ends, gaps, ..(**spread).clone() });
            }
            Motion::Wave { spread, period } => {
                return Sample::Spread(Spread { position: elapsed / period, ..(**spread).clone() });
            }
        };
        if let Some(gaps) = gaps {
            return Sample::Spread(gaps.closing(value, t));
        }
        let value = match (self.whole, value) {
            (Some((min, max)), Value::Number(n)) => Value::Number(n.round().clamp(min, max)),
            (_, value) => value,
        };
        match self.share_of_default(origin, t) {
            0.0 => Sample::Value(value),
            share => Sample::Departing(value, share),
        }
    }

    /// An orbit keeps it, and a move loses it on the way to the first value that the script names.
    fn share_of_default(&self, origin: &Sample, t: f64) -> f64 {
        let (share, planned) = (origin.share_of_default(), &self.from);
        match &self.motion {
            Motion::To(_) => share * (1.0 - t),
            Motion::Orbit { .. } => share + (planned.share_of_default() - share) * t,
            Motion::Path(splines)
                if self.on_route(splines.iter().map(|it| it.at(0.0))) == planned.of(None) =>
            {
                let arrival = splines[0].0.get(1).map_or(1.0, |(time, _)| *time);
                share * (1.0 - t / arrival).max(0.0)
            }
            _ => 0.0,
        }
    }

    /// A point of a recorded route, in the shape of its values.
    fn on_route(&self, mut numbers: impl Iterator<Item = f64>) -> Value {
        match self.from.of(None) {
            Value::Number(_) => Value::Number(numbers.next().unwrap_or_default()),
            _ => Value::vector(numbers),
        }
    }
}

pub fn point(value: &Value) -> DVec3 {
    let mut numbers = value.numbers();
    DVec3::from_array(std::array::from_fn(|_| numbers.next().unwrap_or_default()))
}

/// Segments in order of their start. Each takes over from the one before.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Track(pub Vec<Segment>);

impl Track {
    pub fn insert(&mut self, segment: Segment) {
        let index = self.begun(segment.start);
        if let Some(next) = self.0.get_mut(index).filter(|it| matches!(it.motion, Motion::To(_))) {
            next.from = segment.at(next.start, None);
        }
        self.0.insert(index, segment);
    }

    /// The value at `time`, and the start of the segment that gives it.
    pub fn at(&self, time: f64, origin: Option<&Sample>) -> Option<(f64, Sample)> {
        let index = self.begun(time).checked_sub(1)?;
        let segment = &self.0[index];
        Some((segment.start, segment.at(time, origin.filter(|_| index == 0))))
    }

    /// The times in which the value changes.
    pub fn busy(&self) -> impl Iterator<Item = (f64, f64)> {
        self.0.iter().enumerate().map(|(index, segment)| {
            let next = self.0.get(index + 1).map_or(f64::INFINITY, |next| next.start);
            let endless = matches!(segment.motion, Motion::Wave { .. });
            (segment.start, if endless { next } else { next.min(segment.start + segment.seconds) })
        })
    }

    fn begun(&self, time: f64) -> usize {
        self.0.partition_point(|segment| segment.start <= time)
    }
}
