//! The first three of the paper's six algorithms, which sum along paths that never revisit a site
//! (equations 13 to 15). A site costs about K^(k-1) activations at depth k.

use super::polynomial::Polynomial;
use crate::model::neighbours::Neighbours;

/// Rough nanoseconds for each path.
pub const PATH_COST: usize = 50;

/// The number of paths walked from one site with K = `neighbours`, among `n` sites, at most.
pub fn paths_per_site(n: usize, neighbours: usize, depth: usize) -> f64 {
    (1..depth).map(|length| neighbours.min(n.saturating_sub(length)) as f64).product()
}

pub struct Paths<'a> {
    couplings: &'a Neighbours,
    h: f64,
    polynomial: &'a Polynomial,
    /// The magnetisations m_(A), indexed by A as a bit mask; or none, which leaves y at 0.
    cavities: &'a [Vec<f64>],
    is_on_path: Vec<bool>,
    /// Each row of W, summed over the sites that are not on the path. It saves the last level of the tree.
    open_sums: Vec<f64>,
}

/// A site's field by each of the three algorithms.
#[derive(Clone, Copy, Debug, Default)]
pub struct PathFields {
    /// From the cavity start.
    pub y: f64,
    /// From Tanh(0).
    pub x_tilde: f64,
    /// With the polynomial.
    pub x_check: f64,
}

impl<'a> Paths<'a> {
    pub fn new(couplings: &'a Neighbours, h: f64, polynomial: &'a Polynomial, cavities: &'a [Vec<f64>]) -> Self {
        let open_sums = (0..couplings.n()).map(|i| couplings.around(i).map(|(_, w)| w).sum()).collect();
        Self { couplings, h, polynomial, cavities, is_on_path: vec![false; couplings.n()], open_sums }
    }

    pub fn fields(&mut self, site: usize, depth: usize) -> PathFields {
        self.walk(site, depth, 0, self.polynomial.at(0.0))
    }

    fn walk(&mut self, site: usize, depth: usize, path: usize, start: f64) -> PathFields {
        let couplings = self.couplings;
        let has_cavities = !self.cavities.is_empty();
        let path = if has_cavities { path | 1 << site } else { 0 };
        if depth == 1 {
            let y = self.cavities.get(path).map_or(0.0, |m| couplings.around(site).map(|(j, w)| w * m[j]).sum());
            let from_start = start * self.open_sums[site];
            return PathFields { y, x_tilde: from_start, x_check: from_start };
        }
        self.is_on_path[site] = true;
        couplings.around(site).for_each(|(j, w)| self.open_sums[j] -= w);
        let mut sums = PathFields::default();
        for (next, w) in couplings.around(site) {
            if !self.is_on_path[next] {
                let PathFields { y, x_tilde, x_check } = self.walk(next, depth - 1, path, start);
                sums.y += if has_cavities { w * libm::tanh(y + self.h) } else { 0.0 };
                sums.x_tilde += w * libm::tanh(x_tilde + self.h);
                sums.x_check += w * self.polynomial.at(x_check);
            }
        }
        couplings.around(site).for_each(|(j, w)| self.open_sums[j] += w);
        self.is_on_path[site] = false;
        sums
    }
}
