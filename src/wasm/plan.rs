//! A view with checked settings, from which come its tasks and its reports.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;

use super::input;
use super::shown::Shown;
use crate::settings::{Input, Settings, attributes};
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
    /// `parameters` are as in the API or, if `flat`, an object of attributes.
    #[wasm_bindgen(constructor)]
    pub fn new(view: &str, parameters: &JsValue, flat: bool) -> Result<Plan> {
        let entry = views::find(view)?;
        let (input, spell): (_, fn(Error) -> Error) = match flat {
            true => (
                input::with_attributes(parameters, |given| attributes::to_input(entry.parameters, given))?,
                attributes::respell,
            ),
            false => (input::read(parameters), |error| error),
        };
        Ok(Self { entry, settings: entry.read(&input).map_err(spell)?, input, spell })
    }

    /// One key for each task. Equal keys mean equal outcomes.
    pub fn keys(&self) -> Result<Vec<String>> {
        (self.entry.keys)(&self.settings).map_err(self.spell)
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
