//! What one group of chains adds up as it runs.
//!
//! What is averaged is each spin's mean given the others, which varies less than the spin, and each site's binding
//! s_i (W s)_i.

use wide::{f32x4, f32x8};

use super::heat_bath::{Chains, HeatBath, LANES};
use super::totals::{Moments, Sums};
use crate::Result;
use crate::model::limits::reserve;
use crate::numeric::sums::sum;

/// Bindings serve only the verdict and the energy, for which this many looks in each half are enough.
pub const BINDING_LOOKS: usize = 48;

pub struct Tallies<'a> {
    pub spins: Tally,
    pub bindings: Tally,
    /// Of s_i s_j, for each of `pairs`.
    pub products: Tally,
    /// Of each chain's mean energy in each half.
    pub energies: Moments,
    pairs: &'a [[u32; 2]],
    binding_stride: usize,
}

impl<'a> Tallies<'a> {
    /// `chains` give a first guess at each average. Each half of the measurement will have `half` sweeps.
    pub fn new(bath: &HeatBath, chains: &Chains, half: usize, pairs: &'a [[u32; 2]]) -> Result<Self> {
        let mut spins = Tally::with_room(bath.n())?;
        let mut bindings = Tally::with_room(bath.n())?;
        let mut products = Tally::with_room(pairs.len())?;
        for place in 0..bath.n() {
            let pull = bath.pull(place, chains);
            let mean = bath.mean_spin(place, pull);
            spins.push(mean);
            bindings.push(mean * pull);
        }
        // Sums of +1 and -1 are exact without a guess.
        pairs.iter().for_each(|_| products.push(f32x8::ZERO));
        Ok(Self {
            spins,
            bindings,
            products,
            energies: Moments::default(),
            pairs,
            binding_stride: (half / BINDING_LOOKS).max(1),
        })
    }

    #[inline(always)]
    pub fn add(&mut self, first: usize, pulls: &[f32x8], means: &[f32x8]) {
        for (running, &mean) in self.spins.running[first..].iter_mut().zip(means) {
            running.add(mean);
        }
        if self.looks_at_bindings() {
            for ((running, &mean), &pull) in self.bindings.running[first..].iter_mut().zip(means).zip(pulls) {
                running.add(mean * pull);
            }
        }
    }

    #[inline(always)]
    fn looks_at_bindings(&self) -> bool {
        self.spins.looks.is_multiple_of(self.binding_stride)
    }

    /// Returns rough nanoseconds.
    #[inline(never)]
    pub fn end_sweep(&mut self, chains: &Chains) -> usize {
        for (running, &[i, j]) in self.products.running.iter_mut().zip(self.pairs) {
            running.add(chains.by_place[i as usize] * chains.by_place[j as usize]);
        }
        self.bindings.looks += usize::from(self.looks_at_bindings());
        self.spins.looks += 1;
        self.products.looks += 1;
        3 * self.pairs.len()
    }

    pub fn end_stage(&mut self, bath: &HeatBath, is_settling: bool) {
        for lane in (0..LANES).filter(|_| !is_settling) {
            // Each coupling is met from both ends.
            let at = |place| self.bindings.mean(place, lane) / 2.0 + bath.field(place) * self.spins.mean(place, lane);
            self.energies.add(-sum(bath.n(), at));
        }
        for tally in [&mut self.spins, &mut self.bindings, &mut self.products] {
            tally.end_stage(is_settling);
        }
    }
}

/// One quantity at every site or pair.
pub struct Tally {
    running: Vec<Running>,
    pub sums: Vec<Sums>,
    /// In the stage under way.
    looks: usize,
}

/// The stage under way, about a guess at the mean so that f32 suffices.
struct Running {
    sums: f32x8,
    /// Pooled over the chains.
    squares: f32x4,
    guess: f32,
}

impl Running {
    #[inline(always)]
    fn add(&mut self, value: f32x8) {
        let offset = value - self.guess;
        self.sums += offset;
        let [a, b]: [f32x4; 2] = bytemuck::cast(offset * offset);
        self.squares += a + b;
    }
}

impl Tally {
    fn with_room(n: usize) -> Result<Self> {
        Ok(Self { running: reserve(n as u64)?, sums: reserve(n as u64)?, looks: 0 })
    }

    fn push(&mut self, first_values: f32x8) {
        let guess = first_values.to_array().iter().sum::<f32>() / LANES as f32;
        self.running.push(Running { sums: f32x8::ZERO, squares: f32x4::ZERO, guess });
        self.sums.push(Sums::default());
    }

    /// In the stage under way.
    fn mean(&self, place: usize, lane: usize) -> f64 {
        let Running { sums, guess, .. } = self.running[place];
        f64::from(guess) + f64::from(sums.as_array()[lane]) / self.looks as f64
    }

    fn end_stage(&mut self, is_settling: bool) {
        let looks = std::mem::take(&mut self.looks) as f64;
        for (sums, running) in self.sums.iter_mut().zip(&mut self.running) {
            let mut means = Moments::default();
            let mut within = running.squares.to_array().into_iter().map(f64::from).sum::<f64>() / looks;
            for sum in running.sums.to_array() {
                let offset = f64::from(sum) / looks;
                means.add(offset + f64::from(running.guess));
                within -= offset * offset;
            }
            sums.merge(match is_settling {
                true => Sums { settling: means, ..Sums::default() },
                false => Sums { halves: means, within, ..Sums::default() },
            });
            running.sums = f32x8::ZERO;
            running.squares = f32x4::ZERO;
        }
    }
}
