//! Work in pieces. A view or a call plans its tasks and keeps a [`Ticket`] for each; workers do them in any order;
//! the tickets then fetch whichever outcomes have arrived, each with its own type.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::marker::PhantomData;
use std::pin::Pin;
use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::model::cost::Cost;
use crate::numeric::digest::{Digest, digest_bytes, encode};
use crate::numeric::pace::{Progress, advance};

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

/// What a live view keeps in its worker from one frame to the next.
#[derive(Clone, Default)]
pub struct Memory(Rc<Cell<Option<Box<dyn Any>>>>);

impl Memory {
    pub fn take<T: 'static>(&self) -> Option<T> {
        self.0.take()?.downcast().ok().map(|kept| *kept)
    }

    pub fn keep<T: 'static>(&self, kept: T) {
        self.0.set(Some(Box::new(kept)));
    }
}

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

/// Work whose later tasks may depend on the outcomes of earlier ones.
///
/// Tasks never travel: each worker finds its own by planning again. So the function that plans is called many times,
/// with more outcomes each time. It must be quick, and plan the same tasks whenever it has the same outcomes.
pub struct Stages<'a> {
    pub tasks: Tasks,
    /// The outcomes of the stages that are done, in the order of planning.
    done: Outcomes<'a>,
}

impl<'a> Stages<'a> {
    pub fn after(done: Outcomes<'a>) -> Self {
        Self { tasks: Tasks::default(), done }
    }

    /// Ends a stage. It gives the outcomes of all the tasks planned so far, or `None` if those have yet to be done.
    pub fn wait(&self) -> Option<Outcomes<'a>> {
        self.wanted().is_empty().then_some(self.done)
    }

    /// The tasks of the stage that is waited for.
    pub fn wanted(&self) -> &[Planned] {
        self.tasks.planned.get(self.done.0.len()..).unwrap_or_default()
    }
}

/// Does every stage on this thread. It gives `None` if `plan` neither answers nor wants a task. `seconds` is the
/// estimate for all the stages, of which progress is a share.
pub async fn do_stages<Answer>(
    plan: impl Fn(&mut Stages) -> Result<Option<Answer>>,
    seconds: f64,
    progress: Progress<'_>,
) -> Result<Option<Answer>> {
    let mut outcomes = Vec::new();
    let mut seconds_done = 0.0;
    let mut fraction: f64 = 0.0;
    loop {
        let mut stages = Stages::after(Outcomes(&outcomes));
        let answer = plan(&mut stages)?;
        if answer.is_some() || stages.wanted().is_empty() {
            return Ok(answer);
        }
        let total = seconds.max(stages.tasks.cost().seconds).max(f64::MIN_POSITIVE);
        let wanted: Vec<Rc<dyn AnyTask>> = stages.wanted().iter().map(|planned| planned.task.clone()).collect();
        for task in wanted {
            let own_seconds = task.cost().seconds;
            let reporter = Rc::<Reporter>::default();
            let mut running = task.start(reporter.clone());
            let outcome = poll_fn(|_| {
                fraction = fraction.max((seconds_done + own_seconds * reporter.progress.get()) / total);
                progress(fraction);
                advance(running.as_mut())
            });
            outcomes.push(Some(outcome.await?));
            seconds_done += own_seconds;
        }
    }
}
