//! Work for a worker, advanced a slice at a time.

use std::pin::Pin;
use std::rc::Rc;
use std::task::Poll;

use js_sys::{Float64Array, Uint8Array};
use wasm_bindgen::prelude::*;

use super::planned::PlannedView;
use super::planned_call::PlannedCall;
use super::{input, object, output};
use crate::Result;
use crate::calls::{self, Prepared, reading};
use crate::formats::check_file_size;
use crate::numeric::pace::advance;
use crate::record::Record;
use crate::tasks::{Memory, Reporter, Running};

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

    /// `answer` is there if the call's tasks have been done already.
    fn answering(call: Prepared, answer: Option<Record>, as_file: bool) -> Self {
        Self::new(async move |reporter| {
            let answer = match answer {
                Some(answer) => answer,
                None => call.answer(&|fraction| reporter.progress.set(fraction)).await?,
            };
            match as_file {
                true => Ok(Uint8Array::from(call.file(&answer).await?.as_bytes()).into()),
                false => Ok(output::record(answer)),
            }
        })
    }

    fn of_task(start: impl FnOnce(Rc<Reporter>) -> Running) -> Self {
        Self::new(|reporter| {
            let running = start(reporter);
            async move { Ok(Uint8Array::from(&running.await?[..]).into()) }
        })
    }
}

#[wasm_bindgen]
impl Job {
    /// The answer to one of the API's calls or, if that wants more tasks done first, `{ wanted }` with their seconds.
    pub fn call(planned: PlannedCall) -> Job {
        if planned.answer.is_some() || planned.wanted.is_empty() {
            return Self::answering(planned.call, planned.answer, planned.as_file);
        }
        Self::new(async move |_| Ok(object([("wanted", Float64Array::from(&planned.wanted()[..]).into())])))
    }

    /// One of the tasks that a call wants. Its result is an outcome's bytes.
    #[wasm_bindgen(js_name = taskOfCall)]
    pub fn task_of_call(planned: &PlannedCall, position: usize) -> Job {
        Self::of_task(|reporter| planned.wanted[position].clone().start(reporter))
    }

    /// A call on what a view shows, as a file.
    pub fn file(planned: &PlannedView, name: &str) -> Result<Job> {
        let attributes = planned.view.attributes_for_calls();
        let call = calls::find(name)?.prepare_for_view(&attributes, planned.file.as_ref())?;
        call.check_file()?;
        Ok(Self::answering(call, None, true))
    }

    /// Refuses a file that is too large, before it is read.
    #[wasm_bindgen(js_name = checkFileSize)]
    pub fn check_size(bytes: f64) -> Result<()> {
        check_file_size(bytes as usize)
    }

    /// Reads a matrix from the bytes of a file, which are not copied until the work starts.
    pub fn read(bytes: Uint8Array, options: &JsValue) -> Result<Job> {
        check_file_size(bytes.length() as usize)?;
        let options = reading::check(&input::read(options))?;
        Ok(Self::new(async move |reporter| {
            reading::answer(&bytes.to_vec(), options, &|done| reporter.progress.set(done)).await.map(output::record)
        }))
    }

    /// One task of a view. Its result is an outcome's bytes.
    pub fn task(planned: &PlannedView, position: usize) -> Job {
        Self::of_task(|reporter| planned.view.start(position, reporter))
    }

    /// The next frame of a live view. A worker runs one such view, and remembers it.
    pub fn frame(planned: &PlannedView, steps: usize) -> Result<Job> {
        thread_local!(static MEMORY: Memory = Memory::default());
        let running = planned.view.live(MEMORY.with(Memory::clone), steps)?;
        Ok(Self::of_task(|_| running))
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
