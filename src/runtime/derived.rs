//! The parameters that the runtime fills: `@rate` and `@integral`.

use std::{collections::BTreeMap, f64::consts::PI};

use super::{moment::Moment, project::Object, state::STEP};
use crate::param::{Role, Slot};

/// Any multiple of the sum in hundredths is continuous across this.
const WRAP: f64 = 200.0 * PI;

/// Follows one parameter of one instance. While that holds still, so does this, so that steps in
/// which nothing happens can be left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Derived {
    is_sum: bool,
    source: f64,
    /// The end of the last step that changed it.
    changed: f64,
    /// At the start of that step, and at its end.
    values: [f64; 2],
}

impl Derived {
    pub fn at(&self, time: f64) -> f64 {
        let (since, [before, after]) = (time - self.changed, self.values);
        let value = after + (after - before) * (since / STEP).clamp(-1.0, 0.0);
        if self.is_sum { (value + self.source * since.max(0.0)).rem_euclid(WRAP) } else { value }
    }

    /// Whether a step would leave it as it is, if its parameter stays.
    pub fn is_steady(&self) -> bool {
        self.is_sum || self.values == [0.0; 2]
    }

    pub fn is_growing(&self) -> bool {
        self.is_sum && self.source != 0.0
    }

    fn next(self, source: f64, time: f64) -> Self {
        if source == self.source && self.is_steady() {
            return self;
        }
        let before = if self.is_sum { self.at(time - STEP) } else { self.values[1] };
        let after = if self.is_sum {
            before + (self.source + source) / 2.0 * STEP
        } else {
            (source - self.source) / STEP
        };
        Self { source, changed: time, values: [before, after], ..self }
    }
}

/// The state of every derived parameter, after the step that ends at `moment`.
pub fn stepped(moment: &Moment) -> BTreeMap<Slot, Vec<Derived>> {
    let mut all = BTreeMap::new();
    for object in &moment.project.objects {
        for (key, param) in object.params() {
            let (Role::Rate(source) | Role::Integral(source)) = &param.role else { continue };
            let Some(source) = object.shader.key(source) else { continue };
            let is_sum = matches!(param.role, Role::Integral(_));
            let before = moment.state.derived.get(&object.slot(None, key));
            let next = |(index, source)| match before.and_then(|before| before.get::<usize>(index))
            {
                Some(before) if before.is_sum == is_sum => before.next(source, moment.time),
                _ => Derived { is_sum, source, changed: moment.time, values: [0.0; 2] },
            };
            all.insert(
                object.slot(None, key),
                sources(moment, object, source).into_iter().enumerate().map(next).collect(),
            );
        }
    }
    all
}

fn sources(moment: &Moment, object: &Object, key: usize) -> Vec<f64> {
    if let Some(book) = moment.book(object).filter(|_| Some(key) == object.progress_key()) {
        return (0..book.volume.leaves.count()).map(|leaf| book.progress(leaf).into()).collect();
    }
    let values = moment.values();
    let number = |instance| moment.param(&values, object.slot(Some(instance), key)).number();
    object.instances().map(|instance| number(instance).unwrap_or_default()).collect()
}
