//! Means over the field y = sqrt(x) xi + h, with xi a standard normal, by the trapezoid rule.
//!
//! The integrands have poles at y = +-i pi/2, so a step of 0.2 in y is exact to rounding.
//! Gauss-Hermite is not: at x = 21 its 32 nodes get E sech^4 wrong by a factor of four.

use std::f64::consts::{FRAC_2_SQRT_PI, LN_2, TAU};
use std::sync::LazyLock;

use libm::{erf, exp, expm1, log1p};
use wide::f64x4;

use super::kernels::precise::{decay, decay_and_loss, small_atanh};

const STEP: f64 = 0.2;

/// The means that the theory needs at every step, with T = tanh y.
#[derive(Clone, Copy, Debug, Default)]
pub struct Means {
    /// E T.
    pub spin: f64,
    /// E T^2, the paper's g (equation 1).
    pub g: f64,
    /// dg/dx = E (1 - T^2)(1 - 3 T^2).
    pub slope: f64,
    /// E (1 - T^2)^2.
    pub sech4: f64,
    /// E T (1 - T^2): half of dg/dh, and minus the slope of E T in x.
    pub bend: f64,
}

/// log cosh y, without overflow.
pub fn log_cosh(y: f64) -> f64 {
    y.abs() + log1p(expm1(-2.0 * y.abs()) / 2.0)
}

impl Means {
    /// The means at variance `x`, to about 1e-15.
    pub fn at(x: f64, h: f64) -> Self {
        // At h = 0 the terms cancel in pairs, but for rounding.
        let without_trace = |spin: f64| if h == 0.0 { 0.0 } else { spin };
        if x > 1.0 {
            // The grid covers only what decays in y. The mean of the rest, erf y or 1, has a closed form.
            let [spin, sech2, sech4, bend] =
                over_field(x, h, |node| [node.tanh_less_erf, node.sech2, node.sech2 * node.sech2, node.bend]);
            let spin = without_trace(spin + erf(h / (1.0 + 2.0 * x).sqrt()));
            return Self { spin, g: 1.0 - sech2, slope: 3.0 * sech4 - 2.0 * sech2, sech4, bend };
        }
        let [spin, g, sech2, sech4, bend] = over_normal(x, h, |y| {
            // Neither form cancels, whether y is tiny or large.
            let (decay, loss) = decay_and_loss(y.abs() * 2.0);
            let inverse = f64x4::ONE / (decay + 1.0);
            let tanh = (loss * inverse) ^ (y ^ y.abs());
            // The floor spares the processor numbers that underflow.
            let sech2 = decay.fast_max(f64x4::splat(1e-100)) * inverse * inverse * 4.0;
            [tanh, tanh * tanh, sech2, sech2 * sech2, tanh * sech2]
        });
        Self { spin: without_trace(spin), g, slope: 3.0 * sech4 - 2.0 * sech2, sech4, bend }
    }
}

/// E log cosh(sqrt(x) xi + h).
pub fn mean_log_cosh(x: f64, h: f64) -> f64 {
    if x > 1.0 {
        // log 2 cosh y tends to y erf y, whose mean has a closed form.
        let spread = (1.0 + 2.0 * x).sqrt();
        let asymptote = h * erf(h / spread) + FRAC_2_SQRT_PI * x / spread * exp(-h * h / (1.0 + 2.0 * x));
        let [rest] = over_field(x, h, |node| [node.log_2cosh_less_asymptote]);
        return asymptote + rest - LN_2;
    }
    let [mean] = over_normal(x, h, |y| {
        let decay = decay((y.abs() * 2.0).fast_min(f64x4::splat(40.0)));
        [y.abs() + small_atanh(decay / (decay + 2.0)) * 2.0]
    });
    mean - LN_2
}

struct NormalNode {
    xi: f64x4,
    weight: f64x4,
}

