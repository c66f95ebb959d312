//! `saddle-point`: a contour that the reader drags across the complex plane, and the integrand along it.

use std::f64::consts::{FRAC_PI_2, LN_10, PI};

use crate::Result;
use crate::figure::heatmap::Colours;
use crate::figure::text::{fixed, from_log10, number};
use crate::figure::{Axis, Figure, Heatmap, Ink, Series, Style, spaced};
use crate::lecture::signs::Signs;
use crate::numeric::bisect;
use crate::numeric::pace::yield_if_due;
use crate::settings::{Number, Parameter, Settings};
use crate::views::survey::{Agenda, Batch, Findings, Survey, Table};
use crate::views::{Report, Tone};

const LEFT: f64 = -0.75;
const RIGHT: f64 = 2.25;
const CELLS: usize = 150;
/// Heights further than this from the saddle's share the strongest colour.
const STEEPEST: f64 = 0.4;
const SIZES: [f64; 7] = [10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0];

pub struct SaddlePoint;

fn signs(settings: &Settings) -> Signs {
    Signs::nearest(settings.whole("n"), settings.number("m"))
}

impl Survey for SaddlePoint {
    const NAME: &str = "saddle-point";
    const TITLE: &str = "The saddle point";
    const PARAMETERS: &[Parameter] = &[
        Number::real(LEFT, RIGHT).or(0.1).slider(LEFT, RIGHT, 0.01).named(
            "x",
            "contour at $x$",
            "Where the contour crosses the real axis. You can also drag it.",
        ),
        Number::whole(2, 10_000).or(500.0).log_slider(10.0, 4000.0).named(
            "n",
            "signs $n$",
            "How many random signs are added.",
        ),
        Number::real(0.0, 0.95).or(0.6).slider(0.0, 0.95, 0.05).named(
            "m",
            "their mean $m$",
            "The mean whose probability is wanted.",
        ),
    ];

    fn points(_: &Settings, agenda: &mut Agenda) -> Result<()> {
        agenda.once("digits", &["x"]);
        Ok(())
    }

    async fn measure(Batch { settings, .. }: Batch, table: &mut Table) -> Result<()> {
        for x in spaced(LEFT, RIGHT, 121) {
            table.push(&[x, signs(&settings).correct_digits(x)]);
            yield_if_due(50 * settings.whole("n")).await;
        }
        Ok(())
    }

