//! Save: the tweaks go into the scene file. What has no file of its own becomes a project first.

use std::path::{Path, PathBuf};

use super::{
    player::Player,
    tweaks::{Tweak, is_same},
    written::{as_written, write_values},
};
use crate::{
    diagnostic::{Diagnostic, Result},
    output,
    param::{Kind, Value},
    runtime::Project,
    scene::{self, Entry},
    source::{self, Files},
};

impl Player {
    /// Whether the scene is a file that can be changed.
    pub fn is_project(&self) -> bool {
        let input = &self.tweaks.request.input;
        scene::is_scene_file(input)
            && !source::is_builtin(&source::resolve(Path::new(""), &input.to_string_lossy()))
    }

    pub fn save(&mut self) -> Result<()> {
        let project = self.runtime.playback.project.clone();
        if self.runtime.error.is_some()
            && (!self.is_project() || self.tweaks.unsaved().any(|(_, tweak)| tweak.needs_load))
        {
            return Err(Diagnostic::new("nothing was saved, as the scene does not load")
                .help("mend the error, or undo the change that caused it"));
        }
        let (path, mut values) = match self.is_project() {
            true => (self.tweaks.request.input.clone(), Vec::new()),
            false => self.make_project(&project)?,
        };
        let entries = scene::entries_of(&Files::default().text(&path)?)?;
        let (mut saved, mut remarks) = (Vec::new(), Vec::new());
        for (address, tweak) in self.tweaks.unsaved() {
            let slot = project.catalog.resolve_settable(address).ok();
            let kind = slot.map(|slot| &project.catalog.param(slot).kind);
            let fits = |kind: &Kind| {
                tweak.value == Value::Unset || kind.accept(tweak.value.clone()).is_ok()
            };
            if !tweak.is_removal() && !kind.is_some_and(fits) {
                remarks.push(format!("{address} is not saved: the scene has no such value now"));
                continue;
            }
            if self.is_project()
                && kind.is_some_and(|kind| was_edited(&entries, address, tweak, kind))
            {
                remarks.push(format!("{address} is not saved: it has been changed in the file"));
                continue;
            }
            let state = &self.runtime.playback.state.script;
            if let Some(place) = slot.and_then(|slot| project.script.overriding(state, slot)) {
                remarks.push(format!("{address} is saved, but the script overrides it at {place}"));
            } else if self
                .tweaks
                .request
                .assignments
                .iter()
                .flat_map(|it| it.entries())
                .any(|it| it.address == *address)
            {
                remarks.push(format!("{address} is saved, but --set overrides it"));
            }
            values.push((
                address.clone(),
                kind.map_or(Value::Unset, |kind| as_written(kind, &tweak.value)),
            ));
            saved.push(address.clone());
        }
        let has_changed = write_values(&path, &values)?;

        saved.iter().for_each(|address| self.tweaks.saved(address));
        self.messages.print(format!("saved {}", path.display()));
        remarks.into_iter().for_each(|remark| self.messages.warn(remark));
        if !scene::is_scene_file(&self.tweaks.request.input) {
            // They are in the new project's scene file now.
            self.tweaks.request.assignments.clear();
        }
        let has_moved = std::mem::replace(&mut self.tweaks.request.input, path.clone()) != path;
        // Otherwise the watcher has seen it.
        if has_moved || !has_changed {
            self.runtime.load(self.tweaks.full_request());
        }
        if has_moved { self.save_gesture() } else { Ok(()) }
    }

    /// Returns its scene file, and what to write there to keep the present picture.
    fn make_project(&self, project: &Project) -> Result<(PathBuf, Vec<(String, Value)>)> {
        let request = &self.tweaks.request;
        let input = source::resolve(Path::new(""), &request.input.to_string_lossy());
        let is_builtin = source::is_builtin(&input);
        let place = match is_builtin {
            true => input.file_name().unwrap_or_default().into(),
            false => source::real_path(&input),
        };
        let stem = place.file_stem().unwrap_or_default().display();
        let folder = output::free_name(source::folder_of(&place), &format!("{stem}-project"), "");
        if is_builtin && scene::is_scene_file(&input) {
            for (file, bytes) in source::builtin_files() {
                output::write(&folder.join(file), |copy| copy.write_all(bytes))?;
            }
            return Ok((folder.join(input.components().skip(1).collect::<PathBuf>()), Vec::new()));
        }
        let pages = project.books().map(|(book, _)| {
            (
                format!("{}.page", book.name),
                Value::Number(self.runtime.playback.state.page(book).into()),
            )
        });
        Ok((output::write_project(&folder, Some(&input), &request.assignments)?, pages.collect()))
    }
}

/// Whether an editor has changed the value, too lately for a reload to have cleared the tweak.
fn was_edited(entries: &[Entry], address: &str, tweak: &Tweak, kind: &Kind) -> bool {
    let written = entries.iter().find(|entry| entry.address == address);
    written
        .and_then(|entry| entry.accept(kind).ok())
        .is_some_and(|now| !is_same(&now, &tweak.beneath))
}
