//! The system's watches. They are on folders, because editors replace files.

use std::{
    collections::{BTreeSet, HashMap},
    env,
    path::{Path, PathBuf},
};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

pub struct Folders {
    notifier: RecommendedWatcher,
    /// A watch stays with its folder, even when another takes over the path.
    watched: HashMap<PathBuf, Option<u128>>,
}

impl Folders {
    pub fn new(mut forward: impl FnMut(Event) + Send + 'static) -> Option<Self> {
        // The poll makes up for whatever an error has lost.
        let handler = move |event: notify::Result<Event>| _ = event.map(&mut forward);
        let all_but_reads = EventKindMask::CORE | EventKindMask::ACCESS_CLOSE;
        let config = Config::default().with_event_kinds(all_but_reads);
        Some(Self { notifier: Watcher::new(handler, config).ok()?, watched: HashMap::new() })
    }

    /// True if that took a new watch.
    pub fn watch_only(&mut self, wanted: &BTreeSet<PathBuf>) -> bool {
        let alive = self.notifier.watched_paths().unwrap_or_default();
        let alive: BTreeSet<PathBuf> = alive.into_iter().map(|watched| watched.path).collect();
        self.watched.retain(|folder, known| {
            let keep =
                wanted.contains(folder) && alive.contains(folder) && *known == identity(folder);
            if !keep {
                _ = self.notifier.unwatch(folder);
            }
            keep
        });
        let before = self.watched.len();
        for folder in wanted {
            if !self.watched.contains_key(folder) {
                let identity = identity(folder);
                if self.notifier.watch(folder, RecursiveMode::NonRecursive).is_ok() {
                    self.watched.insert(folder.clone(), identity);
                }
            }
        }
        self.watched.len() > before
    }
}

/// The working folder, which relative paths start from. A process stays in it even once it is deleted.
pub struct Home(Option<PathBuf>);

impl Home {
    pub fn here() -> Self {
        Self(env::current_dir().ok())
    }

    /// Moves into the folder that has taken its place, if one has.
    pub fn follow(&self) {
        if let Some(home) = self.0.as_ref().filter(|home| identity(home) != identity(".".as_ref()))
        {
            _ = env::set_current_dir(home);
        }
    }
}

#[cfg(unix)]
fn identity(folder: &Path) -> Option<u128> {
    Some(std::os::unix::fs::MetadataExt::ino(&folder.metadata().ok()?).into())
}

#[cfg(not(unix))]
fn identity(folder: &Path) -> Option<u128> {
    let created = folder.metadata().ok()?.created().ok()?;
    Some(created.duration_since(std::time::UNIX_EPOCH).ok()?.as_nanos())
}
