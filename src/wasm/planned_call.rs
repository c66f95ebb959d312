//! A call with checked arguments, and the tasks that it wants done next.

use std::rc::Rc;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::input;
use crate::Result;
use crate::calls::{self, Prepared};
use crate::record::Record;
use crate::tasks::{AnyTask, Outcomes, Stages};

#[wasm_bindgen]
pub struct PlannedCall {
    pub(super) call: Prepared,
    pub(super) as_file: bool,
    pub(super) wanted: Vec<Rc<dyn AnyTask>>,
    /// Once all the tasks of a call that has some are done.
    pub(super) answer: Option<Record>,
}

#[wasm_bindgen]
impl PlannedCall {
    /// Checks the arguments and does no work. `outcomes` are those of the stages that are done.
    #[wasm_bindgen(constructor)]
    pub fn new(
        name: &str,
        model: &JsValue,
        options: &JsValue,
        as_file: bool,
        outcomes: Vec<Uint8Array>,
    ) -> Result<PlannedCall> {
        let call = calls::find(name)?.prepare(&input::read(model), &input::read(options))?;
        if as_file {
            call.check_file()?;
        }
        let outcomes: Vec<Option<Vec<u8>>> = outcomes.iter().map(|bytes| Some(bytes.to_vec())).collect();
        let mut stages = Stages::after(Outcomes(&outcomes));
        let answer = call.spread(&mut stages)?;
        let wanted = stages.wanted().iter().map(|planned| planned.task.clone()).collect();
        Ok(Self { call, as_file, wanted, answer })
    }

    /// The rough seconds of each task that is wanted. There are none if one worker does the whole call.
    pub fn wanted(&self) -> Vec<f64> {
        self.wanted.iter().map(|task| task.cost().seconds).collect()
    }

    /// Of the whole call on one core, roughly.
    pub fn seconds(&self) -> f64 {
        self.call.cost.seconds
    }
}
