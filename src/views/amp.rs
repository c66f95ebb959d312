//! `amp`: Theorem 5's iteration on one sample, beside what state evolution predicts for it.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use super::sites::{Bin, Map, bins, lattice_side, sites_per_bin};
use super::view::{Outlet, View};
use super::{PROFILE, Report, Tone, Value};
use crate::figure::heatmap::Colours;
use crate::figure::text::{count, number};
use crate::figure::{Axis, Figure, Ink, Series, Style};

use crate::algorithms::amp::Amp;
use crate::algorithms::settling::{AT_REST, Status};
use crate::model::couplings::Disorder;
use crate::model::profile::Recipe;
use crate::numeric::means::MeanTable;
use crate::numeric::sums::{largest, sum};
use crate::settings::{H, Kind, LAW, Number, Parameter, SEED, Settings, T};
use crate::theory::predicted_step::PredictedStep;
use crate::{Law, Result};

const BARS: usize = 32;
/// The histogram covers this many standard deviations to either side.
const REACH: f64 = 4.0;
/// Squared steps below about this times the size of x^2 are rounding in f32.
const ROUNDING: f64 = 2e-14;
/// Where a step of exactly 0 is drawn.
const SMALLEST_STEP: f64 = 1e-8;

pub struct AmpView;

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
    oscillating: usize,
    movement: Vec<Bin>,
    /// Whether each bin holds an oscillating site.
    locked: Vec<bool>,
    map: Option<Map>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Outcome {
    frames: Vec<Frame>,
    ending: Option<Ending>,
}

impl View for AmpView {
    const NAME: &str = "amp";
    const TITLE: &str = "AMP iterations";
    const SHARES_MODEL: bool = true;
    const PARAMETERS: &[Parameter] = &[
        PROFILE,
        T,
        H,
        LAW,
        SEED,
        Kind::Frame("iterations").named("step", "step $l$", "The iteration shown. Left out, it is the last."),
        Number::whole(1, 500).or(30.0).slider(1.0, 200.0, 1.0).named(
            "iterations",
            "iterations",
            "How many steps AMP takes.",
        ),
    ];

    type Task = Settings;
    type Outcome = Outcome;

    fn plan(settings: &Settings) -> Result<Vec<Settings>> {
        settings.recipe().check(true)?;
        Ok(vec![settings.without(&["step"])])
    }

    async fn work(settings: Settings, outlet: &Outlet) -> Result<Outcome> {
        let (model, iterations) = (settings.model(settings.recipe().shared().await?)?, settings.whole("iterations"));
        let table = MeanTable::shared(model.h());
        let mut amp = Amp::new(&model, &table, Disorder::new(settings.seed(), 0), iterations).await?;
        let (mut outcome, mut prediction, mut scales) =
            (Outcome::default(), PredictedStep::default(), vec![0.0; model.n()]);
        for l in 1..=iterations {
            amp.advance().await;
            let predicted_step = prediction.advance(&mut amp.recursion.evolution).await;
            let (classes, q, x) =
                (&amp.recursion.evolution.classes, &amp.recursion.evolution.q, amp.recursion.fields());
            classes.spread(|a| (1.0 / q[a].sqrt()) as f32, &mut scales);
            outcome.frames.push(Frame {
                step: amp.steps[l - 1],
                predicted_step,
                mean_square: sum(x.len(), |i| f64::from(x[i]) * f64::from(x[i])) / x.len() as f64,
                mean_q: classes.mean(|a| q[a]),
                histogram: histogram(x, &scales),
            });
            outlet.publish(&outcome, l as f64 / iterations as f64);
        }
        let movement = |i: usize| f64::from(amp.settling.movement()[i]);
        let mut ending = Ending {
            status: amp.settling.status(),
            oscillating: 0,
            movement: bins(model.n(), &movement),
            locked: vec![false; model.n().div_ceil(sites_per_bin(model.n()))],
            map: lattice_side(settings.recipe()).map(|side| Map::new(side, &movement)),
        };
        for site in amp.settling.oscillating() {
            ending.oscillating += 1;
            ending.locked[site / sites_per_bin(model.n())] = true;
        }
        Ok(Outcome { ending: Some(ending), ..outcome })
    }

