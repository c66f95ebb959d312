//! `laplace`: Laplace's method on the Curie-Weiss model, against its exact sum.

use crate::figure::text::fixed;
use crate::figure::{Axis, Figure, Ink, Series, Style, spaced};
use crate::lecture::curie_weiss::{Counts, Exponent};
use crate::settings::{Number, Parameter, Settings};
use crate::views::Report;
use crate::views::survey::{Findings, Survey};

const SIZES: [f64; 10] = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0];
/// A smaller error in log Z is rounding.
const ROUNDING: f64 = 1e-10;

pub struct Laplace;

impl Survey for Laplace {
    const NAME: &str = "laplace";
    const TITLE: &str = "Laplace's method";
    const PARAMETERS: &[Parameter] = &[
        Number::whole(1, 100_000).or(30.0).log_slider(1.0, 1000.0).named("n", "spins $n$", "The number of spins."),
        Number::real(0.05, 10.0).or(1.5).slider(0.05, 3.0, 0.05).named(
            "beta",
            "coldness $β$",
            "One over the temperature. The model turns magnetic past 1.",
        ),
        Number::real(-10.0, 10.0).or(0.1).slider(-0.5, 0.5, 0.01).named(
            "h",
            "field $h$",
            "The field on every spin, over the temperature.",
        ),
    ];

    fn draw(settings: &Settings, _: &Findings, report: &mut Report) {
        let (n, beta, h) = (settings.number("n"), settings.number("beta"), settings.number("h"));
        let f = Exponent { beta, h, variance: 0.0 };
        let (peak, correction) = (f.peak(), f.correction());
        let (top, by_sum) = (f.at(peak), |n: f64| Counts::without_fields(n as usize).solve(beta, h)[0]);
        let (log_z, sums) = (by_sum(n), SIZES.map(|n| (n, by_sum(n))));
        for (name, value) in [
            ("peak", peak),
            ("maximum", top),
            ("logZ", log_z),
            ("logIntegral", f.log_integral(n)),
            ("excess", log_z - n * top),
            ("correction", correction.unwrap_or(f64::NAN)),
        ] {
            report.number(name, value);
        }
        report.readout(format!("max $f$ = {}", fixed(top, 6)), "The limit of (log Z)/n.");
        report.readout(
            format!("log $Z$ − $n$ max $f$ = {}", fixed(log_z - n * top, 5)),
            "What the leading order misses at this n, from the exact sum.",
        );
        match correction {
            Some(limit) => report.readout(format!("Gaussian correction {}", fixed(limit, 5)), "The limit of that, from the curvature of f at its peak."),
            None => report.note("Here $f″$ = 0 at the peak, so there is no Gaussian correction: log $Z$ − $n$ max $f$ grows like (log $n$)/4."),
        }

        let x = || Axis::linear("$x$").from(-1.6).to(1.6);
        // Evenly spaced, but crowded at the peak and its mirror image, which can be narrow.
        let mut places = Vec::new();
        for pair in [-1.6, -peak.abs(), 0.0, peak.abs(), 1.6].windows(2) {
            places.extend(spaced(0.0, 1.0, 61).iter().map(|s| pair[0] + (pair[1] - pair[0]) * s * s * (3.0 - 2.0 * s)));
        }
        let integrand = |label: &str, style, ink, n: f64| {
            Series::at(label, style, ink, &places, &|x| libm::exp(n * (f.at(x) - top)))
        };
        let mut sharpening =
            Figure::new("The integrand sharpens", x(), Axis::linear("exp($n$($f$ − max $f$))").from(0.0));
        for (size, opacity) in [(1.0, 0.3), (10.0, 0.55), (1000.0, 1.0)] {
            sharpening.series.push(integrand(&format!("$n$ = {size}"), Style::Thin, Ink::Muted, size).faded(opacity));
        }
        sharpening.series.push(integrand(&format!("now, $n$ = {n}"), Style::Line, Ink::Blue, n));
        sharpening.series.extend(f.curvature().map(|curvature| {
            Series::at("its Gaussian", Style::Dashed, Ink::Orange, &places, &|x| {
                libm::exp(-n * curvature * (x - peak) * (x - peak) / 2.0)
            })
        }));

        let sizes = || Axis::sizes("spins $n$", &[1, 10, 100, 1000]);
        let per_spin = sums.map(|(n, log_z)| (n, log_z / n));
        let mut estimates = Figure::new(
            "log $Z$ per spin",
            sizes(),
            Axis::linear("(log $Z$)/$n$").including(per_spin.map(|point| point.1)),
        )
        .with(Series::at("max $f$", Style::Line, Ink::Green, &SIZES, &|_| top));
        let mut errors = Figure::new("The error of each estimate", sizes(), Axis::log("error in (log $Z$)/$n$"));
        for (label, ink, added) in
            [("max $f$", Ink::Green, Some(0.0)), ("with the correction", Ink::Orange, correction)]
        {
            let Some(added) = added else { continue };
            let gaps =
                sums.iter().map(|&(n, log_z)| (n, (log_z - n * top - added).abs())).filter(|gap| gap.1 > ROUNDING);
            errors.series.push(Series::new(label, Style::Joined, ink, gaps.map(|(n, gap)| (n, gap / n))));
        }
        let smooth: Vec<f64> = spaced(0.0, 3.0, 61).into_iter().map(libm::exp10).collect();
        estimates.series.extend(
            correction.map(|added| {
                Series::at("with the correction", Style::Dashed, Ink::Orange, &smooth, &|n| top + added / n)
            }),
        );
        report.figures = vec![
            Figure::new("The exponent", x(), Axis::linear("$f(x)$"))
                .with(Series::graph("$f$", Style::Line, Ink::Blue, [-1.6, 1.6], &|x| f.at(x)))
                .with(Series::new("its maximum", Style::Here, Ink::Green, [(peak, top)])),
            sharpening,
            estimates.with(Series::new("exact sum", Style::Rings, Ink::Red, per_spin)).with(Series::at(
                "integral",
                Style::Dots,
                Ink::Blue,
                &SIZES,
                &|n| f.log_integral(n) / n,
            )),
            errors,
        ];
        report.note("The sum and the integral are both exact, so their markers coincide.");
        if h == 0.0 && beta > 1.0 {
            report.note("Two peaks are equally high, so the correction includes log 2.");
        }
    }
}
