//! Threads that decode pictures into buffers, ready for the GPU to copy.

use std::{
    collections::{HashSet, VecDeque},
    sync::{Arc, Condvar, Mutex, MutexGuard, mpsc},
    thread,
};

use super::{staged::Staged, texels::premultiply, wants::Want};
use crate::{
    content::{self, Painter},
    diagnostic::Diagnostic,
    render::Gpu,
    source,
};

/// Each keeps the memory of the largest picture and the longest page tree that it has met.
const MAX_THREADS: usize = 4;

pub struct Decoded {
    pub want: Want,
    pub texels: Staged,
    pub has_alpha: bool,
    /// Why it is a placeholder.
    pub fault: Option<Diagnostic>,
}

#[derive(Default)]
struct Queue {
    waiting: VecDeque<Want>,
    /// Being decoded, or decoded and not yet collected.
    taken: HashSet<Want>,
    closed: bool,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
}

pub struct Workers {
    shared: Arc<Shared>,
    decoded: mpsc::Receiver<Decoded>,
    threads: Vec<thread::JoinHandle<()>>,
}

impl Workers {
    pub fn new(gpu: &Gpu, wake: Arc<dyn Fn() + Send + Sync>) -> Self {
        let shared = Arc::<Shared>::default();
        let (sender, decoded) = mpsc::channel();
        let count = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
        let spawn = |_| {
            let (gpu, shared, sender, wake) =
                (gpu.clone(), shared.clone(), sender.clone(), wake.clone());
            thread::spawn(move || {
                let mut painter = Painter::default();
                while let Some(want) = shared.next() {
                    _ = sender.send(decode(&gpu, &mut painter, want));
                    wake();
                }
            })
        };
        let threads = (0..count).map(spawn).collect();
        Self { shared, decoded, threads }
    }

    /// Replaces all that has not been started: what a frame no longer wants is never decoded.
    pub fn ask_for<'a>(&self, wants: impl Iterator<Item = &'a Want>) {
        let mut queue = self.shared.lock();
        let mut asked = queue.taken.clone();
        queue.waiting = wants.filter(|want| asked.insert((*want).clone())).cloned().collect();
        if !queue.waiting.is_empty() {
            self.shared.changed.notify_all();
        }
    }

    pub fn collect(&self, wait: bool) -> Option<Decoded> {
        let decoded = if wait { self.decoded.recv().ok() } else { self.decoded.try_recv().ok() }?;
        self.shared.lock().taken.remove(&decoded.want);
        Some(decoded)
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.shared.lock().closed = true;
        self.shared.changed.notify_all();
        // A thread that is still in the driver when the process ends can crash it.
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        source::lock(&self.queue)
    }

    fn next(&self) -> Option<Want> {
        let idle = |queue: &mut Queue| queue.waiting.is_empty() && !queue.closed;
        let mut queue =
            self.changed.wait_while(self.lock(), idle).ok().filter(|queue| !queue.closed)?;
        let want = queue.waiting.pop_front()?;
        queue.taken.insert(want.clone());
        Some(want)
    }
}

fn decode(gpu: &Gpu, painter: &mut Painter, want: Want) -> Decoded {
    let size = want.format.size;
    let (mut image, fault) = match painter.draw(&want.picture, size) {
        Ok(image) => (image, None),
        Err(fault) => {
            let aspect = want.picture.size().map_or(0.7, |size| size.x / size.y);
            (content::placeholder(&fault, aspect, size), Some(fault))
        }
    };
    let has_alpha =
        image.pixels.as_chunks::<4>().0.iter().fold(255, |all, pixel| all & pixel[3]) < 255;
    if has_alpha && !want.format.is_parameter {
        premultiply(&mut image);
    }
    let texels = Staged::new(gpu, image, want.format.is_data);
    Decoded { want, texels, has_alpha, fault }
}
