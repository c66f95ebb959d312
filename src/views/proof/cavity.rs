//! `cavity`: the mean squares that Lemmas 6, 7 and 8 bound, against K, and one sample's covariances.

use crate::experiments::average::{Curve, Measured};
use crate::experiments::cavity::{CavitySquares, Covariances, Squares};
use crate::figure::heatmap::Colours;
use crate::figure::{Axis, Figure, Heatmap, Ink, Style};
use crate::settings::model::{Conditions, SEED};
use crate::settings::{parameters, real};
use crate::tasks::{Outcomes, Tasks, Ticket};
use crate::views::Report;
use crate::views::averages::{PROVED_SLOPES, SAMPLES, measured, slope_line};
use crate::views::claims::{Verdict, uncoupled, unless};
use crate::views::family::{ChosenFamily, FamilyKind, Members};
use crate::views::view::View;
use crate::{Disorder, Result};

/// A family's size and its values of K. Each sample takes dozens of exact solves, so only a band can be long.
fn reach(family: ChosenFamily) -> (usize, &'static [usize]) {
    match family.family {
        FamilyKind::Band => (96, &[4, 8, 12, 16, 24]),
        FamilyKind::Ring => (48, &[4, 6, 8, 10]),
        FamilyKind::Regular | FamilyKind::Random => (18, &[4, 6, 8, 12, 16]),
        FamilyKind::Lattice => (25, &[4, 8, 12]),
    }
}

struct Quantity {
    /// In `values`.
    name: &'static str,
    label: &'static str,
    ink: Ink,
    of: fn(&Squares) -> f64,
}

/// Quantities that share a figure, and a bound that falls like a power of K.
struct Group {
    title: &'static str,
    axis: &'static str,
    proved_slope: f64,
    bound: &'static str,
    quantities: &'static [Quantity],
}

const GROUPS: [Group; 2] = [
    Group {
        title: "One spin's effect on another (Lemmas 6, 7)",
        axis: "mean square",
        proved_slope: -1.0,
        bound: "bound: slope −1 as $K$ → ∞",
        quantities: &[
            Quantity { name: "covariance", label: "covariance", ink: Ink::Blue, of: |squares| squares.covariance },
            Quantity { name: "cavity", label: "cavity equation", ink: Ink::Purple, of: |squares| squares.cavity },
            Quantity { name: "removal", label: "removing a spin", ink: Ink::Orange, of: |squares| squares.removal },
        ],
    },
    Group {
        title: "The overlap's spread (Lemma 8)",
        axis: "mean $(R_{12}(i) − q_i)^2$",
        proved_slope: -0.5,
        bound: "bound: slope −1/2 as $K$ → ∞",
        quantities: &[Quantity { name: "overlap", label: "overlap", ink: Ink::Red, of: |squares| squares.overlap }],
    },
];

parameters! {
    pub struct Settings {
        conditions: Conditions = Conditions::read,
        family: ChosenFamily = ChosenFamily::read,
        /// How far along Guerra's interpolation: 0 is independent spins, and 1 the model itself.
        u: f64 = real(0.0, 1.0).or(1.0).slider(0.0, 1.0, 0.05).main().label("interpolation $u$"),
        seed: u32 = SEED,
        samples: usize = SAMPLES.or(200.0),
    }
}

pub struct Cavity {
    settings: Settings,
    members: Members,
    verdict: Verdict,
    covariances: Ticket<Vec<f64>>,
    squares: Curve<Squares>,
}

/// The K of the one sample that is pictured.
fn pictured(members: &Members) -> usize {
    members.neighbours[members.neighbours.len() - 2]
}

impl View for Cavity {
    const NAME: &str = "cavity";
    const TITLE: &str = "The cavity estimates";

    type Settings = Settings;

    fn plan(settings: Settings, tasks: &mut Tasks) -> Result<Self> {
        let Settings { conditions, family, u, seed, samples } = settings;
        let (n, neighbours) = reach(family);
        let members = family.members(neighbours, n);
        let model = |k: usize| conditions.on(members.at(k));
        // The widest profile costs most and varies least.
        let at =
            |k: usize| (CavitySquares { model: model(k), u }, samples / if k == members.largest() { 4 } else { 1 });
        Ok(Self {
            verdict: Verdict::plan(tasks, model(members.largest())),
            covariances: tasks.add(Covariances {
                model: model(pictured(&members)),
                u,
                disorder: Disorder::new(seed, 0),
            }),
            squares: Curve::plan(tasks, unless(uncoupled(conditions.t), &members.neighbours), seed, &at),
            members,
            settings,
        })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        const INDEPENDENT: &str = "At $u$ = 0 the spins are independent, so only the overlap fluctuates.";
        let Settings { conditions, family, u, .. } = self.settings;
        let (n, _) = reach(family);
        let is_proven = self.verdict.show_at(self.members.largest(), outcomes, report);
        let points = self.squares.points(outcomes);
        let against_k = |title: &str, y| Figure::new(title, Axis::sizes("neighbours $K$", &self.members.neighbours), y);
        let mut scaled = against_k("The same, times $K$", Axis::linear("$K$ × mean square").from(0.0));
        for Group { title, axis, proved_slope, bound, quantities } in GROUPS {
            let mut figure = against_k(title, Axis::log(axis));
            for &Quantity { name, label, ink, of } in quantities {
                let means = points.means(&of);
                report.estimates(name, &means);
                if means.iter().all(|(_, y)| y.value == 0.0) {
                    continue;
                }
                report.slope(&format!("{name}Slope"), &format!("{name} slope"), &means);
                let is_first = figure.series.is_empty();
                figure.series.push(measured(label, Style::Dots, ink, &means));
                figure.series.extend(
                    is_proven
                        .then(|| slope_line(bound, Style::Thin, Ink::Green, proved_slope, &means).listed(is_first)),
                );
                let times_k: Measured = means.iter().map(|&(k, y)| (k, y.times(k))).collect();
                scaled.series.push(measured(label, Style::Joined, ink, &times_k));
            }
            report.figures.push(if u == 0.0 { figure.or_say(INDEPENDENT) } else { figure });
        }

        let sites = |label: &str| Axis::whole(label).from(-0.5).to(n as f64 - 0.5);
        let title = format!("One sample's covariances, $K$ = {}", pictured(&self.members));
        let mut picture = Figure::new(title, sites("site $j$"), sites("site $i$").reversed());
        picture.heatmap = outcomes.get(&self.covariances).map(|values| Heatmap {
            label: "$m_{ij}$".into(),
            colours: Colours::Signed,
            columns: n,
            values,
            cells: [(-0.5, 1.0); 2],
        });
        report.figures.extend([scaled, if u == 0.0 { picture.blank(INDEPENDENT) } else { picture }]);

        report.note(format!(
            "{} of {n} sites, solved exactly and measured at eight central sites; covariances and removals are between neighbours. Bars are one standard error.",
            family.in_words()
        ));
        report.offer_explore(self.members.explored(), "covariance cavity removal overlapSpread");
        if is_proven {
            report.note(PROVED_SLOPES);
        }
        if u == 0.0 {
            report.note(INDEPENDENT);
        } else if u == 1.0 && conditions.h == 0.0 {
            report.note("At $h$ = 0 every magnetisation is 0, so Lemma 7 holds exactly and is not drawn.");
        }
        report.blank_if(uncoupled(conditions.t));
    }
}
