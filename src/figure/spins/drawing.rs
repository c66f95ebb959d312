//! Draws spins and bonds. Shape says all that colour says: an arrow for a spin's sign, dashes for a negative bond,
//! and a cross for an unsatisfied one.

use super::Spins;
use super::placement::distance;
use crate::figure::axis::Scale;
use crate::figure::layout::Sheet;
use crate::figure::legend::{Entry, Legend};
use crate::figure::scene::{Frame, Point};
use crate::figure::text::count;
use crate::figure::{Axis, Ink};
use crate::numeric::sums::largest;

/// Of more bonds than this, only the strongest are drawn.
const MOST_BONDS: usize = 8192;
/// In pixels. A spin with less room than a disc and its arrow need is a triangle.
const LARGEST_RADIUS: f64 = 19.0;
const SMALLEST_DISC: f64 = 5.0;
/// A spin's radius, as a share of the usual distance to the next.
const RADIUS: f64 = 0.27;
/// How far a bond that leaves a torus is drawn, as a share of its length.
const STUB: f64 = 0.7;

fn draw_spin(sheet: &Sheet, (x, y): Point, radius: f64, value: f64) {
    let ink = if value >= 0.0 { Ink::Blue } else { Ink::Orange };
    let size = value.abs();
    let shape = |corners: &[Point], scale: f64| -> Vec<Point> {
        corners.iter().map(|(across, up)| (x + across * scale, y - up * scale * value.signum())).collect()
    };
    if radius < SMALLEST_DISC {
        let triangle = shape(&[(0.0, 1.25), (1.15, -0.85), (-1.15, -0.85)], radius);
        return sheet.fill(&triangle, sheet.pen(ink, 0.15 + 0.85 * size, 0.0));
    }
    sheet.disc((x, y), radius + 1.0, sheet.pen(Ink::Paper, 1.0, 0.0));
    if size < 1.0 {
        sheet.disc((x, y), radius, sheet.pen(Ink::Muted, 0.3, 0.0));
    }
    sheet.disc((x, y), radius, sheet.pen(ink, size, 0.0));
    let arrow = [(0.0, 0.72), (0.5, 0.08), (0.16, 0.08), (0.16, -0.66), (-0.16, -0.66), (-0.16, 0.08), (-0.5, 0.08)];
    let arrow_ink = if size < 0.6 { Ink::Text } else { Ink::Paper };
    sheet.fill(&shape(&arrow, radius * size.sqrt()), sheet.pen(arrow_ink, 1.0, 0.0));
}

/// How one bond looks.
#[derive(Clone, Copy)]
struct Stroke {
    is_negative: bool,
    is_unsatisfied: bool,
    width: f64,
    opacity: f64,
    /// Half the width of the cross.
    cross: f64,
}

impl Stroke {
    /// `cross_at` is the share of the way at which the cross lies.
    fn draw(self, sheet: &Sheet, from: Point, to: Point, cross_at: f64) {
        let ink = if self.is_unsatisfied { Ink::Red } else { Ink::Muted };
        // Round caps lengthen each dash by the width.
        let dash = self.is_negative.then_some([0.5 * self.cross + 0.5, 1.5 * self.width + 0.3 * self.cross + 0.5]);
        sheet.line(&[from, to], sheet.pen(ink, self.opacity, self.width), dash);
        let length = distance(from, to);
        if !self.is_unsatisfied || length == 0.0 {
            return;
        }
        let x = from.0 + cross_at * (to.0 - from.0);
        let y = from.1 + cross_at * (to.1 - from.1);
        let along = ((to.0 - from.0) / length * self.cross, (to.1 - from.1) / length * self.cross);
        let pen = sheet.pen(ink, self.opacity, (0.45 * self.cross).max(0.7));
        if self.cross > 2.5 {
            sheet.disc((x, y), 1.5 * self.cross, sheet.pen(Ink::Paper, self.opacity, 0.0));
        }
        for (dx, dy) in [(along.0 - along.1, along.1 + along.0), (along.0 + along.1, along.1 - along.0)] {
            sheet.line(&[(x - 0.8 * dx, y - 0.8 * dy), (x + 0.8 * dx, y + 0.8 * dy)], pen, None);
        }
    }
}

