//! `free-energy`: Theorem 2's F against t, with the regimes shaded and Corollary 3 for comparison.

use serde::{Deserialize, Serialize};

use crate::figure::text::{fixed, number};
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::model::cost::{Cost, Work};
use crate::model::limits::LARGEST_T;
use crate::model::{Disorder, Model, ModelRecipe};
use crate::numeric::statistics::Estimate;
use crate::record::Word;
use crate::settings::parameters;
use crate::tasks::{Outcomes, Reporter, Task, Tasks, Ticket};
use crate::theory::claim::{Claim, Obstacle, Regime};
use crate::theory::fixed_point::FixedPoint;
use crate::theory::stability::{TOLERANCE, threshold};
use crate::truth::monte_carlo::Budget;
use crate::truth::{Origin, Route};
use crate::views::averages::{measured, with_error};
use crate::views::claims::tone;
use crate::views::view::View;
use crate::views::{Report, Stretch, Tone};
use crate::{Law, Result};

/// Intervals along the curve.
const INTERVALS: usize = 32;
/// The curve is first drawn through every so many points. Workers then fill it in, in this many parts.
const COARSE_STRIDE: usize = 8;
const FINE_PARTS: usize = 3;

parameters! {
    pub struct Settings {
        model: ModelRecipe = super::model,
        seed: u32 = super::UNSEEN_SEED,
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Point {
    t: f64,
    free_energy: f64,
    /// Corollary 3's value, or NaN if the fields differ.
    corollary: f64,
}

impl Point {
    async fn of(model: &Model, fixed_point: &FixedPoint<'_>) -> Result<Self> {
        let corollary = match model.fields().even() {
            Some(h) => FixedPoint::doubly_stochastic(model.t(), h).await?.free_energy().await,
            None => f64::NAN,
        };
        Ok(Self { t: model.t(), free_energy: fixed_point.free_energy().await, corollary })
    }
}

/// The model at its own t.
#[derive(Serialize)]
struct Here(ModelRecipe);

#[derive(Serialize, Deserialize)]
struct Solved {
    point: Point,
    stability: f64,
    claim: Claim,
}

impl Task for Here {
    type Outcome = Solved;

    fn cost(&self) -> Cost {
        self.0.size().cost(Work::Solve { points: 1 })
    }

    async fn run(&self, _: &Reporter) -> Result<Solved> {
        let model = self.0.shared().await?;
        let mut fixed_point = FixedPoint::find(&model).await?;
        let point = Point::of(&model, &fixed_point).await?;
        let stability = fixed_point.stability(model.profile(), TOLERANCE).await;
        Ok(Solved { point, stability, claim: Claim::knowing(&model, stability) })
    }
}

/// The model at other values of t.
#[derive(Serialize)]
struct Along {
    model: ModelRecipe,
    couplings: Vec<f64>,
}

impl Task for Along {
    type Outcome = Vec<Point>;

    fn cost(&self) -> Cost {
        self.model.size().cost(Work::Solve { points: self.couplings.len() })
    }

    async fn run(&self, reporter: &Reporter) -> Result<Vec<Point>> {
        let model = self.model.shared().await?;
        let mut points = Vec::new();
        for &t in &self.couplings {
            let model = model.at(t)?;
            points.push(Point::of(&model, &FixedPoint::find(&model).await?).await?);
            reporter.progress.set(points.len() as f64 / self.couplings.len() as f64);
        }
        Ok(points)
    }
}

/// Where the stability number reaches 1, which is infinite if that is past `end`.
#[derive(Serialize)]
struct Threshold {
    model: ModelRecipe,
    end: f64,
}

impl Task for Threshold {
    type Outcome = f64;

    fn cost(&self) -> Cost {
        self.model.size().cost(Work::Solve { points: 8 })
    }

    async fn run(&self, _: &Reporter) -> Result<f64> {
        Ok(threshold(&self.model.shared().await?, self.end).await?.unwrap_or(f64::INFINITY))
    }
}

/// For given couplings, whose own free energy the formula does not give.
#[derive(Serialize)]
struct OwnFreeEnergy {
    model: ModelRecipe,
    budget: Budget,
}

#[derive(Serialize, Deserialize)]
struct LogZPerSite {
    estimate: Estimate,
    origin: Origin,
}

impl Task for OwnFreeEnergy {
    type Outcome = LogZPerSite;

    fn cost(&self) -> Cost {
        self.model.size().cost(self.budget.work())
    }

    async fn run(&self, reporter: &Reporter) -> Result<LogZPerSite> {
        let model = self.model.shared().await?;
        let sample = model.sample(Disorder::new(self.budget.seed, 0));
        let truth =
            Route::choose(&model, self.budget).await.follow(sample, &|done| reporter.progress.set(done)).await?;
        Ok(LogZPerSite { estimate: truth.log_z.times(1.0 / model.n() as f64), origin: truth.origin })
    }
}

pub struct FreeEnergyView {
    model: ModelRecipe,
    /// Of the curve.
    end: f64,
    here: Ticket<Solved>,
    coarse: Ticket<Vec<Point>>,
    fine: Vec<Ticket<Vec<Point>>>,
    threshold: Ticket<f64>,
    own: Option<Ticket<LogZPerSite>>,
}

impl View for FreeEnergyView {
    const NAME: &str = "free-energy";
    const TITLE: &str = "Free energy";
    const SHARES_MODEL: bool = true;

    type Settings = Settings;

    fn plan(Settings { model, seed }: Settings, tasks: &mut Tasks) -> Result<Self> {
        model.check_solvable()?;
        let end = [4.0, 10.0].into_iter().find(|&end| model.t <= end).unwrap_or(LARGEST_T);
        // The curve does not depend on t, so dragging t redoes only the point.
        let any_t = ModelRecipe { t: 0.0, law: Law::Gaussian, ..model.clone() };
        let along = |is_wanted: &dyn Fn(usize) -> bool| {
            let couplings = (0..=INTERVALS).filter(|&k| is_wanted(k)).map(|k| end * k as f64 / INTERVALS as f64);
            Along { model: any_t.clone(), couplings: couplings.collect() }
        };
        let fine_part =
            |part: usize| along(&|k| !k.is_multiple_of(COARSE_STRIDE) && k * FINE_PARTS / INTERVALS == part);
        let budget = Budget { seed, chains: 16, sweeps: 1000 };
        Ok(Self {
            end,
            here: tasks.add(Here(model.clone())),
            coarse: tasks.add(along(&|k| k.is_multiple_of(COARSE_STRIDE))),
            threshold: tasks.add(Threshold { model: any_t.clone(), end }),
            fine: (0..FINE_PARTS).map(|part| tasks.add(fine_part(part))).collect(),
            own: model.profile.is_given().then(|| tasks.add(OwnFreeEnergy { model: model.clone(), budget })),
            model,
        })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let x = Axis::linear("coupling $t$").from(0.0).to(self.end);
        let mut figure = Figure::new("Free energy $F$", x, Axis::linear("free energy $F$"));
        let (Some(solved), Some(mut curve)) = (outcomes.get(&self.here), outcomes.get(&self.coarse)) else {
            return report.figures.push(figure);
        };
        for point in self.fine.iter().filter_map(|part| outcomes.get(part)).flatten() {
            curve.insert(curve.partition_point(|other| other.t < point.t), point);
        }
        let own = self.own.as_ref().and_then(|own| lead_with_own(report, outcomes.get(own)));
        self.describe(report, &solved);

        let corollary = curve.iter().map(|point| (point.t, point.corollary)).filter(|(_, value)| value.is_finite());
        figure.series.push(Series::new("rows summing to 1", Style::Backdrop, Ink::Muted, corollary).faded(0.28));
        if solved.claim.regime == Regime::Given {
            figure.series.push(self.piece(&curve, "a random $W$ of these variances", Style::Dashed, 0.0, self.end));
        } else {
            let threshold = outcomes.get(&self.threshold);
            report.number("provenBelow", solved.claim.proven_below);
            report.number("stabilityThreshold", threshold.unwrap_or(f64::NAN));
            figure = self.with_regimes(figure, &curve, &solved.claim, threshold, report);
        }
        let here = [(solved.point.t, solved.point.free_energy)];
        figure.series.push(Series::new("this model", Style::Here, Ink::Blue, here).listed(false));
        figure.series.extend(own.map(|own| measured("these couplings", Style::Here, Ink::Red, &[(self.model.t, own)])));
        report.figures.push(figure);
    }
}

impl FreeEnergyView {
    fn describe(&self, report: &mut Report, Solved { point, stability, claim }: &Solved) {
        report.number("freeEnergy", point.free_energy);
        report.number("finiteSize", claim.finite_size);
        report.number("corollary", point.corollary);
        report.number("stability", *stability);
        let name = if claim.regime == Regime::Given { "a random $W$ of these variances: $F$" } else { "$F$" };
        report.readout(
            format!("{name} = {}", fixed(point.free_energy, 6)),
            "Theorem 2's value of (1/n) E log Z, computed to 10 decimal places.",
        );
        report.regime(claim);
        report.readout(
            format!("finite size ≈ {}", number(claim.finite_size, 1)),
            "Roughly how far F lies above the free energy of this finite model, at high temperature and small h. It is not a bound.",
        );
        report.readout(
            format!("stability $λ$ = {}", fixed(*stability, 4)),
            "The factor by which AMP's squared step shrinks at large K. For SK, 1 is the de Almeida-Thouless line.",
        );
        report.note(match (claim.regime, claim.obstacle) {
            (Regime::Proven, _) => "Theorem 2 applies: the true free energy tends to $F$ as $K$ grows.",
            (Regime::Stable, Some(Obstacle::NotGaussian)) => "The formula is stable here, but the paper proves it only for Gaussian couplings.",
            (Regime::Stable, Some(Obstacle::UnevenFields)) => "The formula is stable here, but the paper proves it only for one field on all sites.",
            (Regime::Stable, _) => "The formula is stable here, but the paper proves nothing past $t C_{row}$ = log 2.",
            (Regime::Sparse, _) => "The formula is a limit of many neighbours. With this few, the true free energy can be visibly lower.",
            (Regime::Unstable, _) => "Past the stability threshold, the formula is not the free energy.",
            (Regime::Given, _) => "The curve is the formula for a random $W$ of these variances. It says nothing about the given couplings.",
        });
        if point.corollary.is_finite() {
            report.note("The grey band is Corollary 3: the formula when every row of $S$ sums to 1.");
        }
        if point.t > 0.0 && claim.regime != Regime::Given {
            let in_units = |value: f64| number(value / point.t.sqrt(), 4);
            let temperature = in_units(1.0);
            let field = in_units(self.model.h);
            let energy = in_units(-point.free_energy);
            report.note(format!(
                "For physicists, $T$\u{a0}=\u{a0}{temperature}, $H$\u{a0}=\u{a0}{field} and $f$\u{a0}=\u{a0}{energy}."
            ));
        }
    }

    /// `threshold` is `None` until it is known.
    fn with_regimes(
        &self,
        mut figure: Figure,
        curve: &[Point],
        claim: &Claim,
        threshold: Option<f64>,
        report: &mut Report,
    ) -> Figure {
        let unstable_from = threshold.unwrap_or(self.end);
        figure.series.extend([
            self.piece(curve, "proved", Style::Line, 0.0, claim.proven_below),
            self.piece(curve, "not proved", Style::Dashed, claim.proven_below, unstable_from),
            self.piece(curve, "not the free energy", Style::Dotted, unstable_from, self.end),
        ]);
        let mut regimes = vec![(Regime::Proven, Ink::Green, 0.0..claim.proven_below)];
        if let Some(threshold) = threshold {
            regimes.push((claim.unproved_regime(), Ink::Orange, claim.proven_below..threshold));
            regimes.push((Regime::Unstable, Ink::Red, threshold..f64::INFINITY));
        }
        for (regime, ink, range) in regimes.into_iter().filter(|(.., range)| range.start < range.end.min(self.end)) {
            let to = range.end.min(self.end);
            figure = figure.with_x_zone(regime.name(), ink, range.start, to);
            report.regimes_along_t.push(Stretch { label: regime.name(), tone: tone(regime), from: range.start, to });
        }
        figure
    }

    /// The part of the curve in `from..=to`, with its two ends interpolated.
    fn piece(&self, curve: &[Point], label: &str, style: Style, from: f64, to: f64) -> Series {
        let to = to.min(self.end);
        let at = |t: f64| {
            let k = curve.partition_point(|point| point.t < t).clamp(1, curve.len() - 1);
            let [before, after] = [curve[k - 1], curve[k]];
            (t, before.free_energy + (after.free_energy - before.free_energy) * (t - before.t) / (after.t - before.t))
        };
        let inside = curve.iter().map(|point| point.t).filter(|&t| from < t && t < to);
        Series::new(label, style, Ink::Blue, [from].into_iter().chain(inside).chain([to]).filter(|_| from < to).map(at))
    }
}

fn lead_with_own(report: &mut Report, own: Option<LogZPerSite>) -> Option<Estimate> {
    const HELP: &str = "The free energy per spin of the given couplings themselves.";
    let Some(LogZPerSite { estimate, origin }) = own else {
        report.readout("(log $Z$)/$n$ = …", HELP);
        report.verdict(Tone::Caution, "computing", HELP);
        return None;
    };
    report.estimate("logZPerSite", estimate);
    let shown = if matches!(origin, Origin::Exact) { fixed(estimate.value, 6) } else { with_error(estimate) };
    report.readout(format!("(log $Z$)/$n$ = {shown}"), HELP);
    report.origin(origin);
    Some(estimate)
}
