//! `laplace`: Laplace's method on the Curie-Weiss model, against its exact sum.

use crate::Result;
use crate::figure::text::fixed;
use crate::figure::{Axis, Figure, Ink, Series, Style, spaced};
use crate::lecture::curie_weiss::{Counts, Exponent};
use crate::settings::{parameters, real, whole};
use crate::tasks::{Outcomes, Tasks};
use crate::views::Report;
use crate::views::view::View;

const SIZES: [f64; 10] = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0];
/// A smaller error in log Z is rounding.
const ROUNDING: f64 = 1e-10;
const REACH: f64 = 1.6;

parameters! {
    pub struct Laplace {
        /// The number of spins.
        n: usize = whole(1, 100_000).or(30.0).log_slider(1.0, 1000.0).main().label("spins $n$"),
        /// One over the temperature. The model turns magnetic past 1.
        beta: f64 = real(0.05, 10.0).or(1.5).slider(0.05, 3.0, 0.05).main().label("coldness $β$"),
        /// The field on every spin, over the temperature.
        h: f64 = real(-10.0, 10.0).or(0.1).slider(-0.5, 0.5, 0.01).main().label("field $h$"),
    }
}

/// What Laplace's method makes of an exponent.
struct Approximation {
    f: Exponent,
    peak: f64,
    maximum: f64,
    correction: Option<f64>,
}

impl View for Laplace {
    const NAME: &str = "laplace";
    const TITLE: &str = "Laplace's method";

    type Settings = Self;

    fn plan(settings: Self, _: &mut Tasks) -> Result<Self> {
        Ok(settings)
    }

    fn report(&self, _: Outcomes, report: &mut Report) {
        let n = self.n as f64;
        let f = Exponent { beta: self.beta, h: self.h, variance: 0.0 };
        let peak = f.peak();
        let approximation @ Approximation { maximum, correction, .. } =
            Approximation { f, peak, maximum: f.at(peak), correction: f.correction() };
        let log_z = approximation.exact_log_z(n);
        report.number("peak", peak);
        report.number("maximum", maximum);
        report.number("logZ", log_z);
        report.number("logIntegral", f.log_integral(n));
        report.number("excess", log_z - n * maximum);
        report.number("correction", correction.unwrap_or(f64::NAN));
        report.readout(format!("max $f$ = {}", fixed(maximum, 6)), "The limit of (log Z)/n.");
        report.readout(
            format!("log $Z$ − $n$ max $f$ = {}", fixed(log_z - n * maximum, 5)),
            "What the leading order misses at this n, from the exact sum.",
        );
        match correction {
            Some(limit) => report.readout(format!("Gaussian correction {}", fixed(limit, 5)), "The limit of that, from the curvature of f at its peak."),
            None => report.note("Here $f″$ = 0 at the peak, so there is no Gaussian correction: log $Z$ − $n$ max $f$ grows like (log $n$)/4."),
        }

        let exponent = Figure::new("The exponent", x_axis(), Axis::linear("$f(x)$"))
            .with(Series::graph("$f$", Style::Line, Ink::Blue, [-REACH, REACH], &|x| f.at(x)))
            .with(Series::new("its maximum", Style::Here, Ink::Green, [(peak, maximum)]));
        report.figures = vec![exponent, approximation.sharpening(n), approximation.estimates(), approximation.errors()];
        report.note("The sum and the integral are both exact, so their markers coincide.");
        if self.h == 0.0 && self.beta > 1.0 {
            report.note("Two peaks are equally high, so the correction includes log 2.");
        }
    }
}

fn x_axis() -> Axis {
    Axis::linear("$x$").from(-REACH).to(REACH)
}

fn sizes_axis() -> Axis {
    Axis::sizes("spins $n$", &[1, 10, 100, 1000])
}

impl Approximation {
    fn exact_log_z(&self, n: f64) -> f64 {
        Counts::without_fields(n as usize).solve(self.f.beta, self.f.h).value
    }

    fn sharpening(&self, n: f64) -> Figure {
        let Self { f, peak, maximum, .. } = *self;
        // Crowded at the peak and its mirror image, which can be narrow.
        let mut places = Vec::new();
        for ends in [-REACH, -peak.abs(), 0.0, peak.abs(), REACH].windows(2) {
            places.extend(spaced(0.0, 1.0, 61).iter().map(|s| ends[0] + (ends[1] - ends[0]) * s * s * (3.0 - 2.0 * s)));
        }
        let integrand = |label: &str, style, ink, n: f64| {
            Series::at(label, style, ink, &places, &|x| libm::exp(n * (f.at(x) - maximum)))
        };
        let mut figure =
            Figure::new("The integrand sharpens", x_axis(), Axis::linear("exp($n$($f$ − max $f$))").from(0.0));
        for (size, opacity) in [(1.0, 0.3), (10.0, 0.55), (1000.0, 1.0)] {
            figure.series.push(integrand(&format!("$n$ = {size}"), Style::Thin, Ink::Muted, size).faded(opacity));
        }
        figure.series.push(integrand(&format!("now, $n$ = {n}"), Style::Line, Ink::Blue, n));
        if let Some(curvature) = f.curvature() {
            let gaussian = |x: f64| libm::exp(-n * curvature * (x - peak) * (x - peak) / 2.0);
            figure.series.push(Series::at("its Gaussian", Style::Dashed, Ink::Orange, &places, &gaussian));
        }
        figure
    }

    fn estimates(&self) -> Figure {
        let per_spin = SIZES.map(|n| (n, self.exact_log_z(n) / n));
        let y = Axis::linear("(log $Z$)/$n$").including(per_spin.map(|(_, value)| value));
        let mut figure = Figure::new("log $Z$ per spin", sizes_axis(), y).with(Series::at(
            "max $f$",
            Style::Line,
            Ink::Green,
            &SIZES,
            &|_| self.maximum,
        ));
        if let Some(correction) = self.correction {
            let smooth: Vec<f64> = spaced(0.0, 3.0, 61).into_iter().map(libm::exp10).collect();
            figure.series.push(Series::at("with the correction", Style::Dashed, Ink::Orange, &smooth, &|n| {
                self.maximum + correction / n
            }));
        }
        figure.with(Series::new("exact sum", Style::Rings, Ink::Red, per_spin)).with(Series::at(
            "integral",
            Style::Dots,
            Ink::Blue,
            &SIZES,
            &|n| self.f.log_integral(n) / n,
        ))
    }

    fn errors(&self) -> Figure {
        let series = |label: &str, ink: Ink, added: f64| {
            let gaps = SIZES.into_iter().map(|n| (n, (self.exact_log_z(n) - n * self.maximum - added).abs()));
            Series::new(label, Style::Joined, ink, gaps.filter(|&(_, gap)| gap > ROUNDING).map(|(n, gap)| (n, gap / n)))
        };
        let mut figure = Figure::new("The error of each estimate", sizes_axis(), Axis::log("error in (log $Z$)/$n$"));
        figure.series.push(series("max $f$", Ink::Green, 0.0));
        figure.series.extend(self.correction.map(|correction| series("with the correction", Ink::Orange, correction)));
        figure.or_say("Every estimate is exact to rounding.")
    }
}
