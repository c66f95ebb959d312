//! One island of the search. It anneals eight states at a time, and crosses them with its best.
//!
//! Where good states agree on a bond, that bond is tied. What is left is a smaller problem of the same kind, whose
//! spins are whole blocks. It is solved exactly if it is narrow, and otherwise searched in turn. See Houdayer and
//! Martin, "Renormalization for discrete optimization".

use libm::pow;

use super::Listener;
use super::instance::{Instance, State};
use crate::Result;
use crate::model::neighbours::Neighbours;
use crate::numeric::pace::yield_if_due;
use crate::numeric::random::Draws;
use crate::numeric::sums::largest;
use crate::truth::exact::Plan;
use crate::truth::monte_carlo::heat_bath::{Chains, HeatBath, LANES, Use};
use crate::truth::monte_carlo::quench::Thresholds;

/// Temperatures, in units of what a site feels from free spins. A glass freezes at about 1.
const HOT: f64 = 1.1;
const COLD: f64 = 1.0 / 6.0;
/// Two rounds in three start from the best state, at a temperature between these, and so rearrange only parts of it.
const REHEATED: [f64; 2] = [0.36, 0.9];
/// The share of a round that anneals. The rest crosses.
const ANNEALING_SHARE: f64 = 0.7;
const FEWEST_SWEEPS: usize = 10;
/// Denser problems are too wide to be worth a search for an order.
const DENSEST_TO_SOLVE: u64 = 12;

/// Rough nanoseconds for one sweep of eight chains.
pub fn sweep_cost(n: usize, pairs: u64) -> f64 {
    50.0 + 3.0 * n as f64 + pairs as f64
}

/// Eight chains on an instance, scaled so that a site of its upper quartile feels 1.
struct Furnace {
    bath: HeatBath,
    chains: Chains,
    /// Where annealing ends: low enough for a site of the lower quartile.
    cold: f64,
}

impl Furnace {
    async fn new(instance: &Instance, draws: &mut Draws) -> Result<Self> {
        let top = largest(instance.bonds.values.iter().map(|coupling| coupling.abs())).max(f64::MIN_POSITIVE);
        let mut squares = vec![0.0; instance.n()];
        for (i, j, coupling) in instance.bonds.entries() {
            squares[i] += (coupling / top) * (coupling / top);
            squares[j] += (coupling / top) * (coupling / top);
        }
        // The bits of positive numbers sort as the numbers do.
        let mut felt: Vec<u32> = squares.iter().map(|square| (square.sqrt() as f32).to_bits()).collect();
        felt.retain(|&bits| bits > 0);
        felt.sort_unstable();
        let quartile = |k: usize| felt.get(k * felt.len() / 4).map_or(1.0, |&bits| f64::from(f32::from_bits(bits)));
        let scaled = |value: f64| (value / top / quartile(3)).clamp(-1e30, 1e30);
        yield_if_due(20 * instance.bonds.values.len()).await;

        let fields: Vec<f64> = instance.fields.iter().map(|&field| scaled(field)).collect();
        let bath = HeatBath::new(Neighbours::of_matrix(&instance.bonds, &scaled), &fields, Use::Spins).await;
        let chains = Chains::new(&bath, draws).await?;
        Ok(Self { bath, chains, cold: COLD * quartile(1) / quartile(3) })
    }
}

pub struct Island {
    draws: Draws,
    thresholds: Thresholds,
    /// Rough nanoseconds so far.
    spent: f64,
}

impl Island {
    pub fn new(mut draws: Draws) -> Self {
        Self { thresholds: Thresholds::new(&mut draws), draws, spent: 0.0 }
    }

