//! One value, as TOML, a script or a widget gives it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::curve::Controls;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    #[default]
    Unset,
    Switch(bool),
    Number(f64),
    Text(String),
    /// A vector, a linear colour or a list of files.
    List(Vec<Value>),
}

impl Value {
    pub fn vector(numbers: impl IntoIterator<Item = f64>) -> Self {
        Self::List(numbers.into_iter().map(Self::Number).collect())
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The items of a list, or else the value itself.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::Unset => &[],
            Self::List(items) => items,
            single => std::slice::from_ref(single),
        }
    }

    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        self.items().iter().filter_map(Self::number)
    }

    /// The curve that it describes, if any.
    pub fn controls(&self) -> Option<Controls> {
        let is_point = |(x, y): &(f64, f64)| (0.0..=1.0).contains(x) && (*y as f32).is_finite();
        if let [Self::Number(x1), Self::Number(y1), Self::Number(x2), Self::Number(y2)] =
            *self.items()
        {
            let is_valid = [(x1, y1), (x2, y2)].iter().all(is_point);
            return is_valid.then_some(Controls::Bezier([x1, y1, x2, y2]));
        }
        let key = |key: &Self| match *key.items() {
            [Self::Number(x), Self::Number(y)] => Some((x, y)).filter(is_point),
            _ => None,
        };
        let keys: Vec<_> = self.items().iter().map(key).collect::<Option<_>>()?;
        (keys.len() > 1 && keys.is_sorted_by(|a, b| a.0 < b.0)).then_some(Controls::Keyframes(keys))
    }

    /// The value `t` of the way to `to`. What cannot be blended changes on arrival.
    pub fn mix(&self, to: &Self, t: f64) -> Self {
        match (self, to) {
            (Self::Number(from), Self::Number(to)) => Self::Number(from * (1.0 - t) + to * t),
            (Self::List(from), Self::List(to)) if from.len() == to.len() => {
                Self::List(from.iter().zip(to).map(|(from, to)| from.mix(to, t)).collect())
            }
            _ if t >= 1.0 => to.clone(),
            _ => self.clone(),
        }
    }

    /// With a `share` of the way from `from` to `to` added.
    pub fn shifted(&self, from: &Self, to: &Self, share: f64) -> Self {
        let mut gaps = to.numbers().zip(from.numbers()).map(|(to, from)| to - from);
        let mut numbers = self.numbers().map(|it| it + share * gaps.next().unwrap_or_default());
        match self {
            Self::Number(_) => Self::Number(numbers.next().unwrap_or_default()),
            _ => Self::vector(numbers),
        }
    }
}

impl From<&Controls> for Value {
    fn from(controls: &Controls) -> Self {
        match controls {
            Controls::Bezier(numbers) => Self::vector(*numbers),
            Controls::Keyframes(keys) => {
                Self::List(keys.iter().map(|(x, y)| Self::vector([*x, *y])).collect())
            }
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unset => f.write_str("nothing"),
            Self::Switch(on) => write!(f, "{on}"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::List(items) => {
                let items: Vec<String> = items.iter().map(Self::to_string).collect();
                write!(f, "[{}]", items.join(", "))
            }
        }
    }
}
