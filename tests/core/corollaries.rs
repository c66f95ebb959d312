//! Known values, here and in `reference/`. `reference/theory.py` makes them again, with mpmath and NumPy.

use glasslab::numeric::gaussian::{Means, mean_log_cosh};
use glasslab::numeric::means::MeanTable;
use glasslab::theory::claim::Regime;
use glasslab::theory::stability::threshold;
use glasslab::{Profile, finish};
use serde_json::Value;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::support::*;

fn rows<const N: usize>(json: &str, names: [&str; N]) -> Vec<[f64; N]> {
    let rows: Vec<Value> = serde_json::from_str(json).unwrap();
    rows.iter().map(|row| names.map(|name| row[name].as_f64().unwrap())).collect()
}

#[wasm_bindgen_test(unsupported = test)]
fn gaussian_means_match_mpmath() {
    let rows = rows(include_str!("reference/gaussian-means.json"), ["x", "h", "g", "logcosh", "sech4"]);
    assert_eq!(rows.len(), 72);
    for [x, h, g, log_cosh, sech4] in rows {
        for h in [h, -h] {
            let table = MeanTable::new(h);
            for (means, found_log_cosh) in [(Means::at(x, h), mean_log_cosh(x, h)), (table.at(x), table.log_cosh(x))] {
                assert_close(means.g, g, 1e-13 * g);
                assert_close(found_log_cosh, log_cosh, 1e-13);
                assert_close(means.sech4, sech4, 1e-13f64.min(1e-6 * sech4));
            }
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn corollary_3_holds_on_every_doubly_stochastic_profile() {
    let rows = rows(include_str!("reference/corollary-3.json"), ["t", "h", "q", "freeEnergy", "stability"]);
    assert_eq!(rows.len(), 12);
    let structured = [ring(101, 7), Profile::regular(200, 8, 1).unwrap(), Profile::lattice(9, 2.5).unwrap()];
    // As plain matrices they take the general route, which does not know that the rows sum to 1.
    let plain =
        structured.clone().map(|profile| finish(Profile::matrix(finish(profile.variances()).unwrap(), false)).unwrap());
    for profile in structured.iter().chain(&plain) {
        assert!(profile.assumptions().doubly_stochastic);
        for &[t, h, q, free_energy, stability] in &rows {
            let (found, summary) = solved(profile, t, h);
            assert_all_close(&found, &vec![q; profile.n()], 1e-10);
            assert_close(summary.free_energy, free_energy, 1e-10);
            assert_close(summary.stability, stability, 1e-9);
            let regime = [(t < 2f64.ln(), Regime::Proven), (stability < 1.0, Regime::Stable), (true, Regime::Unstable)];
            assert_eq!(summary.regime, regime.iter().find(|case| case.0).unwrap().1);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn corollary_4_is_the_limit_of_a_long_open_band() {
    const LIMIT: f64 = 0.954_909_535_043_319_1;
    for shape in SHAPES {
        let gap = |n: usize| LIMIT - solved(&Profile::band(n, 16, shape, false).unwrap(), 0.6, 0.5).1.free_energy;
        let from_the_ends = 1000.0 * gap(1000);
        assert!(0.1 < from_the_ends && from_the_ends < 0.6 * 16.0 / 2.0);
        for n in [10_000, 100_001, 10_000_000] {
            assert_close(gap(n), from_the_ends / n as f64, 1e-11);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn uneven_profiles_match_their_known_values() {
    assert_close(solved(&band(256, 4), 0.6, 0.5).1.free_energy, 0.953_537_3, 1e-7);
    let bipartite = Profile::blocks(&[4, 12], &[vec![0.0, 16.0 / 12.0], vec![16.0 / 12.0, 0.0]]).unwrap();
    for profile in [bipartite, listed(16, |i, j| if i < 4 && j >= 4 { 1.0 / 12.0 } else { 0.0 })] {
        let (q, summary) = solved(&profile, 0.6, 0.5);
        assert_all_close(&q, &[[0.137_230_08; 4].as_slice(), &[0.051_049_66; 12]].concat(), 1e-8);
        assert_close(summary.free_energy, 0.884_391_288_1, 1e-10);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn lemma_1_converges_at_its_known_rate() {
    let profile = serde_json::json!({ "kind": "band", "n": 50, "halfWidth": 4, "ring": true });
    let error = |iterates: usize| {
        value(&report("fixed-point", serde_json::json!({ "profile": profile, "iterates": iterates })), "error")
    };
    assert_close(error(9) / error(8), 0.1805, 1e-4);
}

#[wasm_bindgen_test(unsupported = test)]
fn the_threshold_is_the_de_almeida_thouless_line() {
    // It passes through T = 1 at H = 0, and through H = 0.569934 at T = 0.5.
    for (h, t) in [(0.0, 1.0), (0.569_934 / 0.5, 4.0)] {
        assert_close(finish(threshold(&model(&ring(99, 4), 0.0, h), 10.0)).unwrap().unwrap(), t, 1e-3);
        assert_close(solved(&ring(99, 4), t, h).1.stability, 1.0, 1e-6);
    }
    assert_eq!(finish(threshold(&model(&ring(99, 4), 0.0, 3.0), 4.0)).unwrap(), None);
}
