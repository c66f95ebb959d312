//! `amp`: Theorem 5's iteration on one sample, beside what state evolution predicts for it.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use super::sites::{Bin, Map, bins, lattice_side, sites_per_bin};
use crate::Result;
use crate::algorithms::amp::Amp;
use crate::algorithms::recursion::Onsager;
use crate::algorithms::settling::{AT_REST, Status};
use crate::figure::heatmap::Colours;
use crate::figure::text::{count, number};
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::model::cost::{Cost, Work};
use crate::model::{Disorder, ModelRecipe};
use crate::numeric::sums::{largest, sum};
use crate::record::Word;
use crate::settings::model::SEED;
use crate::settings::{Attributes, frame, parameters, whole};
use crate::tasks::{Outcomes, Reporter, Task, Tasks, Ticket};
use crate::theory::claim::{Claim, Regime};
use crate::theory::mean_field::MeanField;
use crate::theory::predicted_step::PredictedStep;
use crate::theory::state_evolution::StateEvolution;
use crate::views::claims::{Verdict, claimed};
use crate::views::view::View;
use crate::views::{Report, Tone, Value};

const BARS: usize = 32;
/// The histogram covers this many standard deviations to either side.
const REACH: f64 = 4.0;
/// Squared steps below about this times the size of x^2 are rounding in f32.
const ROUNDING: f64 = 2e-14;
/// Where a step of exactly 0 is drawn.
const SMALLEST_STEP: f64 = 1e-8;

parameters! {
    pub struct Settings {
        model: ModelRecipe = super::model,
        seed: u32 = SEED,
        /// How many steps AMP takes.
        iterations: usize = whole(1, 500).or(30.0).slider(1.0, 200.0, 1.0).label("iterations"),
        /// The iteration shown. Left out, it is the last.
        step: Option<usize> = frame(iterations).main().label("step $l$"),
    }
}

#[derive(Serialize)]
struct Iterate {
    model: ModelRecipe,
    disorder: Disorder,
    iterations: usize,
}

/// What is measured and predicted after one step.
#[derive(Serialize, Deserialize)]
struct Frame {
    step: f64,
    predicted_step: f64,
    mean_square: f64,
    mean_q: f64,
    /// The density of x_i / sqrt(q_i).
    histogram: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
struct Ending {
    status: Status,
    oscillating_sites: usize,
    movement: Vec<Bin>,
    /// Whether each bin holds an oscillating site.
    is_oscillating: Vec<bool>,
    map: Option<Map>,
}

#[derive(Default, Serialize, Deserialize)]
struct History {
    frames: Vec<Frame>,
    ending: Option<Ending>,
    has_no_field: bool,
}

impl Task for Iterate {
    type Outcome = History;

    fn cost(&self) -> Cost {
        self.model.size().cost(Work::Amp { iterations: 2 * self.iterations })
    }

