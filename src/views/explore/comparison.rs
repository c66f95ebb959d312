//! The curves of a sweep: one, or one for each value of a second parameter, or one for each of some profiles.

use super::range::{Range, rounded, value_of};
use crate::calls::sweep::Point;
use crate::calls::sweep::measures::Measure;
use crate::calls::sweep::template::{NEIGHBOURS, Template, blaming, parameter_choices};
use crate::error::{Result, quoted, refuse, shortened, typed};
use crate::settings::attributes::{items, spell_numbers};
use crate::settings::controls::{Choice, Control};
use crate::settings::profiles::KINDS;
use crate::settings::{Attributes, Form, Readable, text};

/// As many as there are colours.
pub const MOST_CURVES: usize = 6;

pub fn choices() -> Vec<Choice> {
    let own = [("nothing", "nothing"), ("profile", "other profiles")];
    own.into_iter().map(|(value, label)| Choice { value, label, help: "" }).chain(parameter_choices()).collect()
}

pub enum Comparison {
    Nothing,
    Profiles(String),
    Values(Box<Control>, String),
}

pub struct Curve {
    /// Empty for a curve that stands alone.
    pub label: String,
    pub points: Vec<Point>,
}

/// All of a choice, or a number with its half and its double.
fn usual_values(parameter: &Control) -> String {
    let Some(number) = parameter.declaration.kind.number() else {
        return parameter.choices.iter().map(|choice| choice.value).collect::<Vec<&str>>().join(" ");
    };
    let now = value_of(parameter);
    let values = if now == 0.0 { [0.0, 0.5, 1.0] } else { [now / 2.0, now, 2.0 * now] };
    let fitted = values.map(|value| value.min(number.ceiling).clamp(number.low, number.high));
    let mut values = fitted.map(|value| if number.is_whole { value.ceil() } else { rounded(value, 12) }).to_vec();
    values.dedup();
    spell_numbers(&values)
}

/// From text such as `regular degree=8; band shape=triangle`. A kind's name starts a profile, and a value runs on to
/// the next name or field, so that it may hold blanks.
fn profiles_in(text: &str) -> Result<Vec<Attributes>> {
    let mut profiles: Vec<Vec<(&str, String)>> = Vec::new();
    for word in text.split_whitespace() {
        let bare = word.trim_end_matches([';', ',']);
        match (word.split_once('='), profiles.last_mut()) {
            _ if KINDS.iter().any(|kind| kind.name == bare) => profiles.push(vec![("profile", bare.into())]),
            (Some((name, value)), Some(fields)) => fields.push((name, value.into())),
            (None, Some(fields)) if fields.len() > 1 => {
                fields.last_mut().into_iter().for_each(|(_, value)| value.extend([" ", word]))
            }
            _ => refuse!("among", "holds {}; give profiles, as in \"regular; band shape=triangle\"", quoted(word)),
        }
    }
    let trimmed = |fields: &Vec<(&str, String)>| {
        fields.iter().map(|(name, value)| (name, value.trim_end_matches([';', ',', ' ']))).collect()
    };
    Ok(profiles.iter().map(trimmed).collect())
}

fn profile_label(profile: &Attributes) -> String {
    let kind = KINDS.iter().find(|kind| Some(kind.name) == profile.get("profile")).map_or("", |kind| kind.label);
    let fields = profile.iter().skip(1).map(|(name, value)| format!(", {name} {value}"));
    // A dollar sign would start mathematics.
    shortened(&fields.fold(kind.to_owned(), |label, field| label + &field)).replace('$', "")
}

fn value_label(parameter: &Control, value: &str) -> String {
    if let Some(choice) = parameter.choices.iter().find(|choice| choice.value == value) {
        return choice.label.into();
    }
    format!("{} = {}", symbol(parameter), value.replace('-', "−"))
}

/// The symbol that ends a parameter's label, or else all of the label. In "mean of W", W is not the parameter's own.
pub fn symbol(parameter: &Control) -> &'static str {
    let label = parameter.declaration.label;
    &label[label.find('$').filter(|_| !label.contains(" of $")).unwrap_or(0)..]
}

impl Comparison {
    /// `compared` is one of [`choices`].
    pub fn read(form: &mut Form, compared: &str, template: &Template, measures: &[&Measure]) -> Self {
        let parameter =
            (!["nothing", "profile"].contains(&compared)).then(|| template.variable("compare", compared, measures));
        let parameter = parameter.and_then(|found| found.map_err(|error| form.refuse(error)).ok());
        let is_of_profiles = compared == "profile";
        match (&parameter, template.kind()) {
            (Some(parameter), _) => form.suggest("among", &usual_values(parameter)),
            (None, _) if !is_of_profiles => {}
            (None, "band" | "random" | "lattice") => form.suggest("among", "regular"),
            (None, "regular" | "sk") => form.suggest("among", "band"),
            (None, _) => form.suggest("among", "sk"),
        }
        let help = "The value for each curve. To compare profiles, name the others, with any fields that differ: “regular; band shape=triangle”.";
        let among = text("").used_if(compared != "nothing").main().label("among").read(form, "among", help);
        match parameter {
            Some(parameter) => Self::Values(Box::new(parameter), among),
            None if is_of_profiles => Self::Profiles(among),
            None => Self::Nothing,
        }
    }

    pub fn parameter(&self) -> Option<&Control> {
        if let Self::Values(parameter, _) = self { Some(parameter) } else { None }
    }

    pub fn curves(&self, template: &Template, range: &Range, measures: &[&Measure]) -> Result<Vec<Curve>> {
        let own = |label: String| Ok(Curve { label, points: range.points(template)? });
        let blame = |what: &str| {
            let lead = format!("holds {}", quoted(what));
            move |error: crate::Error| blaming("among", &lead, &error)
        };
        match self {
            Self::Nothing => Ok(vec![own(String::new())?]),
            Self::Profiles(among) => {
                let others = profiles_in(among)?;
                check_count(1 + others.len())?;
                let other = |profile: &Attributes| {
                    let points = template.with_profile(profile).and_then(|other| {
                        other.variable("vary", &range.variable.name, measures)?;
                        range.points(&other)
                    });
                    Ok(Curve {
                        label: profile_label(profile),
                        points: points.map_err(blame(profile.get("profile").unwrap_or_default()))?,
                    })
                };
                let first = own(profile_label(&[("profile", template.kind())].into_iter().collect()));
                [first].into_iter().chain(others.iter().map(other)).collect()
            }
            Self::Values(parameter, among) => {
                if template.attribute_behind(parameter) == template.attribute_behind(&range.variable) {
                    refuse!("compare", "is what the sweep already varies; compare something else");
                }
                check_count(items(among).count())?;
                let curve = |value: &str| {
                    let points = template
                        .with(parameter, value)
                        .and_then(|changed| range.points(&changed))
                        .map_err(blame(value))?;
                    // A profile may not have quite the K that was asked for.
                    let k = points[0].model.profile.neighbours().filter(|_| parameter.name == NEIGHBOURS);
                    Ok(Curve { label: value_label(parameter, &k.map_or(value.into(), typed)), points })
                };
                items(among).map(curve).collect()
            }
        }
    }
}

fn check_count(curves: usize) -> Result<()> {
    if !(1..=MOST_CURVES).contains(&curves) {
        refuse!("among", "makes {curves} curves; give from 1 to {MOST_CURVES}");
    }
    Ok(())
}
