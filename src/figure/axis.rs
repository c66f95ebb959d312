//! Axes. plotters' own ranges hang or panic on data that are ordinary here (a constant, a zero on a
//! log scale), so a [`Scale`] is always finite, never empty, and chooses its own ticks.

use std::ops::Range;

use libm::{exp10, log10};
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use super::text::{fixed, number};

/// What a view asks of an axis. Ends that it leaves open follow the data.
#[derive(Clone, Debug, Default)]
pub struct Axis {
    pub label: String,
    pub log: bool,
    /// Ticks fall on whole numbers only.
    pub whole: bool,
    pub reversed: bool,
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// Values to keep in sight besides the data.
    pub including: Vec<f64>,
    /// Whole numbers to label, in place of round ones.
    pub ticks: Vec<f64>,
    /// What the values 0, 1, 2, ... stand for, if they are not numbers.
    pub names: Vec<String>,
}

impl Axis {
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    pub fn log(label: impl Into<String>) -> Self {
        Self { log: true, ..Self::linear(label) }
    }

    pub fn whole(label: impl Into<String>) -> Self {
        Self { whole: true, ..Self::linear(label) }
    }

    /// A log axis that labels these sizes.
    pub fn sizes(label: &str, sizes: &[usize]) -> Self {
        Self::log(label).with_ticks(sizes.iter().map(|&size| size as f64))
    }

    pub fn from(self, low: f64) -> Self {
        Self { low: Some(low), ..self }
    }

    pub fn to(self, high: f64) -> Self {
        Self { high: Some(high), ..self }
    }

    pub fn including(mut self, values: impl IntoIterator<Item = f64>) -> Self {
        self.including.extend(values);
        self
    }

    pub fn with_ticks(mut self, values: impl IntoIterator<Item = f64>) -> Self {
        self.ticks.extend(values);
        self.including.extend(&self.ticks);
        self
    }

    pub fn reversed(self) -> Self {
        Self { reversed: true, ..self }
    }

    /// A value's place along the axis: itself or its logarithm. Not finite if it has no place.
    pub fn place(&self, value: f64) -> f64 {
        match self.log {
            true if value < 1e-250 => f64::NEG_INFINITY,
            true => log10(value),
            false => value,
        }
    }

    /// Fits the axis to `data`, with room for about `ticks` labels.
    pub fn scale(&self, data: impl Iterator<Item = f64>, ticks: f64) -> Scale {
        let places = data.chain(self.including.iter().copied()).map(|value| self.place(value));
        let widen = |(low, high): (f64, f64), place: f64| (low.min(place), high.max(place));
        let given = [self.low, self.high].map(|end| end.map(|end| self.place(end)).filter(|end| end.is_finite()));
        let finite = places.chain(given.into_iter().flatten()).filter(|place| place.is_finite());
        let (low, high) = finite.fold((f64::INFINITY, f64::NEG_INFINITY), widen);
        let (low, high) = if low > high { (0.0, 0.0) } else { (given[0].unwrap_or(low), given[1].unwrap_or(high)) };

        let size = low.abs().max(high.abs());
        let (low, high) = if high - low > 1e-7 * size + if self.log { 1e-7 } else { 1e-200 } {
            let margin = |end: Option<f64>| if end.is_some() { 0.0 } else { 0.06 * (high - low) };
            (low - margin(given[0]), high + margin(given[1]))
        } else {
            let margin = if self.log || self.whole || size < 1e-200 { (1e-6 * size).max(1.0) } else { 0.1 * size };
            (low - if given[0].is_some() { 0.0 } else { margin }, high + margin)
        };
        // Names are short, and may stand closer than numbers.
        let ticks = if !self.names.is_empty() && self.names.len() as f64 <= 1.6 * ticks {
            (0..).map(f64::from).zip(self.names.iter().cloned()).collect()
        } else if !self.ticks.is_empty() {
            self.ticks.iter().map(|&value| (self.place(value), fixed(value, 0))).collect()
        } else if self.log {
            log_ticks(low, high, ticks)
        } else {
            linear_ticks(low, high, ticks, self.whole)
        };
        Scale { low, high, log: self.log, reversed: self.reversed, ticks }
    }
}

/// An axis fitted to its data, in places.
#[derive(Clone, Debug)]
pub struct Scale {
    pub low: f64,
    pub high: f64,
    pub log: bool,
    pub reversed: bool,
    pub ticks: Vec<(f64, String)>,
}

impl Scale {
    /// From 0 at the left or bottom to 1 at the right or top.
    pub fn fraction(&self, place: f64) -> f64 {
        let fraction = (place - self.low) / (self.high - self.low);
        if self.reversed { 1.0 - fraction } else { fraction }
    }

    /// The value, not the place, at a fraction of the way along.
    pub fn value_at(&self, fraction: f64) -> f64 {
        let place = self.low + (self.high - self.low) * if self.reversed { 1.0 - fraction } else { fraction };
        if self.log { exp10(place) } else { place }
    }

    pub fn holds(&self, place: f64) -> bool {
        (-1e-9..=1.0 + 1e-9).contains(&self.fraction(place))
    }

    pub fn clamp(&self, place: f64) -> f64 {
        place.max(self.low).min(self.high)
    }
}

/// The least of 1, 2, 5, 10, 20, ... times a power of ten that reaches `rough`.
fn round_step(rough: f64) -> f64 {
    let power = exp10(log10(rough).floor());
    [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|&step| step >= rough).unwrap_or(10.0 * power)
}

fn multiples(low: f64, high: f64, step: f64) -> impl Iterator<Item = f64> {
    ((low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64).map(move |k| k as f64 * step)
}

fn linear_ticks(low: f64, high: f64, count: f64, whole: bool) -> Vec<(f64, String)> {
    let step = round_step((high - low) / count.max(3.0)).max(if whole { 1.0 } else { 0.0 });
    let power_of = |value: f64| (log10(value.abs()) + 1e-9).floor();
    let size = power_of(low.abs().max(high.abs()));
    let label = |value: f64| match (-3.0..8.0).contains(&size) || value == 0.0 {
        true if value == 0.0 => "0".into(),
        true => fixed(value, -power_of(step).min(0.0) as usize),
        false => number(value, (power_of(value) - power_of(step)) as usize + 1),
    };
    multiples(low, high, step).map(|value| (value, label(value))).collect()
}

fn log_ticks(low: f64, high: f64, count: f64) -> Vec<(f64, String)> {
    if high - low < 0.7 {
        let ticks = linear_ticks(exp10(low), exp10(high), count, false);
        return ticks.into_iter().map(|(value, label)| (log10(value), label)).collect();
    }
    if high - low < count.min(7.5) / 3.0 || high - low < 2.0 {
        let values =
            multiples(low.floor(), high, 1.0).flat_map(|power| [1.0, 2.0, 5.0].map(|factor| factor * exp10(power)));
        let ticks = values.map(|value| (log10(value), number(value, 1)));
        return ticks.filter(|(place, _)| (low - 1e-9..=high + 1e-9).contains(place)).collect();
    }
    let step = ((high - low) / count.max(3.0)).ceil();
    let label = |power: f64| if power == 0.0 { "1".into() } else { format!("$10^{{{}}}$", fixed(power, 0)) };
    multiples(low, high, step).map(|power| (power, label(power))).collect()
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, place: &f64, (start, end): (i32, i32)) -> i32 {
        start + (self.fraction(*place) * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.iter().map(|tick| tick.0).collect() }
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, place: &f64) -> String {
        self.ticks.iter().find(|tick| tick.0 == *place).map(|tick| tick.1.clone()).unwrap_or_default()
    }
}
