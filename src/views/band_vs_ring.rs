//! `band-vs-ring`: what closing a band into a ring adds to the free energy, between its bounds (Corollary 4).

use super::Report;
use super::averages::{line, measured, samples};
use super::survey::{Agenda, Batch, Findings, Survey, Table};
use crate::Result;
use crate::experiments::wrapping::Wrapping;
use crate::figure::{Axis, Figure, Ink, Style};
use crate::model::couplings::Disorder;

use crate::settings::{H, LAW, Number, Parameter, SEED, Settings, T};

/// Lengths, in half-widths.
const LENGTHS: [usize; 5] = [4, 8, 16, 32, 64];

pub struct BandVsRing;

impl Survey for BandVsRing {
    const NAME: &str = "band-vs-ring";
    const TITLE: &str = "A band against a ring";
    const PARAMETERS: &[Parameter] = &[
        T,
        H,
        LAW,
        SEED,
        Number::whole(1, 8).or(4.0).slider(1.0, 8.0, 1.0).named(
            "halfWidth",
            "half-width $w$",
            "How many sites to either side a spin is coupled to.",
        ),
        samples(500),
    ];

    fn points(settings: &Settings, agenda: &mut Agenda) -> Result<()> {
        let lengths = LENGTHS.map(|length| length * settings.whole("halfWidth"));
        agenda.add("ring", &[], &lengths, &|_| settings.whole("samples"));
        Ok(())
    }

    async fn measure(Batch { size, settings, samples, .. }: Batch, table: &mut Table) -> Result<()> {
        let wrapping = Wrapping::new(size, settings.whole("halfWidth"), &|profile| settings.model(profile)).await?;
        for sample in samples {
            table.push(&[wrapping.difference(Disorder::new(settings.seed(), sample)).await?]);
        }
        Ok(())
    }

    fn draw(settings: &Settings, findings: &Findings, report: &mut Report) {
        if report.is_uncoupled(settings) {
            return;
        }
        let (w, t, points) = (settings.number("halfWidth"), settings.number("t"), findings.means("ring", 0));
        let lengths = LENGTHS.map(|length| length as f64 * w);
        report.estimates("difference", &points);
        report.slope("slope", "slope", &points);
        report.note("Exact free energies of a flat band and its ring, on the same couplings; bars are one standard error. The lower bound is 0. The sharper upper bound is the same argument with the wrapping bonds counted exactly. All three hold at every $t$.");
        let bound = |label: &str, style, factor: f64| {
            line(label, style, Ink::Green, &|n| t * factor / n, lengths[0], lengths[4])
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
    }
}
