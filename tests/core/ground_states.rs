//! The search for a ground state against exact answers, and the call and the view around it.

use glasslab::record::Datum;
use glasslab::truth::exact::{Plan, Want};
use glasslab::truth::ground::{Instance, Search};
use glasslab::views::Value;
use glasslab::{Disorder, Matrix, Model, Profile, finish};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::graphs::*;
use crate::hard_models::hard_model;
use crate::naive;
use crate::support::*;
use crate::views::assert_presentable;

/// The search alone, even where an exact answer is cheap.
fn searched(model: &Model, seed: u32, effort: f64) -> f64 {
    let instance = finish(Instance::of(model.sample(Disorder::new(seed, 0)))).unwrap();
    let search = Search { seed, effort };
    let states = (0..2).map(|island| finish(search.explore(&instance, island, 2, &|_, _| ())).unwrap()).collect();
    let found = finish(search.cross(&instance, states)).unwrap();
    let spins: Vec<f64> = found.spins.iter().map(|&spin| spin.into()).collect();
    assert_close(naive::energy(&instance.bonds, &instance.fields, &spins), found.energy, 1e-12 * found.energy.abs());
    found.energy
}

fn lowest(model: &Model, seed: u32) -> f64 {
    let sample = model.sample(Disorder::new(seed, 0));
    let plan = finish(Plan::new(model.profile())).unwrap();
    -finish(plan.solve(&finish(plan.couplings(sample)).unwrap(), &sample.fields(), Want::GroundState, &|_| ())).log_z
}

fn as_couplings(Matrix { n, rows, cols, values }: &Matrix) -> serde_json::Value {
    json!({ "n": n, "rows": rows, "cols": cols, "values": values })
}

