//! The views of "Inside the proof", against values measured independently with NumPy.
//! `cavities.py`, `polynomials.py` and `amp_error.py` in `reference/` make them again.

use glasslab::proof::polynomial::Polynomial;
use glasslab::views::Report;
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::naive;
use crate::support::*;
use crate::views::assert_presentable;

#[track_caller]
fn assert_within(report: &Report, name: &str, expected: f64, share: f64) {
    let actual = value(report, name);
    assert!((actual / expected - 1.0).abs() <= share, "{name} is {actual:e}, not within {share} of {expected:e}");
}

#[wasm_bindgen_test(unsupported = test)]
fn guerra_s_remainder_has_parts_of_both_signs() {
    let report = report("guerra", json!({}));
    assert_close(value(&report, "phi0"), 0.873_021, 1e-6);
    assert_close(value(&report, "slope"), 0.081_888, 1e-6);
    assert_close(value(&report, "remainderAt0"), 0.0, 1e-4);
    assert_close(value(&report, "remainderAt1"), 0.0104, 4e-4);
    assert_close(value(&report, "positiveAt1"), 0.0185, 1e-3);
    assert_close(value(&report, "negativeAt1"), -0.0080, 6e-4);
    assert_close(value(&report, "remainder"), 0.005_23, 2e-4);
    let gap = value(&report, "phi0") + value(&report, "slope") - value(&report, "phi1");
    assert_close(gap, value(&report, "remainder"), 3.0 * value(&report, "phi1Error"));
}

