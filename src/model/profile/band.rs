//! The banded Toeplitz profile of Corollary 4, s_ij = psi(|i - j|), and its closure into a ring.

use std::ops::Range;

use wide::f32x16;

use super::structure::{Structure, deviation, differences};
use crate::error::{Result, refuse};
use crate::model::assumptions::Census;
use crate::model::classes::{Arrangement, Classes};
use crate::model::limits::check_sites;
use crate::model::line::Line;
use crate::numeric::convolution::Convolution;
use crate::numeric::kernels::LANES;
use crate::numeric::sums::{running_totals, sum};
use crate::record::words;

words! {
    /// How psi(d) falls over d = 1..w. It always sums to 1/2.
    pub enum Shape {
        Flat = "flat",
        /// w + 1 - d
        Triangle = "triangle",
        /// exp(-3d/w)
        Exponential = "exponential",
        /// 1/d
        Power = "power" as "power law",
    }
}

/// The ends of a band of fewer cells weigh too much to be blurred.
const FEWEST_CELLS: usize = 3072;

pub struct Band {
    n: usize,
    ring: bool,
    /// `psi[d - 1]` is the variance at distance d.
    psi: Vec<f64>,
    /// `reached[d]` is psi(1) + ... + psi(d).
    reached: Vec<f64>,
}

impl Band {
    pub fn check(n: usize, w: usize, ring: bool) -> Result<()> {
        check_sites("n", n)?;
        let (widest, name) = if ring { ((n - 1) / 2, "a ring") } else { (n - 1, "an open band") };
        if widest == 0 {
            refuse!("n", "is {n}, too few sites for {name} of any halfWidth; use at least {}", 2 + usize::from(ring));
        }
        if !(1..=widest).contains(&w) {
            refuse!(
                "halfWidth",
                "is {w}, which does not fit {name} of n = {n} sites; use from 1 to {widest}, or raise n"
            );
        }
        Ok(())
    }

    pub fn pairs(n: usize, w: usize, ring: bool) -> u64 {
        let (n, w) = (n as u64, w as u64);
        n * w - if ring { 0 } else { w * (w + 1) / 2 }
    }

    pub fn new(n: usize, w: usize, shape: Shape, ring: bool) -> Result<Self> {
        Self::check(n, w, ring)?;
        let weight = |d: f64| match shape {
            Shape::Flat => 1.0,
            Shape::Triangle => w as f64 + 1.0 - d,
            Shape::Exponential => libm::exp(-3.0 * d / w as f64),
            Shape::Power => 1.0 / d,
        };
        let mut psi: Vec<f64> = (1..=w).map(|d| weight(d as f64)).collect();
        let mut reached = running_totals(psi.iter().copied());
        let both_sides = 2.0 * reached[w];
        psi.iter_mut().chain(&mut reached).for_each(|value| *value /= both_sides);
        Ok(Self { n, ring, psi, reached })
    }

    fn at_difference(&self, d: usize) -> f64 {
        let distance = if self.ring { d.min(self.n - d) } else { d };
        self.psi.get(distance.wrapping_sub(1)).copied().unwrap_or(0.0)
    }

    fn within(&self, distance: usize) -> f64 {
        self.reached[distance.min(self.psi.len())]
    }

    fn open_row_sum(&self, i: usize) -> f64 {
        self.within(i) + self.within(self.n - 1 - i)
    }

    /// The first `edge` sites, each with its mirror image, and then the middle as one class.
    fn open_classes(&self, edge: usize) -> Classes<'static> {
        let (n, w) = (self.n, self.psi.len());
        let middle = n - 2 * edge;
        let into_middle: Vec<f64> = (0..edge)
            .map(|a| (self.within(n - 1 - edge - a) - self.within(edge - 1 - a)) * 2.0 / middle as f64)
            .collect();
        let inside_middle = 2.0 * sum(w.min(middle), |k| self.psi[k] * (middle - 1 - k) as f64) / middle as f64;
        let middle_row = move |v: &[f64]| sum(edge, |a| into_middle[a] * v[a]) + inside_middle * v[edge];

        let mut row_sums: Vec<f64> = (0..edge).map(|a| self.open_row_sum(a)).collect();
        row_sums.push(middle_row(&vec![1.0; edge + 1]));
        let convolution = Convolution::new(&self.psi, edge);
        let mut line = vec![0.0; edge + 2 * w];
        let product = Box::new(move |v: &[f64], out: &mut [f64]| {
            for (j, value) in line[w..].iter_mut().take(n).enumerate() {
                *value = v[j.min(n - 1 - j).min(edge)];
            }
            convolution.apply(&line, &mut out[..edge]);
            out[edge] = middle_row(v);
        });
        let mut sizes = vec![2.0; edge];
        sizes.push(middle as f64);
        Classes {
            n,
            arrangement: Arrangement::Mirrored,
            sizes,
            row_sums,
            cost: (edge + w) * w.min(100) / 3 + 50,
            product,
            rough_product: None,
            prefers_rough: false,
            spreads_rounding: false,
            line: Line::of_band(&self.psi, edge),
        }
    }
}

/// A product with S of so few terms is not worth making coarse.
const SMALL_PRODUCT: usize = 200_000;

