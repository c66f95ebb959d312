//! `sandwich`: the lecture's four steps from a concentrated free energy to a concentrated observable.

use crate::Result;
use crate::experiments::average::{Curve, FEWEST, Points, column};
use crate::experiments::perturbed::{Perturbed, PerturbedLimit, PerturbedSamples};
use crate::figure::text::fixed;
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::model::ModelRecipe;
use crate::model::profile::Recipe;
use crate::numeric::Tangent;
use crate::numeric::statistics::spread;
use crate::record::words;
use crate::settings::model::{H, SEED, T};
use crate::settings::{choice, parameters, real};
use crate::tasks::{Outcomes, Tasks, Ticket};
use crate::theory::claim::Regime;
use crate::views::averages::{SAMPLES, measured, with_error};
use crate::views::claims::{Verdict, claimed};
use crate::views::view::View;
use crate::views::{Report, Tone};

/// Curves have this many points for each step delta, and reach three steps to either side of the centre.
const PER_STEP: usize = 4;
const CENTRE: usize = 3 * PER_STEP;

words! {
    pub enum Example {
        Spherical = "spherical" as "spiked sphere",
        Sk = "sk" as "SK",
        Kink = "kink" as "with a kink",
    }
}

parameters! {
    pub struct Settings {
        /// The spiked spherical model; SK, perturbed by its field; or Curie-Weiss in random fields.
        model: Example = choice().main().label("model"),
        /// One over the temperature.
        beta: f64 = real(0.05, 4.0).or(if model == Example::Kink { 2.0 } else { 1.0 }).slider(0.05, 4.0, 0.05)
            .used_if(model != Example::Sk).label("coldness $β$"),
        /// What the observable is multiplied by in the energy.
        lambda: f64 = real(-10.0, 10.0).or(if model == Example::Kink { 0.0 } else { -2.0 }).slider(-4.0, 1.0, 0.02)
            .used_if(model != Example::Sk).main().label("perturbation $λ$"),
        t: f64 = T.used_if(model == Example::Sk).main_if(false),
        h: f64 = H.used_if(model == Example::Sk),
        /// How far each chord reaches.
        delta: f64 = real(1e-4, 1.0).or(0.2).log_slider(0.01, 1.0).main().label("step $δ$"),
        seed: u32 = SEED,
        samples: usize = SAMPLES.or(100.0),
    }
}

/// The free energy at the centre, and three slopes there that concavity puts in rising order.
#[derive(Clone, Copy)]
struct Slopes {
    energy: f64,
    right_chord: f64,
    observable: f64,
    left_chord: f64,
}

/// What lies a step before the middle of a curve, at it, and a step after, where a step is `stride` points.
fn around_middle<Item: Copy>(curve: &[Item], stride: usize) -> [Item; 3] {
    let middle = curve.len() / 2;
    [curve[middle - stride], curve[middle], curve[middle + stride]]
}

pub struct Sandwich {
    example: Example,
    delta: f64,
    /// The values of the perturbation along the curves, and the numbers of spins.
    places: Vec<f64>,
    sizes: [usize; 4],
    /// For SK, whose limit is known only in some regimes.
    verdict: Option<Verdict>,
    limit: Ticket<Vec<Tangent>>,
    /// Many samples at three places, and a few along the whole curve.
    chords: Curve<Vec<Tangent>>,
    curves: Curve<Vec<Tangent>>,
}

impl View for Sandwich {
    const NAME: &str = "sandwich";
    const TITLE: &str = "Chords trap the derivative";

    type Settings = Settings;

