//! The stationary values of P with 0, 1, 2, ... steps, each found from the one before, and their limit.

use super::Stairs;
use super::descent::{Rung, descend};
use super::functional::{Groups, Reading};
use super::staircase::{Staircase, table};
use crate::Result;
use crate::numeric::pace::Progress;
use crate::numeric::sums::largest;
use crate::theory::fixed_point::FixedPoint;

/// A step that gains less than this cannot be told from two merged levels: the grids are good to about 1e-12.
const LEAST_GAIN: f64 = 1e-11;
/// A ladder may end at a step that is not found, if that step can gain no more than this.
const NEGLIGIBLE: f64 = 1e-7;

pub struct Ladder {
    groups: Groups,
    /// How far the stability number of the groups lies above 1.
    instability: f64,
    /// The first has no step.
    rungs: Vec<Rung>,
    /// Once the ladder has ended by itself: the most that further steps could gain.
    remainder: Option<f64>,
}

/// How many steps to take. Past the fewest, it stops once the limit is known to the tolerance.
#[derive(Clone, Copy)]
pub struct Reach {
    pub fewest: usize,
    pub most: usize,
    pub tolerance: f64,
}

impl Reach {
    pub fn exactly(steps: usize) -> Self {
        Self { fewest: steps, most: steps, tolerance: 0.0 }
    }
}

impl Ladder {
    /// Starts from the replica-symmetric solution.
    pub async fn new(groups: Groups) -> Result<Self> {
        let (overlaps, stability) = {
            let mut point = FixedPoint::on(groups.mean_field()).await?;
            (point.by_class(|means| means.g).await, point.stability_on_classes(1e-9).await)
        };
        let staircase = Staircase { x: vec![0.0], gaps: table(1, overlaps.len(), &|_, a| overlaps[a]) };
        let reading = groups.at(staircase.clone()).await.reading();
        let instability = (stability - 1.0).max(0.0);
        Ok(Self { groups, instability, rungs: vec![Rung { staircase, reading }], remainder: None })
    }

    pub fn steps(&self) -> usize {
        self.rungs.len() - 1
    }

    fn top(&self) -> &Rung {
        &self.rungs[self.steps()]
    }

    /// Rung k less the replica-symmetric one.
    pub fn change(&self, k: usize) -> Reading {
        self.rungs[k].reading.plus(-1.0, self.rungs[0].reading)
    }

    /// What step k took off the free energy.
    fn gain(&self, k: usize) -> f64 {
        self.rungs[k - 1].reading.free_energy - self.rungs[k].reading.free_energy
    }

    /// The most that steps could gain which were sought but are too small to find.
    pub fn unseen(&self) -> f64 {
        self.remainder.unwrap_or(0.0)
    }

    /// Rung k in one group, or averaged over the sites.
    pub fn stairs(&self, k: usize, group: Option<usize>) -> Stairs {
        let staircase = &self.rungs[k].staircase;
        let overlaps = staircase.overlaps();
        let level = |r: usize| group.map_or_else(|| self.groups.mean(&|a| overlaps[(r, a)]), |a| overlaps[(r, a)]);
        Stairs { x: staircase.x[1..].to_vec(), overlaps: (0..=k).map(level).collect() }
    }

    /// False if a step that matters is not found.
    pub async fn climb(&mut self, reach: Reach, progress: Progress<'_>) -> bool {
        while self.remainder.is_none() && self.steps() < reach.most {
            if self.steps() >= reach.fewest && self.limit().1 <= reach.tolerance {
                break;
            }
            if !self.add_step().await {
                return self.steps() >= reach.fewest;
            }
            // The work of a rung grows as the square of its steps.
            progress(libm::pow(self.steps() as f64 / reach.most as f64, 3.0));
        }
        true
    }

