//! Sums over all 2^n states at two multiplications each, whatever the couplings.
//!
//! The spins form a low block, a high block and the rest. Given the rest, a state weighs
//! H[high] V[high][low] L[low], where V holds all that happens inside the two blocks and never
//! changes. So each state of the rest costs one pass over V, which stays in the cache.

use libm::exp;
use wide::{f64x2, f64x8};

use super::{Moments, moments};
use crate::numeric::pace::{Progress, yield_if_due};
use crate::numeric::sums::at_least;

/// A sum this far below its bound may have lost terms to underflow.
const UNSAFE: f64 = 1e-250;

fn block_size(n: usize) -> usize {
    (n / 3).clamp(1, 7)
}

/// Rough nanoseconds for `n` spins, of which there must be at least two.
pub fn cost(n: usize) -> f64 {
    let inner = libm::exp2(2.0 * block_size(n) as f64);
    libm::exp2(n as f64) * (0.15 + 400.0 / inner) + 12.0 * inner + 500.0
}

/// The sum of field x spin over each state of some spins.
fn energies(fields: &[f64]) -> Vec<f64> {
    let mut table = vec![0.0];
    for field in fields {
        table.extend_from_within(..);
        let half = table.len() / 2;
        table.iter_mut().enumerate().for_each(|(state, energy)| *energy += if state < half { *field } else { -field });
    }
    table
}

/// Fills `table` with exp of [`energies`], over its largest value, and returns the log of that.
fn weights(fields: &[f64], table: &mut [f64]) -> f64 {
    table[0] = 1.0;
    for (bit, field) in fields.iter().enumerate() {
        let against = exp(-2.0 * field.abs());
        let (up_factor, down_factor) = if *field >= 0.0 { (1.0, against) } else { (against, 1.0) };
        let (up, down) = table[..2 << bit].split_at_mut(1 << bit);
        up.iter_mut().zip(down).for_each(|(up, down)| (*up, *down) = (*up * up_factor, *up * down_factor));
    }
    fields.iter().map(|field| field.abs()).sum()
}

/// exp of the energies over its largest value, and the log of that.
fn exponentiated(energies: impl Iterator<Item = f64> + Clone) -> (Vec<f64>, f64) {
    let top = energies.clone().fold(f64::MIN, |top, energy| if energy > top { energy } else { top });
    (energies.map(|energy| exp(energy - top)).collect(), top)
}

/// The weight of each low state and of each high state, summed over the other block.
#[inline(never)]
fn marginals(table: &[f64], [low, high]: [&[f64]; 2], of_low: &mut [f64], of_high: &mut [f64]) {
    of_low.fill(0.0);
    let size = low.len();
    for ((rows, high), of_high) in
        table.chunks_exact(2 * size).zip(high.as_chunks::<2>().0).zip(of_high.as_chunks_mut::<2>().0)
    {
        let (first, second) = (rows[..size].as_chunks::<2>().0, rows[size..].as_chunks::<2>().0);
        let mut sums = [f64x2::ZERO; 2];
        for (((&a, &b), &low), out) in
            first.iter().zip(second).zip(low.as_chunks::<2>().0).zip(of_low.as_chunks_mut::<2>().0)
        {
            let [a, b, low] = [a, b, low].map(f64x2::from_array);
            sums = [sums[0] + a * low, sums[1] + b * low];
            *out = (f64x2::from_array(*out) + (a * high[0] + b * high[1])).to_array();
        }
        *of_high = [0, 1].map(|row| high[row] * sums[row].to_array().iter().sum::<f64>());
    }
    of_low.iter_mut().zip(low).for_each(|(sum, low)| *sum *= low);
}

/// Sums of weights, all in units of e^`log_unit`.
struct Totals {
    log_unit: f64,
    z: f64,
    m: Vec<f64>,
    /// For each spin of the rest, its second moments with all spins.
    rest_pairs: Vec<f64>,
    /// The weight of each state of the two blocks.
    inner: Vec<f64>,
}

