//! `phase-diagram`: the (t, h) plane of one profile, with the proven region and the stability threshold.

use serde::{Deserialize, Serialize};

use crate::figure::heatmap::Colours;
use crate::figure::{Axis, Figure, Heatmap, Ink, Series, Style};
use crate::model::ModelRecipe;
use crate::model::cost::{Cost, Work};
use crate::model::limits::{LARGEST_H, LARGEST_T};
use crate::record::words;
use crate::settings::{Attributes, choice, parameters};
use crate::tasks::{Outcomes, Reporter, Task, Tasks, Ticket};
use crate::theory::claim::Obstacle;
use crate::theory::fixed_point::FixedPoint;
use crate::theory::stability::threshold;
use crate::views::claims::Verdict;
use crate::views::view::View;
use crate::views::{Report, lab};
use crate::{Law, Result};

const COLUMNS: usize = 61;
const ROWS: usize = 41;
/// The grid is filled at every fourth node, then every second, then all.
const STRIDES: [usize; 3] = [4, 2, 1];
const THRESHOLD_POINTS: usize = 20;
const THRESHOLD_POINTS_PER_TASK: usize = 4;

words! {
    pub enum Colour {
        Stability = "stability" as "stability λ",
        Q = "q" as "mean q",
        FreeEnergy = "free-energy" as "free energy F",
    }
}

words! {
    pub enum Axes {
        /// (t, h)
        Paper = "paper" as "t and h",
        /// (T, H) = (1/sqrt(t), h/sqrt(t))
        Physics = "physics" as "T and H",
    }
}

parameters! {
        #[expect(dead_code, reason = "only the exported files use the seed")]
    pub struct Settings {
        model: ModelRecipe = lab::model,
        seed: u32 = lab::UNSEEN_SEED,
        /// What the colours show.
        colour: Colour = choice().main().label("colour"),
        /// The paper's variables, or the physicists' T = 1/sqrt(t) and H = hT.
        axes: Axes = choice().label("axes"),
    }
}

/// Evenly spaced nodes along one axis.
#[derive(Clone, Copy)]
struct Nodes {
    first: f64,
    last: f64,
    count: usize,
}

impl Nodes {
    fn spacing(self) -> f64 {
        (self.last - self.first) / (self.count - 1) as f64
    }

    fn at(self, node: usize) -> f64 {
        self.first + node as f64 * self.spacing()
    }

    fn nearest(self, value: f64) -> f64 {
        self.at((((value - self.first) / self.spacing()).round() as usize).min(self.count - 1))
    }

    /// Each node is the centre of its cell.
    fn cells(self) -> (f64, f64) {
        (self.first - self.spacing() / 2.0, self.spacing())
    }

    fn axis(self, label: &str) -> Axis {
        Axis::linear(label).from(self.first - self.spacing() / 2.0).to(self.last + self.spacing() / 2.0)
    }
}

const UP: Nodes = Nodes { first: 0.0, last: 1.4, count: ROWS };

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Setting {
    t: f64,
    h: f64,
}

impl Axes {
    fn across(self) -> Nodes {
        match self {
            Self::Paper => Nodes { first: 0.0, last: 4.0, count: COLUMNS },
            Self::Physics => Nodes { first: 0.25, last: 1.75, count: COLUMNS },
        }
    }

    fn setting(self, x: f64, y: f64) -> Setting {
        if self == Self::Paper { Setting { t: x, h: y } } else { Setting { t: 1.0 / (x * x), h: y / x } }
    }

    fn place(self, Setting { t, h }: Setting) -> (f64, f64) {
        if self == Self::Paper { (t, h) } else { (1.0 / t.sqrt(), h / t.sqrt()) }
    }

    /// The settings of the node whose cell holds a point, which is the one that the cursor reads.
    fn pick(self, (x, y): (f64, f64)) -> Attributes {
        let Setting { t, h } = self.setting(self.across().nearest(x), UP.nearest(y));
        let rounded = |value: f64| (1e4 * value).round() / 1e4;
        Attributes::of_numbers([("t", rounded(t.min(LARGEST_T))), ("h", rounded(h.min(LARGEST_H)))])
    }
}

