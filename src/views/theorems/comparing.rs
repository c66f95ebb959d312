//! The work behind `amp-vs-truth`: every method against the truth of one sample.
//!
//! In the proven regime plain chains are enough, so two workers can take half of them each. Elsewhere the choice to
//! temper needs all the chains, and one worker runs them.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::algorithms::estimator::{Estimator, Iteration, Method};
use crate::experiments::amp_error::SquaredError;
use crate::model::cost::Cost;
use crate::model::{Disorder, ModelRecipe, Sample};
use crate::record::Word;
use crate::tasks::{Outcomes, Reporter, Task, Tasks, Ticket};
use crate::theory::claim::Claim;
use crate::truth::monte_carlo::{Budget, Findings, Round, Sampled};
use crate::truth::{Origin, Route, Truth};

const MOST_POINTS: usize = 1000;
/// Belief propagation is left out above this many couplings, where it would take longer than the truth.
const MOST_BP_PAIRS: u64 = 1 << 21;
const LEAST_SECONDS_TO_HALVE: f64 = 0.2;
/// Shorter chains can disagree by chance, and then call for tempering.
const LEAST_SWEEPS_TO_HALVE: usize = 1000;
/// The halves are joined on the page's own thread.
const MOST_SITES_TO_HALVE: usize = 20_000;

#[derive(Clone, Serialize)]
pub struct Compare {
    pub model: ModelRecipe,
    pub budget: Budget,
    pub iterations: usize,
    pub damping: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Comparison {
    pub origin: Origin,
    pub has_no_field: bool,
    /// At evenly spaced sites.
    pub truth: Vec<f64>,
    pub courses: Vec<Course>,
}

#[derive(Serialize, Deserialize)]
pub struct Course {
    pub method: Method,
    /// From iteration 0, less the truth's own noise.
    pub errors: Vec<f64>,
    /// The last estimate, at the same sites as the truth.
    pub estimate: Vec<f64>,
}

fn thinned(values: &[f64]) -> Vec<f64> {
    values.iter().step_by(values.len().div_ceil(MOST_POINTS)).copied().collect()
}

impl Compare {
    pub fn plan(self, tasks: &mut Tasks) -> Comparing {
        let may_halve = self.model.size().cost(self.budget.work()).seconds >= LEAST_SECONDS_TO_HALVE
            && self.budget.sweeps >= LEAST_SWEEPS_TO_HALVE
            && self.model.n() <= MOST_SITES_TO_HALVE;
        let parts = if may_halve { 2 } else { 1 };
        let tickets = (0..parts).map(|number| tasks.add(Part { job: self.clone(), number, parts })).collect();
        Comparing { tickets, budget: self.budget }
    }

    fn methods(&self, pairs: u64) -> impl Iterator<Item = Iteration> {
        let affordable = Method::ALL.iter().filter(move |&&method| method != Method::Bp || pairs <= MOST_BP_PAIRS);
        affordable.map(|&method| Iteration { method, iterations: self.iterations, damping: self.damping })
    }

    async fn against(&self, sample: Sample<'_>, m: &[f64], origin: Origin) -> Result<Comparison> {
        let error = |estimator: &Estimator| SquaredError::between(&estimator.magnetisations(), m).mean - origin.noise();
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
        Ok(Comparison { origin, has_no_field: sample.model.has_no_field(), truth: thinned(m), courses })
    }
}

/// If the chains cannot be halved after all, the first part does everything.
#[derive(Serialize)]
struct Part {
    job: Compare,
    number: usize,
    parts: usize,
}

#[derive(Default, Serialize, Deserialize)]
struct Done {
    /// From all the chains, if perhaps from short ones.
    whole: Option<Comparison>,
    half: Option<Half>,
}

#[derive(Serialize, Deserialize)]
struct Half {
    findings: Findings,
    m: Vec<f64>,
    /// Against `m`, as if that were exact.
    comparison: Comparison,
}

impl Task for Part {
    type Outcome = Done;

