//! The stretch of a scene that a file shows, and the frames in it.

use crate::{
    diagnostic::Result,
    frame::{Frame, Stage},
    param::{Slot, Value},
    runtime::{Gesture, Object, Project, Runtime, STEP, View},
    scene::{self, Keys, TableKind},
};

pub struct Take {
    pub length: f64,
    /// Whether it turns each page once, for want of a timeline.
    is_one_turn: bool,
}

impl Take {
    /// Starts the scene again. The length defaults to the script's or the gesture's.
    pub fn start(runtime: &mut Runtime, gesture: Option<&Gesture>, length: Option<f64>) -> Self {
        runtime.playback.replay(gesture.unwrap_or(&Gesture::default()));
        let own = runtime.project().script.duration().max(gesture.map_or(0.0, Gesture::length));
        Self { length: length.unwrap_or(own), is_one_turn: false }
    }

    /// Where there is no timeline, every `progress` goes from 0 to 1, along the script's curves.
    pub fn start_or_turn(
        runtime: &mut Runtime,
        gesture: Option<&Gesture>,
        length: Option<f64>,
    ) -> Self {
        let take = Self::start(runtime, gesture, length);
        if take.length > 0.0 || length.is_some() {
            return take;
        }
        let project = runtime.project();
        let times = turning(project).map(|(object, _)| turn_time(project, object));
        Self { length: times.fold(0.0, f64::max), is_one_turn: true }
    }

    /// How many frames start before its end.
    pub fn frames_at(&self, fps: f64) -> u64 {
        (self.length * fps - 1e-6).ceil() as u64
    }

    pub fn frame(&self, runtime: &mut Runtime, time: f64, view: View) -> Result<Frame> {
        if self.is_one_turn {
            // Each step sees its own pose, so that a shader's rates are those of a real turn.
            let steps = (runtime.playback.state.steps..).map(|step| step as f64 * STEP);
            for step in steps.take_while(|step| *step < time + STEP - 1e-6) {
                pose(runtime, step);
                runtime.seek(step)?;
            }
            pose(runtime, time);
        }
        runtime.frame(time, view)
    }

    /// All but what lies on the screen, at the size that the scene asks to be rendered at.
    pub fn world(&self, runtime: &mut Runtime, time: f64) -> Result<Stage> {
        let view = View::of_size(render_table(runtime.project()).size);
        Ok(self.frame(runtime, time, view)?.stages.swap_remove(0))
    }
}

pub fn render_table(project: &Project) -> scene::Render {
    scene::Render::read(&project.written_values(), TableKind::Render.section(), None)
}

/// Seconds that a turn of an object takes.
pub fn turn_time(project: &Project, object: &Object) -> f64 {
    let slot = project.catalog.resolve(&format!("{}.turn_time", object.name)).ok();
    let own = slot.and_then(|slot| project.written_values().get(slot).number());
    own.unwrap_or(1.0).max(STEP)
}

/// The objects that have a `progress`, each with its slot.
fn turning(project: &Project) -> impl Iterator<Item = (&Object, Slot)> {
    project.objects.iter().filter_map(|it| Some((it, it.slot(None, it.progress_key()?))))
}

fn pose(runtime: &mut Runtime, time: f64) {
    let project = runtime.playback.project.clone();
    for (object, progress) in turning(&project) {
        let curves = project.script.turn_curves(object.section);
        let phase = time / turn_time(&project, object);
        let others =
            curves.params.iter().map(|(key, curve)| (Slot { key: *key, ..progress }, curve));
        for (slot, curve) in others.chain([(progress, &curves.progress)]) {
            runtime.tweak(slot, Some(Value::Number(curve.at(phase))));
        }
    }
}
