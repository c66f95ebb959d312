//! The disorder: its law, and that a seed means one sample for good.
//! `reference/theory.py` makes the normal law's values again.

use glasslab::{Disorder, Matrix, Profile, finish};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::support::*;

fn sample(profile: &Profile, t: f64, seed: u32) -> Matrix {
    finish(model(profile, t, 0.0).sample(Disorder::new(seed, 0)).matrix()).unwrap()
}

#[wasm_bindgen_test(unsupported = test)]
fn couplings_are_independent_normals() {
    // t s = 1, so these are the z themselves.
    let [z, other] = [1, 2].map(|seed| sample(&ring(250_000, 4), 8.0, seed).values);
    let count = z.len() as f64;
    let check = |expected: f64, variance: f64, term: &dyn Fn(usize) -> f64| {
        assert_close((0..z.len()).map(term).sum::<f64>() / count, expected, 4.0 * (variance / count).sqrt());
    };
    check(0.0, 1.0, &|k| z[k]);
    check(1.0, 2.0, &|k| z[k].powi(2));
    check(3.0, 96.0, &|k| z[k].powi(4));
    check(0.0, 1.0, &|k| z[k] * other[k]);
    for (edge, below) in [(-3.0, 0.001_349_9), (-1.0, 0.158_655_3), (0.5, 0.691_462_5), (2.0, 0.977_249_9)] {
        check(below, below * (1.0 - below), &|k| f64::from(z[k] < edge));
    }
    for lag in 1..=9 {
        let next = |k: usize| z[(k + lag) % z.len()];
        check(0.0, 1.0, &|k| z[k] * next(k));
        check(0.0, 4.0, &|k| (z[k].powi(2) - 1.0) * (next(k).powi(2) - 1.0));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_disorder_belongs_to_the_pair() {
    let w = sample(&band(60, 5), 0.5, 7);
    assert!(w.values.iter().all(|&value| f64::from(value as f32) == value));
    assert_eq!(sample(&band(60, 5), 2.0, 7).values, w.values.iter().map(|value| 2.0 * value).collect::<Vec<_>>());
    assert_eq!(sample(&listed(60, |i, j| if j - i <= 5 { 0.1 } else { 0.0 }), 0.5, 7), w);
    assert_eq!(Matrix::from_entries(60, sample(&ring(60, 5), 0.5, 7).entries().filter(|(i, j, _)| j - i <= 5)), w);
    assert_eq!(sample(&band(60, 5), 0.0, 7), Matrix::empty(60));
}

#[wasm_bindgen_test(unsupported = test)]
fn given_couplings_are_only_scaled() {
    let given = matrix(5, |i, j| 0.1 * i as f64 - 0.07 * j as f64);
    assert_eq!(sample(&finish(Profile::given(given.clone())).unwrap(), 1.0, 3), given);
    assert_eq!(sample(&finish(Profile::given(given.clone())).unwrap(), 4.0, 3).values[2], 2.0 * given.values[2]);
}

/// Guards against change, not error: links in course notes rely on these very bits. Never update the numbers.
#[wasm_bindgen_test(unsupported = test)]
fn samples_never_change() {
    let profiles = [
        Profile::sk(2500).unwrap(),
        Profile::band(20_000, 50, SHAPES[2], true).unwrap(),
        Profile::lattice(100, 3.0).unwrap(),
        Profile::regular(20_000, 16, 1).unwrap(),
        Profile::regular(60, 41, 1).unwrap(),
        finish(Profile::random(20_000, 16.0, 1)).unwrap(),
    ];
    assert_eq!(
        profiles.map(|profile| fingerprint(&sample(&profile, 0.6, 1))),
        [
            10122590378394394736,
            14685001628461117143,
            18255193781627578197,
            7716773219276331539,
            17209948107110270052,
            221274139360287555
        ]
    );
}
