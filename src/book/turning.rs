//! A book's state: how many leaves lie on the left, and which are on their way.

use std::{collections::VecDeque, ops::Range};

use serde::{Deserialize, Serialize};

use super::{Airborne, Grip, Leaves, Stiffness, Swing, Timing, plan};
use crate::{curve::Curve, geometry::smoothstep};

/// The most leaves that single turns keep in the air. Further ones wait.
const MAX_AIRBORNE: f64 = 24.0;
/// Seconds in which a leaf gives up its own pose for that of the crowd.
const CROWD_TIME: f32 = 0.2;

/// One leaf on its way, or in a riffle several that fly as one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flight {
    pub leaves: Range<usize>,
    pub stiffness: Stiffness,
    /// A leaf lifted from the left is a mirror image of one lifted from the right.
    pub mirrored: bool,
    pub swing: Swing,
    /// From when, and until when, it shares the air with others.
    crowded: Option<Range<f64>>,
}

impl Flight {
    /// Leaves with poses of their own would cross, so at 1 they all have the same one.
    pub fn crowding(&self, time: f64) -> f64 {
        let since = |moment: f64| smoothstep(0.0, CROWD_TIME, (time - moment).min(1.0) as f32);
        self.crowded.as_ref().map_or(0.0, |when| since(when.start) - since(when.end)).into()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Turning {
    /// The leaves before the first flight.
    turned: usize,
    /// Neighbours, in the book's order. Those bound for the left come first.
    flights: VecDeque<Flight>,
}

impl Turning {
    pub fn open_at(turned: usize) -> Self {
        Self { turned, flights: VecDeque::new() }
    }

    /// How many leaves will lie on the left once all have landed.
    pub fn goal(&self) -> usize {
        let last_over = self.flights.iter().rev().find(|flight| flight.swing.over);
        last_over.map_or(self.turned, |flight| flight.leaves.end)
    }

    /// Whether a book of these leaves can be in this state, which may have come from another screen.
    pub fn fits(&self, leaves: &Leaves) -> bool {
        let end =
            self.flights.iter().try_fold(self.turned, |start, Flight { leaves, swing, .. }| {
                (leaves.start == start && !leaves.is_empty() && swing.is_sound())
                    .then_some(leaves.end)
            });
        end.is_some_and(|end| end <= leaves.turnable())
    }

    pub fn flights(&self) -> impl Iterator<Item = &Flight> + Clone {
        self.flights.iter()
    }

    pub fn flight_mut(&mut self, leaf: usize) -> Option<&mut Flight> {
        self.flights.iter_mut().find(|flight| flight.leaves.contains(&leaf))
    }

    /// Whether anything is in the air that has not just been lifted by a passing pointer.
    pub fn is_turning(&self) -> bool {
        self.flights.iter().any(|flight| flight.swing.grip != Grip::Hover)
    }

    /// Whether the leaves that had to move for `goal` to be reached, that way, have all landed.
    pub fn has_reached(&self, goal: usize, forward: bool) -> bool {
        let end = self.flights.back().map_or(self.turned, |flight| flight.leaves.end);
        !self.is_turning() || if forward { self.turned >= goal } else { end <= goal }
    }

    /// Adds the leaves that have landed to their stacks.
    pub fn land(&mut self, time: f64) {
        let landed =
            |flight: &Flight, over| flight.swing.over == over && flight.swing.has_landed(time);
        while let Some(flight) = self.flights.pop_front_if(|flight| landed(flight, true)) {
            self.turned = flight.leaves.end;
        }
        while self.flights.pop_back_if(|flight| landed(flight, false)).is_some() {}
        if let [alone] = self.flights.make_contiguous()
            && alone.swing.grip != Grip::Free
            && let Some(crowded) = &mut alone.crowded
        {
            crowded.end = crowded.end.min(time);
        }
    }

    /// Sends leaves on their way until `goal` of them lie on the left. One turn too many for
    /// `seconds` makes it a riffle. Leaves that fly the wrong way turn back in the air.
    pub fn go_to(
        &mut self,
        goal: usize,
        leaves: &Leaves,
        [time, seconds]: [f64; 2],
        easing: Option<&Curve>,
        timing: Timing,
    ) {
        let goal = goal.min(leaves.turnable());
        let onward = |flight: &Flight| {
            (flight.leaves.end <= goal) == flight.swing.over
                && (flight.swing.over || flight.leaves.start >= goal)
        };
        self.cancel_waiting(time, |flight| !onward(flight));
        // A leaf that lands just now makes a whole turn back, and does not turn in the air.
        if !self.flights.iter().all(onward) {
            self.land(time + 1e-9);
        }
        self.divide_at(goal);
        for flight in &mut self.flights {
            let over = flight.leaves.end <= goal;
            if over != flight.swing.over || flight.swing.grip != Grip::Free {
                flight.swing.settle(over, time, timing);
            }
        }
        let end = self.flights.back().map_or(self.turned, |flight| flight.leaves.end);
        let (range, over) = if goal > end { (end..goal, true) } else { (goal..self.turned, false) };
        if range.is_empty() {
            return;
        }
        let planned = plan::riffle(leaves, range, over, [seconds, timing.turn], easing);
        let start = self.earliest_start(&planned[0], over, time);
        for plan in planned {
            let swing = Swing::turn(over, start + plan.delay, plan.duration);
            self.launch(plan.leaves, plan.stiffness, over, swing);
        }
    }

    /// Drops the flights that have not begun, as far as they are unwanted.
    fn cancel_waiting(&mut self, time: f64, unwanted: impl Fn(&Flight) -> bool) {
        let cancelled = |flight: &Flight, over| {
            flight.swing.over == over && flight.swing.is_waiting(time) && unwanted(flight)
        };
        while self.flights.pop_back_if(|flight| cancelled(flight, true)).is_some() {}
        while let Some(flight) = self.flights.pop_front_if(|flight| cancelled(flight, false)) {
            self.turned = flight.leaves.end;
        }
    }

    /// Splits a bundle so that `leaf` is the first of a flight.
    fn divide_at(&mut self, leaf: usize) {
        let inside = |flight: &Flight| flight.leaves.start < leaf && leaf < flight.leaves.end;
        if let Some(index) = self.flights.iter().position(inside) {
            let mut before = self.flights[index].clone();
            (before.leaves.end, self.flights[index].leaves.start) = (leaf, leaf);
            self.flights.insert(index, before);
        }
    }

    fn earliest_start(&self, first: &plan::Planned, over: bool, time: f64) -> f64 {
        let Some(ahead) = self.ahead_of_new(over) else { return time };
        if ahead.stiffness != first.stiffness || first.stiffness == Stiffness::Board {
            return self.flights.iter().map(|flight| flight.swing.end()).fold(time, f64::max);
        }
        let spaced = ahead.swing.start() + first.duration / MAX_AIRBORNE;
        // It must not overtake the leaf ahead.
        time.max(spaced).max(ahead.swing.end() - first.duration)
    }

    fn ahead_of_new(&self, from_right: bool) -> Option<&Flight> {
        if from_right { self.flights.back() } else { self.flights.front() }
    }

    fn launch(
        &mut self,
        leaves: Range<usize>,
        stiffness: Stiffness,
        from_right: bool,
        swing: Swing,
    ) {
        let start = swing.start();
        let company = |flight: &Flight| !flight.swing.has_landed(start);
        let ahead = self.ahead_of_new(from_right).filter(|ahead| company(ahead));
        let mirrored = ahead.map_or(!from_right, |ahead| ahead.mirrored);
        let crowded = ahead.map(|_| f64::MIN..f64::MAX);
        let ahead = if from_right { self.flights.back_mut() } else { self.flights.front_mut() };
        if let Some(ahead) = ahead.filter(|ahead| company(ahead)) {
            ahead.crowded.get_or_insert(start..f64::MAX).end = f64::MAX;
        }
        let flight = Flight { leaves, stiffness, mirrored, swing, crowded };
        if from_right {
            self.flights.push_back(flight);
        } else {
            self.turned = flight.leaves.start;
            self.flights.push_front(flight);
        }
    }

    /// Stops whatever is planned. The leaves in the air fly on and land.
    pub fn stop(&mut self, time: f64) {
        self.cancel_waiting(time, |_| true);
    }

    /// Takes hold of a leaf in the air or on top of a stack, and clears the air around it.
    /// `progress` is where a resting leaf is.
    pub fn take(
        &mut self,
        leaf: usize,
        progress: f64,
        leaves: &Leaves,
        time: f64,
        timing: Timing,
    ) -> Option<&mut Flight> {
        self.stop(time);
        if self.flight_mut(leaf).is_none() {
            let end = self.flights.back().map_or(self.turned, |flight| flight.leaves.end);
            let on_top = (leaf == end && leaf < leaves.turnable()) || leaf + 1 == self.turned;
            let stiffness = leaves.stiffness(leaf);
            let alike =
                |flight: &Flight| flight.stiffness == stiffness && stiffness != Stiffness::Board;
            if !on_top || !self.flights.iter().all(alike) {
                return None;
            }
            let mut swing = Swing::resting(progress);
            swing.settle(leaf != end, time, timing);
            self.launch(leaf..leaf + 1, stiffness, leaf == end, swing);
        }
        for flight in self.flights.iter_mut().filter(|flight| !flight.leaves.contains(&leaf)) {
            let over = flight.leaves.start < leaf;
            if over != flight.swing.over || flight.swing.grip != Grip::Free {
                flight.swing.settle(over, time, timing);
            }
        }
        self.flight_mut(leaf)
    }

    /// Lowers a corner that the pointer has lifted.
    pub fn end_hover(&mut self, time: f64, timing: Timing) {
        for flight in self.flights.iter_mut().filter(|flight| flight.swing.grip == Grip::Hover) {
            flight.swing.settle(flight.swing.over, time, timing);
        }
    }

    /// The leaves on the left stack, and those off both stacks. A leaf in the hand is shown as it
    /// is at `hand_time`.
    pub fn at(&self, [time, hand_time]: [f64; 2], curve: &Curve) -> (usize, Vec<Airborne>) {
        let lies = |flight: &Flight, left: bool| {
            (flight.swing.has_landed(time) && flight.swing.over == left)
                || (flight.swing.is_waiting(time) && flight.swing.over != left)
        };
        let on_left = self.flights.iter().take_while(|flight| lies(flight, true)).count();
        let on_right = self.flights.range(on_left..).rev().take_while(|it| lies(it, false)).count();
        let turned =
            on_left.checked_sub(1).map_or(self.turned, |last| self.flights[last].leaves.end);
        let mut limit = 1.0;
        let flying = self.flights.range(on_left..self.flights.len() - on_right).map(|flight| {
            let time = if flight.swing.grip == Grip::Hand { hand_time } else { time };
            // No leaf gets past the one before it.
            limit = flight.swing.progress(time, curve).clamp(0.0, limit);
            Airborne {
                leaves: flight.leaves.clone(),
                progress: limit as f32,
                mirrored: flight.mirrored,
                stiffness: flight.stiffness,
            }
        });
        (turned, flying.collect())
    }
}
