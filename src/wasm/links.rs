//! Links, for the app to read and write.

use js_sys::Reflect;
use wasm_bindgen::prelude::*;

use super::{input, object, output};
use crate::Result;
use crate::link::Link;
use crate::views::{self, VIEWS};

#[wasm_bindgen(typescript_custom_section)]
const STATE: &str = r#"
export interface State {
  view: string;
  /** How the page shows it. A switch that is on, such as `embed`, is empty. */
  display: Record<string, string>;
  /** Each view's attributes. Those of the shared model stand in every view that shares it. */
  attributes: Record<string, Record<string, string>>;
}"#;

#[wasm_bindgen(js_name = parseLink, unchecked_return_type = "State")]
pub fn parse_link(text: &str) -> Result<JsValue> {
    let link = Link::parse(text)?;
    Ok(object([
        ("view", link.view.as_str().into()),
        ("display", object(link.display.iter().map(|(key, value)| (key.as_str(), value.into())))),
        ("attributes", object(VIEWS.iter().map(|view| (view.name, output::attributes(&link.attributes_of(view)))))),
    ]))
}

#[wasm_bindgen(js_name = formatLink)]
pub fn format_link(#[wasm_bindgen(unchecked_param_type = "State")] state: &JsValue) -> Result<String> {
    let get = |name: &str| Reflect::get(state, &name.into()).unwrap_or_default();
    let mut link = Link::to(views::find(&get("view").as_string().unwrap_or_default())?);
    link.display.extend(input::attributes(&get("display")).iter().map(|(key, value)| (key.into(), value.into())));
    for (name, given) in input::entries(&get("attributes")) {
        link.set_all(views::find(&name)?, &input::attributes(&given))?;
    }
    link.format()
}

/// Whether a view's attribute belongs to the model that the Lab's views share.
#[wasm_bindgen(js_name = isShared)]
pub fn is_shared(view: &str, attribute: &str) -> Result<bool> {
    Ok(views::find(view)?.shares_model && crate::link::is_of_model(attribute))
}
