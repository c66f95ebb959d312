//! Averages over the disorder, as markers, text and values.

use super::Report;
use crate::experiments::average::{FEWEST, MOST_SAMPLES};
use crate::figure::text::{fixed, number};
use crate::figure::{Ink, Series, Style};
use crate::numeric::statistics::{Estimate, PowerLaw};
use crate::numeric::sums::largest;
use crate::settings::{Parameter, whole};

pub const SAMPLES: Parameter<usize> = whole(FEWEST, MOST_SAMPLES)
    .log_slider(10.0, 4000.0)
    .label("samples")
    .help("How many random samples each point averages over.");

/// Markers with bars of one standard error.
pub fn measured(label: &str, style: Style, ink: Ink, points: &[(f64, Estimate)]) -> Series {
    let ranges = points.iter().map(|(_, y)| (y.value - y.error, y.value + y.error));
    Series::new(label, style, ink, points.iter().map(|(x, y)| (*x, y.value))).with_ranges(ranges)
}

/// A power law, which is a straight line on log axes.
pub fn line(label: &str, style: Style, ink: Ink, law: &dyn Fn(f64) -> f64, from: f64, to: f64) -> Series {
    Series::at(label, style, ink, &[from, to], law)
}

pub const PROVED_SLOPES: &str = "The proof bounds how fast each quantity falls as $K$ → ∞, up to an unknown factor, so each bound is drawn as the lowest line of its slope that clears the points. At these small $K$ a measured slope can be shallower.";

/// A bound whose slope on log axes is known but whose constant is not: the lowest such line that clears the points.
pub fn slope_line(label: &str, style: Style, ink: Ink, slope: f64, points: &[(f64, Estimate)]) -> Series {
    let constant = largest(points.iter().map(|(x, y)| y.value * libm::pow(*x, -slope)));
    let ends: Vec<f64> = points.first().into_iter().chain(points.last()).map(|point| point.0).collect();
    Series::at(label, style, ink, &ends, &|x| constant * libm::pow(x, slope))
}

/// "value ± error", to the error's second digit.
pub fn with_error(Estimate { value, error }: Estimate) -> String {
    if value.abs().max(error) < 1e-14 {
        return "0 (to rounding)".into();
    }
    if !(1e-9..1e3).contains(&error) {
        return format!("{} ± {}", number(value, 3), number(error, 1));
    }
    let decimals = (1.0 - libm::log10(error).floor()).max(0.0) as usize;
    format!("{} ± {}", fixed(value, decimals), fixed(error, decimals))
}

/// A computed value, to the digits that its error leaves sure, and at most six decimals.
pub fn to_sure_digits(value: f64, error: f64) -> String {
    fixed(value, (-libm::log10(error)).clamp(1.0, 6.0) as usize)
}

impl Report {
    /// Records an estimate as `name` and its standard error as `name` + "Error".
    pub(super) fn estimate(&mut self, name: &str, estimate: Estimate) {
        self.number(name, estimate.value);
        self.number(&format!("{name}Error"), estimate.error);
    }

    /// Records each point as `name` followed by its x.
    pub(super) fn estimates(&mut self, name: &str, points: &[(f64, Estimate)]) {
        points.iter().for_each(|&(x, estimate)| self.estimate(&format!("{name}{x}"), estimate));
    }

    /// Fits a power law to the points, and records and shows its slope.
    pub(super) fn slope(&mut self, name: &str, label: &str, points: &[(f64, Estimate)]) -> Option<PowerLaw> {
        let law = PowerLaw::fit(points)?;
        self.estimate(name, law.slope);
        self.readout(
            format!("{label} {}", with_error(law.slope)),
            "The slope of the straight line that best fits the points on log axes, with its sampling error.",
        );
        Some(law)
    }
}
