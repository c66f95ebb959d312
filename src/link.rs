//! The app's state as the text after `#` in a link, such as `view=amp&profile=band&n=2000&t=0.6`.
//!
//! | Key | Means |
//! |---|---|
//! | `view` | The view in front |
//! | a parameter | That view's parameter, spelt as an attribute |
//! | `other-view.parameter` | Another view's parameter |
//! | `lab.parameter` | The model that the Lab's views share, while the view in front has its own |
//! | one of [`DISPLAY_KEYS`] | How the page shows it |
//! | `v` | The format's version. Absent means 1 |

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::error::{Result, quoted, refuse, shortened};
use crate::settings::controls::ControlKind;
use crate::settings::{Attributes, profiles};
use crate::views::{self, Entry, VIEWS};

const VERSION: &str = "1";
/// The owner of the shared model's attributes.
const SHARED: &str = "lab";
const FIRST_VIEW: &str = "profile";
/// Keys that are written without a value, and are on unless that is `false`.
const SWITCHES: [&str; 2] = ["embed", "present"];
pub const DISPLAY_KEYS: [&str; 7] = ["embed", "present", "controls", "figures", "height", "units", "theme"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Link {
    pub view: String,
    /// By [`DISPLAY_KEYS`]. A switch that is on is empty.
    pub display: BTreeMap<String, String>,
    /// By view, and for the shared model. A view that shares the model holds only its own parameters.
    attributes: BTreeMap<&'static str, Attributes>,
}

/// Whether an attribute belongs to the model, not to how a view shows it.
pub fn is_of_model(name: &str) -> bool {
    ["profile", "t", "h", "law", "fields", "mean", "planted", "hint", "seed"].contains(&name)
        || profiles::attribute_names().iter().any(|known| known == name)
}

/// The attributes that a view has whatever its profile.
struct Names {
    own: Vec<String>,
    takes_profile: bool,
}

fn names(view: &Entry) -> &'static Names {
    static ALL: LazyLock<BTreeMap<&str, Names>> = LazyLock::new(|| {
        let of = |view: &Entry| {
            let controls = view.controls(&Attributes::default());
            let takes_profile = controls.iter().any(|control| control.kind == ControlKind::Profile);
            let own =
                controls.into_iter().filter(|control| !control.in_profile).map(|control| control.attribute).collect();
            (view.name, Names { own, takes_profile })
        };
        VIEWS.iter().map(of).collect()
    });
    &ALL[view.name]
}

/// Who holds a view's attribute. It refuses names that are not parameters, so that a link can never
/// set any other attribute of an element.
fn owner(view: &Entry, name: &str) -> Result<&'static str> {
    if view.shares_model && is_of_model(name) {
        return Ok(SHARED);
    }
    let Names { own, takes_profile } = names(view);
    if !(own.iter().any(|own| own == name) || (*takes_profile && is_of_model(name))) {
        refuse!(&shortened(name), "is not a parameter of {}; use {}", view.name, own.join(", "));
    }
    Ok(view.name)
}

impl Link {
    pub fn to(view: &Entry) -> Self {
        Self { view: view.name.into(), ..Self::default() }
    }

    pub fn set(&mut self, view: &Entry, name: &str, value: &str) -> Result<()> {
        self.attributes.entry(owner(view, name)?).or_default().set(name, value);
        Ok(())
    }

    pub fn set_all(&mut self, view: &Entry, attributes: &Attributes) -> Result<()> {
        attributes.iter().try_for_each(|(name, value)| self.set(view, name, value))
    }

    /// Checks names but not values, which the views check and show beside their controls.
    pub fn parse(text: &str) -> Result<Self> {
        let pairs = Attributes::parse(text.trim_start_matches('#'));
        // A link at the end of a sentence or in brackets takes their marks with it, and its version comes last.
        let version = pairs.get("v").map(|version| version.trim_end_matches(|c: char| c.is_ascii_punctuation()));
        if let Some(version) = version.filter(|&version| version != VERSION) {
            let remedy =
                if version.parse::<u32>().is_ok() { "open the link in a newer one" } else { "the link may be damaged" };
            refuse!("v", "is {}, a format that this glasslab does not know; {remedy}", quoted(version));
        }
        if let Some(theme) = pairs.get("theme").filter(|theme| !["light", "dark"].contains(theme)) {
            refuse!("theme", "is {}; give light or dark", quoted(theme));
        }
        let front = views::find(pairs.get("view").unwrap_or(FIRST_VIEW))?;
        let mut link = Self::to(front);
        for (key, value) in pairs.iter().filter(|(key, _)| !["v", "view"].contains(key)) {
            match key.split_once('.') {
                None if SWITCHES.contains(&key) => {
                    link.display.extend((value != "false").then(|| (key.into(), String::new())))
                }
                None if DISPLAY_KEYS.contains(&key) => _ = link.display.insert(key.into(), value.into()),
                None => link.set(front, key, value)?,
                Some((SHARED, name)) => link.set(views::find(FIRST_VIEW)?, name, value)?,
                Some((view, name)) => link.set(views::find(view)?, name, value)?,
            }
        }
        Ok(link)
    }

    /// All of a view's attributes, the shared ones included.
    pub fn attributes_of(&self, view: &Entry) -> Attributes {
        let owners = view.shares_model.then_some(SHARED).into_iter().chain([view.name]);
        owners.filter_map(|owner| self.attributes.get(owner)).fold(Attributes::default(), Attributes::merged)
    }

    pub fn format(&self) -> Result<String> {
        let front = views::find(&self.view)?;
        let is_switch = |key: &&String| SWITCHES.contains(&key.as_str());
        let mut text = form_urlencoded::Serializer::new(String::new());
        text.append_pair("view", front.name);
        text.extend_keys_only::<_, String>(self.display.keys().filter(is_switch));
        text.extend_pairs(self.attributes_of(front).iter());
        let is_of_front = |owner: &str| owner == front.name || (front.shares_model && owner == SHARED);
        for (owner, attributes) in self.attributes.iter().filter(|(owner, _)| !is_of_front(owner)) {
            text.extend_pairs(attributes.iter().map(|(name, value)| (format!("{owner}.{name}"), value)));
        }
        text.extend_pairs(self.display.iter().filter(|(key, _)| !is_switch(key)));
        Ok(text.append_pair("v", VERSION).finish())
    }
}