    async fn add_step(&mut self) -> bool {
        // Near the threshold, the first step gains under a tenth of this. The power is 5/2 at h = 0, else 3.
        let most_gain = if self.steps() == 0 { libm::pow(self.instability, 2.5) } else { self.gain(self.steps()) };
        let starts = if most_gain < LEAST_GAIN { Vec::new() } else { self.starts().await };
        let mut is_flat = false;
        for start in starts {
            let found = descend(&self.groups, start).await;
            let Some(rung) = found.filter(|rung| rung.staircase.has_distinct_levels()) else { continue };
            let gain = self.top().reading.free_energy - rung.reading.free_energy;
            if gain >= LEAST_GAIN {
                self.rungs.push(rung);
                return true;
            }
            is_flat |= gain > -LEAST_GAIN;
        }
        let most_gain = if is_flat { most_gain.min(100.0 * LEAST_GAIN) } else { most_gain };
        self.remainder = (most_gain <= NEGLIGIBLE).then_some(most_gain);
        self.remainder.is_some()
    }

    /// Staircases with one step more, the likeliest first.
    async fn starts(&self) -> Vec<Staircase> {
        let staircase = &self.top().staircase;
        if self.steps() == 0 {
            let mut starts = Vec::new();
            for boldness in [1.0, 1.9, 0.4] {
                starts.push(self.first_step(boldness).await);
            }
            return starts;
        }
        // Cutting a step in two always lowers P, by about the cube of its height.
        let variance_gaps = self.groups.times(&staircase.gaps);
        let cube =
            |r: usize| self.groups.mean(&|a| variance_gaps[(r, a)] * variance_gaps[(r, a)] * staircase.gaps[(r, a)]);
        let tallest = (1..=self.steps()).fold(1, |tallest, r| if cube(r) > cube(tallest) { r } else { tallest });
        let mut starts = if self.steps() == 1 { Vec::new() } else { vec![staircase.refined()] };
        starts.push(staircase.split(tallest));
        starts
    }

    /// A wide step around the replica-symmetric overlap. Its x is of the size that SK has at such an overlap.
    async fn first_step(&self, boldness: f64) -> Staircase {
        let overlaps = &self.top().staircase.gaps;
        let top_variance = largest(self.groups.times(overlaps).as_slice().iter().copied());
        let top_overlap = largest(overlaps.as_slice().iter().copied());
        let x = boldness * top_overlap.min(0.5) / (1.0 + top_variance / 4.0).sqrt();
        let gap = |r: usize, a: usize| {
            let overlap = overlaps[(0, a)];
            if r == 0 { 0.4 * overlap } else { 0.6 * overlap + (0.3 * overlap).min(0.5 * (1.0 - overlap)) }
        };
        let mut staircase = Staircase { x: vec![0.0, x], gaps: table(2, overlaps.ncols(), &gap) };
        // The plain iteration soon closes the gaps of groups that are far from unstable.
        for _ in 0..4 {
            let trial = self.groups.at(staircase.clone()).await;
            staircase.gaps = table(2, overlaps.ncols(), &|r, a| trial.image(r, a));
        }
        staircase
    }

    /// The limit of [`Self::change`], as seen from rungs k - 1 and k. The distance to it falls as (2k + 1)^-4.
    fn extrapolated(&self, k: usize) -> Reading {
        let ratio = (2 * k + 1) as f64 / (2 * k - 1) as f64;
        let last_step = self.change(k).plus(-1.0, self.change(k - 1));
        self.change(k).plus(1.0 / (libm::pow(ratio, 4.0) - 1.0), last_step)
    }

    /// The limit of [`Self::change`], and a generous error for its free energy. It needs a step.
    pub fn limit(&self) -> (Reading, f64) {
        let k = self.steps();
        if k < 3 {
            return (self.change(k), self.remainder.unwrap_or(self.gain(k)));
        }
        let limit = self.extrapolated(k);
        let drift = (limit.free_energy - self.extrapolated(k - 1).free_energy).abs();
        let tail = self.change(k).free_energy - limit.free_energy;
        (limit, 2.0 * drift + 0.25 * tail)
    }
}
