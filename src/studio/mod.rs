//! The window: the picture, and in the studio its panels.

mod inspector;
mod messages;
mod orbit;
mod panels;
mod player;
mod pointer;
mod screen;
mod transport;
mod widgets;

use std::sync::{Arc, OnceLock};

use winit::{
    application::ApplicationHandler,
    event::{ElementState, KeyEvent, StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy},
    keyboard::{Key, ModifiersState, NamedKey},
    window::WindowId,
};

use crate::{
    diagnostic::{Diagnostic, Result},
    runtime::{Gesture, Input, Options, Request, Runtime},
};
use panels::Panels;
use player::Player;
use pointer::Pointer;
use screen::Screen;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Studio,
    Play { lock: bool },
}

pub struct Show {
    pub request: Request,
    pub gesture: Option<Gesture>,
    pub mode: Mode,
    /// Whether the window opens even if the files have a fault.
    pub waits_for_mending: bool,
}

/// Returns when the window is closed.
pub fn run(Show { request, gesture, mode, waits_for_mending }: Show) -> Result<()> {
    let proxy = Arc::new(OnceLock::<EventLoopProxy<()>>::new());
    let waker = proxy.clone();
    let options = Options {
        watch: Some(Arc::new(move || _ = waker.get().map(|proxy| proxy.send_event(())))),
        gpu: None,
    };
    let start = if waits_for_mending { Runtime::start } else { Runtime::open };
    let player = Player::new(start(request.clone(), options)?, &request, gesture, mode);

    let event_loop = EventLoop::new().map_err(|_| {
        Diagnostic::new("cannot open a window: there is no display")
            .help("`leafwright render` draws to a file")
    })?;
    _ = proxy.set(event_loop.create_proxy());
    let name = request.input.file_name().unwrap_or(request.input.as_os_str()).display();
    let mut app = App {
        title: format!("{name} - Leafwright"),
        panels: Panels::new(mode),
        pointer: Pointer::default(),
        modifiers: ModifiersState::empty(),
        screen: None,
        outcome: Ok(()),
        player,
        mode,
    };
    event_loop
        .run_app(&mut app)
        .map_err(|error| Diagnostic::new(format!("the window failed: {error}")))?;
    app.outcome
}

struct App {
    title: String,
    mode: Mode,
    screen: Option<Screen>,
    player: Player,
    panels: Panels,
    pointer: Pointer,
    modifiers: ModifiersState,
    outcome: Result<()>,
}

impl App {
    fn redraw(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let output = screen.run(|ui, picture| self.panels.show(ui, picture, &mut self.player));
        self.player.advance(self.panels.picture_size(), self.panels.pixels_per_point);
        let repaint = screen.present(output, self.player.runtime.renderer.canvas())?;
        if self.player.messages.is_stale {
            screen.window.request_redraw();
        }
        let due = repaint.into_iter().chain([self.player.next_frame()]).min();
        event_loop.set_control_flow(due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
        Ok(())
    }

    fn key(&mut self, event_loop: &ActiveEventLoop, key: &Key) {
        let name = match key {
            Key::Character(letters) => letters.to_lowercase(),
            Key::Named(named) => format!("{named:?}").replace("Arrow", ""),
            _ => return,
        };
        let unlock = ModifiersState::CONTROL | ModifiersState::ALT | ModifiersState::SHIFT;
        match (self.mode, key) {
            _ if name == "q" && self.modifiers.contains(unlock) => event_loop.exit(),
            (Mode::Play { lock: false }, Key::Named(NamedKey::Escape)) => event_loop.exit(),
            (Mode::Studio, Key::Named(NamedKey::Tab)) => self.panels.toggle(),
            (Mode::Studio, _) if name == "f" => self.player.orbit.reset(),
            _ => {}
        }
        self.player.input(Input::Key(name));
    }

    fn end_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() {
            self.outcome = result;
            event_loop.exit();
        }
    }

    fn request_redraw(&self) {
        self.screen.as_ref().inspect(|screen| screen.window.request_redraw());
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let screen =
            Screen::open(event_loop, self.player.runtime.renderer.gpu(), &self.title, self.mode);
        let opened = screen.map(|screen| self.screen = Some(screen));
        self.end_on_error(event_loop, opened);
        self.request_redraw();
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if matches!(cause, StartCause::ResumeTimeReached { .. }) {
            event_loop.set_control_flow(ControlFlow::Wait);
            self.request_redraw();
        }
    }

    /// A save has been loaded, or a picture decoded.
    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.player.invalidate();
        self.request_redraw();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let is_locked = self.mode == Mode::Play { lock: true };
        let Some(screen) = &mut self.screen else { return };
        // Tab would move the focus among widgets, and the arrow keys would then move a slider.
        let is_typing = screen.is_typing();
        if is_typing || !matches!(event, WindowEvent::KeyboardInput { .. }) {
            screen.pass_on(&event);
        }
        match &event {
            WindowEvent::RedrawRequested => {
                let drawn = self.redraw(event_loop);
                return self.end_on_error(event_loop, drawn);
            }
            WindowEvent::CloseRequested if !is_locked => event_loop.exit(),
            WindowEvent::Focused(false) if is_locked => screen.window.focus_window(),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput {
                event: KeyEvent { logical_key, state: ElementState::Pressed, .. },
                is_synthetic: false,
                ..
            } if !is_typing => {
                self.key(event_loop, logical_key);
            }
            _ => {
                let covered = |at| screen.has_overlay_at(at);
                self.pointer.take(&event, self.panels.picture_area(), covered, &mut self.player);
            }
        }
        self.request_redraw();
    }
}
