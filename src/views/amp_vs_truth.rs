//! `amp-vs-truth`: Theorem 5's estimate against the true magnetisations of the same sample.

use serde::{Deserialize, Serialize};

use super::claims::trivial;
use super::methods::{ITERATIONS, METHODS, RIVALS};
use super::view::{Outlet, View};
use super::{Report, Tone, Value, profile_or};
use crate::Result;
use crate::algorithms::estimator::{Iteration, Method};
use crate::experiments::amp_error::errors;
use crate::figure::text::{count, number};
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::model::couplings::Disorder;
use crate::model::profile::Recipe;
use crate::numeric::means::MeanTable;
use crate::numeric::sums::sum;
use crate::settings::{H, Kind, LAW, Number, Parameter, SEED, Settings, T};
use crate::theory::fixed_point::FixedPoint;
use crate::theory::stability::Regime;
use crate::truth::exact::Plan;
use crate::truth::monte_carlo::{Budget, monte_carlo};

const MOST_POINTS: usize = 1000;
const CHAINS: usize = 16;
/// Belief propagation is left out above this many couplings, where it would take longer than the truth.
const MOST_BP_PAIRS: u64 = 1 << 21;

pub struct AmpVsTruth;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Chains {
    sweeps: usize,
    temperatures: usize,
    mixed: bool,
    /// The mean squared standard error of the magnetisations.
    noise: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    regime: Regime,
    /// `None` if the truth is exact.
    chains: Option<Chains>,
    /// The truth, then the estimates with and without the Onsager term, at evenly spaced sites.
    shown: Vec<Vec<f64>>,
    /// For each method, the error from iteration 0, less the noise.
    errors: Vec<Vec<f64>>,
}

impl View for AmpVsTruth {
    const NAME: &str = "amp-vs-truth";
    const TITLE: &str = "AMP against the truth";
    const PARAMETERS: &[Parameter] = &[
        profile_or(&[("profile", "band"), ("n", "256"), ("half-width", "12")]),
        T,
        H,
        LAW,
        SEED,
        Kind::Flag(true).named(
            "onsager",
            "Onsager term",
            "Whether the estimate on the left takes away each spin's own echo.",
        ),
        ITERATIONS,
        Number::real(0.0, 0.99).or(0.0).slider(0.0, 0.9, 0.05).named(
            "damping",
            "damping",
            "The share of the old value that each step keeps. The paper has none.",
        ),
        Number::whole(16, 1_000_000).or(4000.0).log_slider(100.0, 1e5).named(
            "sweeps",
            "sweeps",
            "The length of each Monte Carlo chain, where no exact answer is in reach.",
        ),
    ];

    type Task = Settings;
    type Outcome = Outcome;

    fn plan(settings: &Settings) -> Result<Vec<Settings>> {
        settings.recipe().check(true)?;
        Ok(vec![settings.without(&["onsager"])])
    }

    async fn work(settings: Settings, outlet: &Outlet) -> Result<Outcome> {
        let model = settings.model(settings.recipe().shared().await?)?;
        let table = MeanTable::shared(model.h());
        let (profile, disorder, n) = (model.profile(), Disorder::new(settings.seed(), 0), model.n());
        let stability = FixedPoint::find(profile, model.t(), &table).await?.stability(profile, 1e-4).await;
        let compare = async |truth: Vec<f64>, chains: Option<Chains>| {
            let thinned = |values: &[f64]| values.iter().step_by(n.div_ceil(MOST_POINTS)).copied().collect();
            let mut outcome = Outcome {
                regime: Regime::of(&model, stability),
                chains,
                shown: vec![thinned(&truth)],
                errors: Vec::new(),
            };
            for method in
                Method::ALL.into_iter().filter(|&method| method != Method::Bp || profile.pairs() <= MOST_BP_PAIRS)
            {
                let iteration =
                    Iteration { method, iterations: settings.whole("iterations"), damping: settings.number("damping") };
                let (errors, m) = errors(&model, &table, disorder, iteration, &truth).await?;
                outcome
                    .errors
                    .push(errors.iter().map(|error| error - chains.map_or(0.0, |chains| chains.noise)).collect());
                outcome.shown.extend(matches!(method, Method::Amp | Method::Naive).then(|| thinned(&m)));
            }
            Result::Ok(outcome)
        };

        let sampling = 4000.0 * (20.0 * n as f64 + 2.0 * profile.pairs() as f64);
        if let Some(plan) = Plan::new(profile).await.ok().filter(|plan| plan.is_quick() || plan.cost() < sampling) {
            let exact = plan.sample(&model, disorder, None, &|done| outlet.progress.set(done)).await?;
            return compare(exact.m, None).await;
        }
        // Short runs first, so that the picture sharpens as the reader watches.
        let stage = async |sweeps: usize, from: f64, to: f64| {
            let budget = Budget { seed: settings.seed(), chains: CHAINS, sweeps };
            let sampled =
                monte_carlo(&model, disorder, None, budget, &|done| outlet.progress.set(from + (to - from) * done))
                    .await?;
            let noise = sum(n, |i| sampled.m_error[i] * sampled.m_error[i]) / n as f64;
            compare(sampled.m, Some(Chains { sweeps, temperatures: sampled.temperatures, mixed: sampled.mixed, noise }))
                .await
        };
        for (share, from, to) in
            [(64, 0.0, 0.03), (8, 0.03, 0.15)].into_iter().filter(|stage| settings.whole("sweeps") / stage.0 >= 16)
        {
            outlet.publish(&stage(settings.whole("sweeps") / share, from, to).await?, to);
        }
        stage(settings.whole("sweeps"), 0.15, 1.0).await
    }

