//! `free-energy-gap`: Theorem 2's F minus the true F_n, against K, for three families of profiles.

use super::Report;
use super::amp_error::BAND_LENGTH;
use super::averages::{PROVED_SLOPES, line, measured, samples, slope_line};
use super::survey::{Agenda, Batch, Findings, Survey, Table};
use crate::experiments::family::Family;
use crate::experiments::gap::Gap;
use crate::experiments::interpolation::Interpolation;
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::model::couplings::Disorder;
use crate::numeric::means::MeanTable;
use crate::numeric::statistics::controlled_mean;
use crate::settings::{H, LAW, Parameter, SEED, Settings, T};
use crate::theory::fluctuations::predicted_gap;
use crate::truth::exact::Plan;
use crate::{Law, Result};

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

impl Survey for FreeEnergyGap {
    const NAME: &str = "free-energy-gap";
    const TITLE: &str = "The free energy against the truth";
    const PARAMETERS: &[Parameter] = &[T, H, LAW, SEED, BAND_LENGTH, samples(80)];

    fn points(settings: &Settings, agenda: &mut Agenda) -> Result<()> {
        for panel in &PANELS {
            agenda.add(panel.name, &[], &panel.neighbours, &|_| settings.whole("samples") * panel.extra_samples);
        }
        Ok(())
    }

    /// Guerra's estimate and the heuristic, which are NaN unless W is Gaussian; then the direct estimates.
    async fn measure(Batch { part, size, settings, samples }: Batch, table: &mut Table) -> Result<()> {
        let family = PANELS.iter().find(|panel| panel.name == part).expect("a part is a panel").family;
        let model = settings.model(family.profile(size, settings.whole("n")).await?)?;
        let (means, seed) = (MeanTable::new(model.h()), settings.seed());
        let path = Interpolation::new(&model, &means, Plan::new(model.profile()).await?).await?;
        let (gap, heuristic) = (Gap::new(&path, &means), predicted_gap(&path.variances, model.t(), &means).await?);
        for sample in samples {
            let mut row = vec![f64::NAN; 2];
            if model.law() == Law::Gaussian {
                row = vec![path.integral(&path.sample(seed, sample).await?).await, heuristic.unwrap_or(f64::NAN)];
            }
            for extra in 0..DIRECT_SAMPLES {
                row.extend(gap.direct(Disorder::new(seed, sample * DIRECT_SAMPLES + extra)).await?);
            }
            table.push(&row);
        }
        Ok(())
    }

    fn draw(settings: &Settings, findings: &Findings, report: &mut Report) {
        let (is_proven, is_gaussian) = (report.hypothesis(settings, 1.0), settings.law() == Law::Gaussian);
        if report.is_uncoupled(settings) {
            return;
        }
        for panel in &PANELS {
            let figure = draw(report, panel, findings, is_proven);
            report.figures.push(figure);
        }
        report.note("“Direct” averages the exact (log $Z$)/$n$. Bars are one standard error, and a mean at or below 0 has no place on these axes.");
        report.note(match is_gaussian {
            true => "“Guerra” integrates the remainder in the proof's interpolation: it is far less noisy, but relies on that identity. The heuristic, from Gaussian fluctuations of replicas, is not in the paper.",
            false => "Guerra's estimator and the heuristic hold for Gaussian couplings only, so they are left out."});
        if is_proven {
            report.note(PROVED_SLOPES);
        }
    }
}

fn draw(report: &mut Report, panel: &Panel, findings: &Findings, is_proven: bool) -> Figure {
    let by_regression = |table: &Table| {
        let column =
            |c: usize| table.rows().flat_map(|row| row[2 + c..].iter().step_by(4)).copied().collect::<Vec<f64>>();
        controlled_mean(&column(0), (1..4).map(column).collect())
    };
    let (direct, guerra) = (findings.estimates(panel.name, &by_regression), findings.means(panel.name, 0));
    let heuristic: Vec<(f64, f64)> = findings.means(panel.name, 1).iter().map(|(k, gap)| (*k, gap.value)).collect();
    report.estimates(&format!("{}Direct", panel.name), &direct);
    report.estimates(&format!("{}Guerra", panel.name), &guerra);
    heuristic.iter().for_each(|&(k, gap)| report.number(&format!("{}Heuristic{k}", panel.name), gap));

    let mut figure = Figure::new(panel.title, Axis::sizes("neighbours $K$", &panel.neighbours), Axis::log("$F − F_n$"))
        .with(measured("direct", Style::Rings, Ink::Red, &direct))
        .with(measured("Guerra", Style::Dots, Ink::Blue, &guerra));
    let (family, best) =
        (panel.title.split(',').next().unwrap_or_default(), if guerra.is_empty() { &direct } else { &guerra });
    if let Some(law) = report.slope(&format!("{}Slope", panel.name), &format!("{family}: slope"), best) {
        let [first, .., last] = panel.neighbours.map(|k| k as f64);
        figure = figure.with(line("fit", Style::Dotted, Ink::Blue, &|k| law.at(k), first, last));
    }
    figure.series.extend(is_proven.then(|| slope_line("proved slope −1/4", Style::Line, Ink::Green, -0.25, &guerra)));
    figure.with(Series::new("heuristic", Style::Dashed, Ink::Orange, heuristic))
}
