//! A variate z_ij of mean 0 and variance 1 for every pair of sites i < j, as a pure function of (key, i, j).
//!
//! Threefry-2x32-13 (Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3")
//! turns the counter (i, (j - i - 1) / 2) into two words, and those become two variates: the first
//! for odd j - i, the second for even. There is no order of draws, so no storage layout can alter a
//! sample, and any entry can be looked up alone.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_4};

use bytemuck::cast;
use wide::{f32x8, f32x16, i32x8, u32x8, u32x16};

use super::LANES;
use super::elementary::{ln, sin_cos};
use crate::numeric::random::{Key, Law};

const UNIT: f32 = 1.0 / 2_147_483_648.0;

/// Sixteen Threefry-2x32 blocks of 13 rounds.
pub fn threefry(key: [u32; 2], counter: [u32x16; 2]) -> [u32x16; 2] {
    let mut blocks = [counter];
    hash(key, &mut blocks);
    blocks[0]
}

/// [`threefry`] of each counter, in place. A processor overlaps the short steps of a pass better than whole hashes.
#[inline(never)]
fn hash(key: [u32; 2], blocks: &mut [[u32x16; 2]]) {
    let keys = [key[0], key[1], key[0] ^ key[1] ^ 0x1BD1_1BDA];
    let injection = |count: usize| [keys[count % 3], keys[(count + 1) % 3].wrapping_add(count as u32)];
    rounds(blocks, injection(0), [13, 15, 26, 6]);
    rounds(blocks, injection(1), [17, 29, 16, 24]);
    rounds(blocks, injection(2), [13, 15, 26, 6]);
    rounds(blocks, injection(3), [17]);
}

/// Adds a key to each block, and then does a round for each of the `turns`.
#[inline(always)]
fn rounds<const N: usize>(blocks: &mut [[u32x16; 2]], key: [u32; 2], turns: [u32; N]) {
    for block in blocks {
        let mut a = block[0] + u32x16::splat(key[0]);
        let mut b = block[1] + u32x16::splat(key[1]);
        for &turn in &turns {
            a += b;
            b = ((b << turn) | (b >> (32 - turn))) ^ a;
        }
        *block = [a, b];
    }
}

/// Uniform on (0, 1), from 31 bits.
#[inline(always)]
fn uniform(bits: u32x8) -> f32x8 {
    ((cast::<u32x8, i32x8>(bits).round_float() + 0.5) * UNIT).fast_min(f32x8::splat(1.0 - f32::EPSILON / 2.0))
}

/// A variate that is not Gaussian, from one word: its top bit is the sign, and the others give the size.
#[inline(always)]
fn signed(law: Law, word: u32x8) -> u32x8 {
    let uniform = uniform(word & u32x8::splat(u32::MAX >> 1));
    let size = match law {
        Law::Uniform => uniform * 3f32.sqrt(),
        Law::Laplace => ln(uniform) * -FRAC_1_SQRT_2,
        _ => f32x8::ONE,
    };
    cast::<_, u32x8>(size) ^ (word & u32x8::splat(1 << 31))
}

/// Two normals, from the square of their radius and a word for their angle.
#[inline(always)]
fn box_muller(squared_radius: f32x8, angular: u32x8) -> [f32x8; 2] {
    // The top two bits choose the quadrant, the others the angle within it.
    let sign: f32x8 = cast(angular & u32x8::splat(1 << 31));
    let swap: f32x8 = cast::<i32x8, _>(cast::<u32x8, i32x8>(angular << 1) >> 31);
    let (sin, cos) = sin_cos(cast::<u32x8, i32x8>(angular << 2).round_float() * (FRAC_PI_4 * UNIT));
    let radius = squared_radius.sqrt() ^ sign;
    let exchange = (sin ^ cos) & swap;
    [radius * (cos ^ exchange), radius * (sin ^ exchange)]
}

/// Counters handled in one go: hashing them all before transforming any keeps the pipeline full.
const BATCH: usize = 16;

/// Replaces each pair of counter words by the bits of its two variates.
#[inline(never)]
fn draw(key: Key, law: Law, blocks: &mut [[u32x16; 2]]) {
    hash(key.0, blocks);
    if law != Law::Gaussian {
        return bytemuck::cast_slice_mut(blocks).iter_mut().for_each(|word| *word = signed(law, *word));
    }
    let blocks: &mut [[[f32x8; 2]; 2]] = bytemuck::cast_slice_mut(blocks);
    // Again in short passes. The radius has 31 bits, so |z| < 6.7.
    for [radial, _] in blocks.iter_mut() {
        for radial in radial {
            *radial = uniform(cast::<_, u32x8>(*radial) >> 1);
        }
    }
    for [radial, _] in blocks.iter_mut() {
        for radial in radial {
            *radial = ln(*radial) * -2.0;
        }
    }
    for [radial, angular] in blocks {
        for (radial, angular) in radial.iter_mut().zip(angular) {
            [*radial, *angular] = box_muller(*radial, cast(*angular));
        }
    }
}

/// For each of `count` diagonals d from `first`, z_(i, i + d) for the 16 sites i from `row`. `room` must
/// hold two vectors more than that.
pub fn along_diagonals(key: Key, law: Law, row: u32, first: u32, count: usize, room: &mut [f32x16]) -> &[f32x16] {
    let sites = u32x16::from_array(std::array::from_fn(|lane| row + lane as u32));
    let skip = ((first - 1) % 2) as usize;
    let blocks: &mut [[u32x16; 2]] = bytemuck::cast_slice_mut(&mut room[..(skip + count).next_multiple_of(2)]);
    for (block, counter) in blocks.iter_mut().zip((first - 1) / 2..) {
        *block = [sites, u32x16::splat(counter)];
    }
    draw(key, law, blocks);
    &room[skip..skip + count]
}

/// Fills `out[k]` with z_(rows[k], cols[k]), where `rows[k] < cols[k]`.
pub fn at_pairs(key: Key, law: Law, rows: &[u32], cols: &[u32], out: &mut [f32]) {
    const SIZE: usize = BATCH * LANES;
    let mut blocks = [[u32x16::ZERO; 2]; BATCH];
    for ((rows, cols), out) in rows.chunks(SIZE).zip(cols.chunks(SIZE)).zip(out.chunks_mut(SIZE)) {
        for (k, (&row, &col)) in rows.iter().zip(cols).enumerate() {
            let [site, bond] = &mut blocks[k / LANES];
            site.as_mut_array()[k % LANES] = row;
            bond.as_mut_array()[k % LANES] = (col - row - 1) / 2;
        }
        draw(key, law, &mut blocks[..rows.len().div_ceil(LANES)]);
        for (k, ((&row, &col), out)) in rows.iter().zip(cols).zip(out).enumerate() {
            *out = f32::from_bits(blocks[k / LANES][((col - row - 1) % 2) as usize].as_array()[k % LANES]);
        }
    }
}
