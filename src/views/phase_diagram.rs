//! `phase-diagram`: the (t, h) plane of one profile, with the proven region and the stability threshold.

use serde::{Deserialize, Serialize};

use super::view::{Outlet, View};
use super::{PROFILE, Report};
use crate::figure::heatmap::Colours;
use crate::figure::{Axis, Figure, Heatmap, Ink, Series, Style};
use crate::model::limits::{LARGEST_H, LARGEST_T};
use crate::model::profile::Recipe;
use crate::numeric::means::MeanTable;
use crate::settings::{H, Kind, LAW, Parameter, Settings, T};
use crate::theory::fixed_point::FixedPoint;
use crate::theory::stability::threshold;
use crate::{Law, Result};

const COLUMNS: usize = 61;
const ROWS: usize = 41;
/// The grid is filled at every fourth node, then every second, then all.
const STRIDES: [usize; 3] = [4, 2, 1];
/// Points on the threshold, in tasks of four.
const THRESHOLD_POINTS: usize = 20;

pub struct PhaseDiagram;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plane {
    /// (t, h)
    Paper,
    /// (T, H) = (1/sqrt(t), h/sqrt(t))
    Physics,
}

impl Plane {
    fn of(settings: &Settings) -> Self {
        [Self::Paper, Self::Physics][settings.choice("axes")]
    }

    /// The first and last node along each axis.
    fn ends(self) -> [(f64, f64); 2] {
        if self == Self::Paper { [(0.0, 4.0), (0.0, 1.4)] } else { [(0.25, 1.75), (0.0, 1.4)] }
    }

    fn spacings(self) -> [f64; 2] {
        let [x, y] = self.ends();
        [(x.1 - x.0) / (COLUMNS - 1) as f64, (y.1 - y.0) / (ROWS - 1) as f64]
    }

    fn to_model(self, (x, y): (f64, f64)) -> (f64, f64) {
        if self == Self::Paper { (x, y) } else { (1.0 / (x * x), y / x) }
    }

    fn place(self, (t, h): (f64, f64)) -> (f64, f64) {
        if self == Self::Paper { (t, h) } else { (1.0 / t.sqrt(), h / t.sqrt()) }
    }

    /// The settings for a point of the plot, to two decimals.
    fn pick(self, point: (f64, f64)) -> Vec<(&'static str, f64)> {
        let (t, h) = self.to_model(point);
        [("t", t.clamp(0.0, LARGEST_T)), ("h", h.clamp(0.0, LARGEST_H))]
            .map(|(name, value)| (name, (100.0 * value).round() / 100.0))
            .into()
    }
}

/// No task depends on the current t and h, or on what the colours show.
#[derive(Debug)]
pub struct Task {
    recipe: Recipe,
    plane: Plane,
    part: Part,
}

#[derive(Clone, Copy, Debug)]
enum Part {
    /// The nodes of a row that no coarser stride has.
    Row {
        row: usize,
        stride: usize,
    },
    Threshold {
        first: usize,
    },
}

#[derive(Serialize, Deserialize)]
pub enum Outcome {
    /// Each node's number, then its stability number, mean q and F.
    Nodes(Vec<(usize, [f64; 3])>),
    /// Assumption 2's bound on t, and points (t, h).
    Threshold(f64, Vec<(f64, f64)>),
}

impl View for PhaseDiagram {
    const NAME: &str = "phase-diagram";
    const TITLE: &str = "Phase diagram";
    const SHARES_MODEL: bool = true;
    const PARAMETERS: &[Parameter] = &[
        PROFILE,
        T,
        H,
        LAW,
        Kind::Choice(&[("stability", "stability λ"), ("q", "mean q"), ("free-energy", "free energy F")]).named(
            "colour",
            "colour",
            "What the colours show.",
        ),
        Kind::Choice(&[("paper", "t and h"), ("physics", "T and H")]).named(
            "axes",
            "axes",
            "The paper's variables, or the physicists' T = 1/sqrt(t) and H = hT.",
        ),
    ];

    type Task = Task;
    type Outcome = Outcome;

    fn plan(settings: &Settings) -> Result<Vec<Task>> {
        let rows = |stride: usize| (0..ROWS).step_by(stride).map(move |row| Part::Row { row, stride });
        let thresholds = (0..THRESHOLD_POINTS).step_by(4).map(|first| Part::Threshold { first });
        let parts = rows(STRIDES[0]).chain(thresholds).chain(rows(STRIDES[1])).chain(rows(STRIDES[2]));
        Ok(parts.map(|part| Task { recipe: settings.recipe().clone(), plane: Plane::of(settings), part }).collect())
    }

