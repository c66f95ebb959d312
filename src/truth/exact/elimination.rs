//! Runs a tree's steps forwards and back within a bounded memory.
//!
//! The backward pass needs some of the forward tables, which wait on a tape. If they are many, the steps are cut into
//! segments, and each segment's tape is made again from a checkpoint when its turn comes. If the checkpoints are many
//! too, they are kept at several levels, like the digits of a counter.

use std::ops::Range;

use super::arithmetic::Arithmetic;
use super::backward::Backward;
use super::forward::{Forward, Spare, TooStrong};
use super::kernel::Kernel;
use super::tree::{Step, Tree};
use super::{Moments, Problem, Want};
use crate::numeric::pace::{Progress, yield_if_due};

/// In entries. A tape may always take 32 MB. Neither it nor one level of checkpoints grows past 268 MB by choice.
const LEAST_ROOM: f64 = (1 << 22) as f64;
pub const MOST_ROOM: f64 = (1 << 25) as f64;
/// Rough nanoseconds of steps between two chances to pause.
const STRETCH: f64 = 1e5;

struct Schedule {
    segments: Vec<Range<usize>>,
    longest_tape: f64,
    /// The base of the counter.
    fanout: usize,
}

impl Schedule {
    fn new(tree: &Tree, want: Want, most_room: f64) -> Self {
        let taped = |step: &Step| match want.needs_inputs(*step) {
            true => (0..step.inputs.into()).map(|input| step.input_size(input) as f64).sum(),
            false => 0.0,
        };
        let room = (tree.steps.iter().map(taped).sum::<f64>() * tree.peak).sqrt().max(LEAST_ROOM).min(most_room);
        let mut segments = Vec::new();
        let mut longest_tape = 0.0;
        let mut end = tree.steps.len();
        let mut length = 0.0;
        // From the end, since the last segment is the one that is not made twice.
        for (k, size) in tree.steps.iter().map(taped).enumerate().rev().filter(|&(_, size)| size > 0.0) {
            if length > 0.0 && length + size > room {
                segments.push(k + 1..end);
                end = k + 1;
                length = 0.0;
            }
            length += size;
            longest_tape = crate::numeric::sums::at_least(length, longest_tape);
        }
        segments.push(0..end);
        segments.reverse();
        let fanout = ((most_room / tree.peak.max(1.0)) as usize).clamp(2, segments.len().max(2));
        Self { segments, longest_tape, fanout }
    }

    fn levels(&self) -> u32 {
        (self.segments.len() - 1).checked_ilog(self.fanout).map_or(0, |top| top + 1)
    }

    /// Whether to keep a checkpoint at the start of a segment, on the way to a later one.
    fn keeps(&self, segment: usize, target: usize) -> bool {
        let mut span = self.fanout;
        while segment.is_multiple_of(span) {
            span *= self.fanout;
        }
        segment / span == target / span
    }
}

/// A bound on the memory that the tables of any [`Want`] take. Small tables need two levels of checkpoints at most.
pub fn bytes(tree: &Tree) -> f64 {
    if tree.peak < 1e5 {
        return 8.0 * 3.0 * MOST_ROOM;
    }
    let schedule = Schedule::new(tree, Want::Pairs, MOST_ROOM);
    let checkpoints = f64::from(schedule.levels()) * (schedule.fanout - 1) as f64;
    8.0 * (schedule.longest_tape + (checkpoints + 4.0) * tree.peak)
}

/// Returns log Z, or for a ground state the log of its weight.
pub async fn solve(
    tree: &Tree,
    most_room: f64,
    problem: Problem<'_>,
    want: Want,
    out: Moments<'_>,
    progress: Progress<'_>,
) -> f64 {
    let schedule = Schedule::new(tree, want, most_room);
    let recomputed = match schedule.levels() {
        0 => 0.0,
        levels => f64::from(levels) * (1.0 - 1.0 / schedule.fanout as f64),
    };
    let passes = if want == Want::LogZ { 1.0 } else { 2.0 + recomputed };
    let mut run = Run {
        steps: &tree.steps,
        problem,
        want,
        kernel: Kernel::new(if want == Want::GroundState { Arithmetic::Max } else { Arithmetic::Plain }),
        forward: Forward::default(),
        backward: Backward::new(want, out),
        spare: Spare::default(),
        tape: Vec::with_capacity(schedule.longest_tape as usize),
        done: 0.0,
        progress: &|done| progress((done / (passes * tree.cost)).min(1.0)),
    };
    loop {
        match run.follow(&schedule).await {
            Ok(log_z) => return log_z,
            Err(TooStrong) => run.kernel = Kernel::new(Arithmetic::Log),
        }
    }
}

struct Run<'a> {
    steps: &'a [Step],
    problem: Problem<'a>,
    want: Want,
    kernel: Kernel,
    forward: Forward,
    backward: Backward<'a>,
    spare: Spare,
    tape: Vec<f64>,
    /// The cost of the steps taken so far, which `progress` hears.
    done: f64,
    progress: Progress<'a>,
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Forward,
    Taping,
    Backward,
}

impl Run<'_> {
    /// It can fail only before the backward pass has begun.
    async fn follow(&mut self, schedule: &Schedule) -> Result<f64, TooStrong> {
        let mut checkpoints = Vec::<(usize, Forward)>::new();
        let mut log_z = None;
        self.tape.clear();
        for (target, steps) in schedule.segments.iter().enumerate().rev() {
            let start;
            (start, self.forward) = checkpoints.pop().unwrap_or_default();
            for segment in start..target {
                if segment > 0 && schedule.keeps(segment, target) {
                    checkpoints.push((segment, self.forward.clone()));
                }
                self.run(schedule.segments[segment].clone(), Pass::Forward).await?;
            }
            self.run(steps.clone(), Pass::Taping).await?;
            log_z.get_or_insert(std::mem::take(&mut self.forward).log_z.total());
            self.spare = Spare::default();
            if self.want != Want::LogZ {
                self.run(steps.clone(), Pass::Backward).await?;
            }
        }
        Ok(log_z.unwrap_or_default())
    }

    async fn run(&mut self, mut steps: Range<usize>, pass: Pass) -> Result<(), TooStrong> {
        while !steps.is_empty() {
            let cost = self.stretch(&mut steps, pass)?;
            self.done += cost;
            (self.progress)(self.done);
            yield_if_due((cost * if self.kernel.arithmetic == Arithmetic::Log { 5.0 } else { 0.5 }) as usize).await;
        }
        Ok(())
    }

    /// Takes some of the steps, and returns their cost.
    #[inline(never)]
    fn stretch(&mut self, steps: &mut Range<usize>, pass: Pass) -> Result<f64, TooStrong> {
        let mut cost = 0.0;
        while cost < STRETCH {
            let Some(k) = (if pass == Pass::Backward { steps.next_back() } else { steps.next() }) else { break };
            let step = self.steps[k];
            if pass == Pass::Backward {
                self.backward.step(step, self.problem, &mut self.kernel, &mut self.tape);
            } else {
                let tape = (pass == Pass::Taping && self.want.needs_inputs(step)).then_some(&mut self.tape);
                self.forward.step(step, self.problem, &mut self.kernel, &mut self.spare, tape)?;
            }
            cost += step.cost();
        }
        Ok(cost)
    }
}
