//! What a profile given by a rule can answer without ever being expanded.

use std::ops::Range;

use wide::f32x16;

use crate::model::assumptions::Census;
use crate::model::classes::Classes;

pub trait Structure {
    fn n(&self) -> usize;

    fn census(&self) -> Census;

    /// See [`super::Profile::classes`].
    fn classes(&self, depth: usize) -> Classes<'_>;

    /// Every site as a class of its own, for fields that tell alike sites apart.
    fn sites(&self) -> Classes<'_>;

    /// For a long, wide band: the [`Self::classes`] of its mean over cells of consecutive sites, and their length.
    /// Its top eigenvalue takes hundreds of products, on vectors that hardly vary within a cell.
    fn cells(&self, _depth: usize, _per_half_width: usize) -> Option<(Classes<'_>, usize)> {
        None
    }

    /// For a long band: a cheap likeness of [`Self::sites`] on cells of consecutive sites, and their length.
    fn coarse_sites(&self) -> Option<(Classes<'_>, usize)> {
        None
    }

    /// s_ij, for i < j < n.
    fn variance(&self, i: usize, j: usize) -> f64;

    /// Writes to `out[k]` the [`deviation`] of W_(i, i + first + k), for the 16 sites i from `row`. Lanes
    /// that fall outside the matrix may hold anything.
    fn deviations(&self, t: f64, row: usize, first: usize, out: &mut [f32x16]);

    /// The variance of all those entries, on `count` diagonals, if they lie inside the matrix and plainly share one.
    fn common_variance(&self, _row: usize, _first: usize, _count: usize) -> Option<f64> {
        None
    }

    /// Visits the disjoint ranges of j > i on which s_ij > 0.
    fn spans(&self, i: usize, visit: &mut dyn FnMut(Range<usize>));

    /// Visits ranges of j - i, which may overlap, that cover the entries of `rows` above the diagonal.
    fn diagonals(&self, rows: Range<usize>, visit: &mut dyn FnMut(Range<usize>)) {
        for i in rows {
            self.spans(i, &mut |span| visit(span.start - i..span.end - i));
        }
    }

    /// The sum of s_ij over a rectangle.
    fn total(&self, rows: Range<usize>, cols: Range<usize>) -> f64;

    /// For blocks, s_ij between each two of them.
    fn blocks_variances(&self) -> Option<&[Vec<f64>]> {
        None
    }

    /// Whether s_ij depends on j - i alone.
    fn is_toeplitz(&self) -> bool {
        false
    }
}

/// sqrt(t s), rounded as every sample has it.
#[inline]
pub fn deviation(t: f64, variance: f64) -> f32 {
    (t * variance).sqrt() as f32
}

/// The number of places that two ranges share.
pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> usize {
    a.end.min(b.end).saturating_sub(a.start.max(b.start))
}

/// Each difference j - i of a rectangle, with the number of its entries that have it.
pub fn differences(rows: &Range<usize>, cols: &Range<usize>) -> impl Iterator<Item = (isize, usize)> + use<> {
    let lowest = cols.start as isize - (rows.end as isize - 1);
    let (count, most) = (rows.len() + cols.len() - 1, rows.len().min(cols.len()));
    (0..count).map(move |k| (lowest + k as isize, most.min(k + 1).min(count - k)))
}
