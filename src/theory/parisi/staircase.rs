//! A trial order parameter with k steps, and the starts that it offers for k + 1.

use nalgebra::DMatrix;

use super::site::masses;
use crate::numeric::sums::largest;

/// No gap is smaller, so that a group with nothing to gain from a step still has a gap with a logarithm.
pub const LEAST_GAP: f64 = 1e-13;

#[derive(Clone, Debug)]
pub struct Staircase {
    /// 0 = x_0 < x_1 < ... < x_k < 1.
    pub x: Vec<f64>,
    /// Q^r - Q^(r-1), with a row for each level and a column for each group. The first row is Q^0.
    pub gaps: DMatrix<f64>,
}

impl Staircase {
    pub fn steps(&self) -> usize {
        self.x.len() - 1
    }

    /// Q^r, laid out as the gaps are.
    pub fn overlaps(&self) -> DMatrix<f64> {
        let mut overlaps = self.gaps.clone();
        for a in 0..overlaps.ncols() {
            for r in 1..overlaps.nrows() {
                overlaps[(r, a)] += overlaps[(r - 1, a)];
            }
        }
        overlaps
    }

    /// The largest of the groups' gaps at level r.
    fn height(&self, r: usize) -> f64 {
        largest((0..self.gaps.ncols()).map(|a| self.gaps[(r, a)]))
    }

    pub fn has_distinct_levels(&self) -> bool {
        (1..self.x.len()).all(|r| self.height(r) > 1e5 * LEAST_GAP && self.x[r] > self.x[r - 1])
    }

    /// The largest fraction by which a gap changes. A gap far below the others of its level counts for less.
    pub fn size_of_move(&self, of_gaps: &[f64]) -> f64 {
        let heights: Vec<f64> = (0..self.x.len()).map(|r| self.height(r)).collect();
        let weight = |i: usize| (30.0 * self.gaps[i] / heights[i % heights.len()]).min(1.0);
        largest((0..of_gaps.len()).map(|i| of_gaps[i].abs() * weight(i)))
    }

    /// Grows each gap by a fraction of itself, and adds to each x_r from x_1.
    pub fn moved(&self, of_gaps: &[f64], of_x: &[f64]) -> Self {
        // Straight, so that gaps which trade places keep their sum, but never down to 0.
        let factor = |change: f64| if change > -0.5 { 1.0 + change } else { 0.5 * libm::exp(change.max(-4.0) + 0.5) };
        let mut moved = self.clone();
        moved.gaps.as_mut_slice().iter_mut().zip(of_gaps).for_each(|(gap, &change)| *gap *= factor(change));
        moved.x[1..].iter_mut().zip(of_x).for_each(|(x, change)| *x += change);
        moved
    }

    /// The same staircase, with step r cut into two that are nearly as one.
    pub fn split(&self, r: usize) -> Self {
        let masses = masses(&self.x);
        let width = 0.1 * masses[r - 1].min(masses[r]) * self.height(r);
        let mut x = self.x.clone();
        x[r] -= width;
        x.insert(r + 1, self.x[r] + width);
        let gap = |s: usize, a: usize| match s {
            _ if s < r => self.gaps[(s, a)],
            _ if s > r + 1 => self.gaps[(s - 1, a)],
            _ => self.gaps[(r, a)] / 2.0,
        };
        Self { gaps: table(x.len(), self.gaps.ncols(), &gap), x }
    }

    /// The same shape with one step more. It needs two steps to tell a shape.
    pub fn refined(&self) -> Self {
        let k = self.steps();
        let overlaps = self.overlaps();
        let masses = masses(&self.x);
        // An end level that holds an atom of the limiting law stays put; a light one moves out as steps are added.
        let below = 0.5 * (masses[1] / masses[0]).min(1.0);
        let above = 0.5 * (masses[k - 1] / masses[k]).min(1.0);
        let stretch = (k as f64 + below + above) / (k as f64 + 1.0 + below + above);
        let place = |r: f64| (r + below) * stretch - below;
        let mut gaps = DMatrix::zeros(k + 2, overlaps.ncols());
        for a in 0..overlaps.ncols() {
            let level = |r: usize| along(&overlaps.as_slice()[a * (k + 1)..][..=k], place(r as f64));
            gaps[(0, a)] = level(0).max(0.6 * overlaps[(0, a)]);
            (1..k + 2).for_each(|r| gaps[(r, a)] = (level(r) - level(r - 1)).max(LEAST_GAP));
        }
        let mut x = vec![0.0];
        x.extend((0..=k).map(|r| along(&self.x[1..], place(r as f64 + 0.5) - 0.5)));
        x[1] = x[1].max(0.5 * self.x[1]);
        x[k + 1] = x[k + 1].min((1.0 + self.x[k]) / 2.0);
        Self { x, gaps }
    }
}

/// `DMatrix::from_fn`, compiled once and not for each closure.
pub fn table(rows: usize, columns: usize, entry: &dyn Fn(usize, usize) -> f64) -> DMatrix<f64> {
    DMatrix::from_fn(rows, columns, entry)
}

/// Joins the values at 0, 1, 2, ... by straight lines, which go on past both ends.
fn along(values: &[f64], place: f64) -> f64 {
    let before = (place as usize).min(values.len() - 2);
    values[before] + (place - before as f64) * (values[before + 1] - values[before])
}
