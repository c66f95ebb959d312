//! The Toolbox's views, against closed forms and values measured independently with NumPy.
//! `reference/toolbox.py` makes those again, and `reference/theory.py` the limit for SK.

use glasslab::views::Report;
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::support::*;
use crate::views::assert_presentable;

#[track_caller]
fn assert_values(report: &Report, expected: &[(&str, f64)], tolerance: f64) {
    expected.iter().for_each(|&(name, expected)| assert_close(value(report, name), expected, tolerance));
}

#[wasm_bindgen_test(unsupported = test)]
fn the_sandwich_holds_in_every_sample_of_every_model() {
    let [spherical, sk, kink] = ["spherical", "sk", "kink"].map(|model| report("sandwich", json!({ "model": model })));
    [&spherical, &sk, &kink].iter().for_each(|report| assert_eq!(value(report, "trapped"), 400.0));
    let limits =
        [("limit", -1.24435), ("rightChordLimit", 0.5321), ("observableLimit", 0.5625), ("leftChordLimit", 0.5887)];
    assert_values(&spherical, &limits, 1e-4);
    assert_values(&spherical, &[("observable1024", 0.5625)], 0.006);
    assert_values(&spherical, &[("observableSpread1024", 0.015)], 0.003);
    assert_values(&sk, &[("limit", -0.954_909_535)], 1e-9);
    assert_close(value(&sk, "observable20"), value(&sk, "observableLimit"), 0.04);

    assert_values(&kink, &[("energySpread64", 0.020), ("energySpread1024", 0.005)], 0.004);
    assert_values(&kink, &[("observableSpread64", 0.83), ("observableSpread1024", 0.89)], 0.06);

    assert!(kink.get("observableLimit").is_none());
    let beside = report("sandwich", json!({ "model": "kink", "lambda": 0.1 }));
    assert_close(
        value(&beside, "observable1024"),
        value(&beside, "observableLimit"),
        3.0 * value(&beside, "observable1024Error"),
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn the_resolvent_fluctuates_by_one_over_d() {
    let report = report("wishart", json!({}));
    assert_values(&report, &[("limit", 2f64.sqrt() - 1.0), ("limitingSpread", 0.25)], 1e-14);
    assert_values(&report, &[("scaledSpread", 0.25)], 0.05 * 0.25);
    assert_close(1024.0 * value(&report, "bound1024"), 1.76, 0.005);
    assert_close(1024.0 * value(&report, "deviation1024"), 0.49, 0.03);
    assert_close(16.0 * (value(&report, "mean16") - value(&report, "limit")), 0.075, 0.012);
}

#[wasm_bindgen_test(unsupported = test)]
fn both_sides_of_each_identity_agree() {
    // erf(3 / sqrt 2) is the chance of lying within three standard deviations.
    let delta = [("smoothed", 1.09f64.powf(-0.5)), ("truncated", 0.997_300_203_936_74)];
    let (real, imaginary) = (1.258_600_009_9, 0.794_533_602_5);
    let sides = [("realLeft", real), ("realRight", real), ("imaginaryLeft", imaginary), ("imaginaryRight", imaginary)];
    assert_values(&report("identities", json!({})), &[&delta[..], &sides].concat(), 1e-9);

    let far = report(
        "identities",
        json!({ "a11": 3, "a12": 2.99, "a22": 3, "v1": 1, "v2": 1, "deviation": 5, "cutoff": 50 }),
    );
    assert_values(
        &far,
        &[
            ("realRight", 5.99f64.exp()),
            ("imaginaryRight", (-5.99f64).exp()),
            ("smoothed", 26f64.powf(-0.5)),
            ("truncated", 1.0),
        ],
        1e-9,
    );
    assert_refused(planned("identities", json!({ "a12": 2 })), "a12", "positive definite");
}

#[wasm_bindgen_test(unsupported = test)]
fn laplace_s_method_meets_the_exact_sum() {
    for (n, excess) in [(10, 0.44092), (100, 0.18571), (1000, 0.18003)] {
        let report = report("laplace", json!({ "n": n }));
        assert_values(&report, &[("maximum", 0.896_082_602_8), ("excess", excess), ("correction", 0.17943)], 1e-5);
        assert_close(value(&report, "logIntegral"), value(&report, "logZ"), 1e-9);
    }
    for (beta, h) in [(1.5, 0.0), (0.5, 0.0), (2.0, -0.3)] {
        let report = report("laplace", json!({ "n": 100_000, "beta": beta, "h": h }));
        assert_close(value(&report, "excess"), value(&report, "correction"), 1e-4);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn only_contours_near_the_saddle_keep_their_digits() {
    for (n, ratio) in [(10, 0.95751), (100, 0.99563), (1000, 0.99956)] {
        let report = report("saddle-point", json!({ "n": n, "x": 0.6f64.atanh() }));
        assert_values(&report, &[("ratio", ratio)], 1e-5);
        assert_close(value(&report, "log10Integral"), value(&report, "log10Exact"), 1e-9 / 10f64.ln());
    }
    let far = report("saddle-point", json!({ "n": 1000, "x": 0 }));
    assert_close(10f64.powf(value(&far, "log10Exact") + 86.0), 6.17555, 1e-5);
    assert_eq!(value(&far, "correctDigits"), 0.0);
    assert!(value(&report("saddle-point", json!({ "n": 10, "x": -0.5 })), "correctDigits") > 10.0);
}

#[wasm_bindgen_test(unsupported = test)]
fn tilted_sampling_follows_the_exact_overlap_law() {
    let [two, three] = [2, 3].map(|k| report("overlap", json!({ "k": k })));
    for (suffix, exact) in [("", -10.778), ("100", -10.778), ("1000", -98.491), ("10000", -971.181)] {
        assert_close(value(&two, &format!("log10Exact{suffix}")), exact, 1e-3);
        assert_close(value(&two, &format!("log10Sampled{suffix}")), exact, 0.06);
    }
    assert_values(&two, &[("rate", -0.22314), ("plainHits", 0.0)], 1e-5);
    assert_values(&three, &[("log10Exact", -14.716), ("log10Exact1000", -124.387), ("rate", -0.2769)], 1e-3);
    assert_values(&three, &[("log10Exact10000", -1208.22)], 0.01);
    assert_values(&three, &[("log10Sampled", -14.716)], 0.06);
}

#[wasm_bindgen_test(unsupported = test)]
fn plain_sampling_agrees_wherever_it_sees_anything() {
    // In three dimensions an overlap is uniform on [-1, 1].
    assert_values(
        &report("overlap", json!({ "n": 3, "threshold": -0.5, "samples": 6000 })),
        &[("log10Exact", 0.75f64.log10())],
        1e-9,
    );
    for parameters in [
        json!({ "n": 12, "threshold": -0.2 }),
        json!({ "n": 4, "threshold": 0.9 }),
        json!({ "k": 3, "n": 4, "centre": 0.6, "margin": 0.3 }),
        json!({ "k": 3, "n": 30, "centre": 0.1, "margin": 0.2 }),
    ] {
        let report = report("overlap", parameters);
        for name in ["log10Plain", "log10Sampled"] {
            assert_close(
                value(&report, name),
                value(&report, "log10Exact"),
                4.0 * value(&report, &format!("{name}Error")),
            );
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_tilted_error_bars_hold_at_large_overlaps() {
    for parameters in [json!({ "threshold": 0.95 }), json!({ "threshold": 0.99 }), json!({ "k": 3, "centre": 0.9 })] {
        let report = report("overlap", parameters);
        for n in [10, 30, 100, 300, 1000] {
            let [sampled, error, exact] =
                [format!("log10Sampled{n}"), format!("log10Sampled{n}Error"), format!("log10Exact{n}")]
                    .map(|name| value(&report, &name));
            assert_close(sampled, exact, 4.0 * error);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_toolbox_survives_the_ends_of_its_ranges() {
    let mut cases = Vec::new();
    for (a, b) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let ends = |which: usize, low: f64, high: f64| [low, high][which];
        let delta = ends(a ^ b, 1e-4, 1.0);
        for model in ["spherical", "kink"] {
            cases.push(("sandwich", json!({ "model": model, "beta": ends(a, 0.05, 4.0), "lambda": ends(b, -10.0, 10.0), "delta": delta, "samples": 6 })));
        }
        cases.push((
            "sandwich",
            json!({ "model": "sk", "t": ends(a, 0.0, 25.0), "h": ends(b, 0.0, 10.0), "delta": delta, "samples": 6 }),
        ));
        cases.extend([
            ("wishart", json!({ "gamma": ends(a, 0.05, 100.0), "lambda": ends(b, 1e-3, 1e3), "samples": 6 })),
            ("wishart", json!({ "gamma": 1, "lambda": ends(b, 1e-3, 1e3), "samples": 6 })),
            ("identities", json!({ "deviation": ends(a, 0.01, 5.0), "cutoff": ends(b, 0.0, 50.0), "a11": ends(a, 0.1, 3.0), "a12": 0, "v1": a, "v2": 0 })),
            ("laplace", json!({ "n": ends(a, 1.0, 1e5), "beta": ends(b, 0.05, 10.0), "h": ends(a ^ b, -10.0, 0.0) })),
            ("laplace", json!({ "n": ends(a, 1.0, 1e5), "beta": 1, "h": ends(b, 0.0, 1e-300) })),
            ("saddle-point", json!({ "n": ends(a, 2.0, 1e4), "m": ends(b, 0.0, 0.95), "x": ends(a ^ b, -0.75, 2.25) })),
            ("overlap", json!({ "n": ends(a, 3.0, 1e5), "threshold": ends(b, -0.99, 0.99), "samples": 6000 })),
            ("overlap", json!({ "k": 3, "n": ends(a, 4.0, 1e5), "centre": ends(b, 0.0, 0.95), "margin": ends(a ^ b, 0.005, 0.3), "samples": 6000 })),
        ]);
    }
    for (view, parameters) in cases {
        let report = report(view, parameters.clone());
        assert_presentable(&report);
        if view == "sandwich" {
            assert_eq!(value(&report, "trapped"), value(&report, "samples"), "{parameters}");
        }
    }
}
