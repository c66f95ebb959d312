//! Means and fits, each with its standard error.

use serde::{Deserialize, Serialize};

use super::sums::sum;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Estimate {
    pub value: f64,
    /// One standard error.
    pub error: f64,
}

impl Estimate {
    /// For a positive factor.
    pub fn times(self, factor: f64) -> Self {
        Self { value: factor * self.value, error: factor * self.error }
    }

    /// Its logarithm, if it lies clearly above 0.
    pub fn log(self) -> Option<Self> {
        (self.value > 2.0 * self.error).then(|| Self { value: libm::log(self.value), error: self.error / self.value })
    }
}

fn average(values: &[f64]) -> f64 {
    sum(values.len(), |k| values[k]) / values.len() as f64
}

/// Unbiased, from at least two values.
pub fn variance(values: &[f64]) -> f64 {
    let centre = average(values);
    sum(values.len(), |k| (values[k] - centre) * (values[k] - centre)) / (values.len() - 1) as f64
}

/// The mean of at least two independent values.
pub fn mean(values: &[f64]) -> Estimate {
    Estimate { value: average(values), error: (variance(values) / values.len() as f64).sqrt() }
}

/// The standard deviation of at least two independent values, whatever their law.
pub fn spread(values: &[f64]) -> Estimate {
    let (centre, value) = (average(values), variance(values).sqrt());
    let squares: Vec<f64> = values.iter().map(|x| (x - centre) * (x - centre)).collect();
    Estimate { value, error: if value > 0.0 { mean(&squares).error / (2.0 * value) } else { 0.0 } }
}

/// The mean of `values`, sharpened by `controls` that are known to have mean 0: the intercept of the
/// regression on them. It takes one control for every six values, so that the error stays well known.
pub fn controlled_mean(values: &[f64], mut controls: Vec<Vec<f64>>) -> Estimate {
    let (count, mut rest) = (values.len(), values.to_vec());
    controls.truncate(count / 6);
    let (mut used, mut leverage) = (0, 1.0 / count as f64);
    while let Some(control) = controls.pop() {
        let centre = average(&control);
        let size = sum(count, |k| (control[k] - centre) * (control[k] - centre));
        // A control that does not vary, as at h = 0, says nothing.
        if size <= 1e-26 * count as f64 {
            continue;
        }
        for other in controls.iter_mut().chain([&mut rest]) {
            let slope = sum(count, |k| (control[k] - centre) * other[k]) / size;
            other.iter_mut().zip(&control).for_each(|(other, control)| *other -= slope * control);
        }
        (used, leverage) = (used + 1, leverage + centre * centre / size);
    }
    let residual = variance(&rest) * (count - 1) as f64 / (count - 1 - used) as f64;
    Estimate { value: average(&rest), error: (residual * leverage).sqrt() }
}

/// y = intercept + slope x.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub intercept: f64,
    /// Its error comes from those of the points alone, not from any bend in the curve.
    pub slope: Estimate,
}

impl Line {
    /// The least-squares line through independent points, if there are two or more.
    pub fn fit(points: &[(f64, Estimate)]) -> Option<Self> {
        if points.len() < 2 {
            return None;
        }
        let (xs, ys): (Vec<f64>, Vec<f64>) = points.iter().map(|(x, y)| (*x, y.value)).unzip();
        let centre = average(&xs);
        let size = variance(&xs) * (xs.len() - 1) as f64;
        let weight = |k: usize| (xs[k] - centre) / size;
        let value = sum(xs.len(), |k| weight(k) * ys[k]);
        let error = (0..xs.len()).map(|k| weight(k) * points[k].1.error).fold(0.0, libm::hypot);
        Some(Self { intercept: average(&ys) - value * centre, slope: Estimate { value, error } })
    }

    pub fn at(&self, x: f64) -> f64 {
        self.intercept + self.slope.value * x
    }
}

/// y = prefactor x^slope.
#[derive(Clone, Copy, Debug)]
pub struct PowerLaw {
    pub prefactor: f64,
    pub slope: Estimate,
}

impl PowerLaw {
    /// The [`Line`] in logs, if all the points lie clearly above 0.
    pub fn fit(points: &[(f64, Estimate)]) -> Option<Self> {
        let in_logs: Option<Vec<(f64, Estimate)>> =
            points.iter().map(|(x, y)| Some((libm::log(*x), y.log()?))).collect();
        Line::fit(&in_logs?).map(|line| Self { prefactor: libm::exp(line.intercept), slope: line.slope })
    }

    pub fn at(&self, x: f64) -> f64 {
        self.prefactor * libm::pow(x, self.slope.value)
    }
}

/// Wilson's interval of one standard error for a share. Unlike the usual one, it has a width when no trial hits.
pub fn share_range(hits: f64, trials: f64) -> (f64, f64) {
    let spread = (hits * (trials - hits) / trials + 0.25).sqrt();
    ((hits + 0.5 - spread) / (trials + 1.0), (hits + 0.5 + spread) / (trials + 1.0))
}