    fn plan(
        Settings { model: example, beta, lambda, t, h, delta, seed, samples }: Settings,
        tasks: &mut Tasks,
    ) -> Result<Self> {
        let (model, centre) = match example {
            Example::Spherical => (Perturbed::Spherical { beta }, lambda),
            Example::Sk => (Perturbed::Sk { t }, h),
            Example::Kink => (Perturbed::Kink { beta }, lambda),
        };
        let sizes @ [fewest, .., most] = if example == Example::Sk { [5, 8, 13, 20] } else { [16, 64, 256, 1024] };
        let places: Vec<f64> =
            (0..=2 * CENTRE).map(|k| centre + (k as f64 - CENTRE as f64) / PER_STEP as f64 * delta).collect();
        let at = |n: usize, places: &[f64]| PerturbedSamples { model, n, sizes: places.into() };
        // The limit is drawn at every place, and the weakest field is the least stable.
        let weakest = places.iter().map(|place| place.abs()).fold(h.abs(), f64::min);
        Ok(Self {
            example,
            delta,
            sizes,
            verdict: (example == Example::Sk)
                .then(|| Verdict::plan(tasks, ModelRecipe::plain(Recipe::Sk { n: 1_000_000 }, t, weakest))),
            limit: tasks.add(PerturbedLimit { model, sizes: places.clone() }),
            chords: Curve::plan(tasks, &sizes, seed, &|n| (at(n, &around_middle(&places, PER_STEP)), samples)),
            curves: Curve::plan(tasks, &[fewest, most], seed, &|n| (at(n, &places), FEWEST)),
            places,
        })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let is_proven = self.verdict.as_ref().is_none_or(|verdict| verdict.show(outcomes, report));
        let claim = self.verdict.as_ref().and_then(|verdict| verdict.claim(outcomes));
        let is_unstable = claim.is_some_and(|claim| claim.regime == Regime::Unstable);
        let limit_style = if is_unstable { Style::Dotted } else { claimed(is_proven) };
        let limit = outcomes.get(&self.limit);
        let curves = self.curves.points(outcomes);
        let by_sample =
            |(n, rows): (usize, Vec<Vec<Tangent>>)| (n, rows.iter().map(|row| self.slopes(row, 1)).collect());
        let slopes = Points(self.chords.points(outcomes).0.into_iter().map(by_sample).collect());
        let limit_slopes = limit.as_ref().map(|limit| self.slopes(limit, PER_STEP));

        let mut energies = self.energies(&curves);
        if let (Some(limit), Some(Slopes { energy, observable, .. })) = (&limit, limit_slopes) {
            let label = if is_unstable { "formula, not the limit" } else { "limit $u$" };
            energies.series.push(self.curve(label, limit_style, Ink::Green, limit));
            report.number("limit", energy);
            if observable.is_nan() {
                report.verdict(
                    Tone::Bad,
                    "$u$ has a kink here",
                    "Step 2 fails, so nothing makes the observable concentrate.",
                );
            } else if !is_unstable {
                report.readout(
                    format!("$u′$ = {}", fixed(observable, 4)),
                    "The slope of the limit, which the observable tends to.",
                );
            }
        }
        report.figures = vec![
            energies,
            self.one_sample(curves.at(self.sizes[0]).map(|rows| rows[0].as_slice())),
            self.mean_slopes(&slopes, limit_slopes, limit_style, report),
            self.spreads(&slopes, report),
        ];
        self.count_trapped(&slopes, report);
        report.note(match self.example {
            Example::Spherical => "Spins lie on a sphere of radius √$n$, with the energy ⟨$σ$, $Wσ$⟩ + $λσ_1^2$ for a Gaussian matrix $W$. The observable is the mean of $σ_1^2$/$n$.",
            Example::Sk => "The Lab's SK model, with $U_n$ = −(log $Z$)/$n$, so the observable is minus the mean spin. The curve $u$ is Corollary 3's formula, which is proved to be the limit for $t$ < log 2.",
            Example::Kink => "Spins ±1 with the energy −(Σ$σ_i$)$^2$/2$n$ + Σ($λ − h_i$)$σ_i$, for Gaussian fields $h_i$ of standard deviation 0.3. The observable is the mean spin.",
        });
        report.note("Every sample is solved exactly. Bars are one standard error, and the pale lines of step 4 are the slopes of $u$.");
        if is_unstable {
            report.note("At some of the fields drawn, the formula is past its stability threshold, and there it is not the limit.");
        }
    }
}

impl Sandwich {
    fn slopes(&self, curve: &[Tangent], stride: usize) -> Slopes {
        let [before, centre, after] = around_middle(curve, stride);
        Slopes {
            energy: centre.value,
            right_chord: (after.value - centre.value) / self.delta,
            observable: centre.slope,
            left_chord: (centre.value - before.value) / self.delta,
        }
    }

    fn perturbation_axis(&self) -> Axis {
        Axis::linear(if self.example == Example::Sk { "field $h$" } else { "perturbation $λ$" })
    }

    fn sizes_axis(&self) -> Axis {
        Axis::sizes("spins $n$", &self.sizes)
    }

    fn curve(&self, label: &str, style: Style, ink: Ink, curve: &[Tangent]) -> Series {
        Series::new(label, style, ink, self.places.iter().zip(curve).map(|(&place, point)| (place, point.value)))
    }

    fn energies(&self, curves: &Points<Vec<Tangent>>) -> Figure {
        let mut figure = Figure::new(
            "Steps 1 and 2: $U_n$ nears a limit",
            self.perturbation_axis(),
            Axis::linear("free energy $U_n$"),
        );
        for (n, samples) in &curves.0 {
            let ink = if *n == self.sizes[0] { Ink::Orange } else { Ink::Blue };
            for (number, sample) in (1..).zip(samples) {
                let label =
                    if number == 1 { format!("samples at $n$ = {n}") } else { format!("sample {number} at $n$ = {n}") };
                figure.series.push(self.curve(&label, Style::Thin, ink, sample).faded(0.7).listed(number == 1));
            }
        }
        figure
    }

