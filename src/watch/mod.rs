//! Saves to change events.
//!
//! Events only say when to look; [`Dependencies::changed`] says whether anything is different.

mod folders;
mod targets;

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::mpsc::{self, Receiver, Sender},
    time::{Duration, Instant},
};

use notify::{
    Event, EventKind,
    event::{AccessKind, CreateKind, ModifyKind, RenameMode},
};

use crate::source::Dependencies;
use folders::Folders;
use targets::Targets;

/// Network shares and some mounts send no events.
const POLL: Duration = Duration::from_millis(500);
/// A file that stays open for writing counts as saved after this long without a write.
const OPEN_PATIENCE: Duration = Duration::from_secs(2);
/// Where no close will follow, a save is complete after this long without an event: a file that is
/// gone may be about to be replaced, and only Linux tells of closes.
const QUIET: Duration = Duration::from_millis(50);
const WRITE_PATIENCE: Duration = if cfg!(target_os = "linux") { OPEN_PATIENCE } else { QUIET };

pub struct Watcher {
    folders: Option<Folders>,
    sender: Sender<Message>,
    messages: Receiver<Message>,
    is_stopped: bool,
    is_nudged: bool,
    targets: Targets,
    /// Files in the middle of a save, and when to stop waiting for each.
    unfinished: HashMap<PathBuf, Instant>,
}

/// Ends a [`Watcher`]'s waiting for good, when it is dropped.
pub struct Stopper(Sender<Message>);

enum Message {
    Event(Event, Instant),
    Stop,
    Nudge,
}

impl Stopper {
    pub fn stop(self) {}

    /// Ends one wait, as a change would.
    pub fn nudge(&self) {
        _ = self.0.send(Message::Nudge);
    }
}

impl Drop for Stopper {
    fn drop(&mut self) {
        _ = self.0.send(Message::Stop);
    }
}

impl Default for Watcher {
    fn default() -> Self {
        Self::new()
    }
}

impl Watcher {
    /// Polls, if the system cannot send events.
    pub fn new() -> Self {
        let watcher = Self::polling();
        let sender = watcher.sender.clone();
        let forward = move |event| _ = sender.send(Message::Event(event, Instant::now()));
        Self { folders: Folders::new(forward), ..watcher }
    }

    /// A watcher that gets no events.
    pub fn polling() -> Self {
        let (sender, messages) = mpsc::channel();
        let (targets, unfinished) = Default::default();
        Self {
            folders: None,
            sender,
            messages,
            is_stopped: false,
            is_nudged: false,
            targets,
            unfinished,
        }
    }

    pub fn stopper(&self) -> Stopper {
        Stopper(self.sender.clone())
    }

    /// Blocks until one of the files has changed, even before this call, and its save is complete.
    /// False once stopped.
    pub fn wait(&mut self, dependencies: &Dependencies) -> bool {
        self.watch(dependencies);
        let mut next_look = Instant::now();
        let mut expects_change = false;
        loop {
            let timeout = next_look.saturating_duration_since(Instant::now());
            let first = self.messages.recv_timeout(timeout).ok();
            let is_relevant = self.receive(first);
            if self.is_stopped || std::mem::take(&mut self.is_nudged) {
                return !self.is_stopped;
            }
            if !is_relevant && Instant::now() < next_look {
                continue;
            }
            expects_change |= is_relevant;
            let pause = if let Some(pause) = self.time_to_finish() {
                pause
            } else if !dependencies.changed() {
                expects_change = false;
                // What happened in a folder before it was watched has sent no event.
                if self.watch(dependencies) { Duration::ZERO } else { POLL }
            } else if !std::mem::replace(&mut expects_change, true) {
                // The poll has found it first, and news of an unfinished save may be on its way.
                QUIET
            } else {
                // Another save may have begun while the files were being read.
                self.receive(None);
                let Some(pause) = self.time_to_finish() else { return !self.is_stopped };
                pause
            };
            next_look = Instant::now() + pause;
        }
    }

    /// Notes `first` and all other messages so far. True if any was about a target.
    fn receive(&mut self, first: Option<Message>) -> bool {
        let messages: Vec<Message> = first.into_iter().chain(self.messages.try_iter()).collect();
        let mut is_relevant = false;
        for message in messages {
            match message {
                Message::Event(event, time) => is_relevant |= self.note(&event, time),
                Message::Stop => self.is_stopped = true,
                Message::Nudge => self.is_nudged = true,
            }
        }
        is_relevant
    }

    fn note(&mut self, event: &Event, time: Instant) -> bool {
        if event.need_rescan() {
            self.unfinished.clear();
            return true;
        }
        let mut is_relevant = false;
        for path in &event.paths {
            let is_write =
                matches!(event.kind, EventKind::Modify(ModifyKind::Data(_) | ModifyKind::Any));
            // Of the other files in a listed folder, only those that come or go matter.
            let changes_listing = !is_write || self.unfinished.contains_key(path);
            if !(self.targets.includes(path) || (changes_listing && self.targets.lists(path))) {
                continue;
            }
            is_relevant = true;
            let patience = match event.kind {
                _ if is_write => WRITE_PATIENCE,
                EventKind::Create(CreateKind::File) if !path.is_symlink() => WRITE_PATIENCE,
                EventKind::Access(AccessKind::Close(_))
                | EventKind::Modify(ModifyKind::Name(RenameMode::To)) => Duration::ZERO,
                EventKind::Modify(ModifyKind::Metadata(_) | ModifyKind::Name(RenameMode::Both)) => {
                    continue;
                }
                _ => QUIET,
            };
            self.unfinished.insert(path.clone(), time + patience);
        }
        is_relevant
    }

    /// How long to wait for the saves in progress, if there are any.
    fn time_to_finish(&mut self) -> Option<Duration> {
        let now = Instant::now();
        self.unfinished.retain(|_, until| *until > now);
        self.unfinished.values().max().map(|until| *until - now)
    }

    /// Watches the folders that matter now. True if any of them is new.
    fn watch(&mut self, dependencies: &Dependencies) -> bool {
        self.targets = Targets::of(dependencies);
        self.folders.as_mut().is_some_and(|folders| folders.watch_only(self.targets.folders()))
    }
}
