//! Errors and printed lines: on stderr once, and over the picture for as long as they hold.

use std::{
    collections::VecDeque,
    fmt::Display,
    io::{self, Write},
    time::{Duration, Instant},
};

use crate::{
    diagnostic::{Diagnostic, Result},
    runtime::Runtime,
};

const LINE_LIFE: Duration = Duration::from_secs(6);
const WARNING_LIFE: Duration = Duration::from_secs(20);
const MAX_LINES: usize = 8;

pub struct Line {
    pub text: String,
    pub is_warning: bool,
    pub ends: Instant,
}

#[derive(Default)]
pub struct Messages {
    /// From the last load, and from the script since.
    lasting: Vec<Diagnostic>,
    /// From the last frame.
    passing: Vec<Diagnostic>,
    /// From the last load. They are among the lines, until they fade.
    warnings: Vec<String>,
    pub lines: VecDeque<Line>,
    /// Whether there is more to show than the panels last did.
    pub is_stale: bool,
}

impl Messages {
    pub fn faults(&self) -> impl Iterator<Item = &Diagnostic> {
        self.lasting.iter().chain(&self.passing)
    }

    pub fn loaded(&mut self, runtime: &Runtime) {
        let earlier = std::mem::take(&mut self.warnings);
        self.lines.retain(|line| !earlier.contains(&line.text));
        self.is_stale |= !earlier.is_empty();
        if runtime.error.is_none() {
            self.warnings.extend(runtime.project().warnings().iter().map(ToString::to_string));
            self.warnings.clone().into_iter().for_each(|warning| self.warn(warning));
        }
        self.is_stale |= !std::mem::take(&mut self.lasting).is_empty();
        runtime.error.iter().for_each(|error| self.fault(error.clone()));
    }

    pub fn fault(&mut self, fault: Diagnostic) {
        if !self.lasting.contains(&fault) {
            log(&fault);
            self.lasting.push(fault);
            self.is_stale = true;
        }
    }

    pub fn drawn(&mut self, faults: Vec<Diagnostic>) {
        faults.iter().filter(|fault| !self.passing.contains(fault)).for_each(log);
        self.is_stale |= faults != self.passing;
        self.passing = faults;
    }

    pub fn print(&mut self, text: String) {
        self.add(Line { text, is_warning: false, ends: Instant::now() + LINE_LIFE });
    }

    pub fn warn(&mut self, text: String) {
        self.add(Line { text, is_warning: true, ends: Instant::now() + WARNING_LIFE });
    }

    /// Tells of the failure of something that the user asked for. No reload would clear it, so it fades.
    pub fn report(&mut self, outcome: Result<()>) {
        outcome.unwrap_or_else(|failure| self.warn(failure.to_string()));
    }

    fn add(&mut self, line: Line) {
        log(&line.text);
        self.lines.push_back(line);
        self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES));
        self.is_stale = true;
    }
}

/// Unlike `eprintln!`, it does not panic when the terminal has gone or the log's disk is full.
fn log(line: impl Display) {
    _ = writeln!(io::stderr(), "{line}");
}
