//! The Lab's views, at their defaults and at the ends of their ranges. `reference/theory.py` makes the known F again.

use glasslab::figure::theme::Theme;
use glasslab::views::{Report, Value};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::figures::assert_fits;
use crate::support::*;

#[track_caller]
pub fn assert_presentable(report: &Report) {
    assert!(!report.figures.is_empty());
    let texts = report.notes.iter().chain(report.readouts.iter().map(|readout| &readout.text));
    for text in texts.cloned().chain(report.figures.iter().map(|figure| figure.description())) {
        assert!(!text.contains("NaN") && !text.replace("→ ∞", "").contains('∞'), "{text}");
    }
    report.figures.iter().for_each(assert_fits);
}

#[wasm_bindgen_test(unsupported = test)]
fn the_lab_survives_the_ends_of_its_ranges() {
    let profiles = [
        json!({ "kind": "sk", "n": 1 }),
        json!({ "kind": "band", "n": 2, "halfWidth": 1 }),
        json!({ "kind": "band", "n": 20_001, "halfWidth": 2, "shape": "power" }),
        json!({ "kind": "blocks", "sizes": [3, 2], "variances": [[0, 0], [0, 0]] }),
        json!({ "kind": "blocks", "sizes": [3, 2], "variances": [[1e24, 0], [0, 1e-300]] }),
        json!({ "kind": "random", "n": 700, "degree": 1.5 }),
        json!({ "kind": "lattice", "side": 7, "radius": 2 }),
    ];
    for profile in profiles {
        for (t, h) in [(0.0, 0.0), (0.6, 0.5), (1.5, 0.0), (25.0, -10.0), (1e-300, 1e-300)] {
            for view in ["profile", "fixed-point", "free-energy", "amp"] {
                assert_presentable(&report(view, json!({ "profile": profile, "t": t, "h": h })));
            }
            assert_presentable(&report(
                "profile",
                json!({ "profile": profile, "t": t, "show": "couplings", "span": 1e7, "row": 1e7 }),
            ));
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_narrow_band_is_visible_among_a_million_sites() {
    let profile = json!({ "kind": "band", "n": 1_000_000, "halfWidth": 32 });
    let whole = report("profile", json!({ "profile": profile, "span": 1_000_000 }));
    let heatmap = whole.figures[0].heatmap.as_ref().unwrap();
    assert!((0..heatmap.columns).all(|k| heatmap.values[k * (heatmap.columns + 1)] > 0.0));

    let opening = report("profile", json!({ "profile": profile }));
    let (figure, scene) = (&opening.figures[0], opening.figures[0].scene(400.0, 300.0, Theme::Light));
    let read =
        |j: f64, i: f64| figure.read(&scene, scene.frame.at(scene.x.fraction(j), scene.y.fraction(i))).unwrap().lines;
    assert_eq!(read(40.0, 8.0), ["site $i$: 8", "site $j$: 40", "$s_{ij}$: 0.01562"]);
    assert_eq!(read(41.0, 8.0)[2], "$s_{ij}$: 0");
}

#[wasm_bindgen_test(unsupported = test)]
fn the_free_energy_is_a_solid_line_only_where_it_is_proved() {
    let report =
        report("free-energy", json!({ "profile": { "kind": "regular", "n": 100, "degree": 8 }, "t": 1.5, "h": 0 }));
    assert_close(value(&report, "freeEnergy"), 1.066_410_660_358_409, 1e-10);
    assert_eq!(report.get("regime"), Some(&Value::Text("unstable")));
    assert!(report.notes[0].contains("not the free energy"));
    let end_of = |label: &str| {
        *report.figures[0].series.iter().find(|series| series.label == label).unwrap().points.last().unwrap()
    };
    assert_close(end_of("proved").0, 2f64.ln(), 1e-12);
    assert_close(end_of("proved").1, 2f64.ln() * 1.25, 1e-9);
    assert_close(end_of("not proved").0, 1.0, 1e-4);
}

/// The values for SK are those of `reference/parisi.json`.
#[wasm_bindgen_test(unsupported = test)]
fn past_the_threshold_the_lab_leads_with_parisi_s_value() {
    use glasslab::figure::Style;
    let sk = json!({ "kind": "sk", "n": 10_000_000 });
    let ring = json!({ "kind": "band", "n": 100, "halfWidth": 10, "ring": true });
    for (profile, standing, label, style) in
        [(sk, "theorem", "Parisi, proved", Style::Line), (ring, "prediction", "Parisi, predicted", Style::Dashed)]
    {
        let report = report("free-energy", json!({ "profile": profile, "t": 4, "h": 0 }));
        assert_close(value(&report, "freeEnergy"), 1.584_785_9, 2e-7);
        assert_close(value(&report, "bestFreeEnergy"), 1.582_355_2, 3e-7);
        assert_eq!(word(&report, "standing"), standing);
        assert_eq!(report.readouts[0].text, format!("$F$ = 1.582355 (Parisi’s {standing})"));
        let curve = report.figures[0].series.iter().find(|series| series.label == label).unwrap();
        assert_eq!(curve.style, style);
        assert_close(curve.points[0].0, 1.0, 1e-4);
        assert_close(curve.points.last().unwrap().1, 1.582_355_2, 1e-5);
    }
    let stable = report("free-energy", json!({ "t": 1 }));
    assert_eq!(value(&stable, "bestFreeEnergy"), value(&stable, "freeEnergy"));
    assert!(stable.readouts[0].text.ends_with("(prediction)"));

    let uneven = report("free-energy", json!({ "t": 4, "fields": "x - 0.5" }));
    assert!(uneven.get("bestFreeEnergy").is_none() && uneven.notes[0].contains("fields differ"));
}

#[wasm_bindgen_test(unsupported = test)]
fn amp_says_why_it_has_nothing_to_draw() {
    let report = report("amp", json!({ "h": 0 }));
    assert!(
        report.figures.iter().all(|figure| figure.is_blank()) && report.notes[0].contains("every iterate is exactly 0")
    );
}
