//! The changes that are not saved yet, and their undo and redo.
//!
//! They are kept by address, so one outlives a version of the files that lacks its parameter.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    param::{Kind, Layer, Origin, Role, Slot, Value, Values},
    runtime::{Project, Request, Runtime},
    scene::Assignment,
};

const MAX_UNDO_STEPS: usize = 500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tweak {
    /// [`Value::Unset`] takes out what the scene file says.
    pub value: Value,
    /// What the files said when it was made. When that changes, the tweak goes.
    pub beneath: Value,
    /// Whether it decides what is loaded.
    pub needs_load: bool,
    /// It stays in force until the file that now holds it has been loaded.
    #[serde(skip)]
    is_saved: bool,
}

pub type Draft = BTreeMap<String, Tweak>;

pub struct Tweaks {
    /// What was opened, without the tweaks.
    pub request: Request,
    now: Draft,
    /// Ways of looking, such as the wireframe, which are neither saved nor undone.
    glances: BTreeMap<String, Value>,
    undo: Vec<Draft>,
    redo: Vec<Draft>,
    /// Whether the next change belongs to the same step, as those of one drag do.
    is_mid_step: bool,
    /// Those that the loader has been given.
    loaded: Vec<(String, Value)>,
}

impl Tweak {
    pub fn is_removal(&self) -> bool {
        self.needs_load && self.value == Value::Unset
    }
}

impl Tweaks {
    pub fn new(request: Request) -> Self {
        let (now, glances, undo, redo, loaded) = Default::default();
        Self { request, now, glances, undo, redo, is_mid_step: false, loaded }
    }

    pub fn unsaved(&self) -> impl Iterator<Item = (&String, &Tweak)> {
        self.now.iter().filter(|(_, tweak)| !tweak.is_saved)
    }

    pub fn has(&self, address: &str) -> bool {
        self.now.get(address).is_some_and(|tweak| !tweak.is_saved)
    }

    pub fn set(&mut self, project: &Project, slot: Slot, value: Value) {
        let (param, address) = (project.catalog.param(slot), project.catalog.address(slot));
        let needs_load = param.role == Role::Fixed || param.kind == Kind::Picture;
        self.glances.remove(&address);
        let beneath = in_files(project, slot);
        self.change().insert(address, Tweak { value, beneath, needs_load, is_saved: false });
    }

    /// Takes out a value of the scene file, which a change of shader has left without a parameter.
    pub fn remove_from_file(&mut self, address: String, beneath: Value) {
        let tweak = Tweak { value: Value::Unset, beneath, needs_load: true, is_saved: false };
        self.change().insert(address, tweak);
    }

    pub fn clear(&mut self, address: &str) {
        self.change().remove(address);
        self.forget_removals_of(address);
    }

    pub fn clear_all(&mut self) {
        self.change().retain(|_, tweak| tweak.is_saved);
    }

    pub fn glance(&mut self, address: String, value: Value) {
        self.glances.insert(address, value);
    }

    fn change(&mut self) -> &mut Draft {
        if !std::mem::replace(&mut self.is_mid_step, true) {
            self.undo.push(self.now.clone());
            self.undo.drain(..self.undo.len().saturating_sub(MAX_UNDO_STEPS));
            self.redo.clear();
        }
        &mut self.now
    }

    pub fn end_step(&mut self) {
        self.is_mid_step = false;
    }

    pub fn can_step(&self, back: bool) -> bool {
        !if back { &self.undo } else { &self.redo }.is_empty()
    }

    /// Undoes a step, or redoes one.
    pub fn step(&mut self, back: bool, project: &Project) {
        let (from, to) =
            if back { (&mut self.undo, &mut self.redo) } else { (&mut self.redo, &mut self.undo) };
        let Some(mut draft) = from.pop() else { return };
        draft.retain(|address, tweak| {
            let slot = project.catalog.resolve(address).ok().filter(|_| !tweak.is_removal());
            let Some(slot) = slot else { return true };
            let before = std::mem::replace(&mut tweak.beneath, in_files(project, slot));
            // It was saved, and is now what the file says.
            is_same(&before, &tweak.beneath) || !is_same(&tweak.value, &tweak.beneath)
        });
        to.push(std::mem::replace(&mut self.now, draft));
        self.end_step();
    }

