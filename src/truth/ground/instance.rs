//! Fixed couplings and fields, and the smaller problem that is left when some spins are tied together.

use petgraph::unionfind::UnionFind;
use serde::{Deserialize, Serialize};

use crate::model::Sample;
use crate::numeric::pace::{Progress, yield_if_due};
use crate::numeric::sums::sum;
use crate::truth::exact::{Plan, Want};
use crate::{Matrix, Result};

pub struct Instance {
    pub bonds: Matrix,
    pub fields: Vec<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub spins: Vec<i8>,
    /// -(sum of W_ij s_i s_j + sum of h_i s_i).
    pub energy: f64,
}

/// Groups of sites that turn together.
pub struct Blocks {
    of_site: Vec<u32>,
    pub count: usize,
    /// How many are coupled to no other.
    pub loose: usize,
}

impl Instance {
    pub async fn of(sample: Sample<'_>) -> Result<Self> {
        Ok(Self { bonds: sample.matrix().await?, fields: sample.fields() })
    }

    pub fn pairs(&self) -> u64 {
        self.bonds.values.len() as u64
    }

    pub(super) fn sweep_cost(&self) -> f64 {
        super::island::sweep_cost(self.n(), self.pairs())
    }

    pub fn n(&self) -> usize {
        self.fields.len()
    }

    /// The sum of W_ij s_i s_j.
    fn bond_sum(&self, spins: &[i8]) -> f64 {
        let Matrix { rows, cols, values, .. } = &self.bonds;
        sum(values.len(), |k| values[k] * f64::from(spins[rows[k] as usize] * spins[cols[k] as usize]))
    }

    pub fn state(&self, spins: Vec<i8>) -> State {
        let of_fields = sum(self.n(), |site| self.fields[site] * f64::from(spins[site]));
        // Subtracting from 0 gives no negative zero.
        State { energy: 0.0 - (self.bond_sum(&spins) + of_fields), spins }
    }

    /// A ground state, by a plan for these bonds.
    pub(super) async fn solve(&self, plan: &Plan, progress: Progress<'_>) -> State {
        let exact = plan.solve(&plan.arrange(&self.bonds), &self.fields, Want::GroundState, progress).await;
        self.state(exact.m.iter().map(|&spin| spin as i8).collect())
    }

    /// Without fields a state and its mirror image are alike, and this is the one with its first spin up.
    pub(super) fn upright(&self, mut state: State) -> State {
        if state.spins[0] < 0 && self.fields.iter().all(|&field| field == 0.0) {
            state.spins.iter_mut().for_each(|spin| *spin = -*spin);
        }
        state
    }

    /// Turns single spins for as long as that lowers the energy. Unlike the annealing, it works in f64.
    pub(super) async fn descend(&self, mut state: State) -> State {
        loop {
            let mut felt = self.fields.clone();
            for (i, j, coupling) in self.bonds.entries() {
                felt[i] += coupling * f64::from(state.spins[j]);
                felt[j] += coupling * f64::from(state.spins[i]);
            }
            let mut turns: Vec<bool> =
                felt.iter().zip(&state.spins).map(|(felt, &spin)| felt * f64::from(spin) < 0.0).collect();
            // Of two coupled spins, only one may turn.
            self.bonds.entries().for_each(|(i, j, _)| turns[j] &= !turns[i]);
            let next = self
                .state(state.spins.iter().zip(turns).map(|(&spin, turns)| if turns { -spin } else { spin }).collect());
            if next.energy >= state.energy {
                return state;
            }
            state = next;
            yield_if_due(10 * self.sweep_cost() as usize).await;
        }
    }

    /// Ties two coupled sites if their spins have the same product in all of up to 32 states.
    pub(super) async fn blocks(&self, states: &[State]) -> Blocks {
        // Bit k says whether state k differs from the first.
        let mut patterns = vec![0u32; self.n()];
        for (k, state) in states.iter().enumerate() {
            let differences = state.spins.iter().zip(&states[0].spins).map(|(a, b)| u32::from(a != b) << k);
            patterns.iter_mut().zip(differences).for_each(|(pattern, difference)| *pattern |= difference);
        }
        let mut tied = UnionFind::<u32>::new(self.n());
        for (rows, cols) in self.bonds.rows.chunks(1 << 14).zip(self.bonds.cols.chunks(1 << 14)) {
            for (&i, &j) in rows.iter().zip(cols).filter(|&(&i, &j)| patterns[i as usize] == patterns[j as usize]) {
                tied.union(i, j);
            }
            yield_if_due(10 * rows.len()).await;
        }
        let mut numbers = vec![u32::MAX; self.n()];
        let mut of_site = tied.into_labeling();
        let mut count = 0;
        for label in &mut of_site {
            if numbers[*label as usize] == u32::MAX {
                numbers[*label as usize] = count;
                count += 1;
            }
            *label = numbers[*label as usize];
        }
        let mut is_loose = vec![true; count as usize];
        for (i, j, _) in self.bonds.entries().filter(|&(i, j, _)| of_site[i] != of_site[j]) {
            is_loose[of_site[i] as usize] = false;
            is_loose[of_site[j] as usize] = false;
        }
        Blocks { of_site, count: count as usize, loose: is_loose.into_iter().filter(|&is_loose| is_loose).count() }
    }

    /// The problem with a spin for each block: +1 leaves the block as it is in `spins`, and -1 turns it over.
    pub(super) async fn of_blocks(&self, blocks: &Blocks, spins: &[i8]) -> Self {
        let mut fields = vec![0.0; blocks.count];
        for ((&block, field), &spin) in blocks.of_site.iter().zip(&self.fields).zip(spins) {
            fields[block as usize] += field * f64::from(spin);
        }
        let mut rows = vec![Vec::new(); blocks.count];
        for (i, j, coupling) in self.bonds.entries() {
            let [a, b] = [blocks.of_site[i], blocks.of_site[j]];
            if a != b {
                rows[a.min(b) as usize].push((a.max(b) as usize, coupling * f64::from(spins[i] * spins[j])));
            }
        }
        let mut bonds = Matrix::empty(blocks.count);
        let mut totals = vec![0.0; blocks.count];
        for (a, row) in rows.iter().enumerate() {
            row.iter().for_each(|&(b, coupling)| totals[b] += coupling);
            for &(b, _) in row {
                if totals[b] != 0.0 {
                    bonds.push(a, b, std::mem::take(&mut totals[b]));
                }
            }
            yield_if_due(50 + 30 * row.len()).await;
        }
        Self { bonds, fields }
    }
}

impl State {
    /// The sum of the values over the pairs whose spins differ.
    pub fn cut(&self, pairs: &Matrix) -> f64 {
        let is_cut = |k: usize| self.spins[pairs.rows[k] as usize] != self.spins[pairs.cols[k] as usize];
        sum(pairs.values.len(), |k| if is_cut(k) { pairs.values[k] } else { 0.0 })
    }
}

impl Blocks {
    /// The spins once each block has been multiplied by its own.
    pub fn apply(&self, turns: &[i8], spins: &[i8]) -> Vec<i8> {
        self.of_site.iter().zip(spins).map(|(&block, spin)| spin * turns[block as usize]).collect()
    }
}
