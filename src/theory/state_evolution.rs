//! State evolution, which is also Lemma 1's iteration: q^0 = 0 and q^(l+1) = t S g(q^l).

use crate::model::classes::Classes;
use crate::numeric::means::MeanTable;
use crate::numeric::pace::breathe;

pub struct StateEvolution<'a> {
    pub classes: Classes<'a>,
    pub table: &'a MeanTable,
    pub t: f64,
    /// q^l, by class.
    pub q: Vec<f64>,
    /// q^(l-1).
    pub previous: Vec<f64>,
    resolution: f64,
    is_at_rest: bool,
}

impl<'a> StateEvolution<'a> {
    /// Starts at l = 0. It stops working once no q_i changes by more than the fraction `resolution`.
    pub fn new(classes: Classes<'a>, t: f64, table: &'a MeanTable, resolution: f64) -> Self {
        let zeros = vec![0.0; classes.count()];
        Self { classes, table, t, q: zeros.clone(), previous: zeros, resolution, is_at_rest: false }
    }

    /// Goes from l to l + 1, and says whether q moved.
    pub async fn advance(&mut self) -> bool {
        if self.is_at_rest {
            return false;
        }
        let g: Vec<f64> = self.q.iter().map(|&q| self.table.g(q)).collect();
        std::mem::swap(&mut self.q, &mut self.previous);
        self.classes.multiply(self.t, &g, &mut self.q);
        self.is_at_rest = self.q.iter().zip(&self.previous).all(|(q, last)| (q - last).abs() <= self.resolution * q);
        breathe(self.classes.cost + 10 * g.len()).await;
        true
    }
}
