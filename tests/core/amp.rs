//! Theorem 5's iteration, its verdict, and its predicted step. `reference/theory.py` makes the known values again.

use glasslab::algorithms::estimator::Run;
use glasslab::algorithms::settling::Status;
use glasslab::theory::predicted_step::squared_change;
use glasslab::{Disorder, Iteration, Method, Profile, Shape, finish};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::naive;
use crate::support::*;

fn run(profile: &Profile, t: f64, h: f64, seed: u32, iterations: usize) -> Run {
    finish(glasslab::amp(
        &model(profile, t, h),
        Disorder::new(seed, 0),
        Iteration::of(Method::Amp, iterations),
        &|_| (),
    ))
    .unwrap()
}

#[wasm_bindgen_test(unsupported = test)]
fn amp_follows_equation_4() {
    let mut dice = dice(1);
    for (size, t, h, iterations) in [(9, 0.6, 0.5, 1), (50, 3.0, -0.2, 2), (90, 0.4, 0.3, 12), (200, 0.5, 1.0, 7)] {
        for profile in assorted(&mut dice, size).into_iter().chain([band(10 * size, 3)]) {
            let s = naive::dense(&finish(profile.variances()).unwrap());
            let w = naive::dense(&finish(model(&profile, t, h).sample(Disorder::new(5, 0)).matrix()).unwrap());
            let (x, found) = (naive::amp(&s, &w, t, &vec![h; s.len()], iterations), run(&profile, t, h, 5, iterations));
            assert_all_close(&found.m, &x[iterations].iter().map(|x| (x + h).tanh()).collect::<Vec<_>>(), 1e-5);
            assert_eq!(found.steps.len(), iterations);
            for (pair, step) in x.windows(2).zip(found.steps) {
                let squares: f64 = pair[0].iter().zip(&pair[1]).map(|(a, b)| (a - b).powi(2)).sum();
                assert_close(step.sqrt(), (squares / s.len() as f64).sqrt(), 2e-6);
            }
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn degenerate_models_settle_at_once() {
    for (profile, t, h) in [
        (Profile::sk(1).unwrap(), 1.0, 0.3),
        (band(50, 4), 0.0, 0.3),
        (band(50, 4), 5.0, 0.0),
        (listed(4, |_, _| 0.0), 1.0, -2.0),
    ] {
        let found = run(&profile, t, h, 1, 30);
        assert_all_close(&found.m, &vec![f64::tanh(h); profile.n()], 2e-7);
        assert_eq!((found.status, found.steps), (Status::Settled, vec![0.0; 30]));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_status_foretells_what_more_steps_do() {
    let (mut settled, mut oscillating) = (0, 0);
    for (n, seed) in [500, 4000].into_iter().flat_map(|n| (1..=20).map(move |seed| (n, seed))) {
        let [now, later, next] = [150, 1000, 1001].map(|iterations| run(&band(n, 16), 0.6, 0.3, seed, iterations));
        let apart = |a: &Run, b: &Run| a.m.iter().zip(&b.m).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
        settled += usize::from(now.status == Status::Settled);
        oscillating += usize::from(now.status == Status::Oscillating);
        assert!(now.status != Status::Settled || apart(&now, &later) < 1e-3);
        assert!(now.status != Status::Oscillating || apart(&later, &next) > 1e-2);
    }
    assert!(settled >= 5 && oscillating >= 5, "{settled} settled and {oscillating} oscillating");
}

#[wasm_bindgen_test(unsupported = test)]
fn the_status_in_plain_cases() {
    let opening = Profile::band(1000, 150, Shape::Triangle, false).unwrap();
    assert_eq!(
        [3, 13, 30, 300].map(|steps| run(&opening, 0.6, 0.5, 1, steps).status),
        [Status::Running, Status::Running, Status::Settled, Status::Settled]
    );
    assert_eq!(run(&Profile::sk(500).unwrap(), 9.0, 0.1, 1, 60).status, Status::Oscillating);
    // Small steps are not rest if the fields are as small, or if damping has shortened them.
    assert_ne!(run(&Profile::sk(500).unwrap(), 4.0, 1e-7, 1, 5).status, Status::Settled);
    let crawling = Iteration { method: Method::Amp, iterations: 1100, damping: 0.99 };
    assert_eq!(
        finish(glasslab::amp(&model(&Profile::sk(500).unwrap(), 0.6, 0.5), Disorder::new(1, 0), crawling, &|_| ()))
            .unwrap()
            .status,
        Status::Running
    );
    // A few patches among many sites, which the mean step all but hides.
    let long = run(&band(100_000, 32), 0.6, 0.3, 1, 90);
    assert!(long.status == Status::Oscillating && long.steps[89] < 0.01, "{:?} {}", long.status, long.steps[89]);
}

#[wasm_bindgen_test(unsupported = test)]
fn the_squared_change_matches_a_plain_double_sum() {
    for (of_x, of_y, correlation, h) in [
        (0.13, 0.0, 0.0, 0.5),
        (0.16, 0.15, 0.95, 0.5),
        (0.8, 0.8, 0.9999, 2.0),
        (20.0, 18.0, 0.5, 0.1),
        (20.0, 20.0, 0.999, -3.0),
        (0.5, 0.4, 0.9, 7.0f64),
    ] {
        let [of_x, of_y, correlation]: [f64; 3] = [of_x, of_y, correlation];
        let given_x = |x: f64| {
            let centre = h + correlation * (of_y / of_x).sqrt() * (x - h);
            naive::mean(of_y * (1.0 - correlation * correlation), centre, |y| (x.tanh() - y.tanh()).powi(2))
        };
        let expected = naive::mean(of_x, h, given_x);
        assert_close(
            squared_change(of_x, of_y, of_x + of_y - 2.0 * correlation * (of_x * of_y).sqrt(), h),
            expected,
            0.01 * expected,
        );
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_large_sample_follows_state_evolution() {
    let profile = json!({ "kind": "band", "n": 40_000, "halfWidth": 200, "ring": true });
    let at = |step: usize| report("amp", json!({ "profile": profile, "t": 0.6, "h": 0.5, "iterations": step }));
    for (step, q) in [(1, 0.1281), (2, 0.1515), (3, 0.1557)] {
        let report = at(step);
        assert_close(value(&report, "meanQ"), q, 1e-4);
        assert_close(value(&report, "meanSquare") / q, 1.0, 0.04);
        assert_close(value(&report, "step") / value(&report, "predictedStep"), 1.0, 0.05);
    }
    // Its ratio tends to the stability number.
    assert_close(value(&at(20), "predictedStep") / value(&at(19), "predictedStep"), 0.355_717, 0.004);
}

#[wasm_bindgen_test(unsupported = test)]
fn the_status_agrees_with_the_plotted_steps() {
    let graph = finish(Profile::random(1000, 16.0, 1)).unwrap();
    for t in [3.0, 4.0] {
        let found = run(&graph, t, 0.5, 1, 30);
        assert!(found.steps[29] > 0.5 * found.steps[14]);
        assert_eq!(found.status, Status::Oscillating);
    }
    let all_moving = report("amp", json!({ "t": 2.5 }));
    assert_eq!(word(&all_moving, "status"), "oscillating");
    assert!(value(&all_moving, "oscillatingSites") > 900.0);
    for iterations in [10, 30, 100, 300, 500] {
        let crawling = Iteration { method: Method::Amp, iterations, damping: 0.99 };
        let found = finish(glasslab::amp(&model(&band(1000, 150), 0.6, 0.5), Disorder::new(1, 0), crawling, &|_| ()));
        assert_eq!(found.unwrap().status, Status::Running);
    }
}
