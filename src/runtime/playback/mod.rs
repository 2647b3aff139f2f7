//! One project, running: its state, its history and its tweaks.

mod activity;
mod log;
mod swap;

use std::{collections::BTreeMap, sync::Arc};

use glam::UVec2;

use super::{
    Input, Notice, View,
    history::History,
    moment::Moment,
    project::{Object, Project},
    state::{BookState, State, end_of, step_at},
    step::Stepper,
    tessellation::Tessellation,
};
use crate::{diagnostic::Result, frame::Frame, param::Layer, render::Renderer};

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
        // Also while they do not show, so that none has far to catch up when it does.
        for inset in &mut self.insets {
            inset.seek(time, renderer)?;
            self.notices.append(&mut inset.notices);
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
            frame.insets.push(self.insets[index].frame(
                time,
                View::of_size(size),
                false,
                renderer,
            )?);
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

    fn initial_state(&self) -> State {
        let mut state = State::new(&self.project);
        for (book, volume) in self.project.books() {
            if let Some(page) = self.opening.get(&book.name) {
                state.books.insert(book.section, BookState::open_at(volume, *page));
            }
        }
        state
    }
}

fn printed(project: &Project) -> Vec<Notice> {
    project.script.printed().iter().cloned().map(Notice::Printed).collect()
}
