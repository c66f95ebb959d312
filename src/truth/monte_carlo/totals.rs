//! What some chains found on one component: totals that add up over workers, and the estimates and verdict that follow.
//!
//! Agreement is Gelman and Rubin's split R at every site: the two halves of all chains must give the same average. It
//! is also asked of each site's binding, because turning a whole cluster evens out its spins even if it is stuck in one
//! valley.

use serde::{Deserialize, Serialize};

use super::ROUNDING;
use super::annealing::LogZ;
use super::component::Stages;
use super::tally::BINDING_LOOKS;
use crate::numeric::statistics::{Estimate, mean};
use crate::numeric::sums::{largest, sum};

const LARGEST_R: f64 = 1.1;
/// A model relaxes slowly if annealing it both ways leaves log Z in a wider bracket than this. Its ladders are then all
/// off the same way while they forget their start, so they must agree more closely.
const WIDE_BRACKET: f64 = 10.0;
const LARGEST_SLOW_R: f64 = 1.02;
/// A site's binding is the mean of s_i (W s)_i. SK and the mean-field ferromagnet both freeze at about 1. Past
/// these values, on average or at any one site, plain chains can all miss the same valley and still agree.
const STRONG_MEAN_BINDING: f64 = 1.0;
const STRONG_SITE_BINDING: f64 = 4.0;
/// Where no ladder fits the budget, plain chains are believed only below this mean binding. At sites above it, their
/// errors allow for a missed valley of this weight, which the scattering would all but surely have found if heavier.
const FROZEN_BINDING: f64 = 2.0;
const MISSED_WEIGHT: f64 = 0.01;
/// A state that is just too rare to have been seen lies about this far above the others in energy.
const RARE_ENERGY: f64 = 5.0;
/// With fewer sweeps in each half of the measurement, chains that agree prove nothing.
const SHORTEST_HALF: usize = 10;
/// Where a site's couplings add up to more than this, f32 no longer tells close energies apart.
const STRONGEST: f64 = 1e5;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Moments {
    sum: f64,
    squares: f64,
}

impl Moments {
    pub fn add(&mut self, value: f64) {
        self.merge(Self { sum: value, squares: value * value });
    }

    fn merge(&mut self, other: Self) {
        self.sum += other.sum;
        self.squares += other.squares;
    }
}

/// Of one quantity, over the chains.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Sums {
    /// Of each chain's mean while it settled, and in each half of its measurement.
    pub settling: Moments,
    pub halves: Moments,
    /// Of the variance within each half.
    pub within: f64,
}

impl Sums {
    /// One half of one chain's measurement, which had so many looks.
    pub fn add_half(&mut self, half: Moments, looks: usize) {
        let mean = half.sum / looks as f64;
        self.halves.add(mean);
        self.within += half.squares / looks as f64 - mean * mean;
    }

