//! log Z by annealed importance sampling in both directions, joined by Bennett's acceptance ratio.
//!
//! Switching W on gives a weight whose log is below log(Z / Z_free) on average, and switching it off
//! gives one above. So the two directions also bracket the answer, however poor the annealing.

use super::heat_bath::{Chains, HeatBath};
use crate::numeric::kernels::LANES;
use crate::numeric::statistics::{Estimate, mean};

/// Switches W on or off over `sweeps` sweeps, and returns each chain's integral of its energy.
pub async fn anneal(bath: &HeatBath, chains: &mut Chains, sweeps: usize, on: bool) -> [f64; LANES] {
    // Closer steps where W is weak, since the energy fluctuates most there.
    let factor = |step: usize| {
        let u = if on { step } else { sweeps - step } as f64 / sweeps as f64;
        u * (1.0 + u) / 2.0
    };
    let mut works = [0.0; LANES];
    for step in 1..=sweeps {
        let change = (factor(step) - factor(step - 1)).abs();
        works.iter_mut().zip(chains.energies).for_each(|(work, energy)| *work += change * energy);
        bath.sweep(chains, factor(step), None).await;
    }
    works
}

/// log(Z / Z_free) and its error, from equally many integrals in each direction.
pub fn log_ratio(forward: &[f64], reverse: &[f64]) -> (f64, f64) {
    let chance = |x: f64| 1.0 / (1.0 + libm::exp(x));
    let all = || forward.iter().chain(reverse).copied();
    let (mut low, mut high) = (all().fold(f64::MAX, f64::min), all().fold(f64::MIN, f64::max));
    for _ in 0..100 {
        let middle = (low + high) / 2.0;
        let balance = forward.iter().map(|work| chance(middle - work)).sum::<f64>()
            - reverse.iter().map(|work| chance(work - middle)).sum::<f64>();
        *(if balance > 0.0 { &mut low } else { &mut high }) = middle;
    }
    let relative_error = |works: &[f64], sign: f64| {
        let Estimate { value, error } =
            mean(&works.iter().map(|work| chance(sign * (low - work))).collect::<Vec<f64>>());
        error / value
    };
    let overlap: f64 = all().map(|work| chance(work - low) * chance(low - work)).sum();
    if overlap >= 0.4 {
        return (low, libm::hypot(relative_error(forward, 1.0), relative_error(reverse, -1.0)));
    }
    // The two directions barely meet, so all that is known is the bracket.
    let (below, above) = (mean(forward), mean(reverse));
    (
        (below.value + above.value) / 2.0,
        (above.value - below.value).abs() / 2.0 + libm::hypot(below.error, above.error) / 2.0,
    )
}
