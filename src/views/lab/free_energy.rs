//! `free-energy`: F against t, by Theorem 2 and past the threshold by Parisi's formula, with the regimes shaded and
//! Corollary 3 for comparison.

use super::free_energy_tasks::{Along, Here, LogZPerSite, OwnFreeEnergy, Point, Solved, Threshold};
use crate::figure::text::{fixed, number};
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::model::ModelRecipe;
use crate::model::limits::LARGEST_T;
use crate::numeric::statistics::Estimate;
use crate::record::Word;
use crate::settings::parameters;
use crate::tasks::{Outcomes, Tasks, Ticket};
use crate::theory::claim::{Obstacle, Regime, Standing};
use crate::theory::parisi::Goal;
use crate::truth::Origin;
use crate::truth::monte_carlo::Budget;
use crate::views::averages::{measured, to_sure_digits, with_error};
use crate::views::claims::{claimed, standing_help, standing_label, tone};
use crate::views::gains::{Gain, Gains};
use crate::views::view::View;
use crate::views::{Report, Stretch, Tone, Value};
use crate::{Law, Result};

/// Intervals along the curve.
const INTERVALS: usize = 32;
/// The curve is first drawn through every so many points. Workers then fill it in, in this many parts.
const COARSE_STRIDE: usize = 8;
const FINE_PARTS: usize = 3;
/// Parisi's formula is solved at every so many points, since it differs from Theorem 2's little and smoothly.
const PARISI_STRIDE: usize = 2;

