//! What a view shows: figures, a few headline numbers, and notes on how to read them.

use std::rc::Rc;

use serde::Serialize;

use crate::figure::Figure;
use crate::figure::scene::Point;
use crate::settings::Attributes;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum Value {
    Number(f64),
    Flag(bool),
    Text(&'static str),
}

/// How much a verdict lets one claim.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Plain,
    Good,
    Caution,
    Bad,
}

/// A headline number or verdict. `text` may hold `$maths$`.
#[derive(Clone, Debug)]
pub struct Readout {
    pub text: String,
    pub help: &'static str,
    pub tone: Tone,
}

/// The part of an n x n matrix in sight. The page moves it through the parameters of the same names.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Zoom {
    pub n: usize,
    pub row: usize,
    pub column: usize,
    pub span: usize,
}

/// A range of t with one regime, to colour its slider.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Stretch {
    pub label: &'static str,
    pub tone: Tone,
    pub from: f64,
    pub to: f64,
}

/// A next step, as a button.
#[derive(Clone, Debug)]
pub struct Offer {
    pub label: String,
    /// If it is the reporting view, these attributes change and the others stay. Another view opens with these alone.
    pub view: &'static str,
    pub attributes: Attributes,
}

/// What a click on one figure does.
#[derive(Clone)]
pub struct Pick {
    pub figure: usize,
    /// From the point, in the figure's own coordinates, to the attributes that it sets.
    pub at: Rc<dyn Fn(Point) -> Attributes>,
}

#[derive(Clone, Default)]
pub struct Report {
    /// The view's own settings, for its offers to hand on.
    pub settings: Attributes,
    /// The numbers, by name, for programs.
    pub values: Vec<(String, Value)>,
    pub readouts: Vec<Readout>,
    /// Sentences, which may hold `$maths$`.
    pub notes: Vec<String>,
    pub figures: Vec<Figure>,
    pub offers: Vec<Offer>,
    pub zoom: Option<Zoom>,
    pub picks: Vec<Pick>,
    /// Whether a drag on the first figure picks as it goes.
    pub is_draggable: bool,
    /// Whether the figure is a `blocks` profile, which the reader may paint.
    pub is_paintable: bool,
    /// For a view that runs live, how many steps it takes each second.
    pub live_rate: Option<f64>,
    pub regimes_along_t: Vec<Stretch>,
    /// Whether too little has arrived for it to be worth showing in place of an earlier report.
    pub is_pending: bool,
    /// Whether its blank figures are worth showing, because they say what the reader is waiting for.
    pub announces_wait: bool,
}

impl Report {
    /// A number that is not finite is left out: it does not exist for this model.
    pub fn number(&mut self, name: &str, value: f64) {
        if value.is_finite() {
            self.value(name, Value::Number(value));
        }
    }

    pub fn value(&mut self, name: &str, value: Value) {
        self.values.push((name.into(), value));
    }

    pub fn readout(&mut self, text: impl Into<String>, help: &'static str) {
        self.verdict(Tone::Plain, text, help);
    }

    pub fn verdict(&mut self, tone: Tone, text: impl Into<String>, help: &'static str) {
        self.readouts.push(Readout { text: text.into(), help, tone });
    }

    pub fn note(&mut self, sentence: impl Into<String>) {
        self.notes.push(sentence.into());
    }

    pub fn on_pick(&mut self, figure: usize, at: impl Fn(Point) -> Attributes + 'static) {
        self.picks.push(Pick { figure, at: Rc::new(at) });
    }

    pub fn offer(&mut self, label: impl Into<String>, view: &'static str, attributes: Attributes) {
        self.offers.push(Offer { label: label.into(), view, attributes });
    }

    /// If there is an excuse, it replaces all the figures and notes.
    pub fn blank_if(&mut self, excuse: Option<&str>) {
        if let Some(excuse) = excuse {
            self.figures = std::mem::take(&mut self.figures).into_iter().map(|figure| figure.blank(excuse)).collect();
            self.notes = vec![excuse.into()];
        }
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.values.iter().find(|value| value.0 == name).map(|value| &value.1)
    }
}
