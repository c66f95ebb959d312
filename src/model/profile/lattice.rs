//! A flat profile within a Euclidean radius on a 2-D torus. Site = row * side + column.

use std::ops::Range;

use wide::f32x16;

use super::structure::{Structure, deviation, differences};
use crate::error::{Result, refuse, typed};
use crate::model::assumptions::Census;
use crate::model::classes::Classes;
use crate::model::limits::MOST_SITES;
use crate::numeric::bisect;
use crate::numeric::kernels::LANES;
use crate::numeric::sums::running_totals;

pub struct Lattice {
    side: usize,
    /// How many columns the disc reaches to either side, k rows from its centre.
    reach: Vec<usize>,
    degree: usize,
}

fn reach(radius: f64) -> Vec<usize> {
    // The slack lets a radius typed as a square root, such as Math.sqrt(13), reach its own circle.
    let square = (radius * radius * (1.0 + 4.0 * f64::EPSILON)) as usize;
    let farthest = radius as usize;
    (0..=farthest).map(|k| (square - k * k).isqrt().min(farthest)).collect()
}

/// How many other sites lie within a radius.
pub fn degree(radius: f64) -> usize {
    let reach = reach(radius);
    2 * reach[0] + 2 * reach[1..].iter().map(|reach| 2 * reach + 1).sum::<usize>()
}

/// A radius whose [`degree`] is nearest to `k`.
pub fn radius_for(k: usize) -> f64 {
    let crossing = bisect(0.0, (k as f64).sqrt() + 1.0, &|radius| degree(radius) >= k);
    // The degree jumps where the squared radius is whole.
    let square = (crossing * crossing).round();
    let [below, above] = [square - 1.0, square].map(|square| square.max(1.0).sqrt());
    if k.abs_diff(degree(below)) < k.abs_diff(degree(above)) { below } else { above }
}

impl Lattice {
    pub fn new(side: usize, radius: f64) -> Result<Self> {
        if !(3..=MOST_SITES.isqrt()).contains(&side) {
            refuse!("side", "is {side}; use from 3 to {}, which gives {MOST_SITES} sites at most", MOST_SITES.isqrt());
        }
        let half = side as f64 / 2.0;
        if !(1.0..half).contains(&radius) {
            refuse!(
                "radius",
                "is {}, which does not fit side = {side}; use at least 1 and less than {half}",
                typed(radius)
            );
        }
        Ok(Self { side, reach: reach(radius), degree: degree(radius) })
    }

    fn around(&self, difference: usize) -> usize {
        difference.min(self.side - difference)
    }

    fn reach_across(&self, row_difference: usize) -> Option<usize> {
        self.reach.get(self.around(row_difference)).copied()
    }

    /// A range of sites as at most three rectangles of (rows, columns).
    fn rectangles(&self, sites: &Range<usize>) -> impl Iterator<Item = (Range<usize>, Range<usize>)> + use<> {
        let side = self.side;
        let top = sites.start / side;
        let left = sites.start % side;
        let bottom = sites.end / side;
        let right = sites.end % side;
        let one_row = top == bottom;
        [
            (top..top + 1, left..if one_row { right } else { side }),
            (top + 1..bottom, 0..side),
            (bottom..bottom + 1, 0..if one_row { 0 } else { right }),
        ]
        .into_iter()
        .filter(|(rows, columns)| !rows.is_empty() && !columns.is_empty())
    }

    /// Pairs from two ranges of columns that lie within `reach` of each other around the torus.
    fn close_columns(&self, a: &Range<usize>, b: &Range<usize>, reach: usize) -> i64 {
        let triangle = |k: i64| k.max(0) * (k + 1) / 2;
        let [a0, a1, b0, b1, side, reach] = [a.start, a.end, b.start, b.end, self.side, reach].map(|k| k as i64);
        let up_to =
            |d: i64| triangle(d + a1 - b0) - triangle(d + a0 - b0) - triangle(d + a1 - b1) + triangle(d + a0 - b1);
        [-side, 0, side].iter().map(|lap| up_to(lap + reach) - up_to(lap - reach - 1)).sum()
    }
}

