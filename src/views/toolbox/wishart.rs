//! `wishart`: the trace of a Wishart matrix's resolvent, which fluctuates by only 1/d.

use serde::Serialize;

use crate::experiments::average::{Curve, Experiment, Points};
use crate::figure::text::{fixed, number};
use crate::figure::{Axis, Figure, Ink, Series, Style, spaced};
use crate::lecture::wishart::{Wishart, density, edges, limit, limiting_spread, lipschitz};
use crate::model::cost::Cost;
use crate::numeric::bisect;
use crate::numeric::pace::yield_if_due;
use crate::numeric::random::Purpose;
use crate::numeric::statistics::{Estimate, mean, share_range, spread};
use crate::numeric::sums::largest;
use crate::settings::model::SEED;
use crate::settings::{parameters, real};
use crate::tasks::{Outcomes, Reporter, Task, Tasks, Ticket};
use crate::views::Report;
use crate::views::averages::{SAMPLES, line, measured, slope_line, with_error};
use crate::views::view::View;
use crate::{Disorder, Result};

const SIZES: [usize; 4] = [16, 64, 256, LARGEST];
const LARGEST: usize = 1024;
const BARS: usize = 40;
/// The share of samples that the bound is drawn for.
const CONFIDENCE: f64 = 0.95;

parameters! {
    pub struct Settings {
        /// The number of rows of X for each column: n/d.
        gamma: f64 = real(0.05, 100.0).or(2.0).slider(0.125, 5.0, 0.125).main().label("shape $γ$"),
        /// What is added to each eigenvalue before it is inverted.
        lambda: f64 = real(1e-3, 1e3).or(1.0).log_slider(0.01, 10.0).main().label("shift $λ$"),
        seed: u32 = SEED,
        samples: usize = SAMPLES.or(4000.0),
    }
}

fn rows(gamma: f64, d: usize) -> usize {
    (gamma * d as f64).round() as usize
}

fn sample(gamma: f64, d: usize, disorder: Disorder) -> Wishart {
    Wishart::sample(rows(gamma, d), d, &mut disorder.key(Purpose::Toolbox).draws())
}

/// The histogram of one large sample's eigenvalues.
#[derive(Serialize)]
struct Spectrum {
    gamma: f64,
    disorder: Disorder,
}

impl Task for Spectrum {
    type Outcome = Vec<(f64, f64)>;

    fn cost(&self) -> Cost {
        Cost::default()
    }

    async fn run(&self, _: &Reporter) -> Result<Vec<(f64, f64)>> {
        let matrix = sample(self.gamma, LARGEST, self.disorder);
        let [low, high] = edges(self.gamma);
        let bar = |ends: &[f64]| {
            let share = matrix.share_below(ends[1]) - matrix.share_below(ends[0]);
            ((ends[0] + ends[1]) / 2.0, share / (ends[1] - ends[0]))
        };
        Ok(spaced(low, high, BARS + 1).windows(2).map(bar).collect())
    }
}

#[derive(Serialize)]
struct Trace {
    gamma: f64,
    lambda: f64,
    d: usize,
}

impl Experiment for Trace {
    type Row = f64;

    fn cost(&self) -> Cost {
        Cost::of_nanoseconds(100.0 * self.d as f64)
    }

    async fn rows(&self, draws: &[Disorder]) -> Result<Vec<f64>> {
        let mut traces = Vec::new();
        for &disorder in draws {
            traces.push(sample(self.gamma, self.d, disorder).resolvent_trace(self.lambda));
            yield_if_due(100 * self.d).await;
        }
        Ok(traces)
    }
}

pub struct WishartView {
    gamma: f64,
    lambda: f64,
    spectrum: Ticket<Vec<(f64, f64)>>,
    traces: Curve<f64>,
}

impl View for WishartView {
    const NAME: &str = "wishart";
    const TITLE: &str = "The resolvent of a Wishart matrix";

    type Settings = Settings;

