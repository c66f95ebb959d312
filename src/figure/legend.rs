//! The legend. It runs above the plot, wrapping like text, so it can never cover data.

use plotters::style::text_anchor::{HPos, VPos};

use super::layout::Sheet;
use super::text::width;
use super::{Ink, Series, Style};

const GAP: f64 = 12.0;

pub struct Legend<'a> {
    /// Each series with its offset along its line, and that line's number.
    entries: Vec<(&'a Series, f64, usize)>,
    width: f64,
    line_height: f64,
}

fn swatch_width(series: &Series) -> f64 {
    if matches!(series.style, Style::Dots | Style::Rings | Style::Cloud | Style::Bars | Style::Here) {
        9.0
    } else {
        17.0
    }
}

impl<'a> Legend<'a> {
    pub fn new(series: &'a [Series], room: f64, em: f64) -> Self {
        let mut legend = Self { entries: Vec::new(), width: 0.0, line_height: 1.45 * em };
        let (mut offset, mut line) = (0.0, 0);
        for series in series.iter().filter(|series| series.in_legend && !series.points.is_empty()) {
            let length = swatch_width(series) + 5.0 + width(&series.label) * em;
            if offset > 0.0 && offset + length > room {
                (offset, line) = (0.0, line + 1);
            }
            legend.entries.push((series, offset, line));
            legend.width = legend.width.max(offset + length);
            offset += length + GAP;
        }
        legend
    }

    pub fn height(&self) -> f64 {
        self.entries.last().map_or(0.0, |entry| (entry.2 + 1) as f64 * self.line_height)
    }

    /// Starts at `left` if that keeps it within `right`.
    pub fn draw(&self, sheet: &Sheet, left: f64, right: f64) {
        let left = left.min(right - self.width - 4.0).max(2.0);
        for &(series, offset, line) in &self.entries {
            let (x, y, length) = (left + offset, (line as f64 + 0.55) * self.line_height, swatch_width(series));
            series.stroke(sheet, &[(x, y), (x + length, y)]);
            series.mark(sheet, (x + length / 2.0, y));
            if series.style == Style::Bars {
                series.bar(sheet, (x, y - 5.0), (x + length, y + 5.0));
            }
            sheet.write(&series.label, Ink::Text, 1.0, (x + length + 5.0, y), (HPos::Left, VPos::Center));
        }
    }
}
