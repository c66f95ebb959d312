//! `wishart`: the trace of a Wishart matrix's resolvent, which fluctuates by only 1/d.

use crate::Result;
use crate::figure::text::{fixed, number};
use crate::figure::{Axis, Figure, Ink, Series, Style, spaced};
use crate::lecture::wishart::{Wishart, density, edges, limit, limiting_spread, lipschitz};
use crate::numeric::bisect;
use crate::numeric::pace::yield_if_due;
use crate::numeric::random::{Key, Purpose};
use crate::numeric::statistics::{Estimate, share_range, spread};
use crate::numeric::sums::largest;
use crate::settings::{Number, Parameter, SEED, Settings};
use crate::views::Report;
use crate::views::averages::{line, measured, samples, slope_line, with_error};
use crate::views::survey::{Agenda, Batch, Findings, Survey, Table};

const SIZES: [usize; 4] = [16, 64, 256, 1024];
const BARS: usize = 40;
/// The share of samples that the bound is drawn for.
const CONFIDENCE: f64 = 0.95;

pub struct WishartView;

fn rows(settings: &Settings, d: usize) -> usize {
    (settings.number("gamma") * d as f64).round() as usize
}

impl Survey for WishartView {
    const NAME: &str = "wishart";
    const TITLE: &str = "The resolvent of a Wishart matrix";
    const PARAMETERS: &[Parameter] = &[
        Number::real(0.05, 100.0).or(2.0).slider(0.125, 5.0, 0.125).named(
            "gamma",
            "shape $γ$",
            "The number of rows of X for each column: n/d.",
        ),
        Number::real(1e-3, 1e3).or(1.0).log_slider(0.01, 10.0).named(
            "lambda",
            "shift $λ$",
            "What is added to each eigenvalue before it is inverted.",
        ),
        SEED,
        samples(4000),
    ];

    fn points(settings: &Settings, agenda: &mut Agenda) -> Result<()> {
        agenda.once("spectrum", &["lambda"]);
        agenda.add("trace", &[], &SIZES, &|_| settings.whole("samples"));
        Ok(())
    }

    async fn measure(Batch { part, size, settings, samples }: Batch, table: &mut Table) -> Result<()> {
        let d = if part == "trace" { size } else { SIZES[3] };
        for sample in samples {
            let matrix = Wishart::sample(
                rows(&settings, d),
                d,
                &mut Key::new(settings.seed(), Purpose::Toolbox, sample, 0).draws(),
            );
            if part == "trace" {
                table.push(&[matrix.resolvent_trace(settings.number("lambda"))]);
            } else {
                let [low, high] = edges(settings.number("gamma"));
                for bin in spaced(low, high, BARS + 1).windows(2) {
                    let share = matrix.share_below(bin[1]) - matrix.share_below(bin[0]);
                    table.push(&[(bin[0] + bin[1]) / 2.0, share / (bin[1] - bin[0])]);
                }
            }
            yield_if_due(100 * d).await;
        }
        Ok(())
    }

    fn draw(settings: &Settings, findings: &Findings, report: &mut Report) {
        let (gamma, lambda) = (settings.number("gamma"), settings.number("lambda"));
        let (s, spreads) = (limit(gamma, lambda), findings.estimates("trace", &|table| spread(&table.column(0))));
        let (means, deviations) = (findings.means("trace", 0), findings.estimates("trace", &deviation));
        report.number("limit", s);
        report.number("limitingSpread", limiting_spread(gamma, lambda));
        for (name, points) in [("mean", &means), ("spread", &spreads), ("deviation", &deviations)] {
            report.estimates(name, points);
        }
        report.readout(format!("limit {}", number(s, 6)), "The mean of 1/(x + lambda) under the Marchenko-Pastur law.");
        if let Some(&(d, spread)) = spreads.last() {
            report.estimate("scaledSpread", spread.times(d));
            let (measured, limit) = (with_error(spread.times(d)), number(limiting_spread(gamma, lambda), 4));
            report.readout(
                format!("$d$ × spread = {measured} at $d$ = {d}, tending to {limit}"),
                "d times the standard deviation of S. Its limit is not in the lecture.",
            );
        }
        report.slope("slope", "slope", &spreads);

        let bound = |d: f64| {
            lipschitz(rows(settings, d as usize), d as usize, lambda)
                * (2.0 * libm::log(2.0 / (1.0 - CONFIDENCE))).sqrt()
        };
        let (d, sizes) = (|| Axis::sizes("columns $d$", &SIZES), SIZES.map(|d| d as f64));
        sizes.iter().for_each(|&d| report.number(&format!("bound{d}"), bound(d)));
        let bars = findings.once("spectrum").into_iter().flat_map(Table::rows).map(|row| (row[0], row[1]));
        let bars = Series::new("one sample, $d$ = 1024", Style::Bars, Ink::Blue, bars);
        let y = Axis::linear("density").from(0.0).to(1.3 * largest(bars.points.iter().map(|bar| bar.1)).max(1e-3));
        report.figures = vec![
            Figure::new("The eigenvalues of $X^TX$", Axis::linear("eigenvalue"), y).with(bars).with(Series::graph(
                "Marchenko–Pastur",
                Style::Line,
                Ink::Green,
                edges(gamma),
                &|x| density(gamma, x),
            )),
            histograms(findings).with_x_zone("limit", Ink::Green, s, s),
            Figure::new("The mean of $S$", d(), Axis::linear("mean $S$"))
                .with(line("limit", Style::Line, Ink::Green, &|_| s, sizes[0], sizes[3]))
                .with(measured("measured", Style::Dots, Ink::Blue, &means)),
            Figure::new("The fluctuations of $S$", d(), Axis::log("distance from the mean"))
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
fn deviation(table: &Table) -> Estimate {
    let (centre, count) = (table.mean(0).value, table.rows().len() as f64);
    let distances = table.map(&|row| (row[0] - centre).abs());
    let holding = |share: f64| {
        let is_enough =
            |reach: f64| distances.iter().filter(|&&distance| distance <= reach).count() as f64 >= share * count;
        bisect(0.0, largest(distances.iter().copied()), &is_enough)
    };
    let (low, high) = share_range(CONFIDENCE * count, count);
    Estimate { value: holding(CONFIDENCE), error: (holding(high) - holding(low)) / 2.0 }
}

fn histograms(findings: &Findings) -> Figure {
    let mut figure = Figure::new("The trace $S$ over samples", Axis::linear("$S$"), Axis::linear("density").from(0.0));
    for (d, ink) in [(SIZES[0], Ink::Orange), (SIZES[1], Ink::Blue)] {
        let Some(table) = findings.table("trace", d) else { continue };
        let (traces, centre) = (table.column(0), table.mean(0).value);
        let width = 8.0 * spread(&traces).value / BARS as f64;
        let mut bars: Vec<(f64, f64)> =
            (0..BARS).map(|k| (centre + (k as f64 + 0.5 - BARS as f64 / 2.0) * width, 0.0)).collect();
        for trace in &traces {
            let place = (trace - centre) / width + BARS as f64 / 2.0;
            if (0.0..BARS as f64).contains(&place) {
                bars[place as usize].1 += 1.0 / (width * traces.len() as f64);
            }
        }
        figure.series.push(Series::new(format!("$d$ = {d}"), Style::Bars, ink, bars));
    }
    figure
}
