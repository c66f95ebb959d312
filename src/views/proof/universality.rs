//! `universality`: AMP's error under four laws of the couplings (Remark 1).

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use crate::experiments::amp_error::final_errors;
use crate::experiments::family::Family;
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::settings::{H, LAWS, Parameter, SEED, Settings, T};
use crate::views::Report;
use crate::views::amp_error::BAND_LENGTH;
use crate::views::averages::{measured, samples};
use crate::views::methods::ITERATIONS;
use crate::views::survey::{Agenda, Batch, Findings, Survey, Table};
use crate::{Law, Method, Model, Result};

const NEIGHBOURS: [usize; 4] = [4, 8, 16, 24];
/// The K at which the laws are compared by their fourth moments.
const COMPARED: usize = 16;
/// For each of [`Law::ALL`]: its colour and E z^4.
const TRAITS: [(Ink, f64); 4] = [(Ink::Blue, 3.0), (Ink::Green, 1.0), (Ink::Orange, 1.8), (Ink::Red, 6.0)];

pub struct Universality;

/// P(z <= x).
fn distribution(law: Law, x: f64) -> f64 {
    let beyond = match law {
        Law::Gaussian => libm::erfc(x.abs() * FRAC_1_SQRT_2),
        Law::Rademacher => f64::from(x.abs() < 1.0),
        Law::Uniform => (1.0 - x.abs() / 3f64.sqrt()).max(0.0),
        Law::Laplace => libm::exp(-SQRT_2 * x.abs()),
    };
    if x < 0.0 { beyond / 2.0 } else { 1.0 - beyond / 2.0 }
}

impl Survey for Universality {
    const NAME: &str = "universality";
    const TITLE: &str = "Other laws for the couplings";
    const PARAMETERS: &[Parameter] = &[T, H, SEED, BAND_LENGTH, ITERATIONS, samples(100)];

    fn points(settings: &Settings, agenda: &mut Agenda) -> Result<()> {
        LAWS.iter().for_each(|(name, _)| agenda.add(name, &[], &NEIGHBOURS, &|_| settings.whole("samples")));
        Ok(())
    }

    async fn measure(Batch { part, size, settings, samples }: Batch, table: &mut Table) -> Result<()> {
        let law = Law::ALL[LAWS.iter().position(|law| law.0 == part).expect("a part is a law")];
        let profile = Family::Band.profile(size, settings.whole("n")).await?;
        let model = Model::new(profile, settings.number("t"), settings.number("h"))?.with_law(law);
        let (iterations, keep) = (settings.whole("iterations"), &mut |means: &[f64], _| table.push(means));
        final_errors(&model, &[Method::Amp], iterations, settings.seed(), samples, keep).await
    }

    fn draw(settings: &Settings, findings: &Findings, report: &mut Report) {
        if report.is_trivial(settings) {
            return;
        }
        let error = "mean $(m_i − Tanh x_i)^2$";
        let mut figures = [
            Figure::new(
                "Four laws of variance 1",
                Axis::linear("$x$").from(-3.0).to(3.0),
                Axis::linear("P($z$ ≤ $x$)"),
            ),
            Figure::new("AMP's error against $K$", Axis::sizes("neighbours $K$", &NEIGHBOURS), Axis::log(error)),
            Figure::new(
                "The error at $K$ = 16",
                Axis::linear("fourth moment E $z^4$").including([1.0, 6.0]),
                Axis::linear(error).from(0.0),
            ),
        ];
        for (index, (name, label)) in LAWS.into_iter().enumerate() {
            let ((ink, fourth_moment), errors) = (TRAITS[index], findings.means(name, 0));
            report.estimates(name, &errors);
            report.slope(&format!("{name}Slope"), &format!("{label}: slope"), &errors);
            let compared = findings.table(name, COMPARED).map(|table| (fourth_moment, table.mean(0)));
            figures[0]
                .series
                .push(Series::graph(label, Style::Line, ink, [-3.0, 3.0], &|x| distribution(Law::ALL[index], x)));
            figures[1].series.push(measured(label, Style::Joined, ink, &errors));
            figures[2].series.push(measured(label, Style::Dots, ink, compared.as_slice()));
        }
        report.figures = figures.into();
        report.note("Open flat bands against their exact magnetisations; bars are one standard error. These are measurements: Theorem 5 covers only the Gaussian law, for $t$ < log 2.");
    }
}
