//! The exact engines against a plain sum over states, and against each other.

use glasslab::truth::exact::{Engine, Exact, Plan, Want};
use glasslab::{Disorder, Matrix, Model, Profile, finish};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::graphs::*;
use crate::naive;
use crate::support::*;

const DISORDER: fn() -> Disorder = || Disorder::new(3, 0);

fn plan(profile: &Profile) -> Plan {
    finish(Plan::new(profile)).unwrap()
}

const ENGINES: [Engine; 2] = [Engine::Enumeration, Engine::Elimination];

fn forced(profile: &Profile, engine: Engine) -> Plan {
    finish(Plan::forcing(profile, engine)).unwrap()
}

fn solve(plan: &Plan, model: &Model, fields: &[f64], want: Want) -> Exact {
    finish(plan.solve(&finish(plan.couplings(model.sample(DISORDER()))).unwrap(), fields, want, &|_| ()))
}

#[track_caller]
fn assert_engines_are_right(model: &Model, fields: &[f64], tolerance: f64) {
    let w = finish(model.sample(DISORDER()).matrix()).unwrap();
    let (log_z, m, pairs) = naive::gibbs(&w, fields);
    for engine in ENGINES {
        let plan = forced(model.profile(), engine);
        let [alone, with_m, all] =
            [Want::LogZ, Want::Magnetisations, Want::Pairs].map(|want| solve(&plan, model, fields, want));
        assert_all_close(&[alone.log_z, with_m.log_z, all.log_z], &[log_z; 3], tolerance * log_z.abs());
        assert_all_close(&[with_m.m, all.m].concat(), &m.repeat(2), tolerance);
        assert_all_close(
            &w.entries().map(|(i, j, _)| all.pairs[plan.slot(i, j)]).collect::<Vec<_>>(),
            &pairs,
            tolerance,
        );
        let ground = solve(&plan, model, fields, Want::GroundState);
        let lowest = naive::ground_energy(&w, fields);
        assert!(ground.m.iter().all(|spin| spin.abs() == 1.0));
        assert_all_close(&[naive::energy(&w, fields, &ground.m), -ground.log_z], &[lowest; 2], 1e-13 * lowest.abs());
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn both_engines_match_the_plain_sum() {
    let mut dice = dice(1);
    for (t, h) in [(0.6, 0.5), (0.0, -1.0), (3.0, 0.0), (25.0, 10.0), (25.0, 0.1)] {
        let small = assorted(&mut dice, 9).into_iter().filter(|profile| profile.n() < 15);
        for profile in small.chain([band(12, 4), Profile::sk(1).unwrap(), Profile::sk(2).unwrap()]) {
            let fields: Vec<f64> = (0..profile.n()).map(|_| h + dice.uniform() - 0.5).collect();
            assert_engines_are_right(&model(&profile, t, h), &fields, 1e-12);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn no_coupling_or_field_is_too_strong() {
    let mut dice = dice(2);
    for size in [30.0, 300.0, 1e5] {
        // Whole multiples make ties between ground states, which underflow would break.
        let w = matrix(12, |i, j| if j - i <= 5 { size * (dice.below(5) as f64 - 2.0) } else { 0.0 });
        let fields: Vec<f64> = (0..12).map(|_| size * (dice.below(3) as f64 - 1.0) + 0.25).collect();
        assert_engines_are_right(&model(&finish(Profile::given(w)).unwrap(), 1.0, 0.0), &fields, 1e-8);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_engines_agree_beyond_the_plain_sum() {
    for (profile, t, h) in [(band(25, 16), 25.0, 10.0), (ring(23, 7), 25.0, 0.1), (band(27, 9), 0.6, 0.5)] {
        let (model, fields) = (model(&profile, t, h), vec![h; profile.n()]);
        let [a, b] = ENGINES.map(|engine| solve(&forced(&profile, engine), &model, &fields, Want::Magnetisations));
        assert_close(a.log_z, b.log_z, 1e-11);
        assert_all_close(&a.m, &b.m, 1e-12);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn checkpoints_give_the_derivatives_of_log_z() {
    // Large enough that the forward tables are not all kept, with and without pairs.
    let model = model(&band(4001, 14), 2.0, 0.3);
    let (plan, fields) = (plan(model.profile()), vec![0.3; 4001]);
    let [found, with_pairs] = [Want::Magnetisations, Want::Pairs].map(|want| solve(&plan, &model, &fields, want));
    assert_all_close(&found.m, &with_pairs.m, 1e-12);
    let direction: Vec<f64> = (0..4001).map(|i| f64::from(i).sin()).collect();
    let moved =
        |by: f64| solve(&plan, &model, &direction.iter().map(|d| 0.3 + by * d).collect::<Vec<_>>(), Want::LogZ).log_z;
    assert_close((moved(1e-5) - moved(-1e-5)) / 2e-5, found.m.iter().zip(&direction).map(|(m, d)| m * d).sum(), 1e-6);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_long_chain_has_its_closed_form() {
    let model = model(&band(200_000, 1), 25.0, 0.0);
    let bonds = finish(model.sample(DISORDER()).matrix()).unwrap().values;
    let expected: f64 = bonds.chunks(500).map(|bonds| bonds.iter().map(|w| (2.0 * w.cosh()).ln()).sum::<f64>()).sum();
    let found = finish(glasslab::exact(&model, DISORDER(), &|_| ())).unwrap();
    assert_close(found.log_z, expected + 2f64.ln(), 1e-8);
    assert!(found.m.iter().all(|m| m.abs() < 1e-12));
}

#[wasm_bindgen_test(unsupported = test)]
fn the_plan_finds_narrow_orders_and_the_cheaper_engine() {
    let mut dice = dice(4);
    let mut width = |pairs: Matrix| plan(&given(shuffled(&pairs, &mut dice))).width();
    let pairs = |profile: Profile| finish(profile.variances()).unwrap();
    assert_eq!(plan(&ring(300, 8)).width(), 16);
    assert_eq!(width(pairs(ring(301, 8))), 16);
    assert_eq!(width(pairs(band(500, 16))), 16);
    assert_eq!(width(grid(20, 20)), 20);
    assert!(width(grid(7, 300)) <= 8);
    assert!(width(chimera(4)) <= 18);
    assert_eq!(width(Matrix::from_entries(127, (1..127).map(|site| (site, (site - 1) / 2, 1.0)))), 1);
    let wheel = (1..5000).flat_map(|site| [(0, site, 1.0), (site, site % 4999 + 1, 1.0)]);
    assert_eq!(width(Matrix::from_entries(5000, wheel)), 3);

    let enumerated = |profile: &Profile| plan(profile).enumerated().collect::<Vec<_>>();
    assert_eq!(enumerated(&Profile::sk(32).unwrap()), [32]);
    assert_eq!(enumerated(&band(17, 15)), [17]);
    let pieces = listed(120, |i, j| f64::from((i % 2 == 0 && j % 2 == 0 && j < 40) || (i % 2 == 1 && j == i + 2)));
    assert_eq!(enumerated(&pieces), [20]);
}

#[wasm_bindgen_test(unsupported = test)]
fn what_is_out_of_reach_is_refused_with_its_width() {
    for (profile, words) in [
        (band(100, 25), "width 25"),
        (ring(100, 13), "width 26"),
        (band(10_000_000, 16), "width 16"),
        (band(4000, 24), "GB. Enumeration"),
        (Profile::sk(37).unwrap(), "width 36"),
        (Profile::sk(10_000_000).unwrap(), "width 9999999"),
        (Profile::lattice(3000, 1.0).unwrap(), "width 6000"),
        (Profile::regular(400, 6, 1).unwrap(), "400 connected sites have width"),
        (given(grid(100, 100)), "width 100"),
        (given(grid(400, 400)), "30000 of its sites have width"),
    ] {
        let Err(error) = finish(Plan::new(&profile)) else { panic!("{words} was accepted") };
        assert!(error.detail.contains(words) && error.detail.contains("Monte Carlo"), "{error}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn any_small_graph_matches_the_plain_sum() {
    let mut dice = dice(5);
    for round in 0..240 {
        let n = 3 + dice.below(10);
        let density = [0.1, 0.2, 0.35, 0.7][round % 4];
        let hubs = round / 4 % 3;
        let size = [0.7, 30.0, 800.0][round / 12 % 3];
        // Whole multiples make ties between ground states.
        let is_whole = round / 36 % 2 == 0;
        let mut value = |chance: f64| match dice.uniform() < chance {
            true if is_whole => size * (dice.below(5) as f64 - 2.0),
            true => size * dice.normal(),
            false => 0.0,
        };
        let w = matrix(n, |i, _| value(if i < hubs { 0.9 } else { density }));
        let fields: Vec<f64> = (0..n).map(|_| value([0.0, 0.5, 1.0][round % 3])).collect();
        let tolerance = if size < 1.0 { 1e-12 } else { 1e-10 };
        assert_engines_are_right(&model(&given(shuffled(&w, &mut dice)), 1.0, 0.0), &fields, tolerance);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn branching_trees_of_wide_tables_agree_with_enumeration() {
    let mut dice = dice(6);
    for size in [0.5, 3.0, 40.0, 800.0] {
        // Twelve spins, each coupled to some of a core of twelve, make many tables to merge.
        let w = matrix(24, |i, _| if i < 12 && dice.uniform() < 0.45 { size * dice.normal() } else { 0.0 });
        let model = model(&given(w.clone()), 1.0, 0.0);
        let fields: Vec<f64> = (0..24).map(|_| dice.normal()).collect();
        for want in [Want::Magnetisations, Want::Pairs, Want::GroundState] {
            let [a, b] = ENGINES.map(|engine| {
                let plan = forced(model.profile(), engine);
                let exact = solve(&plan, &model, &fields, want);
                let pairs = w.entries().filter_map(|(i, j, _)| exact.pairs.get(plan.slot(i, j)).copied());
                pairs.chain(exact.m.iter().copied()).chain([exact.log_z]).collect::<Vec<f64>>()
            });
            assert_all_close(&a, &b, 1e-9);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_hub_has_its_closed_form() {
    // Given the hub's spin, the others are independent.
    let star = Profile::blocks(&[1, 30_000], &[vec![0.0, 300.0], vec![300.0, 0.0]]).unwrap();
    let model = model(&star, 1.0, 0.01);
    let bonds = finish(model.sample(DISORDER()).matrix()).unwrap().values;
    let held = |spin: f64| 0.01 * spin + bonds.iter().map(|w| (0.01 + spin * w).cosh().ln()).sum::<f64>();
    let found = finish(glasslab::exact(&model, DISORDER(), &|_| ())).unwrap();
    let half_gap = (held(1.0) - held(-1.0)) / 2.0;
    assert_close(found.m[0], half_gap.tanh(), 1e-10);
    assert_close(found.log_z, held(-1.0) + half_gap + half_gap.cosh().ln() + 30_001.0 * 2f64.ln(), 1e-9);
}

#[wasm_bindgen_test(unsupported = test)]
fn little_room_changes_no_bit() {
    for (profile, t) in [(Profile::regular(60, 3, 2).unwrap(), 1.0), (band(300, 5), 25.0)] {
        let model = model(&profile, t, 0.0);
        let fields = vec![0.2; profile.n()];
        for want in [Want::Magnetisations, Want::Pairs, Want::GroundState] {
            let roomy = solve(&plan(&profile), &model, &fields, want);
            for room in [1, 100, 3000] {
                let tight = solve(&plan(&profile).with_room(room), &model, &fields, want);
                assert_eq!((tight.log_z, &tight.m, &tight.pairs), (roomy.log_z, &roomy.m, &roomy.pairs));
            }
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn correlations_come_in_the_order_of_the_couplings() {
    let model = serde_json::json!({ "profile": { "kind": "regular", "n": 12, "degree": 3 }, "t": 1.5, "h": 0.2 });
    let w = finish(crate::support::model(&Profile::regular(12, 3, 1).unwrap(), 1.5, 0.2).sample(DISORDER()).matrix());
    let found = call("exact", model.clone(), serde_json::json!({ "seed": 3, "pairs": true })).unwrap();
    assert_all_close(numbers_in(&found, "correlations"), &naive::gibbs(&w.unwrap(), &[0.2; 12]).2, 1e-12);
    let without = call("exact", model, serde_json::json!({})).unwrap();
    assert_eq!(without.get("correlations"), Some(&glasslab::record::Datum::Absent));
}

#[wasm_bindgen_test(unsupported = test)]
fn a_spin_follows_from_the_system_without_it() {
    // m_i = <sinh(y)> / <cosh(y)> in the system without i, where y is the field on i.
    let w = finish(model(&band(12, 4), 0.6, 0.5).sample(DISORDER()).matrix()).unwrap();
    let exact = |w: &Matrix, fields: Vec<f64>| {
        let model = model(&finish(Profile::given(w.clone())).unwrap(), 1.0, 0.5).with_fields(&fields).unwrap();
        finish(glasslab::exact(&model, DISORDER(), &|_| ())).unwrap()
    };
    let (without, row) =
        (Matrix::from_entries(12, w.entries().filter(|&(i, j, _)| i != 5 && j != 5)), &naive::dense(&w)[5]);
    let held = |spin: f64| 0.5 * spin + exact(&without, row.iter().map(|w| spin * w).collect()).log_z;
    assert_close(exact(&w, vec![0.0; 12]).m[5], ((held(1.0) - held(-1.0)) / 2.0).tanh(), 1e-12);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_large_random_graph_is_refused_before_it_is_drawn() {
    for (kind, degree) in [("regular", 3.0), ("random", 1.5)] {
        let model =
            serde_json::json!({ "profile": { "kind": kind, "n": 10_000, "degree": degree }, "t": 0.5, "h": 0.3 });
        let error = glasslab::calls::find("exact")
            .unwrap()
            .prepare(&input(&model), &input(&serde_json::json!({})))
            .err()
            .unwrap();
        assert!(error.to_string().contains("out of reach"), "{error}");
    }
    // Drawing them agrees, by a wide margin.
    for profile in [Profile::regular(10_000, 3, 1), finish(Profile::random(10_000, 1.5, 1))] {
        let error = finish(Plan::new(&profile.unwrap())).err().unwrap().to_string();
        let width: usize = error.split("have width ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
        assert!(width > 100, "{error}");
    }
}
