//! Heat-bath dynamics to watch: two replicas of one sample, with none of the moves that help Monte Carlo to mix.

use std::collections::VecDeque;

use super::monte_carlo::heat_bath::{Chains, HeatBath, Use};
use crate::Result;
use crate::model::Sample;
use crate::model::neighbours::Neighbours;
use crate::numeric::random::Draws;

/// How many of the latest overlaps are kept.
pub const REMEMBERED: usize = 400;

pub struct Replicas {
    bath: HeatBath,
    /// The replicas are its first two lanes.
    chains: Chains,
    sweeps: u64,
    overlaps: VecDeque<f32>,
    /// Each site's spin in each replica, summed since the model last changed, and over how many sweeps.
    totals: Vec<[f64; 2]>,
    summed: u64,
}

async fn bath_of(sample: Sample<'_>) -> Result<HeatBath> {
    Ok(HeatBath::new(Neighbours::of_sample(sample).await?, &sample.fields(), Use::Spins).await)
}

impl Replicas {
    /// Both start at random, as after a quench from a high temperature.
    pub async fn new(sample: Sample<'_>, mut draws: Draws) -> Result<Self> {
        let bath = bath_of(sample).await?;
        let chains = Chains::new(&bath, &mut draws).await?;
        Ok(Self { bath, chains, sweeps: 0, overlaps: VecDeque::new(), totals: vec![[0.0; 2]; sample.n()], summed: 0 })
    }

    /// The spins stay as they are, and go on under another model of as many sites. The averages start again.
    pub async fn retune(&mut self, sample: Sample<'_>) -> Result<()> {
        let bath = bath_of(sample).await?;
        bath.take_over(&mut self.chains, &self.bath);
        self.bath = bath;
        self.totals.fill([0.0; 2]);
        self.summed = 0;
        Ok(())
    }

    /// Draws each spin afresh, given the others.
    pub async fn sweep(&mut self) {
        self.bath.sweep(&mut self.chains, 1.0, None).await;
        let mut agreement = 0.0;
        for (site, total) in self.totals.iter_mut().enumerate() {
            let [first, second] = [0, 1].map(|lane| f64::from(self.bath.spin(&self.chains, site, lane)));
            *total = [total[0] + first, total[1] + second];
            agreement += first * second;
        }
        if self.overlaps.len() == REMEMBERED {
            self.overlaps.pop_front();
        }
        self.overlaps.push_back((agreement / self.totals.len() as f64) as f32);
        self.sweeps += 1;
        self.summed += 1;
    }

    pub fn sweeps(&self) -> u64 {
        self.sweeps
    }

    /// How many sweeps the averages cover.
    pub fn averaged_sweeps(&self) -> u64 {
        self.summed
    }

    /// The mean of the product of the two replicas' spins, after each of the latest sweeps.
    pub fn overlaps(&self) -> Vec<f32> {
        self.overlaps.iter().copied().collect()
    }

    pub fn spins(&self, site: usize) -> [f32; 2] {
        [0, 1].map(|lane| self.bath.spin(&self.chains, site, lane))
    }

    /// A site's average in each replica, which is 0 before the first sweep.
    pub fn averages(&self, site: usize) -> [f64; 2] {
        self.totals[site].map(|total| total / self.summed.max(1) as f64)
    }
}
