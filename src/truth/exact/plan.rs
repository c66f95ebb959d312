//! Chooses an order of the sites and the cheaper engine for each component, or refuses.

use std::ops::Range;

use super::lists::{Lists, NONE};
use super::ordering::{HOPELESS_WIDTH, LONGEST_SEARCH, Ordering, breadth_first};
use super::reach::{band_is_in_reach, first_row_widths, folded, out_of_reach};
use super::tree::{NARROWEST_SHIFT, Tree, band_cost};
use super::{Exact, Moments, Problem, Want, elimination, enumeration};
use crate::error::Result;
use crate::model::Sample;
use crate::model::limits::{MOST_EXACT_BITS, MOST_EXACT_BYTES, WIDEST_ELIMINATION, reserve};
use crate::model::matrix::Matrix;
use crate::model::neighbours::Neighbours;
use crate::model::profile::{Profile, Structure};
use crate::numeric::pace::Progress;
use crate::numeric::sums::inverse;

/// A structured profile with more pairs than this, and no hub, is a lattice or a dense block. No order makes it narrow.
const MOST_PAIRS_TO_ORDER: u64 = 1 << 21;
/// A larger component is first tried on this many of its sites, so that it can be refused quickly.
const TRIAL_SITES: usize = 30_000;
/// Rough nanoseconds to eliminate a site with one neighbour.
const LEAF_COST: f64 = 300.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Engine {
    Enumeration,
    Elimination,
}

/// How to solve any sample of a profile exactly.
pub struct Plan {
    /// Each site's place in the order. The sites of the tree come first.
    places: Vec<u32>,
    /// For each place, the later places for which it has a slot. A band lists no items, since they are the next ones.
    later: Lists,
    tree: Tree,
    /// The places of each component that is enumerated.
    enumerated: Vec<Range<usize>>,
    /// The entries that a tape, or a level of checkpoints, may take.
    room: f64,
}

/// A plan, or what puts it out of reach.
type Found = std::result::Result<Plan, String>;

impl Plan {
    pub async fn new(profile: &Profile) -> Result<Self> {
        Self::choose(profile, f64::INFINITY, None).await
    }

    /// A plan whose [`Self::cost`] is at most this. The search for it takes a small part of that.
    pub async fn within(profile: &Profile, nanoseconds: f64) -> Option<Self> {
        Self::choose(profile, nanoseconds, None).await.ok().filter(|plan| plan.cost() <= nanoseconds)
    }

    /// The same for a graph.
    pub async fn of_graph(graph: &Neighbours, nanoseconds: f64) -> Option<Self> {
        Self::search(Lists::of(graph), nanoseconds, None).await.ok().filter(|plan| plan.cost() <= nanoseconds)
    }

    /// Uses one engine for every component of two sites or more, so that the two can be compared.
    pub async fn forcing(profile: &Profile, engine: Engine) -> Result<Self> {
        Self::choose(profile, f64::INFINITY, Some(engine)).await
    }

    /// Keeps only about this many entries of tables, and makes the others again when they are needed.
    pub fn with_room(self, entries: usize) -> Self {
        Self { room: entries as f64, ..self }
    }

    async fn choose(profile: &Profile, useful_cost: f64, engine: Option<Engine>) -> Result<Self> {
        let n = profile.n();
        let pairs = profile.pairs();
        let structure = profile.structure();
        let [given, ring] = structure.map_or([0, 0], first_row_widths);
        let has_hub = profile.assumptions().largest_degree as u64 > 2 * pairs / n as u64;
        let found = if structure.is_some_and(Structure::is_toeplitz) {
            Self::band(n, given.min(ring), ring < given, engine)
        } else if structure.is_some() && !has_hub && pairs > MOST_PAIRS_TO_ORDER {
            Err(too_wide(&format!("its {n}"), given.min(ring)))
        } else if pairs > (WIDEST_ELIMINATION * n) as u64 {
            let least = if pairs == n as u64 * (n as u64 - 1) / 2 { n as u64 - 1 } else { pairs.div_ceil(n as u64) };
            Err(format!("its {n} sites have width {least} or more"))
        } else {
            let graph = Lists::of(&Neighbours::of_profile(profile).await?);
            Self::search(graph, useful_cost, engine).await
        };
        found.map_err(|found| out_of_reach(profile.is_given(), &found))
    }

    fn band(n: usize, width: usize, is_folded: bool, engine: Option<Engine>) -> Found {
        let elimination_cost = if band_is_in_reach(n, width) { band_cost(n, width) } else { f64::INFINITY };
        let is_enumerated = enumeration_cost(n, engine) < elimination_cost;
        if !is_enumerated && !elimination_cost.is_finite() {
            let bits = n.next_power_of_two().ilog2() as usize + width;
            return Err(format!("its {n} sites have width {width}, which makes 2^{bits} states"));
        }
        let width = if is_enumerated { n } else { width.max(NARROWEST_SHIFT) };
        let mut later = Lists::new();
        (0..n).for_each(|place| later.starts.push(later.starts[place] + width.min(n - 1 - place) as u32));
        Self {
            places: (0..n).map(|site| if is_folded { folded(site, n) } else { site } as u32).collect(),
            later,
            tree: if is_enumerated { Tree::default() } else { Tree::band(n, width) },
            enumerated: is_enumerated.then_some(0..n).into_iter().collect(),
            room: elimination::MOST_ROOM,
        }
        .checked()
    }

