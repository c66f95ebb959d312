//! Belief propagation, in f64, which is exact on a tree:
//! u_(j->i) = atanh(tanh W_ij tanh(h_j + x_j - u_(i->j))), and x_i is the sum of the messages into i.
//!
//! Where it can, it keeps each message as its odds e^2u, whose update needs neither an exponential nor a logarithm.
//! Damping mixes the fields themselves, and the odds of very strong fields would overflow, so those runs keep u.

use wide::{f64x2, f64x4};

use super::estimator::Method;
use super::settling::Settling;
use crate::Result;
use crate::model::Sample;
use crate::model::limits::reserve;
use crate::model::matrix::Matrix;
use crate::numeric::kernels::padded;
use crate::numeric::kernels::precise::{decay, small_atanh};
use crate::numeric::pace::yield_if_due;
use crate::numeric::sums::{at_least, largest, sum};

/// Pairs that are gathered, updated and scattered together. It is even, as a vector holds two.
const CHUNK: usize = 128;
/// The odds of a field up to this size are far from overflow and underflow.
const STRONGEST_AS_ODDS: f64 = 300.0;

pub struct BeliefPropagation {
    couplings: Matrix,
    form: Form,
    /// For each pair, e^-2W where messages are odds, and e^-2|W| where they are fields.
    decays: Vec<f64>,
    messages: Vec<Messages>,
    external_fields: Vec<f64>,
    damping: f64,
    x: Vec<f64>,
    /// x^l, x^(l-1) and x^(l-2), rounded for `settling`.
    history: [Vec<f32>; 3],
    pub settling: Settling,
}

/// How the messages are kept.
enum Form {
    Fields,
    Odds {
        /// Each site's e^2(h + x).
        totals: Vec<f64>,
        /// Each site's e^2h.
        external: Vec<f64>,
    },
}

/// A neighbour of a site, as it would be without that site.
pub struct Cavity {
    pub neighbour: usize,
    pub coupling: f64,
    pub mean: f64,
}

/// What the two sites of a pair hear from each other.
#[derive(Clone, Copy)]
struct Messages {
    into_row: f64,
    into_col: f64,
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

/// With b = e^-2W, a site of odds R that has heard r from a neighbour tells it (R + b r) / (b R + r). Nothing is
/// subtracted, so no digits are lost. `sites` holds each site's R, and the product of what it has newly heard.
#[inline(never)]
fn update_odds(rows: &[u32], cols: &[u32], decays: &[f64], messages: &mut [Messages], sites: &mut [[f64; 2]]) {
    let mut row = rows[0] as usize;
    let [mut of_row, mut heard] = sites[row];
    for ((&i, &j), (&decay, kept)) in rows.iter().zip(cols).zip(decays.iter().zip(messages)) {
        if i as usize != row {
            sites[row][1] = heard;
            row = i as usize;
            [of_row, heard] = sites[row];
        }
        let [of_col, heard_at_col] = &mut sites[j as usize];
        let senders = f64x2::from_array([*of_col, of_row]);
        let echoes = f64x2::from_array([kept.into_col, kept.into_row]);
        let [into_row, into_col] = ((senders + echoes * decay) / (senders * decay + echoes)).to_array();
        *kept = Messages { into_row, into_col };
        heard *= into_row;
        *heard_at_col *= into_col;
    }
    sites[row][1] = heard;
}

/// The largest field that a site can come to feel, with any of its couplings counted twice.
fn strongest(couplings: &Matrix, fields: &[f64]) -> f64 {
    let mut strengths: Vec<f64> = fields.iter().map(|h| h.abs()).collect();
    let mut strongest_coupling = 0.0;
    for (i, j, w) in couplings.entries() {
        strengths[i] += w.abs();
        strengths[j] += w.abs();
        strongest_coupling = at_least(w.abs(), strongest_coupling);
    }
    largest(strengths) + strongest_coupling
}

#[inline(never)]
fn append_decays(couplings: &[f64], is_signed: bool, decays: &mut Vec<f64>) {
    let mut fours = [f64x4::ZERO; CHUNK / 4];
    bytemuck::cast_slice_mut(&mut fours)[..couplings.len()].copy_from_slice(couplings);
    for w in &mut fours {
        *w = decay(if is_signed { *w } else { w.abs() } * 2.0);
    }
    decays.extend_from_slice(&bytemuck::cast_slice(&fours)[..couplings.len()]);
}

impl BeliefPropagation {
    /// Starts with no messages, prepared for `iterations` steps.
    pub async fn new(sample: Sample<'_>, damping: f64, iterations: usize) -> Result<Self> {
        Method::Bp.check(sample.model.profile().size())?;
        let couplings = sample.matrix().await?;
        let external_fields = sample.fields();
        let keeps_odds = damping == 0.0 && strongest(&couplings, &external_fields) <= STRONGEST_AS_ODDS;
        let mut decays = reserve(couplings.values.len() as u64)?;
        for values in couplings.values.chunks(CHUNK) {
            append_decays(values, keeps_odds, &mut decays);
            yield_if_due(5 * CHUNK).await;
        }
        let (form, silence) = match keeps_odds {
            true => {
                let external: Vec<f64> = external_fields.iter().map(|h| libm::exp(2.0 * h)).collect();
                (Form::Odds { totals: external.clone(), external }, 1.0)
            }
            false => (Form::Fields, 0.0),
        };
        let mut messages = reserve(decays.len() as u64)?;
        messages.resize(decays.len(), Messages { into_row: silence, into_col: silence });
        Ok(Self {
            couplings,
            form,
            decays,
            messages,
            external_fields,
            damping,
            x: vec![0.0; sample.n()],
            history: [(); 3].map(|()| vec![0.0; padded(sample.n())]),
            settling: Settling::new(sample.n(), iterations, damping),
        })
    }

