//! What a hand can change of a leaf or a sheet, and the search for it.

use std::sync::LazyLock;

use glam::{DVec3, Vec2, Vec3};

use super::search::{Search, Trial};
use crate::{
    book::Pose,
    diagnostic::Result,
    frame::Stage,
    param::{Kind, Param, Role, Value},
    render::Renderer,
    runtime::{View, compose::Composer, moment::Moment, project::Object},
    scene::Space,
};

/// A point of a leaf, counted from 0, or of a sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub section: usize,
    pub number: u32,
    pub uv: Vec2,
    pub space: Space,
}

/// Stands among a shader's keys for what a hand does to a leaf besides: pressing its edge down.
pub const PRESS: usize = usize::MAX;
/// No member of `Params` can have this name.
pub static PRESS_PARAM: LazyLock<Param> =
    LazyLock::new(|| Param::new("the press", Kind::Float, Value::Number(0.0)));

/// The parameters that a hand can change. A leaf's `progress` is the book's: 0 lies on the right.
pub struct Handles<'a> {
    object: &'a Object,
    pub keys: Vec<usize>,
}

impl<'a> Handles<'a> {
    pub fn of(object: &'a Object) -> Self {
        let is_leaf = object.volume().is_some();
        let turns = |key| is_leaf && Some(key) == object.progress_key();
        let keys = object.params().filter(|(key, param)| param.role == Role::Grab || turns(*key));
        Self { object, keys: keys.map(|(key, _)| key).chain(is_leaf.then_some(PRESS)).collect() }
    }

    pub fn param(&self, key: usize) -> &Param {
        self.object.shader.params.get(key).unwrap_or(&PRESS_PARAM)
    }

    pub fn is_progress(&self, key: usize) -> bool {
        Some(key) == self.object.progress_key()
    }

    /// `values`, with another progress.
    pub fn at_progress(&self, values: &[Value], progress: f64) -> Vec<Value> {
        let value = |(key, value): (&usize, &Value)| {
            if self.is_progress(*key) { Value::Number(progress) } else { value.clone() }
        };
        self.keys.iter().zip(values).map(value).collect()
    }

    fn range(&self, key: usize) -> (f64, f64) {
        let turns_leaf = self.object.volume().is_some() && self.is_progress(key);
        self.param(key).range.filter(|_| !turns_leaf).unwrap_or((0.0, 1.0))
    }

    fn shares(&self, values: &[Value]) -> Trial {
        let each = self.keys.iter().zip(values).flat_map(|(key, value)| {
            let (min, max) = self.range(*key);
            value
                .numbers()
                .map(move |number| ((number - min) / (max - min).max(1e-9)).clamp(0.0, 1.0))
        });
        each.collect()
    }

    fn values(&self, shares: &[f64]) -> Vec<Value> {
        let mut shares = shares.iter();
        let value = |key: &usize| {
            let (min, max) = self.range(*key);
            let mut next = || min + (max - min) * shares.next().unwrap_or(&0.0);
            match &self.param(*key).default {
                Value::List(items) => Value::vector(items.iter().map(|_| next())),
                _ => Value::Number(next()),
            }
        };
        self.keys.iter().map(value).collect()
    }

    /// Its progress, if that is among `values`, and the rest by name.
    pub fn split(&self, values: impl IntoIterator<Item = (usize, Value)>) -> (Option<f64>, Pose) {
        let (progress, others): (Vec<_>, Vec<_>) =
            values.into_iter().partition(|(key, _)| self.is_progress(*key));
        let named = |(key, value): (usize, Value)| (self.param(key).name.clone(), value);
        (
            progress.first().and_then(|(_, value)| value.number()),
            others.into_iter().map(named).collect(),
        )
    }

    /// What they are without any drag.
    pub fn beneath(&self, moment: &Moment, instance: u32) -> Vec<Value> {
        let values = moment.undragged();
        let value = |key: &usize| match *key {
            PRESS => PRESS_PARAM.default.clone(),
            key => moment.param(&values, self.object.slot(Some(instance), key)).into_owned(),
        };
        self.keys.iter().map(value).collect()
    }
}

/// Asks the GPU where a spot would be under other values.
pub struct Reach<'a> {
    pub moment: &'a Moment<'a>,
    pub renderer: &'a mut Renderer,
    pub handles: &'a Handles<'a>,
    pub view: View,
    pub spot: Spot,
}

impl Reach<'_> {
    /// In the world.
    pub fn positions(&mut self, trials: &[Vec<Value>]) -> Result<Vec<Vec3>> {
        let Spot { number, uv, space, .. } = self.spot;
        let (object, keys) = (self.handles.object, &self.handles.keys);
        let mut composer = Composer::new(self.moment, self.view, space);
        composer.pieces = match self.moment.book(object) {
            Some(book) => composer.leaf_trials(&book, number as usize, uv, keys, trials),
            None => vec![composer.sheet_trials(object, number, uv, keys, trials)],
        };
        let stage: Stage = composer.into_stage(space);
        Ok(self.renderer.probe(&stage)?.concat().iter().map(|point| point.position).collect())
    }

    /// The values, from `last`, under which `miss` of the spot's position is least, and that miss.
    pub fn search(
        &mut self,
        last: &[Value],
        settled: Option<DVec3>,
        miss: impl Fn(Vec3) -> Vec3,
    ) -> Result<(Vec<Value>, DVec3)> {
        let handles = self.handles;

        let mut home =
            handles.beneath(self.moment, self.spot.number + handles.object.instances().start);
        let mut freedom = Vec::new();
        for ((key, home), last) in handles.keys.iter().zip(&mut home).zip(last) {
            freedom
                .extend(last.numbers().map(|_| if handles.is_progress(*key) { 4.0 } else { 1.0 }));
            if handles.is_progress(*key) || handles.object.progress_key().is_none() {
                home.clone_from(last);
            }
        }
        let mut misses = |trials: &[Trial]| {
            let trials: Vec<_> = trials.iter().map(|shares| handles.values(shares)).collect();
            Ok(self
                .positions(&trials)?
                .into_iter()
                .map(|position| miss(position).as_dvec3())
                .collect())
        };
        let mut search = Search {
            last: &handles.shares(last),
            home: &handles.shares(&home),
            freedom: &freedom,
            misses: &mut misses,
        };
        let (found, miss) = search.run(settled)?;
        Ok((handles.values(&found), miss))
    }
}
