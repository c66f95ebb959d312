//! A costly function at evenly spaced nodes, from its values at a few of them.
//!
//! It is found halfway between two known nodes wherever the polynomials through the nearest four and the nearest six
//! disagree. So a kink or a jump is closed in on, and the rest is interpolated.

use crate::Result;

/// How far the two polynomials may differ (relative, above 1).
const TOLERANCE: f64 = 1e-4;

/// Fills the gaps of a line that has values at six nodes or more, both ends among them.
pub async fn fill<const COUNT: usize>(
    line: &mut [Option<[f64; COUNT]>],
    mut find: impl AsyncFnMut(usize) -> Result<[f64; COUNT]>,
) -> Result<()> {
    while let Err(wanted) = interpolate(line) {
        for node in wanted {
            line[node] = Some(find(node).await?);
        }
    }
    Ok(())
}

/// Fills every gap, or else names the middle of each that is in doubt.
fn interpolate<const COUNT: usize>(line: &mut [Option<[f64; COUNT]>]) -> std::result::Result<(), Vec<usize>> {
    let known: Vec<(usize, [f64; COUNT])> = line.iter().enumerate().filter_map(|(k, own)| Some((k, (*own)?))).collect();
    let mut guesses = Vec::new();
    let mut wanted = Vec::new();
    for ends in known.windows(2) {
        let mut is_sure = true;
        for node in ends[0].0 + 1..ends[1].0 {
            let fine = through(nearest(&known, node, 6), node);
            let rough = through(nearest(&known, node, 4), node);
            is_sure &=
                fine.iter().zip(rough).all(|(fine, rough)| (fine - rough).abs() <= TOLERANCE * fine.abs().max(1.0));
            guesses.push((node, fine));
        }
        wanted.extend((!is_sure).then_some(ends[0].0.midpoint(ends[1].0)));
    }
    if !wanted.is_empty() {
        return Err(wanted);
    }
    guesses.into_iter().for_each(|(node, guess)| line[node] = Some(guess));
    Ok(())
}

fn nearest<T>(mut known: &[(usize, T)], node: usize, count: usize) -> &[(usize, T)] {
    while known.len() > count {
        let is_first_further = known[0].0.abs_diff(node) > known[known.len() - 1].0.abs_diff(node);
        known = if is_first_further { &known[1..] } else { &known[..known.len() - 1] };
    }
    known
}

/// Lagrange's polynomial.
fn through<const COUNT: usize>(points: &[(usize, [f64; COUNT])], node: usize) -> [f64; COUNT] {
    let mut sums = [0.0; COUNT];
    for &(own, values) in points {
        let others = points.iter().filter(|point| point.0 != own).map(|point| point.0 as f64);
        let weight: f64 = others.map(|other| (node as f64 - other) / (own as f64 - other)).product();
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
    }
    sums
}
