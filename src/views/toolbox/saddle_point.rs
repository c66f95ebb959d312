//! `saddle-point`: a contour that the reader drags across the complex plane, and the integrand along it.

use std::f64::consts::{FRAC_PI_2, LN_10, PI};

use serde::Serialize;

use crate::Result;
use crate::figure::heatmap::Colours;
use crate::figure::text::{fixed, from_log10, number};
use crate::figure::{Axis, Figure, Heatmap, Ink, Series, Style, spaced};
use crate::lecture::signs::Signs;
use crate::model::cost::Cost;
use crate::numeric::bisect;
use crate::numeric::pace::yield_if_due;
use crate::settings::{Attributes, parameters, real, whole};
use crate::tasks::{Outcomes, Reporter, Task, Tasks, Ticket};
use crate::views::view::View;
use crate::views::{Report, Tone};

const LEFT: f64 = -0.75;
const RIGHT: f64 = 2.25;
const CELLS: usize = 150;
/// Heights further than this from the saddle's share the strongest colour.
const STEEPEST: f64 = 0.4;
const SIZES: [f64; 7] = [10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0];

parameters! {
    pub struct Settings {
        /// Where the contour crosses the real axis. You can also drag it.
        x: f64 = real(LEFT, RIGHT).or(0.1).slider(LEFT, RIGHT, 0.01).main().label("contour at $x$"),
        /// How many random signs are added.
        n: usize = whole(2, 10_000).or(500.0).log_slider(10.0, 4000.0).main().label("signs $n$"),
        /// The mean whose probability is wanted.
        m: f64 = real(0.0, 0.95).or(0.6).slider(0.0, 0.95, 0.05).main().label("their mean $m$"),
    }
}

/// Each contour's x, with the digits that it gets right.
#[derive(Serialize)]
struct Digits(Signs);

impl Task for Digits {
    type Outcome = Vec<(f64, f64)>;

    fn cost(&self) -> Cost {
        Cost::default()
    }

    async fn run(&self, _: &Reporter) -> Result<Vec<(f64, f64)>> {
        let mut points = Vec::new();
        for x in spaced(LEFT, RIGHT, 121) {
            points.push((x, self.0.correct_digits(x)));
            yield_if_due(200_000).await;
        }
        Ok(points)
    }
}

pub struct SaddlePoint {
    settings: Settings,
    signs: Signs,
    digits: Ticket<Vec<(f64, f64)>>,
}

/// Of the exact probability to the saddle-point estimate.
fn ratio(signs: Signs) -> f64 {
    libm::exp(signs.log_exact() - signs.log_estimate())
}

impl View for SaddlePoint {
    const NAME: &str = "saddle-point";
    const TITLE: &str = "The saddle point";

    type Settings = Settings;

