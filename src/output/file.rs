//! A file appears whole under its name, or not at all.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use tempfile::TempPath;

use crate::{
    diagnostic::{Diagnostic, Result},
    runtime::Project,
    source,
};

/// A file that is being written beside its final name. Dropping it removes it.
pub struct Draft {
    temporary: TempPath,
    path: PathBuf,
}

impl Draft {
    pub fn new(
        path: &Path,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Self> {
        let folder = Path::new(".").join(source::folder_of(path));
        let written = fs::create_dir_all(&folder).and_then(|()| {
            if path.is_dir() {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            let create = |path: &Path| fs::File::create_new(path);
            let (file, temporary) = tempfile::Builder::new().make_in(&folder, create)?.into_parts();
            let mut file = BufWriter::new(file);
            content(&mut file)?;
            // A network disk may not say that it is full until now.
            file.into_inner()?.sync_all().map(|()| temporary)
        });
        Ok(Self { temporary: written.map_err(|error| unwritable(path, error))?, path: path.into() })
    }

    pub fn of_bytes(path: &Path, bytes: &[u8]) -> Result<Self> {
        Self::new(path, |file| file.write_all(bytes))
    }

    /// Where it is for now, for another program to fill.
    pub fn place(&self) -> &Path {
        &self.temporary
    }

    /// Gives it its name, and returns that.
    pub fn keep(self) -> Result<PathBuf> {
        self.temporary.persist(&self.path).map_err(|error| unwritable(&self.path, error.error))?;
        Ok(self.path)
    }
}

pub fn write(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    Draft::new(path, content)?.keep().map(drop)
}

/// Files that belong together. None gets its name until all are written.
pub fn write_set(project: &Project, files: &[(PathBuf, Vec<u8>)]) -> Result<Vec<PathBuf>> {
    files.iter().try_for_each(|(path, _)| protect_inputs(project, path))?;
    let drafts = files.iter().map(|(path, bytes)| Draft::of_bytes(path, bytes));
    drafts.collect::<Result<Vec<_>>>()?.into_iter().map(Draft::keep).collect()
}

/// Refuses an output that the project was loaded from.
pub fn protect_inputs(project: &Project, output: &Path) -> Result<()> {
    let Ok(real) = output.canonicalize() else { return Ok(()) };
    if project.files.files().any(|input| input.canonicalize().is_ok_and(|input| input == real)) {
        let error =
            Diagnostic::new(format!("{} is one of the scene's own files", output.display()));
        return Err(error.help("write to another name or folder"));
    }
    Ok(())
}

/// The first of `STEM-1SUFFIX`, `STEM-2SUFFIX` and so on that is not taken. A folder's first has no number.
pub fn free_name(folder: &Path, stem: &str, suffix: &str) -> PathBuf {
    let name = |number: u32| match (number, suffix) {
        (1, "") => folder.join(stem),
        _ => folder.join(format!("{stem}-{number}{suffix}")),
    };
    (1..).map(name).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

pub fn unwritable(path: &Path, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("cannot write {}: {cause}", path.display()))
}

/// The one of `formats` that a file's extension stands for.
pub fn format_of<F: Copy>(path: &Path, formats: &[(&str, F)]) -> Result<F> {
    let is_named = |name| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(name));
    formats.iter().find(|(name, _)| is_named(name)).map(|(_, format)| *format).ok_or_else(|| {
        let names: Vec<_> = formats.iter().map(|(name, _)| *name).collect();
        Diagnostic::new(format!("{} ends in none of .{}", path.display(), names.join(", .")))
    })
}
