//! Draws the zones and series of a figure inside its frame.

use plotters::style::text_anchor::{HPos, VPos};

use super::axis::Scale;
use super::clip::visible_runs;
use super::layout::Sheet;
use super::scene::{Frame, Point};
use super::text::width;
use super::{Figure, Ink, Series, Style, Zone};

impl Series {
    /// Draws this series' kind of line, if it has one, through points in pixels.
    pub(super) fn stroke(&self, sheet: &Sheet, points: &[Point]) {
        let (width, dash) = match self.style {
            Style::Line => (2.0, None),
            Style::Thin | Style::Joined => (1.1, None),
            Style::Backdrop => (5.5, None),
            Style::Dashed => (1.7, Some([5.0, 4.5])),
            Style::Dotted => (1.7, Some([0.1, 3.9])),
            Style::Dots | Style::Rings | Style::Cloud | Style::Bars | Style::Here => return,
        };
        sheet.line(points, sheet.pen(self.ink, self.opacity, width), dash);
    }

    /// Draws this series' kind of marker, if it has one.
    pub(super) fn mark(&self, sheet: &Sheet, point: Point) {
        let (radius, opacity) = match self.style {
            Style::Dots | Style::Joined if self.points.len() > 60 => (1.5, 1.0),
            Style::Dots | Style::Joined if self.points.len() > 16 => (2.3, 1.0),
            Style::Dots | Style::Joined => (3.0, 1.0),
            Style::Cloud => (1.8, 0.6),
            Style::Rings => {
                sheet.disc(point, 5.2, sheet.pen(self.ink, self.opacity, 0.0));
                return sheet.disc(point, 3.9, sheet.pen(Ink::Paper, 1.0, 0.0));
            }
            Style::Here => {
                sheet.disc(point, 6.5, sheet.pen(Ink::Paper, 1.0, 0.0));
                (4.5, 1.0)
            }
            _ => return,
        };
        sheet.disc(point, radius, sheet.pen(self.ink, opacity * self.opacity, 0.0));
    }

    pub(super) fn bar(&self, sheet: &Sheet, a: Point, b: Point) {
        sheet.rectangle(a, b, sheet.pen(self.ink, 0.45 * self.opacity, 0.0));
    }
}

pub struct Plot<'a, 'b> {
    pub sheet: &'a Sheet<'b>,
    pub figure: &'a Figure,
    pub frame: Frame,
    pub x: &'a Scale,
    pub y: &'a Scale,
}

impl Plot<'_, '_> {
    pub fn draw(&self) {
        self.figure.zones.iter().for_each(|zone| self.zone(zone));
        self.figure.series.iter().for_each(|series| self.series(series));
        self.figure.places.iter().for_each(|&(name, point)| self.place(name, point));
    }

    /// On a pale plate, so that it can be read on any colour. A name that does not fit is left out.
    fn place(&self, name: &str, (x, y): Point) {
        let (x, y) = self.frame.at(self.x.fraction(self.figure.x.place(x)), self.y.fraction(self.figure.y.place(y)));
        let across = width(name) * self.sheet.em / 2.0 + 3.0;
        let down = 0.65 * self.sheet.em;
        let corners = [(x - across, y - down), (x + across, y + down)];
        if corners.iter().all(|&corner| self.frame.fractions(corner).is_some()) {
            self.sheet.rectangle(corners[0], corners[1], self.sheet.pen(Ink::Paper, 0.8, 0.0));
            self.sheet.write(name, Ink::Text, 1.0, (x, y), (HPos::Center, VPos::Center));
        }
    }

    /// The pixel of a pair of places, held inside the frame.
    fn pixel(&self, (x, y): Point) -> Point {
        self.frame.at(self.x.fraction(self.x.clamp(x)), self.y.fraction(self.y.clamp(y)))
    }

