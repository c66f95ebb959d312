//! Answers and reports as JavaScript values. Long vectors cross as typed arrays.

use js_sys::{Array, Float64Array, Uint8Array, Uint32Array};
use wasm_bindgen::prelude::*;

use super::{object, to_js};
use crate::calls::Answer;
use crate::figure::text::plain;
use crate::formats::Read;
use crate::model::matrix::Matrix;
use crate::views::Report;

fn vector(values: &[f64]) -> JsValue {
    Float64Array::from(values).into()
}

pub fn answer(answer: Answer) -> JsValue {
    match answer {
        Answer::Solution(q, summary) => object([
            ("q", vector(&q)),
            ("freeEnergy", summary.free_energy.into()),
            ("stability", summary.stability.into()),
            ("regime", summary.regime.name().into()),
            ("assumptions", to_js(&summary.assumptions)),
        ]),
        Answer::Estimate(estimate) => object([
            ("m", vector(&estimate.m)),
            ("status", estimate.status.name().into()),
            ("steps", vector(&estimate.steps)),
        ]),
        Answer::Exact(exact) => object([("logZ", exact.log_z.into()), ("m", vector(&exact.m))]),
        Answer::Sampled(sampled) => object([
            ("m", vector(&sampled.m)),
            ("mError", vector(&sampled.m_error)),
            ("mixed", sampled.mixed.into()),
            ("logZ", sampled.log_z.into()),
            ("logZError", sampled.log_z_error.into()),
            ("temperatures", sampled.temperatures.into()),
        ]),
        Answer::File(text) => Uint8Array::from(text.as_bytes()).into(),
        Answer::Matrix(matrix) => object(matrix_fields(&matrix)),
    }
}

fn matrix_fields(matrix: &Matrix) -> [(&'static str, JsValue); 4] {
    [
        ("n", matrix.n.into()),
        ("rows", Uint32Array::from(&matrix.rows[..]).into()),
        ("cols", Uint32Array::from(&matrix.cols[..]).into()),
        ("values", vector(&matrix.values)),
    ]
}

pub fn read(read: Read) -> JsValue {
    let rest = [("diagonal", vector(&read.diagonal)), ("labels", to_js(&read.labels)), ("notes", to_js(&read.notes))];
    object(matrix_fields(&read.matrix).into_iter().chain(rest))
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