    /// Takes about `work` nanoseconds.
    pub async fn explore(&mut self, instance: &Instance, work: f64, listener: Listener<'_>) -> Result<State> {
        let mut furnace = self.furnace(instance).await?;
        // More work makes both more rounds and longer ones.
        let round_work = work / ((work / instance.sweep_cost()).sqrt() / 15.0).max(1.0);
        let mut best: Option<State> = None;
        let mut round = 0;
        loop {
            let mut hot = HOT;
            if let Some(best) = best.as_ref().filter(|_| round % 3 > 0) {
                furnace.bath.set_all(&mut furnace.chains, &best.spins);
                hot = REHEATED[0] * pow(REHEATED[1] / REHEATED[0], self.draws.uniform());
            }
            let mut states = self.anneal(instance, &mut furnace, hot, ANNEALING_SHARE * round_work).await;
            states.extend(best);
            let crossed = self.cross(instance, states, (1.0 - ANNEALING_SHARE) * round_work).await?;
            listener((self.spent / work).min(1.0), &crossed);
            if self.spent + round_work / 2.0 > work {
                return Ok(crossed);
            }
            best = Some(crossed);
            round += 1;
        }
    }

    async fn furnace(&mut self, instance: &Instance) -> Result<Furnace> {
        self.spent += 30.0 * instance.sweep_cost();
        Furnace::new(instance, &mut self.draws).await
    }

    async fn anneal(&mut self, instance: &Instance, furnace: &mut Furnace, hot: f64, work: f64) -> Vec<State> {
        let Furnace { bath, chains, cold } = furnace;
        let n = instance.n();
        // Past some length, more rounds do better than a slower one.
        let sweeps = ((work / instance.sweep_cost()) as usize).clamp(FEWEST_SWEEPS, FEWEST_SWEEPS + 10 * n);
        let cooling = pow(*cold / hot, 1.0 / (sweeps - 1) as f64);
        let mut temperature = hot;
        for sweep in 1..sweeps + 6 {
            bath.quench(chains, temperature, &self.thresholds, &mut self.draws).await;
            // The last few sweeps freeze what is left.
            temperature *= if sweep < sweeps { cooling } else { 0.3 };
        }
        self.spent += (sweeps + 40) as f64 * instance.sweep_cost();
        let mut states = Vec::new();
        for lane in 0..LANES {
            states.push(instance.state((0..n).map(|site| bath.spin(chains, site, lane) as i8).collect()));
            yield_if_due(3 * instance.sweep_cost() as usize).await;
        }
        states
    }

    /// A state at least as low as any of these, in about `work` nanoseconds.
    pub async fn cross(&mut self, instance: &Instance, mut states: Vec<State>, work: f64) -> Result<State> {
        for k in 0..states.len() {
            let lowest = (k..states.len()).min_by(|&a, &b| states[a].energy.total_cmp(&states[b].energy));
            states.swap(k, lowest.unwrap_or(k));
        }
        // The more parents, the fewer bonds they agree on. The worst drop out until the problem halves.
        let blocks = loop {
            if states.len() < 2 {
                return Ok(states.swap_remove(0));
            }
            self.spent += 8.0 * instance.sweep_cost();
            let blocks = instance.blocks(&states).await;
            if 2 * (blocks.count - blocks.loose) <= instance.n() - blocks.loose {
                break blocks;
            }
            states.truncate(2 * states.len() / 3);
        };
        let best = states.swap_remove(0);
        let smaller = instance.of_blocks(&blocks, &best.spins).await;
        self.spent += 20.0 * instance.sweep_cost();
        let turns = Box::pin(self.solve(&smaller, work)).await?;
        let crossed = instance.state(blocks.apply(&turns.spins, &best.spins));
        Ok(if crossed.energy <= best.energy { crossed } else { best })
    }

    /// For a problem of blocks, in which all spins up is the best state so far.
    async fn solve(&mut self, instance: &Instance, work: f64) -> Result<State> {
        if instance.pairs() <= DENSEST_TO_SOLVE * instance.n() as u64 {
            self.spent += 300.0 * instance.sweep_cost();
            let graph = Neighbours::of_matrix(&instance.bonds, &|_| 1.0);
            // The search for an order has cost about as much as a narrow elimination will.
            if let Some(plan) = Plan::of_graph(&graph, (0.3 * work).max(300.0 * instance.sweep_cost())).await {
                self.spent += plan.cost();
                return Ok(instance.solve(&plan, &|_| ()).await);
            }
        }
        let mut furnace = self.furnace(instance).await?;
        let mut states = self.anneal(instance, &mut furnace, HOT, work / 2.0).await;
        drop(furnace);
        states.push(instance.state(vec![1; instance.n()]));
        self.cross(instance, states, work / 2.0).await
    }
}
