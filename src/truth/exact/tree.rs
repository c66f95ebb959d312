//! The steps that eliminate spins in a given order, and what they cost.
//!
//! Summing a spin out leaves a table over its scope: the later spins that it, or a spin eliminated into it, is coupled
//! to. The first spin of that scope takes the table in turn, so the steps form a tree. They are listed children first,
//! and work on a stack of tables. Bit b of a table's index is spin b of its scope: 0 for +1, and 1 for -1.

use super::lists::{Lists, NONE};
use crate::model::limits::WIDEST_ELIMINATION;
use crate::numeric::pace::yield_if_due;

/// A band is at least this wide, so that its steps are shifts.
pub const NARROWEST_SHIFT: usize = 2;
/// Rough nanoseconds for a step that is not a shift, besides its tables.
const OVERHEAD: f64 = 300.0;

#[derive(Clone, Copy, Default)]
pub struct Step {
    /// The place in the order of the spin that is bit 0 of every input.
    pub spin: u32,
    /// The bits of the scope that the spin is coupled to.
    pub coupled: u32,
    /// The bits of the scope that each input also has. The second input is the top of the stack.
    pub masks: [u32; 2],
    /// The number of spins in the scope.
    pub width: u8,
    pub inputs: u8,
    /// A merge only multiplies its two inputs, and keeps the spin as bit 0. So no step needs more than two.
    pub is_merge: bool,
    /// Whether the means of the first input's spins are read here. Few steps suffice to read them all.
    pub is_read: bool,
}

impl Step {
    /// Whether the scope is that of its one input, less the first spin and with a new last one. All of a band's steps
    /// are like that, and most of a grid's.
    #[inline(always)]
    pub fn is_shift(&self) -> bool {
        self.inputs == 1 && usize::from(self.width) >= NARROWEST_SHIFT && self.masks[0] == (1 << (self.width - 1)) - 1
    }

    #[inline(always)]
    pub fn input_size(&self, input: usize) -> usize {
        2 << self.masks[input].count_ones()
    }

    #[inline(always)]
    pub fn output_size(&self) -> usize {
        1 << (self.width + u8::from(self.is_merge))
    }

    /// Rough nanoseconds, forwards and back.
    #[inline(always)]
    pub fn cost(&self) -> f64 {
        let states = weighted_states(self.width.into());
        match self.is_shift() {
            true => 0.5 * states + 30.0 * f64::from(self.width),
            false => (2.0 + f64::from(self.inputs)) * states + OVERHEAD,
        }
    }
}

/// The states of a scope. Those of a large table count for more, since it leaves the cache and needs checkpoints.
#[inline(always)]
fn weighted_states(width: usize) -> f64 {
    f64::from(1 << width) * (1.0 + width.saturating_sub(17) as f64 / 3.0)
}

/// The bits of `value` that lie in `mask`, packed together.
#[inline(always)]
pub fn extract(value: u32, mask: u32) -> u32 {
    bits(mask).enumerate().map(|(packed, bit)| (value >> bit & 1) << packed).sum()
}

/// The inverse of [`extract`].
fn deposit(packed: u32, mask: u32) -> u32 {
    bits(mask).enumerate().map(|(from, bit)| (packed >> from & 1) << bit).sum()
}

/// The places of a mask's ones, from the lowest.
#[inline(always)]
pub fn bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then_some(mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}

#[derive(Default)]
pub struct Tree {
    pub steps: Vec<Step>,
    /// The largest scope.
    pub width: usize,
    /// The entries of all tables together, and the most that the stack holds at once.
    pub states: f64,
    pub peak: f64,
    /// Rough nanoseconds for the magnetisations.
    pub cost: f64,
}

/// Rough nanoseconds for [`Tree::band`].
pub fn band_cost(n: usize, width: usize) -> f64 {
    let width = width.max(NARROWEST_SHIFT);
    n as f64 * (0.5 * weighted_states(width) + 30.0 * width as f64)
}

impl Tree {
    /// Each of n spins is coupled to the next `width`.
    pub fn band(n: usize, width: usize) -> Self {
        let step = |spin: usize| {
            let own = width.min(n - 1 - spin);
            let inherited = if spin == 0 { 0 } else { own.min(width - 1) };
            Step {
                spin: spin as u32,
                coupled: (1 << own) - 1,
                masks: [(1 << inherited) - 1, 0],
                width: own as u8,
                inputs: u8::from(spin > 0),
                ..Step::default()
            }
        };
        Self::of((0..n).map(step).collect())
    }