    fn draw(settings: &Settings, findings: &Findings, report: &mut Report) {
        let (signs, x, n, m) = (signs(settings), settings.number("x"), settings.number("n"), settings.number("m"));
        let (saddle, integral, digits, log_peak) =
            (signs.saddle(), signs.integral(x), signs.correct_digits(x), n * signs.height(x));
        let [exact, computed, estimate] =
            [signs.log_exact(), log_peak + libm::log(integral.abs()), signs.log_estimate()].map(|log| log / LN_10);
        let ratio = |signs: Signs| libm::exp(signs.log_exact() - signs.log_estimate());
        for (name, value) in [
            ("saddle", saddle),
            ("log10Exact", exact),
            ("log10Estimate", estimate),
            ("ratio", ratio(signs)),
            ("correctDigits", digits),
        ] {
            report.number(name, value);
        }
        report.number("log10Integral", if integral > 0.0 { computed } else { f64::NAN });
        report.readout(format!("exact {}", from_log10(exact, 6)), "The probability, by counting.");
        let shown = if integral == 0.0 {
            "0".into()
        } else {
            format!("{}{}", if integral < 0.0 { "−" } else { "" }, from_log10(computed, 6))
        };
        let (tone, verdict) = if digits < 1.0 { (Tone::Bad, ": only rounding") } else { (Tone::Plain, "") };
        report.verdict(
            tone,
            format!("along this contour {shown}{verdict}"),
            "The integral, by a rule that is exact but for rounding to 16 digits.",
        );
        report.readout(
            format!("saddle-point estimate {}", from_log10(estimate, 6)),
            "From the height and the curvature of F at the saddle alone.",
        );
        report.readout(format!("saddle at $x$ = {}", fixed(saddle, 3)), "Where the derivative of F vanishes: atanh m.");
        report.pick = Some(|(x, _)| vec![("x", (x.clamp(LEFT, RIGHT) * 100.0).round() / 100.0 + 0.0)]);
        report.is_draggable = true;

        let along = signs.along(x);
        let reach = bisect(0.0, FRAC_PI_2, &|y| n * along(y)[0] < -7.0);
        let (size, heights) = (|y: f64| libm::exp(n * along(y)[0]), spaced(-reach, reach, 1201));
        let all = findings.once("digits").into_iter().flat_map(Table::rows).map(|row| (row[0], row[1]));
        report.figures = vec![
            plane(signs)
                .with(Series::new("contour", Style::Line, Ink::Text, [(x, -FRAC_PI_2), (x, FRAC_PI_2)]))
                .with(Series::new("saddle", Style::Here, Ink::Green, [(saddle, 0.0)])),
            Figure::new(
                format!("The integrand, over its peak {}", from_log10(log_peak / LN_10, 2)),
                Axis::linear("$y$, along the contour"),
                Axis::linear("exp($nF$), scaled").from(-1.1).to(1.1),
            )
            .with(Series::graph("size", Style::Backdrop, Ink::Muted, [-reach, reach], &size).faded(0.35))
            .with(Series::at("real part", Style::Thin, Ink::Blue, &heights, &|y| size(y) * libm::cos(n * along(y)[1]))),
            Figure::new(
                "What survives the cancelling",
                Axis::linear("contour at $x$").from(LEFT).to(RIGHT),
                Axis::linear("correct digits").including([0.0, 16.0]),
            )
            .with_x_zone("saddle", Ink::Green, saddle, saddle)
            .with(Series::new("each contour", Style::Joined, Ink::Blue, all))
            .with(Series::new("this one", Style::Here, Ink::Red, [(x, digits)])),
            Figure::new(
                "The saddle-point estimate",
                Axis::sizes("signs $n$", &[10, 100, 1000]),
                Axis::linear("exact / estimate").including([1.0]),
            )
            .with_y_zone("", Ink::Muted, 1.0, 1.0)
            .with(Series::at("ratio", Style::Joined, Ink::Blue, &SIZES, &|n| ratio(Signs::nearest(n as usize, m)))),
        ];
        report.note("Drag the contour across the first figure. Red lies above the saddle's height, and blue below it.");
        if (signs.mean() - m).abs() > 1e-9 {
            report.note(format!(
                "The mean of {n} signs cannot be {m}, so it is taken to be {}.",
                number(signs.mean(), 4)
            ));
        }
    }
}

fn plane(signs: Signs) -> Figure {
    let (cells, level) =
        ([(LEFT, (RIGHT - LEFT) / CELLS as f64), (-FRAC_PI_2, PI / CELLS as f64)], signs.height(signs.saddle()));
    let (centre, mut values) =
        (|axis: usize, k: usize| cells[axis].0 + (k as f64 + 0.5) * cells[axis].1, vec![0.0; CELLS * CELLS]);
    for column in 0..CELLS {
        let (along, height) = (signs.along(centre(0, column)), signs.height(centre(0, column)) - level);
        (0..CELLS).for_each(|row| values[row * CELLS + column] = height + along(centre(1, row))[0]);
    }
    Figure::new(
        "The complex plane",
        Axis::linear("$x$ = Re $z$").from(LEFT).to(RIGHT),
        Axis::linear("$y$ = Im $z$").from(-FRAC_PI_2).to(FRAC_PI_2),
    )
    .with_heatmap(Heatmap {
        label: "Re $F$, from the saddle".into(),
        colours: Colours::Within(STEEPEST),
        columns: CELLS,
        values,
        cells,
    })
}
