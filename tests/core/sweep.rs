//! The call `sweep`.

use std::collections::BTreeSet;

use glasslab::calls::sweep::measures::MEASURES;
use glasslab::experiments::average::{MOST_SAMPLES, own_seed};
use glasslab::numeric::statistics::variance;
use glasslab::record::{Datum, Record};
use glasslab::{Disorder, Profile, Shape, finish};
use serde_json::{Value, json};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::naive;
use crate::support::*;

fn on(profile: Value) -> Value {
    json!({ "profile": profile, "t": 0.6, "h": 0.5 })
}

fn small_band() -> Value {
    on(json!({ "kind": "band", "n": 24, "halfWidth": 3 }))
}

fn sweep(model: Value, options: Value) -> Record {
    call("sweep", model, options.clone()).unwrap_or_else(|error| panic!("{options}: {error}"))
}

fn texts_in<'a>(record: &'a Record, name: &str) -> &'a [String] {
    let Some(Datum::Texts(texts)) = record.get(name) else { panic!("no texts called {name}") };
    texts
}

#[wasm_bindgen_test(unsupported = test)]
fn eighty_samples_give_the_gap_of_a_triangle_band() {
    let band = on(json!({ "kind": "band", "n": 200, "halfWidth": 1, "shape": "triangle" }));
    let at = |measure| {
        sweep(band.clone(), json!({ "vary": "neighbours", "values": [16], "measure": measure, "samples": 80 }))
    };
    let [gap, truth, formula] = ["gap", "logZPerSite", "freeEnergy"].map(at);
    let [y, error] = ["y", "error"].map(|name| move |record: &Record| numbers_in(record, name)[0]);
    assert!(error(&gap) < 1e-4);
    assert_close(y(&gap), 0.002931, 3.0 * error(&gap).hypot(3.4e-5));
    assert_close(y(&formula) - y(&truth), 0.002931, 3.0 * error(&truth));
    assert_eq!(
        [texts_in(&gap, "regime"), texts_in(&gap, "truth"), texts_in(&gap, "notes")],
        [["proven"], ["exact"], [""]]
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn a_formula_is_the_theory_at_each_value_in_the_order_given() {
    let values = [5, 2, 5, 9];
    let band = on(json!({ "kind": "band", "n": 30, "halfWidth": 1, "shape": "power" }));
    let at = |measure| sweep(band.clone(), json!({ "vary": "halfWidth", "values": values, "measure": measure }));
    let [free_energy, overlap] = ["freeEnergy", "overlap"].map(at);
    assert_eq!(numbers_in(&free_energy, "x"), values.map(|value| value as f64));
    assert_eq!(numbers_in(&free_energy, "error"), [0.0; 4]);
    for (k, half_width) in values.into_iter().enumerate() {
        let s = naive::dense(&finish(Profile::band(30, half_width, Shape::Power, false).unwrap().variances()).unwrap());
        let (q, expected, _) = naive::solve(&s, 0.6, &[0.5; 30]);
        let g = q.iter().map(|&q| naive::mean(q, 0.5, |y| y.tanh().powi(2))).sum::<f64>() / 30.0;
        assert_close(numbers_in(&free_energy, "y")[k], expected, 1e-9);
        assert_close(numbers_in(&overlap, "y")[k], g, 1e-9);
    }
}

/// The spread over 20 seeds, in units of the stated error. One point would give that to only 16%, so it pools three.
fn spread_over_error(model: &Value, measure: &str) -> f64 {
    let options = |seed: u32| json!({ "vary": "h", "values": [0.3, 0.5, 0.7], "measure": measure, "samples": 20, "seed": seed, "sweeps": 60, "iterations": 8 });
    let runs: Vec<Record> = (1..=20).map(|seed| sweep(model.clone(), options(seed))).collect();
    let squared_ratio = |k: usize| {
        let [ys, errors] =
            ["y", "error"].map(|name| runs.iter().map(|run| numbers_in(run, name)[k]).collect::<Vec<f64>>());
        20.0 * variance(&ys) / errors.iter().map(|error| error * error).sum::<f64>()
    };
    ((0..3).map(squared_ratio).sum::<f64>() / 3.0).sqrt()
}

#[wasm_bindgen_test(unsupported = test)]
fn every_sampled_measure_spreads_as_its_error_says() {
    let dense = on(json!({ "kind": "sk", "n": 40 }));
    let mut signs = small_band();
    signs["law"] = json!("rademacher");
    let sampled = MEASURES.iter().filter(|measure| measure.uses("seed")).map(|measure| (small_band(), measure.name));
    for (model, measure) in sampled.chain([(signs, "gap"), (dense.clone(), "gap"), (dense, "ampError")]) {
        let ratio = spread_over_error(&model, measure);
        assert!((0.7..=1.4).contains(&ratio), "{measure} of {model}: {ratio}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn every_measure_has_a_value_at_the_ends_of_its_ranges() {
    for measure in MEASURES {
        let options = json!({ "vary": "t", "values": [0, 0.6, 25], "measure": measure.name, "samples": 6 });
        let found = sweep(on(json!({ "kind": "sk", "n": 6 })), options);
        assert_eq!(texts_in(&found, "notes"), [""; 3], "{}", measure.name);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_noise_of_monte_carlo_is_taken_off_a_squared_error() {
    let at = |sweeps: usize| {
        let options = json!({ "vary": "n", "values": [48], "measure": "bpError", "samples": 20, "sweeps": sweeps });
        sweep(json!({ "profile": { "kind": "sk", "n": 9 }, "t": 0.2, "h": 0.5 }), options)
    };
    // At this weak coupling, short chains are noisier than belief propagation is wrong.
    let noise = {
        let run = call(
            "monteCarlo",
            json!({ "profile": { "kind": "sk", "n": 48 }, "t": 0.2, "h": 0.5 }),
            json!({ "sweeps": 60 }),
        );
        numbers_in(&run.unwrap(), "mError").iter().map(|error| error * error).sum::<f64>() / 48.0
    };
    let [short, long] = [60, 3000].map(|sweeps| numbers_in(&at(sweeps), "y")[0]);
    assert!(noise > 3.0 * long, "{noise} against {long}");
    assert_close(short, long, 0.25 * noise);
    assert_eq!(texts_in(&at(1000), "truth"), ["monte-carlo"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn an_unmixed_point_says_so() {
    let options = json!({ "vary": "t", "values": [0.3, 25], "measure": "ampError", "samples": 6, "sweeps": 200 });
    let found = sweep(on(json!({ "kind": "sk", "n": 80 })), options);
    assert_eq!(texts_in(&found, "truth"), ["monte-carlo", "unmixed"]);
    assert_eq!(texts_in(&found, "regime"), ["proven", "unstable"]);
    assert!(texts_in(&found, "notes")[1].contains("has not mixed"));
}

#[wasm_bindgen_test(unsupported = test)]
fn no_two_points_share_a_sample() {
    let options = json!({ "vary": "t", "values": vec![0.6; 200], "measure": "logZPerSite", "samples": 6 });
    let found = sweep(on(json!({ "kind": "sk", "n": 3 })), options);
    assert_eq!(numbers_in(&found, "y").iter().map(|y| y.to_bits()).collect::<BTreeSet<u64>>().len(), 200);

    let samples = (0..40).chain([MOST_SAMPLES as u64 - 1]);
    let numbers = (1..=1200).flat_map(|point: u64| samples.clone().map(move |sample| point << 24 | sample));
    assert_eq!(numbers.map(|number| own_seed(Disorder::new(7, number))).collect::<BTreeSet<u32>>().len(), 1200 * 41);
}

#[wasm_bindgen_test(unsupported = test)]
fn fixed_couplings_are_one_sample_with_no_error() {
    let w = matrix(7, |i, j| ((3 * i + j) as f64).sin());
    let model = json!({ "couplings": { "n": 7, "rows": w.rows, "cols": w.cols, "values": w.values }, "t": 1, "h": 0 });
    let found = sweep(model.clone(), json!({ "vary": "h", "values": [0.25], "measure": "logZPerSite" }));
    assert_close(numbers_in(&found, "y")[0], naive::gibbs(&w, &[0.25; 7]).0 / 7.0, 1e-12);
    assert_eq!((numbers_in(&found, "error")[0], &*texts_in(&found, "regime")[0]), (0.0, "given"));
    assert_refused(
        call("sweep", model, json!({ "vary": "h", "values": [0], "measure": "gap" })),
        "measure",
        "random couplings",
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn one_point_that_fails_does_not_lose_the_others() {
    // An odd number of sites puts one at x = 1/2.
    let pole = on(json!({ "kind": "formula", "n": 4, "formula": "0.01/abs((x-0.5)*(y-0.5))" }));
    let options = |values: Value| json!({ "vary": "n", "values": values, "measure": "gap", "samples": 6 });
    let found = sweep(pole.clone(), options(json!([4, 5, 6])));
    assert_eq!(texts_in(&found, "truth"), ["exact", "failed", "exact"]);
    assert!(numbers_in(&found, "y")[1].is_nan() && texts_in(&found, "notes")[1].starts_with("profile.formula"));
    assert_refused(call("sweep", pole, options(json!([5, 7]))), "profile.formula", "value 5");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_bad_sweep_is_refused_before_any_work() {
    let long_band = on(json!({ "kind": "band", "n": 1e6, "halfWidth": 40 }));
    for (model, changes, field, words) in [
        (small_band(), json!({ "measure": "gaps" }), "measure", "give one of gap, freeEnergy"),
        (
            small_band(),
            json!({ "vary": "degree" }),
            "vary",
            "give one of n, halfWidth, t, h, mean, hint, neighbours, iterations",
        ),
        (small_band(), json!({ "vary": "iterations", "values": [1] }), "vary", "gap does not depend"),
        (small_band(), json!({ "values": [1, 26] }), "values", "holds 26, but t is 26; give a number from 0 to 25"),
        (
            small_band(),
            json!({ "vary": "halfWidth", "values": [3, 24] }),
            "values",
            "but halfWidth is 24, which does not fit",
        ),
        (small_band(), json!({ "vary": "n", "values": [30.5] }), "values", "whole number"),
        (small_band(), json!({ "vary": "neighbours", "values": [5] }), "values", "nearest K of a band profile is 6"),
        (
            small_band(),
            json!({ "vary": "n", "values": [30], "fields": vec![0; 24] }),
            "values",
            "fields has 24 entries",
        ),
        (small_band(), json!({ "values": [] }), "values", "give from 1 to 200"),
        (small_band(), json!({ "values": [1, 2, 3], "samples": 1e5 }), "samples", "past the limit of 200000"),
        (long_band.clone(), json!({ "samples": 1e4 }), "samples", "hours"),
        (long_band, json!({ "vary": "n", "values": [1e7] }), "profile.n", "value 10000000"),
    ] {
        let mut options = json!({ "vary": "t", "values": [1], "measure": "gap" });
        options.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        assert_refused(glasslab::calls::find("sweep").unwrap().prepare(&input(&model), &input(&options)), field, words);
    }
}
