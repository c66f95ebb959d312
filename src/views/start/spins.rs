//! `spins`: heat-bath dynamics on one sample. The page runs it live; elsewhere it is a seeded run of fixed length.

use super::watching::{Arrangement, Moment, Watch};
use crate::Result;
use crate::figure::raster::{Panel, Raster};
use crate::figure::text::{count, fixed};
use crate::figure::{Axis, Figure, Ink, Series, Spins, Style};
use crate::model::ModelRecipe;
use crate::settings::model::{H, SEED, T, with_defaults, with_signal};
use crate::settings::{Attributes, parameters, real, whole};
use crate::tasks::{Memory, Outcomes, Running, Tasks, Ticket};
use crate::theory::claim::Regime;
use crate::truth::dynamics::REMEMBERED;
use crate::views::claims::claimed;
use crate::views::view::View;
use crate::views::{Report, Tone, Value};

const SCATTERED_SITES: usize = 300;
const REPLICAS: &str = "Two replicas";
const MEANS: &str = "Each spin's mean";

parameters! {
    pub struct Settings {
        model: ModelRecipe = with_signal(with_defaults("profile=lattice&side=48&radius=3", T.or(0.64), H.or(0.4))),
        /// Sweeps each second. In one sweep, every spin chooses afresh once.
        speed: f64 = real(0.1, 1e5).or(40.0).log_slider(1.0, 2000.0).main().label("speed"),
        seed: u32 = SEED,
        /// Names the random start. Another number starts both replicas afresh, on the same couplings.
        quench: u32 = SEED.label(""),
        /// The length of the run that is printed, exported and given to programs.
        sweeps: usize = whole(1, 10_000_000).or(400.0).log_slider(10.0, 10_000.0).label("sweeps in print"),
    }
}

pub struct SpinsView {
    watch: Watch,
    speed: f64,
    moment: Ticket<Moment>,
}

impl View for SpinsView {
    const NAME: &str = "spins";
    const TITLE: &str = "Spins in motion";

    type Settings = Settings;

    fn plan(Settings { model, speed, seed, quench, sweeps }: Settings, tasks: &mut Tasks) -> Result<Self> {
        model.profile.check_storable()?;
        let watch = Watch { model, seed, quench, sweeps };
        Ok(Self { moment: tasks.add(watch.clone()), watch, speed })
    }

    fn live(&self, memory: Memory, steps: usize) -> Option<Running> {
        Some(self.watch.clone().frame(memory, steps))
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        report.live_rate = Some(self.speed);
        let next_quench = Attributes::of_numbers([("quench", self.watch.quench.wrapping_add(1).into())]);
        report.offer("Start afresh", Self::NAME, next_quench);
        let Some(moment) = outcomes.get(&self.moment) else {
            let frame = |title: &str| Figure::new(title, Axis::linear(""), Axis::linear(""));
            return report.figures.extend([replicas(None), frame(""), frame(MEANS), frame("")]);
        };
        self.describe(report, &moment);
        let means = [("average so far", moment.averages.clone()), ("AMP's answer", moment.amp.clone())];
        let arrangement = &moment.expected.arrangement;
        report.figures =
            vec![replicas(Some(&moment)), overlaps(&moment), pair(MEANS, means, arrangement), against_amp(&moment)];
    }
}

impl SpinsView {
    fn describe(&self, report: &mut Report, moment: &Moment) {
        let &Moment { sweeps, averaged_sweeps, distance, noise, ref expected, .. } = moment;
        let overlap = moment.overlaps.last().map_or(f64::NAN, |&overlap| overlap.into());
        report.number("sweeps", sweeps as f64);
        report.number("overlap", overlap);
        report.number("predictedOverlap", expected.overlap);
        report.number("distanceFromAmp", distance);
        report.number("noise", noise);
        report.value("ampSettled", Value::Flag(expected.amp_has_settled));

        report.regime(&expected.claim);
        if !expected.amp_has_settled {
            report.verdict(
                Tone::Bad,
                "AMP has not settled",
                "AMP was still moving at its last step, so its answer means little.",
            );
        }
        report.readout(format!("sweep {}", count(sweeps as usize)), "In one sweep, every spin chooses afresh once.");
        if averaged_sweeps > 0 {
            report.readout(
                format!("averages are {} from AMP, with noise {}", fixed(distance, 2), fixed(noise, 2)),
                "Root mean squares over the spins. The noise comes from how far the two replicas' own averages differ. If it stops falling, they are stuck, and the averages are not the true means.",
            );
        }
        report.note("The averages start again whenever a setting changes.");
        let n = self.watch.model.n();
        if moment.is_up.len() < n {
            report.note(format!("Showing {} of {} spins.", count(moment.is_up.len()), count(n)));
        }
    }
}

/// The two replicas side by side, or a frame for them.
pub fn replicas(moment: Option<&Moment>) -> Figure {
    let Some(moment) = moment else { return Figure::new(REPLICAS, Axis::linear(""), Axis::linear("")) };
    let replica = |k: usize| moment.is_up.iter().map(|is_up| if is_up[k] { 1.0 } else { -1.0 }).collect();
    pair(REPLICAS, [("first", replica(0)), ("second", replica(1))], &moment.expected.arrangement)
}

fn pair(title: &str, [left, right]: [(&'static str, Vec<f32>); 2], arrangement: &Arrangement) -> Figure {
    match arrangement {
        Arrangement::Rows { columns } => {
            let panels = [left, right].map(|(caption, values)| Panel { caption, values });
            Raster { panels: panels.into(), columns: *columns, sign_names: ["up", "down"] }.figure(title)
        }
        Arrangement::Graph { placement, bonds } => {
            let widened = |values: Vec<f32>| values.into_iter().map(f64::from).collect();
            let graph = Spins::new(placement.clone(), widened(left.1), bonds.clone());
            graph.beside(widened(right.1)).figure(format!("{title}: {}, {}", left.0, right.0))
        }
    }
}

fn overlaps(Moment { sweeps, overlaps, expected, .. }: &Moment) -> Figure {
    let first = (sweeps - overlaps.len() as u64) as f64;
    let ends = [first, first + REMEMBERED as f64];
    let points = (1..).zip(overlaps).map(|(k, &overlap)| (first + f64::from(k), overlap.into()));
    let (label, style) = match expected.claim.regime {
        Regime::Unstable | Regime::Given => ("theory (not valid here)", Style::Dotted),
        _ => ("theory", claimed(expected.claim.is_proven())),
    };
    let x = Axis::whole("sweep").from(ends[0]).to(ends[1]);
    Figure::new("How alike they are", x, Axis::linear("overlap").from(-1.0).to(1.0))
        .with(Series::at(label, style, Ink::Orange, &ends, &|_| expected.overlap))
        .with(Series::new("the two replicas", Style::Thin, Ink::Blue, points))
}

fn against_amp(Moment { averages, amp, .. }: &Moment) -> Figure {
    let points = amp.iter().zip(averages).step_by(amp.len().div_ceil(SCATTERED_SITES));
    let axis = |label: &str| Axis::linear(label).from(-1.0).to(1.0);
    Figure::new("The two, spin by spin", axis("AMP's answer"), axis("average so far"))
        .with(Series::new("equal", Style::Thin, Ink::Muted, [(-1.0, -1.0), (1.0, 1.0)]))
        .with(Series::new(
            "spins",
            Style::Cloud,
            Ink::Blue,
            points.map(|(&amp, &average)| (amp.into(), average.into())),
        ))
}
