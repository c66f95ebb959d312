//! What the proof's views compute, against each definition written out naively.

use glasslab::experiments::cavity::mean_squares;
use glasslab::experiments::chain::Chain;
use glasslab::experiments::interpolation::Interpolation;
use glasslab::experiments::norm::spectral_norm;
use glasslab::model::ModelRecipe;
use glasslab::model::profile::Recipe;
use glasslab::proof::polynomial::Polynomial;
use glasslab::truth::exact::{Plan, Want};
use glasslab::{Disorder, Matrix, Model, Profile, finish};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::naive::{self, Dense};
use crate::support::*;

fn sample(model: &Model, seed: u32) -> Dense {
    naive::dense(&finish(model.sample(Disorder::new(seed, 0)).matrix()).unwrap())
}

fn path<'a>(model: &'a Model, planned: &Profile) -> Interpolation<'a> {
    finish(Interpolation::new(model, finish(Plan::new(planned)).unwrap())).unwrap()
}

/// The magnetisations and all correlations, with some spins taken out.
fn moments(w: &Dense, fields: &[f64], removed: &[usize]) -> (Vec<f64>, Dense) {
    let pairs = (0..w.len()).flat_map(|i| (0..i).map(move |j| (j, i)));
    let kept = |i, j| f64::from(!removed.contains(&i) && !removed.contains(&j));
    let all = Matrix::from_entries(w.len(), pairs.map(|(i, j)| (i, j, w[i][j] * kept(i, j))));
    let (_, mut m, values) = naive::gibbs(&all, fields);
    removed.iter().for_each(|&i| m[i] = 0.0);
    let mut correlations = naive::dense(&Matrix { values, ..all });
    (0..w.len()).for_each(|i| correlations[i][i] = 1.0);
    (m, correlations)
}

