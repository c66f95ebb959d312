//! The app's state as the text after `#` in a link, such as `view=amp&profile=band&n=2000&t=0.6`.
//!
//! | Key | Means |
//! |---|---|
//! | `view` | The view in front |
//! | a parameter | That view's parameter, spelt as an attribute |
//! | `other-view.parameter` | Another view's parameter |
//! | `lab.parameter` | The model that the Lab's views share, while the view in front has its own |
//! | `embed`, `controls`, `theme` | Shows the view alone; with these controls; `light` or `dark` |
//! | `v` | The format's version. Absent means 1 |

use std::collections::BTreeMap;

use crate::error::{Result, refuse};
use crate::settings::{Input, Pairs, attributes, shortened};
use crate::views::{self, Entry};

const VERSION: &str = "1";
/// The owner of the shared model's attributes.
pub const SHARED: &str = "lab";
const FIRST_VIEW: &str = "profile";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Link {
    pub view: String,
    pub embed: bool,
    pub controls: Option<String>,
    pub theme: Option<String>,
    /// By view, and for [`SHARED`]. A view that shares the model holds only its own parameters.
    pub attributes: BTreeMap<String, Pairs>,
}

/// Whether an attribute belongs to the model, not to how a view shows it.
pub fn is_of_model(name: &str) -> bool {
    ["profile", "t", "h", "law", "seed"].contains(&name) || attributes::of_any_profile().any(|known| known == name)
}

/// Who holds a view's attribute. It refuses names that are not parameters, so that a link can never
/// set any other attribute of an element.
fn owner(view: &Entry, name: &str) -> Result<&'static str> {
    if view.shares_model && is_of_model(name) {
        return Ok(SHARED);
    }
    let takes_profile = attributes::default_profile(view.parameters).is_some();
    let own: Vec<String> =
        view.parameters.iter().map(|parameter| attributes::spelling(parameter.name, false)).collect();
    if !(own.iter().any(|own| own == name) || (takes_profile && is_of_model(name))) {
        refuse!(&shortened(name), "is not a parameter of {}; use {}", view.name, own.join(", "));
    }
    Ok(view.name)
}

impl Link {
    /// One view with its attributes.
    pub fn of(view: &Entry, attributes: Pairs) -> Result<Self> {
        let mut link = Self { view: view.name.into(), ..Self::default() };
        attributes.into_iter().try_for_each(|(name, value)| link.set(view, &name, value))?;
        Ok(link)
    }

    pub fn set(&mut self, view: &Entry, name: &str, value: String) -> Result<()> {
        let pairs = self.attributes.entry(owner(view, name)?.into()).or_default();
        pairs.retain(|pair| pair.0 != name);
        pairs.push((name.into(), value));
        Ok(())
    }

    /// Checks names but not values, which the views check and show beside their controls.
    pub fn parse(text: &str) -> Result<Self> {
        let pairs: Pairs = form_urlencoded::parse(text.trim_start_matches('#').as_bytes()).into_owned().collect();
        let last = |key: &str| pairs.iter().rev().find(|pair| pair.0 == key).map(|pair| pair.1.clone());
        if let Some(version) = last("v").filter(|version| version != VERSION) {
            refuse!(
                "v",
                "is {}, a format that this glasslab does not know; open the link in a newer one",
                Input::Text(version)
            );
        }
        let theme = last("theme");
        if let Some(theme) = theme.clone().filter(|theme| theme != "light" && theme != "dark") {
            refuse!("theme", "is {}; give light or dark", Input::Text(theme));
        }
        let front = views::find(last("view").as_deref().unwrap_or(FIRST_VIEW))?;
        let embed = last("embed").is_some_and(|value| value != "false");
        let mut link =
            Self { view: front.name.into(), embed, controls: last("controls"), theme, attributes: BTreeMap::new() };
        for (key, value) in
            pairs.iter().filter(|pair| !["v", "view", "embed", "controls", "theme"].contains(&pair.0.as_str()))
        {
            match key.split_once('.') {
                None => link.set(front, key, value.clone())?,
                Some((SHARED, name)) => link.set(views::find(FIRST_VIEW)?, name, value.clone())?,
                Some((view, name)) => link.set(views::find(view)?, name, value.clone())?,
            }
        }
        Ok(link)
    }

    /// All of a view's attributes, the shared ones included.
    pub fn attributes_of(&self, view: &Entry) -> Pairs {
        let owners = view.shares_model.then_some(SHARED).into_iter().chain([view.name]);
        owners.filter_map(|owner| self.attributes.get(owner)).flatten().cloned().collect()
    }

    pub fn format(&self) -> Result<String> {
        let front = views::find(&self.view)?;
        let mut text = form_urlencoded::Serializer::new(String::new());
        text.append_pair("view", front.name);
        if self.embed {
            text.append_key_only("embed");
        }
        text.extend_pairs(self.attributes_of(front));
        for (owner, pairs) in self
            .attributes
            .iter()
            .filter(|(owner, _)| *owner != front.name && !(front.shares_model && *owner == SHARED))
        {
            text.extend_pairs(pairs.iter().map(|(name, value)| (format!("{owner}.{name}"), value)));
        }
        for (key, value) in [("controls", &self.controls), ("theme", &self.theme)] {
            text.extend_pairs(value.iter().map(|value| (key, value)));
        }
        Ok(text.append_pair("v", VERSION).finish())
    }
}
