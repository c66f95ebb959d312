//! `replicas`: the overlap of two replicas by Monte Carlo beside Parisi's law, and two runs of AMP that merge or part.

use serde::{Deserialize, Serialize};

use super::overlap_law::{Histogram, predicted};
use super::{Solving, cold_model};
use crate::algorithms::twins::squared_distances;
use crate::error::{Result, refuse};
use crate::experiments::average::{Average, mean_of};
use crate::experiments::replicas::ReplicaOverlaps;
use crate::figure::text::fixed;
use crate::figure::{Axis, Figure, Ink, Series, Style, spaced};
use crate::model::cost::{Cost, Work};
use crate::model::{Disorder, ModelRecipe};
use crate::numeric::random::Purpose;
use crate::numeric::statistics::Estimate;
use crate::numeric::sums::{largest, sum};
use crate::settings::model::SEED;
use crate::settings::{Attributes, parameters, whole};
use crate::tasks::{Outcomes, Reporter, Task, Tasks, Ticket};
use crate::theory::fixed_point::FixedPoint;
use crate::theory::parisi::{Goal, Parisi, check_recipe};
use crate::theory::stability::TOLERANCE;
use crate::truth::Origin;
use crate::truth::monte_carlo::Overlaps;
use crate::views::Report;
use crate::views::averages::{SAMPLES, measured, with_error};
use crate::views::claims::uncoupled;
use crate::views::view::View;

/// Past this, no ladder of temperatures mixes in a time that anyone would wait.
const MOST_SITES: usize = 2048;
/// AMP and the formula are for large n, so they take the same profile on this many sites where it can be resized.
const LARGE: usize = 2000;
/// Even for SK, no theorem gives the whole law.
const PREDICTED: &str = "Parisi's prediction";
const ITERATIONS: usize = 40;
/// A finite sample follows state evolution only for so many steps.
const EARLY: usize = 11;
/// Squared distances that are clear of f32's rounding, and too small to saturate.
const LINEAR: std::ops::Range<f64> = 1e-11..1e-2;

parameters! {
    pub struct Settings {
        model: ModelRecipe = cold_model("profile=sk&n=64", 4.0, 0.0, 9.0),
        seed: u32 = SEED,
        samples: usize = SAMPLES.or(24.0).log_slider(6.0, 1000.0),
        /// How long each Markov chain runs, at each temperature of its ladder.
        sweeps: usize = whole(50, 20_000).or(700.0).log_slider(100.0, 10_000.0).label("sweeps"),
    }
}

#[derive(Serialize)]
struct Twins {
    model: ModelRecipe,
    seed: u32,
}

#[derive(Serialize, Deserialize)]
struct Parting {
    stability: f64,
    /// After steps 1, 2, ...
    squared_distances: Vec<f64>,
}

impl Task for Twins {
    type Outcome = Parting;

    fn cost(&self) -> Cost {
        self.model.size().cost(Work::Amp { iterations: ITERATIONS }).times(2)
    }

    async fn run(&self, _: &Reporter) -> Result<Parting> {
        let model = self.model.shared().await?;
        let stability = FixedPoint::find(&model).await?.stability(model.profile(), TOLERANCE).await;
        let disorder = Disorder::new(self.seed, 0);
        let start = disorder.key(Purpose::Fields);
        Ok(Parting {
            stability,
            squared_distances: squared_distances(model.sample(disorder), start, ITERATIONS).await?,
        })
    }
}

pub struct Replicas {
    model: ModelRecipe,
    sweeps: usize,
    large_n: usize,
    law: Ticket<Parisi>,
    twins: Ticket<Parting>,
    overlaps: Average<Overlaps>,
}

impl View for Replicas {
    const NAME: &str = "replicas";
    const TITLE: &str = "Two replicas";

    type Settings = Settings;

