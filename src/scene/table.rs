//! The kinds of table that a scene can have.

use super::{Keys, tables::*};
use crate::param::{Instances, Param};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableKind {
    Camera,
    Sun,
    Sky,
    Render,
    Ground,
    Book,
    Sheet,
    Mesh,
    Forest,
    World,
}

impl TableKind {
    pub const ALL: [(&str, Self); 10] = [
        ("camera", Self::Camera),
        ("sun", Self::Sun),
        ("sky", Self::Sky),
        ("render", Self::Render),
        ("ground", Self::Ground),
        ("book", Self::Book),
        ("sheet", Self::Sheet),
        ("mesh", Self::Mesh),
        ("forest", Self::Forest),
        ("world", Self::World),
    ];

    /// Every scene has the first four, named or not, so this is their section in any catalog.
    pub const fn section(self) -> usize {
        self as usize
    }

    pub fn has_names(self) -> bool {
        matches!(self, Self::Book | Self::Sheet | Self::Mesh | Self::Forest)
    }

    pub fn params(self) -> Vec<Param> {
        match self {
            Self::Camera => Camera::params(),
            Self::Sun => Sun::params(),
            Self::Sky => Sky::params(),
            Self::Render => Render::params(),
            Self::Ground => Ground::params(),
            Self::Book => Book::params(),
            Self::Sheet => Sheet::params(),
            Self::Mesh => Mesh::params(),
            Self::Forest => Forest::params(),
            Self::World => World::params(),
        }
    }

    /// Before anything is loaded, any number may exist.
    pub(super) fn instances(self) -> Option<Instances> {
        let keys = &["front", "back", "color", "opacity", "position", "rotation", "scale"];
        match self {
            Self::Sheet => Some(Instances { prefix: "", numbers: 0..u32::MAX, keys }),
            Self::Book => {
                Some(Instances { prefix: "leaf.", numbers: 1..u32::MAX, keys: &["hard"] })
            }
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Table {
    pub kind: TableKind,
    /// Its address: `camera`, `sheet.card`.
    pub name: String,
}

/// Whether text at this address is the name of a file.
pub fn names_files(address: &str) -> bool {
    let parts: Vec<&str> = address.split('.').collect();
    let table = TableKind::ALL.iter().find(|(name, _)| *name == parts[0]);
    match (table, &parts[1..]) {
        // A shader takes no other text but colours.
        (Some(_), [.., "params", _]) => true,
        (Some((_, kind)), [.., key]) => {
            kind.params().iter().any(|param| param.name == *key && param.names_files)
        }
        _ => address == "script",
    }
}
