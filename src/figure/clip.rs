//! Cuts a curve at the edges of the plot. plotters would move a stray point onto the frame instead.

use super::axis::Scale;
use super::scene::Point;

/// The runs of a polyline that lie within the scales. A point that is not finite breaks the line.
pub fn visible_runs(points: &[Point], x: &Scale, y: &Scale) -> Vec<Vec<Point>> {
    let mut runs: Vec<Vec<Point>> = Vec::new();
    for pair in points.windows(2) {
        let Some((start, end)) = visible_part(pair[0], pair[1], x, y) else { continue };
        match runs.last_mut() {
            Some(run) if run.last() == Some(&start) => run.push(end),
            _ => runs.push(vec![start, end]),
        }
    }
    runs
}

/// Liang and Barsky's method: each axis narrows the range of the segment's parameter.
fn visible_part(a: Point, b: Point, x: &Scale, y: &Scale) -> Option<(Point, Point)> {
    let (mut enter, mut leave) = (0.0f64, 1.0f64);
    for (from, to, scale) in [(a.0, b.0, x), (a.1, b.1, y)] {
        if !(to - from).is_finite() || (from == to && !scale.holds(from)) {
            return None;
        }
        if from != to {
            let [low, high] = [scale.low, scale.high].map(|edge| (edge - from) / (to - from));
            (enter, leave) = (enter.max(low.min(high)), leave.min(low.max(high)));
        }
    }
    let at = |u: f64| if u == 1.0 { b } else { (a.0 + u * (b.0 - a.0), a.1 + u * (b.1 - a.1)) };
    (enter <= leave).then(|| (at(enter), at(leave)))
}
