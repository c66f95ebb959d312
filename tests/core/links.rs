//! Links that people may have stored, with what they must go on giving. Add to the corpus; never edit it.
//!
//! `fingerprint` pins W bit for bit, and `values` pin which samples an average uses. The other numbers are from `tests/bench/oracle.py`, on that W.

use glasslab::algorithms::settling::Status;
use glasslab::calls::{Answer, Call};
use glasslab::link::Link;
use glasslab::settings::attributes;
use glasslab::{finish, views};
use serde_json::Value;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::support::*;

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

#[wasm_bindgen_test(unsupported = test)]
fn stored_links_keep_their_meaning() {
    let corpus: Vec<Value> = serde_json::from_str(include_str!("reference/links.json")).unwrap();
    for entry in corpus {
        let link = Link::parse(entry["link"].as_str().unwrap()).unwrap();
        assert_eq!(Link::parse(&link.format().unwrap()).unwrap(), link);
        let view = views::find(&link.view).unwrap();
        let pairs = link.attributes_of(view);
        let pairs: Vec<(&str, &str)> = pairs.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        let parameters = attributes::to_input(view.parameters, &pairs).unwrap();
        let report = view.run(&parameters).unwrap();
        for (name, expected) in entry["values"].as_object().into_iter().flatten() {
            // Products in f32 may sum in any order.
            let tolerance = if entry["link"]
                .as_str()
                .is_some_and(|link| link.contains("norm-bound") || link.contains("universality"))
            {
                1e-6
            } else {
                1e-10
            };
            assert_close(value(&report, name), expected.as_f64().unwrap(), tolerance);
        }

        let answer = |call: &str| finish(Call::of_view(call, &parameters).unwrap().answer(&|_| ())).unwrap();
        for (key, expected) in entry.as_object().unwrap() {
            match key.as_str() {
                "fingerprint" => {
                    let Answer::Matrix(w) = answer("couplings") else { unreachable!() };
                    assert_eq!(fingerprint(&w).to_string(), expected.as_str().unwrap());
                }
                "freeEnergy" => {
                    let Answer::Solution(q, summary) = answer("solve") else { unreachable!() };
                    assert_close(summary.free_energy, expected.as_f64().unwrap(), 1e-10);
                    assert_all_close(&q[..4], &numbers(&entry["q"]), 1e-10);
                }
                "amp" => {
                    let Answer::Estimate(estimate) = answer("amp") else { unreachable!() };
                    assert_eq!(estimate.status, Status::Settled);
                    assert_all_close(&estimate.m[..4], &numbers(expected), 1e-5);
                }
                "exact" => {
                    let (Answer::Exact(exact), Answer::Sampled(run)) = (answer("exact"), answer("monteCarlo")) else {
                        unreachable!()
                    };
                    assert_all_close(&exact.m[..4], &numbers(expected), 1e-9);
                    numbers(expected)
                        .iter()
                        .enumerate()
                        .for_each(|(i, &m)| assert_close(run.m[i], m, 5.0 * run.m_error[i]));
                }
                _ => assert!(["link", "q", "values"].contains(&key.as_str())),
            }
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
