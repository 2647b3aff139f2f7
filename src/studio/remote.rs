//! Does what OSC messages and a leader ask of the player.

use std::time::Instant;

use super::player::Player;
use crate::remote::Order;

impl Player {
    /// `now` is the instant that the frame stands for.
    pub(super) fn obey(&mut self, now: Instant) {
        let mut changes = Vec::new();
        for order in self.remote.orders(&self.runtime.playback) {
            match order {
                Order::Tweak(slot, value) => changes.push((slot, value)),
                Order::Input(input) => self.input(input),
                Order::Seek(time) => {
                    self.seek(time);
                    // At once, so that the input after it is logged there.
                    self.messages.report(self.runtime.seek(time));
                }
                Order::Play(is_playing) => self.set_playing(is_playing),
                Order::Speed(speed) => self.speed = speed,
                Order::Complain(text) => self.messages.warn(text),
            }
        }
        if !changes.is_empty() {
            self.edit(|tweaks, project| {
                changes.into_iter().for_each(|(slot, value)| match value {
                    Some(value) => tweaks.set(project, slot, value),
                    None => tweaks.clear(&project.catalog.address(slot)),
                })
            });
        }
        let follower = self.remote.follower.as_ref();
        if let Some(leader) = follower.and_then(|it| it.playhead(&self.runtime.playback, now)) {
            (self.time, self.is_playing, self.looping) = (leader.time, leader.speed > 0.0, None);
            self.speed = if self.is_playing { leader.speed } else { self.speed };
        }
    }
}
