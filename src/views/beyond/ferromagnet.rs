//! `ferromagnet`: the phases in the temperature T = 1/sqrt(t) and the mean coupling J = mean T, without a field.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::experiments::recovery::top_of_profile;
use crate::figure::heatmap::Colours;
use crate::figure::text::fixed;
use crate::figure::{Axis, Figure, Heatmap, Ink, Series, Style, spaced};
use crate::model::cost::{Cost, Work};
use crate::model::profile::Recipe;
use crate::model::signal::Signal;
use crate::model::{Model, ModelRecipe};
use crate::record::{Word, words};
use crate::settings::model::{MEAN, SEED, T};
use crate::settings::{Attributes, Form, parameters, profiles, whole};
use crate::tasks::{Memory, Outcomes, Reporter, Running, Task, Tasks, Ticket};
use crate::theory::fixed_point::FixedPoint;
use crate::views::start::spins::replicas;
use crate::views::start::watching::{Moment, Watch};
use crate::views::view::View;
use crate::views::{Report, Value};

const COLDEST: f64 = 0.2;
const HOTTEST: f64 = 2.0;
const WIDEST: f64 = 2.4;
/// The diagram takes the finest of these grids that costs no more than so many seconds.
const GRIDS: [Grid; 4] = [Grid { cell: 0.06 }, Grid { cell: 0.12 }, Grid { cell: 0.2 }, Grid { cell: 0.3 }];
const DIAGRAM_SECONDS: f64 = 3.0;
const SWEEPS_PER_SECOND: f64 = 30.0;

fn profile(form: &mut Form) -> Recipe {
    profiles::read(form, Some("profile=lattice&side=32&radius=7"))
}

parameters! {
    pub struct Settings {
        profile: Recipe = profile,
        t: f64 = T.or(1.0),
        mean: f64 = MEAN.or(1.8).slider(0.0, 6.0, 0.01).main(),
        seed: u32 = SEED,
        /// The length of the run that is printed, exported and given to programs.
        sweeps: usize = whole(1, 10_000_000).or(200.0).log_slider(10.0, 10_000.0).label("sweeps in print"),
    }
}

words! {
    pub enum Phase {
        Paramagnet = "paramagnet",
        Ferromagnet = "ferromagnet",
        SpinGlass = "spin-glass" as "spin glass",
    }
}

