//! One point of a sweep, for the measures that the same work gives.

use serde::{Deserialize, Serialize};

use super::measures::{Answers, Estimator, Measure};
use crate::calls::Prepared;
use crate::error::{Error, Result, refuse};
use crate::experiments::amp_error::FinalErrors;
use crate::experiments::average::{Experiment, own_seed};
use crate::experiments::cavity::CavitySquares;
use crate::experiments::gap::{Estimators, Gap, Gaps};
use crate::experiments::norm::Norm;
use crate::experiments::truths::Basis;
use crate::model::cost::Cost;
use crate::model::{Disorder, ModelRecipe};
use crate::record::Record;
use crate::settings::Attributes;
use crate::truth::exact::check_reach;

#[derive(Serialize)]
pub struct Probe {
    model: ModelRecipe,
    /// All go with the first.
    measures: Vec<&'static Measure>,
    /// These two are 0 where they play no part, so that changing them keeps the work.
    iterations: usize,
    sweeps: usize,
    #[serde(skip)]
    cost: Cost,
}

/// One sample's value of each measure.
#[derive(Serialize, Deserialize)]
pub struct Reading {
    pub values: Vec<f64>,
    /// Numbers of mean 0 that explain part of the spread.
    pub controls: Vec<f64>,
    pub basis: Basis,
}

/// An [`Error`] that is kept as an outcome, so that it ends one point and not the sweep.
#[derive(Clone, Serialize, Deserialize)]
pub struct Failure {
    field: String,
    detail: String,
}

pub type Row = std::result::Result<Reading, Failure>;

impl From<Failure> for Error {
    fn from(Failure { field, detail }: Failure) -> Self {
        Self::new(&field, detail)
    }
}

impl Probe {
    /// Refuses all that is known to be out of reach before any work.
    pub fn new(model: ModelRecipe, measures: Vec<&'static Measure>, iterations: usize, sweeps: usize) -> Result<Self> {
        let first = measures[0];
        let iterations = if first.uses("iterations") { iterations } else { 0 };
        let sweeps = if first.uses("sweeps") { sweeps } else { 0 };
        let probe = Self { model, measures, iterations, sweeps, cost: Cost::default() };
        if probe.model.profile.is_given() && matches!(first.estimator, Estimator::Gap | Estimator::Cavity(_)) {
            refuse!("measure", "is {}, which needs random couplings; give a profile, or another measure", first.name);
        }
        if probe.model.signal.is_felt() && matches!(first.estimator, Estimator::Cavity(_)) {
            refuse!(
                "measure",
                "is {}, a step of the proof, which has no mean and no hint; leave those at 0",
                first.name
            );
        }
        let cost = probe.checked_cost()?;
        cost.check()?;
        Ok(Self { cost, ..probe })
    }

    fn checked_cost(&self) -> Result<Cost> {
        let estimator = self.measures[0].estimator;
        if !matches!(estimator, Estimator::Calls(..)) {
            self.model.profile.check_storable()?;
        }
        Ok(match estimator {
            Estimator::Calls(..) => self.calls(1)?.iter().fold(Cost::default(), |cost, call| cost.then(call.cost)),
            Estimator::Gap | Estimator::LogZ => self.gap().cost(),
            Estimator::Error(_) => {
                let errors = self.errors();
                errors.methods.iter().try_for_each(|method| method.check(self.model.size()))?;
                errors.cost()
            }
            Estimator::Norm => Norm(self.model.clone()).cost(),
            Estimator::Cavity(_) => {
                check_reach(&self.model.profile)?;
                self.cavity().cost()
            }
        })
    }

    fn calls(&self, seed: u32) -> Result<Vec<Prepared>> {
        let options = [("seed", seed as usize), ("iterations", self.iterations), ("sweeps", self.sweeps)];
        let options: Attributes = options.into_iter().map(|(name, value)| (name, value.to_string())).collect();
        self.measures[0].calls().map(|call| call.prepare_on(self.model.clone(), &options)).collect()
    }

