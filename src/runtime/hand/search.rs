//! Finds the values that put a grabbed point where it is wanted, for any shader.
//!
//! It starts from the last pose. A flat page has no gradient, though, so if that falls short it
//! tries the whole range coarsely and refines the best. Each round is one trip to the GPU.

use glam::{DMat3, DVec3};

use crate::{diagnostic::Result, geometry::evenly_spread};

/// Near enough, in pixels.
const TOLERANCE: f64 = 0.2;
/// A miss that is not worth leaving the last pose for, in pixels.
const UNSEEN: f64 = 1.0;
const ROUNDS: usize = 16;
const COARSE_TRIALS: usize = 700;
const COARSE_STARTS: usize = 6;
/// Of the range, for gradients.
const NUDGE: f64 = 2e-3;
/// The longest steps that a round tries, of the range.
const STRIDES: [f64; 5] = [0.4, 0.12, 0.04, 0.012, 0.003];
/// What leaving the last pose for the far end of a range must gain, in pixels.
const LOYALTY: f64 = 1.0;
/// How much of the way home the free values drift in each search, so that they never wander.
const HOMING: f64 = 0.1;

/// Each value is a share of its range.
pub type Trial = Vec<f64>;

pub struct Search<'a> {
    pub last: &'a [f64],
    pub home: &'a [f64],
    /// How readily each value gives way.
    pub freedom: &'a [f64],
    /// How far the point is from where it is wanted, in pixels, under each trial.
    pub misses: &'a mut dyn FnMut(&[Trial]) -> Result<Vec<DVec3>>,
}

#[derive(Clone)]
struct Pose {
    values: Trial,
    miss: DVec3,
    gradients: Vec<DVec3>,
}

