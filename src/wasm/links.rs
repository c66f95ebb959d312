//! Links, for the app to read and write.

use js_sys::Reflect;
use wasm_bindgen::prelude::*;

use super::{input, object};
use crate::Result;
use crate::link::Link;
use crate::settings::Pairs;
use crate::views::{self, VIEWS};

#[wasm_bindgen(typescript_custom_section)]
const STATE: &str = r#"
export interface State {
    view: string;
    embed: boolean;
    controls: string | undefined;
    theme: string | undefined;
    /** Each view's attributes. Those of the shared model stand in every view that shares it. */
    attributes: Record<string, Record<string, string>>;
}"#;

pub fn to_object(pairs: &Pairs) -> JsValue {
    object(pairs.iter().map(|(name, value)| (name.as_str(), value.into())))
}

#[wasm_bindgen(js_name = parseLink, unchecked_return_type = "State")]
pub fn parse_link(text: &str) -> Result<JsValue> {
    let link = Link::parse(text)?;
    let attributes = object(VIEWS.iter().map(|view| (view.name, to_object(&link.attributes_of(view)))));
    let Link { view, embed, controls, theme, .. } = link;
    Ok(object([
        ("view", view.into()),
        ("embed", embed.into()),
        ("controls", controls.into()),
        ("theme", theme.into()),
        ("attributes", attributes),
    ]))
}

#[wasm_bindgen(js_name = formatLink)]
pub fn format_link(#[wasm_bindgen(unchecked_param_type = "State")] state: &JsValue) -> Result<String> {
    let get = |name: &str| Reflect::get(state, &name.into()).unwrap_or_default();
    let (view, embed) = (get("view").as_string().unwrap_or_default(), get("embed").is_truthy());
    let mut link =
        Link { view, embed, controls: get("controls").as_string(), theme: get("theme").as_string(), ..Link::default() };
    for (name, given) in input::entries(&get("attributes")) {
        let view = views::find(&name)?;
        input::with_attributes(&given, |given| {
            given.iter().try_for_each(|&(name, value)| link.set(view, name, value.into()))
        })?;
    }
    link.format()
}

/// Whether a view's attribute belongs to the model that the Lab's views share.
#[wasm_bindgen(js_name = isShared)]
pub fn is_shared(view: &str, attribute: &str) -> Result<bool> {
    Ok(views::find(view)?.shares_model && crate::link::is_of_model(attribute))
}
