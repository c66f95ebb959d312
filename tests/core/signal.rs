//! A mean in the couplings, a hidden pattern and a hint. `reference/mean.py` makes the outside values again.

use glasslab::model::signal::Signal;
use glasslab::numeric::statistics::mean;
use glasslab::theory::claim::Regime;
use glasslab::{Disorder, Iteration, Matrix, Method, Model, Profile, Shape, finish};
use serde_json::{Value, json};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::naive::{self, Dense};
use crate::support::*;
use crate::views::assert_presentable;

fn with(profile: &Profile, t: f64, h: f64, signal: Signal) -> Model {
    model(profile, t, h).with_signal(signal).unwrap()
}

fn magnet(mean: f64) -> Signal {
    Signal { mean, ..Signal::default() }
}

fn planted(mean: f64, hint: f64) -> Signal {
    Signal { mean, planted: true, hint }
}

fn magnetisation(model: &Model) -> Vec<f64> {
    finish(glasslab::solve(model)).unwrap().1.magnetisation
}

#[wasm_bindgen_test(unsupported = test)]
fn solve_meets_the_reference() {
    for case in serde_json::from_str::<Vec<Value>>(include_str!("reference/mean.json")).unwrap() {
        let number = |name: &str| case[name].as_f64().unwrap_or(0.0);
        let signal = Signal { mean: number("mean"), planted: case["planted"] == true, hint: number("hint") };
        let (q, summary) = finish(glasslab::solve(&with(&ring(99, 9), number("t"), number("h"), signal))).unwrap();
        let found = [q[5], summary.magnetisation[5], summary.free_energy, summary.stability];
        assert_all_close(&found, &["q", "magnetisation", "freeEnergy", "stability"].map(number), 1e-9);
        assert_eq!(summary.regime, Regime::Stable);
    }
}

