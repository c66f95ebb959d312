//! What a view must provide, and the same with its types erased so that it can cross to a worker.

use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::pin::Pin;
use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Report;
use crate::Result;
use crate::numeric::pace::finish;
use crate::settings::{Input, Parameter, Settings};

pub trait View: 'static {
    const NAME: &str;
    const TITLE: &str;
    const PARAMETERS: &[Parameter];
    /// Whether, in the app, it shows the Lab's model instead of one of its own.
    const SHARES_MODEL: bool = false;

    /// All that a piece of work depends on. A task that prints the same as before is not done again.
    type Task: Debug;
    type Outcome: Serialize + DeserializeOwned;

    /// Refuses settings that are out of reach. It runs on the page's own thread, so it must be quick.
    fn plan(settings: &Settings) -> Result<Vec<Self::Task>>;

    async fn work(task: Self::Task, outlet: &Outlet) -> Result<Self::Outcome>;

    /// `outcomes` follow the plan; each is missing, a draft, or final. `None` while there is nothing to show.
    fn report(settings: &Settings, outcomes: Vec<Option<Self::Outcome>>) -> Option<Report>;
}

/// Where running work leaves its progress and its latest draft.
#[derive(Default)]
pub struct Outlet {
    pub progress: Cell<f64>,
    pub draft: RefCell<Option<Vec<u8>>>,
}

impl Outlet {
    /// Offers an outcome that is worth showing while the rest is computed.
    pub fn publish(&self, draft: &impl Serialize, progress: f64) {
        self.progress.set(progress);
        self.draft.replace(Some(encode(draft)));
    }
}

fn encode(outcome: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(outcome).unwrap_or_else(|_| unreachable!("outcomes are plain data"))
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).unwrap_or_else(|_| unreachable!("the same build encoded it"))
}

type Outcomes<'a> = [Option<&'a [u8]>];
type Work = Pin<Box<dyn Future<Output = Result<Vec<u8>>>>>;

/// A [`View`] in the registry. Outcomes are bytes.
pub struct Entry {
    pub name: &'static str,
    pub title: &'static str,
    pub parameters: &'static [Parameter],
    pub shares_model: bool,
    /// A key for each task of the plan.
    pub keys: fn(&Settings) -> Result<Vec<String>>,
    /// Starts the plan's task at a position.
    pub start: fn(&Settings, usize, Rc<Outlet>) -> Result<Work>,
    pub report: fn(&Settings, &Outcomes) -> Option<Report>,
}

impl Entry {
    pub(super) const fn of<V: View>() -> Self {
        Self {
            name: V::NAME,
            title: V::TITLE,
            parameters: V::PARAMETERS,
            shares_model: V::SHARES_MODEL,
            keys: |settings| Ok(V::plan(settings)?.iter().map(|task| format!("{} {task:?}", V::NAME)).collect()),
            start: |settings, index, outlet| {
                let task = V::plan(settings)?.swap_remove(index);
                Ok(Box::pin(async move { V::work(task, &outlet).await.map(|outcome| encode(&outcome)) }))
            },
            report: |settings, outcomes| V::report(settings, outcomes.iter().map(|bytes| bytes.map(decode)).collect()),
        }
    }

    pub fn read(&self, parameters: &Input) -> Result<Settings> {
        Settings::read(&format!("the parameters of {}", self.name), parameters, self.parameters, &[])
    }

    /// Does the whole plan on this thread.
    pub fn run(&self, parameters: &Input) -> Result<Report> {
        let settings = self.read(parameters)?;
        let tasks = 0..(self.keys)(&settings)?.len();
        let outcomes: Vec<Vec<u8>> =
            tasks.map(|index| finish((self.start)(&settings, index, Rc::default())?)).collect::<Result<_>>()?;
        let outcomes: Vec<Option<&[u8]>> = outcomes.iter().map(|bytes| Some(bytes.as_slice())).collect();
        Ok((self.report)(&settings, &outcomes).expect("a finished plan has a report"))
    }
}
