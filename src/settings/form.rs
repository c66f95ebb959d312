//! Reads settings one parameter at a time. The one pass gives their values, the first error, the controls that
//! show them and the attributes that reproduce them, so none of these can drift from another.

use super::attributes::{self, Attributes, Spelt, respell, spelling};
use super::controls::Control;
use super::parameter::Value;
use super::{Declaration, Input, Kind};
use crate::error::{Error, Result, shortened};
use crate::record::camel_case;

#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// As the API takes them.
    Object(&'a Input),
    /// `file` holds the fields of a matrix that are too long for attributes.
    Attributes { given: &'a Attributes, file: Option<&'a Input> },
}

impl<'a> Source<'a> {
    pub fn attributes(given: &'a Attributes) -> Self {
        Self::Attributes { given, file: None }
    }

    /// Words an error for whoever gave the settings.
    pub fn spelling(self) -> fn(Error) -> Error {
        if matches!(self, Self::Object(_)) { |error| error } else { respell }
    }
}

pub struct Form<'a> {
    source: Source<'a>,
    /// What the source is called in messages.
    title: String,
    /// Whether it reads the fields of a profile, and the view's own defaults for those.
    in_profile: bool,
    defaults: Attributes,
    /// The names that the source may hold.
    known: Vec<String>,
    /// For a call's options, the controls of its model.
    earlier: Vec<Control>,
    error: Option<Error>,
    filled: Filled,
}

/// What a form has learnt, besides the values.
#[derive(Clone)]
pub struct Filled {
    /// One for each parameter, shown or not.
    pub controls: Vec<Control>,
    /// Every value that plays a part, defaults included, so that a link never depends on them.
    pub attributes: Attributes,
    /// False if a value, such as a large matrix, is missing from those.
    pub fits_in_link: bool,
    /// The attributes that were set to no effect. Stored links hold such, so they are no error.
    pub without_effect: Vec<String>,
    /// What a matrix's `labels` hold.
    pub site_names: Option<Input>,
}

impl<'a> Form<'a> {
    pub fn new(title: &str, source: Source<'a>) -> Self {
        let error = match source {
            Source::Object(Input::Object(_)) | Source::Attributes { .. } => None,
            Source::Object(other) => Some(Error::new(title, format!("is {other}; give an object"))),
        };
        let filled = Filled {
            controls: Vec::new(),
            attributes: Attributes::default(),
            fits_in_link: true,
            without_effect: Vec::new(),
            site_names: None,
        };
        Self {
            source,
            title: title.into(),
            in_profile: false,
            defaults: Attributes::default(),
            known: Vec::new(),
            earlier: Vec::new(),
            error,
            filled,
        }
    }

    /// For settings that go on from those of another form.
    pub fn after(self, earlier: Vec<Control>) -> Self {
        Self { earlier, ..self }
    }

    /// The parameters that `read` asks for, at their defaults.
    pub fn declared<T>(read: impl FnOnce(&mut Form) -> T) -> Vec<Control> {
        let nothing = Attributes::default();
        let mut form = Form::new("", Source::attributes(&nothing));
        read(&mut form);
        form.filled.controls
    }

