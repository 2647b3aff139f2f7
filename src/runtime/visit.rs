//! The turns that a visitor asks for with a click, a key or a link. The script may forbid them.

use super::{
    hand::Handles,
    project::{Body, Object},
    state::Moved,
    step::Stepper,
};
use crate::{book::Swing, scene::Binding, script::Event};

impl<'a> Stepper<'a> {
    pub fn key(&mut self, key: &str) {
        if self.tell(&Event::Key(key.into())) {
            return;
        }
        let focus = self.state.hand.focus.and_then(|section| self.project.object(section));
        let first_sheet = || {
            self.project
                .objects
                .iter()
                .find(|object| matches!(object.body, Body::Sheets { count: 1 }))
        };
        let Some(object) =
            focus.or(self.project.books().next().map(|(book, _)| book)).or_else(first_sheet)
        else {
            return;
        };
        let is_mirrored = object.volume().is_some_and(|volume| volume.binding == Binding::Right);
        let forward = match key {
            "Right" | "Left" => (key == "Right") != is_mirrored,
            "Down" | "PageDown" | "End" => true,
            "Up" | "PageUp" | "Home" => false,
            _ => return,
        };
        match (object.volume(), key) {
            (Some(_), "Home") => self.visit(object, 0),
            (Some(volume), "End") => self.visit(object, volume.leaves.turnable()),
            (Some(_), _) => self.visit_next(object, forward),
            (None, _) if self.sheet_swing(object, 0).is_some_and(|swing| swing.over != forward) => {
                self.flip_sheet(object, 0)
            }
            (None, _) => {}
        }
    }

    /// Takes a book from the sequences that drive it.
    pub fn interrupt(&mut self, book: usize) {
        self.state.script.interrupt(&self.project.script, book, self.start);
        self.state.hand.focus = Some(book);
        if let Some(state) = self.state.books.get_mut(&book).filter(|state| state.is_cued) {
            state.is_cued = false;
            state.turning.stop(self.start);
        }
    }

    pub fn visit_page(&mut self, book: &'a Object, page: usize) {
        if let Some(volume) = book.volume() {
            self.visit(book, volume.leaves.turned_at(page));
        }
    }

    pub fn visit_next(&mut self, book: &'a Object, forward: bool) {
        self.interrupt(book.section);
        self.let_down(book);
        let goal = self.turning(book).goal().saturating_add_signed(if forward { 1 } else { -1 });
        self.visit(book, goal);
    }

    fn visit(&mut self, book: &'a Object, goal: usize) {
        self.interrupt(book.section);
        let Some(volume) = book.volume() else { return };
        let distance = goal.min(volume.leaves.turnable()).abs_diff(self.turning(book).goal());
        if distance > 0 && !self.state.hand.is_holding() && self.may_visit(book, goal) {
            let (time, timing) = (self.start, self.timing(book));
            let seconds = if distance == 1 {
                timing.turn
            } else {
                self.riffle_time(book).min(timing.turn * (1.0 + 0.25 * distance as f64))
            };
            self.turning(book).go_to(goal, &volume.leaves, [time, seconds], None, timing);
        }
    }

    /// Sets a leaf that `progress` holds up falling, so that a visitor takes it from where it is.
    pub fn let_down(&mut self, book: &'a Object) {
        let (time, timing, moment) = (self.start, self.timing(book), self.moment());
        let is_at_rest = self.state.books[&book.section].turning.flights().next().is_none();
        let Some(held) =
            moment.book(book).filter(|_| is_at_rest).and_then(|now| now.airborne.first().cloned())
        else {
            return;
        };
        let value =
            book.progress_key().and_then(|key| moment.values().get(book.slot(None, key)).number());
        if let (Some(state), Some(volume)) =
            (self.state.books.get_mut(&book.section), book.volume())
        {
            state.let_down = value;
            state.turning.take(
                held.leaves.start,
                held.progress.into(),
                &volume.leaves,
                time,
                timing,
            );
        }
    }

    fn riffle_time(&self, book: &Object) -> f64 {
        self.moment().book(book).map_or(0.0, |now| now.book.riffle_time.max(0.0))
    }

    /// Whether the script lets a visitor open a book with `turned` leaves on the left.
    pub fn may_visit(&mut self, book: &Object, turned: usize) -> bool {
        let (from, to) = (
            self.state.page(book),
            book.volume().map_or(0, |it| it.leaves.page_at(turned)) as u32 + 1,
        );
        self.call(|script, call| script.can_turn(call, book.section, from, to)).unwrap_or(true)
    }

    pub fn flip_sheet(&mut self, object: &'a Object, instance: u32) {
        if object.progress_key().is_none() || !matches!(object.body, Body::Sheets { .. }) {
            return;
        }
        let (time, timing) = (self.start, self.timing(object));
        if let Some(swing) = self.sheet_swing(object, instance) {
            match swing.progress(time, timing.curve) {
                0.0 | 1.0 if !swing.is_flying(time) => {
                    *swing = Swing::turn(!swing.over, time, timing.turn)
                }
                _ => swing.settle(!swing.over, time, timing),
            }
        }
    }

    /// Gives a sheet over to the visitor, as it is now.
    pub fn sheet_swing(&mut self, object: &Object, instance: u32) -> Option<&mut Swing> {
        let moment = matches!(object.body, Body::Sheets { .. }).then(|| self.moment())?;
        let progress = object.progress_key().and_then(|key| {
            moment.param(&moment.undragged(), object.slot(Some(instance), key)).number()
        });
        let untouched = Moved {
            swing: Swing::resting(progress.unwrap_or_default()),
            beneath: Handles::of(object).beneath(&moment, instance),
        };
        Some(&mut self.state.sheets.entry((object.section, instance)).or_insert(untouched).swing)
    }
}
