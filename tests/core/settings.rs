//! Bad input is refused by name, and attributes mean what the API's fields mean.

use glasslab::calls::{self, Prepared};
use glasslab::numeric::digest::Digest;
use glasslab::settings::{Attributes, Source};
use glasslab::{Result, finish, views};
use serde_json::{Value, json};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::support::*;

fn prepared(name: &str, profile: Value) -> Result<Prepared> {
    calls::find(name)?.prepare(&input(&json!({ "profile": profile, "t": 1, "h": 0 })), &input(&json!({})))
}

#[wasm_bindgen_test(unsupported = test)]
fn bad_profiles_are_refused_before_any_work() {
    for (profile, field, words) in [
        (json!("sk"), "profile", "an object"),
        (json!({ "kind": "torus" }), "profile.kind", "sk, band"),
        (json!({ "kind": "sk" }), "profile.n", "is missing"),
        (json!({ "kind": "sk", "n": 2.5 }), "profile.n", "is 2.5; give a whole number"),
        (json!({ "kind": "sk", "n": 10_000_001 }), "profile.n", "to 10000000"),
        (json!({ "kind": "sk", "n": 16_385 }), "profile.n", "2^27"),
        (json!({ "kind": "band", "n": 9, "halfwidth": 2 }), "profile.halfwidth", "halfWidth"),
        (json!({ "kind": "band", "n": 9, "halfWidth": 9 }), "profile.halfWidth", "from 1 to 8"),
        (json!({ "kind": "band", "n": 10, "halfWidth": 5, "ring": true }), "profile.halfWidth", "from 1 to 4"),
        (json!({ "kind": "band", "n": 1e7, "halfWidth": 9e6 }), "profile.n", "2^27"),
        (json!({ "kind": "band", "n": 9, "halfWidth": 2, "shape": "round" }), "profile.shape", "flat, triangle"),
        (
            json!({ "kind": "blocks", "sizes": [2, 2], "variances": [[1, 2], [3, 1]] }),
            "profile.variances",
            "not symmetric",
        ),
        (json!({ "kind": "blocks", "sizes": [2], "variances": [[-1]] }), "profile.variances", "has -1"),
        (json!({ "kind": "blocks", "sizes": [2, 2], "variances": [[1]] }), "profile.variances", "2 by 2"),
        (json!({ "kind": "blocks", "sizes": [9e6, 9e6], "variances": [[1, 1], [1, 1]] }), "profile.sizes", "18000000"),
        (json!({ "kind": "blocks", "n": 4, "sizes": [4], "variances": [[1]] }), "profile.n", "both given"),
        (json!({ "kind": "regular", "n": 9, "degree": 3 }), "profile.degree", "even"),
        (json!({ "kind": "regular", "n": 1e7, "degree": 8 }), "profile.n", "2^25"),
        (json!({ "kind": "random", "n": 1e7, "degree": 8 }), "profile.degree", "2^25"),
        (json!({ "kind": "lattice", "side": 8, "radius": 4 }), "profile.radius", "less than 4"),
        (json!({ "kind": "matrix", "n": 3, "rows": [0], "cols": [], "values": [1] }), "profile.values", "same length"),
        (json!({ "kind": "matrix", "n": 3, "rows": [0], "cols": ["1"], "values": [1] }), "profile.cols", "position 0"),
    ] {
        assert_refused(prepared("amp", profile), field, words);
    }
    assert!(prepared("solve", json!({ "kind": "sk", "n": 1e7 })).is_ok());
}

