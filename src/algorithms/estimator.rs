//! AMP and its rivals behind one interface.

use serde::Serialize;

use super::amp::Amp;
use super::belief_propagation::BeliefPropagation;
use super::recursion::Onsager;
use super::settling::{Settling, Status};
use crate::Result;
use crate::model::cost::{Size, Work};
use crate::model::limits::{MOST_LISTED_PAIRS, check_pairs};
use crate::model::{Disorder, Model, Sample};
use crate::numeric::pace::Progress;
use crate::record::words;
use crate::theory::claim::{Claim, Regime};

words! {
    pub enum Method {
        /// Theorem 5.
        Amp = "amp" as "AMP",
        Naive = "naive" as "no Onsager term",
        /// The Onsager term from the squares of this W.
        Tap = "tap" as "TAP",
        /// Belief propagation.
        Bp = "bp" as "BP",
    }
}

impl Method {
    /// The Onsager term with which the method is [`Amp`], if it is.
    pub fn onsager(self) -> Option<Onsager> {
        match self {
            Self::Amp => Some(Onsager::Expected),
            Self::Naive => Some(Onsager::Off),
            Self::Tap => Some(Onsager::Sampled),
            Self::Bp => None,
        }
    }

    /// Refuses a model that is too large for this method alone.
    pub fn check(self, size: Size) -> Result<()> {
        let pairs = if self == Self::Bp { size.pairs } else { 0 };
        check_pairs("method", pairs, MOST_LISTED_PAIRS, "bp keeps two messages for each, so use amp or tap")
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Iteration {
    pub method: Method,
    pub iterations: usize,
    /// The share of the old value that each update keeps, below 1. It leaves the fixed points alone,
    /// but state evolution describes only a damping of 0.
    pub damping: f64,
}

impl Iteration {
    pub fn of(method: Method, iterations: usize) -> Self {
        Self { method, iterations, damping: 0.0 }
    }

    pub fn work(self) -> Work {
        match self.method {
            Method::Bp => Work::BeliefPropagation { iterations: self.iterations },
            _ => Work::Amp { iterations: self.iterations },
        }
    }
}

/// The end of a run.
#[derive(Clone, Debug)]
pub struct Run {
    /// Tanh(x^iterations).
    pub m: Vec<f64>,
    /// Whether the iteration stopped. It may stop far from the truth.
    pub status: Status,
    /// What the theory lets one expect of `m`.
    pub regime: Regime,
    /// See [`Claim::has_rivals`].
    pub has_rivals: bool,
    /// `steps[l]` is the mean of (x^(l+1) - x^l)^2.
    pub steps: Vec<f64>,
}

/// Runs exactly `iteration.iterations` steps.
///
/// ```
/// use glasslab::{Disorder, Iteration, Method, Model, Profile, amp, finish, solve};
///
/// // The mean squared magnetisation of one large sample is near the theory's overlap.
/// let model = Model::new(Profile::sk(1000)?, 0.5, 0.5)?;
/// let run = finish(amp(&model, Disorder::new(1, 0), Iteration::of(Method::Amp, 30), &|_progress| ()))?;
/// let overlap = run.m.iter().map(|m| m * m).sum::<f64>() / 1000.0;
/// let (_, theory) = finish(solve(&model))?;
/// assert!((overlap - theory.overlap).abs() < 0.03);
/// # Ok::<(), glasslab::Error>(())
/// ```
pub async fn amp(model: &Model, disorder: Disorder, iteration: Iteration, progress: Progress<'_>) -> Result<Run> {
    let Claim { regime, has_rivals, .. } = Claim::of(model).await?;
    let mut estimator = Estimator::new(model.sample(disorder), iteration).await?;
    for done in 1..=iteration.iterations {
        estimator.advance().await;
        progress(done as f64 / iteration.iterations as f64);
    }
    let settling = estimator.settling();
    Ok(Run {
        m: estimator.magnetisations(),
        status: settling.status(),
        regime,
        has_rivals,
        steps: settling.squared_steps().to_vec(),
    })
}

/// Any of the methods, one step at a time.
pub enum Estimator<'a> {
    Amp(Box<Amp<'a>>),
    Bp(Box<BeliefPropagation>),
}

impl<'a> Estimator<'a> {
    pub async fn new(sample: Sample<'a>, Iteration { method, iterations, damping }: Iteration) -> Result<Self> {
        Ok(match method.onsager() {
            Some(onsager) => Self::Amp(Box::new(Amp::new(sample, onsager, damping, iterations).await?)),
            None => Self::Bp(Box::new(BeliefPropagation::new(sample, damping, iterations).await?)),
        })
    }

    pub async fn advance(&mut self) {
        match self {
            Self::Amp(amp) => drop(amp.advance().await),
            Self::Bp(beliefs) => beliefs.advance().await,
        }
    }

    pub fn magnetisations(&self) -> Vec<f64> {
        match self {
            Self::Amp(amp) => amp.magnetisations(),
            Self::Bp(beliefs) => beliefs.magnetisations(),
        }
    }

    pub fn settling(&self) -> &Settling {
        match self {
            Self::Amp(amp) => &amp.settling,
            Self::Bp(beliefs) => &beliefs.settling,
        }
    }
}
