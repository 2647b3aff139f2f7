//! What a visitor does, as data that can be logged, saved and replayed.

use glam::{DVec3, UVec2, Vec2};
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value as Json;

use crate::param::Value;

/// Positions are in the pixels of the latest [`Input::View`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    View(View),
    Move([f32; 2]),
    Press([f32; 2]),
    Release,
    /// The pointer has gone, or a second finger has come: whatever is held falls back.
    Cancel,
    Key(String),
    /// Opens a book, named by its address, at a page counted from 1.
    GoTo {
        book: String,
        #[serde(deserialize_with = "whole")]
        page: u32,
    },
    /// From another program, for the script.
    Message {
        address: String,
        arguments: Vec<Value>,
    },
}

/// How the scene is looked at.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct View {
    #[serde(deserialize_with = "whole")]
    pub size: [u32; 2],
    /// Pixels for each dp.
    pub scale: f32,
    /// The eye and its target, where they are not those of the scene's camera.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub orbit: Option<[[f64; 3]; 2]>,
}

impl View {
    pub fn of_size(size: UVec2) -> Self {
        Self { size: size.into(), scale: 1.0, orbit: None }
    }

    pub fn size(&self) -> UVec2 {
        UVec2::from(self.size).max(UVec2::ONE)
    }

    pub fn orbit(&self) -> Option<[DVec3; 2]> {
        self.orbit.map(|points| points.map(DVec3::from))
    }

    pub fn dp(&self, pixels: Vec2) -> Vec2 {
        pixels / self.scale.max(0.1)
    }
}

impl Default for View {
    fn default() -> Self {
        Self::of_size(UVec2::new(1920, 1080))
    }
}

/// Reads whole numbers, which the program that wrote a gesture may well have given a point.
pub(super) fn whole<'de, D: Deserializer<'de>, T: de::DeserializeOwned>(
    from: D,
) -> Result<T, D::Error> {
    fn without_points(json: &mut Json) {
        match json {
            Json::Array(items) => items.iter_mut().for_each(without_points),
            Json::Object(items) => items.values_mut().for_each(without_points),
            _ => match json.as_f64() {
                Some(number) if number.fract() == 0.0 => *json = (number as i64).into(),
                _ => {}
            },
        }
    }
    let mut json = Json::deserialize(from)?;
    without_points(&mut json);
    serde_json::from_value(json).map_err(de::Error::custom)
}
