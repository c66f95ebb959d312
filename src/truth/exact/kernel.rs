//! The loops of one step. The spin that leaves is bit 0 of each input, so one vector holds an entry for the spin up
//! and for the spin down.
//!
//! The scope is split into near and far bits. A state's weight is a product of one factor from each, and its place in
//! an input is a sum of one offset from each.

use wide::{f64x2, f64x4};

use super::arithmetic::{Arithmetic, specialised};
use super::tree::{Step, extract};
use crate::model::limits::WIDEST_ELIMINATION;
use crate::numeric::kernels::precise::decay;

/// Tables over more near bits than this would leave the fastest cache.
const MOST_NEAR_BITS: u8 = 9;

pub struct Kernel {
    pub arithmetic: Arithmetic,
    step: Step,
    near_bits: u8,
    /// The weight of going against the field, and against each coupling.
    penalties: [f64; WIDEST_ELIMINATION + 4],
    near: Vec<f64x2>,
    /// It also holds the field.
    far: Vec<f64x2>,
    /// For each input, the offset of each near state.
    offsets: [Vec<u32>; 2],
    /// Working room, for one far state.
    block: Vec<f64x2>,
}

#[inline(always)]
fn pairs(table: &[f64]) -> &[[f64; 2]] {
    table.as_chunks().0
}

#[inline(always)]
fn pairs_mut(table: &mut [f64]) -> &mut [[f64; 2]] {
    table.as_chunks_mut().0
}

impl Kernel {
    pub fn new(arithmetic: Arithmetic) -> Self {
        Self {
            arithmetic,
            step: Step::default(),
            near_bits: 0,
            penalties: [0.0; WIDEST_ELIMINATION + 4],
            near: Vec::new(),
            far: Vec::new(),
            offsets: [Vec::new(), Vec::new()],
            block: Vec::new(),
        }
    }

    /// Sets the weights of a spin with these couplings and this field, over their largest. Plain weights are also
    /// halved, so that no table exceeds 1.
    pub fn prepare(&mut self, step: Step, couplings: &[f64], field: f64) {
        let arithmetic = self.arithmetic;
        let one = f64x2::splat(arithmetic.one());
        // The weights if the other spin is up, and if it is down.
        let pull = |strength: f64, against: f64| {
            let up = f64x2::from_array([arithmetic.one(), against]);
            let down = f64x2::from_array([against, arithmetic.one()]);
            if strength >= 0.0 { [up, down] } else { [down, up] }
        };
        self.step = step;
        self.near_bits = (step.width * 2 / 3).clamp(1, MOST_NEAR_BITS).min(step.width);
        let share = if arithmetic == Arithmetic::Plain && !step.is_merge { 0.5 } else { 1.0 };
        self.set_penalties(couplings, field);
        let mut couplings = couplings.iter().zip(&self.penalties[1..]);
        let near = (&mut self.near, one, 0..self.near_bits);
        let far = (&mut self.far, pull(field, self.penalties[0])[0] * share, self.near_bits..step.width);
        for (table, start, bits) in [near, far] {
            table.resize(1 << bits.len(), start);
            table[0] = start;
            for (level, bit) in bits.enumerate() {
                let coupling = if step.coupled >> bit & 1 == 1 { couplings.next() } else { None };
                let [if_up, if_down] = coupling.map_or([one; 2], |(&coupling, &against)| pull(coupling, against));
                let (up, down) = table[..2 << level].split_at_mut(1 << level);
                for k in 0..up.len().min(down.len()) {
                    down[k] = arithmetic.times(up[k], if_down);
                    up[k] = arithmetic.times(up[k], if_up);
                }
            }
        }
        if !step.is_shift() {
            self.prepare_offsets();
        }
    }

    #[inline(always)]
    fn set_penalties(&mut self, couplings: &[f64], field: f64) {
        let coupling = |k: usize| couplings.get(k).copied().unwrap_or(0.0);
        for (k, four) in self.penalties.as_chunks_mut().0[..=couplings.len() / 4].iter_mut().enumerate() {
            let first = if k == 0 { field } else { coupling(4 * k - 1) };
            let gaps =
                f64x4::from_array([first, coupling(4 * k), coupling(4 * k + 1), coupling(4 * k + 2)]).abs() * 2.0;
            *four = if self.arithmetic == Arithmetic::Plain { decay(gaps) } else { -gaps }.to_array();
        }
    }

    fn prepare_offsets(&mut self) {
        self.block.resize(self.near.len(), f64x2::ZERO);
        for (offsets, mask) in self.offsets.iter_mut().zip(self.step.masks) {
            offsets.resize(self.near.len(), 0);
            for bit in 0..self.near_bits {
                let stride = (mask >> bit & 1) << (mask & ((1 << bit) - 1)).count_ones();
                let (up, down) = offsets[..2 << bit].split_at_mut(1 << bit);
                up.iter().zip(down).for_each(|(up, down)| *down = up + stride);
            }
        }
    }

    /// Allows the spin to point up only.
    pub fn forbid_down(&mut self) {
        self.far.iter_mut().for_each(|weights| weights.as_mut_array()[1] = self.arithmetic.zero());
    }

    /// Where the entries of an input for one far state begin, in pairs.
    #[inline(always)]
    fn base(&self, input: usize, far_state: usize) -> usize {
        let mask = self.step.masks[input];
        let near_count = (mask & ((1 << self.near_bits) - 1)).count_ones();
        (extract(far_state as u32, mask >> self.near_bits) << near_count) as usize
    }

    /// The step's table from its inputs. An input that the step lacks is a pair of ones.
    #[inline(never)]
    pub fn forward(&mut self, inputs: [&[f64]; 2], out: &mut [f64]) {
        specialised!(arithmetic = self.arithmetic, [Plain, Log, Max], {
            if self.step.is_shift() {
                self.shift_forward(arithmetic, inputs[0], out);
            } else {
                self.gather(arithmetic, inputs, out);
            }
        });
    }

