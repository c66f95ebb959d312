//! Parisi's formula. `reference/parisi.py` makes `parisi.json` and the band's values again.

use std::cell::RefCell;

use glasslab::numeric::statistics::mean;
use glasslab::theory::parisi::{Goal, Parisi, parisi};
use glasslab::theory::stability::threshold;
use glasslab::{Disorder, Profile, Shape, exact, finish};
use serde_json::{Value, json};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::support::*;

/// So many that the missing diagonal moves no free energy by more than 3e-7.
const MANY: usize = 10_000_000;

fn solve(profile: &Profile, t: f64, h: f64, goal: Goal) -> Parisi {
    finish(parisi(&model(profile, t, h), goal, &|_| ())).unwrap_or_else(|error| panic!("t = {t}, h = {h}: {error}"))
}

fn ladder(answer: &Parisi) -> Vec<f64> {
    answer.ladder.iter().map(|rung| rung.free_energy).collect()
}

fn blocks(weights: &[f64], variances: &[Vec<f64>]) -> Profile {
    let sizes: Vec<usize> = weights.iter().map(|weight| (weight * MANY as f64).round() as usize).collect();
    Profile::blocks(&sizes, variances).unwrap()
}

#[track_caller]
fn assert_is_a_ladder(answer: &Parisi) {
    let is_rising = |values: &[f64]| values.windows(2).all(|pair| pair[0] < pair[1]);
    let falls: Vec<f64> = ladder(answer).iter().map(|value| -value).collect();
    assert!(is_rising(&falls) && -answer.reading.free_energy >= falls[falls.len() - 1], "{answer:?}");
    for (k, stairs) in answer.stairs.iter().enumerate() {
        assert_eq!((stairs.x.len(), stairs.overlaps.len()), (k, k + 1));
        assert!(is_rising(&[&[0.0], &stairs.x[..], &[1.0]].concat()), "{stairs:?}");
        assert!(is_rising(&stairs.overlaps) && stairs.overlaps[0] >= 0.0 && stairs.overlaps[k] <= 1.0, "{stairs:?}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn every_rung_and_the_limit_match_the_reference() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("reference/parisi.json")).unwrap();
    for case in cases {
        let weights = numbers(&case["weights"]);
        let variances: Vec<Vec<f64>> = case["variances"].as_array().unwrap().iter().map(numbers).collect();
        let profile = blocks(&weights, &variances);
        let [t, h, limit] = ["t", "h", "freeEnergy"].map(|name| case[name].as_f64().unwrap());
        let expected = numbers(&case["ladder"]);
        let steps = expected.len() - 1;

        let found = solve(&profile, t, h, Goal::Steps(steps));
        assert_is_a_ladder(&found);
        // Past twelve blocks the sites are grouped, and the error must own up to it.
        let is_grouped = weights.len() > 12;
        assert_all_close(&ladder(&found), &expected, 5e-7 + if is_grouped { found.error } else { 0.0 });
        assert!(found.error < if is_grouped { 2e-6 } else { 1e-9 }, "{}", found.error);
        let [lowest, highest] = ["smallestOverlap", "largestOverlap"].map(|name| numbers(&case[name]));
        let over_sites = |levels: &[f64]| levels.iter().zip(&weights).map(|(level, weight)| level * weight).sum();
        assert_close(found.last_stairs().overlaps[0], over_sites(&lowest), 2e-3);
        assert_close(found.last_stairs().overlaps[steps], over_sites(&highest), 2e-3);
        for (block, stairs) in found.blocks.iter().enumerate() {
            assert_close(stairs.overlaps[steps], highest[block], 2e-3);
        }
        if h == 0.0 {
            let slope = case["slopeInT"].as_f64().unwrap();
            assert_close(found.reading.entropy, expected[steps] - 2.0 * t * slope, 2.0 * t * 1e-6);
        }

        // A shorter ladder does not give the reference its limit.
        if steps >= 6 {
            let found = solve(&profile, t, h, Goal::Limit);
            assert_close(found.reading.free_energy, limit, 6e-7);
            assert!(found.error < 1.1e-6);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_opening_band_matches_the_reference() {
    let band = Profile::band(1000, 150, Shape::Triangle, false).unwrap();
    for (t, gain) in [(4.0, 6.06e-4), (9.0, 1.0765e-2)] {
        let found = solve(&band, t, 0.5, Goal::Steps(3));
        assert_eq!(found.ladder[0].free_energy, solved(&band, t, 0.5).1.free_energy);
        assert_close(found.ladder[0].free_energy - found.reading.free_energy, gain, 3e-6);
        assert!(found.error < 2e-6);
    }
}

/// The wider one is averaged over cells first. The narrower differs from it by the order of 1/w.
#[wasm_bindgen_test(unsupported = test)]
fn a_very_wide_band_agrees_with_a_wide_one() {
    let gain = |half_width: usize| {
        let found = solve(&band(3 * half_width + 1, half_width), 9.0, 0.5, Goal::Steps(1));
        (found.ladder[0].free_energy - found.reading.free_energy, found.error)
    };
    let [(wide, _), (wider, error)] = [8000, 20_000].map(gain);
    assert_close(wider, wide, error);
    assert!(error < 5e-6);
}

/// Parts that are not coupled are SK models, whose free energies add up. Each wants its own exponents, which is the
/// hardest case for a shared staircase, and forty of them have to be grouped.
#[wasm_bindgen_test(unsupported = test)]
fn the_error_covers_the_truth_for_uncoupled_parts() {
    let sk = Profile::sk(MANY).unwrap();
    for (couplings, h) in [
        (vec![0.5, 1.3, 20.0], 0.0),
        (vec![9.7, 7.0], 1.5),
        (vec![2.0, 2.1, 25.0, 4.0], 0.5),
        ((0..40).map(|a| 1.0 + 0.1 * a as f64).collect(), 0.2),
    ] {
        let count = couplings.len();
        let row = |a: usize| (0..count).map(|b| if a == b { couplings[a] * count as f64 } else { 0.0 }).collect();
        let profile = Profile::blocks(&vec![MANY / count; count], &(0..count).map(row).collect::<Vec<_>>()).unwrap();
        let parts = couplings.iter().map(|&t| {
            let size = (MANY / count) as f64;
            solve(&sk, t * (1.0 - 1.0 / size) / (1.0 - 1.0 / MANY as f64), h, Goal::Limit).reading.free_energy
        });
        let truth = parts.sum::<f64>() / count as f64;
        for goal in [Goal::Limit, Goal::Sketch(3)] {
            let found = solve(&profile, 1.0, h, goal);
            assert_close(found.reading.free_energy, truth, found.error);
            assert!(found.error < if goal == Goal::Limit { 1e-5 } else { 1e-3 }, "{}", found.error);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn every_kind_of_profile_converges_and_is_continuous_at_the_threshold() {
    let mut dice = dice(17);
    for h in [0.0, 1e-7, -0.5, 3.0, 10.0] {
        for profile in assorted(&mut dice, 24) {
            let Some(threshold) = finish(threshold(&model(&profile, 1.0, h), 25.0)).unwrap() else {
                assert_eq!(solve(&profile, 25.0, h, Goal::Limit).ladder.len(), 1);
                continue;
            };
            let below = solve(&profile, 0.99 * threshold, h, Goal::Limit);
            assert_eq!(ladder(&below), [solved(&profile, 0.99 * threshold, h).1.free_energy]);
            for excess in [1e-3, 0.02] {
                let near = solve(&profile, (threshold * (1.0 + excess)).min(25.0), h, Goal::Limit);
                assert_is_a_ladder(&near);
                // The transition is of third order or higher.
                assert!(near.ladder[0].free_energy - near.reading.free_energy <= excess.powi(3));
            }
            let far = solve(&profile, threshold + (25.0 - threshold) * dice.uniform(), h, Goal::Sketch(4));
            assert_is_a_ladder(&far);
            assert!(far.ladder.len() > 1);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn steps_keep_the_entropy_of_sk_positive() {
    let sk = Profile::sk(MANY).unwrap();
    for (t, h) in [(0.5, 1.0), (3.0, 0.0), (12.0, -1.0), (25.0, 0.0)] {
        // T and H are 1 / sqrt(t) and h / sqrt(t), and the entropy is the slope of T F in T.
        let at = |warming: f64| solve(&sk, t / (warming * warming), h / warming, Goal::Steps(6));
        let [colder, here, warmer] = [1.0, 1.001, 1.002].map(at);
        for (k, rung) in here.ladder.iter().enumerate() {
            let slope = (1.002 * warmer.ladder[k].free_energy - colder.ladder[k].free_energy) / 0.002;
            assert_close(rung.entropy, slope, 1e-5);
        }
        assert!(solve(&sk, t, h, Goal::Limit).reading.entropy > 0.0);
    }
    assert!(solve(&sk, 25.0, 0.0, Goal::Steps(0)).reading.entropy < -0.03);
}

/// Guerra's bound holds at every n, for the model with s_ij = 1/n.
#[wasm_bindgen_test(unsupported = test)]
fn exact_averages_lie_below_the_limit_and_rise_towards_it() {
    let limit = solve(&Profile::sk(MANY).unwrap(), 9.0, 0.3, Goal::Limit).reading.free_energy;
    let average = |n: usize| {
        let model = model(&Profile::sk(n).unwrap(), 9.0, 0.3);
        let log_z = |k: u64| finish(exact(&model, Disorder::new(1, k), &|_| ())).unwrap().log_z / n as f64;
        mean(&(0..300).map(log_z).collect::<Vec<_>>())
    };
    let [small, large] = [6, 14].map(average);
    assert!(small.value + 3.0 * small.error < large.value && large.value + 3.0 * large.error < limit);
}

#[wasm_bindgen_test(unsupported = test)]
fn only_a_theorem_makes_it_proved() {
    let two = |a: f64, b: f64, c: f64| json!({ "kind": "blocks", "sizes": [50, 50], "variances": [[a, b], [b, c]] });
    let ring = json!({ "kind": "band", "n": 100, "halfWidth": 20, "ring": true });
    for (profile, t, law, standing) in [
        (json!({ "kind": "sk", "n": 100 }), 4.0, "gaussian", "theorem"),
        (json!({ "kind": "sk", "n": 100 }), 4.0, "laplace", "prediction"),
        (json!({ "kind": "sk", "n": 4 }), 4.0, "gaussian", "sparse"),
        (two(2.0, 0.5, 1.0), 4.0, "gaussian", "theorem"),
        (two(1.0, 2.0, 4.0), 4.0, "gaussian", "theorem"),
        (two(1.0, 2.0001, 4.0), 4.0, "gaussian", "prediction"),
        (two(0.0, 2.0, 0.0), 4.0, "gaussian", "prediction"),
        (two(0.0, 2.0, 0.0), 0.5, "gaussian", "paper"),
        (ring.clone(), 0.9, "gaussian", "prediction"),
        (ring, 4.0, "gaussian", "prediction"),
        (json!({ "kind": "regular", "n": 100, "degree": 3 }), 4.0, "gaussian", "sparse"),
    ] {
        let model = json!({ "profile": profile, "t": t, "h": 0.3, "law": law });
        let record = call("parisi", model, json!({ "steps": 1 })).unwrap();
        assert_eq!(word_in(&record, "standing"), standing, "{profile}");
        let is_proved = ["theorem", "paper"].contains(&standing);
        assert_eq!(record.get("proved"), Some(&glasslab::record::Datum::Flag(is_proved)));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_call_gives_only_the_steps_that_exist() {
    for (t, steps, found) in [(0.6, 3, 0), (1.000001, 3, 0), (4.0, 0, 0), (4.0, 3, 3), (4.0, 12, 12)] {
        let model = json!({ "profile": { "kind": "sk", "n": MANY }, "t": t, "h": 0 });
        let record = call("parisi", model, json!({ "steps": steps })).unwrap();
        let lengths = ["ladder", "x", "overlaps"].map(|name| numbers_in(&record, name).len());
        assert_eq!(lengths, [found + 1, found, found + 1]);
        assert_eq!(number_in(&record, "freeEnergy"), numbers_in(&record, "ladder")[found]);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn what_the_formula_does_not_cover_is_refused_by_name() {
    let sk = json!({ "profile": { "kind": "sk", "n": 10 }, "t": 4, "h": 0 });
    let fixed = json!({ "couplings": { "n": 2, "rows": [0], "cols": [1], "values": [1] }, "t": 4, "h": 0 });
    let strong = json!({ "profile": { "kind": "blocks", "sizes": [100], "variances": [[1e6]] }, "t": 4, "h": 0 });
    assert_refused(call("parisi", fixed, json!({})), "couplings", "are fixed");
    assert_refused(call("parisi", sk.clone(), json!({ "fields": "x" })), "fields", "differ from site to site");
    assert_refused(call("parisi", sk.clone(), json!({ "steps": 13 })), "steps", "from 0 to 12");
    assert_refused(call("parisi", strong, json!({})), "t", "largest row sum");
    let with_field = json!({ "profile": { "kind": "sk", "n": 10 }, "t": 4, "h": 0.5 });
    assert_eq!(call("parisi", sk, json!({ "fields": "0.5" })), call("parisi", with_field, json!({})));
}

#[wasm_bindgen_test(unsupported = test)]
fn progress_only_rises() {
    let heard = RefCell::new(Vec::new());
    finish(parisi(&model(&band(200, 30), 9.0, 0.5), Goal::Limit, &|done| heard.borrow_mut().push(done))).unwrap();
    let heard = heard.into_inner();
    assert!(heard.len() > 5 && heard.is_sorted() && heard[heard.len() - 1] <= 1.0, "{heard:?}");
}
