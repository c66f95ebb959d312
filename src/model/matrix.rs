//! A symmetric matrix as a list of pairs: the form in which matrices enter and leave.

use super::limits::reserve;
use crate::Result;
use crate::record::record;

record! {
    /// Entry `k` is `values[k]` at (`rows[k]`, `cols[k]`) and at its mirror. Sites count from 0, the
    /// diagonal is 0, and each pair appears once. Matrices that glasslab returns have `rows < cols`
    /// and no zeros.
    #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
    pub struct Matrix {
        pub n: usize,
        /// Each is below its column.
        pub rows: Vec<u32>,
        pub cols: Vec<u32>,
        /// None is 0.
        pub values: Vec<f64>,
    }
}

impl Matrix {
    pub fn empty(n: usize) -> Self {
        Self { n, ..Self::default() }
    }

    /// Empty, with room for `pairs` entries.
    pub fn with_room(n: usize, pairs: u64) -> Result<Self> {
        Ok(Self { n, rows: reserve(pairs)?, cols: reserve(pairs)?, values: reserve(pairs)? })
    }

    pub fn from_entries(n: usize, entries: impl IntoIterator<Item = (usize, usize, f64)>) -> Self {
        let mut matrix = Self::empty(n);
        entries.into_iter().for_each(|(row, col, value)| matrix.push(row, col, value));
        matrix
    }

    #[inline(always)]
    pub fn push(&mut self, row: usize, col: usize, value: f64) {
        self.rows.push(row as u32);
        self.cols.push(col as u32);
        self.values.push(value);
    }

    pub fn clear(&mut self) {
        self.rows.clear();
        self.cols.clear();
        self.values.clear();
    }

    pub fn entries(&self) -> impl Iterator<Item = (usize, usize, f64)> + '_ {
        let places = self.rows.iter().zip(&self.cols);
        places.zip(&self.values).map(|((&row, &col), &value)| (row as usize, col as usize, value))
    }
}
