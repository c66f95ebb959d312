//! The pass from the roots to the leaves, which gives means, or a ground state.
//!
//! For each forward table it makes the outside one: the weight of all that the forward table leaves out. Their product
//! is the joint law of the scope.

use wide::f64x4;

use super::arithmetic::Arithmetic;
use super::forward::{Spare, Table, range};
use super::kernel::Kernel;
use super::tree::{Step, bits, extract};
use super::{Moments, Problem, Want, moments};
use crate::model::limits::WIDEST_ELIMINATION;
use crate::numeric::kernels::precise::decay;

/// An outside table is rescaled before its greatest entry can have sunk further than this, in logs.
const DEEPEST_DRIFT: f64 = 100.0;
const MOST_BITS: usize = WIDEST_ELIMINATION + 1;

struct Outside {
    table: Table,
    /// The spin of each bit.
    spins: [u32; MOST_BITS],
}

pub struct Backward<'a> {
    want: Want,
    out: Moments<'a>,
    stack: Vec<Outside>,
    /// For a ground state: the state of each table's scope, in place of `stack`.
    states: Vec<u32>,
    spare: Spare,
    product: Spare,
}

impl Want {
    /// Whether the backward pass needs a step's inputs.
    #[inline(always)]
    pub(super) fn needs_inputs(self, step: Step) -> bool {
        match self {
            Self::LogZ => false,
            Self::Magnetisations => step.inputs == 2 || step.is_read,
            Self::Pairs | Self::GroundState => true,
        }
    }
}

/// Multiplies a table by another, and leaves plain weights. Logs are first lowered by `shift`, or by their greatest
/// if it is not given; that amount is returned.
fn join(arithmetic: Arithmetic, table: &mut [f64], other: &[f64], shift: Option<f64>) -> f64 {
    for (pair, &other) in table.as_chunks_mut::<2>().0.iter_mut().zip(other.as_chunks::<2>().0) {
        *pair = arithmetic.times((*pair).into(), other.into()).to_array();
    }
    if arithmetic == Arithmetic::Plain {
        return 0.0;
    }
    let shift = shift.unwrap_or_else(|| range(table)[1]);
    for [a, b] in table.as_chunks_mut::<2>().0 {
        [*a, *b, _, _] = decay(f64x4::from_array([shift - *a, shift - *b, 0.0, 0.0])).to_array();
    }
    shift
}

impl<'a> Backward<'a> {
    pub fn new(want: Want, out: Moments<'a>) -> Self {
        Self { want, out, stack: Vec::new(), states: Vec::new(), spare: Spare::default(), product: Spare::default() }
    }

    /// Undoes a step, and takes its inputs off the tape.
    #[inline(always)]
    pub fn step(&mut self, step: Step, problem: Problem, kernel: &mut Kernel, tape: &mut Vec<f64>) {
        let ones = [kernel.arithmetic.one(); 2];
        let mut inputs = [&ones[..]; 2];
        let mut rest = &tape[..];
        if self.want.needs_inputs(step) {
            for input in (0..step.inputs.into()).rev() {
                (rest, inputs[input]) = rest.split_at(rest.len() - step.input_size(input));
            }
        }
        match self.want {
            Want::GroundState => self.choose(step, problem, inputs),
            _ => self.spread(step, problem, kernel, inputs),
        }
        tape.truncate(rest.len());
    }

