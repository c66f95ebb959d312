//! A view with checked settings, from which come its tasks and its reports.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;

use super::presentation::Presentation;
use super::{input, output};
use crate::Result;
use crate::settings::{Input, Source, painting};
use crate::views;

#[wasm_bindgen]
pub struct PlannedView {
    pub(super) view: views::PlannedView,
    pub(super) file: Option<Input>,
}

#[wasm_bindgen]
impl PlannedView {
    /// `parameters` are as in the API or, if `flat`, an object of attributes. `file` holds the lists of the
    /// matrix that their `file` attribute names.
    #[wasm_bindgen(constructor)]
    pub fn new(view: &str, parameters: &JsValue, flat: bool, file: &JsValue) -> Result<PlannedView> {
        let entry = views::find(view)?;
        if !flat {
            return Ok(Self { view: entry.plan(Source::Object(&input::read(parameters)))?, file: None });
        }
        let given = input::attributes(parameters);
        let file = (!file.is_undefined()).then(|| input::read_file(file, given.get("file")));
        Ok(Self { view: entry.plan(Source::Attributes { given: &given, file: file.as_ref() })?, file })
    }

    /// One key for each task, in the order in which they should start. Equal keys mean equal outcomes.
    pub fn keys(&self) -> Vec<String> {
        self.view.keys().iter().map(|key| format!("{key:x}")).collect()
    }

    /// Of all the tasks on one core, roughly.
    pub fn seconds(&self) -> f64 {
        self.view.cost().seconds
    }

    /// Of the largest task, roughly.
    pub fn bytes(&self) -> f64 {
        self.view.cost().bytes
    }

    /// What these outcomes show.
    pub fn report(
        &self,
        #[wasm_bindgen(unchecked_param_type = "(Uint8Array | undefined)[]")] outcomes: &Array,
        is_finished: bool,
    ) -> Presentation {
        let outcomes = outcomes.iter().map(|bytes| bytes.dyn_ref().map(Uint8Array::to_vec)).collect();
        let settings = &self.view.settings;
        let attributes = settings.fits_in_link.then(|| settings.attributes.clone());
        Presentation::new(self.view.entry, attributes, self.view.report(outcomes, is_finished))
    }
}

/// The attributes of a `blocks` profile with the entry (i, j) painted.
#[wasm_bindgen(unchecked_return_type = "Record<string, string>")]
pub fn painted(attributes: &JsValue, i: usize, j: usize, brush: f64) -> Result<JsValue> {
    Ok(output::attributes(&painting::paint(&input::attributes(attributes), i, j, brush)?))
}

/// The attributes of a `blocks` profile with every block cut in two.
#[wasm_bindgen(unchecked_return_type = "Record<string, string>")]
pub fn split(attributes: &JsValue) -> Result<JsValue> {
    Ok(output::attributes(&painting::split(&input::attributes(attributes))?))
}
