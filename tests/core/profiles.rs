//! Profiles against their definitions, written out entry by entry.

use glasslab::model::picture::Window;
use glasslab::{Disorder, Matrix, Profile, finish};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::naive::{self, Dense};
use crate::support::*;

fn dense(profile: &Profile) -> Dense {
    naive::dense(&finish(profile.variances()).unwrap())
}

#[track_caller]
fn assert_entries(profile: &Profile, entry: impl FnMut(usize, usize) -> f64) {
    assert_all_close(&dense(profile).concat(), &naive::dense(&matrix(profile.n(), entry)).concat(), 1e-15);
}

#[wasm_bindgen_test(unsupported = test)]
fn structured_profiles_match_their_definitions() {
    assert_entries(&Profile::sk(7).unwrap(), |_, _| 1.0 / 7.0);
    let table = [vec![1.0, 0.0], vec![0.0, 2.0]];
    assert_entries(&Profile::blocks(&[3, 4], &table).unwrap(), |i, j| {
        table[usize::from(i >= 3)][usize::from(j >= 3)] / 7.0
    });
    let weights: [fn(f64) -> f64; 4] = [|_| 1.0, |d| 6.0 - d, |d| (-3.0 * d / 5.0).exp(), |d| 1.0 / d];
    for (shape, weight) in SHAPES.into_iter().zip(weights) {
        let psi = |d: usize| {
            if d <= 5 { weight(d as f64) / (1..=5).map(|d| 2.0 * weight(d.into())).sum::<f64>() } else { 0.0 }
        };
        for n in [11, 12, 30] {
            assert_entries(&Profile::band(n, 5, shape, false).unwrap(), |i, j| psi(j - i));
            assert_entries(&Profile::band(n, 5, shape, true).unwrap(), |i, j| psi((j - i).min(n + i - j)));
        }
    }
    for (side, radius, degree) in [(3, 1.0, 4.0), (5, 1.5, 8.0), (6, 2.9, 24.0), (9, 13f64.sqrt(), 44.0)] {
        let apart = |a: usize, b: usize| a.abs_diff(b).min(side - a.abs_diff(b)) as f64;
        let is_close = |i: usize, j: usize| apart(i / side, j / side).hypot(apart(i % side, j % side)) <= radius + 1e-9;
        assert_entries(&Profile::lattice(side, radius).unwrap(), |i, j| f64::from(is_close(i, j)) / degree);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn regular_graphs_are_regular_at_every_degree() {
    for n in 2..=14 {
        for (degree, seed) in
            (1..n).filter(|degree| n * degree % 2 == 0).flat_map(|degree| (0..5).map(move |seed| (degree, seed)))
        {
            for row in dense(&Profile::regular(n, degree, seed).unwrap()) {
                assert_eq!(row.into_iter().filter(|&s| s > 0.0).collect::<Vec<_>>(), vec![1.0 / degree as f64; degree]);
            }
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn random_graphs_keep_every_pair_equally_often() {
    let mut counts = [[0.0; 9]; 9];
    for seed in 0..2000 {
        for (i, j, s) in finish(finish(Profile::random(9, 2.0, seed)).unwrap().variances()).unwrap().entries() {
            assert_eq!(s, 0.5);
            counts[i][j] += 1.0;
        }
    }
    // Binomial(2000, 1/4), within four standard deviations.
    (0..9).for_each(|i| counts[i][i + 1..].iter().for_each(|&count| assert_close(count, 500.0, 4.0 * 375f64.sqrt())));
    assert_eq!([0.0, 8.0].map(|degree| finish(Profile::random(9, degree, 1)).unwrap().pairs()), [0, 36]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_matrix_may_come_in_any_order_and_triangle() {
    let given = Matrix::from_entries(4, [(3, 2, 4.0), (0, 3, 0.0), (1, 0, 1.0), (1, 3, 2.0)]);
    let entry = |i, j| {
        given
            .entries()
            .find(|entry| (entry.0.min(entry.1), entry.0.max(entry.1)) == (i, j))
            .map_or(0.0, |entry| entry.2)
    };
    assert_entries(&finish(Profile::matrix(given.clone(), false)).unwrap(), entry);
    assert_entries(&finish(Profile::matrix(given.clone(), true)).unwrap(), |i, j| entry(i, j) / 6.0);
    assert_entries(&finish(Profile::matrix(matrix(3, |_, _| f64::MAX), true)).unwrap(), |_, _| 0.5);
}

#[wasm_bindgen_test(unsupported = test)]
fn assumptions_match_the_dense_matrix() {
    let mut dice = dice(1);
    for profile in [5, 40, 40, 90].into_iter().flat_map(|size| assorted(&mut dice, size)) {
        let (s, found, n) = (dense(&profile), profile.assumptions(), profile.n() as f64);
        let sums: Vec<f64> = s.iter().map(|row| row.iter().sum()).collect();
        let degrees: Vec<usize> = s.iter().map(|row| row.iter().filter(|&&s| s > 0.0).count()).collect();
        assert_close(found.row_sum, sums.iter().copied().fold(0.0, f64::max), 1e-13);
        assert_eq!(found.largest_entry, s.concat().into_iter().fold(0.0, f64::max));
        assert_eq!(found.largest_degree, *degrees.iter().max().unwrap());
        assert_eq!(found.k, degrees.iter().sum::<usize>() as f64 / n);
        let effective_k = if found.row_sum > 0.0 { found.row_sum / found.largest_entry } else { 0.0 };
        assert_close(found.effective_k, effective_k, 1e-10);
        assert_eq!(found.k_at_least_log_n, effective_k >= n.ln());
        assert_eq!(found.doubly_stochastic, sums.iter().all(|sum| (sum - 1.0).abs() < 1e-12));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn pictures_are_block_means() {
    let mut dice = dice(2);
    for profile in [20, 150, 150, 150].into_iter().flat_map(|size| assorted(&mut dice, size)).collect::<Vec<_>>() {
        let n = profile.n();
        let window = Window::fitted(n, dice.below(n), dice.below(n), 1 + dice.below(n + n / 4), 1 + dice.below(12));
        let means = |matrix: Dense| {
            let rows = matrix[window.row..][..window.span].chunks(window.cell);
            let cells = |rows: &[Vec<f64>]| {
                let parts = rows.iter().map(|row| row[window.column..][..window.span].chunks(window.cell));
                let cell =
                    |k: usize| parts.clone().flat_map(|mut part| part.nth(k).unwrap()).copied().collect::<Vec<f64>>();
                (0..window.cells())
                    .map(cell)
                    .map(|cell| cell.iter().sum::<f64>() / cell.len() as f64)
                    .collect::<Vec<f64>>()
            };
            rows.flat_map(cells).collect::<Vec<f64>>()
        };
        assert_all_close(&finish(window.of_variances(&profile)).unwrap(), &means(dense(&profile)), 1e-14);
        let (model, disorder) = (model(&profile, 2.0, 0.0), Disorder::new(9, 0));
        let w = naive::dense(&finish(model.sample(disorder).matrix()).unwrap());
        assert_all_close(&finish(window.of_couplings(model.sample(disorder))).unwrap(), &means(w), 1e-14);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_long_list_keeps_every_entry_but_its_zeros_in_any_order() {
    let (mut dice, n) = (dice(11), 9000);
    let mut entries = Vec::new();
    for i in 0..n {
        // Zeros come only early, so that later rows move up without having any.
        let pairs = (i + 1..n).step_by(97).take(dice.below(if i % 500 == 0 { 90 } else { 25 }));
        entries.extend(pairs.map(|j| (i, j, dice.below(4) as f64 + f64::from(i > 3000))));
    }
    let kept = glasslab::Matrix::from_entries(n, entries.iter().copied().filter(|entry| entry.2 != 0.0));
    for _sorted_then_shuffled in 0..2 {
        let profile = finish(Profile::matrix(glasslab::Matrix::from_entries(n, entries.clone()), false)).unwrap();
        assert_eq!(fingerprint(&finish(profile.variances()).unwrap()), fingerprint(&kept));
        for k in 1..entries.len() {
            entries[k] = (entries[k].1, entries[k].0, entries[k].2);
            entries.swap(k, dice.below(k));
        }
    }
}
