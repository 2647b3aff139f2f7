//! The leader. Each packet holds its whole state, so any one of them brings a follower up to date.

use std::{
    collections::BTreeMap,
    hash::{BuildHasher, RandomState},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

use super::{
    Playhead,
    orders::is_public,
    socket::{MAX_PACKET_BYTES, Sender},
};
use crate::{
    book::{Swing, Turning},
    param::Value,
    runtime::Playback,
};

/// Twice a frame, so that one lost packet costs less than a frame.
const HEARTBEAT: Duration = Duration::from_millis(8);

/// Times are seconds on the leader's own clock, which starts with it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Report {
    /// Tells one run of a leader from another.
    pub run: u64,
    pub sent: f64,
    pub playhead: Playhead,
    pub playhead_at: f64,
    pub scene: Arrangement,
}

/// Things go by address, so that each screen can have a scene file of its own. A turn is a function
/// of time, so a follower carries it on between packets.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Arrangement {
    pub books: Vec<(String, Turning)>,
    pub sheets: Vec<(String, u32, Swing)>,
    pub tweaks: BTreeMap<String, Value>,
}

pub struct Leader {
    began: Instant,
    run: u64,
    reports: mpsc::Sender<Report>,
    is_too_large: Arc<AtomicBool>,
}

impl Leader {
    pub fn start(sender: Sender) -> Self {
        let (began, (reports, published)) = (Instant::now(), mpsc::channel::<Report>());
        let is_too_large = Arc::<AtomicBool>::default();
        let overflow = is_too_large.clone();
        // It goes on while the window sleeps, for followers that start late.
        thread::spawn(move || {
            let Ok(mut report) = published.recv() else { return };
            loop {
                report.sent = began.elapsed().as_secs_f64();
                let packet = serde_json::to_vec(&report).expect("a report is plain data");
                overflow.store(packet.len() > MAX_PACKET_BYTES, Relaxed);
                sender.send(&packet);
                match published.recv_timeout(HEARTBEAT) {
                    Ok(newer) => report = published.try_iter().last().unwrap_or(newer),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return,
                }
            }
        });
        Self { began, run: RandomState::new().hash_one(began), reports, is_too_large }
    }

    pub fn publish(&self, playback: &Playback, playhead: Playhead, at: Instant) {
        let Playback { project, state, .. } = playback;
        let name = |section: usize| project.catalog.sections()[section].name.clone();
        let tweaks =
            playback.tweaks().iter().filter(|(slot, _)| is_public(&project.catalog, **slot));
        let scene = Arrangement {
            books: state
                .books
                .iter()
                .map(|(section, it)| (name(*section), it.turning.clone()))
                .collect(),
            sheets: state
                .sheets
                .iter()
                .map(|((section, index), it)| (name(*section), *index, it.swing.clone()))
                .collect(),
            tweaks: tweaks
                .map(|(slot, value)| (project.catalog.address(*slot), value.clone()))
                .collect(),
        };
        let playhead_at = (at - self.began).as_secs_f64();
        _ = self.reports.send(Report { run: self.run, sent: 0.0, playhead, playhead_at, scene });
    }

    pub fn complaint(&self) -> Option<String> {
        let complaint = "followers get no news: too much has been moved or tweaked to fit a packet";
        self.is_too_large.load(Relaxed).then(|| complaint.into())
    }
}
