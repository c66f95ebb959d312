//! `amp-error`: the error that Theorem 5 says vanishes, against the number of neighbours K. It is a preset sweep.

use crate::calls::sweep::measures::Measure;
use crate::calls::sweep::{Design, Sweep};
use crate::experiments::truths::SWEEPS;
use crate::figure::{Axis, Figure, Ink, Style};
use crate::record::Word;
use crate::settings::model::{Conditions, SEED};
use crate::settings::parameters;
use crate::tasks::{Outcomes, Tasks};
use crate::views::Report;
use crate::views::averages::{SAMPLES, line, with_error};
use crate::views::claims::{Verdict, trivial, unless};
use crate::views::family::{ChosenFamily, Members};
use crate::views::findings::trusted;
use crate::views::methods::{BAND_LENGTH, ERROR_AXIS, ITERATIONS, RIVALS, ink};
use crate::views::view::View;
use crate::{Method, Result};

const NEIGHBOURS: [usize; 6] = [4, 8, 12, 16, 24, WIDEST];
const WIDEST: usize = 32;
/// In the order of the methods.
const MEASURES: [&str; 4] = ["ampError", "naiveError", "tapError", "bpError"];

parameters! {
    pub struct Settings {
        conditions: Conditions = Conditions::read,
        family: ChosenFamily = ChosenFamily::read,
        seed: u32 = SEED,
        n: usize = BAND_LENGTH,
        iterations: usize = ITERATIONS.main(),
        samples: usize = SAMPLES.or(100.0),
    }
}

pub struct AmpError {
    excuse: Option<&'static str>,
    family: ChosenFamily,
    members: Members,
    verdict: Verdict,
    sweep: Sweep,
}

impl View for AmpError {
    const NAME: &str = "amp-error";
    const TITLE: &str = "AMP's error against K";

    type Settings = Settings;

    fn plan(
        Settings { conditions, family, seed, n, iterations, samples }: Settings,
        tasks: &mut Tasks,
    ) -> Result<Self> {
        let excuse = trivial(conditions.t, conditions.h);
        let members = family.members(&NEIGHBOURS, n);
        // The widest profile costs most and varies least, so it takes half the samples.
        let point = |&k: &usize| members.point(k, conditions, iterations, samples / if k == WIDEST { 2 } else { 1 });
        let curves = vec![unless(excuse, &members.neighbours).iter().map(point).collect()];
        let measures = MEASURES.map(Measure::named).to_vec();
        let verdict = Verdict::plan(tasks, conditions.on(members.at(members.largest())));
        let sweep = Sweep::plan(Design { curves, measures, seed, sweeps: SWEEPS }, tasks)?;
        Ok(Self { excuse, family, members, verdict, sweep })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        self.verdict.show_at(self.members.largest(), outcomes, report);
        let x = Axis::sizes("neighbours $K$", &self.members.neighbours);
        let mut figure = Figure::new("Error against $K$", x, Axis::log(ERROR_AXIS));
        for (measure, &method) in Method::ALL.iter().enumerate() {
            let errors = self.sweep.findings(0, measure, outcomes);
            let style = if method == Method::Amp { Style::Dots } else { Style::Joined };
            report.findings(method.name(), &errors);
            figure.add_findings(method.label(), style, ink(method), &errors);
        }
        let amp = self.sweep.findings(0, 0, outcomes);
        report.basis(&amp);
        let amp = trusted(&amp);
        if let Some(&(widest, floor)) = amp.last() {
            let scaled = floor.times(widest);
            report.estimate("scaledFloor", scaled);
            report.readout(
                format!("$K$ × error = {} at $K$ = {widest}", with_error(scaled)),
                "AMP's error times K, which levels off if the error falls like 1/K.",
            );
            report.slope("slope", "AMP's slope", &amp);
            let guide = |k: f64| scaled.value / k;
            figure.series.push(line("1/$K$ (a guide)", Style::Dashed, Ink::Blue, &guide, 4.0, widest));
        }
        report.note(format!(
            "{} against their true magnetisations; bars are one standard error. The theorem gives no rate, so the 1/$K$ line is only a guide.",
            self.family.in_words()
        ));
        report.note(RIVALS);
        report.offer_explore(self.members.explored(), &MEASURES.join(" "));
        report.figures.push(figure);
        report.blank_if(self.excuse);
    }
}
