//! `guerra`: the interpolation phi(u) from independent spins to the model, with its slope and remainder.

use std::f64::consts::LN_2;

use crate::error::{Error, Result, refuse};
use crate::experiments::interpolation::{Interpolation, NODES, nodes};
use crate::figure::text::fixed;
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::model::profile::Recipe;
use crate::numeric::gaussian::log_cosh;
use crate::numeric::means::MeanTable;
use crate::numeric::statistics::{Estimate, controlled_mean, mean};
use crate::settings::{H, Kind, LAW, Number, Parameter, SEED, Settings, T};
use crate::truth::exact::{Plan, Want, check_reach};
use crate::views::averages::{line, measured, samples, with_error};
use crate::views::survey::{Agenda, Batch, Findings, Survey, Table};
use crate::views::{Report, profile_or};
use crate::{Law, Profile};

/// A row starts with this many controls of mean 0. Then come, at each u, phi, the remainder and its positive part.
const CONTROLS: usize = 4;
/// Up to this many sites, one enumeration gives the correlations of all pairs.
const FEW_SITES: usize = 16;
const MOST_SITES_TO_SPLIT: usize = 64;
/// Rough nanoseconds for one u of one sample: the most that splitting may cost, and the most in all.
const SPLIT_BUDGET: f64 = 5e6;
const BUDGET: f64 = 2e8;

pub struct Guerra;

impl Survey for Guerra {
    const NAME: &str = "guerra";
    const TITLE: &str = "Guerra's interpolation";
    const PARAMETERS: &[Parameter] =
        &[profile_or(&[("profile", "blocks"), ("sizes", "6 6"), ("variances", "0 2; 2 0")]), T, H, LAW, SEED, {
            let Parameter { kind: Kind::Number(number), name, label, .. } = samples(0) else { unreachable!() };
            Number { default: None, ..number }.named(name, label, "How many samples to average. Left out, it suits n.")
        }];

    fn points(settings: &Settings, agenda: &mut Agenda) -> Result<()> {
        if matches!(settings.recipe(), Recipe::Given { .. }) {
            refuse!("couplings", "are fixed, but the interpolation averages over random ones; give a profile");
        }
        check_reach(settings.recipe()).map_err(|_| too_slow(settings.recipe().n()))?;
        let n = settings.recipe().n();
        let count = settings
            .optional("samples")
            .map_or(if n <= 12 { 4000 } else { (16_000 / n).max(20) }, |count| count as usize);
        agenda.once("theory", &["seed"]);
        agenda.add("path", &[], &[n], &|_| count);
        Ok(())
    }

    async fn measure(Batch { part, settings, samples, .. }: Batch, table: &mut Table) -> Result<()> {
        let model = settings.model(settings.recipe().shared().await?)?;
        let (n, h) = (model.n(), model.h());
        let plan = Plan::new(&if n <= FEW_SITES { Profile::sk(n)? } else { model.profile().clone() }).await.ok();
        let plan = plan.filter(|plan| plan.cost() <= BUDGET).ok_or_else(|| too_slow(n))?;
        let path = Interpolation::new(&model, &MeanTable::new(h), plan).await?;
        let is_split = n <= FEW_SITES || (n <= MOST_SITES_TO_SPLIT && n as f64 * path.plan.cost() <= SPLIT_BUDGET);
        let (eigenvalues, positive) = if is_split { path.split() } else { Default::default() };
        if part == "theory" {
            table.push(&[&[path.start, path.slope, model.profile().assumptions().row_sum], &eigenvalues[..]].concat());
            return Ok(());
        }
        for number in samples {
            let sample = path.sample(settings.seed(), number).await?;
            let per_site =
                |values: &[f64], of: &dyn Fn(f64) -> f64| values.iter().map(|&x| of(x)).sum::<f64>() / n as f64;
            let mut row = vec![
                per_site(&sample.couplings, &|w| w),
                per_site(&sample.couplings, &|w| w * w) - per_site(&path.variances.values, &|s| model.t() * s),
                per_site(&sample.noise, &|eta| eta),
                per_site(&sample.noise, &|eta| LN_2 + log_cosh(h + eta)) - path.start,
            ];
            for (u, _) in nodes() {
                let gibbs = path.at(&sample, u);
                let exact = gibbs.solve(Want::Pairs).await;
                let part = if is_split { path.remainder_of(&positive, &gibbs, &exact).await } else { f64::NAN };
                row.extend([exact.log_z / n as f64, path.remainder(&exact), part]);
            }
            table.push(&row);
        }
        Ok(())
    }