/// The steps in xi on offer. The longest that keeps the step in y below [`STEP`] is taken.
const NORMAL_STEPS: [f64; 3] = [0.5, 1.0 / 3.0, STEP];

/// For a narrow Gaussian, x <= 1: sums over evenly spaced xi, out to 9 standard deviations.
#[inline(always)]
fn over_normal<const COUNT: usize>(x: f64, h: f64, integrands: impl Fn(f64x4) -> [f64x4; COUNT]) -> [f64; COUNT] {
    static GRIDS: LazyLock<[Vec<NormalNode>; 3]> = LazyLock::new(|| {
        NORMAL_STEPS.map(|step| {
            let node = |xi: [f64; 4]| NormalNode {
                xi: xi.into(),
                weight: xi.map(|xi| step / TAU.sqrt() * exp(-xi * xi / 2.0)).into(),
            };
            symmetric_grid(step, 9.0).map(node).collect()
        })
    });
    // A product by transform can leave a variance at -1e-17 instead of 0.
    let deviation = x.abs().sqrt();
    let grid = NORMAL_STEPS[..2].iter().filter(|&step| step * deviation > STEP).count();
    weighted_sums(GRIDS[grid].iter().map(|node| (node.weight, integrands(node.xi * deviation + h))))
}

/// Four values of y, with the parts of the integrands that decay.
struct FieldNode {
    y: f64x4,
    tanh_less_erf: f64x4,
    sech2: f64x4,
    bend: f64x4,
    log_2cosh_less_asymptote: f64x4,
}

/// For a wide Gaussian: sums over evenly spaced y, out to |y| = 20.
#[inline(always)]
fn over_field<const COUNT: usize>(x: f64, h: f64, integrands: impl Fn(&FieldNode) -> [f64x4; COUNT]) -> [f64; COUNT] {
    static GRID: LazyLock<Vec<FieldNode>> = LazyLock::new(|| {
        let node = |y: [f64; 4]| FieldNode {
            y: y.into(),
            tanh_less_erf: y.map(|y| libm::tanh(y) - erf(y)).into(),
            sech2: y.map(|y| exp(-2.0 * log_cosh(y))).into(),
            bend: y.map(|y| libm::tanh(y) * exp(-2.0 * log_cosh(y))).into(),
            log_2cosh_less_asymptote: y.map(|y| log_cosh(y) + LN_2 - y * erf(y)).into(),
        };
        symmetric_grid(STEP, 20.0).map(node).collect()
    });
    let height = STEP / (TAU * x).sqrt();
    let weight = |y: f64x4| decay(((y - h) * (y - h) * (0.5 / x)).fast_min(f64x4::splat(400.0))) * height;
    weighted_sums(GRID.iter().map(|node| (weight(node.y), integrands(node))))
}

/// Points `step` apart that reach past `reach` on both sides of 0, four at a time.
fn symmetric_grid(step: f64, reach: f64) -> impl Iterator<Item = [f64; 4]> {
    let half = (reach / step / 2.0).ceil() as i32 * 2;
    (-half..half).step_by(4).map(move |first| [0.5, 1.5, 2.5, 3.5].map(|lane| (f64::from(first) + lane) * step))
}

#[inline(always)]
fn weighted_sums<const COUNT: usize>(terms: impl Iterator<Item = (f64x4, [f64x4; COUNT])>) -> [f64; COUNT] {
    let mut sums = [f64x4::ZERO; COUNT];
    for (weight, values) in terms {
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
    }
    sums.map(|sum| sum.to_array().iter().sum())
}

/// Nodes and weights in xi for the mean of any function of sqrt(x) xi that is as smooth as tanh.
pub fn normal_nodes(x: f64) -> impl Iterator<Item = (f64, f64)> {
    let step = (STEP / x.sqrt()).min(0.4);
    let reach = (10.0 / step) as i32;
    (-reach..=reach).map(move |k| f64::from(k) * step).map(move |xi| (xi, step / TAU.sqrt() * exp(-xi * xi / 2.0)))
}
