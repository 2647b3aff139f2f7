//! Leafwright: a scriptable scene runtime with hot reload. `ARCHITECTURE.md` is the map.

pub mod curve;
pub mod diagnostic;
pub mod geometry;

pub mod param;
pub mod source;

pub mod content;

pub mod scene;
pub mod shader;

pub mod watch;

pub mod book;

pub mod script;

pub mod forest;
pub mod frame;

pub mod render;

pub mod runtime;

pub mod output;
pub mod remote;

pub mod studio;

pub mod cli;
