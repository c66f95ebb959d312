//! `overlap`: how unlikely it is that random points of a sphere overlap, exactly and by two ways of sampling.

use std::f64::consts::LN_10;

use crate::error::{Result, refuse};
use crate::figure::text::{count, fixed, from_log10, number};
use crate::figure::{Axis, Figure, Ink, Series, Style, spaced};
use crate::lecture::overlap::{Event, rate};
use crate::numeric::pace::yield_if_due;
use crate::numeric::random::{Key, Purpose};
use crate::numeric::statistics::Estimate;
use crate::settings::{Number, Parameter, SEED, Settings};
use crate::views::averages::{line, measured, with_error};
use crate::views::survey::{Agenda, Batch, FEWEST, Findings, Survey, Table};
use crate::views::{Report, Tone};

const SIZES: [usize; 7] = [10, 30, 100, 300, 1000, 3000, 10_000];
/// Thresholds or centres, in tenths.
const PLACES: [usize; 10] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
/// Draws in each row of a table. The spread of the rows gives the error.
const BLOCK: usize = 1000;
/// Past this relative error, so few draws carry the weight that the error itself is in doubt.
const SHAKY: f64 = 0.3;

pub struct Overlap;

/// The event at a threshold, for two points, or around a centre, for three.
fn event_at(settings: &Settings, place: f64) -> Event {
    match settings.whole("k") {
        2 => Event { k: 2, low: place, high: 1.0 },
        k => Event { k, low: place - settings.number("margin"), high: (place + settings.number("margin")).min(1.0) },
    }
}

fn place(settings: &Settings) -> f64 {
    settings.number(if settings.whole("k") == 2 { "threshold" } else { "centre" })
}

/// The event and the dimension at one point of a part.
fn case(settings: &Settings, part: &str, size: usize) -> (Event, usize) {
    match part {
        "place" => (event_at(settings, size as f64 / 10.0), settings.whole("n")),
        _ => (event_at(settings, place(settings)), size),
    }
}

impl Survey for Overlap {
    const NAME: &str = "overlap";
    const TITLE: &str = "Large deviations of overlaps";
    const PARAMETERS: &[Parameter] = &[
        Number::whole(2, 3).or(2.0).slider(2.0, 3.0, 1.0).named(
            "k",
            "points $k$",
            "How many random points of the sphere: 2 or 3.",
        ),
        Number::whole(3, 100_000).or(100.0).log_slider(10.0, 10_000.0).named(
            "n",
            "dimension $n$",
            "The dimension of the space that holds the sphere.",
        ),
        Number::real(-0.99, 0.99)
            .or(0.6)
            .slider(0.0, 0.95, 0.01)
            .named("threshold", "threshold", "For two points: the event is that their overlap is at least this.")
            .only_for("k", &["2"]),
        Number::real(0.0, 0.95)
            .or(0.5)
            .slider(0.0, 0.9, 0.01)
            .named("centre", "centre", "For three points: the event is that all three overlaps are near this.")
            .only_for("k", &["3"]),
        Number::real(0.005, 0.3)
            .or(0.05)
            .slider(0.01, 0.2, 0.01)
            .named("margin", "margin $ε$", "For three points: how far each overlap may be from the centre.")
            .only_for("k", &["3"]),
        SEED,
        Number::whole(FEWEST * BLOCK, 100_000_000).or(1e5).log_slider(1e4, 1e7).named(
            "samples",
            "samples",
            "How many draws each estimate takes, rounded up to thousands.",
        ),
    ];

    fn points(settings: &Settings, agenda: &mut Agenda) -> Result<()> {
        let (n, blocks) = (settings.whole("n"), |_| settings.whole("samples").div_ceil(BLOCK));
        if n <= settings.whole("k") {
            refuse!("n", "is {n}, but the density needs more dimensions than points; use at least 4");
        }
        agenda.once("exact now", &["seed"]);
        agenda.add("now", &[], &[n], &blocks);
        agenda.once("exact by size", &["seed", "n"]);
        agenda.once("exact by place", &["seed", "threshold", "centre"]);
        agenda.add("size", &["n"], &SIZES, &blocks);
        agenda.add("place", &["threshold", "centre"], &PLACES, &blocks);
        Ok(())
    }

    async fn measure(Batch { part, size, settings, samples }: Batch, table: &mut Table) -> Result<()> {
        let exact: Vec<(f64, Event, usize)> = match part {
            "exact now" => vec![(0.0, event_at(&settings, place(&settings)), settings.whole("n"))],
            "exact by size" => SIZES.iter().map(|&n| (n as f64, event_at(&settings, place(&settings)), n)).collect(),
            "exact by place" => {
                spaced(0.0, 0.9, 19).into_iter().map(|at| (at, event_at(&settings, at), settings.whole("n"))).collect()
            }
            _ => {
                let (event, n) = case(&settings, part, size);
                for sample in samples {
                    table.push(&event.sample(
                        n,
                        BLOCK,
                        &mut Key::new(settings.seed(), Purpose::Toolbox, sample, 0).draws(),
                    ));
                    yield_if_due(150 * BLOCK).await;
                }
                return Ok(());
            }
        };
        for (x, event, n) in exact {
            table.push(&[x, event.log_probability(n).await.min(0.0) / LN_10]);
        }
        Ok(())
    }