    async fn search(graph: Lists, useful_cost: f64, engine: Option<Engine>) -> Found {
        let n = graph.count();
        let mut depths = vec![NONE; n];
        let mut numbers = vec![NONE; n];
        let mut degrees: Vec<u32> = (0..n).map(|site| graph.get(site).len() as u32).collect();
        let mut order = Vec::with_capacity(n);
        let mut enumerated = Lists::new();
        let mut allowed = LONGEST_SEARCH;
        for root in 0..n {
            if depths[root] != NONE {
                continue;
            }
            let mut sites = breadth_first(&graph, root as u32, TRIAL_SITES, &mut depths).await;
            if sites.len() >= TRIAL_SITES {
                let trial = Ordering::search(graph.within(&sites[..TRIAL_SITES], &mut numbers), 0.0, 0.0).await;
                if trial.width > HOPELESS_WIDTH {
                    return Err(too_wide(&format!("{TRIAL_SITES} of its"), trial.width));
                }
                sites.iter().for_each(|&site| depths[site as usize] = NONE);
                sites = breadth_first(&graph, root as u32, n, &mut depths).await;
            }
            let by_enumeration = enumeration_cost(sites.len(), engine);
            let start = order.len();
            let core = peel(&graph, &sites, &mut degrees, &mut order);
            let mut by_elimination = LEAF_COST * (order.len() - start) as f64;
            // No order is narrower than the least degree.
            match core.iter().map(|&site| degrees[site as usize]).min() {
                None => {}
                Some(least) if 4.0 * libm::exp2(least.into()) > by_enumeration => by_elimination = f64::INFINITY,
                Some(_) => {
                    let useful_cost = useful_cost.min(by_enumeration);
                    let best = Ordering::search(graph.within(&core, &mut numbers), useful_cost, allowed).await;
                    if !best.cost.min(by_enumeration).is_finite() {
                        return Err(too_wide(&format!("{} connected", sites.len()), best.width));
                    }
                    order.extend(best.order.iter().map(|&number| core[number as usize]));
                    by_elimination += best.cost;
                    allowed -= best.spent;
                }
            }
            if by_enumeration < by_elimination {
                order.truncate(start);
                enumerated.push(sites.into_iter());
            }
        }

        let eliminated = order.len();
        order.extend(&enumerated.items);
        let mut later = graph.later(&order);
        later.starts.truncate(eliminated + 1);
        later.items.truncate(later.starts[eliminated] as usize);
        let places = |ends: &[u32]| eliminated + ends[0] as usize..eliminated + ends[1] as usize;
        let enumerated: Vec<Range<usize>> = enumerated.starts.windows(2).map(places).collect();
        for places in &enumerated {
            places.clone().for_each(|place| later.push(place as u32 + 1..places.end as u32));
        }
        let tree = Tree::new(&later, eliminated).await.expect("each component's order is narrow enough");
        Self { places: inverse(&order), later, tree, enumerated, room: elimination::MOST_ROOM }.checked()
    }

    fn checked(self) -> Found {
        let states =
            self.tree.states + self.enumerated.iter().map(|places| libm::exp2(places.len() as f64)).sum::<f64>();
        let bytes = elimination::bytes(&self.tree);
        if states > libm::exp2(MOST_EXACT_BITS as f64) || bytes > MOST_EXACT_BYTES {
            let size = format!("2^{:.0} states and {:.1} GB", libm::log2(states).ceil(), bytes / 1e9);
            return Err(format!("its {} sites have width {}, which makes {size}", self.places.len(), self.width()));
        }
        Ok(self)
    }

    /// The most spins in any table. A component that is enumerated counts as fully coupled.
    pub fn width(&self) -> usize {
        self.enumerated.iter().map(|places| places.len() - 1).fold(self.tree.width, usize::max)
    }

    /// The sizes of the components that are enumerated.
    pub fn enumerated(&self) -> impl Iterator<Item = usize> {
        self.enumerated.iter().map(Range::len)
    }

    /// Rough nanoseconds for the magnetisations.
    pub fn cost(&self) -> f64 {
        self.tree.cost + self.enumerated().map(enumeration::cost).sum::<f64>()
    }

    pub fn slots(&self) -> usize {
        self.later.starts[self.places.len()] as usize
    }

    /// Whether every pair has a slot, coupled or not.
    pub fn holds_every_pair(&self) -> bool {
        let n = self.places.len() as u64;
        self.slots() as u64 == n * (n - 1) / 2
    }