    /// For the first `n` spins of an order, given the `later` neighbours of each. `None` if that is too wide.
    pub async fn new(later: &Lists, n: usize) -> Option<Self> {
        let family = Family::of(later, n).await?;
        // A spin's steps come last among those of its subtree, so parents are laid out before their children.
        let mut steps = vec![Step::default(); family.total_steps];
        let mut starts = vec![0; n];
        let mut next_root = 0;
        let mut children = Vec::new();
        for spin in (0..n).rev() {
            let scope = family.scopes.get(spin);
            if scope.is_empty() {
                starts[spin] = next_root;
                next_root += family.subtree_steps[spin];
            }
            family.list_children(spin, &mut children);
            let mut step = Step { spin: spin as u32, width: scope.len() as u8, ..Step::default() };
            let mut next = starts[spin];
            for (k, &child) in children.iter().enumerate() {
                starts[child] = next;
                next += family.subtree_steps[child];
                let mask = mask_within(&family.scopes.get(child)[1..], scope);
                if k >= 2 {
                    let union = step.masks[1] | mask;
                    let masks = [extract(step.masks[1], union), extract(mask, union)];
                    let width = union.count_ones() as u8;
                    steps[next as usize] = Step { masks, width, inputs: 2, is_merge: true, ..step };
                    next += 1;
                }
                step.masks[k.min(1)] |= mask;
            }
            step.inputs = children.len().min(2) as u8;
            step.coupled = mask_within(later.get(spin), scope);
            steps[next as usize] = step;
            yield_if_due(50).await;
        }
        Some(Self::of(steps))
    }

    /// Adds up the costs, and chooses where to read.
    fn of(mut steps: Vec<Step>) -> Self {
        let mut tree = Self::default();
        // For each table on the stack, the spins that have been read.
        let mut stack: Vec<u32> = Vec::new();
        let mut held = 0.0;
        for step in &mut steps {
            let mut read = [0; 2];
            for input in (0..step.inputs.into()).rev() {
                read[input] = stack.pop().unwrap_or_default();
                held -= step.input_size(input) as f64;
            }
            let is_spin_read = (read[0] | read[1]) & 1;
            step.is_read = !step.is_merge && is_spin_read == 0;
            let first = if step.is_read { u32::MAX } else { read[0] };
            let in_scope = match step.is_shift() {
                true => first >> 1 & step.masks[0],
                false => deposit(first >> 1, step.masks[0]) | deposit(read[1] >> 1, step.masks[1]),
            };
            if step.output_size() > 1 {
                stack.push(if step.is_merge { in_scope << 1 | is_spin_read } else { in_scope });
                held += step.output_size() as f64;
            }
            tree.width = tree.width.max(step.width.into());
            tree.states += step.output_size() as f64;
            tree.peak = crate::numeric::sums::at_least(held, tree.peak);
            tree.cost += step.cost();
        }
        Self { steps, ..tree }
    }

    /// The part of the cost that a better order could save.
    pub fn table_cost(&self) -> f64 {
        self.cost.min(8.0 * self.states)
    }
}

/// Which entries of a rising list are also in a rising part of it.
fn mask_within(part: &[u32], whole: &[u32]) -> u32 {
    let mut rest = part.iter().peekable();
    whole.iter().enumerate().map(|(bit, spin)| u32::from(rest.next_if_eq(&spin).is_some()) << bit).sum()
}

/// Each spin's scope and children.
struct Family {
    scopes: Lists,
    last_child: Vec<u32>,
    earlier_sibling: Vec<u32>,
    subtree_steps: Vec<u32>,
    total_steps: usize,
}

impl Family {
    async fn of(later: &Lists, n: usize) -> Option<Self> {
        let mut family = Self {
            scopes: Lists::new(),
            last_child: vec![NONE; n],
            earlier_sibling: vec![NONE; n],
            subtree_steps: vec![1; n],
            total_steps: 0,
        };
        let mut scope = Vec::new();
        let mut children = Vec::new();
        for spin in 0..n {
            family.list_children(spin, &mut children);
            scope.clear();
            children.iter().for_each(|&child| scope.extend_from_slice(&family.scopes.get(child)[1..]));
            scope.extend_from_slice(later.get(spin));
            scope.sort_unstable();
            scope.dedup();
            if scope.len() > WIDEST_ELIMINATION {
                return None;
            }
            family.subtree_steps[spin] += children.len().saturating_sub(2) as u32;
            if let Some(&parent) = scope.first() {
                family.earlier_sibling[spin] = std::mem::replace(&mut family.last_child[parent as usize], spin as u32);
                family.subtree_steps[parent as usize] += family.subtree_steps[spin];
            } else {
                family.total_steps += family.subtree_steps[spin] as usize;
            }
            family.scopes.push(scope.iter().copied());
            yield_if_due(50 + 20 * scope.len()).await;
        }
        Some(family)
    }

    /// The widest child comes first, so that it is never merged. The others follow from the earliest, which tend to
    /// be the narrowest.
    fn list_children(&self, spin: usize, children: &mut Vec<usize>) {
        children.clear();
        let mut child = self.last_child[spin];
        while child != NONE {
            children.push(child as usize);
            child = self.earlier_sibling[child as usize];
        }
        children.reverse();
        if let Some(widest) = (0..children.len()).max_by_key(|&k| self.scopes.get(children[k]).len()) {
            children[..=widest].rotate_right(1);
        }
    }
}
