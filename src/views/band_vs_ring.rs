//! `band-vs-ring`: what closing a band into a ring adds to the free energy, between its bounds (Corollary 4).

use super::Report;
use super::averages::{Batch, batches, gather, line, measured, samples};
use super::view::{Outlet, View};
use crate::Result;
use crate::experiments::wrapping::Wrapping;
use crate::figure::{Axis, Figure, Ink, Style};
use crate::model::couplings::Disorder;
use crate::numeric::statistics::{Estimate, mean};
use crate::settings::{H, Number, Parameter, SEED, Settings, T};

/// Lengths, in half-widths.
const LENGTHS: [usize; 5] = [4, 8, 16, 32, 64];

pub struct BandVsRing;

#[derive(Clone, Debug)]
pub struct Point {
    n: usize,
    half_width: usize,
    t: f64,
    h: f64,
    seed: u32,
}

impl View for BandVsRing {
    const NAME: &str = "band-vs-ring";
    const TITLE: &str = "A band against a ring";
    const PARAMETERS: &[Parameter] = &[
        T,
        H,
        SEED,
        Number::whole(1, 8).or(4.0).slider(1.0, 8.0, 1.0).named(
            "halfWidth",
            "half-width $w$",
            "How many sites to either side a spin is coupled to.",
        ),
        samples(500),
    ];

    type Task = Batch<Point>;
    type Outcome = Vec<f64>;

    fn plan(settings: &Settings) -> Result<Vec<Self::Task>> {
        let (half_width, t, h, seed) =
            (settings.whole("halfWidth"), settings.number("t"), settings.number("h"), settings.seed());
        Ok(batches(
            &LENGTHS
                .map(|length| (Point { n: length * half_width, half_width, t, h, seed }, settings.whole("samples"))),
        ))
    }

    async fn work(Batch { point, samples }: Self::Task, _: &Outlet) -> Result<Vec<f64>> {
        let (wrapping, mut differences) =
            (Wrapping::new(point.n, point.half_width, point.t, point.h).await?, Vec::new());
        for sample in samples {
            differences.push(wrapping.difference(Disorder::new(point.seed, sample)).await?);
        }
        Ok(differences)
    }

    fn report(settings: &Settings, outcomes: Vec<Option<Vec<f64>>>) -> Option<Report> {
        let (w, t, mut report) = (settings.number("halfWidth"), settings.number("t"), Report::default());
        let lengths = LENGTHS.map(|length| length as f64 * w);
        let gathered =
            lengths.into_iter().zip(gather(LENGTHS.len(), outcomes)).filter(|(_, differences)| !differences.is_empty());
        let points: Vec<(f64, Estimate)> = gathered.map(|(n, differences)| (n, mean(&differences))).collect();
        points.first()?;
        if t == 0.0 {
            report.note("At $t$ = 0 nothing is coupled, so the band and the ring are the same. Raise $t$.");
            return Some(report);
        }
        points.iter().for_each(|&(n, difference)| report.estimate(&format!("difference{n}"), difference));
        report.slope("slope", "slope", &points);
        report.note("Exact free energies of a flat band and its ring, on the same couplings; bars are one standard error. The lower bound is 0. The sharper upper bound is the same argument with the wrapping bonds counted exactly. All three hold at every $t$.");
        let bound = |label: &str, style, factor: f64| {
            line(label, style, Ink::Green, |n| t * factor / n, lengths[0], lengths[4])
        };
        let figure = Figure::new(
            "Ring minus band",
            Axis::log("sites $n$").with_ticks(lengths),
            Axis::log("$F_{ring} − F_{band}$"),
        )
        .with(bound("the paper's bound $tw$/2$n$", Style::Line, w / 2.0))
        .with(bound("sharper bound $t(w + 1)$/8$n$", Style::Thin, (w + 1.0) / 8.0))
        .with(measured("measured", Style::Dots, Ink::Blue, &points));
        report.figures.push(figure);
        Some(report)
    }
}
