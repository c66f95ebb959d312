//! `overlap`: how unlikely it is that random points of a sphere overlap, exactly and by two ways of sampling.

use std::f64::consts::LN_10;

use serde::Serialize;

use crate::Disorder;
use crate::error::{Result, refuse};
use crate::experiments::average::{Average, Curve, Experiment, FEWEST, Measured, mean_of};
use crate::figure::text::{count, fixed, from_log10, number};
use crate::figure::{Axis, Figure, Ink, Series, Style, spaced};
use crate::lecture::overlap::{Event, Hits, rate};
use crate::model::cost::Cost;
use crate::numeric::pace::yield_if_due;
use crate::numeric::random::Purpose;
use crate::numeric::statistics::Estimate;
use crate::settings::model::SEED;
use crate::settings::{parameters, real, whole};
use crate::tasks::{Outcomes, Reporter, Task, Tasks, Ticket};
use crate::views::averages::{line, measured, with_error};
use crate::views::view::View;
use crate::views::{Report, Tone};

const SIZES: [usize; 7] = [10, 30, 100, 300, 1000, 3000, 10_000];
/// Thresholds or centres, in tenths.
const PLACES: [usize; 10] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
/// Draws in each row of an average. The spread of the rows gives the error.
const BLOCK: usize = 1000;
const BLOCK_NANOSECONDS: usize = 150 * BLOCK;
/// Past this relative error, so few draws carry the weight that the error itself is in doubt.
const SHAKY: f64 = 0.3;

parameters! {
    pub struct Settings {
        /// How many random points of the sphere: 2 or 3.
        k: usize = whole(2, 3).or(2.0).slider(2.0, 3.0, 1.0).label("points $k$"),
        /// The dimension of the space that holds the sphere.
        n: usize = whole(3, 100_000).or(100.0).log_slider(10.0, 10_000.0).main().label("dimension $n$"),
        /// For two points: the event is that their overlap is at least this.
        threshold: f64 = real(-0.99, 0.99).or(0.6).slider(0.0, 0.95, 0.01).used_if(k == 2).main().label("threshold"),
        /// For three points: the event is that all three overlaps are near this.
        centre: f64 = real(0.0, 0.95).or(0.5).slider(0.0, 0.9, 0.01).used_if(k == 3).main().label("centre"),
        /// For three points: how far each overlap may be from the centre.
        margin: f64 = real(0.005, 0.3).or(0.05).slider(0.01, 0.2, 0.01).used_if(k == 3).label("margin $ε$"),
        seed: u32 = SEED,
        /// How many draws each estimate takes, rounded up to thousands.
        samples: usize = whole(FEWEST * BLOCK, 100_000_000).or(1e5).log_slider(1e4, 1e7).label("samples"),
    }
}

impl Settings {
    /// The threshold, for two points, or the centre, for three.
    fn place(&self) -> f64 {
        if self.k == 2 { self.threshold } else { self.centre }
    }

    fn case(&self, place: f64, n: usize) -> Case {
        let event = match self.k {
            2 => Event { k: 2, low: place, high: 1.0 },
            k => Event { k, low: place - self.margin, high: (place + self.margin).min(1.0) },
        };
        Case { event, n }
    }

    fn at_size(&self, n: usize) -> Case {
        self.case(self.place(), n)
    }

    fn at_tenths(&self, tenths: usize) -> Case {
        self.case(tenths as f64 / 10.0, self.n)
    }
}

/// An event in a dimension.
#[derive(Clone, Copy, Serialize)]
struct Case {
    event: Event,
    n: usize,
}

impl Experiment for Case {
    type Row = Hits;

    fn cost(&self) -> Cost {
        Cost::of_nanoseconds(BLOCK_NANOSECONDS as f64)
    }

    async fn rows(&self, draws: &[Disorder]) -> Result<Vec<Hits>> {
        let mut rows = Vec::new();
        for disorder in draws {
            rows.push(self.event.sample(self.n, BLOCK, &mut disorder.key(Purpose::Toolbox).draws()));
            yield_if_due(BLOCK_NANOSECONDS).await;
        }
        Ok(rows)
    }
}

#[derive(Clone, Copy)]
enum Sampling {
    Plain,
    Tilted,
}

