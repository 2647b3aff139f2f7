//! One address over time.

use glam::{DQuat, DVec3};

use super::{easing::Spline, spread::Spread};
use crate::{curve::Curve, param::Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Sample {
    Value(Value),
    Spread(Spread),
}

impl Sample {
    /// A spread's group counts as its first instance.
    pub fn of(self, instance: Option<u32>) -> Value {
        match self {
            Self::Value(value) => value,
            Self::Spread(spread) => spread.value(instance.unwrap_or(0)),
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
    pub from: Value,
    pub motion: Motion,
    pub easing: Option<Curve>,
    /// The limits of a value that must stay a whole number.
    pub whole: Option<(f64, f64)>,
}

impl Segment {
    /// `origin` is where the value really was at the start, if that may differ from `from`.
    fn at(&self, time: f64, origin: Option<&Value>) -> Sample {
        let elapsed = time - self.start;
        let t = if time < self.start + self.seconds { elapsed / self.seconds } else { 1.0 };
        let t = self.easing.as_ref().map_or(t, |easing| easing.at(t));
        let from = origin.unwrap_or(&self.from);
        let value = match &self.motion {
            Motion::To(to) if self.seconds == 0.0 && self.easing.is_none() => to.clone(),
            Motion::To(to) => from.mix(to, t),
            Motion::Eased => Value::Number(t),
            Motion::Orbit { centre, radians } => {
                let arm = DQuat::from_rotation_y(radians * t) * (point(&self.from) - *centre);
                self.joined((*centre + arm).to_array().into_iter(), from, t)
            }
            Motion::Path(splines) => self.joined(splines.iter().map(|it| it.at(t)), from, t),
            Motion::Stagger { spread, to, .. } if t >= 1.0 => from.mix(to, spread.curve.at(1.0)),
            Motion::Stagger { spread, to, each } => {
                let (position, ends) =
                    (spread.position + elapsed / each, Some((from.clone(), to.clone())));
                return Sample::Spread(Spread { position, ends, ..(**spread).clone() });
            }
            Motion::Wave { spread, period } => {
                return Sample::Spread(Spread { position: elapsed / period, ..(**spread).clone() });
            }
        };
        Sample::Value(match (self.whole, value) {
            (Some((min, max)), Value::Number(n)) => Value::Number(n.round().clamp(min, max)),
            (_, value) => value,
        })
    }

    /// A point of a recorded route, for a value that set out from `origin` and joins it on the way.
    fn joined(&self, on_route: impl Iterator<Item = f64>, origin: &Value, t: f64) -> Value {
        let mut gaps =
            origin.numbers().zip(self.from.numbers()).map(|(real, planned)| real - planned);
        let mut numbers = on_route.map(|n| n + gaps.next().unwrap_or_default() * (1.0 - t));
        match self.from {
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
            next.from = segment.at(next.start, None).of(None);
        }
        self.0.insert(index, segment);
    }

    /// The value at `time`, and the start of the segment that gives it.
    pub fn at(&self, time: f64, origin: Option<&Value>) -> Option<(f64, Sample)> {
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
