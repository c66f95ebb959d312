//! What a call must provide, and the same with its types erased.

use std::pin::Pin;

use crate::Result;
use crate::formats::{check_file_rows, record_file};
use crate::model::cost::Cost;
use crate::model::profile::Recipe;
use crate::model::{Model, ModelRecipe};
use crate::numeric::pace::Progress;
use crate::record::{Declared, IntoRecord, Record};
use crate::settings::model::{self, Needs};
use crate::settings::{Attributes, Filled, Form, Input, Parameters, Source};
use crate::tasks::{Stages, do_stages};

/// A call provides `run`, or `spread`, or both if only some of its jobs are worth spreading.
pub trait Call: Sized + 'static {
    const NAME: &str;
    /// One sentence, for the method's type.
    const ABOUT: &str;
    /// What TypeScript calls the result.
    const RESULT: &str;
    const NEEDS: Needs = Needs::Fields;

    /// A call that needs fields also takes the option `fields`, which joins its model.
    type Options: Parameters;
    type Output: IntoRecord;

    /// Refuses what is out of reach before any work starts, and otherwise estimates the work.
    fn check(model: &ModelRecipe, options: &Self::Options) -> Result<Cost>;

    /// The whole call on one worker, for a job of which `spread` plans no task.
    async fn run(_model: &Model, _options: &Self::Options, _progress: Progress<'_>) -> Result<Self::Output> {
        unreachable!("a call that plans no task provides `run`")
    }

    /// The call as tasks for all the workers. It adds some to `stages.tasks` and returns `None` until `stages.wait()`
    /// gives their outcomes; then it answers, or plans another stage.
    fn spread(_model: &ModelRecipe, _options: &Self::Options, _stages: &mut Stages) -> Result<Option<Self::Output>> {
        Ok(None)
    }
}

type Answering<'a> = Pin<Box<dyn Future<Output = Result<Record>> + 'a>>;

/// A call's checked options.
trait AnyOptions {
    fn check(&self, model: &ModelRecipe) -> Result<Cost>;

    fn run<'a>(&'a self, model: &'a Model, progress: Progress<'a>) -> Answering<'a>;

    fn spread(&self, model: &ModelRecipe, stages: &mut Stages) -> Result<Option<Record>>;
}

struct OptionsOf<C: Call>(C::Options);

impl<C: Call> AnyOptions for OptionsOf<C> {
    fn check(&self, model: &ModelRecipe) -> Result<Cost> {
        C::check(model, &self.0)
    }

    fn run<'a>(&'a self, model: &'a Model, progress: Progress<'a>) -> Answering<'a> {
        Box::pin(async move { C::run(model, &self.0, progress).await.map(IntoRecord::into_record) })
    }

    fn spread(&self, model: &ModelRecipe, stages: &mut Stages) -> Result<Option<Record>> {
        Ok(C::spread(model, &self.0, stages)?.map(IntoRecord::into_record))
    }
}

/// A [`Call`] in the registry.
pub struct Entry {
    pub name: &'static str,
    pub about: &'static str,
    pub result: &'static str,
    pub needs: Needs,
    pub fields: fn() -> Vec<Declared>,
    read: fn(&mut Form) -> Box<dyn AnyOptions>,
}

impl Entry {
    pub(super) const fn of<C: Call>() -> Self {
        Self {
            name: C::NAME,
            about: C::ABOUT,
            result: C::RESULT,
            needs: C::NEEDS,
            fields: C::Output::fields,
            read: |form| Box::new(OptionsOf::<C>(C::Options::read(form))),
        }
    }

    fn read_options(&self, form: &mut Form, model: &mut ModelRecipe) -> Box<dyn AnyOptions> {
        let options = (self.read)(form);
        if self.needs == Needs::Fields {
            model::read_fields(form, model);
        }
        options
    }

    /// Declares the options on a form.
    pub(super) fn declare(&self, form: &mut Form) {
        let mut any_model = ModelRecipe::plain(Recipe::Sk { n: 1 }, 0.0, 0.0);
        self.read_options(form, &mut any_model);
    }

