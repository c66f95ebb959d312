//! The chain of six algorithms that leads from the magnetisations to AMP (section 2.3 of the paper).

use super::gibbs::Gibbs;
use crate::Result;
use crate::model::Model;
use crate::model::couplings::Disorder;
use crate::model::neighbours::Neighbours;
use crate::numeric::means::MeanTable;
use crate::numeric::pace::yield_if_due;
use crate::proof::non_backtracking;
use crate::proof::polynomial::Polynomial;
use crate::proof::precise::{Activation, iterates};
use crate::proof::self_avoiding::{PATH_COST, Paths, paths_per_site};
use crate::truth::exact::Plan;

/// The cavity start keeps a place for every subset of the sites.
pub const MOST_CAVITY_SITES: usize = 16;

pub struct Chain<'a> {
    pub model: &'a Model,
    pub table: &'a MeanTable,
    pub polynomial: &'a Polynomial,
    pub depth: usize,
    /// With a plan, the first algorithm runs too, at one exact solve for each set of `depth` sites.
    pub exact: Option<&'a Plan>,
    /// How many evenly spaced sites the self-avoiding paths start from.
    pub roots: usize,
}

impl Chain<'_> {
    /// For each root: its magnetisation, and its field by each of the six algorithms. Without a plan, the
    /// first two are NaN.
    pub async fn run(&self, disorder: Disorder) -> Result<Vec<[f64; 7]>> {
        let Self { model, table, polynomial, depth, .. } = *self;
        let (n, h, mut cavities) = (model.n(), model.h(), Vec::new());
        if let Some(plan) = self.exact {
            assert!(n <= MOST_CAVITY_SITES);
            let (pairs, couplings) = (&model.profile().variances().await?, plan.couplings(model, disorder).await?);
            let gibbs = Gibbs { plan, pairs, couplings, fields: vec![h; n] };
            cavities.resize(1 << n, Vec::new());
            for set in (0..1usize << n).filter(|&set| set == 0 || set.count_ones() as usize == depth) {
                cavities[set] = gibbs.without(&|site| set >> site & 1 == 1).await;
            }
        }
        let couplings = Neighbours::of_sample(model, disorder).await?;
        let z_check = non_backtracking::fields(&couplings, polynomial, depth);
        let z = iterates(model, table, &couplings, Activation::Polynomial(polynomial), depth).await;
        let x = iterates(model, table, &couplings, Activation::Tanh(h), depth).await;
        let (mut paths, mut rows) = (Paths::new(&couplings, h, polynomial, &cavities), Vec::new());
        for i in (0..self.roots).map(|root| root * n / self.roots) {
            let [y, x_tilde, x_check] = paths.fields(i, depth);
            let [m, y] = cavities.first().map_or([f64::NAN; 2], |m| [m[i], y]);
            rows.push([m, y, x_tilde, x_check, z_check[i], z[depth - 1][i], x[depth - 1][i]]);
            yield_if_due(PATH_COST * paths_per_site(n, couplings.row(i).len(), depth) as usize).await;
        }
        Ok(rows)
    }

    /// The mean square of each link: Tanh(y) - m, and then the difference of each field from the next.
    pub async fn links(&self, disorder: Disorder) -> Result<[f64; 6]> {
        let mut means = [0.0; 6];
        for row in self.run(disorder).await? {
            for (k, mean) in means.iter_mut().enumerate() {
                let gap = row[k] - if k == 0 { libm::tanh(row[1] + self.model.h()) } else { row[k + 1] };
                *mean += gap * gap / self.roots as f64;
            }
        }
        Ok(means)
    }
}
