//! Work in stages, as a call that spreads over the workers plans it.

use std::cell::RefCell;

use glasslab::model::cost::Cost;
use glasslab::numeric::pace::yield_if_due;
use glasslab::tasks::{Reporter, Stages, Task, do_stages};
use glasslab::{Error, Result, finish};
use serde::Serialize;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::support::assert_refused;

#[derive(Serialize)]
struct Square(u32);

impl Task for Square {
    type Outcome = u32;

    fn cost(&self) -> Cost {
        Cost::of_nanoseconds(1e9)
    }

    async fn run(&self, reporter: &Reporter) -> Result<u32> {
        reporter.progress.set(0.5);
        yield_if_due(usize::MAX).await;
        self.0.checked_mul(self.0).ok_or_else(|| Error::new("root", "is too large"))
    }
}

/// The sum of the squares up to `root` squared. The first stage decides how many tasks the second has.
fn sum_of_squares(root: u32, stages: &mut Stages) -> Result<Option<u32>> {
    let last = stages.tasks.add(Square(root));
    let Some(outcomes) = stages.wait() else { return Ok(None) };
    let terms: Vec<_> = (1..=outcomes.get(&last).unwrap()).map(|k| stages.tasks.add(Square(k))).collect();
    let Some(outcomes) = stages.wait() else { return Ok(None) };
    Ok(terms.iter().map(|term| outcomes.get(term)).sum())
}

#[wasm_bindgen_test(unsupported = test)]
fn a_later_stage_depends_on_an_earlier_one_and_progress_never_falls() {
    let heard = RefCell::new(Vec::new());
    // The estimate of 2 s is too low, as it is for a pilot that finds the job hard.
    let sum = finish(do_stages(|stages| sum_of_squares(3, stages), 2.0, &|done| heard.borrow_mut().push(done)));
    assert_eq!(sum, Ok(Some(9 * 10 * 19 / 6)));
    let heard = heard.into_inner();
    assert!(heard.is_sorted(), "{heard:?}");
    assert_eq!([heard[1], heard[heard.len() - 1]], [0.25, 0.95]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_task_that_fails_ends_the_work() {
    assert_refused(finish(do_stages(|stages| sum_of_squares(1 << 16, stages), 1.0, &|_| ())), "root", "too large");
}
