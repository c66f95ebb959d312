//! The run on one connected component.
//!
//! It anneals from free spins, scatters its chains, lets them settle, measures, and anneals back. If the chains
//! disagree, or spins bind each other strongly, it is done again with parallel tempering.

use super::annealing::{LogZ, anneal};
use super::heat_bath::{Chains, HeatBath};
use super::tally::Tallies;
use super::tempering::{Ladder, choose_rungs};
use super::{Budget, ROUNDING};
use crate::Result;
use crate::numeric::kernels::LANES;
use crate::numeric::pace::Progress;
use crate::numeric::random::Draws;
use crate::numeric::statistics::Estimate;
use crate::numeric::sums::{largest, sum};

/// A site's binding is the mean of s_i (W s)_i. SK and the mean-field ferromagnet both freeze at about 1. Past
/// these values, on average or at any one site, plain chains can all miss the same valley and still agree.
const STRONG_MEAN_BINDING: f64 = 1.0;
const STRONG_SITE_BINDING: f64 = 4.0;
/// Where no ladder fits the budget, plain chains are believed only below this mean binding. At sites above it, their
/// errors allow for a missed valley of this weight, which the scattering would all but surely have found if heavier.
const FROZEN_BINDING: f64 = 2.0;
const MISSED_WEIGHT: f64 = 0.01;
/// With fewer sweeps in each half of the measurement, chains that agree prove nothing.
const SHORTEST_HALF: usize = 10;
/// Where a site's couplings add up to more than this, f32 no longer tells close energies apart.
const STRONGEST: f64 = 1e5;

pub struct Measurement {
    pub m: Vec<Estimate>,
    pub log_z: LogZ,
    pub mixed: bool,
    pub temperatures: usize,
    bindings: Vec<f64>,
}

pub async fn measure(bath: &HeatBath, budget: Budget, mut draws: Draws, progress: Progress<'_>) -> Result<Measurement> {
    let mut plain = run(bath, &[1.0], budget, &mut draws, &|fraction| progress(0.5 * fraction)).await?;
    let mean_binding = sum(bath.n(), |site| plain.bindings[site]) / bath.n() as f64;
    let top_binding = largest(plain.bindings.iter().copied());
    if plain.mixed && mean_binding < STRONG_MEAN_BINDING && top_binding < STRONG_SITE_BINDING {
        return Ok(plain);
    }
    if let Some(rungs) = choose_rungs(bath, budget, &mut draws).await? {
        return run(bath, &rungs, budget, &mut draws, &|fraction| progress(0.5 + 0.5 * fraction)).await;
    }
    plain.mixed &= mean_binding < FROZEN_BINDING;
    for site in (0..bath.n()).filter(|&site| plain.bindings[site] >= FROZEN_BINDING) {
        plain.m[site].error = plain.m[site].error.max(MISSED_WEIGHT * bath.sway(site));
    }
    Ok(plain)
}

/// How a chain's sweeps are spent.
struct Stages {
    /// In each direction.
    annealing: usize,
    settling: usize,
    half_measurement: usize,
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

/// `rungs` rise to 1. With a single one, these are plain chains.
async fn run(
    bath: &HeatBath,
    rungs: &[f64],
    budget: Budget,
    draws: &mut Draws,
    progress: Progress<'_>,
) -> Result<Measurement> {
    let is_tempered = rungs.len() > 1;
    let Stages { annealing, settling, half_measurement } = Stages::new(budget.sweeps, is_tempered);
    let groups = budget.chains.div_ceil(LANES);
    let mut tallies: Option<Tallies> = None;
    let mut forward = Vec::new();
    let mut reverse = Vec::new();
    let mut has_crossed = true;
    for group in 0..groups {
        let sweeps = (2 * annealing + settling + 2 * half_measurement) as f64;
        let report = |done: usize| progress((group as f64 + done as f64 / sweeps) / groups as f64);
        let mut chains = Chains::new(bath, draws).await?;
        forward.extend(anneal(bath, &mut chains, annealing, true, &report).await);
        let tallies = match &mut tallies {
            Some(tallies) => tallies,
            None => tallies.insert(Tallies::new(bath, &chains, half_measurement)?),
        };
        if !is_tempered {
            bath.scatter(&mut chains).await;
        }
        let mut ladder = Ladder::new(bath, rungs, chains, draws).await?;
        for (stage, length) in [settling, half_measurement, half_measurement].into_iter().enumerate() {
            for _ in 0..length {
                ladder.sweep(tallies).await;
                report(annealing + ladder.sweeps());
            }
            if stage == 0 { tallies.end_settling() } else { tallies.end_half() }
        }
        has_crossed &= ladder.has_crossed();
        let before = annealing + ladder.sweeps();
        reverse.extend(anneal(bath, ladder.coldest(), annealing, false, &|done| report(before + done)).await);
    }

    let tallies = tallies.expect("there is at least one group");
    let measured = (groups * LANES * 2 * half_measurement) as f64;
    let strongest = largest((0..bath.n()).map(|site| bath.strength(site)));
    // What is too rare to have been seen could still hold about this share of the weight. A plain chain offers a new
    // state at every sweep, and a ladder a new valley about once in rungs^2. Rounding can tip a valley too.
    let offer_interval = (rungs.len() * rungs.len()) as f64;
    let unseen_weight = (0.3 + 0.2 * offer_interval) / measured + ROUNDING * strongest;
    let estimate = |site: usize| {
        let Estimate { value, error } = tallies.magnetisation(site);
        // Plain chains may also have missed a few visits to a valley like those that they were scattered into.
        let unseen_visits = if is_tempered { 0.0 } else { 1.5 * tallies.excursion(site) / measured };
        let error = libm::hypot(error, unseen_visits).max(unseen_weight * bath.sway(site)).max(ROUNDING);
        Estimate { value, error }
    };
    let mut log_z = LogZ::from_annealings(&forward, &reverse);
    log_z.value += bath.free_log_z();
    log_z.slack += ROUNDING * sum(bath.n(), |site| bath.strength(site));
    Ok(Measurement {
        m: (0..bath.n()).map(estimate).collect(),
        log_z,
        mixed: tallies.agree() && has_crossed && half_measurement >= SHORTEST_HALF && strongest <= STRONGEST,
        temperatures: rungs.len(),
        bindings: (0..bath.n()).map(|site| tallies.binding(site)).collect(),
    })
}
