//! Files written: [`Film`] draws pictures and video, and [`Export`] writes shapes and shaders.
//!
//! Both move the runtime's playhead and may tweak its values, so a window gives them a runtime of
//! their own.

mod export;
mod file;
mod film;
mod pixels;
mod starter;
mod take;

pub use export::Export;
pub use file::{Draft, free_name, write};
pub use film::{Codec, FORMATS, Film, Lens, Video, is_taken, png_writers};
pub use pixels::{Bits, Pixels, write_png};
pub use starter::write_project;

use crate::{
    diagnostic::Result,
    runtime::{Notice, Runtime},
};

/// How far a job has come.
pub struct Progress {
    pub done: u64,
    pub total: u64,
    /// What has come up since the last report. A fault may come again.
    pub notices: Vec<Notice>,
}

/// Hears of a job's progress. An error that it returns ends the job, and is the job's result.
pub type Watcher<'a> = &'a mut dyn FnMut(Progress) -> Result<()>;

impl Progress {
    fn new(runtime: &mut Runtime, done: u64, total: u64) -> Self {
        let faults = runtime.renderer.faults().into_iter().map(Notice::Fault);
        Self { done, total, notices: faults.chain(runtime.playback.notices.drain(..)).collect() }
    }
}