    /// Takes up the tweaks that an earlier run left unsaved.
    pub fn restore(&mut self, draft: Draft) {
        if !draft.is_empty() {
            *self.change() = draft;
            self.end_step();
        }
    }

    /// Drops those whose value has changed in a file, and those that have been saved to one.
    pub fn reloaded(&mut self, project: &Project) {
        let before: Vec<String> = self.now.keys().cloned().collect();
        self.now.retain(|address, tweak| {
            let slot = project.catalog.resolve(address).ok().filter(|_| !tweak.is_removal());
            !tweak.is_saved
                && slot.is_none_or(|slot| match tweak.beneath {
                    Value::Unset => !project.written[0].contains_key(&slot),
                    _ => is_same(&tweak.beneath, &in_files(project, slot)),
                })
        });
        for address in before {
            if !self.now.contains_key(&address) {
                self.forget_removals_of(&address);
            }
        }
    }

    /// The values that a choice of shader took out of the file stay in it, once that choice has gone.
    fn forget_removals_of(&mut self, address: &str) {
        if let Some(object) = address.strip_suffix("shader").filter(|object| object.ends_with('.'))
        {
            self.now.retain(|other, tweak| !(tweak.is_removal() && other.starts_with(object)));
        }
    }

    /// Notes that the file now holds this value. Undo still leads back to the one before.
    pub fn saved(&mut self, address: &str) {
        let Some(tweak) = self.now.get_mut(address) else { return };
        let mut before = tweak.clone();
        std::mem::swap(&mut before.value, &mut before.beneath);
        for draft in self.undo.iter_mut().chain(&mut self.redo) {
            draft.entry(address.into()).or_insert_with(|| before.clone());
        }
        tweak.is_saved = true;
    }

    /// Makes the runtime show them.
    pub fn apply(&mut self, runtime: &mut Runtime) {
        let wanted = self.live(runtime.project());
        let had = runtime.playback.tweaks().clone();
        had.keys()
            .filter(|slot| !wanted.contains_key(slot))
            .for_each(|slot| runtime.tweak(*slot, None));
        for (slot, value) in wanted.into_iter().filter(|(slot, value)| had.get(slot) != Some(value))
        {
            runtime.tweak(slot, Some(value));
        }
        let to_load = self.now.iter().filter(|(_, tweak)| tweak.needs_load);
        let to_load: Vec<_> =
            to_load.map(|(address, it)| (address.clone(), it.value.clone())).collect();
        if to_load != self.loaded {
            self.loaded = to_load;
            runtime.load(self.full_request());
        }
    }

    /// With the tweaks that decide what is loaded.
    pub fn full_request(&self) -> Request {
        let mut request = self.request.clone();
        let own =
            self.loaded.iter().map(|(address, value)| Assignment::tweak(address, value.clone()));
        request.assignments.extend(own);
        request
    }

    fn live(&self, project: &Project) -> Layer {
        let tweaks = self.now.iter().filter(|(_, tweak)| !tweak.needs_load);
        let all = tweaks.map(|(address, tweak)| (address, &tweak.value)).chain(&self.glances);
        let fitting = all.filter_map(|(address, value)| {
            let slot = project.catalog.resolve_live(address).ok()?;
            let accepted = project.catalog.param(slot).kind.accept(value.clone()).ok();
            Some((slot, accepted.or((*value == Value::Unset).then_some(Value::Unset))?))
        });
        fitting.collect()
    }
}

/// What the scene file says, or else the default.
fn in_files(project: &Project, slot: Slot) -> Value {
    Values::new(&project.catalog).with(Origin::File, &project.written[0]).get(slot).clone()
}

/// To the precision that survives being written down.
pub fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => *a as f32 == *b as f32,
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        _ => a == b,
    }
}
