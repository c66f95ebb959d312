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
        let [spin, g, sech2, sech4, bend] = if x > 1.0 { wide_means(x, h.abs()) } else { narrow_means(x, h.abs()) };
        // At h = 0 the terms cancel in pairs, but for rounding.
        let odd = |value: f64| if h == 0.0 { 0.0 } else { h.signum() * value };
        Self { spin: odd(spin), g, slope: 3.0 * sech4 - 2.0 * sech2, sech4, bend: odd(bend) }
    }
}

/// The means of T, T^2, 1 - T^2, (1 - T^2)^2 and T (1 - T^2), for x > 1 and h >= 0.
#[inline(never)]
fn wide_means(x: f64, h: f64) -> [f64; 5] {
    // The grid covers only what decays in y. The mean of the rest, erf y or 1, has a closed form.
    let mut sums = [f64x4::ZERO; 4];
    over_field(x, h, |node, even, odd| {
        sums[0] += odd * node.tanh_less_erf;
        sums[1] += even * node.sech2;
        sums[2] += even * node.sech2 * node.sech2;
        sums[3] += odd * node.bend;
    });
    let sech2 = total(sums[1]);
    [total(sums[0]) + erf(h / (1.0 + 2.0 * x).sqrt()), 1.0 - sech2, sech2, total(sums[2]), total(sums[3])]
}

/// The same for x <= 1.
#[inline(never)]
fn narrow_means(x: f64, h: f64) -> [f64; 5] {
    let (deviation, nodes) = normal_grid(x);
    // Nothing changes past this, and it spares the processor numbers that underflow.
    let h = h.min(100.0);
    let leap = (nodes[1].xi - nodes[0].xi) * deviation;
    let mut sums = [f64x4::ZERO; 5];
    for side in [2.0, -2.0] {
        // e^-2y and 1 - e^-2y, each by its own recurrence, so that neither cancels whether y is tiny or large.
        let (mut decay, mut loss) = decay_and_loss(nodes[0].xi * (side * deviation) + 2.0 * h);
        let (leap_decay, leap_loss) = decay_and_loss(leap * side);
        for node in nodes {
            let inverse = f64x4::ONE / (decay + 1.0);
            let tanh = loss * inverse;
            let sech2 = decay * inverse * inverse * 4.0;
            let [of_tanh, of_sech2] = [node.weight * tanh, node.weight * sech2];
            sums[0] += of_tanh;
            sums[1] += of_tanh * tanh;
            sums[2] += of_sech2;
            sums[3] += of_sech2 * sech2;
            sums[4] += of_sech2 * tanh;
            loss += decay * leap_loss;
            decay *= leap_decay;
        }
    }
    sums.map(total)
}

/// E log cosh(sqrt(x) xi + h).
pub fn mean_log_cosh(x: f64, h: f64) -> f64 {
    if x > 1.0 {
        // log 2 cosh y tends to y erf y, whose mean has a closed form.
        let spread = (1.0 + 2.0 * x).sqrt();
        let asymptote = h * erf(h / spread) + FRAC_2_SQRT_PI * x / spread * exp(-h * h / (1.0 + 2.0 * x));
        let mut rest = f64x4::ZERO;
        over_field(x, h, |node, even, _| rest += even * node.log_2cosh_less_asymptote);
        return asymptote + total(rest) - LN_2;
    }
    let (deviation, nodes) = normal_grid(x);
    let mut sum = f64x4::ZERO;
    for side in [deviation, -deviation] {
        for node in nodes {
            let y = (node.xi * side + h).abs();
            let decay = decay((y * 2.0).fast_min(f64x4::splat(40.0)));
            sum += node.weight * (y + small_atanh(decay / (decay + 2.0)) * 2.0);
        }
    }
    total(sum) - LN_2
}

struct NormalNode {
    xi: f64x4,
    weight: f64x4,
}

/// The steps in xi on offer. The longest that keeps the step in y below [`STEP`] is taken.
const NORMAL_STEPS: [f64; 3] = [0.5, 1.0 / 3.0, STEP];

