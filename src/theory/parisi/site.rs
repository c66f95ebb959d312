//! One site's term Phi = E phi_0(h + sqrt(q^0) xi) of Parisi's functional, with its first two derivatives.
//!
//! Raising q^r by e adds -(e/2) (x_(r+1) - x_r) m_r^2 to phi_r, and raising x_r adds a multiple of the step's
//! relative entropy to phi_(r-1). Either change reaches the levels below as its mean along the walk. Two changes
//! interact through x_j times their covariance over each step j. So one pass down the levels gives every second
//! derivative, which differences would give slower and, near the threshold, with too few digits.

use nalgebra::DMatrix;
use wide::f64x2;

use super::walk::{Curve, Level, Parity, Walk};

pub struct Site {
    pub value: f64,
    pub spin: f64,
    /// E m_r(Y_r)^2, for r from 0 to k.
    pub overlaps: Vec<f64>,
    /// The derivative of Phi in x_r. The first is 0.
    pub slopes: Vec<f64>,
    /// E phi_r''(Y_r)^2: how fast the overlap would grow along a new, small step at level r.
    softness: Vec<f64>,
    /// Between the changes in the order m_k^2, x_k, m_(k-1)^2, ..., x_1, m_0^2. Only the lower half is filled.
    interactions: DMatrix<f64>,
    /// x_(r+1) - x_r.
    masses: Vec<f64>,
    /// Roughly what all this took.
    pub nanoseconds: usize,
}

impl Site {
    /// The arguments are those of [`Walk::new`].
    pub fn new(h: f64, gaps: &[f64], x: &[f64]) -> Self {
        let Walk { levels, value, spin } = Walk::new(h, gaps, x);
        let count = levels.len();
        let mut site = Self {
            value,
            spin,
            overlaps: vec![0.0; count],
            slopes: vec![0.0; count],
            softness: vec![0.0; count],
            interactions: DMatrix::zeros(2 * count - 1, 2 * count - 1),
            masses: masses(x),
            nanoseconds: (0..count).map(|r| (12 + 4 * (count - r)) * levels[r].step.cost()).sum(),
        };
        let mut changes = Vec::with_capacity(2 * count);
        for r in (0..count).rev() {
            site.add_overlap(r, &levels[r], &mut changes);
            if r > 0 {
                site.descend(r, &levels[r], &levels[r - 1], &mut changes);
            }
        }
        site
    }

    fn add_overlap(&mut self, r: usize, Level { phi, curvature, law, .. }: &Level, changes: &mut Vec<Curve>) {
        let m = &phi.slope;
        self.overlaps[r] = mean_product(law, m, m);
        self.softness[r] = mean_product(law, curvature, curvature);
        changes.push(Curve {
            value: m.iter().map(|m| m * m).collect(),
            slope: m.iter().zip(curvature).map(|(m, curvature)| 2.0 * m * curvature).collect(),
        });
        for (other, change) in changes.iter().enumerate() {
            self.interactions[(changes.len() - 1, other)] += 2.0 * mean_product(law, m, &change.slope);
        }
    }

    /// Adds the change of x_r, and takes every change down over step r.
    fn descend(&mut self, r: usize, level: &Level, below: &Level, changes: &mut Vec<Curve>) {
        let step = &level.step;
        let over_x = |values: &[f64]| values.iter().map(|value| value / step.x).collect();
        changes.push(Curve { value: over_x(&level.phi.value), slope: over_x(&level.phi.slope) });
        self.add_products(step.x, &level.law, changes);
        for change in changes.iter_mut() {
            let value = step.mean(&change.value, Parity::Even);
            let means = [&value[..], &below.phi.slope];
            let slope = step.slope_of_mean([&change.value, &change.slope], &level.phi.slope, means, Parity::Odd);
            *change = Curve { value, slope };
        }
        self.add_products(-step.x, &below.law, changes);

        // The derivative of phi_(r-1) in x_r is (E phi_r - phi_(r-1)) / x_r.
        let own = changes.len() - 1;
        let Curve { value, slope } = &mut changes[own];
        for j in 0..value.len() {
            value[j] -= (below.phi.value[j] + level.rise) / step.x;
            slope[j] -= below.phi.slope[j] / step.x;
        }
        self.slopes[r] = below.law.iter().zip(&*value).map(|(mass, value)| mass * value).sum();
        self.interactions[(own, own)] -= 2.0 * self.slopes[r] / step.x;
    }

    fn add_products(&mut self, factor: f64, law: &[f64], changes: &[Curve]) {
        for (i, first) in changes.iter().enumerate() {
            for (j, second) in changes[..=i].iter().enumerate() {
                self.interactions[(i, j)] += factor * mean_product(law, &first.value, &second.value);
            }
        }
    }

    fn interaction(&self, i: usize, j: usize) -> f64 {
        self.interactions[(i.max(j), i.min(j))]
    }

    fn place_of_overlap(&self, r: usize) -> usize {
        2 * (self.overlaps.len() - 1 - r)
    }

    fn place_of_x(&self, r: usize) -> usize {
        self.place_of_overlap(r) + 1
    }

    /// The derivative of `overlaps[r]` in q^s.
    pub fn overlap_by_q(&self, r: usize, s: usize) -> f64 {
        let direct = if r == s { self.softness[r] } else { 0.0 };
        direct - 0.5 * self.masses[s] * self.interaction(self.place_of_overlap(r), self.place_of_overlap(s))
    }

    /// The derivative of `overlaps[r]` in x_s.
    pub fn overlap_by_x(&self, r: usize, s: usize) -> f64 {
        self.interaction(self.place_of_overlap(r), self.place_of_x(s))
    }

    /// The derivative of `slopes[r]` in q^s. That of Phi in q^s is -(x_(s+1) - x_s) `overlaps[s]` / 2 and a constant.
    pub fn slope_by_q(&self, r: usize, s: usize) -> f64 {
        let mass_by_x = f64::from(r == s + 1) - f64::from(r == s);
        -0.5 * (self.masses[s] * self.overlap_by_x(s, r) + mass_by_x * self.overlaps[s])
    }

    /// The derivative of `slopes[r]` in x_s.
    pub fn slope_by_x(&self, r: usize, s: usize) -> f64 {
        self.interaction(self.place_of_x(r), self.place_of_x(s))
    }
}

/// The lists are so short that [`crate::numeric::sums::dot`] would spend its time on setting up.
#[inline(never)]
fn mean_product(law: &[f64], first: &[f64], second: &[f64]) -> f64 {
    let (masses, odd_one) = law.as_chunks::<2>();
    let firsts = &first.as_chunks::<2>().0[..masses.len()];
    let seconds = &second.as_chunks::<2>().0[..masses.len()];
    let mut sums = f64x2::ZERO;
    for i in 0..masses.len() {
        sums += f64x2::from_array(masses[i]) * f64x2::from_array(firsts[i]) * f64x2::from_array(seconds[i]);
    }
    let [even, odd] = sums.to_array();
    even + odd + odd_one.first().map_or(0.0, |mass| mass * first[law.len() - 1] * second[law.len() - 1])
}

/// The probability x_(r+1) - x_r of each level, where x_(k+1) = 1.
pub fn masses(x: &[f64]) -> Vec<f64> {
    (0..x.len()).map(|r| x.get(r + 1).unwrap_or(&1.0) - x[r]).collect()
}
