//! Going on after the driver has lost the device.

use std::time::{Duration, Instant};

use super::player::Player;
use crate::{
    diagnostic::{Diagnostic, Result},
    render::Patience,
};

const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// The first loss is mended at once. If more follow, there is no device to be had or the scene is
/// too much for it, and each waits twice as long, so that the desktop and the panels stay usable.
pub struct Outage {
    cause: Diagnostic,
    pause: Duration,
    /// When to try again.
    ends: Instant,
}

impl Outage {
    fn after(last: Option<&Self>, cause: Diagnostic, now: Instant) -> Self {
        let recent = last.filter(|last| now < last.ends + LONGEST_PAUSE);
        let doubled = |last: &Self| (2 * last.pause).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        let pause = recent.map_or(Duration::ZERO, doubled);
        Self { cause, pause, ends: now + pause }
    }
}

impl Player {
    /// Takes another device if need be. An error says why the scene is not to be drawn yet.
    pub(super) fn mend_device(&mut self, now: Instant) -> Result<()> {
        let gpu = self.runtime.renderer.gpu();
        if self.paused_until(now).is_none() && gpu.is_lost() {
            let (loss, recovered) = (gpu.check(), self.runtime.recover());
            if let (Ok(()), Some(pinned)) = (&recovered, &mut self.pinned) {
                pinned.renderer = self.runtime.another_renderer();
            }
            self.outage = recovered
                .and(loss)
                .err()
                .map(|cause| Outage::after(self.outage.as_ref(), cause, now));
            if let Some(outage) = self.outage.as_ref().filter(|outage| outage.pause.is_zero()) {
                self.messages.warn(outage.cause.message.clone());
                // This waits for the pages, so that the window shows no frame without them.
                _ = self.runtime.draw(self.time, self.view(), Patience::Exact);
            }
            self.invalidate();
        }
        let outage = self.outage.as_ref().filter(|outage| now < outage.ends);
        outage.map_or(Ok(()), |outage| Err(outage.cause.clone()))
    }

    pub(super) fn paused_until(&self, now: Instant) -> Option<Instant> {
        self.outage.as_ref().map(|outage| outage.ends).filter(|ends| now < *ends)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn losses_in_a_row_wait_ever_longer_and_a_quiet_spell_forgets_them() {
        let (mut last, mut now) = (None, Instant::now());
        let pauses = [0, 1, 1, 1, 1, 1, 1, 1, 60].map(|seconds_of_work| {
            now += Duration::from_secs(seconds_of_work);
            let outage = Outage::after(last.as_ref(), Diagnostic::new("lost"), now);
            let outage = last.insert(outage);
            now = outage.ends;
            outage.pause.as_secs()
        });
        assert_eq!(pauses, [0, 1, 2, 4, 8, 16, 30, 30, 0]);
    }
}
