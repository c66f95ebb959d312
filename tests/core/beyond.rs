//! The views of the chapter "Beyond the paper". The values for SK are those of `reference/parisi.json`.

use glasslab::truth::monte_carlo::overlaps;
use glasslab::views::{Report, Value};
use glasslab::{Budget, Disorder, Profile, finish};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::naive;
use crate::support::*;
use crate::views::assert_presentable;

fn points<'a>(report: &'a Report, figure: usize, label: &str) -> &'a [(f64, f64)] {
    &report.figures[figure].series.iter().find(|series| series.label == label).expect(label).points
}

#[wasm_bindgen_test(unsupported = test)]
fn the_view_parisi_draws_the_reference_values() {
    let report = report("parisi", json!({ "t": 25, "steps": 3, "samples": 20 }));
    assert_presentable(&report);
    assert_eq!(word(&report, "standing"), "theorem");
    assert_close(value(&report, "freeEnergy"), 3.825_366_7, 3e-6);
    assert_close(value(&report, "ladder3"), 3.825_485_1, 3e-6);
    assert!(value(&report, "entropy0") < 0.0 && value(&report, "entropy") > 0.0);
    assert_eq!(points(&report, 0, "3 steps").len(), 8);
    for (label, at_25) in
        [("annealed", 2f64.ln() + 6.25), ("no step", 3.886_206), ("1 step", 3.827_811), ("limit", 3.825_367)]
    {
        assert_close(points(&report, 1, label)[0].1, 0.2 * at_25, 3e-6);
    }
    let averages = [5, 10, 15, 20].map(|n| value(&report, &format!("logZPerSite{n}")));
    assert!(averages[0] < averages[3] && averages[3] < value(&report, "freeEnergy"), "{averages:?}");
}

