//! `free-energy-gap`: Theorem 2's F minus the true F_n, against K, for three families of profiles.

use serde::Serialize;

use crate::calls::sweep::Finding;
use crate::experiments::average::Curve;
use crate::experiments::family::Family;
use crate::experiments::gap::{Estimators, Gap, Gaps};
use crate::experiments::truths::{SWEEPS, exact_cost};
use crate::figure::text::number;
use crate::figure::{Axis, Figure, Ink, Series, Style, spaced};
use crate::model::ModelRecipe;
use crate::model::cost::Cost;
use crate::model::profile::Recipe;
use crate::numeric::statistics::{Estimate, PowerLaw};
use crate::record::Word;
use crate::settings::model::{Conditions, SEED};
use crate::settings::parameters;
use crate::tasks::{Outcomes, Reporter, Task, Tasks, Ticket};
use crate::theory::fluctuations::predicted_gap;
use crate::theory::parisi::Goal;
use crate::views::Report;
use crate::views::averages::{PROVED_SLOPES, SAMPLES, line, slope_line};
use crate::views::claims::{Verdict, claimed, uncoupled, unless};
use crate::views::family::{ChosenFamily, Members};
use crate::views::findings::{findings_of, trusted};
use crate::views::gains::{Gain, Gains};
use crate::views::methods::BAND_LENGTH;
use crate::views::view::View;
use crate::{Law, Result};

/// The heuristic takes n^3 steps on any profile but an open band.
const MOST_SITES_OF_HEURISTIC: usize = 512;

/// The K at which the axis ends past the threshold.
const FARTHEST: usize = 2048;

struct Panel<'a> {
    /// In `values`.
    name: &'static str,
    label: &'static str,
    title: String,
    neighbours: &'a [usize],
    profile: &'a dyn Fn(usize) -> Recipe,
    samples: usize,
}

parameters! {
    pub struct Settings {
        conditions: Conditions = Conditions::read,
        family: ChosenFamily = ChosenFamily::read,
        seed: u32 = SEED,
        n: usize = BAND_LENGTH,
        samples: usize = SAMPLES.or(80.0),
    }
}

/// The predicted gap of a model, if there is one.
#[derive(Serialize)]
struct Heuristic(ModelRecipe);

impl Task for Heuristic {
    type Outcome = Option<f64>;

    fn cost(&self) -> Cost {
        Cost::default()
    }

    async fn run(&self, _: &Reporter) -> Result<Option<f64>> {
        let model = &self.0;
        let applies = match model.profile {
            Recipe::Band { ring: false, .. } | Recipe::BipartiteBand { .. } => true,
            // Its rows do not sum to 1.
            Recipe::Random { .. } => false,
            _ => model.n() <= MOST_SITES_OF_HEURISTIC,
        };
        if !applies || model.law != Law::Gaussian {
            return Ok(None);
        }
        predicted_gap(&model.profile.build().await?.variances().await?, model.t, model.h).await
    }
}

struct PlannedPanel {
    name: &'static str,
    label: &'static str,
    title: String,
    neighbours: Vec<usize>,
    gaps: Curve<Gaps>,
    heuristics: Vec<Ticket<Option<f64>>>,
    /// What Parisi's formula leaves of the gap as K grows.
    floor: Ticket<Vec<Gain>>,
    /// Whether that is a theorem.
    is_proved: bool,
}

pub struct FreeEnergyGap {
    conditions: Conditions,
    members: Members,
    verdict: Verdict,
    panels: Vec<PlannedPanel>,
}

impl View for FreeEnergyGap {
    const NAME: &str = "free-energy-gap";
    const TITLE: &str = "The free energy against the truth";

    type Settings = Settings;

