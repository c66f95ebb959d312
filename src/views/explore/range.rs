//! The values that a sweep takes its variable through: a range on a scale, or a list.

use super::comparison::Curve;
use crate::calls::sweep::template::{NEIGHBOURS, Template, blaming};
use crate::calls::sweep::{MOST_VALUES, Point, checked_values};
use crate::error::{Result, refuse, typed};
use crate::figure::{Axis, spaced};
use crate::model::column::Column;
use crate::record::words;
use crate::settings::controls::{Control, Slider};
use crate::settings::{Form, Number, Readable, choice, like, list, whole};

/// Up to this many whole values are each labelled on a log axis.
const MOST_TICKS: usize = 8;

words! {
    pub enum Scale {
        Auto = "auto" as "automatic",
        Linear = "linear",
        Log = "log" as "logarithmic",
    }
}

impl Scale {
    pub fn is_log(self, if_automatic: bool) -> bool {
        self == Self::Log || (self == Self::Auto && if_automatic)
    }
}

pub struct Range {
    pub variable: Control,
    is_log: bool,
    from: f64,
    to: f64,
    points: usize,
    listed: Option<Column>,
}

/// Whether a number is a size, which grows by factors.
fn is_size(number: Number) -> bool {
    number.slider.is_some_and(|slider| slider.step == 0.0)
}

/// A range that shows a number's effect in a moment. `now` is its value in the model.
fn usual_range(number: Number, now: f64) -> [f64; 2] {
    let Slider { min, max, .. } = number.slider.unwrap_or(Slider { min: number.low, max: number.high, step: 1.0 });
    match is_size(number) {
        true if number.ceiling.is_finite() => [2.0 * min, 16.0 * min],
        true => [now, number.high.min(4.0 * now)],
        false => [min, max / 2.0],
    }
}

/// The number that a control shows, or else its default.
pub fn value_of(control: &Control) -> f64 {
    let number = control.declaration.kind.number();
    let is_in_range = |value: &f64| number.is_some_and(|number| (number.low..=number.high).contains(value));
    control.value.parse().ok().filter(is_in_range).or(number.and_then(|number| number.default)).unwrap_or(1.0)
}

pub fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

impl Range {
    /// # Panics
    /// If `variable` is not a number.
    pub fn read(form: &mut Form, variable: Control) -> Self {
        let number = variable.declaration.kind.number().expect("only numbers are varied");
        let listed = list().optional().label("only at").read(form, "values", "A list of values, in place of a range.");
        let scale: Scale = choice().label("scale").read(form, "scale", "How the values are spaced and drawn.");
        let [from, to] = usual_range(number, value_of(&variable));
        let from = if scale == Scale::Log && from <= 0.0 { to / 20.0 } else { from };
        let is_range = listed.is_none();
        let end = |default: f64| like(number).or(default).used_if(is_range);
        let from = end(from).label("from").read(form, "from", "The first value.");
        let to = end(to).label("to").read(form, "to", "The last value.");
        let is_log = scale.is_log(is_size(number) && from > 0.0 && to > 0.0);
        let points = whole(2, MOST_VALUES).or(if is_log { 7.0 } else { 9.0 }).slider(2.0, 41.0, 1.0);
        let help = "How many values the range has. Those that round to the same one count once.";
        let points = points.used_if(is_range).label("points").read(form, "points", help);
        Self { variable, is_log, from, to, points, listed }
    }

    fn spaced(&self) -> Vec<f64> {
        let between = match self.is_log {
            true => spaced(libm::log(self.from), libm::log(self.to), self.points).into_iter().map(libm::exp).collect(),
            false => spaced(self.from, self.to, self.points),
        };
        let span = (self.to - self.from).abs();
        let round = |(k, value): (usize, f64)| match k {
            // Every kind of graph, and every band, can have an even K.
            _ if self.variable.name == NEIGHBOURS => 2.0 * (value / 2.0).round().max(1.0),
            _ if self.variable.whole => value.round(),
            0 => self.from,
            _ if k == self.points - 1 => self.to,
            _ if value.abs() < 1e-12 * span => 0.0,
            // To a hundredth of a step or so, which keeps the values short and their spacing even.
            _ => {
                let steps = if self.is_log { 1.0 / libm::log(self.to / self.from).abs() } else { value.abs() / span };
                rounded(value, libm::log10(100.0 * steps * self.points as f64).clamp(3.0, 16.0).ceil() as usize)
            }
        };
        between.into_iter().enumerate().map(round).collect()
    }

    /// In rising order, each once.
    pub fn points(&self, template: &Template) -> Result<Vec<Point>> {
        let mut points = match &self.listed {
            Some(listed) => {
                let mut values = checked_values(listed)?;
                values.sort_unstable_by(f64::total_cmp);
                if let Some(value) = values.iter().find(|&&value| self.is_log && value <= 0.0) {
                    refuse!(
                        "values",
                        "holds {}, which has no place on a log scale; choose a linear one",
                        typed(*value)
                    );
                }
                template.listed_points(&self.variable, &values)?
            }
            None => self.spaced_points(template)?,
        };
        if points[0].x > points[points.len() - 1].x {
            points.reverse();
        }
        points.dedup_by_key(|point| point.x);
        Ok(points)
    }

    fn spaced_points(&self, template: &Template) -> Result<Vec<Point>> {
        for (field, end) in [("from", self.from), ("to", self.to)] {
            if self.is_log && end <= 0.0 {
                refuse!(
                    field,
                    "is {}, which has no place on a log scale; raise it, or choose a linear one",
                    typed(end)
                );
            }
        }
        let point = |(k, value): (usize, f64)| {
            let field = if k == 0 { "from" } else { "to" };
            let lead = || format!("takes the sweep to {}", typed(value));
            template.point(&self.variable, value).map_err(|error| blaming(field, &lead(), &error))
        };
        self.spaced().into_iter().enumerate().map(point).collect()
    }

    /// It spans all the values from the start, so that it stays still while points arrive.
    pub fn axis(&self, curves: &[Curve]) -> Axis {
        let mut values: Vec<f64> = curves.iter().flat_map(|curve| &curve.points).map(|point| point.x).collect();
        values.sort_unstable_by(f64::total_cmp);
        values.dedup();
        let axis =
            Axis { log: self.is_log, whole: self.variable.whole, ..Axis::linear(self.variable.declaration.label) };
        let span = values.first().zip(values.last()).map_or(0.0, |(first, last)| libm::log(last / first));
        let has_room = values.windows(2).all(|pair| libm::log(pair[1] / pair[0]) * MOST_TICKS as f64 >= 0.8 * span);
        if self.is_log && axis.whole && values.len() <= MOST_TICKS && has_room {
            return axis.with_ticks(values);
        }
        axis.including(values)
    }
}