#[wasm_bindgen_test(unsupported = test)]
fn the_remainder_s_integral_follows_its_spike_at_strong_couplings() {
    let path = report("guerra", json!({ "t": 25, "h": 0 }));
    let gap = value(&path, "phi0") + value(&path, "slope") - value(&path, "phi1");
    assert_close(value(&path, "remainder"), gap, 3.0 * value(&path, "phi1Error").hypot(value(&path, "remainderError")));
    let gaps = report("free-energy-gap", json!({ "t": 25, "h": 0, "n": 40, "samples": 30 }));
    assert_close(
        value(&gaps, "skGuerra7"),
        value(&gaps, "skDirect7"),
        3.0 * value(&gaps, "skGuerra7Error").hypot(value(&gaps, "skDirect7Error")),
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn the_start_and_the_slope_add_up_to_theorem_2() {
    let profile = json!({ "kind": "band", "n": 80, "halfWidth": 3, "shape": "triangle" });
    let report = report("guerra", json!({ "profile": profile, "t": 0.5, "h": 0.3, "samples": 6 }));
    let s = naive::dense(
        &glasslab::finish(glasslab::Profile::band(80, 3, glasslab::Shape::Triangle, false).unwrap().variances())
            .unwrap(),
    );
    assert_close(value(&report, "phi0") + value(&report, "slope"), naive::solve(&s, 0.5, &[0.3; 80]).1, 1e-10);
}

#[wasm_bindgen_test(unsupported = test)]
fn the_cavity_estimates_match_the_reference() {
    let report = report("cavity", json!({}));
    assert_within(&report, "covariance8", 0.030, 0.15);
    assert_within(&report, "cavity8", 3.6e-4, 0.35);
    assert_within(&report, "removal8", 0.012, 0.15);
    assert_within(&report, "overlap8", 0.056, 0.15);
}

#[wasm_bindgen_test(unsupported = test)]
fn the_polynomial_matches_the_reference() {
    assert_all_close(&Polynomial::fit(0.5, 3, 1.0).coefficients, &[0.4621, 0.7038, -0.0840, -0.0473], 1e-4);
    let table = [
        (3, 1.4e-2, 3.8e-2, 4.0e-2),
        (5, 4.1e-3, 1.5e-2, 1.7e-2),
        (9, 5.0e-4, 2.9e-3, 4.1e-3),
        (15, 3.4e-5, 3.3e-4, 6.9e-4),
        (21, 3.2e-6, 4.9e-5, 1.4e-4),
    ];
    for (degree, value, slope, wide) in table {
        let errors = |width: f64| Polynomial::fit(0.5, degree, width).errors(width);
        let ratios = [errors(1.0).value / value, errors(1.0).slope / slope, errors(2f64.sqrt()).value / wide];
        assert_all_close(&ratios, &[1.0; 3], 0.1);
    }
    assert_close(Polynomial::fit(0.5, 9, 0.4).errors(1.0).value, 22.0, 1.0);
}

#[wasm_bindgen_test(unsupported = test)]
fn polynomial_iterates_look_gaussian_unless_they_blow_up() {
    let report = report("polynomial", json!({}));
    assert_close(value(&report, "limit"), 0.162_378, 1e-5);
    assert_close(value(&report, "gap"), 0.0057, 1e-4);
    assert_within(&report, "meanSquare10", 0.162_378, 0.05);
    assert_within(&report, "meanSize10", (0.162_378 * std::f64::consts::FRAC_2_PI).sqrt(), 0.03);
    assert_within(&report, "meanSquareOfPaths1", 0.6 * 0.5f64.tanh().powi(2), 0.1);
    assert_eq!([value(&report, "blowUps4"), value(&report, "cubic16")], [0.0; 2]);
    // The reference is 70% of 20 runs.
    assert!((8.0..=19.0).contains(&value(&report, "cubic4")));
}

#[wasm_bindgen_test(unsupported = test)]
fn the_links_of_the_chain_match_the_reference() {
    let report = report("six-algorithms", json!({}));
    for (k, loops, echo) in [(8, 2.2e-3, 3.2e-3), (16, 1.2e-3, 8.4e-4), (32, 6.8e-4, 1.9e-4), (64, 3.4e-4, 4.9e-5)] {
        assert_within(&report, &format!("loopsRing{k}"), loops, 0.25);
        assert_within(&report, &format!("echoRing{k}"), echo, 0.25);
    }
    for (name, expected) in
        [("truthDepth3", 7e-4), ("startDepth2", 1.2e-2), ("startDepth3", 3.5e-3), ("ampDepth3", 1.3e-2)]
    {
        assert_close(value(&report, name), expected, 4.0 * value(&report, &format!("{name}Error")));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn paths_out_of_reach_are_refused_before_any_work() {
    let error = planned("six-algorithms", json!({ "n": 16, "depth": 7 })).err().unwrap().to_string();
    assert!(error.starts_with("depth is 7, which makes 3603600 paths"), "{error}");
}

#[wasm_bindgen_test(unsupported = test)]
fn the_norm_grows_with_n_but_amp_s_error_does_not() {
    let report = report("norm-bound", json!({}));
    assert_close(value(&report, "norm256"), 1.55, 0.02);
    for (k, bound) in [(4, 17.4), (16, 9.9), (64, 6.0), (256, 4.0)] {
        assert_close(value(&report, &format!("bound{k}")), bound, 0.06);
    }
    for n in [100, 1000, 10_000, 100_000] {
        assert!((0.011..=0.016).contains(&value(&report, &format!("amp{n}"))));
    }
    assert!(value(&report, "sparseNorm100000") > value(&report, "sparseNorm100") + 0.5);
}

#[wasm_bindgen_test(unsupported = test)]
fn amp_s_error_under_each_law_matches_the_reference() {
    let report = report("universality", json!({}));
    let table = [
        ("gaussian", 0.0090, 0.0051),
        ("rademacher", 0.0019, 0.0015),
        ("uniform", 0.0048, 0.0030),
        ("laplace", 0.017, 0.010),
    ];
    for (law, at_8, at_16) in table {
        assert_within(&report, &format!("{law}8"), at_8, 0.2);
        assert_within(&report, &format!("{law}16"), at_16, 0.2);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_proof_s_views_survive_the_ends_of_their_ranges() {
    let own = [
        ("guerra", json!({ "profile": { "kind": "sk", "n": 1 } })),
        ("guerra", json!({ "profile": { "kind": "random", "n": 20, "degree": 1.5 }, "law": "laplace" })),
        ("cavity", json!({ "u": 0, "law": "rademacher" })),
        ("cavity", json!({ "u": 1 })),
        ("polynomial", json!({ "degree": 1, "fitWidth": 2, "n": 200 })),
        ("polynomial", json!({ "degree": 25, "fitWidth": 0.2, "n": 200 })),
        ("six-algorithms", json!({ "depth": 1, "degree": 1, "n": 2 })),
        ("six-algorithms", json!({ "depth": 4, "degree": 25, "n": 3 })),
        ("norm-bound", json!({ "n": 300, "halfWidth": 1 })),
        ("universality", json!({ "n": 40, "iterations": 1 })),
    ];
    for (view, mut parameters) in own {
        for (t, h) in [(0.0, 0.5), (0.6, 0.0), (25.0, -10.0), (25.0, 0.1), (1e-300, 1e-300)] {
            (parameters["t"], parameters["h"], parameters["samples"]) = (json!(t), json!(h), json!(6));
            assert_presentable(&report(view, parameters.clone()));
        }
    }
}