    pub fn source(&self) -> Source<'a> {
        self.source
    }

    pub(super) fn of_profile(title: &str, source: Source<'a>, defaults: Attributes) -> Self {
        Self { in_profile: true, defaults, ..Self::new(title, source) }
    }

    /// Takes in what the form of a profile has read. Its errors are of a field of `parent`.
    pub(super) fn absorb(&mut self, mut inner: Form, parent: &str) {
        if let Source::Attributes { .. } = inner.source {
            self.known.extend(inner.known.drain(..).filter(|_| matches!(self.source, Source::Attributes { .. })));
        } else if let Some(unknown) = inner.unknown() {
            inner.error = Some(unknown);
        }
        inner.error.into_iter().for_each(|error| self.refuse(error.within(parent)));
        self.filled.controls.extend(inner.filled.controls);
        self.filled.attributes = std::mem::take(&mut self.filled.attributes).merged(&inner.filled.attributes);
        self.filled.fits_in_link &= inner.filled.fits_in_link;
        self.filled.without_effect.extend(inner.filled.without_effect);
        self.filled.site_names = inner.filled.site_names;
    }

    /// The names of the sites, if the profile that has been read came with any.
    pub fn site_names(&self) -> Option<Input> {
        self.filled.site_names.clone()
    }

    /// Only the first error is kept.
    pub fn refuse(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }

    /// Takes back the error so far, as the API spells it.
    pub fn take_error(&mut self) -> Option<Error> {
        self.error.take()
    }

    /// Of all that has been read so far.
    pub fn controls(&self) -> impl Iterator<Item = &Control> {
        self.earlier.iter().chain(&self.filled.controls)
    }

    /// Changes how a parameter that has been read is offered.
    pub fn adjust(&mut self, attribute: &str, change: impl FnOnce(&mut Control)) {
        self.filled.controls.iter_mut().find(|control| control.attribute == attribute).map(change);
    }

    /// Takes a parameter that has been read out of play, and out of links. Its value is no fault.
    pub fn set_aside(&mut self, attribute: &str) {
        self.adjust(attribute, |control| control.is_idle = true);
        self.leave_out_of_links(attribute);
    }

    pub(super) fn leave_out_of_links(&mut self, attribute: &str) {
        self.filled.attributes.remove(attribute);
    }

    /// Gives a parameter that has yet to be read a default that suits the others.
    pub fn suggest(&mut self, attribute: &str, default: &str) {
        self.defaults.set(attribute, default);
    }

    /// Lets the source hold a name, as it spells it, that no parameter reads.
    pub(super) fn allow(&mut self, name: &str) {
        self.known.push(name.into());
    }

    pub(super) fn keep_site_names(&mut self, names: Option<Input>) {
        self.filled.site_names = names;
    }

    pub(super) fn is_given(&self, name: &str) -> bool {
        self.given(name, Kind::Unchecked).is_some()
    }

    pub(super) fn has_default(&self, name: &str) -> bool {
        self.defaults.get(name).is_some()
    }

    fn given(&self, name: &str, kind: Kind) -> Option<Input> {
        match self.source {
            Source::Object(object) => object.get(name).cloned(),
            Source::Attributes { given, file } => {
                let from_file = file.filter(|_| self.in_profile).and_then(|file| file.get(name)).cloned();
                from_file
                    .or_else(|| given.get(&spelling(name, self.in_profile)).map(|text| attributes::parse(kind, text)))
            }
        }
    }

    fn default(&self, attribute: &str, kind: Kind) -> Value {
        let of_view = self.defaults.get(attribute).and_then(|text| kind.check("", &attributes::parse(kind, text)).ok());
        match (of_view.unwrap_or_else(|| kind.default()), kind.number()) {
            (Value::Number(default), Some(number)) => Value::Number(default.min(number.ceiling)),
            (default, _) => default,
        }
    }

    /// Reads the parameter that Rust calls `field`.
    pub(super) fn value(&mut self, field: &str, help: &'static str, declaration: Declaration) -> Value {
        let name = camel_case(field);
        let attribute = spelling(&name, self.in_profile);
        let is_api = matches!(self.source, Source::Object(_));
        let Declaration { kind, is_required, is_used, .. } = declaration;
        let default = self.default(&attribute, kind);
        let given = self.given(&name, kind);
        if given.is_none() && is_required && is_used && (is_api || matches!(default, Value::Absent)) {
            self.refuse(Error::new(&name, format!("is missing; give {}", kind.expected())));
        }
        let checked = given.and_then(|given| kind.check(&name, &given).map_err(|error| self.refuse(error)).ok());
        let value = checked.unwrap_or_else(|| default.clone());

        let spelt = attributes::spell(kind, &value);
        let text_of = |spelt: &Spelt| if let Spelt::Text(text) = spelt { text.clone() } else { String::new() };
        let text = text_of(&spelt);
        if !is_used && text != text_of(&attributes::spell(kind, &default)) {
            match is_api {
                true => self.refuse(Error::new(
                    &name,
                    format!("is {text}, but plays no part with these settings; leave it out"),
                )),
                false => self.filled.without_effect.push(attribute.clone()),
            }
        }
        self.filled.fits_in_link &= !matches!(spelt, Spelt::TooLong);
        // A control shows what was typed, right or wrong.
        let typed = if let Source::Attributes { given, .. } = self.source { given.get(&attribute) } else { None };
        let help = if help.is_empty() { declaration.help } else { help.trim_start() };
        let control = Control::new(name, self.in_profile, Declaration { help, ..declaration }, typed.unwrap_or(&text));
        self.show(control, matches!(spelt, Spelt::Text(_)).then_some(&text).filter(|_| is_used));
        value
    }

    pub(super) fn show(&mut self, control: Control, text: Option<&String>) {
        let is_api = matches!(self.source, Source::Object(_));
        self.known.push(if is_api { &control.name } else { &control.attribute }.clone());
        text.into_iter().for_each(|text| self.filled.attributes.set(&control.attribute, text));
        self.filled.controls.push(control);
    }

    fn unknown(&self) -> Option<Error> {
        let is_unknown = |name: &&str| !self.known.iter().any(|known| known == name);
        let (name, role) = match self.source {
            Source::Object(Input::Object(fields)) => {
                (fields.iter().map(|(name, _)| name.as_str()).find(is_unknown)?, format!("a field of {}", self.title))
            }
            Source::Object(_) => return None,
            Source::Attributes { given, .. } => {
                (given.iter().map(|(name, _)| name).find(is_unknown)?, "a parameter here".into())
            }
        };
        let remedy =
            if self.known.is_empty() { "there are none".into() } else { format!("use {}", self.known.join(", ")) };
        Some(Error::new(&shortened(name), format!("is not {role}; {remedy}")))
    }

    /// What was read, sound or not, so that a reader can always mend a bad value.
    pub fn into_controls(self) -> Vec<Control> {
        self.filled.controls
    }

    /// A name that no parameter has is reported first, since it is often a missing one misspelt.
    pub fn finish(self) -> Result<Filled> {
        self.unknown().map_or(Ok(()), Err)?;
        self.finish_ignoring_unknown()
    }

    pub fn finish_ignoring_unknown(self) -> Result<Filled> {
        self.error.map(self.source.spelling()).map_or(Ok(self.filled), Err)
    }
}
