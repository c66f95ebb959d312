//! Work for a worker, advanced a slice at a time.

use std::pin::Pin;
use std::rc::Rc;
use std::task::Poll;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::planned::PlannedView;
use super::{input, output};
use crate::Result;
use crate::calls::{self, Prepared, reading};
use crate::formats::check_file_size;
use crate::numeric::pace::advance;
use crate::tasks::Reporter;

#[wasm_bindgen]
pub struct Job {
    work: Pin<Box<dyn Future<Output = Result<JsValue>>>>,
    reporter: Rc<Reporter>,
}

impl Job {
    fn new<Work: Future<Output = Result<JsValue>> + 'static>(start: impl FnOnce(Rc<Reporter>) -> Work) -> Self {
        let reporter = Rc::<Reporter>::default();
        Self { work: Box::pin(start(reporter.clone())), reporter }
    }

    fn answering(call: Prepared, as_file: bool) -> Result<Self> {
        if as_file {
            call.check_file()?;
        }
        Ok(Self::new(async move |reporter| {
            let progress = |fraction| reporter.progress.set(fraction);
            match as_file {
                true => Ok(Uint8Array::from(call.file(&progress).await?.as_bytes()).into()),
                false => call.answer(&progress).await.map(output::record),
            }
        }))
    }
}

#[wasm_bindgen]
impl Job {
    /// One of the API's calls. Making the job checks the arguments and does no work.
    pub fn call(name: &str, model: &JsValue, options: &JsValue, as_file: bool) -> Result<Job> {
        Self::answering(calls::find(name)?.prepare(&input::read(model), &input::read(options))?, as_file)
    }

    /// A call on what a view shows, as a file.
    pub fn file(planned: &PlannedView, name: &str) -> Result<Job> {
        let attributes = planned.view.attributes_for_calls();
        Self::answering(calls::find(name)?.prepare_for_view(&attributes, planned.file.as_ref())?, true)
    }

    /// Refuses a file that is too large, before it is read.
    #[wasm_bindgen(js_name = checkFileSize)]
    pub fn check_size(bytes: f64) -> Result<()> {
        check_file_size(bytes as usize)
    }

    /// Reads a matrix from the bytes of a file, which are not copied until the work starts.
    pub fn read(bytes: Uint8Array, options: &JsValue) -> Result<Job> {
        check_file_size(bytes.length() as usize)?;
        let options = reading::Options::check(&input::read(options))?;
        Ok(Self::new(async move |reporter| {
            options.answer(&bytes.to_vec(), &|done| reporter.progress.set(done)).await.map(output::record)
        }))
    }

    /// One task of a view. Its result is an outcome's bytes.
    pub fn task(planned: &PlannedView, position: usize) -> Job {
        Self::new(|reporter| {
            let running = planned.view.start(position, reporter);
            async move { Ok(Uint8Array::from(&running.await?[..]).into()) }
        })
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
        self.reporter.progress.get()
    }

    /// The draft outcome published since this was last asked, if any.
    pub fn draft(&self) -> Option<Vec<u8>> {
        self.reporter.draft.take()
    }
}
