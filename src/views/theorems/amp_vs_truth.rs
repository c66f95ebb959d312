//! `amp-vs-truth`: Theorem 5's estimate against the true magnetisations of the same sample.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::algorithms::estimator::{Estimator, Iteration, Method};
use crate::experiments::amp_error::SquaredError;
use crate::figure::text::{count, number};
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::model::cost::Cost;
use crate::model::{Disorder, ModelRecipe, Sample};
use crate::record::Word;
use crate::settings::model::{SEED, with_profile, with_signal};
use crate::settings::{Attributes, flag, parameters, real, whole};
use crate::tasks::{Outcomes, Reporter, Task, Tasks, Ticket};
use crate::truth::monte_carlo::Budget;
use crate::truth::{Origin, Route, Truth};
use crate::views::Report;
use crate::views::claims::{NO_FIELD, Verdict, uncoupled};
use crate::views::methods::{ERROR_AXIS, ITERATIONS, RIVALS, ink};
use crate::views::view::View;

const MOST_POINTS: usize = 1000;
const CHAINS: usize = 16;
/// Belief propagation is left out above this many couplings, where it would take longer than the truth.
const MOST_BP_PAIRS: u64 = 1 << 21;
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

#[derive(Serialize)]
struct Compare {
    model: ModelRecipe,
    budget: Budget,
    iterations: usize,
    damping: f64,
}

#[derive(Serialize, Deserialize)]
struct Comparison {
    origin: Origin,
    has_no_field: bool,
    /// At evenly spaced sites.
    truth: Vec<f64>,
    courses: Vec<Course>,
}

#[derive(Serialize, Deserialize)]
struct Course {
    method: Method,
    /// From iteration 0, less the truth's own noise.
    errors: Vec<f64>,
    /// The last estimate, at the same sites as the truth.
    estimate: Vec<f64>,
}

impl Compare {
    fn methods(&self, pairs: u64) -> impl Iterator<Item = Iteration> {
        let affordable = Method::ALL.iter().filter(move |&&method| method != Method::Bp || pairs <= MOST_BP_PAIRS);
        affordable.map(|&method| Iteration { method, iterations: self.iterations, damping: self.damping })
    }

    async fn against(&self, sample: Sample<'_>, Truth { m, origin, .. }: Truth) -> Result<Comparison> {
        let thinned = |values: &[f64]| values.iter().step_by(sample.n().div_ceil(MOST_POINTS)).copied().collect();
        let error =
            |estimator: &Estimator| SquaredError::between(&estimator.magnetisations(), &m).mean - origin.noise();
        let mut courses = Vec::new();
        for iteration in self.methods(sample.model.profile().pairs()) {
            let mut estimator = Estimator::new(sample, iteration).await?;
            let mut errors = vec![error(&estimator)];
            for _ in 0..self.iterations {
                estimator.advance().await;
                errors.push(error(&estimator));
            }
            courses.push(Course { method: iteration.method, errors, estimate: thinned(&estimator.magnetisations()) });
        }
        Ok(Comparison { origin, has_no_field: sample.model.has_no_field(), truth: thinned(&m), courses })
    }
}

impl Task for Compare {
    type Outcome = Comparison;

    fn cost(&self) -> Cost {
        let size = self.model.size();
        self.methods(size.pairs).fold(size.cost(self.budget.work()), |cost, method| cost.then(size.cost(method.work())))
    }

    async fn run(&self, reporter: &Reporter) -> Result<Comparison> {
        let model = self.model.shared().await?;
        let sample = model.sample(Disorder::new(self.budget.seed, 0));
        let follow = async |route: &Route, from: f64, to: f64| {
            let truth = route.follow(sample, &|done| reporter.progress.set(from + (to - from) * done)).await?;
            self.against(sample, truth).await
        };
        let route = Route::choose(&model, self.budget).await;
        let mut done = 0.0;
        if let Route::MonteCarlo(budget) = route {
            // Short runs first, so that the picture sharpens as the reader watches.
            for sweeps in [budget.sweeps / 64, budget.sweeps / 8].into_iter().filter(|&sweeps| sweeps >= 16) {
                let next = done + sweeps as f64 / budget.sweeps as f64;
                reporter.publish(&follow(&Route::MonteCarlo(Budget { sweeps, ..budget }), done, next).await?, next);
                done = next;
            }
        }
        follow(&route, done, 1.0).await
    }
}

pub struct AmpVsTruth {
    settings: Settings,
    comparison: Ticket<Comparison>,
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
        let comparison = tasks.add(Compare { model: model.clone(), budget, iterations, damping });
        Ok(Self { comparison, verdict: Verdict::plan(tasks, model.clone()), settings })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let unit = |label: &str| Axis::linear(label).from(-1.05).to(1.05);
        let mut sites = Figure::new("Site by site", unit("true magnetisation $m_i$"), unit("its estimate"));
        let mut course = Figure::new("Error at each iteration", Axis::whole("iteration $l$"), Axis::log(ERROR_AXIS));
        let Some(Comparison { origin, has_no_field, truth, courses }) = outcomes.get(&self.comparison) else {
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
