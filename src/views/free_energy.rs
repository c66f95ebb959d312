//! `free-energy`: Theorem 2's F against t, with the regimes shaded and Corollary 3 for comparison.

use serde::{Deserialize, Serialize};

use super::averages::{measured, with_error};
use super::view::{Outlet, View};
use super::{PROFILE, Report, Tone};
use crate::figure::text::{fixed, number};
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::model::Model;
use crate::model::couplings::Disorder;
use crate::model::limits::LARGEST_T;
use crate::model::profile::Recipe;
use crate::numeric::means::MeanTable;
use crate::numeric::statistics::Estimate;
use crate::settings::{H, LAW, Parameter, Settings, T};
use crate::theory::Summary;
use crate::theory::fixed_point::FixedPoint;
use crate::theory::free_energy::doubly_stochastic;
use crate::theory::stability::{Regime, threshold};
use crate::truth::exact::Plan;
use crate::truth::monte_carlo::{Budget, monte_carlo};
use crate::{Law, Result};

/// Intervals along the curve.
const INTERVALS: usize = 32;
const FINE_PARTS: usize = 3;

pub struct FreeEnergyView;

/// The curve does not depend on t, so dragging t redoes only the point.
#[derive(Debug)]
pub enum Task {
    Point {
        recipe: Recipe,
        t: f64,
        h: f64,
        law: Law,
    },
    /// Part 0 is a coarse curve. The others fill it in, and workers share them.
    Curve {
        recipe: Recipe,
        end: f64,
        h: f64,
        part: usize,
    },
    Threshold {
        recipe: Recipe,
        end: f64,
        h: f64,
    },
    /// For given couplings, whose own free energy the formula does not give.
    Truth {
        recipe: Recipe,
        t: f64,
        h: f64,
    },
}

#[derive(Serialize, Deserialize)]
pub enum Outcome {
    Point {
        summary: Summary,
        corollary: f64,
    },
    Curve(Vec<[f64; 3]>),
    Threshold(f64),
    /// (log Z)/n, and for Monte Carlo whether it mixed.
    Truth(Estimate, Option<bool>),
}

#[derive(Default)]
struct Curve {
    /// t, Theorem 2's F and Corollary 3's, in order of t.
    points: Vec<[f64; 3]>,
    /// Where the stability number reaches 1: `None` until known, infinite if not within the curve.
    threshold: Option<f64>,
}

fn end_of_curve(t: f64) -> f64 {
    [4.0, 10.0].into_iter().find(|&end| t <= end).unwrap_or(LARGEST_T)
}

impl View for FreeEnergyView {
    const NAME: &str = "free-energy";
    const TITLE: &str = "Free energy";
    const SHARES_MODEL: bool = true;
    const PARAMETERS: &[Parameter] = &[PROFILE, T, H, LAW];

    type Task = Task;
    type Outcome = Outcome;

    fn plan(settings: &Settings) -> Result<Vec<Task>> {
        let (recipe, t, h) = (settings.recipe(), settings.number("t"), settings.number("h"));
        let end = end_of_curve(t);
        let curve = |part: usize| Task::Curve { recipe: recipe.clone(), end, h, part };
        let mut tasks = vec![
            Task::Point { recipe: recipe.clone(), t, h, law: settings.law() },
            curve(0),
            Task::Threshold { recipe: recipe.clone(), end, h },
        ];
        tasks.extend((1..=FINE_PARTS).map(curve));
        tasks.extend(matches!(recipe, Recipe::Given { .. }).then(|| Task::Truth { recipe: recipe.clone(), t, h }));
        Ok(tasks)
    }

    async fn work(task: Task, outlet: &Outlet) -> Result<Outcome> {
        match task {
            Task::Point { recipe, t, h, law } => {
                let (model, table) = (Model::new(recipe.shared().await?, t, h)?.with_law(law), MeanTable::shared(h));
                let summary = Summary::of(&model, &mut FixedPoint::find(model.profile(), t, &table).await?).await;
                Ok(Outcome::Point { summary, corollary: doubly_stochastic(t, &table).await?.free_energy() })
            }
            Task::Curve { recipe, end, h, part } => curve(&recipe, end, h, part, outlet).await.map(Outcome::Curve),
            Task::Threshold { recipe, end, h } => {
                let profile = recipe.shared().await?;
                let found =
                    threshold(&profile, &MeanTable::shared(h), profile.assumptions().proven_below(), end).await?;
                Ok(Outcome::Threshold(found.unwrap_or(f64::INFINITY)))
            }
            Task::Truth { recipe, t, h } => truth(&Model::new(recipe.shared().await?, t, h)?, outlet).await,
        }
    }

