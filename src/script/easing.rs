//! The curves that come ready made.

use std::{
    f64::consts::{FRAC_PI_2, TAU},
    sync::{Arc, LazyLock, OnceLock},
};

use crate::{
    curve::{Controls, Curve},
    diagnostic::{Diagnostic, Result},
};

type Shape = fn(f64) -> f64;

/// Each as it eases in. The other directions are mirrored from that.
pub const FAMILIES: [(&str, Shape); 10] = [
    ("sine", |t| 1.0 - (t * FRAC_PI_2).cos()),
    ("quad", |t| t.powi(2)),
    ("cubic", |t| t.powi(3)),
    ("quart", |t| t.powi(4)),
    ("quint", |t| t.powi(5)),
    ("expo", |t| ((10.0 * t).exp2() - 1.0) / 1023.0),
    ("circ", |t| 1.0 - (1.0 - t * t).sqrt()),
    ("back", |t| t * t * (2.70158 * t - 1.70158)),
    ("elastic", |t| ((10.0 * t).exp2() - 1.0) / 1023.0 * ((1.0 - t) * TAU / 0.3).cos()),
    ("bounce", bounce),
];

/// The names that stand alone. Those of CSS have its control points.
pub const PLAIN: [(&str, [f64; 4]); 6] = [
    ("linear", [1.0 / 3.0, 1.0 / 3.0, 2.0 / 3.0, 2.0 / 3.0]),
    ("smooth", [1.0 / 3.0, 0.0, 2.0 / 3.0, 1.0]),
    ("ease", [0.25, 0.1, 0.25, 1.0]),
    ("ease_in", [0.42, 0.0, 1.0, 1.0]),
    ("ease_out", [0.0, 0.0, 0.58, 1.0]),
    ("ease_in_out", [0.42, 0.0, 0.58, 1.0]),
];

struct Easing {
    name: String,
    bake: Box<dyn Fn() -> Curve + Send + Sync>,
    baked: OnceLock<Curve>,
}

impl Easing {
    fn new(name: String, bake: impl Fn() -> Curve + Send + Sync + 'static) -> Self {
        Self { name, bake: Box::new(bake), baked: OnceLock::new() }
    }
}

static EASINGS: LazyLock<Vec<Easing>> = LazyLock::new(|| {
    let plain = PLAIN.map(|(name, points)| {
        Easing::new(name.into(), move || controlled(Controls::Bezier(points)))
    });
    let families = FAMILIES.into_iter().flat_map(|(family, shape)| {
        let in_out = move |t: f64| {
            if t < 0.5 { shape(2.0 * t) / 2.0 } else { 1.0 - shape(2.0 - 2.0 * t) / 2.0 }
        };
        [
            Easing::new(format!("{family}_in"), move || pinned(shape)),
            Easing::new(format!("{family}_out"), move || pinned(|t| 1.0 - shape(1.0 - t))),
            Easing::new(format!("{family}_in_out"), move || pinned(in_out)),
        ]
    });
    plain.into_iter().chain(families).collect()
});

pub fn named(name: &str) -> Result<Curve> {
    let easing = EASINGS.iter().find(|easing| easing.name == name).ok_or_else(|| {
        Diagnostic::new(format!("there is no easing `{name}`"))
            .suggest(name, EASINGS.iter().map(|easing| &easing.name))
    })?;
    Ok(easing.baked.get_or_init(&easing.bake).clone())
}

pub fn linear() -> Curve {
    static LINEAR: LazyLock<Curve> = LazyLock::new(|| Curve::bake(|t| t));
    LINEAR.clone()
}

/// Exactly 0 and 1 at its ends, whatever rounding does.
fn pinned(shape: impl Fn(f64) -> f64) -> Curve {
    Curve::bake(|t| if t == 0.0 || t == 1.0 { t } else { shape(t) })
}

/// Four arcs under one gravity, each twice as long as the last. The final one is cut at its top.
fn bounce(t: f64) -> f64 {
    let arcs = [(0.125, 0.125), (0.5, 0.25), (1.25, 0.5), (2.75, 1.0)];
    let height = |(middle, half): (f64, f64)| half * half - (2.75 * t - middle).powi(2);
    arcs.into_iter().map(height).fold(0.0, f64::max)
}

pub fn controlled(controls: Controls) -> Curve {
    let mut curve = match &controls {
        Controls::Bezier(points) => bezier(*points),
        Controls::Keyframes(keys) => {
            let spline = Spline(keys.clone());
            Curve::bake(|t| spline.at(t))
        }
    };
    curve.controls = Some(Arc::new(controls));
    curve
}

/// As CSS's `cubic-bezier`.
fn bezier([x1, y1, x2, y2]: [f64; 4]) -> Curve {
    let cubic = |a: f64, b: f64, s: f64| 3.0 * (1.0 - s) * s * (a + (b - a) * s) + s * s * s;
    // Tracing it once costs a tenth of solving for each entry of the table.
    const POINTS: usize = 4096;
    let along = |index: usize| index as f64 / POINTS as f64;
    let xs: Vec<f64> = (0..=POINTS).map(|index| cubic(x1, x2, along(index))).collect();
    pinned(|t| {
        let after = xs.partition_point(|x| *x <= t).clamp(1, POINTS);
        let share = (t - xs[after - 1]) / (xs[after] - xs[after - 1]);
        cubic(y1, y2, along(after - 1) + share / POINTS as f64)
    })
}

/// A damped spring that has come to rest at 1. `bounce` is one less its damping ratio.
pub fn spring(bounce: f64) -> Curve {
    const DECAY: f64 = 8.0;
    let damping = 1.0 - bounce;
    let frequency = (DECAY / damping * (1.0 - damping * damping).sqrt()).max(1e-6);
    let left = |t: f64| {
        (-DECAY * t).exp() * ((frequency * t).cos() + DECAY / frequency * (frequency * t).sin())
    };
    pinned(|t| 1.0 - left(t) + left(1.0) * t * t)
}

/// A smooth line through keys that never overshoots them, and starts and ends at rest.
#[derive(Clone, Debug, PartialEq)]
pub struct Spline(pub Vec<(f64, f64)>);

impl Spline {
    pub fn at(&self, time: f64) -> f64 {
        let keys = &self.0;
        let after = keys.partition_point(|key| key.0 <= time);
        if after == 0 || after == keys.len() {
            return keys[after.saturating_sub(1)].1;
        }
        let ((start, from), (end, to)) = (keys[after - 1], keys[after]);
        let t = (time - start) / (end - start);
        let bend = self.slope(after - 1) * (1.0 - t) - self.slope(after) * t;
        from + (to - from) * t * t * (3.0 - 2.0 * t) + (end - start) * t * (1.0 - t) * bend
    }

    /// The harmonic mean of the slopes on either side, or level where they disagree.
    fn slope(&self, key: usize) -> f64 {
        let Some([a, b, c]) = self.0.get(key.wrapping_sub(1)..key + 2) else { return 0.0 };
        let (before, after) = ((b.1 - a.1) / (b.0 - a.0), (c.1 - b.1) / (c.0 - b.0));
        if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
    }
}
