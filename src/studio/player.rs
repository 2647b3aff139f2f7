//! Runs a scene against the wall clock, and draws it only when something has changed.

use std::{
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use glam::{UVec2, Vec2};

use super::{
    Mode, compare::Pinned, messages::Messages, orbit::Orbit, outage::Outage, trace::Trace,
    tweaks::Tweaks,
};
use crate::{
    diagnostic::Result,
    remote::{Playhead, Remote},
    render::{Patience, Renderer},
    runtime::{Gesture, Input, Notice, Playback, Project, Request, Runtime, STEP, View},
    source::{self, Files},
};

/// Of a longer jump, only this many seconds at the end are traced.
const TRACED: f64 = 10.0;
/// Even a still scene takes its steps this often, so that waking never has far to catch up.
const LONGEST_SLEEP: f64 = 5.0;
/// How soon it asks again what the shaders of the last frame did.
const NEWS_WAIT: f64 = 0.1;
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
    pub tweaks: Tweaks,
    pub pinned: Option<Pinned>,
    pub trace: Trace,
    pub looping: Option<Range<f64>>,
    /// The last one that was recorded or looped.
    pub gesture: Option<Gesture>,
    /// How long the last picture took to step, compose and submit.
    pub frame_time: Duration,
    /// The step in which a press of the user's acts, and its pixel, until the selection has followed it.
    pub press: Option<(u64, Vec2)>,
    pub(super) recording: Option<(Gesture, u64)>,
    pub(super) outage: Option<Outage>,
    pub(super) remote: Remote,
    mode: Mode,
    view: View,
    inputs: Vec<Input>,
    /// When the last frame began, and how long it took.
    last_frame: (Instant, Duration),
    /// When the picture is next out of date, on the scene's clock.
    due: Option<f64>,
    /// The clock stands while a page is missing, so that no turn ever shows a blank one.
    is_held: bool,
    /// Whether the user has let go of the button since the playhead last jumped.
    has_clicked: bool,
}

impl Player {
    pub fn new(runtime: Runtime, request: Request, mode: Mode) -> Self {
        let mut messages = Messages::default();
        messages.loaded(&runtime);
        Self {
            time: 0.0,
            is_playing: true,
            speed: 1.0,
            orbit: Orbit::new(mode == Mode::Studio),
            tweaks: Tweaks::new(request),
            pinned: None,
            trace: Trace::default(),
            looping: None,
            gesture: None,
            frame_time: Duration::ZERO,
            press: None,
            recording: None,
            remote: Remote::default(),
            outage: None,
            view: View::default(),
            inputs: Vec::new(),
            last_frame: (Instant::now(), Duration::ZERO),
            due: Some(0.0),
            is_held: true,
            has_clicked: false,
            messages,
            runtime,
            mode,
        }
    }

    /// Where gestures, screenshots and renders go: beside the scene, or else the working folder.
    pub fn folder(&self) -> PathBuf {
        if self.is_project() {
            source::folder_of(&self.tweaks.request.input).into()
        } else {
            PathBuf::new()
        }
    }

    /// The names, in order, of the files in [`Self::folder`] that have one of these extensions.
    pub fn files_nearby(&self, extensions: &[&str]) -> Vec<String> {
        let files = Files::default().list(&Path::new(".").join(self.folder())).unwrap_or_default();
        let fitting = files.iter().filter(|file| source::has_extension(file, extensions));
        let mut names: Vec<String> =
            fitting.filter_map(|file| Some(file.file_name()?.to_str()?.into())).collect();
        alphanumeric_sort::sort_str_slice(&mut names);
        names
    }

    /// Changes the tweaks, and shows the result.
    pub fn edit(&mut self, change: impl FnOnce(&mut Tweaks, &Project)) {
        change(&mut self.tweaks, self.runtime.project());
        self.tweaks.apply(&mut self.runtime);
        self.invalidate();
    }

    /// The version being edited, and the pinned one.
    pub(super) fn playbacks(&mut self) -> impl Iterator<Item = (&mut Playback, &mut Renderer)> {
        let pinned = self.pinned.as_mut().map(|it| (&mut it.playback, &mut it.renderer));
        [(&mut self.runtime.playback, &mut self.runtime.renderer)].into_iter().chain(pinned)
    }

    pub fn invalidate(&mut self) {
        self.due = Some(f64::MIN);
    }

    pub fn input(&mut self, input: Input) {
        if self.remote.follower.is_some() {
            return;
        }
        if matches!(input, Input::Press(_) | Input::GoTo { .. })
            || matches!(&input, Input::Key(key) if self.turns_pages(key))
        {
            self.set_playing(true);
            self.looping = None;
        } else if (!self.is_playing && !matches!(input, Input::Release))
            || self.looping.is_some()
            || (self.inputs.is_empty()
                && self.runtime.playback.is_replaying()
                && !matches!(input, Input::Message { .. }))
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
        (self.time, self.has_clicked) = (time.max(0.0), false);
        self.invalidate();
    }

    pub fn scrub(&mut self, time: f64) {
        self.is_playing = false;
        self.seek(time);
    }

    pub fn set_playing(&mut self, is_playing: bool) {
        if is_playing && !self.is_playing {
            // The pause does not count.
            self.last_frame.0 = Instant::now();
        }
        self.is_playing = is_playing;
        self.invalidate();
    }

    pub fn start_loop(&mut self, range: Range<f64>) {
        self.inputs.clear();
        self.seek(range.start);
        (self.looping, self.is_playing) = (Some(range), true);
        self.last_frame.0 = Instant::now();
    }

