//! JavaScript values as [`Input`]. serde-wasm-bindgen is not used here: it ignores unknown fields,
//! and takes a typed array one number at a time.

use std::rc::Rc;

use js_sys::{Array, ArrayBuffer, Float64Array, Int32Array, Object, Reflect, Uint32Array};
use wasm_bindgen::prelude::*;

use crate::model::limits::MOST_BLOCKS;
use crate::model::profile::Column;
use crate::settings::Input;

/// Deeper than any valid input, and a stop for objects that contain themselves.
const DEEPEST: usize = 5;

struct TypedArray(JsValue, usize);

/// Its numbers are not read for this. On the page, the name of their file tells such lists apart.
impl std::fmt::Debug for TypedArray {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} numbers", self.1)
    }
}

impl Column for TypedArray {
    fn count(&self) -> usize {
        self.1
    }

    fn numbers(&self) -> Vec<f64> {
        self.0.dyn_ref::<Float64Array>().map_or_else(|| Float64Array::new(&self.0).to_vec(), Float64Array::to_vec)
    }

    fn sites(&self) -> Option<Vec<u32>> {
        if let Some(sites) = self.0.dyn_ref::<Uint32Array>() {
            return Some(sites.to_vec());
        }
        let sites = self.0.dyn_ref::<Int32Array>()?.to_vec();
        (sites.iter().fold(0, |bits, site| bits | site) >= 0)
            .then(|| sites.into_iter().map(i32::cast_unsigned).collect())
    }
}

pub fn read(value: &JsValue) -> Input {
    read_at(value, 0)
}

fn read_at(value: &JsValue, depth: usize) -> Input {
    if let Some(number) = value.as_f64() {
        Input::Number(number)
    } else if let Some(text) = value.as_string() {
        Input::Text(text)
    } else if let Some(flag) = value.as_bool() {
        Input::Flag(flag)
    } else if value.is_null() || value.is_undefined() {
        Input::Other(if value.is_null() { "null" } else { "missing" })
    } else if !value.is_object() || depth > DEEPEST {
        Input::Other(if value.is_bigint() { "a BigInt" } else { "not plain data" })
    } else if ArrayBuffer::is_view(value) {
        let get = |name: &str| Reflect::get(value, &name.into()).unwrap_or_default();
        match get("length").as_f64() {
            Some(length) if !get("0").is_bigint() => Input::Column(Rc::new(TypedArray(value.clone(), length as usize))),
            _ => Input::Other("a BigInt array or a DataView"),
        }
    } else if let Some(list) = value.dyn_ref::<Array>() {
        // Long lists of numbers arrive as typed arrays. Any other long list is wrong, so it is read
        // only as far as the item to blame.
        let is_long = list.length() as usize > MOST_BLOCKS;
        let blamed = is_long.then(|| list.find_index(&mut |item, _, _| item.as_f64().is_none())).filter(|&k| k >= 0);
        let items = list.iter().take(blamed.map_or(usize::MAX, |k| k as usize + 1));
        Input::List(items.map(|item| read_at(&item, depth + 1)).collect())
    } else {
        Input::Object(entries(value).into_iter().map(|(name, value)| (name, read_at(&value, depth + 1))).collect())
    }
}

/// An object's fields, except those that are `undefined`.
pub fn entries(object: &JsValue) -> Vec<(String, JsValue)> {
    let pairs = Object::entries(object.unchecked_ref()).into_iter().map(JsCast::unchecked_into::<Array>);
    pairs
        .map(|pair| (pair.get(0).as_string().unwrap_or_default(), pair.get(1)))
        .filter(|(_, value)| !value.is_undefined())
        .collect()
}

/// Lends out an object of strings as attributes.
pub fn with_attributes<T>(object: &JsValue, use_them: impl FnOnce(&[(&str, &str)]) -> T) -> T {
    let owned: Vec<(String, String)> =
        entries(object).into_iter().map(|(name, value)| (name, value.as_string().unwrap_or_default())).collect();
    use_them(&owned.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect::<Vec<_>>())
}
