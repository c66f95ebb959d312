//! The transfer matrix on the last w spins, in O(n 2^w) time.
//!
//! A forward pass gives log Z. A backward pass meets it every w spins for the magnetisations, or at
//! every spin for pairs. If the forward tables would be large, only about the square root of their
//! number is kept, and the others are computed again when the backward pass needs them.

use std::ops::Range;

use wide::f64x2;

use super::transfer_step::{Step, from_log, times};
use super::{Banded, Moments, moments};
use crate::numeric::pace::{Progress, yield_if_due};
use crate::numeric::sums::Compensated;

/// The steps need at least one near spin and one that leaves.
pub const NARROWEST: usize = 2;
/// Tables are rescaled before their largest weight can have drifted by more than this, in logs.
const DRIFT: f64 = 100.0;
/// Weights that may be kept without resorting to checkpoints: 32 MB.
const ROOM: u64 = 1 << 22;

/// Rough nanoseconds.
pub fn cost(n: usize, width: usize) -> f64 {
    n as f64 * (0.5 * libm::exp2(width as f64) + 30.0 * width as f64)
}

pub async fn solve(spins: Banded<'_>, out: Moments<'_>, progress: Progress<'_>) -> f64 {
    if fits_in_f64(spins) {
        passes::<false>(spins, out, progress).await
    } else {
        passes::<true>(spins, out, progress).await
    }
}

/// A state that underflows can matter later only through the couplings that cross the cut behind it.
fn fits_in_f64(spins: Banded<'_>) -> bool {
    // `crossing[d]` sums the couplings from spins already seen, going backwards, to the spin d + 1 further back.
    let mut crossing = vec![0.0; spins.width];
    (0..spins.fields.len()).rev().all(|k| {
        crossing.copy_within(1.., 0);
        crossing[spins.width - 1] = 0.0;
        crossing.iter_mut().zip(spins.row(k)).for_each(|(sum, coupling)| *sum += coupling.abs());
        let own: f64 = spins.row(k).iter().map(|coupling| coupling.abs()).sum();
        2.0 * crossing.iter().sum::<f64>() + 4.0 * own + 2.0 * DRIFT < 660.0
    })
}

/// A table of weights on its way along the row.
struct Walker<const LOG: bool> {
    table: Vec<f64>,
    spare: Vec<f64>,
    step: Step<LOG>,
    /// The log of what the table has been divided by.
    log_scale: Compensated,
    drift: f64,
}

impl<const LOG: bool> Walker<LOG> {
    fn new(width: usize) -> Self {
        let table = vec![from_log::<LOG>(0.0); 1 << width];
        Self { spare: table.clone(), table, step: Step::default(), log_scale: Compensated::default(), drift: 0.0 }
    }

    fn rescale(&mut self) {
        let top = top(&self.table);
        self.table.iter_mut().for_each(|weight| *weight = if LOG { *weight - top } else { *weight / top });
        self.log_scale.add(if LOG { top } else { libm::log(top) });
        self.drift = 0.0;
    }

    /// Passes spin k, and leaves the table from before in `spare`.
    async fn pass(&mut self, spins: Banded<'_>, k: usize, apply: fn(&Step<LOG>, &[f64], &mut [f64])) {
        if self.drift > DRIFT {
            self.rescale();
        }
        let divisor = self.step.prepare(spins.row(k), spins.fields[k]);
        self.log_scale.add(divisor);
        self.drift += 2.0 * (divisor - spins.fields[k].abs()) + 1.0;
        apply(&self.step, &self.table, &mut self.spare);
        std::mem::swap(&mut self.table, &mut self.spare);
        yield_if_due(100 + if LOG { 20 * self.table.len() } else { self.table.len() / 4 }).await;
    }
}

fn top(table: &[f64]) -> f64 {
    table.iter().fold(f64::MIN, |top, &weight| if weight > top { weight } else { top })
}

