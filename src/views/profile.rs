//! `profile`: a heatmap of S or W, with the paper's assumptions checked on it.

use super::view::{Outlet, View};
use super::{PROFILE, Report, Tone, Value, Zoom};
use crate::figure::heatmap::Colours;
use crate::figure::text::{count, number};
use crate::figure::{Axis, Figure, Heatmap};
use crate::model::Model;
use crate::model::assumptions::Assumptions;
use crate::model::couplings::Disorder;
use crate::model::limits::MOST_SITES;
use crate::model::picture::Window;
use crate::model::profile::Recipe;
use crate::numeric::pace::finish;
use crate::settings::profiles::{self, ProfileKind};
use crate::settings::{H, Kind, LAW, Number, Parameter, SEED, Settings, T, attributes};
use crate::{Law, Result};

const MOST_CELLS: usize = 256;

pub struct ProfileView;

#[derive(Debug)]
pub struct Task {
    recipe: Recipe,
    window: Window,
    /// t, the law and the seed, if W is shown.
    sample: Option<(f64, Law, u32)>,
}

fn window(settings: &Settings) -> Window {
    let (recipe, n) = (settings.recipe(), settings.recipe().n());
    // Seen whole, a narrow band is a hairline, so the view opens on its corner.
    let reach = match *recipe {
        Recipe::Band { half_width, .. } => half_width,
        Recipe::Lattice { side, radius } => side * radius as usize,
        _ => n,
    };
    let span = settings
        .optional("span")
        .map_or(if n > 256.max(20 * reach) { 8 * reach.max(4) } else { n }, |span| span as usize);
    // Every coupling in sight has to be drawn.
    let span = if shows_couplings(settings) && settings.optional("span").is_none() { span.min(4096) } else { span };
    Window::fitted(n, settings.whole("row"), settings.whole("column"), span, MOST_CELLS)
}

fn shows_couplings(settings: &Settings) -> bool {
    settings.choice("show") == 1
}

impl View for ProfileView {
    const NAME: &str = "profile";
    const TITLE: &str = "Variance profile";
    const SHARES_MODEL: bool = true;
    const PARAMETERS: &[Parameter] = &[
        PROFILE,
        T,
        H,
        LAW,
        SEED,
        Kind::Choice(&[("variances", "variances S"), ("couplings", "couplings W")]).named(
            "show",
            "show",
            "The variances S, or one sample W drawn from them.",
        ),
        Number::whole(1, MOST_SITES).named(
            "span",
            "sites in sight",
            "How many rows and columns are shown. Left out, it suits the profile.",
        ),
        Number::whole(0, MOST_SITES).or(0.0).named("row", "first row", "The first row in sight."),
        Number::whole(0, MOST_SITES).or(0.0).named("column", "first column", "The first column in sight."),
    ];

    type Task = Task;
    /// The cells, the assumptions, and what a user's values were divided by.
    type Outcome = (Vec<f64>, Assumptions, f64);

    fn plan(settings: &Settings) -> Result<Vec<Task>> {
        let sample = shows_couplings(settings).then(|| (settings.number("t"), settings.law(), settings.seed()));
        Ok(vec![Task { recipe: settings.recipe().clone(), window: window(settings), sample }])
    }

    async fn work(task: Task, _: &Outlet) -> Result<Self::Outcome> {
        let profile = task.recipe.shared().await?;
        let cells = match task.sample {
            Some((t, law, seed)) => {
                task.window
                    .of_couplings(&Model::new(profile.clone(), t, 0.0)?.with_law(law), Disorder::new(seed, 0))
                    .await?
            }
            None => task.window.of_variances(&profile).await?,
        };
        Ok((cells, profile.assumptions(), profile.divisor()))
    }

