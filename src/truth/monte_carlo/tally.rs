//! Averages, standard errors and whether the chains agree.
//!
//! What is averaged is each spin's mean given the others, which varies less than the spin. Agreement is Gelman and
//! Rubin's split R at every site: the two halves of all chains must give the same average. It is also asked of each
//! site's binding s_i (W s)_i, because turning a whole cluster evens out its spins even if it is stuck in one valley.

use wide::{f32x4, f32x16};

use super::ROUNDING;
use super::heat_bath::{Chains, HeatBath};
use crate::Result;
use crate::model::limits::reserve;
use crate::numeric::kernels::LANES;
use crate::numeric::statistics::Estimate;

/// The largest variance between half-chains, as a share of the whole variance. It is R < 1.1.
const LARGEST_SHARE: f64 = 1.0 - 1.0 / (1.1 * 1.1);
/// Bindings serve only the verdict, for which this many looks in each half are enough.
const BINDING_LOOKS: usize = 48;

pub struct Tallies {
    spins: Tally,
    bindings: Tally,
    binding_stride: usize,
    /// For each site, over the chains, the sum and the sum of squares of what was added up while they settled.
    settling: Vec<Moments>,
    settling_sweeps: usize,
    chains: usize,
}

impl Tallies {
    /// `chains` give a first guess at each average. Each half of the measurement will have `half` sweeps.
    pub fn new(bath: &HeatBath, chains: &Chains, half: usize) -> Result<Self> {
        let mut spins = Tally::with_room(bath.n())?;
        let mut bindings = Tally::with_room(bath.n())?;
        for site in 0..bath.n() {
            let pull = bath.pull(site, chains);
            let mean = bath.mean_spin(site, pull, 1.0);
            spins.push(mean, ROUNDING);
            bindings.push(mean * pull, ROUNDING * bath.strength(site));
        }
        let binding_stride = (half / BINDING_LOOKS).max(1);
        Ok(Self {
            spins,
            bindings,
            binding_stride,
            settling: vec![Moments::default(); bath.n()],
            settling_sweeps: 0,
            chains: 0,
        })
    }

    #[inline(always)]
    pub fn add(&mut self, sites: &[u32], pulls: &[f32x16], means: &[f32x16]) {
        for (&site, &mean) in sites.iter().zip(means) {
            self.spins.running[site as usize].add(mean);
        }
        if self.looks_at_bindings() {
            for ((&site, &mean), &pull) in sites.iter().zip(means).zip(pulls) {
                self.bindings.running[site as usize].add(mean * pull);
            }
        }
    }

    #[inline(always)]
    fn looks_at_bindings(&self) -> bool {
        self.spins.looks.is_multiple_of(self.binding_stride)
    }

    pub fn end_sweep(&mut self) {
        self.bindings.looks += usize::from(self.looks_at_bindings());
        self.spins.looks += 1;
    }

    /// What was added since the last half ended counts only towards [`Self::excursion`].
    pub fn end_settling(&mut self) {
        for (moments, running) in self.settling.iter_mut().zip(&self.spins.running) {
            running.sums.to_array().into_iter().for_each(|sum| moments.add(sum.into()));
        }
        self.settling_sweeps = self.spins.looks;
        self.chains += LANES;
        self.spins.restart();
        self.bindings.restart();
    }

    pub fn end_half(&mut self) {
        self.spins.end_half();
        self.bindings.end_half();
    }

    pub fn agree(&self) -> bool {
        [&self.spins, &self.bindings].into_iter().all(|tally| (0..tally.totals.len()).all(|site| tally.agrees(site)))
    }

    pub fn magnetisation(&self, site: usize) -> Estimate {
        let Spread { between, within } = self.spins.spread(site);
        // Few halves can agree by luck, but they never vary less than if every sweep were independent.
        let variance = between.max(within / self.spins.half_looks as f64) / self.spins.halves as f64;
        // The more the halves differ, the more each remembers the last, and its start.
        let memory = if between > 0.0 { 1.0 + 4.0 * between / (between + within) } else { 1.0 };
        Estimate { value: self.spins.mean(site).clamp(-1.0, 1.0), error: (memory * variance).sqrt() }
    }

