//! The window: the picture, and in the studio its panels.
//!
//! [`Studio`] is all of it but the window itself, so that tests can drive it.

mod commands;
mod compare;
mod editor;
mod gestures;
mod job;
mod keep;
mod memory;
mod messages;
mod onion;
mod orbit;
mod outage;
mod panels;
mod player;
mod pointer;
mod presets;
mod remote;
mod screen;
mod surface;
mod trace;
mod travel;
mod tweaks;
mod window;
mod written;

use std::path::{Path, PathBuf};

pub use commands::Command;
pub use memory::Memory;
pub use panels::set_style;
pub use window::run;

use crate::{
    diagnostic::Result,
    remote::{Links, Remote},
    runtime::{Gesture, Options, Request, Runtime},
    scene, source,
};
use memory::Layout;
use panels::{Panels, Wish};
use player::Player;
use pointer::Pointer;
use tweaks::Draft;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Studio,
    Play { lock: bool },
}

pub struct Show {
    pub request: Request,
    pub gesture: Option<Gesture>,
    pub mode: Mode,
    pub links: Links,
    /// Whether the window opens even if the files have a fault.
    pub waits_for_mending: bool,
}

pub struct Studio {
    pub player: Player,
    panels: Panels,
    pointer: Pointer,
    mode: Mode,
    memory: Memory,
    /// What `memory` has: the layout, and the unsaved tweaks of an input.
    remembered: (Layout, PathBuf, Draft),
}

impl Studio {
    pub fn open(show: Show, options: Options, memory: Memory) -> Result<Self> {
        let Show { request, gesture, mode, links, waits_for_mending } = show;
        let start = if waits_for_mending { Runtime::start } else { Runtime::open };
        let mut player = Player::new(start(request.clone(), options)?, request, mode);
        player.remote = Remote::open(&links, &player.runtime.wake)?;
        if let Some(gesture) = gesture {
            player.loop_gesture(gesture);
        }
        let panels = Panels::new(mode, &memory, &mut player.messages);
        let remembered = (panels.layout.clone(), PathBuf::new(), Draft::new());
        let mut studio =
            Self { player, panels, pointer: Pointer::default(), mode, memory, remembered };
        studio.restore();
        Ok(studio)
    }

    /// Opens another scene or document in its place, or loops a gesture. A failure leaves all as it is.
    pub fn open_file(&mut self, path: &Path) {
        let opened = self.try_open(path);
        self.player.messages.report(opened);
    }

    fn try_open(&mut self, path: &Path) -> Result<()> {
        if source::has_extension(path, &["json"]) {
            return Gesture::load(path).map(|gesture| self.player.loop_gesture(gesture));
        }
        let request = Request { input: path.into(), assignments: Vec::new() };
        let start = if scene::is_scene_file(path) && path.is_file() {
            Runtime::start
        } else {
            Runtime::open
        };
        let Runtime { renderer, wake, .. } = &self.player.runtime;
        let options = Options { watch: Some(wake.clone()), gpu: Some(renderer.gpu().clone()) };
        let runtime = start(request.clone(), options)?;
        self.remember();
        let remote = std::mem::take(&mut self.player.remote);
        self.player = Player::new(runtime, request, self.mode);
        self.player.remote = remote;
        self.panels.forget_scene();
        self.restore();
        Ok(())
    }

    fn restore(&mut self) {
        let input = self.player.tweaks.request.input.clone();
        let draft = self.memory.draft(&input);
        // Otherwise they are compared with the files after the next load.
        let is_loaded =
            self.player.runtime.error.is_none() && !draft.values().any(|it| it.needs_load);
        self.player.edit(|tweaks, project| {
            tweaks.restore(draft.clone());
            is_loaded.then(|| tweaks.reloaded(project));
        });
        match self.player.tweaks.unsaved().count() {
            0 => {}
            count => self.player.messages.print(format!("unsaved tweaks from last time: {count}")),
        }
        // A home folder that cannot be written is no reason to complain at every start.
        _ = self.memory.opened(&input);
        (self.remembered.1, self.remembered.2) = (input, draft);
    }

    /// Writes down what has changed, so that even a crash loses nothing.
    fn remember(&mut self) {
        let (layout, input, draft) = &mut self.remembered;
        if *layout != self.panels.layout {
            layout.clone_from(&self.panels.layout);
            _ = self.memory.keep_layout(layout);
        }
        let tweaks = &self.player.tweaks;
        if *input != tweaks.request.input {
            _ = self
                .memory
                .keep_draft(input, &Draft::new())
                .and(self.memory.opened(&tweaks.request.input));
            (*input, *draft) = (tweaks.request.input.clone(), Draft::new());
        }
        if !tweaks.unsaved().eq(draft.iter()) {
            *draft =
                tweaks.unsaved().map(|(address, tweak)| (address.clone(), tweak.clone())).collect();
            self.player.messages.report(self.memory.keep_draft(input, draft));
        }
    }

    /// The panels and the picture. `pictures` are those of the version being edited and of the pinned one.
    pub fn show(&mut self, ui: &mut egui::Ui, pictures: [egui::TextureId; 2]) {
        for wish in self.panels.show(ui, pictures, &mut self.player) {
            match wish {
                Wish::Run(command) => self.run(command),
                Wish::Open(path) => self.open_file(&path),
            }
            ui.request_repaint();
        }
        if !ui.input(|input| input.pointer.any_down()) {
            self.player.tweaks.end_step();
            self.remember();
        }
    }

    /// Brings the picture up to date. Returns whether the panels have something new to show.
    pub fn advance(&mut self) -> bool {
        let stage = &mut self.panels.stage;
        let has_drawn = self.player.advance(stage.size(), stage.scale);
        self.panels.follow(&mut self.player) || has_drawn || self.player.messages.is_stale
    }

    /// Mouse and touch. `is_covered` says where a popup or a message lies over the picture.
    pub fn point(
        &mut self,
        event: &winit::event::WindowEvent,
        is_covered: impl Fn(glam::Vec2) -> bool,
    ) {
        let stage = &self.panels.stage;
        let is_covered = |at| is_covered(at) || stage.has_handle_at(at);
        self.pointer.take(event, &stage.panes(), is_covered, &mut self.player);
    }

    pub fn title(&self) -> String {
        let input = &self.player.tweaks.request.input;
        format!("{} - Leafwright", input.file_name().unwrap_or(input.as_os_str()).display())
    }
}
