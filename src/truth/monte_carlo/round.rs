//! A round of chains on the components of a sample, in shares that different workers can take.
//!
//! The first round runs plain chains everywhere. Where they disagree, or spins bind each other strongly, a second
//! runs parallel tempering.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Budget;
use super::component::Component;
use super::heat_bath::{HeatBath, LANES, Use};
use super::tempering::choose_rungs;
use super::totals::Totals;
use crate::Result;
use crate::model::Sample;
use crate::model::neighbours::Neighbours;
use crate::numeric::pace::Progress;
use crate::numeric::random::{Key, Purpose};
use crate::numeric::sums::{inverse, running_totals};

/// Each share draws the couplings again, so there are not many.
const MOST_SHARES: usize = 16;

#[derive(Clone, Serialize)]
pub struct Round {
    pub budget: Budget,
    pub measures_pairs: bool,
    /// In the second round, the first site of each component to temper, in rising order.
    pub tempered: Option<Vec<u32>>,
}

/// What some shares of a round found.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Findings {
    /// In the order of their first sites. One for which no ladder fits the budget is left out of the second round.
    pub components: Vec<Totals>,
    /// The sites that are coupled to none, with their fields.
    pub free_spins: Vec<(u32, f64)>,
}

impl Findings {
    /// Of all the shares, which must come in their order, since rounding depends on it.
    pub fn join(mut shares: impl Iterator<Item = Self>) -> Self {
        let mut all = shares.next().unwrap_or_default();
        for share in shares {
            all.components.iter_mut().zip(share.components).for_each(|(own, other)| own.merge(other));
        }
        all
    }
}

impl Round {
    pub fn first(budget: Budget, measures_pairs: bool) -> Self {
        Self { budget, measures_pairs, tempered: None }
    }

    /// The second round, if the first calls for one.
    pub fn next(&self, plain: &Findings) -> Option<Self> {
        let needy = plain.components.iter().filter(|totals| totals.needs_tempering());
        let tempered: Vec<u32> = needy.map(|totals| totals.sites[0]).collect();
        (!tempered.is_empty()).then_some(Self { tempered: Some(tempered), ..*self })
    }

    pub fn shares(&self) -> usize {
        (self.budget.whole_chains() / LANES).min(MOST_SHARES)
    }

    /// The groups of chains in a share.
    fn groups(&self, share: usize) -> Range<usize> {
        let start = |share: usize| share * (self.budget.whole_chains() / LANES) / self.shares();
        start(share)..start(share + 1)
    }

    pub async fn run(&self, sample: Sample<'_>, shares: Range<usize>, progress: Progress<'_>) -> Result<Findings> {
        let graph = Neighbours::of_sample(sample).await?;
        let mut components = graph.components().await;
        components.retain(|sites| self.tempered.as_ref().is_none_or(|firsts| firsts.binary_search(&sites[0]).is_ok()));
        let later = |site: usize| graph.around(site).filter(|&(other, w)| other > site && w != 0.0).count() as f64;
        let pairs_before = running_totals((0..if self.measures_pairs { graph.n() } else { 0 }).map(later));
        let total: usize = components.iter().map(Vec::len).sum();

        let all_fields = sample.whole_fields();
        let mut graph = Some(graph);
        let mut findings = Findings::default();
        let mut done = 0;
        for sites in components {
            let size = sites.len();
            let progress = |fraction: f64| progress((done as f64 + fraction * size as f64) / total as f64);
            let fields: Vec<f64> = sites.iter().map(|&site| all_fields.at(site as usize)).collect();
            if let [h] = fields[..] {
                findings.free_spins.push((sites[0], h));
            } else {
                // A connected model needs no copy of its graph.
                let own = if size == sample.n() { graph.take() } else { graph.as_ref().map(|all| all.within(&sites)) };
                let own = own.expect("only the sole component takes the graph");
                let mut pairs = Vec::new();
                let mut pair_numbers = Vec::new();
                for (k, &site) in sites.iter().enumerate().filter(|_| self.measures_pairs) {
                    let start = pairs.len();
                    let later = own.around(k).filter(|&(other, w)| other > k && w != 0.0);
                    pairs.extend(later.map(|(other, _)| [k as u32, other as u32]));
                    pair_numbers.extend((pairs_before[site as usize] as u32..).take(pairs.len() - start));
                }
                let usage = if self.tempered.is_some() { Use::Ladder } else { Use::PlainChains };
                let bath = HeatBath::new(own, &fields, usage).await;
                pairs.as_flattened_mut().iter_mut().for_each(|site| *site = bath.places()[*site as usize]);
                let sites = inverse(bath.places()).iter().map(|&number| sites[number as usize]).collect();
                let component = Component { sites, bath, rungs: vec![1.0], pairs, pair_numbers };
                findings.components.extend(self.measure(component, shares.clone(), &progress).await?);
            }
            done += size;
        }
        Ok(findings)
    }

    async fn measure(
        &self,
        mut component: Component,
        shares: Range<usize>,
        progress: Progress<'_>,
    ) -> Result<Option<Totals>> {
        let Budget { seed, sweeps, .. } = self.budget;
        let first_site = component.sites[0];
        let stream = |number: usize| {
            Key::new(seed, Purpose::Chains, first_site, 2 * number as u32 + u32::from(self.tempered.is_some())).draws()
        };
        if self.tempered.is_some() {
            // Every share finds the same ladder.
            let Some(rungs) = choose_rungs(&component.bath, self.budget, &mut stream(0)).await? else {
                return Ok(None);
            };
            component.rungs = rungs;
        }
        let add = |all: &mut Option<Totals>, more: Totals| match all {
            Some(all) => all.merge(more),
            None => *all = Some(more),
        };
        let groups = self.groups(shares.start).start..self.groups(shares.end - 1).end;
        let mut all = None;
        for share in shares {
            // Rounding is then the same whether or not the shares are on one worker.
            let mut of_share = None;
            for group in self.groups(share) {
                let progress =
                    |fraction: f64| progress(((group - groups.start) as f64 + fraction) / groups.len() as f64);
                add(&mut of_share, component.run(sweeps, stream(group + 1), &mut |_| (), &progress).await?);
            }
            of_share.into_iter().for_each(|totals| add(&mut all, totals));
        }
        Ok(all)
    }
}
