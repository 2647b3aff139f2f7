//! Leafwright: a scriptable scene runtime with hot reload. `ARCHITECTURE.md` is the map.

pub mod curve;
pub mod diagnostic;
pub mod geometry;

pub mod param;
pub mod source;

pub mod content;

pub mod shader;

pub mod watch;

pub mod script;
