//! Parameters: one definition of each gives its default, its range, its errors and its control,
//! whether it arrives through the API, in an attribute or in a link.

pub mod attributes;
pub mod controls;
mod input;
pub mod painting;
mod parameter;
pub mod profiles;

pub use input::{Input, shortened};
pub use parameter::{H, Kind, LAW, LAWS, Number, Parameter, SEED, T};

use crate::error::{Result, refuse, typed};
use crate::model::profile::Recipe;
use crate::{Law, Model, Profile};

pub type Pairs = Vec<(String, String)>;

/// A checked value.
#[derive(Clone, Debug)]
enum Value {
    /// `None` leaves the choice to the view.
    Number(Option<f64>),
    Choice(usize),
    Flag(bool),
    Text(String),
    /// With the attributes that describe it, if any can.
    Recipe(Recipe, Option<Pairs>),
    /// A list or table, left for its reader to check.
    Raw(Option<Input>),
}

/// A checked value for each of some parameters.
///
/// The getters panic on a name or kind that is not among those parameters, which is a bug.
#[derive(Clone, Debug)]
pub struct Settings(Vec<(&'static str, Value)>);

impl Settings {
    /// Reads the object `input`, called `name` in messages. Only parameters that are not `required` take defaults.
    pub fn read(name: &str, input: &Input, parameters: &[Parameter], required: &[&str]) -> Result<Self> {
        let fields = input.fields(name)?;
        let takes_profile = parameters.iter().any(|parameter| matches!(parameter.kind, Kind::Profile(_)));
        let mut known: Vec<&str> = parameters.iter().map(|parameter| parameter.name).collect();
        known.extend(takes_profile.then_some("couplings"));
        if let Some((unknown, _)) = fields.iter().find(|(field, _)| !known.contains(&field.as_str())) {
            let remedy = if known.is_empty() { "there are none".into() } else { format!("use {}", known.join(", ")) };
            refuse!(&input::shortened(unknown), "is not a field of {name}; {remedy}");
        }
        let read = |parameter: &Parameter| {
            let given = input.get(parameter.name);
            if let (Kind::Profile(_), Some(couplings)) = (&parameter.kind, input.get("couplings")) {
                if given.is_some() {
                    refuse!("couplings", "and profile are both given; keep one of them");
                }
                let (recipe, pairs) = profiles::read_couplings(couplings)?;
                return Ok((parameter.name, Value::Recipe(recipe, pairs)));
            }
            if given.is_none() && required.contains(&parameter.name) {
                refuse!(parameter.name, "is missing; give {}", parameter.expected());
            }
            if let (None, Some((choice, option, default))) = (given, parameter.or_for)
                && matches!(input.get(choice), Some(Input::Text(chosen)) if chosen == option)
            {
                return Ok((parameter.name, Value::Number(Some(default))));
            }
            Ok((parameter.name, parameter.read(given)?))
        };
        parameters.iter().map(read).collect::<Result<_>>().map(Self)
    }

    /// Every value as an attribute, defaults included, so that a link never depends on them. `None` if
    /// a value, such as a large matrix, has no place in a link.
    pub fn attributes(&self, parameters: &[Parameter], in_profile: bool) -> Option<Pairs> {
        let mut pairs = Vec::new();
        for (parameter, (_, value)) in parameters.iter().zip(&self.0) {
            let text = match (value, parameter.kind) {
                (Value::Number(Some(number)), _) => typed(*number),
                (Value::Choice(index), Kind::Choice(options)) => options[*index].0.into(),
                (Value::Text(text), _) => text.clone(),
                (Value::Flag(flag), _) => flag.to_string(),
                (Value::Raw(Some(list)), _) => attributes::list_text(list)?,
                (Value::Recipe(_, fields), _) => {
                    pairs.extend(fields.clone()?);
                    continue;
                }
                _ => continue,
            };
            pairs.push((attributes::spelling(parameter.name, in_profile), text));
        }
        Some(pairs)
    }

    /// The same, less some parameters.
    pub fn without(&self, names: &[&str]) -> Self {
        Self(self.0.iter().filter(|(name, _)| !names.contains(name)).cloned().collect())
    }

    fn get(&self, name: &str) -> &Value {
        &self.0.iter().find(|(known, _)| *known == name).expect("a declared parameter").1
    }

    pub fn optional(&self, name: &str) -> Option<f64> {
        let Value::Number(value) = self.get(name) else { unreachable!("a number") };
        *value
    }

    pub fn number(&self, name: &str) -> f64 {
        self.optional(name).expect("a number with a default")
    }

    pub fn whole(&self, name: &str) -> usize {
        self.number(name) as usize
    }

    pub fn seed(&self) -> u32 {
        self.number("seed") as u32
    }

    pub fn law(&self) -> Law {
        Law::ALL[self.choice("law")]
    }

    /// A profile at these settings' t, h and law.
    pub fn model(&self, profile: Profile) -> Result<Model> {
        Ok(Model::new(profile, self.number("t"), self.number("h"))?.with_law(self.law()))
    }

    /// The position of the chosen option.
    pub fn choice(&self, name: &str) -> usize {
        let Value::Choice(index) = self.get(name) else { unreachable!("a choice") };
        *index
    }

    pub fn flag(&self, name: &str) -> bool {
        let Value::Flag(flag) = self.get(name) else { unreachable!("a flag") };
        *flag
    }

    pub fn text(&self, name: &str) -> &str {
        let Value::Text(text) = self.get(name) else { unreachable!("text") };
        text
    }

    pub fn recipe(&self) -> &Recipe {
        let Value::Recipe(recipe, _) = self.get("profile") else { unreachable!("a profile") };
        recipe
    }

    pub fn raw(&self, name: &str) -> Option<&Input> {
        let Value::Raw(input) = self.get(name) else { unreachable!("a list") };
        input.as_ref()
    }
}
