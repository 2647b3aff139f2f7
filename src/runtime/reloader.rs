//! The thread that loads and compiles: once at the start, and again after each save.

use std::{
    sync::{
        Arc, Weak,
        mpsc::{self, Receiver, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use super::{
    loader::{Loader, Request},
    project::Project,
};
use crate::{
    diagnostic::{Diagnostic, Result},
    render::Pipelines,
    watch::{Nudger, Watcher},
};

pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// The outcome of a load, and how long it took.
type Loaded = (Result<Project>, Duration);

pub struct Reloader {
    loaded: Receiver<Loaded>,
    requests: Sender<Request>,
    devices: Sender<Weak<Pipelines>>,
    nudger: Option<Nudger>,
    /// Last, since it ends once the others have been dropped.
    _thread: Joined,
}

/// A thread that is still in the driver when the process ends can crash it.
struct Joined(Option<thread::JoinHandle<()>>);

/// The thread's ends of the channels.
struct Worker {
    loaded: Sender<Loaded>,
    requests: Receiver<Request>,
    devices: Receiver<Weak<Pipelines>>,
}

impl Reloader {
    /// Loads while the caller creates a device. With `wake`, it goes on to watch the files.
    pub fn start(request: Request, wake: Option<Wake>) -> Self {
        let (loaded, requests, devices) = (mpsc::channel(), mpsc::channel(), mpsc::channel());
        let worker = Worker { loaded: loaded.0, requests: requests.1, devices: devices.1 };
        let watching = wake.map(|wake| (Watcher::new(), wake));
        Self {
            loaded: loaded.1,
            requests: requests.0,
            devices: devices.0,
            nudger: watching.as_ref().map(|(watcher, _)| watcher.nudger()),
            _thread: Joined(Some(thread::spawn(move || worker.run(request, watching)))),
        }
    }

    /// Says where to compile from now on.
    pub fn compile_into(&self, pipelines: &Arc<Pipelines>) {
        _ = self.devices.send(Arc::downgrade(pipelines));
    }

    pub fn load(&self, request: Request) {
        _ = self.requests.send(request);
        self.nudger.iter().for_each(Nudger::nudge);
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

impl Worker {
    fn run(self, mut request: Request, watching: Option<(Watcher, Wake)>) {
        let mut loader = Loader::default();
        let (project, mut dependencies) = loader.load(&request);
        let Ok(mut pipelines) = self.devices.recv() else { return };
        // With no picture to keep up yet, pages can be decoded while the pipelines compile.
        let first = project.clone();
        _ = self.loaded.send((project, Duration::ZERO));
        _ = first.and_then(|project| compiled(project, &pipelines));

        let Some((mut watcher, wake)) = watching else { return };
        while watcher.wait(&dependencies) {
            let began = Instant::now();
            request = self.requests.try_iter().last().unwrap_or(request);
            let project;
            (project, dependencies) = loader.load(&request);
            if watcher.is_overtaken(&dependencies, project.is_err()) {
                continue;
            }
            pipelines = self.devices.try_iter().last().unwrap_or(pipelines);
            let project = project.and_then(|project| compiled(project, &pipelines));
            _ = self.loaded.send((project, began.elapsed()));
            wake();
        }
    }
}

fn compiled(project: Project, pipelines: &Weak<Pipelines>) -> Result<Project> {
    let Some(pipelines) = pipelines.upgrade() else { return Ok(project) };
    match pipelines.prepare(&project.shaders()) {
        // A lost device is no fault of the files, and the next one compiles them.
        Err(fault) if !pipelines.gpu.is_lost() => Err(fault),
        _ => Ok(project),
    }
}

impl Drop for Joined {
    fn drop(&mut self) {
        self.0.take().map(thread::JoinHandle::join);
    }
}
