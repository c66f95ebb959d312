//! The state of lowest energy: exactly where that is cheap, and otherwise by a seeded search.
//!
//! The search runs on islands that share nothing, so that workers can take one each, and ends by crossing their best states.

mod instance;
mod island;

use serde::{Deserialize, Serialize};

pub use instance::{Instance, State};

use super::exact::Plan;
use crate::Result;
use crate::model::Sample;
use crate::model::cost::{Cost, Size};
use crate::numeric::pace::Progress;
use crate::numeric::random::{Key, Purpose};
use island::{Island, sweep_cost};

/// Rough nanoseconds for a search of effort 1, and the most that it gives to an exact answer in its place.
const USUAL_WORK: f64 = 1e9;
const EXACT_WORK: f64 = 5e8;
/// A large model still gets this many sweeps.
const FEWEST_SWEEPS: f64 = 800.0;
/// The share of the work that goes to crossing the islands' states.
const LAST_SHARE: f64 = 0.05;

#[derive(Clone, Copy, Serialize)]
pub struct Search {
    /// Names the random numbers.
    pub seed: u32,
    /// The work is proportional to it.
    pub effort: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Ground {
    pub state: State,
    /// Whether no state is lower. Otherwise this is only the lowest that was found.
    pub is_exact: bool,
}

/// Hears each state that ends a step of the search, with the share of the work that is done.
pub type Listener<'a> = &'a dyn Fn(f64, &State);

impl Search {
    /// In all, each on eight chains. A small model needs few.
    fn sweeps(self, n: usize, pairs: u64) -> f64 {
        let enough = FEWEST_SWEEPS + 2.0 * n as f64 * n as f64;
        self.effort * (USUAL_WORK / sweep_cost(n, pairs)).clamp(FEWEST_SWEEPS, enough)
    }

    /// Rough nanoseconds.
    fn work(self, n: usize, pairs: u64) -> f64 {
        self.sweeps(n, pairs) * sweep_cost(n, pairs)
    }

    pub fn cost(self, Size { n, pairs, .. }: Size) -> Cost {
        let nanoseconds = self.work(n, pairs) + 300.0 * sweep_cost(n, pairs);
        Cost { seconds: 1e-9 * nanoseconds, bytes: 60.0 * pairs as f64 + 300.0 * n as f64 }
    }

    /// Enough for many workers, but none so short that it anneals badly. An even number shares out better.
    pub fn islands(self, size: Size) -> usize {
        let sweeps = self.sweeps(size.n, size.pairs);
        (sweeps / 2000.0).clamp(2.0, 8.0).max(sweeps / 50_000.0).min(32.0) as usize / 2 * 2
    }

    /// A ground state, if one is cheap to prove.
    pub async fn exactly(self, sample: Sample<'_>, progress: Progress<'_>) -> Result<Option<State>> {
        let profile = sample.model.profile();
        let allowed = self.work(profile.n(), profile.pairs()).max(self.effort * EXACT_WORK);
        let Some(plan) = Plan::within(profile, allowed).await else { return Ok(None) };
        let instance = Instance::of(sample).await?;
        Ok(Some(instance.upright(instance.solve(&plan, progress).await)))
    }

    fn island(self, number: usize) -> Island {
        Island::new(Key::new(self.seed, Purpose::Search, number as u32, 0).draws())
    }

    /// The best state of one of `islands` islands.
    pub async fn explore(
        self,
        instance: &Instance,
        number: usize,
        islands: usize,
        listener: Listener<'_>,
    ) -> Result<State> {
        let work = self.work(instance.n(), instance.pairs()) * (1.0 - LAST_SHARE) / islands as f64;
        self.island(number + 1).explore(instance, work, listener).await
    }

    /// A state at least as low as those of all the islands, which no single turn of a spin improves.
    pub async fn cross(self, instance: &Instance, states: Vec<State>) -> Result<State> {
        let work = self.work(instance.n(), instance.pairs()) * LAST_SHARE;
        let crossed = self.island(0).cross(instance, states, work).await?;
        Ok(instance.upright(instance.descend(crossed).await))
    }

    /// All of it, on one thread.
    ///
    /// ```
    /// use glasslab::truth::ground::Search;
    /// use glasslab::{Disorder, Matrix, Model, Profile, finish};
    ///
    /// // All three bonds of this triangle want opposite spins, and only two can be satisfied.
    /// let bonds = Matrix::from_entries(3, [(0, 1, -1.0), (0, 2, -1.0), (1, 2, -1.0)]);
    /// let model = Model::new(finish(Profile::given(bonds))?, 1.0, 0.0)?;
    /// let search = Search { seed: 1, effort: 1.0 };
    /// let ground = finish(search.run(model.sample(Disorder::new(1, 0)), &|_progress, _state| ()))?;
    /// assert!(ground.is_exact);
    /// assert_eq!(ground.state.energy, -1.0);
    /// # Ok::<(), glasslab::Error>(())
    /// ```
    pub async fn run(self, sample: Sample<'_>, listener: Listener<'_>) -> Result<Ground> {
        if let Some(state) = self.exactly(sample, &|_| ()).await? {
            return Ok(Ground { state, is_exact: true });
        }
        let instance = Instance::of(sample).await?;
        let islands = self.islands(sample.model.profile().size());
        let mut states = Vec::new();
        for number in 0..islands {
            let share = |done: f64| (1.0 - LAST_SHARE) * (number as f64 + done) / islands as f64;
            states.push(self.explore(&instance, number, islands, &|done, state| listener(share(done), state)).await?);
        }
        Ok(Ground { state: self.cross(&instance, states).await?, is_exact: false })
    }
}
