//! The view `sweep`, and the views that open in it.

use glasslab::Result;
use glasslab::figure::Style;
use glasslab::settings::{Attributes, Source};
use glasslab::views::{self, PlannedView, Report, Tone};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::support::*;
use crate::views::assert_presentable;

fn plan(attributes: &str) -> Result<PlannedView> {
    views::find("sweep")?.plan(Source::attributes(&Attributes::parse(attributes)))
}

fn run(view: &str, attributes: &Attributes) -> Report {
    let report = views::find(view).unwrap().run(Source::attributes(attributes));
    report.inspect(assert_presentable).unwrap_or_else(|error| panic!("{attributes:?}: {error}"))
}

fn explore(attributes: &str) -> Report {
    run("sweep", &Attributes::parse(attributes))
}

fn xs(report: &Report, series: usize) -> Vec<f64> {
    report.figures[0].series[series].points.iter().map(|point| point.0).collect()
}

#[wasm_bindgen_test(unsupported = test)]
fn the_view_gives_the_numbers_of_the_call() {
    let profile = json!({ "kind": "band", "n": 30, "halfWidth": 2 });
    let options = json!({ "vary": "h", "values": [0.25, 1], "measure": "tapError", "samples": 12, "seed": 3 });
    let found = call("sweep", json!({ "profile": profile, "t": 0.6, "h": 0 }), options).unwrap();
    let report = explore("n=30&half-width=2&vary=h&at=1 0.25&measure=gap ampError tapError&samples=12&seed=3");
    assert_eq!([value(&report, "tapError0.25"), value(&report, "tapError1")], numbers_in(&found, "y"));
    assert_eq!(value(&report, "tapError1Error"), numbers_in(&found, "error")[1]);
    assert_eq!(report.figures.iter().map(|figure| figure.series.len()).collect::<Vec<_>>(), [1, 2]);
    assert!(report.figures[0].csv(None).lines().nth(1).unwrap().ends_with(",sparse; exact"));
}

#[wasm_bindgen_test(unsupported = test)]
fn a_range_takes_round_values_that_the_profile_can_have() {
    let of = |attributes: &str| xs(&explore(&format!("measure=overlap&{attributes}")), 0);
    assert_eq!(of("from=0.1&to=0.7&points=4"), [0.1, 0.3, 0.5, 0.7]);
    assert_eq!(of("vary=h&from=0.3&to=-0.3&points=7"), [-0.3, -0.2, -0.1, 0.0, 0.1, 0.2, 0.3]);
    assert_eq!(of("from=0.01&to=1&points=5&scale=log"), [0.01, 0.0316, 0.1, 0.316, 1.0]);
    assert_eq!(of("vary=neighbours"), [4.0, 6.0, 8.0, 12.0, 16.0, 22.0, 32.0]);
    assert_eq!(of("vary=neighbours&profile=lattice&side=12"), [4.0, 8.0, 12.0, 20.0, 24.0, 36.0]);
    // The half-width that the sweep replaces no longer fits.
    assert_eq!(of("vary=half-width&n=10&half-width=50&to=4"), [2.0, 3.0, 4.0]);
}

