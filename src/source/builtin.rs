//! The checkout's `shaders`, `scripts` and `scenes`, embedded under the path `builtin:`.

use std::{
    io,
    path::{Component, Path, PathBuf},
};

use include_dir::{Dir, DirEntry, include_dir};

use crate::diagnostic::{Diagnostic, Result};

const ROOT: &str = "builtin:";

static SHADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");
static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");
static SCENES: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenes");

/// Each folder, and the extension that a bare name in it has.
static FOLDERS: [(&str, &Dir, &str); 3] =
    [("shaders", &SHADERS, "wgsl"), ("scripts", &SCRIPTS, "rhai"), ("scenes", &SCENES, "toml")];

pub fn is_builtin(path: &Path) -> bool {
    path.starts_with(ROOT)
}

/// The names, such as `builtin:paper`, of the built-in files with this extension.
pub fn builtin_names(extension: &str) -> Vec<String> {
    let folders = FOLDERS.iter().filter(|folder| folder.2 == extension);
    let paths = folders.flat_map(|folder| folder.1.files()).map(|file| file.path());
    let paths = paths.filter(|path| path.extension().is_some_and(|found| found == extension));
    paths.filter_map(|path| Some(format!("{ROOT}{}", path.file_stem()?.to_str()?))).collect()
}

/// Every built-in file, with its path in the checkout.
pub fn builtin_files() -> Vec<(PathBuf, &'static [u8])> {
    let mut folders: Vec<_> =
        FOLDERS.iter().map(|(name, folder, _)| (Path::new(name), *folder)).collect();
    let mut files = Vec::new();
    while let Some((top, folder)) = folders.pop() {
        folders.extend(folder.dirs().map(|inner| (top, inner)));
        files.extend(folder.files().map(|file| (top.join(file.path()), file.contents())));
    }
    files
}

/// `builtin:paper` is `builtin:/shaders/paper.wgsl`, and `builtin:feel.rhai` is in `scripts`.
pub(super) fn resolve(folder: &Path, written: &str) -> Option<PathBuf> {
    let Some(name) = written.strip_prefix(ROOT) else {
        return is_builtin(folder).then(|| without_dots(&folder.join(written)));
    };
    if name.starts_with('/') {
        return Some(without_dots(Path::new(written)));
    }
    let name = Path::new(name);
    let by_extension = FOLDERS.iter().find(|it| name.extension().is_some_and(|own| own == it.2));
    let (folder, _, extension) = by_extension.unwrap_or(&FOLDERS[0]);
    Some(Path::new(ROOT).join(folder).join(name).with_extension(extension))
}

fn without_dots(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut path, component| {
        match component {
            Component::ParentDir => _ = path.pop(),
            other => path.push(other),
        }
        path
    })
}

fn entry(path: &Path) -> Option<&'static DirEntry<'static>> {
    FOLDERS.iter().find_map(|(name, folder, _)| {
        folder.get_entry(path.strip_prefix(ROOT).ok()?.strip_prefix(name).ok()?)
    })
}

pub(super) fn read(path: &Path) -> Result<Vec<u8>> {
    let file = entry(path).and_then(DirEntry::as_file);
    file.map(|file| file.contents().to_vec()).ok_or_else(|| {
        let name = format!("{ROOT}{}", path.file_stem().unwrap_or_default().display());
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        Diagnostic::new(format!("there is no `{name}`")).suggest(&name, builtin_names(&extension))
    })
}

pub(super) fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let files = entry(folder).and_then(DirEntry::as_dir).ok_or(io::ErrorKind::NotFound)?.files();
    Ok(files.filter_map(|file| Some(folder.join(file.path().file_name()?))).collect())
}
