//! One project, running: its state, its history and its tweaks.

use std::{collections::BTreeMap, sync::Arc};

use glam::{DVec3, UVec2};

use super::{
    Gesture, Input, Notice, View,
    derived::Derived,
    history::History,
    moment::Moment,
    project::{Object, Project},
    state::{BookState, State, end_of, step_at, written_page},
    step::Stepper,
    tessellation::Tessellation,
};
use crate::{
    book::Grip,
    diagnostic::Result,
    frame::Frame,
    param::{Layer, Slot, Value},
    render::Renderer,
    scene::{self, Keys, TableKind},
    script::{self, Cue},
};

#[derive(Clone)]
pub struct Playback {
    pub project: Arc<Project>,
    pub state: State,
    pub notices: Vec<Notice>,
    tweaks: Arc<Layer>,
    history: History,
    /// The pages that a replayed gesture starts from.
    opening: BTreeMap<String, u32>,
    insets: Vec<Playback>,
    tessellation: Tessellation,
}

impl Playback {
    pub fn new(project: Arc<Project>) -> Self {
        let state = State::new(&project);
        Self {
            insets: project.insets.iter().map(|(_, inset)| Self::new(inset.clone())).collect(),
            notices: printed(&project),
            history: History::new(state.clone(), []),
            tweaks: Arc::default(),
            opening: BTreeMap::new(),
            tessellation: Tessellation::default(),
            project,
            state,
        }
    }

