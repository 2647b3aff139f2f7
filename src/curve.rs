//! A function on 0..1, baked to a table so that using it costs no interpreter call.

use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    table: Arc<[f64]>,
    /// What it was made from, if that can be dragged.
    pub controls: Option<Arc<Controls>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Controls {
    /// As in CSS: x1, y1, x2, y2.
    Bezier([f64; 4]),
    /// Each a time and a value, in order of time.
    Keyframes(Vec<(f64, f64)>),
}

impl Curve {
    const STEPS: usize = 1024;

    pub fn bake(function: impl Fn(f64) -> f64) -> Self {
        Self { table: Self::inputs().map(function).collect(), controls: None }
    }

    pub fn try_bake<E>(function: impl FnMut(f64) -> Result<f64, E>) -> Result<Self, E> {
        Ok(Self { table: Self::inputs().map(function).collect::<Result<_, _>>()?, controls: None })
    }

    fn inputs() -> impl Iterator<Item = f64> {
        (0..=Self::STEPS).map(|step| step as f64 / Self::STEPS as f64)
    }

    /// Holds its end values outside 0..1.
    #[inline]
    pub fn at(&self, t: f64) -> f64 {
        let position = t.clamp(0.0, 1.0) * Self::STEPS as f64;
        let step = (position as u32 as usize).min(Self::STEPS - 1);
        let fraction = position - step as f64;
        self.table[step] * (1.0 - fraction) + self.table[step + 1] * fraction
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_its_function_and_holds_the_ends() {
        let curve = Curve::bake(|t| t * t);
        assert!((curve.at(0.3337) - 0.3337 * 0.3337).abs() < 1e-6);
        assert_eq!((curve.at(-1.0), curve.at(1.0), curve.at(7.0)), (0.0, 1.0, 1.0));
    }
}
