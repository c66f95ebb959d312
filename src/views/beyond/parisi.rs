//! `parisi`: the staircase of overlaps, what its steps do to the free energy and the entropy, and exact averages of
//! small samples beside them.

use super::cooling::{Cooling, Show};
use super::{Solving, cold_model};
use crate::Result;
use crate::experiments::average::{Curve, Measured};
use crate::experiments::gap::{Estimators, Gap, Gaps};
use crate::experiments::truths::SWEEPS;
use crate::figure::text::{fixed, number};
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::model::ModelRecipe;
use crate::model::limits::LARGEST_T;
use crate::numeric::statistics::Estimate;
use crate::settings::model::SEED;
use crate::settings::{choice, parameters, whole};
use crate::tasks::{Outcomes, Tasks, Ticket};
use crate::theory::claim::Regime;
use crate::theory::parisi::{Goal, MOST_STEPS, Parisi, Stairs, check_recipe};
use crate::views::averages::{SAMPLES, measured, to_sure_digits};
use crate::views::claims::{claimed, uncoupled};
use crate::views::view::View;
use crate::views::{Report, Tone};

/// Multiples of 5, so that the ready-made blocks keep their proportions.
const SIZES: [usize; 4] = [5, 10, 15, 20];
const BLOCK_INKS: [Ink; 5] = [Ink::Blue, Ink::Orange, Ink::Green, Ink::Red, Ink::Text];

parameters! {
    pub struct Settings {
        /// How many steps of replica symmetry breaking the staircase has.
        steps: usize = whole(0, MOST_STEPS).or(2.0).slider(0.0, 8.0, 1.0).main().label("steps $k$"),
        model: ModelRecipe = cold_model("profile=sk&n=1000000", 16.0, 0.0, LARGEST_T),
        /// What the second figure draws against the temperature.
        show: Show = choice().label("show"),
        seed: u32 = SEED,
        samples: usize = SAMPLES.or(300.0),
    }
}

pub struct ParisiView {
    model: ModelRecipe,
    steps: usize,
    show: Show,
    rung: Ticket<Parisi>,
    limit: Ticket<Parisi>,
    cooling: Cooling,
    /// Those of [`SIZES`] that can hold the profile.
    sizes: Vec<usize>,
    small: Curve<Gaps>,
}

impl View for ParisiView {
    const NAME: &str = "parisi";
    const TITLE: &str = "Parisi's formula";

    type Settings = Settings;

    fn plan(Settings { steps, model, show, seed, samples }: Settings, tasks: &mut Tasks) -> Result<Self> {
        check_recipe(&model)?;
        let rung = tasks.add(Solving { model: model.clone(), goal: Goal::Steps(steps) });
        let limit = tasks.add(Solving { model: model.clone(), goal: Goal::Limit });
        let cooling = Cooling::plan(tasks, &model);
        let sizes: Vec<usize> = SIZES.into_iter().filter(|&n| model.profile.resized(n).is_some()).collect();
        let small = Curve::plan(tasks, &sizes, seed, &|n| {
            let profile = model.profile.resized(n).expect("a size that holds the profile");
            let model = ModelRecipe { profile, ..model.clone() };
            // The smaller samples vary more, and cost less.
            (Gap { model, estimators: Estimators::Direct, sweeps: SWEEPS }, samples * if n < 20 { 4 } else { 1 })
        });
        Ok(Self { model, steps, show, rung, limit, cooling, sizes, small })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let rung = outcomes.get(&self.rung);
        let limit = outcomes.get(&self.limit);
        if let (Some(rung), Some(limit)) = (&rung, &limit) {
            self.describe(rung, limit, report);
        }
        let [free_energy, entropy] = self.cooling.figures(outcomes, self.show, report);
        let averages = self.small.points(outcomes).estimates(&Gaps::free_energy);
        report.estimates("logZPerSite", &averages);
        let sizes = self.sizes_figure(&averages, limit.as_ref());
        report.figures = vec![staircase(rung.as_ref(), limit.as_ref()), free_energy, entropy, sizes];
        report.is_pending = limit.is_none();
        report.blank_if(uncoupled(self.model.t));
    }
}

fn steps_in_words(steps: usize) -> String {
    match steps {
        0 => "no step".into(),
        1 => "1 step".into(),
        _ => format!("{steps} steps"),
    }
}

