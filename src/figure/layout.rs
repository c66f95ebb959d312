//! Lays a figure out: margins from its labels, then axes, colour bar, marks and legend through plotters.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Scale;
use super::legend::Legend;
use super::marks::Plot;
use super::scene::{Frame, Image, Point, Primitive, Recorder, Recording, Scene, UNITS, units};
use super::text::{width, wrapped};
use super::theme::{Ink, Theme};
use super::{Figure, Heatmap};

const TICK: f64 = 3.5;
const BAR_GAP: f64 = 12.0;
const BAR_WIDTH: f64 = 11.0;

/// The whole drawing, in pixels, with the theme's pens and type.
pub struct Sheet<'a> {
    pub area: DrawingArea<Recorder<'a>, Shift>,
    pub recording: &'a Recording,
    pub theme: Theme,
    /// The size of tick labels, in pixels.
    pub em: f64,
}

/// Recording cannot fail, whatever plotters' signatures allow for.
pub fn drawn<T, E>(result: Result<T, E>) -> T {
    result.unwrap_or_else(|_| unreachable!("the recorder never fails"))
}

pub fn at((x, y): Point) -> (i32, i32) {
    (units(x), units(y))
}

impl Sheet<'_> {
    pub fn pen(&self, ink: Ink, opacity: f64, width: f64) -> ShapeStyle {
        ShapeStyle { color: self.theme.colour(ink).mix(opacity), filled: true, stroke_width: units(width) as u32 }
    }

    pub fn font(&self, ink: Ink, size: f64) -> TextStyle<'static> {
        FontDesc::new(FontFamily::SansSerif, size * self.em * UNITS, FontStyle::Normal).color(&self.theme.colour(ink))
    }

    pub fn write(&self, markup: &str, ink: Ink, size: f64, point: Point, anchor: (HPos, VPos)) {
        drawn(self.area.draw_text(markup, &self.font(ink, size).pos(Pos::new(anchor.0, anchor.1)), at(point)));
    }

    pub fn line(&self, points: &[Point], pen: ShapeStyle, dash: Option<[f64; 2]>) {
        self.recording.dash.set(dash);
        drawn(self.area.draw(&PathElement::new(points.iter().copied().map(at).collect::<Vec<_>>(), pen)));
        self.recording.dash.set(None);
    }

    pub fn fill(&self, corners: &[Point], pen: ShapeStyle) {
        drawn(self.area.draw(&Polygon::new(corners.iter().copied().map(at).collect::<Vec<_>>(), pen)));
    }

    pub fn rectangle(&self, a: Point, b: Point, pen: ShapeStyle) {
        drawn(self.area.draw(&Rectangle::new([at(a), at(b)], pen)));
    }

    pub fn disc(&self, centre: Point, radius: f64, pen: ShapeStyle) {
        drawn(self.area.draw(&Circle::new(at(centre), units(radius), pen)));
    }

    fn outline(&self, frame: Frame) {
        let left = frame.left;
        let top = frame.top;
        let right = frame.left + frame.width;
        let bottom = frame.top + frame.height;
        let corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)];
        self.line(&corners, self.pen(Ink::Muted, 1.0, 0.8), None);
    }

    pub fn image(&self, frame: Frame, image: Image) {
        self.recording.shapes.borrow_mut().push(Primitive::Image { frame, image });
    }

    fn widest(&self, scale: &Scale) -> f64 {
        scale.ticks.iter().map(|(_, label)| width(label)).fold(0.0, f64::max) * self.em
    }

    fn heatmap(&self, heatmap: &Heatmap, colours: &Scale, frame: Frame, first_row_on_top: bool) {
        let mut palette = heatmap.palette(self.theme);
        self.image(frame, heatmap.image(colours, &palette, first_row_on_top));
        palette.reverse();
        let bar = Frame { left: frame.left + frame.width + BAR_GAP, width: BAR_WIDTH, ..frame };
        self.image(bar, Image { width: 1, pixels: palette });
        self.outline(bar);
        let edge = bar.left + bar.width;
        for (place, label) in &colours.ticks {
            let y = bar.top + bar.height * (1.0 - colours.fraction(*place));
            self.line(&[(edge, y), (edge + TICK, y)], self.pen(Ink::Muted, 1.0, 0.8), None);
            self.write(label, Ink::Muted, 1.0, (edge + 2.0 * TICK, y), (HPos::Left, VPos::Center));
        }
        let end = edge + 2.0 * TICK + self.widest(colours);
        self.write(&heatmap.label, Ink::Text, 1.05, (end, bar.top - 0.68 * self.em), (HPos::Right, VPos::Bottom));
    }
}

