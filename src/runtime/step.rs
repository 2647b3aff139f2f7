//! One fixed step: input, the hand, the script, and the books that it turns.

use std::sync::Arc;

use super::{
    Input, Notice, derived,
    hand::Handles,
    moment::Moment,
    project::{Object, Project},
    state::{STEP, State, end_of},
};
use crate::{
    book::{Grip, Timing, Turning},
    diagnostic::Result,
    param::Layer,
    render::Renderer,
    scene::{self, Keys},
    script::{Action, Call, Cue, Event, Script},
};

pub struct Stepper<'a> {
    pub project: &'a Project,
    pub tweaks: &'a Arc<Layer>,
    pub state: &'a mut State,
    pub renderer: &'a mut Renderer,
    pub notices: &'a mut Vec<Notice>,
    /// The time that input and rules act at.
    pub start: f64,
}

impl<'a> Stepper<'a> {
    pub fn step<'i>(&mut self, inputs: impl Iterator<Item = &'i Input>) -> Result<()> {
        let (start, end) = (self.state.time(), end_of(self.state.steps));
        let cues_from = if self.state.steps == 0 { 0.0 } else { start.next_up() };
        self.start = start;
        self.state.set_before.clone_from(self.state.script.layer());
        self.state.books.values_mut().for_each(|book| book.turning.land(start));
        self.forget_overridden_drags();

        // A fault in the hand must not stop the clock.
        let handled = inputs
            .into_iter()
            .try_for_each(|input| self.take_input(input))
            .and_then(|()| self.move_hand());
        for cue in self.project.script.cues(&self.state.script, cues_from, end.next_up()) {
            self.cue(&cue);
        }
        self.announce_turns();
        self.announce_idleness(start, end);

        self.state.steps += 1;
        self.start = end;
        self.call(|script, call| script.update(call, STEP));
        if self
            .project
            .objects
            .iter()
            .any(|object| object.params().any(|(_, param)| param.is_derived()))
        {
            self.state.derived = derived::stepped(&self.moment());
        }
        handled
    }

    pub fn moment(&self) -> Moment<'_> {
        Moment::new(self.project, self.state, self.tweaks, [self.start; 2])
    }

    pub fn timing(&self, object: &Object) -> Timing<'a> {
        let moment = self.moment();
        let feel = match object.volume() {
            Some(_) => scene::Book::read(&moment.values(), object.section, None).feel,
            None => scene::Sheet::read(&moment.values(), object.section, None).feel,
        };
        let [turn, settle, lag] =
            [feel.turn_time, feel.settle_time, feel.drag_ease].map(|it| it.max(0.0));
        Timing {
            curve: &self.project.script.turn_curves(object.section).progress,
            turn,
            settle,
            lag,
        }
    }

    pub fn turning(&mut self, book: &Object) -> &mut Turning {
        &mut self.state.books.get_mut(&book.section).expect("every book has a state").turning
    }

    /// Calls into the script, and acts on what it asked for. A fault becomes a notice.
    pub fn call<T>(&mut self, run: impl FnOnce(&Script, &mut Call) -> Result<T>) -> Option<T> {
        let facts = self.state.facts(self.project);
        let drags =
            if self.state.sheets.is_empty() { None } else { Some(Arc::new(self.moment().drags)) };
        let above: Vec<_> = [self.tweaks.clone()].into_iter().chain(drags).collect();
        let mut call =
            Call::new(self.start, &mut self.state.script, &facts, &self.project.written, &above);
        let answer = run(&self.project.script, &mut call);
        let Call { cues, printed, .. } = call;
        self.notices.extend(printed.into_iter().map(Notice::Printed));
        cues.iter().for_each(|cue| self.cue(cue));
        answer.map_err(|fault| self.notices.push(Notice::Fault(fault))).ok()
    }

    /// Returns whether a handler consumed the event.
    pub fn tell(&mut self, event: &Event) -> bool {
        self.call(|script, call| script.handle(call, event)) == Some(true)
    }

    pub fn cue(&mut self, cue: &Cue) {
        let Some((object, volume)) =
            self.project.object(cue.book).and_then(|it| Some((it, it.volume()?)))
        else {
            return;
        };
        let (leaves, timing) = (&volume.leaves, self.timing(object));
        let turning = self.turning(object);
        if turning.flights().any(|flight| flight.swing.grip == Grip::Hand) {
            return;
        }
        let goal = match cue.action {
            Action::Turn { leaves } => turning.goal().saturating_add_signed(leaves as isize),
            Action::GoTo { page } => leaves.turned_at(page.saturating_sub(1) as usize),
            Action::Open if leaves.is_one_sided() => turning.goal().max(1),
            Action::Open => turning.goal().min(leaves.count() - 1).max(1),
            Action::Close { at_back } => usize::from(at_back) * leaves.count(),
        };
        turning.go_to(goal, leaves, [cue.at, cue.seconds], cue.easing.as_ref(), timing);
        self.state.books.entry(cue.book).and_modify(|book| book.is_cued = true);
    }

    /// A sheet stays as a visitor left it, until a file, a slider or the script moves it.
    fn forget_overridden_drags(&mut self) {
        if self.state.sheets.is_empty() {
            return;
        }
        let moment = self.moment();
        let overridden = self.state.sheets.iter().filter(|((section, instance), moved)| {
            let beneath = self
                .project
                .object(*section)
                .map(|object| Handles::of(object).beneath(&moment, *instance));
            moved.swing.grip == Grip::Free && beneath.as_ref() != Some(&moved.beneath)
        });
        for sheet in overridden.map(|(sheet, _)| *sheet).collect::<Vec<_>>() {
            self.state.sheets.remove(&sheet);
        }
    }

    fn announce_turns(&mut self) {
        for (object, volume) in self.project.books() {
            let page = |turned| volume.leaves.page_at(turned) as u32 + 1;
            let Some(state) = self.state.books.get_mut(&object.section) else { continue };
            let (book, turning) = (object.section, &state.turning);
            let (from, goal) =
                (std::mem::replace(&mut state.announced, turning.goal()), turning.goal());
            let mut events = Vec::new();
            // A turn that is reversed in the air never ends. One that is undone as it lands does.
            let has_landed = turning.flights().all(|flight| flight.swing.is_turn());
            let is_reversed = |forward: bool| goal != from && forward != (goal > from);
            state.under_way.retain(|(_, forward)| has_landed || !is_reversed(*forward));
            while let Some((reached, _)) = state.under_way.pop_front_if(|(goal, forward)| {
                is_reversed(*forward) || turning.has_reached(*goal, *forward)
            }) {
                events.push(Event::TurnEnded { book, page: page(reached) });
            }
            if goal != from {
                state.lost_page = None;
                state.under_way.push_back((goal, goal > from));
                events.push(Event::TurnStarted { book, from: page(from), to: page(goal) });
            }
            events.iter().for_each(|event| _ = self.tell(event));
        }
    }

    fn announce_idleness(&mut self, start: f64, end: f64) {
        if self.state.hand.is_pressed() {
            self.state.hand.touched = start;
        }
        let [before, seconds] =
            [start, end].map(|time| (time - self.state.hand.touched + 1e-6).floor());
        if seconds > before {
            self.tell(&Event::Idle { seconds });
        }
    }
}
