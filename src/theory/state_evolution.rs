//! State evolution, which is also Lemma 1's iteration: q^0 = 0 and q^(l+1) = t S g(q^l). With a signal, the pulls
//! follow along.

use super::fixed_point::FixedPoint;
use super::mean_field::MeanField;
use crate::numeric::gaussian::Means;
use crate::numeric::pace::yield_if_due;
use crate::numeric::sums::largest;

pub struct StateEvolution<'a> {
    pub sites: MeanField<'a>,
    /// q^l, by class.
    pub q: Vec<f64>,
    /// q^(l-1).
    pub previous: Vec<f64>,
    g: Vec<f64>,
    resolution: f64,
    is_at_rest: bool,
    /// Whether each step multiplies only the change in g, whose product needs fewer digits.
    goes_by_changes: bool,
}

impl<'a> StateEvolution<'a> {
    /// Starts at l = 0. It stops working once no q_i changes by more than the fraction `resolution`.
    pub fn new(sites: MeanField<'a>, resolution: f64) -> Self {
        let zeros = vec![0.0; sites.classes.count()];
        let goes_by_changes = resolution > 0.0 && sites.classes.prefers_rough && sites.fields.even().is_some();
        Self { sites, q: zeros.clone(), previous: zeros, g: Vec::new(), resolution, is_at_rest: false, goes_by_changes }
    }

    /// Starts at the fixed point, and so stays there.
    pub fn at(FixedPoint { sites, q, .. }: FixedPoint<'a>, resolution: f64) -> Self {
        Self { g: vec![0.0; q.len()], q, goes_by_changes: false, ..Self::new(sites, resolution) }
    }

    /// Goes from l to l + 1, and says whether q moved.
    pub async fn advance(&mut self) -> bool {
        if self.is_at_rest {
            return false;
        }
        std::mem::swap(&mut self.q, &mut self.previous);
        let MeanField { classes, t, fields } = &mut self.sites;
        let is_first = self.g.is_empty();
        self.g.resize(self.q.len(), 0.0);
        if is_first && fields.even().is_some() {
            // At q = 0 every g is the same, so the first step needs no product.
            let g = fields.means(0, 0.0).g;
            self.q.iter_mut().zip(&classes.row_sums).for_each(|(q, sum)| *q = *t * g * sum);
            self.g.fill(g);
        } else if self.goes_by_changes {
            let mut changes = self.g.clone();
            fields.visit_means(&self.previous, |a, means| self.g[a] = means.g).await;
            changes.iter_mut().zip(&self.g).for_each(|(change, g)| *change = g - *change);
            // A weak field's changes would underflow in f32.
            let unit = largest(changes.iter().map(|change| change.abs())).max(f64::MIN_POSITIVE);
            changes.iter_mut().for_each(|change| *change /= unit);
            classes.multiply_quickly(&changes, &mut self.q);
            self.q.iter_mut().zip(&self.previous).for_each(|(q, last)| *q = last + *t * unit * *q);
        } else {
            let mut spins = Vec::with_capacity(fields.pulls().len());
            let has_pulls = !fields.pulls().is_empty();
            let keep = |a: usize, means: Means| {
                self.g[a] = means.g;
                if has_pulls {
                    spins.push(means.spin);
                }
            };
            fields.visit_means(&self.previous, keep).await;
            classes.multiply(*t, &self.g, &mut self.q);
            fields.pulls_mut().into_iter().for_each(|(mean, pulls)| classes.multiply(mean, &spins, pulls));
        }
        self.is_at_rest = fields.pulls().is_empty()
            && self.q.iter().zip(&self.previous).all(|(q, last)| (q - last).abs() <= self.resolution * q);
        yield_if_due(classes.cost).await;
        true
    }
}