#[wasm_bindgen_test(unsupported = test)]
fn bad_entries_of_a_matrix_are_named() {
    for (rows, cols, values, field, words) in [
        ([0.0, 1.0], [1, 0], [1.0, 2.0], "profile.rows", "not symmetric"),
        ([0.0, 0.0], [1, 1], [1.0, 1.0], "profile.rows", "repeat the pair (0, 1)"),
        ([0.0, 2.0], [1, 2], [1.0, 1.0], "profile.rows", "diagonal"),
        ([0.0, -1.0], [1, 2], [1.0, 1.0], "profile.rows", "has -1 at position 1"),
        ([0.0, 0.5], [1, 2], [1.0, 1.0], "profile.rows", "has 0.5"),
        ([0.0, 1.0], [1, 3], [1.0, 1.0], "profile.cols", "from 0 to 2"),
        ([0.0, 1.0], [1, 2], [1.0, -2.0], "profile.values", "has -2 at position 1, the pair (1, 2)"),
        ([0.0, 1.0], [1, 2], [1e308, 1e308], "profile.values", "normalise"),
    ] {
        let call = prepared("solve", json!({ "kind": "matrix", "n": 3, "rows": rows, "cols": cols, "values": values }))
            .unwrap();
        assert_refused(finish(call.answer(&|_| ())), field, words);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn bad_numbers_and_unknown_fields_are_named() {
    let sk = json!({ "kind": "sk", "n": 3 });
    for (model, options, field, words) in [
        (json!({ "profile": sk, "t": -1, "h": 0 }), json!({}), "t", "is -1; give a number from 0 to 25"),
        (json!({ "profile": sk, "t": "1", "h": 0 }), json!({}), "t", "is \"1\""),
        (json!({ "profile": sk, "t": 1 }), json!({}), "h", "is missing"),
        (json!({ "profile": sk, "t": 1, "hh": 2 }), json!({}), "hh", "use profile, couplings, t, h"),
        (json!({ "profile": sk, "couplings": {}, "t": 1, "h": 0 }), json!({}), "couplings", "both"),
        (json!({ "profile": sk, "t": 1, "h": 0 }), json!({ "seed": 4_294_967_296u64 }), "seed", "4294967295"),
        (json!({ "profile": sk, "t": 1, "h": 0 }), json!({ "steps": 3 }), "steps", "iterations"),
    ] {
        assert_refused(call("amp", model, options), field, words);
    }
}

fn keys(attributes: &str) -> Result<Vec<Digest>> {
    Ok(views::find("amp")?.plan(Source::attributes(&Attributes::parse(attributes)))?.keys())
}

#[wasm_bindgen_test(unsupported = test)]
fn attributes_spell_the_same_settings() {
    for (attributes, parameters) in [
        ("", json!({})),
        ("n=100", json!({ "profile": { "kind": "band", "n": 100, "halfWidth": 99, "shape": "triangle" } })),
        (
            "profile=band&n=2000&half-width=64&ring=&t=1e-1",
            json!({ "profile": { "kind": "band", "n": 2000, "halfWidth": 64, "ring": true }, "t": 0.1 }),
        ),
        (
            "profile=random&n=9&graph-seed=4&seed=5",
            json!({ "profile": { "kind": "random", "n": 9, "degree": 8, "seed": 4 }, "seed": 5 }),
        ),
        (
            "profile=blocks&sizes=4, 12&variances=0 1; 1 0",
            json!({ "profile": { "kind": "blocks", "sizes": [4, 12], "variances": [[0, 1], [1, 0]] } }),
        ),
    ] {
        assert_eq!(keys(attributes).unwrap(), planned("amp", parameters).unwrap().keys());
    }
    assert_refused(keys("half-width=1000"), "half-width", "does not fit");
    assert_refused(keys("profile=sk&half-width=3"), "half-width", "not a parameter");
    assert_refused(keys("profile=torus&n=3"), "profile", "torus");
    assert_refused(keys("t=NaN"), "t", "NaN");
    assert_refused(keys("t=0,6"), "t", "\"0,6\"");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_setting_that_would_do_nothing_is_not_passed_over() {
    let couplings = json!({ "n": 2, "rows": [0], "cols": [1], "values": [1], "localFields": true });
    let model = json!({ "couplings": couplings, "t": 1, "h": 0 });
    assert_refused(call("exact", model, json!({})), "couplings.localFields", "no diagonal");
    assert_refused(planned("sandwich", json!({ "model": "spherical", "t": 2 })), "t", "plays no part");
    // Stored links hold such attributes, so those still open.
    let stored = Attributes::parse("model=spherical&t=2&samples=6");
    let report = views::find("sandwich").unwrap().run(Source::attributes(&stored)).unwrap();
    assert!(report.notes.iter().any(|note| note.contains("“t” plays no part")));
}

#[wasm_bindgen_test(unsupported = test)]
fn a_file_that_is_too_long_is_refused_before_its_graph_is_drawn() {
    let huge = prepared("couplings", json!({ "kind": "random", "n": 4e6, "degree": 16 })).unwrap();
    assert_refused(huge.check_file(), "n", "2^23");
}
