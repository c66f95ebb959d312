//! The views of "Start here", against sums over all states.

use glasslab::numeric::random::Key;
use glasslab::settings::{Attributes, Source};
use glasslab::tasks::Memory;
use glasslab::truth::dynamics::Replicas;
use glasslab::views::{self, Report, Value};
use glasslab::{Disorder, Matrix, Profile, finish};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::naive;
use crate::support::*;
use crate::views::assert_presentable;

#[wasm_bindgen_test(unsupported = test)]
fn frustration_matches_the_plain_sum() {
    let mut dice = dice(15);
    for _ in 0..40 {
        let n = 2 + dice.below(8);
        let bonds =
            matrix(n, |i, j| if j == i + 1 || dice.below(3) == 0 { (dice.uniform() - 0.5).signum() } else { 0.0 });
        let spins: Vec<f64> = (0..n).map(|_| (dice.uniform() - 0.5).signum()).collect();
        let temperature = 0.1 + 3.0 * dice.uniform();
        let field = [0.0, dice.normal()][dice.below(2)];
        let sign = |value: f64| if value > 0.0 { '+' } else { '-' };
        let words: Vec<String> =
            bonds.entries().map(|(i, j, bond)| format!("{}{}{}", j + 1, sign(bond), i + 1)).collect();
        let state: String = spins.iter().map(|&spin| sign(spin)).collect();
        let report = report(
            "frustration",
            json!({ "bonds": words.join(" "), "spins": state, "temperature": temperature, "field": field }),
        );

        let scaled = Matrix::from_entries(n, bonds.entries().map(|(i, j, bond)| (i, j, bond / temperature)));
        let (log_z, ..) = naive::gibbs(&scaled, &vec![field / temperature; n]);
        let broken = bonds.entries().filter(|&(i, j, bond)| bond * spins[i] * spins[j] < 0.0).count() as f64;
        let energy = 2.0 * broken - bonds.values.len() as f64 - field * spins.iter().sum::<f64>();
        assert_all_close(
            &["logZ", "energy", "unsatisfied"].map(|name| value(&report, name)),
            &[log_z, energy, broken],
            1e-11,
        );
        assert_close(value(&report, "probability"), (-energy / temperature - log_z).exp(), 1e-12);
        let bars = report.figures[1].series[..2].iter().flat_map(|series| &series.points);
        assert_eq!(bars.clone().count(), 1 << n);
        assert_close(bars.map(|bar| bar.1).sum(), 1.0, 1e-12);
        assert_presentable(&report);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_click_flips_a_spin_or_a_bond() {
    let triangle = report("frustration", json!({}));
    assert_eq!((value(&triangle, "groundStates"), triangle.get("frustrated")), (6.0, Some(&Value::Flag(true))));
    let click = &triangle.picks[0].at;
    assert_eq!(click((0.0, 1.0)).get("spins"), Some("-++"));
    let bonds = click((0.0, -0.5));
    assert_eq!(bonds.get("bonds"), Some("1-2 2+3 1-3"));
    let relieved = views::find("frustration").unwrap().run(Source::attributes(&bonds)).unwrap();
    assert_eq!((value(&relieved, "groundStates"), relieved.get("frustrated")), (2.0, Some(&Value::Flag(false))));
    for (parameters, field) in [
        (json!({ "bonds": "1+1" }), "bonds"),
        (json!({ "bonds": "1+2 2-1" }), "bonds"),
        (json!({ "spins": "++++" }), "spins"),
    ] {
        assert_eq!(planned("frustration", parameters).err().unwrap().field, field);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_live_chain_averages_to_the_exact_means_whatever_came_before() {
    const SWEEPS: usize = 40_000;
    let in_pieces = listed(14, |i, j| if (i < 9) == (j < 9) && j < 13 { 0.12 } else { 0.0 });
    for profile in [Profile::lattice(4, 1.0).unwrap(), in_pieces] {
        let disorder = Disorder::new(2, 0);
        let hot = model(&profile, 0.3, 0.5);
        let mut replicas = finish(Replicas::new(hot.sample(disorder), Key([1, 2]).draws())).unwrap();
        for model in [hot.clone(), model(&profile, 1.2, -0.2)] {
            let before: Vec<_> = (0..profile.n()).map(|site| replicas.spins(site)).collect();
            finish(replicas.retune(model.sample(disorder))).unwrap();
            assert!((0..profile.n()).all(|site| replicas.spins(site) == before[site]));
            (0..SWEEPS).for_each(|_| finish(replicas.sweep()));
            let w = finish(model.sample(disorder).matrix()).unwrap();
            let (_, m, _) = naive::gibbs(&w, &model.sample(disorder).fields());
            // Five standard errors, if a spin forgets itself in five sweeps.
            let tolerance = 5.0 * (10.0 / (2 * SWEEPS) as f64).sqrt();
            let averages: Vec<f64> =
                (0..profile.n()).map(|site| replicas.averages(site).iter().sum::<f64>() / 2.0).collect();
            assert_all_close(&averages, &m, tolerance);
        }
    }
}

fn frame(memory: &Memory, attributes: &str, sweeps: usize) -> Report {
    let planned = views::find("spins").unwrap().plan(Source::attributes(&Attributes::parse(attributes))).unwrap();
    planned.report(vec![Some(finish(planned.live(memory.clone(), sweeps).unwrap()).unwrap())], true)
}

#[wasm_bindgen_test(unsupported = test)]
fn frames_continue_one_chain_until_it_is_started_afresh() {
    let memory = Memory::default();
    frame(&memory, "side=12", 30);
    let live = frame(&memory, "side=12&speed=3", 20);
    assert_eq!(
        live.values,
        report("spins", json!({ "profile": { "kind": "lattice", "side": 12, "radius": 3 }, "sweeps": 50 })).values
    );
    let cooled = frame(&memory, "side=12&t=16&h=0", 0);
    assert_eq!((value(&cooled, "sweeps"), cooled.figures[0].csv(None)), (50.0, live.figures[0].csv(None)));
    assert_eq!(value(&frame(&memory, "side=12&t=16&h=0&quench=2", 5), "sweeps"), 5.0);
}

#[wasm_bindgen_test(unsupported = test)]
fn amp_settles_in_the_first_picture_that_a_student_sees() {
    let opening = report("spins", json!({ "sweeps": 1 }));
    assert!(opening.values.iter().any(|(name, value)| name == "ampSettled" && *value == views::Value::Flag(true)));
}

#[wasm_bindgen_test(unsupported = test)]
fn the_cavity_field_has_variance_q_and_the_onsager_term_removes_the_echo() {
    let report = report("cavity-field", json!({ "degree": 100 }));
    let q = 0.156_681_331;
    assert_close(value(&report, "q"), q, 1e-9);
    assert_close(value(&report, "cavitySquare"), q, 4.0 * value(&report, "cavitySquareError"));
    assert_close(value(&report, "correctedMean"), 0.0, 4.0 * value(&report, "correctedMeanError"));
    let echo = (0.6 - q) * naive::mean(q, 0.5, f64::tanh);
    assert_close(value(&report, "plainMean"), echo, 4.0 * value(&report, "plainMeanError"));
}

#[wasm_bindgen_test(unsupported = test)]
fn the_cobweb_reaches_the_fixed_point_from_any_start() {
    for start in [0.0, 0.01, 25.0] {
        let report = report("cobweb", json!({ "t": 0.6, "h": 0.5, "start": start, "steps": 20 }));
        assert_all_close(&[value(&report, "q"), value(&report, "lastIterate")], &[0.156_681_331; 2], 1e-9);
    }
    let alike = report("fixed-point", json!({ "profile": { "kind": "sk", "n": 10 }, "iterates": 1 }));
    let steps = alike.figures[0].series.iter().find(|series| series.label == "steps").unwrap();
    assert_close(steps.points[1].1, 0.6 * 0.9 * 0.5f64.tanh().powi(2), 1e-12);
}

#[wasm_bindgen_test(unsupported = test)]
fn these_views_survive_the_ends_of_their_ranges() {
    let given = json!({ "n": 3, "rows": [0, 1], "cols": [1, 2], "values": [-2, 900] });
    for (t, h) in [(0.0, 0.5), (0.6, 0.0), (25.0, -10.0), (25.0, 0.1), (1e-300, 1e-300)] {
        for (view, mut parameters) in [
            ("spins", json!({ "profile": { "kind": "sk", "n": 1 }, "sweeps": 1 })),
            ("spins", json!({ "profile": { "kind": "band", "n": 47, "halfWidth": 2 }, "fields": "x", "sweeps": 3 })),
            ("spins", json!({ "couplings": given, "sweeps": 500 })),
            ("cavity-field", json!({ "degree": 2, "law": "gaussian" })),
            ("cobweb", json!({ "start": 25, "steps": 1 })),
        ] {
            (parameters["t"], parameters["h"]) = (json!(t), json!(h));
            assert_presentable(&report(view, parameters));
        }
    }
}