    fn report(settings: &Settings, mut outcomes: Vec<Option<Self::Outcome>>) -> Option<Report> {
        let (values, assumptions, divisor) = outcomes.pop()??;
        let (n, window @ Window { row, column, span, cell }) = (settings.recipe().n(), window(settings));
        let mut report = Report { zoom: Some(Zoom { n, row, column, span }), ..Report::default() };
        check(&mut report, settings, &assumptions);

        let (title, entry, colours) = match shows_couplings(settings) {
            true => ("Couplings $W$", "$W_{ij}$", Colours::Signed),
            false => ("Variances $S$", "$s_{ij}$", Colours::Magnitude),
        };
        report.is_paintable = matches!(settings.recipe(), Recipe::Blocks { .. }) && !shows_couplings(settings);
        if divisor != 1.0 {
            report.number("divisor", divisor);
            report.note(format!(
                "Your values are divided by {}, so that the largest row sum of $S$ is 1.",
                number(divisor, 6)
            ));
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
        let axis =
            |label: &str, start: usize| Axis::whole(label).from(start as f64 - 0.5).to((start + span) as f64 - 0.5);
        let cells = [column, row].map(|start| (start as f64 - 0.5, cell as f64));
        let figure = Figure::new(title, axis("site $j$", column), axis("site $i$", row).reversed());
        report.figures.push(figure.with_heatmap(Heatmap { label, colours, columns: window.cells(), values, cells }));
        Some(report)
    }
}

fn check(report: &mut Report, settings: &Settings, assumptions: &Assumptions) {
    let &Assumptions { row_sum, largest_entry, largest_degree, k, k_at_least_log_n, doubly_stochastic } = assumptions;
    report.number("rowSum", row_sum);
    report.number("largestEntry", largest_entry);
    report.number("largestDegree", largest_degree as f64);
    report.number("k", k);
    report.value("kAtLeastLogN", Value::Flag(k_at_least_log_n));
    report.value("doublyStochastic", Value::Flag(doubly_stochastic));

    report.readout(format!("$K$ = {}", number(k, 3)), "The mean number of neighbours of a site.");
    report.readout(format!("$C_{{row}}$ = {}", number(row_sum, 3)), "The largest row sum of S (Assumption 1).");
    if k > 0.0 {
        let (c_s, c_card) = (number(largest_entry * k, 3), number(largest_degree as f64 / k, 3));
        report.readout(
            format!("$C_s$ = {c_s}"),
            "K times the largest variance. Assumptions 1 and 3 need it to stay bounded as K grows.",
        );
        report.readout(
            format!("$C_{{card}}$ = {c_card}"),
            "The most neighbours of any site, over K. Assumption 3 needs it to stay bounded.",
        );
    }
    if matches!(settings.recipe(), Recipe::Given { .. }) {
        return;
    }
    let mut condition = |holds: bool, texts: [&str; 2], help| {
        report.verdict(if holds { Tone::Good } else { Tone::Caution }, texts[usize::from(!holds)], help);
    };
    let is_hot = settings.number("t") < assumptions.proven_below();
    condition(
        is_hot,
        ["✓ $t C_{row}$ < log 2", "✗ $t C_{row}$ ≥ log 2"],
        "Assumption 2, high temperature: both theorems need t C_row < log 2.",
    );
    condition(
        k_at_least_log_n,
        ["✓ $K$ ≥ log $n$", "✗ $K$ < log $n$"],
        "Theorem 5, on AMP, needs K to be at least log n.",
    );
    if settings.law() != Law::Gaussian {
        report.verdict(
            Tone::Caution,
            "✗ not Gaussian",
            "Both theorems are proved for Gaussian couplings only (Remark 1).",
        );
    }
}

/// A small square picture of a kind of profile, row by row, from 0 to 1.
pub fn icon(kind: &ProfileKind) -> Result<Vec<f64>> {
    let (recipe, _) = profiles::read(&attributes::profile(&[("profile", kind.name)], kind.icon))?;
    let whole = Window::fitted(recipe.n(), 0, 0, recipe.n(), MOST_CELLS);
    let cells = finish(async { whole.of_variances(&recipe.build().await?).await })?;
    let top = crate::numeric::sums::largest(cells.iter().copied());
    Ok(cells.iter().map(|value| value / top).collect())
}