#[wasm_bindgen_test(unsupported = test)]
fn identity_6_gives_every_covariance() {
    let model = model(&band(12, 4), 0.6, 0.5);
    let path = path(&model, model.profile());
    let gibbs = path.at(&finish(path.ends(Disorder::new(3, 0))).unwrap(), 1.0);
    let (m, correlations) = moments(&sample(&model, 3), &[0.5; 12], &[]);
    for i in 0..12 {
        let held = |sign: f64| {
            let fields: Vec<f64> = (0..12).map(|j| if j == i { 40.0 * sign } else { 0.5 }).collect();
            finish(path.plan.solve(&gibbs.couplings, &fields, Want::Magnetisations, &|_| ())).m
        };
        let expected: Vec<f64> = (0..12).map(|j| correlations[i][j] - m[i] * m[j]).collect();
        let printed: Vec<f64> =
            held(1.0).iter().zip(held(-1.0)).map(|(up, down)| (1.0 - m[i] * m[i]) * (up - down) / 2.0).collect();
        assert_all_close(&printed, &expected, 1e-12);
        assert_all_close(&finish(gibbs.covariances(i, &m)), &expected, 1e-12);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_cavity_estimates_follow_their_definitions_along_the_interpolation() {
    let (model, u, i) = (model(&band(9, 2), 0.6, 0.5), 0.4f64, 4);
    let path = path(&model, model.profile());
    let gibbs = path.at(&finish(path.ends(Disorder::new(5, 0))).unwrap(), u);
    let w: Dense = sample(&model, 5).iter().map(|row| row.iter().map(|w| u.sqrt() * w).collect()).collect();
    let ((m, c), (without, _)) = (moments(&w, &gibbs.fields, &[]), moments(&w, &gibbs.fields, &[i]));
    let over_neighbours = |term: &dyn Fn(usize) -> f64| [2, 3, 5, 6].map(term).iter().sum::<f64>() / 4.0;
    let expected = [
        over_neighbours(&|j| (c[i][j] - m[i] * m[j]).powi(2)),
        (m[i] - (gibbs.fields[i] + naive::times(1.0, &w, &without)[i]).tanh()).powi(2),
        over_neighbours(&|j| (m[j] - without[j]).powi(2)),
        0.36 * over_neighbours(&|j| over_neighbours(&|l| c[j][l].powi(2)))
            - 1.2 * path.q[i] * over_neighbours(&|j| m[j] * m[j])
            + path.q[i].powi(2),
    ];
    let found = finish(mean_squares(&path, &gibbs, i..i + 1));
    assert_all_close(&[found.covariance, found.cavity, found.removal, found.overlap], &expected, 1e-12);
}

#[wasm_bindgen_test(unsupported = test)]
fn the_remainder_splits_by_the_spectrum_of_s() {
    // A path of n sites has the eigenvalues cos(pi k / (n + 1)), and S's positive part follows from its sine waves.
    let (model, n) = (model(&band(10, 1), 0.6, 0.5), 10);
    let angle = |k: usize| std::f64::consts::PI * (k + 1) as f64 / 11.0;
    let wave = |k: usize, i: usize| (2.0f64 / 11.0).sqrt() * (angle(k) * (i + 1) as f64).sin();
    let entry = |place: usize| (0..n).map(|k| angle(k).cos().max(0.0) * wave(k, place / n) * wave(k, place % n)).sum();
    let parts = [model.profile().clone(), Profile::sk(n).unwrap()].map(|planned| {
        let path = path(&model, &planned);
        let gibbs = path.at(&finish(path.ends(Disorder::new(1, 0))).unwrap(), 0.7);
        let positive = path.split().positive_part;
        assert_all_close(&positive, &(0..n * n).map(entry).collect::<Vec<f64>>(), 1e-12);
        let exact = finish(gibbs.solve(Want::Pairs));
        let whole = finish(path.remainder_of(&naive::dense(&path.variances).concat(), &gibbs, &exact));
        assert_close(whole, path.remainder(&exact), 1e-12);
        finish(path.remainder_of(&positive, &gibbs, &exact))
    });
    assert_close(parts[0], parts[1], 1e-12);
}

#[wasm_bindgen_test(unsupported = test)]
fn without_a_field_no_sample_has_a_negative_remainder() {
    let model = model(&Profile::blocks(&[6, 6], &[vec![0.0, 2.0], vec![2.0, 0.0]]).unwrap(), 0.6, 0.0);
    let path = path(&model, model.profile());
    for (sample, u) in (0..200).flat_map(|sample| [0.0, 0.5, 1.0].map(|u| (sample, u))) {
        let exact = finish(path.at(&finish(path.ends(Disorder::new(1, sample))).unwrap(), u).solve(Want::Pairs));
        assert!(path.remainder(&exact) >= 0.0);
    }
}

/// The field at the end of `path`, along paths that avoid its last `memory` sites.
fn walk(
    w: &Dense,
    path: &[usize],
    depth: usize,
    memory: usize,
    f: &dyn Fn(f64) -> f64,
    start: &dyn Fn(&[usize]) -> Vec<f64>,
) -> f64 {
    let (site, ends) = (path[path.len() - 1], if depth == 1 { start(path) } else { Vec::new() });
    let value = |next: usize| {
        if depth == 1 { ends[next] } else { f(walk(w, &[path, &[next]].concat(), depth - 1, memory, f, start)) }
    };
    (0..w.len())
        .filter(|next| !path[path.len().saturating_sub(memory)..].contains(next))
        .map(|next| w[site][next] * value(next))
        .sum()
}

#[wasm_bindgen_test(unsupported = test)]
fn each_of_the_six_algorithms_follows_its_definition() {
    let (n, t, h) = (6, 0.6, 0.5);
    let model = &model(&listed(n, |i, j| if j - i == 3 { 0.0 } else { 0.1 + 0.03 * j as f64 }), t, h);
    let w = sample(model, 2);
    let polynomial = &Polynomial::fit(h, 5, 1.0);
    let term = |k: usize, x: f64| polynomial.coefficients[k] * x.powi(k as i32);
    let (tanh, p) = (|x: f64| (x + h).tanh(), |x: f64| (0..=5).map(|k| term(k, x)).sum::<f64>());
    let slope = |x: f64| (1..=5).map(|k| k as f64 * polynomial.coefficients[k] * x.powi(k as i32 - 1)).sum::<f64>();
    let squares: Dense = w.iter().map(|row| row.iter().map(|w| w * w).collect()).collect();
    let x = naive::amp(&naive::dense(&finish(model.profile().variances()).unwrap()), &w, t, &[h; 6], 4);
    let (mut z, mut earlier) = (vec![0.0; n], vec![0.0; n]);
    for (depth, x) in x.iter().enumerate().skip(1) {
        let (now, slopes): (Vec<f64>, Vec<f64>) = z.iter().map(|&z| (p(z), slope(z))).unzip();
        z = (0..n)
            .map(|i| naive::times(1.0, &w, &now)[i] - naive::times(1.0, &squares, &slopes)[i] * earlier[i])
            .collect();
        earlier = now;
        // Only an average builds this recipe. Here the sample brings its own model.
        let unused = ModelRecipe::plain(Recipe::Sk { n }, t, h);
        let chain = Chain { model: unused, degree: 5, depth, has_cavities: true, roots: n };
        for (i, site) in finish(chain.fields(model.sample(Disorder::new(2, 0)), polynomial)).unwrap().iter().enumerate()
        {
            let row = &[site.m, site.y, site.x_tilde, site.x_check, site.z_check, site.z, site.x];
            let (cavity, flat) = (|path: &[usize]| moments(&w, &[h; 6], path).0, |_: &[usize]| vec![h.tanh(); n]);
            let walks = [
                walk(&w, &[i], depth, n, &tanh, &cavity),
                walk(&w, &[i], depth, n, &tanh, &flat),
                walk(&w, &[i], depth, n, &p, &flat),
                walk(&w, &[i], depth, 2, &p, &flat),
            ];
            assert_all_close(row, &[&[cavity(&[])[i]], &walks[..], &[z[i], x[i]]].concat(), 1e-12);
            let agreeing = [0..0, 2..7, 3..5, 0..0, 0..0][depth].clone();
            row[agreeing].windows(2).for_each(|pair| assert_close(pair[0], pair[1], 1e-12));
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_norm_is_the_largest_eigenvalue_in_size() {
    for seed in 0..6 {
        let model = model(&band(40, 1 + seed as usize), 1.0, 0.0);
        let exact = naive::spectral_radius(sample(&model, seed));
        assert_close(finish(spectral_norm(model.sample(Disorder::new(seed, 0)))).unwrap(), exact, 1e-3 * exact);
    }
}
