//! Parallel tempering. Each lane is its own ladder of replicas, from free spins up to the full W,
//! so the chains stay independent of each other.

use bytemuck::cast;
use wide::f32x16;

use super::Budget;
use super::heat_bath::{Chains, HeatBath};
use super::tally::Sums;
use crate::Result;
use crate::numeric::kernels::LANES;
use crate::numeric::random::{Draws, Key, Purpose};
use crate::numeric::statistics::{mean, variance};

const MOST_RUNGS: usize = 48;
/// Sites times rungs: 512 MB of spins.
const MOST_SPINS: usize = 1 << 23;
/// The gap between rungs, in standard deviations of the energy. About 40% of swaps then succeed.
const GAP: f64 = 1.2;

/// Factors on W from 0 to 1, spaced by a short pilot run. `None` if replicas could not cross so many in the budget.
pub async fn choose_rungs(bath: &HeatBath, budget: Budget) -> Result<Option<Vec<f64>>> {
    let most = MOST_RUNGS.min(budget.sweeps.isqrt()).min(MOST_SPINS / bath.n());
    let mut pilot = Chains::new(bath, &mut Key::new(budget.seed, Purpose::Chains, 0, 0).draws()).await?;
    let mut measure = async |factor: f64| {
        let mut energies = Vec::new();
        for sweep in 0..8 {
            bath.sweep(&mut pilot, factor, None).await;
            energies.extend(if sweep >= 4 { &pilot.energies[..] } else { &[] });
        }
        (mean(&energies).value, variance(&energies).sqrt())
    };
    let (mut rungs, mut factor, (mut energy, mut spread)) = (vec![0.0], 0.0f64, measure(0.0).await);
    while factor < 1.0 && rungs.len() <= most {
        // Frozen chains all have one energy, which would suggest a leap that no swap survives.
        let gap = if factor == 0.0 { (GAP / spread).min(0.5) } else { (GAP / spread).clamp(0.02 * factor, factor) };
        let (from, before) = (factor, energy);
        factor = (factor + gap).min(1.0);
        (energy, spread) = measure(factor).await;
        // If the energy jumped on the way, as it does at a transition, the step is split.
        let parts = (((factor - from) * (energy - before).abs()).sqrt() / GAP).round().clamp(1.0, most as f64 + 1.0);
        rungs.extend((0..parts as usize).rev().map(|k| factor - (factor - from) * k as f64 / parts));
    }
    Ok((rungs.len() <= most).then_some(rungs))
}

/// With a single rung, this is a plain chain.
pub struct Ladder<'a> {
    bath: &'a HeatBath,
    rungs: &'a [f64],
    replicas: Vec<Chains>,
    /// Whether the state at each rung and lane has been at the first rung.
    has_been_free: Vec<[bool; LANES]>,
    has_travelled: [bool; LANES],
    draws: Draws,
    sweeps: usize,
}

impl<'a> Ladder<'a> {
    pub async fn new(bath: &'a HeatBath, rungs: &'a [f64], coldest: Chains, mut draws: Draws) -> Result<Self> {
        let mut replicas = Vec::new();
        for _ in 1..rungs.len() {
            replicas.push(Chains::new(bath, &mut draws).await?);
        }
        replicas.push(coldest);
        let has_been_free = vec![[false; LANES]; rungs.len()];
        Ok(Self { bath, rungs, replicas, has_been_free, has_travelled: [false; LANES], draws, sweeps: 0 })
    }

    /// The replicas with the full W.
    pub fn coldest(&mut self) -> &mut Chains {
        self.replicas.last_mut().expect("at least one rung")
    }

    /// Whether a state has come all the way up in each of the first `lanes` ladders.
    pub fn has_travelled(&self, lanes: usize) -> bool {
        self.has_travelled[..lanes].iter().all(|&has| has)
    }

    /// Sweeps every replica, measuring the coldest, then offers swaps to even and odd neighbours in turn.
    pub async fn sweep(&mut self, mut sums: Option<&mut Sums>) {
        for (replica, &factor) in self.replicas.iter_mut().zip(self.rungs).rev() {
            self.bath.sweep(replica, factor, sums.take()).await;
        }
        self.has_been_free[0] = [true; LANES];
        (self.sweeps % 2..self.rungs.len() - 1).step_by(2).for_each(|rung| self.swap(rung));
        let arrived = self.has_been_free[self.rungs.len() - 1];
        self.has_travelled.iter_mut().zip(arrived).for_each(|(has, arrived)| *has |= arrived);
        self.sweeps += 1;
    }

    fn swap(&mut self, rung: usize) {
        let ([warm, cold], [warm_free, cold_free]) =
            (&mut self.replicas[rung..rung + 2], &mut self.has_been_free[rung..rung + 2])
        else {
            return;
        };
        let mut accepted = [0u32; LANES];
        for (lane, accepted) in accepted.iter_mut().enumerate() {
            let gain = (self.rungs[rung + 1] - self.rungs[rung]) * (warm.energies[lane] - cold.energies[lane]);
            if self.draws.uniform() < libm::exp(gain) {
                *accepted = u32::MAX;
                std::mem::swap(&mut warm.energies[lane], &mut cold.energies[lane]);
                std::mem::swap(&mut warm_free[lane], &mut cold_free[lane]);
            }
        }
        let mask: f32x16 = cast(accepted);
        for (warm, cold) in warm.spins.iter_mut().zip(&mut cold.spins) {
            let difference = (*warm ^ *cold) & mask;
            (*warm, *cold) = (*warm ^ difference, *cold ^ difference);
        }
    }
}
