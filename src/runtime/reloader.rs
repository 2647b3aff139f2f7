//! The thread that loads and compiles: once at the start, and again after each save.

use std::{
    sync::{Arc, OnceLock, mpsc},
    thread,
    time::{Duration, Instant},
};

use super::{
    loader::{Loader, Request},
    project::Project,
};
use crate::{
    diagnostic::{Diagnostic, Result},
    render::{Gpu, Pipelines},
    watch::{Stopper, Watcher},
};

pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// The outcome of a load, and how long it took.
type Loaded = (Result<Project>, Duration);

pub struct Reloader {
    loaded: mpsc::Receiver<Loaded>,
    requests: mpsc::Sender<Request>,
    stopper: Option<Stopper>,
    thread: Option<thread::JoinHandle<()>>,
}

impl Reloader {
    /// Creates the device on this thread while the files load on the other. With `wake`, it goes on
    /// to watch them.
    pub fn start(
        mut request: Request,
        gpu: Option<Gpu>,
        wake: Option<Wake>,
    ) -> Result<(Self, Arc<Pipelines>)> {
        let pipelines = Arc::new(OnceLock::<Result<Arc<Pipelines>>>::new());
        let (sender, loaded) = mpsc::channel();
        let (requests, requested) = mpsc::channel();
        let mut watching = wake.map(|wake| (Watcher::new(), wake));
        let stopper = watching.as_ref().map(|(watcher, _)| watcher.stopper());
        let shared = pipelines.clone();
        let thread = thread::spawn(move || {
            let mut loader = Loader::default();
            let (project, mut dependencies) = loader.load(&request);
            let Ok(pipelines) = shared.wait() else { return };
            // With no picture to keep up yet, pages can be decoded while the pipelines compile.
            let shaders = project.as_ref().map(Project::shaders).unwrap_or_default();
            _ = sender.send((project, Duration::ZERO));
            _ = pipelines.prepare(&shaders);

            while let Some((watcher, wake)) = &mut watching
                && watcher.wait(&dependencies)
            {
                let began = Instant::now();
                request = requested.try_iter().last().unwrap_or(request);
                let project;
                (project, dependencies) = loader.load(&request);
                let compiled = project.and_then(|it| pipelines.prepare(&it.shaders()).map(|()| it));
                _ = sender.send((compiled, began.elapsed()));
                wake();
            }
        });
        let reloader = Self { loaded, requests, stopper, thread: Some(thread) };
        let create = || gpu.map_or_else(Gpu::new, Ok).map(|gpu| Arc::new(Pipelines::new(gpu)));
        Ok((reloader, pipelines.get_or_init(create).clone()?))
    }

    pub fn load(&self, request: Request) {
        _ = self.requests.send(request);
        self.stopper.as_ref().inspect(|stopper| stopper.nudge());
    }

    pub fn first(&self) -> Result<Project> {
        self.loaded
            .recv()
            .map_or_else(|_| Err(Diagnostic::new("loading failed")), |(project, _)| project)
    }

    /// The loads since the last call, oldest first.
    pub fn finished(&self) -> Vec<Loaded> {
        self.loaded.try_iter().collect()
    }
}

impl Drop for Reloader {
    fn drop(&mut self) {
        self.stopper = None;
        // A thread that is still in the driver when the process ends can crash it.
        self.thread.take().map(thread::JoinHandle::join);
    }
}
