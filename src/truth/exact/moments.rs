//! Moments of a table of weights over spin states. Bit b of the index is spin b: 0 for +1, 1 for -1.

/// Writes the sum of weight x spin for each spin, and returns the sum of the weights, which it overwrites.
pub fn first(mut weights: &mut [f64], moments: &mut [f64]) -> f64 {
    for moment in moments.iter_mut().rev() {
        let (up, down) = weights.split_at_mut(weights.len() / 2);
        let mut sums = [0.0; 4];
        let mut merge = |sum: usize, up: &mut f64, down: f64| {
            sums[sum] += *up - down;
            *up += down;
        };
        let ((up_blocks, up_rest), (down_blocks, down_rest)) = (up.as_chunks_mut::<4>(), down.as_chunks::<4>());
        for (up, down) in up_blocks.iter_mut().zip(down_blocks) {
            (0..4).for_each(|k| merge(k, &mut up[k], down[k]));
        }
        up_rest.iter_mut().zip(down_rest).for_each(|(up, &down)| merge(0, up, down));
        *moment = sums.iter().sum();
        weights = up;
    }
    weights[0]
}

/// For each spin b, the sums of weight x spin b x spin c for c < b. It overwrites the weights.
pub fn second(mut weights: &mut [f64]) -> Vec<Vec<f64>> {
    let mut rows: Vec<Vec<f64>> = (0..weights.len().ilog2() as usize).map(|b| vec![0.0; b]).collect();
    for row in rows.iter_mut().rev() {
        let (up, down) = weights.split_at_mut(weights.len() / 2);
        up.iter_mut().zip(down.iter_mut()).for_each(|(up, down)| (*up, *down) = (*up + *down, *up - *down));
        first(down, row);
        weights = up;
    }
    rows
}
