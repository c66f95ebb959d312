//! Each SIMD kernel against a naive twin, on seeded random sizes.

use std::f64::consts::FRAC_PI_4;

use glasslab::model::couplings::Couplings;
use glasslab::numeric::convolution::Convolution;
use glasslab::numeric::kernels::{elementary, padded, precise, variates};
use glasslab::numeric::random::Key;
use glasslab::theory::mean_field::MeanField;
use glasslab::theory::state_evolution::StateEvolution;
use glasslab::{Disorder, finish};
use wasm_bindgen_test::wasm_bindgen_test;
use wide::{f32x8, f32x16, f64x4, u32x16};

use crate::naive;
use crate::support::*;

#[wasm_bindgen_test(unsupported = test)]
fn elementary_functions_match_the_standard_library() {
    let mut dice = dice(1);
    let mut check = |range: fn(f64) -> f64, fast: fn(f32x8) -> f32x8, slow: fn(f64) -> f64| {
        for _ in 0..2000 {
            let x: [f32; 8] = std::array::from_fn(|_| range(2.0 * dice.uniform() - 1.0) as f32);
            for (x, y) in x.into_iter().zip(fast(x.into()).to_array()) {
                assert_close(y.into(), slow(x.into()), 3e-7 * slow(x.into()).abs());
            }
        }
    };
    check(|u| 12.0 * u, elementary::tanh, f64::tanh);
    check(|u| u.signum() * (100.0 * u.abs() - 60.0).exp(), elementary::tanh, f64::tanh);
    check(|u| 80.0 * u, elementary::exp, f64::exp);
    check(|u| (25.0 * u).exp(), elementary::ln, f64::ln);
    check(|u| FRAC_PI_4 * u, |x| elementary::sin_cos(x).0, f64::sin);
    check(|u| FRAC_PI_4 * u, |x| elementary::sin_cos(x).1, f64::cos);
    assert_eq!(elementary::tanh(f32x8::ZERO), f32x8::ZERO);
    for _ in 0..4000 {
        let x = (dice.normal() * (8.0 * dice.uniform() - 4.0).exp()) as f32;
        let mut found = [f32x8::splat(x)];
        elementary::tanh_of_each(&mut found);
        assert_close(found[0].to_array()[5].into(), f64::from(x).tanh(), 2e-7);
    }
    for _ in 0..4000 {
        let (x, z) = (700.0 * dice.uniform().powi(4), (2.0 * dice.uniform() - 1.0) / 3.0);
        assert_close(precise::decay(f64x4::splat(x)).to_array()[3] / (-x).exp(), 1.0, 5e-16);
        assert_close(precise::small_atanh(f64x4::splat(z)).to_array()[1] / z.atanh(), 1.0, 5e-16);
    }
}

fn threefry(key: [u32; 2], counter: [u32; 2]) -> [u32; 2] {
    variates::threefry(key, counter.map(u32x16::splat)).map(|word| word.to_array()[7])
}

#[wasm_bindgen_test(unsupported = test)]
fn threefry_gives_the_known_answers_of_random123() {
    assert_eq!(threefry([0, 0], [0, 0]), [0x9d1c_5ec6, 0x8bd5_0731]);
    assert_eq!(threefry([u32::MAX; 2], [u32::MAX; 2]), [0xfd36_d048, 0x2d17_272c]);
    assert_eq!(threefry([0x1319_8a2e, 0x0370_7344], [0x243f_6a88, 0x85a3_08d3]), [0xba3e_4725, 0xf27d_669e]);
}

fn naive_normal(key: Key, i: u32, j: u32) -> f64 {
    let [radial, angular] = threefry(key.0, [i, (j - i - 1) / 2]);
    let radius = (-2.0 * f64::from(((radial >> 1) as f32 + 0.5) / 2f32.powi(31)).ln()).sqrt();
    let angle = f64::from((angular << 2) as i32) / 2f64.powi(31) * FRAC_PI_4;
    let is_sine = (j - i - 1) % 2 != (angular >> 30) % 2;
    radius * if is_sine { angle.sin() } else { angle.cos() } * if angular >> 31 == 1 { -1.0 } else { 1.0 }
}

