//! Formulas, painting, and given couplings with their options. `reference/theory.py` makes the known values again.

use glasslab::model::expression::Expression;
use glasslab::model::profile::Given;
use glasslab::settings::Attributes;
use glasslab::settings::painting::{paint, split};
use glasslab::views::Value;
use glasslab::{Disorder, Iteration, Method, Profile, finish};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::naive;
use crate::support::*;

#[wasm_bindgen_test(unsupported = test)]
fn formulas_read_as_in_mathematics() {
    for (formula, expected) in [
        ("-x^2", -9.0),
        ("2^-y**2", 0.0625),
        ("2^3^2", 512.0),
        ("x-y-1", 0.0),
        ("x/y*4", 6.0),
        ("1e1+2E-1*x", 10.6),
        ("exp(-(x−y)^2/0.5)", (-2.0f64).exp()),
        ("abs(y-x) < 1.5 && x+y >= 5 || 0", 1.0),
        (" min(x, max(y, pi)) + mod(-x, 2) + log(e)", 5.0),
    ] {
        assert_close(
            Expression::parse("formula", formula, &["x", "y"]).unwrap().at(&[&[3.0], &[2.0]])[0],
            expected,
            1e-14,
        );
    }
    let profile = finish(Profile::formula(7, "1/abs(x-y) + x*y")).unwrap();
    let entry = |i: usize, j: usize| (7.0 / (j - i) as f64 + (i as f64 + 0.5) * (j as f64 + 0.5) / 49.0) / 7.0;
    assert_all_close(&finish(profile.variances()).unwrap().values, &matrix(7, entry).values, 1e-14);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_bad_formula_is_refused_with_its_place() {
    for (formula, words) in [
        ("x + zeta", "has \"zeta\" at character 5"),
        ("exp(x", "ends at character 6"),
        ("2x", "character 2, where it needs an operator"),
        ("0 < x < 1", "&& between"),
        ("", "ends at character 1"),
        (&format!("{}1{}", "(".repeat(65), ")".repeat(65)), "64 levels"),
        (&"1+".repeat(501), "at most 1000"),
        ("x", "not symmetric: it is 0.125 at x = 0.125, y = 0.375"),
        ("x+y-1", "is -0.5 at x = 0.125, y = 0.375"),
        ("1/(x+y-1)^2", "is Infinity at x = 0.125, y = 0.875"),
        ("sqrt(-x*y) < 1", "is NaN at"),
    ] {
        let Err(error) = finish(Profile::formula(4, formula)) else { panic!("{formula} was accepted") };
        assert!(error.field == "formula" && error.detail.contains(words), "{error}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn random_formulas_give_a_valid_profile_or_an_error() {
    let tokens: Vec<&str> =
        "x y x y 2 .5 1e + - * / ^ ** ( ) ( ) , < && abs( exp( min( log é pi 1e308".split(' ').collect();
    let (mut dice, mut accepted) = (dice(1), 0);
    for _ in 0..30_000 {
        let formula: String = (0..dice.below(9)).map(|_| tokens[dice.below(tokens.len())]).collect();
        if let Ok(profile) = finish(Profile::formula(3, &formula)) {
            assert!(finish(profile.variances()).unwrap().values.iter().all(|&s| s > 0.0 && s.is_finite()));
            accepted += 1;
        }
    }
    assert!(accepted > 100);
}

#[wasm_bindgen_test(unsupported = test)]
fn painting_is_symmetric_and_splitting_keeps_s() {
    let recipe = Attributes::parse("profile=blocks&sizes=1 5&variances=1 2; 2 3");
    let text = |attributes: Attributes| attributes.iter().map(|(_, value)| value.to_owned()).collect::<Vec<_>>();
    assert_eq!(text(paint(&recipe, 0, 1, 0.5).unwrap()), ["1 5", "1 0.5; 0.5 3"]);
    assert_eq!(text(paint(&recipe, 5, 1, 0.0).unwrap()), ["1 5", "1 2; 2 0"]);
    assert_eq!(text(split(&recipe).unwrap()), ["1 3 2", "1 2 2; 2 3 3; 2 3 3"]);
    assert_eq!(paint(&recipe, 0, 0, -1.0).unwrap_err().field, "brush");
}

#[wasm_bindgen_test(unsupported = test)]
fn local_fields_and_the_flip_reach_every_engine() {
    let (chain, local_fields) = (
        |scale: f64| matrix(4, |i, j| if j == i + 1 { scale * (j as f64 - 2.5) } else { 0.0 }),
        vec![0.3, 0.0, -0.2, 0.1],
    );
    let model = model(
        &finish(Profile::given_with(
            chain(1.0),
            Given { normalise: true, flip: true, local_fields: local_fields.clone() },
        ))
        .unwrap(),
        0.25,
        0.1,
    );
    // The largest row sum of the squares is 1.5^2 + 0.5^2.
    let scale = -0.5 / 2.5f64.sqrt();
    let (log_z, m, _) =
        naive::gibbs(&chain(scale), &local_fields.iter().map(|field| 0.1 + scale * field).collect::<Vec<_>>());
    let exact = finish(glasslab::exact(&model, Disorder::new(1, 0), &|_| ())).unwrap();
    assert_close(exact.log_z, log_z, 1e-13);
    for (method, tolerance) in [(Method::Bp, 1e-13), (Method::Tap, 0.01)] {
        assert_all_close(
            &finish(glasslab::amp(&model, Disorder::new(1, 0), Iteration::of(method, 60), &|_| ())).unwrap().m,
            &m,
            tolerance,
        );
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn given_couplings_lead_with_their_own_free_energy() {
    // With every coupling 1/sqrt(20), the formula gives 0.948 and the truth is 2.146.
    let w = matrix(20, |_, _| 20f64.sqrt().recip());
    let report =
        report("free-energy", json!({ "couplings": { "n": 20, "rows": w.rows, "cols": w.cols, "values": w.values } }));
    assert_close(value(&report, "logZPerSite"), 2.146, 5e-4);
    assert_close(value(&report, "freeEnergy"), 0.948, 5e-4);
    assert!(report.readouts[0].text.contains("2.14") && report.get("regime") == Some(&Value::Text("given")));
    assert!(report.readouts.iter().all(|readout| readout.text != "proven"));
}

#[wasm_bindgen_test(unsupported = test)]
fn matrices_that_differ_only_in_their_numbers_are_different_tasks() {
    let keys = |value: f64| {
        let profile = json!({ "kind": "matrix", "n": 2, "rows": [0], "cols": [1], "values": [value] });
        planned("fixed-point", json!({ "profile": profile })).unwrap().keys()
    };
    assert_ne!(keys(1.0), keys(2.0));
    assert_eq!(keys(1.0), keys(1.0));
}

#[wasm_bindgen_test(unsupported = test)]
fn a_tie_in_a_formula_falls_the_same_way_at_every_site() {
    // The sites 20 apart are exactly 0.1 apart.
    for (formula, half_width) in [("abs(x-y) < 0.1", 19), ("abs(x-y) <= 0.1", 20), ("1-floor(min(1, abs(x-y)*10))", 19)]
    {
        let found = finish(finish(Profile::formula(200, formula)).unwrap().variances()).unwrap();
        assert_eq!(found, matrix(200, |i, j| f64::from(j - i <= half_width) / 200.0), "{formula}");
    }
}