impl Case {
    /// log10 P, if some draw hit.
    fn estimate(self, rows: &[Hits], sampling: Sampling) -> Option<Estimate> {
        let (mean, log_unit) = match sampling {
            Sampling::Plain => (mean_of(rows, &|hits| hits.plain), 0.0),
            Sampling::Tilted => (mean_of(rows, &|hits| hits.tilted), self.n as f64 * self.event.rate()),
        };
        let log10 =
            Estimate { value: (libm::log(mean.value) + log_unit) / LN_10, error: mean.error / mean.value / LN_10 };
        (mean.value > 1e-150).then_some(log10)
    }
}

/// log10 P of each case.
#[derive(Serialize)]
struct Exact(Vec<Case>);

impl Task for Exact {
    type Outcome = Vec<f64>;

    fn cost(&self) -> Cost {
        Cost::default()
    }

    async fn run(&self, _: &Reporter) -> Result<Vec<f64>> {
        let mut logs = Vec::new();
        for Case { event, n } in &self.0 {
            logs.push(event.log_probability(*n).await.min(0.0) / LN_10);
        }
        Ok(logs)
    }
}

fn exact_places() -> Vec<f64> {
    spaced(0.0, 0.9, 19)
}

pub struct Overlap {
    settings: Settings,
    exact_now: Ticket<Vec<f64>>,
    sampled_now: Average<Hits>,
    exact_by_size: Ticket<Vec<f64>>,
    exact_by_place: Ticket<Vec<f64>>,
    sampled_by_size: Curve<Hits>,
    sampled_by_place: Curve<Hits>,
}

impl View for Overlap {
    const NAME: &str = "overlap";
    const TITLE: &str = "Large deviations of overlaps";

    type Settings = Settings;

