//! `cobweb`: Lemma 1's iteration q -> t g(q) where all sites are alike, and its limit against the temperature.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::figure::text::number;
use crate::figure::{Axis, Figure, Ink, Series, Style, spaced};
use crate::model::ModelRecipe;
use crate::model::cost::Cost;
use crate::model::limits::{LARGEST_H, LARGEST_T};
use crate::model::profile::Recipe;
use crate::numeric::gaussian::Means;
use crate::settings::model::{H, T};
use crate::settings::{Attributes, parameters, real, whole};
use crate::tasks::{Outcomes, Reporter, Task, Tasks, Ticket};
use crate::theory::fixed_point::FixedPoint;
use crate::views::Report;
use crate::views::claims::Verdict;
use crate::views::view::View;

const COLDEST: f64 = 0.2;
const HOTTEST: f64 = 2.5;

parameters! {
    pub struct Settings {
        t: f64 = T.or(1.5),
        h: f64 = H.or(0.3),
        /// The first guess at q. You can also drag it along the plot.
        start: f64 = real(0.0, LARGEST_T).or(1.2).slider(0.0, t.max(1.5), 0.01).main().label("first guess $q^0$"),
        /// How many times the guess is improved.
        steps: usize = whole(1, 1000).or(12.0).slider(1.0, 60.0, 1.0).label("steps"),
    }
}

/// The iteration, for a profile whose rows all have one sum. That sum is part of `t`.
pub struct Web {
    t: f64,
    h: f64,
    /// q^0, q^1, ...
    iterates: Vec<f64>,
}

impl Web {
    pub fn new(t: f64, h: f64, start: f64, steps: usize) -> Self {
        let iterates = std::iter::successors(Some(start), |&q| Some(t * Means::at(q, h).g));
        Self { t, h, iterates: iterates.take(steps + 1).collect() }
    }

    /// `limit` is the largest root, and the plot reaches to `end`.
    pub fn figure(&self, title: &str, limit: f64, end: f64) -> Figure {
        let end = if end > 1e-100 { end } else { 1.0 };
        let axis = |label: &str| Axis::linear(label).from(0.0).to(end);
        let corners = self.iterates.windows(2).flat_map(|pair| [(pair[0], pair[1]), (pair[1], pair[1])]);
        let first = (self.iterates[0], 0.0);
        // The curve bends most near 0.
        let places: Vec<f64> = spaced(0.0, 1.0, 49).iter().map(|share| end * share * share).collect();
        Figure::new(title, axis("guess at the field's variance $q$"), axis("next guess"))
            .with(Series::new("no change", Style::Thin, Ink::Muted, [(0.0, 0.0), (end, end)]))
            .with(Series::at("next guess", Style::Line, Ink::Blue, &places, &|q| self.t * Means::at(q, self.h).g))
            .with(Series::new("steps", Style::Thin, Ink::Orange, [first].into_iter().chain(corners)))
            .with(Series::new("first guess", Style::Here, Ink::Orange, [first]).listed(false))
            .with(Series::new("fixed point", Style::Here, Ink::Blue, [(limit, limit)]))
    }
}

/// The fixed point of SK, at each t with its h.
#[derive(Serialize)]
struct Roots(Vec<(f64, f64)>);

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Root {
    t: f64,
    q: f64,
    overlap: f64,
    is_stable: bool,
}

impl Task for Roots {
    type Outcome = Vec<Root>;

    fn cost(&self) -> Cost {
        Cost::of_nanoseconds(5e5).times(self.0.len())
    }

    async fn run(&self, _: &Reporter) -> Result<Vec<Root>> {
        let mut roots = Vec::new();
        for &(t, h) in &self.0 {
            let q = FixedPoint::doubly_stochastic(t, h).await?.q[0];
            let Means { g, sech4, .. } = Means::at(q, h);
            roots.push(Root { t, q, overlap: g, is_stable: t * sech4 <= 1.0 });
        }
        Ok(roots)
    }
}

