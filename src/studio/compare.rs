//! Version A, pinned beside the one being edited, and onion skins.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::player::Player;
use crate::{
    content::Image,
    diagnostic::{Diagnostic, Result},
    geometry::smoothstep,
    param::Layer,
    render::{Patience, Renderer},
    runtime::{Playback, Project, View},
};

const SKINS: u32 = 6;
const SKIN_OPACITY: f32 = 0.55;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Split {
    SideBySide,
    Wipe,
}

/// It gets the same input on the same clock, but no reload and no tweak.
pub struct Pinned {
    pub playback: Playback,
    pub renderer: Renderer,
}

impl Player {
    pub fn pin(&mut self) {
        let renderer = Renderer::new(self.runtime.renderer.pipelines.clone(), self.wake.clone());
        self.runtime.pinned = Some(self.runtime.playback.project.clone());
        self.pinned = Some(Pinned { playback: self.runtime.playback.clone(), renderer });
        self.invalidate();
    }

    pub fn unpin(&mut self) {
        (self.pinned, self.runtime.pinned) = (None, None);
    }
}

impl Pinned {
    /// Returns whether it could, as [`Renderer::draw`] does.
    pub fn draw(&mut self, time: f64, view: View) -> Result<bool> {
        let frame = self.playback.frame(time, view, true, &mut self.renderer)?;
        // The user hears from the version being edited.
        self.playback.notices.clear();
        self.renderer.draw(&frame, Patience::Live)
    }
}

/// One object's next turn, at equal steps of time, in one picture.
pub struct Onion {
    pub image: Arc<Image>,
    project: Arc<Project>,
    subject: Subject,
}

/// The tweaks, the view, the section and its page.
type Subject = (Layer, View, usize, u32);

impl Onion {
    pub fn is_current(&self, player: &Player, section: usize) -> bool {
        Arc::ptr_eq(&self.project, &player.runtime.playback.project)
            && self.subject == subject(player, section)
    }

    pub fn draw(player: &mut Player, section: usize) -> Result<Self> {
        let (project, subject) =
            (player.runtime.playback.project.clone(), subject(player, section));
        let (time, view) = (player.time, player.view());
        let nothing = || Diagnostic::new("nothing here turns");
        let object = project.object(section).ok_or_else(nothing)?;
        player.invalidate();
        let (playback, renderer) = (&mut player.runtime.playback, &mut player.runtime.renderer);
        let mut picture = |phase| {
            let frame = playback.frame_of_turn((object, phase), time, view, renderer)?;
            renderer.draw(&frame, Patience::Exact)?;
            renderer.canvas().ok_or_else(nothing)?.read(renderer.gpu())
        };
        let skins = (1..=SKINS).map(|skin| picture(f64::from(skin) / f64::from(SKINS + 1)));
        let skins = skins.collect::<Result<Vec<_>>>()?;
        Ok(Self { image: Arc::new(layered(&skins)), project, subject })
    }
}

fn subject(player: &Player, section: usize) -> Subject {
    let playback = &player.runtime.playback;
    let page = playback.project.object(section).map_or(0, |object| playback.state.page(object));
    (playback.tweaks().clone(), player.view(), section, page)
}

/// What most skins agree on is the background. Each is laid over it where it differs.
fn layered(skins: &[Image]) -> Image {
    let mut image = skins[0].clone();
    for (index, pixel) in image.pixels.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let mut own: [[u8; 4]; SKINS as usize] =
            std::array::from_fn(|skin| skins[skin].pixels.as_chunks().0[index]);
        if own.iter().all(|other| other == pixel) {
            continue;
        }
        let in_order = own;
        own.sort_unstable_by_key(|pixel| pixel[1]);
        let background = own[own.len() / 2];
        let mut mixed = background.map(f32::from);
        for skin in in_order {
            let difference =
                (0..4).map(|channel| skin[channel].abs_diff(background[channel])).max();
            let share = SKIN_OPACITY * smoothstep(0.0, 10.0, difference.unwrap_or(0).into());
            mixed = std::array::from_fn(|it| mixed[it] + (f32::from(skin[it]) - mixed[it]) * share);
        }
        *pixel = mixed.map(|channel| channel.round() as u8);
    }
    image
}
