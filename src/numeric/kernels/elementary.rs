//! Elementary functions on eight f32 lanes, from their Taylor series, good to 3 parts in 10^7.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use bytemuck::cast;
use wide::{f32x4, f32x8, i32x4, i32x8};

/// Adding 1.5 * 2^23 rounds to an integer and leaves that integer in the low bits.
const ROUNDER: f32 = 12_582_912.0;

/// `coefficients[0] + coefficients[1] x + ...`
#[inline(always)]
fn polynomial<const N: usize>(x: f32x8, coefficients: [f32; N]) -> f32x8 {
    let leading = f32x8::splat(coefficients[N - 1]);
    coefficients[..N - 1].iter().rev().fold(leading, |value, &c| value * x + c)
}

/// Splits e^x as `[scale, r]`: a power of two times e^r. Needs |x| < 87.
#[inline(always)]
fn split_exp(x: f32x8) -> [f32x8; 2] {
    // log 2 in two parts, the first short enough to be multiplied exactly.
    const LN_2_HEAD: f32 = 355.0 / 512.0;
    const LN_2_TAIL: f32 = (std::f64::consts::LN_2 - 355.0 / 512.0) as f32;
    let shifted = x * LOG2_E + ROUNDER;
    let power = shifted - ROUNDER;
    let scale = (cast::<_, i32x8>(shifted) + i32x8::splat(127)) << 23;
    [cast(scale), x - power * LN_2_HEAD - power * LN_2_TAIL]
}

/// e^r - 1, for the r of [`split_exp`].
#[inline(always)]
fn small_exp_m1(r: f32x8) -> f32x8 {
    r + r * r * polynomial(r, [1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0, 1.0 / 5040.0])
}

/// e^x, with x clamped to [-80, 80].
#[inline(always)]
pub fn exp(x: f32x8) -> f32x8 {
    let [scale, r] = split_exp(x.fast_max(f32x8::splat(-80.0)).fast_min(f32x8::splat(80.0)));
    scale * small_exp_m1(r) + scale
}

/// Splits e^(2|x|), as far as tanh x differs from 1.
#[inline(always)]
fn begin_tanh(x: f32x8) -> [f32x8; 2] {
    let capped = x.abs().fast_min(f32x8::splat(10.0));
    split_exp(capped + capped)
}

/// tanh x, where e^(2|x|) is `scale * (1 + rest)`.
#[inline(always)]
fn finish_tanh(x: f32x8, scale: f32x8, rest: f32x8) -> f32x8 {
    let grown = scale * rest + (scale - 1.0);
    (grown / (grown + 2.0)) | (x & f32x8::splat(-0.0))
}

/// tanh x, exactly odd, and accurate in relative terms near 0.
#[inline(always)]
pub fn tanh(x: f32x8) -> f32x8 {
    let [scale, r] = begin_tanh(x);
    finish_tanh(x, scale, small_exp_m1(r))
}

/// [`tanh`] of each x + h. A processor overlaps the short steps of a pass better than whole evaluations.
#[inline(never)]
pub fn tanh_of_sums(x: &[[f32; 8]], h: &[f32x8], out: &mut [[f32; 8]]) {
    const PASS: usize = 32;
    let mut parts = [[f32x8::ZERO; 2]; PASS];
    for ((x, h), out) in x.chunks(PASS).zip(h[..x.len()].chunks(PASS)).zip(out.chunks_mut(PASS)) {
        let h = &h[..x.len()];
        let out = &mut out[..x.len()];
        let parts = &mut parts[..x.len()];
        for k in 0..x.len() {
            let sum = f32x8::from_array(x[k]) + h[k];
            out[k] = sum.to_array();
            parts[k] = begin_tanh(sum);
        }
        for [_, r] in &mut *parts {
            *r = small_exp_m1(*r);
        }
        for (sum, &[scale, rest]) in out.iter_mut().zip(&*parts) {
            *sum = finish_tanh(f32x8::from_array(*sum), scale, rest).to_array();
        }
    }
}

/// tanh of each value, in place, to within 2 x 10^-7. It takes half the time of [`tanh`], but loses the relative
/// accuracy near 0.
#[inline(never)]
pub fn tanh_of_each(values: &mut [f32x8]) {
    // With 2x = (n + r) log 2, e^2x is 2^n (p + r)/(p - r), where p = r coth(r log 2 / 2) has a short series in r^2.
    const HALF_LN_2: f32 = LN_2 / 2.0;
    const SERIES: [f32; 3] = [1.0 / HALF_LN_2, HALF_LN_2 / 3.0, -HALF_LN_2 * HALF_LN_2 * HALF_LN_2 / 45.0];
    const CONSTANTS: [f32; 6] = [SERIES[0], SERIES[1], SERIES[2], 60.0, -60.0, ROUNDER];
    // Hidden from the compiler, since V8 would build constants afresh at each use.
    let hidden = std::hint::black_box(&CONSTANTS);
    let constant = |k: usize| f32x4::splat(hidden[k]);
    let [first, second, third, high, low, rounder] =
        [constant(0), constant(1), constant(2), constant(3), constant(4), constant(5)];
    for halves in bytemuck::cast_slice_mut::<f32x8, [f32x4; 2]>(values) {
        for x in halves {
            let power = (*x * first).fast_min(high).fast_max(low);
            let shifted = power + rounder;
            let r = power - (shifted - rounder);
            let square = r * r;
            let p = first + square * (second + square * third);
            let up: f32x4 = cast(cast::<_, i32x4>(p + r) + (cast::<_, i32x4>(shifted) << 23));
            let down = p - r;
            *x = (up - down) / (up + down);
        }
    }
}

/// log x for normal, positive x.
#[inline(always)]
pub fn ln(x: f32x8) -> f32x8 {
    let bits: i32x8 = cast(x);
    let power: i32x8 = (bits - i32x8::splat(FRAC_1_SQRT_2.to_bits() as i32)) >> 23;
    let mantissa: f32x8 = cast(bits - (power << 23));
    let z = (mantissa - 1.0) / (mantissa + 1.0);
    z * polynomial(z * z, [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0]) + power.round_float() * LN_2
}

/// (sin x, cos x) for |x| <= pi/4.
#[inline(always)]
pub fn sin_cos(x: f32x8) -> (f32x8, f32x8) {
    let square = x * x;
    let sine = [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0];
    let cosine = [1.0, -1.0 / 2.0, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0];
    (x * polynomial(square, sine), polynomial(square, cosine))
}

/// The sum of the lanes, in f64 and in lane order.
#[inline(always)]
pub fn total(lanes: f32x8) -> f64 {
    lanes.to_array().into_iter().map(f64::from).sum()
}
