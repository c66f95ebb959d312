//! The exact engines against a plain sum over states, and against each other.

use glasslab::truth::exact::{Engine, Exact, Plan, Want};
use glasslab::{Disorder, Matrix, Model, Profile, finish};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::naive;
use crate::support::*;

const DISORDER: fn() -> Disorder = || Disorder::new(3, 0);

fn plan(profile: &Profile) -> Plan {
    finish(Plan::new(profile)).unwrap()
}

fn solve(plan: &Plan, model: &Model, fields: &[f64], want: Want) -> Exact {
    finish(plan.solve(&finish(plan.couplings(model.sample(DISORDER()))).unwrap(), fields, want, &|_| ()))
}

#[track_caller]
fn assert_engines_are_right(model: &Model, fields: &[f64], tolerance: f64) {
    let w = finish(model.sample(DISORDER()).matrix()).unwrap();
    let (log_z, m, pairs) = naive::gibbs(&w, fields);
    for engine in [Engine::Enumeration, Engine::Transfer] {
        let plan = plan(model.profile()).forcing(engine);
        let [alone, with_m, all] =
            [Want::LogZ, Want::Magnetisations, Want::Pairs].map(|want| solve(&plan, model, fields, want));
        assert_all_close(&[alone.log_z, with_m.log_z, all.log_z], &[log_z; 3], tolerance * log_z.abs());
        assert_all_close(&[with_m.m, all.m].concat(), &m.repeat(2), tolerance);
        assert_all_close(
            &w.entries().map(|(i, j, _)| all.pairs[plan.slot(i, j)]).collect::<Vec<_>>(),
            &pairs,
            tolerance,
        );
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
        let [a, b] = [Engine::Enumeration, Engine::Transfer]
            .map(|engine| solve(&plan(&profile).forcing(engine), &model, &fields, Want::Magnetisations));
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
    let choices = |profile: &Profile| plan(profile).choices().collect::<Vec<_>>();
    let as_matrix = |profile: Profile, rename: &dyn Fn(usize) -> usize| {
        let pairs = finish(profile.variances()).unwrap();
        finish(Profile::matrix(
            Matrix::from_entries(pairs.n, pairs.entries().map(|(i, j, s)| (rename(i), rename(j), s))),
            false,
        ))
        .unwrap()
    };
    assert_eq!(choices(&ring(300, 8)), [(16, Engine::Transfer)]);
    assert_eq!(choices(&as_matrix(ring(301, 8), &|i| i)), [(16, Engine::Transfer)]);
    assert_eq!(choices(&as_matrix(band(500, 16), &|i| (i * 137 + 61) % 500)), [(16, Engine::Transfer)]);
    assert_eq!(choices(&Profile::sk(32).unwrap()), [(31, Engine::Enumeration)]);
    assert_eq!(choices(&band(17, 15)), [(15, Engine::Enumeration)]);
    let pieces = listed(120, |i, j| f64::from((i % 2 == 0 && j % 2 == 0 && j < 40) || (i % 2 == 1 && j == i + 2)));
    assert_eq!(choices(&pieces)[..2], [(19, Engine::Enumeration), (2, Engine::Transfer)]);
    assert_eq!(choices(&pieces).len(), 42);
}

#[wasm_bindgen_test(unsupported = test)]
fn what_is_out_of_reach_is_refused_with_its_width() {
    for (profile, words) in [
        (band(100, 17), "width 17"),
        (ring(100, 9), "width 18"),
        (band(10_000_000, 16), "width 16"),
        (Profile::sk(37).unwrap(), "width 36"),
        (Profile::sk(10_000_000).unwrap(), "width 9999999"),
        (Profile::lattice(3000, 1.0).unwrap(), "width 6000"),
        (Profile::regular(400, 6, 1).unwrap(), "400 connected sites have width"),
    ] {
        let Err(error) = finish(Plan::new(&profile)) else { panic!("{words} was accepted") };
        assert!(error.detail.contains(words) && error.detail.contains("Monte Carlo"), "{error}");
    }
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
