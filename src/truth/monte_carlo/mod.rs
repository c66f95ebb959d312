//! Magnetisations and log Z by Markov chains, with errors from independent chains and a verdict on mixing.
//!
//! A run anneals from free spins, settles, measures, and anneals back. If its chains disagree, or
//! its couplings are strong, the measurement is done again with parallel tempering.

mod free_energy;
mod heat_bath;
mod tally;
mod tempering;

use crate::Result;
use crate::model::Model;
use crate::model::couplings::Disorder;
use crate::model::neighbours::Neighbours;
use crate::numeric::kernels::LANES;
use crate::numeric::pace::Progress;
use crate::numeric::random::{Key, Purpose};
use heat_bath::{Chains, HeatBath};
use tally::{Sums, Tally};
use tempering::Ladder;

/// Above this mean of s_i (W s)_i, plain chains can all miss the same rare valley, and still agree.
/// SK and the mean-field ferromagnet both reach it about where they freeze.
const STRONG_BINDING: f64 = 1.0;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// Names the chains' random numbers.
    pub seed: u32,
    /// At least 2.
    pub chains: usize,
    /// For each chain and temperature, warm-up included. Fewer than 5 count as 5.
    pub sweeps: usize,
}

#[derive(Clone, Debug)]
pub struct Sampled {
    pub m: Vec<f64>,
    /// The standard error of each m. It can be trusted only if `mixed`.
    pub m_error: Vec<f64>,
    pub mixed: bool,
    pub log_z: f64,
    pub log_z_error: f64,
    /// 1 for plain chains, more with tempering.
    pub temperatures: usize,
}

/// One sample's Gibbs measure, with `fields` added to h site by site.
pub async fn monte_carlo(
    model: &Model,
    disorder: Disorder,
    fields: Option<Vec<f64>>,
    budget: Budget,
    progress: Progress<'_>,
) -> Result<Sampled> {
    let fields = super::site_fields(model, fields)?;
    let bath = HeatBath::new(Neighbours::of_sample(model, disorder).await?, &fields).await;
    let free_log_z = crate::numeric::sums::sum(fields.len(), |i| {
        std::f64::consts::LN_2 + crate::numeric::gaussian::log_cosh(fields[i])
    });

    let (plain, binding) = run(&bath, &[1.0], budget, free_log_z, &|fraction| progress(0.5 * fraction)).await?;
    if plain.mixed && binding < STRONG_BINDING {
        return Ok(plain);
    }
    match tempering::choose_rungs(&bath, budget).await? {
        Some(rungs) => {
            run(&bath, &rungs, budget, free_log_z, &|fraction| progress(0.5 + 0.5 * fraction)).await.map(|run| run.0)
        }
        None => Ok(plain),
    }
}

/// `rungs` are the factors on W, rising to 1. Also returns the binding: the mean of s_i (W s)_i at the end.
async fn run(
    bath: &HeatBath,
    rungs: &[f64],
    budget: Budget,
    free_log_z: f64,
    progress: Progress<'_>,
) -> Result<(Sampled, f64)> {
    let tenth = (budget.sweeps / 10).max(1);
    let half = (budget.sweeps.saturating_sub(3 * tenth) / 2).max(1);
    let (groups, mut tally) = (budget.chains.div_ceil(LANES), Tally::new(bath.n()));
    let (mut forward, mut reverse, mut has_travelled, mut energy) = (Vec::new(), Vec::new(), true, 0.0);
    for group in 0..groups {
        let lanes = LANES.min(budget.chains - group * LANES);
        let mut draws = Key::new(budget.seed, Purpose::Chains, rungs.len() as u32, group as u32).draws();
        let mut chains = Chains::new(bath, &mut draws).await?;
        forward.extend(&free_energy::anneal(bath, &mut chains, tenth, true).await[..lanes]);

        let mut ladder = Ladder::new(bath, rungs, chains, draws).await?;
        // Tempering starts further from equilibrium, so it gives a fifth of its measurement to settling.
        let extra = if rungs.len() > 1 { half / 5 } else { 0 };
        for _ in 0..tenth + 2 * extra {
            ladder.sweep(None).await;
        }
        let mut sums = Sums::new(bath, ladder.coldest())?;
        for part in 0..2 {
            sums.next_half();
            for sweep in 0..half - extra {
                ladder.sweep(Some(&mut sums)).await;
                progress((group as f64 + (part as f64 + sweep as f64 / (half - extra) as f64) / 2.0) / groups as f64);
            }
        }
        tally.add(&sums, lanes, half - extra);
        has_travelled &= ladder.has_travelled(lanes);
        energy += ladder.coldest().energies.iter().sum::<f64>() / (LANES * groups) as f64;
        reverse.extend(&free_energy::anneal(bath, ladder.coldest(), tenth, false).await[..lanes]);
    }
    let (m, mut m_error, agree) = tally.finish();
    if rungs.len() > 1 {
        // A ladder brings up a new valley about once in rungs^2 sweeps. One too rare to have been seen
        // could still shift, by about this much, any spin that its field does not hold in place.
        let unseen = (rungs.len() * rungs.len()) as f64 / (4 * budget.chains) as f64 / (2 * half) as f64;
        (0..bath.n()).filter(|&site| bath.can_turn(site)).for_each(|site| m_error[site] = m_error[site].max(unseen));
    }
    let (log_ratio, log_z_error) = free_energy::log_ratio(&forward, &reverse);
    let (mixed, log_z) = (agree && has_travelled, free_log_z + log_ratio);
    Ok((Sampled { m, m_error, mixed, log_z, log_z_error, temperatures: rungs.len() }, 2.0 * energy / bath.n() as f64))
}
