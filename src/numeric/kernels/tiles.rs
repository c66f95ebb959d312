//! The product with a symmetric f32 matrix whose upper half lies on few diagonals: a band, a ring,
//! a lattice or, with all of them, a dense matrix. Each stored entry is loaded once and used twice.

use wide::{f32x4, f32x16};

use super::LANES;

/// Sixteen rows from `row`, on `count` consecutive diagonals from `first`. Its k-th vector holds the
/// entries (i, i + first + k); lanes outside the matrix hold 0.
#[derive(Clone, Copy, Debug)]
pub struct Tile {
    pub row: u32,
    pub first: u32,
    pub count: u32,
}

/// Adds the tiles' share of A x to `y`. `values` holds their vectors, one tile after another.
#[inline(never)]
pub fn add_product(tiles: &[Tile], mut values: &[f32x16], x: &[f32], y: &mut [f32]) {
    for tile in tiles {
        let (row, count) = (tile.row as usize, tile.count as usize);
        let own;
        (own, values) = values.split_at(count);
        let columns = row + tile.first as usize..row + tile.first as usize + count + LANES - 1;
        let rows = row..row + LANES;
        let at_rows = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&x[rows.clone()]));
        let sums = sweep(own, at_rows, &x[columns.clone()], &mut y[columns]);
        for (y, sum) in y[rows].as_chunks_mut::<4>().0.iter_mut().zip(sums) {
            *y = (f32x4::from_array(*y) + sum).to_array();
        }
    }
}

/// Adds the mirror entries' share to `y`, over the tile's columns, and returns the rows' sums.
#[inline(always)]
fn sweep(values: &[f32x16], at_rows: [f32x4; 4], x: &[f32], y: &mut [f32]) -> [f32x4; 4] {
    assert!(x.len() == values.len() + LANES - 1 && y.len() == x.len());
    let mut sums = [f32x4::ZERO; 4];
    // Neighbouring diagonals would load vectors of y that straddle two recent stores, which stalls
    // the processor. Diagonals four apart load exactly what was stored.
    for chunk in (0..values.len()).step_by(CHUNK) {
        let end = values.len().min(chunk + CHUNK);
        for residue in 0..4 {
            let mut k = chunk + residue;
            while k < end {
                // SAFETY: k < values.len(), so by the assertion x and y reach to k + 16.
                unsafe {
                    let entries = values.as_ptr().add(k).cast::<f32x4>();
                    let (x, y) = (x.as_ptr().add(k).cast::<f32x4>(), y.as_mut_ptr().add(k).cast::<f32x4>());
                    for part in 0..4 {
                        let entry = entries.add(part).read();
                        sums[part] += entry * x.add(part).read_unaligned();
                        y.add(part).write_unaligned(y.add(part).read_unaligned() + entry * at_rows[part]);
                    }
                }
                k += 4;
            }
        }
    }
    sums
}

const CHUNK: usize = 64;
