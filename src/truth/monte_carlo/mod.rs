//! Magnetisations and log Z by Markov chains, with errors from independent chains and a verdict on mixing.
//!
//! Each connected component is a problem of its own, and is judged alone: an easy part must not vouch for a hard one.

mod annealing;
mod clusters;
mod component;
pub(super) mod heat_bath;
mod tally;
mod tempering;

use std::f64::consts::LN_2;

use serde::Serialize;

use crate::Result;
use crate::model::cost::Work;
use crate::model::neighbours::Neighbours;
use crate::model::{Disorder, Model};
use crate::numeric::gaussian::log_cosh;
use crate::numeric::kernels::LANES;
use crate::numeric::pace::Progress;
use crate::numeric::random::{Key, Purpose};
use annealing::LogZ;
use heat_bath::HeatBath;

/// The error of tanh in f32, which no number of sweeps removes.
const ROUNDING: f64 = 1e-7;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Budget {
    /// Names the chains' random numbers.
    pub seed: u32,
    /// Rounded up to a multiple of 16, which cost no more than one and give sounder errors.
    pub chains: usize,
    /// For each chain and temperature, warm-up included. Fewer than 5 count as 5.
    pub sweeps: usize,
}

impl Budget {
    pub fn work(self) -> Work {
        Work::MonteCarlo { chains: self.chains.next_multiple_of(LANES), sweeps: self.sweeps }
    }
}

#[derive(Clone, Debug)]
pub struct Sampled {
    pub m: Vec<f64>,
    /// The standard error of each m. It can be trusted only if `mixed`.
    pub m_error: Vec<f64>,
    pub mixed: bool,
    pub log_z: f64,
    pub log_z_error: f64,
    /// 1 for plain chains; otherwise the longest ladder of any component.
    pub temperatures: usize,
}

/// One sample's Gibbs measure.
pub async fn monte_carlo(model: &Model, disorder: Disorder, budget: Budget, progress: Progress<'_>) -> Result<Sampled> {
    let n = model.n();
    let graph = Neighbours::of_sample(model.sample(disorder)).await?;
    let components = graph.components().await;
    let mut graph = Some(graph);
    let mut whole = Sampled {
        m: vec![0.0; n],
        m_error: vec![ROUNDING; n],
        mixed: true,
        log_z: 0.0,
        log_z_error: 0.0,
        temperatures: 1,
    };
    let mut log_z = LogZ::default();
    let mut done = 0;
    for sites in components {
        let fields: Vec<f64> = sites.iter().map(|&site| model.fields().at(site as usize)).collect();
        if let [h] = fields[..] {
            whole.m[sites[0] as usize] = libm::tanh(h);
            log_z.value += LN_2 + log_cosh(h);
        } else {
            // A connected model needs no copy of its graph.
            let own = if sites.len() == n { graph.take() } else { graph.as_ref().map(|graph| graph.within(&sites)) };
            let bath = HeatBath::new(own.expect("only the sole component takes the graph"), &fields).await;
            let draws = Key::new(budget.seed, Purpose::Chains, sites[0], 0).draws();
            let progress = |fraction: f64| progress((done as f64 + fraction * sites.len() as f64) / n as f64);
            let part = component::measure(&bath, budget, draws, &progress).await?;
            for (&site, m) in sites.iter().zip(part.m) {
                whole.m[site as usize] = m.value;
                whole.m_error[site as usize] = m.error;
            }
            whole.mixed &= part.mixed;
            whole.temperatures = whole.temperatures.max(part.temperatures);
            log_z.add(part.log_z);
        }
        done += sites.len();
    }
    Ok(Sampled { log_z: log_z.value, log_z_error: log_z.error(), ..whole })
}
