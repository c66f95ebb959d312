//! Quick Metropolis sweeps for the search for a ground state. They take their random numbers from a short table, so
//! they do not sample the Gibbs measure, and must never serve an average.

use wide::f32x8;

use super::batches::WINDOW;
use super::heat_bath::{Chains, HeatBath, LANES};
use crate::numeric::pace::yield_if_due;
use crate::numeric::random::Draws;

/// Halves of exponential variates. A window of sites reads a run of them from a random start.
pub struct Thresholds(Vec<f32>);

impl Thresholds {
    pub fn new(draws: &mut Draws) -> Self {
        Self((0..2 * WINDOW * LANES).map(|_| -libm::logf(draws.uniform() as f32) / 2.0).collect())
    }
}

impl HeatBath {
    /// Offers every spin a turn, with its whole field at this temperature. Energies are not kept up to date.
    pub async fn quench(&self, chains: &mut Chains, temperature: f64, thresholds: &Thresholds, draws: &mut Draws) {
        chains.follows_energies = false;
        for first in (0..self.n()).step_by(WINDOW) {
            let count = WINDOW.min(self.n() - first);
            let start = draws.below(thresholds.0.len() - count * LANES);
            let thresholds = thresholds.0[start..].as_chunks().0;
            yield_if_due(self.turn(first, &thresholds[..count], temperature as f32, &mut chains.by_place)).await;
        }
    }

    /// Returns rough nanoseconds.
    #[inline(never)]
    fn turn(&self, first: usize, thresholds: &[[f32; LANES]], temperature: f32, spins: &mut [f32x8]) -> usize {
        let sign_bit = f32x8::splat(std::hint::black_box(-0.0));
        let sites = &self.sites[first..][..thresholds.len()];
        for (k, (site, &threshold)) in sites.iter().zip(thresholds).enumerate() {
            let field = self.links.sum(&site.links, spins) + (site.kept_field + site.tempered_field);
            let spin = &mut spins[first + k];
            *spin ^= (*spin * field - f32x8::from_array(threshold) * temperature) & sign_bit;
        }
        3 * sites.len() + (sites[sites.len() - 1].links.end - sites[0].links.start) as usize / 2
    }

    /// Puts every chain into one state.
    pub fn set_all(&self, chains: &mut Chains, spins: &[i8]) {
        for (&place, &spin) in self.places().iter().zip(spins) {
            chains.by_place[place as usize] = f32x8::splat(spin.into());
        }
    }
}