/// Some nodes of one row. No task depends on the current t and h, or on what the colours show.
#[derive(Serialize)]
struct Row {
    model: ModelRecipe,
    axes: Axes,
    row: usize,
    columns: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
struct Node {
    /// Counted row by row.
    number: usize,
    stability: f64,
    mean_q: f64,
    free_energy: f64,
}

impl Task for Row {
    type Outcome = Vec<Node>;

    fn cost(&self) -> Cost {
        self.model.size().cost(Work::Solve { points: self.columns.len() })
    }

    async fn run(&self, _: &Reporter) -> Result<Vec<Node>> {
        let profile = self.model.profile.shared().await?;
        let mut nodes = Vec::new();
        for &column in &self.columns {
            let Setting { t, h } = self.axes.setting(self.axes.across().at(column), UP.at(self.row));
            let model = self.model.on_at(profile.clone(), t, h)?;
            let mut point = FixedPoint::find(&model).await?;
            nodes.push(Node {
                number: self.row * COLUMNS + column,
                mean_q: point.sites.classes.mean(|a| point.q[a]),
                free_energy: point.free_energy().await,
                stability: point.stability(model.profile(), 1e-4).await,
            });
        }
        Ok(nodes)
    }
}

/// The stability threshold at some fields, where it exists.
#[derive(Serialize)]
struct Thresholds {
    model: ModelRecipe,
    fields: Vec<f64>,
}

impl Task for Thresholds {
    type Outcome = Vec<Setting>;

    fn cost(&self) -> Cost {
        self.model.size().cost(Work::Solve { points: 8 * self.fields.len() })
    }

    async fn run(&self, _: &Reporter) -> Result<Vec<Setting>> {
        let profile = self.model.profile.shared().await?;
        let mut line = Vec::new();
        for &h in &self.fields {
            let model = self.model.on_at(profile.clone(), 0.0, h)?;
            line.extend(threshold(&model, LARGEST_T).await?.map(|t| Setting { t, h }));
        }
        Ok(line)
    }
}

pub struct PhaseDiagram {
    settings: Settings,
    verdict: Verdict,
    rows: Vec<Ticket<Vec<Node>>>,
    thresholds: Vec<Ticket<Vec<Setting>>>,
}

impl View for PhaseDiagram {
    const NAME: &str = "phase-diagram";
    const TITLE: &str = "Phase diagram";
    const SHARES_MODEL: bool = true;

    type Settings = Settings;

