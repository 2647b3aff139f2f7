//! A render or an export, on a thread and a runtime of its own.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

use super::player::Player;
use crate::{
    diagnostic::{Diagnostic, Result},
    output::{Export, Film, Progress},
    runtime::{Notice, Options, Runtime},
    scene::Assignment,
    source,
};

pub enum Order {
    Film(Film),
    Export(Export),
}

pub struct Job {
    pub path: PathBuf,
    shared: Arc<Shared>,
    thread: Option<thread::JoinHandle<Result<()>>>,
}

#[derive(Default)]
struct Shared {
    is_cancelled: AtomicBool,
    fraction: Mutex<f32>,
}

impl Order {
    fn path(&self) -> &Path {
        let (Self::Film(Film { path, .. }) | Self::Export(Export { path, .. })) = self;
        path
    }
}

impl Shared {
    fn fraction(&self) -> MutexGuard<'_, f32> {
        source::lock(&self.fraction)
    }

    fn hear(&self, Progress { done, total, notices }: Progress) -> Result<()> {
        *self.fraction() = done as f32 / total.max(1) as f32;
        let fault = notices
            .into_iter()
            .find_map(|it| if let Notice::Fault(fault) = it { Some(fault) } else { None });
        let cancelled =
            self.is_cancelled.load(Ordering::Relaxed).then(|| Diagnostic::new("cancelled"));
        fault.or(cancelled).map_or(Ok(()), Err)
    }
}

impl Job {
    /// With the tweaks as they are now, saved or not.
    pub fn start(order: Order, player: &Player) -> Self {
        let playback = &player.runtime.playback;
        let address = |slot| playback.project.catalog.address(slot);
        let tweaks: Vec<_> =
            playback.tweaks().iter().map(|(slot, it)| (address(*slot), it.clone())).collect();
        let mut request = player.tweaks.full_request();
        // Given as written values too, they count where only those do, as in the length of a turn.
        request
            .assignments
            .extend(tweaks.iter().map(|(address, it)| Assignment::tweak(address, it.clone())));
        let options = Options { gpu: Some(player.runtime.renderer.gpu().clone()), watch: None };

        let (path, shared) = (order.path().to_owned(), Arc::<Shared>::default());
        let listener = shared.clone();
        let thread = thread::spawn(move || {
            let mut runtime = Runtime::open(request, options)?;
            for (address, value) in tweaks {
                runtime.tweak(runtime.project().catalog.resolve_live(&address)?, Some(value));
            }
            let watcher = &mut |progress| listener.hear(progress);
            match order {
                Order::Film(film) => film.render(&mut runtime, watcher),
                Order::Export(export) => export.write(&mut runtime, watcher).map(drop),
            }
        });
        Self { path, shared, thread: Some(thread) }
    }

    pub fn fraction(&self) -> f32 {
        *self.shared.fraction()
    }

    pub fn cancel(&self) {
        self.shared.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Once it has ended, what to tell the user.
    pub fn outcome(&mut self) -> Option<Result<String>> {
        let ended = self.thread.take_if(|thread| thread.is_finished())?.join();
        Some(match ended.unwrap_or_else(|_| Err(Diagnostic::new("the render crashed"))) {
            Ok(()) => Ok(format!("wrote {}", self.path.display())),
            Err(_) if self.shared.is_cancelled.load(Ordering::Relaxed) => {
                Ok(format!("cancelled {}", self.path.display()))
            }
            Err(failure) => Err(failure),
        })
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel();
        self.thread.take().map(thread::JoinHandle::join);
    }
}
