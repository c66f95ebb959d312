//! The three arithmetics in which spins are eliminated.

use wide::{f64x2, f64x4};

use crate::numeric::kernels::precise::{decay, small_atanh};

#[derive(Clone, Copy, PartialEq)]
pub enum Arithmetic {
    /// Tables hold weights.
    Plain,
    /// Tables hold the logs of weights: some ten times slower, but no coupling is too strong for it.
    Log,
    /// As `Log`, but a sum is its largest term. This finds a ground state.
    Max,
}

impl Arithmetic {
    #[inline(always)]
    pub fn one(self) -> f64 {
        if self == Self::Plain { 1.0 } else { 0.0 }
    }

    /// In logs it is finite, so that differences stay numbers.
    pub fn zero(self) -> f64 {
        if self == Self::Plain { 0.0 } else { -1e300 }
    }

    #[inline(always)]
    pub fn times(self, a: f64x2, b: f64x2) -> f64x2 {
        if self == Self::Plain { a * b } else { a + b }
    }

    #[inline(always)]
    pub fn plus(self, a: f64x2, b: f64x2) -> f64x2 {
        match self {
            Self::Plain => a + b,
            Self::Log => log_of_sum(a, b),
            Self::Max => a.fast_max(b),
        }
    }
}

/// log(e^a + e^b).
#[inline(never)]
fn log_of_sum(a: f64x2, b: f64x2) -> f64x2 {
    let [first, second] = (a - b).abs().to_array();
    if first > 40.0 && second > 40.0 {
        return a.fast_max(b);
    }
    let ratio = decay(f64x4::from_array([first, second, 0.0, 0.0]));
    let [first, second, ..] = small_atanh(ratio / (ratio + 2.0)).to_array();
    a.fast_max(b) + f64x2::from_array([first, second]) * 2.0
}

/// Runs `$body` with `$name` as a constant, so that each arithmetic gets a loop of its own.
macro_rules! specialised {
    ($name:ident = $value:expr, [$($kind:ident),+], $body:expr) => {
        match $value {
            $(Arithmetic::$kind => {
                let $name = Arithmetic::$kind;
                $body
            })+
            #[allow(unreachable_patterns)]
            _ => unreachable!("a ground state needs no such pass"),
        }
    };
}
pub(super) use specialised;
