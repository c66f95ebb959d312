//! `polynomial`: the stand-in for Tanh (Lemmas 9 and 10), and its iterates beside Gaussians (Proposition 13).

use std::f64::consts::FRAC_2_PI;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::experiments::average::{Average, Curve, Measured, mean_of};
use crate::experiments::family::Family;
use crate::experiments::polynomial_runs::{ITERATIONS, PolynomialRun, PolynomialRuns, SiteMeans};
use crate::figure::text::number;
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::model::cost::Cost;
use crate::numeric::Tangent;
use crate::numeric::gaussian::Means;
use crate::numeric::pace::yield_if_due;
use crate::numeric::statistics::share_range;
use crate::numeric::sums::largest;
use crate::proof::polynomial::{HIGHEST_DEGREE, LEMMA_10_ERROR, Polynomial, WIDEST};
use crate::proof::precise::Activation;
use crate::settings::model::{Conditions, SEED};
use crate::settings::{Parameter, parameters, real, whole};
use crate::tasks::{Outcomes, Reporter, Task, Tasks, Ticket};
use crate::views::averages::{SAMPLES, measured};
use crate::views::claims::{Verdict, claimed, trivial};
use crate::views::view::View;
use crate::views::{Report, Tone};

const SPARSE: [usize; 5] = [2, 4, 6, 8, 16];
/// K for Proposition 13. Its paths cost K^2 at depth 3, so they stop there.
const DENSE: usize = 64;
const PATH_DEPTH: usize = 3;
/// Enough steps for the two state evolutions to level off in the proven regime.
const EVOLUTION_STEPS: usize = 60;

pub const DEGREE: Parameter<usize> = whole(1, HIGHEST_DEGREE)
    .or(9.0)
    .slider(1.0, HIGHEST_DEGREE as f64, 1.0)
    .label("degree $d$")
    .help("The degree of the polynomial that stands in for Tanh.");

parameters! {
    pub struct Settings {
        degree: usize = DEGREE.main(),
        /// The polynomial is the best fit to Tanh under a Gaussian of this standard deviation.
        fit_width: f64 = real(0.2, WIDEST).or(1.0).slider(0.2, WIDEST, 0.05).main().label("fitted width $A$"),
        conditions: Conditions = Conditions::read,
        seed: u32 = SEED,
        /// The length of the rings.
        n: usize = whole(200, 100_000).or(2000.0).log_slider(200.0, 20_000.0).label("sites $n$"),
        samples: usize = SAMPLES.or(20.0),
    }
}

/// The fit at every degree.
#[derive(Serialize)]
struct Fits {
    h: f64,
    fit_width: f64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Fit {
    degree: usize,
    /// Up to the fitted width.
    errors: Tangent,
    /// Of the value, up to a width of 1.
    lemma_10_error: f64,
}

impl Task for Fits {
    type Outcome = Vec<Fit>;

    fn cost(&self) -> Cost {
        Cost::default()
    }

    async fn run(&self, _: &Reporter) -> Result<Vec<Fit>> {
        let mut fits = Vec::new();
        for degree in 1..=HIGHEST_DEGREE {
            let polynomial = Polynomial::fit(self.h, degree, self.fit_width);
            fits.push(Fit {
                degree,
                errors: polynomial.errors(self.fit_width),
                lemma_10_error: polynomial.errors(1.0).value,
            });
            yield_if_due(1_000_000).await;
        }
        Ok(fits)
    }
}

pub struct PolynomialView {
    settings: Settings,
    verdict: Verdict,
    fits: Ticket<Vec<Fit>>,
    sparse_runs: Curve<PolynomialRun>,
    dense_runs: Average<PolynomialRun>,
    cubic_runs: Curve<PolynomialRun>,
}

impl View for PolynomialView {
    const NAME: &str = "polynomial";
    const TITLE: &str = "A polynomial for Tanh";

    type Settings = Settings;