impl Search<'_> {
    /// The values found, and their miss. `settled` is the miss that the last search ended with: if
    /// nothing has moved since, neither does the pose.
    pub fn run(&mut self, settled: Option<DVec3>) -> Result<(Trial, DVec3)> {
        let start = self.measure(vec![self.last.to_vec()])?.remove(0);
        if settled.is_some_and(|settled| settled.distance(start.miss) < TOLERANCE) {
            return Ok((start.values, settled.unwrap_or(start.miss)));
        }
        let near = self.refine(vec![start])?.remove(0);
        let shortfall = near.miss.length();
        if shortfall < UNSEEN {
            return Ok((near.values, near.miss));
        }
        let loyalty = LOYALTY + 0.3 * shortfall.min(1e4);
        let cost = |search: &Self, values: &[f64], miss: DVec3| {
            miss.length() + loyalty * search.distance(values)
        };

        let coarse: Vec<Trial> = evenly_spread(self.last.len()).take(COARSE_TRIALS).collect();
        let misses = self.sane_misses(&coarse)?;
        let mut coarse: Vec<_> = coarse.into_iter().zip(misses).collect();
        // Poses that lie flat all miss alike, and lead nowhere.
        coarse.retain(|(_, miss)| miss.distance(near.miss) > TOLERANCE);
        // Some that are near the last pose, some that come nearest, and some far off.
        let mut starts = Vec::new();
        for pixels_per_range in [100.0, 0.0, -100.0] {
            let rough = |(values, miss): &(Trial, DVec3)| {
                miss.length() + pixels_per_range * self.distance(values)
            };
            coarse.sort_by(|a, b| rough(a).total_cmp(&rough(b)));
            starts
                .extend(coarse.drain(..COARSE_STARTS.min(coarse.len())).map(|(values, _)| values));
        }
        let starts = self.measure(starts)?;
        let found = self.refine(starts)?.into_iter();
        let best = found.fold(near, |best, pose| {
            if cost(self, &pose.values, pose.miss) < cost(self, &best.values, best.miss) {
                pose
            } else {
                best
            }
        });
        Ok((best.values, best.miss))
    }

    fn distance(&self, values: &[f64]) -> f64 {
        values.iter().zip(self.last).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
    }

    fn sane_misses(&mut self, trials: &[Trial]) -> Result<Vec<DVec3>> {
        let mut misses = if trials.is_empty() { Vec::new() } else { (self.misses)(trials)? };
        misses.resize(trials.len(), DVec3::NAN);
        Ok(misses
            .into_iter()
            .map(|miss| if miss.is_finite() { miss } else { DVec3::splat(1e9) })
            .collect())
    }

    fn measure(&mut self, trials: Vec<Trial>) -> Result<Vec<Pose>> {
        let nudge = |value: f64| if value > 0.5 { -NUDGE } else { NUDGE };
        let with_neighbours = trials.iter().flat_map(|trial| {
            (0..=trial.len()).map(move |axis| {
                let mut nudged = trial.clone();
                nudged.get_mut(axis).into_iter().for_each(|value| *value += nudge(*value));
                nudged
            })
        });
        let misses = self.sane_misses(&with_neighbours.collect::<Vec<_>>())?;
        let pose = |(values, misses): (Trial, &[DVec3])| {
            let miss = misses[values.len()];
            let gradients = values
                .iter()
                .zip(misses)
                .map(|(value, nudged)| (nudged - miss) / nudge(*value))
                .collect();
            Pose { values, miss, gradients }
        };
        Ok(trials.into_iter().zip(misses.chunks(self.last.len() + 1)).map(pose).collect())
    }

    /// Damped Gauss-Newton, on all the poses at once.
    fn refine(&mut self, mut poses: Vec<Pose>) -> Result<Vec<Pose>> {
        let mut open: Vec<usize> = (0..poses.len()).collect();
        for round in 0..ROUNDS {
            // Of the poses that hit, the nearest to the last will win, so those beyond it are given up.
            let hits = poses.iter().filter(|pose| pose.miss.length() <= TOLERANCE);
            let nearest = hits.map(|pose| self.distance(&pose.values)).fold(f64::MAX, f64::min);
            open.retain(|index| self.distance(&poses[*index].values) < nearest);
            let steps = open.iter().flat_map(|index| {
                STRIDES.map(|stride| self.step(&poses[*index], stride, round == 0))
            });
            let tried = self.measure(steps.collect())?;
            let mut tried = tried.chunks(STRIDES.len());
            open.retain(|index| {
                let best = tried
                    .next()
                    .into_iter()
                    .flatten()
                    .min_by(|a, b| a.miss.length().total_cmp(&b.miss.length()));
                let better = best.filter(|best| {
                    best.miss.length() < poses[*index].miss.length() - 0.1 * TOLERANCE
                });
                better.map(|better| poses[*index] = better.clone()).is_some()
            });
        }
        Ok(poses)
    }

    /// The smallest change, no longer than about `stride`, that the gradients say will hit.
    fn step(&self, pose: &Pose, stride: f64, homing: bool) -> Trial {
        let pull = if homing { HOMING.min(stride) } else { 0.0 };
        let drift: Vec<f64> =
            pose.values.iter().zip(self.home).map(|(value, home)| pull * (home - value)).collect();
        let miss = pose
            .gradients
            .iter()
            .zip(&drift)
            .fold(pose.miss, |miss, (gradient, drift)| miss + gradient * drift);
        let damping = (miss.length() / stride / 2.0).powi(2) * 0.1 + 1e-6;
        let mut freedom = self.freedom.to_vec();
        let mut values = pose.values.clone();
        // A value at the end of its range cannot help, so the others try again without it.
        for _ in 0..2 {
            let outer = |(gradient, free): (&DVec3, &f64)| {
                DMat3::from_cols(
                    gradient * gradient.x,
                    gradient * gradient.y,
                    gradient * gradient.z,
                ) * *free
            };
            let normal = pose.gradients.iter().zip(&freedom).map(outer).sum::<DMat3>()
                + DMat3::IDENTITY * damping;
            let force = normal.inverse() * miss;
            for (axis, value) in values.iter_mut().enumerate() {
                let change = (drift[axis] - freedom[axis] * pose.gradients[axis].dot(force))
                    .clamp(-stride, stride);
                *value = (pose.values[axis] + if change.is_finite() { change } else { 0.0 })
                    .clamp(0.0, 1.0);
                if *value == pose.values[axis] {
                    freedom[axis] = 0.0;
                }
            }
        }
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_its_way_off_a_plateau_and_then_stays_put() {
        let target = DVec3::new(120.0, 30.0, 0.0);
        let point = |values: &Trial| {
            DVec3::new(1.0, values[1] - 0.5, 0.0) * 500.0 * (values[0] - 0.3).max(0.0)
        };
        let mut misses =
            |trials: &[Trial]| Ok(trials.iter().map(|it| point(it) - target).collect());
        let mut search = Search {
            last: &[0.0, 0.5],
            home: &[0.0, 0.5],
            freedom: &[1.0, 1.0],
            misses: &mut misses,
        };
        let (found, miss) = search.run(None).unwrap();
        assert!(point(&found).distance(target) < TOLERANCE, "{found:?}");
        search.last = &found;
        assert_eq!(search.run(Some(miss)).unwrap().0, found);
    }
}
