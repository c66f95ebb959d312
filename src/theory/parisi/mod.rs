//! The free energy past the stability threshold, by Parisi's formula with k steps of replica symmetry breaking.
//! It is not in the paper, which names a general profile at all temperatures as open.
//!
//! From the bottom up: `walk` and `site` treat one site; `functional`, `descent` and `ladder` a few groups of sites;
//! `traits`, `grouping` and `breaking` any profile.

mod breaking;
mod descent;
mod functional;
mod grouping;
mod ladder;
mod site;
mod staircase;
mod stairs;
mod stencil;
mod traits;
mod walk;

use serde::{Deserialize, Serialize};

pub use functional::Reading;
pub use stairs::Stairs;

use super::claim::{Claim, Regime, Standing};
use super::fixed_point::FixedPoint;
use super::mean_field::MeanField;
use crate::error::{Error, Result, refuse, typed};
use crate::model::cost::{Cost, Size, Work};
use crate::model::limits::STRONGEST_FOR_PARISI;
use crate::model::signal::Signal;
use crate::model::{Model, ModelRecipe};
use crate::numeric::gaussian::log_cosh;
use crate::numeric::pace::Progress;
use breaking::Breaking;
use grouping::Grouping;

pub const MOST_STEPS: usize = 12;
/// A very wide band is first averaged over cells of sites, to this many half-widths from its ends.
const CELLS_PER_HALF_WIDTH: usize = 4096;
const CELLS_DEPTH: usize = 16;
/// That of Theorem 2's value.
const LEAST_ERROR: f64 = 1e-10;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Goal {
    Steps(usize),
    /// Of many steps.
    Limit,
    /// The limit and up to this many steps, roughly and quickly, as for a point of a curve.
    Sketch(usize),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parisi {
    /// That of the goal.
    pub reading: Reading,
    /// Of its free energy.
    pub error: f64,
    /// With 0, 1, 2, ... steps. It ends early where a further step would gain no more than rounding.
    pub ladder: Vec<Reading>,
    /// The same rungs, averaged over the sites.
    pub stairs: Vec<Stairs>,
    /// The last rung in each block, for a profile of a few blocks.
    pub blocks: Vec<Stairs>,
    pub claim: Claim,
    pub standing: Standing,
}

impl Parisi {
    pub fn last_stairs(&self) -> &Stairs {
        &self.stairs[self.stairs.len() - 1]
    }
}

impl Goal {
    pub fn cost(self, size: Size) -> Cost {
        let nanoseconds = if matches!(self, Self::Sketch(_)) { 1e7 } else { 1e8 };
        size.cost(Work::Solve { points: 3 }).then(Cost::of_nanoseconds(nanoseconds))
    }
}

/// Refuses what can be refused before the model is built. Whether its fields differ is not known until then.
pub fn check_recipe(model: &ModelRecipe) -> Result<()> {
    check_signal(model.signal)?;
    if model.profile.is_given() { Err(fixed_couplings()) } else { model.check_solvable() }
}

fn check_signal(signal: Signal) -> Result<()> {
    for (name, value) in [("mean", signal.mean), ("hint", signal.hint)] {
        if value > 0.0 {
            refuse!(name, "is {}, and Parisi's formula is solved only without one; leave it at 0", typed(value));
        }
    }
    Ok(())
}

fn fixed_couplings() -> Error {
    Error::new("couplings", "are fixed, and Parisi's formula is for random ones; give a profile of variances")
}

/// Refuses a model of which the formula does not speak, and gives the field of any other.
fn check(model: &Model) -> Result<f64> {
    if model.profile().is_given() {
        return Err(fixed_couplings());
    }
    check_signal(model.signal())?;
    let Some(h) = model.fields().even() else {
        refuse!("fields", "differ from site to site, and Parisi's formula is solved for one field; give h alone");
    };
    Ok(h)
}

/// (1/n) log E Z in the field h, as K grows. By Jensen's inequality it lies above the free energy.
pub fn annealed(model: &Model, h: f64) -> Reading {
    let classes = model.profile().classes(1);
    let of_couplings = model.t() * classes.mean(|a| classes.row_sums[a]) / 4.0;
    let of_free_spins = std::f64::consts::LN_2 + log_cosh(h);
    Reading { free_energy: of_free_spins + of_couplings, entropy: of_free_spins - h * libm::tanh(h) - of_couplings }
}

/// The free energy and the entropy by Parisi's formula. Below the stability threshold they are Theorem 2's.
///
/// ```
/// use glasslab::theory::parisi::{Goal, parisi};
/// use glasslab::{Model, Profile, finish};
///
/// // In the cold, one step of replica symmetry breaking lowers Theorem 2's value.
/// let model = Model::new(Profile::sk(1000)?, 4.0, 0.0)?;
/// let found = finish(parisi(&model, Goal::Steps(1), &|_progress| ()))?;
/// assert!(found.reading.free_energy < found.ladder[0].free_energy - 0.002);
/// # Ok::<(), glasslab::Error>(())
/// ```
pub async fn parisi(model: &Model, goal: Goal, progress: Progress<'_>) -> Result<Parisi> {
    let h = check(model)?;
    let mut point = FixedPoint::find(model).await?;
    let free_energy = point.free_energy().await;
    let symmetric = Reading { free_energy, entropy: free_energy + point.energy().await };
    let claim = Claim::at(model, &mut point).await;
    let overlaps = point.by_class(|means| means.g).await;
    let flat = |overlap: f64| Stairs { x: Vec::new(), overlaps: vec![overlap] };
    let has_few_blocks = model.profile().blocks_variances().is_some() && (2..=8).contains(&overlaps.len());
    let mut answer = Parisi {
        reading: symmetric,
        error: LEAST_ERROR,
        ladder: vec![symmetric],
        stairs: vec![flat(point.sites.classes.mean(|a| overlaps[a]))],
        blocks: if has_few_blocks { overlaps.iter().copied().map(flat).collect() } else { Vec::new() },
        claim,
        standing: Standing::of(model, &claim),
    };
    if claim.regime != Regime::Unstable || goal == Goal::Steps(0) {
        return Ok(answer);
    }
    let t = model.t();
    let strength = t * model.profile().assumptions().row_sum;
    if strength > STRONGEST_FOR_PARISI {
        refuse!(
            "t",
            "times the largest row sum is {strength:.0}, and Parisi's formula is solved up to {STRONGEST_FOR_PARISI}; \
             lower t, or scale the variances down"
        );
    }
    progress(0.1);
    let cells = model.profile().structure().and_then(|band| band.cells(CELLS_DEPTH, CELLS_PER_HALF_WIDTH));
    let cell_error = if cells.is_some() { 0.5 / CELLS_PER_HALF_WIDTH as f64 } else { 0.0 };
    if let Some((classes, _)) = cells {
        point = FixedPoint::on(MeanField { classes, t, fields: point.sites.fields.clone() }).await?;
    }
    let traits = traits::traits(&mut point).await;
    let mut grouping = Grouping::new(&mut point.sites.classes, t, traits);
    let Some(breaking) = Breaking::find(&mut grouping, h, goal, answer.blocks.len(), progress).await? else {
        refuse!("t", "is {t}, where Parisi's equations did not converge; change t or h slightly");
    };
    let (change, error) = breaking.change_at(goal);
    answer.reading = symmetric.plus(1.0, change);
    answer.error += error + cell_error * change.free_energy.abs();
    for k in 1..=breaking.steps() {
        answer.ladder.push(symmetric.plus(1.0, breaking.change(k)));
        answer.stairs.push(breaking.stairs(k));
        answer.blocks = breaking.stairs_of_blocks(k);
    }
    Ok(answer)
}
