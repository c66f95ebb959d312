//! `universality`: AMP's error under four laws of the couplings (Remark 1).

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use crate::experiments::amp_error::{ByMethod, FinalErrors};
use crate::experiments::average::Curve;
use crate::experiments::family::Family;
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::record::Word;
use crate::settings::model::{Conditions, H, SEED, T};
use crate::settings::parameters;
use crate::tasks::{Outcomes, Tasks};
use crate::views::Report;
use crate::views::averages::{SAMPLES, measured};
use crate::views::claims::{trivial, unless};
use crate::views::methods::{BAND_LENGTH, ERROR_AXIS, ITERATIONS};
use crate::views::view::View;
use crate::{Law, Method, Result};

const NEIGHBOURS: [usize; 4] = [4, 8, 16, 24];
/// The K at which the laws are compared by their fourth moments.
const COMPARED: f64 = 16.0;

parameters! {
    pub struct Settings {
        t: f64 = T,
        h: f64 = H,
        seed: u32 = SEED,
        n: usize = BAND_LENGTH,
        iterations: usize = ITERATIONS,
        samples: usize = SAMPLES.or(100.0),
    }
}

fn ink(law: Law) -> Ink {
    match law {
        Law::Gaussian => Ink::Blue,
        Law::Rademacher => Ink::Green,
        Law::Uniform => Ink::Orange,
        Law::Laplace => Ink::Red,
    }
}

/// E z^4.
fn fourth_moment(law: Law) -> f64 {
    match law {
        Law::Gaussian => 3.0,
        Law::Rademacher => 1.0,
        Law::Uniform => 1.8,
        Law::Laplace => 6.0,
    }
}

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

pub struct Universality {
    excuse: Option<&'static str>,
    errors: Vec<(Law, Curve<ByMethod>)>,
}

impl View for Universality {
    const NAME: &str = "universality";
    const TITLE: &str = "Other laws for the couplings";

    type Settings = Settings;

    fn plan(Settings { t, h, seed, n, iterations, samples }: Settings, tasks: &mut Tasks) -> Result<Self> {
        let excuse = trivial(t, h);
        let curve = |&law: &Law| {
            let model = |k: usize| Conditions { t, h, law }.on(Family::Band.recipe(k, n));
            let at = |k: usize| (FinalErrors { model: model(k), methods: &[Method::Amp], iterations }, samples);
            (law, Curve::plan(tasks, unless(excuse, &NEIGHBOURS), seed, &at))
        };
        Ok(Self { excuse, errors: Law::ALL.iter().map(curve).collect() })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let mut laws = Figure::new(
            "Four laws of variance 1",
            Axis::linear("$x$").from(-3.0).to(3.0),
            Axis::linear("P($z$ ≤ $x$)"),
        );
        let mut by_k =
            Figure::new("AMP's error against $K$", Axis::sizes("neighbours $K$", &NEIGHBOURS), Axis::log(ERROR_AXIS));
        let moments = Axis::linear("fourth moment E $z^4$").including([1.0, 6.0]);
        let mut by_moment = Figure::new("The error at $K$ = 16", moments, Axis::linear(ERROR_AXIS).from(0.0));
        for &(law, ref curve) in &self.errors {
            let errors = curve.points(outcomes).means(&|row| row.of(Method::Amp).mean);
            let compared = errors.iter().find(|&&(k, _)| k == COMPARED).map(|&(_, error)| (fourth_moment(law), error));
            report.estimates(law.name(), &errors);
            report.slope(&format!("{}Slope", law.name()), &format!("{}: slope", law.label()), &errors);
            laws.series.push(Series::graph(law.label(), Style::Line, ink(law), [-3.0, 3.0], &|x| distribution(law, x)));
            by_k.series.push(measured(law.label(), Style::Joined, ink(law), &errors));
            by_moment.series.push(measured(law.label(), Style::Dots, ink(law), compared.as_slice()));
        }
        report.is_pending = by_k.is_blank();
        report.figures = vec![laws, by_k, by_moment];
        report.note("Open flat bands against their exact magnetisations; bars are one standard error. These are measurements: Theorem 5 covers only the Gaussian law, for $t$ < log 2 and as $K$ grows.");
        report.blank_if(self.excuse);
    }
}
