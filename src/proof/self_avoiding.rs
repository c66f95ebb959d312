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

impl<'a> Paths<'a> {
    pub fn new(couplings: &'a Neighbours, h: f64, polynomial: &'a Polynomial, cavities: &'a [Vec<f64>]) -> Self {
        let open_sums = (0..couplings.n()).map(|i| couplings.around(i).map(|(_, w)| w).sum()).collect();
        Self { couplings, h, polynomial, cavities, is_on_path: vec![false; couplings.n()], open_sums }
    }

    /// At one site, the fields from the cavity start, from Tanh(0), and with the polynomial: the
    /// paper's y, x with a tilde, and x with a check.
    pub fn fields(&mut self, site: usize, depth: usize) -> [f64; 3] {
        self.walk(site, depth, 0, self.polynomial.at(0.0))
    }

    fn walk(&mut self, site: usize, depth: usize, path: usize, start: f64) -> [f64; 3] {
        let (couplings, has_cavities) = (self.couplings, !self.cavities.is_empty());
        let path = if has_cavities { path | 1 << site } else { 0 };
        if depth == 1 {
            let y = self.cavities.get(path).map_or(0.0, |m| couplings.around(site).map(|(j, w)| w * m[j]).sum());
            return [y, start * self.open_sums[site], start * self.open_sums[site]];
        }
        self.is_on_path[site] = true;
        couplings.around(site).for_each(|(j, w)| self.open_sums[j] -= w);
        let mut sums = [0.0; 3];
        for (next, w) in couplings.around(site) {
            if !self.is_on_path[next] {
                let [y, tilde, check] = self.walk(next, depth - 1, path, start);
                sums[0] += if has_cavities { w * libm::tanh(y + self.h) } else { 0.0 };
                sums[1] += w * libm::tanh(tilde + self.h);
                sums[2] += w * self.polynomial.at(check);
            }
        }
        couplings.around(site).for_each(|(j, w)| self.open_sums[j] += w);
        self.is_on_path[site] = false;
        sums
    }
}
