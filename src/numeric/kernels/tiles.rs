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
    let (mut sums, count, grouped) = ([f32x4::ZERO; 4], values.len(), values.len() / 16 * 16);
    let (values, x, y) = (values.as_ptr(), x.as_ptr(), y.as_mut_ptr());
    // Diagonals four apart meet the same vectors of x and y. Taking only 16 at a time keeps the
    // reads nearly in order, which a matrix too large for the cache needs.
    for start in (0..grouped).step_by(16) {
        for k in start..start + 4 {
            // SAFETY: k + 12 < count, and by the assertion x and y reach 16 places past any diagonal.
            unsafe { add_group::<4>(values.add(k), at_rows, x.add(k), y.add(k), &mut sums) };
        }
    }
    for mut k in grouped..count.min(grouped + 4) {
        while k < count {
            // SAFETY: k < count, and as above.
            unsafe { add_group::<1>(values.add(k), at_rows, x.add(k), y.add(k), &mut sums) };
            k += 4;
        }
    }
    sums
}

/// Handles `COUNT` diagonals that lie four apart, touching each vector of x and y once.
///
/// # Safety
/// `values` must reach its last diagonal, 4 (COUNT - 1), and `x` and `y` 16 places past that.
#[inline(always)]
unsafe fn add_group<const COUNT: usize>(
    values: *const f32x16,
    at_rows: [f32x4; 4],
    x: *const f32,
    y: *mut f32,
    sums: &mut [f32x4; 4],
) {
    for column in 0..COUNT + 3 {
        // SAFETY: as the caller promises.
        unsafe {
            let (x, y) = (x.cast::<f32x4>().add(column).read_unaligned(), y.cast::<f32x4>().add(column));
            let mut mirrored = y.read_unaligned();
            for part in 0..4 {
                if part <= column && column - part < COUNT {
                    let entry = values.add(4 * (column - part)).cast::<f32x4>().add(part).read();
                    sums[part] += entry * x;
                    mirrored += entry * at_rows[part];
                }
            }
            y.write_unaligned(mirrored);
        }
    }
}
