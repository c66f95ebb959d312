//! A grid of values, shown as one image that fills the plot.

use super::axis::{Axis, Scale};
use super::scene::Image;
use super::theme::Theme;
use crate::numeric::sums::largest;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Colours {
    /// From 0 upwards; an exact 0 is left blank.
    Magnitude,
    /// Symmetric about 0; an exact 0 is left blank.
    Signed,
    /// Symmetric about 0, and no stronger past this size.
    Within(f64),
    /// From one value to another.
    Range(f64, f64),
}

#[derive(Clone, Debug)]
pub struct Heatmap {
    /// What the colours show.
    pub label: String,
    pub colours: Colours,
    pub columns: usize,
    /// Row by row, from the low end of each axis. NaN is left blank.
    pub values: Vec<f64>,
    /// Where the first cell starts, and how long a cell is, along x and along y.
    pub cells: [(f64, f64); 2],
}

impl Heatmap {
    pub fn rows(&self) -> usize {
        self.values.len() / self.columns
    }

    /// The axis of the colour bar.
    pub fn scale(&self, ticks: f64) -> Scale {
        let top = largest(self.values.iter().map(|value| value.abs()));
        let axis = Axis::linear("");
        let axis = match self.colours {
            Colours::Magnitude => axis.from(0.0).to(top),
            Colours::Signed if top == 0.0 => axis.from(-1.0).to(1.0),
            Colours::Signed => axis.from(-top).to(top),
            Colours::Within(top) => axis.from(-top).to(top),
            Colours::Range(low, high) => axis.from(low).to(high),
        };
        axis.scale(std::iter::empty(), ticks)
    }

    /// The colour bar's 256 colours, from its low end.
    pub fn palette(&self, theme: Theme) -> Vec<[u8; 4]> {
        let colour = |fraction| {
            if matches!(self.colours, Colours::Signed | Colours::Within(_)) {
                theme.diverging(fraction)
            } else {
                theme.sequential(fraction)
            }
        };
        (0..=255)
            .map(|level| colour(f64::from(level) / 255.0))
            .map(|[red, green, blue]| [red, green, blue, 255])
            .collect()
    }

    pub fn image(&self, scale: &Scale, palette: &[[u8; 4]], first_row_on_top: bool) -> Image {
        let is_blank = |value: f64| {
            value.is_nan() || (value == 0.0 && matches!(self.colours, Colours::Magnitude | Colours::Signed))
        };
        let pixel = |&value: &f64| match is_blank(value) {
            true => [0; 4],
            false => palette[((scale.fraction(value) * 255.0 + 0.5) as usize).min(255)],
        };
        let mut rows: Vec<&[f64]> = self.values.chunks(self.columns).collect();
        if !first_row_on_top {
            rows.reverse();
        }
        Image { width: self.columns, pixels: rows.into_iter().flatten().map(pixel).collect() }
    }
}
