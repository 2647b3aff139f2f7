//! What the functions of a running script act on.

use std::{cell::RefCell, collections::HashMap, sync::Arc};

use super::{
    BookFacts, Cue, State,
    budget::Budget,
    score::{Score, latest},
    sequence::Sequence,
    track::Sample,
};
use crate::{
    curve::Curve,
    diagnostic::{Diagnostic, Result},
    param::{Catalog, Layer, Slot, Value},
};

const MAX_PRINTED_LINES: usize = 200;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Place {
    #[default]
    TopLevel,
    /// In the body of a named sequence.
    Sequence,
    /// In a rule or a handler.
    Handler,
}

#[derive(Default)]
pub struct Host {
    pub place: Place,
    pub score: Arc<Score>,
    pub state: State,
    /// When a handler was called, or where on the timeline a sequence is defined.
    pub time: f64,
    /// Their pages are as the steps so far will leave them.
    pub books: Vec<BookFacts>,
    pub below: Vec<Arc<Layer>>,
    pub above: Vec<Arc<Layer>>,
    /// The steps being recorded, and the time at which the next one starts.
    pub take: Sequence,
    pub cursor: f64,
    pub steps: usize,
    /// Book actions that a handler starts at once.
    pub cues: Vec<Cue>,
    pub printed: Vec<String>,
    /// The catalog before the script's parameters, and the values given for those.
    pub scene: Catalog,
    pub given: HashMap<String, Value>,
    /// Closures that depend on nothing, by name, so that one in a loop is baked once.
    pub baked: HashMap<String, Curve>,
    /// How often the script has used the host.
    pub uses: u64,
}

thread_local! {
    /// One engine serves every script, and its callbacks find theirs here.
    static HOST: RefCell<Host> = RefCell::default();
}

/// Acts on the host of the running script. `act` must not call back into the script.
pub fn with<T>(act: impl FnOnce(&mut Host) -> T) -> T {
    HOST.with_borrow_mut(|host| {
        host.uses += 1;
        act(host)
    })
}

impl Host {
    /// Serves the script that `run` runs.
    pub fn serve<T>(self, budget: Budget, run: impl FnOnce() -> T) -> (Self, T) {
        HOST.set(self);
        budget.open();
        let result = run();
        (HOST.take(), result)
    }

    pub fn catalog(&self) -> &Catalog {
        &self.score.catalog
    }

    /// The score, for what only the top level may do.
    pub fn declare(&mut self, what: &str) -> Result<&mut Score> {
        if self.place != Place::TopLevel {
            return Err(Diagnostic::new(format!("{what} belongs at the top level"))
                .help("move it out of this handler or sequence"));
        }
        Ok(Arc::make_mut(&mut self.score))
    }

    pub fn print(&mut self, line: &str) {
        match self.printed.len() {
            ..MAX_PRINTED_LINES => self.printed.push(line.into()),
            MAX_PRINTED_LINES => self.printed.push("…".into()),
            _ => {}
        }
    }

    pub fn book(&self, section: usize) -> Option<BookFacts> {
        self.books.iter().find(|book| book.section == section).copied()
    }

    /// The book whose open page this address is.
    pub fn book_of_page(&self, slot: Slot) -> Option<BookFacts> {
        self.book(slot.section).filter(|_| self.catalog().param(slot).name == "page")
    }

    /// One of a section's own keys.
    pub fn slot(&self, section: usize, key: &str) -> Result<Slot> {
        self.catalog().resolve(&format!("{}.{key}", self.catalog().sections()[section].name))
    }

    /// The value in force, as the steps so far leave it.
    pub fn get(&self, slot: Slot) -> Value {
        match self.book_of_page(slot) {
            Some(book) => Value::Number(book.page.into()),
            None => self.first_of(slot, |slot| own(&self.above, slot).or_else(|| self.own(slot))),
        }
    }

    /// Where a step on this address starts from: the value under any tweak or drag.
    pub fn scripted(&self, slot: Slot) -> Value {
        self.first_of(slot, |slot| self.own(slot))
    }

    /// Like [`Self::scripted`], but a spread stays one.
    pub fn origin(&self, slot: Slot) -> Sample {
        self.own(slot).unwrap_or_else(|| match self.scripted(slot) {
            value if value == Value::Unset || slot.instance.is_some() => Sample::Value(value),
            default => Sample::Departing(default, 1.0),
        })
    }

    fn first_of(&self, slot: Slot, own: impl Fn(Slot) -> Option<Sample>) -> Value {
        match own(slot).or_else(|| slot.instance.and_then(|_| own(slot.group()))) {
            Some(sample) => sample.of(slot.instance),
            None => self.catalog().param(slot).default.clone(),
        }
    }

    fn own(&self, slot: Slot) -> Option<Sample> {
        let recorded = self.take.tracks.get(&slot).and_then(|track| track.at(self.cursor, None));
        let scripted = match self.place {
            Place::TopLevel => {
                let played =
                    self.score.named.values().filter_map(|it| it.sample(slot, self.cursor));
                latest(recorded.into_iter().chain(played))
            }
            Place::Sequence => recorded
                .or_else(|| self.score.main.tracks.get(&slot)?.at(self.time, None))
                .map(|(_, sample)| sample),
            Place::Handler => recorded
                .map(|(_, sample)| sample)
                .or_else(|| self.state.set.get(&slot).cloned().map(Sample::Value))
                .or_else(|| self.state.sample(&self.score, slot, self.time)),
        };
        scripted.or_else(|| own(&self.below, slot))
    }
}

fn own(layers: &[Arc<Layer>], slot: Slot) -> Option<Sample> {
    layers.iter().rev().find_map(|layer| layer.get(&slot)).cloned().map(Sample::Value)
}