    fn plan(settings: Settings, tasks: &mut Tasks) -> Result<Self> {
        let signs = Signs::nearest(settings.n, settings.m);
        Ok(Self { settings, signs, digits: tasks.add(Digits(signs)) })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let Settings { x, n, m } = self.settings;
        let signs = self.signs;
        let saddle = signs.saddle();
        let digits = signs.correct_digits(x);
        let all_digits = outcomes.get(&self.digits).unwrap_or_default();
        self.numbers(digits, report);
        report.on_pick(0, |(x, _)| Attributes::of_numbers([("x", (x.clamp(LEFT, RIGHT) * 100.0).round() / 100.0)]));
        report.is_draggable = true;
        report.is_pending = all_digits.is_empty();

        let contours = Axis::linear("contour at $x$").from(LEFT).to(RIGHT);
        report.figures = vec![
            plane(signs)
                .with(Series::new("contour", Style::Line, Ink::Text, [(x, -FRAC_PI_2), (x, FRAC_PI_2)]))
                .with(Series::new("saddle", Style::Here, Ink::Green, [(saddle, 0.0)])),
            self.integrand(),
            Figure::new(
                "What survives the cancelling",
                contours,
                Axis::linear("correct digits").including([0.0, 16.0]),
            )
            .with_x_zone("saddle", Ink::Green, saddle, saddle)
            .with(Series::new("each contour", Style::Joined, Ink::Blue, all_digits))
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

impl SaddlePoint {
    /// Of the integrand along this contour.
    fn log10_peak(&self) -> f64 {
        self.settings.n as f64 * self.signs.height(self.settings.x) / LN_10
    }

    fn numbers(&self, digits: f64, report: &mut Report) {
        let signs = self.signs;
        let integral = signs.integral(self.settings.x);
        let exact = signs.log_exact() / LN_10;
        let computed = self.log10_peak() + libm::log10(integral.abs());
        let estimate = signs.log_estimate() / LN_10;
        report.number("saddle", signs.saddle());
        report.number("log10Exact", exact);
        report.number("log10Estimate", estimate);
        report.number("ratio", ratio(signs));
        report.number("correctDigits", digits);
        report.number("log10Integral", if integral > 0.0 { computed } else { f64::NAN });

        let sign = if integral < 0.0 { "−" } else { "" };
        let shown = if integral == 0.0 { "0".into() } else { format!("{sign}{}", from_log10(computed, 6)) };
        let (tone, doubt) = if digits < 1.0 { (Tone::Bad, ": only rounding") } else { (Tone::Plain, "") };
        report.readout(format!("exact {}", from_log10(exact, 6)), "The probability, by counting.");
        report.verdict(
            tone,
            format!("along this contour {shown}{doubt}"),
            "The integral, by a rule that is exact but for rounding to 16 digits.",
        );
        report.readout(
            format!("saddle-point estimate {}", from_log10(estimate, 6)),
            "From the height and the curvature of F at the saddle alone.",
        );
        report.readout(
            format!("saddle at $x$ = {}", fixed(signs.saddle(), 3)),
            "Where the derivative of F vanishes: atanh m.",
        );
    }

    fn integrand(&self) -> Figure {
        let n = self.settings.n as f64;
        let exponent = self.signs.along(self.settings.x);
        let reach = bisect(0.0, FRAC_PI_2, &|y| n * exponent(y).re < -7.0);
        let size = |y: f64| libm::exp(n * exponent(y).re);
        let real_part = |y: f64| size(y) * libm::cos(n * exponent(y).im);
        let title = format!("The integrand, over its peak {}", from_log10(self.log10_peak(), 2));
        Figure::new(title, Axis::linear("$y$, along the contour"), Axis::linear("exp($nF$), scaled").from(-1.1).to(1.1))
            .with(Series::graph("size", Style::Backdrop, Ink::Muted, [-reach, reach], &size).faded(0.35))
            .with(Series::at("real part", Style::Thin, Ink::Blue, &spaced(-reach, reach, 1201), &real_part))
    }
}

fn plane(signs: Signs) -> Figure {
    let cell_width = (RIGHT - LEFT) / CELLS as f64;
    let cell_height = PI / CELLS as f64;
    let level = signs.height(signs.saddle());
    let mut values = vec![0.0; CELLS * CELLS];
    for column in 0..CELLS {
        let x = LEFT + (column as f64 + 0.5) * cell_width;
        let exponent = signs.along(x);
        let height = signs.height(x) - level;
        for row in 0..CELLS {
            values[row * CELLS + column] = height + exponent(-FRAC_PI_2 + (row as f64 + 0.5) * cell_height).re;
        }
    }
    let x = Axis::linear("$x$ = Re $z$").from(LEFT).to(RIGHT);
    let y = Axis::linear("$y$ = Im $z$").from(-FRAC_PI_2).to(FRAC_PI_2);
    Figure::new("The complex plane", x, y).with_heatmap(Heatmap {
        label: "Re $F$, from the saddle".into(),
        colours: Colours::Within(STEEPEST),
        columns: CELLS,
        values,
        cells: [(LEFT, cell_width), (-FRAC_PI_2, cell_height)],
    })
}
