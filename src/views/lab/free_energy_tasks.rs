//! The work behind the view `free-energy`.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::model::cost::{Cost, Work};
use crate::model::{Disorder, Model, ModelRecipe};
use crate::numeric::statistics::Estimate;
use crate::tasks::{Reporter, Task};
use crate::theory::claim::{Claim, Standing};
use crate::theory::fixed_point::FixedPoint;
use crate::theory::stability::{TOLERANCE, threshold};
use crate::truth::monte_carlo::Budget;
use crate::truth::{Origin, Route};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Point {
    pub t: f64,
    pub free_energy: f64,
    /// Corollary 3's value, or NaN with a signal or with fields that differ.
    pub corollary: f64,
}

impl Point {
    async fn of(model: &Model, fixed_point: &FixedPoint<'_>) -> Result<Self> {
        let corollary = match model.fields().even().filter(|_| !model.signal().is_felt()) {
            Some(h) => FixedPoint::doubly_stochastic(model.t(), h).await?.free_energy().await,
            None => f64::NAN,
        };
        Ok(Self { t: model.t(), free_energy: fixed_point.free_energy().await, corollary })
    }
}

/// The model at its own t.
#[derive(Serialize)]
pub struct Here(pub ModelRecipe);

#[derive(Serialize, Deserialize)]
pub struct Solved {
    pub point: Point,
    pub stability: f64,
    pub claim: Claim,
    /// Of Parisi's formula.
    pub standing: Standing,
}

impl Task for Here {
    type Outcome = Solved;

    fn cost(&self) -> Cost {
        self.0.size().cost(Work::Solve { points: 1 })
    }

    async fn run(&self, _: &Reporter) -> Result<Solved> {
        let model = self.0.shared().await?;
        let mut fixed_point = FixedPoint::find(&model).await?;
        let point = Point::of(&model, &fixed_point).await?;
        let stability = fixed_point.stability(model.profile(), TOLERANCE).await;
        let claim = Claim { has_rivals: fixed_point.has_rivals, ..Claim::knowing(&model, stability) };
        Ok(Solved { point, stability, claim, standing: Standing::at_any_t(&model) })
    }
}

/// The model at other values of t.
#[derive(Serialize)]
pub struct Along {
    pub model: ModelRecipe,
    pub couplings: Vec<f64>,
}

impl Task for Along {
    type Outcome = Vec<Point>;

    fn cost(&self) -> Cost {
        self.model.size().cost(Work::Solve { points: self.couplings.len() })
    }

    async fn run(&self, reporter: &Reporter) -> Result<Vec<Point>> {
        let model = self.model.shared().await?;
        let mut points = Vec::new();
        for &t in &self.couplings {
            let model = model.at(t)?;
            points.push(Point::of(&model, &FixedPoint::find(&model).await?).await?);
            reporter.progress.set(points.len() as f64 / self.couplings.len() as f64);
        }
        Ok(points)
    }
}

/// Where the stability number reaches 1, which is infinite if that is past `end`.
#[derive(Serialize)]
pub struct Threshold {
    pub model: ModelRecipe,
    pub end: f64,
}

impl Task for Threshold {
    type Outcome = f64;

    fn cost(&self) -> Cost {
        self.model.size().cost(Work::Solve { points: 8 })
    }

    async fn run(&self, _: &Reporter) -> Result<f64> {
        Ok(threshold(&self.model.shared().await?, self.end).await?.unwrap_or(f64::INFINITY))
    }
}

/// For given couplings, whose own free energy the formula does not give.
#[derive(Serialize)]
pub struct OwnFreeEnergy {
    pub model: ModelRecipe,
    pub budget: Budget,
}

#[derive(Serialize, Deserialize)]
pub struct LogZPerSite {
    pub estimate: Estimate,
    pub origin: Origin,
}

impl Task for OwnFreeEnergy {
    type Outcome = LogZPerSite;

    fn cost(&self) -> Cost {
        self.model.size().cost(self.budget.work())
    }

    async fn run(&self, reporter: &Reporter) -> Result<LogZPerSite> {
        let model = self.model.shared().await?;
        let sample = model.sample(Disorder::new(self.budget.seed, 0));
        let truth =
            Route::choose(&model, self.budget).await.follow(sample, &|done| reporter.progress.set(done)).await?;
        Ok(LogZPerSite { estimate: truth.log_z.times(1.0 / model.n() as f64), origin: truth.origin })
    }
}