    fn plan(settings: Settings, tasks: &mut Tasks) -> Result<Self> {
        let Settings { degree, fit_width, conditions, seed, n, samples } = settings;
        let model = |k: usize| conditions.on(Family::Ring.recipe(k, n));
        let runs = |k: usize| PolynomialRuns { model: model(k), degree, fit_width, path_depth: 0 };
        Ok(Self {
            verdict: Verdict::plan(tasks, model(DENSE)),
            fits: tasks.add(Fits { h: conditions.h, fit_width }),
            sparse_runs: Curve::plan(tasks, &SPARSE, seed, &|k| (runs(k), samples)),
            dense_runs: Average::plan(tasks, PolynomialRuns { path_depth: PATH_DEPTH, ..runs(DENSE) }, seed, samples),
            cubic_runs: Curve::plan(tasks, &SPARSE, seed, &|k| {
                (PolynomialRuns { degree: 3, fit_width: 0.4, ..runs(k) }, samples)
            }),
            settings,
        })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let Settings { degree, fit_width, conditions: Conditions { t, h, .. }, .. } = self.settings;
        let is_proven = self.verdict.show_at(DENSE, outcomes, report);
        let polynomial = Polynomial::fit(h, degree, fit_width);
        let own = state_evolution(&|q| polynomial.evolve(t, q));
        let of_tanh = state_evolution(&|q| t * Means::at(q, h).g);
        let fits = outcomes.get(&self.fits).unwrap_or_default();
        if let Some(fit) = fits.iter().find(|fit| fit.degree == degree) {
            report.number("valueError", fit.errors.value);
            report.number("slopeError", fit.errors.slope);
            judge(report, fit.lemma_10_error, is_proven, &own, &of_tanh);
        }
        report.is_pending = fits.is_empty();
        let variances = Figure::new("State evolutions (Lemma 10)", steps(), Axis::linear("variance").from(0.0))
            .with(by_step("with Tanh", Style::Backdrop, Ink::Muted, &of_tanh, |q| q).faded(0.35))
            .with(by_step("with the polynomial", Style::Line, Ink::Blue, &own, |q| q));
        let dense_runs = self.dense_runs.rows(outcomes).unwrap_or_default();
        let mut figures = vec![
            self.graph(&polynomial, "The polynomial (Lemma 9)", "", -1.6, |tangent| tangent.value),
            self.graph(&polynomial, "Its slope", "′", -0.6, |tangent| tangent.slope),
            by_degree(&fits, degree),
        ];
        let of_runs =
            [variances, averages(report, &dense_runs, &own, claimed(is_proven)), self.blow_ups(outcomes, report)];
        figures.extend(of_runs.map(|figure| match trivial(t, h) {
            Some(_) => {
                figure.blank("Without couplings or without a field, every iterate is 0. Move $t$ and $h$ away from 0.")
            }
            None => figure,
        }));
        report.figures = figures;
        report.note("Errors are the largest mean squares under Gaussians of standard deviation up to $A$. The iterates run on rings, with $K$ = 64 for Proposition 13; bars are one standard error. A run blows up if some site passes 1000 at step 10.");
        report.notes.extend(trivial(t, h).map(String::from));
    }
}

/// The variances from 0, until they are on their way to infinity.
fn state_evolution(step: &dyn Fn(f64) -> f64) -> Vec<f64> {
    std::iter::successors(Some(0.0), |&q| Some(step(q)).filter(|&q| q < 1e3)).take(EVOLUTION_STEPS + 1).collect()
}

/// Lemma 10, for a polynomial whose error up to a standard deviation of 1 is `error`.
fn judge(report: &mut Report, error: f64, is_proven: bool, own: &[f64], of_tanh: &[f64]) {
    let help =
        "The polynomial's largest mean square error, for standard deviations up to 1. Lemma 10 needs at most 0.00094.";
    let is_close = error <= LEMMA_10_ERROR;
    let (tone, verdict) = if is_close { (Tone::Good, "small enough") } else { (Tone::Caution, "too large") };
    report.number("lemma10Error", error);
    report.verdict(tone, format!("$e$ = {}, {verdict} for Lemma 10", number(error, 2)), help);
    if own.len() < of_tanh.len() {
        return report.verdict(Tone::Bad, "the polynomial's variance diverges", "Its state evolution passed 1000.");
    }
    let gap = largest(own.iter().zip(of_tanh).map(|(a, b)| (a - b).abs()));
    let bound = if is_close && is_proven {
        format!(" ≤ 10√$e$ = {}", number(10.0 * error.sqrt(), 3))
    } else {
        String::new()
    };
    report.number("limit", own[EVOLUTION_STEPS]);
    report.number("gap", gap);
    report.readout(
        format!("gap {}{bound}", number(gap, 2)),
        "The largest difference between the two state evolutions, over 60 steps.",
    );
}

fn steps() -> Axis {
    Axis::whole("iteration $l$").including([0.0, ITERATIONS as f64])
}

fn by_step(label: &str, style: Style, ink: Ink, variances: &[f64], of: fn(f64) -> f64) -> Series {
    Series::new(label, style, ink, (0..=ITERATIONS).zip(variances).map(|(l, &q)| (l as f64, of(q))))
}

fn by_degree(fits: &[Fit], degree: usize) -> Figure {
    let series = |label: &str, ink: Ink, of: fn(Tangent) -> f64| {
        Series::new(label, Style::Joined, ink, fits.iter().map(|fit| (fit.degree as f64, of(fit.errors))))
    };
    Figure::new("Errors against the degree", Axis::whole("degree $d$"), Axis::log("mean square error"))
        .with_x_zone("", Ink::Muted, degree as f64, degree as f64)
        .with(series("value", Ink::Blue, |errors| errors.value))
        .with(series("slope", Ink::Orange, |errors| errors.slope))
}

/// A function that Proposition 13 is tried on.
struct TestFunction {
    /// In `values`.
    name: &'static str,
    symbol: &'static str,
    ink: Ink,
    measured: fn(SiteMeans) -> f64,
    /// Its mean under a Gaussian of this variance.
    expected: fn(f64) -> f64,
}

const TEST_FUNCTIONS: [TestFunction; 2] = [
    TestFunction {
        name: "meanSquare",
        symbol: "$x^2$",
        ink: Ink::Blue,
        measured: |means| means.square,
        expected: |q| q,
    },
    TestFunction {
        name: "meanSize",
        symbol: "|$x$|",
        ink: Ink::Orange,
        measured: |means| means.size,
        expected: |q| (FRAC_2_PI * q).sqrt(),
    },
];

fn averages(report: &mut Report, runs: &[PolynomialRun], variances: &[f64], style: Style) -> Figure {
    let y = Axis::linear("mean over sites").from(0.0);
    // A blow-up would flatten everything else.
    let top =
        largest(variances.iter().take(ITERATIONS + 1).flat_map(|&q| TEST_FUNCTIONS.map(|test| (test.expected)(q))));
    let mut figure = Figure::new("Averages (Proposition 13)", steps(), if top > 0.0 { y.to(1.3 * top) } else { y });
    for TestFunction { name, symbol, ink, measured: of, expected } in TEST_FUNCTIONS {
        let means = |steps: fn(&PolynomialRun) -> &[SiteMeans]| -> Measured {
            let count = runs.first().map_or(0, |run| steps(run).len());
            let at = |l: usize| (l as f64, mean_of(runs, &|run| of(steps(run)[l - 1])));
            (1..=count).map(at).filter(|(_, y)| y.error.is_finite()).collect()
        };
        let by_amp = means(|run| &run.by_amp);
        let by_paths = means(|run| &run.by_paths);
        report.estimates(name, &by_amp);
        report.estimates(&format!("{name}OfPaths"), &by_paths);
        figure.series.extend([
            by_step(&format!("Gaussian {symbol}"), style, ink, variances, expected),
            measured(&format!("paths {symbol}"), Style::Rings, ink, &by_paths),
            measured(&format!("AMP {symbol}"), Style::Dots, ink, &by_amp),
        ]);
    }
    figure
}

impl PolynomialView {
    /// The polynomial over Tanh, or their slopes, whose names then end in a `prime`.
    fn graph(&self, polynomial: &Polynomial, title: &str, prime: &str, lowest: f64, of: fn(Tangent) -> f64) -> Figure {
        let width = self.settings.fit_width;
        let tanh = Activation::Tanh(self.settings.conditions.h);
        let reach = (5.0 * width).max(3.0);
        let y = Axis::linear(format!("$p${prime}($x$)")).from(lowest).to(1.6);
        Figure::new(title, Axis::linear("field $x$").from(-reach).to(reach), y)
            .with_x_zone("±2$A$", Ink::Green, -2.0 * width, 2.0 * width)
            .with(
                Series::graph(&format!("Tanh{prime}"), Style::Backdrop, Ink::Muted, [-reach, reach], &|x| {
                    of(tanh.at(x))
                })
                .faded(0.35),
            )
            .with(Series::graph(&format!("polynomial $p${prime}"), Style::Line, Ink::Blue, [-reach, reach], &|x| {
                of(polynomial.with_slope(x))
            }))
    }