/// As the temperature falls in the physicists' field H.
fn cooling(field: f64) -> Roots {
    let settings = spaced(COLDEST, HOTTEST, 47)
        .into_iter()
        .map(|temperature| (1.0 / (temperature * temperature), field / temperature));
    Roots(settings.filter(|(_, h)| h.abs() <= LARGEST_H).collect())
}

pub struct Cobweb {
    settings: Settings,
    here: Ticket<Vec<Root>>,
    without_field: Ticket<Vec<Root>>,
    with_field: Ticket<Vec<Root>>,
    verdict: Verdict,
}

impl View for Cobweb {
    const NAME: &str = "cobweb";
    const TITLE: &str = "The cobweb";

    type Settings = Settings;

    fn plan(settings: Settings, tasks: &mut Tasks) -> Result<Self> {
        let Settings { t, h, .. } = settings;
        Ok(Self {
            here: tasks.add(Roots(vec![(t, h)])),
            verdict: Verdict::plan(tasks, ModelRecipe::plain(Recipe::Sk { n: 1_000_000 }, t, h)),
            without_field: tasks.add(cooling(0.0)),
            with_field: tasks.add(cooling(if h == 0.0 { 0.0 } else { h / t.sqrt() })),
            settings,
        })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let Settings { t, h, start, steps } = self.settings;
        let here = outcomes.get(&self.here).map(|roots| roots[0]);
        let curves = outcomes.get(&self.without_field).zip(outcomes.get(&self.with_field));
        report.is_pending = here.is_none() || curves.is_none();
        let limit = here.map_or(f64::NAN, |root| root.q);
        let web = Web::new(t, h, start, steps);
        // No guess after the first passes t. The axis must not follow the first, which is dragged along it.
        let end = t.max(1.5).max(start);
        report.figures.push(web.figure("Guess, and guess again", limit, end));
        report.figures.push(against_temperature(curves.unwrap_or_default(), here, h));
        report
            .on_pick(0, move |(q, _)| Attributes::of_numbers([("start", (100.0 * q.clamp(0.0, end)).floor() / 100.0)]));
        report.is_draggable = true;

        let Some(Root { q, overlap, .. }) = here else { return };
        let last = web.iterates[steps];
        report.number("q", q);
        report.number("overlap", overlap);
        report.number("lastIterate", last);
        let shown = |q: f64| if q < 1e-10 { "0".into() } else { number(q, 4) };
        report.readout(format!("fixed point $q$ = {}", shown(q)), "The largest q that the step leaves as it is.");
        report.readout(format!("after {steps} steps: {}", shown(last)), "The last guess.");
        report.readout(
            format!("overlap {}", shown(overlap)),
            "g(q): the mean square of the spins' means, and the overlap of two replicas.",
        );
        self.verdict.show(outcomes, report);
        report.note("From a guess, go up or down to the curve for the next one, and across to the diagonal to use it.");
        if h == 0.0 && t > 1.0 {
            report.note("Without a field, 0 is a fixed point too, but every guess above it moves away.");
        }
    }
}

fn against_temperature((without_field, with_field): (Vec<Root>, Vec<Root>), here: Option<Root>, h: f64) -> Figure {
    let point = |root: &Root| (1.0 / root.t.sqrt(), root.overlap);
    let stable_from = with_field.iter().position(|root| root.is_stable).unwrap_or(with_field.len());
    let unstable = with_field.iter().take(if stable_from > 0 { stable_from + 1 } else { 0 });
    let x = Axis::linear("temperature $T$").from(0.0).to(HOTTEST);
    Figure::new("The fixed point, as it cools", x, Axis::linear("overlap $g(q)$ = $q$/$t$").from(0.0).to(1.0))
        .with(
            Series::new("no field", Style::Backdrop, Ink::Muted, without_field.iter().filter(|_| h != 0.0).map(point))
                .faded(0.28),
        )
        .with(Series::new("this field $H$", Style::Dashed, Ink::Blue, with_field[stable_from..].iter().map(point)))
        .with(Series::new("unstable", Style::Dotted, Ink::Blue, unstable.map(point)))
        .with(Series::new("here", Style::Here, Ink::Blue, here.iter().map(point)).listed(false))
}
