//! Edits a `blocks` profile. Each edit gives the whole profile back as `sizes` and `variances` attributes.

use super::attributes::spell_numbers;
use super::{Attributes, Form, Source, profiles};
use crate::error::{Result, refuse};
use crate::model::limits::LARGEST_ROW_SUM;
use crate::model::profile::Recipe;

/// The most blocks that still fit in a link.
const MOST_BLOCKS: usize = 32;

/// The sizes and variances that some attributes describe.
fn blocks(attributes: &Attributes) -> Result<(Vec<usize>, Vec<Vec<f64>>)> {
    let mut form = Form::new("the profile", Source::attributes(attributes));
    let recipe = profiles::read(&mut form, None);
    form.finish_ignoring_unknown()?;
    let Recipe::Blocks { sizes, variances } = recipe else {
        refuse!("profile", "is not blocks, so it cannot be painted")
    };
    Ok((sizes, variances))
}

fn attributes(sizes: &[usize], variances: &[Vec<f64>]) -> Attributes {
    let sizes: Vec<f64> = sizes.iter().map(|&size| size as f64).collect();
    let rows: Vec<String> = variances.iter().map(|row| spell_numbers(row)).collect();
    [("sizes", spell_numbers(&sizes)), ("variances", rows.join("; "))].into_iter().collect()
}

/// Sets the block that holds the entry (i, j), and its mirror, to `brush` / n.
pub fn paint(profile: &Attributes, i: usize, j: usize, brush: f64) -> Result<Attributes> {
    if !(0.0..=LARGEST_ROW_SUM).contains(&brush) {
        refuse!("brush", "needs a number, 0 or more");
    }
    let (sizes, mut variances) = blocks(profile)?;
    let [a, b] =
        [i, j].map(|site| (1..sizes.len()).take_while(|&count| sizes[..count].iter().sum::<usize>() <= site).count());
    (variances[a][b], variances[b][a]) = (brush, brush);
    Ok(attributes(&sizes, &variances))
}

/// The same S with every block cut in two, for finer strokes.
pub fn split(profile: &Attributes) -> Result<Attributes> {
    let (sizes, variances) = blocks(profile)?;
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