    async fn work(Task { recipe, plane, part }: Task, _: &Outlet) -> Result<Outcome> {
        let (profile, [x, y], [dx, dy]) = (recipe.shared().await?, plane.ends(), plane.spacings());
        match part {
            Part::Row { row, stride } => {
                let is_new = |column: &usize| stride == STRIDES[0] || !(row | column).is_multiple_of(2 * stride);
                let (mut nodes, mut table) = (Vec::new(), MeanTable::new(0.0));
                for column in (0..COLUMNS).step_by(stride).filter(is_new) {
                    let (t, h) = plane.to_model((x.0 + column as f64 * dx, y.0 + row as f64 * dy));
                    if table.h() != h {
                        table = MeanTable::new(h);
                    }
                    let mut point = FixedPoint::find(&profile, t, &table).await?;
                    let (q, free_energy) = (point.classes.mean(|a| point.q[a]), point.free_energy());
                    nodes.push((row * COLUMNS + column, [point.stability(&profile, 1e-4).await, q, free_energy]));
                }
                Ok(Outcome::Nodes(nodes))
            }
            Part::Threshold { first } => {
                let (proven_below, mut points) = (profile.assumptions().proven_below(), Vec::new());
                let highest = 1.05 * plane.to_model((x.0, y.1)).1;
                for k in first..first + 4 {
                    // Closer together near h = 0, where the line has a cusp.
                    let h = highest * libm::pow(k as f64 / (THRESHOLD_POINTS - 1) as f64, 2.0);
                    points.extend(
                        threshold(&profile, &MeanTable::new(h), proven_below, LARGEST_T).await?.map(|t| (t, h)),
                    );
                }
                Ok(Outcome::Threshold(proven_below, points))
            }
        }
    }

    fn report(settings: &Settings, outcomes: Vec<Option<Outcome>>) -> Option<Report> {
        let (plane, colour, mut report) = (Plane::of(settings), settings.choice("colour"), Report::default());
        let (mut known, mut line, mut proven_below) = (vec![f64::NAN; COLUMNS * ROWS], Vec::new(), None);
        for outcome in outcomes.into_iter().flatten() {
            match outcome {
                Outcome::Nodes(nodes) => nodes.into_iter().for_each(|(node, values)| known[node] = values[colour]),
                Outcome::Threshold(bound, points) => {
                    proven_below = Some(bound);
                    line.extend(points);
                }
            }
        }
        known.iter().find(|value| value.is_finite())?;
        let nearest = |node: usize| {
            let snapped = |stride: usize| [node / COLUMNS, node % COLUMNS].map(|k| (k + stride / 2) / stride * stride);
            STRIDES
                .iter()
                .rev()
                .map(|&stride| snapped(stride))
                .map(|[row, column]| known[row * COLUMNS + column])
                .find(|value| value.is_finite())
        };
        let values: Vec<f64> = (0..known.len()).map(|node| nearest(node).unwrap_or(f64::NAN)).collect();
        let [low, high] = [f64::min, f64::max].map(|extreme| values.iter().copied().fold(f64::NAN, extreme));

        let ([x, y], [dx, dy]) = (plane.ends(), plane.spacings());
        let labels =
            if plane == Plane::Paper { ["coupling $t$", "field $h$"] } else { ["temperature $T$", "field $H$"] };
        let axis = |label: &str, (first, last): (f64, f64), spacing: f64| {
            Axis::linear(label).from(first - spacing / 2.0).to(last + spacing / 2.0)
        };
        let mut figure =
            Figure::new("Phase diagram", axis(labels[0], x, dx), axis(labels[1], y, dy)).with_heatmap(Heatmap {
                label: ["stability $λ$", "mean $q$", "$F$"][colour].into(),
                colours: Colours::Range(low, high),
                columns: COLUMNS,
                values,
                cells: [(x.0 - dx / 2.0, dx), (y.0 - dy / 2.0, dy)],
            });
        if matches!(settings.recipe(), Recipe::Given { .. }) {
            report.note(
                "This is the diagram of a random $W$ of these variances. It says nothing about the given couplings.",
            );
        } else if settings.law() != Law::Gaussian {
            report.note("The formula uses the variances alone, but the paper proves it only for Gaussian couplings.");
        } else if let Some(bound) = proven_below.filter(|bound| bound.is_finite()) {
            report.number("provenBelow", bound);
            let (edge, side) = (plane.place((bound, 0.0)).0, if plane == Plane::Paper { "left" } else { "right" });
            figure = figure.with(Series::new(
                format!("proven to the {side}"),
                Style::Line,
                Ink::Green,
                [(edge, y.0), (edge, y.1)],
            ));
        }
        report.number(
            "thresholdWithoutField",
            line.first().filter(|point| point.1 == 0.0).map_or(f64::NAN, |point| point.0),
        );
        let here = plane.place((settings.number("t"), settings.number("h").abs()));
        let is_inside = (x.0..=x.1).contains(&here.0) && here.1 <= y.1;
        figure = figure
            .with(Series::new(
                "$λ$ = 1, unstable beneath",
                Style::Dashed,
                Ink::Red,
                line.into_iter().map(|point| plane.place(point)),
            ))
            .with(Series::new("this model", Style::Here, Ink::Text, [here]).listed(is_inside));
        report.note("Click to move the model. In the unstable region the colours show the formula's values, which are not the truth. For SK, $λ$ = 1 is the de Almeida–Thouless line; for other profiles it is a stability threshold, not a proven phase boundary.");
        if !is_inside {
            report.note("The current model lies outside the plot.");
        }
        report.pick = Some(if plane == Plane::Paper {
            |point| Plane::Paper.pick(point)
        } else {
            |point| Plane::Physics.pick(point)
        });
        report.figures.push(figure);
        Some(report)
    }
}
