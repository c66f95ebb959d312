//! Figures as data. A [`Figure`] is laid out by plotters into a [`scene::Scene`], which a canvas or
//! an SVG file then shows. The same data gives the CSV, the hover values and the text alternative.

pub mod axis;
mod clip;
pub mod heatmap;
mod layout;
mod legend;
mod marks;
mod pdf;
pub mod png;
mod print;
pub mod probe;
pub mod raster;
pub mod scene;
pub mod spins;
pub mod svg;
pub mod table;
pub mod text;
pub mod theme;

pub use axis::Axis;
pub use heatmap::Heatmap;
pub use spins::{Placement, Spins};
pub use theme::Ink;

/// Labels anywhere in a figure may hold `$maths$`: see [`text`].
#[derive(Clone, Debug)]
pub struct Figure {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub heatmap: Option<Heatmap>,
    /// A figure of spins has no axes, and draws nothing else.
    pub spins: Option<Spins>,
    /// Nor does a raster.
    pub raster: Option<raster::Raster>,
    pub zones: Vec<Zone>,
    pub series: Vec<Series>,
    /// The names of regions, each written about a point.
    pub places: Vec<(&'static str, (f64, f64))>,
    /// Why there is nothing to draw, for when that is so.
    pub excuse: Option<String>,
    /// What the page shows beside the figure as badges. An exported picture carries them under its title.
    pub verdicts: String,
}

/// How a series is drawn. Measurements are markers; a theorem is a solid line; whatever is not
/// proved is dashed or dotted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Line,
    Thin,
    /// A wide, pale line for a curve that others may lie on.
    Backdrop,
    Dashed,
    Dotted,
    Dots,
    /// Open markers, through which dots still show.
    Rings,
    /// Dots on a thin line.
    Joined,
    /// Many small, translucent dots.
    Cloud,
    /// Bars from 0, for evenly spaced x.
    Bars,
    /// One large marker: where the model is now.
    Here,
}

#[derive(Clone, Debug)]
pub struct Series {
    pub label: String,
    pub style: Style,
    pub ink: Ink,
    pub opacity: f64,
    pub in_legend: bool,
    pub points: Vec<(f64, f64)>,
    /// Empty, or a (low, high) for each point: error bars on markers, a ribbon around a line.
    pub ranges: Vec<(f64, f64)>,
    /// Empty, or for each point how far it can be trusted.
    pub verdicts: Vec<String>,
}

/// A labelled strip across the plot, or a rule if `from == to`. It never widens an axis.
#[derive(Clone, Debug)]
pub struct Zone {
    pub label: String,
    pub ink: Ink,
    /// Whether `from` and `to` are values of x.
    pub along_x: bool,
    pub from: f64,
    pub to: f64,
}

impl Figure {
    pub fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self {
            title: title.into(),
            x,
            y,
            heatmap: None,
            spins: None,
            raster: None,
            zones: Vec::new(),
            series: Vec::new(),
            places: Vec::new(),
            excuse: None,
            verdicts: String::new(),
        }
    }

    /// Whether no point has a place on the axes. Such a figure shows its frame and its excuse alone.
    pub fn is_blank(&self) -> bool {
        let has_place = |&(x, y): &(f64, f64)| self.x.place(x).is_finite() && self.y.place(y).is_finite();
        self.heatmap.is_none()
            && self.spins.is_none()
            && self.raster.is_none()
            && !self.series.iter().flat_map(|series| &series.points).any(has_place)
    }

    pub fn or_say(self, excuse: impl Into<String>) -> Self {
        Self { excuse: Some(excuse.into()), ..self }
    }

    /// Takes out all that was drawn.
    pub fn blank(self, excuse: impl Into<String>) -> Self {
        Self { heatmap: None, spins: None, raster: None, zones: Vec::new(), series: Vec::new(), ..self.or_say(excuse) }
    }

    pub fn with(mut self, series: Series) -> Self {
        self.series.push(series);
        self
    }

    pub fn with_heatmap(self, heatmap: Heatmap) -> Self {
        Self { heatmap: Some(heatmap), ..self }
    }

    pub fn with_x_zone(mut self, label: &str, ink: Ink, from: f64, to: f64) -> Self {
        self.zones.push(Zone { label: label.into(), ink, along_x: true, from, to });
        self
    }

    pub fn with_y_zone(mut self, label: &str, ink: Ink, from: f64, to: f64) -> Self {
        self.zones.push(Zone { label: label.into(), ink, along_x: false, from, to });
        self
    }
}

impl Series {
    pub fn new(label: impl Into<String>, style: Style, ink: Ink, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let points = points.into_iter().collect();
        Self {
            label: label.into(),
            style,
            ink,
            opacity: 1.0,
            in_legend: true,
            points,
            ranges: Vec::new(),
            verdicts: Vec::new(),
        }
    }

    /// A function's graph, at 161 evenly spaced points.
    pub fn graph(label: &str, style: Style, ink: Ink, [from, to]: [f64; 2], y: &dyn Fn(f64) -> f64) -> Self {
        Self::at(label, style, ink, &spaced(from, to, 161), y)
    }

    /// A function at some values of x.
    pub fn at(label: &str, style: Style, ink: Ink, xs: &[f64], y: &dyn Fn(f64) -> f64) -> Self {
        Self::new(label, style, ink, xs.iter().map(|&x| (x, y(x))))
    }

    /// The density of some values, in bars between two ends.
    pub fn histogram(label: impl Into<String>, ink: Ink, values: &[f64], [from, to]: [f64; 2], bars: usize) -> Self {
        let width = (to - from) / bars as f64;
        let mut points: Vec<(f64, f64)> = (0..bars).map(|bar| (from + (bar as f64 + 0.5) * width, 0.0)).collect();
        for place in
            values.iter().map(|value| (value - from) / width).filter(|place| (0.0..bars as f64).contains(place))
        {
            points[place as usize].1 += 1.0 / (width * values.len() as f64);
        }
        Self::new(label, Style::Bars, ink, points)
    }

    pub fn with_ranges(self, ranges: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { ranges: ranges.into_iter().collect(), ..self }
    }

    pub fn faded(self, opacity: f64) -> Self {
        Self { opacity, ..self }
    }

    pub fn listed(self, in_legend: bool) -> Self {
        Self { in_legend, ..self }
    }
}

/// `count` evenly spaced values, with both ends.
pub fn spaced(from: f64, to: f64, count: usize) -> Vec<f64> {
    (0..count).map(|k| from + (to - from) * k as f64 / (count - 1) as f64).collect()
}
