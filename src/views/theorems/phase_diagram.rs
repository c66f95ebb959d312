//! `phase-diagram`: the (t, h) plane of one profile, with the proven region and the stability threshold.

use serde::Serialize;

use super::phase_plane::{Axes, COLUMNS, Node, Plane, ROWS, STRIDES, Setting, UP};
use crate::figure::heatmap::Colours;
use crate::figure::{Figure, Heatmap, Ink, Series, Style};
use crate::model::ModelRecipe;
use crate::model::cost::{Cost, Work};
use crate::model::limits::LARGEST_T;
use crate::record::words;
use crate::settings::{choice, parameters};
use crate::tasks::{Outcomes, Reporter, Task, Tasks, Ticket};
use crate::theory::claim::Obstacle;
use crate::theory::stability::threshold;
use crate::views::claims::Verdict;
use crate::views::view::View;
use crate::views::{Report, lab};
use crate::{Law, Result};

const THRESHOLD_POINTS: usize = 20;
const THRESHOLD_POINTS_PER_TASK: usize = 4;

words! {
    pub enum Colour {
        Stability = "stability" as "stability λ",
        Q = "q" as "mean q",
        FreeEnergy = "free-energy" as "free energy F",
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
    nodes: Vec<Ticket<Vec<Node>>>,
    is_interpolated: bool,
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
        let plane = Plane { model: model.clone(), axes };
        let nodes = plane.plan(tasks);
        // Closer together near h = 0, where the line has a cusp.
        let highest = 1.05 * axes.setting(axes.across().first, UP.last).h;
        let field = |k: usize| highest * libm::pow(k as f64 / (THRESHOLD_POINTS - 1) as f64, 2.0);
        let fields: Vec<f64> = (0..THRESHOLD_POINTS).map(field).collect();
        let add = |fields: &[f64]| tasks.add(Thresholds { model: model.clone(), fields: fields.into() });
        let thresholds = fields.chunks(THRESHOLD_POINTS_PER_TASK).map(add).collect();
        Ok(Self { settings, verdict, nodes, is_interpolated: plane.is_interpolated(), thresholds })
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
        if self.is_interpolated {
            report.note("This model is slow to solve, so where the colours vary smoothly they are interpolated, to about 0.0002 (or 0.02% of a value above 1).");
        }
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
        self.nodes
            .iter()
            .filter_map(|part| outcomes.get(part))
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
