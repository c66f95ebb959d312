//! log Z by annealed importance sampling in both directions, joined by Bennett's acceptance ratio.
//!
//! Switching the couplings on gives a weight whose log is below log(Z / Z_free) on average, and switching them
//! off gives one above. So the two directions also bracket the answer, however poor the annealing.

use super::heat_bath::{Chains, HeatBath, LANES};
use crate::numeric::bisect;
use crate::numeric::statistics::mean;

/// Below this many effective shared samples, the two directions have not met.
const LEAST_OVERLAP: f64 = 1.0;

/// An estimate whose two kinds of error add up differently over components.
#[derive(Clone, Copy, Default)]
pub struct LogZ {
    pub value: f64,
    /// Of the sampling error.
    pub variance: f64,
    /// A bound on an error that may have the same sign everywhere.
    pub slack: f64,
}

/// Switches the couplings on or off over `sweeps` sweeps, and returns each chain's integral of its energy.
pub async fn anneal(
    bath: &HeatBath,
    chains: &mut Chains,
    sweeps: usize,
    on: bool,
    report: &dyn Fn(usize),
) -> [f64; LANES] {
    // Even steps until the strongest couplings begin to matter, and from there steps of one ratio.
    let stretch = libm::asinh(2.0 * bath.energy_scale().max(1.0));
    let beta = |step: usize| {
        let share = if on { step } else { sweeps - step } as f64 / sweeps as f64;
        libm::sinh(stretch * share) / libm::sinh(stretch)
    };
    let mut works = [0.0; LANES];
    for step in 1..=sweeps {
        let change = (beta(step) - beta(step - 1)).abs();
        works.iter_mut().zip(chains.energies).for_each(|(work, energy)| *work += change * energy);
        bath.sweep(chains, beta(step), None).await;
        bath.flip_clusters(chains, beta(step)).await;
        report(step);
    }
    works
}

impl LogZ {
    /// log(Z / Z_free), from equally many integrals in each direction.
    pub fn from_annealings(forward: &[f64], reverse: &[f64]) -> Self {
        let chance = |x: f64| 1.0 / (1.0 + libm::exp(x));
        let all = || forward.iter().chain(reverse).copied();
        let is_too_high = |guess: f64| {
            forward.iter().map(|work| chance(guess - work)).sum::<f64>()
                <= reverse.iter().map(|work| chance(work - guess)).sum::<f64>()
        };
        let value = bisect(all().fold(f64::MAX, f64::min), all().fold(f64::MIN, f64::max), &is_too_high);
        let overlap: f64 = all().map(|work| chance(work - value) * chance(value - work)).sum();
        if overlap >= LEAST_OVERLAP {
            // Shirts, Bair, Hooker and Pande, "Equilibrium free energies from nonequilibrium measurements using
            // maximum-likelihood methods".
            return Self { value, variance: (1.0 / overlap - 2.0 / forward.len() as f64).max(0.0), slack: 0.0 };
        }
        // All that is known is the bracket.
        let below = mean(forward);
        let above = mean(reverse);
        Self {
            value: (below.value + above.value) / 2.0,
            variance: (below.error * below.error + above.error * above.error) / 4.0,
            slack: (above.value - below.value).abs() / 2.0,
        }
    }

    pub fn add(&mut self, other: Self) {
        self.value += other.value;
        self.variance += other.variance;
        self.slack += other.slack;
    }

    pub fn error(self) -> f64 {
        self.variance.sqrt() + self.slack
    }
}