    fn series(&self, series: &Series) {
        let (sheet, place_y) = (self.sheet, |y: f64| self.figure.y.place(y));
        let places: Vec<Point> = series.points.iter().map(|&(x, y)| (self.figure.x.place(x), place_y(y))).collect();
        let in_sight = places
            .iter()
            .zip(&series.ranges)
            .filter(|(place, range)| self.x.holds(place.0) && place_y(range.1) >= self.y.low);
        let ranges: Vec<[Point; 2]> =
            in_sight.map(|(&(x, _), &(low, high))| [low, high].map(|y| self.pixel((x, place_y(y))))).collect();
        if matches!(series.style, Style::Dots | Style::Rings | Style::Joined | Style::Here | Style::Cloud) {
            let opacity = series.opacity * if series.style == Style::Cloud { 0.4 } else { 1.0 };
            ranges.iter().for_each(|ends| sheet.line(ends, sheet.pen(series.ink, opacity, 1.1), None));
        } else if !ranges.is_empty() {
            let outline: Vec<Point> =
                ranges.iter().map(|ends| ends[0]).chain(ranges.iter().rev().map(|ends| ends[1])).collect();
            sheet.fill(&outline, sheet.pen(series.ink, 0.2 * series.opacity, 0.0));
        }

        for run in visible_runs(&places, self.x, self.y) {
            let pixels: Vec<Point> = run.into_iter().map(|place| self.pixel(place)).collect();
            if self.figure.heatmap.is_some() {
                // A pale edge keeps a line readable on any colour.
                sheet.line(&pixels, sheet.pen(Ink::Paper, 0.85, 4.5), None);
            }
            series.stroke(sheet, &pixels);
        }
        let half_bar = if places.len() > 1 { 0.45 * (places[1].0 - places[0].0) } else { 0.45 };
        for &(x, y) in places.iter().filter(|place| self.x.holds(place.0)) {
            if series.style == Style::Bars && y > self.y.low {
                series.bar(sheet, self.pixel((x - half_bar, y)), self.pixel((x + half_bar, self.y.low)));
            } else if self.y.holds(y) {
                series.mark(sheet, self.pixel((x, y)));
            }
        }
    }

    fn zone(&self, zone: &Zone) {
        let (sheet, em) = (self.sheet, self.sheet.em);
        let (axis, scale) = if zone.along_x { (&self.figure.x, self.x) } else { (&self.figure.y, self.y) };
        let [from, to] = [zone.from, zone.to].map(|end| axis.place(end));
        let is_rule = zone.from == zone.to;
        if (is_rule && !scale.holds(from)) || (!is_rule && scale.clamp(from) >= scale.clamp(to)) {
            return;
        }
        let (a, b) = match zone.along_x {
            true => (self.pixel((from, self.y.high)), self.pixel((to, self.y.low))),
            false => (self.pixel((self.x.low, to)), self.pixel((self.x.high, from))),
        };
        if is_rule {
            sheet.line(&[a, b], sheet.pen(zone.ink, 0.9, 1.0), Some([3.0, 3.0]));
        } else {
            sheet.rectangle(a, b, sheet.pen(zone.ink, 0.11, 0.0));
        }
        let (room, right) = (width(&zone.label) * em + 4.0, self.frame.left + self.frame.width);
        let (point, anchor) = match (zone.along_x, is_rule) {
            (true, false) if room <= b.0 - a.0 => (((a.0 + b.0) / 2.0, a.1 + 4.0), (HPos::Center, VPos::Top)),
            (true, false) => return,
            (true, true) if a.0 + room < right => ((a.0 + 4.0, a.1 + 4.0), (HPos::Left, VPos::Top)),
            (true, true) => ((a.0 - 4.0, a.1 + 4.0), (HPos::Right, VPos::Top)),
            (false, false) if b.1 - a.1 >= em => ((a.0 + 5.0, (a.1 + b.1) / 2.0), (HPos::Left, VPos::Center)),
            (false, _) if a.1 - 1.5 * em > self.frame.top => ((a.0 + 5.0, a.1), (HPos::Left, VPos::Bottom)),
            (false, _) => ((a.0 + 5.0, b.1 + 3.0), (HPos::Left, VPos::Top)),
        };
        sheet.write(&zone.label, zone.ink, 1.0, point, anchor);
    }
}