    fn draw(settings: &Settings, findings: &Findings, report: &mut Report) {
        let Some(&[start, slope, row_sum, ref eigenvalues @ ..]) = findings.once("theory").map(Table::row) else {
            return;
        };
        report.hypothesis(settings, row_sum);
        report.number("phi0", start);
        report.number("slope", slope);
        report.readout(
            format!("$φ$(0) = {}", fixed(start, 6)),
            "The free energy of independent spins in the fields h + eta_i.",
        );
        report.readout(
            format!("$D$ = {}", fixed(slope, 6)),
            "The slope of phi but for the remainder. Theorem 2's F is phi(0) + D.",
        );

        let table = findings.table("path", settings.recipe().n());
        // At each u, from the rows cut down to their three columns for it.
        let along = |of: &dyn Fn(&Table, usize) -> Estimate| -> Vec<(f64, Estimate)> {
            let at = |table, step: usize| (nodes()[step].0, of(table, CONTROLS + 3 * step));
            table
                .iter()
                .flat_map(|table| (0..NODES).map(|step| at(table, step)))
                .filter(|(_, y)| y.error.is_finite())
                .collect()
        };
        let phi =
            along(&|table, at| controlled_mean(&table.column(at), (0..CONTROLS).map(|c| table.column(c)).collect()));
        let remainder = along(&|table, at| table.mean(at + 1));
        if let (Some(table), Some(&(_, end)), Some(&(_, last))) = (table, phi.last(), remainder.last()) {
            let integral = mean(&table.map(&integral));
            report.estimate("remainder", integral);
            report.estimate("remainderAt0", remainder[0].1);
            report.estimate("remainderAt1", last);
            report.estimate("phi1", end);
            report.readout(format!("∫ rem = {}", with_error(integral)), "The remainder, integrated from u = 0 to 1.");
            report.readout(
                format!("$φ$(0) + $D$ − $φ$(1) = {}", with_error(Estimate { value: start + slope - end.value, ..end })),
                "The same gap, measured from log Z itself. For Gaussian couplings the two must agree.",
            );
        }
        let is_gaussian = settings.law() == Law::Gaussian;
        let u = || Axis::linear("$u$").including([0.0, 1.0]);
        let slopes = along(&|table, at| mean(&table.map(&|row| slope - row[at + 1])));
        let (positive, negative) = (
            along(&|table, at| table.mean(at + 2)),
            along(&|table, at| mean(&table.map(&|row| row[at + 1] - row[at + 2]))),
        );
        for (name, points) in [("positiveAt1", &positive), ("negativeAt1", &negative)] {
            points.last().into_iter().for_each(|&(_, part)| report.estimate(name, part));
        }
        report.figures = vec![
            Figure::new("The interpolation", u(), Axis::linear("$φ(u)$"))
                .with(line(
                    "$φ$(0) + $uD$, which ends at $F$",
                    Style::Line,
                    Ink::Green,
                    &|u| start + u * slope,
                    0.0,
                    1.0,
                ))
                .with(measured("measured", Style::Dots, Ink::Blue, &phi)),
            Figure::new(
                if is_gaussian { "Its slope" } else { "Its slope, were $W$ Gaussian" },
                u(),
                Axis::linear("$D$ − rem($u$)").including([0.0]),
            )
            .with(line("$D$", Style::Line, Ink::Green, &|_| slope, 0.0, 1.0))
            .with(measured("measured", Style::Dots, Ink::Blue, &slopes)),
            Figure::new("The remainder", u(), Axis::linear("rem($u$)").including([0.0]))
                .with_y_zone("", Ink::Muted, 0.0, 0.0)
                .with(measured("all of it", Style::Joined, Ink::Blue, &remainder))
                .with(measured("from eigenvalues > 0", Style::Joined, Ink::Red, &positive))
                .with(measured("from eigenvalues < 0", Style::Joined, Ink::Purple, &negative)),
        ];
        report.figures.extend((!eigenvalues.is_empty()).then(|| spectrum(eigenvalues)));
        report.note("Each sample is solved exactly; bars are one standard error.");
        if eigenvalues.is_empty() {
            report.note("Splitting the remainder needs the correlations of all pairs, so it is left out past 64 sites, or where a solve is slow.");
        }
        if !is_gaussian {
            report.note("The identity $φ′$ = $D$ − rem needs Gaussian couplings. Under this law the two gaps differ.");
        }
    }
}

fn too_slow(n: usize) -> Error {
    let remedy = "use at most 28 sites, or a band of half-width at most 12 and at most 10000 sites";
    Error::new("profile", format!("has {n} sites that take too long to solve exactly at every u; {remedy}"))
}

/// One sample's integral of the remainder.
fn integral(row: &[f64]) -> f64 {
    nodes().iter().zip(row[CONTROLS..].chunks(3)).map(|((_, weight), columns)| weight * columns[1]).sum()
}

fn spectrum(eigenvalues: &[f64]) -> Figure {
    let rounding = 1e-12 * crate::numeric::sums::largest(eigenvalues.iter().copied());
    let series = |label: &str, ink: Ink, sign: i8| {
        let rank =
            |k: usize| (0..eigenvalues.len()).filter(|&j| (eigenvalues[j], j) >= (eigenvalues[k], k)).count() as f64;
        let has_sign = |&k: &usize| i8::from(eigenvalues[k] > rounding) - i8::from(eigenvalues[k] < -rounding) == sign;
        let points =
            (0..eigenvalues.len()).filter(has_sign).map(|k| (rank(k), if sign == 0 { 0.0 } else { eigenvalues[k] }));
        Series::new(label, Style::Dots, ink, points)
    };
    Figure::new("The eigenvalues of $S$", Axis::whole("rank"), Axis::linear("eigenvalue"))
        .with(series("positive", Ink::Red, 1))
        .with(series("zero", Ink::Muted, 0))
        .with(series("negative", Ink::Purple, -1))
}
