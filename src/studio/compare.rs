//! Version A, pinned beside the one being edited.

use serde::{Deserialize, Serialize};

use super::player::Player;
use crate::{
    diagnostic::Result,
    render::{Patience, Renderer},
    runtime::{Playback, View},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Split {
    SideBySide,
    Wipe,
}

/// It gets the same input on the same clock, but no reload and no tweak.
pub struct Pinned {
    pub playback: Playback,
    pub renderer: Renderer,
}

impl Player {
    pub fn pin(&mut self) {
        let renderer = self.runtime.another_renderer();
        self.runtime.pinned = Some(self.runtime.playback.project.clone());
        self.pinned = Some(Pinned { playback: self.runtime.playback.clone(), renderer });
        self.invalidate();
    }

    pub fn unpin(&mut self) {
        (self.pinned, self.runtime.pinned) = (None, None);
    }
}

impl Pinned {
    /// Returns whether it could, as [`Renderer::draw`] does.
    pub fn draw(&mut self, time: f64, view: View) -> Result<bool> {
        let frame = self.playback.frame(time, view, true, &mut self.renderer)?;
        // The user hears from the version being edited.
        self.playback.notices.clear();
        self.renderer.draw(&frame, Patience::Live)
    }
}
