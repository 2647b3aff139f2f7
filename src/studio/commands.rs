//! All that a key, a button or a menu can ask for.

use super::{Mode, Studio};
use crate::{
    diagnostic::Result,
    output,
    runtime::{Input, STEP},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Open,
    Save,
    Undo,
    Redo,
    Revert,
    Screenshot,
    Render,
    Play,
    StepBack,
    StepOn,
    Restart,
    Loop,
    Record,
    Pin,
    Onion,
    Handles,
    Camera,
    Frame,
    Panels,
    Larger,
    Smaller,
    Shortcuts,
}

pub struct Description {
    pub command: Command,
    pub name: &'static str,
    pub keys: &'static [&'static str],
    pub help: &'static str,
}

/// In the order of [`Command`].
#[rustfmt::skip]
pub static COMMANDS: [Description; 22] = {
    const fn one(command: Command, name: &'static str, keys: &'static [&'static str], help: &'static str) -> Description {
        Description { command, name, keys, help }
    }
    use Command::*;
    [
        one(Open, "Open…", &["Ctrl+O"], "Open a file or an example"),
        one(Save, "Save", &["Ctrl+S"], "Write the tweaks into the scene file"),
        one(Undo, "Undo", &["Ctrl+Z"], "Take back the last tweak"),
        one(Redo, "Redo", &["Ctrl+Shift+Z", "Ctrl+Y"], "Redo it"),
        one(Revert, "Discard tweaks", &[], "Go back to what the files say"),
        one(Screenshot, "Screenshot", &["F12"], "Save the picture beside the scene"),
        one(Render, "Render or export…", &["Ctrl+E"], "Write a picture, a video, a model or a shader"),
        one(Play, "Play or pause", &["Space", "Ctrl+P"], "Start or stop the clock"),
        one(StepBack, "Step back", &[",", "Ctrl+,"], "Go back by 1/60 s"),
        one(StepOn, "Step on", &[".", "Ctrl+."], "Go on by 1/60 s"),
        one(Restart, "Restart", &["Ctrl+0"], "Go to the start of the loop, or to 0"),
        one(Loop, "Loop", &["Ctrl+L"], "Repeat what the timeline shows"),
        one(Record, "Record", &["Ctrl+R"], "Record a gesture, then loop it while you edit"),
        one(Pin, "Compare", &["Ctrl+B"], "Pin this version as A, or let A go"),
        one(Onion, "Onion skins", &["Ctrl+K"], "Show a whole turn in one picture"),
        one(Handles, "Handles", &["Ctrl+G"], "Move the selected object, and its curl line"),
        one(Camera, "Camera", &["Ctrl+1"], "Look through the scene's camera, at the output's frame"),
        one(Frame, "Frame", &["F"], "Go back to the scene's camera"),
        one(Panels, "Panels", &["Tab"], "Hide or show the panels"),
        one(Larger, "Larger panels", &["Ctrl+=", "Ctrl++", "Ctrl+Shift++"], "Enlarge the panels and their text"),
        one(Smaller, "Smaller panels", &["Ctrl+-"], "Reduce them"),
        one(Shortcuts, "Shortcuts", &["F1"], "This list"),
    ]
};

/// A script with an `on_key` has these to itself.
const YIELDED_KEYS: [&str; 3] = ["Space", ",", "."];

impl Command {
    pub fn describe(self) -> &'static Description {
        &COMMANDS[self as usize]
    }
}

impl Studio {
    /// `name` is as a script knows the key. It hears of all but the studio's own with Ctrl.
    pub fn key(&mut self, name: &str, ctrl: bool, shift: bool) {
        let held = [["", "Ctrl+"][usize::from(ctrl)], ["", "Shift+"][usize::from(ctrl && shift)]];
        let chord = format!("{}{name}", held.concat());
        let playback = &self.player.runtime.playback;
        let is_scripts = YIELDED_KEYS.contains(&chord.as_str())
            && playback.project.script.handles_keys(&playback.state.script);
        let found =
            COMMANDS.iter().find(|it| it.keys.iter().any(|key| key.eq_ignore_ascii_case(&chord)));
        let command =
            found.filter(|_| self.mode == Mode::Studio && !is_scripts).map(|it| it.command);
        command.inspect(|command| self.run(*command));
        if !ctrl || command.is_none() {
            self.player.input(Input::Key(name.into()));
        }
    }

    pub fn run(&mut self, command: Command) {
        let done = self.try_run(command);
        self.player.messages.report(done);
    }

    fn try_run(&mut self, command: Command) -> Result<()> {
        let (player, panels) = (&mut self.player, &mut self.panels);
        match command {
            Command::Open | Command::Render | Command::Shortcuts => {
                panels.toggle_dialog(command, player, &self.memory)
            }
            Command::Save => player.save()?,
            Command::Undo => player.edit(|tweaks, project| tweaks.step(true, project)),
            Command::Redo => player.edit(|tweaks, project| tweaks.step(false, project)),
            Command::Revert => player.edit(|tweaks, _| tweaks.clear_all()),
            Command::Screenshot => self.screenshot()?,
            Command::Play => player.set_playing(!player.is_playing),
            Command::StepBack => player.scrub(player.time.min(panels.timeline.end()) - STEP),
            Command::StepOn => player.scrub(player.time + STEP),
            Command::Restart => {
                player.seek(player.looping.as_ref().map_or(0.0, |range| range.start))
            }
            Command::Loop if player.looping.is_some() => player.looping = None,
            Command::Loop => player.start_loop(panels.timeline.span.clone()),
            Command::Record if player.is_recording() => player.finish_recording()?,
            Command::Record => player.start_recording(),
            Command::Pin if player.pinned.is_some() => player.unpin(),
            Command::Pin => player.pin(),
            Command::Onion => panels.stage.shows_onion ^= true,
            Command::Handles => panels.stage.shows_handles ^= true,
            Command::Camera => {
                panels.stage.shows_frame ^= true;
                player.orbit.reset();
            }
            Command::Frame => player.orbit.reset(),
            Command::Panels => panels.is_open ^= true,
            Command::Larger => panels.layout.zoom += 0.25,
            Command::Smaller => panels.layout.zoom -= 0.25,
        }
        Ok(())
    }

    fn screenshot(&mut self) -> Result<()> {
        let player = &mut self.player;
        let pinned = player.pinned.as_ref().map(|pinned| (&pinned.renderer, "screenshot-a"));
        for (renderer, stem) in [(&player.runtime.renderer, "screenshot")].into_iter().chain(pinned)
        {
            let Some(canvas) = renderer.canvas() else { continue };
            let path = output::free_name(&player.folder(), stem, ".png");
            match self.panels.stage.onion().filter(|_| stem == "screenshot") {
                Some(onion) => output::write_png(&path, &onion.image)?,
                None => output::write_png(&path, &canvas.read(renderer.gpu())?)?,
            }
            player.messages.print(format!("saved {}", path.display()));
        }
        Ok(())
    }
}
