//! The run of one group of chains on one connected component.
//!
//! It anneals from free spins, scatters its chains, lets them settle, measures, and anneals back.

use serde::{Deserialize, Serialize};

use super::annealing::anneal;
use super::heat_bath::{Chains, HeatBath, LANES};
use super::tally::Tallies;
use super::tempering::Ladder;
use super::totals::{Moments, Sums, Totals};
use crate::Result;
use crate::numeric::pace::Progress;
use crate::numeric::random::Draws;

/// How a chain's sweeps are spent.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Stages {
    /// In each direction.
    annealing: usize,
    pub settling: usize,
    pub half_measurement: usize,
}

impl Stages {
    fn new(sweeps: usize, is_tempered: bool) -> Self {
        let tenth = (sweeps / 10).max(1);
        let half = (sweeps.saturating_sub(3 * tenth) / 2).max(1);
        // A ladder starts further from equilibrium, so it gives a fifth of its measurement to settling.
        let given_up = if is_tempered { half / 5 } else { 0 };
        Self { annealing: tenth, settling: tenth + 2 * given_up, half_measurement: half - given_up }
    }
}

pub struct Component {
    /// The site at each place of the bath.
    pub sites: Vec<u32>,
    pub bath: HeatBath,
    /// They rise to 1. With a single one, the chains are plain.
    pub rungs: Vec<f64>,
    /// The pairs to measure, by their places, and the number of each among all pairs.
    pub pairs: Vec<[u32; 2]>,
    pub pair_numbers: Vec<u32>,
}

impl Component {
    /// `watch` sees the chains after each sweep of the measurement.
    pub async fn run(
        &self,
        sweeps: usize,
        mut draws: Draws,
        watch: &mut dyn FnMut(&Chains),
        progress: Progress<'_>,
    ) -> Result<Totals> {
        let bath = &self.bath;
        let is_tempered = self.rungs.len() > 1;
        let stages @ Stages { annealing, settling, half_measurement } = Stages::new(sweeps, is_tempered);
        let report = |done: usize| progress(done as f64 / (2 * annealing + settling + 2 * half_measurement) as f64);

        let mut chains = Chains::new(bath, &mut draws).await?;
        let forward = anneal(bath, &mut chains, annealing, true, &report).await;
        let mut tallies = Tallies::new(bath, &chains, half_measurement, &self.pairs)?;
        if !is_tempered {
            bath.scatter(&mut chains);
        }
        let mut ladder = Ladder::new(bath, &self.rungs, chains, &mut draws).await?;
        let mut ladder_weights = Sums::default();
        for (stage, length) in [settling, half_measurement, half_measurement].into_iter().enumerate() {
            let mut weights = [Moments::default(); LANES];
            for _ in 0..length {
                ladder.sweep(&mut tallies).await;
                if stage > 0 {
                    watch(ladder.coldest());
                }
                weights.iter_mut().zip(ladder.log_weights()).for_each(|(moments, weight)| moments.add(weight));
                report(annealing + ladder.sweeps());
            }
            tallies.end_stage(bath, stage == 0);
            if is_tempered && stage > 0 {
                weights.into_iter().for_each(|half| ladder_weights.add_half(half, length));
            }
        }
        let before = annealing + ladder.sweeps();
        bath.count_energies(ladder.coldest()).await;
        let reverse = anneal(bath, ladder.coldest(), annealing, false, &|done| report(before + done)).await;
        Ok(Totals {
            sites: self.sites.clone(),
            pairs: self.pair_numbers.clone(),
            strengths: (0..bath.n()).map(|place| bath.strength(place)).collect(),
            sways: (0..bath.n()).map(|place| bath.sway(place)).collect(),
            free_log_z: bath.free_log_z(),
            temperatures: self.rungs.len(),
            stages,
            spins: tallies.spins.sums,
            bindings: tallies.bindings.sums,
            products: tallies.products.sums,
            energies: tallies.energies,
            ladder_weights,
            forward: forward.to_vec(),
            reverse: reverse.to_vec(),
            has_crossed: ladder.has_crossed(),
        })
    }
}