#[wasm_bindgen_test(unsupported = test)]
fn each_block_has_a_staircase() {
    let profile = json!({ "kind": "blocks", "sizes": [300_000, 700_000], "variances": [[0, 2], [2, 0]] });
    let report = report("parisi", json!({ "profile": profile, "t": 5, "h": 0.3, "steps": 6, "samples": 6 }));
    assert_eq!(word(&report, "standing"), "prediction");
    for (label, largest) in [("block 1", 0.737), ("block 2", 0.610)] {
        assert_close(points(&report, 0, label).last().unwrap().1, largest, 1e-3);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_proven_t_does_not_make_the_cold_curve_a_theorem() {
    let ring = json!({ "kind": "band", "n": 100, "halfWidth": 10, "ring": true });
    let report = report("parisi", json!({ "profile": ring, "t": 0.5, "samples": 6 }));
    assert_eq!(word(&report, "standing"), "paper");
    assert_eq!(report.figures[2].series.last().unwrap().style, glasslab::figure::Style::Dashed);
}

#[wasm_bindgen_test(unsupported = test)]
fn both_views_survive_the_ends_of_their_ranges() {
    let profiles = [
        json!({ "kind": "sk", "n": 1 }),
        json!({ "kind": "blocks", "sizes": [3, 2], "variances": [[0, 0], [0, 0]] }),
        json!({ "kind": "random", "n": 12, "degree": 1.5 }),
    ];
    for profile in profiles {
        for (t, h) in [(0.0, 0.5), (1.0001, 0.0), (25.0, -10.0), (1e-300, 1e-300)] {
            let settings = json!({ "profile": profile, "t": t, "h": h, "samples": 6 });
            assert_presentable(&report("replicas", settings.clone()));
            if h != 0.0 || profile["kind"] == "random" {
                assert_presentable(&report("parisi", settings));
            }
        }
    }
    let fixed = json!({ "couplings": { "n": 2, "rows": [0], "cols": [1], "values": [1] } });
    assert_refused(planned("parisi", fixed.clone()), "couplings", "are fixed");
    assert_refused(planned("replicas", fixed), "couplings", "are fixed");
    assert_refused(planned("replicas", json!({ "profile": { "kind": "sk", "n": 5000 } })), "n", "at most 2048");
}

/// The second profile has free spins and several components.
#[wasm_bindgen_test(unsupported = test)]
fn sampled_overlaps_follow_the_law_of_a_sum_over_all_pairs_of_states() {
    let n = 10;
    for (profile, h) in [(Profile::sk(n).unwrap(), 0.0), (finish(Profile::random(n, 1.2, 3)).unwrap(), 0.4)] {
        let model = model(&profile, 6.0, h);
        let sample = model.sample(Disorder::new(2, 0));
        let w = naive::dense(&finish(sample.matrix()).unwrap());
        let weight = |state: usize| {
            let spin = |i: usize| if state >> i & 1 == 1 { 1.0 } else { -1.0 };
            (0..n).map(|i| spin(i) * (h + (0..i).map(|j| w[i][j] * spin(j)).sum::<f64>())).sum::<f64>().exp()
        };
        let weights: Vec<f64> = (0..1 << n).map(weight).collect();
        let z: f64 = weights.iter().sum();
        let mut expected = vec![0.0; n + 1];
        for (a, b) in (0..1usize << n).flat_map(|a| (0..1 << n).map(move |b| (a, b))) {
            expected[(a ^ b).count_ones() as usize] += weights[a] * weights[b] / (z * z);
        }
        let found = finish(overlaps(sample, Budget { seed: 1, chains: 16, sweeps: 4000 })).unwrap();
        let total: u32 = found.counts.iter().sum();
        let shares: Vec<f64> = found.counts.iter().map(|&count| f64::from(count) / f64::from(total)).collect();
        assert!(found.mixed);
        assert_all_close(&shares, &expected, 0.01);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn two_runs_of_amp_merge_or_part_at_the_rate_of_the_stability_number() {
    for (t, h, parts) in [(0.5, 0.0, false), (4.0, 2.0, false), (4.0, 0.0, true), (9.0, 0.6, true)] {
        let sk = json!({ "kind": "sk", "n": 8 });
        let report = report("replicas", json!({ "profile": sk, "t": t, "h": h, "samples": 6 }));
        let [rate, stability] = ["rate", "stability"].map(|name| value(&report, name));
        assert_close(rate, stability, 0.06 * stability);
        assert_eq!(rate > 1.0, parts);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_overlap_is_narrow_when_warm_and_wide_when_cold() {
    let warm = report("replicas", json!({ "t": 0.3, "samples": 6 }));
    // To first order in 1/n, n times the mean square is 1 / (1 - t).
    assert_close(64.0 * value(&warm, "meanSquare"), 1.0 / 0.7, 0.08);
    assert_eq!(value(&warm, "predictedMeanSquare"), 0.0);

    let cold = report("replicas", json!({}));
    assert_eq!(cold.get("mixed"), Some(&Value::Flag(true)));
    // The slope of F in t is (1 - mean square) / 4.
    assert_close(value(&cold, "predictedMeanSquare"), 1.0 - 4.0 * 0.177_865, 5e-4);
    // At finite n it is larger, since F_n grows more slowly with t than its limit does.
    assert!((0.25..0.45).contains(&value(&cold, "meanSquare")));
}

#[wasm_bindgen_test(unsupported = test)]
fn a_histogram_from_unmixed_chains_says_so() {
    let report = report("replicas", json!({ "t": 25, "sweeps": 50, "samples": 6 }));
    assert_eq!(report.get("mixed"), Some(&Value::Flag(false)));
    assert!(report.notes[0].contains("have not mixed"));
    for figure in &report.figures[..3] {
        assert!(figure.series.iter().any(|series| series.label.ends_with("not mixed")), "{}", figure.title);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn past_the_threshold_the_gap_has_a_floor() {
    let cold = report("free-energy-gap", json!({ "t": 12, "h": 0, "n": 40, "samples": 6 }));
    assert_close(value(&cold, "skFloor"), 2.687_212_1 - 2.663_318_1, value(&cold, "skFloorError"));
    assert!(value(&cold, "skGuerra16") > value(&cold, "skFloor"));
    assert_eq!(points(&cold, 2, "Parisi's floor")[0].1, value(&cold, "skFloor"));
    assert!(report("free-energy-gap", json!({ "t": 1.2, "n": 40, "samples": 6 })).get("skFloor").is_none());
}

#[wasm_bindgen_test(unsupported = test)]
fn the_sweep_measures_parisi_s_formula_and_both_entropies() {
    let at = |measure: &str| {
        let model = json!({ "profile": { "kind": "sk", "n": 10_000_000 }, "t": 1, "h": 0 });
        let found = call("sweep", model, json!({ "vary": "t", "values": [0.5, 25], "measure": measure })).unwrap();
        numbers_in(&found, "y").to_vec()
    };
    assert_all_close(&at("parisi"), &[2f64.ln() + 0.125, 3.825_366_7], 1e-6);
    assert_all_close(&at("parisiEntropy"), &[2f64.ln() - 0.125, 3.825_366_7 - 50.0 * 0.075_939], 1e-4);
    let symmetric = at("entropy");
    assert_close(symmetric[0], 2f64.ln() - 0.125, 1e-7);
    assert!(symmetric[1] < 0.0);
}
