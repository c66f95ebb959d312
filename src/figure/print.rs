//! The layout of exported pictures, which leave the page and so bring their title and verdicts along.

use super::Figure;
use super::scene::{Paint, Point, Primitive, Scene};
use super::text::{spans, wrapped};
use super::theme::{Ink, Theme};

/// In pixels: the width of a page's text, and a height that suits it.
const WIDTH: f64 = 560.0;
const PLOT_HEIGHT: f64 = 372.0;
const MARGIN: f64 = 4.0;

impl Figure {
    pub fn printed(&self) -> Scene {
        let mut heading = Vec::new();
        let mut depth = 0.0;
        for (text, ink, size) in [(&self.title, Ink::Text, 15.0), (&self.verdicts, Ink::Muted, 12.0)] {
            let colour = Theme::Light.colour(ink);
            let paint = Paint { rgb: (colour.0, colour.1, colour.2), opacity: 1.0 };
            for line in wrapped(text, (WIDTH - 2.0 * MARGIN) / size).iter().filter(|line| !line.is_empty()) {
                let at = (MARGIN, depth + MARGIN);
                heading.push(Primitive::Text {
                    spans: spans(line),
                    at,
                    size,
                    paint,
                    align: 0.0,
                    drop: size,
                    upward: false,
                });
                depth += 1.4 * size;
            }
        }
        let depth = (depth + 2.0 * MARGIN).round();
        let mut scene = self.scene(WIDTH, PLOT_HEIGHT, Theme::Light);
        scene.shapes.iter_mut().for_each(|shape| lower(shape, depth));
        scene.shapes.extend(heading);
        scene.frame.top += depth;
        scene.height += depth;
        scene
    }
}

fn lower(shape: &mut Primitive, depth: f64) {
    let lower_point = |point: &mut Point| point.1 += depth;
    match shape {
        Primitive::Line { points, .. } | Primitive::Polygon { points, .. } => points.iter_mut().for_each(lower_point),
        Primitive::Disc { centre: point, .. } | Primitive::Text { at: point, .. } => lower_point(point),
        Primitive::Image { frame, .. } => frame.top += depth,
    }
}