    fn total_fields(&self) -> impl Iterator<Item = f64> {
        self.x.iter().zip(&self.external_fields).map(|(x, h)| x + h)
    }

    pub fn magnetisations(&self) -> Vec<f64> {
        self.total_fields().map(libm::tanh).collect()
    }

    /// For each neighbour j of site i, W_ij and the mean that j would have without i.
    pub fn visit_cavities(&self, mut visit: impl FnMut(usize, Cavity)) {
        let totals: Vec<f64> = self.total_fields().collect();
        let field = |message: f64| if matches!(self.form, Form::Fields) { message } else { libm::log(message) / 2.0 };
        for ((i, j, coupling), heard) in self.couplings.entries().zip(&self.messages) {
            visit(i, Cavity { neighbour: j, coupling, mean: libm::tanh(totals[j] - field(heard.into_col)) });
            visit(j, Cavity { neighbour: i, coupling, mean: libm::tanh(totals[i] - field(heard.into_row)) });
        }
    }

    /// Updates every message at once.
    pub async fn advance(&mut self) {
        let n = self.x.len();
        let last_x = self.x.clone();
        match &mut self.form {
            Form::Fields => self.pass_fields().await,
            Form::Odds { totals, external } => {
                let mut sites: Vec<[f64; 2]> = totals.iter().map(|&total| [total, 1.0]).collect();
                let Matrix { rows, cols, .. } = &self.couplings;
                for (start, messages) in (0..).step_by(32 * CHUNK).zip(self.messages.chunks_mut(32 * CHUNK)) {
                    update_odds(&rows[start..], &cols[start..], &self.decays[start..], messages, &mut sites);
                    yield_if_due(3 * messages.len()).await;
                }
                for (i, [_, heard]) in sites.into_iter().enumerate() {
                    totals[i] = external[i] * heard;
                    self.x[i] = libm::log(heard) / 2.0;
                }
                yield_if_due(15 * n).await;
            }
        }

        self.history.rotate_right(1);
        let [newest, last, earlier] = &mut self.history;
        newest.iter_mut().zip(&self.x).for_each(|(rounded, &x)| *rounded = x as f32);
        let step = |i: usize| self.x[i] - last_x[i];
        self.settling.record(sum(n, |i| step(i) * step(i)) / n as f64, newest, last, earlier);
    }

    async fn pass_fields(&mut self) {
        let totals: Vec<f64> = self.total_fields().collect();
        self.x.fill(0.0);
        let Matrix { rows, cols, values, .. } = &self.couplings;
        let mut buffer = [f64x4::ZERO; CHUNK / 2];
        for start in (0..values.len()).step_by(CHUNK) {
            let own = start..values.len().min(start + CHUNK);
            let pairs = rows[own.clone()].iter().zip(&cols[own.clone()]).map(|(&i, &j)| (i as usize, j as usize));
            let messages = &mut self.messages[own.clone()];
            let cavity_fields: &mut [[f64; 2]] = bytemuck::cast_slice_mut(&mut buffer);
            for (((i, j), old), cavity) in pairs.clone().zip(&*messages).zip(cavity_fields) {
                *cavity = [totals[j] - old.into_col, totals[i] - old.into_row];
            }
            update(&values[own.clone()], &self.decays[own], &mut buffer);
            let damped = |old: f64, new: f64| self.damping * old + (1.0 - self.damping) * new;
            let updates: &[[f64; 2]] = bytemuck::cast_slice(&buffer);
            for (((i, j), kept), &[into_row, into_col]) in pairs.zip(messages).zip(updates) {
                *kept =
                    Messages { into_row: damped(kept.into_row, into_row), into_col: damped(kept.into_col, into_col) };
                self.x[i] += kept.into_row;
                self.x[j] += kept.into_col;
            }
            yield_if_due(15 * CHUNK).await;
        }
    }
}
