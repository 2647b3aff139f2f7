//! The event loop. It draws only when there is something new to see.

use std::{
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use glam::UVec2;
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::{ElementState, KeyEvent, StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy},
    keyboard::{Key, ModifiersState},
    window::{CursorGrabMode, Fullscreen, Window, WindowId, WindowLevel},
};

use super::{
    Memory, Mode, Show, Studio,
    screen::{Presented, Screen},
    travel::TravelKeys,
};
use crate::{
    diagnostic::{Diagnostic, Result},
    runtime::Options,
};

const SMALLEST: UVec2 = UVec2::new(640, 360);
/// Between tries, while no frame reaches the display to set the pace.
const HIDDEN_PACE: Duration = Duration::from_millis(200);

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
        window: None,
        title: String::new(),
        screen: None,
        trouble: None,
        is_hidden: false,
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
    window: Option<Arc<Window>>,
    title: String,
    screen: Option<Screen>,
    /// Why there is no screen.
    trouble: Option<Diagnostic>,
    /// Whether the last frame did not reach the display.
    is_hidden: bool,
    modifiers: ModifiersState,
    travel: TravelKeys,
    /// When the panels want to be drawn again.
    repaint: Option<Instant>,
    outcome: Result<()>,
}

impl App {
    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let monitor = event_loop.available_monitors().next();
        let room = monitor.as_ref().map(|it| it.size().to_logical::<u32>(it.scale_factor()));
        let room = room.map_or(UVec2::MAX, |room| UVec2::new(room.width, room.height));
        let size = UVec2::from(self.studio.panels.layout.window).min(room).max(SMALLEST);
        let mut attributes = Window::default_attributes()
            .with_title(self.studio.title())
            .with_inner_size(LogicalSize::new(size.x, size.y));
        if let Mode::Play { lock } = self.studio.mode {
            let level = if lock { WindowLevel::AlwaysOnTop } else { WindowLevel::Normal };
            attributes = attributes
                .with_fullscreen(Some(Fullscreen::Borderless(None)))
                .with_window_level(level);
            // A kiosk may have no window manager to make it so.
            attributes.inner_size = monitor.map(|it| it.size().into()).or(attributes.inner_size);
        }
        let window = event_loop
            .create_window(attributes)
            .map_err(|error| Diagnostic::new(format!("cannot open a window: {error}")))?;
        if self.studio.mode == (Mode::Play { lock: true }) {
            _ = window.set_cursor_grab(CursorGrabMode::Confined);
        }
        let window = self.window.insert(Arc::new(window)).clone();
        self.screen = Some(self.take_screen(&window)?);
        Ok(())
    }

    /// One on the player's device.
    fn take_screen(&mut self, window: &Arc<Window>) -> Result<Screen> {
        let gpu = self.studio.player.runtime.renderer.gpu();
        self.screen.take().filter(|screen| screen.gpu == *gpu).map(Ok).unwrap_or_else(|| {
            self.studio.panels.forget_textures();
            Screen::new(window.clone(), gpu)
        })
    }

    fn redraw(&mut self, window: &Arc<Window>) -> Result<Presented> {
        let mut screen = self.take_screen(window).inspect_err(|_| _ = self.studio.advance())?;
        let studio = &mut self.studio;
        let output = screen.run(|ui, pictures| studio.show(ui, pictures));
        let is_travelling = self.travel.step(&mut studio.player, self.modifiers);
        let has_news = (studio.advance() && studio.mode == Mode::Studio) || is_travelling;
        if self.title != studio.title() {
            self.title = studio.title();
            window.set_title(&self.title);
        }
        let runtime = &studio.player.runtime;
        if screen.gpu != *runtime.renderer.gpu() {
            output.drop_without_applying_deltas();
            return Ok(Presented::Shown(Some(Instant::now())));
        }
        let pinned = studio.player.pinned.as_ref().and_then(|pinned| pinned.renderer.canvas());
        let presented = screen.present(output, [runtime.renderer.canvas(), pinned])?;
        self.screen = Some(screen);
        if has_news && matches!(presented, Presented::Shown(_)) {
            window.request_redraw();
        }
        Ok(presented)
    }

    /// No failure ends the show: it is told once, and the next frame tries again.
    fn note(&mut self, presented: Result<Presented>) {
        (self.is_hidden, self.repaint) = match presented {
            Ok(Presented::Shown(repaint)) => (false, repaint),
            _ => (true, Some(Instant::now() + HIDDEN_PACE)),
        };
        let before = std::mem::replace(&mut self.trouble, presented.err());
        // The player tells of a lost device.
        if let Some(trouble) = self.trouble.as_ref().filter(|it| Some(*it) != before.as_ref())
            && !self.studio.player.runtime.renderer.gpu().is_lost()
        {
            self.studio.player.messages.warn(trouble.message.clone());
        }
    }

    fn sleep(&self, event_loop: &ActiveEventLoop) {
        let scene = (!self.is_hidden).then(|| self.studio.player.next_frame());
        let due = scene.into_iter().chain(self.repaint).min();
        event_loop.set_control_flow(due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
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

    fn request_redraw(&self) {
        self.window.iter().for_each(|window| window.request_redraw());
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.outcome = self.open_window(event_loop).inspect_err(|_| event_loop.exit());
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
        let Some(window) = self.window.clone() else { return };
        // Tab would move the focus among widgets, and the arrow keys would then move a slider.
        let is_typing =
            self.screen.as_ref().is_some_and(Screen::is_typing) || self.studio.panels.has_dialog();
        if is_typing || !matches!(event, WindowEvent::KeyboardInput { .. }) {
            self.screen.iter_mut().for_each(|screen| screen.pass_on(&event));
        }
        self.travel.take(&event, self.modifiers, is_typing);
        if is_locked && event == WindowEvent::Focused(false) {
            window.focus_window();
        }
        match &event {
            WindowEvent::RedrawRequested => {
                let presented = self.redraw(&window);
                self.note(presented);
                return self.sleep(event_loop);
            }
            WindowEvent::CloseRequested if !is_locked => event_loop.exit(),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Resized(size) if size.width > 0 && size.height > 0 => {
                self.studio.panels.layout.window =
                    size.to_logical::<u32>(window.scale_factor()).into()
            }
            WindowEvent::DroppedFile(path) if self.studio.mode == Mode::Studio => {
                self.studio.open_file(path)
            }
            WindowEvent::KeyboardInput {
                event: KeyEvent { logical_key, state: ElementState::Pressed, .. },
                is_synthetic: false,
                ..
            } => self.key(event_loop, logical_key, is_typing),
            _ => self
                .studio
                .point(&event, |at| self.screen.as_ref().is_some_and(|it| it.has_overlay_at(at))),
        }
        self.request_redraw();
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.studio.remember();
    }
}
