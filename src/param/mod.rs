//! Typed values, their addresses, and which source of a value wins.

mod catalog;
mod kind;
mod layers;
mod limits;
mod value;

pub use catalog::{Catalog, Instances, Section, Slot};
pub use kind::{Kind, linear_from_srgb, srgb_from_linear};
pub use layers::{Layer, Origin, Values};
pub use limits::Limits;
pub use value::Value;

use crate::diagnostic::Result;

/// What a key of a scene, or a member of a shader's `Params`, can hold.
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub name: String,
    pub doc: String,
    pub kind: Kind,
    /// [`Value::Unset`] where the runtime works it out, or where there is none.
    pub default: Value,
    /// Bounds sliders and drags, not values set from files.
    pub range: Option<(f64, f64)>,
    /// Bounds values set from files.
    pub limits: Option<Limits>,
    pub names_files: bool,
    pub role: Role,
    /// What it eases to while several leaves of a book are in the air, so that they cannot cross.
    pub in_crowd: Option<Value>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    Plain,
    /// A drag may change it.
    Grab,
    /// Decides what is loaded or compiled, so only the scene file and `--set` can set it.
    Fixed,
    /// The runtime fills it with the speed of the named parameter.
    Rate(String),
    /// The runtime fills it with the running sum of the named parameter.
    Integral(String),
}

impl Param {
    pub fn new(name: impl Into<String>, kind: Kind, default: Value) -> Self {
        Self {
            name: name.into(),
            doc: String::new(),
            names_files: kind == Kind::Picture,
            kind,
            default,
            range: None,
            limits: None,
            role: Role::Plain,
            in_crowd: None,
        }
    }

    /// `value` in its own form, if a scene file may give it that.
    pub fn accept(&self, value: Value) -> Result<Value> {
        let value = self.kind.accept(value)?;
        self.limits.map_or(Ok(()), |limits| limits.check(&value)).map(|()| value)
    }

    pub fn is_derived(&self) -> bool {
        matches!(self.role, Role::Rate(_) | Role::Integral(_))
    }
}
