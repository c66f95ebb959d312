//! `polynomial`: the stand-in for Tanh (Lemmas 9 and 10), and its iterates beside Gaussians (Proposition 13).

use std::f64::consts::FRAC_2_PI;

use crate::figure::text::number;
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::model::couplings::Disorder;
use crate::model::neighbours::Neighbours;
use crate::numeric::gaussian::Means;
use crate::numeric::means::MeanTable;
use crate::numeric::pace::yield_if_due;
use crate::numeric::statistics::{Estimate, share_range};
use crate::numeric::sums::largest;
use crate::proof::polynomial::{HIGHEST_DEGREE, LEMMA_10_ERROR, Polynomial, WIDEST};
use crate::proof::precise::{Activation, iterates};
use crate::proof::self_avoiding::{PATH_COST, Paths};
use crate::settings::{H, LAW, Number, Parameter, SEED, Settings, T};
use crate::views::averages::{measured, samples};
use crate::views::claims::claimed;
use crate::views::survey::{Agenda, Batch, Findings, Survey, Table};
use crate::views::{Report, Tone};
use crate::{Profile, Result, Shape};

const ITERATIONS: usize = 10;
/// A run has blown up if its last iterate passes this at some site.
const BLOWN_UP: f64 = 1000.0;
const SPARSE: [usize; 5] = [2, 4, 6, 8, 16];
/// K for Proposition 13. Its paths cost K^2 at depth 3, so they stop there and start from few sites.
const DENSE: usize = 64;
const PATH_DEPTH: usize = 3;
const ROOTS: usize = 100;
/// Enough steps for the two state evolutions to level off in the proven regime.
const EVOLUTION_STEPS: usize = 60;

pub const DEGREE: Parameter = Number::whole(1, HIGHEST_DEGREE).or(9.0).slider(1.0, HIGHEST_DEGREE as f64, 1.0).named(
    "degree",
    "degree $d$",
    "The degree of the polynomial that stands in for Tanh.",
);

pub struct PolynomialView;

fn fitted(settings: &Settings, degree: usize) -> Polynomial {
    Polynomial::fit(settings.number("h"), degree, settings.number("fitWidth"))
}

impl Survey for PolynomialView {
    const NAME: &str = "polynomial";
    const TITLE: &str = "A polynomial for Tanh";
    const PARAMETERS: &[Parameter] = &[
        DEGREE,
        Number::real(0.2, WIDEST).or(1.0).slider(0.2, WIDEST, 0.05).named(
            "fitWidth",
            "fitted width $A$",
            "The polynomial is the best fit to Tanh under a Gaussian of this standard deviation.",
        ),
        T,
        H,
        LAW,
        SEED,
        Number::whole(200, 100_000).or(2000.0).log_slider(200.0, 20_000.0).named(
            "n",
            "sites $n$",
            "The length of the rings.",
        ),
        samples(20),
    ];

    fn points(settings: &Settings, agenda: &mut Agenda) -> Result<()> {
        agenda.once("errors", &["degree", "t", "law", "seed", "n"]);
        agenda.add("blowUps", &[], &SPARSE, &|_| settings.whole("samples"));
        agenda.add("averages", &[], &[DENSE], &|_| settings.whole("samples"));
        agenda.add("cubic", &["degree", "fitWidth"], &SPARSE, &|_| settings.whole("samples"));
        Ok(())
    }

    async fn measure(Batch { part, size, settings, samples }: Batch, table: &mut Table) -> Result<()> {
        if part == "errors" {
            for degree in 1..=HIGHEST_DEGREE {
                let polynomial = fitted(&settings, degree);
                let [value, slope] = polynomial.errors(settings.number("fitWidth"));
                table.push(&[degree as f64, value, slope, polynomial.errors(1.0)[0]]);
                yield_if_due(1_000_000).await;
            }
            return Ok(());
        }
        let model = settings.model(Profile::band(settings.whole("n"), size / 2, Shape::Flat, true)?)?;
        let polynomial = if part == "cubic" {
            Polynomial::fit(model.h(), 3, 0.4)
        } else {
            fitted(&settings, settings.whole("degree"))
        };
        let means = MeanTable::new(model.h());
        for sample in samples {
            let couplings = Neighbours::of_sample(&model, Disorder::new(settings.seed(), sample)).await?;
            let mut fields =
                iterates(&model, &means, &couplings, Activation::Polynomial(&polynomial), ITERATIONS).await;
            let mut row = vec![f64::from(!fields[ITERATIONS - 1].iter().all(|z| z.abs() <= BLOWN_UP))];
            let mut paths = Paths::new(&couplings, model.h(), &polynomial, &[]);
            for depth in 1..=if part == "averages" { PATH_DEPTH } else { 0 } {
                fields.push((0..ROOTS).map(|root| paths.fields(root * model.n() / ROOTS, depth)[2]).collect());
                yield_if_due(ROOTS * DENSE * PATH_COST).await;
            }
            for x in fields {
                let sums = x.iter().fold([0.0; 2], |[squares, sizes], x| [squares + x * x, sizes + x.abs()]);
                row.extend(sums.map(|sum| sum / x.len() as f64));
            }
            table.push(&row);
        }
        Ok(())
    }

