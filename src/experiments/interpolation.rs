//! Guerra's interpolation (section 2.2 of the paper): couplings sqrt(u) W and fields h + sqrt(1 - u) eta,
//! with eta_i ~ N(0, q_i). Its free energy has the slope phi'(u) = D - rem(u), where
//! rem(u) = (t/4n) E sum_ij s_ij (<s_i s_j>^2 - g_j m_i^2 - g_i m_j^2 + g_i g_j).

use nalgebra::DMatrix;

use super::gibbs::Gibbs;
use crate::Result;
use crate::model::matrix::Matrix;
use crate::model::{Disorder, Model};
use crate::numeric::random::Purpose;
use crate::theory::fixed_point::FixedPoint;
use crate::truth::exact::{Exact, Plan, Want};

/// A model with all that its samples share.
pub struct Interpolation<'a> {
    pub model: &'a Model,
    pub plan: Plan,
    pub variances: Matrix,
    pub q: Vec<f64>,
    g: Vec<f64>,
    /// phi(0), the free energy of independent spins.
    pub start: f64,
    /// D.
    pub slope: f64,
}

/// What one sample has at either end: its W, by slot, and its eta.
pub struct Ends {
    pub couplings: Vec<f64>,
    pub noise: Vec<f64>,
}

pub struct Split {
    pub eigenvalues: Vec<f64>,
    /// S with its negative eigenvalues set to 0, row by row.
    pub positive_part: Vec<f64>,
}

impl<'a> Interpolation<'a> {
    /// `plan` must hold every pair that the model couples.
    pub async fn new(model: &'a Model, plan: Plan) -> Result<Self> {
        let point = FixedPoint::find(model).await?;
        Ok(Self {
            model,
            plan,
            variances: model.profile().variances().await?,
            q: point.sites.classes.at_sites(&point.q),
            g: point.sites.classes.at_sites(&point.by_class(|means| means.g).await),
            start: point.independent_spins().await,
            slope: point.interaction().await,
        })
    }

    pub async fn ends(&self, disorder: Disorder) -> Result<Ends> {
        let mut noise = disorder.key(Purpose::Fields).normals(self.model.n());
        noise.iter_mut().zip(&self.q).for_each(|(xi, q)| *xi *= q.max(0.0).sqrt());
        Ok(Ends { couplings: self.plan.couplings(self.model.sample(disorder)).await?, noise })
    }

    pub fn at(&self, ends: &Ends, u: f64) -> Gibbs<'_> {
        let field = |(i, eta): (usize, &f64)| self.model.fields().at(i) + (1.0 - u).sqrt() * eta;
        Gibbs {
            plan: &self.plan,
            pairs: &self.variances,
            couplings: ends.couplings.iter().map(|w| u.sqrt() * w).collect(),
            fields: ends.noise.iter().enumerate().map(field).collect(),
        }
    }

    /// What multiplies s_ij in the remainder.
    fn term(&self, i: usize, j: usize, correlation: f64, m: &[f64]) -> f64 {
        let g = &self.g;
        let factor = self.model.t() / (4.0 * self.model.n() as f64);
        factor * (correlation * correlation - g[j] * m[i] * m[i] - g[i] * m[j] * m[j] + g[i] * g[j])
    }

    /// One sample's share of rem(u), from its measure solved with [`Want::Pairs`].
    pub fn remainder(&self, exact: &Exact) -> f64 {
        let pair = |(i, j, s): (usize, usize, f64)| s * self.term(i, j, exact.pairs[self.plan.slot(i, j)], &exact.m);
        2.0 * self.variances.entries().map(pair).sum::<f64>()
    }

    pub fn split(&self) -> Split {
        let n = self.model.n();
        let mut dense = DMatrix::zeros(n, n);
        for (i, j, s) in self.variances.entries() {
            dense[(i, j)] = s;
            dense[(j, i)] = s;
        }
        let mut spectrum = dense.symmetric_eigen();
        let eigenvalues = spectrum.eigenvalues.as_slice().to_vec();
        spectrum.eigenvalues.apply(|value| *value = value.max(0.0));
        Split { eigenvalues, positive_part: spectrum.recompose().as_slice().to_vec() }
    }

    /// [`Self::remainder`] with a dense `matrix` in place of S. It needs the correlations of all pairs.
    pub async fn remainder_of(&self, matrix: &[f64], gibbs: &Gibbs<'_>, exact: &Exact) -> f64 {
        let m = &exact.m;
        let mut total = 0.0;
        for (i, row) in matrix.chunks(m.len()).enumerate() {
            let covariances = if self.plan.holds_every_pair() { None } else { Some(gibbs.covariances(i, m).await) };
            total += row[i] * self.term(i, i, 1.0, m);
            for j in 0..i {
                let correlation =
                    covariances.as_ref().map_or_else(|| exact.pairs[self.plan.slot(i, j)], |row| row[j] + m[i] * m[j]);
                total += 2.0 * row[j] * self.term(i, j, correlation, m);
            }
        }
        total
    }

    /// One sample's estimate of the integral of the remainder over u, which is F - F_n.
    pub async fn integral(&self, disorder: Disorder) -> Result<f64> {
        let ends = self.ends(disorder).await?;
        let nodes = if is_nearly_linear(self.model.t(), self.model.profile().assumptions().row_sum) {
            // A random u has no bias, and with its mirror image it is exact for a straight line.
            let u = disorder.key(Purpose::Fields).draws().uniform();
            [u, 1.0 - u].map(|u| Node { u, weight: 0.5 }).to_vec()
        } else {
            nodes().to_vec()
        };
        let mut integral = 0.0;
        for Node { u, weight } in nodes.into_iter().filter(|node| node.weight > 0.0) {
            integral += weight * self.remainder(&self.at(&ends, u).solve(Want::Pairs).await);
        }
        Ok(integral)
    }
}

/// Whether the remainder bends so little in u that two solves are about as sharp as the rule's eight.
pub fn is_nearly_linear(t: f64, row_sum: f64) -> bool {
    t * row_sum <= 1.5
}

pub const NODES: usize = 9;

#[derive(Clone, Copy)]
pub struct Node {
    pub u: f64,
    pub weight: f64,
}

/// From u = 0 to 1, by Gauss-Lobatto's rule in sqrt(1 - u). They crowd at u = 1, where the fields vanish and strong
/// couplings give the remainder a spike.
pub fn nodes() -> [Node; NODES] {
    /// The rule's points from 0 to 1, with their weights.
    const HALF: [(f64, f64); 5] = [
        (0.0, 0.371_519_274_376_417_2),
        (0.363_117_463_826_178_2, 0.346_428_510_973_046_3),
        (0.677_186_279_510_737_7, 0.274_538_712_500_161_7),
        (0.899_757_995_411_460_2, 0.165_495_361_560_805_5),
        (1.0, 1.0 / 36.0),
    ];
    std::array::from_fn(|k| {
        let (x, weight) = HALF[k.abs_diff(4)];
        let root = (1.0 + if k < 4 { x } else { -x }) / 2.0;
        Node { u: 1.0 - root * root, weight: weight * root }
    })
}
