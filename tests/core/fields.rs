//! Fields that differ from site to site, by whichever route they come.

use glasslab::{Disorder, Iteration, Method, finish};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::naive;
use crate::support::*;

#[wasm_bindgen_test(unsupported = test)]
fn the_theory_and_amp_agree_with_their_twins() {
    let mut dice = dice(12);
    for (t, h, spread) in [(0.6, 0.5, 1.0), (3.0, 0.0, 0.2), (25.0, -1.0, 6.0)] {
        for profile in assorted(&mut dice, 30) {
            let extra: Vec<f64> = (0..profile.n()).map(|_| spread * dice.normal()).collect();
            let fields: Vec<f64> = extra.iter().map(|extra| h + extra).collect();
            let model = model(&profile, t, h).with_fields(&extra).unwrap();
            let s = naive::dense(&finish(profile.variances()).unwrap());
            let (q, free_energy, stability) = naive::solve(&s, t, &fields);
            let (found, summary) = finish(glasslab::solve(&model)).unwrap();
            assert_all_close(&found, &q, 1e-10);
            assert_close(summary.free_energy, free_energy, 1e-10);
            assert_close(summary.stability, stability, 1e-5 * stability.max(1.0));
            let spins: Vec<f64> = q.iter().zip(&fields).map(|(&q, &h)| naive::mean(q, h, f64::tanh)).collect();
            assert_all_close(&summary.magnetisation, &spins, 1e-10);

            let disorder = Disorder::new(5, 0);
            let w = naive::dense(&finish(model.sample(disorder).matrix()).unwrap());
            let x = &naive::amp(&s, &w, t, &fields, 3)[3];
            let m: Vec<f64> = x.iter().zip(&fields).map(|(x, h)| (x + h).tanh()).collect();
            let run = finish(glasslab::amp(&model, disorder, Iteration::of(Method::Amp, 3), &|_| ())).unwrap();
            assert_all_close(&run.m, &m, 1e-5 * t.max(1.0));
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn even_fields_are_h_in_every_engine() {
    let w = finish(model(&band(18, 17), 0.6, 0.0).sample(Disorder::new(1, 0)).matrix()).unwrap();
    let plain = json!({ "n": 18, "rows": w.rows, "cols": w.cols, "values": w.values });
    let mut with_diagonal = plain.clone();
    with_diagonal["diagonal"] = json!(vec![1; 18]);
    with_diagonal["localFields"] = json!(true);
    let on_model = ["solve", "exact", "monteCarlo"].map(|name| (name, json!({})));
    let methods = ["amp", "naive", "tap", "bp"].map(|method| ("amp", json!({ "method": method })));
    for (name, options) in on_model.into_iter().chain(methods) {
        let answer = |couplings: &serde_json::Value, h: f64, fields: Option<serde_json::Value>| {
            let mut options = options.clone();
            options.as_object_mut().unwrap().extend(fields.map(|fields| ("fields".into(), fields)));
            call(name, json!({ "couplings": couplings, "t": 1, "h": h }), options).unwrap()
        };
        let expected = answer(&plain, 1.0, None);
        assert_eq!(answer(&with_diagonal, 0.0, None), expected);
        assert_eq!(answer(&plain, 0.25, Some(json!(vec![0.75; 18]))), expected);
        assert_eq!(answer(&plain, 0.0, Some(json!("1 + 0*x"))), expected);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_formula_gives_the_field_at_the_middle_of_each_site() {
    let model = json!({ "profile": { "kind": "sk", "n": 4 }, "t": 0, "h": 0.5 });
    let exact = call("exact", model.clone(), json!({ "fields": "8*x" })).unwrap();
    assert_all_close(numbers_in(&exact, "m"), &[1.5, 3.5, 5.5, 7.5].map(f64::tanh), 1e-14);
    assert_refused(call("solve", model.clone(), json!({ "fields": [1, 2] })), "fields", "each of the 4 sites");
    assert_refused(call("amp", model, json!({ "fields": "x + y" })), "fields", "character 5");
}
