//! Averages over the disorder: samples in batches that workers share, merged in a fixed order.

use std::ops::Range;

use super::Report;
use crate::figure::text::{fixed, number};
use crate::figure::{Ink, Series, Style};
use crate::numeric::statistics::{Estimate, PowerLaw};
use crate::settings::{Number, Parameter};

/// Where each round of batches ends, in 32nds of the samples. The first is short, for an early picture.
const ROUNDS: [usize; 8] = [0, 1, 4, 10, 16, 22, 28, 32];
/// The fewest samples in a first batch: enough for an error bar.
const FEWEST: usize = 6;

pub const fn samples(default: usize) -> Parameter {
    let help = "How many samples of the couplings each point averages over.";
    Number::whole(FEWEST, 100_000).or(default as f64).log_slider(10.0, 4000.0).named("samples", "samples", help)
}

/// Some of the samples of one point of a figure.
#[derive(Clone, Debug)]
pub struct Batch<P> {
    pub point: P,
    /// Sample numbers. Each point has its own, so that points are independent.
    pub samples: Range<u32>,
}

/// Every point's first batch, then every point's second, and so on. A point comes with its number of samples.
pub fn batches<P: Clone>(points: &[(P, usize)]) -> Vec<Batch<P>> {
    let mut batches = Vec::new();
    for round in ROUNDS.windows(2) {
        for (index, (point, count)) in (1..).zip(points) {
            let end =
                |share: usize| (index << 24) + if share == 0 { 0 } else { (count * share / 32).max(FEWEST) as u32 };
            batches.push(Batch { point: point.clone(), samples: end(round[0])..end(round[1]) });
        }
    }
    batches
}

/// For each of `points` points, the results of its samples so far.
pub fn gather<T>(points: usize, outcomes: Vec<Option<Vec<T>>>) -> Vec<Vec<T>> {
    let mut gathered: Vec<Vec<T>> = (0..points).map(|_| Vec::new()).collect();
    outcomes
        .into_iter()
        .enumerate()
        .for_each(|(k, outcome)| gathered[k % points].extend(outcome.into_iter().flatten()));
    gathered
}

/// Markers with bars of one standard error.
pub fn measured(label: &str, style: Style, ink: Ink, points: &[(f64, Estimate)]) -> Series {
    let ranges = points.iter().map(|(_, y)| (y.value - y.error, y.value + y.error));
    Series::new(label, style, ink, points.iter().map(|(x, y)| (*x, y.value))).with_ranges(ranges)
}

/// A power law, which is a straight line on log axes.
pub fn line(label: &str, style: Style, ink: Ink, law: impl Fn(f64) -> f64, from: f64, to: f64) -> Series {
    Series::new(label, style, ink, [from, to].map(|x| (x, law(x))))
}

/// "value ± error", to the error's second digit.
pub fn with_error(Estimate { value, error }: Estimate) -> String {
    if !(1e-9..1e3).contains(&error) {
        return format!("{} ± {}", number(value, 3), number(error, 1));
    }
    let decimals = (1.0 - libm::log10(error).floor()).max(0.0) as usize;
    format!("{} ± {}", fixed(value, decimals), fixed(error, decimals))
}

impl Report {
    /// Records an estimate as `name` and its standard error as `name` + "Error".
    pub(super) fn estimate(&mut self, name: &str, estimate: Estimate) {
        self.number(name, estimate.value);
        self.number(&format!("{name}Error"), estimate.error);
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
