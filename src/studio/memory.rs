//! What the studio remembers between runs. It is in the user's own folders, never in a project.

use std::{
    fs,
    path::{Path, PathBuf},
};

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{compare::Split, panels::Tab, tweaks::Draft};
use crate::{diagnostic::Result, output, source};

const MAX_RECENT: usize = 12;
const LAYOUT: &str = "layout.json";
const RECENT: &str = "recent.json";

/// The default remembers nothing.
#[derive(Clone, Default)]
pub struct Memory {
    config: Option<PathBuf>,
    state: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Layout {
    pub window: [u32; 2],
    pub side_width: f32,
    pub tab: Tab,
    pub split: Split,
    /// Of the panels, on top of the display's own scale.
    pub zoom: f32,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            window: [1280, 720],
            side_width: 300.0,
            tab: Tab::Values,
            split: Split::SideBySide,
            zoom: 1.0,
        }
    }
}

impl Memory {
    pub fn of_user() -> Self {
        let Ok(base) = etcetera::choose_base_strategy() else { return Self::default() };
        let state = base.state_dir().unwrap_or_else(|| base.cache_dir());
        Self {
            config: Some(base.config_dir().join("leafwright")),
            state: Some(state.join("leafwright")),
        }
    }

    pub fn in_folder(folder: &Path) -> Self {
        Self { config: Some(folder.into()), state: Some(folder.into()) }
    }

    pub fn presets_file(&self) -> Option<PathBuf> {
        Some(self.config.as_ref()?.join("presets.toml"))
    }

    pub fn layout(&self) -> Layout {
        self.recall(LAYOUT)
    }

    pub fn keep_layout(&self, layout: &Layout) -> Result<()> {
        self.keep(LAYOUT, layout)
    }

    /// The latest first.
    pub fn recent(&self) -> Vec<PathBuf> {
        self.recall::<Vec<PathBuf>>(RECENT).into_iter().filter(|path| path.exists()).collect()
    }

    pub fn opened(&self, input: &Path) -> Result<()> {
        let Some(input) = dunce::canonicalize(input).ok().filter(|it| it.to_str().is_some()) else {
            return Ok(());
        };
        let others = self.recent().into_iter().filter(|other| *other != input);
        self.keep(
            RECENT,
            &[input.clone()].into_iter().chain(others).take(MAX_RECENT).collect::<Vec<_>>(),
        )
    }

    pub fn draft(&self, input: &Path) -> Draft {
        self.recall(&draft_name(input))
    }

    pub fn keep_draft(&self, input: &Path, draft: &Draft) -> Result<()> {
        if !draft.is_empty() {
            return self.keep(&draft_name(input), draft);
        }
        self.state.as_ref().map(|state| fs::remove_file(state.join(draft_name(input))));
        Ok(())
    }

    /// What cannot be read is forgotten.
    fn recall<T: DeserializeOwned + Default>(&self, name: &str) -> T {
        let bytes = self.state.as_ref().and_then(|state| fs::read(state.join(name)).ok());
        bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    fn keep(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let Some(state) = &self.state else { return Ok(()) };
        output::write(&state.join(name), |file| Ok(serde_json::to_writer_pretty(file, value)?))
    }
}

fn draft_name(input: &Path) -> String {
    let path = source::real_path(input);
    // FNV-1a, as the standard hasher may change from one build to the next.
    let mix = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    let hash = path.as_os_str().as_encoded_bytes().iter().fold(0xcbf2_9ce4_8422_2325, mix);
    format!("unsaved/{hash:016x}.json")
}
