//! The multi-species profile: s_ij = variances[a][b] / n for i in block a and j in block b.

use std::ops::Range;

use wide::f32x16;

use super::structure::{Structure, deviation, overlap};
use crate::error::{Result, refuse, typed};
use crate::model::assumptions::Census;
use crate::model::classes::{Arrangement, Classes};
use crate::model::limits::{LARGEST_ROW_SUM, MOST_BLOCKS, MOST_SITES};
use crate::numeric::kernels::LANES;
use crate::numeric::sums::{largest, sum};
use crate::record::words;

words! {
    /// Ready-made sizes and variances. The largest row sum of each is close to 1.
    pub enum Preset {
        TwoSpecies = "two-species" as "two species",
        Bipartite = "bipartite",
        /// Five layers, each coupled to the next.
        Deep = "deep" as "deep (layered)",
        CorePeriphery = "core-periphery",
    }
}

impl Preset {
    /// The sizes and variances for `n` sites.
    pub fn fill(self, n: usize) -> Result<(Vec<usize>, Vec<Vec<f64>>)> {
        let pair = |a: f64, b: f64, c: f64| vec![vec![a, b], vec![b, c]];
        let layer = |a: usize| (0..5).map(|b| if a.abs_diff(b) == 1 { 2.5 } else { 0.0 }).collect();
        let (percent, variances): (&[usize], _) = match self {
            Self::TwoSpecies => (&[40, 60], pair(1.75, 0.5, 0.75)),
            Self::Bipartite => (&[40, 60], pair(0.0, 1.6, 0.0)),
            Self::Deep => (&[20; 5], (0..5).map(layer).collect()),
            Self::CorePeriphery => (&[20, 80], pair(3.0, 0.5, 0.1)),
        };
        if !(percent.len()..=MOST_SITES).contains(&n) {
            refuse!("n", "is {n}; this preset needs from {} to {MOST_SITES} sites", percent.len());
        }
        let mut sizes: Vec<usize> = percent.iter().map(|share| (n * share / 100).max(1)).collect();
        sizes[percent.len() - 1] += n - sizes.iter().sum::<usize>();
        Ok((sizes, variances))
    }
}

pub struct Blocks {
    /// Block a holds the sites `bounds[a]..bounds[a + 1]`.
    bounds: Vec<usize>,
    /// Already divided by n.
    variances: Vec<Vec<f64>>,
}

impl Blocks {
    pub fn new(sizes: &[usize], variances: &[Vec<f64>]) -> Result<Self> {
        let count = sizes.len();
        if !(1..=MOST_BLOCKS).contains(&count) {
            refuse!("sizes", "lists {count} blocks; give from 1 to {MOST_BLOCKS}");
        }
        if let Some(a) = sizes.iter().position(|&size| size == 0) {
            refuse!("sizes", "has 0 at position {a}; give every block at least one site");
        }
        let n: u64 = sizes.iter().map(|&size| size as u64).sum();
        if n > MOST_SITES as u64 {
            refuse!("sizes", "add up to {n} sites; use at most {MOST_SITES}");
        }
        if variances.len() != count || variances.iter().any(|row| row.len() != count) {
            refuse!(
                "variances",
                "is not a {count} by {count} table; give one row and one column for each of the sizes"
            );
        }
        for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
            let value = variances[a][b];
            if !(0.0..=LARGEST_ROW_SUM).contains(&value) {
                refuse!(
                    "variances",
                    "has {} at [{a}][{b}]; give variances from 0 to {LARGEST_ROW_SUM:e}",
                    typed(value)
                );
            }
            if b < a && value != variances[b][a] {
                let (value, mirror) = (typed(value), typed(variances[b][a]));
                refuse!(
                    "variances",
                    "is not symmetric: [{b}][{a}] is {mirror} but [{a}][{b}] is {value}; make them equal"
                );
            }
        }
        let ends = sizes.iter().scan(0, |end, size| {
            *end += size;
            Some(*end)
        });
        Ok(Self {
            bounds: std::iter::once(0).chain(ends).collect(),
            variances: variances.iter().map(|row| row.iter().map(|value| value / n as f64).collect()).collect(),
        })
    }

    fn count(&self) -> usize {
        self.variances.len()
    }

    fn members(&self, a: usize) -> Range<usize> {
        self.bounds[a]..self.bounds[a + 1]
    }

    fn block_of(&self, site: usize) -> usize {
        self.bounds.partition_point(|&start| start <= site) - 1
    }

    fn blocks_of(&self, sites: &Range<usize>) -> Range<usize> {
        self.block_of(sites.start)..self.block_of(sites.end - 1) + 1
    }

    /// For a site of block a: each block's variance, and how many other sites that block holds.
    fn partners(&self, a: usize) -> impl Iterator<Item = (f64, usize)> {
        self.variances[a].iter().enumerate().map(move |(b, &s)| (s, self.members(b).len() - usize::from(a == b)))
    }

    fn row_sums(&self) -> Vec<f64> {
        (0..self.count()).map(|a| self.partners(a).map(|(s, count)| s * count as f64).sum()).collect()
    }
}

