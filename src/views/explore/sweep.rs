//! `sweep`: any measures against any number of the model, for one curve or several.

use super::comparison::MOST_CURVES;
use super::settings::{Details, Settings};
use crate::Result;
use crate::calls::sweep::{Design, Finding, Sweep};
use crate::experiments::average::MOST_SAMPLES;
use crate::experiments::truths::Basis;
use crate::figure::text::number;
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::numeric::statistics::{Estimate, Line};
use crate::record::Word;
use crate::settings::attributes::respell;
use crate::tasks::{Outcomes, Tasks};
use crate::theory::claim::{Claim, Regime};
use crate::views::averages::with_error;
use crate::views::findings::trusted;
use crate::views::view::View;
use crate::views::{Report, Tone, Value};

const INKS: [Ink; MOST_CURVES] = [Ink::Blue, Ink::Red, Ink::Green, Ink::Purple, Ink::Orange, Ink::Text];
/// A sweep that takes longer than this says how long.
const NOTABLE_SECONDS: f64 = 2.0;

pub struct SweepView {
    sweep: Sweep,
    /// Of the curves.
    labels: Vec<String>,
    x: Axis,
    symbol: &'static str,
    details: Details,
    seconds: f64,
    /// Whether AMP is asked to recover a pattern from a start that tells it nothing.
    lacks_hint: bool,
}

impl View for SweepView {
    const NAME: &str = "sweep";
    const TITLE: &str = "Any quantity against any parameter";

    type Settings = Settings;

    fn plan(Settings { measures, curves, x, symbol, details }: Settings, tasks: &mut Tasks) -> Result<Self> {
        let mut signals = curves.iter().flat_map(|curve| &curve.points).map(|point| point.model.signal);
        let lacks_hint = measures.iter().any(|measure| measure.name == "recovery")
            && signals.any(|signal| signal.planted && signal.hint == 0.0);
        let (labels, curves) = curves.into_iter().map(|curve| (curve.label, curve.points)).unzip();
        let sweep = Sweep::plan(Design { curves, measures, seed: details.seed, sweeps: details.sweeps }, tasks)?;
        Ok(Self { sweep, labels, x, symbol, details, seconds: tasks.cost().seconds, lacks_hint })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let mut failures = Vec::new();
        let mut findings_of = |curve: usize, measure: usize| {
            let points = self.sweep.points(curve, measure, outcomes).into_iter();
            let keep = |(x, finding): (f64, Result<Finding>)| {
                finding.map_err(|error| failures.push((curve, x, respell(error)))).ok()
            };
            points.filter_map(keep).collect()
        };
        let by_measure =
            |curve: usize| (0..self.sweep.measures.len()).map(|measure| findings_of(curve, measure)).collect();
        let findings: Vec<Vec<Vec<Finding>>> = (0..self.labels.len()).map(by_measure).collect();
        let regimes: Vec<Vec<(f64, Claim)>> = findings.iter().map(|curve| claims(&curve[0])).collect();
        self.show_regimes(&regimes, report);
        report.basis(findings.iter().flatten().flatten());

        for measures in self.measures_by_figure() {
            let mut figure = self.frame(&measures);
            if let [only] = &regimes[..] {
                figure = shaded(figure, only);
            }
            let drawn = (0..self.labels.len()).flat_map(|curve| measures.iter().map(move |&measure| (curve, measure)));
            for ((curve, measure), ink) in drawn.zip(INKS) {
                self.draw(curve, measure, ink, &findings[curve][measure], &mut figure, report);
            }
            figure.excuse = failures.first().map(|(_, _, error)| format!("{}.", plain_error(error)));
            if figure.excuse.is_none() && self.seconds > NOTABLE_SECONDS && regimes.iter().all(Vec::is_empty) {
                report.announces_wait = true;
                figure.excuse = Some(format!(
                    "This takes {} of one core. Points appear as they are found.",
                    duration(self.seconds)
                ));
            }
            report.figures.push(figure);
        }

        if let Some((curve, x, error)) = failures.first() {
            let others =
                if failures.len() > 1 { format!(" In all, {} points failed.", failures.len()) } else { String::new() };
            report.note(format!(
                "There is no point of {} at {} = {x}: {}.{others}",
                self.name_of(*curve),
                self.symbol,
                plain_error(error)
            ));
            report.number("failures", failures.len() as f64);
        }
        if self.lacks_hint {
            report.verdict(
                Tone::Bad,
                "AMP has no hint",
                "Without a hint nothing tells the pattern from its opposite, so on average AMP recovers none of it. A hint of 0.01 is enough.",
            );
        }
        self.offer_more(report);
    }
}