    fn plan(settings: Settings, tasks: &mut Tasks) -> Result<Self> {
        let Settings { k, n, seed, samples, .. } = settings;
        if n <= k {
            refuse!("n", "is {n}, but the density needs more dimensions than points; use at least 4");
        }
        let blocks = samples.div_ceil(BLOCK);
        Ok(Self {
            exact_now: tasks.add(Exact(vec![settings.at_size(n)])),
            sampled_now: Average::plan(tasks, settings.at_size(n), seed, blocks),
            exact_by_size: tasks.add(Exact(SIZES.map(|n| settings.at_size(n)).into())),
            exact_by_place: tasks.add(Exact(exact_places().into_iter().map(|place| settings.case(place, n)).collect())),
            sampled_by_size: Curve::plan(tasks, &SIZES, seed, &|n| (settings.at_size(n), blocks)),
            sampled_by_place: Curve::plan(tasks, &PLACES, seed, &|tenths| (settings.at_tenths(tenths), blocks)),
            settings,
        })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let settings @ &Settings { k, n, .. } = &self.settings;
        let limit = settings.at_size(n).event.rate();
        let exact_by_size: Vec<(f64, f64)> =
            SIZES.map(|n| n as f64).into_iter().zip(outcomes.get(&self.exact_by_size).unwrap_or_default()).collect();
        let exact_by_place = exact_places().into_iter().zip(outcomes.get(&self.exact_by_place).unwrap_or_default());
        self.headline(outcomes, report);
        report.number("rate", limit);
        exact_by_size.iter().for_each(|&(n, log)| report.number(&format!("log10Exact{n}"), log));
        report.is_pending = exact_by_size.is_empty();

        let leading_order = |place: f64| n as f64 * settings.case(place, n).event.rate() / LN_10;
        let place_axis = Axis::linear(if k == 2 { "threshold" } else { "centre" });
        let mut by_place = Figure::new(format!("At $n$ = {n}"), place_axis, Axis::linear("$log_{10}$ P"))
            .with(Series::graph("($n$/2) log det $Q$", Style::Dashed, Ink::Orange, [0.0, 0.9], &leading_order))
            .with(Series::new("exact", Style::Line, Ink::Green, exact_by_place));
        let sizes = || Axis::sizes("dimension $n$", &[10, 100, 1000, 10_000]);
        let limit_label = if k == 2 { "½ log det $Q$" } else { "½ log det $Q$, corner" };
        let mut by_size = Figure::new("As $n$ grows", sizes(), Axis::linear("(log P)/$n$"))
            .with(line(limit_label, Style::Dashed, Ink::Orange, &|_| limit, 10.0, 1e4))
            .with(Series::new(
                "exact",
                Style::Line,
                Ink::Green,
                exact_by_size.iter().map(|&(n, log)| (n, log * LN_10 / n)),
            ));
        by_size.series.extend(
            (k == 3).then(|| line("centre", Style::Dotted, Ink::Muted, &|_| rate(k, settings.place()), 10.0, 1e4)),
        );
        let mut errors = Figure::new("The sampling error", sizes(), Axis::log("relative error of P").including([1.0]));

        let size_rows = self.sampled_by_size.points(outcomes).0;
        let place_rows = self.sampled_by_place.points(outcomes).0;
        for (sampling, label, style, ink) in
            [(Sampling::Plain, "plain", Style::Rings, Ink::Red), (Sampling::Tilted, "tilted", Style::Dots, Ink::Blue)]
        {
            let at_sizes: Measured = size_rows
                .iter()
                .filter_map(|(n, rows)| Some((*n as f64, settings.at_size(*n).estimate(rows, sampling)?)))
                .collect();
            let at_places: Measured = place_rows
                .iter()
                .filter_map(|(tenths, rows)| {
                    Some((*tenths as f64 / 10.0, settings.at_tenths(*tenths).estimate(rows, sampling)?))
                })
                .collect();
            let per_dimension: Measured = at_sizes.iter().map(|&(n, log)| (n, log.times(LN_10 / n))).collect();
            if matches!(sampling, Sampling::Tilted) {
                report.estimates("log10Sampled", &at_sizes);
            }
            by_place.series.push(measured(label, style, ink, &at_places));
            by_size.series.push(measured(label, style, ink, &per_dimension));
            errors.series.push(Series::new(
                label,
                Style::Joined,
                ink,
                at_sizes.iter().map(|(n, log)| (*n, log.error * LN_10)),
            ));
        }
        report.figures = vec![by_place, by_size, errors];
        let event = if k == 2 {
            "the overlap is at least the threshold"
        } else {
            "all three overlaps lie within $ε$ of the centre"
        };
        report.note(format!("P is the chance that {event}, and $Q$ the likeliest matrix that does. Plain sampling draws the points as they come, and has no marker where no draw hit. Tilted, or importance, sampling draws them near $Q$ and weighs each draw by how much that favoured it. Bars are one standard error."));
    }
}

impl Overlap {
    fn headline(&self, outcomes: Outcomes, report: &mut Report) {
        for log in outcomes.get(&self.exact_now).unwrap_or_default() {
            report.number("log10Exact", log);
            report.readout(
                format!("exact P = {}, $log_{{10}}$ P = {}", from_log10(log, 3), fixed(log, 3)),
                "From the exact density, by quadrature.",
            );
        }
        let Some(rows) = self.sampled_now.rows(outcomes) else { return };
        let case = self.settings.at_size(self.settings.n);
        case.estimate(&rows, Sampling::Plain).into_iter().for_each(|log| report.estimate("log10Plain", log));
        match case.estimate(&rows, Sampling::Tilted) {
            Some(log) => {
                let relative_error = log.error * LN_10;
                let (tone, doubt) =
                    if relative_error > SHAKY { (Tone::Caution, ", from very few draws") } else { (Tone::Plain, "") };
                let text = format!("tilted: {} ({}% of P){doubt}", with_error(log), number(100.0 * relative_error, 2));
                report.estimate("log10Sampled", log);
                report.verdict(tone, text, "log10 P by importance sampling, with one standard error.");
            }
            None => report.verdict(Tone::Bad, "tilted: no draw of any weight", "Take more samples, or a wider event."),
        }
        let hits = (rows.iter().map(|hits| hits.plain).sum::<f64>() * BLOCK as f64).round();
        report.number("plainHits", hits);
        report.readout(
            format!("plain: {} hits in {}", count(hits as usize), count(rows.len() * BLOCK)),
            "Plain sampling sees nothing much rarer than one in the number of draws.",
        );
    }
}
