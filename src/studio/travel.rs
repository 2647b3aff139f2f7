//! The keys that move a camera that flies or walks. They go by their place on the keyboard.

use std::time::Instant;

use glam::Vec3;
use winit::{
    event::{KeyEvent, WindowEvent},
    keyboard::{KeyCode, ModifiersState, PhysicalKey},
};

use super::{player::Player, pointer::vantage};

/// Right, up and forward.
const WAYS: [(KeyCode, Vec3); 6] = [
    (KeyCode::KeyD, Vec3::X),
    (KeyCode::KeyA, Vec3::NEG_X),
    (KeyCode::KeyE, Vec3::Y),
    (KeyCode::KeyQ, Vec3::NEG_Y),
    (KeyCode::KeyW, Vec3::Z),
    (KeyCode::KeyS, Vec3::NEG_Z),
];
/// With Shift held.
const HURRY: f32 = 5.0;
/// A slow frame must not throw the camera far.
const LONGEST_STEP: f32 = 0.25;

#[derive(Default)]
pub struct TravelKeys {
    held: [bool; WAYS.len()],
    /// When the camera last moved, while any is held.
    moved: Option<Instant>,
}

impl TravelKeys {
    pub fn take(&mut self, event: &WindowEvent, modifiers: ModifiersState, is_typing: bool) {
        match event {
            WindowEvent::KeyboardInput { event: KeyEvent { physical_key, state, .. }, .. } => {
                let is_meant = !is_typing && (modifiers - ModifiersState::SHIFT).is_empty();
                if let Some(way) =
                    WAYS.iter().position(|(key, _)| *physical_key == PhysicalKey::Code(*key))
                {
                    self.held[way] = state.is_pressed() && is_meant;
                }
            }
            WindowEvent::Focused(false) => self.held = Default::default(),
            _ => return,
        }
        self.moved = self.held.contains(&true).then(|| self.moved.unwrap_or_else(Instant::now));
    }

    /// Returns whether the camera is on the move.
    pub fn step(&mut self, player: &mut Player, modifiers: ModifiersState) -> bool {
        let Some(moved) = &mut self.moved else { return false };
        let seconds =
            std::mem::replace(moved, Instant::now()).elapsed().as_secs_f32().min(LONGEST_STEP);
        let way: Vec3 = WAYS
            .iter()
            .zip(self.held)
            .filter(|(_, is_held)| *is_held)
            .map(|((_, way), _)| way)
            .sum();
        let pace = if modifiers.shift_key() { HURRY } else { 1.0 };
        player.orbit.travel(way.normalize_or_zero() * seconds * pace, &vantage(player))
    }
}
