//! A profile typed as a formula: s_ij = f(x, y)/n at x = (i + 1/2)/n and y = (j + 1/2)/n.

use super::graph::Graph;
use crate::error::{Result, refuse, typed};
use crate::model::expression::{Expression, places};
use crate::model::limits::{LARGEST_ROW_SUM, MOST_LISTED_PAIRS, check_pairs, check_sites};
use crate::model::matrix::Matrix;
use crate::numeric::pace::yield_if_due;

/// What rounding can leave of a 0, or of the difference between f(x, y) and f(y, x).
const ROUNDING: f64 = 1e-12;

/// Refuses all that can be refused without evaluating the formula.
pub fn check(n: usize, formula: &str) -> Result<Expression> {
    check_sites("n", n)?;
    check_pairs(
        "n",
        n as u64 * (n as u64 - 1) / 2,
        MOST_LISTED_PAIRS,
        "a formula is evaluated at every pair, so use at most 8192 sites",
    )?;
    Expression::parse("formula", formula, &["x", "y"])
}

pub async fn evaluate(n: usize, formula: &str) -> Result<Graph> {
    let expression = check(n, formula)?;
    let mut matrix = Matrix::empty(n);
    let places = places(n);
    for (i, &x) in places.iter().enumerate() {
        let ys = &places[i + 1..];
        let xs = vec![x; ys.len()];
        let above = expression.at(&[&xs, ys]);
        let below = expression.at(&[ys, &xs]);
        for (j, (&y, (value, mirror))) in (i + 1..).zip(ys.iter().zip(above.into_iter().zip(below))) {
            for (x, y, value) in [(x, y, value), (y, x, mirror)] {
                if !(-ROUNDING..=LARGEST_ROW_SUM).contains(&value) {
                    refuse!(
                        "formula",
                        "is {} at x = {x}, y = {y}; a variance must be from 0 to {LARGEST_ROW_SUM:e}",
                        typed(value)
                    );
                }
            }
            if (value - mirror).abs() > ROUNDING * (1.0 + value) {
                let (value, mirror) = (typed(value), typed(mirror));
                refuse!(
                    "formula",
                    "is not symmetric: it is {value} at x = {x}, y = {y}, but {mirror} with x and y swapped; use abs(x-y), x+y or x*y"
                );
            }
            if value > 0.0 {
                matrix.push(i, j, value / n as f64);
            }
        }
        yield_if_due(ys.len() * (10 + 3 * formula.len())).await;
    }
    Graph::of_variances(matrix, false).await
}
