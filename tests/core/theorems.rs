//! The theorems against the truth. Expected values were measured independently, with NumPy.
//! `free_energy.py`, `amp_error.py` and `theory.py` in `reference/` make them again.

use glasslab::algorithms::settling::Status;
use glasslab::numeric::statistics::{controlled_mean, mean};
use glasslab::truth::exact::{Plan, Want};
use glasslab::views::Value;
use glasslab::{Disorder, Iteration, Method, Profile, finish};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::naive;
use crate::support::*;
use crate::views::assert_presentable;

#[wasm_bindgen_test(unsupported = test)]
fn the_gap_of_theorem_2() {
    let report = report("free-energy-gap", json!({}));
    assert_presentable(&report);
    assert_close(value(&report, "bandGuerra8"), 0.00437, 0.0002);
    assert_close(value(&report, "bandDirect8"), 0.00437, 0.0006);
    assert!((-1.1..=-0.75).contains(&value(&report, "bandSlope")));
    // Each point's known gap, that value's own error, and the heuristic, in thousandths.
    for (family, k, gap, error, heuristic) in [
        ("band", 4, 7.69, 0.08, 9.44),
        ("band", 8, 4.37, 0.01, 4.93),
        ("band", 16, 2.33, 0.01, 2.50),
        ("band", 24, 1.55, 0.02, 1.67),
        ("bipartite", 8, 3.90, 0.01, 4.25),
        ("sk", 11, 3.57, 0.04, 4.04),
    ] {
        let thousandths = |name: String| 1000.0 * value(&report, &name);
        for estimator in ["Guerra", "Direct"] {
            let own_error = thousandths(format!("{family}{estimator}{k}Error"));
            assert_close(thousandths(format!("{family}{estimator}{k}")), gap, 3.5 * own_error.hypot(error));
        }
        assert_close(thousandths(format!("{family}Heuristic{k}")), heuristic, 0.006);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_difference_of_corollary_4() {
    let report = report("band-vs-ring", json!({}));
    assert_presentable(&report);
    assert_close(value(&report, "difference64"), 0.0054, 0.0005);
    for (n, known) in [(32, 0.01055), (64, 0.00537), (128, 0.00271)] {
        let [found, error] = ["", "Error"].map(|suffix| value(&report, &format!("difference{n}{suffix}")));
        assert_close(found, known, 3.5 * error.hypot(0.02 * known));
        assert!(found < 0.6 * 5.0 / (8.0 * f64::from(n)));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_error_of_theorem_5() {
    let report = report("amp-error", json!({}));
    assert_presentable(&report);
    assert!((0.004..=0.006).contains(&value(&report, "amp16")));
    assert!(value(&report, "naive16") > 0.04 && value(&report, "tap16") < 0.002);
    assert_close(value(&report, "scaledFloor"), 0.08, 0.015);
    // The known values come from as many samples as these, and are given to two or three digits.
    for (k, errors) in [
        (4, [0.0128, 0.056, 0.0110, 0.0011]),
        (8, [0.0087, 0.056, 0.0032, 0.0013]),
        (16, [0.0050, 0.051, 0.0013, 0.0010]),
        (24, [0.0035, 0.047, 0.0009, 0.0007]),
    ] {
        for (name, known) in ["amp", "naive", "tap", "bp"].into_iter().zip(errors) {
            assert_close(
                value(&report, &format!("{name}{k}")),
                known,
                5.0 * value(&report, &format!("{name}{k}Error")) + 5e-5,
            );
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn sk_without_field_has_its_known_correction() {
    // n (F_n - log 2 - t/4) tends to log(1 - t)/4. The sums of log cosh W and of triangles carry most of the noise.
    let (t, no_field) = (0.5, glasslab::numeric::means::MeanTable::new(0.0));
    let distance = |n: usize| {
        let model = model(&Profile::sk(n).unwrap(), t, 0.0);
        let (plan, mut values, mut controls) =
            (finish(Plan::new(model.profile())).unwrap(), Vec::new(), vec![Vec::new(); 2]);
        for disorder in (0..3000).map(|sample| Disorder::new(1, sample)) {
            let log_z = finish(plan.solve(
                &finish(plan.couplings(model.sample(disorder))).unwrap(),
                &vec![0.0; n],
                Want::LogZ,
                &|_| (),
            ))
            .log_z;
            values.push(log_z - n as f64 * (2f64.ln() + t / 4.0));
            let w = finish(model.sample(disorder).matrix()).unwrap();
            let dense = naive::dense(&w);
            controls[0].push(w.values.iter().map(|w| w.cosh().ln() - no_field.log_cosh(t / n as f64)).sum());
            controls[1]
                .push(w.entries().map(|(i, j, w)| w * (0..n).map(|k| dense[i][k] * dense[j][k]).sum::<f64>()).sum());
        }
        let estimate = controlled_mean(&values, controls);
        assert!(estimate.error < 0.003 && estimate.error < mean(&values).error / 3.0);
        estimate.value - (1.0 - t).ln() / 4.0
    };
    let (small, large) = (distance(5), distance(20));
    assert!(large.abs() < 0.01 && large.abs() < small.abs() / 2.0, "{small} then {large}");
}

fn estimate(
    profile: &Profile,
    t: f64,
    h: f64,
    seed: u32,
    iteration: Iteration,
) -> glasslab::algorithms::estimator::Run {
    finish(glasslab::amp(&model(profile, t, h), Disorder::new(seed, 0), iteration, &|_| ())).unwrap()
}

#[wasm_bindgen_test(unsupported = test)]
fn belief_propagation_is_exact_on_trees() {
    let strong =
        finish(Profile::given(matrix(9, |i, j| if i == (j - 1) / 2 { 500.0 * (j as f64).sin() } else { 0.0 })))
            .unwrap();
    // The weaker of these two keeps its messages as odds, which are then near the end of their range.
    for (profile, t) in [(band(60, 1), 0.6), (band(60, 1), 25.0), (strong.clone(), 0.03), (strong, 1.0)] {
        let truth = finish(glasslab::exact(&model(&profile, t, 0.5), Disorder::new(1, 0), &|_| ())).unwrap();
        let found = estimate(&profile, t, 0.5, 1, Iteration::of(Method::Bp, 70));
        assert_all_close(&found.m, &truth.m, 1e-10);
        assert_eq!(found.status, Status::Settled);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn belief_propagation_follows_its_recursion_with_or_without_damping() {
    for profile in assorted(&mut dice(2), 30) {
        for (t, h, damping) in [(0.5, 0.3, 0.0), (0.5, 0.3, 0.4), (9.0, -10.0, 0.0), (4.0, 1e-5, 0.0), (4.0, 0.0, 0.0)]
        {
            let n = profile.n();
            let w = naive::dense(&finish(model(&profile, t, h).sample(Disorder::new(2, 0)).matrix()).unwrap());
            // u[i][j] is what site i hears from site j.
            let mut u = vec![vec![0.0; n]; n];
            let totals = |u: &[Vec<f64>]| u.iter().map(|heard| h + heard.iter().sum::<f64>()).collect::<Vec<f64>>();
            for _ in 0..5 {
                let y = totals(&u);
                let new = |i: usize, j: usize| (w[i][j].tanh() * (y[j] - u[j][i]).tanh()).atanh();
                u = (0..n).map(|i| (0..n).map(|j| damping * u[i][j] + (1.0 - damping) * new(i, j)).collect()).collect();
            }
            let found = estimate(&profile, t, h, 2, Iteration { method: Method::Bp, iterations: 5, damping });
            let expected: Vec<f64> = totals(&u).into_iter().map(f64::tanh).collect();
            assert_all_close(&found.m, &expected, 1e-11 * f64::from(h != 0.0));
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_rivals_follow_their_recursions() {
    for profile in assorted(&mut dice(1), 60) {
        let (n, w) = (
            profile.n(),
            naive::dense(&finish(model(&profile, 0.4, 0.5).sample(Disorder::new(2, 0)).matrix()).unwrap()),
        );
        for (method, damping) in [(Method::Naive, 0.0), (Method::Tap, 0.0), (Method::Tap, 0.3)] {
            let (mut x, mut m, mut earlier) = (vec![0.0; n], vec![0.5f64.tanh(); n], vec![0.0; n]);
            for _ in 0..6 {
                let onsager = |i: usize| {
                    f64::from(method == Method::Tap)
                        * (0..n).map(|j| w[i][j].powi(2) * (1.0 - m[j] * m[j])).sum::<f64>()
                };
                let field = naive::times(1.0, &w, &m);
                x = (0..n).map(|i| damping * x[i] + (1.0 - damping) * (field[i] - onsager(i) * earlier[i])).collect();
                earlier = std::mem::replace(&mut m, x.iter().map(|x| (x + 0.5).tanh()).collect());
            }
            assert_all_close(
                &estimate(&profile, 0.4, 0.5, 2, Iteration { method, iterations: 6, damping }).m,
                &m,
                1e-5,
            );
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn damping_ends_two_cycles_and_keeps_the_fixed_point() {
    let mut rescued = 0;
    for seed in 1..=10 {
        let [plain, damped] = [0.0, 0.4].map(|damping| {
            estimate(&band(4000, 16), 0.6, 0.3, seed, Iteration { method: Method::Amp, iterations: 600, damping })
        });
        assert_eq!(damped.status, Status::Settled);
        rescued += usize::from(plain.status == Status::Oscillating);
        if plain.status == Status::Settled {
            assert_all_close(&damped.m, &plain.m, 1e-4);
        }
    }
    assert!(rescued >= 3);
}

#[wasm_bindgen_test(unsupported = test)]
fn monte_carlo_stands_in_for_the_truth_beyond_exact_reach() {
    let at = |half_width: usize| {
        report(
            "amp-vs-truth",
            json!({ "profile": { "kind": "band", "n": 1500, "halfWidth": half_width }, "sweeps": 300 }),
        )
    };
    let (exact, sampled) = (at(16), at(21));
    assert_eq!(
        [exact.get("truth"), sampled.get("truth")],
        [Some(&Value::Text("exact")), Some(&Value::Text("monte-carlo"))]
    );
    assert_eq!(sampled.get("mixed"), Some(&Value::Flag(true)));
    // The two bands share most of their couplings, and AMP's error is of order 1/K.
    assert_close(21.0 * value(&sampled, "amp") / (16.0 * value(&exact, "amp")), 1.0, 0.25);
    assert!(value(&sampled, "naive") > 10.0 * value(&sampled, "amp"));
}

#[wasm_bindgen_test(unsupported = test)]
fn halved_chains_give_what_the_calls_give() {
    let profile = json!({ "kind": "sk", "n": 300 });
    let parameters = json!({ "profile": profile, "t": 0.6, "h": 0.5, "sweeps": 2800 });
    // The verdict is the third task.
    assert_eq!(planned("amp-vs-truth", parameters.clone()).unwrap().keys().len(), 3);
    let shown = report("amp-vs-truth", parameters);
    let model = json!({ "profile": profile, "t": 0.6, "h": 0.5 });
    let sampled = call("monteCarlo", model.clone(), json!({ "sweeps": 2800 })).unwrap();
    let estimate = call("amp", model, json!({ "iterations": 12 })).unwrap();
    let pairs = numbers_in(&estimate, "m").iter().zip(numbers_in(&sampled, "m"));
    let noise = numbers_in(&sampled, "mError").iter().map(|error| error * error).sum::<f64>() / 300.0;
    assert_close(value(&shown, "noise"), noise, 1e-15);
    assert_close(value(&shown, "amp"), pairs.map(|(a, b)| (a - b).powi(2)).sum::<f64>() / 300.0 - noise, 1e-15);
    assert_eq!(shown.get("mixed"), Some(&Value::Flag(true)));
}

#[wasm_bindgen_test(unsupported = test)]
fn an_interpolated_phase_diagram_is_within_its_stated_error() {
    // Its dozen pairs of different strengths give kinks, and its many free sites make it count as large.
    let pairs = glasslab::Matrix::from_entries(2900, (0..12).map(|k| (k, k + 1, 0.3 + (k * k % 5) as f64 / 4.0)));
    let given =
        json!({ "kind": "matrix", "n": pairs.n, "rows": pairs.rows, "cols": pairs.cols, "values": pairs.values });
    let shown = report("phase-diagram", json!({ "profile": given }));
    assert!(shown.notes.iter().any(|note| note.contains("interpolated")));
    let heatmap = shown.figures[0].heatmap.as_ref().unwrap();
    let small = finish(Profile::matrix(glasslab::Matrix { n: 13, ..pairs }, false)).unwrap();
    for (node, &found) in heatmap.values.iter().enumerate() {
        let (t, h) = ((node % 61) as f64 / 15.0, (node / 61) as f64 * 0.035);
        let expected = solved(&small, t, h).1.stability;
        assert_close(found, expected, 3e-4 * expected.max(1.0));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_phase_diagram_of_sk_shows_the_de_almeida_thouless_line() {
    let report = report(
        "phase-diagram",
        json!({ "profile": { "kind": "sk", "n": 1e7 }, "axes": "physics", "colour": "free-energy" }),
    );
    assert_presentable(&report);
    let line = &report.figures[0].series[1].points;
    let [a, b] = line.windows(2).map(|pair| [pair[0], pair[1]]).find(|[a, b]| a.0 >= 0.5 && b.0 < 0.5).unwrap();
    assert_close(a.1 + (b.1 - a.1) * (0.5 - a.0) / (b.0 - a.0), 0.569_934, 0.005);
    assert_close(line[0].0, 1.0, 1e-4);
    // The node at T = 1.75 and H = 0, where F = log 2 + t/4.
    let heatmap = report.figures[0].heatmap.as_ref().unwrap();
    assert_close(heatmap.values[heatmap.columns - 1], 2f64.ln() + 0.25 / 1.75f64.powi(2), 1e-7);
    // A click takes the nearest node, which is at H = 0.595.
    assert_eq!((report.picks[0].at)((0.5, 0.6)), glasslab::settings::Attributes::parse("t=4&h=1.19"));
}

#[wasm_bindgen_test(unsupported = test)]
fn these_views_survive_the_ends_of_their_ranges() {
    let given = json!({ "n": 3, "rows": [0, 1], "cols": [1, 2], "values": [-2, 900] });
    for (t, h) in [(0.0, 0.5), (0.6, 0.0), (25.0, 10.0), (25.0, -0.01), (1e-300, 1e-300)] {
        for (view, mut parameters) in [
            ("amp-vs-truth", json!({ "profile": { "kind": "sk", "n": 1 }, "iterations": 1 })),
            (
                "amp-vs-truth",
                json!({ "profile": { "kind": "sk", "n": 60 }, "sweeps": 16, "onsager": false, "damping": 0.99 }),
            ),
            ("amp-vs-truth", json!({ "couplings": given })),
            ("amp-error", json!({ "n": 40, "samples": 6, "iterations": 1 })),
            ("free-energy-gap", json!({ "n": 40, "samples": 6 })),
            ("band-vs-ring", json!({ "halfWidth": 1, "samples": 6 })),
            ("phase-diagram", json!({ "profile": { "kind": "sk", "n": 1 } })),
            ("phase-diagram", json!({ "couplings": given, "colour": "q" })),
        ] {
            (parameters["t"], parameters["h"]) = (json!(t), json!(h));
            assert_presentable(&report(view, parameters));
        }
    }
}
