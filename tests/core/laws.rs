//! Couplings that are not Gaussian (Remark 1). `reference/theory.py` makes the known F again.

use glasslab::record::Word;
use glasslab::theory::claim::Regime;

use glasslab::{Disorder, Iteration, Law, Method, amp, exact, finish, solve};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::naive;
use crate::support::*;
use crate::views::assert_presentable;

#[wasm_bindgen_test(unsupported = test)]
fn each_law_has_its_own_moments() {
    let moments =
        [(Law::Rademacher, 1.0, 1.0), (Law::Uniform, 0.75f64.sqrt(), 1.8), (Law::Laplace, 0.5f64.sqrt(), 6.0)];
    for (law, size, fourth) in moments {
        // t s = 1, so these are the z themselves.
        let z = finish(model(&ring(100_000, 4), 8.0, 0.0).with_law(law).sample(Disorder::new(1, 0)).matrix())
            .unwrap()
            .values;
        let check = |expected: f64, term: &dyn Fn(usize) -> f64| {
            let mean = |of: &dyn Fn(f64) -> f64| (1..z.len()).map(|k| of(term(k))).sum::<f64>() / (z.len() - 1) as f64;
            assert_close(mean(&|x| x), expected, 4.0 * (mean(&|x| (x - expected).powi(2)) / z.len() as f64).sqrt());
        };
        check(0.0, &|k| z[k]);
        check(size, &|k| z[k].abs());
        check(1.0, &|k| z[k].powi(2));
        check(fourth, &|k| z[k].powi(4));
        check(0.0, &|k| z[k] * z[k - 1]);
        check(1.0, &|k| (z[k] * z[k - 1]).powi(2));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn every_engine_uses_the_same_couplings_under_each_law() {
    for (profile, law) in
        assorted(&mut dice(6), 8).iter().filter(|profile| profile.n() < 15).zip(Law::ALL.iter().copied().cycle())
    {
        let (model, disorder) = (model(profile, 0.5, 0.3).with_law(law), Disorder::new(4, 0));
        let (w, s) =
            (finish(model.sample(disorder).matrix()).unwrap(), naive::dense(&finish(profile.variances()).unwrap()));
        let expected: Vec<f64> =
            naive::amp(&s, &naive::dense(&w), 0.5, &vec![0.3; w.n], 4)[4].iter().map(|x| (x + 0.3).tanh()).collect();
        assert_all_close(
            &finish(amp(&model, disorder, Iteration::of(Method::Amp, 4), &|_| ())).unwrap().m,
            &expected,
            1e-5,
        );
        assert_all_close(
            &finish(exact(&model, disorder, &|_| ())).unwrap().m,
            &naive::gibbs(&w, &vec![0.3; w.n]).1,
            1e-12,
        );
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn no_other_law_is_called_proven() {
    assert_eq!(finish(solve(&model(&ring(50, 4), 0.3, 0.5).with_law(Law::Uniform))).unwrap().1.regime, Regime::Stable);
    let on_a_model = ["fixed-point", "free-energy", "amp", "amp-vs-truth", "phase-diagram"]
        .map(|view| (view, json!({ "law": "laplace" })));
    let averages = ["amp-error", "free-energy-gap", "guerra", "cavity"]
        .map(|view| (view, json!({ "law": "laplace", "samples": 6 })));
    for (view, parameters) in on_a_model.into_iter().chain(averages) {
        let report = report(view, parameters);
        assert_presentable(&report);
        assert!(["stable", "sparse"].contains(&word(&report, "regime")), "{view}");
        let mut drawn =
            report.figures.iter().flat_map(|figure| &figure.series).filter(|series| !series.points.is_empty());
        assert!(
            !drawn.any(|series| series.label.starts_with("prove") || series.label.starts_with("Theorem")),
            "{view}"
        );
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_direct_gap_is_unbiased_under_another_law() {
    // Five spins have 2^10 sign patterns, so the mean over Rademacher couplings is a finite sum.
    let log_z = |signs: usize| {
        let mut bit = 0..;
        let w = matrix(5, |_, _| 0.15f64.sqrt() * if signs >> bit.next().unwrap() & 1 == 0 { 1.0 } else { -1.0 });
        naive::gibbs(&w, &[0.5; 5]).0
    };
    let gap = 0.954_909_535 - (0..1024).map(log_z).sum::<f64>() / 1024.0 / 5.0;
    let report = report("free-energy-gap", json!({ "law": "rademacher", "n": 40, "samples": 30 }));
    assert_close(value(&report, "skDirect4"), gap, 3.0 * value(&report, "skDirect4Error"));
}
