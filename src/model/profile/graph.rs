//! A profile with no structure: its pairs, checked and sorted into the rows of an upper half.

use std::ops::Range;

use super::rows::into_rows;
use crate::error::{Result, refuse, typed};
use crate::model::assumptions::Census;
use crate::model::classes::{Arrangement, Classes};
use crate::model::limits::{LARGEST_ROW_SUM, MOST_LISTED_PAIRS, check_pairs, check_sites};
use crate::model::line::Line;
use crate::model::matrix::Matrix;
use crate::numeric::kernels::sparse::Pattern;
use crate::numeric::sums::{dot, largest};

/// With this many sites, a product's vectors outgrow the cache, and halving them saves a third of its time.
const FEWEST_SITES_FOR_F32: usize = 1 << 15;
/// A longer sum in f32 could lose too much of the stability number's tolerance.
const LARGEST_DEGREE_FOR_F32: usize = 100;

/// How to take given couplings.
#[derive(Clone, Debug, Default)]
pub struct Given {
    /// Scales them so that the largest row sum of their squares is 1.
    pub normalise: bool,
    /// Changes every sign, as for a max-cut instance.
    pub flip: bool,
    /// One for each site, or none. They are scaled and flipped with the couplings.
    pub local_fields: Vec<f64>,
}

pub struct Graph {
    pub pattern: Pattern,
    pub variances: Vec<f64>,
    /// The couplings at t = 1, if they are fixed instead of random.
    pub given: Option<Vec<f64>>,
    pub local_fields: Vec<f64>,
    pub divisor: f64,
    row_sums: Vec<f64>,
    largest_degree: usize,
}

impl Graph {
    pub async fn of_variances(matrix: Matrix, normalise: bool) -> Result<Self> {
        check_entries(&matrix, 0.0, "a variance is finite and never negative; give signed values as couplings")?;
        let (pattern, mut variances) = into_rows(matrix).await?;
        let divisor =
            if normalise { normalise_by(&mut variances, |values| largest(row_sums(&pattern, values))) } else { 1.0 };
        Ok(Self { divisor, ..Self::new(pattern, variances, None)? })
    }

    pub async fn of_couplings(matrix: Matrix, Given { normalise, flip, mut local_fields }: Given) -> Result<Self> {
        check_entries(&matrix, f64::MIN, "give a finite number")?;
        let (pattern, mut couplings) = into_rows(matrix).await?;
        let squares = |values: &[f64]| values.iter().map(|value| value * value).collect::<Vec<f64>>();
        let divisor = if normalise {
            normalise_by(&mut couplings, |values| largest(row_sums(&pattern, &squares(values))).sqrt())
        } else {
            1.0
        };
        divide_by(divisor, &mut local_fields);
        if flip {
            couplings.iter_mut().chain(&mut local_fields).for_each(|value| *value = -*value);
        }
        if ![0, pattern.n()].contains(&local_fields.len())
            || !local_fields.iter().all(|field| field * field <= LARGEST_ROW_SUM)
        {
            refuse!(
                "diagonal",
                "is not one finite number for each site, with a square below {LARGEST_ROW_SUM:e}; mend it, or leave localFields off"
            );
        }
        Ok(Self { local_fields, divisor, ..Self::new(pattern, squares(&couplings), Some(couplings))? })
    }

    fn new(pattern: Pattern, variances: Vec<f64>, given: Option<Vec<f64>>) -> Result<Self> {
        let row_sums = row_sums(&pattern, &variances);
        if let Some(i) = row_sums.iter().position(|sum| !(0.0..=LARGEST_ROW_SUM).contains(sum)) {
            refuse!(
                "values",
                "give row {i} of S a sum past the limit of {LARGEST_ROW_SUM:e}; set normalise, or scale the values down"
            );
        }
        let mut degrees: Vec<u32> = (0..pattern.n()).map(|i| pattern.row(i).len() as u32).collect();
        for &col in pattern.cols() {
            degrees[col as usize] += 1;
        }
        let largest_degree = degrees.into_iter().max().unwrap_or(0) as usize;
        Ok(Self { pattern, variances, given, local_fields: Vec::new(), divisor: 1.0, row_sums, largest_degree })
    }

