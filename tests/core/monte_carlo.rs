//! Monte Carlo's errors and verdict, against exact answers.

use glasslab::truth::exact::{Exact, Plan, Want};
use glasslab::truth::monte_carlo::{Round, Sampled};
use glasslab::{Budget, Disorder, Matrix, Model, Profile, finish};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::hard_models::hard_model;
use crate::support::*;

fn sample(model: &Model, seed: u32, chains: usize, sweeps: usize) -> Sampled {
    finish(glasslab::monte_carlo(model, Disorder::new(seed, 0), Budget { seed, chains, sweeps }, &|_| ())).unwrap()
}

/// With the correlations in the order of the couplings, and the mean energy.
fn solved_exactly(model: &Model, seed: u32) -> (Exact, Vec<f64>, f64) {
    let sample = model.sample(Disorder::new(seed, 0));
    let plan = finish(Plan::new(model.profile())).unwrap();
    let couplings = finish(plan.couplings(sample)).unwrap();
    let truth = finish(plan.solve(&couplings, &sample.fields(), Want::Pairs, &|_| ()));
    let terms = couplings.iter().zip(&truth.pairs).map(|(w, pair)| w * pair).sum::<f64>();
    let energy = -terms - sample.fields().iter().zip(&truth.m).map(|(h, m)| h * m).sum::<f64>();
    let correlations = finish(plan.correlations(sample, &truth)).unwrap();
    (truth, correlations, energy)
}

/// The root mean squares of the errors of m, log Z and the energy, in units of their stated errors, and the runs.
fn calibration(model: &Model, seeds: u32, chains: usize, sweeps: usize) -> ([f64; 3], Vec<Sampled>) {
    let (mut squares, mut runs) = ([0.0; 3], Vec::new());
    for seed in 1..=seeds {
        let (truth, _, energy) = solved_exactly(model, seed);
        let run = sample(model, seed, chains, sweeps);
        squares[0] +=
            (0..model.n()).map(|i| ((run.m[i] - truth.m[i]) / run.m_error[i]).powi(2)).sum::<f64>() / model.n() as f64;
        squares[1] += ((run.log_z - truth.log_z) / run.log_z_error).powi(2);
        squares[2] += ((run.energy.value - energy) / run.energy.error).powi(2);
        runs.push(run);
    }
    (squares.map(|sum| (sum / f64::from(seeds)).sqrt()), runs)
}

#[track_caller]
fn assert_calibrated(scores: [f64; 3]) {
    assert!(scores.iter().all(|score| (0.7..=1.4).contains(score)), "{scores:?}");
}