    fn plan(Settings { conditions, family, seed, n, samples }: Settings, tasks: &mut Tasks) -> Result<Self> {
        let members = family.members(&[4, 8, 16, 24], n);
        let verdict = Verdict::plan(tasks, conditions.on(members.at(members.largest())));
        let panels = [
            Panel {
                name: family.family.name(),
                label: family.family.name(),
                title: family.in_words(),
                neighbours: &members.neighbours,
                profile: &|k| members.at(k),
                samples,
            },
            Panel {
                name: "bipartite",
                label: "bipartite",
                title: "Bipartite bands".into(),
                neighbours: &[4, 6, 8, 12],
                profile: &|k| Family::BipartiteBand.recipe(k, n),
                samples,
            },
            Panel {
                name: "sk",
                label: "SK",
                title: "SK, with $K$ = $n$ − 1".into(),
                neighbours: &[4, 7, 11, 16],
                profile: &|k| Family::Complete.recipe(k, n),
                // It has few sites to average over.
                samples: 12 * samples,
            },
        ];
        let plan = |Panel { name, label, title, neighbours, profile, samples }| {
            let measured = unless(uncoupled(conditions.t), neighbours);
            let model = |k: usize| conditions.on(profile(k));
            let gap = |k: usize| Gap { model: model(k), estimators: Estimators::Both, sweeps: SWEEPS };
            // The widest profile costs most and, when it is solved exactly, varies least.
            let is_dear = |k: usize| neighbours.ends_with(&[k]) && exact_cost(&model(k), SWEEPS).is_some();
            let widest = model(neighbours[neighbours.len() - 1]);
            let floor = Gains { model: widest, couplings: vec![conditions.t], goal: Goal::Sketch(3) };
            PlannedPanel {
                floor: tasks.add_in_round(1, floor),
                is_proved: name == "sk" && conditions.law == Law::Gaussian,
                name,
                label,
                title,
                neighbours: neighbours.to_vec(),
                gaps: Curve::plan(tasks, measured, seed, &|k| (gap(k), if is_dear(k) { samples / 3 } else { samples })),
                heuristics: measured.iter().map(|&k| tasks.add_in_round(1, Heuristic(model(k)))).collect(),
            }
        };
        let panels = panels.into_iter().map(plan).collect();
        Ok(Self { conditions, members, verdict, panels })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let is_proven = self.verdict.show_at(self.members.largest(), outcomes, report);
        let gaps: Vec<Estimates> = self.panels.iter().map(|panel| panel.estimates(outcomes)).collect();
        report.basis(gaps.iter().flat_map(|gaps| &gaps.direct));
        let figure = |(panel, gaps): (&PlannedPanel, &Estimates)| panel.figure(gaps, outcomes, is_proven, report);
        report.figures = self.panels.iter().zip(&gaps).map(figure).collect();
        report.note("“Direct” averages the true (log $Z$)/$n$. Bars are one standard error, and a mean at or below 0 has no place on these axes.");
        report.note(match self.conditions.law {
            Law::Gaussian => "“Guerra” integrates the remainder in the proof's interpolation: it is far less noisy, but relies on that identity and on exact solves. The heuristic, from Gaussian fluctuations of replicas, is not in the paper.",
            _ => "Guerra's estimator and the heuristic hold for Gaussian couplings only, so they are left out.",
        });
        if is_proven {
            report.note(PROVED_SLOPES);
        }
        if self.panels.iter().any(|panel| panel.floor(outcomes).is_some()) {
            report.note("Past the threshold the gap does not vanish: it falls to the difference between this formula and Parisi's. For SK with Gaussian couplings that is a theorem, and no $n$ has a smaller gap. The fit is then that floor plus a power of $K$, and past the points it is only a guess.");
        }
        report.offer_explore(self.members.explored(), "gap");
        report.blank_if(uncoupled(self.conditions.t));
    }
}

/// A panel's points so far, by each estimator.
struct Estimates {
    direct: Vec<Finding>,
    guerra: Vec<Finding>,
}

impl Estimates {
    /// Guerra's at each K that has it, and otherwise the direct one.
    fn best(&self) -> Vec<Finding> {
        let best = |direct: &Finding| *self.guerra.iter().find(|guerra| guerra.x == direct.x).unwrap_or(direct);
        self.direct.iter().map(best).collect()
    }
}

