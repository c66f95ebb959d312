//! Reads values off a figure: under the pointer, from the keyboard, or as a text alternative.

use super::scene::{Point, Scene};
use super::text::{fixed, number, plain};
use super::{Axis, Figure, Heatmap, Series};
use crate::numeric::digest::{Digest, digest, digest_bytes};

/// What lies at a point of the plot.
#[derive(Debug)]
pub struct Reading {
    /// Where to put the cursor, in pixels.
    pub at: Point,
    pub lines: Vec<String>,
}

fn shown(axis: &Axis, value: f64) -> String {
    match axis.names.get(value as usize) {
        Some(name) => name.clone(),
        None if axis.whole => fixed(value, 0),
        None => number(value, 4),
    }
}

impl Figure {
    /// The spin or the heatmap's cell at `pixel`, or else the nearest point with the others at its x.
    pub fn read(&self, scene: &Scene, pixel: Point) -> Option<Reading> {
        let fractions = scene.frame.fractions(pixel)?;
        if let Some(spins) = &self.spins {
            return spins.read(scene, fractions);
        }
        if let Some(raster) = &self.raster {
            return raster.read(scene, pixel);
        }
        if let Some(heatmap) = &self.heatmap {
            return Some(Reading { at: pixel, lines: self.read_cell(heatmap, scene, fractions) });
        }
        // Sideways distance counts for more, so that sweeping along x visits every point.
        let distance = |at: Point| 4.0 * (at.0 - pixel.0).abs() + (at.1 - pixel.1).abs();
        let (at, nearest, k) = self.points_in_sight(scene).min_by(|a, b| distance(a.0).total_cmp(&distance(b.0)))?;
        let x = nearest.points[k].0;
        let mut lines = vec![format!("{}: {}", self.x.label, shown(&self.x, x))];
        for series in &self.series {
            let own = std::ptr::eq(series, nearest).then_some(k);
            let Some(k) = own.or_else(|| series.points.iter().position(|point| series.in_legend && point.0 == x))
            else {
                continue;
            };
            let range = series.ranges.get(k).filter(|(low, high)| low < high);
            let range = range.map(|&(low, high)| format!(" ({} to {})", number(low, 4), number(high, 4)));
            lines.push(format!("{}: {}{}", series.label, number(series.points[k].1, 5), range.unwrap_or_default()));
            lines.extend(series.verdicts.get(k).filter(|_| own.is_some()).cloned());
        }
        Some(Reading { at, lines })
    }

    /// Where an arrow key takes the cursor: by `steps` cells or points to the right and down.
    pub fn step(&self, scene: &Scene, from: Option<Point>, steps: (f64, f64)) -> Point {
        let frame = scene.frame;
        let Some((x, y)) = from else { return frame.at(0.5, 0.5) };
        let cells = self.heatmap.as_ref().map(|heatmap| (heatmap.columns, heatmap.rows()));
        if let Some((columns, rows)) = cells.or(self.raster.as_ref().map(|raster| raster.cells())) {
            let moved = |place: f64, steps: f64, start: f64, length: f64, cells: usize| {
                (place + steps * length / cells.min(50) as f64).clamp(start + 0.01, start + length - 0.01)
            };
            let x = moved(x, steps.0, frame.left, frame.width, columns);
            return (x, moved(y, steps.1, frame.top, frame.height, rows));
        }
        let ahead = |at: &Point| (at.0 - x) * steps.0 + (at.1 - y) * steps.1 > 2.0;
        // Among spins the cursor keeps to its direction, and on curves to its x.
        let weight = if self.spins.is_some() && steps.0 != 0.0 { 0.25 } else { 4.0 };
        let cost = |at: &Point| weight * (at.0 - x).abs() + (at.1 - y).abs();
        let spins = self.spins.iter().flat_map(|spins| spins.pixels(scene));
        let candidates = self.points_in_sight(scene).map(|point| point.0).chain(spins).filter(ahead);
        candidates.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or((x, y))
    }