/// The plain weights of the product of two tables. In logs they are first lowered by `shift`, or
/// by their largest if it is not given; that amount is returned.
fn joint<const LOG: bool>(a: &[f64], b: &[f64], shift: Option<f64>, out: &mut [f64]) -> f64 {
    for (out, (&a, &b)) in
        out.as_chunks_mut::<2>().0.iter_mut().zip(a.as_chunks::<2>().0.iter().zip(b.as_chunks::<2>().0))
    {
        *out = times::<LOG>(f64x2::from_array(a), f64x2::from_array(b)).to_array();
    }
    if !LOG {
        return 0.0;
    }
    let shift = shift.unwrap_or_else(|| top(out));
    out.iter_mut().for_each(|weight| *weight = libm::exp(*weight - shift));
    shift
}

async fn passes<const LOG: bool>(spins: Banded<'_>, out: Moments<'_>, progress: Progress<'_>) -> f64 {
    let (n, width, size) = (spins.fields.len(), spins.width, 1 << spins.width);
    let stride = if out.pairs.is_empty() { width } else { 1 };
    let is_meeting = |done: usize| !out.m.is_empty() && (n - done).is_multiple_of(stride);
    let meetings = n.div_ceil(stride);
    let span =
        if out.m.is_empty() || meetings as u64 * size as u64 <= ROOM { n } else { stride * (meetings.isqrt() + 1) };
    let segments: Vec<Range<usize>> =
        (0..n.div_ceil(span)).rev().map(|k| n.saturating_sub((k + 1) * span)..n - k * span).collect();
    let share = if out.m.is_empty() { 1.0 } else { 1.0 / (2.0 + f64::from(segments.len() > 1)) };

    let (mut ahead, mut checkpoints, mut kept) = (Walker::<LOG>::new(width), Vec::new(), Vec::new());
    kept.reserve_exact(if out.m.is_empty() { 0 } else { span.div_ceil(stride) * size });
    for segment in &segments {
        ahead.rescale();
        checkpoints.push(ahead.table.clone());
        for k in segment.clone() {
            ahead.pass(spins, k, Step::forward).await;
            if segment.end == n && is_meeting(k + 1) {
                kept.extend_from_slice(&ahead.table);
            }
            progress(share * k as f64 / n as f64);
        }
    }
    let (mut behind, mut weights) = (Walker::<LOG>::new(width), vec![0.0; size]);
    let shift = joint::<LOG>(&ahead.table, &behind.table, None, &mut weights);
    // The walk began with w free spins that are not there.
    let total = moments::first(&mut weights, &mut vec![0.0; width]) / size as f64;
    let log_z = ahead.log_scale.total() + shift + libm::log(total);
    if out.m.is_empty() {
        return log_z;
    }

    let (mut moment, mut if_up, mut partial) = (vec![0.0; width], vec![0.0; width], vec![0.0; size]);
    for (segment, checkpoint) in segments.into_iter().zip(checkpoints).rev() {
        if segment.end < n {
            (ahead.table, ahead.drift) = (checkpoint, 0.0);
            for k in segment.clone() {
                ahead.pass(spins, k, Step::forward).await;
                kept.extend_from_slice(if (n - k - 1).is_multiple_of(stride) { &ahead.table } else { &[] });
            }
        }
        for k in segment.rev() {
            if (n - k - 1).is_multiple_of(stride) {
                let earlier = &kept[kept.len() - size..];
                let shift = joint::<LOG>(earlier, &behind.table, None, &mut weights);
                let total = moments::first(&mut weights, &mut moment);
                out.m[..=k].iter_mut().rev().zip(&moment).for_each(|(m, moment)| *m = moment / total);
                if !out.pairs.is_empty() && k + 1 < n {
                    // The last step again with spin k + 1 held up: s s' = (2 [s is up] - 1) s'.
                    behind.step.forbid_down();
                    behind.step.backward(&behind.spare, &mut partial);
                    joint::<LOG>(earlier, &partial, Some(shift), &mut weights);
                    moments::first(&mut weights, &mut if_up);
                    let pairs = out.pairs[(k + 1) * width..].iter_mut().zip(if_up.iter().zip(&moment));
                    pairs.for_each(|(pair, (if_up, moment))| *pair = (2.0 * if_up - moment) / total);
                }
                kept.truncate(kept.len() - size);
            }
            behind.pass(spins, k, Step::backward).await;
            progress(1.0 - (1.0 - share) * k as f64 / n as f64);
        }
    }
    log_z
}