    async fn run(&self, reporter: &Reporter) -> Result<History> {
        let model = self.model.shared().await?;
        let n = model.n();
        let mut amp = Amp::new(model.sample(self.disorder), Onsager::Expected, 0.0, self.iterations).await?;
        let mut history = History { has_no_field: model.has_no_field(), ..History::default() };
        let mut prediction = PredictedStep::default();
        // With a signal, AMP does not follow state evolution, and so does not advance its own.
        let mut own_evolution = match model.signal().is_felt() {
            true => Some(StateEvolution::new(MeanField::with_signal(&model, self.iterations + 1).await?, 0.0)),
            false => None,
        };
        let signs = own_evolution.as_ref().map_or_else(Vec::new, |_| model.sample(self.disorder).signs());
        let mut scales = vec![0.0; n];
        let mut centres = vec![0.0; n];
        for l in 1..=self.iterations {
            let step = amp.advance().await;
            let predicted_step = match &mut own_evolution {
                Some(evolution) => {
                    evolution.advance().await;
                    f64::NAN
                }
                None => prediction.advance(&mut amp.recursion.evolution).await,
            };
            let StateEvolution { sites, q, .. } = own_evolution.as_ref().unwrap_or(&amp.recursion.evolution);
            let pull = |a: usize| sites.fields.pulls().get(a).copied().unwrap_or(0.0);
            let x = amp.recursion.fields();
            sites.classes.spread(|a| (1.0 / q[a].sqrt()) as f32, &mut scales);
            if !signs.is_empty() {
                sites.classes.spread(|a| pull(a) as f32, &mut centres);
                centres.iter_mut().zip(&signs).for_each(|(centre, &sign)| *centre *= sign as f32);
            }
            history.frames.push(Frame {
                step,
                predicted_step,
                mean_square: sum(n, |i| f64::from(x[i]) * f64::from(x[i])) / n as f64,
                mean_q: sites.classes.mean(|a| q[a] + pull(a) * pull(a)),
                histogram: histogram(x, &centres, &scales),
            });
            reporter.publish(&history, l as f64 / self.iterations as f64);
        }
        let movement = |i: usize| f64::from(amp.settling.movement(i));
        let oscillating = amp.settling.oscillating();
        let mut is_oscillating = vec![false; n.div_ceil(sites_per_bin(n))];
        oscillating.iter().for_each(|site| is_oscillating[site / sites_per_bin(n)] = true);
        history.ending = Some(Ending {
            status: amp.settling.status(),
            oscillating_sites: oscillating.len(),
            movement: bins(n, &movement),
            is_oscillating,
            map: lattice_side(&self.model.profile).map(|side| Map::new(side, &movement)),
        });
        Ok(history)
    }
}

/// Sites with q_i = 0 have no scale and are left out.
fn histogram(x: &[f32], centres: &[f32], scales: &[f32]) -> Vec<f32> {
    let mut counts = [0u32; BARS];
    let mut total = 0u32;
    let per_unit = BARS as f32 / (2.0 * REACH as f32);
    for ((x, centre), scale) in x.iter().zip(centres).zip(scales).filter(|(_, scale)| scale.is_finite()) {
        let place = ((x - centre) * scale + REACH as f32) * per_unit;
        if (0.0..BARS as f32).contains(&place) {
            counts[place as usize] += 1;
        }
        total += 1;
    }
    counts.iter().map(|&count| count as f32 * per_unit / total.max(1) as f32).collect()
}

pub struct AmpView {
    settings: Settings,
    history: Ticket<History>,
    verdict: Verdict,
}

impl View for AmpView {
    const NAME: &str = "amp";
    const TITLE: &str = "AMP iterations";
    const SHARES_MODEL: bool = true;

    type Settings = Settings;