    fn draw(settings: &Settings, findings: &Findings, report: &mut Report) {
        let (t, h, degree) = (settings.number("t"), settings.number("h"), settings.whole("degree"));
        let (polynomial, is_proven) = (fitted(settings, degree), report.hypothesis(settings, 1.0));
        let evolution = |step: &dyn Fn(f64) -> f64| -> Vec<f64> {
            // Past this, the polynomial's variance is on its way to infinity.
            let next = |&q: &f64| Some(step(q)).filter(|&q| q < 1e3);
            std::iter::successors(Some(0.0), next).take(EVOLUTION_STEPS + 1).collect()
        };
        let (own, of_tanh) = (evolution(&|q| polynomial.evolve(t, q)), evolution(&|q| t * Means::at(q, h).g));
        let errors = findings.once("errors");
        if let Some(&[_, value, slope, on_unit]) = errors.and_then(|table| table.rows().nth(degree - 1)) {
            report.number("valueError", value);
            report.number("slopeError", slope);
            judge(report, on_unit, t, &own, &of_tanh);
        }
        let steps = || Axis::whole("iteration $l$").including([0.0, ITERATIONS as f64]);
        let variances = Figure::new("Lemma 10: state evolutions", steps(), Axis::linear("variance").from(0.0))
            .with(by_step("with Tanh", Style::Backdrop, Ink::Muted, &of_tanh, &|q| q).faded(0.35))
            .with(by_step("with the polynomial", Style::Line, Ink::Blue, &own, &|q| q));
        report.figures = vec![
            graph(settings, &polynomial, 0),
            graph(settings, &polynomial, 1),
            by_degree(errors, degree),
            variances,
            averages(report, findings.table("averages", DENSE), &own, claimed(is_proven), steps()),
            blow_ups(report, findings),
        ];
        report.note("Errors are the largest mean squares under Gaussians of standard deviation up to $A$. The iterates run on rings, with $K$ = 64 for Proposition 13; bars are one standard error. A run blows up if some site passes 1000 at step 10.");
        report.is_trivial(settings);
    }
}

/// Lemma 10, for a polynomial whose error up to a standard deviation of 1 is `error`.
fn judge(report: &mut Report, error: f64, t: f64, own: &[f64], of_tanh: &[f64]) {
    let help =
        "The polynomial's largest mean square error, for standard deviations up to 1. Lemma 10 needs at most 0.00094.";
    let is_close = error <= LEMMA_10_ERROR;
    report.number("lemma10Error", error);
    let (tone, verdict) = if is_close { (Tone::Good, "small enough") } else { (Tone::Caution, "too large") };
    report.verdict(tone, format!("$e$ = {}, {verdict} for Lemma 10", number(error, 2)), help);
    if own.len() < of_tanh.len() {
        return report.verdict(Tone::Bad, "the polynomial's variance diverges", "Its state evolution passed 1000.");
    }
    let gap = largest(own.iter().zip(of_tanh).map(|(a, b)| (a - b).abs()));
    report.number("limit", own[EVOLUTION_STEPS]);
    report.number("gap", gap);
    let has_bound = is_close && t < std::f64::consts::LN_2;
    let bound = if has_bound { format!(" ≤ 10√$e$ = {}", number(10.0 * error.sqrt(), 3)) } else { String::new() };
    report.readout(
        format!("gap {}{bound}", number(gap, 2)),
        "The largest difference between the two state evolutions, over 60 steps.",
    );
}

fn by_step(label: &str, style: Style, ink: Ink, variances: &[f64], of: &dyn Fn(f64) -> f64) -> Series {
    Series::new(label, style, ink, (0..=ITERATIONS).zip(variances).map(|(l, &q)| (l as f64, of(q))))
}