    pub fn census(&self) -> Census {
        Census {
            pairs: self.variances.len() as u64,
            smallest_row_sum: self.row_sums.iter().copied().fold(f64::INFINITY, f64::min),
            largest_row_sum: largest(self.row_sums.iter().copied()),
            largest_entry: largest(self.variances.iter().copied()),
            largest_degree: self.largest_degree,
            sum_of_squares: 2.0 * dot([&self.variances, &self.variances]),
        }
    }

    pub fn classes(&self) -> Classes<'_> {
        let (n, mut pairs) = (self.pattern.n(), Vec::<[f64; 2]>::new());
        let (mut rounded, mut rounded_pairs) = (Vec::new(), Vec::<[f32; 2]>::new());
        Classes {
            n,
            arrangement: Arrangement::InOrder,
            sizes: vec![1.0; n],
            row_sums: self.row_sums.clone(),
            cost: self.variances.len() + 5 * n,
            product: Box::new(move |v, out| self.pattern.multiply(&self.variances, v, out, &mut pairs)),
            prefers_rough: n >= FEWEST_SITES_FOR_F32 && self.largest_degree <= LARGEST_DEGREE_FOR_F32,
            spreads_rounding: false,
            line: Line::of_graph(&self.pattern, &self.variances),
            rough_product: Some(Box::new(move |v, out| {
                if rounded.is_empty() {
                    rounded.extend(self.variances.iter().map(|&s| s as f32));
                }
                self.pattern.multiply(&rounded, v, out, &mut rounded_pairs);
            })),
        }
    }

    /// Appends row `i` of `values`, which follow the pattern, as far as it lies in `cols`.
    pub fn append_row(&self, values: &[f64], i: usize, cols: Range<usize>, out: &mut Matrix) {
        for k in self.pattern.row(i) {
            let j = self.pattern.cols()[k] as usize;
            if cols.contains(&j) {
                out.push(i, j, values[k]);
            }
        }
    }
}

/// Divides the values so that their `norm` is 1, and returns the divisor.
fn normalise_by(values: &mut [f64], norm: impl Fn(&[f64]) -> f64) -> f64 {
    if values.is_empty() {
        return 1.0;
    }
    // By the largest entry first, so that the norm cannot overflow.
    let top = largest(values.iter().map(|value| value.abs()));
    divide_by(top, values);
    let rest = norm(values);
    divide_by(rest, values);
    top * rest
}

fn divide_by(scale: f64, values: &mut [f64]) {
    values.iter_mut().for_each(|value| *value /= scale);
}

fn row_sums(pattern: &Pattern, values: &[f64]) -> Vec<f64> {
    let mut sums = vec![0.0; pattern.n()];
    pattern.multiply(values, &vec![1.0; pattern.n()], &mut sums, &mut Vec::<[f64; 2]>::new());
    sums
}

/// Refuses lists of unequal or excessive length.
pub fn check_lengths(n: usize, rows: usize, cols: usize, values: usize) -> Result<()> {
    check_sites("n", n)?;
    if rows != values || cols != values {
        refuse!("values", "has {values} entries, rows {rows} and cols {cols}; give all three the same length");
    }
    check_pairs("values", values as u64, MOST_LISTED_PAIRS, "use a sparser matrix or a structured profile")
}

fn check_entries(matrix: &Matrix, lowest: f64, remedy: &str) -> Result<()> {
    let n = matrix.n;
    check_lengths(n, matrix.rows.len(), matrix.cols.len(), matrix.values.len())?;
    let is_valid = |(i, j, value)| i < n && j < n && i != j && (lowest..=f64::MAX).contains(&value);
    let Some(k) = matrix.entries().position(|entry| !is_valid(entry)) else { return Ok(()) };
    let (i, j) = (matrix.rows[k] as usize, matrix.cols[k] as usize);
    if let Some((field, site)) = [("rows", i), ("cols", j)].into_iter().find(|&(_, site)| site >= n) {
        refuse!(field, "has {site} at position {k}; with n = {n}, sites run from 0 to {}", n - 1);
    }
    if i == j {
        refuse!("rows", "and cols are both {i} at position {k}; leave out the diagonal");
    }
    refuse!("values", "has {} at position {k}, the pair ({i}, {j}); {remedy}", typed(matrix.values[k]));
}