impl ParisiView {
    fn describe(&self, rung: &Parisi, limit: &Parisi, report: &mut Report) {
        let found = rung.ladder.len() - 1;
        report.estimate("freeEnergy", Estimate { value: limit.reading.free_energy, error: limit.error });
        report.number("entropy", limit.reading.entropy);
        report.number("steps", found as f64);
        for (k, reading) in rung.ladder.iter().enumerate() {
            report.number(&format!("ladder{k}"), reading.free_energy);
            report.number(&format!("entropy{k}"), reading.entropy);
        }
        report.readout(
            format!("limit: $F$ = {}", to_sure_digits(limit.reading.free_energy, limit.error)),
            "Parisi's formula with infinitely many steps. Its last digit may be off by one.",
        );
        report.standing(limit.standing);
        let excess = (rung.reading.free_energy - limit.reading.free_energy).max(0.0);
        if limit.claim.regime == Regime::Unstable {
            let above = if excess > limit.error + rung.error { number(excess, 2) } else { "too little to tell".into() };
            report.readout(
                format!("{}: above it by {above}", steps_in_words(found)),
                "How far the formula with this many steps lies above the limit. With no step it is Theorem 2's.",
            );
        }
        let entropy = rung.reading.entropy;
        report.verdict(
            if entropy < 0.0 { Tone::Bad } else { Tone::Plain },
            format!("entropy with {}: {}", steps_in_words(found), fixed(entropy, 4)),
            "The logarithm of the number of states that matter, per site. A negative value shows that the formula is wrong.",
        );
        report.regime(&limit.claim);
        if limit.claim.regime != Regime::Unstable {
            report.note("Below the stability threshold no step lowers the formula: all pairs of replicas have one overlap, and the value is Theorem 2's. Raise $t$.");
        } else if found < self.steps {
            report.note(
                "So near the threshold, a further step would change $F$ by less than rounding, so none is drawn.",
            );
        }
        if self.model.t > 0.0 {
            let field = number(self.model.h / self.model.t.sqrt(), 3);
            report.note(format!("Along the curves against $T$, the field $H$ = $hT$ stays at {field}. The entropy is then the slope of $TF$."));
        }
    }

    fn sizes_figure(&self, averages: &Measured, limit: Option<&Parisi>) -> Figure {
        // For SK below its transition, F_n is found to be nearly a straight line in this.
        let place = |n: f64| libm::pow(n, -2.0 / 3.0);
        let sizes: Vec<String> = self.sizes.iter().rev().map(usize::to_string).collect();
        let x = Axis::linear(format!("$n^{{−2/3}}$, for $n$ = {}", sizes.join(", "))).from(0.0).to(0.36);
        let figure = Figure::new("Small samples, solved exactly", x, Axis::linear("free energy $F_n$"));
        if self.sizes.is_empty() {
            return figure.or_say("This profile has no version on 20 sites or fewer.");
        }
        let Some(limit) = limit else { return figure };
        let level =
            |label: &str, style: Style, ink: Ink, value: f64| Series::at(label, style, ink, &[0.0, 0.36], &|_| value);
        let points: Measured = averages.iter().map(|&(n, average)| (place(n), average)).collect();
        figure
            .with(level("limit", claimed(limit.standing.is_proved()), Ink::Purple, limit.reading.free_energy))
            .with(level("no step", Style::Dotted, Ink::Blue, limit.ladder[0].free_energy))
            .with(measured("average over samples", Style::Joined, Ink::Red, &points))
    }
}

fn staircase(rung: Option<&Parisi>, limit: Option<&Parisi>) -> Figure {
    let x = Axis::linear("share $x$ of the pairs of replicas").from(0.0).to(1.0);
    let mut figure = Figure::new("The staircase of overlaps", x, Axis::linear("overlap $Q$").from(0.0).to(1.0));
    let Some(rung) = rung else { return figure };
    let pale = |stairs: &Stairs, ink: Ink| Series::new("limit", Style::Backdrop, ink, stairs.smoothed()).faded(0.3);
    let label = steps_in_words(rung.ladder.len() - 1);
    if rung.blocks.is_empty() {
        figure.series.extend(limit.map(|limit| pale(limit.last_stairs(), Ink::Purple)));
        return figure.with(Series::new(label, Style::Line, Ink::Blue, rung.last_stairs().corners()));
    }
    figure.title = format!("The staircases: {label}, and the limit (pale)");
    for (block, stairs) in rung.blocks.iter().enumerate() {
        let ink = BLOCK_INKS[block % BLOCK_INKS.len()];
        let style = if block < BLOCK_INKS.len() { Style::Line } else { Style::Thin };
        figure.series.extend(limit.map(|limit| pale(&limit.blocks[block], ink).listed(false)));
        figure.series.push(Series::new(format!("block {}", block + 1), style, ink, stairs.corners()));
    }
    figure
}
