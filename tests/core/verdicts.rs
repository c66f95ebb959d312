//! What may be claimed, and that the verdict reaches whoever gets the number.

use glasslab::calls;
use glasslab::theory::claim::Regime;
use glasslab::views::{Tone, Value};
use glasslab::{Profile, finish};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::support::*;

#[wasm_bindgen_test(unsupported = test)]
fn few_neighbours_are_never_proven() {
    let disguised_chain = finish(Profile::formula(400, "400*0.85*exp(-abs(x-y)*400)")).unwrap();
    for (profile, effective_k, regime) in [
        (Profile::sk(2).unwrap(), 1.0, Regime::Sparse),
        (Profile::regular(100, 1, 1).unwrap(), 1.0, Regime::Sparse),
        // Twice the sum of exp(-d) over d > 0, divided by exp(-1).
        (disguised_chain, 2.0 / (1.0 - (-1.0f64).exp()), Regime::Sparse),
        // log n passes 8 at n = 2981.
        (ring(2980, 4), 8.0, Regime::Proven),
        (ring(2981, 4), 8.0, Regime::Sparse),
        (Profile::sk(9).unwrap(), 8.0, Regime::Proven),
    ] {
        let summary = solved(&profile, 0.6, 0.5).1;
        assert_close(summary.assumptions.effective_k, effective_k, 1e-9);
        assert_eq!(summary.regime, regime);
    }
    assert_eq!(solved(&ring(100, 2), 0.9, 0.0).1.regime, Regime::Sparse);
    assert_eq!(solved(&ring(100, 2), 1.1, 0.0).1.regime, Regime::Unstable);
}

#[wasm_bindgen_test(unsupported = test)]
fn the_finite_size_is_the_leading_part_of_the_gap() {
    // Pairs of spins have F_n = log 2 + (E log cosh W) / 2.
    let t = 0.01;
    let summary = solved(&Profile::regular(100, 1, 1).unwrap(), t, 0.0).1;
    let gap = summary.free_energy - 2f64.ln() - crate::naive::mean(t, 0.0, |w| w.cosh().ln()) / 2.0;
    assert_close(summary.finite_size / gap, 1.0, 0.02);
    for profile in assorted(&mut dice(3), 40) {
        let squares: f64 = finish(profile.variances()).unwrap().values.iter().map(|s| 2.0 * s * s).sum();
        assert_close(solved(&profile, 2.0, 0.3).1.finite_size, 4.0 * squares / (8 * profile.n()) as f64, 1e-12);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn uneven_fields_are_never_proven() {
    let model = json!({ "profile": { "kind": "sk", "n": 100 }, "t": 0.3, "h": 0.5 });
    for name in ["solve", "amp"] {
        assert_eq!(word_in(&call(name, model.clone(), json!({})).unwrap(), "regime"), "proven");
        assert_eq!(word_in(&call(name, model.clone(), json!({ "fields": "x" })).unwrap(), "regime"), "stable");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn settling_is_good_news_only_where_the_theory_holds() {
    let w = matrix(24, |_, _| 1.0 / 12.0);
    let couplings = json!({ "n": 24, "rows": w.rows, "cols": w.cols, "values": w.values });
    let magnet = json!({ "couplings": couplings, "t": 1, "h": 0.001 });
    let run = call("amp", magnet.clone(), json!({ "iterations": 100 })).unwrap();
    assert_eq!([word_in(&run, "status"), word_in(&run, "regime")], ["settled", "given"]);
    let file = calls::find("amp").unwrap().prepare(&input(&magnet), &input(&json!({}))).unwrap();
    assert!(finish(file.file(&run)).unwrap().lines().skip(1).all(|line| line.ends_with(",given")));

    let frozen = report("amp", json!({ "t": 3, "h": 0 }));
    assert_eq!([word(&frozen, "status"), word(&frozen, "regime")], ["settled", "unstable"]);
    assert!(frozen.readouts.iter().all(|readout| readout.tone != Tone::Good));
    let torn = json!({ "profile": { "kind": "sk", "n": 30 }, "t": 0.1, "h": 0.2, "mean": 4, "fields": "-3.2*(x<0.1)" });
    let torn = report("amp", torn);
    assert_eq!([word(&torn, "status"), word(&torn, "regime")], ["settled", "stable"]);
    assert!(torn.readouts.iter().all(|readout| readout.tone != Tone::Good));
    let chaotic = report("amp", json!({ "t": 4 }));
    assert!(chaotic.notes[0].contains("however many neighbours"), "{:?}", chaotic.notes);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_view_hands_on_its_verdicts() {
    let w = finish(model(&band(60, 59), 1.0, 0.0).sample(glasslab::Disorder::new(1, 0)).matrix()).unwrap();
    let couplings = json!({ "n": 60, "rows": w.rows, "cols": w.cols, "values": w.values });
    let sampled = report("free-energy", json!({ "couplings": couplings }));
    assert_eq!(sampled.get("mixed"), Some(&Value::Flag(true)));
    let cold = report("sandwich", json!({ "model": "sk", "t": 4, "samples": 6 }));
    assert_eq!(word(&cold, "regime"), "unstable");
    assert!(cold.readouts.iter().any(|readout| readout.tone == Tone::Bad));
}
