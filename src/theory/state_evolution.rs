//! State evolution, which is also Lemma 1's iteration: q^0 = 0 and q^(l+1) = t S g(q^l).

use crate::model::classes::Classes;
use crate::numeric::means::MeanTable;
use crate::numeric::pace::yield_if_due;

pub struct StateEvolution<'a> {
    pub classes: Classes<'a>,
    pub table: &'a MeanTable,
    pub t: f64,
    /// q^l, by class.
    pub q: Vec<f64>,
    /// q^(l-1).
    pub previous: Vec<f64>,
    g: Vec<f64>,
    resolution: f64,
    is_at_rest: bool,
}

impl<'a> StateEvolution<'a> {
    /// Starts at l = 0. It stops working once no q_i changes by more than the fraction `resolution`.
    pub fn new(classes: Classes<'a>, t: f64, table: &'a MeanTable, resolution: f64) -> Self {
        let zeros = vec![0.0; classes.count()];
        Self { classes, table, t, q: zeros.clone(), previous: zeros, g: Vec::new(), resolution, is_at_rest: false }
    }

    /// Goes from l to l + 1, and says whether q moved.
    pub async fn advance(&mut self) -> bool {
        if self.is_at_rest {
            return false;
        }
        std::mem::swap(&mut self.q, &mut self.previous);
        if self.g.is_empty() {
            // At q = 0 every g is the same, so the first step needs no product.
            self.g = vec![self.table.g(0.0); self.q.len()];
            self.q.iter_mut().zip(&self.classes.row_sums).for_each(|(q, sum)| *q = self.t * self.g[0] * sum);
        } else {
            self.g.iter_mut().zip(&self.previous).for_each(|(g, &q)| *g = self.table.g(q));
            self.classes.multiply(self.t, &self.g, &mut self.q);
        }
        self.is_at_rest = self.q.iter().zip(&self.previous).all(|(q, last)| (q - last).abs() <= self.resolution * q);
        yield_if_due(self.classes.cost + 10 * self.g.len()).await;
        true
    }
}
