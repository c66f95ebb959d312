//! JavaScript values as [`Input`]. serde-wasm-bindgen is not used here: it ignores unknown fields,
//! and takes a typed array one number at a time.

use std::cell::OnceCell;
use std::rc::Rc;

use js_sys::{Array, ArrayBuffer, Float64Array, Int32Array, Object, Reflect, Symbol, Uint32Array};
use wasm_bindgen::prelude::*;

use crate::model::column::{Column, Numbers};
use crate::model::limits::MOST_BLOCKS;
use crate::numeric::digest::{Digest, digest};
use crate::settings::{Attributes, Input};

/// Deeper than any valid input, and a stop for objects that contain themselves.
const DEEPEST: usize = 5;

struct TypedArray {
    array: JsValue,
    length: usize,
    digest: OnceCell<Digest>,
}

impl Numbers for TypedArray {
    fn count(&self) -> usize {
        self.length
    }

    fn numbers(&self) -> Vec<f64> {
        self.array
            .dyn_ref::<Float64Array>()
            .map_or_else(|| Float64Array::new(&self.array).to_vec(), Float64Array::to_vec)
    }

    fn sites(&self) -> Option<Vec<u32>> {
        if let Some(sites) = self.array.dyn_ref::<Uint32Array>() {
            return Some(sites.to_vec());
        }
        let sites = self.array.dyn_ref::<Int32Array>()?.to_vec();
        (sites.iter().fold(0, |bits, site| bits | site) >= 0)
            .then(|| sites.into_iter().map(i32::cast_unsigned).collect())
    }

    fn digest(&self) -> Digest {
        *self.digest.get_or_init(|| self.numbers().digest())
    }
}

pub fn read(value: &JsValue) -> Input {
    read_at(value, 0, None)
}

/// A file's name stands for its content, so its lists need not be read to be told from others.
pub fn read_file(file: &JsValue, name: Option<&str>) -> Input {
    let field = |(field, value): (String, JsValue)| {
        let input = read_at(&value, 1, name.map(|name| digest(&(name, &field))));
        (field, input)
    };
    Input::Object(entries(file).into_iter().map(field).collect())
}

fn read_at(value: &JsValue, depth: usize, known_digest: Option<Digest>) -> Input {
    let other = |description: &str| Input::Other(description.into());
    let get = |key: &JsValue| Reflect::get(value, key).unwrap_or_default();
    if let Some(number) = value.as_f64() {
        Input::Number(number)
    } else if let Some(text) = value.as_string() {
        Input::Text(text)
    } else if let Some(flag) = value.as_bool() {
        Input::Flag(flag)
    } else if value.is_null() || value.is_undefined() {
        other(if value.is_null() { "null" } else { "missing" })
    } else if !value.is_object() || depth > DEEPEST {
        other(if value.is_bigint() { "a BigInt" } else { "not plain data" })
    } else if ArrayBuffer::is_view(value) {
        let digest = known_digest.map(OnceCell::from).unwrap_or_default();
        match get(&"length".into()).as_f64() {
            // A buffer that has been handed to another thread is empty, and throws when it is sliced.
            Some(0.0) if is_detached(value) => other("an array whose buffer was handed to another thread"),
            Some(length) if !get(&"0".into()).is_bigint() => {
                Input::Column(Column::new(TypedArray { array: value.clone(), length: length as usize, digest }))
            }
            _ => other("a BigInt array or a DataView"),
        }
    } else if let Some(list) = value.dyn_ref::<Array>() {
        read_list(list, depth)
    } else if let Some(class) = get(&Symbol::to_string_tag()).as_string() {
        // A Map, a Promise or a signal has no fields of its own, and would pass for an empty object.
        Input::Other(format!("an instance of {class}"))
    } else {
        Input::Object(
            entries(value).into_iter().map(|(name, value)| (name, read_at(&value, depth + 1, None))).collect(),
        )
    }
}

#[wasm_bindgen]
extern "C" {
    type View;

    #[wasm_bindgen(method, catch)]
    fn slice(this: &View) -> Result<JsValue, JsValue>;
}

fn is_detached(array: &JsValue) -> bool {
    array.unchecked_ref::<View>().slice().is_err()
}

/// Long lists of numbers arrive as typed arrays. Any other long list holds names, which are seldom needed, or is
/// wrong, and is read only as far as the item to blame.
fn read_list(list: &Array, depth: usize) -> Input {
    let is_long = list.length() as usize > MOST_BLOCKS;
    if is_long && list.get(0).is_string() {
        let list = list.clone();
        return Input::Texts(Rc::new(move || list.iter().filter_map(|item| item.as_string()).collect()));
    }
    let blamed = is_long.then(|| list.find_index(&mut |item, _, _| item.as_f64().is_none())).filter(|&k| k >= 0);
    let items = list.iter().take(blamed.map_or(usize::MAX, |k| k as usize + 1));
    Input::List(items.map(|item| read_at(&item, depth + 1, None)).collect())
}

/// An object's fields, except those that are `undefined`.
pub fn entries(object: &JsValue) -> Vec<(String, JsValue)> {
    let pairs = Object::entries(object.unchecked_ref()).into_iter().map(JsCast::unchecked_into::<Array>);
    pairs
        .map(|pair| (pair.get(0).as_string().unwrap_or_default(), pair.get(1)))
        .filter(|(_, value)| !value.is_undefined())
        .collect()
}

/// From an object of strings.
pub fn attributes(object: &JsValue) -> Attributes {
    entries(object).into_iter().map(|(name, value)| (name, value.as_string().unwrap_or_default())).collect()
}