#[wasm_bindgen_test(unsupported = test)]
fn plain_chains_are_calibrated() {
    let uneven: Vec<f64> = (0..101).map(|i| f64::from(i).sin()).collect();
    for (model, chains) in [
        (model(&band(256, 8), 0.6, 0.5), 16),
        (model(&Profile::sk(20).unwrap(), 1.0, 0.0), 40),
        (model(&ring(101, 3), 1.0, -0.2).with_fields(&uneven).unwrap(), 11),
        (model(&Profile::lattice(6, 1.0).unwrap(), 0.8, 0.3), 16),
    ] {
        let (scores, runs) = calibration(&model, 30, chains, 1000);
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
        let (scores, runs) = calibration(&model(&profile, t, h), 30, 16, 2000);
        assert_calibrated(scores);
        assert!(runs.iter().all(|run| run.mixed && run.temperatures > 2));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn chains_that_cannot_mix_say_so() {
    for (profile, t, sweeps) in
        [(Profile::sk(400).unwrap(), 25.0, 200), (band(3000, 4), 25.0, 1000), (band(100, 4), 0.6, 1)]
    {
        assert!(!sample(&model(&profile, t, 0.1), 1, 16, sweeps).mixed);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn free_spins_are_exact_to_rounding() {
    for (profile, t, h) in
        [(Profile::sk(1).unwrap(), 1.0, 0.3f64), (band(40, 3), 0.0, -1.0), (listed(5, |_, _| 0.0), 25.0, 10.0)]
    {
        let run = sample(&model(&profile, t, h), 1, 16, 100);
        assert!(
            run.mixed
                && run.m.iter().zip(&run.m_error).all(|(m, error)| (m - h.tanh()).abs() < 2.0 * error && *error < 1e-6)
        );
        assert_close(run.log_z, profile.n() as f64 * (2.0 * h.cosh()).ln(), 1e-12);
        assert_eq!(run.log_z_error, 0.0);
    }
}

/// Whether the run mixed. If it did, it must lie within 6 of its errors of the exact answer.
#[track_caller]
fn mixes_honestly(name: &str, model: &Model, seed: u32) -> bool {
    let sample = model.sample(Disorder::new(seed, 0));
    let run = finish(Round::first(Budget { seed, chains: 16, sweeps: 1000 }, true).follow(sample, &|_| ())).unwrap();
    let (truth, pairs, energy) = solved_exactly(model, seed);
    assert_eq!(run.correlations.len(), pairs.len());
    let of_pairs = run.correlations.iter().zip(pairs).map(|(found, pair)| (found.value - pair).abs() / found.error);
    let scores = (0..model.n()).map(|i| (run.m[i] - truth.m[i]).abs() / run.m_error[i]).chain(of_pairs);
    let scores = scores.chain([(run.energy.value - energy).abs() / run.energy.error.max(1e-9)]);
    let worst = scores.fold((run.log_z - truth.log_z).abs() / run.log_z_error.max(1e-9), f64::max);
    assert!(!run.mixed || worst <= 6.0, "{name}, seed {seed}: mixed, but {worst} errors from the truth");
    run.mixed
}

#[wasm_bindgen_test(unsupported = test)]
fn no_hard_model_mixes_on_a_wrong_answer() {
    let mixes = |&seed: &u32| {
        let (name, model) = hard_model(seed);
        mixes_honestly(name, &model, seed)
    };
    let mixed = (0..400).filter(mixes).count();
    assert!(mixed > 360, "only {mixed} of 400 mixed");
}

#[wasm_bindgen_test(unsupported = test)]
fn strong_fields_and_small_clusters_are_solved() {
    let given = |w: Matrix, h: f64| model(&finish(Profile::given(w)).unwrap(), 1.0, h);
    let entries = [(0, 1, 44.0), (0, 2, -92.0), (1, 2, -9.0), (0, 3, -85.0), (1, 3, 53.0), (2, 3, -4.0)];
    let strong = given(Matrix::from_entries(4, entries), 0.0).with_fields(&[-3.0, -68.0, -47.0, 11.0]).unwrap();
    assert!(mixes_honestly("strong fields", &strong, 1));
    assert!(mixes_honestly("a pair", &given(Matrix::from_entries(30, [(0, 1, 8.0)]), 0.7), 2));
    let chain = matrix(60, |i, j| f64::from(j == i + 1) * if i == 30 { 7.0 } else { 0.2 });
    assert!(mixes_honestly("a bond in a chain", &given(chain, 0.3), 1));
    let core = Profile::blocks(&[12, 488], &[vec![500.0 / 12.0, 0.0], vec![0.0, 0.0]]).unwrap();
    assert!(mixes_honestly("a cold core", &model(&core, 25.0, 0.5), 5));
}

#[wasm_bindgen_test(unsupported = test)]
fn weak_fields_do_not_freeze_a_domain_wall_into_every_ladder() {
    let magnet = |n: usize, width: usize, strength: f64, field: fn(usize) -> f64| {
        let w =
            Matrix::from_entries(n, (0..n).flat_map(|i| (i + 1..n.min(i + width + 1)).map(move |j| (i, j, strength))));
        model(&finish(Profile::given(w)).unwrap(), 1.0, 0.0)
            .with_fields(&(0..n).map(field).collect::<Vec<_>>())
            .unwrap()
    };
    let step = magnet(120, 5, 2.0, |site| if site < 12 { -3.0 } else { 0.2 });
    let slope = magnet(147, 2, 2.2, |site| 0.2 * (site as f64 / 147.0 - 0.51));
    for seed in 1..=8 {
        mixes_honestly("a step in the field", &step, seed);
        mixes_honestly("a slope in the field", &slope, seed);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn correlations_are_calibrated_and_in_the_order_of_the_couplings() {
    // Many components, a torus whose rows wrap, and a ladder.
    for (profile, t) in [
        (json!({ "kind": "random", "n": 700, "degree": 1.1 }), 0.5),
        (json!({ "kind": "lattice", "side": 7, "radius": 1 }), 0.7),
        (json!({ "kind": "sk", "n": 20 }), 4.0),
    ] {
        let model = json!({ "profile": profile, "t": t, "h": 0.2 });
        let [found, truth] =
            ["monteCarlo", "exact"].map(|name| call(name, model.clone(), json!({ "pairs": true })).unwrap());
        let gaps =
            numbers_in(&found, "correlations").iter().zip(numbers_in(&truth, "correlations")).map(|(a, b)| a - b);
        let scores: Vec<f64> =
            gaps.zip(numbers_in(&found, "correlationsError")).map(|(gap, error)| gap / error).collect();
        let size = (scores.iter().map(|score| score * score).sum::<f64>() / scores.len() as f64).sqrt();
        assert!((0.6..1.4).contains(&size), "{size}");
        assert_eq!(found.get("m"), call("monteCarlo", model, json!({})).unwrap().get("m"));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn shares_on_many_workers_give_the_bits_of_one() {
    // With 288 chains, some shares hold three groups and some two.
    for (n, t, chains, sweeps) in [(200, 0.5, 16, 1000), (24, 6.0, 288, 200)] {
        let given = json!({ "profile": { "kind": "band", "n": n, "halfWidth": 4 }, "t": t, "h": 0.1 });
        let spread = call("monteCarlo", given, json!({ "chains": chains, "sweeps": sweeps })).unwrap();
        let whole = sample(&model(&band(n, 4), t, 0.1), 1, chains, sweeps);
        assert_eq!(whole.temperatures > 1, t > 1.0);
        assert_eq!([numbers_in(&spread, "m"), numbers_in(&spread, "mError")], [whole.m, whole.m_error]);
        assert_eq!(number_in(&spread, "logZ"), whole.log_z);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn dense_chains_find_the_answer_of_a_matrix_of_rank_one() {
    // With W_ij = v_i v_j, the spins are free in the fields h + z v_i, given a standard normal z.
    let (n, h) = (203, 0.1);
    let mut dice = dice(5);
    for (size, sweeps) in [(0.09, 1000), (0.16, 300)] {
        let v: Vec<f64> = (0..n).map(|_| size * (2.0 * dice.uniform() - 0.8)).collect();
        let (mut z_total, mut m) = (0.0, vec![0.0; n]);
        for z in (-600..=600).map(|k| f64::from(k) / 20.0) {
            let log_weight = v.iter().map(|v| (2.0 * (h + z * v).cosh()).ln() - v * v / 2.0).sum::<f64>() - z * z / 2.0;
            let weight = log_weight.exp() / 20.0 / std::f64::consts::TAU.sqrt();
            z_total += weight;
            m.iter_mut().zip(&v).for_each(|(m, v)| *m += weight * (h + z * v).tanh());
        }
        let model = model(&finish(Profile::given(matrix(n, |i, j| v[i] * v[j]))).unwrap(), 1.0, h);
        let found = sample(&model, 1, 16, sweeps);
        assert!(found.mixed);
        assert_close(found.log_z, z_total.ln(), 4.0 * found.log_z_error);
        (0..n).for_each(|i| assert_close(found.m[i], m[i] / z_total, 4.0 * found.m_error[i]));
    }
}
