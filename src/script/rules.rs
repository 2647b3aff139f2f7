//! The functions that a script can define for the runtime to call.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec2;
use rhai::{Dynamic, Module};

use super::{Drag, State, api::Handle, check, convert, sources::Sources};
use crate::{diagnostic::Span, param::Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    Release,
    CanTurn,
    Drag,
    Update,
    TurnStart,
    TurnEnd,
    Press,
    Click,
    Key,
    Message,
    Idle,
}

pub struct Description {
    pub rule: Rule,
    pub name: &'static str,
    pub params: &'static [&'static str],
    pub doc: &'static str,
}

/// In the order of [`Rule`].
#[rustfmt::skip]
pub static RULES: [Description; 11] = [
    Description { rule: Rule::Release, name: "release", params: &["drag"],
        doc: "A visitor lets go. Return true to finish the turn, false to let the page fall back." },
    Description { rule: Rule::CanTurn, name: "can_turn", params: &["book", "from", "to"],
        doc: "Return false to keep a visitor from turning to page `to`. Sequences do not ask." },
    Description { rule: Rule::Drag, name: "drag", params: &["drag"],
        doc: "The pointer moves. Return a map of parameters, such as `#{ progress: 0.4 }`, or nothing to have them searched for." },
    Description { rule: Rule::Update, name: "update", params: &["t", "dt"],
        doc: "Runs 60 times for each second of the timeline, at any frame rate." },
    Description { rule: Rule::TurnStart, name: "on_turn_start", params: &["book", "from", "to"],
        doc: "A turn starts." },
    Description { rule: Rule::TurnEnd, name: "on_turn_end", params: &["book", "page"],
        doc: "A turn has ended, with this page open." },
    Description { rule: Rule::Press, name: "on_press", params: &["object"],
        doc: "The pointer goes down on an object, or on nothing: `()`." },
    Description { rule: Rule::Click, name: "on_click", params: &["object", "page", "uv"],
        doc: "A click on a page, or on a sheet's instance. Return true to keep it from turning the page." },
    Description { rule: Rule::Key, name: "on_key", params: &["key"],
        doc: "A key is pressed. Return true to keep it from its usual job." },
    Description { rule: Rule::Message, name: "on_message", params: &["address", "arguments"],
        doc: "An OSC message comes in, with an array of its arguments." },
    Description { rule: Rule::Idle, name: "on_idle", params: &["seconds"],
        doc: "Runs once a second while nobody touches anything." },
];

pub struct DragField {
    pub name: &'static str,
    pub doc: &'static str,
    read: fn(&Drag) -> Dynamic,
}

#[rustfmt::skip]
pub static DRAG_FIELDS: [DragField; 10] = [
    DragField { name: "object", read: |drag| Handle::of(drag.section),
        doc: "The book or sheet." },
    DragField { name: "instance", read: |drag| whole(drag.instance),
        doc: "The number of the leaf or instance." },
    DragField { name: "progress", read: |drag| drag.progress.into(),
        doc: "How far the hand has come, from 0 where the point lay to 1 where it would land. Under a `drag` rule, how far the page has." },
    DragField { name: "velocity", read: |drag| drag.velocity.into(),
        doc: "Progress a second." },
    DragField { name: "forward", read: |drag| drag.forward.into(),
        doc: "Whether it turns toward the back of the book." },
    DragField { name: "uv", read: |drag| pair(drag.uv),
        doc: "The grabbed point." },
    DragField { name: "pointer", read: |drag| pair(drag.pointer),
        doc: "The pointer on the plane of the object at rest, in its uv units." },
    DragField { name: "start", read: |drag| pair(drag.start),
        doc: "Where on that plane the pointer went down." },
    DragField { name: "travel", read: |drag| drag.travel.into(),
        doc: "How far the pointer has gone toward the landing, in dp (pixels at 100% scale)." },
    DragField { name: "speed", read: |drag| drag.speed.into(),
        doc: "The pointer's speed toward the landing, in dp a second." },
];

pub fn whole(number: u32) -> Dynamic {
    i64::from(number).into()
}

pub fn pair(point: Vec2) -> Dynamic {
    convert::from_value(&Value::vector(point.as_dvec2().to_array()))
}

pub fn fields(drag: &Drag) -> Vec<Dynamic> {
    let fields = DRAG_FIELDS.iter().map(|field| (field.name.into(), (field.read)(drag)));
    vec![Dynamic::from_map(fields.collect())]
}

pub struct Defined {
    pub module: Arc<Module>,
    pub source: usize,
    pub span: Span,
}

pub struct Rules(BTreeMap<Rule, Defined>);

impl Rules {
    /// A later root's rule replaces an earlier one's.
    pub fn new(sources: &Sources, modules: &[Arc<Module>], roots: &[usize]) -> Self {
        let pairs = roots.iter().flat_map(|root| RULES.iter().map(move |rule| (*root, rule)));
        let defined = pairs.filter_map(|(source, rule)| {
            let span = check::definition(&sources.0[source], rule.name, rule.params.len())?;
            Some((rule.rule, Defined { module: modules[source].clone(), source, span }))
        });
        Self(defined.collect())
    }

    /// A fault stops the rules that run in every step, which could each time spend a whole budget.
    pub fn find(&self, rule: Rule, state: &State) -> Option<&Defined> {
        let stopped = matches!(rule, Rule::Update | Rule::Drag)
            && state.faults.iter().any(|fault| fault.0 == rule);
        self.0.get(&rule).filter(|_| !stopped)
    }
}
