//! A view on the page's own thread: its plan, and the report made from the outcomes so far.

use js_sys::{Array, Uint8Array};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;
use web_sys::CanvasRenderingContext2d;

use super::{canvas, input, object, output, to_js};
use crate::figure::scene::Scene;
use crate::figure::text::{Span, spans};
use crate::figure::theme::Theme;
use crate::settings::{Settings, attributes};
use crate::views::{self, Entry, Report, Tone, Zoom};
use crate::{Error, Result};

/// A view with checked settings.
#[wasm_bindgen]
pub struct Plan {
    pub(super) entry: &'static Entry,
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
        Ok(Self { entry, settings: entry.read(&input).map_err(spell)?, spell })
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
        Some(Shown { scenes: report.figures.iter().map(|_| None).collect(), report })
    }
}

#[derive(Serialize, Tsify)]
pub struct ReadoutText {
    text: Vec<Span>,
    help: &'static str,
    tone: Tone,
}

#[derive(Serialize, Tsify)]
pub struct FigureText {
    title: Vec<Span>,
    description: String,
}

/// All of a report that the page shows outside its canvases.
#[derive(Serialize, Tsify)]
pub struct ReportText {
    readouts: Vec<ReadoutText>,
    notes: Vec<Vec<Span>>,
    figures: Vec<FigureText>,
    zoom: Option<Zoom>,
}

#[derive(Serialize, Tsify)]
pub struct ReadingText {
    x: f64,
    y: f64,
    lines: Vec<Vec<Span>>,
}

/// A report, with the scene last painted for each of its figures.
#[wasm_bindgen]
pub struct Shown {
    report: Report,
    scenes: Vec<Option<Scene>>,
}

#[wasm_bindgen]
impl Shown {
    #[wasm_bindgen(unchecked_return_type = "ReportText")]
    pub fn text(&self) -> JsValue {
        let Report { readouts, notes, figures, zoom, .. } = &self.report;
        to_js(&ReportText {
            readouts: readouts
                .iter()
                .map(|each| ReadoutText { text: spans(&each.text), help: each.help, tone: each.tone })
                .collect(),
            notes: notes.iter().map(|note| spans(note)).collect(),
            figures: figures
                .iter()
                .map(|each| FigureText { title: spans(&each.title), description: each.description() })
                .collect(),
            zoom: *zoom,
        })
    }

    #[wasm_bindgen(unchecked_return_type = "Record<string, Value>")]
    pub fn values(&self) -> JsValue {
        output::values(&self.report)
    }

    #[wasm_bindgen(unchecked_return_type = "unknown")]
    pub fn exported(&self) -> JsValue {
        output::exported(&self.report)
    }

    pub fn height(&self, figure: usize, width: f64) -> f64 {
        self.report.figures[figure].height_at(width)
    }

    /// Paints a figure `width` CSS pixels wide, at `density` device pixels to each.
    pub fn paint(
        &mut self,
        figure: usize,
        context: &CanvasRenderingContext2d,
        width: f64,
        density: f64,
        dark: bool,
    ) -> std::result::Result<(), JsValue> {
        let theme = if dark { Theme::Dark } else { Theme::Light };
        let scene = self.report.figures[figure].scene(width, self.height(figure, width), theme);
        canvas::paint(self.scenes[figure].insert(scene), context, density)
    }

    /// The plot's left, top, width and height within the painted figure.
    pub fn frame(&self, figure: usize) -> Option<Vec<f64>> {
        self.scenes[figure].as_ref().map(|Scene { frame, .. }| vec![frame.left, frame.top, frame.width, frame.height])
    }

    #[wasm_bindgen(unchecked_return_type = "ReadingText | undefined")]
    pub fn read(&self, figure: usize, x: f64, y: f64) -> JsValue {
        let reading = self.scenes[figure].as_ref().and_then(|scene| self.report.figures[figure].read(scene, (x, y)));
        to_js(&reading.map(|reading| ReadingText {
            x: reading.at.0,
            y: reading.at.1,
            lines: reading.lines.iter().map(|line| spans(line)).collect(),
        }))
    }

    /// The attributes that a click at (x, y) sets, if it sets any.
    #[wasm_bindgen(unchecked_return_type = "Record<string, string> | undefined")]
    pub fn pick(&self, figure: usize, x: f64, y: f64) -> JsValue {
        let picked = || {
            let (scene, pick) = (self.scenes[figure].as_ref()?, self.report.pick?);
            let [across, up] = scene.frame.fractions((x, y))?;
            Some(pick((scene.x.value_at(across), scene.y.value_at(up))))
        };
        picked().map_or(JsValue::UNDEFINED, |values| {
            object(values.into_iter().map(|(name, value)| (name, value.to_string().into())))
        })
    }

    /// The reading that an arrow key leads to from the cursor, if there is one, at (x, y).
    #[wasm_bindgen(unchecked_return_type = "ReadingText | undefined")]
    pub fn step(&self, figure: usize, x: Option<f64>, y: Option<f64>, right: f64, down: f64) -> JsValue {
        let Some(scene) = &self.scenes[figure] else { return JsValue::UNDEFINED };
        let (x, y) = self.report.figures[figure].step(scene, x.zip(y), (right, down));
        self.read(figure, x, y)
    }
}
