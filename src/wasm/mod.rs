//! The boundary with JavaScript.

mod canvas;
mod catalogue;
mod content;
mod input;
mod job;
mod links;
mod output;
mod planned;
mod planned_call;
mod presentation;

use serde::Serialize;
use wasm_bindgen::prelude::*;

/// An `Error` whose message is the sentence, with the other parts as its properties.
impl From<crate::Error> for JsValue {
    fn from(error: crate::Error) -> Self {
        js_sys::Object::assign(&js_sys::Error::new(&error.to_string()).into(), to_js(&error).unchecked_ref()).into()
    }
}

/// Plain objects and arrays, typed on the other side by `unchecked_return_type`.
fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).unwrap_or_else(|_| unreachable!("plain data converts"))
}

fn object<'a>(fields: impl IntoIterator<Item = (&'a str, JsValue)>) -> JsValue {
    let object = js_sys::Object::new();
    for (name, value) in fields {
        js_sys::Reflect::set(&object, &name.into(), &value).unwrap_throw();
    }
    object.into()
}