impl Structure for Lattice {
    fn n(&self) -> usize {
        self.side * self.side
    }

    fn census(&self) -> Census {
        Census::regular(self.n(), self.degree)
    }

    /// Each row of a site's disc is a difference of two running totals along a row of the lattice.
    fn sites(&self) -> Classes<'_> {
        let side = self.side;
        let farthest = self.reach.len() - 1;
        let product = Box::new(move |v: &[f64], out: &mut [f64]| {
            out.iter_mut().zip(v).for_each(|(out, own)| *out = -own);
            for (source, line) in v.chunks(side).enumerate() {
                let wrapped = line[side - farthest..].iter().chain(line).chain(&line[..farthest]);
                let totals = running_totals(wrapped.copied());
                for offset in 0..=2 * farthest {
                    let reach = self.reach[offset.abs_diff(farthest)];
                    let target = (source + side + offset - farthest) % side;
                    let ends = totals[farthest - reach..].iter().zip(&totals[farthest + reach + 1..]);
                    out[target * side..][..side].iter_mut().zip(ends).for_each(|(out, (from, to))| *out += to - from);
                }
            }
            out.iter_mut().for_each(|out| *out /= self.degree as f64);
        });
        Classes::of_sites(self.n(), self.n() * (5 + farthest), product)
    }

    fn classes(&self, _depth: usize) -> Classes<'_> {
        Classes::stochastic(self.n())
    }

    fn variance(&self, i: usize, j: usize) -> f64 {
        let side = self.side;
        let across = self.around((i % side).abs_diff(j % side));
        let is_close = self.reach_across(j / side - i / side).is_some_and(|reach| across <= reach);
        if is_close { 1.0 / self.degree as f64 } else { 0.0 }
    }

    fn deviations(&self, t: f64, row: usize, first: usize, out: &mut [f32x16]) {
        let (size, in_one_row) =
            (deviation(t, 1.0 / self.degree as f64), |start: usize| start % self.side + LANES <= self.side);
        for (d, out) in (first..).zip(out) {
            let at = |i: usize| if i + d < self.n() && self.variance(i, i + d) > 0.0 { size } else { 0.0 };
            *out = match in_one_row(row) && in_one_row(row + d) {
                true => f32x16::splat(at(row)),
                false => f32x16::from_array(std::array::from_fn(|lane| at(row + lane))),
            };
        }
    }

    fn spans(&self, i: usize, visit: &mut dyn FnMut(Range<usize>)) {
        let (side, farthest) = (self.side, self.reach.len() - 1);
        let (row, column) = (i / side, i % side);
        for other in (row..side.min(row + farthest + 1)).chain(row + side - farthest..side) {
            let reach = self.reach[self.around(other - row)];
            let wrapped_left = 0..(column + reach + 1).saturating_sub(side);
            let straight = column.saturating_sub(reach)..side.min(column + reach + 1);
            for columns in [wrapped_left, straight, column + side - reach..side] {
                let span = (other * side + columns.start).max(i + 1)..other * side + columns.end;
                if !span.is_empty() {
                    visit(span);
                }
            }
        }
    }

    fn total(&self, rows: Range<usize>, cols: Range<usize>) -> f64 {
        let mut pairs = -(super::structure::overlap(&rows, &cols) as i64);
        for (a_rows, a_columns) in self.rectangles(&rows) {
            for (b_rows, b_columns) in self.rectangles(&cols) {
                for (d, count) in differences(&a_rows, &b_rows) {
                    if let Some(reach) = self.reach_across(d.unsigned_abs()) {
                        pairs += count as i64 * self.close_columns(&a_columns, &b_columns, reach);
                    }
                }
            }
        }
        pairs as f64 / self.degree as f64
    }
}