    pub fn merge(&mut self, other: Self) {
        self.settling.merge(other.settling);
        self.halves.merge(other.halves);
        self.within += other.within;
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Totals {
    /// The component's sites, and the numbers of its pairs among all pairs if they are measured.
    pub sites: Vec<u32>,
    pub pairs: Vec<u32>,
    /// For each site, as the heat bath defines them.
    pub strengths: Vec<f64>,
    pub sways: Vec<f64>,
    pub free_log_z: f64,
    pub temperatures: usize,
    pub stages: Stages,

    pub spins: Vec<Sums>,
    pub bindings: Vec<Sums>,
    pub products: Vec<Sums>,
    pub energies: Moments,
    /// The log weight of each whole ladder. Plain chains leave this at 0.
    pub ladder_weights: Sums,
    /// Each chain's integral of its energy while the couplings were switched on, and off.
    pub forward: Vec<f64>,
    pub reverse: Vec<f64>,
    /// Whether a state came all the way up every ladder.
    pub has_crossed: bool,
}

/// Variances between the means of half-chains, and within a half-chain.
struct Spread {
    between: f64,
    within: f64,
}

impl Totals {
    /// Adds other chains on the same component and ladder.
    pub fn merge(&mut self, other: Self) {
        let own = [&mut self.spins, &mut self.bindings, &mut self.products].into_iter().flatten();
        own.zip([other.spins, other.bindings, other.products].iter().flatten())
            .for_each(|(own, other)| own.merge(*other));
        self.energies.merge(other.energies);
        self.ladder_weights.merge(other.ladder_weights);
        self.forward.extend(other.forward);
        self.reverse.extend(other.reverse);
        self.has_crossed &= other.has_crossed;
    }

    fn chains(&self) -> f64 {
        self.forward.len() as f64
    }

    fn mean(&self, sums: &Sums) -> f64 {
        sums.halves.sum / (2.0 * self.chains())
    }

    fn spread(&self, sums: &Sums) -> Spread {
        let halves = 2.0 * self.chains();
        let between = (sums.halves.squares - sums.halves.sum * self.mean(sums)).max(0.0) / (halves - 1.0);
        Spread { between, within: sums.within.max(0.0) / halves }
    }

    /// Differences below a few times `rounding` do not count.
    fn agrees(&self, sums: &Sums, largest_r: f64, rounding: f64) -> bool {
        let Spread { between, within } = self.spread(sums);
        let largest_share = 1.0 - 1.0 / (largest_r * largest_r);
        between <= largest_share * (between + within) + 100.0 * rounding * rounding
    }

    fn strongest(&self) -> f64 {
        largest(self.strengths.iter().copied())
    }

    fn whole_strength(&self) -> f64 {
        sum(self.sites.len(), |site| self.strengths[site])
    }

    fn mean_binding(&self) -> f64 {
        sum(self.sites.len(), |site| self.mean(&self.bindings[site])) / self.sites.len() as f64
    }

    /// Whether the chains pass every test that they can make of themselves.
    fn seem_mixed(&self) -> bool {
        let agree_at = |site: usize| {
            self.agrees(&self.spins[site], LARGEST_R, ROUNDING)
                && self.agrees(&self.bindings[site], LARGEST_R, ROUNDING * self.strengths[site])
        };
        let is_measurable = self.stages.half_measurement >= SHORTEST_HALF && self.strongest() <= STRONGEST;
        let is_slow = mean(&self.reverse).value - mean(&self.forward).value > WIDE_BRACKET;
        let largest_r = if is_slow { LARGEST_SLOW_R } else { LARGEST_R };
        // A domain wall that wanders shows at no one site, but it does in the ladder's weight, whose rounding adds up.
        let ladders_agree = self.agrees(&self.ladder_weights, largest_r, 10.0 * ROUNDING * self.whole_strength());
        is_measurable && self.has_crossed && ladders_agree && (0..self.sites.len()).all(agree_at)
    }

    /// Whether these are plain chains that should be run again with parallel tempering.
    pub fn needs_tempering(&self) -> bool {
        let top_binding = largest(self.bindings.iter().map(|sums| self.mean(sums)));
        let is_weak = self.mean_binding() < STRONG_MEAN_BINDING && top_binding < STRONG_SITE_BINDING;
        self.temperatures == 1 && !(is_weak && self.seem_mixed())
    }

    pub fn is_mixed(&self) -> bool {
        self.seem_mixed() && (self.temperatures > 1 || self.mean_binding() < FROZEN_BINDING)
    }

    pub fn log_z(&self) -> LogZ {
        let mut log_z = LogZ::from_annealings(&self.forward, &self.reverse);
        log_z.value += self.free_log_z;
        log_z.slack += ROUNDING * self.whole_strength();
        log_z
    }

    /// The looks at each spin, over all chains.
    fn measured(&self) -> f64 {
        self.chains() * (2 * self.stages.half_measurement) as f64
    }

    /// What is too rare to have been seen could still hold about this share of the weight. A plain chain offers a new
    /// state at every sweep, and a ladder a new valley about once in rungs^2. Rounding can tip a valley too.
    fn unseen_weight(&self) -> f64 {
        let offer_interval = (self.temperatures * self.temperatures) as f64;
        (0.3 + 0.2 * offer_interval) / self.measured() + ROUNDING * self.strongest()
    }

    /// For each site, the weight that may have been missed there.
    fn missed_weights(&self) -> impl Iterator<Item = f64> {
        let unseen = self.unseen_weight();
        let lacks_ladder = self.needs_tempering();
        let is_frozen = move |sums: &Sums| lacks_ladder && self.mean(sums) >= FROZEN_BINDING;
        self.bindings.iter().map(move |sums| if is_frozen(sums) { unseen.max(MISSED_WEIGHT) } else { unseen })
    }

    /// The mean of -(sum of W_ij s_i s_j + sum of h_i s_i).
    pub fn energy(&self) -> Estimate {
        let sums = Sums { halves: self.energies, ..Sums::default() };
        let error = (self.spread(&sums).between / (2.0 * self.chains())).sqrt();
        let strength = self.whole_strength();
        let looks = self.measured().min(self.chains() * (2 * BINDING_LOOKS) as f64);
        let missed = (largest(self.missed_weights()) + 1.0 / looks) * strength.min(RARE_ENERGY);
        Estimate { value: self.mean(&sums), error: error.max(missed) + ROUNDING * strength }
    }

    /// The mean of each spin, and of each pair's product.
    pub fn estimates(&self) -> [Vec<Estimate>; 2] {
        let sites = self.spins.iter().zip(&self.sways).zip(self.missed_weights());
        let of_sites = sites.map(|((sums, sway), missed)| self.estimate(sums, missed * sway));
        // A product is counted, not averaged over a spin, so its rare value may also have been missed by plain chance.
        let pair_floor = 2.0 * (largest(self.missed_weights()) + 2.0 / self.measured());
        [of_sites.collect(), self.products.iter().map(|sums| self.estimate(sums, pair_floor)).collect()]
    }

    fn estimate(&self, sums: &Sums, least_error: f64) -> Estimate {
        let chains = self.chains();
        let half = self.stages.half_measurement as f64;
        let mean = self.mean(sums);
        let Spread { between, within } = self.spread(sums);
        // Few halves can agree by luck, but they never vary less than if every sweep were independent.
        let variance = between.max(within / half) / (2.0 * chains);
        // The more the halves differ, the more each remembers the last, and its start.
        let memory = if between > 0.0 { 1.0 + 4.0 * between / (between + within) } else { 1.0 };
        // Plain chains may also have missed a few visits to a valley like those that they were scattered into. One visit
        // would add about as much to a total as a chain departed from the mean while it settled.
        let Moments { sum, squares } = sums.settling;
        let departure = ((squares - 2.0 * mean * sum) / chains + mean * mean).max(0.0).sqrt();
        let visit = if self.temperatures > 1 { 0.0 } else { self.stages.settling as f64 * departure };
        let error = libm::hypot((memory * variance).sqrt(), 1.5 * visit / (2.0 * half * chains));
        Estimate { value: mean.clamp(-1.0, 1.0), error: error.max(least_error).max(ROUNDING) }
    }
}