/// An error may quote a formula, whose dollar signs would start mathematics.
fn plain_error(error: &crate::Error) -> String {
    error.to_string().replace('$', "dollar sign")
}

fn claims(findings: &[Finding]) -> Vec<(f64, Claim)> {
    findings.iter().filter_map(|finding| Some((finding.x, finding.claim?))).collect()
}

/// Each run of neighbouring points in one regime, with its first and last x.
fn stretches(claims: &[(f64, Claim)]) -> impl Iterator<Item = (Regime, f64, f64)> {
    claims.chunk_by(|a, b| a.1.regime == b.1.regime).map(|run| (run[0].1.regime, run[0].0, run[run.len() - 1].0))
}

/// The shading ends at points, since nothing is known between them.
fn shaded(figure: Figure, claims: &[(f64, Claim)]) -> Figure {
    stretches(claims).filter(|(_, from, to)| from < to).fold(figure, |figure, (regime, from, to)| match regime {
        Regime::Proven => figure.with_x_zone("proven", Ink::Green, from, to),
        Regime::Unstable => figure.with_x_zone("unstable", Ink::Red, from, to),
        _ => figure,
    })
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..100.0 => format!("roughly {seconds:.0} s"),
        ..6000.0 => format!("roughly {:.0} minutes", seconds / 60.0),
        _ => format!("roughly {:.0} hours", seconds / 3600.0),
    }
}

impl SweepView {
    fn name_of(&self, curve: usize) -> String {
        if self.labels[curve].is_empty() { "the curve".into() } else { format!("“{}”", self.labels[curve]) }
    }

    /// A name in `values`.
    fn key(curve: usize, name: &str) -> String {
        if curve == 0 { name.into() } else { format!("curve{}.{name}", curve + 1) }
    }

    /// Colours tell the curves apart or, where there is one curve, the measures.
    fn measures_by_figure(&self) -> Vec<Vec<usize>> {
        let quantity = |measure: usize| self.sweep.measures[measure].quantity;
        let mut figures: Vec<Vec<usize>> = Vec::new();
        for measure in 0..self.sweep.measures.len() {
            match figures.iter_mut().find(|shared| self.labels.len() == 1 && quantity(shared[0]) == quantity(measure)) {
                Some(shared) => shared.push(measure),
                None => figures.push(vec![measure]),
            }
        }
        figures
    }

    fn frame(&self, measures: &[usize]) -> Figure {
        let first = self.sweep.measures[measures[0]];
        let subject = if measures.len() == 1 { first.label } else { first.quantity.label };
        let title = format!("{}{} against {}", subject[..1].to_ascii_uppercase(), &subject[1..], self.symbol);
        let log = self.details.y_scale.is_log(first.quantity.vanishes && self.x.log);
        Figure::new(title, self.x.clone(), Axis { log, ..Axis::linear(first.quantity.label) })
    }

    fn show_regimes(&self, regimes: &[Vec<(f64, Claim)>], report: &mut Report) {
        let all = || regimes.iter().flatten().map(|(_, claim)| claim);
        for &regime in Regime::ALL {
            // If any point has several solutions, the badge must say so.
            let Some(claim) = all().filter(|claim| claim.regime == regime).min_by_key(|claim| !claim.has_rivals) else {
                continue;
            };
            let share = match all().filter(|claim| claim.regime == regime).count() {
                points if points == all().count() => String::new(),
                points => format!(" at {points} of {} points", all().count()),
            };
            report.regime_badge(claim, format!("{}{share}", regime.name()));
        }
        for (curve, claims) in regimes.iter().enumerate() {
            for (x, claim) in claims {
                report.value(&Self::key(curve, &format!("regime{x}")), Value::Text(claim.regime.name()));
            }
            let in_words = |(regime, from, to): (Regime, f64, f64)| match from == to {
                true => format!("{} at {} = {from}", regime.name(), self.symbol),
                false => format!("{} from {} = {from} to {to}", regime.name(), self.symbol),
            };
            let stretches: Vec<String> = stretches(claims).map(in_words).collect();
            if all().any(|claim| claims.first().is_some_and(|first| first.1.regime != claim.regime)) {
                report.note(format!("The regime of {} is {}.", self.name_of(curve), stretches.join(", ")));
            }
        }
    }

