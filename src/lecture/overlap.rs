//! The overlaps Q_ij of k = 2 or 3 independent uniform points of a sphere in n > k dimensions. Their
//! density is Gamma(n/2)^k det(Q)^((n - k - 1)/2) / Gamma_k(n/2), so (1/n) log P tends to (1/2) log det Q
//! at the likeliest Q of an event (equation 30 of the lecture).

use std::f64::consts::{FRAC_PI_2, PI};

use libm::{exp, log};
use serde::{Deserialize, Serialize};

use crate::numeric::pace::yield_if_due;
use crate::numeric::random::Draws;

/// The quadrature leaves out what lies this far below the peak, in logs.
const NEGLIGIBLE: f64 = 45.0;

/// Every overlap lies in `low..=high`, where `low < 1` and `0 < high <= 1`.
#[derive(Clone, Copy, Serialize)]
pub struct Event {
    pub k: usize,
    pub low: f64,
    pub high: f64,
}

/// Two estimates from the same draws.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Hits {
    /// Of P: the share of plain draws that hit.
    pub plain: f64,
    /// Of P over exp(n rate): the mean weight of tilted draws.
    pub tilted: f64,
}

/// (1/2) log det Q, where every overlap is `q`.
pub fn rate(k: usize, q: f64) -> f64 {
    let others = (k - 1) as f64;
    (others * libm::log1p(-q) + libm::log1p(others * q)) / 2.0
}

impl Event {
    /// The common overlap of the likeliest Q: log det is concave, and treats the overlaps alike.
    pub fn likeliest(self) -> f64 {
        self.low.max(0.0)
    }

    pub fn rate(self) -> f64 {
        rate(self.k, self.likeliest())
    }

    /// log P, by the tanh-sinh rule on each side of the peak.
    pub async fn log_probability(self, n: usize) -> f64 {
        let peak = self.likeliest();
        let top = 2.0 * self.rate();
        let power = (n - self.k - 1) as f64 / 2.0;
        // det Q is at most 1 - Q_ij^2, and its log lies below its tangent at the peak.
        let farthest = (-libm::expm1(top - NEGLIGIBLE / power)).sqrt();
        let fall = power * 2.0 * peak / ((1.0 - peak) * (1.0 + (self.k - 1) as f64 * peak));
        let (low, high) = (self.low.max(-farthest), self.high.min(farthest).min(peak + NEGLIGIBLE / fall));
        let rule: Vec<(f64, f64)> = (-31..=31).map(|step| tanh_sinh(f64::from(step) / 10.0)).collect();
        let nodes = |low: f64, high: f64| {
            let sides = [(low, peak.min(high)), (peak.max(low), high)].into_iter().filter(|(from, to)| from < to);
            sides.flat_map(|(from, to)| rule.iter().map(move |(x, w)| (from + (to - from) * x, (to - from) * w / 10.0)))
        };
        let weight = |det: f64| if det > 0.0 { exp(power * (log(det) - top)) } else { 0.0 };
        let mut total = 0.0;
        for (x, dx) in nodes(low, high) {
            if self.k == 2 {
                total += dx * weight(1.0 - x * x);
                continue;
            }
            for (y, dy) in nodes(low, high) {
                let room = (1.0 - x * x) * (1.0 - y * y);
                for (z, dz) in nodes(low.max(x * y - room.sqrt()), high.min(x * y + room.sqrt())) {
                    total += dx * dy * dz * weight(room - (z - x * y) * (z - x * y));
                }
            }
            yield_if_due(300_000).await;
        }
        let ratio =
            |j: usize| libm::lgamma(n as f64 / 2.0) - libm::lgamma((n - j) as f64 / 2.0) - j as f64 / 2.0 * log(PI);
        (1..self.k).map(ratio).sum::<f64>() + power * top + log(total)
    }

    /// From `count` draws: the share of plain ones that hit, and an estimate of P / exp(n rate) by importance
    /// sampling, which slides each point towards those before it. Bartlett's decomposition gives the points in
    /// three coordinates, whatever n.
    ///
    /// Tilting a Wishart matrix instead gives weights that depend on the lengths of its vectors. Past an overlap
    /// of about 0.7 their variance is infinite, and the error bars mislead.
    pub fn sample(self, n: usize, count: usize, draws: &mut Draws) -> Hits {
        let q = self.likeliest();
        let rate = self.rate();
        let mut sums = Hits::default();
        // At the likeliest Q, each point's overlap with the direction of the sum of those before it.
        let pulls = [0.0, q, q * (2.0 / (1.0 + q)).sqrt()];
        for _ in 0..count {
            let (mut plain, mut tilted, mut stretch) = ([[1.0, 0.0, 0.0]; 3], [[1.0, 0.0, 0.0]; 3], 1.0);
            for i in 1..self.k {
                plain[i][..i].fill_with(|| draws.normal());
                plain[i][i] = draws.chi_squared(n - i).sqrt();
                plain[i] = unit(plain[i]);
                let towards = unit([0, 1, 2].map(|j| tilted[..i].iter().map(|point| point[j]).sum()));
                let factor;
                (tilted[i], factor) = slide(plain[i], towards, pulls[i]);
                stretch *= factor;
            }
            sums.plain += f64::from(self.holds(&plain));
            if self.holds(&tilted) {
                sums.tilted += exp(-rate - (n - 1) as f64 * log(stretch));
            }
        }
        Hits { plain: sums.plain / count as f64, tilted: sums.tilted / count as f64 }
    }

    fn holds(self, points: &[[f64; 3]; 3]) -> bool {
        (1..self.k).all(|i| (0..i).all(|j| (self.low..=self.high).contains(&dot(points[i], points[j]))))
    }
}

/// The conformal map of the sphere that takes the equator of `towards` to the overlap `pull`. It scales lengths by
/// sqrt(1 - pull^2) over the second result, and so areas by the power n - 1 of that.
fn slide(point: [f64; 3], towards: [f64; 3], pull: f64) -> ([f64; 3], f64) {
    let (along, shrink) = (dot(point, towards), (1.0 - pull * pull).sqrt());
    let factor = 1.0 + pull * along;
    ([0, 1, 2].map(|j| (shrink * (point[j] - along * towards[j]) + (along + pull) * towards[j]) / factor), factor)
}

fn unit(vector: [f64; 3]) -> [f64; 3] {
    let inverse = 1.0 / dot(vector, vector).sqrt();
    vector.map(|entry| entry * inverse)
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// A point of (0, 1) and its speed. Such points crowd at both ends, where the integrand peaks or has a corner.
fn tanh_sinh(time: f64) -> (f64, f64) {
    let x = 1.0 / (1.0 + exp(-FRAC_PI_2 * (exp(time) - exp(-time))));
    (x, FRAC_PI_2 * (exp(time) + exp(-time)) * x * (1.0 - x))
}
