//! Graphs of known shape, with couplings of 1.

use glasslab::numeric::random::Draws;
use glasslab::{Matrix, Profile, finish};

pub fn given(couplings: Matrix) -> Profile {
    finish(Profile::given(couplings)).unwrap()
}

/// With open edges.
pub fn grid(rows: usize, columns: usize) -> Matrix {
    let n = rows * columns;
    let across = (0..n).filter(|site| site % columns > 0).map(|site| (site - 1, site, 1.0));
    Matrix::from_entries(n, across.chain((columns..n).map(|site| (site - columns, site, 1.0))))
}

/// A grid of cells. In each, four sites that reach down are coupled to four that reach across. Its width is 4 x side.
pub fn chimera(side: usize) -> Matrix {
    let mut pairs = Matrix::empty(8 * side * side);
    for cell in 0..side * side {
        for k in 8 * cell..8 * cell + 4 {
            (8 * cell + 4..8 * cell + 8).for_each(|other| pairs.push(k, other, 1.0));
            if cell / side + 1 < side {
                pairs.push(k, k + 8 * side, 1.0);
            }
            if cell % side + 1 < side {
                pairs.push(k + 4, k + 12, 1.0);
            }
        }
    }
    pairs
}

/// The same graph with its sites in a random order.
pub fn shuffled(pairs: &Matrix, dice: &mut Draws) -> Matrix {
    let mut names: Vec<usize> = (0..pairs.n).collect();
    (1..pairs.n).for_each(|k| names.swap(k, dice.below(k + 1)));
    Matrix::from_entries(pairs.n, pairs.entries().map(|(i, j, value)| (names[i], names[j], value)))
}
