//! The mean over a Gaussian, as weights on an even grid. Lengths here are in cells of that grid.

/// A narrower Gaussian falls between the points: sampling it would be wrong by exp(-2 pi^2 width^2).
const NARROWEST_SAMPLED: f64 = 1.3;
/// In standard deviations. The mass beyond is 1e-15.
pub const REACH: f64 = 8.0;
/// The points that stand in for a narrow Gaussian.
const NARROW_POINTS: usize = 20;

pub struct Stencil {
    /// The point of the first weight.
    pub first: isize,
    /// They sum to 1, and there is a multiple of four of them.
    pub weights: Vec<f64>,
}

impl Stencil {
    /// It leaves room for a tilt that moves the Gaussian by up to `drift` either way.
    pub fn new(centre: f64, width: f64, drift: f64) -> Self {
        let cell = centre.floor();
        let offset = centre - cell;
        let weights = if width < NARROWEST_SAMPLED { matched(offset, width) } else { sampled(offset, width, drift) };
        Self { first: cell as isize + 1 - weights.len() as isize / 2, weights }
    }
}

/// The trapezoid rule.
fn sampled(offset: f64, width: f64, drift: f64) -> Vec<f64> {
    let half = ((REACH * width + drift) as usize + 1).next_multiple_of(2);
    let height = |index: usize| {
        let deviations = (index as f64 + 1.0 - half as f64 - offset) / width;
        libm::exp(-0.5 * deviations * deviations)
    };
    let mut weights: Vec<f64> = (0..2 * half).map(height).collect();
    let total: f64 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
    weights
}

/// The exact mean of the polynomial through the points, in Newton's form on the nodes 0, 1, -1, 2, ...
fn matched(offset: f64, width: f64) -> Vec<f64> {
    // The mean of p^i times the product of (p - node) / order over the nodes so far.
    let mut moments = [1.0; NARROW_POINTS];
    moments[1] = offset;
    for i in 2..NARROW_POINTS {
        moments[i] = offset * moments[i - 1] + (i - 1) as f64 * width * width * moments[i - 2];
    }
    // The finite difference of the order so far, from its lowest node up.
    let mut difference = [0.0; NARROW_POINTS + 1];
    difference[0] = 1.0;
    let mut weights = vec![0.0; NARROW_POINTS];
    for order in 0..NARROW_POINTS {
        let lowest = NARROW_POINTS / 2 - 1 - order / 2;
        for i in 0..=order {
            weights[lowest + i] += moments[0] * difference[i];
        }
        let node = if order % 2 == 1 { order.div_ceil(2) as f64 } else { -((order / 2) as f64) };
        let inverse = 1.0 / (order + 1) as f64;
        for i in 0..NARROW_POINTS - 1 - order {
            moments[i] = (moments[i + 1] - node * moments[i]) * inverse;
        }
        for i in (1..=order + 1).rev() {
            difference[i] = difference[i - 1] - difference[i];
        }
        difference[0] = -difference[0];
    }
    weights
}