/// q, M and F, by plain iteration from M = `start`.
fn iterated(s: &Dense, t: f64, fields: &[f64], signal: Signal, start: f64) -> (Vec<f64>, Vec<f64>, f64) {
    let n = s.len();
    let mut m = vec![start; n];
    let mut overlaps = vec![1.0; n];
    loop {
        let q = naive::times(t, s, &overlaps);
        let pulls = naive::times(signal.mean, s, &m);
        let means = |f: fn(f64) -> f64| -> Vec<f64> {
            let given = |i: usize, x: f64| naive::mean(q[i] + signal.hint, x * fields[i] + signal.hint + pulls[i], f);
            (0..n)
                .map(|i| if signal.planted { (given(i, 1.0) + given(i, -1.0)) / 2.0 } else { given(i, 1.0) })
                .collect()
        };
        let last = [
            std::mem::replace(&mut m, means(f64::tanh)),
            std::mem::replace(&mut overlaps, means(|y| y.tanh().powi(2))),
        ]
        .concat();
        if last.iter().zip(m.iter().chain(&overlaps)).all(|(a, b)| (a - b).abs() < 1e-13) {
            let rest: Vec<f64> = overlaps.iter().map(|g| 1.0 - g).collect();
            let own = means(|y| y.abs() + (-2.0 * y.abs()).exp().ln_1p());
            let from_rest = naive::times(t, s, &rest);
            let total: f64 = (0..n).map(|i| own[i] + rest[i] * from_rest[i] / 4.0 - m[i] * pulls[i] / 2.0).sum();
            return (q, m, total / n as f64);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn uneven_profiles_agree_with_plain_iteration() {
    let mut dice = dice(19);
    let cases = [
        (0.5, 0.0, magnet(2.5)),
        (3.0, -0.1, magnet(4.0)),
        (3.0, 0.0, planted(3.0, 0.01)),
        (0.6, 0.4, planted(1.2, 0.2)),
        (9.0, 0.0, magnet(1.0)),
    ];
    for (t, h, signal) in cases {
        for profile in assorted(&mut dice, 12) {
            let s = naive::dense(&finish(profile.variances()).unwrap());
            let (q, m, free_energy) = iterated(&s, t, &vec![h; s.len()], signal, if h < 0.0 { -1.0 } else { 1.0 });
            let (found, summary) = finish(glasslab::solve(&with(&profile, t, h, signal))).unwrap();
            assert_all_close(
                &[found, summary.magnetisation, vec![summary.free_energy]].concat(),
                &[q, m, vec![free_energy]].concat(),
                1e-9,
            );
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn of_several_solutions_the_one_of_largest_free_energy_is_taken() {
    let profile = Profile::sk(12).unwrap();
    let s = naive::dense(&finish(profile.variances()).unwrap());
    for sign in [1.0, -1.0] {
        let fields: Vec<f64> = (0..12).map(|i| sign * if i < 4 { 0.5 } else { -0.1 }).collect();
        let summary =
            finish(glasslab::solve(&with(&profile, 0.3, 0.0, magnet(2.5)).with_fields(&fields).unwrap())).unwrap().1;
        let [best, rival] = [sign, -sign].map(|start| iterated(&s, 0.3, &fields, magnet(2.5), start));
        assert!(summary.has_rivals && best.2 > rival.2);
        assert_all_close(&summary.magnetisation, &best.1, 1e-9);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn two_separate_magnets_each_take_their_best_solution() {
    let fields = |sign: f64| (0..30).map(move |site| sign * if site < 3 { -3.0 } else { 0.2 });
    let one = Profile::sk(30).unwrap();
    let s = naive::dense(&finish(one.variances()).unwrap());
    let alone = iterated(&s, 0.1, &fields(1.0).collect::<Vec<_>>(), magnet(4.0), -1.0);
    let two = Profile::blocks(&[30, 30], &[vec![2.0, 0.0], vec![0.0, 2.0]]).unwrap();
    let both = with(&two, 0.1, 0.0, magnet(4.0)).with_fields(&fields(1.0).chain(fields(-1.0)).collect::<Vec<_>>());
    assert_close(finish(glasslab::solve(&both.unwrap())).unwrap().1.free_energy, alone.2, 1e-9);
}

#[wasm_bindgen_test(unsupported = test)]
fn the_transitions_are_sharp() {
    let even = ring(99, 9);
    // At t = 4, the spin glass orders where mean (1 - q/t) = 1.
    let onset = 1.0 / (1.0 - solved(&even, 4.0, 0.0).0[0] / 4.0);
    for (t, signal) in
        [(0.5, magnet(1.0)), (1.0, magnet(1.0)), (1.0, planted(1.0, 0.0)), (4.0, magnet(onset * (1.0 - 1e-12)))]
    {
        assert_eq!(magnetisation(&with(&even, t, 0.0, signal))[0], 0.0);
    }
    // The first terms of each expansion about its transition.
    for (t, h, signal, expected) in [
        (0.0, 0.0, magnet(1.0 + 1e-8), 3e-8f64.sqrt()),
        (0.0, 1e-12, magnet(1.0), 3e-12f64.cbrt()),
        (1.0 + 1e-6, 0.0, planted(1.0 + 1e-6, 0.0), 1e-6),
        (1.0, 0.0, planted(1.0, 1e-12), 1e-6),
    ] {
        assert_close(magnetisation(&with(&even, t, h, signal))[0], expected, 1e-10);
    }
    assert!(magnetisation(&with(&band(100_000, 20), 0.5, 0.0, magnet(1.001)))[50_000] > 0.01);
}

#[wasm_bindgen_test(unsupported = test)]
fn every_engine_sees_the_sample_that_the_calls_return() {
    let disorder = Disorder::new(3, 0);
    let signal = planted(1.5, 0.3);
    for profile in assorted(&mut dice(4), 60).into_iter().chain(assorted(&mut dice(5), 8)) {
        let model = with(&profile, 0.5, 0.2, signal);
        let sample = model.sample(disorder);
        let (x, n) = (sample.signs(), profile.n());
        let s = naive::dense(&finish(profile.variances()).unwrap());
        let w = finish(sample.matrix()).unwrap();
        let noise = naive::dense(&finish(crate::support::model(&profile, 0.5, 0.2).sample(disorder).matrix()).unwrap());
        w.entries().for_each(|(i, j, w)| assert_close(w, noise[i][j] + 1.5 * s[i][j] * x[i] * x[j], 1e-6));
        let fields: Vec<f64> = sample.hints().iter().map(|hint| 0.2 + hint).collect();

        let mut m: Vec<f64> = fields.iter().map(|h| h.tanh()).collect();
        let mut earlier = vec![0.0; n];
        for _ in 0..4 {
            let onsager = naive::times(0.5, &s, &m.iter().map(|m| 1.0 - m * m).collect::<Vec<_>>());
            let pull = naive::times(1.0, &naive::dense(&w), &m);
            let next = (0..n).map(|i| (fields[i] + pull[i] - onsager[i] * earlier[i]).tanh()).collect();
            earlier = std::mem::replace(&mut m, next);
        }
        assert_all_close(
            &finish(glasslab::amp(&model, disorder, Iteration::of(Method::Amp, 4), &|_| ())).unwrap().m,
            &m,
            2e-5,
        );
        if n <= 13 {
            let (log_z, m, _) = naive::gibbs(&w, &fields);
            assert_close(finish(glasslab::exact(&model, disorder, &|_| ())).unwrap().log_z, log_z, 1e-11);
            let run = finish(glasslab::monte_carlo(
                &model,
                disorder,
                glasslab::Budget { seed: 1, chains: 16, sweeps: 1000 },
                &|_| (),
            ))
            .unwrap();
            (0..n).for_each(|i| assert_close(run.m[i], m[i], 6.0 * run.m_error[i]));
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn nishimori_s_identity_holds_on_small_exact_samples() {
    let blocks = Profile::blocks(&[7, 3], &[vec![0.5, 0.5], vec![0.5, 3.0]]).unwrap();
    let difference = |mean_of_w: f64| {
        let model = with(&blocks, 2.0, 0.0, planted(mean_of_w, 0.3));
        let of_sample = |disorder: Disorder| {
            let m = finish(glasslab::exact(&model, disorder, &|_| ())).unwrap().m;
            m.iter().zip(model.sample(disorder).signs()).map(|(m, x)| x * m - m * m).sum::<f64>() / 10.0
        };
        mean(&(0..3000).map(|number| of_sample(Disorder::new(1, number))).collect::<Vec<f64>>())
    };
    let [on_the_line, off_it] = [2.0, 1.0].map(difference);
    assert_close(on_the_line.value, 0.0, 3.0 * on_the_line.error);
    assert!(off_it.value < -10.0 * off_it.error);
}

#[wasm_bindgen_test(unsupported = test)]
fn amp_recovers_what_the_theory_predicts() {
    let blocks = Profile::blocks(&[2800, 1200], &[vec![0.5, 0.5], vec![0.5, 3.0]]).unwrap();
    let wide = Profile::band(4000, 700, Shape::Triangle, true).unwrap();
    for (profile, t) in [(Profile::sk(4000).unwrap(), 1.5), (blocks.clone(), 1.52), (blocks, 4.0), (wide, 3.0)] {
        let model = with(&profile, t, 0.0, planted(t, 0.01));
        let recovery = |seed: u32| {
            let disorder = Disorder::new(seed, 0);
            let m = finish(glasslab::amp(&model, disorder, Iteration::of(Method::Amp, 30), &|_| ())).unwrap().m;
            m.iter().zip(model.sample(disorder).signs()).map(|(m, x)| m * x).sum::<f64>() / 4000.0
        };
        assert_close((1..=3).map(recovery).sum::<f64>() / 3.0, mean(&magnetisation(&model)).value, 0.04);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn what_cannot_honour_a_mean_refuses_it() {
    let Matrix { rows, cols, values, .. } = matrix(3, |_, _| 1.0);
    let fixed =
        json!({ "couplings": { "n": 3, "rows": rows, "cols": cols, "values": values }, "t": 1, "h": 0, "mean": 1 });
    assert_refused(call("exact", fixed, json!({})), "mean", "these are fixed");
    for name in ["mean", "hint"] {
        let model = json!({ "profile": { "kind": "sk", "n": 30 }, "t": 2, "h": 0, name: 1 });
        assert_refused(call("parisi", model, json!({})), name, "Parisi");
        assert_refused(planned("guerra", json!({ name: 1 })), name, "is not a field");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_two_views_show_the_known_phases_and_thresholds() {
    for (t, mean, phase) in [(0.5, 0.9, "paramagnet"), (0.5, 1.1, "ferromagnet"), (4.0, 1.5, "spin-glass")] {
        let report = report(
            "ferromagnet",
            json!({ "profile": { "kind": "lattice", "side": 9, "radius": 3 }, "t": t, "mean": mean }),
        );
        assert_eq!(word(&report, "phase"), phase);
        assert_presentable(&report);
    }
    let report = report("planted", json!({}));
    assert_presentable(&report);
    // For SK, the top eigenvector's squared cosine tends to 1 - 1/t.
    assert_close(value(&report, "plainEigenvector40"), 0.75, 0.02);
    assert_close(value(&report, "amp40"), 0.917, 0.02);
    assert!(value(&report, "plainEigenvector5") < 0.01);
}

#[wasm_bindgen_test(unsupported = test)]
fn views_with_a_signal_survive_the_ends_of_their_ranges() {
    let profiles = [
        json!({ "kind": "sk", "n": 1 }),
        json!({ "kind": "random", "n": 30, "degree": 1.5 }),
        json!({ "kind": "band", "n": 70, "halfWidth": 3 }),
    ];
    for profile in profiles {
        for (t, mean, hint) in [(0.0, 25.0, 0.0), (25.0, 25.0, 25.0), (25.0, 1e-300, 1e-300), (1.0, 1.0, 0.0)] {
            for view in ["profile", "fixed-point", "free-energy", "amp", "amp-vs-truth", "spins"] {
                assert_presentable(&report(
                    view,
                    json!({ "profile": profile, "t": t, "h": 0, "mean": mean, "hint": hint, "planted": hint > 0.0 }),
                ));
            }
            assert_presentable(&report("planted", json!({ "profile": profile, "t": t, "hint": hint })));
        }
        assert_presentable(&report("ferromagnet", json!({ "profile": profile, "t": 0, "mean": 25 })));
    }
}

/// It is F - b dF/db, where b multiplies the whole energy. No setting scales a hint so, and that case takes free spins.
#[wasm_bindgen_test(unsupported = test)]
fn the_entropy_is_the_slope_of_the_free_energy() {
    let profile = ring(99, 9);
    for is_planted in [false, true] {
        let at = |b: f64| {
            let signal = Signal { mean: 1.7 * b, planted: is_planted, hint: 0.0 };
            finish(glasslab::solve(&with(&profile, 0.8 * b * b, 0.3 * b, signal))).unwrap().1
        };
        let slope = (at(1.0001).free_energy - at(0.9999).free_energy) / 0.0002;
        assert_close(at(1.0).entropy, at(1.0).free_energy - slope, 1e-7);
    }
    let free_spins = finish(glasslab::solve(&with(&profile, 0.0, 0.3, planted(0.0, 0.7)))).unwrap().1;
    let own = |centre: f64| naive::mean(0.7, centre, |y| (2.0 * y.cosh()).ln() - y * y.tanh());
    assert_close(free_spins.entropy, (own(1.0) + own(0.4)) / 2.0, 1e-9);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_sweep_varies_the_mean_and_measures_recovery() {
    let model = json!({ "profile": { "kind": "sk", "n": 600 }, "t": 2, "h": 0, "planted": true, "hint": 0.01 });
    let swept = |measure: &str| {
        let options = json!({ "vary": "mean", "values": [0, 2], "measure": measure, "samples": 6 });
        call("sweep", model.clone(), options).unwrap()
    };
    // mean.json has this model.
    assert_close(numbers_in(&swept("magnetisation"), "y")[1], 0.62378694814, 3e-3);
    let recovery = numbers_in(&swept("recovery"), "y").to_vec();
    assert_all_close(&recovery, &[0.0, 0.62378694814], 0.07);
    let options = json!({ "vary": "mean", "values": [1], "measure": "cavity" });
    assert_refused(call("sweep", model, options), "measure", "no mean");
}

/// With no noise this is the Curie-Weiss model, whose Z is a sum over the number of spins that are up.
#[wasm_bindgen_test(unsupported = test)]
fn a_sweep_of_the_true_free_energy_feels_the_mean() {
    let model = json!({ "profile": { "kind": "sk", "n": 4 }, "t": 1e-12, "h": 0 });
    let z: f64 = [(2.0, 6.0), (8.0, 0.0), (6.0, -2.0)].iter().map(|(ways, pairs)| ways * f64::exp(0.5 * pairs)).sum();
    let swept = |measure: &str| {
        let options = json!({ "vary": "mean", "values": [2], "measure": measure });
        numbers_in(&call("sweep", model.clone(), options).unwrap(), "y")[0]
    };
    assert_close(swept("logZPerSite"), z.ln() / 4.0, 1e-5);
    assert_close(swept("gap"), swept("freeEnergy") - z.ln() / 4.0, 1e-5);
}

#[wasm_bindgen_test(unsupported = test)]
fn amp_says_when_it_may_have_settled_on_the_wrong_solution() {
    let run = |field: fn(usize) -> f64| {
        let model = with(&Profile::sk(30).unwrap(), 0.1, 0.0, magnet(4.0));
        let model = model.with_fields(&(0..30).map(field).collect::<Vec<_>>()).unwrap();
        finish(glasslab::amp(&model, Disorder::new(1, 0), Iteration::of(Method::Amp, 30), &|_| ())).unwrap()
    };
    // The fields add up to -3.6, so the magnet points down, but most spins start upwards.
    let torn = run(|site| if site < 3 { -3.0 } else { 0.2 });
    assert!(torn.m[10] > 0.9 && torn.has_rivals);
    assert!(!run(|site| if site < 3 { 3.0 } else { 0.2 }).has_rivals);
}

#[wasm_bindgen_test(unsupported = test)]
fn cooling_in_physics_units_keeps_the_mean_coupling() {
    use glasslab::settings::{Attributes, units};
    let given = Attributes::parse("t=1&mean=1.8");
    let controls = glasslab::views::find("ferromagnet").unwrap().controls(&given);
    let cooled = units::from_physics_units(&controls, "t", "0.5").unwrap();
    assert_eq!([cooled.get("t"), cooled.get("mean")], [Some("4"), Some("3.6")]);
}
