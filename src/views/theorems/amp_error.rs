//! `amp-error`: the error that Theorem 5 says vanishes, against the number of neighbours K.

use crate::experiments::amp_error::{ByMethod, FinalErrors};
use crate::experiments::average::Curve;
use crate::experiments::family::Family;
use crate::figure::{Axis, Figure, Ink, Style};
use crate::record::Word;
use crate::settings::model::{Conditions, SEED};
use crate::settings::parameters;
use crate::tasks::{Outcomes, Tasks};
use crate::views::Report;
use crate::views::averages::{SAMPLES, line, measured, with_error};
use crate::views::claims::{Verdict, trivial, unless};
use crate::views::methods::{BAND_LENGTH, ERROR_AXIS, ITERATIONS, RIVALS, ink};
use crate::views::view::View;
use crate::{Method, Result};

const NEIGHBOURS: [usize; 6] = [4, 8, 12, 16, 24, WIDEST];
const WIDEST: usize = 32;

parameters! {
    pub struct Settings {
        conditions: Conditions = Conditions::read,
        seed: u32 = SEED,
        n: usize = BAND_LENGTH,
        iterations: usize = ITERATIONS.main(),
        samples: usize = SAMPLES.or(100.0),
    }
}

pub struct AmpError {
    excuse: Option<&'static str>,
    verdict: Verdict,
    errors: Curve<ByMethod>,
}

impl View for AmpError {
    const NAME: &str = "amp-error";
    const TITLE: &str = "AMP's error against K";

    type Settings = Settings;

    fn plan(Settings { conditions, seed, n, iterations, samples }: Settings, tasks: &mut Tasks) -> Result<Self> {
        let excuse = trivial(conditions.t, conditions.h);
        let model = |k: usize| conditions.on(Family::Band.recipe(k, n));
        // The widest band costs most and varies least, so it takes half the samples.
        let at = |k: usize| {
            (
                FinalErrors { model: model(k), methods: Method::ALL, iterations },
                samples / if k == WIDEST { 2 } else { 1 },
            )
        };
        let errors = Curve::plan(tasks, unless(excuse, &NEIGHBOURS), seed, &at);
        Ok(Self { excuse, verdict: Verdict::plan(tasks, model(WIDEST)), errors })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        self.verdict.show_at(WIDEST, outcomes, report);
        let points = self.errors.points(outcomes);
        let mut figure =
            Figure::new("Error against $K$", Axis::sizes("neighbours $K$", &NEIGHBOURS), Axis::log(ERROR_AXIS));
        for &method in Method::ALL {
            let errors = points.means(&|row| row.of(method).mean);
            let style = if method == Method::Amp { Style::Dots } else { Style::Joined };
            report.estimates(method.name(), &errors);
            figure.series.push(measured(method.label(), style, ink(method), &errors));
        }
        let amp = points.means(&|row| row.of(Method::Amp).mean);
        if let Some(&(widest, floor)) = amp.last() {
            let scaled = floor.times(widest);
            report.estimate("scaledFloor", scaled);
            report.readout(
                format!("$K$ × error = {} at $K$ = {widest}", with_error(scaled)),
                "AMP's error times K, which levels off if the error falls like 1/K.",
            );
            report.slope("slope", "AMP's slope", &amp);
            figure.series.push(line(
                "1/$K$ (a guide)",
                Style::Dashed,
                Ink::Blue,
                &|k| scaled.value / k,
                4.0,
                WIDEST as f64,
            ));
        }
        report.note("Open flat bands against their exact magnetisations; bars are one standard error. The theorem gives no rate, so the 1/$K$ line is only a guide.");
        report.note(RIVALS);
        report.figures.push(figure);
        report.blank_if(self.excuse);
    }
}
