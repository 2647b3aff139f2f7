//! The types of value, and what each accepts.

use super::Value;
use crate::diagnostic::{Diagnostic, Result};

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Float,
    /// A whole number within these limits.
    Integer {
        min: i64,
        max: i64,
    },
    /// Of 2 to 4 numbers. One number stands for all of them.
    Vector(usize),
    /// Linear RGB (3) or RGBA (4). Text such as `"#ffcc88"` is sRGB.
    Color(usize),
    Switch,
    Choice(&'static [&'static str]),
    Text,
    /// A picture file, a page of a document (`"album.pdf#3"`) or a scene.
    Picture,
    /// Four numbers for a Bezier curve, or keyframes that are each `[time, value]`.
    Curve,
    /// One item, or a list of them.
    List(Box<Kind>),
}

impl Kind {
    /// `value` in this kind's own form.
    pub fn accept(&self, value: Value) -> Result<Value> {
        let accepted = match (self, &value) {
            (Self::Float | Self::Integer { .. } | Self::Vector(_), Value::Number(number))
                if !(*number as f32).is_finite() =>
            {
                return Err(Diagnostic::new(format!("expected a finite number, found {number:e}")));
            }
            (Self::Integer { min, max }, Value::Number(number)) => {
                let fits = number.fract() == 0.0 && (*min as f64..=*max as f64).contains(number);
                fits.then(|| value.clone())
            }
            (Self::Vector(length), Value::Number(number)) => {
                Some(Value::vector(vec![*number; *length]))
            }
            (Self::Color(length), Value::Text(text)) => hex_color(text).map(|mut color| {
                color.resize(*length, 1.0);
                Value::vector(color)
            }),
            (Self::Color(4), Value::List(items)) if items.len() == 3 => {
                return self.accept(Value::List([&items[..], &[Value::Number(1.0)]].concat()));
            }
            (Self::Vector(length) | Self::Color(length), Value::List(items)) => {
                if items.len() == *length { Some(Self::Float.accept_each(items)?) } else { None }
            }
            (Self::Choice(choices), Value::Text(text)) => {
                let found = choices.iter().find(|choice| choice.eq_ignore_ascii_case(text));
                let unknown = || self.refuse(&value).suggest(text, *choices);
                Some(Value::Text(found.ok_or_else(unknown)?.to_string()))
            }
            (Self::Curve, _) => value.controls().map(|_| value.clone()),
            // One item may be a list itself, as a linear colour is.
            (Self::List(item), _) => Some(item.accept_each(value.items()).or_else(|error| {
                item.accept_each(std::slice::from_ref(&value)).map_err(|_| error)
            })?),
            (Self::Float, Value::Number(_))
            | (Self::Switch, Value::Switch(_))
            | (Self::Text | Self::Picture, Value::Text(_)) => Some(value.clone()),
            _ => None,
        };
        accepted.ok_or_else(|| self.refuse(&value))
    }

    fn accept_each(&self, items: &[Value]) -> Result<Value> {
        items.iter().map(|item| self.accept(item.clone())).collect::<Result<_>>().map(Value::List)
    }

    fn refuse(&self, value: &Value) -> Diagnostic {
        Diagnostic::new(format!("expected {}, found {value}", self.describe()))
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Float => "a number".into(),
            Self::Integer { min, max } => format!("a whole number from {min} to {max}"),
            Self::Vector(length) => format!("{length} numbers in brackets"),
            Self::Color(length) => format!("a colour: \"#rrggbb\", or {length} linear numbers"),
            Self::Switch => "true or false".into(),
            Self::Choice(choices) => format!("one of \"{}\"", choices.join("\", \"")),
            Self::Text => "text in quotes".into(),
            Self::Picture => "the name of a picture, in quotes".into(),
            Self::Curve => {
                "[x1, y1, x2, y2] or [[x, y], …], with x from 0 to 1 and keys in order".into()
            }
            Self::List(item) => format!("{}, or a list of them", item.describe()),
        }
    }
}

fn hex_color(text: &str) -> Option<Vec<f64>> {
    let digits: Vec<u32> =
        text.strip_prefix('#')?.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    let bytes: Vec<u32> = match digits.len() {
        3 | 4 => digits.iter().map(|digit| digit * 17).collect(),
        6 | 8 => digits.chunks(2).map(|pair| pair[0] * 16 + pair[1]).collect(),
        _ => return None,
    };
    let mut color: Vec<f64> = bytes.iter().map(|byte| f64::from(*byte) / 255.0).collect();
    color[..3].iter_mut().for_each(|channel| *channel = linear_from_srgb(*channel));
    Some(color)
}

pub fn linear_from_srgb(channel: f64) -> f64 {
    if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) }
}

pub fn srgb_from_linear(channel: f64) -> f64 {
    if channel <= 0.0031308 { channel * 12.92 } else { 1.055 * channel.powf(1.0 / 2.4) - 0.055 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_are_linear_whichever_way_they_are_written() {
        let grey = Kind::Color(4).accept(Value::Text("#808080".into())).unwrap();
        let channels: Vec<f64> = grey.numbers().collect();
        assert!((channels[0] - 0.2158).abs() < 1e-4 && channels[3] == 1.0, "{grey}");
        let listed = Kind::Color(4).accept(Value::vector([0.1, 0.2, 0.3])).unwrap();
        assert_eq!(listed, Value::vector([0.1, 0.2, 0.3, 1.0]));
    }

    #[test]
    fn a_refusal_says_what_was_expected() {
        let refusal = |kind: Kind, value| kind.accept(value).unwrap_err().to_string();
        assert!(refusal(Kind::Float, Value::Number(f64::NAN)).contains("finite"));
        assert!(refusal(Kind::Vector(2), Value::vector([1.0, 1e99])).contains("finite"));
        assert!(refusal(Kind::Vector(3), Value::vector([1.0, 2.0])).contains("3 numbers"));
        assert!(refusal(Kind::Integer { min: 0, max: 5 }, Value::Number(2.5)).contains("0 to 5"));
        let binding = Kind::Choice(&["left", "right"]);
        assert!(refusal(binding, Value::Text("rigth".into())).contains("did you mean `right`"));
    }
}
