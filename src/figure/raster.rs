//! Many spins as coloured cells, in square panels side by side.

use plotters::style::text_anchor::{HPos, VPos};

use super::axis::Scale;
use super::layout::Sheet;
use super::legend::{Entry, Legend};
use super::probe::Reading;
use super::scene::{Frame, Image, Point, Scene};
use super::text::fixed;
use super::theme::Theme;
use super::{Axis, Figure, Ink};

/// Between panels, as a share of a panel's width.
const GAP: f64 = 0.06;

#[derive(Clone, Debug)]
pub struct Panel {
    pub caption: &'static str,
    /// Row by row from the top: a spin or its mean, from -1 to 1. The last row may be short.
    pub values: Vec<f32>,
}

#[derive(Clone, Debug)]
pub struct Raster {
    /// Each has as many values.
    pub panels: Vec<Panel>,
    pub columns: usize,
    /// What +1 and -1 are called.
    pub sign_names: [&'static str; 2],
}

/// From orange at -1, through grey at 0, to blue at 1.
fn palette(theme: Theme) -> Vec<[u8; 4]> {
    let colour = |level: u8| {
        let value = f64::from(level) / 127.0 - 1.0;
        let end = theme.colour(if value > 0.0 { Ink::Blue } else { Ink::Amber });
        let middle = theme.colour(Ink::Grid);
        let mix = |from: u8, to: u8| (f64::from(from) + (f64::from(to) - f64::from(from)) * value.abs()) as u8;
        [mix(middle.0, end.0), mix(middle.1, end.1), mix(middle.2, end.2), 255]
    };
    (0..=254).map(colour).collect()
}

impl Raster {
    pub fn figure(self, title: impl Into<String>) -> Figure {
        Figure { raster: Some(self), ..Figure::new(title, Axis::linear("x"), Axis::linear("y")) }
    }

    fn row_count(&self) -> usize {
        self.panels[0].values.len().div_ceil(self.columns)
    }

    /// In panels' widths.
    fn span(&self) -> f64 {
        self.panels.len() as f64 * (1.0 + GAP) - GAP
    }

    pub(super) fn draw(&self, sheet: &Sheet, width: f64, height: f64) -> (Frame, Scale, Scale) {
        let entry = |label: &str, ink: Ink| Entry {
            label: label.into(),
            swatch_width: 10.0,
            swatch: Box::new(move |sheet, (x, y)| {
                sheet.rectangle((x, y - 5.0), (x + 10.0, y + 5.0), sheet.pen(ink, 1.0, 0.0))
            }),
        };
        let legend = Legend::of(
            vec![entry(self.sign_names[0], Ink::Blue), entry(self.sign_names[1], Ink::Amber)],
            width,
            sheet.em,
        );
        legend.draw(sheet, (width - legend.width()) / 2.0, width);
        let top = legend.height() + 4.0;
        let shape = self.row_count() as f64 / self.columns as f64;
        let side = ((width - 4.0) / self.span()).min((height - top - 1.7 * sheet.em) / shape);
        let frame =
            Frame { left: (width - side * self.span()) / 2.0, top, width: side * self.span(), height: side * shape };
        let palette = palette(sheet.theme);
        for (k, Panel { caption, values }) in self.panels.iter().enumerate() {
            let own = Frame { left: frame.left + k as f64 * (1.0 + GAP) * side, width: side, ..frame };
            let mut pixels: Vec<[u8; 4]> =
                values.iter().map(|value| palette[(127.5 + 127.0 * value.clamp(-1.0, 1.0)) as usize]).collect();
            pixels.resize(self.columns * self.row_count(), [0; 4]);
            sheet.image(own, Image { width: self.columns, pixels });
            sheet.write(caption, Ink::Text, 1.0, own.at(0.5, -4.0 / own.height), (HPos::Center, VPos::Top));
        }
        let unit = || Axis::linear("").from(0.0).to(1.0).scale(std::iter::empty(), 1.0);
        (frame, unit(), unit())
    }

    /// How many cells lie across the whole frame, and down it.
    pub(super) fn cells(&self) -> (usize, usize) {
        ((self.columns as f64 * self.span()) as usize, self.row_count())
    }

    /// The cell under a pixel, in every panel.
    pub(super) fn read(&self, scene: &Scene, pixel: Point) -> Option<Reading> {
        let [across, up] = scene.frame.fractions(pixel)?;
        let column = (((across * self.span()) % (1.0 + GAP) * self.columns as f64) as usize).min(self.columns - 1);
        let row = (((1.0 - up) * self.row_count() as f64) as usize).min(self.row_count() - 1);
        let line = |panel: &Panel| {
            let value = *panel.values.get(row * self.columns + column)?;
            Some(format!("{}: {}", panel.caption, fixed(value.into(), if value.abs() == 1.0 { 0 } else { 3 })))
        };
        let values = self.panels.iter().map(line).collect::<Option<Vec<String>>>()?;
        Some(Reading { at: pixel, lines: [vec![format!("row {row}, column {column}")], values].concat() })
    }

    pub(super) fn description(&self) -> String {
        let sentence = |Panel { caption, values }: &Panel| {
            let mean = values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len() as f64;
            format!("{caption}: {} cells of mean {}.", values.len(), fixed(mean, 2))
        };
        self.panels.iter().map(sentence).collect::<Vec<String>>().join(" ")
    }

    /// A header, and a row for each cell.
    pub(super) fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        let cells = self.panels.iter().flat_map(|panel| {
            panel.values.iter().enumerate().map(|(k, value)| {
                vec![
                    panel.caption.into(),
                    (k % self.columns).to_string(),
                    (k / self.columns).to_string(),
                    value.to_string(),
                ]
            })
        });
        [["series", "column", "row", "value"].map(String::from).to_vec()].into_iter().chain(cells)
    }
}
