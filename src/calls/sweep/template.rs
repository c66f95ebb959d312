//! A model whose numbers can be replaced. It is read again for each point by the declarations that read it first, so
//! whatever number a model or a profile declares can be varied, and is checked as it would be anywhere else.

use std::sync::LazyLock;

use super::measures::Measure;
use super::plan::Point;
use crate::error::{Error, Result, quoted, refuse, typed};
use crate::model::ModelRecipe;
use crate::model::limits::MOST_SITES;
use crate::model::profile::{Recipe, radius_for};
use crate::settings::controls::{Choice, Control, ControlKind};
use crate::settings::model::{Conditions, read_signal};
use crate::settings::{Attributes, Form, Parameter, Readable, Source, profiles, whole};

pub const ITERATIONS: Parameter<usize> =
    whole(0, 10_000).or(30.0).slider(1.0, 40.0, 1.0).label("iterations").help("How many steps AMP, or a rival, takes.");

/// K, under one name for every kind of profile that has one, so that those can share an axis.
pub const NEIGHBOURS: &str = "neighbours";
const K: Parameter<usize> = whole(1, MOST_SITES).or(16.0).log_slider(2.0, 256.0).label("neighbours $K$");

/// The attribute that gives a kind of profile `k` neighbours, or as near as it can, with its value.
fn giving_neighbours(kind: &str, k: usize) -> Option<(&'static str, f64)> {
    match kind {
        "sk" => Some(("n", (k + 1) as f64)),
        "band" => Some(("half-width", k.div_ceil(2) as f64)),
        "regular" | "random" => Some(("degree", k as f64)),
        "lattice" => Some(("radius", radius_for(k))),
        _ => None,
    }
}

/// The profile that some attributes describe, with its K as near to `k` as its kind allows.
pub fn with_neighbours(profile: &Attributes, k: usize) -> Result<Recipe> {
    let mut profile = profile.clone();
    if let Some((attribute, value)) = giving_neighbours(profile.get("profile").unwrap_or_default(), k) {
        profile.set(attribute, &typed(value));
    }
    let mut form = Form::new("", Source::attributes(&profile));
    let recipe = profiles::read(&mut form, None);
    form.take_error().map_or(Ok(recipe), Err)
}

fn declared<T>(parameter: impl Readable<T>, name: &str) -> Control {
    Form::declared(|form| parameter.read(form, name, "")).remove(0)
}

/// Every parameter that some model has, of these kinds, once each.
fn declared_anywhere(kinds: &[ControlKind]) -> Vec<(String, &'static str)> {
    let of_profiles = profiles::KINDS.iter().flat_map(|kind| Form::declared(kind.read));
    let all = Form::declared(Conditions::read)
        .into_iter()
        .chain(Form::declared(read_signal))
        .chain([declared(K, NEIGHBOURS)]);
    let mut found: Vec<(String, &str)> = Vec::new();
    for control in all.chain(of_profiles).chain([declared(ITERATIONS, "iterations")]) {
        if kinds.contains(&control.kind) && found.iter().all(|(name, _)| *name != control.name) {
            found.push((control.name, control.declaration.label));
        }
    }
    found
}

fn as_choices(parameters: &'static [(String, &'static str)]) -> Vec<Choice> {
    parameters.iter().map(|(name, label)| Choice { value: name, label, help: "" }).collect()
}

/// The numbers that some model has.
pub fn variable_choices() -> Vec<Choice> {
    static ALL: LazyLock<Vec<(String, &str)>> = LazyLock::new(|| declared_anywhere(&[ControlKind::Number]));
    as_choices(&ALL)
}

/// The same with the choices, such as the law.
pub fn parameter_choices() -> Vec<Choice> {
    static ALL: LazyLock<Vec<(String, &str)>> =
        LazyLock::new(|| declared_anywhere(&[ControlKind::Number, ControlKind::Choice]));
    as_choices(&ALL)
}

#[derive(Clone)]
pub struct Template {
    model: ModelRecipe,
    /// What can be changed, `neighbours` and `iterations` included.
    pub parameters: Vec<Control>,
    attributes: Attributes,
    /// Whether the attributes describe the profile better than `model` does. They cannot hold a large matrix.
    has_new_profile: bool,
    samples: usize,
}

impl Template {
    /// `controls` are those that read the model.
    pub fn new(model: ModelRecipe, controls: &[Control], iterations: usize, samples: usize) -> Self {
        let in_play = || controls.iter().filter(|control| !control.is_idle);
        // A flag is on if it is given with no value.
        let given = in_play().filter(|control| !control.value.is_empty() || control.kind == ControlKind::Flag);
        let mut attributes: Attributes = given.map(|control| (&control.attribute, &control.value)).collect();
        attributes.set("iterations", &iterations.to_string());

        let can_change = |control: &&Control| {
            matches!(control.kind, ControlKind::Number | ControlKind::Choice) && !control.label.is_empty()
        };
        let mut parameters: Vec<Control> = in_play().filter(can_change).cloned().collect();
        if let Some(k) = model.profile.neighbours() {
            let most = if attributes.get("profile") == Some("sk") { MOST_SITES } else { model.n() - 1 };
            let control = declared(K.or(k.round()).fitting(most as f64), NEIGHBOURS);
            parameters.push(Control { in_profile: true, ..control });
        }
        parameters.push(declared(ITERATIONS.or(iterations as f64), "iterations"));
        Self { model, parameters, attributes, has_new_profile: false, samples }
    }

    pub fn kind(&self) -> &str {
        self.attributes.get("profile").unwrap_or_default()
    }

