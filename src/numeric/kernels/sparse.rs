//! The product with a sparse symmetric matrix stored as its upper half, row by row.
//!
//! x_j and y_j share one vector, so an entry and its mirror cost one load and one store together.

use wide::f64x2;

/// Where the entries of an upper half lie. Every column is below `n()`, which the product relies on.
#[derive(Debug)]
pub struct Pattern {
    starts: Vec<u32>,
    cols: Vec<u32>,
}

impl Pattern {
    /// Row `i` holds `cols[starts[i]..starts[i + 1]]`.
    ///
    /// # Panics
    /// If a column lies outside the matrix.
    pub fn new(starts: Vec<u32>, cols: Vec<u32>) -> Self {
        assert!(cols.iter().max().is_none_or(|&col| (col as usize) < starts.len() - 1));
        Self { starts, cols }
    }

    pub fn n(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn cols(&self) -> &[u32] {
        &self.cols
    }

    /// The positions of row `i`'s entries.
    #[inline(always)]
    pub fn row(&self, i: usize) -> std::ops::Range<usize> {
        self.starts[i] as usize..self.starts[i + 1] as usize
    }

    /// y = A x, summed in f64. `pairs` is working space, kept by the caller between products.
    pub fn multiply<T: Stored>(&self, values: &[T], x: &[T], y: &mut [T], pairs: &mut Vec<f64x2>) {
        pairs.clear();
        pairs.extend(x[..self.n()].iter().map(|&x| f64x2::from_array([x.into(), 0.0])));
        for start in (0..self.n()).step_by(1024) {
            self.multiply_rows(start..self.n().min(start + 1024), values, pairs, y);
        }
    }

    #[inline(never)]
    fn multiply_rows<T: Stored>(&self, rows: std::ops::Range<usize>, values: &[T], pairs: &mut [f64x2], y: &mut [T]) {
        assert!(pairs.len() == self.n());
        for i in rows {
            let [own, from_above] = pairs[i].to_array();
            let (mirror, mut sum) = (f64x2::from_array([0.0, own]), f64x2::ZERO);
            for (&col, &value) in self.cols[self.row(i)].iter().zip(&values[self.row(i)]) {
                // SAFETY: `new` checked that every column is below n, which is the length of `pairs`.
                let pair = unsafe { pairs.get_unchecked_mut(col as usize) };
                let value = f64x2::splat(value.into());
                sum += value * *pair;
                *pair += value * mirror;
            }
            y[i] = T::rounded(from_above + sum.to_array()[0]);
        }
    }
}

/// f64 for variances, f32 for sampled couplings.
pub trait Stored: Copy + Into<f64> {
    fn rounded(value: f64) -> Self;
}

impl Stored for f64 {
    fn rounded(value: f64) -> Self {
        value
    }
}

impl Stored for f32 {
    fn rounded(value: f64) -> Self {
        value as f32
    }
}