#[wasm_bindgen_test(unsupported = test)]
fn both_samplers_match_a_scalar_box_muller() {
    let mut dice = dice(2);
    for _ in 0..40 {
        let (key, row, first) =
            (Key([dice.word() as u32, 5]), dice.below(10_000_000) as u32, 1 + dice.below(99) as u32);
        let mut room = [f32x16::ZERO; 72];
        let tile = variates::along_diagonals(key, glasslab::Law::Gaussian, row, first, 1 + dice.below(70), &mut room);
        let count = 1 + dice.below(16 * tile.len());
        let (rows, cols): (Vec<u32>, Vec<u32>) =
            (0..count as u32).map(|k| (row + k % 16, row + k % 16 + first + k / 16)).unzip();
        let mut listed = vec![0.0; count];
        variates::at_pairs(key, glasslab::Law::Gaussian, &rows, &cols, &mut listed);
        for k in 0..count {
            assert_eq!(listed[k], tile[k / 16].to_array()[k % 16]);
            assert_close(listed[k].into(), naive_normal(key, rows[k], cols[k]), 2e-6);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn products_with_w_match_the_dense_product() {
    let mut dice = dice(3);
    for size in [3, 12, 40, 40, 150, 150, 420] {
        for profile in assorted(&mut dice, size) {
            let (model, disorder, n) = (model(&profile, 0.8, 0.0), Disorder::new(dice.word() as u32, 0), profile.n());
            let w = naive::dense(&finish(model.sample(disorder).matrix()).unwrap());
            let mut couplings = finish(Couplings::of(model.sample(disorder))).unwrap();
            let mut product = |x: &[f32]| {
                let mut y = vec![0.0; padded(n)];
                finish(couplings.multiply(x, &mut y));
                assert!(y[n..].iter().all(|&y| y == 0.0));
                y[..n].iter().map(|&y| f64::from(y)).collect::<Vec<f64>>()
            };
            let x: Vec<f32> = (0..padded(n)).map(|_| (2.0 * dice.uniform() - 1.0) as f32).collect();
            assert_all_close(
                &product(&x),
                &naive::times(1.0, &w, &x.iter().map(|&x| x.into()).collect::<Vec<_>>()),
                5e-6,
            );
            // A unit vector reads a column back, bit for bit.
            let j = dice.below(n);
            assert_eq!(product(&(0..padded(n)).map(|i| f32::from(i == j)).collect::<Vec<_>>()), w[j]);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn products_with_s_match_the_dense_product() {
    let mut dice = dice(4);
    for profile in [7, 60, 400].into_iter().flat_map(|size| assorted(&mut dice, size)).collect::<Vec<_>>() {
        let (s, mut classes) = (naive::dense(&finish(profile.variances()).unwrap()), profile.classes(usize::MAX));
        let v: Vec<f64> = (0..classes.count()).map(|_| dice.uniform()).collect();
        let mut image = v.clone();
        classes.multiply(0.7, &v, &mut image);
        assert_all_close(&classes.at_sites(&image), &naive::times(0.7, &s, &classes.at_sites(&v)), 1e-13);
        assert_all_close(&classes.at_sites(&classes.row_sums), &naive::times(1.0, &s, &vec![1.0; s.len()]), 1e-13);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn convolution_matches_the_plain_sum() {
    let mut dice = dice(5);
    for _ in 0..40 {
        let (w, outputs) = (1 + dice.below(250), dice.below(4000));
        let psi: Vec<f64> = (0..w).map(|_| dice.uniform() / w as f64).collect();
        let x: Vec<f64> = (0..outputs + 2 * w).map(|_| dice.uniform() - 0.3).collect();
        let mut y = vec![f64::NAN; outputs];
        Convolution::new(&psi, outputs).apply(&x, &mut y);
        let plain = |i: usize| (1..=w).map(|d| psi[d - 1] * (x[i + w - d] + x[i + w + d])).sum();
        assert_all_close(&y, &(0..outputs).map(plain).collect::<Vec<f64>>(), 1e-14);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_hub_s_sum_keeps_its_digits() {
    let n = 200_000;
    let star = glasslab::Matrix::from_entries(n, (0..n - 1).map(|leaf| (leaf, n - 1, 0.1)));
    let (model, mut y) = (model(&finish(glasslab::Profile::given(star)).unwrap(), 1.0, 0.0), vec![0.0; padded(n)]);
    finish(finish(Couplings::of(model.sample(Disorder::new(1, 0)))).unwrap().multiply(&vec![1.0; padded(n)], &mut y));
    assert_close(y[n - 1].into(), 0.1 * (n - 1) as f64, 0.004);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_large_graph_s_rough_products_keep_the_theory_s_digits() {
    // Each site has the 96 neighbours at multiples of 331 around a ring, so the scalar theory is exact.
    let n = 1 << 15;
    let pairs = (0..n).flat_map(|i| (1..=48).map(move |k| (i, (i + 331 * k) % n, 1.0 / 96.0)));
    let profile = finish(glasslab::Profile::matrix(glasslab::Matrix::from_entries(n, pairs), false)).unwrap();
    assert!(profile.classes(1).prefers_rough);
    assert_close(solved(&profile, 0.8, 0.3).1.stability, solved(&ring(9, 2), 0.8, 0.3).1.stability, 2e-6);
    for (t, h) in [(0.8, 0.3), (4.0, 1e-25)] {
        let model = model(&profile, t, h);
        let mut rough = StateEvolution::new(finish(MeanField::of(&model, 1)).unwrap(), 3e-8);
        let mut scalar = StateEvolution::new(MeanField::doubly_stochastic(t, h), 0.0);
        for step in 1..=6 {
            finish(rough.advance());
            finish(scalar.advance());
            // While q grows, each step hands on the errors of the products before it.
            assert!(rough.q.iter().all(|q| (q / scalar.q[0] - 1.0).abs() < 1e-6 * f64::from(step)));
        }
    }
}