impl Spins {
    /// It is the same for every state, so the graph does not move when a spin turns.
    fn legend(&self) -> Vec<Entry<'static>> {
        let spin = |label: &str, value: f64| Entry {
            label: label.into(),
            swatch_width: 13.0,
            swatch: Box::new(move |sheet, (x, y)| draw_spin(sheet, (x + 6.5, y), 6.5, value)),
        };
        let bond = |label: &str, is_negative: bool, is_unsatisfied: bool| Entry {
            label: label.into(),
            swatch_width: 20.0,
            swatch: Box::new(move |sheet, (x, y)| {
                let stroke = Stroke { is_negative, is_unsatisfied, width: 1.8, opacity: 1.0, cross: 3.5 };
                stroke.draw(sheet, (x, y), (x + 20.0, y), 0.5);
            }),
        };
        let mut entries = vec![spin("up", 1.0), spin("down", -1.0)];
        entries.extend([bond("wants same", false, false), bond("wants opposite", true, false)]);
        entries.push(bond("unsatisfied", false, true));
        if self.bonds.values.len() > MOST_BONDS {
            let label = format!("({} of the strongest bonds)", count(MOST_BONDS));
            entries.push(Entry { label, swatch_width: 0.0, swatch: Box::new(|_, _| ()) });
        }
        entries
    }

    /// The bonds to draw, in the order of drawing: the unsatisfied lie on top.
    fn drawn_bonds(&self) -> Vec<(usize, usize, f64)> {
        let mut bonds: Vec<_> = self.bonds.entries().collect();
        if bonds.len() > MOST_BONDS {
            let mut ranked: Vec<u32> = bonds.iter().map(|bond| (bond.2.abs() as f32).to_bits()).collect();
            ranked.sort_unstable();
            let weakest = f32::from_bits(ranked[ranked.len() - MOST_BONDS]);
            bonds.retain(|bond| bond.2.abs() as f32 >= weakest);
            // Ties are thinned evenly over the graph.
            bonds =
                (0..MOST_BONDS).map(|k| bonds[(k as u64 * bonds.len() as u64 / MOST_BONDS as u64) as usize]).collect();
        }
        let (unsatisfied, satisfied): (Vec<_>, Vec<_>) = bonds.into_iter().partition(|&bond| self.is_unsatisfied(bond));
        [satisfied, unsatisfied].concat()
    }

    pub(in crate::figure) fn draw(&self, sheet: &Sheet, width: f64, height: f64) -> (Frame, Scale, Scale) {
        let legend = Legend::of(self.legend(), width - 8.0, sheet.em);
        legend.draw(sheet, (width - legend.width()) / 2.0, width);
        let top = legend.height() + 4.0;
        let frame = Frame { left: 2.0, top, width: width - 4.0, height: height - top - 2.0 };

        let placement = &self.placement;
        let [low, high] = placement.corners();
        let spacing = placement.spacing();
        let ends = |&(i, j, _): &(usize, usize, f64)| placement.step(i, j);
        let bonds = self.drawn_bonds();
        let longest = largest(bonds.iter().map(ends).map(|step| step.0.abs().max(step.1.abs())));
        let margin = if placement.period.is_some() { STUB * longest + 0.1 * spacing } else { 0.0 };
        // Pixels to a unit of the placement, if each spin needs `padding` pixels and `margin` units around it.
        let fit = |margin: f64, padding: f64| {
            let across = (frame.width - 2.0 * padding) / (high.0 - low.0 + 2.0 * margin);
            across.min((frame.height - 2.0 * padding) / (high.1 - low.1 + 2.0 * margin))
        };
        let radius = (RADIUS * spacing * fit(margin.max(RADIUS * spacing), 2.0)).clamp(1.7, LARGEST_RADIUS);
        let scale = fit(0.0, 1.25 * radius + 2.0).min(fit(margin, 2.0)).min(12.0 * LARGEST_RADIUS / spacing);
        let axis = |low: f64, high: f64, pixels: f64| {
            let [from, to] = [-0.5, 0.5].map(|side| (low + high) / 2.0 + side * pixels / scale);
            Axis::linear("").from(from).to(to).scale(std::iter::empty(), 1.0)
        };
        let x = axis(low.0, high.0, frame.width);
        let y = axis(low.1, high.1, frame.height);
        let pixel = |site: usize| frame.at(x.fraction(placement.places[site].0), y.fraction(placement.places[site].1));

        // The more of the picture the bonds would cover, the finer and paler they are.
        let thickest = (0.45 * radius).clamp(1.0, 5.0);
        let length: f64 = bonds.iter().map(|bond| scale * distance((0.0, 0.0), ends(bond))).sum();
        let room = (0.12 * frame.width * frame.height / (thickest * length)).min(1.0);
        let thickest = (thickest * room.sqrt()).max(0.7);
        let strongest = largest(bonds.iter().map(|bond| bond.2.abs()));
        for &bond @ (i, j, coupling) in &bonds {
            let size = coupling.abs() / strongest;
            let is_unsatisfied = self.is_unsatisfied(bond);
            let stroke = Stroke {
                is_negative: coupling < 0.0,
                is_unsatisfied,
                width: (thickest * (0.2 + 0.8 * size)).max(0.5),
                opacity: if is_unsatisfied {
                    (4.0 * room).clamp(0.25, 1.0)
                } else {
                    (0.75 * room.sqrt().sqrt()).min(3.0 * room).max(0.12)
                },
                cross: (0.4 * radius * room.sqrt().sqrt() * (0.7 + 0.3 * size)).max(1.3),
            };
            let step = ends(&bond);
            if placement.wraps(i, j) {
                for (site, reach) in [(i, STUB * scale), (j, -STUB * scale)] {
                    let from = pixel(site);
                    stroke.draw(sheet, from, (from.0 + reach * step.0, from.1 - reach * step.1), 0.5 / STUB);
                }
            } else {
                // Long bonds often meet at their middles, where a cross would belong to several.
                let is_long = distance((0.0, 0.0), step) > 1.3 * spacing;
                stroke.draw(sheet, pixel(i), pixel(j), if is_long { 0.4 } else { 0.5 });
            }
        }
        self.values.iter().enumerate().for_each(|(site, &value)| draw_spin(sheet, pixel(site), radius, value));
        (frame, x, y)
    }
}
