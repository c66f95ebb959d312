//! The fourth of the paper's six algorithms: paths may revisit a site, but never step straight back.
//! One message on each directed edge makes a step cost n K.

use super::polynomial::Polynomial;
use crate::model::neighbours::Neighbours;

/// The paper's z with a check, after `depth` steps.
pub fn fields(couplings: &Neighbours, polynomial: &Polynomial, depth: usize) -> Vec<f64> {
    // Each pair with what its first site hears from the second, and the second from the first.
    let mut edges = Vec::new();
    for i in 0..couplings.n() {
        edges.extend(couplings.around(i).filter(|&(j, _)| i < j).map(|(j, w)| (i, j, w, [0.0; 2])));
    }
    let mut totals = vec![0.0; couplings.n()];
    for _ in 0..depth {
        let before = std::mem::replace(&mut totals, vec![0.0; couplings.n()]);
        for (i, j, w, heard) in &mut edges {
            *heard = [*w * polynomial.at(before[*j] - heard[1]), *w * polynomial.at(before[*i] - heard[0])];
            totals[*i] += heard[0];
            totals[*j] += heard[1];
        }
    }
    totals
}
