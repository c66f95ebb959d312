//! The chain of six algorithms that leads from the magnetisations to AMP (section 2.3 of the paper).

use serde::{Deserialize, Serialize};

use super::average::Experiment;
use super::gibbs::Gibbs;
use super::{square, without_rounding};
use crate::Result;
use crate::model::cost::Cost;
use crate::model::neighbours::Neighbours;
use crate::model::{Disorder, ModelRecipe, Sample};
use crate::numeric::pace::yield_if_due;
use crate::proof::non_backtracking;
use crate::proof::polynomial::Polynomial;
use crate::proof::precise::{Activation, iterates};
use crate::proof::self_avoiding::{PATH_COST, PathFields, Paths, paths_per_site};
use crate::truth::exact::{Plan, expected_cost};

/// The cavity start keeps a place for every subset of the sites.
pub const MOST_CAVITY_SITES: usize = 16;

/// The model has one h.
#[derive(Serialize)]
pub struct Chain {
    pub model: ModelRecipe,
    /// Of the polynomial, which is fitted at a width of 1.
    pub degree: usize,
    pub depth: usize,
    /// Whether the first algorithm runs too, at one exact solve for each set of `depth` sites.
    pub has_cavities: bool,
    /// How many evenly spaced sites the self-avoiding paths start from.
    pub roots: usize,
}

/// A site's magnetisation, and its field by each algorithm. Without cavities, `m` and `y` are NaN.
#[derive(Clone, Copy)]
pub struct SiteFields {
    pub m: f64,
    pub y: f64,
    pub x_tilde: f64,
    pub x_check: f64,
    pub z_check: f64,
    pub z: f64,
    pub x: f64,
}

/// The mean square of the change at each link.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Links {
    /// From m to Tanh y.
    pub truth: f64,
    pub start: f64,
    pub activation: f64,
    pub loops: f64,
    /// From non-backtracking paths to an Onsager term.
    pub onsager: f64,
    pub amp: f64,
}

impl Chain {
    /// The fields at each root.
    pub async fn fields(&self, sample: Sample<'_>, polynomial: &Polynomial) -> Result<Vec<SiteFields>> {
        let Self { depth, roots, model: ModelRecipe { h, .. }, .. } = *self;
        let n = sample.n();
        let cavities = if self.has_cavities { self.cavities(sample).await? } else { Vec::new() };
        let couplings = Neighbours::of_sample(sample).await?;
        let z_check = non_backtracking::fields(&couplings, polynomial, depth);
        let z = iterates(sample.model, &couplings, Activation::Polynomial(polynomial), depth).await?;
        let x = iterates(sample.model, &couplings, Activation::Tanh(h), depth).await?;
        let mut paths = Paths::new(&couplings, h, polynomial, &cavities);
        let mut rows = Vec::new();
        for i in (0..roots).map(|root| root * n / roots) {
            let PathFields { y, x_tilde, x_check } = paths.fields(i, depth);
            let m = cavities.first().map_or(f64::NAN, |whole| whole[i]);
            let y = if self.has_cavities { y } else { f64::NAN };
            rows.push(SiteFields {
                m,
                y,
                x_tilde,
                x_check,
                z_check: z_check[i],
                z: z[depth - 1][i],
                x: x[depth - 1][i],
            });
            yield_if_due(PATH_COST * paths_per_site(n, couplings.row(i).len(), depth) as usize).await;
        }
        Ok(rows)
    }

    /// The magnetisations with no site removed and with each set of `depth` removed, by that set as a bit mask.
    async fn cavities(&self, sample: Sample<'_>) -> Result<Vec<Vec<f64>>> {
        assert!(sample.n() <= MOST_CAVITY_SITES);
        let plan = &Plan::new(sample.model.profile()).await?;
        let pairs = &sample.model.profile().variances().await?;
        let gibbs = Gibbs { plan, pairs, couplings: plan.couplings(sample).await?, fields: sample.fields() };
        let mut cavities = vec![Vec::new(); 1 << sample.n()];
        for set in (0..cavities.len()).filter(|&set| set == 0 || set.count_ones() as usize == self.depth) {
            cavities[set] = gibbs.without(&|site| set >> site & 1 == 1).await;
        }
        Ok(cavities)
    }
}

impl Experiment for Chain {
    type Row = Links;

    fn cost(&self) -> Cost {
        let size = self.model.size();
        let paths = self.roots as f64 * paths_per_site(size.n, 2 * size.pairs as usize / size.n, self.depth);
        let walking = Cost::of_nanoseconds(PATH_COST as f64 * paths);
        if !self.has_cavities {
            return walking;
        }
        let sets = (0..self.depth).fold(1, |sets, k| sets * (size.n - k) / (k + 1));
        walking.then(expected_cost(&self.model.profile).times(sets))
    }

    async fn rows(&self, draws: &[Disorder]) -> Result<Vec<Links>> {
        let model = self.model.shared().await?;
        let polynomial = Polynomial::fit(self.model.h, self.degree, 1.0);
        let mut rows = Vec::new();
        for &disorder in draws {
            let sites = self.fields(model.sample(disorder), &polynomial).await?;
            let link = |change: &dyn Fn(&SiteFields) -> f64| {
                without_rounding(sites.iter().map(|site| square(change(site))).sum::<f64>() / sites.len() as f64)
            };
            rows.push(Links {
                truth: link(&|site| site.m - libm::tanh(site.y + self.model.h)),
                start: link(&|site| site.y - site.x_tilde),
                activation: link(&|site| site.x_tilde - site.x_check),
                loops: link(&|site| site.x_check - site.z_check),
                onsager: link(&|site| site.z_check - site.z),
                amp: link(&|site| site.z - site.x),
            });
        }
        Ok(rows)
    }
}
