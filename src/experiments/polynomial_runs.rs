//! AMP with a polynomial in place of Tanh: its averages over sites (Proposition 13), and whether it blows up.

use serde::{Deserialize, Serialize};

use super::average::Experiment;
use crate::Result;
use crate::model::cost::Cost;
use crate::model::neighbours::Neighbours;
use crate::model::{Disorder, ModelRecipe};
use crate::numeric::pace::yield_if_due;
use crate::proof::polynomial::Polynomial;
use crate::proof::precise::{Activation, iterates};
use crate::proof::self_avoiding::{PATH_COST, Paths};

pub const ITERATIONS: usize = 10;
/// A run has blown up if its last iterate passes this at some site.
const BLOWN_UP: f64 = 1000.0;
/// Self-avoiding paths are costly, so they start from this many sites only.
const ROOTS: usize = 100;

/// The model has one h.
#[derive(Serialize)]
pub struct PolynomialRuns {
    pub model: ModelRecipe,
    pub degree: usize,
    pub fit_width: f64,
    /// How deep the self-avoiding paths go, if at all.
    pub path_depth: usize,
}

#[derive(Serialize, Deserialize)]
pub struct PolynomialRun {
    pub has_blown_up: bool,
    /// At steps 1, 2, ...
    pub by_amp: Vec<SiteMeans>,
    pub by_paths: Vec<SiteMeans>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SiteMeans {
    pub square: f64,
    pub size: f64,
}

impl SiteMeans {
    fn of(x: &[f64]) -> Self {
        let mean = |of: fn(&f64) -> f64| x.iter().map(of).sum::<f64>() / x.len() as f64;
        Self { square: mean(|x| x * x), size: mean(|x| x.abs()) }
    }
}

impl Experiment for PolynomialRuns {
    type Row = PolynomialRun;

    fn cost(&self) -> Cost {
        let size = self.model.size();
        Cost::of_nanoseconds(ITERATIONS as f64 * (10.0 * size.pairs as f64 + 40.0 * size.n as f64))
    }

    async fn rows(&self, draws: &[Disorder]) -> Result<Vec<PolynomialRun>> {
        let model = self.model.shared().await?;
        let polynomial = Polynomial::fit(self.model.h, self.degree, self.fit_width);
        let mut rows = Vec::new();
        for &disorder in draws {
            let couplings = Neighbours::of_sample(model.sample(disorder)).await?;
            let fields = iterates(&model, &couplings, Activation::Polynomial(&polynomial), ITERATIONS).await?;
            let mut paths = Paths::new(&couplings, self.model.h, &polynomial, &[]);
            let mut by_paths = Vec::new();
            for depth in 1..=self.path_depth {
                let at_roots = (0..ROOTS).map(|root| paths.fields(root * model.n() / ROOTS, depth).x_check);
                by_paths.push(SiteMeans::of(&at_roots.collect::<Vec<f64>>()));
                yield_if_due(ROOTS * couplings.row(0).len() * PATH_COST).await;
            }
            rows.push(PolynomialRun {
                has_blown_up: !fields[ITERATIONS - 1].iter().all(|z| z.abs() <= BLOWN_UP),
                by_amp: fields.iter().map(|x| SiteMeans::of(x)).collect(),
                by_paths,
            });
        }
        Ok(rows)
    }
}