    fn gap(&self) -> Gap {
        // The true free energy never leans on Guerra's identity, so that it can test the theory.
        let is_gap = matches!(self.measures[0].estimator, Estimator::Gap);
        let estimators = if is_gap { Estimators::Best } else { Estimators::Direct };
        Gap { model: self.model.clone(), estimators, sweeps: self.sweeps }
    }

    fn errors(&self) -> FinalErrors {
        let method =
            |measure: &&Measure| if let Estimator::Error(method) = measure.estimator { Some(method) } else { None };
        let methods = self.measures.iter().filter_map(method).collect();
        FinalErrors { model: self.model.clone(), methods, iterations: self.iterations, sweeps: self.sweeps }
    }

    fn cavity(&self) -> CavitySquares {
        CavitySquares { model: self.model.clone(), u: 1.0 }
    }

    fn reading(&self, basis: Basis, value: &dyn Fn(Estimator) -> Option<f64>) -> Reading {
        let values = self.measures.iter().filter_map(|measure| value(measure.estimator)).collect();
        Reading { values, controls: Vec::new(), basis }
    }

    fn read_gaps(&self, gaps: &Gaps) -> Reading {
        let Some(direct) = gaps.direct.first() else { return self.reading(gaps.basis, &|_| Some(gaps.guerra)) };
        let value = |estimator| Some(if let Estimator::Gap = estimator { direct.gap } else { direct.log_z_per_site });
        Reading { controls: direct.controls.to_vec(), ..self.reading(gaps.basis, &value) }
    }

    async fn read_calls(&self, disorder: Disorder) -> Result<Reading> {
        let mut answers = Answers { n: self.model.n(), record: Record::default() };
        for call in self.calls(own_seed(disorder))? {
            answers.record.0.extend(call.answer_again().await?.0);
        }
        let judged = self.measures.iter().filter_map(|measure| measure.judge).map(|judge| judge(&answers)).max();
        let basis = judged.unwrap_or(if self.measures[0].uses("seed") { Basis::Exact } else { Basis::Formula });
        Ok(self.reading(basis, &|each| if let Estimator::Calls(_, read) = each { Some(read(&answers)) } else { None }))
    }

    async fn readings(&self, draws: &[Disorder]) -> Result<Vec<Reading>> {
        let mut readings = Vec::new();
        match self.measures[0].estimator {
            Estimator::Calls(..) => {
                for &disorder in draws {
                    readings.push(self.read_calls(disorder).await?);
                }
            }
            Estimator::Gap | Estimator::LogZ => {
                readings.extend(self.gap().rows(draws).await?.iter().map(|gaps| self.read_gaps(gaps)));
            }
            Estimator::Error(_) => {
                for row in self.errors().rows(draws).await? {
                    let value =
                        |each| if let Estimator::Error(method) = each { Some(row.of(method).mean) } else { None };
                    readings.push(self.reading(row.basis, &value));
                }
            }
            Estimator::Norm => {
                for norm in Norm(self.model.clone()).rows(draws).await? {
                    readings.push(self.reading(Basis::Exact, &|_| Some(norm)));
                }
            }
            Estimator::Cavity(_) => {
                for squares in self.cavity().rows(draws).await? {
                    let value = |each| if let Estimator::Cavity(read) = each { Some(read(&squares)) } else { None };
                    readings.push(self.reading(Basis::Exact, &value));
                }
            }
        }
        Ok(readings)
    }
}

impl Experiment for Probe {
    type Row = Row;

    fn cost(&self) -> Cost {
        self.cost
    }

    async fn rows(&self, draws: &[Disorder]) -> Result<Vec<Row>> {
        Ok(match self.readings(draws).await {
            Ok(readings) => readings.into_iter().map(Ok).collect(),
            Err(Error { field, detail, .. }) => {
                let failure = Failure { field, detail };
                draws.iter().map(|_| Err(failure.clone())).collect()
            }
        })
    }
}