    fn report(settings: &Settings, outcomes: Vec<Option<Outcome>>) -> Option<Report> {
        let [Some(Outcome::Point { summary, corollary }), Some(_), ..] = &outcomes[..] else {
            return None;
        };
        let (t, h, mut report) = (settings.number("t"), settings.number("h"), Report::default());
        let (mut curve, truth) = (Curve::default(), &outcomes[3 + FINE_PARTS..]);
        for outcome in outcomes.iter().flatten() {
            match outcome {
                Outcome::Curve(points) => points.iter().for_each(|&point| {
                    curve.points.insert(curve.points.partition_point(|other| other[0] < point[0]), point)
                }),
                Outcome::Threshold(t) => curve.threshold = Some(*t),
                _ => {}
            }
        }
        let Summary { free_energy, stability, regime, assumptions } = *summary;
        report.number("freeEnergy", free_energy);
        report.number("corollary", *corollary);
        report.number("stability", stability);

        let is_gaussian = settings.law() == Law::Gaussian;
        let proven_below = if is_gaussian { assumptions.proven_below() } else { 0.0 };
        if regime != Regime::Given {
            report.number("provenBelow", proven_below);
            report.number("stabilityThreshold", curve.threshold.unwrap_or(f64::NAN));
        }

        let claim = match regime {
            Regime::Proven => {
                "Theorem 2 applies: the true free energy tends to $F$ as $K$ grows. At finite $K$, measured gaps are of order 1/$K$."
            }
            Regime::Stable if !is_gaussian => {
                "The formula is stable here, but the paper proves it only for Gaussian couplings."
            }
            Regime::Stable => "The formula is stable here, but the paper proves nothing past $t C_{row}$ = log 2.",
            Regime::Unstable => "Past the stability threshold, the formula is not the free energy.",
            Regime::Given => {
                "The curve is the formula for a random $W$ of these variances. It says nothing about the given couplings."
            }
        };
        let own = truth.first().and_then(|truth| lead_with_truth(&mut report, truth.as_ref()));
        let name = if regime == Regime::Given { "a random $W$ of these variances: $F$" } else { "$F$" };
        report.readout(
            format!("{name} = {}", fixed(free_energy, 6)),
            "Theorem 2's value of (1/n) E log Z, computed to 10 decimal places.",
        );
        report.regime(regime);
        report.readout(
            format!("stability $λ$ = {}", fixed(stability, 4)),
            "The factor by which AMP's squared step shrinks at large K. For SK, 1 is the de Almeida-Thouless line.",
        );
        report.note(claim);
        report.note("Corollary 3 is the formula when every row of $S$ sums to 1.");
        if t > 0.0 && regime != Regime::Given {
            let temperature = 1.0 / t.sqrt();
            let [temperature, field, energy] = [1.0, h, -free_energy].map(|factor| number(factor * temperature, 4));
            report.note(format!(
                "For physicists, $T$\u{a0}=\u{a0}{temperature}, $H$\u{a0}=\u{a0}{field} and $f$\u{a0}=\u{a0}{energy}."
            ));
        }
        let mut figure = figure(t, proven_below, summary, &curve);
        figure.series.extend(own.map(|own| measured("these couplings", Style::Here, Ink::Red, &[(t, own)])));
        report.figures.push(figure);
        Some(report)
    }
}

async fn truth(model: &Model, outlet: &Outlet) -> Result<Outcome> {
    let (disorder, n, progress) = (Disorder::new(1, 0), model.n() as f64, |done: f64| outlet.progress.set(done));
    if let Some(plan) = Plan::new(model.profile()).await.ok().filter(Plan::is_quick) {
        return Ok(Outcome::Truth(
            Estimate { value: plan.sample(model, disorder, None, &progress).await?.log_z / n, error: 0.0 },
            None,
        ));
    }
    let run = monte_carlo(model, disorder, None, Budget { seed: 1, chains: 16, sweeps: 1000 }, &progress).await?;
    Ok(Outcome::Truth(Estimate { value: run.log_z / n, error: run.log_z_error / n }, Some(run.mixed)))
}

