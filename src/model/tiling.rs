//! The couplings of a structured profile, laid out and sampled as the tiles that the fast product takes.

use std::ops::Range;

use wide::f32x16;

use super::limits::reserve;
use super::profile::{Structure, deviation};
use super::sample::Pattern;
use super::stretch::Cut;
use super::{Model, Sample};
use crate::Result;
use crate::numeric::kernels::tiles::{CHUNK, Tile, add_product, stored_order};
use crate::numeric::kernels::{LANES, variates};
use crate::numeric::pace::yield_if_due;
use crate::numeric::random::{Key, Purpose};

/// Twice the entries of a batch on a band, which then take 256 kB.
const BATCH: usize = 1 << 17;

pub struct Tiling {
    tiles: Vec<Tile>,
    batches: Vec<Batch>,
    cut: Cut,
    /// The number of vectors that the tiles hold.
    pub vectors: u64,
}

/// Consecutive tiles. They end at the same sites in a stretch as in its whole band, so sums have the same order.
struct Batch {
    tiles: Range<usize>,
    values: Range<usize>,
}

impl Tiling {
    /// For each 16 rows, the runs of diagonals that hold their entries.
    pub async fn plan(structure: &dyn Structure, largest_degree: usize, cut: Cut) -> Self {
        let (mut tiles, mut runs) = (Vec::<Tile>::new(), Vec::new());
        for row in (0..structure.n()).step_by(LANES) {
            let rows = row..structure.n().min(row + LANES);
            structure.diagonals(rows, &mut |run| runs.push((run.start as u32, run.end as u32)));
            runs.sort_unstable();
            yield_if_due(20 + 30 * runs.len()).await;
            for (first, end) in runs.drain(..) {
                match tiles.last_mut() {
                    Some(tile) if tile.row as usize == row && first <= tile.first + tile.count => {
                        tile.count = tile.count.max(end - tile.first);
                    }
                    _ => tiles.push(Tile { row: row as u32, first, count: end - first }),
                }
            }
        }
        let height = (BATCH / LANES / largest_degree.max(1)).max(1) * LANES;
        let batch_of = |tile: &Tile| cut.site(tile.row as usize) / height;
        let mut batches = Vec::new();
        let (mut first_tile, mut vectors) = (0, 0);
        for own in tiles.chunk_by(|a, b| batch_of(a) == batch_of(b)) {
            let count: usize = own.iter().map(|tile| tile.count as usize).sum();
            batches.push(Batch { tiles: first_tile..first_tile + own.len(), values: vectors..vectors + count });
            first_tile += own.len();
            vectors += count;
        }
        Self { tiles, batches, cut, vectors: vectors as u64 }
    }

    pub async fn sample(&self, structure: &dyn Structure, sample: Sample<'_>) -> Result<Vec<f32x16>> {
        let key = sample.disorder.key(Purpose::Couplings);
        let pattern = sample.pattern();
        let mut values = reserve(self.vectors)?;
        let mut scratch = vec![[f32x16::ZERO; CHUNK + 2]; 2];
        for batch in &self.batches {
            for tile in &self.tiles[batch.tiles.clone()] {
                let start = values.len();
                sample_tile(structure, sample.model, key, self.cut, tile, &mut scratch, &mut values);
                pattern
                    .iter()
                    .for_each(|pattern| add_mean(structure, pattern, tile, &mut scratch[0], &mut values[start..]));
            }
            yield_if_due(30 * batch.values.len()).await;
        }
        Ok(values)
    }

    /// y = W x. Every other product should run `backwards`, to start on entries that are still in the cache.
    pub async fn multiply(&self, values: &[f32x16], backwards: bool, x: &[f32], y: &mut [f32]) {
        y.fill(0.0);
        for k in 0..self.batches.len() {
            let batch = &self.batches[if backwards { self.batches.len() - 1 - k } else { k }];
            add_product(&self.tiles[batch.tiles.clone()], &values[batch.values.clone()], x, y);
            yield_if_due(3 * batch.values.len()).await;
        }
    }
}

#[inline(never)]
fn sample_tile(
    structure: &dyn Structure,
    model: &Model,
    key: Key,
    cut: Cut,
    tile: &Tile,
    scratch: &mut [[f32x16; CHUNK + 2]],
    values: &mut Vec<f32x16>,
) {
    let [room, deviations] = scratch else { unreachable!("two buffers") };
    let n = structure.n();
    let row = tile.row as usize;
    let end = (tile.first + tile.count) as usize;
    for first in (tile.first as usize..end).step_by(CHUNK) {
        let (i, j) = (cut.site(row) as u32, cut.site(row + first) as u32);
        let z = variates::along_diagonals(key, model.law(), i, j - i, CHUNK.min(end - first), room);
        if let Some(variance) = structure.common_variance(row, first, z.len()) {
            let common = f32x16::splat(deviation(model.t(), variance));
            values.extend(stored_order(z.len()).iter().map(|&k| z[k as usize] * common));
            continue;
        }
        let deviations = &mut deviations[..z.len()];
        structure.deviations(model.t(), row, first, deviations);
        for (d, lanes) in (first..).zip(&mut *deviations).skip((n + 1).saturating_sub(row + first + LANES)) {
            lanes.as_mut_array()[n.saturating_sub(row + d)..].fill(0.0);
        }

        values.extend(stored_order(z.len()).iter().map(|&k| z[k as usize] * deviations[k as usize]));
    }
}

/// Adds [`Pattern::at`] to each of a tile's entries. Lanes outside the matrix meet a sign of 0.
#[inline(never)]
fn add_mean(structure: &dyn Structure, pattern: &Pattern, tile: &Tile, roots: &mut [f32x16], values: &mut [f32x16]) {
    let row = tile.row as usize;
    let signs_from = |site: usize| {
        let signs = &pattern.signs[site.min(structure.n())..][..LANES];
        f32x16::from_array(signs.try_into().expect("sixteen signs"))
    };
    let own_signs = signs_from(row);
    for (first, values) in (tile.first as usize..).step_by(CHUNK).zip(values.chunks_mut(CHUNK)) {
        let roots = &mut roots[..values.len()];
        match structure.common_variance(row, first, values.len()) {
            Some(variance) => roots.fill(f32x16::splat(deviation(pattern.mean, variance))),
            None => structure.deviations(pattern.mean, row, first, roots),
        }
        for (k, value) in stored_order(roots.len()).iter().map(|&k| k as usize).zip(values) {
            *value += roots[k] * roots[k] * own_signs * signs_from(row + first + k);
        }
    }
}
