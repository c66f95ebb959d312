//! Work for a worker, advanced a slice at a time.

use std::pin::Pin;
use std::rc::Rc;
use std::task::Poll;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::plan::Plan;
use super::{input, output};
use crate::Result;
use crate::calls::{Call, reading_options};
use crate::formats::{check_file_size, read_matrix};
use crate::numeric::pace::advance;
use crate::views::Outlet;

#[wasm_bindgen]
pub struct Job {
    work: Pin<Box<dyn Future<Output = Result<JsValue>>>>,
    outlet: Rc<Outlet>,
}

#[wasm_bindgen]
impl Job {
    /// One of the API's calls. Making the job checks the arguments and does no work.
    pub fn call(name: &str, model: &JsValue, options: &JsValue, as_file: bool) -> Result<Job> {
        Ok(Self::answering(Call::read(name, &input::read(model), &input::read(options))?, as_file))
    }

    /// A call on the model of a view's plan, as a file.
    pub fn file(plan: &Plan, name: &str) -> Result<Job> {
        Ok(Self::answering(Call::of_view(name, &plan.input).map_err(plan.spell)?, true))
    }

    /// Refuses a file that is too large, before it is read.
    #[wasm_bindgen(js_name = checkFileSize)]
    pub fn check_size(bytes: f64) -> Result<()> {
        check_file_size(bytes as usize)
    }

    /// Reads a matrix from the bytes of a file, which are not copied until the work starts.
    pub fn read(bytes: Uint8Array, options: &JsValue) -> Result<Job> {
        check_file_size(bytes.length() as usize)?;
        let options = reading_options(&input::read(options))?;
        let outlet = Rc::<Outlet>::default();
        let own = outlet.clone();
        let work = Box::pin(async move {
            read_matrix(&bytes.to_vec(), options, &|done| own.progress.set(done)).await.map(output::read)
        });
        Ok(Self { work, outlet })
    }

    fn answering(call: Call, as_file: bool) -> Self {
        let outlet = Rc::<Outlet>::default();
        let own = outlet.clone();
        let work = Box::pin(async move {
            let progress = |fraction| own.progress.set(fraction);
            if as_file { call.file(&progress).await } else { call.answer(&progress).await }.map(output::answer)
        });
        Self { work, outlet }
    }

    /// One task of a view's plan. Its result is an outcome's bytes.
    pub fn task(plan: &Plan, index: usize) -> Result<Job> {
        let outlet = Rc::<Outlet>::default();
        let (task, spell) = ((plan.entry.start)(&plan.settings, index, outlet.clone())?, plan.spell);
        let work = Box::pin(async move { Ok(Uint8Array::from(&task.await.map_err(spell)?[..]).into()) });
        Ok(Self { work, outlet })
    }

    /// Works for a few milliseconds. Returns the result, or `undefined` if there is more to do.
    #[wasm_bindgen(unchecked_return_type = "unknown")]
    pub fn advance(&mut self) -> Result<JsValue> {
        match advance(self.work.as_mut()) {
            Poll::Ready(result) => result,
            Poll::Pending => Ok(JsValue::UNDEFINED),
        }
    }

    pub fn progress(&self) -> f64 {
        self.outlet.progress.get()
    }

    /// The draft outcome published since this was last asked, if any.
    pub fn draft(&self) -> Option<Vec<u8>> {
        self.outlet.draft.take()
    }
}