impl Band {
    /// The band of its means over `count` cells of consecutive sites, and the weight within one cell.
    fn over_cells(&self, cell: usize, count: usize) -> (Self, f64) {
        let between = |apart: usize| {
            let weight = |shift: usize| cell.abs_diff(shift.abs_diff(cell)) as f64 / cell as f64;
            sum(2 * cell, |shift| weight(shift) * self.at_difference((apart * cell + shift).abs_diff(cell)))
        };
        let psi: Vec<f64> = (1..=self.psi.len().div_ceil(cell)).map(between).collect();
        (Self { n: count, ring: self.ring, reached: running_totals(psi.iter().copied()), psi }, between(0))
    }

    /// [`Structure::sites`], which may outlive the band.
    fn own_sites(&self) -> Classes<'static> {
        let Self { n, ring, .. } = *self;
        let w = self.psi.len();
        let convolution = Convolution::new(&self.psi, n);
        let mut line = vec![0.0; n + 2 * w];
        let product = Box::new(move |v: &[f64], out: &mut [f64]| {
            line[w..w + n].copy_from_slice(v);
            if ring {
                line[..w].copy_from_slice(&v[n - w..]);
                line[w + n..].copy_from_slice(&v[..w]);
            }
            convolution.apply(&line, out);
        });
        Classes { line: Line::of_band(&self.psi, n), ..Classes::of_sites(n, n * w.min(100) / 3 + 50, product) }
    }
}

fn with_diagonal(mut classes: Classes<'_>, weight: f64) -> Classes<'_> {
    let mut across = classes.product;
    classes.product = Box::new(move |v, out| {
        across(v, out);
        out.iter_mut().zip(v).for_each(|(out, v)| *out += weight * v);
    });
    classes.row_sums.iter_mut().for_each(|sum| *sum += weight);
    classes
}

impl Structure for Band {
    fn n(&self) -> usize {
        self.n
    }

    fn census(&self) -> Census {
        let (n, w) = (self.n, self.psi.len());
        let pairs_at = |distance: usize| if self.ring { n } else { n - distance } as f64;
        Census {
            pairs: Self::pairs(n, w, self.ring),
            // psi never rises, so an open band's row sums rise towards the middle.
            smallest_row_sum: if self.ring { 1.0 } else { self.open_row_sum(0) },
            largest_row_sum: if self.ring { 1.0 } else { self.open_row_sum(n / 2) },
            largest_entry: self.psi[0],
            largest_degree: (2 * w).min(n - 1),
            sum_of_squares: 2.0 * sum(w, |k| pairs_at(k + 1) * self.psi[k] * self.psi[k]),
        }
    }

    fn sites(&self) -> Classes<'_> {
        self.own_sites()
    }

    fn coarse_sites(&self) -> Option<(Classes<'_>, usize)> {
        // A quarter of the half-width blurs S far less than one sample's W^2 strays from it.
        let cell = 1 << (self.psi.len() / 4).max(1).ilog2();
        if cell < 2 || self.n * self.psi.len() <= SMALL_PRODUCT {
            return None;
        }
        let (coarse, within) = self.over_cells(cell, self.n.div_ceil(cell));
        Some((with_diagonal(coarse.own_sites(), within), cell))
    }

    fn classes(&self, depth: usize) -> Classes<'_> {
        if self.ring {
            return Classes::stochastic(self.n);
        }
        self.open_classes(depth.saturating_mul(self.psi.len()).min((self.n - 1) / 2))
    }

    fn cells(&self, depth: usize, per_half_width: usize) -> Option<(Classes<'_>, usize)> {
        let (n, w) = (self.n, self.psi.len());
        if self.ring || w < 2 * per_half_width || n / w < FEWEST_CELLS / per_half_width {
            return None;
        }
        let cell = w.div_ceil(per_half_width);
        let (coarse, within) = self.over_cells(cell, (n + cell / 2) / cell);
        let classes =
            with_diagonal(coarse.open_classes(depth.saturating_mul(coarse.psi.len()).min((coarse.n - 1) / 2)), within);
        Some((classes, cell))
    }

    fn variance(&self, i: usize, j: usize) -> f64 {
        self.at_difference(j - i)
    }

    fn deviations(&self, t: f64, _row: usize, first: usize, out: &mut [f32x16]) {
        (first..).zip(out).for_each(|(d, out)| *out = f32x16::splat(deviation(t, self.at_difference(d))));
    }

    fn common_variance(&self, row: usize, first: usize, count: usize) -> Option<f64> {
        let last = first + count - 1;
        // psi never rises, so it is level between two equal values.
        let is_level = last <= self.psi.len() && self.psi[first - 1] == self.psi[last - 1];
        (is_level && row + LANES + last <= self.n).then(|| self.psi[first - 1])
    }

    fn spans(&self, i: usize, visit: &mut dyn FnMut(Range<usize>)) {
        let (n, w) = (self.n, self.psi.len());
        if i + 1 < n {
            visit(i + 1..n.min(i + w + 1));
        }
        if self.ring && i < w {
            visit(i + n - w..n);
        }
    }

    fn diagonals(&self, rows: Range<usize>, visit: &mut dyn FnMut(Range<usize>)) {
        // The first row is on every diagonal that a later one is on.
        self.spans(rows.start, &mut |span| visit(span.start - rows.start..span.end - rows.start));
    }

    fn total(&self, rows: Range<usize>, cols: Range<usize>) -> f64 {
        differences(&rows, &cols).map(|(d, count)| count as f64 * self.at_difference(d.unsigned_abs())).sum()
    }

    fn is_toeplitz(&self) -> bool {
        true
    }
}
