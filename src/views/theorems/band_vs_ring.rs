//! `band-vs-ring`: what closing a band into a ring adds to the free energy, between its bounds (Corollary 4).

use crate::Result;
use crate::experiments::average::Curve;
use crate::experiments::family::Family;
use crate::experiments::wrapping::Wrapping;
use crate::figure::{Axis, Figure, Ink, Style};
use crate::settings::model::{Conditions, SEED};
use crate::settings::{parameters, whole};
use crate::tasks::{Outcomes, Tasks};
use crate::views::Report;
use crate::views::averages::{SAMPLES, line, measured};
use crate::views::claims::{uncoupled, unless};
use crate::views::view::View;

/// In half-widths.
const LENGTHS: [usize; 5] = [4, 8, 16, 32, 64];

parameters! {
    pub struct Settings {
        conditions: Conditions = Conditions::read,
        seed: u32 = SEED,
        /// How many sites to either side a spin is coupled to.
        half_width: usize = whole(1, 8).or(4.0).slider(1.0, 8.0, 1.0).main().label("half-width $w$"),
        samples: usize = SAMPLES.or(500.0),
    }
}

pub struct BandVsRing {
    t: f64,
    half_width: usize,
    differences: Curve<f64>,
}

impl View for BandVsRing {
    const NAME: &str = "band-vs-ring";
    const TITLE: &str = "A band against a ring";

    type Settings = Settings;

    fn plan(Settings { conditions, seed, half_width, samples }: Settings, tasks: &mut Tasks) -> Result<Self> {
        let lengths = LENGTHS.map(|length| length * half_width);
        let at = |n: usize| {
            let model = |family: Family| conditions.on(family.recipe(2 * half_width, n));
            (Wrapping { band: model(Family::Band), ring: model(Family::Ring), half_width }, samples)
        };
        let differences = Curve::plan(tasks, unless(uncoupled(conditions.t), &lengths), seed, &at);
        Ok(Self { t: conditions.t, half_width, differences })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let w = self.half_width as f64;
        let lengths @ [shortest, .., longest] = LENGTHS.map(|length| length as f64 * w);
        let points = self.differences.points(outcomes).means(&|&difference| difference);
        report.estimates("difference", &points);
        report.slope("slope", "slope", &points);
        report.is_pending = points.is_empty();
        report.note("Exact free energies of a flat band and its ring, on the same couplings; bars are one standard error. The lower bound is 0. The sharper upper bound is the same argument with the wrapping bonds counted exactly. All three hold at every $t$.");
        let bound = |label: &str, style, factor: f64| {
            line(label, style, Ink::Green, &|n| self.t * factor / n, shortest, longest)
        };
        report.figures.push(
            Figure::new(
                "Ring minus band",
                Axis::log("sites $n$").with_ticks(lengths),
                Axis::log("$F_{ring} − F_{band}$"),
            )
            .with(bound("the paper's bound $tw$/2$n$", Style::Line, w / 2.0))
            .with(bound("sharper bound $t(w + 1)$/8$n$", Style::Thin, (w + 1.0) / 8.0))
            .with(measured("measured", Style::Dots, Ink::Blue, &points)),
        );
        report.blank_if(uncoupled(self.t));
    }
}
