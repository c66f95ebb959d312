//! Links that people may have stored. `reference/links.py` makes the theory, AMP and exact answers of
//! `links.json` again. Fingerprints and snapshots are the product's own.

use glasslab::link::Link;
use glasslab::record::{Datum, Record};
use glasslab::settings::Source;
use glasslab::views::{self, Entry};
use glasslab::{Matrix, calls, finish};
use serde_json::Value;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::support::*;

/// Each entry of a corpus, with its link parsed and the view in front.
fn opened(corpus: &str) -> impl Iterator<Item = (Value, Link, &'static Entry)> {
    serde_json::from_str::<Vec<Value>>(corpus).unwrap().into_iter().map(|entry| {
        let link = Link::parse(entry["link"].as_str().unwrap()).unwrap();
        assert_eq!(Link::parse(&link.format().unwrap()).unwrap(), link);
        let view = views::find(&link.view).unwrap();
        (entry, link, view)
    })
}

fn matrix_in(record: &Record) -> Matrix {
    let [rows, cols] = ["rows", "cols"].map(|name| match record.get(name) {
        Some(Datum::SiteNumbers(sites)) => sites.clone(),
        _ => panic!("no {name}"),
    });
    Matrix { n: number_in(record, "n") as usize, rows, cols, values: numbers_in(record, "values").to_vec() }
}

/// What a link promises: W bit for bit, the theory, and exact answers. Add to the corpus; never edit it.
#[wasm_bindgen_test(unsupported = test)]
fn stored_links_keep_their_promises() {
    for (entry, link, view) in opened(include_str!("reference/links.json")) {
        let attributes = link.attributes_of(view);
        view.run(Source::attributes(&attributes)).unwrap();
        let attributes = view.plan(Source::attributes(&attributes)).unwrap().attributes_for_calls();
        let answer = |name: &str| {
            finish(calls::find(name).unwrap().prepare_for_view(&attributes, None).unwrap().answer(&|_| ())).unwrap()
        };
        for (key, expected) in entry.as_object().unwrap() {
            match key.as_str() {
                "fingerprint" => {
                    let w = matrix_in(&answer("couplings"));
                    assert_eq!(fingerprint(&w).to_string(), expected.as_str().unwrap(), "{}", entry["link"]);
                }
                "freeEnergy" => {
                    let solution = answer("solve");
                    assert_close(number_in(&solution, "freeEnergy"), expected.as_f64().unwrap(), 1e-10);
                    assert_all_close(&numbers_in(&solution, "q")[..4], &numbers(&entry["q"]), 1e-10);
                }
                "amp" => {
                    let estimate = answer("amp");
                    assert_eq!(word_in(&estimate, "status"), "settled");
                    assert_all_close(&numbers_in(&estimate, "m")[..4], &numbers(expected), 1e-5);
                }
                "exact" => {
                    assert_all_close(&numbers_in(&answer("exact"), "m")[..4], &numbers(expected), 1e-9);
                    let run = answer("monteCarlo");
                    for (i, m) in numbers(expected).into_iter().enumerate() {
                        assert_close(numbers_in(&run, "m")[i], m, 5.0 * numbers_in(&run, "mError")[i]);
                    }
                }
                _ => assert!(["link", "q"].contains(&key.as_str())),
            }
        }
    }
}

/// Tells of a change, not of an error: an average is promised only within its error. When an estimator is
/// changed on purpose, check that the new value lies within that error of the old, and then replace it.
#[wasm_bindgen_test(unsupported = test)]
fn averages_match_their_snapshots() {
    for (entry, link, view) in opened(include_str!("reference/snapshots.json")) {
        let report = view.run(Source::attributes(&link.attributes_of(view))).unwrap();
        // Products in f32 may sum in any order.
        let tolerance =
            if ["norm-bound", "universality", "sweep", "planted"].contains(&view.name) { 1e-6 } else { 1e-10 };
        for (name, expected) in entry["values"].as_object().unwrap() {
            let found = value(&report, name);
            assert!((found - expected.as_f64().unwrap()).abs() <= tolerance, "{name} of {} is {found}", entry["link"]);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_link_keeps_each_view_s_parameters_apart() {
    let link = Link::parse("#view=amp-error&t=2&lab.t=1&amp.iterations=5&phase-diagram.h=3&theme=dark").unwrap();
    let of = |view: &str| {
        link.attributes_of(views::find(view).unwrap())
            .iter()
            .map(|(name, value)| format!("{name}={value} "))
            .collect::<String>()
    };
    assert_eq!([of("amp-error"), of("amp"), of("band-vs-ring")], ["t=2 ", "t=1 h=3 iterations=5 ", ""]);
    assert_eq!(link.format().unwrap(), "view=amp-error&t=2&amp.iterations=5&lab.t=1&lab.h=3&theme=dark&v=1");
}