    fn plan(Settings { model, seed, samples, sweeps }: Settings, tasks: &mut Tasks) -> Result<Self> {
        check_recipe(&model)?;
        if model.n() > MOST_SITES {
            refuse!("n", "gives {} sites, where Monte Carlo cannot mix; use at most {MOST_SITES}", model.n());
        }
        // A formula is evaluated at every pair, which would hold up the first picture.
        let is_structured = model.size().is_structured;
        let resized = model.profile.resized(model.n().max(if is_structured { LARGE } else { LARGE / 4 }));
        let large = ModelRecipe { profile: resized.unwrap_or_else(|| model.profile.clone()), ..model.clone() };
        Ok(Self {
            sweeps,
            large_n: large.n(),
            law: tasks.add(Solving { model: large.clone(), goal: Goal::Limit }),
            twins: tasks.add(Twins { model: large, seed }),
            overlaps: Average::plan(tasks, ReplicaOverlaps { model: model.clone(), sweeps }, seed, samples),
            model,
        })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let law = outcomes.get(&self.law);
        let rows = self.overlaps.rows(outcomes).unwrap_or_default();
        let histograms: Vec<Histogram> = rows.iter().map(|row| Histogram::of(&row.counts)).collect();
        let unmixed = rows.iter().filter(|row| !row.mixed).count();
        if !rows.is_empty() {
            self.describe(&histograms, unmixed, report);
        }
        if let Some(law) = &law {
            let stairs = law.last_stairs();
            let square = |r: usize| (stairs.edge(r + 1) - stairs.edge(r)) * stairs.overlaps[r] * stairs.overlaps[r];
            let mean_square = sum(stairs.overlaps.len(), square);
            report.number("predictedMeanSquare", mean_square);
            report.readout(
                format!("Parisi, as $n$ grows: {}", fixed(mean_square, 3)),
                "The mean squared overlap that Parisi's formula gives for infinitely many sites.",
            );
            report.regime(&law.claim);
        }
        let label = format!("Monte Carlo, $n$ = {}{}", self.model.n(), if unmixed > 0 { ", not mixed" } else { "" });
        report.figures = vec![
            single_samples(&rows),
            self.on_average(&histograms, &label, law.as_ref()),
            accumulated(&histograms, &label, law.as_ref()),
            self.twins(outcomes.get(&self.twins), report),
        ];
        report.note("Parisi's law is for infinitely many sites. At finite $n$ each spike is a hill, which lies further out, and narrows only slowly as $n$ grows.");
        report.blank_if(uncoupled(self.model.t));
    }
}

fn density_figure(title: &str) -> Figure {
    Figure::new(title, Axis::linear("overlap $Q$").from(-1.0).to(1.0), Axis::linear("density $P$($Q$)").from(0.0))
}

fn single_samples(rows: &[Overlaps]) -> Figure {
    let mut figure = density_figure("Three single samples");
    for (number, (row, ink)) in (1..).zip(rows.iter().zip([Ink::Blue, Ink::Orange, Ink::Green])) {
        let label = format!("sample {number}{}", if row.mixed { "" } else { ", not mixed" });
        figure.series.push(Series::new(label, Style::Joined, ink, Histogram::of(&row.counts).density()));
    }
    figure
}

/// The staircase on its side.
fn accumulated(histograms: &[Histogram], label: &str, law: Option<&Parisi>) -> Figure {
    let x = Axis::linear("size of the overlap, |$Q$|").from(0.0).to(1.0);
    let mut figure =
        Figure::new("The same, added up", x, Axis::linear("share $x$ of pairs below it").from(0.0).to(1.0));
    if let Some(law) = law {
        let curve = law.last_stairs().smoothed().into_iter().map(|(x, overlap)| (overlap, x));
        let curve = [(0.0, 0.0)].into_iter().chain(curve).chain([(1.0, 1.0)]);
        figure.series.push(Series::new(PREDICTED, Style::Dashed, Ink::Purple, curve));
    }
    if !histograms.is_empty() {
        let point = |size: f64| (size, mean_of(histograms, &|histogram| histogram.share_below(size)));
        let points: Vec<(f64, Estimate)> = spaced(0.05, 0.95, 19).into_iter().map(point).collect();
        figure.series.push(measured(label, Style::Dots, Ink::Blue, &points));
    }
    figure
}

