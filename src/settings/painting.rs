//! Edits a `blocks` profile. Each edit gives the whole profile back as `sizes` and `variances` attributes.

use super::Pairs;
use crate::error::{Result, refuse, typed};
use crate::model::limits::{LARGEST_ROW_SUM, check_range};
use crate::model::profile::Recipe;

/// The most blocks that still fit in a link.
const MOST_BLOCKS: usize = 32;

fn blocks(recipe: &Recipe) -> Result<(Vec<usize>, Vec<Vec<f64>>)> {
    let Recipe::Blocks { sizes, variances } = recipe else {
        refuse!("profile", "is not blocks, so it cannot be painted")
    };
    Ok((sizes.clone(), variances.clone()))
}

fn attributes(sizes: &[usize], variances: &[Vec<f64>]) -> Pairs {
    let row = |row: &[f64]| row.iter().map(|&value| typed(value)).collect::<Vec<String>>().join(" ");
    let sizes = row(&sizes.iter().map(|&size| size as f64).collect::<Vec<f64>>());
    vec![
        ("sizes".into(), sizes),
        ("variances".into(), variances.iter().map(|each| row(each)).collect::<Vec<String>>().join("; ")),
    ]
}

/// Sets the block that holds the entry (i, j), and its mirror, to `brush` / n.
pub fn paint(recipe: &Recipe, i: usize, j: usize, brush: f64) -> Result<Pairs> {
    check_range("brush", brush, 0.0, LARGEST_ROW_SUM)?;
    let (sizes, mut variances) = blocks(recipe)?;
    let [a, b] =
        [i, j].map(|site| (1..sizes.len()).take_while(|&count| sizes[..count].iter().sum::<usize>() <= site).count());
    (variances[a][b], variances[b][a]) = (brush, brush);
    Ok(attributes(&sizes, &variances))
}

/// The same S with every block cut in two, for finer strokes.
pub fn split(recipe: &Recipe) -> Result<Pairs> {
    let (sizes, variances) = blocks(recipe)?;
    let halves = sizes.iter().enumerate().flat_map(|(a, &size)| [(a, size.div_ceil(2)), (a, size / 2)]);
    let (parents, sizes): (Vec<usize>, Vec<usize>) = halves.filter(|half| half.1 > 0).unzip();
    if sizes.len() > MOST_BLOCKS {
        refuse!("sizes", "would list {} blocks; painting stops at {MOST_BLOCKS}", sizes.len());
    }
    Ok(attributes(
        &sizes,
        &parents.iter().map(|&a| parents.iter().map(|&b| variances[a][b]).collect()).collect::<Vec<_>>(),
    ))
}
