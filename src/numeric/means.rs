//! The Gaussian means at one field h, as piecewise polynomials in the variance x.
//!
//! There are four pieces per octave of x + 1/64. Each interpolates the quadrature at Chebyshev
//! nodes when first used, so a value depends on (x, h) alone and costs one Horner sum.

use std::cell::OnceCell;
use std::f64::consts::PI;
use std::rc::Rc;

use wide::f64x2;

use super::gaussian::{Means, mean_log_cosh};
use super::recent::Recent;

const TERMS: usize = 12;
const OFFSET: f64 = 1.0 / 64.0;
/// The bits of an f64 below its exponent and first two mantissa bits.
const WITHIN_PIECE: u32 = 50;
const FIRST_PIECE: u64 = OFFSET.to_bits() >> WITHIN_PIECE;
/// Enough for x up to 2^90, past the largest t times the largest row sum.
const PIECES: usize = 384;

type Polynomial = [f64; TERMS];

struct Piece {
    centre: f64,
    inverse_radius: f64,
    /// (g(x) - g(0)) / x, so that g keeps its relative accuracy as x tends to 0.
    rise: Polynomial,
    slope: Polynomial,
    spin: Polynomial,
    log_cosh: Polynomial,
    sech4: Polynomial,
    bend: Polynomial,
}

impl Piece {
    /// Sums the even powers in one lane and the odd ones in the other.
    #[inline(always)]
    fn evaluate(&self, polynomial: &Polynomial, x: f64) -> f64 {
        let u = (x - self.centre) * self.inverse_radius;
        let square = f64x2::splat(u * u);
        let pairs = polynomial.as_chunks::<2>().0;
        let mut halves = f64x2::from_array(pairs[TERMS / 2 - 1]);
        for pair in pairs[..TERMS / 2 - 1].iter().rev() {
            halves = halves * square + f64x2::from_array(*pair);
        }
        let [even, odd] = halves.to_array();
        even + u * odd
    }
}

/// [`Means`] for many variances at one field.
pub struct MeanTable {
    h: f64,
    g_at_zero: f64,
    pieces: Vec<OnceCell<Box<Piece>>>,
}

impl MeanTable {
    pub fn new(h: f64) -> Self {
        Self { h, g_at_zero: Means::at(0.0, h).g, pieces: (0..PIECES).map(|_| OnceCell::new()).collect() }
    }

    /// The last table made this way on this thread, if it is for the same h: the tasks of a page all ask for one.
    pub fn shared(h: f64) -> Rc<Self> {
        thread_local! { static RECENT: Recent<f64, Rc<MeanTable>> = const { Recent::empty() }; }
        RECENT.with(|recent| recent.get(&h).unwrap_or_else(|| recent.keep(h, Rc::new(Self::new(h)))))
    }

    pub fn h(&self) -> f64 {
        self.h
    }

    /// Inlined, so that the means which the caller ignores cost nothing.
    #[inline(always)]
    pub fn at(&self, x: f64) -> Means {
        let piece = self.piece(x);
        Means {
            spin: piece.evaluate(&piece.spin, x),
            g: self.g_at_zero + x * piece.evaluate(&piece.rise, x),
            slope: piece.evaluate(&piece.slope, x),
            sech4: piece.evaluate(&piece.sech4, x).abs(),
            bend: piece.evaluate(&piece.bend, x),
        }
    }

    #[inline]
    pub fn log_cosh(&self, x: f64) -> f64 {
        let piece = self.piece(x);
        piece.evaluate(&piece.log_cosh, x)
    }

    #[inline(always)]
    fn piece(&self, x: f64) -> &Piece {
        // A product by transform can leave a variance at -1e-17 instead of 0.
        let index = (x.abs() + OFFSET).to_bits() >> WITHIN_PIECE;
        self.pieces[(index - FIRST_PIECE) as usize].get_or_init(|| self.fit(index))
    }

    #[cold]
    fn fit(&self, index: u64) -> Box<Piece> {
        let [low, high] = [index, index + 1].map(|index| f64::from_bits(index << WITHIN_PIECE) - OFFSET);
        let (centre, radius) = ((low + high) / 2.0, (high - low) / 2.0);
        let nodes: Polynomial = std::array::from_fn(|k| libm::cos(PI * (k as f64 + 0.5) / TERMS as f64));
        let samples = nodes.map(|u| centre + radius * u).map(|x| (x, Means::at(x, self.h)));
        Box::new(Piece {
            centre,
            inverse_radius: 1.0 / radius,
            rise: interpolate(&nodes, samples.map(|(x, means)| (means.g - self.g_at_zero) / x)),
            slope: interpolate(&nodes, samples.map(|(_, means)| means.slope)),
            spin: interpolate(&nodes, samples.map(|(_, means)| means.spin)),
            log_cosh: interpolate(&nodes, samples.map(|(x, _)| mean_log_cosh(x, self.h))),
            sech4: interpolate(&nodes, samples.map(|(_, means)| means.sech4)),
            bend: interpolate(&nodes, samples.map(|(_, means)| means.bend)),
        })
    }
}

/// The coefficients of the polynomial through the points: Newton's divided differences, expanded.
fn interpolate(nodes: &Polynomial, mut c: Polynomial) -> Polynomial {
    for order in 1..TERMS {
        for k in (order..TERMS).rev() {
            c[k] = (c[k] - c[k - 1]) / (nodes[k] - nodes[k - order]);
        }
    }
    for order in (0..TERMS - 1).rev() {
        for k in order..TERMS - 1 {
            c[k] -= nodes[order] * c[k + 1];
        }
    }
    c
}