impl Replicas {
    fn describe(&self, histograms: &[Histogram], unmixed: usize, report: &mut Report) {
        let mean_square = mean_of(histograms, &|histogram| histogram.mean(&|overlap| overlap * overlap));
        report.estimate("meanSquare", mean_square);
        report.number("unmixed", unmixed as f64);
        report.origin(Origin::MonteCarlo { sweeps: self.sweeps, temperatures: 0, mixed: unmixed == 0, noise: 0.0 });
        report.readout(
            format!("mean $Q^2$ = {}", with_error(mean_square)),
            "The mean squared overlap of two replicas, over the samples, with its standard error.",
        );
        if unmixed > 0 {
            report.note(format!(
                "In {unmixed} of {} samples the chains have not mixed, so their overlaps may show where they got stuck and not the Gibbs measure. Take more sweeps, fewer sites or a smaller $t$.",
                histograms.len()
            ));
            if 4 * self.sweeps <= 20_000 {
                let longer = Attributes::parse(&format!("sweeps={}", 4 * self.sweeps));
                report.offer("Run four times as long", Self::NAME, longer);
            }
        }
    }

    fn on_average(&self, histograms: &[Histogram], label: &str, law: Option<&Parisi>) -> Figure {
        let mut figure = density_figure("The average over samples");
        let mut height = 2.0;
        if !histograms.is_empty() {
            let count = histograms.len();
            let chance = |differing: usize| sum(count, |k| histograms[k].0[differing]) / count as f64;
            let density = Histogram((0..=self.model.n()).map(chance).collect()).density();
            height = 1.25 * largest(density.iter().map(|bar| bar.1));
            figure.series.push(Series::new(label, Style::Bars, Ink::Blue, density));
        }
        if let Some(law) = law {
            figure.series.push(predicted(PREDICTED, law.last_stairs(), self.model.h == 0.0, height));
        }
        figure
    }

    fn twins(&self, parting: Option<Parting>, report: &mut Report) -> Figure {
        let title = format!("Two runs of AMP, $n$ = {}", self.large_n);
        let y = Axis::log("their squared distance").from(LINEAR.start).to(100.0);
        let figure = Figure::new(title, Axis::whole("step $l$").from(0.0).to(ITERATIONS as f64), y);
        let Some(Parting { stability, squared_distances }) = parting else { return figure };
        report.number("stability", stability);
        let linear: Vec<f64> =
            squared_distances.iter().copied().take(EARLY).take_while(|square| LINEAR.contains(square)).collect();
        if let [first, .., last] = linear[..] {
            let rate = libm::pow(last / first, 1.0 / (linear.len() - 1) as f64);
            report.number("rate", rate);
            report.readout(
                format!("AMP's rate {}, against $λ$ = {}", fixed(rate, 2), fixed(stability, 2)),
                "The factor by which a step multiplies the squared distance between the two runs, over the first ten steps of one sample. Later, a finite sample drifts from the prediction.",
            );
        }
        let steps = (1..=ITERATIONS).map(|step| step as f64);
        let line = steps.clone().map(|step| (step, squared_distances[0] * libm::pow(stability, step - 1.0)));
        let in_sight = |point: &(f64, f64)| (LINEAR.start..100.0).contains(&point.1);
        figure
            .with(Series::new(
                "one sample",
                Style::Dots,
                Ink::Red,
                steps.zip(squared_distances.clone()).filter(in_sight),
            ))
            .with(Series::new("rate $λ$", Style::Dashed, Ink::Text, line.filter(in_sight)))
            .or_say("The two runs agree to rounding from the first step.")
    }
}
