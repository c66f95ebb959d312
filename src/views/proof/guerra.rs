//! `guerra`: the interpolation phi(u) from independent spins to the model, with its slope and remainder.

use crate::Law;
use crate::error::{Result, refuse};
use crate::experiments::average::{Average, Measured, column, mean_of};
use crate::experiments::interpolation::nodes;
use crate::experiments::path::{Line, Path, PathTheory, Station, Walk, too_slow};
use crate::figure::text::fixed;
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::model::ModelRecipe;
use crate::numeric::statistics::{Estimate, controlled_mean};
use crate::numeric::sums::largest;
use crate::settings::model::{SEED, with_profile};
use crate::settings::parameters;
use crate::tasks::{Outcomes, Tasks, Ticket};
use crate::truth::exact::check_reach;
use crate::views::Report;
use crate::views::averages::{SAMPLES, line, measured, with_error};
use crate::views::claims::Verdict;
use crate::views::view::View;

const NOT_SPLIT: &str = "Splitting the remainder needs the correlations of all pairs, so it is left out past 64 sites, or where a solve is slow.";

parameters! {
    pub struct Settings {
        model: ModelRecipe = with_profile("profile=blocks&sizes=6+6&variances=0+2;2+0"),
        seed: u32 = SEED,
        /// How many samples to average. The default suits n.
        samples: usize = SAMPLES.or(if model.n() <= 12 { 4000 } else { (16_000 / model.n()).max(20) } as f64),
    }
}

pub struct Guerra {
    is_gaussian: bool,
    verdict: Verdict,
    theory: Ticket<Line>,
    walks: Average<Walk>,
}

impl View for Guerra {
    const NAME: &str = "guerra";
    const TITLE: &str = "Guerra's interpolation";

    type Settings = Settings;

    fn plan(Settings { model, seed, samples }: Settings, tasks: &mut Tasks) -> Result<Self> {
        if model.profile.is_given() {
            refuse!("couplings", "are fixed, but the interpolation averages over random ones; give a profile");
        }
        check_reach(&model.profile).map_err(|_| too_slow(model.n()))?;
        Ok(Self {
            is_gaussian: model.law == Law::Gaussian,
            theory: tasks.add(PathTheory(model.clone())),
            verdict: Verdict::plan(tasks, model.clone()),
            walks: Average::plan(tasks, Path(model), seed, samples),
        })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let u = || Axis::linear("interpolation $u$").including([0.0, 1.0]);
        let slope_title = if self.is_gaussian { "Its slope" } else { "Its slope, were $W$ Gaussian" };
        let interpolation = Figure::new("The interpolation", u(), Axis::linear("free energy $φ(u)$"));
        let slopes = Figure::new(slope_title, u(), Axis::linear("$D$ − rem($u$)").including([0.0]));
        let remainders = Figure::new("The remainder", u(), Axis::linear("rem($u$)").including([0.0]));
        let Some(Line { start, slope, eigenvalues }) = outcomes.get(&self.theory) else {
            return report.figures.extend([interpolation, slopes, remainders, spectrum(&[])]);
        };
        self.verdict.show(outcomes, report);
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

        let walks = self.walks.rows(outcomes).unwrap_or_default();
        let along = |at_node: &dyn Fn(usize) -> Estimate| -> Measured {
            let estimates =
                nodes().into_iter().enumerate().filter(|_| !walks.is_empty()).map(|(k, node)| (node.u, at_node(k)));
            estimates.filter(|(_, y)| y.error.is_finite()).collect()
        };
        let means = |of: &dyn Fn(&Station) -> f64| along(&|k| mean_of(&walks, &|walk| of(&walk.stations[k])));
        let controls = || (0..4).map(|control| column(&walks, &|walk| walk.controls[control])).collect();
        let phi = along(&|k| controlled_mean(&column(&walks, &|walk| walk.stations[k].phi), controls()));
        let remainder = means(&|station| station.remainder);
        let positive = means(&|station| station.positive);
        let negative = means(&|station| station.remainder - station.positive);
        for (name, point) in [
            ("remainderAt0", remainder.first()),
            ("remainderAt1", remainder.last()),
            ("positiveAt1", positive.last()),
            ("negativeAt1", negative.last()),
            ("phi1", phi.last()),
        ] {
            point.into_iter().for_each(|&(_, estimate)| report.estimate(name, estimate));
        }
        if let Some(&(_, end)) = phi.last() {
            let integral = mean_of(&walks, &Walk::integral);
            report.estimate("remainder", integral);
            report.readout(format!("∫ rem = {}", with_error(integral)), "The remainder, integrated from u = 0 to 1.");
            report.readout(
                format!("$φ$(0) + $D$ − $φ$(1) = {}", with_error(Estimate { value: start + slope - end.value, ..end })),
                "The same gap, measured from log Z itself. For Gaussian couplings the two must agree.",
            );
        }

        report.figures = vec![
            interpolation
                .with(line(
                    "$φ$(0) + $uD$, which ends at $F$",
                    Style::Line,
                    Ink::Green,
                    &|u| start + u * slope,
                    0.0,
                    1.0,
                ))
                .with(measured("measured", Style::Dots, Ink::Blue, &phi)),
            slopes.with(line("the constant $D$", Style::Line, Ink::Green, &|_| slope, 0.0, 1.0)).with(measured(
                "measured",
                Style::Dots,
                Ink::Blue,
                &means(&|station| slope - station.remainder),
            )),
            remainders
                .with_y_zone("", Ink::Muted, 0.0, 0.0)
                .with(measured("all of it", Style::Joined, Ink::Blue, &remainder))
                .with(measured("from eigenvalues > 0", Style::Joined, Ink::Red, &positive))
                .with(measured("from eigenvalues < 0", Style::Joined, Ink::Purple, &negative)),
            spectrum(&eigenvalues).or_say(NOT_SPLIT),
        ];
        report.note("Each sample is solved exactly; bars are one standard error.");
        if eigenvalues.is_empty() {
            report.note(NOT_SPLIT);
        }
        if !self.is_gaussian {
            report.note("The identity $φ′$ = $D$ − rem needs Gaussian couplings. Under this law the two gaps differ.");
        }
    }
}

fn spectrum(eigenvalues: &[f64]) -> Figure {
    let rounding = 1e-12 * largest(eigenvalues.iter().copied());
    let rank = |k: usize| (0..eigenvalues.len()).filter(|&j| (eigenvalues[j], j) >= (eigenvalues[k], k)).count() as f64;
    let cleaned = |k: usize| if eigenvalues[k].abs() > rounding { eigenvalues[k] } else { 0.0 };
    let series = |label: &str, ink: Ink, is_wanted: fn(f64) -> bool| {
        let points = (0..eigenvalues.len()).map(|k| (rank(k), cleaned(k)));
        Series::new(label, Style::Dots, ink, points.filter(|&(_, value)| is_wanted(value)))
    };
    Figure::new("The eigenvalues of $S$", Axis::whole("rank"), Axis::linear("eigenvalue"))
        .with(series("positive", Ink::Red, |value| value > 0.0))
        .with(series("zero", Ink::Muted, |value| value == 0.0))
        .with(series("negative", Ink::Purple, |value| value < 0.0))
}