    /// Gives the spin its best value, now that its scope has theirs.
    fn choose(&mut self, step: Step, problem: Problem, inputs: [&[f64]; 2]) {
        let known = if step.output_size() > 1 { self.states.pop().unwrap_or_default() } else { 0 };
        let state = known >> u8::from(step.is_merge);
        let if_up = [extract(state, step.masks[0]) << 1, extract(state, step.masks[1]) << 1];
        let mut is_down = known & 1;
        if !step.is_merge {
            let (couplings, field) = problem.terms(step);
            let signed = |(bit, coupling): (usize, &f64)| if state >> bit & 1 == 0 { *coupling } else { -coupling };
            let pull = field + bits(step.coupled).zip(couplings).map(signed).sum::<f64>();
            let gain = |input: usize| inputs[input][if_up[input] as usize] - inputs[input][if_up[input] as usize + 1];
            is_down = u32::from(2.0 * pull + gain(0) + gain(1) < 0.0);
            self.out.m[step.spin as usize] = 1.0 - 2.0 * f64::from(is_down);
        }
        self.states.extend(if_up[..step.inputs.into()].iter().map(|state| state | is_down));
    }

    /// Makes the outside tables of the step's inputs from that of its output.
    fn spread(&mut self, step: Step, problem: Problem, kernel: &mut Kernel, inputs: [&[f64]; 2]) {
        let arithmetic = kernel.arithmetic;
        let outside = if step.output_size() > 1 { self.stack.pop() } else { None };
        let Outside { mut table, spins } = outside.unwrap_or_else(|| Outside {
            table: Table { entries: vec![arithmetic.one()], drift: 0.0 },
            spins: [0; MOST_BITS],
        });
        if table.drift > DEEPEST_DRIFT {
            table.rescale(arithmetic);
        }
        let scope = &spins[usize::from(step.is_merge)..];
        let (couplings, field) = problem.terms(step);
        kernel.prepare(step, couplings, field);
        // Only a shift's effect on the greatest entry is known beforehand.
        let strength: f64 = couplings.iter().map(|coupling| coupling.abs()).sum();
        let drift = if step.is_shift() { table.drift + 2.0 * strength + 1.0 } else { f64::INFINITY };
        let first = self.stack.len();
        for input in 0..step.inputs.max(1).into() {
            let mut entries = self.spare.take(step.input_size(input));
            kernel.backward(&table.entries, input, inputs[1 - input], &mut entries);
            let mut spins = [step.spin; MOST_BITS];
            spins[1..].iter_mut().zip(bits(step.masks[input])).for_each(|(spin, bit)| *spin = scope[bit]);
            self.stack.push(Outside { table: Table { entries, drift }, spins });
        }

        let wants_pairs = self.want == Want::Pairs && !step.is_merge;
        if step.is_read || wants_pairs {
            let (total, shift) = self.read_means(arithmetic, first, inputs[0]);
            if wants_pairs && step.coupled != 0 {
                // The step again with the spin held up: s s' = (2 [s is up] - 1) s'.
                let mut product = self.product.take(step.output_size());
                kernel.forbid_down();
                kernel.forward(inputs, &mut product);
                join(arithmetic, &mut product, &table.entries, Some(shift));
                let mut if_up = [0.0; MOST_BITS];
                moments::first(&mut product, &mut if_up[..step.width.into()]);
                for (pair, bit) in self.out.pairs[problem.slots(step.spin as usize)].iter_mut().zip(bits(step.coupled))
                {
                    *pair = 2.0 * if_up[bit] / total - self.out.m[scope[bit] as usize];
                }
                self.product.0 = product;
            }
        }
        self.stack.truncate(first + usize::from(step.inputs));
        self.spare.0 = table.entries;
    }

    /// Reads the means of a table's spins. Returns its total weight, and the shift of [`join`].
    fn read_means(&mut self, arithmetic: Arithmetic, place: usize, forward: &[f64]) -> (f64, f64) {
        let Outside { table, spins } = &self.stack[place];
        let mut product = self.product.take(forward.len());
        product.copy_from_slice(forward);
        let shift = join(arithmetic, &mut product, &table.entries, None);
        let sums = &mut [0.0; MOST_BITS][..forward.len().ilog2() as usize];
        let total = moments::first(&mut product, sums);
        spins.iter().zip(sums).for_each(|(&spin, sum)| self.out.m[spin as usize] = *sum / total);
        self.product.0 = product;
        (total, shift)
    }
}
