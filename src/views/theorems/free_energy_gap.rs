//! `free-energy-gap`: Theorem 2's F minus the true F_n, against K, for three families of profiles.

use serde::Serialize;

use crate::experiments::average::Curve;
use crate::experiments::family::Family;
use crate::experiments::gap::{Gap, Gaps};
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::model::ModelRecipe;
use crate::model::cost::Cost;
use crate::settings::model::{Conditions, SEED};
use crate::settings::parameters;
use crate::tasks::{Outcomes, Reporter, Task, Tasks, Ticket};
use crate::theory::fluctuations::predicted_gap;
use crate::views::Report;
use crate::views::averages::{PROVED_SLOPES, SAMPLES, line, measured, slope_line};
use crate::views::claims::{Verdict, uncoupled, unless};
use crate::views::methods::BAND_LENGTH;
use crate::views::view::View;
use crate::{Law, Result};

const WIDEST: usize = 24;

struct Panel {
    family: Family,
    /// In `values`.
    name: &'static str,
    label: &'static str,
    title: &'static str,
    neighbours: [usize; 4],
    /// SK has few sites to average over, so it needs more samples.
    sample_factor: usize,
}

const PANELS: [Panel; 3] = [
    Panel {
        family: Family::Band,
        name: "band",
        label: "Band",
        title: "Band",
        neighbours: [4, 8, 16, WIDEST],
        sample_factor: 1,
    },
    Panel {
        family: Family::BipartiteBand,
        name: "bipartite",
        label: "Bipartite band",
        title: "Bipartite band",
        neighbours: [4, 6, 8, 12],
        sample_factor: 1,
    },
    Panel {
        family: Family::Complete,
        name: "sk",
        label: "SK",
        title: "SK, with $K$ = $n$ − 1",
        neighbours: [4, 7, 11, 16],
        sample_factor: 12,
    },
];

parameters! {
    pub struct Settings {
        conditions: Conditions = Conditions::read,
        seed: u32 = SEED,
        n: usize = BAND_LENGTH,
        samples: usize = SAMPLES.or(80.0),
    }
}

/// The predicted gap of each model, where there is one.
#[derive(Serialize)]
struct Heuristic(Vec<ModelRecipe>);

impl Task for Heuristic {
    type Outcome = Vec<Option<f64>>;

    fn cost(&self) -> Cost {
        Cost::default()
    }

    async fn run(&self, _: &Reporter) -> Result<Vec<Option<f64>>> {
        let mut gaps = Vec::new();
        for model in self.0.iter().filter(|model| model.law == Law::Gaussian) {
            gaps.push(predicted_gap(&model.profile.build().await?.variances().await?, model.t, model.h).await?);
        }
        Ok(gaps)
    }
}

struct PlannedPanel {
    panel: &'static Panel,
    gaps: Curve<Gaps>,
    heuristic: Ticket<Vec<Option<f64>>>,
}

pub struct FreeEnergyGap {
    conditions: Conditions,
    verdict: Verdict,
    panels: Vec<PlannedPanel>,
}

impl View for FreeEnergyGap {
    const NAME: &str = "free-energy-gap";
    const TITLE: &str = "The free energy against the truth";

    type Settings = Settings;

    fn plan(Settings { conditions, seed, n, samples }: Settings, tasks: &mut Tasks) -> Result<Self> {
        let verdict = Verdict::plan(tasks, conditions.on(Family::Band.recipe(WIDEST, n)));
        let plan = |panel: &'static Panel| {
            let neighbours = unless(uncoupled(conditions.t), &panel.neighbours);
            let model = |k: usize| conditions.on(panel.family.recipe(k, n));
            PlannedPanel {
                panel,
                gaps: Curve::plan(tasks, neighbours, seed, &|k| {
                    (Gap { model: model(k) }, samples * panel.sample_factor)
                }),
                heuristic: tasks.add_in_round(1, Heuristic(neighbours.iter().map(|&k| model(k)).collect())),
            }
        };
        Ok(Self { conditions, verdict, panels: PANELS.iter().map(plan).collect() })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let is_proven = self.verdict.show_at(WIDEST, outcomes, report);
        report.figures = self.panels.iter().map(|panel| panel.figure(outcomes, is_proven, report)).collect();
        report.note("“Direct” averages the exact (log $Z$)/$n$. Bars are one standard error, and a mean at or below 0 has no place on these axes.");
        report.note(match self.conditions.law {
            Law::Gaussian => "“Guerra” integrates the remainder in the proof's interpolation: it is far less noisy, but relies on that identity. The heuristic, from Gaussian fluctuations of replicas, is not in the paper.",
            _ => "Guerra's estimator and the heuristic hold for Gaussian couplings only, so they are left out.",
        });
        if is_proven {
            report.note(PROVED_SLOPES);
        }
        report.blank_if(uncoupled(self.conditions.t));
    }
}

impl PlannedPanel {
    fn figure(&self, outcomes: Outcomes, is_proven: bool, report: &mut Report) -> Figure {
        let Panel { name, label, title, neighbours, .. } = self.panel;
        let points = self.gaps.points(outcomes);
        let direct = points.estimates(&Gaps::directly);
        let guerra = points.estimates(&Gaps::by_guerra);
        let predictions = neighbours.iter().zip(outcomes.get(&self.heuristic).unwrap_or_default());
        let heuristic: Vec<(f64, f64)> = predictions.filter_map(|(&k, gap)| Some((k as f64, gap?))).collect();
        report.estimates(&format!("{name}Direct"), &direct);
        report.estimates(&format!("{name}Guerra"), &guerra);
        heuristic.iter().for_each(|&(k, gap)| report.number(&format!("{name}Heuristic{k}"), gap));

        let mut figure =
            Figure::new(*title, Axis::sizes("neighbours $K$", neighbours), Axis::log("formula − truth, $F − F_n$"))
                .with(measured("direct", Style::Rings, Ink::Red, &direct))
                .with(measured("Guerra", Style::Dots, Ink::Blue, &guerra));
        let best = if guerra.is_empty() { &direct } else { &guerra };
        if let Some(law) = report.slope(&format!("{name}Slope"), &format!("{label}: slope"), best) {
            let [first, .., last] = neighbours.map(|k| k as f64);
            figure.series.push(line("fit", Style::Dotted, Ink::Blue, &|k| law.at(k), first, last));
        }
        figure
            .series
            .extend(is_proven.then(|| slope_line("proved slope −1/4", Style::Line, Ink::Green, -0.25, &guerra)));
        figure.with(Series::new("heuristic", Style::Dashed, Ink::Orange, heuristic))
    }
}
