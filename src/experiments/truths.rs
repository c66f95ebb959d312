//! The truth of one sample after another: exact where that is cheap, and by Monte Carlo elsewhere.

use super::average::own_seed;
use crate::Result;
use crate::model::cost::Cost;
use crate::model::profile::Recipe;
use crate::model::{Model, ModelRecipe, Sample};
use crate::record::words;
use crate::truth::exact::expected_cost;
use crate::truth::monte_carlo::Budget;
use crate::truth::{Origin, Route, Truth};

/// The usual length of a chain. Its noise in m is then a hundredth of AMP's squared error at K = 16.
pub const SWEEPS: usize = 1000;
const CHAINS: usize = 16;
/// An average needs many samples, so it waits less long for each exact one than a reader does for a single one.
const PATIENCE_SECONDS: f64 = 0.25;
/// Up to here any profile can be enumerated in that time.
const MOST_SITES_OF_ANY_SHAPE: usize = 28;

words! {
    /// How a number was found, from the surest way to the least sure. An average is as sure as its worst sample.
    #[derive(Eq, PartialOrd, Ord)]
    pub enum Basis {
        Formula = "formula",
        Exact = "exact",
        MonteCarlo = "monte-carlo" as "Monte Carlo",
        /// The lowest energy that a search found, which the true one may lie below.
        Searched = "searched",
        Unmixed = "unmixed" as "not mixed",
    }
}

impl From<Origin> for Basis {
    fn from(origin: Origin) -> Self {
        match origin {
            Origin::Exact => Self::Exact,
            Origin::MonteCarlo { mixed: true, .. } => Self::MonteCarlo,
            Origin::MonteCarlo { mixed: false, .. } => Self::Unmixed,
        }
    }
}

impl Basis {
    pub fn of_ground_state(is_exact: bool) -> Self {
        if is_exact { Self::Exact } else { Self::Searched }
    }
}

fn budget(sweeps: usize) -> Budget {
    Budget { seed: 0, chains: CHAINS, sweeps }
}

pub async fn choose_route(model: &Model, sweeps: usize) -> Route {
    Route::choose_within(model, budget(sweeps), PATIENCE_SECONDS).await
}

/// Each sample's chains get random numbers of their own, so that their noise averages out too.
pub async fn truth_of(sample: Sample<'_>, route: &Route) -> Result<Truth> {
    match *route {
        Route::Exact(_) => route.follow(sample, &|_| ()).await,
        Route::MonteCarlo(budget) => {
            Route::MonteCarlo(Budget { seed: own_seed(sample.disorder), ..budget }).follow(sample, &|_| ()).await
        }
    }
}

/// The cost of one exact solve, if the recipe alone shows that [`choose_route`] will take that way.
pub fn exact_cost(model: &ModelRecipe, sweeps: usize) -> Option<Cost> {
    let cost = expected_cost(&model.profile);
    let has_known_width = matches!(
        model.profile,
        Recipe::Band { .. } | Recipe::BipartiteBand { .. } | Recipe::Sk { .. } | Recipe::Blocks { .. }
    );
    let is_known = (has_known_width && cost.seconds > 0.0) || model.n() <= MOST_SITES_OF_ANY_SHAPE;
    (is_known && cost.seconds <= PATIENCE_SECONDS.max(sampling_cost(model, sweeps).seconds)).then_some(cost)
}

fn sampling_cost(model: &ModelRecipe, sweeps: usize) -> Cost {
    model.size().cost(budget(sweeps).work())
}

/// Of one sample's truth.
pub fn truth_cost(model: &ModelRecipe, sweeps: usize) -> Cost {
    // Where rows sum to about 1, chains start to need a ladder of temperatures here.
    let runs = if model.t > 1.0 { 6 } else { 1 };
    exact_cost(model, sweeps).unwrap_or_else(|| sampling_cost(model, sweeps).times(runs))
}
