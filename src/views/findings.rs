//! The points of a sweep, drawn and recorded with their verdicts.

use super::averages::measured;
use super::{Report, Tone, Value};
use crate::calls::sweep::Finding;
use crate::experiments::average::{Measured, Points};
use crate::experiments::truths::Basis;
use crate::figure::{Figure, Ink, Series, Style};
use crate::numeric::statistics::Estimate;
use crate::record::Word;

impl Finding {
    fn verdict(&self) -> String {
        let regime = self.claim.map(|claim| format!("{}; ", claim.regime.name()));
        regime.unwrap_or_default() + self.basis.label()
    }
}

/// Findings at each size of a plain curve of averages.
pub fn findings_of<Row>(
    points: &Points<Row>,
    estimate: &dyn Fn(&[Row]) -> Estimate,
    basis: &dyn Fn(&Row) -> Basis,
) -> Vec<Finding> {
    let finding = |(size, rows): &(usize, Vec<Row>)| {
        Some(Finding { x: *size as f64, y: estimate(rows), basis: rows.iter().map(basis).max()?, claim: None })
    };
    points.0.iter().filter_map(finding).filter(|finding| finding.y.error.is_finite()).collect()
}

pub fn all_of(findings: &[Finding]) -> Measured {
    findings.iter().map(|finding| (finding.x, finding.y)).collect()
}

/// The points on which a fit or a headline may rest.
pub fn trusted(findings: &[Finding]) -> Measured {
    findings.iter().filter(|finding| finding.basis != Basis::Unmixed).map(|finding| (finding.x, finding.y)).collect()
}

impl Figure {
    /// Points whose Monte Carlo has not mixed are pale rings, apart from the others and under a name that says so.
    pub(super) fn add_findings(&mut self, label: &str, style: Style, ink: Ink, findings: &[Finding]) {
        let series = |label: &str, style: Style, findings: Vec<Finding>| {
            let mut series = measured(label, style, ink, &all_of(&findings));
            if findings.iter().all(|finding| finding.basis == Basis::Formula) {
                series.ranges.clear();
            }
            Series { verdicts: findings.iter().map(Finding::verdict).collect(), ..series }
        };
        let (unmixed, sound): (Vec<Finding>, _) = findings.iter().partition(|finding| finding.basis == Basis::Unmixed);
        self.series.push(series(label, style, sound));
        if !unmixed.is_empty() {
            self.series.push(series(&format!("{label}, not mixed"), Style::Rings, unmixed).faded(0.5));
        }
    }
}

impl Report {
    /// Records each point as `name` followed by its x. One that is not exact says so, as that name + "Truth".
    pub(super) fn findings(&mut self, name: &str, findings: &[Finding]) {
        self.estimates(name, &all_of(findings));
        for Finding { x, basis, .. } in findings.iter().filter(|finding| finding.basis > Basis::Exact) {
            self.value(&format!("{name}{x}Truth"), Value::Text(basis.name()));
        }
    }

    /// Shows how the least sure of some points was found.
    pub(super) fn basis<'a>(&mut self, findings: impl IntoIterator<Item = &'a Finding>) {
        let Some(worst) = findings.into_iter().map(|finding| finding.basis).max() else { return };
        self.value("truth", Value::Text(worst.name()));
        match worst {
            Basis::Formula => {}
            Basis::Exact => self.verdict(Tone::Good, "exact samples", "Each sample is solved exactly."),
            Basis::MonteCarlo => self.verdict(
                Tone::Good,
                "Monte Carlo has mixed",
                "Where an exact answer would be slow, the truth is from chains that agree at every site of every sample. Their noise is taken off squared errors.",
            ),
            Basis::Searched => self.verdict(
                Tone::Caution,
                "ground states by search",
                "Where an exact answer would be slow, an energy is the lowest that a search found. The true one may be lower, which the bars do not show.",
            ),
            Basis::Unmixed => {
                self.verdict(
                    Tone::Bad,
                    "Monte Carlo has not mixed everywhere",
                    "In some samples the chains may be stuck in different valleys.",
                );
                self.note("A pale ring is a point at which Monte Carlo has not mixed in every sample. Neither its value nor its bar can be trusted, and no fit uses it.");
            }
        }
    }
}
