//! `planted`: a hidden pattern of signs in a noisy matrix, and how much of it can be recovered.

use super::planted_run::{Frame, STRONGEST, TheoryCurve, Uncover, Uncovered, picture_side};
use crate::Result;
use crate::algorithms::settling::Status;
use crate::experiments::average::Curve;
use crate::experiments::recovery::{Recovered, Recovery};
use crate::figure::raster::{Panel, Raster};
use crate::figure::text::fixed;
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::model::profile::Recipe;
use crate::model::signal::Signal;
use crate::model::{Disorder, ModelRecipe};
use crate::record::Word;
use crate::settings::model::{HINT, LAW, SEED, T};
use crate::settings::{Attributes, Form, frame, parameters, profiles, whole};
use crate::tasks::{Outcomes, Tasks, Ticket};
use crate::views::averages::{SAMPLES, measured};
use crate::views::view::View;
use crate::views::{Report, Tone, Value};

/// Strengths of the signal at which recovery is measured, in tenths.
const TENTHS: [usize; 7] = [5, 10, 15, 20, 30, 40, 50];
const PICTURE: &str = "The pattern comes out";
const MATRIX: &str = "A corner of the matrix";

fn profile(form: &mut Form) -> Recipe {
    profiles::read(form, Some("profile=sk&n=900"))
}

parameters! {
    pub struct Settings {
        profile: Recipe = profile,
        /// The strength of the signal. The couplings have this as their mean and as their variance, each times s_ij.
        t: f64 = T.or(3.0).slider(0.0, 8.0, 0.05).label("signal $t$"),
        hint: f64 = HINT.or(0.01),
        law: crate::Law = LAW,
        seed: u32 = SEED,
        /// How many steps AMP takes.
        iterations: usize = whole(1, 200).or(24.0).slider(1.0, 100.0, 1.0).label("iterations"),
        /// The step of AMP that is shown. Left out, it is the last.
        step: Option<usize> = frame(iterations).main().label("step"),
        samples: usize = SAMPLES.or(6.0).log_slider(6.0, 200.0),
    }
}

pub struct Planted {
    n: usize,
    t: f64,
    hint: f64,
    step: usize,
    run: Ticket<Uncovered>,
    theory: Ticket<Vec<(f64, f64)>>,
    measured: Curve<Recovered>,
}

impl View for Planted {
    const NAME: &str = "planted";
    const TITLE: &str = "A hidden pattern";

    type Settings = Settings;

    fn plan(
        Settings { profile, t, hint, law, seed, iterations, step, samples }: Settings,
        tasks: &mut Tasks,
    ) -> Result<Self> {
        profile.check_storable()?;
        if profile.is_given() {
            crate::error::refuse!("couplings", "are fixed, and a pattern is hidden in random ones; give a profile");
        }
        let at = |t: f64| ModelRecipe {
            law,
            signal: Signal { mean: t, planted: true, hint },
            ..ModelRecipe::plain(profile.clone(), t, 0.0)
        };
        let recovery =
            |tenths: usize| (Recovery { model: at(0.0), strength: tenths as f64 / 10.0, iterations }, samples);
        Ok(Self {
            n: profile.n(),
            t,
            hint,
            step: step.unwrap_or(iterations).min(iterations),
            run: tasks.add(Uncover { model: at(t), disorder: Disorder::new(seed, 0), iterations }),
            theory: tasks.add(TheoryCurve(at(0.0))),
            measured: Curve::plan(tasks, &TENTHS, seed, &recovery),
        })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let run = outcomes.get(&self.run);
        let against_strength = self.against_strength(outcomes, run.as_ref().map(|run| self.t * run.top), report);
        let x = Axis::whole("site").from(0.0).including([self.n as f64 - 1.0]);
        let by_site =
            Figure::new("Where it is recovered", x, Axis::linear("mean of sign × estimate").including([0.0, 1.0]));
        let Some(run) = run else {
            let frame = |title: &str| Figure::new(title, Axis::linear(""), Axis::linear(""));
            report.is_pending = true;
            return report.figures.extend([frame(PICTURE), frame(MATRIX), against_strength, by_site]);
        };
        let now = &run.frames[self.step - 1];
        let stretches = |frame: &Frame| {
            run.expected.iter().map(|stretch| stretch.0).zip(frame.by_stretch.clone()).collect::<Vec<_>>()
        };
        let mut by_site =
            by_site.with(Series::new("theory, in the end", Style::Dashed, Ink::Orange, run.expected.clone()));
        for (k, earlier) in run.frames[..self.step - 1].iter().enumerate().take(12) {
            let label = if k == 0 { "first steps".into() } else { format!("step {}", k + 1) };
            by_site
                .series
                .push(Series::new(label, Style::Thin, Ink::Muted, stretches(earlier)).faded(0.4).listed(k == 0));
        }
        let by_site =
            by_site.with(Series::new(format!("step {}", self.step), Style::Joined, Ink::Blue, stretches(now)));
        report.figures = vec![self.picture(now), matrix(&run), against_strength, by_site];
        self.describe(report, &run, now);
    }

    fn shown_run(&self) -> Attributes {
        let mut attributes = Attributes::of_numbers([("h", 0.0), ("mean", self.t), ("iterations", self.step as f64)]);
        attributes.set("planted", "true");
        attributes
    }
}