/// The polynomial over Tanh, or with `order` 1 their slopes.
fn graph(settings: &Settings, polynomial: &Polynomial, order: usize) -> Figure {
    let (width, tanh) = (settings.number("fitWidth"), Activation::Tanh(settings.number("h")));
    let (title, labels, low) =
        [("Lemma 9: the polynomial", ["Tanh", "$p$"], -1.6), ("Its slope", ["Tanh′", "$p′$"], -0.6)][order];
    let reach = (5.0 * width).max(3.0);
    Figure::new(title, Axis::linear("field $x$").from(-reach).to(reach), Axis::linear(labels[1]).from(low).to(1.6))
        .with_x_zone("±2$A$", Ink::Green, -2.0 * width, 2.0 * width)
        .with(
            Series::graph(labels[0], Style::Backdrop, Ink::Muted, [-reach, reach], &|x| tanh.at(x)[order]).faded(0.35),
        )
        .with(Series::graph(labels[1], Style::Line, Ink::Blue, [-reach, reach], &|x| polynomial.with_slope(x)[order]))
}

fn by_degree(errors: Option<&Table>, degree: usize) -> Figure {
    let series = |label: &str, ink: Ink, column: usize| {
        Series::new(
            label,
            Style::Joined,
            ink,
            errors.iter().flat_map(|table| table.rows()).map(|row| (row[0], row[column])),
        )
    };
    Figure::new("Errors against the degree", Axis::whole("degree $d$"), Axis::log("mean square error"))
        .with_x_zone("", Ink::Muted, degree as f64, degree as f64)
        .with(series("value", Ink::Blue, 1))
        .with(series("slope", Ink::Orange, 2))
}

fn averages(report: &mut Report, table: Option<&Table>, variances: &[f64], style: Style, steps: Axis) -> Figure {
    let y = Axis::linear("mean over sites").from(0.0);
    // A blow-up would flatten everything else.
    let top = largest(variances.iter().take(ITERATIONS + 1).map(|&q| q.max((FRAC_2_PI * q).sqrt())));
    let mut figure = Figure::new("Proposition 13: averages", steps, if top > 0.0 { y.to(1.3 * top) } else { y });
    let tests = [("meanSquare", "Gaussian $x^2$", Ink::Blue), ("meanSize", "Gaussian |$x$|", Ink::Orange)];
    for (test, (name, label, ink)) in tests.into_iter().enumerate() {
        let means = |skipped: usize, count: usize| -> Vec<(f64, Estimate)> {
            let at = |table: &Table, l: usize| (l as f64, table.mean(2 * (skipped + l) + test - 1));
            table
                .iter()
                .flat_map(|table| (1..=count).map(|l| at(table, l)))
                .filter(|(_, y)| y.error.is_finite())
                .collect()
        };
        let (by_amp, by_paths) = (means(0, ITERATIONS), means(ITERATIONS, PATH_DEPTH));
        report.estimates(name, &by_amp);
        report.estimates(&format!("{name}OfPaths"), &by_paths);
        figure.series.extend([
            by_step(label, style, ink, variances, &|q| [q, (FRAC_2_PI * q).sqrt()][test]),
            measured("self-avoiding paths", Style::Rings, ink, &by_paths).listed(test == 1),
            measured("polynomial AMP", Style::Dots, ink, &by_amp).listed(test == 1),
        ]);
    }
    figure
}

fn blow_ups(report: &mut Report, findings: &Findings) -> Figure {
    let y = Axis::linear("share of runs").including([0.0, 1.0]);
    let mut figure = Figure::new("Blow-ups of polynomial AMP", Axis::sizes("neighbours $K$", &SPARSE), y);
    for (part, label, ink) in [("cubic", "$d$ = 3, $A$ = 0.4", Ink::Muted), ("blowUps", "this polynomial", Ink::Red)] {
        let (mut series, mut totals) = (Series::new(label, Style::Joined, ink, []), [0.0; 2]);
        for k in SPARSE {
            let Some(table) = findings.table(part, k) else { continue };
            let (blown, runs) = (table.column(0).iter().sum::<f64>(), table.rows().len() as f64);
            report.number(&format!("{part}{k}"), blown);
            series.points.push((k as f64, blown / runs));
            series.ranges.push(share_range(blown, runs));
            totals = [totals[0] + blown, totals[1] + runs];
        }
        if part == "blowUps" {
            report.readout(
                format!("{} of {} runs blew up", totals[0], totals[1]),
                "Runs with this polynomial, for K from 2 to 16.",
            );
        }
        figure.series.push(series);
    }
    figure
}
