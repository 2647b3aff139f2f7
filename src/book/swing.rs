//! One leaf or sheet on its way over: its progress and pose, as functions of time.

use serde::{Deserialize, Serialize};

use crate::{curve::Curve, geometry::smoothstep, param::Value};

/// Values of a shader's parameters, by name, so that they outlive a reload.
pub type Pose = Vec<(String, Value)>;

#[derive(Clone, Copy)]
pub struct Timing<'a> {
    /// Progress against time, for a whole turn.
    pub curve: &'a Curve,
    pub turn: f64,
    pub settle: f64,
    /// Above zero, the time constant of a page that only ever eases toward its goal.
    pub lag: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grip {
    Free,
    /// The pointer is near, and has lifted a corner.
    Hover,
    Hand,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Swing {
    pub grip: Grip,
    /// Whether it is bound for progress 1.
    pub over: bool,
    start: f64,
    duration: f64,
    motion: Motion,
    /// The pose at the start of the motion, and at its end.
    poses: [Pose; 2],
    /// How much the pose counts at the start and at the end.
    weights: [f64; 2],
    /// How far through its curves a turn was when something else took over.
    frozen_phase: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Motion {
    Turn,
    Settle {
        from: f64,
        speed: f64,
        to: f64,
    },
    Ease {
        from: f64,
        to: f64,
    },
    /// One step of a drag. `speed` is smoothed over the last few.
    Follow {
        from: f64,
        speed: f64,
        to: f64,
    },
}

impl Swing {
    /// How long a hand takes to forget its speed.
    const SPEED_MEMORY: f64 = 0.04;

    /// In time constants: by then an ease is within a pixel.
    const EASE_LENGTH: f64 = 8.0;

    pub fn turn(over: bool, start: f64, duration: f64) -> Self {
        Self { over, start, duration, motion: Motion::Turn, ..Self::resting(0.0) }
    }

    pub fn resting(progress: f64) -> Self {
        Self {
            grip: Grip::Free,
            over: progress > 0.5,
            start: f64::MIN,
            duration: 0.0,
            motion: Motion::Settle { from: progress, speed: 0.0, to: progress },
            poses: Default::default(),
            weights: [0.0; 2],
            frozen_phase: None,
        }
    }

    pub fn start(&self) -> f64 {
        self.start
    }

    pub fn end(&self) -> f64 {
        self.start + self.duration
    }

    /// Whether its numbers are of a size to work with, as those that come from elsewhere may not be.
    pub fn is_sound(&self) -> bool {
        let numbers = match self.motion {
            Motion::Turn => [0.0; 3],
            Motion::Ease { from, to } => [from, 0.0, to],
            Motion::Settle { from, speed, to } | Motion::Follow { from, speed, to } => {
                [from, speed, to]
            }
        };
        self.duration >= 0.0 && numbers.iter().chain([&self.duration]).all(|it| it.abs() < 1e12)
    }

    /// Whether it goes the whole way by itself, from one side to the other.
    pub fn is_turn(&self) -> bool {
        self.motion == Motion::Turn
    }

    /// Whether it is a turn that has yet to begin.
    pub fn is_waiting(&self, time: f64) -> bool {
        self.is_turn() && time <= self.start
    }

    pub fn is_flying(&self, time: f64) -> bool {
        self.grip == Grip::Free && self.start < time && time < self.end()
    }

    /// `time`, or the end of the hand's last move if that is later.
    pub fn latest(&self, time: f64) -> f64 {
        if self.grip == Grip::Hand { time.max(self.end()) } else { time }
    }

    pub fn has_landed(&self, time: f64) -> bool {
        self.grip == Grip::Free && time >= self.end()
    }

    fn fraction(&self, time: f64) -> f64 {
        match time {
            _ if time >= self.end() => 1.0,
            _ if time <= self.start => 0.0,
            _ => (time - self.start) / self.duration,
        }
    }

    /// How far through its curves it is, if it set out as a turn.
    pub fn phase(&self, time: f64) -> Option<f64> {
        if self.is_turn() { Some(self.fraction(time)) } else { self.frozen_phase }
    }

    pub fn progress(&self, time: f64, curve: &Curve) -> f64 {
        let t = self.fraction(time);
        match self.motion {
            Motion::Turn => {
                let along = if t == 0.0 || t == 1.0 { t } else { curve.at(t).clamp(0.0, 1.0) };
                if self.over { along } else { 1.0 - along }
            }
            Motion::Settle { from, speed, to } => {
                let eased = from + (to - from) * t * t * (3.0 - 2.0 * t);
                let carried = speed * self.duration * t * (1.0 - t) * (1.0 - t);
                (eased + carried).clamp(from.min(0.0), from.max(1.0))
            }
            Motion::Ease { from, to } => {
                let covered = |t: f64| 1.0 - (-Self::EASE_LENGTH * t).exp();
                from + (to - from) * covered(t) / covered(1.0)
            }
            Motion::Follow { from, to, .. } => from + (to - from) * t,
        }
    }

    /// In progress a second.
    pub fn speed(&self, time: f64, curve: &Curve) -> f64 {
        const MOMENT: f64 = 1e-3;
        match self.motion {
            Motion::Follow { speed, .. } => speed,
            _ => (self.progress(time + MOMENT, curve) - self.progress(time, curve)) / MOMENT,
        }
    }

    /// What the hand has made of a parameter whose value is otherwise `base`.
    pub fn posed(&self, name: &str, base: &Value, time: f64) -> Option<Value> {
        let find = |pose: &'_ Pose| pose.iter().find(|(own, _)| own == name).map(|it| it.1.clone());
        let to = find(&self.poses[1]).filter(|to| to.items().len() == base.items().len())?;
        let from = find(&self.poses[0]).unwrap_or_else(|| base.clone());
        Some(base.mix(&from.mix(&to, self.fraction(time)), self.weight(time)))
    }

    fn weight(&self, time: f64) -> f64 {
        let t = f64::from(smoothstep(0.0, 1.0, self.fraction(time) as f32));
        self.weights[0] + (self.weights[1] - self.weights[0]) * t
    }

    fn begin(&mut self, time: f64, duration: f64, motion: Motion, weight: f64) {
        self.frozen_phase = self.phase(time);
        self.weights = [self.weight(time), weight];
        self.poses[0] = self.poses[1].clone();
        (self.start, self.duration, self.motion) = (time, duration, motion);
    }

    /// Lets it land on one side, carrying its speed into the fall.
    pub fn settle(&mut self, over: bool, time: f64, timing: Timing) {
        let time = self.latest(time);
        let (from, to) = (self.progress(time, timing.curve), f64::from(u8::from(over)));
        let speed = self.speed(time, timing.curve);
        let mut duration = timing.settle.max(0.8 * timing.turn * (to - from).abs());
        if speed * (to - from) > 0.0 {
            // Any slower, and it would overshoot.
            duration = duration.min(3.0 * (to - from) / speed);
        }
        if self.grip == Grip::Hand && timing.lag > 0.0 {
            self.begin(time, Self::EASE_LENGTH * timing.lag, Motion::Ease { from, to }, 0.0);
        } else {
            self.begin(time, duration, Motion::Settle { from, speed, to }, 0.0);
        }
        (self.grip, self.over) = (Grip::Free, over);
    }

    /// Lets go of something that has no `progress`, and so stays as it is.
    pub fn leave(&mut self) {
        self.grip = Grip::Free;
    }

    pub fn hover(&mut self, to: f64, pose: Pose, time: f64, timing: Timing) {
        let (from, speed) = (self.progress(time, timing.curve), self.speed(time, timing.curve));
        self.poses[1] = pose;
        self.begin(time, 0.6 * timing.settle, Motion::Settle { from, speed, to }, 1.0);
        self.grip = Grip::Hover;
    }

    /// Moves it with the hand, over the `step` that starts at `time`.
    pub fn follow(&mut self, to: f64, pose: Pose, time: f64, step: f64, curve: &Curve) {
        let from = self.progress(time, curve);
        let before = if self.grip == Grip::Hand { self.speed(time, curve) } else { 0.0 };
        let speed =
            before + ((to - from) / step - before) * (1.0 - (-step / Self::SPEED_MEMORY).exp());
        if self.grip != Grip::Hand {
            self.poses[1] = pose.clone();
        }
        self.begin(time, step, Motion::Follow { from, speed, to }, 1.0);
        (self.grip, self.weights, self.poses[1]) = (Grip::Hand, [1.0; 2], pose);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_release_keeps_its_place_and_speed_and_does_not_overshoot() {
        let curve = Curve::bake(|t| t);
        let timing = Timing { curve: &curve, turn: 0.7, settle: 0.3, lag: 0.0 };
        for hand_speed in [0.5, 2.5, -1.0] {
            let mut swing = Swing::resting(0.4);
            for step in 0..12 {
                let to = 0.4 + hand_speed * f64::from(step + 1) / 60.0;
                swing.follow(to, Pose::new(), f64::from(step) / 60.0, 1.0 / 60.0, &curve);
            }
            let held = swing.progress(0.2, &curve);
            swing.settle(true, 0.2, timing);
            assert!((swing.progress(0.2, &curve) - held).abs() < 1e-9);
            assert!((swing.speed(0.2, &curve) - hand_speed).abs() < 0.08, "{hand_speed}");
            assert!(swing.progress(swing.end() - 0.01, &curve) < 1.0);
            assert_eq!(swing.progress(swing.end(), &curve), 1.0);
        }
    }
}
