//! The whole product, through the runtime and through the binary.

// Some helpers serve only the tests that need Linux.
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

mod desktop;
mod live;
mod support;

mod as_saved;
mod camera;
mod commands;
mod drawing;
mod examples;
mod forests;
mod format;
mod grids;
mod hand;
mod lasting;
mod layers;
mod limits;
mod manual;
mod mishaps;
mod mutants;
mod outputs;
mod paper;
mod reference;
mod reloading;
mod saving;
mod studio;
mod time;
mod window;
mod worlds;