parameters! {
    pub struct Settings {
        model: ModelRecipe = super::model,
        seed: u32 = super::UNSEEN_SEED,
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
    /// At the model's t, and along the curve. Given couplings have neither.
    gain: Option<Ticket<Vec<Gain>>>,
    gains: Option<Ticket<Vec<Gain>>>,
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
        let is_random = !model.profile.is_given();
        let gain = Gains { model: any_t.clone(), couplings: vec![model.t], goal: Goal::Limit };
        let couplings = along(&|k| k.is_multiple_of(PARISI_STRIDE)).couplings;
        let gains = Gains { model: any_t.clone(), couplings, goal: Goal::Sketch(3) };
        Ok(Self {
            end,
            here: tasks.add(Here(model.clone())),
            coarse: tasks.add(along(&|k| k.is_multiple_of(COARSE_STRIDE))),
            threshold: tasks.add(Threshold { model: any_t.clone(), end }),
            fine: (0..FINE_PARTS).map(|part| tasks.add(fine_part(part))).collect(),
            own: model.profile.is_given().then(|| tasks.add(OwnFreeEnergy { model: model.clone(), budget })),
            gain: is_random.then(|| tasks.add_in_round(1, gain)),
            gains: is_random.then(|| tasks.add_in_round(1, gains)),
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
        let gain = self.gain.as_ref().and_then(|gain| outcomes.get(gain)?.pop());
        let best = self.describe(report, &solved, gain);

        let corollary = curve.iter().map(|point| (point.t, point.corollary)).filter(|(_, value)| value.is_finite());
        figure.series.push(Series::new("rows summing to 1", Style::Backdrop, Ink::Muted, corollary).faded(0.28));
        if solved.claim.regime == Regime::Given {
            figure.series.push(self.piece(&curve, "a random $W$ of these variances", Style::Dashed, 0.0, self.end));
        } else {
            let threshold = outcomes.get(&self.threshold);
            report.number("provenBelow", solved.claim.proven_below);
            report.number("stabilityThreshold", threshold.unwrap_or(f64::NAN));
            figure = self.with_regimes(figure, &curve, &solved, threshold, report);
            let gains = self.gains.as_ref().and_then(|gains| outcomes.get(gains)).unwrap_or_default();
            figure.series.extend(threshold.map(|threshold| self.parisi(&curve, &gains, threshold, solved.standing)));
        }
        let here = [(solved.point.t, best.unwrap_or(solved.point.free_energy))];
        figure.series.push(Series::new("this model", Style::Here, Ink::Blue, here).listed(false));
        figure.series.extend(own.map(|own| measured("these couplings", Style::Here, Ink::Red, &[(self.model.t, own)])));
        report.figures.push(figure);
    }
}

impl FreeEnergyView {
    /// Gives the best value known of the free energy, if there is one yet.
    fn describe(&self, report: &mut Report, solved: &Solved, gain: Option<Gain>) -> Option<f64> {
        let Solved { point, stability, claim, standing } = solved;
        report.number("freeEnergy", point.free_energy);
        report.number("finiteSize", claim.finite_size);
        report.number("corollary", point.corollary);
        report.number("stability", *stability);
        let best = match claim.regime {
            Regime::Unstable => lead_with_parisi(report, solved, gain),
            _ => lead_with_theorem_2(report, solved),
        };
        report.readout(
            format!("stability $λ$ = {}", fixed(*stability, 4)),
            "The factor by which AMP's squared step shrinks at large K. For SK, 1 is the de Almeida-Thouless line.",
        );
        report.note(match (claim.regime, claim.obstacle) {
            (Regime::Proven, _) => "Theorem 2 applies: the true free energy tends to $F$ as $K$ grows.",
            (Regime::Stable, Some(Obstacle::NotGaussian)) => "The formula is stable here, but the paper proves it only for Gaussian couplings.",
            (Regime::Stable, Some(Obstacle::UnevenFields)) => "The formula is stable here, but the paper proves it only for one field on all sites.",
            (Regime::Stable, Some(Obstacle::Signal)) => "The formula is stable here, but the paper proves it only without a mean or a hint.",
            (Regime::Stable, _) if standing.is_proved() => "The paper proves nothing past $t C_{row}$ = log 2. But for this profile Parisi's formula is a theorem, and here it gives the same value.",
            (Regime::Stable, _) => "The formula is stable here, but the paper proves nothing past $t C_{row}$ = log 2.",
            (Regime::Sparse, _) => "The formula is a limit of many neighbours. With this few, the true free energy can be visibly lower.",
            (Regime::Unstable, _) if best.is_none() => "Past the stability threshold, Theorem 2's formula is not the free energy.",
            (Regime::Unstable, _) => "Past the stability threshold, Theorem 2's formula is not the free energy. Parisi's takes over, as the chapter “Beyond the paper” explains.",
            (Regime::Given, _) => "The curve is the formula for a random $W$ of these variances. It says nothing about the given couplings.",
        });
        if point.corollary.is_finite() {
            report.note("The thick grey curve is Corollary 3: the formula when every row of $S$ sums to 1.");
        }
        if let Some(best) = best.filter(|_| point.t > 0.0) {
            let in_units = |value: f64| number(value / point.t.sqrt(), 4);
            let temperature = in_units(1.0);
            let field = in_units(self.model.h);
            let energy = in_units(-best);
            report.note(format!(
                "For physicists, $T$\u{a0}=\u{a0}{temperature}, $H$\u{a0}=\u{a0}{field} and $f$\u{a0}=\u{a0}{energy}."
            ));
        }
        best
    }

    /// `threshold` is `None` until it is known.
    fn with_regimes(
        &self,
        mut figure: Figure,
        curve: &[Point],
        Solved { claim, standing, .. }: &Solved,
        threshold: Option<f64>,
        report: &mut Report,
    ) -> Figure {
        let unstable_from = threshold.unwrap_or(self.end);
        let proved_below = if standing.is_proved() { unstable_from } else { claim.proven_below };
        figure.series.extend([
            self.piece(curve, "proved", Style::Line, 0.0, proved_below),
            self.piece(curve, "not proved", Style::Dashed, proved_below, unstable_from),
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
        let points: Vec<(f64, f64)> = curve.iter().map(|point| (point.t, point.free_energy)).collect();
        let inside = curve.iter().map(|point| point.t).filter(|&t| from < t && t < to);
        let couplings = [from].into_iter().chain(inside).chain([to]).filter(|_| from < to);
        Series::new(label, style, Ink::Blue, couplings.map(|t| (t, between(&points, t))))
    }

    /// From the threshold on, as far as its gains have been found without a break.
    fn parisi(&self, curve: &[Point], gains: &[Gain], threshold: f64, standing: Standing) -> Series {
        let past = gains.iter().filter(|gain| gain.t > threshold);
        let found = past.map_while(|gain| Some((gain.t, gain.found.as_ref().ok()?.value)));
        let known: Vec<(f64, f64)> = [(threshold, 0.0)].into_iter().chain(found).collect();
        let label = if standing.is_proved() { "Parisi, proved" } else { "Parisi, predicted" };
        let mut series = self.piece(curve, label, claimed(standing.is_proved()), threshold, known[known.len() - 1].0);
        series.points.iter_mut().for_each(|(t, free_energy)| *free_energy -= between(&known, *t));
        Series { ink: Ink::Purple, ..series }
    }
}

/// On the straight lines through two points or more.
fn between(points: &[(f64, f64)], x: f64) -> f64 {
    let k = points.partition_point(|point| point.0 < x).clamp(1, points.len() - 1);
    let [before, after] = [points[k - 1], points[k]];
    before.1 + (after.1 - before.1) * (x - before.0) / (after.0 - before.0)
}

fn record_best(report: &mut Report, best: Estimate, standing: Standing) -> f64 {
    report.estimate("bestFreeEnergy", best);
    report.value("standing", Value::Text(standing.name()));
    best.value
}

fn lead_with_theorem_2(report: &mut Report, Solved { point, claim, standing, .. }: &Solved) -> Option<f64> {
    let value = fixed(point.free_energy, 6);
    let text = match claim.regime {
        Regime::Given => format!("a random $W$ of these variances: $F$ = {value}"),
        Regime::Proven => format!("$F$ = {value}"),
        _ => format!("$F$ = {value} ({})", if standing.is_proved() { "theorem" } else { "prediction" }),
    };
    report.readout(text, "Theorem 2's value of (1/n) E log Z, computed to 10 decimal places.");
    report.regime(claim);
    report.readout(
        format!("finite size ≈ {}", number(claim.finite_size, 1)),
        "Roughly how far F lies above the free energy of this finite model, at high temperature and small h. It is not a bound.",
    );
    let standing = if claim.is_proven() { Standing::Paper } else { *standing };
    let best = Estimate { value: point.free_energy, error: 1e-10 };
    (claim.regime != Regime::Given).then(|| record_best(report, best, standing))
}

fn lead_with_parisi(report: &mut Report, solved: &Solved, gain: Option<Gain>) -> Option<f64> {
    let Solved { point, claim, standing, .. } = solved;
    let mut best = None;
    match gain.map(|gain| gain.found) {
        None => report.readout("$F$ = …", "Parisi's formula is being solved."),
        Some(Err(reason)) => {
            report.readout("$F$ is not known", "Parisi's formula is not solved for this model.");
            report.note(format!("There is no value past the threshold: {reason}."));
        }
        Some(Ok(gain)) => {
            let value = point.free_energy - gain.value;
            let text = format!("$F$ = {} (Parisi’s {})", to_sure_digits(value, gain.error), standing_label(*standing));
            report.readout(text, standing_help(*standing));
            best = Some(record_best(report, Estimate { value, ..gain }, *standing));
        }
    }
    report.regime(claim);
    report.readout(
        format!("Theorem 2’s formula: {}", fixed(point.free_energy, 6)),
        "The replica-symmetric value. Past the stability threshold it lies above the free energy.",
    );
    best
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
