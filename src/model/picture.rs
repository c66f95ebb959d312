//! A square window of S or W, reduced to a small grid of block means. Sampling single entries
//! instead would miss a narrow band or a sparse graph altogether.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Sample;
use super::limits::{MOST_STRUCTURED_PAIRS, check_pairs};
use super::matrix::Matrix;
use super::profile::{Entries, Profile};
use crate::Result;
use crate::numeric::pace::yield_if_due;

/// `span` rows from `row` and `span` columns from `column`, in cells of `cell` x `cell` entries.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub row: usize,
    pub column: usize,
    pub span: usize,
    pub cell: usize,
}

impl Window {
    /// The nearest window that fits in `n` sites, with at most `most_cells` cells a side.
    pub fn fitted(n: usize, row: usize, column: usize, span: usize, most_cells: usize) -> Self {
        let span = span.clamp(1, n);
        Self { row: row.min(n - span), column: column.min(n - span), span, cell: span.div_ceil(most_cells) }
    }

    /// Cells a side. The last may be smaller than the others.
    pub fn cells(&self) -> usize {
        self.span.div_ceil(self.cell)
    }

    fn rows(&self) -> Range<usize> {
        self.row..self.row + self.span
    }

    fn cols(&self) -> Range<usize> {
        self.column..self.column + self.span
    }

    fn part(&self, start: usize, k: usize) -> Range<usize> {
        start + k * self.cell..start + self.span.min((k + 1) * self.cell)
    }

    /// Adds entries of the upper half, or with `mirrored` their mirror images, to their cells.
    fn add(&self, batch: &Matrix, mirrored: bool, totals: &mut [f64]) {
        let cells = self.cells();
        for (i, j, value) in batch.entries() {
            let (i, j) = if mirrored { (j, i) } else { (i, j) };
            totals[(i - self.row) / self.cell * cells + (j - self.column) / self.cell] += value;
        }
    }

    /// The parts of the upper half that the window shows directly and in the mirror.
    fn halves(&self) -> [(bool, Range<usize>, Range<usize>); 2] {
        [(false, self.rows(), self.cols()), (true, self.cols(), self.rows())]
    }

    fn means(&self, totals: Vec<f64>) -> Vec<f64> {
        let (cells, size) = (self.cells(), |k: usize| self.part(0, k).len() as f64);
        totals.into_iter().enumerate().map(|(k, total)| total / (size(k / cells) * size(k % cells))).collect()
    }

    /// The mean of S in each cell, row by row.
    pub async fn of_variances(&self, profile: &Profile) -> Result<Vec<f64>> {
        let mut totals = vec![0.0; self.cells() * self.cells()];
        match profile.entries().await? {
            Entries::Structured(structure) => {
                let mut known = FxHashMap::default();
                for (a, line) in totals.chunks_mut(self.cells()).enumerate() {
                    for (b, total) in line.iter_mut().enumerate() {
                        let (rows, cols) = (self.part(self.row, a), self.part(self.column, b));
                        let shape = (b.wrapping_sub(a), rows.len(), cols.len());
                        *total = match structure.is_toeplitz() {
                            true => *known.entry(shape).or_insert_with(|| structure.total(rows, cols)),
                            false => structure.total(rows, cols),
                        };
                    }
                    yield_if_due(100 * self.cells() + 20 * self.cell).await;
                }
            }
            listed => {
                let mut row = Matrix::default();
                for (mirrored, rows, cols) in self.halves() {
                    for i in rows {
                        row.clear();
                        listed.append_row(i, cols.clone(), &mut row);
                        self.add(&row, mirrored, &mut totals);
                        yield_if_due(20 + 10 * row.values.len()).await;
                    }
                }
            }
        }
        Ok(self.means(totals))
    }

    /// The mean of W in each cell, row by row. Only the entries in sight are drawn.
    pub async fn of_couplings(&self, sample: Sample<'_>) -> Result<Vec<f64>> {
        let profile = sample.model.profile();
        let in_sight = self.span as u64 * self.span.min(profile.assumptions().largest_degree) as u64;
        check_pairs("span", (in_sight / 2).min(profile.pairs()), MOST_STRUCTURED_PAIRS, "zoom in, or show S")?;
        let mut totals = vec![0.0; self.cells() * self.cells()];
        for (mirrored, rows, cols) in self.halves() {
            sample.visit(rows, cols, &mut |batch| self.add(batch, mirrored, &mut totals)).await?;
        }
        Ok(self.means(totals))
    }
}
