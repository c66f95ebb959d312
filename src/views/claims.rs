//! Verdicts, in the same words in every view: on the theory, and on a truth that it is set against.

use serde::Serialize;

use super::{Report, Tone, Value};
use crate::Result;
use crate::figure::Style;
use crate::model::ModelRecipe;
use crate::model::cost::{Cost, Work};
use crate::record::Word;
use crate::tasks::{Outcomes, Reporter, Task, Tasks, Ticket};
use crate::theory::claim::{Claim, Obstacle, Regime, Standing};
use crate::truth::Origin;

#[derive(Serialize)]
struct ClaimOf(ModelRecipe);

impl Task for ClaimOf {
    type Outcome = Claim;

    fn cost(&self) -> Cost {
        self.0.size().cost(Work::Solve { points: 1 })
    }

    async fn run(&self, _: &Reporter) -> Result<Claim> {
        Claim::of(&self.0.shared().await?).await
    }
}

/// What may be claimed of a view's model. A view that scans K asks of its largest.
pub struct Verdict(Ticket<Claim>);

impl Verdict {
    pub fn plan(tasks: &mut Tasks, model: ModelRecipe) -> Self {
        Self(tasks.add_in_round(0, ClaimOf(model)))
    }

    pub fn claim(&self, outcomes: Outcomes) -> Option<Claim> {
        outcomes.get(&self.0)
    }

    /// Shows the regime once it is known, and says whether it is proven.
    pub fn show(&self, outcomes: Outcomes, report: &mut Report) -> bool {
        self.claim(outcomes).inspect(|claim| report.regime(claim)).is_some_and(|claim| claim.is_proven())
    }

    /// The same for a scan of K, which ends at `largest`.
    pub fn show_at(&self, largest: usize, outcomes: Outcomes, report: &mut Report) -> bool {
        let Some(claim) = self.claim(outcomes) else { return false };
        report.regime_as(&claim, format!("{} at $K$ = {largest}", claim.regime.name()));
        claim.is_proven()
    }
}

impl Report {
    pub(super) fn regime(&mut self, claim: &Claim) {
        self.regime_as(claim, claim.regime.name().into());
    }

    fn regime_as(&mut self, claim: &Claim, text: String) {
        self.value("regime", Value::Text(claim.regime.name()));
        self.regime_badge(claim, text);
    }

    pub(super) fn regime_badge(&mut self, claim: &Claim, text: String) {
        let help = match (claim.regime, claim.obstacle) {
            (Regime::Proven, _) => "The paper's assumptions hold, so its theorems do as K grows.",
            (Regime::Stable, Some(Obstacle::NotGaussian)) => {
                "The stability number is below 1, but the paper's proofs need Gaussian couplings (Remark 1)."
            }
            (Regime::Stable, Some(Obstacle::UnevenFields)) => {
                "The stability number is below 1, but the paper treats only one field h for all sites."
            }
            (Regime::Stable, Some(Obstacle::Signal)) => {
                "The stability number is below 1, but the paper treats neither a mean in the couplings nor a hint."
            }
            (Regime::Stable, _) => "The stability number is below 1, but the paper's proofs need t C_row < log 2.",
            (Regime::Sparse, _) => {
                "The theory is a limit of many neighbours, and here the effective K is below 8 or below log n."
            }
            (Regime::Unstable, _) => {
                "The stability number is 1 or more: Theorem 2's formula is not the free energy, and AMP is not expected to find the magnetisations."
            }
            (Regime::Given, _) => "The couplings are fixed, and the theory speaks only of random ones.",
        };
        self.verdict(tone(claim.regime), text, help);
        if claim.has_rivals {
            self.verdict(
                Tone::Bad,
                "several solutions",
                "The magnet can rest in more than one state. The formula takes the best that was found, and AMP may settle in another, far from the truth.",
            );
        }
    }

    /// Records and shows on what Parisi's formula rests.
    pub(super) fn standing(&mut self, standing: Standing) {
        self.value("standing", Value::Text(standing.name()));
        let tone = if standing.is_proved() { Tone::Good } else { Tone::Caution };
        self.verdict(tone, standing_label(standing), standing_help(standing));
    }

    /// Records and shows how a truth was found.
    pub(super) fn origin(&mut self, origin: Origin) {
        let Origin::MonteCarlo { mixed, .. } = origin else {
            self.value("truth", Value::Text("exact"));
            return self.verdict(Tone::Good, "exact", "From a sum over all states.");
        };
        self.value("truth", Value::Text("monte-carlo"));
        self.value("mixed", Value::Flag(mixed));
        match mixed {
            true => self.verdict(Tone::Good, "Monte Carlo has mixed", "Chains from scattered starts agree at every site."),
            false => self.verdict(
                Tone::Bad,
                "Monte Carlo has not mixed",
                "The chains may be stuck in different valleys, so neither their values nor their errors can be trusted.",
            ),
        }
    }
}

pub fn tone(regime: Regime) -> Tone {
    match regime {
        Regime::Proven => Tone::Good,
        Regime::Stable | Regime::Sparse | Regime::Given => Tone::Caution,
        Regime::Unstable => Tone::Bad,
    }
}

pub fn standing_label(standing: Standing) -> &'static str {
    match standing {
        Standing::Paper | Standing::Theorem => "theorem",
        Standing::Prediction => "prediction",
        Standing::Sparse => "prediction for many neighbours",
    }
}

pub fn standing_help(standing: Standing) -> &'static str {
    match standing {
        Standing::Paper => "Theorem 2 applies, and Parisi's formula gives the same value.",
        Standing::Theorem => {
            "For SK, and for blocks whose variances are positive semi-definite, it is proved that the free energy tends to Parisi's formula as n grows."
        }
        Standing::Prediction => {
            "The replica method predicts this value as K grows. For this profile or this law of the couplings, no theorem that is used here says so."
        }
        Standing::Sparse => {
            "The replica method predicts this value for many neighbours, and here the effective K is below 8 or below log n."
        }
    }
}

/// A solid line for what is proved, and a dashed one otherwise.
pub fn claimed(is_proven: bool) -> Style {
    if is_proven { Style::Line } else { Style::Dashed }
}

pub const NO_FIELD: &str = "At $h$ = 0 every magnetisation is 0 by symmetry, and so is every estimate: all errors vanish. Move $h$ away from 0.";
pub const NO_COUPLING: &str = "At $t$ = 0 the spins are free and every estimate is exact. Raise $t$.";

/// Why a view of the magnetisations has nothing to measure, if that is so.
pub fn trivial(t: f64, h: f64) -> Option<&'static str> {
    if h == 0.0 { Some(NO_FIELD) } else { uncoupled(t) }
}

/// The same, for a view that needs couplings but no field.
pub fn uncoupled(t: f64) -> Option<&'static str> {
    (t == 0.0).then_some(NO_COUPLING)
}

/// The sizes of a curve, or none if there is nothing to measure.
pub fn unless<'a>(excuse: Option<&str>, sizes: &'a [usize]) -> &'a [usize] {
    if excuse.is_some() { &[] } else { sizes }
}
