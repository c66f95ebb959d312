//! `identities`: the delta function as two limits, and both Gaussian identities, left side against right.

use std::f64::consts::FRAC_1_SQRT_2;

use crate::error::{Result, refuse};
use crate::figure::text::{fixed, number};
use crate::figure::{Axis, Figure, Ink, Series, Style, spaced};
use crate::lecture::identities::{Form, against_bump, against_ripple, bump, ripple, test_function};
use crate::settings::{Number, Parameter, Settings};
use crate::views::Report;
use crate::views::survey::{Agenda, Findings, Survey};

/// Below this determinant, inverting A loses the digits that the view shows.
const FLATTEST: f64 = 1e-3;

pub struct Identities;

fn form(settings: &Settings) -> Form {
    Form(["a11", "a12", "a22"].map(|name| settings.number(name)))
}

/// One way to approach the delta function.
struct Approach {
    name: &'static str,
    title: &'static str,
    label: &'static str,
    /// The largest value of its parameter that is always in sight.
    reach: f64,
    kernel: fn(f64, f64) -> f64,
    integral: fn(f64) -> f64,
    closed_form: fn(f64) -> f64,
}

const APPROACHES: [Approach; 2] = [
    Approach {
        name: "deviation",
        title: "A narrow Gaussian",
        label: "standard deviation $s$",
        reach: 2.0,
        kernel: bump,
        integral: against_bump,
        closed_form: |s| 1.0 / (1.0 + s * s).sqrt(),
    },
    Approach {
        name: "cutoff",
        title: "A Fourier integral, cut at $P$",
        label: "cutoff $P$",
        reach: 5.0,
        kernel: ripple,
        integral: against_ripple,
        closed_form: |cutoff| libm::erf(cutoff * FRAC_1_SQRT_2),
    },
];

impl Survey for Identities {
    const NAME: &str = "identities";
    const TITLE: &str = "The delta function and the Gaussian identities";
    const PARAMETERS: &[Parameter] = &[
        Number::real(0.01, 5.0).or(0.3).slider(0.05, 2.0, 0.01).named(
            "deviation",
            APPROACHES[0].label,
            "The width of the Gaussian that stands in for the delta function.",
        ),
        Number::real(0.0, 50.0).or(3.0).slider(0.0, 20.0, 0.1).named(
            "cutoff",
            APPROACHES[1].label,
            "The Fourier integral runs over |p| up to this.",
        ),
        Number::real(0.1, 3.0).or(2.0).slider(0.1, 3.0, 0.05).named(
            "a11",
            "$A_{11}$",
            "An entry of the matrix A, which must be positive definite.",
        ),
        Number::real(-3.0, 3.0).or(0.5).slider(-1.4, 1.4, 0.05).named(
            "a12",
            "$A_{12}$",
            "The entry of A off its diagonal.",
        ),
        Number::real(0.1, 3.0).or(1.0).slider(0.1, 3.0, 0.05).named(
            "a22",
            "$A_{22}$",
            "An entry of the matrix A, which must be positive definite.",
        ),
        Number::real(-1.0, 1.0).or(0.3).slider(-1.0, 1.0, 0.05).named(
            "v1",
            "$v_1$",
            "The first entry of v, the lecture's x - a.",
        ),
        Number::real(-1.0, 1.0).or(-0.7).slider(-1.0, 1.0, 0.05).named(
            "v2",
            "$v_2$",
            "The second entry of v, the lecture's x - a.",
        ),
    ];

    fn points(settings: &Settings, _: &mut Agenda) -> Result<()> {
        let Form([a, b, c]) = form(settings);
        if form(settings).determinant() < FLATTEST {
            let most = ((a * c - FLATTEST).sqrt() * 1000.0).floor() / 1000.0;
            refuse!(
                "a12",
                "is {b}, but the identities need a positive definite A; keep it within ±{most}, or raise a11 or a22"
            );
        }
        Ok(())
    }

    fn draw(settings: &Settings, _: &Findings, report: &mut Report) {
        let (form, v) = (form(settings), ["v1", "v2"].map(|name| settings.number(name)));
        let (left, right, scales) = (form.left(v), form.right(v), spaced(-1.5, 1.5, 7));
        let integrals: Vec<[f64; 2]> = scales.iter().map(|scale| form.right(v.map(|entry| scale * entry))).collect();

        for (k, Approach { name, title, label, reach, kernel, integral, closed_form }) in
            APPROACHES.into_iter().enumerate()
        {
            let (size, reach) = (settings.number(name), reach.max(settings.number(name)));
            report.number(["smoothed", "truncated"][k], integral(size));
            report.readout(
                format!("{}: ∫ = {}", ["Gaussian", "Fourier"][k], fixed(integral(size), 6)),
                "The integral of f against this stand-in for the delta function. It tends to f(0) = 1.",
            );
            report.figures.push(
                Figure::new(title, Axis::linear("$x$").from(-4.0).to(4.0), Axis::linear("value"))
                    .with(
                        Series::graph(
                            "$f(x)$ = exp(−$x^2$/2)",
                            Style::Backdrop,
                            Ink::Muted,
                            [-4.0, 4.0],
                            &test_function,
                        )
                        .faded(0.35),
                    )
                    .with(Series::at("for $δ(x)$", Style::Line, Ink::Blue, &spaced(-4.0, 4.0, 801), &|x| {
                        kernel(size, x)
                    })),
            );
            report.figures.push(
                Figure::new(
                    "Its integral against $f$ nears $f$(0)",
                    Axis::linear(label),
                    Axis::linear("integral").including([1.1]),
                )
                .with_y_zone("", Ink::Muted, 1.0, 1.0)
                .with(Series::graph("closed form", Style::Line, Ink::Green, [0.0, reach], &closed_form))
                .with(Series::at("quadrature", Style::Dots, Ink::Blue, &spaced(0.0, reach, 11), &integral))
                .with(Series::at("now", Style::Here, Ink::Red, &[size], &integral)),
            );
            let (key, title) =
                [("real", "exp(+$v^TAv$/2) as an integral"), ("imaginary", "exp(−$v^TAv$/2) as an integral")][k];
            report.number(&format!("{key}Left"), left[k]);
            report.number(&format!("{key}Right"), right[k]);
            report.readout(
                format!("{key} identity: {} = {}", number(left[k], 9), number(right[k], 9)),
                "The left side, and the right side by quadrature.",
            );
            let points = scales.iter().zip(&integrals).map(|(&scale, integral)| (scale, integral[k]));
            report.figures.push(
                Figure::new(title, Axis::linear("multiple of $v$"), Axis::linear("value").including([0.0]))
                    .with(Series::graph("left side", Style::Line, Ink::Green, [-1.5, 1.5], &|scale| {
                        form.left(v.map(|entry| scale * entry))[k]
                    }))
                    .with(Series::new("integral over $p$", Style::Dots, Ink::Blue, points)),
            );
        }

        report.note("Every dot is an integral done numerically, and every green line a closed form. The two identities are equations 14 and 15 of the lecture.");
    }
}