    fn draw(settings: &Settings, findings: &Findings, report: &mut Report) {
        // log10 P by plain sampling, or with `column` 1 by importance sampling, wherever some draw hit.
        let sampled = |part: &str, column: usize| {
            let mut points = findings.means(part, column);
            points.retain(|(_, mean)| mean.value > 1e-150);
            for (size, mean) in &mut points {
                let (event, n) = case(settings, part, *size as usize);
                let log = libm::log(mean.value) + column as f64 * n as f64 * event.rate();
                *mean = Estimate { value: log / LN_10, error: mean.error / mean.value / LN_10 };
            }
            points
        };
        let exact = |part: &str| findings.once(part).into_iter().flat_map(Table::rows).map(|row| (row[0], row[1]));
        let (n, k, event) = (settings.number("n"), settings.whole("k"), event_at(settings, place(settings)));
        headline(
            report,
            findings,
            settings.whole("n"),
            [sampled("now", 0), sampled("now", 1)].map(|points| points.first().map(|point| point.1)),
        );
        report.number("rate", event.rate());
        report.estimates("log10Sampled", &sampled("size", 1));
        exact("exact by size").for_each(|(n, log)| report.number(&format!("log10Exact{n}"), log));

        let sizes = || Axis::sizes("dimension $n$", &[10, 100, 1000, 10_000]);
        let mut figures = [
            Figure::new(
                format!("At $n$ = {n}"),
                Axis::linear(if k == 2 { "threshold" } else { "centre" }),
                Axis::linear("$log_{10}$ P"),
            )
            .with(Series::graph("($n$/2) log det $Q$", Style::Dashed, Ink::Orange, [0.0, 0.9], &|at| {
                n * event_at(settings, at).rate() / LN_10
            }))
            .with(Series::new("exact", Style::Line, Ink::Green, exact("exact by place"))),
            Figure::new("As $n$ grows", sizes(), Axis::linear("(log P)/$n$"))
                .with(line(
                    if k == 2 { "½ log det $Q$" } else { "½ log det $Q$, corner" },
                    Style::Dashed,
                    Ink::Orange,
                    &|_| event.rate(),
                    10.0,
                    1e4,
                ))
                .with(Series::new(
                    "exact",
                    Style::Line,
                    Ink::Green,
                    exact("exact by size").map(|(n, log)| (n, log * LN_10 / n)),
                )),
            Figure::new("The sampling error", sizes(), Axis::log("relative error of P").including([1.0])),
        ];
        if k == 3 {
            figures[1].series.push(line("centre", Style::Dotted, Ink::Muted, &|_| rate(k, place(settings)), 10.0, 1e4));
        }
        for (column, label, style, ink) in [(0, "plain", Style::Rings, Ink::Red), (1, "tilted", Style::Dots, Ink::Blue)]
        {
            let (mut by_place, mut by_size) = (sampled("place", column), sampled("size", column));
            figures[2].series.push(Series::new(
                label,
                Style::Joined,
                ink,
                by_size.iter().map(|(n, log)| (*n, log.error * LN_10)),
            ));
            by_place.iter_mut().for_each(|point| point.0 /= 10.0);
            by_size.iter_mut().for_each(|point| point.1 = point.1.times(LN_10 / point.0));
            figures[0].series.push(measured(label, style, ink, &by_place));
            figures[1].series.push(measured(label, style, ink, &by_size));
        }
        report.figures = figures.into();
        let event = if k == 2 {
            "the overlap is at least the threshold"
        } else {
            "all three overlaps lie within $ε$ of the centre"
        };
        report.note(format!("P is the chance that {event}, and $Q$ the likeliest matrix that does. Plain sampling draws the points as they come, and has no marker where no draw hit. Tilted, or importance, sampling draws them near $Q$ and weighs each draw by how much that favoured it. Bars are one standard error."));
    }
}

fn headline(report: &mut Report, findings: &Findings, n: usize, [plain, tilted]: [Option<Estimate>; 2]) {
    if let Some(&[_, log]) = findings.once("exact now").map(Table::row) {
        report.number("log10Exact", log);
        report.readout(
            format!("exact P = {}, $log_{{10}}$ P = {}", from_log10(log, 3), fixed(log, 3)),
            "From the exact density, by quadrature.",
        );
    }
    let Some(table) = findings.table("now", n) else { return };
    plain.into_iter().for_each(|log| report.estimate("log10Plain", log));
    match tilted {
        Some(log) => {
            report.estimate("log10Sampled", log);
            let (tone, doubt) =
                if log.error * LN_10 > SHAKY { (Tone::Caution, ", from very few draws") } else { (Tone::Plain, "") };
            let text = format!("tilted: {} ({}% of P){doubt}", with_error(log), number(100.0 * log.error * LN_10, 2));
            report.verdict(tone, text, "log10 P by importance sampling, with one standard error.");
        }
        None => report.verdict(Tone::Bad, "tilted: no draw of any weight", "Take more samples, or a wider event."),
    }
    let hits = (table.column(0).iter().sum::<f64>() * BLOCK as f64).round();
    report.number("plainHits", hits);
    report.readout(
        format!("plain: {} hits in {}", count(hits as usize), count(table.rows().len() * BLOCK)),
        "Plain sampling sees nothing much rarer than one in the number of draws.",
    );
}
