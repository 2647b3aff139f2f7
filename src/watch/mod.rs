//! Saves to change events.
//!
//! Events only say when to look; [`Dependencies::changed`] says whether anything is different.

mod folders;
mod targets;

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::mpsc::{self, Receiver, Sender},
    thread,
    time::{Duration, Instant},
};

use notify::{
    Event, EventKind,
    event::{AccessKind, CreateKind, ModifyKind, RenameMode},
};

use crate::source::Dependencies;
use folders::{Folders, Home};
use targets::Targets;

/// Network shares and some mounts send no events. A change that came with none must last this long,
/// since the file may still be growing.
const POLL: Duration = Duration::from_millis(500);
/// A file that stays open for writing, or has been emptied, counts as saved after this long.
const OPEN_PATIENCE: Duration = Duration::from_secs(2);
/// Where no close will follow, a save is complete after this long without an event: a file that is
/// gone may be about to be replaced, and only Linux tells of closes.
const QUIET: Duration = Duration::from_millis(50);
const WRITE_PATIENCE: Duration = if cfg!(target_os = "linux") { OPEN_PATIENCE } else { QUIET };

pub struct Watcher {
    folders: Option<Folders>,
    home: Home,
    sender: Sender<Message>,
    messages: Receiver<Message>,
    is_stopped: bool,
    is_nudged: bool,
    /// Whether an event has come since the files were last loaded, or found unchanged.
    is_announced: bool,
    /// Since when every load has been overtaken.
    overtaken: Option<Instant>,
    targets: Targets,
    /// Files in the middle of a save, and when to stop waiting for each.
    unfinished: HashMap<PathBuf, Instant>,
}

/// Ends one of a [`Watcher`]'s waits, or all of them when it is dropped.
pub struct Nudger(Sender<Message>);

enum Message {
    Event(Event, Instant),
    Stop,
    Nudge,
}

impl Nudger {
    pub fn nudge(&self) {
        _ = self.0.send(Message::Nudge);
    }
}

impl Drop for Nudger {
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
        let (sender, messages) = mpsc::channel();
        let events = sender.clone();
        let forward = move |event| _ = events.send(Message::Event(event, Instant::now()));
        Self {
            folders: Folders::new(forward),
            home: Home::here(),
            sender,
            messages,
            is_stopped: false,
            is_nudged: false,
            is_announced: false,
            overtaken: None,
            targets: Targets::default(),
            unfinished: HashMap::new(),
        }
    }

    pub fn nudger(&self) -> Nudger {
        Nudger(self.sender.clone())
    }

    /// Blocks until one of the files has changed, even before this call, and its save is complete.
    /// False once stopped.
    pub fn wait(&mut self, loaded: &Dependencies) -> bool {
        self.watch(loaded);
        let mut next_look = Instant::now();
        // What the last look found, and since when it has been so.
        let mut found = (Dependencies::default(), next_look);
        loop {
            let is_relevant = self.receive(next_look.saturating_duration_since(Instant::now()));
            if self.is_stopped || std::mem::take(&mut self.is_nudged) {
                return !self.is_stopped;
            }
            if !is_relevant && Instant::now() < next_look {
                continue;
            }
            let Some(pause) = self.time_to_finish().or_else(|| self.look(loaded, &mut found))
            else {
                self.is_announced = false;
                return !self.is_stopped;
            };
            next_look = Instant::now() + pause;
        }
    }

    /// Whether a save has come in the middle of the load that just ended, which may then have read
    /// half a file, or half of a checkout. If so, another load is due. A failure is the likelier to
    /// be of that kind, so it waits a moment for the rest.
    pub fn is_overtaken(&mut self, loaded: &Dependencies, has_failed: bool) -> bool {
        if has_failed {
            thread::sleep(QUIET);
        }
        self.receive(Duration::ZERO);
        let is_overtaken = self.time_to_finish().is_some() || loaded.changed();
        // Files that never rest must still be shown now and then.
        let since = self.overtaken.unwrap_or_else(Instant::now);
        self.overtaken = (is_overtaken && since.elapsed() < OPEN_PATIENCE).then_some(since);
        self.overtaken.is_some()
    }

    /// How long until the next look, or `None` if it is time to load.
    fn look(
        &mut self,
        loaded: &Dependencies,
        found: &mut (Dependencies, Instant),
    ) -> Option<Duration> {
        self.home.follow();
        let now = loaded.now();
        let is_same = now == *loaded;
        if now != found.0 {
            *found = (now, Instant::now());
        }
        if is_same && self.overtaken.is_none() {
            self.is_announced = false;
            // What happened in a folder before it was watched has sent no event.
            return Some(if self.watch(loaded) { Duration::ZERO } else { POLL });
        }
        let patience = match self.is_announced {
            _ if found.0.has_been_emptied(loaded) => OPEN_PATIENCE,
            true => Duration::ZERO,
            false => POLL,
        };
        patience.checked_sub(found.1.elapsed()).filter(|left| !left.is_zero()).or_else(|| {
            // Another save may have begun while the files were being read.
            self.receive(Duration::ZERO);
            self.time_to_finish()
        })
    }

    /// Notes all messages so far, or the first to come in time. True if any was about a target.
    fn receive(&mut self, timeout: Duration) -> bool {
        let first = self.messages.recv_timeout(timeout).ok();
        let messages: Vec<Message> = first.into_iter().chain(self.messages.try_iter()).collect();
        let mut is_relevant = false;
        for message in messages {
            match message {
                Message::Event(event, time) => is_relevant |= self.note(&event, time),
                Message::Stop => self.is_stopped = true,
                Message::Nudge => self.is_nudged = true,
            }
        }
        self.is_announced |= is_relevant;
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
