//! The whole product, through the runtime and through the binary.

mod desktop;
mod live;
mod support;

mod as_saved;
mod commands;
mod drawing;
mod examples;
mod forests;
mod format;
mod grids;
mod hand;
mod lasting;
mod layers;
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
