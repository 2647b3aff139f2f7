//! Recording a gesture, and looping it.

use std::path::PathBuf;

use super::{keep::free_name, player::Player};
use crate::{
    diagnostic::Result,
    output,
    runtime::{Gesture, Input},
};

impl Player {
    pub fn is_recording(&self) -> bool {
        self.recording.is_some()
    }

    pub fn start_recording(&mut self) {
        (self.is_playing, self.looping) = (true, None);
        let view = self.view();
        self.playbacks().for_each(|(playback, _)| playback.input(Input::View(view)));
        self.recording = Some(self.runtime.playback.start_gesture());
    }

    /// Loops the gesture, and saves it under a new name beside the scene.
    pub fn finish_recording(&mut self) -> Result<()> {
        let Some(recording) = self.recording.take() else { return Ok(()) };
        let gesture = self.runtime.playback.finish_gesture(recording);
        let (path, text) = (free_name(&self.folder(), "gesture", ".json"), gesture.to_json());
        self.loop_gesture(gesture);
        output::write(&path, |file| file.write_all(text.as_bytes()))?;
        self.messages.print(format!("saved {}", path.display()));
        Ok(())
    }

    pub fn loop_gesture(&mut self, gesture: Gesture) {
        self.playbacks().for_each(|(playback, _)| playback.replay(&gesture));
        self.start_loop(0.0..gesture.length());
        self.gesture = Some(gesture);
    }

    pub fn saved_gestures(&self) -> Vec<PathBuf> {
        let names =
            self.files_nearby(&["json"]).into_iter().filter(|name| name.starts_with("gesture"));
        names.map(|name| self.folder().join(name)).collect()
    }
}