    fn report(settings: &Settings, mut outcomes: Vec<Option<Outcome>>) -> Option<Report> {
        let (Outcome { frames, ending }, mut report) = (outcomes.pop()??, Report::default());
        let (iterations, n) = (settings.whole("iterations"), settings.recipe().n());
        let shown = settings.optional("step").map_or(frames.len(), |step| frames.len().min(step as usize));
        let now = &frames[shown - 1];
        report.number("step", now.step);
        report.number("predictedStep", now.predicted_step);
        report.number("meanSquare", now.mean_square);
        report.number("meanQ", now.mean_q);
        if let Some(ending) = &ending {
            judge(&mut report, ending, iterations, n);
        }
        if frames.iter().all(|frame| frame.mean_square == 0.0) {
            report.note(match settings.number("h") == 0.0 {
                true => "At $h$ = 0, Tanh(0) = 0, so every iterate is exactly 0, as is every magnetisation by symmetry. Move $h$ away from 0 to see AMP work.",
                false => "Every coupling is 0 or too small to register, so every iterate is 0 and each magnetisation is tanh $h$. Raise $t$, or couple some sites, to see AMP work.",
            });
            return Some(report);
        }
        report.readout(
            format!("squared step {}", number(now.step, 2)),
            "The mean over sites of the squared change in x at the step shown.",
        );
        let measured = format!("mean $x^2$ = {}, predicted {}", number(now.mean_square, 4), number(now.mean_q, 4));
        report.readout(measured, "State evolution predicts the mean of q^l. One sample differs from it by chance.");
        report.note(match settings.recipe() {
            Recipe::Given { .. } => {
                "The predictions are for a random $W$ of these variances, not for the given couplings."
            }
            _ if settings.law() != Law::Gaussian => {
                "The predictions use the variances alone. The paper proves them only for Gaussian couplings."
            }
            _ => "The predicted step is not in the paper, and one sample follows it only at first.",
        });
        let x = Axis::whole("iteration $l$").from(0.0).including([iterations as f64]);
        report.figures = vec![
            steps(&frames, shown, x.clone()),
            variances(&frames, shown, x),
            distribution(now, shown),
            movement(ending, n),
        ];
        Some(report)
    }
}

/// Sites with q_i = 0 have no scale and are left out.
fn histogram(x: &[f32], scales: &[f32]) -> Vec<f32> {
    let (mut counts, mut total) = ([0u32; BARS], 0u32);
    let per_unit = BARS as f32 / (2.0 * REACH as f32);
    for (x, scale) in x.iter().zip(scales).filter(|(_, scale)| scale.is_finite()) {
        let place = (x * scale + REACH as f32) * per_unit;
        if (0.0..BARS as f32).contains(&place) {
            counts[place as usize] += 1;
        }
        total += 1;
    }
    counts.iter().map(|&count| count as f32 * per_unit / total.max(1) as f32).collect()
}

fn judge(report: &mut Report, ending: &Ending, iterations: usize, n: usize) {
    report.value("status", Value::Text(ending.status.name()));
    report.number("oscillatingSites", ending.oscillating as f64);
    match ending.status {
        Status::Settled => report.verdict(
            Tone::Good,
            format!("settled by step {iterations}"),
            "No site moved by more than 0.0001 of the size of the fields in the last two steps.",
        ),
        Status::Running => {
            let help = "Some sites still move, but their steps are shrinking, or the run is too short to tell.";
            report.verdict(Tone::Caution, format!("still running at step {iterations}"), help);
        }
        Status::Oscillating => {
            let text = format!("oscillating at {} of {} sites", count(ending.oscillating), count(n));
            report.verdict(Tone::Bad, text, "At these sites the steps have stopped shrinking.");
            report.note("At finite $K$, patches of sites can keep oscillating even where Theorem 5 applies, since it takes $K$ to infinity first. Try more neighbours or a smaller $t$.");
        }
    }
}

fn by_iteration(frames: &[Frame], value: fn(&Frame) -> f64) -> impl Iterator<Item = (f64, f64)> {
    (1..).zip(frames).map(move |(l, frame)| (f64::from(l), value(frame)))
}

