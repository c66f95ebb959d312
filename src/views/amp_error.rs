//! `amp-error`: the error that Theorem 5 says vanishes, against the number of neighbours K.

use super::Report;
use super::averages::{Batch, batches, gather, line, measured, samples, with_error};
use super::claims::trivial;
use super::methods::{ITERATIONS, METHODS, RIVALS};
use super::view::{Outlet, View};
use crate::Result;
use crate::experiments::amp_error::errors;
use crate::experiments::family::Family;
use crate::figure::{Axis, Figure, Ink, Style};
use crate::model::Model;
use crate::model::couplings::Disorder;
use crate::numeric::means::MeanTable;
use crate::numeric::statistics::{Estimate, mean};
use crate::settings::{H, Number, Parameter, SEED, Settings, T};
use crate::theory::estimator::{Iteration, Method};
use crate::truth::exact::Plan;

const NEIGHBOURS: [usize; 6] = [4, 8, 12, 16, 24, 32];

pub const BAND_LENGTH: Parameter =
    Number::whole(40, 4096).or(256.0).log_slider(40.0, 2000.0).named("n", "sites $n$", "The length of the bands.");

pub struct AmpError;

#[derive(Clone, Debug)]
pub struct Point {
    k: usize,
    n: usize,
    t: f64,
    h: f64,
    seed: u32,
    iterations: usize,
}

impl View for AmpError {
    const NAME: &str = "amp-error";
    const TITLE: &str = "AMP's error against K";
    const PARAMETERS: &[Parameter] = &[T, H, SEED, BAND_LENGTH, ITERATIONS, samples(100)];

    type Task = Batch<Point>;
    /// For each sample, each method's error.
    type Outcome = Vec<[f64; 4]>;

    fn plan(settings: &Settings) -> Result<Vec<Self::Task>> {
        let (n, t, h, iterations) =
            (settings.whole("n"), settings.number("t"), settings.number("h"), settings.whole("iterations"));
        // The widest band costs most and varies least, so it takes half the samples.
        let count = |k: usize| settings.whole("samples") / if k > 24 { 2 } else { 1 };
        Ok(batches(&NEIGHBOURS.map(|k| (Point { k, n, t, h, seed: settings.seed(), iterations }, count(k)))))
    }

    async fn work(Batch { point, samples }: Self::Task, _: &Outlet) -> Result<Self::Outcome> {
        let (model, table) =
            (Model::new(Family::Band.profile(point.k, point.n).await?, point.t, point.h)?, MeanTable::new(point.h));
        let (plan, mut outcome) = (Plan::new(model.profile()).await?, Vec::new());
        for disorder in samples.map(|sample| Disorder::new(point.seed, sample)) {
            let truth = plan.sample(&model, disorder, None, &|_| ()).await?.m;
            let mut last = [0.0; 4];
            for (last, method) in last.iter_mut().zip(Method::ALL) {
                *last = errors(&model, &table, disorder, Iteration::of(method, point.iterations), &truth).await?.0
                    [point.iterations];
            }
            outcome.push(last);
        }
        Ok(outcome)
    }

    fn report(settings: &Settings, outcomes: Vec<Option<Self::Outcome>>) -> Option<Report> {
        let (gathered, mut report) = (gather(NEIGHBOURS.len(), outcomes), Report::default());
        let of_method = |method: usize| -> Vec<(f64, Estimate)> {
            let points = NEIGHBOURS.iter().zip(&gathered).filter(|(_, rows)| !rows.is_empty());
            points
                .map(|(&k, rows)| (k as f64, mean(&rows.iter().map(|row| row[method]).collect::<Vec<f64>>())))
                .collect()
        };
        let &(widest, floor) = of_method(0).last()?;
        report.hypothesis(settings.number("t"));
        if let Some(reason) = trivial(settings.number("t"), settings.number("h")) {
            report.note(reason);
            return Some(report);
        }
        let x = Axis::log("neighbours $K$").with_ticks(NEIGHBOURS.map(|k| k as f64));
        let mut figure = Figure::new("Error against $K$", x, Axis::log("mean $(m_i − Tanh x_i)^2$"));
        for (method, (name, label, ink)) in METHODS.into_iter().enumerate() {
            of_method(method).into_iter().for_each(|(k, error)| report.estimate(&format!("{name}{k}"), error));
            figure = figure.with(measured(
                label,
                if method == 0 { Style::Dots } else { Style::Joined },
                ink,
                &of_method(method),
            ));
        }
        let scaled = Estimate { value: widest * floor.value, error: widest * floor.error };
        report.estimate("scaledFloor", scaled);
        report.readout(
            format!("$K$ × error = {} at $K$ = {widest}", with_error(scaled)),
            "AMP's error times K, which levels off if the error falls like 1/K.",
        );
        report.slope("slope", "AMP's slope", &of_method(0));
        report.note("Open flat bands against their exact magnetisations; bars are one standard error. The theorem gives no rate, so the 1/$K$ line is only a guide.");
        report.note(RIVALS);
        report.figures.push(figure.with(line(
            "1/$K$ (a guide)",
            Style::Dashed,
            Ink::Blue,
            |k| scaled.value / k,
            4.0,
            32.0,
        )));
        Some(report)
    }
}