fn lead_with_truth(report: &mut Report, truth: Option<&Outcome>) -> Option<Estimate> {
    const HELP: &str = "The free energy per spin of the given couplings themselves.";
    let Some(&Outcome::Truth(own, mixed)) = truth else {
        report.readout("(log $Z$)/$n$ = …", HELP);
        report.verdict(Tone::Caution, "computing", HELP);
        return None;
    };
    report.estimate("logZPerSite", own);
    report.readout(
        format!("(log $Z$)/$n$ = {}", if mixed.is_some() { with_error(own) } else { fixed(own.value, 6) }),
        HELP,
    );
    match mixed {
        None => report.verdict(Tone::Good, "exact", "From a sum over all states."),
        Some(true) => report.verdict(Tone::Good, "Monte Carlo", "Independent chains agree at every site."),
        Some(false) => {
            report.verdict(Tone::Bad, "Monte Carlo, not mixed", "The chains disagree, so this value cannot be trusted.")
        }
    }
    Some(own)
}

async fn curve(recipe: &Recipe, end: f64, h: f64, part: usize, outlet: &Outlet) -> Result<Vec<[f64; 3]>> {
    let (profile, table, mut points) = (recipe.shared().await?, MeanTable::shared(h), Vec::new());
    let part_of = |k: usize| if k.is_multiple_of(8) { 0 } else { 1 + k * FINE_PARTS / INTERVALS };
    let own: Vec<usize> = (0..=INTERVALS).filter(|&k| part_of(k) == part).collect();
    for t in own.iter().map(|&k| end * k as f64 / INTERVALS as f64) {
        let free_energy = FixedPoint::find(&profile, t, &table).await?.free_energy();
        points.push([t, free_energy, doubly_stochastic(t, &table).await?.free_energy()]);
        outlet.progress.set(points.len() as f64 / own.len() as f64);
    }
    Ok(points)
}

fn figure(t: f64, proven_below: f64, summary: &Summary, curve: &Curve) -> Figure {
    let end = end_of_curve(t);
    let mut figure =
        Figure::new("Free energy $F$", Axis::linear("coupling $t$").from(0.0).to(end), Axis::linear("$F$"));
    let corollary = curve.points.iter().map(|point| (point[0], point[2]));
    figure = figure.with(Series::new("Corollary 3", Style::Backdrop, Ink::Muted, corollary).faded(0.28));

    let own: Vec<(f64, f64)> = curve.points.iter().map(|point| (point[0], point[1])).collect();
    let part =
        |label: &str, style, from: f64, to: f64| Series::new(label, style, Ink::Blue, between(&own, from, to.min(end)));
    if summary.regime == Regime::Given {
        figure = figure.with(part("a random $W$ of these variances", Style::Dashed, 0.0, end));
    } else {
        let unstable_from = curve.threshold.unwrap_or(end);
        if proven_below > 0.0 {
            figure = figure.with_x_zone("proven", Ink::Green, 0.0, proven_below);
        }
        figure = figure
            .with(part("Theorem 2", Style::Line, 0.0, proven_below))
            .with(part("not proved", Style::Dashed, proven_below, unstable_from))
            .with(part("not the free energy", Style::Dotted, unstable_from, end));
        if curve.threshold.is_some() && proven_below < end {
            figure = figure.with_x_zone("stable", Ink::Orange, proven_below, unstable_from);
        }
        if unstable_from < end {
            figure = figure.with_x_zone("unstable", Ink::Red, unstable_from, end);
        }
    }

    figure.with(Series::new("this model", Style::Here, Ink::Blue, [(t, summary.free_energy)]).listed(false))
}

/// The points of a curve in `from..=to`, with the two ends interpolated.
fn between(points: &[(f64, f64)], from: f64, to: f64) -> Vec<(f64, f64)> {
    if from >= to {
        return Vec::new();
    }
    let at = |x: f64| {
        let k = points.partition_point(|point| point.0 < x).clamp(1, points.len() - 1);
        let (a, b) = (points[k - 1], points[k]);
        (x, a.1 + (b.1 - a.1) * (x - a.0) / (b.0 - a.0))
    };
    let inside = points.iter().copied().filter(|point| from < point.0 && point.0 < to);
    [at(from)].into_iter().chain(inside).chain([at(to)]).collect()
}
