//! Averages over samples. Workers share the samples in batches, which are merged in a fixed order, so no result
//! depends on the number of workers.

use std::ops::Range;
use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::model::Disorder;
use crate::model::cost::Cost;
use crate::numeric::random::Purpose;
use crate::numeric::statistics::{Estimate, mean};
use crate::tasks::{Outcomes, Reporter, Task, Tasks, Ticket};

/// The fewest samples of an average: enough for an error bar.
pub const FEWEST: usize = 6;
/// Where batches end: after a short first one, for an early picture, here and at each double of it.
const FIRST_DOUBLING: usize = 10;
/// A longer batch is cut into pieces of about this length, so that all workers share even a single average.
const PIECE_SECONDS: f64 = 0.2;
const MOST_PIECES: usize = 8;
/// Batches start in this many rounds, so that all the averages of a plan sharpen together.
const ROUNDS: usize = 32;
/// Each measurement has 2 to this power sample numbers of its own, so that measurements are independent.
const NUMBER_BITS: u32 = 24;
/// Below 2 to this power.
pub const MOST_SAMPLES: usize = 100_000;
const SAMPLE_BITS: u32 = 17;

/// Something measured on one sample after another.
#[expect(async_fn_in_trait, reason = "no future here crosses a thread")]
pub trait Experiment: Serialize + 'static {
    type Row: Serialize + DeserializeOwned;

    /// Of one sample.
    fn cost(&self) -> Cost;

    /// A row for each draw.
    async fn rows(&self, draws: &[Disorder]) -> Result<Vec<Self::Row>>;
}

#[derive(Serialize)]
struct Batch<E> {
    experiment: Rc<E>,
    seed: u32,
    numbers: Range<u64>,
}

impl<E: Experiment> Task for Batch<E> {
    type Outcome = Vec<E::Row>;

    fn cost(&self) -> Cost {
        self.experiment.cost().times(self.numbers.clone().count())
    }

    async fn run(&self, _: &Reporter) -> Result<Vec<E::Row>> {
        self.experiment.rows(&draws(self.seed, self.numbers.clone())).await
    }
}

fn draws(seed: u32, numbers: Range<u64>) -> Vec<Disorder> {
    numbers.map(|number| Disorder::new(seed, number)).collect()
}

/// A seed that stands for a draw of an average, for whatever takes a seed. The first 2^15 measurements of a plan
/// never get the same one twice.
pub fn own_seed(Disorder { seed, number }: Disorder) -> u32 {
    let measurement = (number >> NUMBER_BITS) as u32;
    let sample = (number % (1 << NUMBER_BITS)) as u32;
    let [mask, _] = Disorder::new(seed, 0).key(Purpose::Chains).0;
    mask ^ (measurement << SAMPLE_BITS) ^ sample
}

/// Only the last batch depends on `count`, so a larger count keeps the work that is done.
fn batches(count: usize, seconds_per_sample: f64) -> Vec<Range<usize>> {
    let mut batches = Vec::new();
    let mut start = 0;
    for end in [FEWEST].into_iter().chain((0..).map(|doublings| FIRST_DOUBLING << doublings)) {
        let length = end - start;
        let pieces = (length as f64 * seconds_per_sample / PIECE_SECONDS) as usize;
        let pieces = pieces.clamp(1, MOST_PIECES.min(length));
        let edge = |piece: usize| count.min(start + length * piece / pieces);
        batches.extend((0..pieces).map(|piece| edge(piece)..edge(piece + 1)).filter(|batch| !batch.is_empty()));
        if end >= count {
            break;
        }
        start = end;
    }
    batches
}

/// One experiment on many samples.
pub struct Average<Row> {
    batches: Vec<Ticket<Vec<Row>>>,
    count: usize,
}

impl<Row: DeserializeOwned> Average<Row> {
    /// A new measurement, whose samples no other has.
    pub fn plan<E: Experiment<Row = Row>>(tasks: &mut Tasks, experiment: E, seed: u32, count: usize) -> Self {
        let measurement = tasks.next_measurement();
        Self::plan_as(measurement, tasks, experiment, seed, count.max(FEWEST))
    }

    /// Experiments that are planned as the same measurement see the same samples.
    pub fn plan_as<E: Experiment<Row = Row>>(
        measurement: u64,
        tasks: &mut Tasks,
        experiment: E,
        seed: u32,
        count: usize,
    ) -> Self {
        let experiment = Rc::new(experiment);
        let number = |sample: usize| (measurement << NUMBER_BITS) + sample as u64;
        let add = |Range { start, end }| {
            let round = if start < FEWEST { 1 } else { 2 + ROUNDS * start / count };
            tasks.add_in_round(
                round,
                Batch { experiment: experiment.clone(), seed, numbers: number(start)..number(end) },
            )
        };
        Self { batches: batches(count, experiment.cost().seconds).into_iter().map(add).collect(), count }
    }

    /// The rows so far, once they are enough for an error bar: a short later batch can arrive before the first.
    pub fn rows(&self, outcomes: Outcomes) -> Option<Vec<Row>> {
        let mut rows = Vec::new();
        self.batches.iter().for_each(|batch| rows.append(&mut outcomes.get(batch).unwrap_or_default()));
        (rows.len() >= FEWEST.min(self.count)).then_some(rows)
    }
}

/// An average at each of some sizes: values of K, n or a depth.
pub struct Curve<Row>(Vec<(usize, Average<Row>)>);

impl<Row: DeserializeOwned> Curve<Row> {
    /// `at` gives the experiment at a size, and its number of samples.
    pub fn plan<E: Experiment<Row = Row>>(
        tasks: &mut Tasks,
        sizes: &[usize],
        seed: u32,
        at: &dyn Fn(usize) -> (E, usize),
    ) -> Self {
        let average = |&size: &usize| {
            let (experiment, count) = at(size);
            (size, Average::plan(tasks, experiment, seed, count))
        };
        Self(sizes.iter().map(average).collect())
    }

    pub fn points(&self, outcomes: Outcomes) -> Points<Row> {
        Points(self.0.iter().filter_map(|(size, average)| Some((*size, average.rows(outcomes)?))).collect())
    }
}

/// The rows so far at each size that has any.
pub struct Points<Row>(pub Vec<(usize, Vec<Row>)>);

/// Each x with its measured y.
pub type Measured = Vec<(f64, Estimate)>;

impl<Row> Points<Row> {
    pub fn at(&self, size: usize) -> Option<&[Row]> {
        self.0.iter().find(|(own, _)| *own == size).map(|(_, rows)| rows.as_slice())
    }

    /// An estimate at each size, where it is finite.
    pub fn estimates(&self, of: &dyn Fn(&[Row]) -> Estimate) -> Measured {
        self.0.iter().map(|(size, rows)| (*size as f64, of(rows))).filter(|(_, y)| y.error.is_finite()).collect()
    }

    pub fn means(&self, of: &dyn Fn(&Row) -> f64) -> Measured {
        self.estimates(&|rows| mean_of(rows, of))
    }
}

pub fn column<Row>(rows: &[Row], of: &dyn Fn(&Row) -> f64) -> Vec<f64> {
    rows.iter().map(of).collect()
}

pub fn mean_of<Row>(rows: &[Row], of: &dyn Fn(&Row) -> f64) -> Estimate {
    mean(&column(rows, of))
}
