//! Means over the field y = sqrt(x) xi + h, with xi a standard normal, by the trapezoid rule.
//!
//! The integrands have poles at y = +-i pi/2, so a step of 0.2 in y is exact to rounding.
//! Gauss-Hermite is not: at x = 21 its 32 nodes get E sech^4 wrong by a factor of four.

use std::f64::consts::{FRAC_2_SQRT_PI, LN_2, TAU};
use std::sync::LazyLock;

use libm::{erf, exp, expm1, log1p};

const STEP: f64 = 0.2;

/// The means that the theory needs, with T = tanh y.
#[derive(Clone, Copy, Debug, Default)]
pub struct Means {
    /// E T^2, the paper's g (equation 1).
    pub g: f64,
    /// dg/dx = E (1 - T^2)(1 - 3 T^2).
    pub slope: f64,
    pub log_cosh: f64,
    pub sech4: f64,
}

/// log cosh y, without overflow.
pub fn log_cosh(y: f64) -> f64 {
    y.abs() + log1p(expm1(-2.0 * y.abs()) / 2.0)
}

impl Means {
    /// The means at variance `x`, to about 1e-15, in at most 201 nodes.
    pub fn at(x: f64, h: f64) -> Self {
        if x == 0.0 {
            Self::integrands(h)
        } else if x <= 1.0 {
            Self::over_normal(x, h)
        } else {
            Self::over_field(x, h)
        }
    }

    /// Each in a form that does not cancel, whether y is tiny or large.
    fn integrands(y: f64) -> Self {
        let (decay, gap) = (exp(-2.0 * y.abs()), expm1(-2.0 * y.abs()));
        let (tanh, sech2) = (gap / (2.0 + gap), 4.0 * decay / ((1.0 + decay) * (1.0 + decay)));
        let g = tanh * tanh;
        Self { g, slope: sech2 * (1.0 - 3.0 * g), log_cosh: log_cosh(y), sech4: sech2 * sech2 }
    }

    fn add(&mut self, weight: f64, term: &Self) {
        self.g += weight * term.g;
        self.slope += weight * term.slope;
        self.log_cosh += weight * term.log_cosh;
        self.sech4 += weight * term.sech4;
    }

    fn over_normal(x: f64, h: f64) -> Self {
        let mut means = Self::default();
        for (xi, weight) in normal_nodes(x) {
            means.add(weight, &Self::integrands(x.sqrt() * xi + h));
        }
        means
    }

    /// For a wide Gaussian, the grid covers only what decays in y. The rest has a closed form:
    /// g = 1 - E sech^2, and log cosh y tends to y erf y - log 2.
    fn over_field(x: f64, h: f64) -> Self {
        static DECAYING: LazyLock<Vec<(f64, Means)>> = LazyLock::new(|| {
            let decaying = |y: f64| {
                let whole = Means::integrands(y);
                Means { g: -whole.sech4.sqrt(), log_cosh: whole.log_cosh + LN_2 - y * erf(y), ..whole }
            };
            (-100..=100).map(|k| f64::from(k) * STEP).map(|y| (y, decaying(y))).collect()
        });
        let spread = (1.0 + 2.0 * x).sqrt();
        let y_erf = h * erf(h / spread) + FRAC_2_SQRT_PI * x / spread * exp(-h * h / (1.0 + 2.0 * x));
        let mut means = Self::default();
        let height = STEP / (TAU * x).sqrt();
        for (y, term) in DECAYING.iter() {
            means.add(height * exp(-(y - h) * (y - h) / (2.0 * x)), term);
        }
        Self { g: 1.0 + means.g, log_cosh: y_erf - LN_2 + means.log_cosh, ..means }
    }
}

/// Nodes and weights in xi for the mean of a function of sqrt(x) xi as smooth as tanh.
pub fn normal_nodes(x: f64) -> impl Iterator<Item = (f64, f64)> {
    let step = (STEP / x.sqrt()).min(0.4);
    let reach = (10.0 / step) as i32;
    (-reach..=reach).map(move |k| f64::from(k) * step).map(move |xi| (xi, step / TAU.sqrt() * exp(-xi * xi / 2.0)))
}

/// E tanh(sqrt(x) xi + h).
pub fn mean_spin(x: f64, h: f64) -> f64 {
    normal_nodes(x).map(|(xi, weight)| weight * libm::tanh(x.sqrt() * xi + h)).sum()
}
