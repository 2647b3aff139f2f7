//! Files written. Each appears whole under its name, or not at all.

mod obj;
mod png;
mod starter;

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::Path,
};

pub use obj::write_obj;
pub use png::{Sequence, write_png};
pub use starter::write_project;

use crate::{
    diagnostic::{Diagnostic, Result},
    runtime::Project,
    source,
};

/// Writes beside `path` and then renames, so that a reader never sees half a file.
pub fn write(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let folder = Path::new(".").join(source::folder_of(path));
    let written = fs::create_dir_all(&folder).and_then(|()| {
        let create = |path: &Path| fs::File::create_new(path);
        let mut file = BufWriter::new(tempfile::Builder::new().make_in(&folder, create)?);
        content(&mut file)?;
        file.into_inner()?.persist(path)?;
        Ok(())
    });
    written.map_err(|error| Diagnostic::new(format!("cannot write {}: {error}", path.display())))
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