    fn blow_ups(&self, outcomes: Outcomes, report: &mut Report) -> Figure {
        let y = Axis::linear("share of runs").including([0.0, 1.0]);
        let mut figure = Figure::new("Blow-ups of polynomial AMP", Axis::sizes("neighbours $K$", &SPARSE), y);
        let blown_up = |runs: &[PolynomialRun]| runs.iter().filter(|run| run.has_blown_up).count();
        let own = self.sparse_runs.points(outcomes);
        let cubic = self.cubic_runs.points(outcomes);
        for (name, label, ink, points) in
            [("cubic", "$d$ = 3, $A$ = 0.4", Ink::Muted, &cubic), ("blowUps", "this polynomial", Ink::Red, &own)]
        {
            let mut series = Series::new(label, Style::Joined, ink, []);
            for (k, runs) in &points.0 {
                let blown = blown_up(runs) as f64;
                report.number(&format!("{name}{k}"), blown);
                series.points.push((*k as f64, blown / runs.len() as f64));
                series.ranges.push(share_range(blown, runs.len() as f64));
            }
            figure.series.push(series);
        }
        let blown: usize = own.0.iter().map(|(_, runs)| blown_up(runs)).sum();
        let total: usize = own.0.iter().map(|(_, runs)| runs.len()).sum();
        report.readout(format!("{blown} of {total} runs blew up"), "Runs with this polynomial, for K from 2 to 16.");
        figure
    }
}