#[wasm_bindgen_test(unsupported = test)]
fn the_search_solves_models_that_trap_chains() {
    for seed in 0..100 {
        let (name, model) = hard_model(seed);
        let gap = searched(&model, seed, 0.3) / lowest(&model, seed) - 1.0;
        assert!(gap.abs() < 1e-12, "{name}, seed {seed}: {gap}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_search_solves_large_graphs_at_any_scale() {
    let mut dice = dice(1);
    // Most sites of the last are coupled to none.
    for (graph, spread, scale) in
        [(grid(12, 60), 0.0, 1.0), (chimera(3), 2.0, 1e-150), (Matrix { n: 3000, ..grid(14, 30) }, 1.0, 1e6)]
    {
        let mut w = shuffled(&graph, &mut dice);
        w.values.iter_mut().for_each(|value| *value = scale * dice.normal() * (spread * dice.normal()).exp());
        let model = model(&given(w), 1.0, 0.0);
        assert_close(searched(&model, 1, 0.15) / lowest(&model, 1), 1.0, 1e-12);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_hidden_state_is_found_on_a_wide_graph() {
    // Every coupling agrees with the hidden state, so nothing is lower.
    let mut dice = dice(2);
    let hidden: Vec<f64> = (0..600).map(|site| if site == 0 || dice.uniform() < 0.5 { 1.0 } else { -1.0 }).collect();
    let pairs = finish(Profile::regular(600, 4, 1).unwrap().variances()).unwrap();
    let w = Matrix::from_entries(600, pairs.entries().map(|(i, j, _)| (i, j, hidden[i] * hidden[j])));
    let found =
        call("groundState", json!({ "couplings": as_couplings(&w), "t": 4, "h": 0 }), json!({ "effort": 0.02 }));
    let found = found.unwrap();
    assert_eq!(numbers_in(&found, "spins"), hidden);
    assert_eq!((number_in(&found, "energy"), found.get("isExact")), (-2400.0, Some(&Datum::Flag(false))));
}

#[wasm_bindgen_test(unsupported = test)]
fn the_cut_is_in_the_given_values() {
    // An odd ring keeps one pair together, and the best cut leaves out its lightest.
    let ring = Matrix::from_entries(7, (0..7).map(|i| (i, (i + 1) % 7, i as f64 + 3.0)));
    let mut couplings = as_couplings(&ring);
    couplings["flip"] = json!(true);
    let found = call("groundState", json!({ "couplings": couplings, "t": 1, "h": 0 }), json!({})).unwrap();
    assert_eq!([number_in(&found, "cut"), number_in(&found, "energy")], [39.0, -36.0]);
    assert_eq!(found.get("isExact"), Some(&Datum::Flag(true)));
    couplings["normalise"] = json!(true);
    let scaled = call("groundState", json!({ "couplings": couplings, "t": 0.3, "h": 0 }), json!({})).unwrap();
    assert_eq!(number_in(&scaled, "cut"), 39.0);
}

#[wasm_bindgen_test(unsupported = test)]
fn the_call_s_islands_give_the_view_s_state() {
    let model = json!({ "profile": { "kind": "random", "n": 900, "degree": 6 }, "t": 1, "h": 0.1 });
    let found = call("groundState", model.clone(), json!({ "effort": 0.05, "seed": 4 })).unwrap();
    let mut settings = model;
    settings
        .as_object_mut()
        .unwrap()
        .extend(json!({ "effort": 0.05, "seed": 4, "sweeps": 16, "samples": 6 }).as_object().unwrap().clone());
    let report = report("ground-state", settings);
    assert_eq!(
        [value(&report, "energy"), value(&report, "cut")],
        ["energy", "cut"].map(|name| number_in(&found, name))
    );
    assert_eq!(report.figures[0].spins.as_ref().unwrap().values, numbers_in(&found, "spins"));
    assert_eq!(
        [report.get("isExact"), report.get("cooling")],
        [Some(&Value::Flag(false)), Some(&Value::Text("unmixed"))]
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn a_chain_cools_as_its_closed_form_says() {
    let chain = Matrix::from_entries(50, (1..50).map(|site| (site - 1, site, 2.0)));
    let report = report("ground-state", json!({ "couplings": as_couplings(&chain) }));
    assert_presentable(&report);
    assert_eq!((value(&report, "energy"), word(&report, "cooling")), (-98.0, "exact"));
    let [log_z, entropy, energy] = [0, 1, 2].map(|curve| &report.figures[2].series[curve].points);
    assert_eq!(log_z.len(), 9);
    for (k, &(temperature, found)) in log_z.iter().enumerate() {
        let bond: f64 = 2.0 / temperature;
        assert_close(found, 2f64.ln() + 0.98 * bond.cosh().ln(), 1e-12);
        assert_close(energy[k].1, -0.98 * 2.0 * bond.tanh(), 1e-12);
        assert_close(entropy[k].1, found + energy[k].1 / temperature, 1e-12);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn sk_s_ground_energy_falls_towards_parisi_s() {
    let model = json!({ "profile": { "kind": "sk", "n": 2 }, "t": 1, "h": 0 });
    let options = json!({ "vary": "n", "values": [2, 12, 48], "measure": "groundEnergy", "samples": 40 });
    let sweep = call("sweep", model, options).unwrap();
    let [y, error] = ["y", "error"].map(|name| numbers_in(&sweep, name));
    // Two spins have the energy -|W|, where W has variance 1/2.
    assert_close(y[0], -0.5 / std::f64::consts::PI.sqrt(), 3.0 * error[0]);
    assert!(y[0] > y[1] && y[1] > y[2] && y[2] > -0.7632 && y[2] < -0.68, "{y:?}");
    assert_eq!(sweep.get("truth"), Some(&Datum::Texts(["exact", "exact", "searched"].map(String::from).to_vec())));
}

#[wasm_bindgen_test(unsupported = test)]
fn the_view_survives_the_ends_of_its_ranges() {
    for (profile, t, h) in [
        (json!({ "kind": "sk", "n": 1 }), 0.0, 0.0),
        (json!({ "kind": "sk", "n": 400 }), 0.0, -10.0),
        (json!({ "kind": "regular", "n": 200, "degree": 5 }), 1e-300, 1e-300),
        (json!({ "kind": "band", "n": 5000, "halfWidth": 2 }), 25.0, 0.0),
        (json!({ "kind": "blocks", "sizes": [3, 2], "variances": [[1e24, 0], [0, 1e-300]] }), 25.0, 10.0),
    ] {
        let settings = json!({ "profile": profile, "t": t, "h": h, "effort": 0.001, "sweeps": 16, "samples": 6 });
        assert_presentable(&report("ground-state", settings));
    }
}
