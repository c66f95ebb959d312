//! The pass from the leaves to the roots, which gives log Z.

use std::f64::consts::LN_2;

use wide::f64x2;

use super::Problem;
use super::arithmetic::Arithmetic;
use super::kernel::Kernel;
use super::tree::Step;
use crate::numeric::sums::Compensated;

/// The logs of a plain table may span this much. The rest of f64's range is left to the backward pass.
const WIDEST_SPAN: f64 = 500.0;

#[derive(Clone, Default)]
pub struct Table {
    pub entries: Vec<f64>,
    /// A bound on how far the entries that count have sunk below 1, in logs.
    pub drift: f64,
}

/// The least and the greatest entry of a table with at least two.
pub fn range(entries: &[f64]) -> [f64; 2] {
    let mut least = f64x2::splat(f64::MAX);
    let mut greatest = f64x2::splat(f64::MIN);
    for &pair in entries.as_chunks::<2>().0 {
        least = least.fast_min(pair.into());
        greatest = greatest.fast_max(pair.into());
    }
    let [least, greatest] = [least.to_array(), greatest.to_array()];
    [
        if least[0] < least[1] { least[0] } else { least[1] },
        if greatest[0] > greatest[1] { greatest[0] } else { greatest[1] },
    ]
}

impl Table {
    /// Makes the greatest entry 1, and returns the range from before.
    pub fn rescale(&mut self, arithmetic: Arithmetic) -> [f64; 2] {
        let [least, greatest] = range(&self.entries);
        let factor = f64x2::splat(if arithmetic == Arithmetic::Plain { 1.0 / greatest } else { -greatest });
        for pair in self.entries.as_chunks_mut::<2>().0 {
            *pair = arithmetic.times((*pair).into(), factor).to_array();
        }
        self.drift = 0.0;
        [least, greatest]
    }
}

/// A table's memory, which is used again if the next has the same size.
#[derive(Default)]
pub struct Spare(pub Vec<f64>);

impl Spare {
    #[inline(always)]
    pub fn take(&mut self, size: usize) -> Vec<f64> {
        if self.0.len() != size && self.0.capacity().max(size) > 64 {
            self.0 = Vec::new();
        }
        self.0.resize(size, 0.0);
        std::mem::take(&mut self.0)
    }
}

/// Plain weights could underflow where it matters.
pub struct TooStrong;

/// All that the pass needs to go on from some step.
#[derive(Clone, Default)]
pub struct Forward {
    stack: Vec<Table>,
    /// Of the finished components, and of all that the tables on the stack have been divided by.
    pub log_z: Compensated,
}

impl Forward {
    /// Takes a step, and appends its inputs to the tape if there is one.
    #[inline(always)]
    pub fn step(
        &mut self,
        step: Step,
        problem: Problem,
        kernel: &mut Kernel,
        spare: &mut Spare,
        tape: Option<&mut Vec<f64>>,
    ) -> Result<(), TooStrong> {
        let arithmetic = kernel.arithmetic;
        let (couplings, field) = problem.terms(step);
        let strength: f64 = couplings.iter().map(|coupling| coupling.abs()).sum();
        let halving = if arithmetic == Arithmetic::Plain && !step.is_merge { LN_2 } else { 0.0 };
        self.log_z.add(strength + field.abs() + halving);

        let first = self.stack.len() - usize::from(step.inputs);
        let drift = |inputs: &[Table]| inputs.iter().map(|table| table.drift).sum::<f64>() + 2.0 * strength + halving;
        if arithmetic != Arithmetic::Max && drift(&self.stack[first..]) > WIDEST_SPAN {
            self.rescale(first, arithmetic);
        }
        let inputs = &self.stack[first..];
        let drift = drift(inputs);
        if arithmetic == Arithmetic::Plain && drift > WIDEST_SPAN {
            return Err(TooStrong);
        }
        if let Some(tape) = tape {
            inputs.iter().for_each(|table| tape.extend_from_slice(&table.entries));
        }

        let ones = [arithmetic.one(); 2];
        let input = |k: usize| inputs.get(k).map_or(&ones[..], |table| &table.entries);
        let mut entries = spare.take(step.output_size());
        kernel.prepare(step, couplings, field);
        kernel.forward([input(0), input(1)], &mut entries);
        if step.inputs > 0 {
            self.stack.truncate(first + 1);
            spare.0 = self.stack.pop().unwrap_or_default().entries;
        }
        match entries[..] {
            [total] => drop(self.log_z.add(if arithmetic == Arithmetic::Plain { libm::log(total) } else { total })),
            _ => self.stack.push(Table { entries, drift }),
        }
        Ok(())
    }

    /// Logs are rescaled too, since large ones lose digits.
    fn rescale(&mut self, first: usize, arithmetic: Arithmetic) {
        for table in &mut self.stack[first..] {
            let [least, greatest] = table.rescale(arithmetic);
            if arithmetic == Arithmetic::Plain {
                table.drift = libm::log(greatest / least);
                self.log_z.add(libm::log(greatest));
            } else {
                self.log_z.add(greatest);
            }
        }
    }
}
