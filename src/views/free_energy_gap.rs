//! `free-energy-gap`: Theorem 2's F minus the true F_n, against K, for three families of profiles.

use serde::{Deserialize, Serialize};

use super::Report;
use super::amp_error::BAND_LENGTH;
use super::averages::{Batch, batches, gather, line, measured, samples};
use super::view::{Outlet, View};
use crate::Result;
use crate::experiments::family::Family;
use crate::experiments::gap::Gap;
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::model::Model;
use crate::numeric::means::MeanTable;
use crate::numeric::statistics::{Estimate, controlled_mean, mean};
use crate::settings::{H, Parameter, SEED, Settings, T};
use crate::theory::fluctuations::predicted_gap;

/// The direct estimator is noisier and cheaper, so it gets this many samples for each of Guerra's.
const DIRECT_SAMPLES: u32 = 6;

struct Panel {
    family: Family,
    name: &'static str,
    title: &'static str,
    neighbours: [usize; 4],
    /// SK has few sites to average over, so it needs more samples.
    extra_samples: usize,
}

const PANELS: [Panel; 3] = [
    Panel { family: Family::Band, name: "band", title: "Band", neighbours: [4, 8, 16, 24], extra_samples: 1 },
    Panel {
        family: Family::BipartiteBand,
        name: "bipartite",
        title: "Bipartite band",
        neighbours: [4, 6, 8, 12],
        extra_samples: 1,
    },
    Panel {
        family: Family::Complete,
        name: "sk",
        title: "SK, with $K$ = $n$ − 1",
        neighbours: [4, 7, 11, 16],
        extra_samples: 12,
    },
];

pub struct FreeEnergyGap;

#[derive(Clone, Debug)]
pub struct Point {
    family: Family,
    k: usize,
    n: usize,
    t: f64,
    h: f64,
    seed: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Sample {
    guerra: f64,
    direct: Vec<[f64; 4]>,
    /// The same for every sample of a point.
    heuristic: Option<f64>,
}

impl View for FreeEnergyGap {
    const NAME: &str = "free-energy-gap";
    const TITLE: &str = "The free energy against the truth";
    const PARAMETERS: &[Parameter] = &[T, H, SEED, BAND_LENGTH, samples(80)];

    type Task = Batch<Point>;
    type Outcome = Vec<Sample>;

    fn plan(settings: &Settings) -> Result<Vec<Self::Task>> {
        let (n, t, h, seed) = (settings.whole("n"), settings.number("t"), settings.number("h"), settings.seed());
        let points = |panel: &Panel| {
            panel.neighbours.map(|k| {
                (Point { family: panel.family, k, n, t, h, seed }, settings.whole("samples") * panel.extra_samples)
            })
        };
        Ok(batches(&PANELS.iter().flat_map(points).collect::<Vec<_>>()))
    }

    async fn work(Batch { point, samples }: Self::Task, _: &Outlet) -> Result<Vec<Sample>> {
        let (model, table) =
            (Model::new(point.family.profile(point.k, point.n).await?, point.t, point.h)?, MeanTable::new(point.h));
        let gap = Gap::new(&model, &table).await?;
        let (heuristic, mut outcome) = (predicted_gap(&gap.variances, point.t, &table).await?, Vec::new());
        for sample in samples {
            let mut direct = Vec::new();
            for extra in 0..DIRECT_SAMPLES {
                direct.push(gap.direct(point.seed, sample * DIRECT_SAMPLES + extra).await?);
            }
            outcome.push(Sample { guerra: gap.guerra(point.seed, sample).await?, direct, heuristic });
        }
        Ok(outcome)
    }

    fn report(settings: &Settings, outcomes: Vec<Option<Vec<Sample>>>) -> Option<Report> {
        let (gathered, mut report) = (gather(4 * PANELS.len(), outcomes), Report::default());
        gathered.iter().find(|samples| !samples.is_empty())?;
        let is_proven = report.hypothesis(settings.number("t"));
        if settings.number("t") == 0.0 {
            report.note("At $t$ = 0 the spins are free and the formula is exact. Raise $t$.");
            return Some(report);
        }
        for (panel, gathered) in PANELS.iter().zip(gathered.chunks(4)) {
            let figure = draw(&mut report, panel, gathered, is_proven);
            report.figures.push(figure);
        }
        report.note("“Direct” averages the exact (log $Z$)/$n$. “Guerra” integrates the remainder in the proof's interpolation: it is far less noisy, but relies on that identity. Bars are one standard error, and a mean at or below 0 has no place on these axes.");
        report.note("The proof bounds the slope, −1/4, not the height, so its line starts at the first point. The heuristic, from Gaussian fluctuations of replicas, is not in the paper.");
        Some(report)
    }
}

fn draw(report: &mut Report, panel: &Panel, gathered: &[Vec<Sample>], is_proven: bool) -> Figure {
    let points = || panel.neighbours.iter().map(|&k| k as f64).zip(gathered).filter(|(_, samples)| !samples.is_empty());
    let by_regression = |samples: &[Sample]| {
        let column =
            |c: usize| samples.iter().flat_map(|sample| &sample.direct).map(|row| row[c]).collect::<Vec<f64>>();
        controlled_mean(&column(0), (1..4).map(column).collect())
    };
    let direct: Vec<(f64, Estimate)> = points().map(|(k, samples)| (k, by_regression(samples))).collect();
    let guerra: Vec<(f64, Estimate)> = points()
        .map(|(k, samples)| (k, mean(&samples.iter().map(|sample| sample.guerra).collect::<Vec<f64>>())))
        .collect();
    let heuristic: Vec<(f64, f64)> = points().filter_map(|(k, samples)| Some((k, samples[0].heuristic?))).collect();
    direct.iter().for_each(|&(k, gap)| report.estimate(&format!("{}Direct{k}", panel.name), gap));
    guerra.iter().for_each(|&(k, gap)| report.estimate(&format!("{}Guerra{k}", panel.name), gap));
    heuristic.iter().for_each(|&(k, gap)| report.number(&format!("{}Heuristic{k}", panel.name), gap));

    let [first, .., last] = panel.neighbours.map(|k| k as f64);
    let x = Axis::log("neighbours $K$").with_ticks(panel.neighbours.map(|k| k as f64));
    let mut figure = Figure::new(panel.title, x, Axis::log("$F − F_n$"))
        .with(measured("direct", Style::Rings, Ink::Red, &direct))
        .with(measured("Guerra", Style::Dots, Ink::Blue, &guerra));
    let family = panel.title.split(',').next().unwrap_or_default();
    if let Some(law) = report.slope(&format!("{}Slope", panel.name), &format!("{family}: slope"), &guerra) {
        figure = figure.with(line("fit", Style::Dotted, Ink::Blue, |k| law.at(k), first, last));
    }
    if let Some(&(k, gap)) = guerra.first().filter(|_| is_proven) {
        figure = figure.with(line(
            "proved slope",
            Style::Line,
            Ink::Green,
            |x| gap.value * libm::pow(x / k, -0.25),
            first,
            last,
        ));
    }
    figure.with(Series::new("heuristic", Style::Dashed, Ink::Orange, heuristic))
}