impl Totals {
    /// What e^`log_weight` is in the totals' units, which grow to hold it.
    fn factor(&mut self, log_weight: f64) -> f64 {
        if log_weight > self.log_unit {
            let shrink = exp(self.log_unit - log_weight);
            let all = self.m.iter_mut().chain(&mut self.rest_pairs).chain(&mut self.inner).chain([&mut self.z]);
            all.for_each(|total| *total *= shrink);
            self.log_unit = log_weight;
        }
        exp(log_weight - self.log_unit)
    }
}

/// A few spins with all their couplings.
pub struct Dense<'a> {
    /// Each spin's couplings to the spins before it, in their order.
    earlier: Vec<Vec<f64>>,
    fields: &'a [f64],
    /// The number of spins in the low block, and in the high one.
    block: usize,
    /// The log of the weight of each state of the two blocks, on their own.
    inner_energies: Vec<f64>,
}

/// The place of the pair j < k among those of n spins, if they are listed by their first spin.
fn slot(n: usize, j: usize, k: usize) -> usize {
    j * (2 * n - j - 1) / 2 + k - j - 1
}

impl<'a> Dense<'a> {
    pub fn new(couplings: &[f64], fields: &'a [f64]) -> Self {
        let n = fields.len();
        let block = block_size(n);
        let earlier: Vec<Vec<f64>> = (0..n).map(|k| (0..k).map(|j| couplings[slot(n, j, k)]).collect()).collect();
        let mut inner_energies = vec![0.0];
        for (row, field) in earlier[..2 * block].iter().zip(fields) {
            let local = energies(row);
            let with = |sign: f64| {
                inner_energies.iter().zip(&local).map(move |(energy, local)| energy + sign * (local + field))
            };
            inner_energies = with(1.0).chain(with(-1.0)).collect();
        }
        Self { earlier, fields, block, inner_energies }
    }

    /// Sets what each spin feels from a state of the rest, and returns the log of that state's own weight.
    #[inline(always)]
    fn feel(&self, state: u32, felt: &mut [f64]) -> f64 {
        felt.fill(0.0);
        let mut energy = 0.0;
        for k in (2 * self.block..felt.len()).rev() {
            let spin = spin_of(state.into(), k - 2 * self.block);
            energy += spin * (self.fields[k] + felt[k]);
            felt.iter_mut().zip(&self.earlier[k]).for_each(|(felt, coupling)| *felt += spin * coupling);
        }
        energy
    }

    /// Writes a state of the greatest weight, and returns the log of that weight.
    pub async fn ground_state(&self, spins: &mut [f64], progress: Progress<'_>) -> f64 {
        let block = self.block;
        let states = 1u32 << (spins.len() - 2 * block);
        let mut felt = vec![0.0; spins.len()];
        let mut best = f64::MIN;
        for state in 0..states {
            let energy = self.feel(state, &mut felt);
            let low = energies(&felt[..block]);
            let high = energies(&felt[block..2 * block]);
            for (high_state, (row, high)) in self.inner_energies.chunks_exact(1 << block).zip(high).enumerate() {
                let top = greatest_sum(row, &low);
                if energy + high + top > best {
                    best = energy + high + top;
                    let low_state = row.iter().zip(&low).position(|(a, b)| a + b == top).unwrap_or_default();
                    let whole = (u64::from(state) << block | high_state as u64) << block | low_state as u64;
                    spins.iter_mut().enumerate().for_each(|(k, spin)| *spin = spin_of(whole, k));
                }
            }
            progress(f64::from(state) / f64::from(states));
            yield_if_due(self.inner_energies.len() / 5 + 300).await;
        }
        best
    }
}

#[inline(always)]
fn spin_of(state: u64, bit: usize) -> f64 {
    if state >> bit & 1 == 0 { 1.0 } else { -1.0 }
}

