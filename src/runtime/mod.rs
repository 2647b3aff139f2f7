//! Owns the state. Start-up is the first reload, and a window and a file draw the same way.

mod compose;
mod derived;
mod gesture;
mod hand;
mod history;
mod input;
mod land;
mod loader;
mod moment;
mod playback;
mod project;
mod recording;
mod reloader;
mod state;
mod step;
mod tessellation;
mod turn;
mod visit;
mod volume;

use std::{sync::Arc, time::Duration};

use glam::Vec2;

pub use compose::SheetsNow;
pub use gesture::Gesture;
pub use input::{Input, View};
pub use loader::Request;
pub use moment::Moment;
pub use playback::Playback;
pub use project::{Body, Object, Project, Source, Volume, Woods};
pub use reloader::Wake;
pub use state::{STEP, State};
pub use turn::Turn;

use crate::{
    content::Image,
    diagnostic::{Diagnostic, Result},
    frame::Frame,
    param::{Slot, Value},
    render::{Gpu, Patience, Pipelines, Renderer},
};
use loader::Loader;
use reloader::Reloader;

/// Something for the user to see, which came up while the scene ran.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Fault(Diagnostic),
    Printed(String),
    /// A visitor clicked a link out of a document.
    Link(String),
}

#[derive(Clone, Default)]
pub struct Options {
    /// Watches the files, and is called on another thread when there is something new to show.
    pub watch: Option<Wake>,
    /// A device to share. Without one, it makes its own.
    pub gpu: Option<Gpu>,
}

/// Loads the files, with no GPU, and only says whether they are good.
pub fn validate(request: &Request) -> Result<()> {
    Loader::default().load(request).0.map(drop)
}

pub struct Runtime {
    pub playback: Playback,
    pub renderer: Renderer,
    /// Why the files as they are now are not what is running.
    pub error: Option<Diagnostic>,
    /// How long the last save took to load and compile.
    pub last_reload: Option<Duration>,
    /// An earlier version that is still drawn, whose pipelines a reload keeps.
    pub pinned: Option<Arc<Project>>,
    /// Tells a window that there is something new to show.
    pub wake: Wake,
    reloader: Reloader,
}

impl Runtime {
    /// A fault in the files leaves it running with an empty scene, and [`Self::error`] set.
    pub fn start(request: Request, options: Options) -> Result<Self> {
        let reloader = Reloader::start(request, options.watch.clone());
        let wake = options.watch.unwrap_or_else(|| Arc::new(|| ()));
        let renderer = connect(options.gpu, &reloader, &wake)?;
        let (project, error) = match reloader.first() {
            Ok(project) => (project, None),
            Err(error) => (Loader::empty_project()?, Some(error)),
        };
        Ok(Self {
            playback: Playback::new(Arc::new(project)),
            renderer,
            error,
            last_reload: None,
            pinned: None,
            reloader,
            wake,
        })
    }

    /// Goes on with a new device, once [`Gpu::is_lost`]. Nothing but the renderer lives on the old one.
    pub fn recover(&mut self) -> Result<()> {
        self.renderer = connect(None, &self.reloader, &self.wake)?;
        // A failure comes up again when the scene is drawn.
        _ = self.renderer.pipelines.prepare(&self.project().shaders());
        Ok(())
    }

    /// One with the same pipelines, and a canvas and pictures of its own.
    pub fn another_renderer(&self) -> Renderer {
        Renderer::new(self.renderer.pipelines.clone(), self.wake.clone())
    }

    /// Like [`Self::start`], but a fault in the files is an error.
    pub fn open(request: Request, options: Options) -> Result<Self> {
        let mut runtime = Self::start(request, options)?;
        runtime.error.take().map_or(Ok(runtime), Err)
    }

    /// While the files are watched, loads something else in their place, as if it had been saved.
    pub fn load(&self, request: Request) {
        self.reloader.load(request);
    }

    /// Swaps in what has been saved, if it is good. Returns whether anything was saved.
    pub fn reload(&mut self) -> bool {
        let mut loads = self.reloader.finished();
        let Some((last, took)) = loads.last() else { return false };
        (self.error, self.last_reload) = (last.as_ref().err().cloned(), Some(*took));
        if let Some(project) = loads.drain(..).rev().find_map(|(project, _)| project.ok()) {
            let pinned = self.pinned.iter().flat_map(|pinned| pinned.shaders());
            self.renderer.pipelines.retain(&pinned.chain(project.shaders()).collect::<Vec<_>>());
            self.renderer.forget_frames();
            self.playback.swap(Arc::new(project), &mut self.renderer);
        }
        true
    }

    pub fn project(&self) -> &Project {
        &self.playback.project
    }

    pub fn seek(&mut self, time: f64) -> Result<()> {
        self.playback.seek(time, &mut self.renderer)
    }

    pub fn tweak(&mut self, slot: Slot, value: Option<Value>) {
        self.playback.tweak(slot, value, &mut self.renderer);
    }

    pub fn frame(&mut self, time: f64, view: View) -> Result<Frame> {
        self.playback.frame(time, view, false, &mut self.renderer)
    }

    /// The name of what the last press, at `pixel`, was on. A hand reaches through trees, so they
    /// hide only the ground.
    pub fn pressed_object(&mut self, time: f64, view: View, pixel: Vec2) -> Result<Option<String>> {
        let project = self.playback.project.clone();
        let pressed = self.playback.state.hand.pressed_on.and_then(|it| project.object(it));
        let mut forests = project.objects.iter().filter(|it| matches!(it.body, Body::Forest(_)));
        let is_held = pressed.is_some_and(|it| !matches!(it.body, Body::Ground));
        if is_held || forests.clone().next().is_none() {
            return Ok(pressed.map(|it| it.name.clone()));
        }
        let frame = self.frame(time, view)?;
        let forest = self.renderer.pick_forest(frame, pixel)?;
        Ok(forest.and_then(|index| forests.nth(index)).or(pressed).map(|it| it.name.clone()))
    }

    /// The picture at `time`, the same on every run.
    pub fn picture(&mut self, time: f64, view: View) -> Result<Image> {
        self.draw(time, view, Patience::Exact)?;
        let canvas = self.renderer.canvas().ok_or_else(|| Diagnostic::new("nothing was drawn"))?;
        canvas.read(self.renderer.gpu())
    }

    /// Draws the picture at `time` on the renderer's canvas. See [`Renderer::draw`].
    pub fn draw(&mut self, time: f64, view: View, patience: Patience) -> Result<bool> {
        let frame =
            self.playback.frame(time, view, patience == Patience::Live, &mut self.renderer)?;
        self.renderer.draw(&frame, patience)
    }
}

/// A renderer on `gpu` or on a new device, which `reloader` compiles for.
fn connect(gpu: Option<Gpu>, reloader: &Reloader, wake: &Wake) -> Result<Renderer> {
    let pipelines = Arc::new(Pipelines::new(gpu.map_or_else(Gpu::new, Ok)?));
    reloader.compile_into(&pipelines);
    Ok(Renderer::new(pipelines, wake.clone()))
}