#[wasm_bindgen_test(unsupported = test)]
fn curves_compare_profiles_or_a_second_parameter() {
    // Every row of these sums to 1, so each has Corollary 3's free energy.
    let among = "regular; lattice; band half-width=9 shape=power; blocks sizes=50 50 variances=0 2; 2 0";
    let report = explore(&format!("ring=&measure=freeEnergy&at=0.6&compare=profile&among={among}"));
    for curve in ["", "curve2.", "curve3.", "curve4.", "curve5."] {
        assert_close(value(&report, &format!("{curve}freeEnergy0.6")), 0.954_909_535, 1e-9);
    }
    assert_eq!(report.figures[0].series[3].label, "Band, half-width 9, shape power");

    // At h = 0 and t < 1, the stability number of a ring is t.
    let report = explore("ring=&measure=stability&vary=h&at=0&compare=t&among=0.2 0.9");
    assert_all_close(&[value(&report, "stability0"), value(&report, "curve2.stability0")], &[0.2, 0.9], 1e-5);
    assert_eq!([word(&report, "regime0"), word(&report, "curve2.regime0")], ["proven", "stable"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_slope_is_fitted_on_the_axes_as_drawn() {
    // At h = 0 and t < 1, F = log 2 + t/4 and the stability number is t.
    let linear = explore("ring=&h=0&to=0.8&measure=freeEnergy&fit=");
    assert_close(value(&linear, "freeEnergySlope"), 0.25, 1e-9);
    assert!(!linear.notes.iter().any(|note| note.contains("bends")));
    let logs = explore("ring=&h=0&from=0.1&to=0.8&scale=log&y-scale=log&measure=stability freeEnergy&fit=");
    assert_close(value(&logs, "stabilitySlope"), 1.0, 1e-4);
    assert!(logs.notes.iter().any(|note| note.contains("$F$” bends")));
}

#[wasm_bindgen_test(unsupported = test)]
fn a_guess_never_looks_like_a_theorem() {
    let style = |to: f64| explore(&format!("measure=freeEnergy&to={to}")).figures[0].series[0].style;
    assert_eq!([style(0.6), style(0.8)], [Style::Line, Style::Dashed]);

    let report = explore("profile=sk&n=80&at=0.2 0.3 25&measure=ampError&samples=6&sweeps=200&fit=");
    assert_eq!([xs(&report, 0), xs(&report, 1), xs(&report, 2)], [vec![0.2, 0.3], vec![25.0], vec![0.2, 0.3]]);
    assert!(report.figures[0].series[1].label.ends_with("not mixed"));
    assert_eq!(word(&report, "ampError25Truth"), "unmixed");
    assert!(report.readouts.iter().any(|readout| readout.tone == Tone::Bad && readout.text.contains("not mixed")));
}

#[wasm_bindgen_test(unsupported = test)]
fn more_samples_or_another_curve_keep_the_work_that_is_done() {
    let keys = |attributes: &str| plan(&format!("vary=neighbours&{attributes}")).unwrap().keys();
    let done = keys("");
    for more in ["samples=80", "samples=1000", "compare=profile", "measure=gap ampError", "fit=&y-scale=linear"] {
        let wanted = keys(more);
        assert!(done.iter().all(|key| wanted.contains(key)), "{more}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_long_sweep_states_its_cost_before_any_point_arrives() {
    let [short, long] = ["", "profile=sk&n=1000"].map(|attributes| plan(attributes).unwrap().report(Vec::new(), false));
    assert!(short.is_pending && !long.is_pending);
    assert!(long.figures[0].description().contains("minutes of one core"), "{}", long.figures[0].description());
}

#[wasm_bindgen_test(unsupported = test)]
fn bad_settings_are_refused_by_their_attributes() {
    for (attributes, field, words) in [
        ("measure=gap wrong", "measure", "\"wrong\""),
        ("measure=gap norm overlap stability ampError", "measure", "up to 4"),
        ("profile=formula&vary=neighbours", "vary", "give one of n, t, h"),
        ("vary=halfWidth&to=200", "to", "takes the sweep to 200, but half-width is 200"),
        ("vary=halfWidth&n=many", "n", "\"many\""),
        ("at=1 -1", "at", "holds -1"),
        ("from=0&scale=log", "from", "log scale"),
        ("compare=t", "compare", "already varies"),
        ("vary=neighbours&compare=halfWidth", "compare", "already varies"),
        ("compare=h&among=1 2 3 4 5 6 7", "among", "7 curves"),
        ("compare=law&among=cauchy", "among", "law is \"cauchy\""),
        ("compare=profile&among=torus", "among", "give profiles"),
        ("compare=profile&among=regular shape=flat", "among", "not a field of a regular profile"),
        ("compare=profile&vary=halfWidth", "among", "give one of n, degree"),
    ] {
        assert_refused(plan(attributes), field, words);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn each_view_of_k_takes_a_family_and_opens_in_explore() {
    for (view, settings, own, explored) in [
        ("amp-error", "n=40&family=lattice&iterations=3&law=uniform", "tap8", "tapError8"),
        ("free-energy-gap", "n=40&shape=triangle&t=1", "bandGuerra8", "gap8"),
        ("universality", "n=40&family=ring&shape=power&seed=2", "uniform4", "curve3.ampError4"),
        ("norm-bound", "n=300&family=ring&half-width=1&t=1&h=0", "norm16", "norm16"),
        ("cavity", "family=regular&h=1", "removal8", "removal8"),
    ] {
        let preset = run(view, &Attributes::parse(&format!("samples=6&{settings}")));
        let [offer] = &preset.offers[..] else { panic!("{view} has no one offer") };
        let opened = run(offer.view, &offer.attributes);
        assert!(!opened.notes.iter().any(|note| note.contains("plays no part")));
        // The cavity's picture is its first measurement, so its samples are not Explore's.
        let error = if view == "cavity" { 5.0 * value(&preset, "removal8Error") } else { 1e-15 };
        assert_close(value(&opened, explored), value(&preset, own), error);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn every_family_can_be_planned_at_the_smallest_size() {
    for family in ["band", "ring", "regular", "random", "lattice"] {
        for (view, size) in [
            ("amp-error", "n=40"),
            ("free-energy-gap", "n=41"),
            ("universality", "n=40"),
            ("norm-bound", "n=300&half-width=8"),
            ("cavity", ""),
        ] {
            let attributes = Attributes::parse(&format!("family={family}&{size}"));
            let planned = views::find(view).unwrap().plan(Source::attributes(&attributes)).unwrap();
            assert_presentable(&planned.report(Vec::new(), false));
        }
    }
}
