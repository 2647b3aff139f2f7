//! Taking steps. They go on the timeline, into a named sequence, or start from a handler.

use std::{mem, sync::Arc};

use super::{
    Action, BookFacts, Cue, budget,
    host::{Host, Place},
    score::Play,
    sequence::Sequence,
    state::Steps,
    track::{Motion, Segment},
};
use crate::{
    curve::Curve,
    diagnostic::{Diagnostic, Result},
    param::{Kind, Slot, Value},
};

const MAX_STEPS: usize = 100_000;
const MAX_STEPS_IN_HANDLER: usize = 5_000;
const MAX_SECONDS: f64 = 1e7;
const SHORTEST_LAP: f64 = 0.05;

impl Host {
    pub fn count_steps(&mut self, steps: usize) -> Result<()> {
        let limit = if self.place == Place::Handler { MAX_STEPS_IN_HANDLER } else { MAX_STEPS };
        self.steps += steps;
        if self.steps > limit {
            return Err(Diagnostic::new(format!("the timeline has grown past {limit} steps"))
                .help("to go on for ever, take the steps once and call `repeat()`"));
        }
        Ok(())
    }

    pub fn wait(&mut self, seconds: f64) -> Result<()> {
        self.last_for(seconds)?;
        self.cursor += seconds;
        Ok(())
    }

    /// Makes the take last so long from now, without moving on.
    pub fn last_for(&mut self, seconds: f64) -> Result<()> {
        if self.cursor + seconds > MAX_SECONDS {
            return Err(Diagnostic::new(format!("the timeline has grown past {MAX_SECONDS} s")));
        }
        self.take.duration = self.take.duration.max(self.cursor + seconds);
        Ok(())
    }

    /// `value` as this address takes it, if it may be set to that while the scene runs.
    pub fn accept(&mut self, slot: Slot, value: Value) -> Result<Value> {
        let param = self.catalog().param(slot);
        if param.kind == Kind::Curve {
            return Err(Diagnostic::new("`turn_curve` is for the scene file")
                .help("at a script's top level, write `album.curve = bezier(…)`"));
        }
        let value = param.kind.accept(value)?;
        if let (Kind::Picture, Some(name)) = (&param.kind, value.text()) {
            if self.place != Place::Handler {
                let score = Arc::make_mut(&mut self.score);
                score.pictures.insert((slot, name.into()));
                score.loaded.insert(name.into());
            } else if !self.score.can_show(name) {
                let address = self.catalog().address(slot);
                return Err(Diagnostic::new(format!("the picture {name:?} is not loaded"))
                    .help(format!("call `preload({address:?}, {name:?})` at the top level")));
            }
        }
        Ok(value)
    }

    pub fn set(&mut self, slot: Slot, value: Value) -> Result<()> {
        if self.book_of_page(slot).is_some() {
            return self.tween(slot, value, 0.0, None);
        }
        let value = self.accept(slot, value)?;
        if self.is_at_once() && !self.take.tracks.contains_key(&slot) {
            self.state.set.insert(slot, value);
            return Ok(());
        }
        self.insert(slot, Motion::To(value), 0.0, None)
    }

    pub fn tween(
        &mut self,
        slot: Slot,
        to: Value,
        seconds: f64,
        easing: Option<Curve>,
    ) -> Result<()> {
        if let Some(book) = self.book_of_page(slot) {
            return self.go_to(book, to, seconds, easing);
        }
        let to = self.accept(slot, to)?;
        self.animate(slot, Motion::To(to), seconds, easing)
    }

    /// Takes a step that moves a value on from where it is.
    pub fn animate(
        &mut self,
        slot: Slot,
        motion: Motion,
        seconds: f64,
        easing: Option<Curve>,
    ) -> Result<()> {
        let address = || self.catalog().address(slot);
        let kind = &self.catalog().param(slot).kind;
        if !matches!(kind, Kind::Float | Kind::Integer { .. } | Kind::Vector(_) | Kind::Color(_)) {
            return Err(Diagnostic::new(format!("`{}` cannot change gradually", address()))
                .help("`wait`, then `set` it"));
        }
        if self.scripted(slot) == Value::Unset {
            return Err(Diagnostic::new(format!("`{}` has no value to start from", address()))
                .help("`set` it first, or give it in the scene file"));
        }
        self.insert(slot, motion, seconds, easing)?;
        self.wait(seconds)
    }

    pub fn insert(
        &mut self,
        slot: Slot,
        motion: Motion,
        seconds: f64,
        easing: Option<Curve>,
    ) -> Result<()> {
        self.count_steps(1)?;
        let whole = match self.catalog().param(slot).kind {
            Kind::Integer { min, max } => Some((min as f64, max as f64)),
            _ => None,
        };
        let (start, from) = (self.cursor, self.origin(slot));
        let segment = Segment { start, seconds, from, motion, easing, whole };
        self.take.tracks.entry(slot).or_default().insert(segment);
        Ok(())
    }