    fn report(settings: &Settings, mut outcomes: Vec<Option<Outcome>>) -> Option<Report> {
        let (Outcome { regime, chains, shown, errors }, mut report) = (outcomes.pop()??, Report::default());
        let (chosen, noise) = (usize::from(!settings.flag("onsager")), chains.map_or(0.0, |chains| chains.noise));
        describe_truth(&mut report, chains);
        report.regime(regime);
        for ((name, label, _), errors) in METHODS.iter().zip(&errors) {
            let last = *errors.last()?;
            report.number(name, last);
            let text = if chains.is_some() && last < noise {
                format!("{label}: within the noise")
            } else {
                format!("{label}: {}", number(last, 2))
            };
            report.readout(text, "The mean over sites of the squared error after the last step, in this one sample.");
        }
        if let Some(reason) = trivial(settings.number("t"), settings.number("h"))
            .filter(|_| errors[0][0] < 1e-20 || !matches!(settings.recipe(), Recipe::Given { diagonal: Some(_), .. }))
        {
            report.note(reason);
            return Some(report);
        }
        report.note(RIVALS);
        if shown[0].len() < settings.recipe().n() {
            report.note(format!(
                "The left figure shows {} of the {} sites.",
                count(shown[0].len()),
                count(settings.recipe().n())
            ));
        }

        let (_, label, ink) = METHODS[chosen];
        let unit = |label: &str| Axis::linear(label).from(-1.05).to(1.05);
        let sites = Figure::new("Site by site", unit("true magnetisation $m_i$"), unit("estimate Tanh $x_i$"))
            .with(Series::new("perfect agreement", Style::Thin, Ink::Muted, [(-1.0, -1.0), (1.0, 1.0)]))
            .with(Series::new(
                label,
                Style::Cloud,
                ink,
                shown[0].iter().copied().zip(shown[1 + chosen].iter().copied()),
            ));
        let y = Axis::log("mean $(m_i − Tanh x_i^l)^2$").including((noise > 0.0).then_some(noise / 3.0));
        let mut course = Figure::new("Error at each iteration", Axis::whole("iteration $l$"), y).with_y_zone(
            "Monte Carlo noise",
            Ink::Muted,
            0.0,
            noise,
        );
        course = course.with_y_zone(if noise > 0.0 { "" } else { "rounding in all but BP" }, Ink::Muted, 0.0, 1e-14);
        for ((_, label, ink), errors) in METHODS.into_iter().zip(&errors) {
            // Below a third of the noise, what is left after subtracting it is chance.
            let points = errors
                .iter()
                .enumerate()
                .map(|(l, &error)| (l as f64, if error > noise / 3.0 { error } else { f64::NAN }));
            course = course.with(Series::new(label, Style::Joined, ink, points));
        }
        report.figures = vec![sites, course];
        Some(report)
    }
}

fn describe_truth(report: &mut Report, chains: Option<Chains>) {
    report.value("truth", Value::Text(if chains.is_some() { "monte-carlo" } else { "exact" }));
    let Some(Chains { sweeps, temperatures, mixed, noise }) = chains else {
        return report.verdict(Tone::Good, "exact truth", "The magnetisations come from a sum over all states.");
    };
    report.value("mixed", Value::Flag(mixed));
    report.number("noise", noise);
    let tempering = if temperatures > 1 { format!(" at each of {temperatures} temperatures") } else { String::new() };
    report.note(format!(
        "The truth is from {CHAINS} chains of {} sweeps{tempering}, and its own noise is subtracted from the errors.",
        count(sweeps)
    ));
    match mixed {
        true => report.verdict(Tone::Good, "Monte Carlo has mixed", "Independent chains agree at every site."),
        false => report.verdict(
            Tone::Bad,
            "Monte Carlo has not mixed",
            "The chains disagree, so the truth shown cannot be trusted. Try more sweeps.",
        ),
    }
}
