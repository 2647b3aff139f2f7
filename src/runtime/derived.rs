//! The parameters that the runtime fills: `@rate` and `@integral`.

use std::{collections::BTreeMap, f64::consts::PI};

use super::{moment::Moment, project::Object, state::STEP};
use crate::param::{Role, Slot};

/// Any multiple of the sum in hundredths is continuous across this.
const WRAP: f64 = 200.0 * PI;

/// Follows one parameter of one instance from step to step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Derived {
    source: f64,
    /// At the start of the last step, and at its end.
    values: [f64; 2],
}

impl Derived {
    /// `fraction` is how far through the last step.
    pub fn at(&self, fraction: f64, role: &Role) -> f64 {
        let value = self.values[0] + (self.values[1] - self.values[0]) * fraction;
        if matches!(role, Role::Integral(_)) { value.rem_euclid(WRAP) } else { value }
    }

    pub fn is_changing(&self) -> bool {
        self.values[0] != self.values[1]
    }

    fn next(&self, source: f64, role: &Role) -> Self {
        let values = match role {
            Role::Integral(_) => {
                let sum = self.values[1].rem_euclid(WRAP);
                [sum, sum + (self.source + source) / 2.0 * STEP]
            }
            _ => [self.values[1], (source - self.source) / STEP],
        };
        Self { source, values }
    }
}

/// The state of every derived parameter, after the step that ends at `moment`.
pub fn stepped(moment: &Moment) -> BTreeMap<Slot, Vec<Derived>> {
    let mut all = BTreeMap::new();
    for object in &moment.project.objects {
        for (key, param) in object.params() {
            let (Role::Rate(source) | Role::Integral(source)) = &param.role else { continue };
            let Some(source) = object.shader.key(source) else { continue };
            let before = moment.state.derived.get(&object.slot(None, key));
            let next = |(index, source)| match before.and_then(|before| before.get::<usize>(index))
            {
                Some(before) => before.next(source, &param.role),
                None => Derived { source, values: [0.0; 2] },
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