impl PlannedPanel {
    fn estimates(&self, outcomes: Outcomes) -> Estimates {
        let points = self.gaps.points(outcomes);
        Estimates {
            direct: findings_of(&points, &Gaps::directly, &|row| row.basis),
            guerra: findings_of(&points, &Gaps::by_guerra, &|row| row.basis),
        }
    }

    /// `None` below the threshold.
    fn floor(&self, outcomes: Outcomes) -> Option<Estimate> {
        outcomes.get(&self.floor)?.pop()?.found.ok().filter(|floor| floor.value > floor.error)
    }

    /// Lengthens the axis, since the points are still far above the floor.
    fn add_floor(&self, figure: &mut Figure, floor: f64, gaps: &[(f64, Estimate)]) {
        let first = self.neighbours[0];
        figure.x = Axis::sizes(&figure.x.label, &[first, 16, 64, 256, FARTHEST]);
        figure.y.including.push(0.7 * floor);
        let ends = [first as f64, FARTHEST as f64];
        let excess: Vec<_> = gaps.iter().map(|&(k, gap)| (k, Estimate { value: gap.value - floor, ..gap })).collect();
        if let Some(law) = PowerLaw::fit(&excess) {
            let sizes: Vec<f64> =
                spaced(libm::log(ends[0]), libm::log(ends[1]), 40).into_iter().map(libm::exp).collect();
            figure.series.push(Series::at("fit", Style::Dotted, Ink::Blue, &sizes, &|k| floor + law.at(k)));
        }
        figure.series.push(Series::at("Parisi's floor", claimed(self.is_proved), Ink::Purple, &ends, &|_| floor));
    }

    fn figure(&self, gaps: &Estimates, outcomes: Outcomes, is_proven: bool, report: &mut Report) -> Figure {
        let Self { name, label, title, neighbours, .. } = self;
        let prediction = |(&k, ticket): (&usize, &Ticket<Option<f64>>)| Some((k as f64, outcomes.get(ticket)??));
        let heuristic: Vec<(f64, f64)> = neighbours.iter().zip(&self.heuristics).filter_map(prediction).collect();
        report.findings(&format!("{name}Direct"), &gaps.direct);
        report.findings(&format!("{name}Guerra"), &gaps.guerra);
        heuristic.iter().for_each(|&(k, gap)| report.number(&format!("{name}Heuristic{k}"), gap));

        let x = Axis::sizes("neighbours $K$", neighbours);
        let mut figure = Figure::new(title, x, Axis::log("formula − truth, $F − F_n$"));
        figure.add_findings("direct", Style::Rings, Ink::Red, &gaps.direct);
        figure.add_findings("Guerra", Style::Dots, Ink::Blue, &gaps.guerra);
        let best = trusted(&gaps.best());
        let floor = self.floor(outcomes);
        floor.into_iter().for_each(|floor| report.estimate(&format!("{name}Floor"), floor));
        // Just past the threshold, the floor lies so far below the points that it would crush them.
        let is_in_sight = |floor: &Estimate| best.last().is_some_and(|(_, gap)| floor.value > 1e-3 * gap.value);
        if let Some(floor) = floor.filter(is_in_sight) {
            PowerLaw::fit(&best).into_iter().for_each(|law| report.estimate(&format!("{name}Slope"), law.slope));
            report.readout(
                format!("{label}: floor {}", number(floor.value, 2)),
                "Theorem 2's formula less Parisi's: what is left of the gap as K grows.",
            );
            self.add_floor(&mut figure, floor.value, &best);
        } else if let Some(law) = report.slope(&format!("{name}Slope"), &format!("{label}: slope"), &best) {
            let last = best[best.len() - 1].0;
            figure.series.push(line("fit", Style::Dotted, Ink::Blue, &|k| law.at(k), best[0].0, last));
        }
        figure.series.extend(is_proven.then(|| slope_line("proved slope −1/4", Style::Line, Ink::Green, -0.25, &best)));
        figure.with(Series::new("heuristic", Style::Dashed, Ink::Orange, heuristic))
    }
}