    /// The parameter that the setting `field` names, if changing it can change one of the measures.
    pub fn variable(&self, field: &str, name: &str, measures: &[&Measure]) -> Result<Control> {
        let Some(control) = self.parameters.iter().find(|control| control.name == name) else {
            let numbers = self.parameters.iter().filter(|control| control.kind == ControlKind::Number);
            let names: Vec<&str> = numbers.map(|control| control.name.as_str()).collect();
            refuse!(field, "is {name}, which this model does not have; give one of {}", names.join(", "));
        };
        if name == "iterations" && !measures.iter().any(|measure| measure.uses(name)) {
            refuse!(
                field,
                "is iterations, on which {} does not depend; measure an error, or give another",
                measures[0].name
            );
        }
        Ok(control.clone())
    }

    /// The attribute of the profile or model that a parameter sets.
    pub fn attribute_behind<'a>(&self, parameter: &'a Control) -> &'a str {
        let behind_k = giving_neighbours(self.kind(), 4).filter(|_| parameter.name == NEIGHBOURS);
        behind_k.map_or(&parameter.attribute, |(attribute, _)| attribute)
    }

    /// With one parameter set as an attribute would set it. The value is checked at each point.
    pub fn with(&self, parameter: &Control, value: &str) -> Result<Self> {
        let mut changed = self.clone();
        changed.has_new_profile |= parameter.in_profile;
        if parameter.name != NEIGHBOURS {
            changed.attributes.set(&parameter.attribute, value);
            return Ok(changed);
        }
        let given: Attributes = [(NEIGHBOURS, value)].into_iter().collect();
        let mut form = Form::new("", Source::attributes(&given));
        let k = K.read(&mut form, NEIGHBOURS, "");
        form.finish()?;
        let Some((attribute, value)) = giving_neighbours(self.kind(), k) else {
            refuse!("profile", "is {}, which has no one number of neighbours", self.kind());
        };
        changed.attributes.set(attribute, &typed(value));
        Ok(changed)
    }

    /// With another profile, which takes this one's size and K unless it has its own, and if it is of the same kind,
    /// its other fields too.
    pub fn with_profile(&self, profile: &Attributes) -> Result<Self> {
        let kind = profile.get("profile").unwrap_or_default();
        let n = self.model.n();
        let mut all = Attributes::default();
        if kind == self.kind() && kind != "blocks" {
            all = self.attributes.clone();
        } else if profile.get("sizes").is_none() {
            let k = self.model.profile.neighbours().filter(|_| ![kind, self.kind()].contains(&"sk"));
            let behind_k = k.and_then(|k| giving_neighbours(kind, k.round() as usize));
            let sizes = [("n", n as f64), ("side", (n as f64).sqrt().round())];
            all = sizes.into_iter().chain(behind_k).map(|(name, value)| (name, typed(value))).collect();
        }
        let all = all.merged(profile);
        let mut form = Form::new("", Source::attributes(&all));
        let recipe = profiles::read(&mut form, None);
        let is_read = |name: &str| form.controls().any(|control| control.attribute == name);
        if let Some((name, _)) = profile.iter().find(|(name, _)| !is_read(name)) {
            refuse!(&quoted(name), "is not a field of a {kind} profile");
        }
        let mut controls: Vec<Control> = form.controls().cloned().collect();
        controls.extend(self.parameters.iter().filter(|control| !control.in_profile).cloned());
        let mut other = Self::new(ModelRecipe { profile: recipe, ..self.model.clone() }, &controls, 0, self.samples);
        let is_of_model =
            |(name, _): &(&str, &str)| *name != "profile" && !profiles::attribute_names().contains(&name.to_string());
        other.attributes = other.attributes.merged(&self.attributes.iter().filter(is_of_model).collect());
        Ok(Self { has_new_profile: true, ..other })
    }

    /// Its x is the value, or for `neighbours` the nearest K that the profile can have.
    pub fn point(&self, variable: &Control, value: f64) -> Result<Point> {
        let changed = self.with(variable, &typed(value))?;
        let mut form = Form::new("", Source::attributes(&changed.attributes));
        let profile =
            if changed.has_new_profile { profiles::read(&mut form, None) } else { self.model.profile.clone() };
        let model = Conditions::read(&mut form).on(profile);
        let model = ModelRecipe { fields: self.model.fields.clone(), signal: read_signal(&mut form), ..model };
        let iterations = ITERATIONS.read(&mut form, "iterations", "");
        form.take_error().map_or(Ok(()), Err)?;
        model.check_signal()?;
        model.fields.iter().try_for_each(|fields| fields.check(model.n()))?;
        let x = model.profile.neighbours().filter(|_| variable.name == NEIGHBOURS).unwrap_or(value + 0.0);
        Ok(Point { x, model, iterations, samples: self.samples })
    }

    /// A point at exactly each of the setting `values`.
    pub fn listed_points(&self, variable: &Control, values: &[f64]) -> Result<Vec<Point>> {
        let point = |&value: &f64| {
            let lead = format!("holds {}", typed(value));
            let point = self.point(variable, value).map_err(|error| blaming("values", &lead, &error))?;
            if point.x != value {
                refuse!("values", "{lead}, but the nearest K of a {} profile is {}", self.kind(), point.x);
            }
            Ok(point)
        };
        values.iter().map(point).collect()
    }
}

/// An error in a model, as one of the setting that led to that model.
pub fn blaming(field: &str, lead: &str, error: &Error) -> Error {
    Error::new(field, format!("{lead}, but {} {}", error.field.trim_start_matches("profile."), error.detail))
}
