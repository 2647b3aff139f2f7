//! Recording a gesture, and looping it.

use std::path::PathBuf;

use super::player::Player;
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

    pub fn finish_recording(&mut self) -> Result<()> {
        let Some(recording) = self.recording.take() else { return Ok(()) };
        self.loop_gesture(self.runtime.playback.finish_gesture(recording));
        self.save_gesture()
    }

    /// The last one, under a new name beside the scene.
    pub(super) fn save_gesture(&mut self) -> Result<()> {
        let Some(gesture) = &self.gesture else { return Ok(()) };
        let path = output::free_name(&self.folder(), "gesture", ".json");
        output::write(&path, |file| file.write_all(gesture.to_json().as_bytes()))?;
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
