//! A sweep's tasks, and what they have found so far.

use serde::Serialize;

use super::at_value;
use super::measures::Measure;
use super::probe::{Probe, Reading, Row};
use crate::error::{Result, refuse};
use crate::experiments::average::{Average, FEWEST, column};
use crate::experiments::truths::Basis;
use crate::model::ModelRecipe;
use crate::model::cost::{Cost, Work};
use crate::numeric::statistics::{Estimate, controlled_mean};
use crate::tasks::{Outcomes, Reporter, Task, Tasks, Ticket};
use crate::theory::claim::Claim;

pub const MOST_VALUES: usize = 200;
/// Over all points. The page reads every sample each time that it draws.
const MOST_SAMPLES_IN_ALL: usize = 200_000;
/// Of one core, as estimated.
const MOST_HOURS: f64 = 6.0;

pub struct Point {
    pub x: f64,
    pub model: ModelRecipe,
    pub iterations: usize,
    pub samples: usize,
}

pub struct Design {
    pub curves: Vec<Vec<Point>>,
    pub measures: Vec<&'static Measure>,
    pub seed: u32,
    pub sweeps: usize,
}

/// One measure at one point, with its verdicts.
#[derive(Clone, Copy)]
pub struct Finding {
    pub x: f64,
    pub y: Estimate,
    pub basis: Basis,
    pub claim: Option<Claim>,
}

/// What may be claimed of a point's model, if that can be built.
#[derive(Serialize)]
struct ClaimAt(ModelRecipe);

impl Task for ClaimAt {
    type Outcome = Option<Claim>;

    fn cost(&self) -> Cost {
        self.0.size().cost(Work::Solve { points: 1 })
    }

    async fn run(&self, _: &Reporter) -> Result<Option<Claim>> {
        let Ok(model) = self.0.shared().await else { return Ok(None) };
        Ok(Claim::of(&model).await.ok())
    }
}

struct PlannedPoint {
    x: f64,
    claim: Ticket<Option<Claim>>,
    /// One for each group of measures.
    averages: Vec<Average<Row>>,
}

/// Every point has samples of its own, so that points are independent. The measures at a point share them.
pub struct Sweep {
    pub measures: Vec<&'static Measure>,
    /// The measures that the same work gives.
    groups: Vec<Vec<&'static Measure>>,
    curves: Vec<Vec<PlannedPoint>>,
    /// Whether twice the samples would be allowed, and would help.
    pub has_room_to_double: bool,
}

impl Sweep {
    pub fn plan(Design { curves, measures, seed, sweeps }: Design, tasks: &mut Tasks) -> Result<Self> {
        let mut groups: Vec<Vec<&Measure>> = Vec::new();
        for &measure in &measures {
            match groups.iter_mut().find(|group| group[0].goes_with(measure)) {
                Some(group) => group.push(measure),
                None => groups.push(vec![measure]),
            }
        }
        let are_sampled: Vec<bool> = groups.iter().map(|group| group[0].uses("seed")).collect();
        let samples_in_all: usize = curves.iter().flatten().map(|point| point.samples).sum();
        if are_sampled.contains(&true) && samples_in_all > MOST_SAMPLES_IN_ALL {
            refuse!(
                "samples",
                "makes {samples_in_all} over all the points, past the limit of {MOST_SAMPLES_IN_ALL}; take fewer samples or points"
            );
        }
        let is_random = curves.iter().flatten().any(|point| !point.model.profile.is_given());
        let mut plan_point = |Point { x, model, iterations, samples }: Point| {
            // Fixed couplings are one sample. All that is averaged is the noise of whatever measures them.
            let samples = if model.profile.is_given() { FEWEST } else { samples.max(FEWEST) };
            let measurement = tasks.next_measurement();
            let claim = tasks.add_in_round(1, ClaimAt(model.clone()));
            let mut averages = Vec::new();
            for (group, &is_sampled) in groups.iter().zip(&are_sampled) {
                let probe =
                    Probe::new(model.clone(), group.clone(), iterations, sweeps).map_err(|error| at_value(x, error))?;
                averages.push(match is_sampled {
                    true => Average::plan_as(measurement, tasks, probe, seed, samples),
                    false => Average::plan_as(0, tasks, probe, 0, 1),
                });
            }
            Ok(PlannedPoint { x, claim, averages })
        };
        let curves = curves.into_iter().map(|points| points.into_iter().map(&mut plan_point).collect());
        let curves = curves.collect::<Result<_>>()?;
        let hours = tasks.cost().seconds / 3600.0;
        if hours > MOST_HOURS {
            refuse!(
                if are_sampled.contains(&true) { "samples" } else { "values" },
                "would keep one core busy for about {hours:.0} hours, past the limit of {MOST_HOURS}; take fewer, or a smaller model"
            );
        }
        let has_room_to_double = is_random && 2 * samples_in_all <= MOST_SAMPLES_IN_ALL && 2.0 * hours <= MOST_HOURS;
        Ok(Self { measures, groups, curves, has_room_to_double })
    }

    /// Each x of a curve that has a result so far, for one of [`Self::measures`].
    pub fn points(&self, curve: usize, measure: usize, outcomes: Outcomes) -> Vec<(f64, Result<Finding>)> {
        let name = self.measures[measure].name;
        let place = |(group, measures): (usize, &Vec<&Measure>)| {
            Some((group, measures.iter().position(|each| each.name == name)?))
        };
        let (group, position) = self.groups.iter().enumerate().find_map(place).expect("each measure has a group");
        let result = |point: &PlannedPoint| {
            let claim = outcomes.get(&point.claim)?;
            let rows = point.averages[group].rows(outcomes)?;
            let readings: Result<Vec<Reading>> = rows.into_iter().map(|row| Ok(row?)).collect();
            let finding = |readings: Vec<Reading>| {
                let basis = readings.iter().map(|reading| reading.basis).max().unwrap_or(Basis::Formula);
                let y = estimate(&readings, position);
                if !(y.value.is_finite() && y.error.is_finite()) {
                    refuse!("measure", "is {name}, which has no finite value here");
                }
                Ok(Finding { x: point.x, y, basis, claim })
            };
            Some((point.x, readings.and_then(finding)))
        };
        self.curves[curve].iter().filter_map(result).collect()
    }

    /// The same, without the points that failed.
    pub fn findings(&self, curve: usize, measure: usize, outcomes: Outcomes) -> Vec<Finding> {
        self.points(curve, measure, outcomes).into_iter().filter_map(|(_, finding)| finding.ok()).collect()
    }
}

fn estimate(readings: &[Reading], position: usize) -> Estimate {
    let values = column(readings, &|reading| reading.values[position]);
    if values.iter().all(|&value| value == values[0]) {
        return Estimate { value: values[0], error: 0.0 };
    }
    let controls = (0..readings[0].controls.len()).map(|k| column(readings, &|reading| reading.controls[k]));
    controlled_mean(&values, controls.collect())
}
