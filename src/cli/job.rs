//! Watches over a long job: a progress bar, the faults that come up, and Ctrl-C.

use std::{
    io::{self, IsTerminal, Write},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    time::{Duration, Instant},
};

use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
};

use super::{Failure, Faults, Outcome, print_unless_fault};
use crate::{
    diagnostic::{Diagnostic, Result},
    output::{Progress, Watcher},
};

const BAR_WIDTH: usize = 30;
const REDRAW: Duration = Duration::from_millis(200);

pub struct Foreman {
    /// While it is set, a signal ends the process at once: between jobs, and the second time.
    is_idle: Arc<AtomicBool>,
    stops_at_faults: bool,
}

/// On a terminal only, and only for a job that takes a while.
struct Bar {
    /// The first report, which the time left is worked out from.
    first: Option<(Instant, u64)>,
    drawn: Instant,
    width: usize,
}

impl Foreman {
    pub fn new(stops_at_faults: bool) -> Self {
        let is_idle = Arc::new(AtomicBool::new(true));
        for signal in [SIGINT, SIGTERM].into_iter().chain(hangup()) {
            flag::register_conditional_default(signal, is_idle.clone())
                .and_then(|_| flag::register(signal, is_idle.clone()))
                .expect("these signals can be handled");
        }
        Self { is_idle, stops_at_faults }
    }

    pub fn oversee(&self, job: impl FnOnce(Watcher) -> Result<()>) -> Outcome {
        let mut faults = Faults::default();
        let mut bar = Bar { first: None, drawn: Instant::now(), width: 0 };
        self.is_idle.store(false, SeqCst);
        let result = job(&mut |Progress { done, total, notices }| {
            if !notices.is_empty() {
                bar.erase();
            }
            faults.add(notices.into_iter().filter_map(print_unless_fault));
            bar.show(done, total);
            match faults.0.first() {
                _ if self.is_idle.load(SeqCst) => Err(Diagnostic::new("interrupted")),
                Some(fault) if self.stops_at_faults => Err(fault.clone()),
                _ => Ok(()),
            }
        });
        bar.erase();
        if self.is_idle.swap(true, SeqCst) {
            return Err(Failure::Interrupted);
        }
        faults.add(result.err());
        faults.outcome()
    }
}

/// The signal that the terminal has been closed, unless `nohup` has had it ignored.
#[cfg(unix)]
fn hangup() -> Option<i32> {
    // SAFETY: to ignore a signal runs no code, and nothing else here handles this one.
    let before = unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    (before != libc::SIG_IGN).then_some(libc::SIGHUP)
}

#[cfg(not(unix))]
fn hangup() -> Option<i32> {
    None
}

impl Bar {
    fn show(&mut self, done: u64, total: u64) {
        let (began, first) = *self.first.get_or_insert((Instant::now(), done));
        if self.drawn.elapsed() < REDRAW || done <= first || !io::stderr().is_terminal() {
            return;
        }
        let seconds_each = began.elapsed().as_secs_f64() / (done - first) as f64;
        let line = line(done, total, seconds_each);
        _ = write!(io::stderr(), "\r{line:0$}", self.width);
        (self.drawn, self.width) = (Instant::now(), line.len());
    }

    fn erase(&mut self) {
        if self.width > 0 {
            // Unlike `eprint!`, this does not panic once the terminal has been closed.
            _ = write!(io::stderr(), "\r{:1$}\r", "", std::mem::take(&mut self.width));
        }
    }
}

fn line(done: u64, total: u64, seconds_each: f64) -> String {
    let filled = "#".repeat((BAR_WIDTH as f64 * done as f64 / total as f64) as usize);
    let left = ((total - done) as f64 * seconds_each).ceil() as u64;
    format!("[{filled:BAR_WIDTH$}] {done}/{total}, {}:{:02} left", left / 60, left % 60)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_bar_shows_the_share_done_and_the_time_left() {
        assert_eq!(
            super::line(50, 150, 0.65),
            "[##########                    ] 50/150, 1:05 left"
        );
    }
}
