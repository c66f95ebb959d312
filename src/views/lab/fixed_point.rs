//! `fixed-point`: q_i over the sites, with the iterates of Lemma 1 that approach it.

use serde::{Deserialize, Serialize};

use super::sites::{Bin, Map, bins, lattice_side, sites_per_bin};
use crate::figure::heatmap::Colours;
use crate::figure::text::{count, number};
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::model::ModelRecipe;
use crate::model::cost::{Cost, Work};
use crate::model::profile::Recipe;
use crate::numeric::sums::largest;
use crate::settings::{parameters, whole};
use crate::tasks::{Outcomes, Reporter, Task, Tasks, Ticket};
use crate::theory::fixed_point::FixedPoint;
use crate::theory::state_evolution::StateEvolution;
use crate::views::Report;
use crate::views::claims::Verdict;
use crate::views::start::cobweb::Web;
use crate::views::view::View;
use crate::{Law, Result};

parameters! {
        #[expect(dead_code, reason = "only the exported files use the seed")]
    pub struct Settings {
        model: ModelRecipe = super::model,
        seed: u32 = super::UNSEEN_SEED,
        /// How many steps of Lemma 1's iteration are drawn.
        iterates: usize = whole(1, 30).or(6.0).slider(1.0, 30.0, 1.0).main().label("iterates"),
    }
}

#[derive(Serialize)]
struct Iterate {
    model: ModelRecipe,
    iterates: usize,
}

#[derive(Serialize, Deserialize)]
struct Approach {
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
    has_no_field: bool,
    alike: Option<Alike>,
}

/// What every site shares, if all are alike.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Alike {
    row_sum: f64,
    h: f64,
}

/// In one field, a long open band is flat except at its ends, so only one end is drawn.
fn sites_shown(model: &ModelRecipe) -> usize {
    match model.profile {
        Recipe::Band { n, half_width, ring: false, .. } if n > 500.max(40 * half_width) && model.fields.is_none() => {
            10 * half_width.max(2)
        }
        _ => model.n(),
    }
}

/// The numbering of a random graph's sites means nothing.
fn is_ranked(model: &ModelRecipe) -> bool {
    matches!(model.profile, Recipe::Random { .. }) && model.fields.is_none()
}

impl Task for Iterate {
    type Outcome = Approach;

    fn cost(&self) -> Cost {
        self.model.size().cost(Work::Solve { points: 2 })
    }

    async fn run(&self, reporter: &Reporter) -> Result<Approach> {
        let model = self.model.shared().await?;
        let mut point = FixedPoint::find(&model).await?;
        point.deepen(model.profile(), self.iterates + 1);
        let g = point.by_class(|means| means.g).await;
        let FixedPoint { mut sites, q, .. } = point;
        let mut class_at: Vec<u32> = vec![0; model.n()];
        sites.classes.spread(|a| a as u32, &mut class_at);
        if is_ranked(&self.model) {
            class_at.sort_unstable_by(|&a, &b| q[a as usize].total_cmp(&q[b as usize]).then(a.cmp(&b)));
        }
        let binned = |values: &[f64]| bins(sites_shown(&self.model), &|i| values[class_at[i] as usize]);
        let mean = sites.classes.mean(|a| q[a]);
        let overlap = sites.classes.mean(|a| g[a]);
        let row_sum = model.profile().assumptions().row_sum;
        let has_even_rows = sites.classes.row_sums.iter().all(|&sum| sum >= (1.0 - 1e-12) * row_sum);
        let alike =
            model.fields().even().filter(|_| has_even_rows && !model.signal().is_felt()).map(|h| Alike { row_sum, h });
        sites.fields.pulls_mut().into_iter().for_each(|(_, pulls)| pulls.fill(0.0));
        let mut evolution = StateEvolution::new(sites, 0.0);
        let mut iterates = Vec::new();
        for l in 1..=self.iterates {
            evolution.advance().await;
            iterates.push(binned(&evolution.q).iter().map(|bin| bin.mean).collect());
            reporter.progress.set(l as f64 / self.iterates as f64);
        }
        Ok(Approach {
            limit: binned(&q),
            map: lattice_side(&self.model.profile).map(|side| Map::new(side, &|i| q[class_at[i] as usize])),
            iterates,
            error: largest(evolution.q.iter().zip(&q).map(|(iterate, q)| (iterate - q).abs())),
            mean,
            low: q.iter().copied().fold(f64::INFINITY, f64::min),
            high: largest(q.iter().copied()),
            overlap,
            has_no_field: model.has_no_field(),
            alike,
        })
    }
}

