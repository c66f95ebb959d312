//! What the page needs to offer choices: the views, their controls, icons and fresh seeds.

use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::{input, output, to_js};
use crate::calls::{CALLS, typescript};
use crate::settings::controls::Control;
use crate::settings::{profiles, switching, units};
use crate::views::{self, VIEWS};
use crate::{Error, Result};

#[derive(Serialize, Tsify)]
pub struct About {
    name: &'static str,
    title: &'static str,
    controls: Vec<Control>,
}

#[wasm_bindgen(js_name = viewNames)]
pub fn view_names() -> Vec<String> {
    VIEWS.iter().map(|entry| entry.name.into()).collect()
}

#[wasm_bindgen(js_name = callNames)]
pub fn call_names() -> Vec<String> {
    CALLS.iter().map(|entry| entry.name.into()).collect()
}

/// The TypeScript types of the calls, for the build.
#[wasm_bindgen]
pub fn declarations() -> String {
    typescript::declarations()
}

/// A view with its controls, set as the attributes say. With `physics`, they offer T and H in place of t and h.
#[wasm_bindgen(unchecked_return_type = "About")]
pub fn about(view: &str, attributes: &JsValue, physics: Option<bool>) -> Result<JsValue> {
    let entry = views::find(view)?;
    let mut controls = entry.controls(&input::attributes(attributes));
    if physics == Some(true) {
        controls = units::in_physics_units(controls);
    }
    controls.retain(|control| !(control.label.is_empty() || (control.in_profile && control.is_idle)));
    Ok(to_js(&About { name: entry.name, title: entry.title, controls }))
}

/// The attributes that set the control for T or H, which stands in for `attribute`, to `text`.
#[wasm_bindgen(js_name = fromPhysicsUnits, unchecked_return_type = "Record<string, string>")]
pub fn from_physics_units(view: &str, attributes: &JsValue, attribute: &str, text: &str) -> Result<JsValue> {
    let controls = views::find(view)?.controls(&input::attributes(attributes));
    Ok(output::attributes(&units::from_physics_units(&controls, attribute, text)?))
}

/// The attributes of a new profile of this kind, with as many sites as the last.
#[wasm_bindgen(js_name = switchKind, unchecked_return_type = "Record<string, string>")]
pub fn switch_kind(view: &str, attributes: &JsValue, kind: &str) -> Result<JsValue> {
    let controls = views::find(view)?.controls(&input::attributes(attributes));
    Ok(output::attributes(&switching::switch_kind(&controls, kind)))
}

/// A square picture of a kind of profile, row by row, from 0 to 1.
#[wasm_bindgen]
pub fn icon(kind: &str) -> Result<Vec<f64>> {
    views::icon(
        profiles::KINDS
            .iter()
            .find(|known| known.name == kind)
            .ok_or_else(|| Error::new(kind, "is not a kind of profile"))?,
    )
}

/// Every attribute that some kind of profile has.
#[wasm_bindgen(js_name = profileAttributes)]
pub fn profile_attributes() -> Vec<String> {
    profiles::attribute_names().to_vec()
}

/// Six digits at most, so that it can be read out in a lecture.
#[wasm_bindgen(js_name = newSeed)]
pub fn new_seed() -> Result<u32> {
    let word = getrandom::u32().map_err(|_| Error::new("seed", "cannot be drawn in this browser; type one instead"))?;
    Ok(word % 1_000_000)
}
