//! The event loop. It draws only when there is something new to see.

use std::{
    sync::{Arc, OnceLock},
    time::Instant,
};

use winit::{
    application::ApplicationHandler,
    event::{ElementState, KeyEvent, StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy},
    keyboard::{Key, ModifiersState},
    window::WindowId,
};

use super::{Memory, Mode, Show, Studio, screen::Screen, travel::TravelKeys};
use crate::{
    diagnostic::{Diagnostic, Result},
    runtime::Options,
};

/// Returns when the window is closed.
pub fn run(show: Show) -> Result<()> {
    let proxy = Arc::new(OnceLock::<EventLoopProxy<()>>::new());
    let waker = proxy.clone();
    let options = Options {
        watch: Some(Arc::new(move || _ = waker.get().map(|proxy| proxy.send_event(())))),
        gpu: None,
    };
    let memory = if show.mode == Mode::Studio { Memory::of_user() } else { Memory::default() };
    let studio = Studio::open(show, options, memory)?;

    let event_loop = EventLoop::new().map_err(|_| {
        Diagnostic::new("cannot open a window: there is no display")
            .help("`leafwright render` draws to a file")
    })?;
    _ = proxy.set(event_loop.create_proxy());
    let mut app = App {
        studio,
        screen: None,
        modifiers: ModifiersState::empty(),
        travel: TravelKeys::default(),
        repaint: None,
        outcome: Ok(()),
    };
    event_loop
        .run_app(&mut app)
        .map_err(|error| Diagnostic::new(format!("the window failed: {error}")))?;
    app.outcome
}

struct App {
    studio: Studio,
    screen: Option<Screen>,
    modifiers: ModifiersState,
    travel: TravelKeys,
    /// When the panels want to be drawn again.
    repaint: Option<Instant>,
    outcome: Result<()>,
}

impl App {
    fn redraw(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let studio = &mut self.studio;
        let output = screen.run(|ui, pictures| studio.show(ui, pictures));
        let is_travelling = self.travel.step(&mut studio.player, self.modifiers);
        if (studio.advance() && studio.mode == Mode::Studio) || is_travelling {
            screen.window.request_redraw();
        }
        let pinned = studio.player.pinned.as_ref().and_then(|pinned| pinned.renderer.canvas());
        screen.set_title(studio.title());
        self.repaint = screen.present(output, [studio.player.runtime.renderer.canvas(), pinned])?;
        self.sleep(event_loop);
        Ok(())
    }

    fn sleep(&self, event_loop: &ActiveEventLoop) {
        let due = self.studio.player.next_frame();
        event_loop
            .set_control_flow(ControlFlow::WaitUntil(self.repaint.map_or(due, |it| it.min(due))));
    }

    fn key(&mut self, event_loop: &ActiveEventLoop, key: &Key, is_typing: bool) {
        let name = match key {
            Key::Character(letters) => letters.to_lowercase(),
            Key::Named(named) => format!("{named:?}").replace("Arrow", ""),
            _ => return,
        };
        let ctrl = self.modifiers.control_key() || self.modifiers.super_key();
        let unlock = ModifiersState::CONTROL | ModifiersState::ALT | ModifiersState::SHIFT;
        match name.as_str() {
            "q" if self.modifiers.contains(unlock) => event_loop.exit(),
            "Escape" if self.studio.mode == (Mode::Play { lock: false }) => event_loop.exit(),
            _ if is_typing && !(ctrl && name == "s") => {}
            _ => self.studio.key(&name, ctrl, self.modifiers.shift_key()),
        }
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
        let studio = &self.studio;
        let (gpu, size) = (studio.player.runtime.renderer.gpu(), studio.panels.layout.window);
        let screen = Screen::open(event_loop, gpu, studio.title(), size, studio.mode);
        let opened = screen.map(|screen| self.screen = Some(screen));
        self.end_on_error(event_loop, opened);
        self.request_redraw();
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if !matches!(cause, StartCause::ResumeTimeReached { .. }) {
            return;
        }
        let is_still =
            self.studio.player.is_dozing() && self.repaint.is_none_or(|it| it > Instant::now());
        if is_still && !self.studio.advance() {
            return self.sleep(event_loop);
        }
        event_loop.set_control_flow(ControlFlow::Wait);
        self.request_redraw();
    }

    /// A save has been loaded, or a picture decoded.
    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.studio.player.invalidate();
        self.request_redraw();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let is_locked = self.studio.mode == Mode::Play { lock: true };
        let Some(screen) = &mut self.screen else { return };
        // Tab would move the focus among widgets, and the arrow keys would then move a slider.
        let is_typing = screen.is_typing() || self.studio.panels.has_dialog();
        if is_typing || !matches!(event, WindowEvent::KeyboardInput { .. }) {
            screen.pass_on(&event);
        }
        self.travel.take(&event, self.modifiers, is_typing);
        match &event {
            WindowEvent::RedrawRequested => {
                let drawn = self.redraw(event_loop);
                return self.end_on_error(event_loop, drawn);
            }
            WindowEvent::CloseRequested if !is_locked => event_loop.exit(),
            WindowEvent::Focused(false) if is_locked => screen.window.focus_window(),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Resized(size) if size.width > 0 && size.height > 0 => {
                self.studio.panels.layout.window =
                    size.to_logical::<u32>(screen.window.scale_factor()).into()
            }
            WindowEvent::DroppedFile(path) if self.studio.mode == Mode::Studio => {
                self.studio.open_file(path)
            }
            WindowEvent::KeyboardInput {
                event: KeyEvent { logical_key, state: ElementState::Pressed, .. },
                is_synthetic: false,
                ..
            } => self.key(event_loop, logical_key, is_typing),
            _ => self.studio.point(&event, |at| screen.has_overlay_at(at)),
        }
        self.request_redraw();
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.studio.remember();
    }
}
