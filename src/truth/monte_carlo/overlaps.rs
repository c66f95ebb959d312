//! The law of the overlap of two replicas in one sample: every two chains of a group are such a pair.

use serde::{Deserialize, Serialize};

use super::Budget;
use super::component::Component;
use super::heat_bath::{Chains, HeatBath, LANES, Use};
use super::tempering::choose_rungs;
use super::totals::Totals;
use crate::Result;
use crate::model::Sample;
use crate::model::neighbours::Neighbours;
use crate::numeric::random::{Draws, Key, Purpose};

const PAIRS: usize = LANES * (LANES - 1) / 2;

#[derive(Serialize, Deserialize)]
pub struct Overlaps {
    /// How often two replicas differed at 0, 1, ..., n sites.
    pub counts: Vec<u32>,
    /// If not, the counts show where the chains were stuck, and not the Gibbs measure.
    pub mixed: bool,
}

/// For each group of chains and each sweep, the sites at which each two chains differ.
type Differences = Vec<Vec<[u32; PAIRS]>>;

/// It always tempers where a ladder fits, since an overlap needs each valley at its true weight.
pub async fn overlaps(sample: Sample<'_>, budget: Budget) -> Result<Overlaps> {
    let graph = Neighbours::of_sample(sample).await?;
    let all_fields = sample.whole_fields();
    let mut whole: Option<Differences> = None;
    let mut mixed = true;
    for sites in graph.components().await {
        let fields: Vec<f64> = sites.iter().map(|&site| all_fields.at(site as usize)).collect();
        let stream = |number: usize| Key::new(budget.seed, Purpose::Chains, sites[0], number as u32).draws();
        let bath = HeatBath::new(graph.within(&sites), &fields, Use::Ladder).await;
        let rungs = choose_rungs(&bath, budget, &mut stream(0)).await?.unwrap_or(vec![1.0]);
        let component = Component { sites: sites.clone(), bath, rungs, pairs: Vec::new(), pair_numbers: Vec::new() };
        let (differences, totals) = measure(&component, budget, &stream).await?;
        // Plain chains that would need a ladder can agree and still have missed a valley.
        mixed &= totals.is_mixed() && (component.rungs.len() > 1 || !totals.needs_tempering());
        match &mut whole {
            Some(whole) => add(whole, &differences),
            None => whole = Some(differences),
        }
    }
    let mut counts = vec![0; sample.n() + 1];
    whole.iter().flatten().flatten().flatten().for_each(|&differing| counts[differing as usize] += 1);
    Ok(Overlaps { counts, mixed })
}

async fn measure(
    component: &Component,
    budget: Budget,
    stream: &dyn Fn(usize) -> Draws,
) -> Result<(Differences, Totals)> {
    let mut differences = Vec::new();
    let mut all: Option<Totals> = None;
    for group in 0..budget.whole_chains() / LANES {
        let mut by_sweep = Vec::new();
        let mut watch = |chains: &Chains| by_sweep.push(differing(chains));
        let totals = component.run(budget.sweeps, stream(group + 1), &mut watch, &|_| ()).await?;
        differences.push(by_sweep);
        match &mut all {
            Some(all) => all.merge(totals),
            None => all = Some(totals),
        }
    }
    Ok((differences, all.expect("there is at least one group")))
}

/// Components are independent, so their differences add. Plain chains measure for longer, and the rest is dropped.
fn add(whole: &mut Differences, part: &Differences) {
    for (whole, part) in whole.iter_mut().zip(part) {
        whole.truncate(part.len());
        whole.as_flattened_mut().iter_mut().zip(part.as_flattened()).for_each(|(whole, part)| *whole += part);
    }
}

fn differing(chains: &Chains) -> [u32; PAIRS] {
    let mut counts = [0; PAIRS];
    for places in chains.by_place.chunks(64) {
        let mut downs = [0u64; LANES];
        for spins in places {
            for (bits, spin) in downs.iter_mut().zip(spins.as_array()) {
                *bits = *bits << 1 | u64::from(*spin < 0.0);
            }
        }
        for a in 1..LANES {
            for b in 0..a {
                counts[a * (a - 1) / 2 + b] += (downs[a] ^ downs[b]).count_ones();
            }
        }
    }
    counts
}
