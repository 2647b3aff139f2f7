//! `new`: a project to edit.

use std::path::Path;

use super::{Failure, Outcome, say};
use crate::{
    output,
    runtime::{self, Request},
    scene::{self, Assignment},
};

pub fn run(folder: &Path, pages: Option<&Path>, assignments: Vec<Assignment>) -> Outcome {
    if pages.is_some_and(scene::is_scene_file) {
        return Err(Failure::Call(
            "--from takes a PDF, a CBZ, an image or a folder, not a scene".into(),
        ));
    }
    let input = pages.unwrap_or("builtin:/scenes/art/handbook.pdf".as_ref()).to_owned();
    runtime::validate(&Request { input, assignments: assignments.clone() })?;
    // A leaf in the air shows each save of the shader. Lying flat, every curl looks the same.
    let lifted = "book.main.params.progress=0.4".parse().map_err(Failure::Call)?;
    let scene = output::write_project(folder, pages, &[vec![lifted], assignments].concat())?;
    say(format_args!("Made a project. Open it with: leafwright {}", scene.display()));
    Ok(())
}
