//! Scenes out of doors, and the defaults that differ there.

use super::{Scene, TableKind, parse_value};
use crate::param::Param;

/// Any of these needs land, even with no world or forest.
const LAND_KEYS: [&str; 4] = ["ground.endless", "ground.hills", "ground.height_map", "sky.haze"];

/// An address, its default as TOML, and the keys that leave the usual default in place.
type Setting = (&'static str, &'static str, &'static [&'static str]);

const GROUND: &[Setting] = &[
    ("ground.endless", "true", &["ground.size"]),
    ("ground.size", "8", &["ground.size"]),
    ("ground.shader", "'builtin:meadow'", &["ground.picture", "ground.color"]),
];

const DAYLIGHT: &[Setting] = &[
    ("sky.color", "'#4a88d8'", &[]),
    ("sky.haze", "0.11", &["sky.color"]),
    ("sky.ambient", "0.62", &[]),
    ("sun.direction", "[-0.72, 0.56, 0.2]", &[]),
    ("sun.color", "'#fff0d4'", &[]),
    ("sun.intensity", "1.7", &[]),
];

impl Scene {
    pub fn is_outdoors(&self) -> bool {
        self.has(TableKind::World) || self.has(TableKind::Forest) || self.writes(&LAND_KEYS)
    }

    /// `params` are those of each kind of table. Daylight comes only with a ground or a sky.
    pub(super) fn set_outdoor_defaults(&self, params: &mut [Vec<Param>]) {
        if !self.is_outdoors() {
            return;
        }
        let has_sky = self.entries().any(|entry| entry.address.split('.').next() == Some("sky"));
        let daylight = if has_sky || self.has(TableKind::Ground) { DAYLIGHT } else { &[] };
        let relief: &[Setting] =
            if self.writes(&["ground.height_map"]) { &[("ground.hills", "30", &[])] } else { &[] };
        let all = GROUND.iter().chain(daylight).chain(relief);
        let defaults: Vec<_> = all.filter(|(.., unless)| !self.writes(unless)).collect();
        for ((table, _), params) in TableKind::ALL.iter().zip(params) {
            for param in params {
                let address = format!("{table}.{}", param.name);
                if let Some((_, toml, _)) = defaults.iter().find(|default| default.0 == address) {
                    param.default =
                        param.kind.accept(parse_value(toml)).expect("a default fits its key");
                }
            }
        }
    }

    fn has(&self, kind: TableKind) -> bool {
        self.tables.iter().any(|table| table.kind == kind)
    }

    fn writes(&self, addresses: &[&str]) -> bool {
        addresses.iter().any(|address| self.entry(address).is_some())
    }
}