    fn plan(settings: Settings, tasks: &mut Tasks) -> Result<Self> {
        let Settings { ref model, seed, iterations, .. } = settings;
        model.profile.check_storable()?;
        let history = tasks.add(Iterate { model: model.clone(), disorder: Disorder::new(seed, 0), iterations });
        Ok(Self { history, verdict: Verdict::plan(tasks, model.clone()), settings })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let History { frames, ending, has_no_field } = outcomes.get(&self.history).unwrap_or_default();
        let claim = self.verdict.claim(outcomes);
        let shown = &frames[..self.step_shown().min(frames.len())];
        let x = Axis::whole("iteration $l$").from(0.0).including([self.settings.iterations as f64]);
        if let Some(ending) = &ending {
            self.judge(report, ending, claim);
        }
        let is_proven = self.verdict.show(outcomes, report);
        report.figures = vec![
            steps(&frames, shown, x.clone()),
            variances(&frames, shown, x, claimed(is_proven)),
            distribution(shown, claimed(is_proven)),
            movement(ending, self.settings.model.n()),
        ];
        let Some(now) = shown.last() else { return };
        report.number("step", now.step);
        report.number("predictedStep", now.predicted_step);
        report.number("meanSquare", now.mean_square);
        report.number("meanQ", now.mean_q);
        if frames.iter().all(|frame| frame.mean_square == 0.0) {
            return report.blank_if(Some(match has_no_field {
                true => "At $h$ = 0, Tanh(0) = 0, so every iterate is exactly 0, as is every magnetisation by symmetry. Move $h$ away from 0 to see AMP work.",
                false => "Every coupling is 0 or too small to register, so every iterate is 0 and each magnetisation is tanh $h$. Raise $t$, or couple some sites, to see AMP work.",
            }));
        }

        let is_rounding = now.step < ROUNDING * now.mean_square;
        report.readout(
            format!("squared step {}", if is_rounding { "within rounding".into() } else { number(now.step, 2) }),
            "The mean over sites of the squared change in x at the step shown.",
        );
        report.readout(
            format!("mean $x^2$ = {}, predicted {}", number(now.mean_square, 4), number(now.mean_q, 4)),
            "State evolution predicts the mean of q^l. One sample differs from it by chance.",
        );
        report.note(match claim.map(|claim| claim.regime) {
            Some(Regime::Given) => {
                "The predictions are for a random $W$ of these variances, not for the given couplings."
            }
            Some(Regime::Sparse) => "The predictions are for many neighbours, so they hold only roughly here.",
            _ if self.settings.model.signal.is_felt() => {
                "With a signal, the predicted mean square includes the pull of the pattern, and the bars show each field less that pull. One sample may take off sooner or later than predicted."
            }
            _ => "The predicted step is not in the paper, and one sample follows it only at first.",
        });
    }

    fn shown_run(&self) -> Attributes {
        [("iterations", self.step_shown().to_string())].into_iter().collect()
    }
}

impl AmpView {
    fn step_shown(&self) -> usize {
        self.settings.step.unwrap_or(usize::MAX).min(self.settings.iterations)
    }

