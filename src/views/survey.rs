//! Views that measure rows of numbers, sample by sample, at the points of their figures. Workers share the
//! samples in batches, which are merged in a fixed order, so no result depends on the number of workers.

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Report;
use super::view::{Outlet, View};
use crate::Result;
use crate::numeric::statistics::{Estimate, mean};
use crate::settings::{Parameter, Settings};

/// Where each round of batches ends, in 32nds of the samples. The first is short, for an early picture.
const ROUNDS: [usize; 8] = [0, 1, 4, 10, 16, 22, 28, 32];
/// The fewest samples in a first batch: enough for an error bar.
pub const FEWEST: usize = 6;

pub trait Survey: 'static {
    const NAME: &str;
    const TITLE: &str;
    const PARAMETERS: &[Parameter];

    /// Lists the points, or refuses what is out of reach. A point's place in the list numbers its samples,
    /// so stored links rely on the order. A view that needs only milliseconds has none, and works as it draws.
    fn points(_settings: &Settings, _agenda: &mut Agenda) -> Result<()> {
        Ok(())
    }

    /// Adds a row for each of the batch's samples.
    async fn measure(_batch: Batch, _table: &mut Table) -> Result<()> {
        Ok(())
    }

    /// Shows what has been measured so far.
    fn draw(settings: &Settings, findings: &Findings, report: &mut Report);
}

/// Some of the samples of one point.
#[derive(Clone, Debug)]
pub struct Batch {
    /// Which of the view's experiments, and at what size: a K, an n or a depth.
    pub part: &'static str,
    pub size: usize,
    pub settings: Rc<Settings>,
    /// Sample numbers. Each point has its own, so that points are independent.
    pub samples: Range<u32>,
}

/// Each point, as one batch of all its samples.
pub struct Agenda<'a>(&'a Settings, Vec<Batch>);

impl Agenda<'_> {
    /// A point for each size, with its number of samples. A change of an `unused` parameter keeps its work.
    pub fn add(&mut self, part: &'static str, unused: &[&str], sizes: &[usize], samples: &dyn Fn(usize) -> usize) {
        let settings = Rc::new(self.0.without(&[unused, &["samples"]].concat()));
        for &size in sizes {
            let first = (self.1.len() as u32 + 1) << 24;
            let samples = first..first + samples(size).max(FEWEST) as u32;
            self.1.push(Batch { part, size, settings: settings.clone(), samples });
        }
    }

    /// A piece of work that is not an average, and may add any number of rows.
    pub fn once(&mut self, part: &'static str, unused: &[&str]) {
        self.add(part, unused, &[0], &|_| 0);
        self.1.last_mut().expect("just added").samples = 0..1;
    }

    /// Every point's first batch, then every point's second, and so on.
    fn batches(&self) -> Vec<Batch> {
        let mut batches = Vec::new();
        for round in ROUNDS.windows(2) {
            for point in &self.1 {
                let count = point.samples.len();
                let end =
                    |share: usize| if share == 0 { 0 } else { (count * share / 32).max(FEWEST).min(count) as u32 };
                let samples = point.samples.start + end(round[0])..point.samples.start + end(round[1]);
                batches.extend((!samples.is_empty()).then(|| Batch { samples, ..point.clone() }));
            }
        }
        batches
    }
}

/// Rows of equal length.
#[derive(Default, Serialize, Deserialize)]
pub struct Table {
    width: usize,
    values: Vec<f64>,
}

impl Table {
    pub fn push(&mut self, row: &[f64]) {
        self.width = row.len();
        self.values.extend_from_slice(row);
    }

    pub fn rows(&self) -> std::slice::Chunks<'_, f64> {
        self.values.chunks(self.width)
    }

    /// The first row.
    pub fn row(&self) -> &[f64] {
        &self.values[..self.width]
    }

    /// One number from each row.
    pub fn map(&self, of_row: &dyn Fn(&[f64]) -> f64) -> Vec<f64> {
        self.rows().map(of_row).collect()
    }

    pub fn column(&self, column: usize) -> Vec<f64> {
        self.map(&|row| row[column])
    }

    pub fn mean(&self, column: usize) -> Estimate {
        mean(&self.column(column))
    }
}

/// The rows so far of each point that has any.
#[derive(Default)]
pub struct Findings(Vec<(Batch, Table)>);

impl Findings {
    pub fn table(&self, part: &str, size: usize) -> Option<&Table> {
        self.0.iter().find(|(point, _)| (point.part, point.size) == (part, size)).map(|(_, table)| table)
    }

    /// What [`Agenda::once`] gave.
    pub fn once(&self, part: &str) -> Option<&Table> {
        self.table(part, 0)
    }

    /// An estimate at each size of a part, where it is finite.
    pub fn estimates(&self, part: &str, of: &dyn Fn(&Table) -> Estimate) -> Vec<(f64, Estimate)> {
        let points = self.0.iter().filter(|(point, _)| point.part == part);
        points.map(|(point, table)| (point.size as f64, of(table))).filter(|(_, y)| y.error.is_finite()).collect()
    }

    pub fn means(&self, part: &str, column: usize) -> Vec<(f64, Estimate)> {
        self.estimates(part, &|table| table.mean(column))
    }
}

type Points = fn(&Settings, &mut Agenda) -> Result<()>;

fn agenda(settings: &Settings, points: Points) -> Result<Agenda<'_>> {
    let mut agenda = Agenda(settings, Vec::new());
    points(settings, &mut agenda)?;
    Ok(agenda)
}

fn gather(settings: &Settings, points: Points, outcomes: Vec<Option<Table>>) -> Option<Findings> {
    let (agenda, mut findings) = (agenda(settings, points).ok()?, Findings::default());
    let batches = agenda.batches();
    for point in agenda.1 {
        let mut merged = Table::default();
        for (batch, table) in batches.iter().zip(&outcomes) {
            if let Some(table) = table.as_ref().filter(|_| (batch.part, batch.size) == (point.part, point.size)) {
                merged.width = table.width;
                merged.values.extend_from_slice(&table.values);
            }
        }
        // A later batch can arrive before the first, with too few rows for an error bar.
        if merged.width > 0 && merged.rows().len() >= FEWEST.min(point.samples.len()) {
            findings.0.push((point, merged));
        }
    }
    (batches.is_empty() || !findings.0.is_empty()).then_some(findings)
}

impl<S: Survey> View for S {
    const NAME: &str = S::NAME;
    const TITLE: &str = S::TITLE;
    const PARAMETERS: &[Parameter] = S::PARAMETERS;

    type Task = Batch;
    type Outcome = Table;

    fn plan(settings: &Settings) -> Result<Vec<Batch>> {
        Ok(agenda(settings, S::points)?.batches())
    }

    async fn work(batch: Batch, _: &Outlet) -> Result<Table> {
        let mut table = Table::default();
        S::measure(batch, &mut table).await?;
        Ok(table)
    }

    fn report(settings: &Settings, outcomes: Vec<Option<Table>>) -> Option<Report> {
        let mut report = Report::default();
        S::draw(settings, &gather(settings, S::points, outcomes)?, &mut report);
        Some(report)
    }
}