/// A face, as +1 on -1, at a place in the unit square.
fn face(x: f64, y: f64) -> f32 {
    let from = |across: f64, down: f64| libm::hypot(x - across, y - down);
    let is_eye = from(0.33, 0.37).min(from(0.67, 0.37)) < 0.09;
    let is_mouth = y > 0.58 && (0.19..0.31).contains(&from(0.5, 0.5));
    if from(0.5, 0.5) < 0.47 && !is_eye && !is_mouth { -1.0 } else { 1.0 }
}

fn matrix(Uncovered { corner, corner_signs: signs, .. }: &Uncovered) -> Figure {
    // Sorted by sign, the signal is four plain squares.
    let mut order: Vec<usize> = (0..signs.len()).collect();
    order.sort_by(|&a, &b| signs[a].total_cmp(&signs[b]));
    let pairs = || order.iter().flat_map(|&i| order.iter().map(move |&j| (i, j)));
    let coupled = corner.iter().filter(|&&coupling| coupling != 0.0).count().max(1);
    let spread =
        (corner.iter().map(|coupling| coupling * coupling).sum::<f32>() / coupled as f32).sqrt().max(f32::MIN_POSITIVE);
    let signal = pairs().map(|(i, j)| if corner[i * signs.len() + j] == 0.0 { 0.0 } else { signs[i] * signs[j] });
    let seen = pairs().map(|(i, j)| (corner[i * signs.len() + j] / spread / 2.0).clamp(-1.0, 1.0));
    let panels = vec![
        Panel { caption: "the signal alone", values: signal.collect() },
        Panel { caption: "with the noise", values: seen.collect() },
    ];
    Raster { panels, columns: signs.len(), sign_names: ["positive", "negative"] }.figure(MATRIX)
}

impl Planted {
    fn picture(&self, now: &Frame) -> Figure {
        let side = picture_side(self.n);
        let place = |k: usize| (k as f64 + 0.5) / side as f64;
        let hidden: Vec<f32> = (0..side * side).map(|cell| face(place(cell % side), place(cell / side))).collect();
        let estimate =
            hidden.iter().zip(&now.agreements).map(|(sign, &agreement)| sign * f32::from(agreement) / 127.0).collect();
        let panels =
            vec![Panel { caption: "hidden", values: hidden }, Panel { caption: "AMP's estimate", values: estimate }];
        Raster { panels, columns: side, sign_names: ["+1", "−1"] }.figure(PICTURE)
    }

    fn against_strength(&self, outcomes: Outcomes, here: Option<f64>, report: &mut Report) -> Figure {
        let x = Axis::linear("signal, over its threshold").from(0.0).to(STRONGEST + 0.2);
        let theory = outcomes.get(&self.theory).unwrap_or_default();
        let mut figure =
            Figure::new("Against the signal's strength", x, Axis::linear("agreement, cos²").from(0.0).to(1.0))
                .with_x_zone("hidden", Ink::Muted, 0.0, 1.0)
                .with(Series::new("theory", Style::Dashed, Ink::Orange, theory));
        figure.zones.extend(here.map(|here| crate::figure::Zone {
            label: String::new(),
            ink: Ink::Blue,
            along_x: true,
            from: here,
            to: here,
        }));
        let points = self.measured.points(outcomes);
        type Read = fn(&Recovered) -> f64;
        let methods: [(_, _, _, _, Read); 3] = [
            ("plainEigenvector", "eigenvector", Style::Rings, Ink::Red, |row| row.plain_eigenvector),
            ("correctedEigenvector", "eigenvector, using the profile", Style::Dots, Ink::Green, |row| {
                row.corrected_eigenvector
            }),
            ("amp", "AMP", Style::Dots, Ink::Blue, |row| row.amp),
        ];
        for (name, label, style, ink, of) in methods {
            let means = points.means(&of);
            report.estimates(name, &means);
            let means: Vec<_> = means
                .into_iter()
                .map(|(tenths, mean)| (tenths / 10.0, mean))
                .filter(|(_, mean)| mean.value.is_finite())
                .collect();
            figure.series.push(measured(label, style, ink, &means));
        }
        figure
    }

    fn describe(&self, report: &mut Report, run: &Uncovered, now: &Frame) {
        report.number("recovery", now.recovery);
        report.number("predictedRecovery", run.expected_recovery);
        report.number("strength", self.t * run.top);
        report.value("status", Value::Text(run.status.name()));
        report.regime(&run.claim);
        if run.status == Status::Oscillating {
            report.verdict(Tone::Bad, "AMP oscillates", "At some sites the steps have stopped shrinking.");
        }
        report.readout(
            format!("recovered {}, predicted {}", fixed(now.recovery, 2), fixed(run.expected_recovery, 2)),
            "The mean over sites of the hidden sign times AMP's estimate of it, in this one sample: 0 for a blind guess, and 1 for certainty.",
        );
        report.readout(
            format!("signal {} × its threshold", fixed(self.t * run.top, 2)),
            "t times the top eigenvalue of S. Below 1, the matrix tells next to nothing of the pattern.",
        );
        let is_reversed = |(&found, &(_, expected)): (&f64, &(f64, f64))| expected > 0.3 && found < -0.5 * expected;
        if now.by_stretch.iter().zip(&run.expected).any(is_reversed) {
            report.note("Some sites have settled on the opposite of the pattern. The couplings tell only whether two signs agree, so each stretch finds the pattern up to a sign, and only the hint can choose. A larger hint mends it.");
        }
        if self.hint == 0.0 {
            report.note(
                "Without a hint AMP starts at 0 and stays there, as the pattern and its opposite are equally likely.",
            );
        }
        report.note("The pattern is random. Each sign is relabelled here so that it draws a face, which AMP cannot know. The corner's sites are sorted by sign.");
    }
}
