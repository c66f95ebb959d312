//! `solve` against its naive twin, and on the profiles that defeat the obvious methods.

use glasslab::theory::claim::Regime;
use glasslab::{Matrix, Profile, finish};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::naive;
use crate::support::*;

#[track_caller]
fn assert_agrees(profile: &Profile, t: f64, h: f64) {
    let (q, free_energy, stability) =
        naive::solve(&naive::dense(&finish(profile.variances()).unwrap()), t, &vec![h; profile.n()]);
    let (found, summary) = solved(profile, t, h);
    assert_all_close(&found, &q, 1e-10);
    assert_close(summary.free_energy, free_energy, 1e-10);
    assert_close(summary.stability, stability, 1e-5 * stability.max(1.0));
}

const CONDITIONS: [(f64, f64); 7] =
    [(0.0, 0.4), (0.6, 0.5), (0.5, 0.0), (3.3, 0.0), (25.0, 1e-6), (1.7, -2.0), (25.0, 10.0)];

#[wasm_bindgen_test(unsupported = test)]
fn every_kind_of_profile_agrees_with_the_twin() {
    let mut dice = dice(1);
    for (t, h) in CONDITIONS {
        assorted(&mut dice, 30).iter().for_each(|profile| assert_agrees(profile, t, h));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn stars_paths_and_disconnected_profiles_agree_with_the_twin() {
    let star = listed(100, |i, _| if i == 0 { 99f64.sqrt().recip() } else { 0.0 });
    let path = listed(40, |i, j| if j == i + 1 { 0.5 } else { 0.0 });
    let pieces = listed(30, |i, j| match (i, j) {
        (0, 1) => 2.5,
        (2..26, ..26) => 0.01,
        _ => 0.0,
    });
    for (t, h) in CONDITIONS {
        [&star, &path, &pieces].iter().for_each(|profile| assert_agrees(profile, t, h));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_critical_component_is_solved_beside_a_frozen_one() {
    // Two sites with t s = 1 at h = 0 have q = 0 exactly, where the residual is only 2 q^2.
    let profile = listed(4, |i, j| {
        [(0, 1, 1.0), (2, 3, 25.0)].iter().find(|pair| (pair.0, pair.1) == (i, j)).map_or(0.0, |pair| pair.2)
    });
    assert_all_close(&solved(&profile, 1.0, 0.0).0[..2], &[0.0, 0.0], 1e-10);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_small_component_cannot_hide_the_top_eigenvalue() {
    let n = 50_000;
    let cycle = (2..n).map(|i| (i, if i + 1 == n { 2 } else { i + 1 }, 0.5));
    let profile = finish(Profile::matrix(Matrix::from_entries(n, cycle.chain([(0, 1, 1.0002)])), false)).unwrap();
    assert_close(solved(&profile, 0.5, 0.0).1.stability, 0.5001, 1e-6);
}

#[wasm_bindgen_test(unsupported = test)]
fn merging_the_middle_of_a_band_changes_nothing() {
    for (n, w, shape) in [(3001, 2, SHAPES[0]), (2000, 3, SHAPES[3]), (4000, 100, SHAPES[1])] {
        let band = Profile::band(n, w, shape, false).unwrap();
        let plain = finish(Profile::matrix(finish(band.variances()).unwrap(), false)).unwrap();
        for (t, h) in [(0.6, 0.5), (0.9, 0.0), (1.002, 0.0), (1.0, 1e-3), (25.0, 0.3)] {
            let ((q, merged), (expected, whole)) = (solved(&band, t, h), solved(&plain, t, h));
            assert_all_close(&q, &expected, 1e-10);
            assert_close(merged.free_energy, whole.free_energy, 1e-10);
            assert_close(merged.stability, whole.stability, 1e-5 * whole.stability.max(1.0));
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn uncoupled_spins_are_free() {
    for (profile, t) in [(Profile::sk(1).unwrap(), 2.0), (listed(5, |_, _| 0.0), 25.0), (band(9, 2), 0.0)] {
        let (q, summary) = solved(&profile, t, 0.7);
        assert!(q.iter().all(|&q| q == 0.0));
        assert_close(summary.free_energy, (2.0 * 0.7f64.cosh()).ln(), 1e-14);
        assert_eq!((summary.stability, summary.finite_size), (0.0, 0.0));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn given_couplings_get_no_badge() {
    let given = finish(Profile::given(matrix(20, |_, _| 20f64.sqrt().recip()))).unwrap();
    let (summary, ensemble) = (solved(&given, 0.6, 0.5).1, solved(&Profile::sk(20).unwrap(), 0.6, 0.5).1);
    assert_eq!(summary.regime, Regime::Given);
    assert_close(summary.free_energy, ensemble.free_energy, 1e-12);
}

#[wasm_bindgen_test(unsupported = test)]
fn cells_leave_the_stability_of_a_long_wide_band_alone() {
    use glasslab::numeric::{lanczos::largest_eigenvalue, means::MeanTable};
    let mut dice = dice(8);
    for (shape, (t, h)) in SHAPES.into_iter().zip([(25.0, 0.0), (0.6, 0.5), (1.3, 0.0), (25.0, 3.0)]) {
        let w = 128 + dice.below(100);
        let profile = Profile::band(48 * w + dice.below(w), w, shape, false).unwrap();
        let ((q, summary), table, mut classes) =
            (solved(&profile, t, h), MeanTable::new(h), profile.classes(usize::MAX));
        let ones = classes.sizes.iter().map(|size| (size / q.len() as f64).sqrt()).collect();
        let mut whole = classes.sandwiched(|a| (t * table.at(q[a]).sech4).sqrt());
        let expected = glasslab::finish(largest_eigenvalue(&mut whole, ones, 1e-5, 1e-8));
        assert_close(summary.stability, expected, 1e-6 * expected.max(1.0));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_long_line_is_solved_as_its_shuffled_copy_is() {
    let n = 1009;
    let mut dice = dice(3);
    let uneven = |i: usize, j: usize| if j - i <= 3 && i % 400 > 3 { dice.uniform().powi(4) } else { 0.0 };
    let path = listed(n, |i, j| if j == i + 1 { 0.5 } else { 0.0 });
    assert_close(solved(&path, 1.0, 0.0).1.stability, (std::f64::consts::PI / (n + 1) as f64).cos(), 1e-7);
    let listed_ring = finish(Profile::matrix(finish(ring(n, 2).variances()).unwrap(), false)).unwrap();
    for line in [band(n, 4), listed_ring, listed(n, uneven)] {
        // Once its sites are out of order, nothing shows that it is a line.
        let moved = |site: usize| site * 389 % n;
        let entries = finish(line.variances()).unwrap();
        let entries = entries.entries().map(|(i, j, s)| (moved(i), moved(j), s));
        let shuffled = finish(Profile::matrix(Matrix::from_entries(n, entries), false)).unwrap();
        assert!(line.classes(usize::MAX).line.is_some() && shuffled.classes(usize::MAX).line.is_none());
        for (t, h) in [(1.0, 1e-6), (1.001, 0.0), (0.7, 0.4), (25.0, 0.0)] {
            let ((q, found), (expected, plain)) = (solved(&line, t, h), solved(&shuffled, t, h));
            assert_all_close(&q, &(0..n).map(|site| expected[moved(site)]).collect::<Vec<_>>(), 1e-10);
            assert_close(found.stability, plain.stability, 1e-6 * plain.stability.max(1.0));
            assert_eq!(found.regime, plain.regime);
        }
    }
}
