//! Magnetisations and log Z by Markov chains, with errors from independent chains and a verdict on mixing.
//!
//! Each connected component is a problem of its own, and is judged alone: an easy part must not vouch for a hard one.

mod annealing;
mod batches;
mod chains;
mod clusters;
mod component;
mod dense;
pub(super) mod heat_bath;
mod overlaps;
pub(super) mod quench;
mod round;
mod tally;
mod tempering;
mod totals;

use std::f64::consts::LN_2;

use serde::Serialize;

use crate::Result;
use crate::model::cost::Work;
use crate::model::{Disorder, Model, Sample};
use crate::numeric::gaussian::log_cosh;
use crate::numeric::pace::Progress;
use crate::numeric::statistics::Estimate;
use annealing::LogZ;
pub use overlaps::{Overlaps, overlaps};
pub use round::{Findings, Round};

/// The error of tanh in f32, which no number of sweeps removes.
const ROUNDING: f64 = 1e-7;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Budget {
    /// Names the chains' random numbers.
    pub seed: u32,
    /// Rounded up to a multiple of 16, since fewer give unsound errors.
    pub chains: usize,
    /// For each chain and temperature, warm-up included. Fewer than 5 count as 5.
    pub sweeps: usize,
}

impl Budget {
    fn whole_chains(self) -> usize {
        self.chains.next_multiple_of(16)
    }

    pub fn work(self) -> Work {
        Work::MonteCarlo { chains: self.whole_chains(), sweeps: self.sweeps }
    }
}

#[derive(Clone, Debug)]
pub struct Sampled {
    pub m: Vec<f64>,
    /// The standard error of each m. It can be trusted only if `mixed`.
    pub m_error: Vec<f64>,
    /// The mean of s_i s_j for each entry of [`Sample::matrix`], if it was asked for.
    pub correlations: Vec<Estimate>,
    pub mixed: bool,
    pub log_z: f64,
    pub log_z_error: f64,
    /// The mean of -(sum of W_ij s_i s_j + sum of h_i s_i).
    pub energy: Estimate,
    /// 1 for plain chains; otherwise the longest ladder of any component.
    pub temperatures: usize,
}

impl Sampled {
    /// From the whole of the first round, and of the second if there was one.
    pub fn new(plain: Findings, tempered: Findings) -> Self {
        let n = plain.free_spins.len() + plain.components.iter().map(|totals| totals.sites.len()).sum::<usize>();
        let pairs = plain.components.iter().map(|totals| totals.pairs.len()).sum();
        let mut whole = Self {
            m: vec![0.0; n],
            m_error: vec![ROUNDING; n],
            correlations: vec![Estimate { value: 0.0, error: 0.0 }; pairs],
            mixed: true,
            log_z: 0.0,
            log_z_error: 0.0,
            energy: Estimate { value: 0.0, error: 0.0 },
            temperatures: 1,
        };
        let mut log_z = LogZ::default();
        for (site, h) in plain.free_spins {
            whole.m[site as usize] = libm::tanh(h);
            log_z.value += LN_2 + log_cosh(h);
            whole.energy.value -= h * libm::tanh(h);
        }
        let mut tempered = tempered.components.iter().peekable();
        for plain in &plain.components {
            let totals = tempered.next_if(|totals| totals.sites[0] == plain.sites[0]).unwrap_or(plain);
            let [m, correlations] = totals.estimates();
            for (&site, m) in totals.sites.iter().zip(m) {
                whole.m[site as usize] = m.value;
                whole.m_error[site as usize] = m.error;
            }
            totals.pairs.iter().zip(correlations).for_each(|(&pair, found)| whole.correlations[pair as usize] = found);
            let energy = totals.energy();
            whole.energy.value += energy.value;
            whole.energy.error = libm::hypot(whole.energy.error, energy.error);
            whole.mixed &= totals.is_mixed();
            whole.temperatures = whole.temperatures.max(totals.temperatures);
            log_z.add(totals.log_z());
        }
        Self { log_z: log_z.value, log_z_error: log_z.error(), ..whole }
    }
}

impl Round {
    /// Does this first round, and the second if need be, on one thread.
    pub async fn follow(&self, sample: Sample<'_>, progress: Progress<'_>) -> Result<Sampled> {
        let plain = self.run(sample, 0..self.shares(), &|fraction| progress(0.5 * fraction)).await?;
        let tempered = match self.next(&plain) {
            Some(round) => round.run(sample, 0..self.shares(), &|fraction| progress(0.5 + 0.5 * fraction)).await?,
            None => Findings::default(),
        };
        Ok(Sampled::new(plain, tempered))
    }
}

/// One sample's Gibbs measure.
///
/// ```
/// use glasslab::{Budget, Disorder, Model, Profile, exact, finish, monte_carlo};
///
/// let model = Model::new(Profile::sk(12)?, 0.6, 0.5)?;
/// let disorder = Disorder::new(1, 0);
/// let budget = Budget { seed: 1, chains: 16, sweeps: 1000 };
/// let sampled = finish(monte_carlo(&model, disorder, budget, &|_progress| ()))?;
/// let truth = finish(exact(&model, disorder, &|_progress| ()))?;
/// assert!(sampled.mixed);
/// assert!((sampled.m[0] - truth.m[0]).abs() < 4.0 * sampled.m_error[0]);
/// # Ok::<(), glasslab::Error>(())
/// ```
pub async fn monte_carlo(model: &Model, disorder: Disorder, budget: Budget, progress: Progress<'_>) -> Result<Sampled> {
    Round::first(budget, false).follow(model.sample(disorder), progress).await
}
