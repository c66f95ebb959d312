//! `universality`: AMP's error under four laws of the couplings (Remark 1). Its measurements are a preset sweep.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use crate::calls::sweep::measures::Measure;
use crate::calls::sweep::{Design, Finding, Sweep};
use crate::experiments::truths::SWEEPS;
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::record::Word;
use crate::settings::model::{Conditions, H, SEED, T};
use crate::settings::parameters;
use crate::tasks::{Outcomes, Tasks};
use crate::views::Report;
use crate::views::averages::SAMPLES;
use crate::views::claims::{trivial, unless};
use crate::views::family::{ChosenFamily, Members};
use crate::views::findings::trusted;
use crate::views::methods::{BAND_LENGTH, ERROR_AXIS, ITERATIONS};
use crate::views::view::View;
use crate::{Law, Result};

const NEIGHBOURS: [usize; 4] = [4, 8, 16, 24];
/// Which of those the laws are compared at, by their fourth moments.
const COMPARED: usize = 2;

parameters! {
    pub struct Settings {
        t: f64 = T,
        h: f64 = H,
        family: ChosenFamily = ChosenFamily::read,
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
    family: ChosenFamily,
    members: Members,
    /// A curve for each law.
    sweep: Sweep,
}

impl View for Universality {
    const NAME: &str = "universality";
    const TITLE: &str = "Other laws for the couplings";

    type Settings = Settings;

    fn plan(Settings { t, h, family, seed, n, iterations, samples }: Settings, tasks: &mut Tasks) -> Result<Self> {
        let excuse = trivial(t, h);
        let members = family.members(&NEIGHBOURS, n);
        let curve = |&law: &Law| {
            let point = |&k: &usize| members.point(k, Conditions { t, h, law }, iterations, samples);
            unless(excuse, &members.neighbours).iter().map(point).collect()
        };
        let curves = Law::ALL.iter().map(curve).collect();
        let design = Design { curves, measures: vec![Measure::named("ampError")], seed, sweeps: SWEEPS };
        Ok(Self { excuse, family, members, sweep: Sweep::plan(design, tasks)? })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let mut laws = Figure::new(
            "Four laws of variance 1",
            Axis::linear("$x$").from(-3.0).to(3.0),
            Axis::linear("P($z$ ≤ $x$)"),
        );
        let neighbours = &self.members.neighbours;
        let mut by_k =
            Figure::new("AMP's error against $K$", Axis::sizes("neighbours $K$", neighbours), Axis::log(ERROR_AXIS));
        let compared = neighbours[COMPARED] as f64;
        let moments = Axis::linear("fourth moment E $z^4$").including([1.0, 6.0]);
        let mut by_moment =
            Figure::new(format!("The error at $K$ = {compared}"), moments, Axis::linear(ERROR_AXIS).from(0.0));
        let curves: Vec<_> = (0..Law::ALL.len()).map(|curve| self.sweep.findings(curve, 0, outcomes)).collect();
        report.basis(curves.iter().flatten());
        for (&law, errors) in Law::ALL.iter().zip(&curves) {
            let at_moment = errors
                .iter()
                .find(|error| error.x == compared)
                .map(|&error| Finding { x: fourth_moment(law), ..error });
            report.findings(law.name(), errors);
            report.slope(&format!("{}Slope", law.name()), &format!("{}: slope", law.label()), &trusted(errors));
            laws.series.push(Series::graph(law.label(), Style::Line, ink(law), [-3.0, 3.0], &|x| distribution(law, x)));
            by_k.add_findings(law.label(), Style::Joined, ink(law), errors);
            by_moment.add_findings(law.label(), Style::Dots, ink(law), at_moment.as_slice());
        }
        report.is_pending = by_k.is_blank();
        report.figures = vec![laws, by_k, by_moment];
        report.note(format!(
            "{} against their true magnetisations; bars are one standard error. These are measurements: Theorem 5 covers only the Gaussian law, for $t$ < log 2 and as $K$ grows.",
            self.family.in_words()
        ));
        let mut explored = self.members.explored();
        explored.set("compare", "law");
        report.offer_explore(explored, "ampError");
        report.blank_if(self.excuse);
    }
}
