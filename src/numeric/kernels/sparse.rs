//! The product with a sparse symmetric matrix stored as its upper half, row by row.
//!
//! x_j and y_j lie side by side, so an entry and its mirror cost one trip to memory together. Rows may be
//! stored in any order; with those of equal length together, the processor foresees where each ends.

use std::ops::{Add, Mul, Range};

use bytemuck::cast;
use wide::{f32x4, f64x2};

/// Where the entries of an upper half lie. Every column is below `n()`, which the product relies on.
#[derive(Debug)]
pub struct Pattern {
    /// Each row that has entries, with their number, as stored.
    stored: Vec<(u32, u32)>,
    /// The positions of each row's entries.
    rows: Vec<Range<u32>>,
    cols: Vec<u32>,
}

impl Pattern {
    /// `stored` lists rows with their lengths, in the order in which `cols` holds them.
    ///
    /// # Panics
    /// If a row or a column lies outside the matrix, or the lengths do not add up to that of `cols`.
    pub fn new(n: usize, stored: Vec<(u32, u32)>, cols: Vec<u32>) -> Self {
        assert!(cols.iter().fold(0, |top, &col| top.max(col)) < n as u32);
        let (mut rows, mut start) = (vec![0..0; n], 0);
        for &(row, length) in &stored {
            rows[row as usize] = start..start + length;
            start = start.checked_add(length).expect("fewer than 2^32 entries");
        }
        assert!(start as usize == cols.len());
        Self { stored, rows, cols }
    }

    pub fn n(&self) -> usize {
        self.rows.len()
    }

    pub fn stored(&self) -> &[(u32, u32)] {
        &self.stored
    }

    pub fn cols(&self) -> &[u32] {
        &self.cols
    }

    /// The positions of row `i`'s entries.
    #[inline(always)]
    pub fn row(&self, i: usize) -> Range<usize> {
        self.rows[i].start as usize..self.rows[i].end as usize
    }

    /// y = A x, summed in the precision of `pairs`, which is working space kept by the caller between products.
    pub fn multiply<E: Stored, T: Stored, V: Stored>(
        &self,
        values: &[E],
        x: &[V],
        y: &mut [V],
        pairs: &mut Vec<[T; 2]>,
    ) {
        pairs.clear();
        pairs.extend(x[..self.n()].iter().map(|&x| [T::rounded(x.into()), T::rounded(0.0)]));
        assert!(values.len() == self.cols.len());
        let mut start = 0;
        for rows in self.stored.chunks(1024) {
            // SAFETY: `new` checked that the lengths add up to that of `cols`, and that all sites are below n.
            start += unsafe {
                add_rows(rows, self.cols.as_ptr().add(start), values.as_ptr().add(start), pairs.as_mut_ptr())
            };
        }
        y.iter_mut().zip(pairs).for_each(|(y, pair)| *y = V::rounded(pair[1].into()));
    }
}

/// Returns the number of entries that the rows hold. Checking each row's bounds would cost a fifth of the time.
///
/// # Safety
/// `cols` and `values` must hold that many entries, and `pairs` must reach every row and column.
#[inline(never)]
unsafe fn add_rows<E: Stored, T: Stored>(
    rows: &[(u32, u32)],
    first: *const u32,
    mut values: *const E,
    pairs: *mut [T; 2],
) -> usize {
    let mut cols = first;
    // SAFETY: as the caller promises.
    unsafe {
        for &(row, length) in rows {
            let [own, earlier] = *pairs.add(row as usize);
            // The first lane serves the row and the second its mirror, so that one load and one store do for a pair.
            let mut sum = T::to_lanes([earlier, T::rounded(0.0)]);
            let own = T::to_lanes([T::rounded(0.0), own]);
            let mut add = |col: *const u32, value: *const E| {
                let pair = &mut *pairs.add(*col as usize);
                let value = T::in_each_lane(T::rounded((*value).into()));
                let lanes = T::to_lanes(*pair);
                sum = sum + value * lanes;
                *pair = T::to_pair(lanes + value * own);
            };
            for _ in 0..length / 4 {
                (0..4).for_each(|k| add(cols.add(k), values.add(k)));
                (cols, values) = (cols.add(4), values.add(4));
            }
            for _ in 0..length % 4 {
                add(cols, values);
                (cols, values) = (cols.add(1), values.add(1));
            }
            (*pairs.add(row as usize))[1] = T::to_pair(sum)[0];
        }
        cols.offset_from_unsigned(first)
    }
}

/// f64 for variances, f32 for sampled couplings.
pub trait Stored: Copy + Into<f64> {
    /// A vector, of which the first two lanes count.
    type Lanes: Copy + Add<Output = Self::Lanes> + Mul<Output = Self::Lanes>;

    fn rounded(value: f64) -> Self;
    fn in_each_lane(self) -> Self::Lanes;
    fn to_lanes(pair: [Self; 2]) -> Self::Lanes;
    fn to_pair(lanes: Self::Lanes) -> [Self; 2];
}

impl Stored for f64 {
    type Lanes = f64x2;

    fn rounded(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn in_each_lane(self) -> f64x2 {
        f64x2::splat(self)
    }

    #[inline(always)]
    fn to_lanes(pair: [Self; 2]) -> f64x2 {
        cast(pair)
    }

    #[inline(always)]
    fn to_pair(lanes: f64x2) -> [Self; 2] {
        cast(lanes)
    }
}

impl Stored for f32 {
    type Lanes = f32x4;

    fn rounded(value: f64) -> Self {
        value as f32
    }

    #[inline(always)]
    fn in_each_lane(self) -> f32x4 {
        f32x4::splat(self)
    }

    #[inline(always)]
    fn to_lanes(pair: [Self; 2]) -> f32x4 {
        cast([cast::<_, u64>(pair), 0])
    }

    #[inline(always)]
    fn to_pair(lanes: f32x4) -> [Self; 2] {
        cast(cast::<_, [u64; 2]>(lanes)[0])
    }
}
