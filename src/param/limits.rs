//! The numbers that a scene file may give a key.

use super::Value;
use crate::diagnostic::{Diagnostic, Result};

/// Each number of a value must keep to them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limits {
    Positive,
    NotNegative,
    /// Short of both.
    Between(f64, f64),
    /// From 1 to this.
    Whole(u32),
}

impl Limits {
    pub fn check(self, value: &Value) -> Result<()> {
        if value.numbers().all(|number| self.admit(number)) {
            return Ok(());
        }
        let expected = match self {
            Self::Positive => "sizes above 0".into(),
            Self::NotNegative => "0 or more".into(),
            Self::Between(low, high) => format!("between {low} and {high}"),
            Self::Whole(most) => format!("whole numbers from 1 to {most}"),
        };
        Err(Diagnostic::new(format!("expected {expected}, found {value}")))
    }

    fn admit(self, number: f64) -> bool {
        match self {
            Self::Positive => number > 0.0,
            Self::NotNegative => number >= 0.0,
            Self::Between(low, high) => low < number && number < high,
            Self::Whole(most) => number.fract() == 0.0 && (1.0..=most.into()).contains(&number),
        }
    }
}