    /// Where the pair lies among the couplings and the correlations. The profile must couple it.
    #[inline]
    pub fn slot(&self, i: usize, j: usize) -> usize {
        let first = self.places[i].min(self.places[j]);
        let second = self.places[i].max(self.places[j]);
        let offset = match self.later.items.is_empty() {
            true => (second - first - 1) as usize,
            false => self.later.get(first as usize).partition_point(|&place| place < second),
        };
        self.later.starts[first as usize] as usize + offset
    }

    /// A sample's W, by slot.
    pub async fn couplings(&self, sample: Sample<'_>) -> Result<Vec<f64>> {
        let mut couplings = reserve(self.slots() as u64)?;
        couplings.resize(self.slots(), 0.0);
        sample
            .visit_all(&mut |batch| batch.entries().for_each(|(i, j, value)| couplings[self.slot(i, j)] = value))
            .await?;
        Ok(couplings)
    }

    /// The same for a list of pairs.
    pub fn arrange(&self, pairs: &Matrix) -> Vec<f64> {
        let mut couplings = vec![0.0; self.slots()];
        pairs.entries().for_each(|(i, j, value)| couplings[self.slot(i, j)] = value);
        couplings
    }

    /// What [`Exact::pairs`] holds for each entry of [`Sample::matrix`].
    pub async fn correlations(&self, sample: Sample<'_>, exact: &Exact) -> Result<Vec<f64>> {
        let pairs = sample.matrix().await?;
        Ok(pairs.entries().map(|(i, j, _)| exact.pairs[self.slot(i, j)].clamp(-1.0, 1.0)).collect())
    }

    /// [`super::exact`], for a sample of this plan's profile.
    pub async fn sample(&self, sample: Sample<'_>, progress: Progress<'_>) -> Result<Exact> {
        Ok(self.solve(&self.couplings(sample).await?, &sample.fields(), Want::Magnetisations, progress).await)
    }

    /// `couplings` are by slot and `fields` by site.
    pub async fn solve(&self, couplings: &[f64], fields: &[f64], want: Want, progress: Progress<'_>) -> Exact {
        let mut in_order = vec![0.0; fields.len()];
        self.places.iter().zip(fields).for_each(|(&place, &field)| in_order[place as usize] = field);
        let problem = Problem { first_slots: &self.later.starts, couplings, fields: &in_order };
        let mut m = vec![0.0; if want == Want::LogZ { 0 } else { fields.len() }];
        let mut pairs = vec![0.0; if want == Want::Pairs { couplings.len() } else { 0 }];

        let total = self.cost();
        let mut done = self.tree.cost;
        let out = Moments { m: &mut m, pairs: &mut pairs };
        let mut log_z =
            elimination::solve(&self.tree, self.room, problem, want, out, &|share| progress(share * done / total))
                .await;
        for places in &self.enumerated {
            let slots = problem.slots(places.start).start..problem.slots(places.end - 1).end;
            let spins = enumeration::Dense::new(&couplings[slots.clone()], &in_order[places.clone()]);
            let out = Moments {
                m: m.get_mut(places.clone()).unwrap_or_default(),
                pairs: pairs.get_mut(slots).unwrap_or_default(),
            };
            let cost = enumeration::cost(places.len());
            let progress = |share: f64| progress((done + share * cost) / total);
            log_z += match want {
                Want::GroundState => spins.ground_state(out.m, &progress).await,
                _ => enumeration::solve(&spins, out, &progress).await,
            };
            done += cost;
        }
        Exact { log_z, m: self.places.iter().filter_map(|&place| m.get(place as usize).copied()).collect(), pairs }
    }
}

fn too_wide(how_many: &str, width: usize) -> String {
    format!("{how_many} sites have width {width} in the narrowest order found")
}

/// Infinite where enumeration cannot or must not be used, and 0 where it must.
fn enumeration_cost(n: usize, forced: Option<Engine>) -> f64 {
    match forced {
        _ if !(2..=MOST_EXACT_BITS).contains(&n) => f64::INFINITY,
        Some(Engine::Elimination) => f64::INFINITY,
        Some(Engine::Enumeration) => 0.0,
        None => enumeration::cost(n),
    }
}

/// Appends to `order` the trees that hang from a component, leaves first. Returns the other sites, in rising order.
fn peel(graph: &Lists, sites: &[u32], degrees: &mut [u32], order: &mut Vec<u32>) -> Vec<u32> {
    let mut next = order.len();
    order.extend(sites.iter().rev().filter(|&&site| degrees[site as usize] <= 1));
    while let Some(&site) = order.get(next) {
        for &other in graph.get(site as usize) {
            degrees[other as usize] -= 1;
            if degrees[other as usize] == 1 {
                order.push(other);
            }
        }
        next += 1;
    }
    let mut core: Vec<u32> = sites.iter().copied().filter(|&site| degrees[site as usize] > 1).collect();
    core.sort_unstable();
    core
}
