//! AMP and its rivals behind one interface.

use super::amp::Amp;
use super::belief_propagation::BeliefPropagation;
use super::recursion::Onsager;
use super::settling::{Settling, Status};
use crate::Result;
use crate::model::Model;
use crate::model::couplings::Disorder;
use crate::numeric::kernels::padded;
use crate::numeric::means::MeanTable;
use crate::numeric::pace::Progress;
use crate::numeric::sums::sum;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// Theorem 5.
    Amp,
    /// No Onsager term.
    Naive,
    /// The Onsager term from the squares of this W.
    Tap,
    /// Belief propagation.
    Bp,
}

impl Method {
    pub const ALL: [Self; 4] = [Self::Amp, Self::Naive, Self::Tap, Self::Bp];
}

#[derive(Clone, Copy, Debug)]
pub struct Iteration {
    pub method: Method,
    pub iterations: usize,
    /// The share of the old value that each update keeps, below 1. It leaves the fixed points alone,
    /// but state evolution describes only a damping of 0.
    pub damping: f64,
}

impl Iteration {
    pub fn of(method: Method, iterations: usize) -> Self {
        Self { method, iterations, damping: 0.0 }
    }
}

/// The end of a run.
#[derive(Clone, Debug)]
pub struct Run {
    /// Tanh(x^iterations).
    pub m: Vec<f64>,
    pub status: Status,
    /// `steps[l]` is the mean of (x^(l+1) - x^l)^2.
    pub steps: Vec<f64>,
}

/// Sees Tanh(x^l) after each step.
pub type Watch<'a> = Option<&'a mut dyn FnMut(&[f64])>;

/// Runs exactly `iteration.iterations` steps.
pub async fn amp(model: &Model, disorder: Disorder, iteration: Iteration, progress: Progress<'_>) -> Result<Run> {
    estimate(model, &MeanTable::new(model.h()), disorder, iteration, progress, None).await
}

/// [`amp`], with a `table` for the model's h that many runs may share.
pub async fn estimate(
    model: &Model,
    table: &MeanTable,
    disorder: Disorder,
    iteration: Iteration,
    progress: Progress<'_>,
    mut watch: Watch<'_>,
) -> Result<Run> {
    let Iteration { method, iterations, damping } = iteration;
    let onsager = match method {
        Method::Amp => Onsager::Expected,
        Method::Naive => Onsager::Off,
        Method::Tap => Onsager::Sampled,
        Method::Bp => return propagate(model, disorder, iteration, progress, watch).await,
    };
    let mut amp = Amp::new(model, table, disorder, iterations).await?.with(onsager, damping)?;
    let m = |amp: &Amp| amp.magnetisations().iter().map(|&m| f64::from(m)).collect::<Vec<f64>>();
    for done in 1..=iterations {
        amp.advance().await;
        watch.iter_mut().for_each(|watch| watch(&m(&amp)));
        progress(done as f64 / iterations as f64);
    }
    Ok(Run { m: m(&amp), status: amp.settling.status(), steps: amp.steps })
}

async fn propagate(
    model: &Model,
    disorder: Disorder,
    iteration: Iteration,
    progress: Progress<'_>,
    mut watch: Watch<'_>,
) -> Result<Run> {
    let (n, mut beliefs) = (model.n(), BeliefPropagation::new(model, disorder, iteration.damping).await?);
    let (mut settling, mut recent) = (Settling::new(n, iteration.iterations), [(); 3].map(|()| vec![0.0; padded(n)]));
    settling.damping = iteration.damping as f32;
    let (mut steps, m) = (Vec::new(), |x: &[f64]| x.iter().map(|x| libm::tanh(x + model.h())).collect::<Vec<f64>>());
    for done in 1..=iteration.iterations {
        let (before, x) = (beliefs.advance().await, &beliefs.fields);
        steps.push(sum(n, |i| (x[i] - before[i]) * (x[i] - before[i])) / n as f64);
        recent.rotate_right(1);
        recent[0].iter_mut().zip(x).for_each(|(rounded, &x)| *rounded = x as f32);
        settling.record(done, &recent);
        watch.iter_mut().for_each(|watch| watch(&m(x)));
        progress(done as f64 / iteration.iterations as f64);
    }
    Ok(Run { m: m(&beliefs.fields), status: settling.status(), steps })
}
