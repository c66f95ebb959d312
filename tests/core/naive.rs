//! Slow, plain twins of the theory, on dense matrices. They share no code with the crate.

use glasslab::Matrix;

pub type Dense = Vec<Vec<f64>>;

pub fn dense(matrix: &Matrix) -> Dense {
    let mut dense = vec![vec![0.0; matrix.n]; matrix.n];
    for (i, j, value) in matrix.entries() {
        assert!(i < j && value != 0.0 && dense[i][j] == 0.0, "each pair once, above the diagonal, and no zeros");
        (dense[i][j], dense[j][i]) = (value, value);
    }
    dense
}

pub fn times(scale: f64, matrix: &Dense, x: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| scale * row.iter().zip(x).map(|(a, x)| a * x).sum::<f64>()).collect()
}

/// E f(sqrt(x) xi + h).
pub fn mean(x: f64, h: f64, f: impl Fn(f64) -> f64) -> f64 {
    let step = (0.22 / x.sqrt()).min(0.35);
    let nodes = || (-(9.0 / step) as i32..=(9.0 / step) as i32).map(|k| f64::from(k) * step);
    let weight = |xi: f64| (-xi * xi / 2.0).exp();
    nodes().map(|xi| weight(xi) * f(x.sqrt() * xi + h)).sum::<f64>() / nodes().map(weight).sum::<f64>()
}

fn means(q: &[f64], h: &[f64], f: fn(f64) -> f64) -> Vec<f64> {
    q.iter().zip(h).map(|(&q, &h)| mean(q, h, f)).collect()
}

fn g(q: &[f64], h: &[f64]) -> Vec<f64> {
    means(q, h, |y| y.tanh().powi(2))
}

/// q, F and the stability number, by iterating from above.
pub fn solve(s: &Dense, t: f64, h: &[f64]) -> (Vec<f64>, f64, f64) {
    let n = s.len();
    let mut q = times(t, s, &vec![1.0; n]);
    loop {
        let next = times(t, s, &g(&q, h));
        let has_settled = next.iter().zip(&q).all(|(a, b)| (a - b).abs() <= 2e-14 * a.max(1.0));
        q = next;
        if has_settled {
            break;
        }
    }
    let rest: Vec<f64> = g(&q, h).iter().map(|g| 1.0 - g).collect();
    let quadratic: f64 = times(t, s, &rest).iter().zip(&rest).map(|(a, b)| a * b).sum();
    let entropy: f64 = means(&q, h, |y| y.abs() + (-2.0 * y.abs()).exp().ln_1p()).iter().sum();
    let root: Vec<f64> = means(&q, h, |y| y.cosh().powi(-4)).iter().map(|d| (t * d).sqrt()).collect();
    let scaled = (0..n).map(|i| (0..n).map(|j| root[i] * s[i][j] * root[j]).collect()).collect();
    (q, (entropy + quadratic / 4.0) / n as f64, spectral_radius(scaled))
}

/// Gelfand's formula, by squaring 30 times.
pub fn spectral_radius(mut matrix: Dense) -> f64 {
    let mut logarithm = 0.0;
    for k in 0..30 {
        let size = matrix.iter().flatten().fold(0.0f64, |top, value| top.max(value.abs()));
        if size == 0.0 {
            return 0.0;
        }
        logarithm += size.ln() / 2f64.powi(k);
        matrix.iter_mut().flatten().for_each(|value| *value /= size);
        matrix = matrix.iter().map(|row| times(1.0, &matrix, row)).collect();
    }
    logarithm.exp()
}

/// x^0 to x^iterations of Theorem 5.
pub fn amp(s: &Dense, w: &Dense, t: f64, h: &[f64], iterations: usize) -> Vec<Vec<f64>> {
    let n = s.len();
    let tanh = |x: &[f64]| x.iter().zip(h).map(|(x, h)| (x + h).tanh()).collect::<Vec<f64>>();
    let row_sums = times(t, s, &vec![1.0; n]);
    let mut x = vec![vec![0.0; n], times(1.0, w, &tanh(&vec![0.0; n]))];
    let mut q = times(t, s, &g(&x[0], h));
    for l in 1..iterations {
        q = times(t, s, &g(&q, h));
        let (field, earlier) = (times(1.0, w, &tanh(&x[l])), tanh(&x[l - 1]));
        x.push((0..n).map(|i| field[i] - (row_sums[i] - q[i]) * earlier[i]).collect());
    }
    x
}

/// log Z, the magnetisations, and the mean of s_i s_j for each entry of `w`, state by state.
pub fn gibbs(w: &Matrix, fields: &[f64]) -> (f64, Vec<f64>, Vec<f64>) {
    let spin = |state: usize, i: usize| 1.0 - 2.0 * (state >> i & 1) as f64;
    let energy = |s: usize| {
        w.entries().map(|(i, j, w)| w * spin(s, i) * spin(s, j)).sum::<f64>()
            + (0..w.n).map(|i| fields[i] * spin(s, i)).sum::<f64>()
    };
    let energies: Vec<f64> = (0..1 << w.n).map(energy).collect();
    let top = energies.iter().copied().fold(f64::MIN, f64::max);
    let weights: Vec<f64> = energies.iter().map(|energy| (energy - top).exp()).collect();
    let z: f64 = weights.iter().sum();
    let mean = |f: &dyn Fn(usize) -> f64| weights.iter().enumerate().map(|(s, weight)| weight * f(s)).sum::<f64>() / z;
    (
        top + z.ln(),
        (0..w.n).map(|i| mean(&|s| spin(s, i))).collect(),
        w.entries().map(|(i, j, _)| mean(&|s| spin(s, i) * spin(s, j))).collect(),
    )
}

pub fn energy(w: &Matrix, fields: &[f64], spins: &[f64]) -> f64 {
    let of_pairs: f64 = w.entries().map(|(i, j, w)| w * spins[i] * spins[j]).sum();
    -of_pairs - fields.iter().zip(spins).map(|(h, spin)| h * spin).sum::<f64>()
}

pub fn ground_energy(w: &Matrix, fields: &[f64]) -> f64 {
    let spins = |state: usize| (0..w.n).map(|i| 1.0 - 2.0 * (state >> i & 1) as f64).collect::<Vec<f64>>();
    (0..1 << w.n).map(|state| energy(w, fields, &spins(state))).fold(f64::MAX, f64::min)
}
