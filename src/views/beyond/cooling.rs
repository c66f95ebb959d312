//! Each approximation's free energy and entropy against the temperature T = 1/sqrt(t), at a fixed field H = hT.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::model::ModelRecipe;
use crate::model::cost::Cost;
use crate::model::limits::{LARGEST_H, LARGEST_T};
use crate::record::words;
use crate::tasks::{Outcomes, Reporter, Task, Tasks, Ticket};
use crate::theory::claim::Standing;
use crate::theory::parisi::{Goal, Reading, annealed, parisi};
use crate::views::Report;
use crate::views::claims::claimed;

/// The coldest is that of the largest t.
const COLDEST: f64 = 0.2;
const WARMEST: f64 = 1.2;
/// Above this, the free energies cannot be told apart by eye.
const COLD: f64 = 0.72;
const INTERVALS: usize = 25;
/// Each part takes every so many temperatures, so the first already spans the axis.
const PARTS: usize = 5;
/// Enough for the limit to lie clear of two steps, which is the last rung drawn.
const GOAL: Goal = Goal::Sketch(4);

words! {
    pub enum Show {
        Values = "values" as "the free energies",
        Excess = "excess" as "their excess over the limit",
    }
}

#[derive(Serialize)]
struct Part {
    /// Its t and h play no part.
    model: ModelRecipe,
    field: f64,
    temperatures: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
struct Point {
    temperature: f64,
    annealed: Reading,
    ladder: Vec<Reading>,
    limit: Reading,
    /// Whether Parisi's formula is a theorem for the profile, and not only Theorem 2's at this t.
    is_proved: bool,
}

impl Task for Part {
    /// `None` where the model is out of range.
    type Outcome = Vec<Option<Point>>;

    fn cost(&self) -> Cost {
        GOAL.cost(self.model.size()).times(self.temperatures.len())
    }

    async fn run(&self, reporter: &Reporter) -> Result<Self::Outcome> {
        let profile = self.model.profile.shared().await?;
        let mut points = Vec::new();
        for &temperature in &self.temperatures {
            let t = (1.0 / (temperature * temperature)).min(LARGEST_T);
            let h = self.field / temperature;
            if h.abs() > LARGEST_H {
                points.push(None);
                continue;
            }
            let model = self.model.on_at(profile.clone(), t, h)?;
            let answer = parisi(&model, GOAL, &|_| ()).await.ok();
            let annealed = annealed(&model, h);
            let is_proved = Standing::at_any_t(&model).is_proved();
            points.push(answer.map(|answer| Point {
                temperature,
                annealed,
                ladder: answer.ladder,
                limit: answer.reading,
                is_proved,
            }));
            reporter.progress.set(points.len() as f64 / self.temperatures.len() as f64);
        }
        Ok(points)
    }
}

/// One way to approximate the free energy, as a curve.
struct Approximation {
    label: &'static str,
    style: Style,
    ink: Ink,
    read: fn(&Point) -> Reading,
}

impl Point {
    /// Where the ladder has ended, more steps change nothing.
    fn rung(&self, steps: usize) -> Reading {
        self.ladder[steps.min(self.ladder.len() - 1)]
    }
}

const APPROXIMATIONS: [Approximation; 4] = [
    Approximation { label: "annealed", style: Style::Dotted, ink: Ink::Muted, read: |point| point.annealed },
    Approximation { label: "no step", style: Style::Dotted, ink: Ink::Blue, read: |point| point.rung(0) },
    Approximation { label: "1 step", style: Style::Dotted, ink: Ink::Orange, read: |point| point.rung(1) },
    Approximation { label: "2 steps", style: Style::Dotted, ink: Ink::Green, read: |point| point.rung(2) },
];

pub struct Cooling {
    parts: Vec<Ticket<Vec<Option<Point>>>>,
    /// The model's own.
    temperature: f64,
}

impl Cooling {
    /// Without a field the curves do not depend on t, so dragging it keeps them.
    pub fn plan(tasks: &mut Tasks, model: &ModelRecipe) -> Self {
        let temperature = 1.0 / model.t.sqrt();
        let field = if model.h == 0.0 { 0.0 } else { model.h * temperature };
        let at = |k: usize| COLDEST + (WARMEST - COLDEST) * k as f64 / INTERVALS as f64;
        let part = |first: usize| {
            let model = ModelRecipe { t: 0.0, h: 0.0, ..model.clone() };
            let temperatures = (first..=INTERVALS).step_by(PARTS).map(at).collect();
            tasks.add_in_round(first, Part { model, field, temperatures })
        };
        Self { parts: (0..PARTS).map(part).collect(), temperature }
    }

    /// Of the free energy, and of the entropy.
    pub fn figures(&self, outcomes: Outcomes, show: Show, report: &mut Report) -> [Figure; 2] {
        let mut points: Vec<Point> = Vec::new();
        let mut has_gaps = false;
        for point in self.parts.iter().filter_map(|part| outcomes.get(part)).flatten() {
            match point {
                Some(point) => points.insert(points.partition_point(|at| at.temperature < point.temperature), point),
                None => has_gaps = true,
            }
        }
        if has_gaps {
            report.note(
                "Some temperatures are left out: there the field or the couplings pass the range that is solved.",
            );
        }
        let is_proved = points.iter().all(|point| point.is_proved);
        let limit = Approximation { label: "limit", style: claimed(is_proved), ink: Ink::Purple, read: |at| at.limit };
        let figure = |title: &str, warmest: f64, y: Axis, of: &dyn Fn(&Point, Reading) -> f64| {
            let x = Axis::linear("temperature $T$ = 1/√$t$").from(COLDEST).to(warmest);
            let mut figure = Figure::new(title, x, y);
            for Approximation { label, style, ink, read } in APPROXIMATIONS.iter().chain([&limit]) {
                let curve = points
                    .iter()
                    .filter(|point| point.temperature < warmest + 1e-9)
                    .map(|point| (point.temperature, of(point, read(point))));
                figure.series.push(Series::new(*label, *style, *ink, curve.filter(|(_, y)| y.is_finite())));
            }
            match (COLDEST..=warmest).contains(&self.temperature) {
                true => figure.with_x_zone("this model", Ink::Muted, self.temperature, self.temperature),
                false => figure,
            }
        };
        let free_energy = match show {
            Show::Values => {
                // The annealed bound soars as T falls, and would flatten the rest.
                let warmest = points.iter().rfind(|at| at.temperature < COLD + 1e-9);
                let top = warmest.map_or(0.0, |at| at.temperature * at.annealed.free_energy);
                let y = Axis::linear("$TF$ = −$f$");
                let y = if top > 0.0 { y.to(1.03 * top) } else { y };
                figure("Free energy, at the cold end", COLD, y, &|point, reading| {
                    point.temperature * reading.free_energy
                })
            }
            Show::Excess => {
                figure("Free energy above the limit", WARMEST, Axis::log("excess of $F$"), &|point, reading| {
                    let excess = reading.free_energy - point.limit.free_energy;
                    if excess > 1e-9 { excess } else { f64::NAN }
                })
            }
        };
        let y = Axis::linear("entropy per site").from(-0.15).to(0.7);
        let entropy = figure("Entropy", WARMEST, y, &|_, reading| reading.entropy).with_y_zone(
            "impossible",
            Ink::Red,
            -0.15,
            0.0,
        );
        [free_energy, entropy]
    }
}
