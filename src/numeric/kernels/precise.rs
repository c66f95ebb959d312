//! Elementary functions on four f64 lanes, from their Taylor series, good to about 2 parts in 10^16.

use std::f64::consts::LOG2_E;

use bytemuck::cast;
use wide::{f64x4, i64x4};

/// A polynomial whose coefficients come in pairs, as two short chains instead of one long one.
#[inline(always)]
fn series<const HALF: usize>(x: f64x4, coefficients: [[f64; 2]; HALF]) -> f64x4 {
    let (square, mut sums) = (x * x, coefficients[HALF - 1].map(f64x4::splat));
    for k in (0..HALF - 1).rev() {
        sums = [sums[0] * square + coefficients[k][0], sums[1] * square + coefficients[k][1]];
    }
    sums[0] + x * sums[1]
}

/// e^-x for x >= -700, with x capped at 700.
#[inline(always)]
pub fn decay(x: f64x4) -> f64x4 {
    decay_and_loss(x).0
}

/// [`decay`], and 1 - e^-x without cancellation.
#[inline(always)]
pub fn decay_and_loss(x: f64x4) -> (f64x4, f64x4) {
    /// Of (e^r - 1)/r: 1/1!, 1/2!, ...
    const INVERSE_FACTORIALS: [[f64; 2]; 7] = {
        let mut all = [[1.0; 2]; 7];
        let mut factorial = 1.0;
        let mut k = 0;
        while k < 14 {
            factorial *= (k + 1) as f64;
            all[k / 2][k % 2] = 1.0 / factorial;
            k += 1;
        }
        all
    };
    // Adding 1.5 * 2^52 rounds to an integer and leaves that integer in the low bits.
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    // log 2 in two parts, the first short enough to be multiplied exactly.
    const LN_2_HEAD: f64 = 2_977_044_471.0 / 4_294_967_296.0;
    const LN_2_TAIL: f64 = 1.908_214_929_270_587_7e-10;
    let x = x.fast_min(f64x4::splat(700.0));
    let shifted = x * -LOG2_E + ROUNDER;
    let power = shifted - ROUNDER;
    let scale: f64x4 = cast((cast::<_, i64x4>(shifted) + i64x4::splat(1023)) << 52);
    let reduced = (power * -LN_2_HEAD - x) - power * LN_2_TAIL;
    let rest = scale * reduced * series(reduced, INVERSE_FACTORIALS);
    (scale + rest, (f64x4::ONE - scale) - rest)
}

/// atanh z for |z| <= 1/3.
#[inline(always)]
pub fn small_atanh(z: f64x4) -> f64x4 {
    const INVERSE_ODDS: [[f64; 2]; 8] = {
        let (mut all, mut k) = ([[0.0; 2]; 8], 0);
        while k < 16 {
            all[k / 2][k % 2] = 1.0 / (2 * k + 1) as f64;
            k += 1;
        }
        all
    };
    z * series(z * z, INVERSE_ODDS)
}