impl Structure for Blocks {
    fn n(&self) -> usize {
        self.bounds[self.count()]
    }

    fn blocks_variances(&self) -> Option<&[Vec<f64>]> {
        Some(&self.variances)
    }

    fn census(&self) -> Census {
        let coupled = |a| self.partners(a).filter(|&(s, count)| s > 0.0 && count > 0);
        let degrees: Vec<usize> = (0..self.count()).map(|a| coupled(a).map(|(_, count)| count).sum()).collect();
        let ends: u64 =
            degrees.iter().enumerate().map(|(a, &degree)| self.members(a).len() as u64 * degree as u64).sum();
        let row_sums = self.row_sums();
        Census {
            pairs: ends / 2,
            smallest_row_sum: row_sums.iter().copied().fold(f64::INFINITY, f64::min),
            largest_row_sum: largest(row_sums),
            largest_entry: largest((0..self.count()).flat_map(coupled).map(|(s, _)| s)),
            largest_degree: degrees.into_iter().max().unwrap_or(0),
            sum_of_squares: sum(self.count(), |a| {
                self.members(a).len() as f64 * self.partners(a).map(|(s, count)| s * s * count as f64).sum::<f64>()
            }),
        }
    }

    fn sites(&self) -> Classes<'_> {
        let product = Box::new(|v: &[f64], out: &mut [f64]| {
            let total = |own: &[f64]| sum(own.len(), |i| own[i]);
            let totals: Vec<f64> = (0..self.count()).map(|b| total(&v[self.members(b)])).collect();
            for (a, variances) in self.variances.iter().enumerate() {
                let from_others = sum(self.count(), |b| if b == a { 0.0 } else { variances[b] * totals[b] });
                self.members(a).for_each(|i| out[i] = from_others + variances[a] * (totals[a] - v[i]));
            }
        });
        Classes::of_sites(self.n(), 2 * (self.n() + self.count() * self.count()), product)
    }

    fn classes(&self, _depth: usize) -> Classes<'_> {
        let product = Box::new(|v: &[f64], out: &mut [f64]| {
            for (a, out) in out.iter_mut().enumerate() {
                *out = self.partners(a).zip(v).map(|((s, count), v)| s * count as f64 * v).sum();
            }
        });
        let sizes = (0..self.count()).map(|a| self.members(a).len() as f64).collect();
        let cost = 20 + 2 * self.count() * self.count();
        Classes {
            n: self.n(),
            arrangement: Arrangement::InOrder,
            sizes,
            row_sums: self.row_sums(),
            cost,
            product,
            rough_product: None,
            prefers_rough: false,
            spreads_rounding: false,
            line: None,
        }
    }

    fn variance(&self, i: usize, j: usize) -> f64 {
        self.variances[self.block_of(i)][self.block_of(j)]
    }

    fn common_variance(&self, row: usize, first: usize, count: usize) -> Option<f64> {
        let (a, b) = (self.block_of(row), self.block_of(row + first));
        (row + LANES <= self.bounds[a + 1] && row + first + count + LANES - 1 <= self.bounds[b + 1])
            .then(|| self.variances[a][b])
    }

    fn deviations(&self, t: f64, row: usize, first: usize, out: &mut [f32x16]) {
        for (lane, start) in (row + first..self.n().min(row + first + LANES)).enumerate() {
            let (variances, columns) =
                (&self.variances[self.block_of(row + lane)], start..self.n().min(start + out.len()));
            for b in self.blocks_of(&columns) {
                let (own, value) =
                    (self.bounds[b].max(start)..self.bounds[b + 1].min(columns.end), deviation(t, variances[b]));
                out[own.start - start..own.end - start].iter_mut().for_each(|lanes| lanes.as_mut_array()[lane] = value);
            }
        }
    }

    fn spans(&self, i: usize, visit: &mut dyn FnMut(Range<usize>)) {
        let a = self.block_of(i);
        for b in (a..self.count()).filter(|&b| self.variances[a][b] > 0.0 && i + 1 < self.bounds[b + 1]) {
            visit(self.bounds[b].max(i + 1)..self.bounds[b + 1]);
        }
    }

    fn diagonals(&self, rows: Range<usize>, visit: &mut dyn FnMut(Range<usize>)) {
        for a in self.blocks_of(&rows) {
            let (top, bottom) = (self.bounds[a].max(rows.start), self.bounds[a + 1].min(rows.end) - 1);
            self.spans(top, &mut |span| visit(span.start.saturating_sub(bottom).max(1)..span.end - top));
        }
    }

    fn total(&self, rows: Range<usize>, cols: Range<usize>) -> f64 {
        let both = rows.start.max(cols.start)..rows.end.min(cols.end);
        let mut total = 0.0;
        for a in self.blocks_of(&rows) {
            for b in self.blocks_of(&cols) {
                let entries = overlap(&rows, &self.members(a)) as f64 * overlap(&cols, &self.members(b)) as f64;
                let diagonal = if a == b { overlap(&both, &self.members(a)) } else { 0 };
                total += self.variances[a][b] * (entries - diagonal as f64);
            }
        }
        total
    }
}