    fn draw(
        &self,
        curve: usize,
        measure: usize,
        ink: Ink,
        findings: &[Finding],
        figure: &mut Figure,
        report: &mut Report,
    ) {
        let measure = self.sweep.measures[measure];
        let key = Self::key(curve, measure.name);
        let label = if self.labels[curve].is_empty() { measure.label } else { &self.labels[curve] };
        let is_line = findings.len() > 1 && !measure.uses("seed") && !self.details.fit;
        let is_proved =
            |finding: &Finding| finding.basis == Basis::Formula && finding.claim.is_some_and(|claim| claim.is_proven());
        let style = match is_line {
            true if findings.iter().all(is_proved) => Style::Line,
            true => Style::Dashed,
            false if self.details.fit => Style::Dots,
            false => Style::Joined,
        };
        report.findings(&key, findings);
        figure.add_findings(label, style, ink, findings);
        let subject = if self.sweep.measures.len() > 1 && self.labels.len() > 1 {
            format!("{label}, {}", measure.label)
        } else {
            label.into()
        };
        if findings.iter().any(|finding| !figure.y.place(finding.y.value).is_finite()) {
            report.note(format!("“{subject}” has points at or below 0, which have no place on a log axis."));
        }
        if self.details.fit {
            figure.series.extend(fit(&key, &subject, ink, findings, figure, report));
        }
    }

    fn offer_more(&self, report: &mut Report) {
        let Details { samples, fit, .. } = self.details;
        if self.seconds > NOTABLE_SECONDS {
            report.readout(
                format!("{} of one core", duration(self.seconds)),
                "A rough estimate of the whole sweep, which all the cores share.",
            );
        }
        if self.sweep.measures.iter().any(|measure| measure.uses("seed")) {
            report.note("Bars are one standard error, and each point has samples of its own.");
            if samples < MOST_SAMPLES && self.sweep.has_room_to_double {
                let cost = if self.seconds > NOTABLE_SECONDS {
                    format!(" ({} more)", duration(self.seconds))
                } else {
                    String::new()
                };
                let more = [("samples", MOST_SAMPLES.min(2 * samples).to_string())];
                report.offer(format!("More samples{cost}"), Self::NAME, more.into_iter().collect());
            }
        }
        if !fit {
            report.offer("Fit a slope", Self::NAME, [("fit", "true")].into_iter().collect());
        }
    }
}

/// Fits a straight line on the figure's own axes, and records and shows its slope.
fn fit(
    key: &str,
    subject: &str,
    ink: Ink,
    findings: &[Finding],
    figure: &Figure,
    report: &mut Report,
) -> Option<Series> {
    let points = trusted(findings);
    let as_drawn = |&(x, y): &(f64, Estimate)| {
        Some((if figure.x.log { libm::log(x) } else { x }, if figure.y.log { y.log()? } else { y }))
    };
    let Some(placed) = points.iter().map(as_drawn).collect::<Option<Vec<_>>>() else {
        report.note(format!("“{subject}” has no slope, since not all its points lie clearly above 0."));
        return None;
    };
    let line = Line::fit(&placed)?;
    let slope = if line.slope.error > 0.0 { with_error(line.slope) } else { number(line.slope.value, 4) };
    report.estimate(&format!("{key}Slope"), line.slope);
    report.readout(
        format!("{subject}: slope {slope}"),
        "Of the straight line that best fits the points on these axes, with natural logs, and with its sampling error.",
    );
    let misfit: f64 = placed.iter().map(|(x, y)| libm::pow(y.value - line.at(*x), 2.0)).sum();
    let noise: f64 = placed.iter().map(|(_, y)| y.error * y.error + 1e-20 * y.value * y.value).sum();
    if misfit > 4.0 * noise {
        report.note(format!(
            "“{subject}” bends by more than its errors, so its slope is only an average over this range."
        ));
    }
    let ends = [0, points.len() - 1].map(|k| {
        let y = line.at(placed[k].0);
        (points[k].0, if figure.y.log { libm::exp(y) } else { y })
    });
    Some(Series::new(format!("slope {slope}"), Style::Dotted, ink, ends))
}