    pub fn view(&self) -> View {
        self.view
    }

    /// Takes in saves and input, moves the clock on, and draws. Returns whether it drew.
    pub fn advance(&mut self, size: UVec2, scale: f32) -> bool {
        let (began, before) = (Instant::now(), self.runtime.playback.project.clone());
        if self.runtime.reload() {
            self.messages.loaded(&self.runtime);
            // The save may have mended what the device could not bear.
            self.outage = None;
            self.invalidate();
        }
        if !Arc::ptr_eq(&before, &self.runtime.playback.project) {
            self.edit(Tweaks::reloaded);
        }
        let is_running = self.is_playing && !self.is_held;
        let elapsed =
            if is_running { (began - self.last_frame.0).as_secs_f64() * self.speed } else { 0.0 };
        self.time += elapsed;
        self.obey(began);
        if let Some(range) =
            self.looping.as_ref().filter(|range| is_running && self.time > range.end)
        {
            self.seek(range.start);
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
        // A click that is only replayed opens no link.
        self.has_clicked |= self.inputs.contains(&Input::Release);
        let seconds = elapsed.min(self.last_frame.1.as_secs_f64());
        let drawn = self.mend_device(began).and_then(|()| self.step_and_draw(seconds));
        let has_drawn = drawn == Ok(true);
        self.messages
            .drawn(drawn.err().into_iter().chain(self.runtime.renderer.faults()).collect());
        for notice in std::mem::take(&mut self.runtime.playback.notices) {
            match notice {
                Notice::Fault(fault) => self.messages.fault(fault),
                Notice::Printed(line) => self.messages.print(line),
                Notice::Link(url)
                    if self.mode == Mode::Studio && std::mem::take(&mut self.has_clicked) =>
                {
                    _ = open::that_detached(url)
                }
                Notice::Link(_) => {}
            }
        }
        let speed = if self.is_playing && !self.is_held { self.speed } else { 0.0 };
        self.remote.publish(&self.runtime.playback, Playhead { time: self.time, speed }, began);
        self.last_frame = (began, began.elapsed());
        if has_drawn {
            self.frame_time = self.last_frame.1;
        }
        has_drawn
    }

    /// Input that came in during a slow frame arrives all at once. It is spread over that frame's
    /// `seconds` again, or every drag would be a flick.
    fn step_and_draw(&mut self, seconds: f64) -> Result<bool> {
        let (due, view) = (self.due.take(), self.view);
        let count = self.inputs.len() as f64;
        for (number, input) in (1..).zip(std::mem::take(&mut self.inputs)) {
            let time = self.time - STEP - seconds * (1.0 - f64::from(number) / count);
            if time > self.runtime.playback.state.time() {
                self.step_to(time)?;
            }
            if let Input::Press(pixel) = input {
                self.press = Some((self.runtime.playback.state.steps, pixel.into()));
            }
            for (playback, _) in self.playbacks() {
                if playback.view() != view {
                    playback.input(Input::View(view));
                }
                playback.input(input.clone());
            }
        }
        let time = self.time;
        self.step_to(time)?;
        self.remote.follower.iter().for_each(|it| it.arrange(&mut self.runtime.playback));
        let next =
            self.playbacks().filter_map(|(it, _)| it.next_activity(time)).min_by(f64::total_cmp);
        let next = next.filter(|_| self.is_playing);
        let is_due = due.into_iter().chain(next).any(|due| due <= time + STEP);
        if is_due {
            let has_pinned =
                self.pinned.as_mut().map_or(Ok(true), |pinned| pinned.draw(time, view))?;
            self.is_held = !(self.runtime.draw(time, view, Patience::Live)? && has_pinned);
        }
        self.due = next;
        Ok(is_due && !self.is_held)
    }

    fn step_to(&mut self, time: f64) -> Result<()> {
        let mut reached = self.runtime.playback.state.time().max(time - TRACED);
        while self.is_playing
            && reached < time - 1e-6
            && let Some(next) =
                self.runtime.playback.next_activity(reached).filter(|it| *it <= time)
        {
            self.runtime.seek(next.max(reached + STEP / 2.0))?;
            self.trace.follow(&self.runtime.playback);
            reached = self.runtime.playback.state.time();
        }
        self.playbacks().try_for_each(|(playback, renderer)| playback.seek(time, renderer))
    }

    /// Seconds until the picture is out of date, if it will be.
    fn wait(&self) -> Option<f64> {
        if let Some(end) = self.paused_until(self.last_frame.0) {
            return Some((end - self.last_frame.0).as_secs_f64());
        }
        if self.runtime.renderer.gpu().is_lost() {
            return Some(0.0);
        }
        let due = self.due.into_iter().chain(self.looping.as_ref().map(|range| range.end));
        let due = due.filter(|_| self.is_playing && !self.is_held).min_by(f64::total_cmp);
        due.map(|due| ((due - self.time) / self.speed).max(0.0))
    }

    /// Whether [`Self::next_frame`] is only for taking steps.
    pub fn is_dozing(&self) -> bool {
        self.wait().is_none_or(|wait| wait > LONGEST_SLEEP)
    }

    pub fn next_frame(&self) -> Instant {
        let longest =
            if self.runtime.renderer.has_news_coming() { NEWS_WAIT } else { LONGEST_SLEEP };
        self.last_frame.0
            + Duration::from_secs_f64(self.wait().map_or(longest, |it| it.min(longest)))
    }
}
