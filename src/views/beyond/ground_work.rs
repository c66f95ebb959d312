//! The work behind `ground-state`: the search as it runs, the graph to draw it on, and other sizes of the model.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};

use crate::calls::ground_state::cut_values;
use crate::experiments::average::{Experiment, own_seed};
use crate::figure::Placement;
use crate::figure::spins::MOST_SPINS;
use crate::model::cost::{Cost, Work};
use crate::model::neighbours::Neighbours;
use crate::model::{Disorder, ModelRecipe};
use crate::tasks::{Reporter, Task};
use crate::truth::ground::{Ground, Search, State};
use crate::{Matrix, Result};

/// Of a graph with more sites than can be drawn, or more bonds than this, only a neighbourhood is shown.
const MOST_BONDS: usize = 50_000;
const NEIGHBOURHOOD: usize = 1024;

#[derive(Serialize)]
pub struct Searching {
    pub model: ModelRecipe,
    pub search: Search,
}

#[derive(Serialize, Deserialize)]
pub struct Course {
    pub best: Ground,
    pub cut: f64,
    /// The share of the work at which each round ended, and its energy.
    pub rounds: Vec<(f64, f64)>,
}

impl Task for Searching {
    type Outcome = Course;

    fn cost(&self) -> Cost {
        self.search.cost(self.model.size())
    }

    async fn run(&self, reporter: &Reporter) -> Result<Course> {
        let model = self.model.shared().await?;
        let sample = model.sample(Disorder::new(self.search.seed, 0));
        let values = cut_values(&self.model, sample).await?;
        let nothing_yet = Ground { state: State { spins: Vec::new(), energy: f64::MAX }, is_exact: false };
        let course = RefCell::new(Course { best: nothing_yet, cut: 0.0, rounds: Vec::new() });
        let listener = |done: f64, state: &State| {
            let mut course = course.borrow_mut();
            course.rounds.push((done, state.energy));
            if state.energy < course.best.state.energy {
                course.cut = state.cut(&values);
                course.best.state = state.clone();
            }
            reporter.publish(&*course, done);
        };
        let best = self.search.run(sample, &listener).await?;
        let mut rounds = course.into_inner().rounds;
        rounds.extend((!best.is_exact).then_some((1.0, best.state.energy)));
        Ok(Course { cut: best.state.cut(&values), best, rounds })
    }
}

#[derive(Serialize)]
pub struct Drawing {
    pub model: ModelRecipe,
    pub seed: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Drawn {
    /// The sites in sight. The bonds and the placement number them from 0.
    pub sites: Vec<u32>,
    pub bonds: Matrix,
    pub placement: Placement,
}

impl Task for Drawing {
    type Outcome = Drawn;

    fn cost(&self) -> Cost {
        self.model.size().cost(Work::List).times(2)
    }

    async fn run(&self, _: &Reporter) -> Result<Drawn> {
        let model = self.model.shared().await?;
        let sample = model.sample(Disorder::new(self.seed, 0));
        let n = model.n();
        let (sites, bonds) = match n <= MOST_SPINS && model.profile().pairs() <= MOST_BONDS as u64 {
            true => ((0..n as u32).collect(), sample.matrix().await?),
            false => neighbourhood(&Neighbours::of_sample(sample).await?),
        };
        Ok(Drawn { placement: Placement::of(&bonds).await, sites, bonds })
    }
}

/// The sites nearest to the best connected one, and the bonds between them.
fn neighbourhood(graph: &Neighbours) -> (Vec<u32>, Matrix) {
    let centre = (0..graph.n()).rev().max_by_key(|&site| graph.row(site).len()).unwrap_or_default();
    let mut numbers = vec![usize::MAX; graph.n()];
    let mut sites = Vec::new();
    let mut bonds = Matrix::default();
    let mut waiting = std::collections::VecDeque::from([centre]);
    while let Some(site) =
        waiting.pop_front().filter(|_| sites.len() < NEIGHBOURHOOD && bonds.values.len() < MOST_BONDS)
    {
        if numbers[site] == usize::MAX {
            numbers[site] = sites.len();
            for (other, coupling) in graph.around(site).filter(|link| link.1 != 0.0) {
                match numbers[other] {
                    usize::MAX => waiting.push_back(other),
                    number => bonds.push(number, sites.len(), coupling),
                }
            }
            sites.push(site as u32);
        }
    }
    bonds.n = sites.len();
    (sites, bonds)
}

#[derive(Serialize)]
pub struct GroundEnergy {
    pub model: ModelRecipe,
    pub effort: f64,
}

impl Experiment for GroundEnergy {
    /// The energy per site, and whether it is exact.
    type Row = (f64, bool);

    fn cost(&self) -> Cost {
        Search { seed: 0, effort: self.effort }.cost(self.model.size())
    }

    async fn rows(&self, draws: &[Disorder]) -> Result<Vec<Self::Row>> {
        let model = self.model.shared().await?;
        let mut rows = Vec::new();
        for &disorder in draws {
            let search = Search { seed: own_seed(disorder), effort: self.effort };
            let Ground { state, is_exact } = search.run(model.sample(disorder), &|_, _| ()).await?;
            rows.push((state.energy / model.n() as f64, is_exact));
        }
        Ok(rows)
    }
}