impl Figure {
    pub fn scene(&self, width: f64, height: f64, theme: Theme) -> Scene {
        let (width, height) = (width.max(200.0), height.max(160.0));
        let recording = Recording::default();
        let area = Recorder { recording: &recording, size: (units(width) as u32, units(height) as u32) };
        let em = (10.0 + width.min(1.6 * height) / 200.0).clamp(12.0, 14.0);
        let sheet = Sheet { area: area.into_drawing_area(), recording: &recording, theme, em };
        let (frame, x, y) = match (&self.spins, &self.raster) {
            (Some(spins), _) => spins.draw(&sheet, width, height),
            (_, Some(raster)) => raster.draw(&sheet, width, height),
            _ if self.is_blank() => self.draw_blank(&sheet, width, height),
            _ => self.draw(&sheet, width, height),
        };
        Scene { width, height, shapes: recording.shapes.take(), frame, x, y }
    }

    /// Axes without data would be made up, so there are none.
    fn draw_blank(&self, sheet: &Sheet, width: f64, height: f64) -> (Frame, Scale, Scale) {
        let frame = Frame { left: 1.0, top: 1.0, width: width - 2.0, height: height - 2.0 };
        sheet.rectangle((frame.left, frame.top), (width - 1.0, height - 1.0), sheet.pen(Ink::Grid, 0.45, 0.0));
        let lines = wrapped(self.excuse.as_deref().unwrap_or_default(), (width / sheet.em - 3.0).min(28.0));
        for (k, line) in lines.iter().enumerate() {
            let y = height / 2.0 + (k as f64 + 0.5 - lines.len() as f64 / 2.0) * 1.45 * sheet.em;
            sheet.write(line, Ink::Muted, 1.0, (width / 2.0, y), (HPos::Center, VPos::Center));
        }
        (frame, self.x.scale(std::iter::empty(), 1.0), self.y.scale(std::iter::empty(), 1.0))
    }

    fn draw(&self, sheet: &Sheet, width: f64, height: f64) -> (Frame, Scale, Scale) {
        let em = sheet.em;
        let legend = Legend::new(&self.series, width - 8.0, em);
        let top = legend.height() + if self.heatmap.is_some() { 2.15 * em } else { 0.7 * em };
        let bottom = 2.0 * TICK + 2.75 * em;
        let mut plot_height = (height - top - bottom).max(40.0);
        let ys = self.series.iter().flat_map(|series| {
            series.points.iter().map(|point| point.1).chain(series.ranges.iter().flat_map(|range| [range.0, range.1]))
        });
        let y = self.y.scale(ys, plot_height / (2.6 * em));
        let colours = self.heatmap.as_ref().map(|heatmap| heatmap.scale(plot_height / (2.6 * em)));

        let left = 2.0 * TICK + sheet.widest(&y).max(1.6 * em) + 1.95 * em;
        let xs = || self.series.iter().flat_map(|series| &series.points).map(|point| point.0);
        let label_width = sheet.widest(&self.x.scale(xs(), width / (3.5 * em)));
        let right = colours
            .as_ref()
            .map_or(label_width / 2.0 + 1.0, |bar| BAR_GAP + BAR_WIDTH + 2.0 * TICK + sheet.widest(bar) + 2.0);
        let mut plot_width = (width - left - right).max(40.0);
        let mut inset = 0.0;
        if self.heatmap.is_some() && self.x.whole && self.y.whole {
            // Both axes count sites, so cells are square.
            let side = plot_width.min(plot_height);
            (inset, plot_width, plot_height) = ((plot_width - side) / 2.0, side, side);
        }
        let x = self.x.scale(xs(), plot_width / (label_width + 1.5 * em).max(3.5 * em));
        let frame = Frame { left: inset + left, top, width: plot_width, height: plot_height };

        let around = sheet.area.clone().shrink(at((inset, top)), at((left + plot_width, plot_height + bottom)));
        let mut builder = ChartBuilder::on(&around);
        builder.x_label_area_size(units(bottom)).y_label_area_size(units(left));
        let mut chart = drawn(builder.build_cartesian_2d(x.clone(), y.clone()));
        let mut mesh = chart.configure_mesh();
        mesh.bold_line_style(sheet.pen(Ink::Grid, 1.0, 0.8)).axis_style(sheet.pen(Ink::Muted, 1.0, 0.8));
        mesh.label_style(sheet.font(Ink::Muted, 1.0)).axis_desc_style(sheet.font(Ink::Text, 1.05));
        mesh.x_desc(&self.x.label).y_desc(&self.y.label).set_all_tick_mark_size(units(TICK));
        if self.heatmap.is_some() {
            mesh.disable_mesh();
        }
        drawn(mesh.draw());

        if let Some((heatmap, colours)) = self.heatmap.as_ref().zip(colours) {
            sheet.heatmap(heatmap, &colours, frame, y.reversed);
        }
        sheet.outline(frame);
        Plot { sheet, figure: self, frame, x: &x, y: &y }.draw();
        legend.draw(sheet, frame.left, width);
        (frame, x, y)
    }
}
