//! Chooses an order of the sites and the cheaper engine for each component, or refuses.

use super::ordering::{Ordering, folded, narrowest};
use super::{Banded, Exact, Moments, Want, enumeration, transfer};
use crate::error::{Error, Result};
use crate::model::Sample;
use crate::model::cost::{Cost, Work};
use crate::model::limits::{MOST_EXACT_BITS, WIDEST_TRANSFER, reserve};
use crate::model::neighbours::Neighbours;
use crate::model::profile::{Profile, Recipe, Structure};
use crate::numeric::pace::Progress;
use crate::numeric::sums::Compensated;

/// A structured profile with more pairs than this is a lattice or a dense block, which no order makes narrow.
const MOST_PAIRS_TO_ORDER: u64 = 1 << 21;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Engine {
    Enumeration,
    Transfer,
}

struct Piece {
    /// Its first place in the row of all sites, and its first slot.
    start: usize,
    first_slot: usize,
    n: usize,
    width: usize,
    engine: Engine,
}

impl Piece {
    fn cost(&self) -> f64 {
        match self.engine {
            Engine::Enumeration => enumeration::cost(self.n),
            Engine::Transfer => transfer::cost(self.n, self.width),
        }
    }
}

/// How to solve any sample of a profile exactly.
pub struct Plan {
    places: Vec<u32>,
    pieces: Vec<Piece>,
    slots: u64,
}

fn out_of_reach(is_given: bool, found: &str) -> Error {
    let detail = format!(
        "is out of reach of an exact answer: {found}. Enumeration takes {MOST_EXACT_BITS} connected sites, and the transfer matrix \
         a width of {WIDEST_TRANSFER}, within 2^{MOST_EXACT_BITS} states in all; use Monte Carlo (monteCarlo) instead"
    );
    Error::new(if is_given { "couplings" } else { "profile" }, detail)
}

/// Refuses, without drawing it, a random graph that is sure to be too wide: at these sizes and degrees, its
/// largest component has a width in the hundreds.
pub fn check_reach(recipe: &Recipe) -> Result<()> {
    match *recipe {
        Recipe::Regular { n: n @ 10_000.., degree: 3.., .. }
        | Recipe::Random { n: n @ 10_000.., degree: 1.5.., .. } => {
            Err(out_of_reach(false, &format!("no order makes a random graph of {n} sites and this degree narrow")))
        }
        _ => Ok(()),
    }
}

/// Of the magnetisations, as far as a recipe tells. A profile whose width is unknown until it is ordered counts as
/// a path, so this is then too low. One that is out of reach costs nothing, since it is refused.
pub fn expected_cost(recipe: &Recipe) -> Cost {
    let n = recipe.n();
    let width = match *recipe {
        Recipe::Band { half_width, ring, .. } => half_width * if ring { 2 } else { 1 },
        Recipe::BipartiteBand { neighbours, .. } => neighbours - 1,
        Recipe::Sk { .. } | Recipe::Blocks { .. } => n - 1,
        _ => transfer::NARROWEST,
    };
    let by_transfer = (width <= WIDEST_TRANSFER).then(|| transfer::cost(n, width));
    let by_enumeration = (2..=MOST_EXACT_BITS).contains(&n).then(|| enumeration::cost(n));
    let nanoseconds = by_transfer.into_iter().chain(by_enumeration).reduce(f64::min);
    nanoseconds.map_or_else(Cost::default, |nanoseconds| recipe.size().cost(Work::Exact { nanoseconds }))
}

/// The widths that the first row needs in the given and the folded order. For a band or a ring, no row needs more.
fn first_row_widths(structure: &dyn Structure) -> [usize; 2] {
    let (n, mut widths) = (structure.n(), [0, 0]);
    structure.spans(0, &mut |span| {
        let nearest_middle = (n / 2).clamp(span.start, span.end - 1);
        widths = [widths[0].max(span.end - 1), widths[1].max(folded(nearest_middle, n))];
    });
    widths
}

impl Plan {
    pub async fn new(profile: &Profile) -> Result<Self> {
        let (n, degree, structure) = (profile.n(), profile.assumptions().largest_degree, profile.structure());
        let [given, ring] = structure.map_or([0, 0], first_row_widths);
        let ordering = if structure.is_some_and(Structure::is_toeplitz) {
            let (width, states) = (given.min(ring), (n as f64) * libm::exp2(given.min(ring) as f64));
            if n > MOST_EXACT_BITS && (width > WIDEST_TRANSFER || states > libm::exp2(MOST_EXACT_BITS as f64)) {
                return Err(out_of_reach(
                    profile.is_given(),
                    &format!(
                        "its {n} sites have width {width}, which makes 2^{:.0} states",
                        libm::log2(n as f64).ceil() + width as f64
                    ),
                ));
            }
            let places = (0..n).map(|k| if ring < given { folded(k, n) } else { k } as u32).collect();
            Ordering { places, components: vec![(n, width)] }
        } else if degree >= MOST_EXACT_BITS || (structure.is_some() && profile.pairs() > MOST_PAIRS_TO_ORDER) {
            let width = given.min(ring).max(degree.div_ceil(2));
            return Err(out_of_reach(profile.is_given(), &format!("its {n} sites have width {width} or more")));
        } else {
            narrowest(&Neighbours::of_profile(profile).await?).await
        };
        Self::of(ordering).map_err(|found| out_of_reach(profile.is_given(), &found))
    }

