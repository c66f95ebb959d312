//! What can be said of an exact answer's reach and cost before any order is sought.

use super::enumeration;
use super::tree::band_cost;
use crate::error::{Error, Result};
use crate::model::cost::{Cost, Work};
use crate::model::limits::{MOST_EXACT_BITS, MOST_EXACT_BYTES, WIDEST_ELIMINATION};
use crate::model::profile::{Recipe, Structure};

pub fn out_of_reach(is_given: bool, found: &str) -> Error {
    let detail = format!(
        "is out of reach of an exact answer: {found}. Enumeration takes {MOST_EXACT_BITS} connected sites, and elimination \
         a width of {WIDEST_ELIMINATION}, within 2^{MOST_EXACT_BITS} states in all and {} GB; use Monte Carlo (monteCarlo) instead",
        MOST_EXACT_BYTES / 1e9
    );
    Error::new(if is_given { "couplings" } else { "profile" }, detail)
}

/// Refuses, without building it, a graph that is sure to be too wide.
pub fn check_reach(recipe: &Recipe) -> Result<()> {
    match *recipe {
        Recipe::Regular { n: n @ 10_000.., degree: 3.., .. }
        | Recipe::Random { n: n @ 10_000.., degree: 1.5.., .. } => {
            Err(out_of_reach(false, &format!("a random graph of {n} sites and this degree has a width of 50 or more")))
        }
        Recipe::Lattice { side: side @ 15.., .. } => {
            Err(out_of_reach(false, &format!("a torus of side {side} has width {} or more", 2 * side - 2)))
        }
        _ => Ok(()),
    }
}

/// Of the magnetisations, as far as a recipe tells. A profile whose width is unknown until it is ordered counts as
/// a path, so this is then too low. One that is out of reach costs nothing, since it is refused.
pub fn expected_cost(recipe: &Recipe) -> Cost {
    let n = recipe.n();
    let width = match *recipe {
        Recipe::Band { half_width, ring, .. } => half_width * if ring { 2 } else { 1 },
        Recipe::BipartiteBand { neighbours, .. } => neighbours - 1,
        Recipe::Sk { .. } | Recipe::Blocks { .. } => n - 1,
        Recipe::Lattice { side, radius } => 2 * side * radius as usize,
        _ => 1,
    };
    let by_elimination = band_is_in_reach(n, width).then(|| band_cost(n, width));
    let by_enumeration = (2..=MOST_EXACT_BITS).contains(&n).then(|| enumeration::cost(n));
    let nanoseconds = by_elimination.into_iter().chain(by_enumeration).reduce(f64::min);
    nanoseconds.map_or_else(Cost::default, |nanoseconds| recipe.size().cost(Work::Exact { nanoseconds }))
}

pub fn band_is_in_reach(n: usize, width: usize) -> bool {
    width <= WIDEST_ELIMINATION && (n as u64) << width <= 1 << MOST_EXACT_BITS
}

/// Where site k of n goes when a ring is folded into the order 0, n - 1, 1, n - 2, ...
pub fn folded(k: usize, n: usize) -> usize {
    if 2 * k < n { 2 * k } else { 2 * (n - 1 - k) + 1 }
}

/// The widths that the first row needs in the given and the folded order. For a band or a ring, no row needs more.
pub fn first_row_widths(structure: &dyn Structure) -> [usize; 2] {
    let n = structure.n();
    let mut widths = [0, 0];
    structure.spans(0, &mut |span| {
        let nearest_middle = (n / 2).clamp(span.start, span.end - 1);
        widths = [widths[0].max(span.end - 1), widths[1].max(folded(nearest_middle, n))];
    });
    widths
}
