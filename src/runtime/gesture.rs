//! Recorded input, as a file.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};

use super::{Input, input::whole};
use crate::{
    diagnostic::{Diagnostic, Result},
    source::Files,
};

const FORMAT: u32 = 1;
const MAX_SECONDS: f64 = 24.0 * 3600.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gesture {
    #[serde(deserialize_with = "whole")]
    format: u32,
    /// The page that each book, by its address, is open at when it starts.
    #[serde(default, deserialize_with = "whole")]
    pub pages: BTreeMap<String, u32>,
    /// Each with its time in seconds.
    pub events: Vec<(f64, Input)>,
}

impl Default for Gesture {
    fn default() -> Self {
        Self::new(BTreeMap::new(), Vec::new())
    }
}

impl Gesture {
    pub fn new(pages: BTreeMap<String, u32>, events: Vec<(f64, Input)>) -> Self {
        Self { format: FORMAT, pages, events }
    }

    pub fn load(path: &Path) -> Result<Self> {
        let text = Files::default().text(path)?;
        let refuse =
            |cause: &str| Diagnostic::new(format!("{} is not a gesture: {cause}", path.display()));
        let mut gesture: Self = serde_json::from_str(&text.body).map_err(|error| {
            let lines = text.body.split_inclusive('\n').take(error.line().saturating_sub(1));
            let at = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            let message = error.to_string();
            refuse(message.rsplit_once(" at line ").map_or(&message, |it| it.0))
                .at(&text.span(at..at + 1))
        })?;
        if gesture.format != FORMAT {
            return Err(refuse(&format!(
                "it has format {}, and this Leafwright reads {FORMAT}",
                gesture.format
            )));
        }
        if gesture.events.iter().any(|(time, _)| !(0.0..=MAX_SECONDS).contains(time)) {
            return Err(refuse("its times must be from 0 to 24 hours"));
        }
        gesture.events.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(gesture)
    }

    /// With time for the last page to land.
    pub fn length(&self) -> f64 {
        self.events.last().map_or(0.0, |(time, _)| time + 1.0)
    }

    /// With one event on each line, so that it can be edited by hand.
    pub fn to_json(&self) -> String {
        let events: Vec<String> =
            self.events.iter().map(|event| serde_json::json!(event).to_string()).collect();
        let (pages, events) = (serde_json::json!(self.pages), events.join(",\n  "));
        format!("{{\"format\": {FORMAT}, \"pages\": {pages}, \"events\": [\n  {events}\n]}}\n")
    }
}
