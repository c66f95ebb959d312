//! `fixed-point`: q_i over the sites, with the iterates of Lemma 1 that approach it.

use serde::{Deserialize, Serialize};

use super::sites::{Bin, Map, bins, lattice_side, sites_per_bin};
use super::view::{Outlet, View};
use super::{PROFILE, Report};
use crate::Result;
use crate::figure::heatmap::Colours;
use crate::figure::text::{count, number};
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::model::profile::Recipe;
use crate::numeric::means::MeanTable;
use crate::numeric::sums::largest;
use crate::settings::{H, LAW, Number, Parameter, Settings, T};
use crate::theory::fixed_point::FixedPoint;
use crate::theory::state_evolution::StateEvolution;

pub struct FixedPointView;

#[derive(Debug)]
pub struct Task {
    recipe: Recipe,
    t: f64,
    h: f64,
    iterates: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    limit: Vec<Bin>,
    map: Option<Map>,
    /// q^1, q^2, ... in the same bins.
    iterates: Vec<Vec<f64>>,
    /// The largest |q_i^l - q_i| of the last iterate.
    error: f64,
    mean: f64,
    low: f64,
    high: f64,
    overlap: f64,
}

/// A long open band is flat except at its ends, so only one end is drawn.
fn sites_shown(recipe: &Recipe) -> usize {
    match *recipe {
        Recipe::Band { n, half_width, ring: false, .. } if n > 500.max(40 * half_width) => 10 * half_width.max(2),
        _ => recipe.n(),
    }
}

/// The numbering of a random graph's sites means nothing.
fn is_ranked(recipe: &Recipe) -> bool {
    matches!(recipe, Recipe::Random { .. })
}

impl View for FixedPointView {
    const NAME: &str = "fixed-point";
    const TITLE: &str = "Fixed point";
    const SHARES_MODEL: bool = true;
    const PARAMETERS: &[Parameter] = &[
        PROFILE,
        T,
        H,
        LAW,
        Number::whole(1, 30).or(6.0).slider(1.0, 30.0, 1.0).named(
            "iterates",
            "iterates",
            "How many steps of Lemma 1's iteration are drawn.",
        ),
    ];

    type Task = Task;
    type Outcome = Outcome;

    fn plan(settings: &Settings) -> Result<Vec<Task>> {
        let (t, h, iterates) = (settings.number("t"), settings.number("h"), settings.whole("iterates"));
        Ok(vec![Task { recipe: settings.recipe().clone(), t, h, iterates }])
    }

    async fn work(Task { recipe, t, h, iterates }: Task, outlet: &Outlet) -> Result<Outcome> {
        let (profile, table) = (recipe.shared().await?, MeanTable::shared(h));
        let mut point = FixedPoint::find(&profile, t, &table).await?;
        point.deepen(&profile, iterates + 1);
        let FixedPoint { classes, q, .. } = point;
        let mut order: Vec<u32> = vec![0; profile.n()];
        classes.spread(|a| a as u32, &mut order);
        if is_ranked(&recipe) {
            order.sort_unstable_by(|&a, &b| q[a as usize].total_cmp(&q[b as usize]).then(a.cmp(&b)));
        }
        let binned = |values: &[f64]| bins(sites_shown(&recipe), &|i| values[order[i] as usize]);
        let mut outcome = Outcome {
            limit: binned(&q),
            map: lattice_side(&recipe).map(|side| Map::new(side, &|i| q[order[i] as usize])),
            iterates: Vec::new(),
            error: 0.0,
            mean: classes.mean(|a| q[a]),
            low: q.iter().copied().fold(f64::INFINITY, f64::min),
            high: largest(q.iter().copied()),
            overlap: classes.mean(|a| table.g(q[a])),
        };
        let mut evolution = StateEvolution::new(classes, t, &table, 0.0);
        for l in 1..=iterates {
            evolution.advance().await;
            outcome.iterates.push(binned(&evolution.q).iter().map(|bin| bin.mean).collect());

            outlet.progress.set(l as f64 / iterates as f64);
        }
        outcome.error = largest(evolution.q.iter().zip(&q).map(|(iterate, q)| (iterate - q).abs()));
        Ok(outcome)
    }

