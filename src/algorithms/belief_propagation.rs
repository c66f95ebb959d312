//! Belief propagation, in f64, which is exact on a tree:
//! u_(j->i) = atanh(tanh W_ij tanh(h + x_j - u_(i->j))), and x_i is the sum of the messages into i.

use wide::f64x4;

use crate::Result;
use crate::model::Model;
use crate::model::couplings::Disorder;
use crate::model::limits::{MOST_LISTED_PAIRS, check_pairs, reserve};
use crate::model::matrix::Matrix;
use crate::numeric::kernels::precise::{decay, small_atanh};
use crate::numeric::pace::yield_if_due;

/// Pairs that are gathered, updated and scattered together. It is even, as a vector holds two.
const CHUNK: usize = 128;

pub struct BeliefPropagation {
    couplings: Matrix,
    /// For each pair, exp(-2 |W|), and the messages into its row and into its column.
    decays: Vec<f64>,
    messages: Vec<[f64; 2]>,
    h: f64,
    damping: f64,
    /// What each x starts from: the local fields of given couplings, or 0.
    local_fields: Vec<f64>,
    pub fields: Vec<f64>,
}

/// Replaces the two cavity fields y of each pair by its messages atanh(tanh w tanh y). So that it stays finite, a
/// message's size is the lesser of |w| and |y|, plus (1/2) log((1 + e^-2(|w| + |y|)) / (1 + e^-2||w| - |y||)).
#[inline(never)]
fn update(couplings: &[f64], decays: &[f64], fields: &mut [f64x4; CHUNK / 2]) {
    let twice = |both: &[f64]| f64x4::from_array([both[0], both[0], both[both.len() - 1], both[both.len() - 1]]);
    // Below this floor a product is lost in rounding, and would be slow to compute.
    let floored = |factor: f64x4| factor.fast_max(f64x4::splat(1e-50));
    // Three short loops keep the processor busier than one long one.
    let mut carried = [f64x4::ZERO; CHUNK / 2];
    for ((w, y), apart) in couplings.chunks(2).map(twice).zip(&*fields).zip(&mut carried) {
        *apart = decay((w.abs() - y.abs()).abs() * 2.0);
    }
    for (((w, w_decay), y), apart) in
        couplings.chunks(2).map(twice).zip(decays.chunks(2).map(twice)).zip(&*fields).zip(&mut carried)
    {
        let y_decay = y.abs().simd_lt(w.abs()).select(w_decay / *apart, floored(w_decay) * floored(*apart));
        let together = floored(w_decay) * floored(y_decay);
        *apart = (together - *apart) / (together + *apart + 2.0);
    }
    for ((w, y), ratio) in couplings.chunks(2).map(twice).zip(fields).zip(&carried) {
        let size = (w.abs().fast_min(y.abs()) + small_atanh(*ratio)) & y.abs().simd_gt(f64x4::ZERO);
        *y = size ^ (w ^ w.abs()) ^ (*y ^ y.abs());
    }
}

impl BeliefPropagation {
    pub async fn new(model: &Model, disorder: Disorder, damping: f64) -> Result<Self> {
        check_pairs(
            "method",
            model.profile().pairs(),
            MOST_LISTED_PAIRS,
            "bp keeps two messages for each, so use amp or tap",
        )?;
        let couplings = disorder.matrix(model).await?;
        let (mut decays, mut messages) =
            (reserve(couplings.values.len() as u64)?, reserve(couplings.values.len() as u64)?);
        decays.extend(couplings.values.iter().map(|w| libm::exp(-2.0 * w.abs())));
        messages.resize(decays.len(), [0.0; 2]);
        let mut local_fields = model.local_fields();
        local_fields.resize(model.n(), 0.0);
        Ok(Self { messages, couplings, decays, h: model.h(), damping, fields: local_fields.clone(), local_fields })
    }

    /// Updates every message at once, and returns the fields from before.
    pub async fn advance(&mut self) -> Vec<f64> {
        let before = std::mem::replace(&mut self.fields, self.local_fields.clone());
        let (Matrix { rows, cols, values, .. }, mut new) = (&self.couplings, [f64x4::ZERO; CHUNK / 2]);
        for start in (0..values.len()).step_by(CHUNK) {
            let own = start..values.len().min(start + CHUNK);
            let (pairs, messages) = (rows[own.clone()].iter().zip(&cols[own.clone()]), &mut self.messages[own.clone()]);
            for (((&i, &j), into), new) in
                pairs.clone().zip(&*messages).zip(bytemuck::cast_slice_mut::<_, [f64; 2]>(&mut new))
            {
                *new = [self.h + (before[j as usize] - into[1]), self.h + (before[i as usize] - into[0])];
            }
            update(&values[own.clone()], &self.decays[own], &mut new);
            for (((&i, &j), into), new) in pairs.zip(messages).zip(bytemuck::cast_slice::<_, [f64; 2]>(&new)) {
                *into = [0, 1].map(|end| self.damping * into[end] + (1.0 - self.damping) * new[end]);
                self.fields[i as usize] += into[0];
                self.fields[j as usize] += into[1];
            }
            yield_if_due(15 * CHUNK).await;
        }
        before
    }
}