fn steps(frames: &[Frame], shown: usize, x: Axis) -> Figure {
    let floor = ROUNDING * largest(frames.iter().map(|frame| frame.mean_square));
    let least = frames.iter().map(|frame| frame.step.min(frame.predicted_step)).fold(f64::INFINITY, f64::min);
    let y = Axis::log("mean $(x^l − x^{l−1})^2$")
        .including(frames.iter().map(|frame| frame.step))
        .including([frames[0].step / 100.0]);
    let y = if least < floor { y.from(floor / 300.0) } else { y };
    Figure::new("Squared step", x, y)
        .with_y_zone("rounding", Ink::Muted, 0.0, floor)
        .with(Series::new("measured", Style::Dots, Ink::Blue, by_iteration(&frames[..shown], |frame| frame.step)))
        .with(Series::new("predicted", Style::Dashed, Ink::Orange, by_iteration(frames, |frame| frame.predicted_step)))
}

fn variances(frames: &[Frame], shown: usize, x: Axis) -> Figure {
    let y = Axis::linear("mean $(x^l)^2$").from(0.0).including(frames.iter().map(|frame| frame.mean_square));
    let evolution = [(0.0, 0.0)].into_iter().chain(by_iteration(frames, |frame| frame.mean_q));
    Figure::new("State evolution", x, y)
        .with(Series::new(
            "measured",
            Style::Dots,
            Ink::Blue,
            by_iteration(&frames[..shown], |frame| frame.mean_square),
        ))
        .with(Series::new("mean $q^l$", Style::Line, Ink::Orange, evolution))
}

fn distribution(frame: &Frame, l: usize) -> Figure {
    let at = |fraction: f64| REACH * (2.0 * fraction - 1.0);
    let bars =
        (0..).zip(&frame.histogram).map(|(k, &density)| (at((f64::from(k) + 0.5) / BARS as f64), f64::from(density)));
    let normal = (0..=128).map(|k| at(f64::from(k) / 128.0)).map(|z| (z, libm::exp(-z * z / 2.0) / TAU.sqrt()));
    let x = Axis::linear("$x_i$ / √$q_i$").from(-REACH).to(REACH);
    Figure::new(format!("Fields at step {l}"), x, Axis::linear("density").from(0.0).including([0.47]))
        .with(Series::new("sites", Style::Bars, Ink::Blue, bars))
        .with(Series::new("standard normal", Style::Line, Ink::Orange, normal))
}

fn movement(ending: Option<Ending>, n: usize) -> Figure {
    const TITLE: &str = "Movement at the end";
    let (bins, locked) = match ending {
        Some(Ending { map: Some(map), .. }) => return map.figure(TITLE, "last step", Colours::Magnitude),
        Some(ending) => (ending.movement, ending.locked),
        None => Default::default(),
    };
    let series = |label: &str, ink, wanted: &dyn Fn(f64, bool) -> bool| {
        let chosen = bins.iter().zip(&locked).filter(|(bin, locked)| wanted(bin.high, **locked));
        let style = if ink == Ink::Red { Style::Dots } else { Style::Cloud };
        Series::new(label, style, ink, chosen.map(|(bin, _)| (bin.centre, bin.high.max(SMALLEST_STEP))))
    };
    let label = match sites_per_bin(n) {
        1 => "site $i$".into(),
        length => format!("site $i$ (worst of each {})", count(length)),
    };
    let (x, y) = (
        Axis::whole(label).including([0.0, n as f64 - 1.0]),
        Axis::log("relative last step of $x_i$").including([SMALLEST_STEP, 1.0]),
    );
    let at_rest = f64::from(AT_REST);
    Figure::new(TITLE, x, y)
        .with_y_zone("", Ink::Muted, at_rest, at_rest)
        .with(series("at rest", Ink::Blue, &|step, locked| !locked && step <= at_rest))
        .with(series("moving", Ink::Muted, &|step, locked| !locked && step > at_rest))
        .with(series("oscillating", Ink::Red, &|_, locked| locked))
}
