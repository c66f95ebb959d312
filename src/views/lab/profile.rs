//! `profile`: a heatmap of S or W, with the paper's assumptions checked on it.

use serde::{Deserialize, Serialize};

use crate::figure::heatmap::Colours;
use crate::figure::text::{count, number};
use crate::figure::{Axis, Figure, Heatmap};
use crate::model::assumptions::Assumptions;
use crate::model::cost::{Cost, Size, Work};
use crate::model::limits::MOST_SITES;
use crate::model::picture::Window;
use crate::model::profile::Recipe;
use crate::model::{Disorder, ModelRecipe};
use crate::numeric::pace::finish;
use crate::numeric::sums::largest;
use crate::record::words;
use crate::settings::model::SEED;
use crate::settings::profiles::{self, ProfileKind};
use crate::settings::{Attributes, Form, Source, choice, parameters, whole};
use crate::tasks::{Outcomes, Reporter, Task, Tasks, Ticket};
use crate::theory::claim::{has_many_neighbours, high_temperature_below};
use crate::views::view::View;
use crate::views::{Report, Tone, Value, Zoom};
use crate::{Law, Result};

const MOST_CELLS: usize = 256;

words! {
    pub enum Show {
        Variances = "variances" as "variances S",
        Couplings = "couplings" as "couplings W",
    }
}

parameters! {
    pub struct Settings {
        model: ModelRecipe = super::model,
        seed: u32 = SEED,
        /// The variances S, or one sample W drawn from them.
        show: Show = choice().main().label("show"),
        /// How many rows and columns are shown. Left out, it suits the profile.
        span: Option<usize> = whole(1, MOST_SITES).optional().label("sites in sight"),
        /// The first row in sight.
        row: usize = whole(0, MOST_SITES).or(0.0).label("first row"),
        /// The first column in sight.
        column: usize = whole(0, MOST_SITES).or(0.0).label("first column"),
    }
}

impl Settings {
    fn window(&self) -> Window {
        let n = self.model.n();
        // Seen whole, a narrow band is a hairline, so the view opens on its corner.
        let reach = match self.model.profile {
            Recipe::Band { half_width, .. } => half_width,
            Recipe::Lattice { side, radius } => side * radius as usize,
            _ => n,
        };
        let suitable = if n > 256.max(20 * reach) { 8 * reach.max(4) } else { n };
        // Every coupling in sight has to be drawn.
        let suitable = if self.show == Show::Couplings { suitable.min(4096) } else { suitable };
        Window::fitted(n, self.row, self.column, self.span.unwrap_or(suitable), MOST_CELLS)
    }
}

#[derive(Serialize)]
struct Look {
    model: ModelRecipe,
    window: Window,
    /// The sample, if W is shown.
    disorder: Option<Disorder>,
}

#[derive(Serialize, Deserialize)]
struct Sight {
    cells: Vec<f64>,
    assumptions: Assumptions,
    /// What a user's values were divided by.
    divisor: f64,
}

impl Task for Look {
    type Outcome = Sight;

    fn cost(&self) -> Cost {
        let size = self.model.size();
        let in_sight = size.pairs * self.window.span as u64 / size.n as u64;
        let drawn = if self.disorder.is_some() { in_sight } else { 0 };
        let building = Size { has_alike_sites: size.is_structured, ..size }.cost(Work::Solve { points: 0 });
        building.then(Cost::of_nanoseconds(20.0 * drawn as f64))
    }

    async fn run(&self, _: &Reporter) -> Result<Sight> {
        let model = self.model.shared().await?;
        let profile = model.profile();
        let cells = match self.disorder {
            Some(disorder) => self.window.of_couplings(model.sample(disorder)).await?,
            None => self.window.of_variances(profile).await?,
        };
        Ok(Sight { cells, assumptions: profile.assumptions(), divisor: profile.divisor() })
    }
}

pub struct ProfileView {
    settings: Settings,
    sight: Ticket<Sight>,
}

impl View for ProfileView {
    const NAME: &str = "profile";
    const TITLE: &str = "Variance profile";
    const SHARES_MODEL: bool = true;

    type Settings = Settings;

