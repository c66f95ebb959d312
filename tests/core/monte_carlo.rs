//! Monte Carlo's errors and verdict, against exact answers.

use glasslab::truth::monte_carlo::Sampled;
use glasslab::{Budget, Disorder, Model, Profile, finish};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::support::*;

fn sample(model: &Model, fields: Option<Vec<f64>>, seed: u32, chains: usize, sweeps: usize) -> Sampled {
    finish(glasslab::monte_carlo(model, Disorder::new(seed, 0), fields, Budget { seed, chains, sweeps }, &|_| ()))
        .unwrap()
}

/// The root mean squares of the errors of m and of log Z, in units of their stated errors, and the runs.
fn calibration(
    model: &Model,
    fields: Option<Vec<f64>>,
    seeds: u32,
    chains: usize,
    sweeps: usize,
) -> ([f64; 2], Vec<Sampled>) {
    let (mut squares, mut runs) = ([0.0; 2], Vec::new());
    for seed in 1..=seeds {
        let truth = finish(glasslab::exact(model, Disorder::new(seed, 0), fields.clone(), &|_| ())).unwrap();
        let run = sample(model, fields.clone(), seed, chains, sweeps);
        squares[0] +=
            (0..model.n()).map(|i| ((run.m[i] - truth.m[i]) / run.m_error[i]).powi(2)).sum::<f64>() / model.n() as f64;
        squares[1] += ((run.log_z - truth.log_z) / run.log_z_error).powi(2);
        runs.push(run);
    }
    (squares.map(|sum| (sum / f64::from(seeds)).sqrt()), runs)
}

#[track_caller]
fn assert_calibrated(scores: [f64; 2]) {
    assert!(scores.iter().all(|score| (0.7..=1.4).contains(score)), "{scores:?}");
}

#[wasm_bindgen_test(unsupported = test)]
fn plain_chains_are_calibrated() {
    let uneven = Some((0..101).map(|i| f64::from(i).sin()).collect());
    for (profile, t, h, fields, chains) in [
        (band(256, 8), 0.6, 0.5, None, 16),
        (Profile::sk(20).unwrap(), 1.0, 0.0, None, 40),
        (ring(101, 3), 1.0, -0.2, uneven, 11),
        (Profile::lattice(6, 1.0).unwrap(), 0.8, 0.3, None, 16),
    ] {
        let (scores, runs) = calibration(&model(&profile, t, h), fields, 30, chains, 1000);
        assert_calibrated(scores);
        assert!(runs.iter().all(|run| run.mixed));
        assert!(runs.iter().filter(|run| run.temperatures == 1).count() > 15);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn tempering_steps_in_where_plain_chains_are_stuck() {
    let ferromagnet = finish(Profile::given(matrix(20, |_, _| 0.25))).unwrap();
    for (profile, t, h) in
        [(Profile::sk(24).unwrap(), 25.0, 0.1), (Profile::sk(20).unwrap(), 4.0, 0.3), (ferromagnet, 1.0, 0.02)]
    {
        let (scores, runs) = calibration(&model(&profile, t, h), None, 30, 16, 2000);
        assert_calibrated(scores);
        assert!(runs.iter().all(|run| run.mixed && run.temperatures > 2));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn chains_that_cannot_mix_say_so() {
    for (profile, t, sweeps) in
        [(Profile::sk(400).unwrap(), 25.0, 200), (band(3000, 4), 25.0, 1000), (band(100, 4), 0.6, 1)]
    {
        assert!(!sample(&model(&profile, t, 0.1), None, 1, 16, sweeps).mixed);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn free_spins_are_exact_to_rounding() {
    for (profile, t, h) in
        [(Profile::sk(1).unwrap(), 1.0, 0.3f64), (band(40, 3), 0.0, -1.0), (listed(5, |_, _| 0.0), 25.0, 10.0)]
    {
        let run = sample(&model(&profile, t, h), None, 1, 16, 100);
        assert!(
            run.mixed
                && run.m.iter().zip(&run.m_error).all(|(m, error)| (m - h.tanh()).abs() < 2.0 * error && *error < 1e-6)
        );
        assert_close(run.log_z, profile.n() as f64 * (2.0 * h.cosh()).ln(), 1e-12);
        assert_eq!(run.log_z_error, 0.0);
    }
}
