//! A report on the page's own thread: painted, read under the cursor, and exported.

use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;
use web_sys::CanvasRenderingContext2d;

use super::{canvas, output, to_js};
use crate::figure::png;
use crate::figure::scene::Scene;
use crate::figure::text::{Span, spans};
use crate::figure::theme::Theme;
use crate::link::Link;
use crate::settings::Attributes;
use crate::views::{Entry, Report, Stretch, Tone, Zoom};

/// Device pixels to each CSS pixel in an exported PNG: 384 dots per inch.
const PRINT_DENSITY: f64 = 4.0;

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
    draggable: bool,
    clickable: bool,
    digest: String,
}

#[derive(Serialize, Tsify)]
pub struct OfferText {
    label: String,
    view: &'static str,
    attributes: Vec<(String, String)>,
}

/// All of a report that the page shows outside its canvases.
#[derive(Serialize, Tsify)]
pub struct ReportText {
    readouts: Vec<ReadoutText>,
    notes: Vec<Vec<Span>>,
    figures: Vec<FigureText>,
    offers: Vec<OfferText>,
    zoom: Option<Zoom>,
    paintable: bool,
    /// For a view that runs live, its steps each second.
    rate: Option<f64>,
    /// The regimes along t.
    stretches: Vec<Stretch>,
}

#[derive(Serialize, Tsify)]
pub struct ReadingText {
    x: f64,
    y: f64,
    lines: Vec<Vec<Span>>,
}

/// A report, with the scene last painted for each of its figures.
#[wasm_bindgen]
pub struct Presentation {
    entry: &'static Entry,
    /// The settings of this very report, if attributes can hold them.
    attributes: Option<Attributes>,
    report: Report,
    scenes: Vec<Option<Scene>>,
}

impl Presentation {
    pub fn new(entry: &'static Entry, attributes: Option<Attributes>, report: Report) -> Self {
        Self { entry, attributes, scenes: report.figures.iter().map(|_| None).collect(), report }
    }

    /// The address that reproduces the report, in the app at `page`.
    fn link(&self, page: &str) -> Option<String> {
        let mut link = Link::to(self.entry);
        link.set_all(self.entry, self.attributes.as_ref()?).ok()?;
        Some(format!("{page}#{}", link.format().ok()?))
    }
}

#[wasm_bindgen]
impl Presentation {
    #[wasm_bindgen(unchecked_return_type = "ReportText")]
    pub fn text(&self) -> JsValue {
        let Report { readouts, notes, figures, offers, zoom, .. } = &self.report;
        to_js(&ReportText {
            readouts: readouts
                .iter()
                .map(|each| ReadoutText { text: spans(&each.text), help: each.help, tone: each.tone })
                .collect(),
            notes: notes.iter().map(|note| spans(note)).collect(),
            figures: figures
                .iter()
                .enumerate()
                .map(|(index, each)| FigureText {
                    title: spans(&each.title),
                    description: each.description(),
                    draggable: index == 0 && self.report.is_draggable,
                    clickable: self.report.picks.iter().any(|pick| pick.figure == index),
                    digest: format!("{:x}", each.digest()),
                })
                .collect(),
            offers: offers
                .iter()
                .map(|each| OfferText {
                    label: each.label.clone(),
                    view: each.view,
                    attributes: each.attributes.iter().map(|(name, value)| (name.into(), value.into())).collect(),
                })
                .collect(),
            zoom: *zoom,
            paintable: self.report.is_paintable,
            rate: self.report.live_rate,
            stretches: self.report.regimes_along_t.clone(),
        })
    }

    /// Whether too little has arrived for it to be worth showing in place of an earlier one.
    #[wasm_bindgen(getter, js_name = isPending)]
    pub fn is_pending(&self) -> bool {
        self.report.is_pending
    }

    #[wasm_bindgen(unchecked_return_type = "Record<string, Value>")]
    pub fn values(&self) -> JsValue {
        output::values(&self.report)
    }

    #[wasm_bindgen(unchecked_return_type = "unknown")]
    pub fn exported(&self, page: &str) -> JsValue {
        output::exported(&self.report, self.link(page).as_deref())
    }

    /// Every parameter of this report, defaults included.
    #[wasm_bindgen(unchecked_return_type = "Record<string, string> | undefined")]
    pub fn attributes(&self) -> JsValue {
        self.attributes.as_ref().map_or(JsValue::UNDEFINED, output::attributes)
    }

    pub fn svg(&self, figure: usize, page: &str) -> String {
        self.report.figures[figure].svg(self.link(page).as_deref())
    }

    pub fn pdf(&self, figure: usize, page: &str) -> String {
        self.report.figures[figure].pdf(self.link(page).as_deref())
    }

    pub fn csv(&self, figure: usize, page: &str) -> String {
        self.report.figures[figure].csv(self.link(page).as_deref())
    }

    /// A PNG file. `context` is for working, and its canvas is resized.
    pub fn png(&self, figure: usize, page: &str, context: &CanvasRenderingContext2d) -> Result<Vec<u8>, JsValue> {
        let image = canvas::photograph(&self.report.figures[figure].printed(), context, PRINT_DENSITY)?;
        Ok(png::encode(&image, Some(96.0 * PRINT_DENSITY), self.link(page).as_deref()))
    }

    /// Lays a figure out at this width and height, and paints it at `density` device pixels to each unit.
    pub fn paint(
        &mut self,
        figure: usize,
        context: &CanvasRenderingContext2d,
        width: f64,
        height: f64,
        density: f64,
        dark: bool,
    ) -> Result<(), JsValue> {
        let theme = if dark { Theme::Dark } else { Theme::Light };
        let scene = self.report.figures[figure].scene(width, height, theme);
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
            let scene = self.scenes[figure].as_ref()?;
            let pick = self.report.picks.iter().find(|pick| pick.figure == figure)?;
            let [across, up] = scene.frame.fractions((x, y))?;
            Some((pick.at)((scene.x.value_at(across), scene.y.value_at(up))))
        };
        picked().as_ref().map_or(JsValue::UNDEFINED, output::attributes)
    }

    /// The reading that an arrow key leads to from the cursor, if there is one, at (x, y).
    #[wasm_bindgen(unchecked_return_type = "ReadingText | undefined")]
    pub fn step(&self, figure: usize, x: Option<f64>, y: Option<f64>, right: f64, down: f64) -> JsValue {
        let Some(scene) = &self.scenes[figure] else { return JsValue::UNDEFINED };
        let (x, y) = self.report.figures[figure].step(scene, x.zip(y), (right, down));
        self.read(figure, x, y)
    }
}
