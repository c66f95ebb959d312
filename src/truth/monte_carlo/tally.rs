//! Averages, standard errors and the verdict on mixing.
//!
//! What is averaged is each spin's mean given the others, which varies less than the spin. The
//! verdict is Gelman and Rubin's split R, at every site: the two halves of all chains must agree.

use wide::{f32x4, f32x16};

use super::heat_bath::{Chains, HeatBath};
use crate::Result;
use crate::model::limits::reserve;
use crate::numeric::kernels::LANES;

/// The largest variance between half-chains, as a share of the whole variance. It is R < 1.1.
const LARGEST_SHARE: f64 = 1.0 - 1.0 / (1.1 * 1.1);
/// The error of tanh in f32, which no number of sweeps removes.
const ROUNDING: f64 = 1e-7;

/// Running sums for one group of chains, about a first guess at each mean so that f32 suffices.
pub struct Sums {
    guesses: Vec<f32>,
    /// Of the half under way, and of the other.
    halves: [Vec<f32x16>; 2],
    /// Pooled over the chains.
    squares: Vec<f32x4>,
}

impl Sums {
    pub fn new(bath: &HeatBath, chains: &Chains) -> Result<Self> {
        let n = bath.n();
        let guess = |site: usize| bath.conditional_mean(site, chains).to_array().iter().sum::<f32>() / LANES as f32;
        let mut halves = [reserve(n as u64)?, reserve(n as u64)?];
        halves.iter_mut().for_each(|half| half.resize(n, f32x16::ZERO));
        Ok(Self { guesses: (0..n).map(guess).collect(), halves, squares: vec![f32x4::ZERO; n] })
    }

    pub fn next_half(&mut self) {
        self.halves.swap(0, 1);
    }

    #[inline(always)]
    pub fn add(&mut self, site: usize, mean: f32x16) {
        let offset = mean - self.guesses[site];
        self.halves[0][site] += offset;
        let [a, b, c, d]: [f32x4; 4] = bytemuck::cast(offset * offset);
        self.squares[site] += (a + b) + (c + d);
    }
}

/// Sums over all the chains so far.
#[derive(Clone, Copy, Default)]
struct Site {
    /// The first group's guess, which the other sums are about.
    origin: f64,
    means: f64,
    squared_means: f64,
    squared_half_means: f64,
    /// The sum over chains of the variance within a half.
    within: f64,
}

pub struct Tally {
    sites: Vec<Site>,
    chains: usize,
}

impl Tally {
    pub fn new(n: usize) -> Self {
        Self { sites: vec![Site::default(); n], chains: 0 }
    }

    /// Adds the first `lanes` chains of a group whose halves had `sweeps` sweeps each.
    pub fn add(&mut self, sums: &Sums, lanes: usize, sweeps: usize) {
        for (i, site) in self.sites.iter_mut().enumerate() {
            if self.chains == 0 {
                site.origin = sums.guesses[i].into();
            }
            let halves = [0, 1].map(|half| sums.halves[half][i].to_array().map(|sum| f64::from(sum) / sweeps as f64));
            let squares = sums.squares[i].to_array().into_iter().map(f64::from).sum::<f64>() / sweeps as f64;
            let within =
                (squares - halves.as_flattened().iter().map(|mean| mean * mean).sum::<f64>()) / (2 * LANES) as f64;
            site.within += lanes as f64 * within;
            for lane in 0..lanes {
                let [first, second] = halves.map(|half| half[lane] + f64::from(sums.guesses[i]) - site.origin);
                let mean = (first + second) / 2.0;
                site.means += mean;
                site.squared_means += mean * mean;
                site.squared_half_means += (first * first + second * second) / 2.0;
            }
        }
        self.chains += lanes;
    }

    /// The means, their standard errors, and whether the chains agree.
    pub fn finish(self) -> (Vec<f64>, Vec<f64>, bool) {
        let chains = self.chains as f64;
        let spread =
            |site: &Site, squares: f64| (squares / chains - site.means * site.means / (chains * chains)).max(0.0);
        let agrees = |site: &Site| {
            let between = spread(site, site.squared_half_means) * 2.0 * chains / (2.0 * chains - 1.0);
            between <= LARGEST_SHARE * (between + site.within / chains) + 100.0 * ROUNDING * ROUNDING
        };
        let error = |site: &Site| (spread(site, site.squared_means) / (chains - 1.0) + ROUNDING * ROUNDING).sqrt();
        let mean = |site: &Site| (site.origin + site.means / chains).clamp(-1.0, 1.0);
        (self.sites.iter().map(mean).collect(), self.sites.iter().map(error).collect(), self.sites.iter().all(agrees))
    }
}
