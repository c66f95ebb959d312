//! Belief propagation, in f64, which is exact on a tree:
//! u_(j->i) = atanh(tanh W_ij tanh(h + x_j - u_(i->j))), and x_i is the sum of the messages into i.

use libm::{exp, log, log1p};

use crate::Result;
use crate::model::Model;
use crate::model::couplings::Disorder;
use crate::model::limits::{MOST_LISTED_PAIRS, check_pairs};
use crate::model::matrix::Matrix;
use crate::numeric::pace::breathe;

const CHUNK: usize = 1 << 14;

pub struct BeliefPropagation {
    couplings: Matrix,
    /// exp(-2 |W|).
    decays: Vec<f64>,
    /// For each pair, the message into its row and into its column.
    messages: Vec<[f64; 2]>,
    h: f64,
    damping: f64,
    /// What each x starts from: the local fields of given couplings, or 0.
    local_fields: Vec<f64>,
    pub fields: Vec<f64>,
}

/// atanh(tanh w tanh y), finite however strong both are.
fn message(w: f64, w_decay: f64, y: f64) -> f64 {
    let y_decay = exp(-2.0 * y.abs());
    let size = match w_decay + y_decay {
        sum if sum > 1e-300 => log((1.0 + w_decay * y_decay) / sum) / 2.0,
        _ => w.abs().min(y.abs()) - log1p(exp(-2.0 * (w.abs() - y.abs()).abs())) / 2.0,
    };
    size.copysign(w * y)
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
        let decays: Vec<f64> = couplings.values.iter().map(|w| exp(-2.0 * w.abs())).collect();
        let mut local_fields = model.local_fields();
        local_fields.resize(model.n(), 0.0);
        Ok(Self {
            messages: vec![[0.0; 2]; decays.len()],
            couplings,
            decays,
            h: model.h(),
            damping,
            fields: local_fields.clone(),
            local_fields,
        })
    }

    /// Updates every message at once, and returns the fields from before.
    pub async fn advance(&mut self) -> Vec<f64> {
        let before = std::mem::replace(&mut self.fields, self.local_fields.clone());
        for (k, ((i, j, w), into)) in self.couplings.entries().zip(&mut self.messages).enumerate() {
            let new =
                [before[j] - into[1], before[i] - into[0]].map(|cavity| message(w, self.decays[k], self.h + cavity));
            *into = [0, 1].map(|end| self.damping * into[end] + (1.0 - self.damping) * new[end]);
            self.fields[i] += into[0];
            self.fields[j] += into[1];
            if k % CHUNK == 0 {
                breathe(30 * CHUNK.min(self.decays.len())).await;
            }
        }
        before
    }
}
