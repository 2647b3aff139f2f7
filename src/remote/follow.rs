//! A follower: it shows the leader's pages, drags and tweaks, on the leader's clock.

use std::{
    collections::{BTreeMap, VecDeque},
    net::SocketAddr,
    sync::Mutex,
    time::Instant,
};

use super::{Order, Playhead, lead::Report, orders, socket::Listener};
use crate::{
    diagnostic::Result,
    param::{Catalog, Value},
    runtime::{Body, Playback, Wake},
    source::lock,
};

/// How many packets the difference between the clocks is taken from. Over more, they would drift.
const PACKETS_KEPT: usize = 512;
/// Seconds for which a leader must be silent before another is followed.
const LOYALTY: f64 = 1.0;
/// Each step has to be taken, so a late follower catches up by this many seconds in a frame.
const MAX_LEAP: f64 = 120.0;
/// A clock that has moved by less than this has only been rounded.
const JUMP: f64 = 1e-3;

pub struct Follower {
    began: Instant,
    listener: Listener<Option<Heard>>,
    wake: Wake,
    /// The leader's, as they were last passed on.
    tweaks: BTreeMap<String, Value>,
}

struct Heard {
    report: Report,
    arrived: f64,
    /// The leader's clock minus ours, as each packet had it. The greatest was delayed the least.
    offsets: VecDeque<f64>,
    is_new: bool,
}

impl Follower {
    pub(super) fn open(address: SocketAddr, wake: Wake) -> Result<Self> {
        let (began, on_news) = (Instant::now(), wake.clone());
        let receive = move |packet: &[u8], _, heard: &Mutex<Option<Heard>>| {
            let arrived = began.elapsed().as_secs_f64();
            if serde_json::from_slice(packet).is_ok_and(|it| hear(&mut lock(heard), it, arrived)) {
                on_news();
            }
        };
        Ok(Self {
            began,
            listener: Listener::open(address, receive)?,
            wake,
            tweaks: BTreeMap::new(),
        })
    }

    pub(super) fn address(&self) -> SocketAddr {
        self.listener.address
    }

    /// Where the leader's playhead is at the instant `at`, once it has been heard from.
    pub fn playhead(&self, playback: &Playback, at: Instant) -> Option<Playhead> {
        let heard = self.listener.gathered();
        let Heard { report, offsets, .. } = heard.as_ref()?;
        let now =
            (at - self.began).as_secs_f64() + offsets.iter().copied().fold(f64::MIN, f64::max);
        let (time, reach) = (time_at(report, now).max(0.0), playback.state.time() + MAX_LEAP);
        if time > reach {
            (self.wake)();
        }
        Some(Playhead { time: time.min(reach), speed: report.playhead.speed.max(0.0) })
    }

    /// Puts books and sheets as the leader has them. Call it after stepping, before drawing.
    pub fn arrange(&self, playback: &mut Playback) {
        let heard = self.listener.gathered();
        let Some(Heard { report: Report { scene, .. }, .. }) = &*heard else { return };
        let Playback { project, state, .. } = playback;
        for (name, turning) in &scene.books {
            if let Some(book) = project.named(name)
                && book.volume().is_some_and(|volume| turning.fits(&volume.leaves))
            {
                state.books.entry(book.section).and_modify(|book| book.turning.clone_from(turning));
            }
        }
        let sheets = scene.sheets.iter().filter_map(|(name, index, swing)| {
            let sheet = project
                .named(name)
                .filter(|it| matches!(it.body, Body::Sheets { count } if *index < count))?;
            swing.is_sound().then(|| ((sheet.section, *index), swing.clone().into()))
        });
        state.sheets = sheets.collect();
    }

    /// The leader's tweaks that have changed. It is the first thing that a frame asks.
    pub(super) fn tweaks(&mut self, catalog: &Catalog) -> Vec<Order> {
        let mut heard = self.listener.gathered();
        let Some(Heard { report, is_new, .. }) = &mut *heard else { return Vec::new() };
        *is_new = false;
        let tweaks = &report.scene.tweaks;
        let before = std::mem::replace(&mut self.tweaks, tweaks.clone());
        let gone = before
            .keys()
            .filter(|name| !tweaks.contains_key(*name))
            .map(|name| (name, &Value::Unset));
        let changed = tweaks.iter().filter(|(name, value)| before.get(*name) != Some(value));
        let order = |(name, value): (&String, _)| {
            orders::tweak(catalog, name, std::slice::from_ref(value)).ok()
        };
        gone.chain(changed).filter_map(order).collect()
    }
}

fn time_at(report: &Report, leaders_clock: f64) -> f64 {
    report.playhead.time + (leaders_clock - report.playhead_at) * report.playhead.speed
}

/// Returns whether there is news that the window has not been woken for.
fn hear(heard: &mut Option<Heard>, report: Report, arrived: f64) -> bool {
    let offset = report.sent - arrived;
    match heard {
        Some(known) if known.report.run == report.run => {
            if known.offsets.len() == PACKETS_KEPT {
                known.offsets.pop_front();
            }
            known.offsets.push_back(offset);
            if report.sent <= known.report.sent {
                return false;
            }
            let has_changed = report.scene != known.report.scene
                || report.playhead.speed != known.report.playhead.speed
                || (time_at(&report, report.sent) - time_at(&known.report, report.sent)).abs()
                    > JUMP;
            (known.report, known.arrived) = (report, arrived);
            has_changed && !std::mem::replace(&mut known.is_new, true)
        }
        Some(known) if arrived - known.arrived < LOYALTY => false,
        _ => {
            *heard = Some(Heard { report, arrived, offsets: [offset].into(), is_new: true });
            true
        }
    }
}