    fn plan(settings: Settings, tasks: &mut Tasks) -> Result<Self> {
        let axes = settings.axes;
        settings.model.check_solvable()?;
        let verdict = Verdict::plan(tasks, settings.model.clone());
        let model = ModelRecipe { t: 0.0, h: 0.0, law: Law::Gaussian, ..settings.model.clone() };
        let mut rows = Vec::new();
        for (round, stride) in STRIDES.into_iter().enumerate() {
            for row in (0..ROWS).step_by(stride) {
                let is_new = |column: &usize| round == 0 || !(row | column).is_multiple_of(2 * stride);
                let columns = (0..COLUMNS).step_by(stride).filter(is_new).collect();
                rows.push(tasks.add_in_round(round, Row { model: model.clone(), axes, row, columns }));
            }
        }
        // Closer together near h = 0, where the line has a cusp.
        let highest = 1.05 * axes.setting(axes.across().first, UP.last).h;
        let field = |k: usize| highest * libm::pow(k as f64 / (THRESHOLD_POINTS - 1) as f64, 2.0);
        let fields: Vec<f64> = (0..THRESHOLD_POINTS).map(field).collect();
        let add = |fields: &[f64]| tasks.add(Thresholds { model: model.clone(), fields: fields.into() });
        let thresholds = fields.chunks(THRESHOLD_POINTS_PER_TASK).map(add).collect();
        Ok(Self { settings, verdict, rows, thresholds })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let Settings { ref model, axes, .. } = self.settings;
        let across = axes.across();
        let [x_label, y_label] =
            if axes == Axes::Paper { ["coupling $t$", "field $h$"] } else { ["temperature $T$", "field $H$"] };
        let mut figure = Figure::new("Phase diagram", across.axis(x_label), UP.axis(y_label));
        figure.heatmap = self.heatmap(outcomes);
        if figure.heatmap.is_none() {
            return report.figures.push(figure);
        }

        self.verdict.show(outcomes, report);
        let claim = self.verdict.claim(outcomes);
        match claim.and_then(|claim| claim.obstacle) {
            Some(Obstacle::FixedCouplings) => report.note("This is the diagram of a random $W$ of these variances. It says nothing about the given couplings."),
            Some(Obstacle::FewNeighbours) => report.note("The formula is a limit of many neighbours. This profile has too few for any region to count as proven."),
            Some(Obstacle::NotGaussian) => report.note("The formula uses the variances alone, but the paper proves it only for Gaussian couplings."),
            Some(Obstacle::UnevenFields) => report.note("The extra fields are added to $h$ at every point. The paper treats one field only, so no region is proven."),
            Some(Obstacle::Signal) => report.note("The mean and the hint stay as they are at every point. The paper treats neither, so no region is proven."),
            None => {}
        }
        if let Some(bound) = claim.map(|claim| claim.proven_below).filter(|&bound| bound > 0.0) {
            let (edge, _) = axes.place(Setting { t: bound, h: 0.0 });
            let label = if axes == Axes::Paper { "proven to the left" } else { "proven to the right" };
            report.number("provenBelow", bound);
            figure.series.push(Series::new(label, Style::Line, Ink::Green, [(edge, UP.first), (edge, UP.last)]));
        }
        let line: Vec<Setting> = self.thresholds.iter().filter_map(|part| outcomes.get(part)).flatten().collect();
        report.number(
            "thresholdWithoutField",
            line.first().filter(|first| first.h == 0.0).map_or(f64::NAN, |first| first.t),
        );
        figure.series.push(Series::new(
            "$λ$ = 1, unstable beneath",
            Style::Dashed,
            Ink::Red,
            line.into_iter().map(|setting| axes.place(setting)),
        ));

        // Without extra fields, the sign of h changes nothing.
        let h = if model.size().has_site_fields { model.h } else { model.h.abs() };
        let (x, y) = axes.place(Setting { t: model.t, h });
        let is_inside = (across.first..=across.last).contains(&x) && (UP.first..=UP.last).contains(&y);
        figure.series.push(Series::new("this model", Style::Here, Ink::Text, [(x, y)]).listed(is_inside));
        report.note("Click to move the model. In the unstable region the colours show the formula's values, which are not the truth. For SK, $λ$ = 1 is the de Almeida–Thouless line; for other profiles it is a stability threshold, not a proven phase boundary.");
        if !is_inside {
            report.note("The current model lies outside the plot.");
        }
        report.on_pick(0, move |point| axes.pick(point));
        report.figures.push(figure);
    }
}

impl PhaseDiagram {
    /// A node that has not arrived takes the value of the nearest on a coarser grid.
    fn heatmap(&self, outcomes: Outcomes) -> Option<Heatmap> {
        let (label, value_of): (_, fn(&Node) -> f64) = match self.settings.colour {
            Colour::Stability => ("stability $λ$", |node| node.stability),
            Colour::Q => ("mean $q$", |node| node.mean_q),
            Colour::FreeEnergy => ("$F$", |node| node.free_energy),
        };
        let mut known = vec![f64::NAN; COLUMNS * ROWS];
        self.rows
            .iter()
            .filter_map(|row| outcomes.get(row))
            .flatten()
            .for_each(|node| known[node.number] = value_of(&node));
        let nearest = |number: usize| {
            let snapped = |index: usize, stride: usize| (index + stride / 2) / stride * stride;
            let on_grid =
                |stride: usize| known[snapped(number / COLUMNS, stride) * COLUMNS + snapped(number % COLUMNS, stride)];
            STRIDES.into_iter().rev().map(on_grid).find(|value| value.is_finite()).unwrap_or(f64::NAN)
        };
        let values: Vec<f64> = (0..known.len()).map(nearest).collect();
        let low = values.iter().copied().fold(f64::NAN, f64::min);
        let high = values.iter().copied().fold(f64::NAN, f64::max);
        let cells = [self.settings.axes.across().cells(), UP.cells()];
        low.is_finite().then(|| Heatmap {
            label: label.into(),
            colours: Colours::Range(low, high),
            columns: COLUMNS,
            values,
            cells,
        })
    }
}
