//! The pulls on the spins of a dense model, kept up to date instead of summed afresh.
//!
//! A spin that stays costs nothing, and one that turns adds its row of W to its chain's pulls. They are in fixed
//! point, so that no rounding builds up however long a chain runs.

use bytemuck::cast;
use wide::{f32x8, i32x4, i32x8, u32x8};

use super::chains::LANES;
use super::heat_bath::Site;
use crate::model::cost::is_dense;
use crate::numeric::kernels::gather::Terms;
use crate::numeric::pace::yield_if_due;

/// Places whose turns are passed on together.
pub const BLOCK: usize = 64;
/// Places whose pulls fit the processor's registers.
const STRIP: usize = 32;

type Strip = [i32x4; STRIP / 4];
/// What each spin of a block exerts on a strip.
type Tile = [Strip; BLOCK];

pub struct Dense {
    /// For each block, a tile for each strip.
    tiles: Vec<Tile>,
    strips: usize,
    /// What a count of 1 stands for in each place's pull.
    units: Vec<f32>,
    /// Each place's pull when all spins are up, in counts.
    full: Vec<Strip>,
    /// Each place's couplings within its own block.
    near: Vec<[f32; BLOCK]>,
}

/// One group of chains, as [`Dense`] last saw it.
#[derive(Default)]
pub struct Pulls {
    /// For each block and chain, a bit for each spin that is up.
    ups: Vec<[u64; LANES]>,
    /// For each strip and chain, what the spins that are up exert.
    counts: Vec<[Strip; LANES]>,
}

impl Dense {
    /// `None` unless the model [`is_dense`].
    pub(super) async fn of(links: &Terms, sites: &[Site], strengths: &[f64]) -> Option<Self> {
        let n = sites.len();
        if !is_dense(n, u64::from(sites[n - 1].links.end) / 2) {
            return None;
        }
        let strips = n.div_ceil(STRIP);
        let mut dense = Self {
            tiles: vec![[Strip::default(); BLOCK]; n.div_ceil(BLOCK) * strips],
            strips,
            units: Vec::new(),
            full: vec![Strip::default(); strips],
            near: vec![[0.0; BLOCK]; n],
        };
        for (place, site) in sites.iter().enumerate() {
            dense.add(place, strengths[place], links.entries(&site.links));
            yield_if_due(5 * n).await;
        }
        Some(dense)
    }

    fn add(&mut self, place: usize, strength: f64, couplings: impl Iterator<Item = (usize, f32)>) {
        // No pull can then overflow.
        let unit = (strength / 2.1e9).max(f32::MIN_POSITIVE.into()) as f32;
        let scale = 1.0 / f64::from(unit);
        self.units.push(unit);
        let strip = place / STRIP;
        for (other, w) in couplings {
            let count = (f64::from(w) * scale).round_ties_even() as i32;
            *entry(&mut self.tiles[other / BLOCK * self.strips + strip][other % BLOCK], place) = count;
            *entry(&mut self.full[strip], place) += count;
            if other / BLOCK == place / BLOCK {
                self.near[place][other % BLOCK] = w;
            }
        }
    }

    pub fn blocks(&self) -> usize {
        self.units.len().div_ceil(BLOCK)
    }

    /// The pull on a place, given how the earlier spins of its block have `changed` since [`Self::catch_up`].
    #[inline(always)]
    pub fn pull(&self, place: usize, pulls: &Pulls, changed: &[f32x8]) -> f32x8 {
        let read = |strip: &Strip| bytemuck::cast_ref::<Strip, [i32; STRIP]>(strip)[place % STRIP];
        let counts = &pulls.counts[place / STRIP];
        let mut of_ups = i32x8::ZERO;
        for (count, strip) in of_ups.as_mut_array().iter_mut().zip(counts) {
            *count = read(strip);
        }
        let of_downs = i32x8::splat(read(&self.full[place / STRIP])) - of_ups;
        let mut sums = [(of_ups - of_downs).round_float() * self.units[place], f32x8::ZERO];
        let (twos, last) = changed.as_chunks::<2>();
        for (two, w) in twos.iter().zip(self.near[place].as_chunks::<2>().0) {
            sums = [sums[0] + two[0] * w[0], sums[1] + two[1] * w[1]];
        }
        last.iter().fold(sums[0] + sums[1], |sum, &change| sum + change * self.near[place][2 * twos.len()])
    }

    /// Passes on the turns in one block, whatever move made them. Returns rough nanoseconds.
    #[inline(never)]
    pub fn catch_up(&self, block: usize, spins: &[f32x8], pulls: &mut Pulls) -> usize {
        pulls.ups.resize(self.blocks(), [0; LANES]);
        pulls.counts.resize(self.strips, Default::default());
        let ups = ups(&spins[block * BLOCK..spins.len().min((block + 1) * BLOCK)]);
        let before = std::mem::replace(&mut pulls.ups[block], ups);
        let tiles = &self.tiles[block * self.strips..][..self.strips];
        let turns: u32 = ups.iter().zip(before).map(|(now, before)| (now ^ before).count_ones()).sum();
        if turns > 0 {
            pass_on(tiles, &before, &ups, &mut pulls.counts);
        }
        200 + 2 * turns as usize * self.strips
    }
}

#[inline(always)]
fn entry(strip: &mut Strip, place: usize) -> &mut i32 {
    &mut bytemuck::cast_mut::<Strip, [i32; STRIP]>(strip)[place % STRIP]
}

/// For each chain, a bit for each of these spins that is up.
fn ups(spins: &[f32x8]) -> [u64; LANES] {
    let mut ups = [0; LANES];
    for (half, spins) in spins.chunks(32).enumerate() {
        let push = |bits: u32x8, spin: &f32x8| (bits << 1) | (cast::<f32x8, u32x8>(-*spin) >> 31);
        let bits = spins.iter().rev().fold(u32x8::ZERO, push);
        ups.iter_mut().zip(bits.to_array()).for_each(|(all, bits)| *all |= u64::from(bits) << (32 * half));
    }
    ups
}

#[inline(never)]
fn pass_on(tiles: &[Tile], before: &[u64; LANES], now: &[u64; LANES], counts: &mut [[Strip; LANES]]) {
    for (tile, counts) in tiles.iter().zip(counts) {
        for lane in 0..LANES {
            let mut sums = counts[lane];
            add_rows::<true>(tile, now[lane] & !before[lane], &mut sums);
            add_rows::<false>(tile, before[lane] & !now[lane], &mut sums);
            counts[lane] = sums;
        }
    }
}

#[inline(always)]
fn add_rows<const IS_RISE: bool>(tile: &Tile, mut rows: u64, sums: &mut Strip) {
    while rows != 0 {
        let row = &tile[rows.trailing_zeros() as usize];
        for part in 0..STRIP / 4 {
            sums[part] = if IS_RISE { sums[part] + row[part] } else { sums[part] - row[part] };
        }
        rows &= rows - 1;
    }
}
