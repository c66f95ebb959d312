//! `amp-vs-truth`: Theorem 5's estimate against the true magnetisations of the same sample.

use super::comparing::{Compare, Comparing, Comparison, Course};
use crate::Result;
use crate::algorithms::estimator::Method;
use crate::figure::text::{count, number};
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::model::ModelRecipe;
use crate::record::Word;
use crate::settings::model::{SEED, with_profile, with_signal};
use crate::settings::{Attributes, flag, parameters, real, whole};
use crate::tasks::{Outcomes, Tasks};
use crate::truth::Origin;
use crate::truth::monte_carlo::Budget;
use crate::views::Report;
use crate::views::claims::{NO_FIELD, Verdict, uncoupled};
use crate::views::methods::{ERROR_AXIS, ITERATIONS, RIVALS, ink};
use crate::views::view::View;

const CHAINS: usize = 16;
/// A smaller squared error is the rounding of f32.
const ROUNDING: f64 = 1e-14;

parameters! {
    pub struct Settings {
        model: ModelRecipe = with_signal(with_profile("profile=band&n=256&half-width=12")),
        seed: u32 = SEED,
        /// Whether the estimate in the first figure takes away each spin's own echo.
        onsager: bool = flag(true).main().label("Onsager term"),
        iterations: usize = ITERATIONS,
        /// The share of the old value that each step keeps. The paper has none.
        damping: f64 = real(0.0, 0.99).or(0.0).slider(0.0, 0.9, 0.05).label("damping"),
        /// The length of each Monte Carlo chain, where no exact answer is in reach.
        sweeps: usize = whole(16, 1_000_000).or(4000.0).log_slider(100.0, 1e5).label("sweeps"),
    }
}

pub struct AmpVsTruth {
    settings: Settings,
    comparing: Comparing,
    verdict: Verdict,
}

impl View for AmpVsTruth {
    const NAME: &str = "amp-vs-truth";
    const TITLE: &str = "AMP against the truth";

    type Settings = Settings;

    fn plan(settings: Settings, tasks: &mut Tasks) -> Result<Self> {
        let Settings { ref model, seed, iterations, damping, sweeps, .. } = settings;
        model.profile.check_storable()?;
        let budget = Budget { seed, chains: CHAINS, sweeps };
        let comparing = Compare { model: model.clone(), budget, iterations, damping }.plan(tasks);
        Ok(Self { comparing, verdict: Verdict::plan(tasks, model.clone()), settings })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let unit = |label: &str| Axis::linear(label).from(-1.05).to(1.05);
        let mut sites = Figure::new("Site by site", unit("true magnetisation $m_i$"), unit("its estimate"));
        let mut course = Figure::new("Error at each iteration", Axis::whole("iteration $l$"), Axis::log(ERROR_AXIS));
        let Some(Comparison { origin, has_no_field, truth, courses }) = self.comparing.get(outcomes) else {
            return report.figures.extend([sites, course]);
        };
        let noise = origin.noise();
        report.origin(origin);
        self.verdict.show(outcomes, report);
        if let Origin::MonteCarlo { sweeps, temperatures, .. } = origin {
            let tempering =
                if temperatures > 1 { format!(" at each of {temperatures} temperatures") } else { String::new() };
            let sweeps = count(sweeps);
            report.number("noise", noise);
            report.note(format!(
                "The truth is from {CHAINS} chains of {sweeps} sweeps{tempering}, and its own noise is subtracted from the errors."
            ));
            course.y.including.push(noise / 3.0);
        }
        report.note(RIVALS);
        if truth.len() < self.settings.model.n() {
            report.note(format!(
                "The first figure shows {} of the {} sites.",
                count(truth.len()),
                count(self.settings.model.n())
            ));
        }

        sites.series.push(Series::new("perfect agreement", Style::Thin, Ink::Muted, [(-1.0, -1.0), (1.0, 1.0)]));
        course = course.with_y_zone("Monte Carlo noise", Ink::Muted, 0.0, noise);
        course = course.with_y_zone(if noise > 0.0 { "" } else { "rounding in all but BP" }, Ink::Muted, 0.0, ROUNDING);
        for Course { method, errors, estimate } in courses {
            let last = errors[errors.len() - 1];
            let shown = match last {
                _ if noise > 0.0 && last < noise => "within the noise".into(),
                ..ROUNDING => "within rounding".into(),
                _ => number(last, 2),
            };
            report.number(method.name(), last);
            report.readout(
                format!("{}: {shown}", method.label()),
                "The mean over sites of the squared error after the last step, in this one sample.",
            );
            // Below a third of the noise, what is left after subtracting it is chance.
            let points =
                (0..).zip(errors).map(|(l, error)| (f64::from(l), if error > noise / 3.0 { error } else { f64::NAN }));
            course.series.push(Series::new(method.label(), Style::Joined, ink(method), points));
            if method == self.method_shown() {
                sites.series.push(Series::new(
                    method.label(),
                    Style::Cloud,
                    ink(method),
                    truth.iter().copied().zip(estimate),
                ));
            }
        }
        report.figures.extend([sites, course]);
        report.blank_if(if has_no_field { Some(NO_FIELD) } else { uncoupled(self.settings.model.t) });
    }

    fn shown_run(&self) -> Attributes {
        [("method", self.method_shown().name())].into_iter().collect()
    }
}

impl AmpVsTruth {
    fn method_shown(&self) -> Method {
        if self.settings.onsager { Method::Amp } else { Method::Naive }
    }
}
