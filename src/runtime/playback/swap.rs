//! Going on with other values, or with another version of the project.

use std::sync::Arc;

use super::{Playback, printed};
use crate::{
    param::{Layer, Slot, Value},
    render::Renderer,
    runtime::{
        Notice,
        project::Project,
        state::{BookState, written_page},
        step::Stepper,
    },
    script::{self, Cue},
};

impl Playback {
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
}
