//! The lecture's models, against dense matrices and sums over all states.

use glasslab::lecture::curie_weiss::Counts;
use glasslab::lecture::spherical::{self, Spherical};
use glasslab::lecture::wishart::{self, Wishart};
use glasslab::numeric::Tangent;
use glasslab::numeric::statistics::{Estimate, mean, spread};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::naive::{self, Dense};
use crate::support::*;

fn both(Tangent { value, slope }: Tangent) -> [f64; 2] {
    [value, slope]
}

#[track_caller]
fn assert_agree(a: Estimate, b: Estimate) {
    assert_close(a.value, b.value, 4.0 * a.error.hypot(b.error));
}

#[wasm_bindgen_test(unsupported = test)]
fn chi_squared_draws_have_their_moments() {
    let mut dice = dice(1);
    for count in [1, 2, 3, 10, 5000] {
        let draws: Vec<f64> = (0..40_000).map(|_| dice.chi_squared(count)).collect();
        assert_agree(mean(&draws), Estimate { value: count as f64, error: 0.0 });
        assert_agree(spread(&draws), Estimate { value: (2.0 * count as f64).sqrt(), error: 0.0 });
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_contour_integral_is_the_mean_over_the_sphere() {
    let (model, beta, lambda, steps) = (Spherical::sample(3, &mut dice(2)), 0.8, -1.5, 600);
    let ([[c, _], [b, lower], [a, upper]], mut sums) =
        (<[[f64; 2]; 3]>::try_from(model.rows.clone()).unwrap(), [0.0; 2]);
    // On a sphere in three dimensions, the first coordinate is uniform.
    for (i, j) in (0..20 * steps).flat_map(|i| (0..40).map(move |j| (f64::from(i), f64::from(j)))) {
        let (x, angle) = ((i + 0.5) / f64::from(10 * steps) - 1.0, j * std::f64::consts::TAU / 40.0);
        let (y, z) = ((1.0 - x * x).sqrt() * angle.cos(), (1.0 - x * x).sqrt() * angle.sin());
        let form = (a - lambda) * x * x + b * y * y + c * z * z + 2.0 * (upper.sqrt() * x * y + lower.sqrt() * y * z);
        let weight = (3.0 * beta * form).exp() / f64::from(800 * steps);
        sums = [sums[0] + weight, sums[1] + weight * x * x];
    }
    assert_all_close(&both(model.at(beta, lambda)), &[-sums[0].ln() / (3.0 * beta), sums[1] / sums[0]], 1e-7);
}

#[wasm_bindgen_test(unsupported = test)]
fn the_observable_is_the_slope_of_the_free_energy() {
    for (n, beta, lambda) in [
        (16, 1.0, -2.0),
        (1024, 1.0, -2.0),
        (256, 3.0, 0.5),
        (64, 0.1, -4.0),
        (1024, 0.05, -10.0),
        (256, 0.25, -2.0),
        (1024, 0.5, -1.0),
    ] {
        let model = Spherical::sample(n, &mut dice(n as u32));
        let difference = (model.at(beta, lambda + 1e-4).value - model.at(beta, lambda - 1e-4).value) / 2e-4;
        assert_close(model.at(beta, lambda).slope, difference, 1e-7);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_large_sphere_is_near_its_limit_in_each_phase() {
    let model = Spherical::sample(100_000, &mut dice(3));
    for (beta, lambda) in [(1.0, -2.0), (0.2, -2.0), (0.3, 0.5), (2.0, -0.5)] {
        assert_all_close(&both(model.at(beta, lambda)), &both(spherical::limit(beta, lambda)), 0.01);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn counting_spins_matches_the_sum_over_states() {
    let (mut dice, beta, h) = (dice(4), 2.0, -0.3);
    let fields: Vec<f64> = (0..10).map(|_| dice.normal()).collect();
    let (log_z, m, _) =
        naive::gibbs(&matrix(10, |_, _| beta / 10.0), &fields.iter().map(|field| field + h).collect::<Vec<f64>>());
    assert_all_close(
        &both(Counts::in_fields(&fields).solve(beta, h)),
        &[log_z + beta / 2.0, m.iter().sum::<f64>() / 10.0],
        1e-12,
    );
}

fn product(a: &Dense, b: &Dense) -> Dense {
    a.iter()
        .map(|row| (0..b[0].len()).map(|j| row.iter().zip(b).map(|(x, other)| x * other[j]).sum()).collect())
        .collect()
}

/// (lambda d + G'G)^-1, by Gauss-Jordan.
fn resolvent(g: &Dense, lambda: f64) -> Dense {
    let d = g[0].len();
    let entry = |i: usize, j: usize| match j < d {
        true => g.iter().map(|row| row[i] * row[j]).sum::<f64>() + f64::from(i == j) * lambda * d as f64,
        false => f64::from(i + d == j),
    };
    let mut rows: Dense = (0..d).map(|i| (0..2 * d).map(|j| entry(i, j)).collect()).collect();
    for k in 0..d {
        let pivot: Vec<f64> = rows[k].iter().map(|x| x / rows[k][k]).collect();
        rows.iter_mut().for_each(|row| *row = row.iter().zip(&pivot).map(|(x, p)| x - row[k] * p).collect());
        rows[k] = pivot;
    }
    rows.iter().map(|row| row[d..].to_vec()).collect()
}

fn trace(matrix: &Dense) -> f64 {
    (0..matrix.len()).map(|i| matrix[i][i]).sum()
}

#[wasm_bindgen_test(unsupported = test)]
fn the_bidiagonal_model_has_the_law_of_a_dense_wishart_matrix() {
    let mut dice = dice(5);
    for (n, d, lambda) in [(12, 6, 1.0), (3, 7, 0.2), (5, 5, 0.05)] {
        let dense = |sample: u32| -> Dense {
            glasslab::numeric::random::Key([sample, 9]).normals(n * d).chunks(d).map(Vec::from).collect()
        };
        let plain: Vec<f64> = (0..6000).map(|sample| trace(&resolvent(&dense(sample), lambda))).collect();
        let quick: Vec<f64> = (0..6000).map(|_| Wishart::sample(n, d, &mut dice).resolvent_trace(lambda)).collect();
        assert_agree(mean(&plain), mean(&quick));
        assert_agree(spread(&plain), spread(&quick));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_lecture_s_gradient_matches_finite_differences() {
    let (columns, lambda, d) = (Wishart::sample(9, 5, &mut dice(6)).columns, 0.7, 5);
    let entry = |i: usize, j: usize| columns[j].get(i.wrapping_sub(j)).map_or(0.0, |square| square.sqrt());
    let g: Dense = (0..d).map(|i| (0..d).map(|j| entry(i, j)).collect()).collect();
    let inverse = resolvent(&g, lambda);
    assert_close(Wishart { d, columns: columns.clone() }.resolvent_trace(lambda), trace(&inverse), 1e-13);
    let half_gradient = product(&g, &product(&inverse, &inverse));
    for (j, below) in (0..d).flat_map(|j| [(j, 0), (j, 1)]).filter(|(j, below)| j + below < d) {
        let moved = |step: f64| {
            let mut columns = columns.clone();
            columns[j][below] = (g[j + below][j] + step).powi(2);
            Wishart { d, columns }.resolvent_trace(lambda)
        };
        assert_close((moved(1e-4) - moved(-1e-4)) / 2e-4, -2.0 * half_gradient[j + below][j], 1e-6);
    }
    // The steepest matrix has every squared singular value at lambda d / 3.
    let scaled = |size: f64| Wishart { d, columns: vec![[size * size / d as f64, 0.0]; d] }.resolvent_trace(lambda);
    let steepest = (lambda / 3.0).sqrt() * d as f64;
    assert_close((scaled(steepest - 1e-4) - scaled(steepest + 1e-4)) / 2e-4, wishart::lipschitz(9, d, lambda), 1e-6);
}

#[wasm_bindgen_test(unsupported = test)]
fn eigenvalues_follow_marchenko_and_pastur() {
    for gamma in [0.25, 2.0] {
        let (matrix, [low, high]) =
            (Wishart::sample((4000.0 * gamma) as usize, 4000, &mut dice(7)), wishart::edges(gamma));
        let step = (high - low) / 2000.0;
        let mass: f64 = (0..1000).map(|k| step * wishart::density(gamma, low + (f64::from(k) + 0.5) * step)).sum();
        assert_close(matrix.share_below((low + high) / 2.0), mass, 1e-3);
        assert_close(matrix.resolvent_trace(0.3), wishart::limit(gamma, 0.3), 1e-3);
    }
}
