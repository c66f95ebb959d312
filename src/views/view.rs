//! What a view must provide, and the same with its types erased so that it can be found by name.

use std::rc::Rc;

use super::{Report, Tone};
use crate::error::{Error, Result};
use crate::model::cost::Cost;
use crate::numeric::digest::Digest;
use crate::numeric::pace::finish;
use crate::settings::controls::Control;
use crate::settings::{Attributes, Filled, Form, Parameters, Source};
use crate::tasks::{Memory, Outcomes, Reporter, Running, Tasks};

/// A value of the type is the view's plan: its settings, and tickets for its tasks.
pub trait View: Sized + 'static {
    const NAME: &str;
    const TITLE: &str;
    /// Whether, in the app, it shows the Lab's model instead of one of its own.
    const SHARES_MODEL: bool = false;

    type Settings: Parameters;

    /// Refuses settings that are out of reach. It runs on the page's own thread, so it must be quick. A view that
    /// needs only milliseconds plans no task, and works as it reports.
    fn plan(settings: Self::Settings, tasks: &mut Tasks) -> Result<Self>;

    /// Shows the outcomes so far. It gives the same figures in the same order whatever those are, blank or not.
    fn report(&self, outcomes: Outcomes, report: &mut Report);

    /// Attributes that make the call `amp` give what the view shows, besides the view's own.
    fn shown_run(&self) -> Attributes {
        Attributes::default()
    }

    /// The first task of a view that runs live is a run of fixed length. This gives an outcome of the same type, by
    /// taking `steps` from where `memory` left off.
    fn live(&self, _memory: Memory, _steps: usize) -> Option<Running> {
        None
    }
}

trait AnyView {
    fn report(&self, outcomes: Outcomes, report: &mut Report);

    fn shown_run(&self) -> Attributes;

    fn live(&self, memory: Memory, steps: usize) -> Option<Running>;
}

impl<V: View> AnyView for V {
    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        View::report(self, outcomes, report);
    }

    fn shown_run(&self) -> Attributes {
        View::shown_run(self)
    }

    fn live(&self, memory: Memory, steps: usize) -> Option<Running> {
        View::live(self, memory, steps)
    }
}

/// Settings that have been read, and can be planned once they are known to be sound.
type Planner = Box<dyn FnOnce(&mut Tasks) -> Result<Box<dyn AnyView>>>;

/// A [`View`] in the registry.
pub struct Entry {
    pub name: &'static str,
    pub title: &'static str,
    pub shares_model: bool,
    read: fn(&mut Form) -> Planner,
}

impl Entry {
    pub(super) const fn of<V: View>() -> Self {
        Self {
            name: V::NAME,
            title: V::TITLE,
            shares_model: V::SHARES_MODEL,
            read: |form| {
                let settings = V::Settings::read(form);
                Box::new(|tasks| Ok(Box::new(V::plan(settings, tasks)?)))
            },
        }
    }

    fn form<'a>(&self, source: Source<'a>) -> (Form<'a>, Planner) {
        let mut form = Form::new(&format!("the parameters of {}", self.name), source);
        let planner = (self.read)(&mut form);
        (form, planner)
    }

    /// One for each parameter, set as the attributes say. It never fails, so a reader can always mend a bad value.
    pub fn controls(&self, attributes: &Attributes) -> Vec<Control> {
        self.form(Source::attributes(attributes)).0.into_controls()
    }

    pub fn plan(&'static self, source: Source) -> Result<PlannedView> {
        let (form, planner) = self.form(source);
        let settings = form.finish()?;
        let spell = source.spelling();
        let mut tasks = Tasks::default();
        let view = planner(&mut tasks).map_err(spell)?;
        tasks.cost().check()?;
        // Stable, so that the tasks of a round keep their order.
        let mut schedule: Vec<usize> = (0..tasks.planned.len()).collect();
        schedule.sort_by_key(|&index| tasks.planned[index].round);
        Ok(PlannedView { entry: self, settings, view, tasks, schedule, spell })
    }

    /// Does the whole plan on this thread.
    pub fn run(&'static self, source: Source) -> Result<Report> {
        let planned = self.plan(source)?;
        let outcome = |position: usize| finish(planned.start(position, Rc::default())).map(Some);
        Ok(planned.report((0..planned.schedule.len()).map(outcome).collect::<Result<_>>()?, true))
    }
}

/// A view with sound settings. Its tasks are known by their positions in the order in which they should start.
pub struct PlannedView {
    pub entry: &'static Entry,
    pub settings: Filled,
    view: Box<dyn AnyView>,
    tasks: Tasks,
    schedule: Vec<usize>,
    spell: fn(Error) -> Error,
}

impl PlannedView {
    /// One for each task. Equal keys mean equal outcomes.
    pub fn keys(&self) -> Vec<Digest> {
        self.schedule.iter().map(|&index| self.tasks.planned[index].task.key()).collect()
    }

    pub fn cost(&self) -> Cost {
        self.tasks.cost()
    }

    pub fn start(&self, position: usize, reporter: Rc<Reporter>) -> Running {
        let running = self.tasks.planned[self.schedule[position]].task.clone().start(reporter);
        let spell = self.spell;
        Box::pin(async move { running.await.map_err(spell) })
    }

    /// The next frame of a view that runs live. Its outcome stands in for that of the view's first task.
    pub fn live(&self, memory: Memory, steps: usize) -> Result<Running> {
        self.view.live(memory, steps).ok_or_else(|| Error::new("view", "does not run live"))
    }

    /// `outcomes` are by position, and each is missing, a draft or final.
    pub fn report(&self, outcomes: Vec<Option<Vec<u8>>>, is_finished: bool) -> Report {
        let mut by_ticket = vec![None; self.schedule.len()];
        self.schedule.iter().zip(outcomes).for_each(|(&index, outcome)| by_ticket[index] = outcome);
        let mut report = Report { settings: self.settings.attributes.clone(), ..Report::default() };
        self.view.report(Outcomes(&by_ticket), &mut report);
        for attribute in &self.settings.without_effect {
            report.note(format!("“{attribute}” plays no part with these settings."));
        }
        report.is_pending = !is_finished
            && !report.announces_wait
            && (report.is_pending || report.figures.iter().all(|figure| figure.is_blank()));
        let excuse = if is_finished { "Nothing here has a place on these axes." } else { "Not computed yet." };
        let verdicts = report.readouts.iter().filter(|readout| readout.tone != Tone::Plain);
        let verdicts: Vec<&str> = verdicts.map(|readout| readout.text.as_str()).collect();
        for figure in &mut report.figures {
            figure.excuse.get_or_insert_with(|| excuse.into());
            figure.verdicts = verdicts.join("; ");
        }
        report
    }

    /// The attributes on which a call gives what the view shows.
    pub fn attributes_for_calls(&self) -> Attributes {
        self.settings.attributes.clone().merged(&self.view.shown_run())
    }
}
