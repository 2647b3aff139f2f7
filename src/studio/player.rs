//! Runs a scene against the wall clock, and draws it only when something has changed.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use glam::UVec2;

use super::{Mode, messages::Messages, orbit::Orbit};
use crate::{
    diagnostic::Result,
    output,
    render::Patience,
    runtime::{Gesture, Input, Notice, Request, Runtime, STEP, View},
    source,
};

/// Even a still scene takes its steps this often, so that waking never has far to catch up.
const LONGEST_SLEEP: f64 = 5.0;
/// On a kiosk, a zoom that nobody has touched for this long is undone.
const ZOOM_PATIENCE: f64 = 45.0;

pub struct Player {
    pub runtime: Runtime,
    pub time: f64,
    pub is_playing: bool,
    /// Seconds of the scene for each second of the clock.
    pub speed: f64,
    pub orbit: Orbit,
    pub messages: Messages,
    /// The length of the gesture that is looping.
    pub looping: Option<f64>,
    recording: Option<(Gesture, u64)>,
    folder: PathBuf,
    mode: Mode,
    view: View,
    inputs: Vec<Input>,
    /// When the last frame began, and how long it took.
    last_frame: (Instant, Duration),
    /// When the picture is next out of date, on the scene's clock.
    due: Option<f64>,
    /// The clock stands while a page is missing, so that no turn ever shows a blank one.
    is_held: bool,
}

impl Player {
    pub fn new(runtime: Runtime, request: &Request, gesture: Option<Gesture>, mode: Mode) -> Self {
        let is_project =
            crate::scene::is_scene_file(&request.input) && !source::is_builtin(&request.input);
        let mut player = Self {
            time: 0.0,
            is_playing: true,
            speed: 1.0,
            orbit: Orbit::new(mode == Mode::Studio),
            messages: Messages::default(),
            looping: None,
            recording: None,
            folder: if is_project {
                source::folder_of(&request.input).to_owned()
            } else {
                PathBuf::new()
            },
            view: View::default(),
            inputs: Vec::new(),
            last_frame: (Instant::now(), Duration::ZERO),
            due: Some(0.0),
            is_held: true,
            runtime,
            mode,
        };
        player.messages.loaded(player.runtime.error.clone());
        gesture.inspect(|gesture| player.start_loop(gesture));
        player
    }

    pub fn invalidate(&mut self) {
        self.due = Some(f64::MIN);
    }

    pub fn input(&mut self, input: Input) {
        if matches!(input, Input::Press(_) | Input::GoTo { .. })
            || matches!(&input, Input::Key(key) if self.turns_pages(key))
        {
            (self.is_playing, self.looping) = (true, None);
        } else if !self.is_playing
            || self.looping.is_some()
            || (self.inputs.is_empty() && self.runtime.playback.is_replaying())
        {
            // A pointer that only passes by must not cut a replay short.
            return;
        }
        if !matches!(input, Input::Move(_)) {
            self.invalidate();
        }
        self.inputs.push(input);
    }

    fn turns_pages(&self, key: &str) -> bool {
        ["Left", "Right", "Up", "Down", "PageUp", "PageDown", "Home", "End"].contains(&key)
    }

    pub fn seek(&mut self, time: f64) {
        self.time = time.max(0.0);
        self.invalidate();
    }

    pub fn view(&self) -> View {
        self.view
    }

    /// Takes in saves and input, moves the clock on, and draws.
    pub fn advance(&mut self, size: UVec2, scale: f32) {
        let began = Instant::now();
        if self.runtime.reload() {
            self.messages.loaded(self.runtime.error.clone());
            self.invalidate();
        }
        let is_running = self.is_playing && !self.is_held;
        let elapsed =
            if is_running { (began - self.last_frame.0).as_secs_f64() * self.speed } else { 0.0 };
        self.time += elapsed;
        if self.looping.is_some_and(|length| self.time > length) {
            self.seek(0.0);
        }
        if self.mode != Mode::Studio
            && self.time - self.runtime.playback.state.hand.touched > ZOOM_PATIENCE
            && self.inputs.is_empty()
        {
            self.orbit.reset();
        }
        let view = View { size: size.into(), scale, orbit: self.orbit.points() };
        if std::mem::replace(&mut self.view, view) != view {
            self.invalidate();
        }
        let drawn = self.step_and_draw(elapsed.min(self.last_frame.1.as_secs_f64()));
        self.messages
            .drawn(drawn.err().into_iter().chain(self.runtime.renderer.faults()).collect());
        for notice in std::mem::take(&mut self.runtime.playback.notices) {
            match notice {
                Notice::Fault(fault) => self.messages.fault(fault),
                Notice::Printed(line) => self.messages.print(line),
                Notice::Link(url)
                    if self.mode == Mode::Studio
                        && !self.runtime.playback.is_replaying()
                        && self.looping.is_none() =>
                {
                    _ = open::that_detached(url)
                }
                Notice::Link(_) => {}
            }
        }
        self.last_frame = (began, began.elapsed());
    }

    /// Input that came in during a slow frame arrives all at once. It is spread over that frame's
    /// `seconds` again, or every drag would be a flick.
    fn step_and_draw(&mut self, seconds: f64) -> Result<()> {
        let due = self.due.take();
        let count = self.inputs.len() as f64;
        for (number, input) in (1..).zip(std::mem::take(&mut self.inputs)) {
            let time = self.time - STEP - seconds * (1.0 - f64::from(number) / count);
            if time > self.runtime.playback.state.time() {
                self.runtime.seek(time)?;
            }
            if self.runtime.playback.view() != self.view {
                self.runtime.playback.input(Input::View(self.view));
            }
            self.runtime.playback.input(input);
        }
        self.runtime.seek(self.time)?;
        let next = self.runtime.playback.next_activity(self.time);
        if due.into_iter().chain(next).any(|due| due <= self.time + STEP) {
            self.is_held = !self.runtime.draw(self.time, self.view, Patience::Live)?;
        }
        self.due = next.filter(|_| self.is_playing);
        Ok(())
    }

    pub fn next_frame(&self) -> Instant {
        let due =
            self.due.into_iter().chain(self.looping).filter(|_| self.is_playing && !self.is_held);
        let wait = due.map(|due| (due - self.time) / self.speed).fold(LONGEST_SLEEP, f64::min);
        self.last_frame.0 + Duration::from_secs_f64(wait.max(0.0))
    }

    pub fn is_recording(&self) -> bool {
        self.recording.is_some()
    }

    pub fn start_recording(&mut self) {
        (self.is_playing, self.looping) = (true, None);
        self.runtime.playback.input(Input::View(self.view));
        self.recording = Some(self.runtime.playback.start_gesture());
    }

    /// Saves the gesture under a new name beside the scene, and loops it.
    pub fn finish_recording(&mut self) {
        let Some(recording) = self.recording.take() else { return };
        let gesture = self.runtime.playback.finish_gesture(recording);
        let mut names = (1..).map(|number| self.folder.join(format!("gesture-{number}.json")));
        let path = names.find(|path| !path.exists()).unwrap_or_default();
        match output::write(&path, |file| file.write_all(gesture.to_json().as_bytes())) {
            Ok(()) => self.messages.print(format!("saved {}", path.display())),
            Err(fault) => self.messages.fault(fault),
        }
        self.start_loop(&gesture);
    }

    fn start_loop(&mut self, gesture: &Gesture) {
        self.runtime.playback.replay(gesture);
        self.looping = Some(gesture.length());
        self.inputs.clear();
        self.seek(0.0);
    }
}