    fn of(Ordering { places, components }: Ordering) -> std::result::Result<Self, String> {
        let (mut pieces, mut start, mut slots, mut states) = (Vec::with_capacity(components.len()), 0, 0u64, 0.0);
        for (n, found) in components {
            let width = found.max(transfer::NARROWEST);
            let by_transfer = width <= WIDEST_TRANSFER
                && (n == 1 || n > MOST_EXACT_BITS || transfer::cost(n, width) < enumeration::cost(n));
            states += if by_transfer { n as f64 * libm::exp2(width as f64) } else { libm::exp2(n as f64) };
            if states > libm::exp2(MOST_EXACT_BITS as f64) {
                return Err(format!("{n} connected sites have width {found} in the narrowest order found"));
            }
            let engine = if by_transfer { Engine::Transfer } else { Engine::Enumeration };
            pieces.push(Piece { start, first_slot: slots as usize, n, width, engine });
            (start, slots) = (start + n, slots + n as u64 * width as u64);
        }
        Ok(Self { places, pieces, slots })
    }

    /// Uses one engine for every component of two sites or more, so that the two can be compared.
    pub fn forcing(mut self, engine: Engine) -> Self {
        self.pieces.iter_mut().filter(|piece| piece.n > 1).for_each(|piece| piece.engine = engine);
        self
    }

    /// Each component's width and engine.
    pub fn choices(&self) -> impl Iterator<Item = (usize, Engine)> {
        self.pieces.iter().map(|piece| (piece.width, piece.engine))
    }

    /// Rough nanoseconds for the magnetisations.
    pub fn cost(&self) -> f64 {
        self.pieces.iter().map(Piece::cost).sum()
    }

    /// Whether every pair has a slot, coupled or not.
    pub fn holds_every_pair(&self) -> bool {
        self.pieces[0].n == self.places.len() && self.pieces[0].n <= self.pieces[0].width + 1
    }

    /// Where the pair lies among the couplings and the correlations. The profile must couple it.
    #[inline]
    pub fn slot(&self, i: usize, j: usize) -> usize {
        let (a, b) = (self.places[i] as usize, self.places[j] as usize);
        let piece = &self.pieces[self.pieces.partition_point(|piece| piece.start <= a) - 1];
        piece.first_slot + (a.max(b) - piece.start) * piece.width + a.abs_diff(b) - 1
    }

    /// A sample's W, by slot.
    pub async fn couplings(&self, sample: Sample<'_>) -> Result<Vec<f64>> {
        let mut couplings = reserve(self.slots)?;
        couplings.resize(self.slots as usize, 0.0);
        sample
            .visit_all(&mut |batch| batch.entries().for_each(|(i, j, value)| couplings[self.slot(i, j)] = value))
            .await?;
        Ok(couplings)
    }

    /// [`super::exact`], for a sample of this plan's profile.
    pub async fn sample(&self, sample: Sample<'_>, progress: Progress<'_>) -> Result<Exact> {
        Ok(self.solve(&self.couplings(sample).await?, &sample.fields(), Want::Magnetisations, progress).await)
    }

    /// `couplings` are by slot and `fields` by site.
    pub async fn solve(&self, couplings: &[f64], fields: &[f64], want: Want, progress: Progress<'_>) -> Exact {
        let mut in_order = vec![0.0; fields.len()];
        self.places.iter().zip(fields).for_each(|(&place, &field)| in_order[place as usize] = field);
        let if_wanted = |least: Want, count: usize| vec![0.0; if want >= least { count } else { 0 }];
        let (mut m, mut pairs) =
            (if_wanted(Want::Magnetisations, fields.len()), if_wanted(Want::Pairs, couplings.len()));
        let (mut log_z, mut done, cost) = (Compensated::default(), 0.0, self.cost());
        for piece in &self.pieces {
            let (sites, slots) =
                (piece.start..piece.start + piece.n, piece.first_slot..piece.first_slot + piece.n * piece.width);
            let spins =
                Banded { width: piece.width, couplings: &couplings[slots.clone()], fields: &in_order[sites.clone()] };
            let out =
                Moments { m: m.get_mut(sites).unwrap_or_default(), pairs: pairs.get_mut(slots).unwrap_or_default() };
            let share = piece.cost() / cost;
            let progress = |fraction: f64| progress(done + share * fraction);
            log_z.add(match piece.engine {
                Engine::Enumeration => enumeration::solve(spins, out, &progress).await,
                Engine::Transfer => transfer::solve(spins, out, &progress).await,
            });
            done += share;
        }
        Exact {
            log_z: log_z.total(),
            m: self.places.iter().filter_map(|&place| m.get(place as usize).copied()).collect(),
            pairs,
        }
    }
}
