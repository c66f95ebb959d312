//! `amp` on a long band, in stretches, against the same iteration on the whole band at once.

use glasslab::algorithms::settling::Status;
use glasslab::numeric::random::Law;
use glasslab::tasks::{Outcomes, Stages};
use glasslab::{Disorder, Iteration, Method, Model, Profile, Shape, calls, finish};
use serde_json::{Value, json};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::support::*;

fn tasks_of(model: &Value, options: &Value) -> usize {
    let mut stages = Stages::after(Outcomes(&[]));
    calls::find("amp").unwrap().prepare(&input(model), &input(options)).unwrap().spread(&mut stages).unwrap();
    stages.wanted().len()
}

/// Returns the status, on which both agree.
fn compare(recipe: Value, mut options: Value, model: &Model, iteration: Iteration, tolerance: f64) -> Status {
    options["seed"] = json!(7);
    options["iterations"] = json!(iteration.iterations);
    options["damping"] = json!(iteration.damping);
    assert!(tasks_of(&recipe, &options) > 2, "{recipe} is not spread");
    let spread = call("amp", recipe, options).unwrap();
    let whole = finish(glasslab::amp(model, Disorder::new(7, 0), iteration, &|_| ())).unwrap();
    assert_all_close(numbers_in(&spread, "m"), &whole.m, tolerance);
    assert_all_close(numbers_in(&spread, "steps"), &whole.steps, tolerance.max(1e-13));
    assert_eq!(word_in(&spread, "status"), format!("{:?}", whole.status).to_lowercase());
    assert_eq!(word_in(&spread, "regime"), format!("{:?}", whole.regime).to_lowercase());
    whole.status
}

fn band_of(n: usize, w: usize, ring: bool, t: f64) -> Value {
    json!({ "profile": { "kind": "band", "n": n, "halfWidth": w, "ring": ring }, "t": t, "h": 0.3 })
}

#[wasm_bindgen_test(unsupported = test)]
fn stretches_give_the_bits_and_the_verdict_of_the_whole_band() {
    // In chaos, one rounding of difference would grow to fill the band.
    for (n, w, is_ring, t, status) in [
        (150_001, 3, false, 9.0, Status::Oscillating),
        (163_840, 9, true, 0.02, Status::Settled),
        (170_003, 24, true, 0.35, Status::Running),
    ] {
        let profile = Profile::band(n, w, Shape::Flat, is_ring).unwrap();
        let iteration = Iteration::of(Method::Amp, if status == Status::Running { 11 } else { 40 });
        assert_eq!(compare(band_of(n, w, is_ring, t), json!({}), &model(&profile, t, 0.3), iteration, 0.0), status);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_margin_just_holds_the_reach_of_a_wide_ring() {
    let mut recipe = band_of(71_003, 128, true, 4.0);
    recipe["profile"]["shape"] = json!("triangle");
    recipe["law"] = json!("laplace");
    let model = model(&Profile::band(71_003, 128, Shape::Triangle, true).unwrap(), 4.0, 0.3).with_law(Law::Laplace);
    let iteration = Iteration { method: Method::Tap, iterations: 8, damping: 0.2 };
    compare(recipe, json!({ "method": "tap" }), &model, iteration, 0.0);
}

#[wasm_bindgen_test(unsupported = test)]
fn each_stretch_has_its_own_sites_fields() {
    let n = 41_000;
    let fields: Vec<f64> = (0..n).map(|site| (site % 7) as f64 / 5.0 - site as f64 / n as f64).collect();
    let model = model(&ring(n, 5), 0.5, 0.3).with_fields(&fields).unwrap();
    compare(band_of(n, 5, true, 0.5), json!({ "fields": fields }), &model, Iteration::of(Method::Amp, 3), 1e-6);
}

#[wasm_bindgen_test(unsupported = test)]
fn what_a_margin_cannot_hold_is_not_spread() {
    let long = band_of(1_000_000, 8, false, 0.5);
    let mut ferromagnet = long.clone();
    ferromagnet["mean"] = json!(1.5);
    assert_eq!(tasks_of(&ferromagnet, &json!({})), 0);
    assert_eq!(tasks_of(&long, &json!({ "method": "bp" })), 0);
    assert_eq!(tasks_of(&long, &json!({ "iterations": 1_000_000 })), 0);
}