    pub fn go_to(
        &mut self,
        book: BookFacts,
        page: Value,
        seconds: f64,
        easing: Option<Curve>,
    ) -> Result<()> {
        let page = Kind::Integer { min: 1, max: book.pages.into() }.accept(page)?;
        let page = page.number().unwrap_or(1.0) as u32;
        self.cue(book.section, Action::GoTo { page }, seconds, easing)
    }

    pub fn cue(
        &mut self,
        book: usize,
        action: Action,
        seconds: f64,
        easing: Option<Curve>,
    ) -> Result<()> {
        self.count_steps(1)?;
        self.foresee(book, action);
        self.take.cues.push(Cue { at: self.cursor, book, action, seconds, easing });
        self.wait(seconds)
    }

    /// Keeps `book.page` in step with the actions taken.
    fn foresee(&mut self, section: usize, action: Action) {
        for book in self.books.iter_mut().filter(|book| book.section == section) {
            let page = match action {
                Action::Turn { leaves } => (i64::from(book.page / 2) + i64::from(leaves)) * 2,
                Action::GoTo { page } => page.into(),
                Action::Open if book.page == book.pages => i64::from(book.page / 2 * 2) - 1,
                Action::Open => book.page.max(2).into(),
                Action::Close { at_back } => {
                    if at_back {
                        i64::MAX
                    } else {
                        1
                    }
                }
            };
            book.page = page.min(book.pages.into()).max(1) as u32;
        }
    }

    pub fn repeat(&mut self) -> Result<()> {
        if self.place == Place::Handler {
            return Err(Diagnostic::new("a handler's own steps cannot repeat")
                .help("put them in a `sequence`, and `play` that"));
        }
        if self.take.duration < SHORTEST_LAP {
            return Err(Diagnostic::new("there is nothing to repeat")
                .help(format!("call it after steps that take at least {SHORTEST_LAP} s")));
        }
        self.take.repeats = true;
        Ok(())
    }

    pub fn play(&mut self, name: &str) -> Result<()> {
        self.stop(name)?;
        let score = self.score.clone();
        let sequence = &score.named(name)?.sequence;
        if self.place == Place::Handler {
            return self.start(Steps::Named(name.into()), sequence);
        }
        self.count_steps(1 + sequence.tracks.len())?;
        self.last_for(sequence.duration)?;
        let origin = sequence.tracks.keys().map(|slot| (*slot, self.origin(*slot)));
        let origin = origin.filter(|(_, value)| value.of(None) != Value::Unset).collect();
        drop(score);
        let start = self.cursor;
        if let Some(named) = self.declare("`play`")?.named.get_mut(name) {
            let index = named.begun(start);
            let stop = named.plays.get(index).map_or(f64::INFINITY, |next| next.start);
            named.plays.insert(index, Play { start, stop, origin });
        }
        Ok(())
    }

    pub fn stop(&mut self, name: &str) -> Result<()> {
        self.score.named(name)?;
        if self.is_at_once() {
            self.state.stop(&self.score, name, self.time);
            return Ok(());
        }
        if self.place != Place::TopLevel {
            return Err(Diagnostic::new("a sequence cannot be started or stopped from here").help(
                "do it at the top level, or in a handler before any step that takes time; \
                 to share steps, put them in a function",
            ));
        }
        let now = self.cursor;
        if let Some(named) = self.declare("`stop`")?.named.get_mut(name) {
            let begun = named.begun(now);
            if let Some(play) = named.plays[..begun].last_mut() {
                play.stop = play.stop.min(now);
            }
        }
        Ok(())
    }

    /// The steps recorded so far, ready to play.
    pub fn finish_take(&mut self) -> Sequence {
        let mut take = mem::take(&mut self.take);
        take.finish();
        take
    }

    /// Starts the steps that a handler took.
    pub fn start_take(&mut self) -> Result<()> {
        if self.take.tracks.is_empty() && self.take.cues.is_empty() {
            return Ok(());
        }
        let take = Arc::new(self.finish_take());
        self.start(Steps::Own(take.clone()), &take)
    }

    fn start(&mut self, steps: Steps, sequence: &Sequence) -> Result<()> {
        budget::spend(sequence.tracks.len());
        let origin = sequence.tracks.keys().map(|slot| (*slot, self.origin(*slot))).collect();
        self.state.start(&self.score, steps, self.time, origin)?;
        self.cues.extend(sequence.cues_in(self.time, self.time..self.time.next_up()));
        Ok(())
    }

    fn is_at_once(&self) -> bool {
        self.place == Place::Handler && self.cursor == 0.0
    }
}
