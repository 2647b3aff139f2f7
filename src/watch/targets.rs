//! The paths whose events matter, as events name them: absolute, and through no link.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::{self, Component, Path, PathBuf},
};

use crate::source::{Dependencies, is_hidden};

#[derive(Default)]
pub struct Targets {
    /// Each file, and every folder and link on the way to it, with where that leads.
    entries: HashMap<PathBuf, PathBuf>,
    listed: HashSet<PathBuf>,
    folders: BTreeSet<PathBuf>,
}

impl Targets {
    pub fn of(dependencies: &Dependencies) -> Self {
        let mut targets = Self::default();
        for file in dependencies.files().flat_map(path::absolute) {
            let file = targets.follow(&file);
            targets.need_folder_of(&file);
        }
        for folder in dependencies.listed_folders().map(|it| Path::new(".").join(it)) {
            let folder = targets.follow(&path::absolute(&folder).unwrap_or(folder));
            targets.need_folder_of(&folder.join("*"));
            targets.listed.insert(folder);
        }
        targets
    }

    pub fn includes(&self, path: &Path) -> bool {
        self.entries.contains_key(path)
    }

    /// Whether this is in a folder whose list of files matters.
    pub fn lists(&self, path: &Path) -> bool {
        path.parent().is_some_and(|folder| self.listed.contains(folder)) && !is_hidden(path)
    }

    /// The folders that the events come from.
    pub fn folders(&self) -> &BTreeSet<PathBuf> {
        &self.folders
    }

    /// Where an absolute path leads. Unlike `canonicalize`, it goes on past what is missing.
    fn follow(&mut self, path: &Path) -> PathBuf {
        path.components().fold(PathBuf::new(), |mut reached, component| {
            match component {
                Component::Normal(name) => return self.enter(&reached, name.as_ref()),
                Component::ParentDir => _ = reached.pop(),
                _ => reached.push(component),
            }
            reached
        })
    }

    fn enter(&mut self, folder: &Path, name: &Path) -> PathBuf {
        let entry = folder.join(name);
        if !self.entries.contains_key(&entry) {
            // Known before it is followed, so a circle of links ends here.
            self.entries.insert(entry.clone(), entry.clone());
            if let Ok(target) = entry.read_link() {
                self.need_folder_of(&entry);
                let target = self.follow(&folder.join(target));
                self.entries.insert(entry.clone(), target);
            }
        }
        self.entries[&entry].clone()
    }

    /// A missing folder is awaited in the nearest that is there.
    fn need_folder_of(&mut self, entry: &Path) {
        let mut above = entry.ancestors().skip(1);
        let folder = above.find(|folder| self.folders.contains(*folder) || folder.is_dir());
        self.folders.extend(folder.map(Path::to_owned));
    }
}