/// For a narrow Gaussian, x <= 1: its deviation, and evenly spaced xi > 0 out to 9.
fn normal_grid(x: f64) -> (f64, &'static [NormalNode]) {
    static GRIDS: LazyLock<[Vec<NormalNode>; 3]> = LazyLock::new(|| {
        NORMAL_STEPS.map(|step| {
            let node = |xi: [f64; 4]| NormalNode {
                xi: xi.into(),
                weight: xi.map(|xi| step / TAU.sqrt() * exp(-xi * xi / 2.0)).into(),
            };
            half_grid(step, 9.0).map(node).collect()
        })
    });
    // A product by transform can leave a variance at -1e-17 instead of 0.
    let deviation = x.abs().sqrt();
    let grid = NORMAL_STEPS[..2].iter().filter(|&step| step * deviation > STEP).count();
    (deviation, &GRIDS[grid])
}

/// Four values of y, with the parts of the integrands that decay.
struct FieldNode {
    y: f64x4,
    tanh_less_erf: f64x4,
    sech2: f64x4,
    bend: f64x4,
    log_2cosh_less_asymptote: f64x4,
}

/// For a wide Gaussian: visits evenly spaced y > 0 out to 20, with the weight of y plus and minus that of -y.
#[inline(always)]
fn over_field(x: f64, h: f64, mut visit: impl FnMut(&FieldNode, f64x4, f64x4)) {
    static GRID: LazyLock<Vec<FieldNode>> = LazyLock::new(|| {
        let node = |y: [f64; 4]| FieldNode {
            y: y.into(),
            tanh_less_erf: y.map(|y| libm::tanh(y) - erf(y)).into(),
            sech2: y.map(|y| exp(-2.0 * log_cosh(y))).into(),
            bend: y.map(|y| libm::tanh(y) * exp(-2.0 * log_cosh(y))).into(),
            log_2cosh_less_asymptote: y.map(|y| log_cosh(y) + LN_2 - y * erf(y)).into(),
        };
        half_grid(STEP, 20.0).map(node).collect()
    });
    const LEAP: f64 = 4.0 * STEP;
    if h * h > 800.0 * x {
        // No term would reach 1e-30.
        return;
    }
    // From one vector to the next a weight changes by a ratio, and that ratio by a constant one.
    let start = |y: f64x4| [decay(y * y * (0.5 / x)) * (STEP / (TAU * x).sqrt()), decay((y + LEAP / 2.0) * (LEAP / x))];
    let [mut right, mut right_ratio] = start(GRID[0].y - h);
    let [mut left, mut left_ratio] = start(GRID[0].y + h);
    let narrowing = f64x4::splat(exp(-LEAP * LEAP / x));
    // The floor spares the processor numbers that underflow.
    let floor = f64x4::splat(1e-200);
    for node in GRID.iter() {
        visit(node, right + left, right - left);
        right = (right * right_ratio).fast_max(floor);
        left = (left * left_ratio).fast_max(floor);
        right_ratio *= narrowing;
        left_ratio *= narrowing;
    }
}

/// Points `step` apart, from half a step to past `reach`, four at a time.
fn half_grid(step: f64, reach: f64) -> impl Iterator<Item = [f64; 4]> {
    let count = (reach / step).ceil() as u32;
    (0..count).step_by(4).map(move |first| [0.5, 1.5, 2.5, 3.5].map(|lane| (f64::from(first) + lane) * step))
}

#[inline(always)]
fn total(lanes: f64x4) -> f64 {
    let [a, b, c, d] = lanes.to_array();
    (a + b) + (c + d)
}

/// Nodes and weights in xi for the mean of any function of sqrt(x) xi that is as smooth as tanh.
pub fn normal_nodes(x: f64) -> impl Iterator<Item = (f64, f64)> {
    let step = (STEP / x.sqrt()).min(0.4);
    let reach = (10.0 / step) as i32;
    (-reach..=reach).map(move |k| f64::from(k) * step).map(move |xi| (xi, step / TAU.sqrt() * exp(-xi * xi / 2.0)))
}
