//! What may be claimed in each regime, in the same words in every view.

use super::{Report, Tone, Value};
use crate::Law;
use crate::figure::Style;
use crate::settings::Settings;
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

    /// For a profile whose largest row sum is `row_sum`. Returns whether the theorems apply.
    pub(super) fn hypothesis(&mut self, settings: &Settings, row_sum: f64) -> bool {
        if settings.law() != Law::Gaussian {
            self.verdict(Tone::Caution, "not proven: not Gaussian", "The proofs need Gaussian couplings (Remark 1).");
        } else if settings.number("t") * row_sum >= std::f64::consts::LN_2 {
            let text = if row_sum == 1.0 { "not proven: $t$ ≥ log 2" } else { "not proven: $t C_{row}$ ≥ log 2" };
            self.verdict(
                Tone::Caution,
                text,
                "The theorems need t C_row < log 2, with C_row the largest row sum of S.",
            );
        } else {
            self.regime(Regime::Proven);
            return true;
        }
        false
    }

    /// Whether h or t is 0, in which case a note says why there is nothing to draw.
    pub(super) fn is_trivial(&mut self, settings: &Settings) -> bool {
        trivial(settings.number("t"), settings.number("h")).map(|reason| self.note(reason)).is_some()
    }

    /// The same, for a view that needs couplings but no field.
    pub(super) fn is_uncoupled(&mut self, settings: &Settings) -> bool {
        let reason = "At $t$ = 0 nothing is coupled, so there is nothing to measure. Raise $t$.";
        (settings.number("t") == 0.0).then(|| self.note(reason)).is_some()
    }
}

/// A solid line for what is proved, and a dashed one otherwise.
pub fn claimed(is_proven: bool) -> Style {
    if is_proven { Style::Line } else { Style::Dashed }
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