    fn cost(&self) -> Cost {
        let size = self.job.model.size();
        let chains = size.cost(self.job.budget.work());
        let share = Cost { seconds: chains.seconds / self.parts as f64, ..chains };
        self.job.methods(size.pairs).fold(share, |cost, method| cost.then(size.cost(method.work())))
    }

    async fn run(&self, reporter: &Reporter) -> Result<Done> {
        let budget = self.job.budget;
        let model = self.job.model.shared().await?;
        let sample = model.sample(Disorder::new(budget.seed, 0));
        let is_proven = Claim::at_a_glance(&model).is_some_and(|claim| claim.is_proven());
        let route = Route::choose(&model, budget).await;
        let is_sampled = matches!(route, Route::MonteCarlo(_));
        let is_halved = self.parts == 2 && is_sampled && is_proven;
        let mut done = Done::default();
        if self.number > 0 && !is_halved {
            return Ok(done);
        }

        // Short runs come first, so that the picture sharpens as the reader watches.
        let drafts: &[usize] = match (is_sampled && self.number == 0, is_halved) {
            (false, _) => &[],
            (true, true) => &[64],
            (true, false) => &[64, 8],
        };
        let follow = async |route: &Route, from: f64, to: f64| {
            let truth = route.follow(sample, &|done| reporter.progress.set(from + (to - from) * done)).await?;
            self.job.against(sample, &truth.m, truth.origin).await.map(Some)
        };
        let mut fraction = 0.0;
        for sweeps in drafts.iter().map(|divisor| budget.sweeps / divisor).filter(|&sweeps| sweeps >= 16) {
            let next = fraction + sweeps as f64 / budget.sweeps as f64;
            done.whole = follow(&Route::MonteCarlo(Budget { sweeps, ..budget }), fraction, next).await?;
            reporter.publish(&done, next);
            fraction = next;
        }
        if !is_halved {
            return Ok(Done { whole: follow(&route, fraction, 1.0).await?, half: None });
        }

        let progress = |share: f64| reporter.progress.set(fraction + (1.0 - fraction) * share);
        let round = Round::first(budget, false);
        let each = round.shares() / 2;
        let findings = round.run(sample, self.number * each..(self.number + 1) * each, &progress).await?;
        let m = Sampled::new(findings.clone(), Findings::default()).m;
        let comparison = self.job.against(sample, &m, Origin::Exact).await?;
        Ok(Done { half: Some(Half { findings, m, comparison }), ..done })
    }
}

pub struct Comparing {
    tickets: Vec<Ticket<Done>>,
    budget: Budget,
}

impl Comparing {
    /// The best comparison so far.
    pub fn get(&self, outcomes: Outcomes) -> Option<Comparison> {
        let Done { whole, half } = outcomes.get(&self.tickets[0])?;
        let other = self.tickets.get(1).and_then(|ticket| outcomes.get(ticket)?.half);
        half.zip(other).map(|(first, second)| self.join(first, second)).or(whole)
    }

    fn join(&self, first: Half, second: Half) -> Comparison {
        let findings = Findings::join([first.findings, second.findings].into_iter());
        // Chains that call for tempering have not had it, and so do not count as mixed.
        let is_enough = Round::first(self.budget, false).next(&findings).is_none();
        let sampled = Sampled::new(findings, Findings::default());
        let Truth { m, origin, .. } =
            Truth::sampled(Sampled { mixed: sampled.mixed && is_enough, ..sampled }, self.budget.sweeps);
        // The squared distance from the middle of two points follows from those to each, and that between them.
        let excess = SquaredError::between(&first.m, &second.m).mean / 4.0 + origin.noise();
        let mut joined = Comparison { origin, truth: thinned(&m), ..first.comparison };
        for (own, other) in joined.courses.iter_mut().zip(second.comparison.courses) {
            own.errors.iter_mut().zip(other.errors).for_each(|(own, other)| *own = own.midpoint(other) - excess);
        }
        joined
    }
}
