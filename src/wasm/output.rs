//! Answers and reports as JavaScript values. Long vectors cross as typed arrays.

use js_sys::{Array, Float64Array, Uint32Array};
use wasm_bindgen::prelude::*;

use super::{object, to_js};
use crate::figure::text::plain;
use crate::record::{Datum, Record};
use crate::settings::Attributes;
use crate::views::Report;

pub fn record(Record(fields): Record) -> JsValue {
    let (names, data): (Vec<String>, Vec<Datum>) =
        fields.into_iter().filter(|(_, datum)| *datum != Datum::Absent).unzip();
    object(names.iter().map(String::as_str).zip(data.into_iter().map(datum)))
}

fn datum(datum: Datum) -> JsValue {
    match datum {
        Datum::Number(number) => number.into(),
        Datum::Flag(flag) => flag.into(),
        Datum::Word(word) => word.into(),
        Datum::Sites(values) | Datum::Numbers(values) => Float64Array::from(&values[..]).into(),
        Datum::SiteNumbers(sites) => Uint32Array::from(&sites[..]).into(),
        Datum::Texts(texts) => to_js(&texts),
        Datum::Record(inner) => record(inner),
        Datum::Absent => JsValue::UNDEFINED,
    }
}

pub fn attributes(attributes: &Attributes) -> JsValue {
    object(attributes.iter().map(|(name, value)| (name, value.into())))
}

pub fn values(report: &Report) -> JsValue {
    object(report.values.iter().map(|(name, value)| (name.as_str(), to_js(value))))
}

/// The result of `lab.run`.
pub fn exported(report: &Report, link: Option<&str>) -> JsValue {
    let figures = report.figures.iter().map(|figure| {
        object([
            ("title", plain(&figure.title).into()),
            ("svg", figure.svg(link).into()),
            ("pdf", figure.pdf(link).into()),
            ("csv", figure.csv(link).into()),
        ])
    });
    let notes = report.notes.iter().map(|note| JsValue::from(plain(note)));
    object([
        ("values", values(report)),
        ("link", link.into()),
        ("notes", notes.collect::<Array>().into()),
        ("figures", figures.collect::<Array>().into()),
    ])
}
