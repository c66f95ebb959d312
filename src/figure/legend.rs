//! The legend. It runs above the plot, wrapping like text, so it can never cover data.

use plotters::style::text_anchor::{HPos, VPos};

use super::layout::Sheet;
use super::scene::Point;
use super::text::width;
use super::{Ink, Series, Style};

const GAP: f64 = 12.0;

/// Draws a sample of a mark, rightwards from a point.
type Swatch<'a> = Box<dyn Fn(&Sheet, Point) + 'a>;

pub struct Entry<'a> {
    pub label: String,
    pub swatch_width: f64,
    pub swatch: Swatch<'a>,
}

pub struct Legend<'a> {
    /// Each entry with its offset along its line, and that line's number.
    entries: Vec<(Entry<'a>, f64, usize)>,
    width: f64,
    line_height: f64,
}

impl Series {
    fn entry(&self) -> Entry<'_> {
        let is_marker = matches!(self.style, Style::Dots | Style::Rings | Style::Cloud | Style::Bars | Style::Here);
        let length = if is_marker { 9.0 } else { 17.0 };
        let swatch = move |sheet: &Sheet, (x, y): Point| {
            self.stroke(sheet, &[(x, y), (x + length, y)]);
            self.mark(sheet, (x + length / 2.0, y));
            if self.style == Style::Bars {
                self.bar(sheet, (x, y - 5.0), (x + length, y + 5.0));
            }
        };
        Entry { label: self.label.clone(), swatch_width: length, swatch: Box::new(swatch) }
    }
}

impl<'a> Legend<'a> {
    pub fn new(series: &'a [Series], room: f64, em: f64) -> Self {
        let listed = series.iter().filter(|series| series.in_legend && !series.points.is_empty());
        Self::of(listed.map(Series::entry).collect(), room, em)
    }

    pub fn of(entries: Vec<Entry<'a>>, room: f64, em: f64) -> Self {
        let mut legend = Self { entries: Vec::new(), width: 0.0, line_height: 1.45 * em };
        let (mut offset, mut line) = (0.0, 0);
        for entry in entries {
            let length = entry.swatch_width + 5.0 + width(&entry.label) * em;
            if offset > 0.0 && offset + length > room {
                (offset, line) = (0.0, line + 1);
            }
            legend.entries.push((entry, offset, line));
            legend.width = legend.width.max(offset + length);
            offset += length + GAP;
        }
        legend
    }

    pub fn width(&self) -> f64 {
        self.width
    }

    pub fn height(&self) -> f64 {
        self.entries.last().map_or(0.0, |entry| (entry.2 + 1) as f64 * self.line_height)
    }

    /// Starts at `left` if that keeps it within `right`.
    pub fn draw(&self, sheet: &Sheet, left: f64, right: f64) {
        let left = left.min(right - self.width - 4.0).max(2.0);
        for (entry, offset, line) in &self.entries {
            let (x, y) = (left + offset, (*line as f64 + 0.55) * self.line_height);
            (entry.swatch)(sheet, (x, y));
            sheet.write(&entry.label, Ink::Text, 1.0, (x + entry.swatch_width + 5.0, y), (HPos::Left, VPos::Center));
        }
    }
}