    fn report(settings: &Settings, mut outcomes: Vec<Option<Outcome>>) -> Option<Report> {
        let (mut outcome, recipe, mut report) = (outcomes.pop()??, settings.recipe(), Report::default());
        let (last, error) = (outcome.iterates.len(), outcome.error);
        for (name, value) in [
            ("mean", outcome.mean),
            ("min", outcome.low),
            ("max", outcome.high),
            ("overlap", outcome.overlap),
            ("error", error),
        ] {
            report.number(name, value);
        }
        report.readout(
            format!("mean $q$ = {}", number(outcome.mean, 5)),
            "q_i is the variance of the field that the other spins exert on site i.",
        );
        report
            .readout(format!("overlap {}", number(outcome.overlap, 4)), "The mean of g(q_i): what physicists call q.");
        let error = if error < 1e-10 { "below $10^{−10}$".into() } else { number(error, 2) };
        report.readout(
            format!("error of $q^{{{last}}}$: {error}"),
            "The largest distance of the last iterate from the fixed point.",
        );

        if settings.number("h") == 0.0 {
            report.note(match outcome.high > 1e-10 {
                true => "At $h$ = 0 the iterates stay at the root $q$ = 0. Past the transition it is the wrong one: the curve is the largest root.",
                false => "At $h$ = 0 and this $t$, the only root is $q$ = 0.",
            });
        }
        if let Some(map) = outcome.map.take() {
            let iterates: Vec<String> = outcome.iterates.iter().take(6).map(|iterate| number(iterate[0], 4)).collect();
            report.note("Every row of $S$ sums to 1, so $q_i$ is the same at every site (Corollary 3).");
            report.note(format!("The first iterates are {}.", iterates.join(", ")));
            report.figures.push(map.figure(
                "Fixed point $q_i$ on the lattice",
                "$q_i$",
                Colours::Range(0.0, settings.number("t")),
            ));
            return Some(report);
        }
        let shown = sites_shown(recipe);
        if shown < recipe.n() {
            report.note(format!(
                "Showing the first {} of {} sites. The other end mirrors this one.",
                count(shown),
                count(recipe.n())
            ));
        }
        report.figures.push(over_sites(&outcome, recipe, &mut report.notes));
        Some(report)
    }
}

fn over_sites(outcome: &Outcome, recipe: &Recipe, notes: &mut Vec<String>) -> Figure {
    let x = Axis::whole(if is_ranked(recipe) { "sites, in order of $q_i$" } else { "site $i$" });
    let (shown, last) = (sites_shown(recipe), outcome.iterates.len());
    let x = if shown > 1 { x.from(0.0).to(shown as f64 - 1.0) } else { x.with_ticks([0.0]) };
    let mut figure = Figure::new(
        "Fixed point $q_i$",
        x,
        Axis::linear("$q_i$").from(0.0).including((outcome.high > 0.0).then_some(1e-10)),
    );
    let (line, thin) = if shown > 1 { (Style::Line, Style::Thin) } else { (Style::Dots, Style::Dots) };
    for (l, iterate) in (1..).zip(&outcome.iterates) {
        let label = if l == 1 { "iterates $q^1$, $q^2$, …".into() } else { format!("iterate $q^{{{l}}}$") };
        let points = outcome.limit.iter().zip(iterate).map(|(bin, &q)| (bin.centre, q));
        figure = figure.with(
            Series::new(label, thin, Ink::Orange, points).faded(0.55 + 0.45 * l as f64 / last as f64).listed(l == 1),
        );
    }
    let limit = Series::new("limit $q$", line, Ink::Blue, outcome.limit.iter().map(|bin| (bin.centre, bin.mean)));
    if outcome.limit.iter().all(|bin| bin.high - bin.low <= 0.02 * outcome.high) {
        return figure.with(limit);
    }
    notes.push(format!("Lines are means over {} sites; the shading is their range.", count(sites_per_bin(shown))));
    figure.with(limit.with_ranges(outcome.limit.iter().map(|bin| (bin.low, bin.high))))
}