pub struct FixedPointView {
    model: ModelRecipe,
    approach: Ticket<Approach>,
    verdict: Verdict,
}

impl View for FixedPointView {
    const NAME: &str = "fixed-point";
    const TITLE: &str = "Fixed point";
    const SHARES_MODEL: bool = true;

    type Settings = Settings;

    fn plan(Settings { model, iterates, .. }: Settings, tasks: &mut Tasks) -> Result<Self> {
        model.check_solvable()?;
        let approach = tasks.add(Iterate { model: ModelRecipe { law: Law::Gaussian, ..model.clone() }, iterates });
        Ok(Self { approach, verdict: Verdict::plan(tasks, model.clone()), model })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let Some(mut approach) = outcomes.get(&self.approach) else {
            return report.figures.push(self.frame());
        };
        numbers(report, &approach);
        self.verdict.show(outcomes, report);
        if approach.has_no_field {
            report.note(match approach.high > 1e-10 {
                true => "At $h$ = 0 the iterates stay at the root $q$ = 0. Past the transition it is the wrong one: the curve is the largest root.",
                false => "At $h$ = 0 and this $t$, the only root is $q$ = 0.",
            });
        }
        let figure = match (approach.alike, approach.map.take()) {
            (Some(Alike { row_sum, h }), _) => {
                report.note("All sites are alike, so one number $q$ serves for all. The steps start from 0.");
                let t = self.model.t * row_sum;
                let end = if approach.high > 1e-10 { 1.5 * approach.high } else { t };
                Web::new(t, h, 0.0, approach.iterates.len()).figure("Fixed point $q$", approach.high, end)
            }
            (_, Some(map)) => {
                map.figure("Fixed point $q_i$ on the lattice", "$q_i$", Colours::Range(0.0, self.model.t))
            }
            _ => self.over_sites(&approach, report),
        };
        report.figures.push(figure);
    }
}

fn numbers(report: &mut Report, approach: &Approach) {
    report.number("mean", approach.mean);
    report.number("min", approach.low);
    report.number("max", approach.high);
    report.number("overlap", approach.overlap);
    report.number("error", approach.error);
    report.readout(
        format!("mean $q$ = {}", number(approach.mean, 5)),
        "q_i is the variance of the field that the other spins exert on site i.",
    );
    report.readout(format!("overlap {}", number(approach.overlap, 4)), "The mean of g(q_i): what physicists call q.");
    let error = if approach.error < 1e-10 { "below $10^{−10}$".into() } else { number(approach.error, 2) };
    report.readout(
        format!("error of $q^{{{}}}$: {error}", approach.iterates.len()),
        "The largest distance of the last iterate from the fixed point.",
    );
}

impl FixedPointView {
    fn frame(&self) -> Figure {
        let x = Axis::whole(if is_ranked(&self.model) { "sites, in order of $q_i$" } else { "site $i$" });
        let shown = sites_shown(&self.model);
        let x = if shown > 1 { x.from(0.0).to(shown as f64 - 1.0) } else { x.with_ticks([0.0]) };
        Figure::new("Fixed point $q_i$", x, Axis::linear("field variance $q_i$").from(0.0))
    }

    fn over_sites(&self, approach: &Approach, report: &mut Report) -> Figure {
        let shown = sites_shown(&self.model);
        if shown < self.model.n() {
            let n = count(self.model.n());
            report.note(format!("Showing the first {} of {n} sites. The other end mirrors this one.", count(shown)));
        }
        let mut figure = self.frame();
        figure.y.including.extend((approach.high > 0.0).then_some(1e-10));
        for (l, iterate) in (1..).zip(&approach.iterates) {
            let label = if l == 1 { "iterates $q^1$, $q^2$, …".into() } else { format!("iterate $q^{{{l}}}$") };
            let points = approach.limit.iter().zip(iterate).map(|(bin, &q)| (bin.centre, q));
            let opacity = 0.55 + 0.45 * f64::from(l) / approach.iterates.len() as f64;
            figure.series.push(Series::new(label, Style::Thin, Ink::Orange, points).faded(opacity).listed(l == 1));
        }
        let points = approach.limit.iter().map(|bin| (bin.centre, bin.mean));
        let limit = Series::new("limit $q$", Style::Line, Ink::Blue, points);
        if approach.limit.iter().all(|bin| bin.high - bin.low <= 0.02 * approach.high) {
            return figure.with(limit);
        }
        report.note(format!("Lines are means over {} sites; the shading is their range.", count(sites_per_bin(shown))));
        figure.with(limit.with_ranges(approach.limit.iter().map(|bin| (bin.low, bin.high))))
    }
}
