//! `identities`: the delta function as two limits, and both Gaussian identities, left side against right.

use std::f64::consts::FRAC_1_SQRT_2;

use crate::error::{Result, refuse};
use crate::figure::text::{fixed, number};
use crate::figure::{Axis, Figure, Ink, Series, Style, spaced};
use crate::lecture::identities::{Quadratic, Sides, against_bump, against_ripple, bump, ripple, test_function};
use crate::settings::{Parameter, parameters, real};
use crate::tasks::{Outcomes, Tasks};
use crate::views::Report;
use crate::views::view::View;

/// Below this determinant, inverting A loses the digits that the view shows.
const FLATTEST: f64 = 1e-3;

const DIAGONAL: Parameter<f64> =
    real(0.1, 3.0).slider(0.1, 3.0, 0.05).help("An entry of the matrix A, which must be positive definite.");
const ENTRY_OF_V: Parameter<f64> = real(-1.0, 1.0).slider(-1.0, 1.0, 0.05).help("An entry of v, the lecture's x - a.");

parameters! {
    pub struct Identities {
        /// The width of the Gaussian that stands in for the delta function.
        deviation: f64 = real(0.01, 5.0).or(0.3).slider(0.05, 2.0, 0.01).main().label(NARROW_GAUSSIAN.parameter),
        /// The Fourier integral runs over |p| up to this.
        cutoff: f64 = real(0.0, 50.0).or(3.0).slider(0.0, 20.0, 0.1).main().label(FOURIER_INTEGRAL.parameter),
        a11: f64 = DIAGONAL.or(2.0).label("$A_{11}$"),
        /// The entry of A off its diagonal.
        a12: f64 = real(-3.0, 3.0).or(0.5).slider(-1.4, 1.4, 0.05).label("$A_{12}$"),
        a22: f64 = DIAGONAL.or(1.0).label("$A_{22}$"),
        v1: f64 = ENTRY_OF_V.or(0.3).label("$v_1$"),
        v2: f64 = ENTRY_OF_V.or(-0.7).label("$v_2$"),
    }
}

/// One way to approach the delta function.
struct Approach {
    /// In `values`.
    name: &'static str,
    label: &'static str,
    title: &'static str,
    parameter: &'static str,
    /// The largest value of its parameter that is always in sight.
    reach: f64,
    kernel: fn(f64, f64) -> f64,
    integral: fn(f64) -> f64,
    closed_form: fn(f64) -> f64,
}

const NARROW_GAUSSIAN: Approach = Approach {
    name: "smoothed",
    label: "Gaussian",
    title: "A narrow Gaussian",
    parameter: "standard deviation $s$",
    reach: 2.0,
    kernel: bump,
    integral: against_bump,
    closed_form: |s| 1.0 / (1.0 + s * s).sqrt(),
};

const FOURIER_INTEGRAL: Approach = Approach {
    name: "truncated",
    label: "Fourier",
    title: "A Fourier integral, cut at $P$",
    parameter: "cutoff $P$",
    reach: 5.0,
    kernel: ripple,
    integral: against_ripple,
    closed_form: |cutoff| libm::erf(cutoff * FRAC_1_SQRT_2),
};

impl Approach {
    fn show(&self, size: f64, report: &mut Report) {
        let Self { name, label, title, parameter, reach, kernel, integral, closed_form } = *self;
        let reach = reach.max(size);
        report.number(name, integral(size));
        report.readout(
            format!("{label}: ∫ = {}", fixed(integral(size), 6)),
            "The integral of f against this stand-in for the delta function. It tends to f(0) = 1.",
        );
        report.figures.extend([
            Figure::new(title, Axis::linear("$x$").from(-4.0).to(4.0), Axis::linear("value"))
                .with(
                    Series::graph("$f(x)$ = exp(−$x^2$/2)", Style::Backdrop, Ink::Muted, [-4.0, 4.0], &test_function)
                        .faded(0.35),
                )
                .with(Series::at("for $δ(x)$", Style::Line, Ink::Blue, &spaced(-4.0, 4.0, 801), &|x| kernel(size, x))),
            Figure::new(
                "Its integral against $f$ nears $f$(0)",
                Axis::linear(parameter),
                Axis::linear("integral").including([1.1]),
            )
            .with_y_zone("", Ink::Muted, 1.0, 1.0)
            .with(Series::graph("closed form", Style::Line, Ink::Green, [0.0, reach], &closed_form))
            .with(Series::at("quadrature", Style::Dots, Ink::Blue, &spaced(0.0, reach, 11), &integral))
            .with(Series::at("now", Style::Here, Ink::Red, &[size], &integral)),
        ]);
    }
}

impl View for Identities {
    const NAME: &str = "identities";
    const TITLE: &str = "The delta function and the Gaussian identities";

    type Settings = Self;

    fn plan(settings: Self, _: &mut Tasks) -> Result<Self> {
        let Self { a11, a12, a22, .. } = settings;
        if settings.quadratic().determinant() < FLATTEST {
            let most = ((a11 * a22 - FLATTEST).sqrt() * 1000.0).floor() / 1000.0;
            refuse!(
                "a12",
                "is {a12}, but the identities need a positive definite A; keep it within ±{most}, or raise a11 or a22"
            );
        }
        Ok(settings)
    }

    fn report(&self, _: Outcomes, report: &mut Report) {
        let right_sides: Vec<(f64, Sides)> =
            spaced(-1.5, 1.5, 7).into_iter().map(|scale| (scale, self.quadratic().right(self.v(scale)))).collect();
        NARROW_GAUSSIAN.show(self.deviation, report);
        self.show_identity("real", "exp(+$v^TAv$/2) as an integral", |sides| sides.real, &right_sides, report);
        FOURIER_INTEGRAL.show(self.cutoff, report);
        self.show_identity(
            "imaginary",
            "exp(−$v^TAv$/2) as an integral",
            |sides| sides.imaginary,
            &right_sides,
            report,
        );
        report.note("Every dot is an integral done numerically, and every green line a closed form. The two identities are equations 14 and 15 of the lecture.");
    }
}

impl Identities {
    fn quadratic(&self) -> Quadratic {
        Quadratic { a11: self.a11, a12: self.a12, a22: self.a22 }
    }

    fn v(&self, scale: f64) -> [f64; 2] {
        [scale * self.v1, scale * self.v2]
    }

    /// `right_sides` are at multiples of v.
    fn show_identity(
        &self,
        name: &str,
        title: &str,
        of: fn(Sides) -> f64,
        right_sides: &[(f64, Sides)],
        report: &mut Report,
    ) {
        let left = |scale: f64| of(self.quadratic().left(self.v(scale)));
        let right = of(self.quadratic().right(self.v(1.0)));
        report.number(&format!("{name}Left"), left(1.0));
        report.number(&format!("{name}Right"), right);
        report.readout(
            format!("{name} identity: {} = {}", number(left(1.0), 9), number(right, 9)),
            "The left side, and the right side by quadrature.",
        );
        report.figures.push(
            Figure::new(title, Axis::linear("multiple of $v$"), Axis::linear("value").including([0.0]))
                .with(Series::graph("left side", Style::Line, Ink::Green, [-1.5, 1.5], &left))
                .with(Series::new(
                    "integral over $p$",
                    Style::Dots,
                    Ink::Blue,
                    right_sides.iter().map(|&(scale, sides)| (scale, of(sides))),
                )),
        );
    }
}
