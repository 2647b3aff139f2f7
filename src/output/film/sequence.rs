//! Numbered frames, encoded side by side.

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, mpsc},
    thread,
};

use super::Shot;
use crate::{diagnostic::Result, output, source};

/// Each holds a frame, and more would only wait for the disk.
const MAX_WRITERS: usize = 8;

/// A file name with a place for a number, as in `frames/%04d.png`.
pub struct Sequence {
    folder: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Sequence {
    pub fn parse(path: &Path) -> Option<Self> {
        let (before, rest) = path.file_name()?.to_str()?.rsplit_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let digits = if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() };
        Some(Self {
            folder: source::folder_of(path).into(),
            before: before.into(),
            digits,
            after: after.into(),
        })
    }

    pub fn path(&self, frame: u64) -> PathBuf {
        self.folder.join(format!(
            "{}{frame:0digits$}{}",
            self.before,
            self.after,
            digits = self.digits
        ))
    }

    pub fn write(&self, shots: mpsc::Receiver<Shot>) -> Result<()> {
        // A writer that fails takes the queue away, which stops the others and the drawing.
        let shots = Mutex::new(Some(shots));
        let queue = || shots.lock().expect("a writer does not panic");
        let write = || {
            let mut shots = std::iter::from_fn(|| queue().as_ref()?.recv().ok());
            let written = shots.try_for_each(|(number, print)| {
                let pixels = print.pixels()?;
                output::write(&self.path(number), |file| pixels.write_png(file))
            });
            written.inspect_err(|_| *queue() = None)
        };
        thread::scope(|scope| {
            let writers: Vec<_> = (0..png_writers()).map(|_| scope.spawn(write)).collect();
            writers.into_iter().try_for_each(|it| it.join().expect("a writer does not panic"))
        })
    }
}

/// Whether writing to this name, which may be that of a sequence, would replace something.
pub fn is_taken(path: &Path) -> bool {
    Sequence::parse(path).map_or(path.exists(), |sequence| sequence.path(0).exists())
}

/// How many threads encode a sequence.
pub fn png_writers() -> usize {
    thread::available_parallelism().map_or(1, usize::from).min(MAX_WRITERS)
}
