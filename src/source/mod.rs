//! Files, read through one store that records what a result depends on.

mod builtin;
mod cache;
mod dependencies;

use std::{
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

pub use builtin::{builtin_files, builtin_names, is_builtin};
pub use cache::Cache;
pub use dependencies::{Dependencies, hash};

use crate::diagnostic::{Diagnostic, Result, Text};
use dependencies::Stamp;

const MAX_TEXT_BYTES: u64 = 32 << 20;
const MAX_FILE_BYTES: u64 = 4 << 30;

pub const BACKSLASH_HELP: &str =
    "in double quotes, write a path with `/`, or with each `\\` doubled";

/// The file that `written` names, in a file that lies in `folder`. `builtin:paper` is a built-in.
pub fn resolve(folder: &Path, written: &str) -> PathBuf {
    // Projects move between Windows and the rest.
    let written = written.replace('\\', "/");
    builtin::resolve(folder, &written).unwrap_or_else(|| folder.join(written))
}

/// The folder that paths written in `file` are relative to.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// The same for every path to one file, and on Windows in the form that people write. A path that
/// leads nowhere stays as it is.
pub fn real_path(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.into())
}

/// Reads files, and remembers each one it was asked for, found or not.
#[derive(Default)]
pub struct Files {
    read: Mutex<Dependencies>,
    texts: Mutex<HashMap<PathBuf, Arc<Text>>>,
}

impl Files {
    /// A file that is asked for again has the same text again.
    pub fn text(&self, path: &Path) -> Result<Arc<Text>> {
        if let Some(text) = lock(&self.texts).get(path) {
            return Ok(text.clone());
        }
        let bytes = read_up_to(path, MAX_TEXT_BYTES);
        self.record().insert(path, Stamp::of_content(bytes.as_deref().ok()));
        let text = Text::new(path, encoding_rs::UTF_8.decode(&bytes?).0);
        lock(&self.texts).insert(path.to_owned(), text.clone());
        Ok(text)
    }

    /// A store that goes on giving the texts that this one has given, whatever is saved since.
    pub fn snapshot(&self) -> Self {
        Self { texts: lock(&self.texts).clone().into(), ..Self::default() }
    }

    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>> {
        self.depend_on(path);
        read(path)
    }

    /// The files in a folder that are not hidden, in no particular order.
    pub fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let listing = list(folder);
        self.record().insert(folder, Stamp::of_listing(listing.as_deref().ok()));
        listing.map_err(|error| unreadable(folder, &error))
    }

    /// Records a file that will be [`read`] later. Returns a number that changes when the file does.
    pub fn depend_on(&self, path: &Path) -> u64 {
        let stamp = Stamp::of_metadata(path);
        let version = hash((path, &stamp));
        self.record().insert(path, stamp);
        version
    }

    pub fn dependencies(&self) -> Dependencies {
        self.record().clone()
    }

    fn record(&self) -> MutexGuard<'_, Dependencies> {
        lock(&self.read)
    }
}

/// A panic on another thread is no reason for one here.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn is_folder(path: &Path) -> bool {
    if is_builtin(path) { builtin::list(path).is_ok() } else { path.is_dir() }
}

/// In upper or lower case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// As an editor's swap files are, and our own files until they are whole.
pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Reads a file that [`Files::depend_on`] has recorded.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_up_to(path, MAX_FILE_BYTES)
}

fn read_up_to(path: &Path, limit: u64) -> Result<Vec<u8>> {
    if is_builtin(path) {
        return builtin::read(path);
    }
    let checked = fs::metadata(path).and_then(|metadata| match metadata {
        _ if metadata.is_dir() => Err(io::Error::other("it is a folder")),
        _ if !metadata.is_file() => Err(io::Error::other("it is not a regular file")),
        _ if metadata.len() > limit => {
            Err(io::Error::other(format!("it is over the limit of {} MiB", limit >> 20)))
        }
        _ => fs::read(path),
    });
    checked.map_err(|error| unreadable(path, &error))
}

fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    if is_builtin(folder) {
        return builtin::list(folder);
    }
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    Ok(paths
        .collect::<io::Result<Vec<_>>>()?
        .into_iter()
        .filter(|path| !is_hidden(path) && !path.is_dir())
        .collect())
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    match error.kind() {
        // The `\n` of `"art\new.png"`.
        _ if path.to_string_lossy().contains(char::is_control) => {
            Diagnostic::new(format!("cannot read {path:?}: {error}")).help(BACKSLASH_HELP)
        }
        io::ErrorKind::NotFound => {
            Diagnostic::new(format!("cannot read {}: no such file", path.display()))
        }
        _ => Diagnostic::new(format!("cannot read {}: {error}", path.display())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_the_same_however_an_editor_saved_it() {
        let folder = tempfile::tempdir().unwrap();
        let utf16 = "\u{feff}größe".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["größe".as_bytes().to_vec(), "\u{feff}größe".as_bytes().to_vec(), utf16] {
            let path = folder.path().join("a.toml");
            fs::write(&path, bytes).unwrap();
            assert_eq!(Files::default().text(&path).unwrap().body, "größe");
        }
    }

    #[test]
    fn a_change_is_new_content_a_new_file_or_a_new_listing() {
        let folder = tempfile::tempdir().unwrap();
        let (text, missing) = (folder.path().join("a.wgsl"), folder.path().join("b.wgsl"));
        fs::write(&text, "one").unwrap();
        let changed_by = |read: &dyn Fn(&Files), path: &Path, content: &str| {
            let files = Files::default();
            read(&files);
            fs::write(path, content).unwrap();
            files.dependencies().changed()
        };
        assert!(!changed_by(&|files| drop(files.text(&text)), &text, "one"));
        assert!(changed_by(&|files| drop(files.text(&text)), &text, "two"));
        assert!(changed_by(&|files| drop(files.text(&missing)), &missing, ""));
        assert!(changed_by(&|files| drop(files.bytes(&text)), &text, "three"));
        let added = folder.path().join("c.png");
        assert!(changed_by(&|files| drop(files.list(folder.path())), &added, ""));
    }
}