    fn judge(&self, report: &mut Report, ending: &Ending, claim: Option<Claim>) {
        let iterations = self.settings.iterations;
        let regime = claim.map(|claim| claim.regime);
        report.value("status", Value::Text(ending.status.name()));
        report.number("oscillatingSites", ending.oscillating_sites as f64);
        let is_near_truth =
            matches!(regime, Some(Regime::Proven | Regime::Stable)) && claim.is_some_and(|claim| !claim.has_rivals);
        match ending.status {
            // Stopping is good news only where the theory expects AMP to stop near the truth.
            Status::Settled => report.verdict(
                if is_near_truth { Tone::Good } else { Tone::Caution },
                format!("settled by step {iterations}"),
                "No site moved by more than 0.0001 of the size of the fields in the last two steps. That says that AMP stopped, not that it is right.",
            ),
            Status::Running => report.verdict(
                Tone::Caution,
                format!("still running at step {iterations}"),
                "Some sites still move, but their steps are shrinking, or the run is too short to tell.",
            ),
            Status::Oscillating => {
                let sites = format!("{} of {} sites", count(ending.oscillating_sites), count(self.settings.model.n()));
                report.verdict(Tone::Bad, format!("oscillating at {sites}"), "At these sites the steps have stopped shrinking.");
                report.notes.extend(regime.map(|regime| match regime {
                    Regime::Unstable => "Past the stability threshold, AMP's steps do not shrink however many neighbours there are. Try a smaller $t$ or a larger $h$.",
                    Regime::Given => "On fixed couplings nothing promises that AMP settles. Try a smaller $t$.",
                    _ => "With many neighbours the steps would shrink here, but at finite $K$ patches of sites can keep oscillating. Try more neighbours or a smaller $t$.",
                }.into()));
            }
        }
    }
}

fn by_iteration(frames: &[Frame], value: fn(&Frame) -> f64) -> impl Iterator<Item = (f64, f64)> {
    (1..).zip(frames).map(move |(l, frame)| (f64::from(l), value(frame)))
}

fn steps(frames: &[Frame], shown: &[Frame], x: Axis) -> Figure {
    let floor = ROUNDING * largest(frames.iter().map(|frame| frame.mean_square));
    let least = frames.iter().map(|frame| frame.step.min(frame.predicted_step)).fold(f64::INFINITY, f64::min);
    let y = Axis::log("mean $(x^l − x^{l−1})^2$")
        .including(frames.iter().map(|frame| frame.step))
        .including(frames.first().map(|first| first.step / 100.0));
    let y = if least < floor { y.from(floor / 300.0) } else { y };
    Figure::new("Squared step", x, y)
        .with_y_zone("rounding", Ink::Muted, 0.0, floor)
        .with(Series::new("measured", Style::Dots, Ink::Blue, by_iteration(shown, |frame| frame.step)))
        .with(Series::new(
            "predicted",
            Style::Dashed,
            Ink::Orange,
            by_iteration(frames, |frame| frame.predicted_step).filter(|point| !point.1.is_nan()),
        ))
}

fn variances(frames: &[Frame], shown: &[Frame], x: Axis, style: Style) -> Figure {
    let y = Axis::linear("mean $(x^l)^2$").from(0.0).including(frames.iter().map(|frame| frame.mean_square));
    let evolution = frames.first().map(|_| (0.0, 0.0)).into_iter().chain(by_iteration(frames, |frame| frame.mean_q));
    Figure::new("State evolution", x, y)
        .with(Series::new("measured", Style::Dots, Ink::Blue, by_iteration(shown, |frame| frame.mean_square)))
        .with(Series::new("predicted: mean $q^l$", style, Ink::Orange, evolution))
}

fn distribution(shown: &[Frame], style: Style) -> Figure {
    let x = Axis::linear("$x_i$ / √$q_i$").from(-REACH).to(REACH);
    let y = Axis::linear("density").from(0.0).including([0.47]);
    let Some(frame) = shown.last() else { return Figure::new("Fields", x, y) };
    let centre = |bar: usize| REACH * ((2 * bar + 1) as f64 / BARS as f64 - 1.0);
    let bars = frame.histogram.iter().enumerate().map(|(bar, &density)| (centre(bar), f64::from(density)));
    let normal = |z: f64| libm::exp(-z * z / 2.0) / TAU.sqrt();
    Figure::new(format!("Fields at step {}", shown.len()), x, y)
        .with(Series::new("sites", Style::Bars, Ink::Blue, bars))
        .with(Series::graph("standard normal", style, Ink::Orange, [-REACH, REACH], &normal))
}

fn movement(ending: Option<Ending>, n: usize) -> Figure {
    const TITLE: &str = "Movement at the end";
    let (bins, is_oscillating) = match ending {
        Some(Ending { map: Some(map), .. }) => return map.figure(TITLE, "last step", Colours::Magnitude),
        Some(ending) => (ending.movement, ending.is_oscillating),
        None => Default::default(),
    };
    let series = |label: &str, style, ink, is_wanted: &dyn Fn(f64, bool) -> bool| {
        let chosen = bins.iter().zip(&is_oscillating).filter(|&(bin, &oscillates)| is_wanted(bin.high, oscillates));
        Series::new(label, style, ink, chosen.map(|(bin, _)| (bin.centre, bin.high.max(SMALLEST_STEP))))
    };
    let label = match sites_per_bin(n) {
        1 => "site $i$".into(),
        length => format!("site $i$ (worst of each {})", count(length)),
    };
    let x = Axis::whole(label).including([0.0, n as f64 - 1.0]);
    let y = Axis::log("relative last step of $x_i$").including([SMALLEST_STEP, 1.0]);
    let at_rest = f64::from(AT_REST);
    Figure::new(TITLE, x, y)
        .with_y_zone("", Ink::Muted, at_rest, at_rest)
        .with(series("at rest", Style::Cloud, Ink::Blue, &|step, oscillates| !oscillates && step <= at_rest))
        .with(series("moving", Style::Cloud, Ink::Muted, &|step, oscillates| !oscillates && step > at_rest))
        .with(series("oscillating", Style::Dots, Ink::Red, &|_, oscillates| oscillates))
}