    pub fn binding(&self, site: usize) -> f64 {
        self.bindings.mean(site)
    }

    /// The root mean square, over chains, of a spin's departure from its mean summed over the settling. That is about
    /// what one visit to a far valley would add to its total.
    pub fn excursion(&self, site: usize) -> f64 {
        let Moments { sum, squares } = self.settling[site];
        let chains = self.chains as f64;
        let usual = self.settling_sweeps as f64 * self.spins.totals[site].half_means.sum / self.spins.halves as f64;
        (squares / chains - 2.0 * usual * sum / chains + usual * usual).max(0.0).sqrt()
    }
}

#[derive(Clone, Copy, Default)]
struct Moments {
    sum: f64,
    squares: f64,
}

impl Moments {
    fn add(&mut self, value: f64) {
        self.sum += value;
        self.squares += value * value;
    }
}

/// One quantity at every site.
struct Tally {
    running: Vec<Running>,
    totals: Vec<Totals>,
    /// In the stretch under way, and in a whole half.
    looks: usize,
    half_looks: usize,
    /// The half-chains that `totals` hold.
    halves: usize,
}

/// The stretch under way, about a guess at the mean so that f32 suffices.
struct Running {
    sums: f32x16,
    /// Pooled over the chains.
    squares: f32x4,
    guess: f32,
}

impl Running {
    #[inline(always)]
    fn add(&mut self, value: f32x16) {
        let offset = value - self.guess;
        self.sums += offset;
        let [a, b, c, d]: [f32x4; 4] = bytemuck::cast(offset * offset);
        self.squares += (a + b) + (c + d);
    }
}

/// Sums over the half-chains so far, about the same guess.
struct Totals {
    half_means: Moments,
    mean_squares: f64,
    /// Differences below this are rounding.
    rounding: f64,
}

/// Variances between the means of half-chains, and within a half-chain.
struct Spread {
    between: f64,
    within: f64,
}

impl Tally {
    fn with_room(n: usize) -> Result<Self> {
        Ok(Self { running: reserve(n as u64)?, totals: reserve(n as u64)?, looks: 0, half_looks: 0, halves: 0 })
    }

    fn push(&mut self, first_values: f32x16, rounding: f64) {
        let guess = first_values.to_array().iter().sum::<f32>() / LANES as f32;
        self.running.push(Running { sums: f32x16::ZERO, squares: f32x4::ZERO, guess });
        self.totals.push(Totals { half_means: Moments::default(), mean_squares: 0.0, rounding });
    }

    fn restart(&mut self) {
        self.looks = 0;
        for running in &mut self.running {
            running.sums = f32x16::ZERO;
            running.squares = f32x4::ZERO;
        }
    }

    fn end_half(&mut self) {
        let looks = self.looks as f64;
        for (totals, running) in self.totals.iter_mut().zip(&self.running) {
            running.sums.to_array().into_iter().for_each(|sum| totals.half_means.add(f64::from(sum) / looks));
            totals.mean_squares += running.squares.to_array().into_iter().map(f64::from).sum::<f64>() / looks;
        }
        self.halves += LANES;
        self.half_looks = self.looks;
        self.restart();
    }

    fn mean(&self, site: usize) -> f64 {
        f64::from(self.running[site].guess) + self.totals[site].half_means.sum / self.halves as f64
    }

    fn spread(&self, site: usize) -> Spread {
        let Totals { half_means: Moments { sum, squares }, mean_squares, .. } = self.totals[site];
        let halves = self.halves as f64;
        Spread {
            between: (squares - sum * sum / halves).max(0.0) / (halves - 1.0),
            within: (mean_squares - squares).max(0.0) / halves,
        }
    }

    fn agrees(&self, site: usize) -> bool {
        let Spread { between, within } = self.spread(site);
        let rounding = 10.0 * self.totals[site].rounding;
        between <= LARGEST_SHARE * (between + within) + rounding * rounding
    }
}
