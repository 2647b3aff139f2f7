//! The studio's player with no window and no panels, so that each of its frames can be looked at.

use std::{path::Path, sync::Arc};

use glam::UVec2;
use leafwright::{
    content::Image,
    param::Value,
    render::Gpu,
    runtime::{Options, Runtime},
    studio::{Memory, Mode, Show, Studio},
};

use crate::support::*;

const SIZE: UVec2 = UVec2::new(48, 32);

pub struct Live(pub Studio);

impl Live {
    pub fn open(input: &Path) -> Self {
        Self::on(options().gpu, input)
    }

    /// Without `gpu`, it has a device of its own.
    pub fn on(gpu: Option<Gpu>, input: &Path) -> Self {
        let show = Show {
            request: request(input, &[]),
            gesture: None,
            mode: Mode::Studio,
            links: Default::default(),
            waits_for_mending: true,
        };
        let options = Options { watch: Some(Arc::new(|| ())), gpu };
        let mut live = Self(Studio::open(show, options, Memory::default()).unwrap());
        live.frame();
        live
    }

    pub fn runtime(&mut self) -> &mut Runtime {
        &mut self.0.player.runtime
    }

    /// Returns whether it drew.
    pub fn advance(&mut self) -> bool {
        self.0.player.invalidate();
        self.0.player.advance(SIZE, 1.0)
    }

    pub fn frame(&mut self) -> Image {
        eventually("a frame", || self.advance().then_some(()));
        let renderer = &self.runtime().renderer;
        renderer.canvas().unwrap().read(renderer.gpu()).unwrap()
    }

    pub fn has_fault(&self) -> bool {
        self.0.player.messages.faults().next().is_some()
    }

    pub fn tweak(&mut self, address: &str, value: Value) {
        self.0.player.edit(|tweaks, project| {
            tweaks.set(project, project.catalog.resolve(address).unwrap(), value)
        });
    }

    pub fn page(&mut self) -> u32 {
        let playback = &self.runtime().playback;
        playback.state.page(playback.project.named("book.main").unwrap())
    }
}
