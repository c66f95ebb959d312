//! The product with a symmetric f32 matrix whose upper half lies on few diagonals: a band, a ring,
//! a lattice or, with all of them, a dense matrix. Each stored entry is loaded once and used twice.

use wide::{f32x4, f32x16};

use super::LANES;

/// Diagonals that are stored together: 4 kB, which streams from memory fastest.
pub const CHUNK: usize = 64;

/// Sixteen rows from `row`, on `count` consecutive diagonals from `first`. A vector holds the entries
/// (i, i + d) of one diagonal, with 0 outside the matrix. Each [`CHUNK`] of them is in [`stored_order`].
#[derive(Clone, Copy, Debug)]
pub struct Tile {
    pub row: u32,
    pub first: u32,
    pub count: u32,
}

/// The diagonals of a chunk, as they are stored. Those four apart meet the same vectors of x and y, so they lie side
/// by side.
pub fn stored_order(count: usize) -> &'static [u8] {
    static ORDERS: [[u8; CHUNK]; CHUNK + 1] = {
        let mut orders = [[0; CHUNK]; CHUNK + 1];
        let mut count = 1;
        while count <= CHUNK {
            let mut place = 1;
            while place < count {
                let next = orders[count][place - 1] + 4;
                orders[count][place] = if (next as usize) < count { next } else { next % 4 + 1 };
                place += 1;
            }
            count += 1;
        }
        orders
    };
    &ORDERS[count][..count]
}

/// Adds the tiles' share of A x to `y`. `values` holds their vectors, one tile after another.
#[inline(never)]
pub fn add_product(tiles: &[Tile], mut values: &[f32x16], x: &[f32], y: &mut [f32]) {
    for tile in tiles {
        let (row, count) = (tile.row as usize, tile.count as usize);
        let start = row + tile.first as usize;
        let own;
        (own, values) = values.split_at(count);
        let at_rows = sixteen(&x[row..]);
        if count <= 4 && start + LANES + 3 <= y.len() {
            let (sums, mirrored) = narrow_shares(own, at_rows, &x[start..start + count + LANES - 1]);
            add_to(&mut y[start - 1..], mirrored);
            add_to(&mut y[row..], sums);
            continue;
        }
        let (near, far) = (&x[start..start + count + LANES - 1], &mut y[start..start + count + LANES - 1]);
        let (mut run, mut sums) = (own.as_ptr(), [f32x4::ZERO; 4]);
        for chunk in (0..count).step_by(CHUNK) {
            let end = count.min(chunk + CHUNK);
            for k in chunk..end.min(chunk + 4) {
                let length = (end - k).div_ceil(4);
                // SAFETY: the runs' lengths add up to `count`, which `own` holds. This one ends on a diagonal
                // below `count`, and `near` and `far` reach 16 places past any of those.
                unsafe {
                    add_run(
                        Cursor { values: run, x: near.as_ptr().add(k), y: far.as_mut_ptr().add(k), at_rows },
                        length,
                        &mut sums,
                    );
                    run = run.add(length);
                }
            }
        }
        add_to(&mut y[row..], sums);
    }
}

#[inline(always)]
fn sixteen(values: &[f32]) -> [f32x4; 4] {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&values[..LANES]))
}

#[inline(always)]
fn add_to<const N: usize>(y: &mut [f32], terms: [f32x4; N]) {
    for (y, term) in y[..4 * N].as_chunks_mut::<4>().0.iter_mut().zip(&terms) {
        *y = (f32x4::from_array(*y) + *term).to_array();
    }
}

/// For up to four diagonals: the rows' share, and the mirror entries' from one place before the first column. That one
/// is shifted into place in registers, since overlapping writes to y would each wait for the last.
#[inline(always)]
fn narrow_shares(values: &[f32x16], at_rows: [f32x4; 4], near: &[f32]) -> ([f32x4; 4], [f32x4; 5]) {
    let mut sums = [f32x4::ZERO; 4];
    let mut mirrored = [f32x4::ZERO; 5];
    for (diagonal, entries) in values.iter().enumerate().rev() {
        let entries: &[f32x4; 4] = bytemuck::cast_ref(entries);
        let x = sixteen(&near[diagonal..]);
        let mut before = [0.0; 4];
        for (group, mirrored) in mirrored.iter_mut().enumerate() {
            if group < 4 {
                sums[group] += entries[group] * x[group];
                *mirrored += entries[group] * at_rows[group];
            }
            let own = mirrored.to_array();
            *mirrored = f32x4::from_array([before[3], own[0], own[1], own[2]]);
            before = own;
        }
    }
    (sums, mirrored)
}

/// A place along a run of diagonals four apart: one diagonal, and the four columns that its first four rows meet.
/// The next four rows meet those columns on the diagonal before, and so on.
#[derive(Clone, Copy)]
struct Cursor {
    values: *const f32x16,
    x: *const f32,
    y: *mut f32,
    at_rows: [f32x4; 4],
}

impl Cursor {
    /// Handles these columns for the groups of four rows from `FIRST` to `LAST`, and moves on.
    ///
    /// # Safety
    /// Those groups' diagonals must lie in the run, and four values of x and of y must follow.
    #[inline(always)]
    unsafe fn step<const FIRST: usize, const LAST: usize>(&mut self, sums: &mut [f32x4; 4]) {
        // SAFETY: as the caller promises.
        unsafe {
            let (x, y) = (self.x.cast::<f32x4>().read_unaligned(), self.y.cast::<f32x4>());
            let mut mirrored = y.read_unaligned();
            for (group, sum) in sums.iter_mut().enumerate().take(LAST + 1).skip(FIRST) {
                let entry = self.values.wrapping_sub(group).cast::<f32x4>().add(group).read();
                *sum += entry * x;
                mirrored += entry * self.at_rows[group];
            }
            y.write_unaligned(mirrored);
            (self.values, self.x, self.y) = (self.values.wrapping_add(1), self.x.add(4), self.y.add(4));
        }
    }
}

/// Adds the rows' share to `sums` and the mirror entries' share to y, touching each vector of x and y once.
///
/// # Safety
/// `length` diagonals must follow the cursor, and x and y must reach 16 places past the last.
#[inline(always)]
unsafe fn add_run(mut at: Cursor, length: usize, sums: &mut [f32x4; 4]) {
    // SAFETY: at step s, group g is on diagonal s - g, and each step names only groups for which that is in the run.
    unsafe {
        at.step::<0, 0>(sums);
        if length == 1 {
            at.step::<1, 1>(sums);
            at.step::<2, 2>(sums);
        } else {
            at.step::<0, 1>(sums);
            if length == 2 {
                at.step::<1, 2>(sums);
            } else {
                at.step::<0, 2>(sums);
                for _ in 3..length {
                    at.step::<0, 3>(sums);
                }
                at.step::<1, 3>(sums);
            }
            at.step::<2, 3>(sums);
        }
        at.step::<3, 3>(sums);
    }
}
