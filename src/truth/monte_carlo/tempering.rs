//! Parallel tempering. Each lane is its own ladder of replicas, from free spins up to the Gibbs measure,
//! so the chains stay independent of each other.

use bytemuck::cast;
use wide::f32x8;

use super::Budget;
use super::heat_bath::{Chains, HeatBath, LANES};
use super::tally::Tallies;
use crate::Result;
use crate::numeric::pace::yield_if_due;
use crate::numeric::random::Draws;
use crate::numeric::statistics::{mean, variance};

const MOST_RUNGS: usize = 48;
/// Sites times rungs: 512 MB of spins.
const MOST_SPINS: usize = 1 << 23;
/// The gap between rungs, in standard deviations of the energy. About 40% of swaps then succeed.
const GAP: f64 = 1.2;
/// Scattered chains turn no cluster for this many sweeps: the turn of the whole would just undo the scattering.
const SWEEPS_BEFORE_CLUSTERS: usize = 3;

/// What a few sweeps at one inverse temperature show of the energy.
#[derive(Clone, Copy)]
struct Pilot {
    beta: f64,
    energy: f64,
    spread: f64,
}

async fn pilot(bath: &HeatBath, chains: &mut Chains, beta: f64) -> Pilot {
    let mut energies = Vec::new();
    for sweep in 0..12 {
        bath.sweep(chains, beta, None).await;
        bath.flip_clusters(chains, beta).await;
        energies.extend(if sweep >= 4 { &chains.energies[..] } else { &[] });
    }
    Pilot { beta, energy: mean(&energies).value, spread: variance(&energies).sqrt() }
}

/// Inverse temperatures from 0 to 1. `None` if replicas could not cross so many in the budget.
pub async fn choose_rungs(bath: &HeatBath, budget: Budget, draws: &mut Draws) -> Result<Option<Vec<f64>>> {
    let most = MOST_RUNGS.min(budget.sweeps.isqrt()).min(MOST_SPINS / bath.n());
    let mut chains = Chains::new(bath, draws).await?;
    let mut rungs = vec![0.0];
    let mut last = pilot(bath, &mut chains, 0.0).await;
    while last.beta < 1.0 && rungs.len() <= most {
        // Frozen chains all have one energy, which would suggest a leap that no swap survives.
        let gap = match last.beta == 0.0 {
            true => (GAP / last.spread).min(0.5),
            false => (GAP / last.spread).clamp(0.02 * last.beta, last.beta),
        };
        let next = pilot(bath, &mut chains, (last.beta + gap).min(1.0)).await;
        // If the energy jumped on the way, as it does at a transition, the step is split.
        let width = next.beta - last.beta;
        let parts = ((width * (next.energy - last.energy).abs()).sqrt() / GAP).round().clamp(1.0, most as f64 + 1.0);
        rungs.extend((0..parts as usize).rev().map(|k| next.beta - width * k as f64 / parts));
        last = next;
    }
    Ok((rungs.len() <= most).then_some(rungs))
}

struct Replica {
    beta: f64,
    chains: Chains,
    /// Whether each lane's state has been at the first rung.
    has_been_free: [bool; LANES],
}

/// With a single rung, this is a plain chain.
pub struct Ladder<'a> {
    bath: &'a HeatBath,
    replicas: Vec<Replica>,
    has_crossed: [bool; LANES],
    draws: &'a mut Draws,
    sweeps: usize,
}

impl<'a> Ladder<'a> {
    pub async fn new(bath: &'a HeatBath, rungs: &[f64], coldest: Chains, draws: &'a mut Draws) -> Result<Self> {
        let mut replicas = Vec::new();
        for &beta in &rungs[..rungs.len() - 1] {
            replicas.push(Replica { beta, chains: Chains::new(bath, draws).await?, has_been_free: [false; LANES] });
        }
        replicas.push(Replica { beta: 1.0, chains: coldest, has_been_free: [false; LANES] });
        Ok(Self { bath, replicas, has_crossed: [false; LANES], draws, sweeps: 0 })
    }

    /// The chains that sample the Gibbs measure.
    pub fn coldest(&mut self) -> &mut Chains {
        &mut self.replicas.last_mut().expect("at least one rung").chains
    }

    /// The sum of beta E over each lane's rungs, which is the log weight of its whole ladder.
    pub fn log_weights(&self) -> [f64; LANES] {
        std::array::from_fn(|lane| self.replicas.iter().map(|rung| rung.beta * rung.chains.energies[lane]).sum())
    }

    pub fn sweeps(&self) -> usize {
        self.sweeps
    }

    /// Whether a state has come all the way up every ladder.
    pub fn has_crossed(&self) -> bool {
        self.has_crossed.iter().all(|&has| has)
    }

    /// Sweeps every replica, measuring the coldest, then offers swaps to even and odd neighbours in turn.
    pub async fn sweep(&mut self, tallies: &mut Tallies<'_>) {
        let mut measuring = Some(&mut *tallies);
        for Replica { beta, chains, .. } in self.replicas.iter_mut().rev() {
            self.bath.sweep(chains, *beta, measuring.take()).await;
            if self.sweeps >= SWEEPS_BEFORE_CLUSTERS {
                self.bath.flip_clusters(chains, *beta).await;
            }
        }
        yield_if_due(tallies.end_sweep(self.coldest())).await;
        self.replicas[0].has_been_free = [true; LANES];
        for [warm, cold] in self.replicas[self.sweeps % 2..].as_chunks_mut().0 {
            swap(warm, cold, self.draws);
            yield_if_due(400 + 3 * self.bath.n()).await;
        }
        let top = self.replicas.last().expect("at least one rung");
        self.has_crossed.iter_mut().zip(top.has_been_free).for_each(|(has, arrived)| *has |= arrived);
        self.sweeps += 1;
    }
}

fn swap(warm: &mut Replica, cold: &mut Replica, draws: &mut Draws) {
    let mut accepted = [0u32; LANES];
    for (lane, accepted) in accepted.iter_mut().enumerate() {
        let gain = (cold.beta - warm.beta) * (warm.chains.energies[lane] - cold.chains.energies[lane]);
        if gain >= 0.0 || draws.uniform() < libm::exp(gain) {
            *accepted = u32::MAX;
            std::mem::swap(&mut warm.chains.energies[lane], &mut cold.chains.energies[lane]);
            std::mem::swap(&mut warm.has_been_free[lane], &mut cold.has_been_free[lane]);
        }
    }
    let mask: f32x8 = cast(accepted);
    for (warm, cold) in warm.chains.by_place.iter_mut().zip(&mut cold.chains.by_place) {
        let difference = (*warm ^ *cold) & mask;
        *warm ^= difference;
        *cold ^= difference;
    }
}
