//! What a sweep can measure. A number in the answer of any call becomes a measure by one entry in [`MEASURES`].

use serde::{Serialize, Serializer};

use crate::Method;
use crate::calls::{self, Entry};
use crate::experiments::cavity::Squares;
use crate::experiments::truths::Basis;
use crate::numeric::sums::dot;
use crate::record::{Datum, Record};
use crate::settings::controls::Choice;
use Estimator::{Calls, Cavity, Error, Gap, LogZ, Norm};

/// The first is the view's default.
pub const MEASURES: &[Measure] = &[
    Measure::new("gap", "gap $F − F_n$", GAP, Gap),
    Measure::new("freeEnergy", "formula $F$", FREE_ENERGY, Calls(&["solve"], |answers| answers.number("freeEnergy"))),
    Measure::new("parisi", "Parisi's $F$", FREE_ENERGY, Calls(&["parisi"], |answers| answers.number("freeEnergy"))),
    Measure::new("logZPerSite", "true free energy $F_n$", FREE_ENERGY, LogZ),
    Measure::new("entropy", "formula's entropy", ENTROPY, Calls(&["solve"], |answers| answers.number("entropy"))),
    Measure::new("parisiEntropy", "Parisi's entropy", ENTROPY, Calls(&["parisi"], |answers| answers.number("entropy"))),
    Measure::new("overlap", "overlap", OVERLAP, Calls(&["solve"], |answers| answers.number("overlap"))),
    Measure::new("stability", "stability number", STABILITY, Calls(&["solve"], |answers| answers.number("stability"))),
    Measure::new("ampError", "AMP's error", ERROR, Error(Method::Amp)),
    Measure::new("naiveError", "error without Onsager", ERROR, Error(Method::Naive)),
    Measure::new("tapError", "TAP's error", ERROR, Error(Method::Tap)),
    Measure::new("bpError", "BP's error", ERROR, Error(Method::Bp)),
    Measure {
        judge: Some(|answers| Basis::of_ground_state(answers.record.get("isExact") == Some(&Datum::Flag(true)))),
        ..Measure::new(
            "groundEnergy",
            "ground energy",
            ENERGY,
            Calls(&["groundState"], |answers| answers.number("energy") / answers.n as f64),
        )
    },
    Measure::new(
        "recovery",
        "AMP's recovery",
        RECOVERY,
        Calls(&["amp", "planted"], |answers| dot([answers.sites("m"), answers.sites("signs")]) / answers.n as f64),
    ),
    Measure::new(
        "magnetisation",
        "formula's magnetisation",
        RECOVERY,
        Calls(&["solve"], |answers| answers.sites("magnetisation").iter().sum::<f64>() / answers.n as f64),
    ),
    Measure::new("norm", "norm of $W$", NORM, Norm),
    Measure::new("covariance", "squared covariance", SQUARE, Cavity(|squares| squares.covariance)),
    Measure::new("cavity", "cavity equation's error", SQUARE, Cavity(|squares| squares.cavity)),
    Measure::new("removal", "effect of removing a spin", SQUARE, Cavity(|squares| squares.removal)),
    Measure::new("overlapSpread", "overlap's spread", SQUARE, Cavity(|squares| squares.overlap)),
];

const GAP: Quantity = Quantity::vanishing("gap $F − F_n$");
const FREE_ENERGY: Quantity = Quantity::plain("free energy per site");
const ENTROPY: Quantity = Quantity::plain("entropy per site");
const OVERLAP: Quantity = Quantity::plain("overlap");
const STABILITY: Quantity = Quantity::plain("stability number $λ$");
const ERROR: Quantity = Quantity::vanishing("squared error of $m_i$");
const ENERGY: Quantity = Quantity::plain("energy per site");
const RECOVERY: Quantity = Quantity::plain("mean of $x_i m_i$");
const NORM: Quantity = Quantity::plain("norm ‖$W$‖");
const SQUARE: Quantity = Quantity::vanishing("mean square");

pub struct Measure {
    /// As the API spells it.
    pub name: &'static str,
    /// For a legend. It may hold `$maths$`.
    pub label: &'static str,
    pub quantity: Quantity,
    pub estimator: Estimator,
    /// For a measure from calls whose answers say how sure they are. Otherwise one that takes a seed counts as exact.
    pub judge: Option<fn(&Answers) -> Basis>,
}

/// What an axis shows. Measures of one quantity can share a figure.
#[derive(Clone, Copy, PartialEq)]
pub struct Quantity {
    pub label: &'static str,
    /// Whether it falls like a power of the size, and so suits a log axis.
    pub vanishes: bool,
}

#[derive(Clone, Copy)]
pub enum Estimator {
    /// Read from the answers of these calls. If any takes a `seed`, it is averaged over seeds. They also get the
    /// sweep's `iterations` and `sweeps`, if they take such.
    Calls(&'static [&'static str], fn(&Answers) -> f64),
    /// By Guerra's interpolation where that applies, and otherwise as [`Self::LogZ`] is.
    Gap,
    /// With control variates.
    LogZ,
    Error(Method),
    Norm,
    Cavity(fn(&Squares) -> f64),
}

/// The fields of some calls' answers, on one model and seed.
pub struct Answers {
    pub n: usize,
    pub record: Record,
}

/// Each panics if no call of the measure gives such a field. A test sweeps every measure.
impl Answers {
    pub fn number(&self, name: &str) -> f64 {
        let Some(Datum::Number(number)) = self.record.get(name) else { panic!("no call gave the number {name}") };
        *number
    }

    fn sites(&self, name: &str) -> &[f64] {
        let Some(Datum::Sites(values)) = self.record.get(name) else { panic!("no call gave the list {name}") };
        values
    }
}

impl Quantity {
    const fn plain(label: &'static str) -> Self {
        Self { label, vanishes: false }
    }

    const fn vanishing(label: &'static str) -> Self {
        Self { label, vanishes: true }
    }
}

impl Measure {
    const fn new(name: &'static str, label: &'static str, quantity: Quantity, estimator: Estimator) -> Self {
        Self { name, label, quantity, estimator, judge: None }
    }

    /// # Panics
    /// If there is none of that name.
    pub fn named(name: &str) -> &'static Self {
        MEASURES.iter().find(|measure| measure.name == name).expect("a measure in the table")
    }

    pub(super) fn calls(&self) -> impl Iterator<Item = &'static Entry> {
        let names = if let Calls(names, _) = self.estimator { names } else { &[] };
        names.iter().map(|name| calls::find(name).unwrap_or_else(|_| unreachable!("a call in the registry")))
    }

    /// Whether it depends on the option `seed`, `iterations` or `sweeps`.
    pub fn uses(&self, option: &str) -> bool {
        match self.estimator {
            Calls(..) => self.calls().any(|call| call.has_option(option)),
            Error(_) => true,
            Gap | LogZ => option != "iterations",
            Norm | Cavity(_) => option == "seed",
        }
    }

    /// Whether the same work gives both.
    pub(super) fn goes_with(&self, other: &Self) -> bool {
        match (self.estimator, other.estimator) {
            (Calls(own, _), Calls(others, _)) => own == others,
            (own, others) => std::mem::discriminant(&own) == std::mem::discriminant(&others),
        }
    }
}

/// As its name, which is all that telling tasks apart needs.
impl Serialize for Measure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

pub fn choices() -> Vec<Choice> {
    MEASURES.iter().map(|measure| Choice { value: measure.name, label: measure.label, help: "" }).collect()
}
