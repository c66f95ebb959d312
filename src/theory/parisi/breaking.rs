//! What breaking the symmetry between replicas takes off Theorem 2's value, for any profile.
//!
//! The ladder is climbed for a few groups of sites. Its first two steps gain nearly all that there is to gain, so
//! they alone are repeated on finer groups.

use super::functional::Reading;
use super::grouping::Grouping;
use super::ladder::{Ladder, Reach};
use super::{Goal, Stairs};
use crate::Result;
use crate::numeric::pace::Progress;

const FINE_STEPS: usize = 2;
/// The progress before and after each of the four groupings.
const STAGES: [f64; 5] = [0.1, 0.15, 0.6, 0.7, 1.0];
/// Against ungrouped solutions, grouping cost from 0.002 to 0.02 for each unit of the traits' scatter.
const ERROR_PER_SCATTER: f64 = 0.03;
/// Groups are not refined past this many nanoseconds of products with S.
const MOST_FOR_GROUPING: usize = 300_000_000;

/// The ladder of one grouping.
struct Grouped {
    ladder: Ladder,
    /// The error that the scatter within its groups suggests. It is 0 if the grouping is exact.
    slack: f64,
    groups_of_blocks: Vec<usize>,
}

pub struct Breaking {
    /// Climbed to the goal.
    tall: Grouped,
    /// On the finest groups, the change with 0, 1 and 2 steps, as far as both ladders reach.
    fine: Vec<Reading>,
    fine_error: f64,
}

impl Breaking {
    /// It keeps a staircase for each of the first so many `blocks`. `None` if a step is not found.
    pub async fn find(
        grouping: &mut Grouping<'_, '_>,
        h: f64,
        goal: Goal,
        blocks: usize,
        progress: Progress<'_>,
    ) -> Result<Option<Self>> {
        let is_sketch = matches!(goal, Goal::Sketch(_));
        let tall_count = blocks.max(if is_sketch || !is_affordable(grouping, 12) { 6 } else { 12 });
        let counts = [tall_count / 2, tall_count, 2 * tall_count, 4 * tall_count];
        let fine_steps = FINE_STEPS.min(reach(goal, 0.0).most);
        let mut tall: Option<Grouped> = None;
        let mut fine = vec![Reading::default()];
        let mut fine_error = 0.0;
        for (stage, count) in counts.into_iter().enumerate() {
            let is_too_dear = is_sketch || !is_affordable(grouping, count);
            if grouping.is_exact() && tall.is_some() || count > tall_count && is_too_dear {
                break;
            }
            grouping.refine(count).await;
            let [before, after] = [STAGES[stage], STAGES[stage + 1]];
            let slack = if grouping.is_exact() { 0.0 } else { ERROR_PER_SCATTER * grouping.scatter() };
            let mut ladder = Ladder::new(grouping.averaged(h)).await?;
            if !ladder.climb(Reach::exactly(fine_steps), &|_| ()).await {
                return Ok(None);
            }
            let coarser = std::mem::replace(&mut fine, (0..=ladder.steps()).map(|k| ladder.change(k)).collect());
            let movement = (fine[fine.len() - 1].free_energy - coarser[coarser.len() - 1].free_energy).abs();
            fine_error = ladder.unseen() + if grouping.is_exact() { 0.0 } else { slack + 2.0 * movement };

            // Near the threshold, only the finer groups may have steps to find.
            let is_due = count >= tall_count || grouping.is_exact();
            if is_due && tall.as_ref().is_none_or(|tall| tall.ladder.steps() < ladder.steps()) {
                let report = |done: f64| progress(before + (after - before) * done);
                if !ladder.climb(reach(goal, slack), &report).await {
                    return Ok(None);
                }
                let groups_of_blocks = (0..blocks).map(|block| grouping.group_of(block)).collect();
                tall = Some(Grouped { ladder, slack, groups_of_blocks });
            }
            progress(after);
        }
        Ok(tall.map(|tall| Self { tall, fine, fine_error }))
    }

    pub fn steps(&self) -> usize {
        self.tall.ladder.steps()
    }

    /// What the finest groups add to the tall ladder's rung k.
    fn correction(&self, k: usize) -> Reading {
        let k = k.min(self.fine.len() - 1);
        self.fine[k].plus(-1.0, self.tall.ladder.change(k))
    }

    /// Rung k less Theorem 2's value.
    pub fn change(&self, k: usize) -> Reading {
        self.tall.ladder.change(k).plus(1.0, self.correction(k))
    }

    /// The same at the goal, with the error of its free energy.
    pub fn change_at(&self, goal: Goal) -> (Reading, f64) {
        let Grouped { ladder, slack, .. } = &self.tall;
        let k = self.steps();
        let (change, ladder_error) = match goal {
            Goal::Limit | Goal::Sketch(_) if k > 0 => ladder.limit(),
            _ => (ladder.change(k), ladder.unseen()),
        };
        // The later steps gain a fraction of what the second does, and are off by a fraction of its correction.
        let second = (self.correction(2).free_energy - self.correction(1).free_energy).abs();
        let later_gain = ladder.change(k.min(FINE_STEPS)).free_energy - change.free_energy;
        let later_error = if k > FINE_STEPS && *slack > 0.0 { second + 0.05 * slack + 1e-3 * later_gain } else { 0.0 };
        (change.plus(1.0, self.correction(k)), self.fine_error + ladder_error + later_error)
    }

    /// Rung k, averaged over the sites.
    pub fn stairs(&self, k: usize) -> Stairs {
        self.tall.ladder.stairs(k, None)
    }

    pub fn stairs_of_blocks(&self, k: usize) -> Vec<Stairs> {
        self.tall.groups_of_blocks.iter().map(|&group| self.tall.ladder.stairs(k, Some(group))).collect()
    }
}

fn is_affordable(grouping: &Grouping, count: usize) -> bool {
    grouping.cost() <= MOST_FOR_GROUPING / count
}

/// Steps are not spent on digits that the grouping has lost.
fn reach(goal: Goal, slack: f64) -> Reach {
    match goal {
        Goal::Steps(steps) | Goal::Sketch(steps) => Reach::exactly(steps),
        Goal::Limit if slack == 0.0 => Reach { fewest: 8, most: 10, tolerance: 1e-6 },
        Goal::Limit => Reach { fewest: 4, most: 7, tolerance: (0.1 * slack).max(1e-6) },
    }
}