    /// The transpose of [`Self::forward`] in one input, given the other.
    #[inline(never)]
    pub fn backward(&mut self, outside: &[f64], input: usize, other: &[f64], out: &mut [f64]) {
        specialised!(arithmetic = self.arithmetic, [Plain, Log], {
            if self.step.is_shift() {
                self.shift_backward(arithmetic, outside, out);
            } else {
                self.scatter(arithmetic, outside, input, other, out);
            }
        });
    }

    #[inline(always)]
    fn gather(&mut self, arithmetic: Arithmetic, inputs: [&[f64]; 2], out: &mut [f64]) {
        for (far_state, out) in out.chunks_exact_mut(out.len() / self.far.len()).enumerate() {
            let far = self.far[far_state];
            let first = &pairs(inputs[0])[self.base(0, far_state)..];
            let second = &pairs(inputs[1])[self.base(1, far_state)..];
            let offsets = self.offsets[0].iter().zip(&self.offsets[1]);
            for ((product, &near), (&a, &b)) in self.block.iter_mut().zip(&self.near).zip(offsets) {
                let both = arithmetic.times(first[a as usize].into(), second[b as usize].into());
                *product = arithmetic.times(both, arithmetic.times(near, far));
            }
            let summed = |a: f64x2, b: f64x2| arithmetic.plus(a.interleave_low(b), a.interleave_high(b)).to_array();
            if self.step.is_merge {
                out.copy_from_slice(bytemuck::cast_slice(&self.block));
            } else if let [only] = self.block[..] {
                out[0] = summed(only, only)[0];
            } else {
                pairs_mut(out).iter_mut().zip(self.block.as_chunks().0).for_each(|(out, &[a, b])| *out = summed(a, b));
            }
        }
    }

    #[inline(always)]
    fn scatter(&mut self, arithmetic: Arithmetic, outside: &[f64], input: usize, other: &[f64], out: &mut [f64]) {
        out.fill(arithmetic.zero());
        for (far_state, outside) in outside.chunks_exact(outside.len() / self.far.len()).enumerate() {
            if self.step.is_merge {
                bytemuck::cast_slice_mut(&mut self.block).copy_from_slice(outside);
            } else {
                let far = self.far[far_state];
                for ((weight, &near), &outside) in self.block.iter_mut().zip(&self.near).zip(outside) {
                    *weight = arithmetic.times(f64x2::splat(outside), arithmetic.times(near, far));
                }
            }
            let sums = &mut pairs_mut(out)[self.base(input, far_state)..];
            let other = &pairs(other)[self.base(1 - input, far_state)..];
            for ((&weight, &own), &others) in self.block.iter().zip(&self.offsets[input]).zip(&self.offsets[1 - input])
            {
                let sum = &mut sums[own as usize];
                *sum =
                    arithmetic.plus((*sum).into(), arithmetic.times(weight, other[others as usize].into())).to_array();
            }
        }
    }

    /// The far weights with the new spin of a shift up, and with it down.
    #[inline(always)]
    fn far_pairs(&self) -> impl Iterator<Item = (&f64x2, &f64x2)> {
        let (new_up, new_down) = self.far.split_at(self.far.len() / 2);
        new_up.iter().zip(new_down)
    }

    /// A shift reads and writes straight through, and uses each input for both values of the new spin.
    #[inline(always)]
    fn shift_forward(&self, arithmetic: Arithmetic, input: &[f64], out: &mut [f64]) {
        let size = self.near.len();
        let (up, down) = out.split_at_mut(input.len() / 2);
        let blocks = up.chunks_exact_mut(size).zip(down.chunks_exact_mut(size)).zip(input.chunks_exact(2 * size));
        for (((up, down), input), (if_up, if_down)) in blocks.zip(self.far_pairs()) {
            let lanes = |weights: &f64x2| [f64x2::splat(weights.as_array()[0]), f64x2::splat(weights.as_array()[1])];
            let if_up = lanes(if_up);
            let if_down = lanes(if_down);
            let inputs = input.as_chunks::<4>().0.iter().zip(self.near.as_chunks::<2>().0);
            for ((up, down), (input, near)) in pairs_mut(up).iter_mut().zip(pairs_mut(down)).zip(inputs) {
                let first = arithmetic.times([input[0], input[1]].into(), near[0]);
                let second = arithmetic.times([input[2], input[3]].into(), near[1]);
                let old_up = first.interleave_low(second);
                let old_down = first.interleave_high(second);
                let summed = |far: [f64x2; 2]| {
                    arithmetic.plus(arithmetic.times(old_up, far[0]), arithmetic.times(old_down, far[1])).to_array()
                };
                *up = summed(if_up);
                *down = summed(if_down);
            }
        }
    }

    #[inline(always)]
    fn shift_backward(&self, arithmetic: Arithmetic, outside: &[f64], out: &mut [f64]) {
        let size = self.near.len();
        let (up, down) = outside.split_at(outside.len() / 2);
        let blocks = up.chunks_exact(size).zip(down.chunks_exact(size)).zip(out.chunks_exact_mut(2 * size));
        for (((up, down), out), (&if_up, &if_down)) in blocks.zip(self.far_pairs()) {
            for (((&up, &down), &near), out) in up.iter().zip(down).zip(&self.near).zip(pairs_mut(out)) {
                let with_up = arithmetic.times(f64x2::splat(up), if_up);
                let with_down = arithmetic.times(f64x2::splat(down), if_down);
                *out = arithmetic.times(arithmetic.plus(with_up, with_down), near).to_array();
            }
        }
    }
}