/// The greatest a[k] + b[k].
#[inline(never)]
fn greatest_sum(a: &[f64], b: &[f64]) -> f64 {
    let (a_blocks, a_rest) = a.as_chunks::<8>();
    let (b_blocks, b_rest) = b.as_chunks::<8>();
    let mut tops = f64x8::splat(f64::MIN);
    for (&a, &b) in a_blocks.iter().zip(b_blocks) {
        tops = tops.fast_max(f64x8::from_array(a) + f64x8::from_array(b));
    }
    let rest = a_rest.iter().zip(b_rest).map(|(a, b)| a + b);
    tops.to_array().into_iter().chain(rest).fold(f64::MIN, at_least)
}

/// Returns log Z.
pub async fn solve(spins: &Dense<'_>, out: Moments<'_>, progress: Progress<'_>) -> f64 {
    let Dense { block, ref inner_energies, .. } = *spins;
    let n = spins.fields.len();
    let inner = 2 * block;
    let size = 1 << block;
    let wants_pairs = !out.pairs.is_empty();
    let (shared, shared_top) = exponentiated(inner_energies.iter().copied());

    let if_wanted = |count: usize| vec![0.0; if wants_pairs { count } else { 0 }];
    let mut totals = Totals {
        log_unit: f64::MIN,
        z: 0.0,
        m: vec![0.0; n],
        rest_pairs: if_wanted((n - inner) * n),
        inner: if_wanted(size * size),
    };
    let [mut low, mut high, mut of_low, mut of_high] = [(); 4].map(|()| vec![0.0; size]);
    let (mut felt, mut moment, states) = (vec![0.0; n], vec![0.0; n], 1u32 << (n - inner));
    for state in 0..states {
        let spin = |k: usize| spin_of(state.into(), k - inner);
        let energy = spins.feel(state, &mut felt);
        let mut log_unit =
            energy + shared_top + weights(&felt[..block], &mut low) + weights(&felt[block..inner], &mut high);
        marginals(&shared, [&low, &high], &mut of_low, &mut of_high);
        let (mut z, mut own) = (moments::first(&mut of_low, &mut moment[..block]), None);
        if z < UNSAFE {
            if log_unit + libm::log(UNSAFE) < totals.log_unit - 60.0 {
                continue;
            }
            // Strong couplings pull the factors' largest values far apart, so this state gets a table of its own.
            let pulled = energies(&felt[..inner]);
            let (table, top) = exponentiated(inner_energies.iter().zip(&pulled).map(|(a, b)| a + b));
            low.fill(1.0);
            high.fill(1.0);
            marginals(own.insert(table), [&low, &high], &mut of_low, &mut of_high);
            (log_unit, z) = (energy + top, moments::first(&mut of_low, &mut moment[..block]));
            yield_if_due(15 * size * size).await;
        }
        moments::first(&mut of_high, &mut moment[block..inner]);
        (inner..n).for_each(|k| moment[k] = spin(k) * z);

        let factor = totals.factor(log_unit + libm::log(z)) / z;
        let add = |totals: &mut [f64], factor: f64| {
            totals.iter_mut().zip(&moment).for_each(|(total, moment)| *total += factor * moment)
        };
        totals.z += factor * z;
        add(&mut totals.m, factor);
        totals.rest_pairs.chunks_mut(n).zip(inner..).for_each(|(row, k)| add(row, factor * spin(k)));
        for ((totals, row), high) in
            totals.inner.chunks_mut(size).zip(own.as_ref().unwrap_or(&shared).chunks(size)).zip(&high)
        {
            totals
                .iter_mut()
                .zip(row.iter().zip(&low))
                .for_each(|(total, (weight, low))| *total += factor * high * weight * low);
        }
        progress(f64::from(state) / f64::from(states));
        yield_if_due(size * size / 5 + 300).await;
    }

    out.m.iter_mut().zip(&totals.m).for_each(|(m, total)| *m = total / totals.z);
    if wants_pairs {
        let inner_pairs = moments::second(&mut totals.inner);
        let rows = inner_pairs.iter().map(Vec::as_slice).chain(totals.rest_pairs.chunks(n));
        for (k, row) in rows.enumerate() {
            (0..k).for_each(|j| out.pairs[slot(n, j, k)] = row[j] / totals.z);
        }
    }
    totals.log_unit + libm::log(totals.z)
}