fn at(model: &Model, temperature: f64, coupling: f64) -> Result<Model> {
    model
        .at(1.0 / (temperature * temperature))?
        .with_signal(Signal { mean: coupling / temperature, ..Signal::default() })
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Order {
    magnetisation: f64,
    overlap: f64,
}

impl Order {
    async fn of(point: &FixedPoint<'_>) -> Self {
        let m = point.by_class(|means| means.spin).await;
        let g = point.by_class(|means| means.g).await;
        Self { magnetisation: point.sites.classes.mean(|a| m[a]), overlap: point.sites.classes.mean(|a| g[a]) }
    }

    fn phase(self) -> Phase {
        match self {
            Self { magnetisation: 1e-7.., .. } => Phase::Ferromagnet,
            Self { overlap: 1e-9.., .. } => Phase::SpinGlass,
            _ => Phase::Paramagnet,
        }
    }
}

#[derive(Serialize)]
struct Here(ModelRecipe);

impl Task for Here {
    type Outcome = (Order, f64);

    fn cost(&self) -> Cost {
        self.0.size().cost(Work::Solve { points: 2 })
    }

    /// With the top eigenvalue of S.
    async fn run(&self, _: &Reporter) -> Result<(Order, f64)> {
        let model = self.0.shared().await?;
        Ok((Order::of(&FixedPoint::find(&model).await?).await, top_of_profile(&model).await?))
    }
}

/// Square cells that fill J from 0 and T from `COLDEST`.
#[derive(Clone, Copy, Serialize)]
struct Grid {
    cell: f64,
}

impl Grid {
    fn centres(self, from: f64, to: f64) -> impl ExactSizeIterator<Item = f64> {
        (0..((to - from) / self.cell).round() as usize).map(move |k| from + self.cell * (k as f64 + 0.5))
    }

    fn couplings(self) -> impl ExactSizeIterator<Item = f64> {
        self.centres(0.0, WIDEST)
    }

    fn temperatures(self) -> impl ExactSizeIterator<Item = f64> {
        self.centres(COLDEST, HOTTEST)
    }

    fn rows(self, model: &ModelRecipe) -> impl Iterator<Item = Row> {
        self.temperatures().map(move |temperature| Row { model: model.clone(), grid: self, temperature })
    }
}

/// One temperature of the diagram. It does not depend on the point that is chosen.
#[derive(Serialize)]
struct Row {
    model: ModelRecipe,
    grid: Grid,
    temperature: f64,
}

#[derive(Serialize, Deserialize)]
struct Crossing {
    magnetisations: Vec<f64>,
    /// In the cold, the J at which a magnetisation appears, and that from which the formula is stable.
    ordered_from: Option<f64>,
    stable_from: Option<f64>,
}

impl Task for Row {
    type Outcome = Crossing;

    fn cost(&self) -> Cost {
        self.model.size().cost(Work::Solve { points: self.grid.couplings().len() })
    }

    async fn run(&self, reporter: &Reporter) -> Result<Crossing> {
        let model = self.model.shared().await?;
        let without_mean = at(&model, self.temperature, 0.0)?;
        let mut point = FixedPoint::find(&without_mean).await?;
        let is_cold = Order::of(&point).await.phase() == Phase::SpinGlass;
        let onset = self.temperature / point.gain(model.profile(), &|means| 1.0 - means.g, 1e-4).await;
        let mut crossing =
            Crossing { magnetisations: Vec::new(), ordered_from: is_cold.then_some(onset), stable_from: None };
        // The last J that was unstable, and by how much.
        let mut unstable = is_cold.then_some((onset, point.stability(model.profile(), 1e-3).await - 1.0));
        for coupling in self.grid.couplings() {
            if coupling <= onset {
                crossing.magnetisations.push(0.0);
                continue;
            }
            let model = at(&model, self.temperature, coupling)?;
            let mut point = FixedPoint::find(&model).await?;
            crossing.magnetisations.push(Order::of(&point).await.magnetisation);
            if let Some((last, last_excess)) = unstable {
                let excess = point.stability(model.profile(), 1e-3).await - 1.0;
                unstable = (excess >= 0.0).then_some((coupling, excess));
                crossing.stable_from =
                    (excess < 0.0).then(|| last + (coupling - last) * last_excess / (last_excess - excess));
            }
            reporter.progress.set(coupling / WIDEST);
        }
        Ok(crossing)
    }
}

pub struct Ferromagnet {
    watch: Watch,
    moment: Ticket<Moment>,
    here: Ticket<(Order, f64)>,
    grid: Grid,
    rows: Vec<Ticket<Crossing>>,
}

impl View for Ferromagnet {
    const NAME: &str = "ferromagnet";
    const TITLE: &str = "Magnet or glass";

    type Settings = Settings;

    fn plan(Settings { profile, t, mean, seed, sweeps }: Settings, tasks: &mut Tasks) -> Result<Self> {
        profile.check_storable()?;
        if profile.is_given() {
            crate::error::refuse!("couplings", "are fixed, and only random ones can be given a mean; give a profile");
        }
        let at = |t: f64, mean: f64| ModelRecipe {
            signal: Signal { mean, ..Signal::default() },
            ..ModelRecipe::plain(profile.clone(), t, 0.0)
        };
        let watch = Watch { model: at(t, mean), seed, quench: 1, sweeps };
        let any = at(1.0, 1.0);
        let is_quick = |grid: &Grid| grid.rows(&any).map(|row| row.cost().seconds).sum::<f64>() <= DIAGRAM_SECONDS;
        let grid = GRIDS.into_iter().find(is_quick).unwrap_or(GRIDS[GRIDS.len() - 1]);
        Ok(Self {
            moment: tasks.add(watch.clone()),
            here: tasks.add(Here(at(t, mean))),
            rows: grid.rows(&any).map(|row| tasks.add(row)).collect(),
            grid,
            watch,
        })
    }

    fn live(&self, memory: Memory, steps: usize) -> Option<Running> {
        Some(self.watch.clone().frame(memory, steps))
    }

    fn shown_run(&self) -> Attributes {
        Attributes::of_numbers([("h", 0.0)])
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let moment = outcomes.get(&self.moment);
        let here = outcomes.get(&self.here);
        report.live_rate = Some(SWEEPS_PER_SECOND);
        report.figures = vec![self.diagram(outcomes, here.map(|(_, top)| top)), replicas(moment.as_ref())];
        report.on_pick(0, |(coupling, temperature)| {
            let temperature = (100.0 * temperature.clamp(COLDEST, HOTTEST)).round() / 100.0;
            let rounded = |value: f64| (1000.0 * value).round() / 1000.0;
            Attributes::of_numbers([
                ("t", rounded(1.0 / (temperature * temperature))),
                ("mean", rounded(coupling.max(0.0) / temperature)),
            ])
        });
        let Some(((order, top), moment)) = here.zip(moment) else { return };
        report.value("phase", Value::Text(order.phase().name()));
        report.number("magnetisation", order.magnetisation);
        report.number("overlap", order.overlap);
        report.number("topEigenvalue", top);
        report.readout(order.phase().label(), "The phase that the replica-symmetric formula gives here.");
        report.regime(&moment.expected.claim);
        report.readout(
            format!("predicted magnetisation ±{}", fixed(order.magnetisation, 2)),
            "The mean spin. Without a field, either sign is as likely.",
        );
        let mean_spin = |k: usize| {
            let up = moment.is_up.iter().filter(|is_up| is_up[k]).count();
            fixed(2.0 * up as f64 / moment.is_up.len() as f64 - 1.0, 2)
        };
        report.readout(
            format!("the replicas have {} and {}", mean_spin(0), mean_spin(1)),
            "Their mean spins at this moment.",
        );
        if order.phase() == Phase::Ferromagnet {
            report.note("A replica that is split into patches of both signs shows less, and may stay so for long.");
        }
        report.note("Click the diagram to move there. The lines are for many neighbours.");
        report.note("Below the stability threshold the colours and the dotted line are only rough.");
    }
}

impl Ferromagnet {
    fn diagram(&self, outcomes: Outcomes, top: Option<f64>) -> Figure {
        let x = Axis::linear("mean coupling $J$ = mean × $T$").from(0.0).to(WIDEST);
        let mut figure = Figure::new("The three phases", x, Axis::linear("temperature $T$").from(COLDEST).to(HOTTEST));
        let rows: Vec<Option<Crossing>> = self.rows.iter().map(|row| outcomes.get(row)).collect();
        let columns = self.grid.couplings().len();
        let cells =
            |row: &Option<Crossing>| row.as_ref().map_or(vec![f64::NAN; columns], |row| row.magnetisations.clone());
        figure.heatmap = rows.iter().any(Option::is_some).then(|| Heatmap {
            label: "magnetisation".into(),
            colours: Colours::Range(0.0, 1.0),
            columns,
            values: rows.iter().flat_map(cells).collect(),
            cells: [(0.0, self.grid.cell), (COLDEST, self.grid.cell)],
        });
        let Some(top) = top.filter(|&top| top > 0.0) else { return figure };
        // All three phases meet where t top = 1 and mean top = 1.
        let meeting = (1.0 / top.sqrt(), top.sqrt());
        let line = |of: fn(&Crossing) -> Option<f64>| {
            let points = rows
                .iter()
                .zip(self.grid.temperatures())
                .filter_map(|(crossing, temperature)| Some((of(crossing.as_ref()?)?, temperature)));
            points.chain([meeting]).collect::<Vec<_>>()
        };
        let ModelRecipe { t, signal, .. } = self.watch.model;
        let temperature = 1.0 / t.sqrt();
        figure.places = vec![
            (Phase::Paramagnet.label(), ((1.15 * meeting.0).min(0.8 * WIDEST), (meeting.1 + 3.0 * HOTTEST) / 4.0)),
            (Phase::SpinGlass.label(), (0.5 * meeting.0.min(WIDEST), (meeting.1.min(HOTTEST) + COLDEST) / 2.0)),
            (Phase::Ferromagnet.label(), ((meeting.0 + 2.0 * WIDEST) / 3.0, 1.25 * meeting.1)),
        ];
        figure
            .with(
                Series::new(
                    "edge of the paramagnet",
                    Style::Thin,
                    Ink::Text,
                    [(0.0, meeting.1), meeting, (WIDEST, WIDEST * top)],
                )
                .listed(false),
            )
            .with(Series::new("magnetisation appears", Style::Dotted, Ink::Text, line(|row| row.ordered_from)))
            .with(Series::new("stability threshold", Style::Dashed, Ink::Red, line(|row| row.stable_from)))
            .with(Series::at("Nishimori's line", Style::Dashed, Ink::Purple, &spaced(0.4, WIDEST, 41), &|coupling| {
                1.0 / coupling
            }))
            .with(Series::new("here", Style::Here, Ink::Text, [(signal.mean * temperature, temperature)]).listed(false))
    }
}
