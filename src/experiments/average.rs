//! Averages over samples. Workers share the samples in batches, which are merged in a fixed order, so no result
//! depends on the number of workers.

use std::ops::Range;
use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::model::Disorder;
use crate::model::cost::Cost;
use crate::numeric::statistics::{Estimate, mean};
use crate::tasks::{Outcomes, Reporter, Task, Tasks, Ticket};

/// The fewest samples of an average: enough for an error bar.
pub const FEWEST: usize = 6;
/// Where each round of batches ends, in 32nds of the samples. The first is short, for an early picture.
const ROUNDS: [usize; 7] = [1, 4, 10, 16, 22, 28, 32];
/// Each measurement has 2 to this power sample numbers of its own, so that measurements are independent.
const NUMBER_BITS: u32 = 24;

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

/// The sample numbers of each round, for a new measurement of `count` samples.
fn rounds(tasks: &mut Tasks, count: usize) -> Vec<Range<u64>> {
    let count = count.max(FEWEST);
    let first = tasks.next_measurement() << NUMBER_BITS;
    let mut start = first;
    let next = |share: usize| {
        let end = first + (count * share / 32).max(FEWEST) as u64;
        std::mem::replace(&mut start, end)..end
    };
    ROUNDS.into_iter().map(next).collect()
}

/// One experiment on many samples.
pub struct Average<Row>(Vec<Ticket<Vec<Row>>>);

impl<Row: DeserializeOwned> Average<Row> {
    pub fn plan<E: Experiment<Row = Row>>(tasks: &mut Tasks, experiment: E, seed: u32, count: usize) -> Self {
        let experiment = Rc::new(experiment);
        let batches = (1..).zip(rounds(tasks, count)).filter(|(_, numbers)| !numbers.is_empty());
        let add = |(round, numbers)| tasks.add_in_round(round, Batch { experiment: experiment.clone(), seed, numbers });
        Self(batches.map(add).collect())
    }

    /// The rows so far, once they are enough for an error bar: a short later batch can arrive before the first.
    pub fn rows(&self, outcomes: Outcomes) -> Option<Vec<Row>> {
        let mut rows = Vec::new();
        self.0.iter().for_each(|batch| rows.append(&mut outcomes.get(batch).unwrap_or_default()));
        (rows.len() >= FEWEST).then_some(rows)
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