    fn plan(settings: Settings, tasks: &mut Tasks) -> Result<Self> {
        // The task leaves out what it does not depend on, so that moving that keeps its outcome.
        let variances = ModelRecipe::plain(settings.model.profile.clone(), 0.0, 0.0);
        let window = settings.window();
        let look = match settings.show {
            Show::Variances => Look { model: variances, window, disorder: None },
            Show::Couplings => Look {
                model: ModelRecipe {
                    t: settings.model.t,
                    law: settings.model.law,
                    signal: settings.model.signal,
                    ..variances
                },
                window,
                disorder: Some(Disorder::new(settings.seed, 0)),
            },
        };
        Ok(Self { sight: tasks.add(look), settings })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let Settings { model, show, .. } = &self.settings;
        let n = model.n();
        let window @ Window { row, column, span, cell } = self.settings.window();
        let (title, entry, colours) = match show {
            Show::Couplings => ("Couplings $W$", "$W_{ij}$", Colours::Signed),
            Show::Variances => ("Variances $S$", "$s_{ij}$", Colours::Magnitude),
        };
        let axis =
            |label: &str, start: usize| Axis::whole(label).from(start as f64 - 0.5).to((start + span) as f64 - 0.5);
        let figure = Figure::new(title, axis("site $j$", column), axis("site $i$", row).reversed());
        let Some(Sight { cells: values, assumptions, divisor }) = outcomes.get(&self.sight) else {
            return report.figures.push(figure);
        };

        report.zoom = Some(Zoom { n, row, column, span });
        report.is_paintable = matches!(model.profile, Recipe::Blocks { .. }) && *show == Show::Variances;
        constants(report, &assumptions);
        if !model.profile.is_given() {
            conditions(report, model, &assumptions);
        }
        if divisor != 1.0 {
            report.number("divisor", divisor);
            let divisor = number(divisor, 6);
            report.note(format!("Your values are divided by {divisor}, so that the largest row sum of $S$ is 1."));
        }
        if span < n {
            report.note(format!("Showing {} of {} rows and columns.", count(span), count(n)));
        }
        if values.iter().all(|&value| value == 0.0) {
            report.note("Every entry in sight is 0.");
        } else if cell > 1 {
            report.note(format!("Each cell is the mean of {0} × {0} entries; blank cells are 0.", count(cell)));
        }
        let label = if cell > 1 { format!("mean {entry}") } else { entry.into() };
        let cells = [column, row].map(|start| (start as f64 - 0.5, cell as f64));
        report.figures.push(figure.with_heatmap(Heatmap { label, colours, columns: window.cells(), values, cells }));
    }
}

fn constants(report: &mut Report, assumptions: &Assumptions) {
    let &Assumptions { row_sum, largest_entry, largest_degree, k, effective_k, k_at_least_log_n, doubly_stochastic } =
        assumptions;
    report.number("rowSum", row_sum);
    report.number("largestEntry", largest_entry);
    report.number("largestDegree", largest_degree as f64);
    report.number("k", k);
    report.number("effectiveK", effective_k);
    report.value("kAtLeastLogN", Value::Flag(k_at_least_log_n));
    report.value("doublyStochastic", Value::Flag(doubly_stochastic));

    report.readout(
        format!("{} neighbours", number(k, 3)),
        "The mean number of sites that a site is coupled to, however weakly.",
    );
    report.readout(
        format!("effective $K$ = {}", number(effective_k, 3)),
        "The largest row sum of S over its largest entry: how many couplings of full strength a site has. It is the K of the paper's Assumption 1.",
    );
    report.readout(format!("$C_{{row}}$ = {}", number(row_sum, 3)), "The largest row sum of S (Assumption 1).");
}

fn conditions(report: &mut Report, model: &ModelRecipe, assumptions: &Assumptions) {
    let mut condition = |holds: bool, met: &str, unmet: &str, help| match holds {
        true => report.verdict(Tone::Good, format!("✓ {met}"), help),
        false => report.verdict(Tone::Caution, format!("✗ {unmet}"), help),
    };
    condition(
        model.t < high_temperature_below(assumptions),
        "$t C_{row}$ < log 2",
        "$t C_{row}$ ≥ log 2",
        "Assumption 2, high temperature: both theorems need t C_row < log 2.",
    );
    condition(
        has_many_neighbours(assumptions),
        "$K$ ≥ 8, log $n$",
        "$K$ too small",
        "Both theorems are limits of large K, and Theorem 5 needs K to be at least log n. Below that, or below 8, the regime is called sparse.",
    );
    if model.law != Law::Gaussian {
        report.verdict(
            Tone::Caution,
            "✗ not Gaussian",
            "Both theorems are proved for Gaussian couplings only (Remark 1).",
        );
    }
}

/// A small square picture of a kind of profile, row by row, from 0 to 1.
pub fn icon(kind: &ProfileKind) -> Result<Vec<f64>> {
    let mut attributes = Attributes::parse(kind.icon);
    attributes.set("profile", kind.name);
    let recipe = profiles::read(&mut Form::new("the icon", Source::attributes(&attributes)), None);
    let whole = Window::fitted(recipe.n(), 0, 0, recipe.n(), MOST_CELLS);
    let cells = finish(async { whole.of_variances(&recipe.build().await?).await })?;
    let top = largest(cells.iter().copied());
    Ok(cells.iter().map(|value| value / top).collect())
}