    pub fn moment(&self, time: f64) -> Moment<'_> {
        Moment::new(&self.project, &self.state, &self.tweaks, [time; 2])
    }

    /// Steps, from a checkpoint if that is nearer, until the state covers `time`.
    pub fn seek(&mut self, time: f64, renderer: &mut Renderer) -> Result<()> {
        let steps = step_at(time) + 1;
        if self.history.base.steps > steps {
            self.history = History::new(self.initial_state(), []);
        }
        let checkpoint = self.history.before(steps);
        if self.state.steps > steps || checkpoint.steps > self.state.steps {
            self.state = checkpoint.clone();
        }
        while self.state.steps < steps {
            let step = self.state.steps;
            let inputs =
                self.history.since(step).take_while(|(at, _)| *at == step).map(|(_, input)| input);
            let mut stepper = Stepper {
                project: &self.project,
                tweaks: &self.tweaks,
                state: &mut self.state,
                renderer,
                notices: &mut self.notices,
                start: 0.0,
            };
            stepper.step(inputs)?;
            self.history.passed(&self.state);
            // Steps in which nothing can happen are left out, up to a little before the next that matters.
            let next = self.next_event(end_of(step)).map_or(steps, |time| step_at(time).min(steps));
            self.state.steps = self.state.steps.max(next.saturating_sub(2));
        }
        Ok(())
    }

    /// The picture at `time`. When `live`, a drag is shown as the pointer has it now.
    pub fn frame(
        &mut self,
        time: f64,
        view: View,
        live: bool,
        renderer: &mut Renderer,
    ) -> Result<Frame> {
        self.seek(time, renderer)?;
        let preview = if live { self.preview(renderer)? } else { None };
        let state = preview.as_ref().unwrap_or(&self.state);
        let hand_time = if live { f64::MAX } else { time };
        let composed =
            Moment::new(&self.project, state, &self.tweaks, [time, hand_time]).frame(view);
        self.completed(composed, time, renderer)
    }

    /// The picture at `time`, with an object's next turn held still at `phase`.
    pub fn frame_of_turn(
        &mut self,
        (object, phase): (&Object, f64),
        time: f64,
        view: View,
        renderer: &mut Renderer,
    ) -> Result<Frame> {
        let (state, tweaks) = self.moment(time).holding(object, phase, self.tweaks().clone());
        let composed = Moment::new(&self.project, &state, &tweaks, [time; 2]).frame(view);
        self.completed(composed, time, renderer)
    }

    fn completed(
        &mut self,
        (mut frame, shown): (Frame, Vec<(usize, UVec2)>),
        time: f64,
        renderer: &mut Renderer,
    ) -> Result<Frame> {
        for stage in &mut frame.stages {
            self.tessellation.refine(stage, renderer)?;
        }
        for (index, size) in shown {
            let inset = &mut self.insets[index];
            frame.insets.push(inset.frame(time, View::of_size(size), false, renderer)?);
            self.notices.append(&mut inset.notices);
        }
        Ok(frame)
    }

    /// The state with a move that has come in since the last step, for screens faster than the steps.
    fn preview(&self, renderer: &mut Renderer) -> Result<Option<State>> {
        let mut pending = self.history.since(self.state.steps).map(|(_, input)| input);
        let (Some(input @ Input::Move(_)), None, true) =
            (pending.next(), pending.next(), self.state.hand.is_holding())
        else {
            return Ok(None);
        };
        let (mut state, start) = (self.state.clone(), self.state.time());
        let mut stepper = Stepper {
            project: &self.project,
            tweaks: &self.tweaks,
            state: &mut state,
            renderer,
            notices: &mut Vec::new(),
            start,
        };
        stepper.take_input(input)?;
        stepper.drag()?;
        Ok(Some(state))
    }

    /// Acts in the next step, and replaces whatever was logged after it.
    pub fn input(&mut self, input: Input) {
        self.history.record(self.state.steps, input);
    }

    /// The view that input for the next step is taken in.
    pub fn view(&self) -> View {
        let pending =
            self.history.since(self.state.steps).take_while(|(step, _)| *step == self.state.steps);
        let views =
            pending.filter_map(
                |(_, input)| if let Input::View(view) = input { Some(*view) } else { None },
            );
        views.last().unwrap_or(self.state.hand.view)
    }

    /// Whether the playhead is behind input that has been logged.
    pub fn is_replaying(&self) -> bool {
        self.history.since(self.state.steps + 1).next().is_some()
    }

    /// Starts again from 0, with a gesture as all the input.
    pub fn replay(&mut self, gesture: &Gesture) {
        self.opening.clone_from(&gesture.pages);
        self.state = self.initial_state();
        let log = gesture.events.iter().map(|(time, input)| (step_at(*time) + 1, input.clone()));
        self.history = History::new(self.state.clone(), log);
    }

    /// The gesture that starts here, with no events yet, and the step to [`Self::finish_gesture`] it from.
    pub fn start_gesture(&self) -> (Gesture, u64) {
        let pages =
            self.project.books().map(|(book, _)| (book.name.clone(), self.state.page(book)));
        (
            Gesture::new(pages.collect(), vec![(0.0, Input::View(self.state.hand.view))]),
            self.state.steps,
        )
    }

    pub fn finish_gesture(&self, (mut gesture, first): (Gesture, u64)) -> Gesture {
        gesture.events.extend(
            self.history.since(first).map(|(step, input)| (end_of(step - first), input.clone())),
        );
        gesture
    }

    /// All that is logged, as a gesture that leads another runtime to the same moment.
    pub fn input_so_far(&self) -> Gesture {
        let base = &self.history.base;
        let pages = self.project.books().map(|(book, _)| (book.name.clone(), base.page(book)));
        let log =
            self.history.since(0).map(|(step, it)| (end_of(step.saturating_sub(1)), it.clone()));
        Gesture::new(
            pages.collect(),
            [(0.0, Input::View(base.hand.view))].into_iter().chain(log).collect(),
        )
    }

    fn initial_state(&self) -> State {
        let mut state = State::new(&self.project);
        for (book, volume) in self.project.books() {
            if let Some(page) = self.opening.get(&book.name) {
                state.books.insert(book.section, BookState::open_at(volume, *page));
            }
        }
        state
    }

    pub fn tweaks(&self) -> &Layer {
        &self.tweaks
    }

    /// `None` gives the value back to the files and the script.
    pub fn tweak(&mut self, slot: Slot, value: Option<Value>, renderer: &mut Renderer) {
        let tweaks = Arc::make_mut(&mut self.tweaks);
        match value {
            Some(value) => tweaks.insert(slot, value),
            None => tweaks.remove(&slot),
        };
        self.history.forget_checkpoints();
        if self.project.records(slot) {
            self.record_again(renderer);
        }
    }

    fn record_again(&mut self, renderer: &mut Renderer) {
        match self.project.recorded_with(&self.tweaks) {
            Ok(project) => self.adopt(Arc::new(project), renderer),
            Err(fault) => self.notices.push(Notice::Fault(fault)),
        }
    }

    /// Goes on with another version of the project. What survives is matched by name.
    pub fn swap(&mut self, new: Arc<Project>, renderer: &mut Renderer) {
        let old = self.project.clone();
        // Changing a value in a file clears its tweak.
        let kept = self.tweaks.iter().filter_map(|(slot, value)| {
            let same = new.catalog.same_as(&old.catalog, *slot)?;
            let written =
                |project: &Project, slot| project.written_values().in_force(slot).0.clone();
            (written(&old, *slot) == written(&new, same)).then(|| (same, value.clone()))
        });
        self.tweaks = Arc::new(kept.collect());

        let mut insets =
            std::mem::take(&mut self.insets).into_iter().zip(&old.insets).collect::<Vec<_>>();
        for (path, project) in &new.insets {
            let mut inset = match insets.iter().position(|(_, (known, _))| known == path) {
                Some(index) => insets.swap_remove(index).0,
                None => Self::new(project.clone()),
            };
            inset.swap(project.clone(), renderer);
            self.insets.push(inset);
        }
        if !Arc::ptr_eq(&old.recording, &new.recording) {
            self.notices.extend(printed(&new));
        }
        self.adopt(new, renderer);
        if self.tweaks.keys().any(|slot| self.project.records(*slot)) {
            self.record_again(renderer);
        }
    }

    fn adopt(&mut self, new: Arc<Project>, renderer: &mut Renderer) {
        let old = std::mem::replace(&mut self.project, new);
        self.state = if self.state.steps == 0 {
            self.initial_state()
        } else {
            self.state.carried(&old, &self.project)
        };
        self.history.forget_checkpoints();
        self.history.base = match self.history.base.steps {
            0 => self.initial_state(),
            _ => self.history.base.carried(&old, &self.project),
        };
        if !Arc::ptr_eq(&old.script, &self.project.script) {
            self.follow_new_timeline(&old, renderer);
        }
    }

    /// A book that only the timeline has turned is put where the new timeline has it by now.
    fn follow_new_timeline(&mut self, old: &Project, renderer: &mut Renderer) {
        let (project, start) = (self.project.clone(), self.state.time());
        let so_far = |project: &Project, name: &str| -> Vec<Cue> {
            let cues =
                project.script.cues(&script::State::default(), 0.0, start.next_up()).into_iter();
            cues.filter(|cue| project.catalog.find(name) == Some(cue.book)).collect()
        };
        for (book, volume) in project.books() {
            let cues = so_far(&project, &book.name);
            let before =
                so_far(old, &book.name).into_iter().map(|cue| Cue { book: book.section, ..cue });
            if self.state.script.was_interrupted(book.section) || before.eq(cues.iter().cloned()) {
                continue;
            }
            self.state
                .books
                .insert(book.section, BookState::open_at(volume, written_page(&project, book)));
            let mut stepper = Stepper {
                project: &project,
                tweaks: &self.tweaks,
                state: &mut self.state,
                renderer,
                notices: &mut self.notices,
                start,
            };
            for cue in &cues {
                stepper.turning(book).land(cue.at);
                stepper.cue(cue);
            }
        }
    }

    /// The next time from `time` on when the picture may change by itself, if ever.
    pub fn next_activity(&self, time: f64) -> Option<f64> {
        let camera =
            scene::Camera::read(&self.moment(time).values(), TableKind::Camera.section(), None);
        let is_flowing = camera.velocity != DVec3::ZERO
            || self.state.derived.values().flatten().any(Derived::is_growing)
            || self.project.objects.iter().any(|object| object.shader.reads_time());
        let insets = self.insets.iter().filter_map(|inset| inset.next_activity(time));
        is_flowing
            .then_some(time)
            .into_iter()
            .chain(self.next_event(time))
            .chain(insets)
            .min_by(f64::total_cmp)
    }

    /// The next time from `time` on when a step may change the state.
    fn next_event(&self, time: f64) -> Option<f64> {
        let (state, script) = (&self.state, &self.project.script);
        let flights = state
            .books
            .values()
            .flat_map(|book| book.turning.flights().map(|flight| &flight.swing));
        let is_landing = flights.clone().any(|swing| swing.grip == Grip::Free)
            || state.books.values().any(|book| book.announced.1);
        let is_moving = is_landing
            || flights
                .chain(state.sheets.values().map(|moved| &moved.swing))
                .any(|swing| swing.end() > time)
            || state.hand.is_pressed()
            || state.set_before != *state.script.layer()
            || state.derived.values().flatten().any(|derived| !derived.is_steady());
        let input =
            self.history.since(state.steps).next().map(|(step, _)| end_of(step.saturating_sub(1)));
        let idle = script
            .handles_idle(&state.script)
            .then(|| state.hand.touched + (time - state.hand.touched).floor() + 1.0);
        let own =
            [is_moving.then_some(time), input, idle, script.next_activity(&state.script, time)];
        own.into_iter().flatten().min_by(f64::total_cmp)
    }
}

fn printed(project: &Project) -> Vec<Notice> {
    project.script.printed().iter().cloned().map(Notice::Printed).collect()
}