    /// Checks the API's arguments.
    pub fn prepare(&'static self, model: &Input, options: &Input) -> Result<Prepared> {
        self.prepare_from(Source::Object(model), Source::Object(options), Form::finish)
    }

    /// The call on a view's attributes, of which it takes those that it knows.
    pub fn prepare_for_view(&'static self, given: &Attributes, file: Option<&Input>) -> Result<Prepared> {
        let source = Source::Attributes { given, file };
        self.prepare_from(source, source, Form::finish_ignoring_unknown)
    }

    /// The call on a model that has been read, with those of the options that it knows.
    pub(super) fn prepare_on(&'static self, model: ModelRecipe, options: &Attributes) -> Result<Prepared> {
        let mut form = Form::new("", Source::attributes(options));
        let options = (self.read)(&mut form);
        let attributes = form.finish_ignoring_unknown()?.attributes;
        let cost = options.check(&model)?;
        Ok(Prepared { entry: self, model, options, cost, attributes, site_names: None })
    }

    pub(super) fn has_option(&self, name: &str) -> bool {
        Form::declared(self.read).iter().any(|control| control.name == name)
    }

    fn prepare_from<'a>(
        &'static self,
        model: Source<'a>,
        options: Source<'a>,
        finish: fn(Form<'a>) -> Result<Filled>,
    ) -> Result<Prepared> {
        let spell = model.spelling();
        let mut form = Form::new("the model", model);
        let mut model = model::of_call(&mut form, self.needs);
        let Filled { attributes, site_names, controls, .. } = finish(form)?;
        let mut form = Form::new(&format!("the options of {}", self.name), options).after(controls);
        let options = self.read_options(&mut form, &mut model);
        let attributes = attributes.merged(&finish(form)?.attributes);
        let cost = options.check(&model).map_err(spell)?;
        cost.check().map_err(spell)?;
        Ok(Prepared { entry: self, model, options, cost, attributes, site_names })
    }
}

/// A call whose arguments have passed every check that is quick.
pub struct Prepared {
    entry: &'static Entry,
    model: ModelRecipe,
    options: Box<dyn AnyOptions>,
    pub cost: Cost,
    attributes: Attributes,
    site_names: Option<Input>,
}

impl Prepared {
    /// Does all the work on this thread.
    pub async fn answer(&self, progress: Progress<'_>) -> Result<Record> {
        self.answer_on(self.model.build(), progress).await
    }

    /// The same, for one of many calls on a profile, which this thread then keeps.
    pub(super) async fn answer_again(&self) -> Result<Record> {
        self.answer_on(self.model.shared(), &|_| ()).await
    }

    async fn answer_on(&self, model: impl Future<Output = Result<Model>>, progress: Progress<'_>) -> Result<Record> {
        match do_stages(|stages| self.spread(stages), self.cost.seconds, progress).await? {
            Some(answer) => Ok(answer),
            None => self.options.run(&model.await?, progress).await,
        }
    }

    /// See [`Call::spread`].
    pub fn spread(&self, stages: &mut Stages) -> Result<Option<Record>> {
        self.options.spread(&self.model, stages)
    }

    /// Refuses a file that would be too long. A formula's pairs are not known until it is evaluated.
    pub fn check_file(&self) -> Result<()> {
        let is_matrix = (self.entry.fields)().iter().any(|field| field.name == "cols");
        let is_formula = matches!(self.model.profile, Recipe::Formula { .. });
        check_file_rows(if is_matrix && !is_formula { self.model.size().pairs } else { 0 })
    }

    /// An answer as a file: Matrix Market for a matrix, else CSV.
    pub async fn file(&self, answer: &Record) -> Result<String> {
        let mut comment = format!("glasslab: {}", self.entry.name);
        if self.entry.needs >= Needs::Couplings {
            let drawn_by = self.attributes.iter().filter(|(name, _)| ["t", "law", "seed"].contains(name));
            comment.extend(drawn_by.map(|(name, value)| format!(", {name} = {value}")));
        }
        let names = self.site_names.as_ref().and_then(Input::texts).filter(|names| names.len() == self.model.n());
        record_file(answer, &comment, names.as_deref()).await
    }
}