    fn points_in_sight<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = (Point, &'a Series, usize)> {
        let points = self
            .series
            .iter()
            .flat_map(|series| series.points.iter().enumerate().map(move |(k, point)| (series, k, point)));
        points.filter_map(|(series, k, &(x, y))| {
            let (x, y) = (self.x.place(x), self.y.place(y));
            let pixel = scene.frame.at(scene.x.fraction(x), scene.y.fraction(y));
            (scene.x.holds(x) && scene.y.holds(y)).then_some((pixel, series, k))
        })
    }

    fn read_cell(&self, heatmap: &Heatmap, scene: &Scene, fractions: [f64; 2]) -> Vec<String> {
        let sides = [(&self.x, &scene.x, heatmap.columns), (&self.y, &scene.y, heatmap.rows())];
        let [(column, along_x), (row, along_y)] = [0, 1].map(|side| {
            let ((axis, scale, count), (start, length)) = (sides[side], heatmap.cells[side]);
            let k = (((scale.value_at(fractions[side]) - start) / length) as usize).min(count - 1);
            let (low, high) = (start + k as f64 * length, (start + (k + 1) as f64 * length).min(scale.high));
            let place = match axis.whole && high - low > 1.0 {
                true => format!("{} to {}", shown(axis, low + 0.5), shown(axis, high - 0.5)),
                false => shown(axis, (low + high) / 2.0),
            };
            (k, format!("{}: {place}", axis.label))
        });
        let value = heatmap.values[row * heatmap.columns + column];
        let value = if value.is_nan() { "not computed".into() } else { number(value, 4) };
        vec![along_y, along_x, format!("{}: {value}", heatmap.label)]
    }

    /// Differs between two figures that show different data.
    pub fn digest(&self) -> Digest {
        let points: Vec<_> = self.series.iter().map(|series| &series.points).collect();
        let zones: Vec<_> = self.zones.iter().map(|zone| [zone.from, zone.to]).collect();
        let cells = self.heatmap.as_ref().map(|heatmap| &heatmap.values);
        let spins = self.spins.as_ref().map(|spins| (&spins.values, &spins.bonds.values));
        let panels = self.raster.iter().flat_map(|raster| &raster.panels);
        let panels: Vec<Digest> = panels.map(|panel| digest_bytes(bytemuck::cast_slice(&panel.values))).collect();
        digest(&(self.description(), points, zones, cells, spins, panels))
    }

    /// A sentence or two for a reader who cannot see the figure.
    pub fn description(&self) -> String {
        if self.is_blank() {
            return plain(&format!("{}. {}", self.title, self.excuse.as_deref().unwrap_or_default()));
        }
        let of_spins = self.spins.as_ref().map(|spins| spins.description());
        if let Some(text) = of_spins.or_else(|| self.raster.as_ref().map(|raster| raster.description())) {
            return plain(&format!("{}. {text}", self.title));
        }
        let mut text = format!("{}. {} against {}.", self.title, self.y.label, self.x.label);
        if let Some(heatmap) = &self.heatmap {
            let scale = heatmap.scale(1.0);
            text +=
                &format!(" Colours show {} from {} to {}.", heatmap.label, number(scale.low, 3), number(scale.high, 3));
        }
        for series in self.series.iter().filter(|series| series.in_legend) {
            let values = || series.points.iter().map(|point| point.1).filter(|y| y.is_finite());
            let ends = [values().next(), values().next_back(), values().reduce(f64::min), values().reduce(f64::max)];
            if let [Some(first), Some(last), Some(low), Some(high)] = ends.map(|end| end.map(|y| number(y, 3))) {
                text += &match low == high {
                    true => format!(" {}: {low}.", series.label),
                    false => format!(" {}: starts at {first}, ends at {last}, within {low} to {high}.", series.label),
                };
            }
        }
        plain(&text)
    }
}
