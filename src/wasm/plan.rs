//! A view with checked settings, from which come its tasks and its reports.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;

use super::input;
use super::links::to_object;
use super::shown::Shown;
use crate::settings::{Input, Settings, attributes, painting};
use crate::views::{self, Entry};
use crate::{Error, Result};

#[wasm_bindgen]
pub struct Plan {
    pub(super) entry: &'static Entry,
    pub(super) input: Input,
    pub(super) settings: Settings,
    /// Words an error for whoever gave the settings.
    pub(super) spell: fn(Error) -> Error,
}

#[wasm_bindgen]
impl Plan {
    /// `parameters` are as in the API or, if `flat`, an object of attributes. `file` is the
    /// matrix that their `file` attribute names.
    #[wasm_bindgen(constructor)]
    pub fn new(view: &str, parameters: &JsValue, flat: bool, file: &JsValue) -> Result<Plan> {
        let entry = views::find(view)?;
        let (mut input, spell): (_, fn(Error) -> Error) = match flat {
            true => (
                input::with_attributes(parameters, |given| attributes::to_input(entry.parameters, given))?,
                attributes::respell,
            ),
            false => (input::read(parameters), |error| error),
        };
        if let (Input::Object(fields), Input::Object(matrix)) = (&mut input, input::read(file))
            && let Some((_, Input::Object(profile))) = fields.iter_mut().find(|field| field.0 == "profile")
        {
            profile.extend(matrix);
        }
        Ok(Self { entry, settings: entry.read(&input).map_err(spell)?, input, spell })
    }

    /// One key for each task. Equal keys mean equal outcomes.
    pub fn keys(&self) -> Result<Vec<String>> {
        (self.entry.keys)(&self.settings).map_err(self.spell)
    }

    /// The attributes of this `blocks` profile with the entry (i, j) painted.
    #[wasm_bindgen(unchecked_return_type = "Record<string, string>")]
    pub fn painted(&self, i: usize, j: usize, brush: f64) -> Result<JsValue> {
        Ok(to_object(&painting::paint(self.settings.recipe(), i, j, brush)?))
    }

    /// The attributes of this `blocks` profile with every block cut in two.
    #[wasm_bindgen(unchecked_return_type = "Record<string, string>")]
    pub fn split(&self) -> Result<JsValue> {
        Ok(to_object(&painting::split(self.settings.recipe())?))
    }

    /// What can be shown from these outcomes, if anything.
    pub fn report(
        &self,
        #[wasm_bindgen(unchecked_param_type = "(Uint8Array | undefined)[]")] outcomes: &Array,
    ) -> Option<Shown> {
        let outcomes: Vec<Option<Vec<u8>>> =
            outcomes.iter().map(|bytes| bytes.dyn_ref().map(Uint8Array::to_vec)).collect();
        let report = (self.entry.report)(&self.settings, &outcomes.iter().map(Option::as_deref).collect::<Vec<_>>())?;
        Some(Shown::new(self.entry, self.settings.attributes(self.entry.parameters, false), report))
    }
}