    fn one_sample(&self, sample: Option<&[Tangent]>) -> Figure {
        let title = format!("Step 3: one sample at $n$ = {}", self.sizes[0]);
        let figure = Figure::new(title, self.perturbation_axis(), Axis::linear("$U_n$ less its tangent"));
        let Some(sample) = sample else { return figure };
        let Slopes { energy, right_chord, observable, left_chord } = self.slopes(sample, PER_STEP);
        let centre = self.places[CENTRE];
        let less_tangent =
            |(&place, point): (&f64, &Tangent)| (place, point.value - energy - observable * (place - centre));
        let bent: Vec<(f64, f64)> = self.places.iter().zip(sample).map(less_tangent).collect();
        let ends = [self.places[0], self.places[2 * CENTRE]];
        let straight = |label: &str, ink, slope: f64| {
            Series::at(label, Style::Thin, ink, &ends, &|place| (slope - observable) * (place - centre))
        };
        figure
            .with(Series::new("$U_n$", Style::Line, Ink::Orange, bent.iter().copied()))
            .with(straight("tangent", Ink::Blue, observable))
            .with(straight("right chord", Ink::Red, right_chord))
            .with(straight("left chord", Ink::Purple, left_chord))
            .with(
                Series::new("ends of the chords", Style::Dots, Ink::Text, around_middle(&bent, PER_STEP)).listed(false),
            )
    }

    fn mean_slopes(
        &self,
        slopes: &Points<Slopes>,
        limit: Option<Slopes>,
        limit_style: Style,
        report: &mut Report,
    ) -> Figure {
        let mut figure =
            Figure::new("Step 4: the slopes and their limits", self.sizes_axis(), Axis::linear("mean slope"));
        let mut add = |name: &str, label: &str, ink: Ink, of: fn(&Slopes) -> f64| {
            let means = slopes.means(&of);
            let limit = limit.as_ref().map_or(f64::NAN, of);
            report.estimates(name, &means);
            report.number(&format!("{name}Limit"), limit);
            let ends = [self.sizes[0] as f64, self.sizes[3] as f64];
            figure.series.push(
                Series::at(&format!("the {label} of $u$"), limit_style, ink, &ends, &|_| limit)
                    .faded(0.4)
                    .listed(false),
            );
            figure.series.push(measured(label, Style::Dots, ink, &means));
        };
        add("rightChord", "right chord", Ink::Red, |slopes| slopes.right_chord);
        add("observable", "observable", Ink::Blue, |slopes| slopes.observable);
        add("leftChord", "left chord", Ink::Purple, |slopes| slopes.left_chord);
        figure
    }

    fn spreads(&self, slopes: &Points<Slopes>, report: &mut Report) -> Figure {
        let mut figure = Figure::new("Spread over samples", self.sizes_axis(), Axis::log("standard deviation"));
        let mut add = |name: &str, label: &str, ink: Ink, of: fn(&Slopes) -> f64| {
            let mut spreads = slopes.estimates(&|rows| spread(&column(rows, &of)));
            report.estimates(name, &spreads);
            spreads.retain(|(_, y)| y.value > 1e-13);
            figure.series.push(measured(label, Style::Joined, ink, &spreads));
        };
        add("energySpread", "free energy $U_n$", Ink::Orange, |slopes| slopes.energy);
        add("observableSpread", "observable", Ink::Blue, |slopes| slopes.observable);
        if slopes.0.is_empty() { figure } else { figure.or_say("Every sample is the same here.") }
    }

    fn count_trapped(&self, slopes: &Points<Slopes>, report: &mut Report) {
        let rounding = 1e-12 / self.delta;
        let all = || slopes.0.iter().flat_map(|(_, rows)| rows);
        let is_trapped =
            |row: &&Slopes| row.right_chord <= row.observable + rounding && row.observable <= row.left_chord + rounding;
        let trapped = all().filter(is_trapped).count();
        let total = all().count();
        report.number("trapped", trapped as f64);
        report.number("samples", total as f64);
        if let Some(&(n, observable)) = slopes.means(&|row| row.observable).last() {
            report.readout(
                format!("mean observable {} at $n$ = {n}", with_error(observable)),
                "Its mean over samples, with one standard error.",
            );
            report.readout(
                format!("between the chords in {trapped} of {total} samples"),
                "Concavity puts it there in every sample.",
            );
        }
    }
}
