//! Plans a riffle: which leaves fly together, and when.

use std::ops::Range;

use super::{Leaves, Stiffness};
use crate::curve::Curve;

/// More would cost pages to decode, and add nothing that the eye can follow.
const FLIGHTS_PER_SECOND: f64 = 20.0;
const MAX_FLIGHTS: usize = 2000;

#[derive(Debug)]
pub struct Planned {
    pub leaves: Range<usize>,
    pub stiffness: Stiffness,
    /// From the start of the riffle.
    pub delay: f64,
    pub duration: f64,
}

/// Flights that turn `range` over, or back, in exactly `seconds`, in the order they set out.
pub fn riffle(
    leaves: &Leaves,
    range: Range<usize>,
    over: bool,
    [seconds, turn_time]: [f64; 2],
    easing: Option<&Curve>,
) -> Vec<Planned> {
    let paper = leaves.paper();
    let [from, to] = [paper.start, paper.end].map(|leaf| leaf.clamp(range.start, range.end));
    let mut runs = vec![range.start..from, from..to, to..range.end];
    runs.retain(|run| !run.is_empty());
    if !over {
        runs.reverse();
    }
    // A board flies alone, as paper would cut through it.
    let boards = range.len() - (to - from);
    let board_time = if from == to {
        seconds / boards as f64
    } else {
        turn_time.min(seconds / 2.0 / boards as f64)
    };

    let mut flights = Vec::new();
    let mut delay = 0.0;
    for run in runs {
        let time =
            if run == (from..to) { seconds - board_time * boards as f64 } else { board_time };
        let uniform = run.clone().all(|leaf| leaves.stiffness(leaf) == leaves.stiffness(run.start));
        let stiffness = if uniform { leaves.stiffness(run.start) } else { Stiffness::Soft };
        let duration = if run.len() == 1 {
            time
        } else {
            // However slow the riffle, the next leaf is up before the last is down.
            let brisk = turn_time.min((0.4 * time).max(0.8 * time - 0.04 * run.len() as f64));
            brisk.max(3.0 * time / (run.len() + 2) as f64)
        };
        let window = time - duration;
        let count = run.len().min(3 + (window * FLIGHTS_PER_SECOND) as usize).min(MAX_FLIGHTS);
        flights.extend((0..count).map(|flight| {
            let place = if over { flight } else { count - 1 - flight };
            let [first, end] =
                [place, place + 1].map(|place| run.start + leaves_before(place, count, run.len()));
            let share = flight as f64 / (count - 1).max(1) as f64;
            let delay = delay + window * easing.map_or(share, |easing| reached_at(easing, share));
            Planned { leaves: first..end, stiffness, delay, duration }
        }));
        delay += time;
    }
    flights
}

/// The first and the last leaf fly alone, so that a stack starts and ends as a single leaf.
fn leaves_before(flight: usize, flights: usize, leaves: usize) -> usize {
    match flight {
        0 => 0,
        _ if flight == flights => leaves,
        _ => 1 + (flight - 1) * (leaves - 2) / (flights - 2).max(1),
    }
}

/// When an easing has covered this share of the way.
fn reached_at(easing: &Curve, share: f64) -> f64 {
    let times = (0..=1024).map(|step| f64::from(step) / 1024.0);
    if share >= 1.0 {
        1.0
    } else {
        times.into_iter().find(|t| easing.at(*t) >= share).unwrap_or(1.0)
    }
}
