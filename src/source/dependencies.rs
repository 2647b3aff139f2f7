//! The files that a result was made from, and whether they still are as they were.

use std::{
    collections::BTreeMap,
    fs,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    path::{Path, PathBuf},
};

use super::{MAX_TEXT_BYTES, is_builtin, list, read_up_to};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dependencies(BTreeMap<PathBuf, Stamp>);

/// What a file was like; `None` if it could not be read. Text is compared by content, so a save
/// that changes nothing reloads nothing. Other files may be huge, and go by size and dates.
#[derive(Clone, Debug, PartialEq, Hash)]
pub(super) enum Stamp {
    Content(Option<u64>),
    /// The size, and a hash of the dates.
    Metadata(Option<(u64, u64)>),
    Listing(Option<u64>),
}

impl Dependencies {
    /// Keeps the first stamp of a path, so a save in the middle of a load counts as a change.
    pub(super) fn insert(&mut self, path: &Path, stamp: Stamp) {
        if !is_builtin(path) {
            self.0.entry(path.to_owned()).or_insert(stamp);
        }
    }

    pub fn extend(&mut self, other: &Self) {
        other.0.iter().for_each(|(path, stamp)| self.insert(path, stamp.clone()));
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.paths(false)
    }

    /// The folders whose list of files matters.
    pub fn listed_folders(&self) -> impl Iterator<Item = &Path> {
        self.paths(true)
    }

    fn paths(&self, listed: bool) -> impl Iterator<Item = &Path> {
        let wanted = move |stamp: &Stamp| matches!(stamp, Stamp::Listing(_)) == listed;
        self.0.iter().filter(move |(_, stamp)| wanted(stamp)).map(|(path, _)| path.as_path())
    }

    pub fn changed(&self) -> bool {
        self.0.iter().any(|(path, stamp)| stamp.again(path) != *stamp)
    }

    /// The same files, as they are now.
    pub fn now(&self) -> Self {
        Self(self.0.iter().map(|(path, stamp)| (path.clone(), stamp.again(path))).collect())
    }

    /// Whether one of them is empty, and was not `before`.
    pub fn has_been_emptied(&self, before: &Self) -> bool {
        let was_full = |path| before.0.get(path).is_some_and(|stamp| !stamp.is_empty());
        self.0.iter().any(|(path, stamp)| stamp.is_empty() && was_full(path))
    }
}

impl Stamp {
    pub fn of_content(bytes: Option<&[u8]>) -> Self {
        Self::Content(bytes.map(hash))
    }

    pub fn of_metadata(path: &Path) -> Self {
        Self::Metadata(fs::metadata(path).ok().map(|found| (found.len(), dates(&found))))
    }

    pub fn of_listing(paths: Option<&[PathBuf]>) -> Self {
        Self::Listing(paths.map(|paths| paths.iter().map(hash).fold(0, u64::wrapping_add)))
    }

    fn is_empty(&self) -> bool {
        matches!(self, Self::Metadata(Some((0, _)))) || *self == Self::of_content(Some(&[]))
    }

    fn again(&self, path: &Path) -> Self {
        match self {
            Self::Content(_) => Self::of_content(read_up_to(path, MAX_TEXT_BYTES).ok().as_deref()),
            Self::Metadata(_) => Self::of_metadata(path),
            Self::Listing(_) => Self::of_listing(list(path).ok().as_deref()),
        }
    }
}

/// A copy may keep the date of its original, but not the date of the last change to its inode.
#[cfg(unix)]
fn dates(file: &fs::Metadata) -> u64 {
    use std::os::unix::fs::MetadataExt;
    hash((file.modified().ok(), file.ctime(), file.ctime_nsec()))
}

#[cfg(not(unix))]
fn dates(file: &fs::Metadata) -> u64 {
    hash((file.modified().ok(), file.created().ok()))
}

pub fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}
