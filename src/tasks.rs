//! Work in pieces. A view plans its tasks and keeps a [`Ticket`] for each; workers do them in any order; the
//! tickets then fetch whichever outcomes have arrived, each with its own type.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::pin::Pin;
use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::model::cost::Cost;
use crate::numeric::digest::{Digest, digest_bytes, encode};

/// All that a piece of work depends on. A task that equals an earlier one is not done again.
#[expect(async_fn_in_trait, reason = "no future here crosses a thread")]
pub trait Task: Serialize + 'static {
    type Outcome: Serialize + DeserializeOwned;

    fn cost(&self) -> Cost;

    async fn run(&self, reporter: &Reporter) -> Result<Self::Outcome>;
}

/// Where running work leaves its progress and its latest draft.
#[derive(Default)]
pub struct Reporter {
    pub progress: Cell<f64>,
    pub draft: RefCell<Option<Vec<u8>>>,
}

impl Reporter {
    /// Offers an outcome that is worth showing while the rest is computed.
    pub fn publish(&self, draft: &impl Serialize, progress: f64) {
        self.progress.set(progress);
        self.draft.replace(Some(encode(draft)));
    }
}

/// Work under way, whose outcome is encoded so that it can cross from a worker.
pub type Running = Pin<Box<dyn Future<Output = Result<Vec<u8>>>>>;

/// A [`Task`] of any type.
pub trait AnyTask {
    fn key(&self) -> Digest;

    fn cost(&self) -> Cost;

    fn start(self: Rc<Self>, reporter: Rc<Reporter>) -> Running;
}

impl<T: Task> AnyTask for T {
    fn key(&self) -> Digest {
        digest_bytes(&[std::any::type_name::<T>().as_bytes(), &encode(self)].concat())
    }

    fn cost(&self) -> Cost {
        Task::cost(self)
    }

    fn start(self: Rc<Self>, reporter: Rc<Reporter>) -> Running {
        Box::pin(async move { self.run(&reporter).await.map(|outcome| encode(&outcome)) })
    }
}

pub struct Ticket<Outcome>(usize, PhantomData<Outcome>);

pub struct Planned {
    /// Tasks start in the order of their rounds.
    pub round: usize,
    pub task: Rc<dyn AnyTask>,
}

#[derive(Default)]
pub struct Tasks {
    pub planned: Vec<Planned>,
    /// How many measurements have been planned, whether of one task or of many.
    measurements: u64,
}

impl Tasks {
    /// A task of the first round.
    pub fn add<T: Task>(&mut self, task: T) -> Ticket<T::Outcome> {
        self.next_measurement();
        self.add_in_round(0, task)
    }

    pub fn add_in_round<T: Task>(&mut self, round: usize, task: T) -> Ticket<T::Outcome> {
        self.planned.push(Planned { round, task: Rc::new(task) });
        Ticket(self.planned.len() - 1, PhantomData)
    }

    /// A number that no other measurement of the plan has, from 1.
    pub fn next_measurement(&mut self) -> u64 {
        self.measurements += 1;
        self.measurements
    }

    /// Of all the tasks, one after another.
    pub fn cost(&self) -> Cost {
        self.planned.iter().fold(Cost::default(), |cost, planned| cost.then(planned.task.cost()))
    }
}

/// For each task of a plan, nothing yet, a draft or its final outcome.
#[derive(Clone, Copy)]
pub struct Outcomes<'a>(pub &'a [Option<Vec<u8>>]);

impl Outcomes<'_> {
    pub fn get<Outcome: DeserializeOwned>(self, ticket: &Ticket<Outcome>) -> Option<Outcome> {
        let bytes = self.0.get(ticket.0)?.as_ref()?;
        Some(postcard::from_bytes(bytes).unwrap_or_else(|_| unreachable!("the same build encoded it")))
    }
}
