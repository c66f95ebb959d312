//! What may be claimed in each regime, in the same words in every view.

use super::{Report, Tone, Value};
use crate::theory::stability::Regime;

impl Report {
    pub(super) fn regime(&mut self, regime: Regime) {
        self.value("regime", Value::Text(regime.name()));
        let (tone, help) = match regime {
            Regime::Proven => (Tone::Good, "t C_row < log 2, so the theorems hold as K grows."),
            Regime::Stable => (Tone::Caution, "The stability number is below 1, but the paper proves nothing here."),
            Regime::Unstable => (Tone::Bad, "The stability number is 1 or more: the formula is not the free energy."),
            Regime::Given => (Tone::Caution, "The couplings are fixed, and the theory speaks only of random ones."),
        };
        self.verdict(tone, regime.name(), help);
    }

    /// For profiles whose largest row sum is 1. Returns whether the theorems apply.
    pub(super) fn hypothesis(&mut self, t: f64) -> bool {
        let holds = t < std::f64::consts::LN_2;
        match holds {
            true => self.regime(Regime::Proven),
            false => self.verdict(Tone::Caution, "not proven: $t$ ≥ log 2", "The theorems need t < log 2."),
        }
        holds
    }
}

/// Why there is nothing to draw when h or t is 0.
pub fn trivial(t: f64, h: f64) -> Option<&'static str> {
    if h == 0.0 {
        Some(
            "At $h$ = 0 every magnetisation is 0 by symmetry, and so is every estimate: all errors vanish. Move $h$ away from 0.",
        )
    } else {
        (t == 0.0).then_some("At $t$ = 0 the spins are free and every estimate is exact. Raise $t$.")
    }
}