    fn plan(Settings { gamma, lambda, seed, samples }: Settings, tasks: &mut Tasks) -> Result<Self> {
        let spectrum = tasks.add(Spectrum { gamma, disorder: Disorder::new(seed, 0) });
        let traces = Curve::plan(tasks, &SIZES, seed, &|d| (Trace { gamma, lambda, d }, samples));
        Ok(Self { gamma, lambda, spectrum, traces })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let Self { gamma, lambda, .. } = *self;
        let limit = limit(gamma, lambda);
        let traces = self.traces.points(outcomes);
        let means = traces.estimates(&mean);
        let spreads = traces.estimates(&spread);
        let deviations = traces.estimates(&deviation);
        report.is_pending = means.is_empty();
        report.number("limit", limit);
        report.number("limitingSpread", limiting_spread(gamma, lambda));
        report.estimates("mean", &means);
        report.estimates("spread", &spreads);
        report.estimates("deviation", &deviations);
        report.readout(
            format!("limit {}", number(limit, 6)),
            "The mean of 1/(x + lambda) under the Marchenko-Pastur law.",
        );
        if let Some(&(d, spread)) = spreads.last() {
            let scaled = spread.times(d);
            report.estimate("scaledSpread", scaled);
            report.readout(
                format!(
                    "$d$ × spread = {} at $d$ = {d}, tending to {}",
                    with_error(scaled),
                    number(limiting_spread(gamma, lambda), 4)
                ),
                "d times the standard deviation of S. Its limit is not in the lecture.",
            );
        }
        report.slope("slope", "slope", &spreads);

        let sizes @ [smallest, .., biggest] = SIZES.map(|d| d as f64);
        let tail_factor = (2.0 * libm::log(2.0 / (1.0 - CONFIDENCE))).sqrt();
        let bound = |d: f64| tail_factor * lipschitz(rows(gamma, d as usize), d as usize, lambda);
        sizes.iter().for_each(|&d| report.number(&format!("bound{d}"), bound(d)));
        let columns = || Axis::sizes("columns $d$", &SIZES);
        let bars = outcomes.get(&self.spectrum).unwrap_or_default();
        let densities =
            Axis::linear("density").from(0.0).to(1.3 * largest(bars.iter().map(|&(_, height)| height)).max(1e-3));
        report.figures = vec![
            Figure::new("The eigenvalues of $X^TX$", Axis::linear("eigenvalue"), densities)
                .with(Series::new("one sample, $d$ = 1024", Style::Bars, Ink::Blue, bars))
                .with(Series::graph("Marchenko–Pastur", Style::Line, Ink::Green, edges(gamma), &|x| {
                    density(gamma, x)
                })),
            histograms(&traces).with_x_zone("limit", Ink::Green, limit, limit),
            Figure::new("The mean of $S$", columns(), Axis::linear("mean $S$"))
                .with(line("limit", Style::Line, Ink::Green, &|_| limit, smallest, biggest))
                .with(measured("measured", Style::Dots, Ink::Blue, &means)),
            Figure::new("The fluctuations of $S$", columns(), Axis::log("distance from the mean"))
                .with(Series::at("bound for 95%", Style::Line, Ink::Green, &sizes, &bound))
                .with(measured("95% lie within", Style::Dots, Ink::Blue, &deviations))
                .with(measured("standard deviation", Style::Rings, Ink::Orange, &spreads))
                .with(slope_line("the usual 1/√$d$", Style::Dashed, Ink::Muted, -0.5, &deviations)),
        ];
        report.note("Bars are one standard error. The number of rows is $γd$, rounded.");
        if gamma < 1.0 {
            report
                .note(format!("A share {} of the eigenvalues is exactly 0, and is not drawn.", fixed(1.0 - gamma, 3)));
        }
    }
}

/// The distance from their mean that holds 95% of the samples.
fn deviation(traces: &[f64]) -> Estimate {
    let centre = mean(traces).value;
    let count = traces.len() as f64;
    let distances: Vec<f64> = traces.iter().map(|trace| (trace - centre).abs()).collect();
    let holding = |share: f64| {
        let is_enough =
            |reach: f64| distances.iter().filter(|&&distance| distance <= reach).count() as f64 >= share * count;
        bisect(0.0, largest(distances.iter().copied()), &is_enough)
    };
    let (low, high) = share_range(CONFIDENCE * count, count);
    Estimate { value: holding(CONFIDENCE), error: (holding(high) - holding(low)) / 2.0 }
}

fn histograms(points: &Points<f64>) -> Figure {
    let mut figure = Figure::new("The trace $S$ over samples", Axis::linear("$S$"), Axis::linear("density").from(0.0));
    for (d, ink) in [(SIZES[0], Ink::Orange), (SIZES[1], Ink::Blue)] {
        let Some(traces) = points.at(d) else { continue };
        let centre = mean(traces).value;
        let reach = 4.0 * spread(traces).value;
        figure.series.push(Series::histogram(
            format!("$d$ = {d}"),
            ink,
            traces,
            [centre - reach, centre + reach],
            BARS,
        ));
    }
    figure
}
