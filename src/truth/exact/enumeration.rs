//! Sums over all 2^n states at two multiplications each, whatever the couplings.
//!
//! The spins form a low block, a high block and the rest. Given the rest, a state weighs
//! H[high] V[high][low] L[low], where V holds all that happens inside the two blocks and never
//! changes. So each state of the rest costs one pass over V, which stays in the cache.

use libm::exp;
use wide::f64x2;

use super::{Banded, Moments, moments};
use crate::numeric::pace::{Progress, yield_if_due};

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

pub async fn solve(spins: Banded<'_>, out: Moments<'_>, progress: Progress<'_>) -> f64 {
    let (n, block) = (spins.fields.len(), block_size(spins.fields.len()));
    let (inner, size, wants_pairs) = (2 * block, 1 << block, !out.pairs.is_empty());
    // Spin k's couplings to the spins before it, in their order.
    let earlier: Vec<Vec<f64>> =
        (0..n).map(|k| (0..k).map(|j| spins.row(k).get(k - j - 1).copied().unwrap_or(0.0)).collect()).collect();
    let mut inner_energies = vec![0.0];
    for (row, field) in earlier[..inner].iter().zip(spins.fields) {
        let local = energies(row);
        let with =
            |sign: f64| inner_energies.iter().zip(&local).map(move |(energy, local)| energy + sign * (local + field));
        inner_energies = with(1.0).chain(with(-1.0)).collect();
    }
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
        let spin = |k: usize| if state >> (k - inner) & 1 == 0 { 1.0 } else { -1.0 };
        felt.fill(0.0);
        let mut energy = 0.0;
        for k in (inner..n).rev() {
            energy += spin(k) * (spins.fields[k] + felt[k]);
            felt.iter_mut().zip(&earlier[k]).for_each(|(felt, coupling)| *felt += spin(k) * coupling);
        }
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
        for (k, (pairs, row)) in out.pairs.chunks_mut(spins.width).zip(rows).enumerate() {
            pairs.iter_mut().zip(row[..k].iter().rev()).for_each(|(pair, total)| *pair = total / totals.z);
        }
    }
    totals.log_unit + libm::log(totals.z)
}
