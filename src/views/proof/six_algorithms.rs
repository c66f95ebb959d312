//! `six-algorithms`: the size of each link in the chain from the magnetisations to AMP.

use std::f64::consts::LN_2;

use super::polynomial::DEGREE;
use crate::error::{Result, refuse};
use crate::experiments::average::Curve;
use crate::experiments::chain::{Chain, Links, MOST_CAVITY_SITES};
use crate::experiments::family::Family;
use crate::figure::text::number;
use crate::figure::{Axis, Figure, Ink, Style};
use crate::proof::self_avoiding::paths_per_site;
use crate::settings::model::{Conditions, SEED};
use crate::settings::{parameters, whole};
use crate::tasks::{Outcomes, Tasks};
use crate::views::Report;
use crate::views::averages::{PROVED_SLOPES, SAMPLES, line, measured, slope_line};
use crate::views::claims::{Verdict, trivial, unless};
use crate::views::view::View;

/// The first figure goes at least this deep.
const DEEP: usize = 5;
const COMPLETE: [usize; 5] = [5, 7, 9, 11, 13];
const RINGS: [usize; 4] = [8, 16, 32, 64];
const RING_SITES: usize = 256;
/// The most paths from one site: about a twentieth of a second.
const MOST_PATHS: f64 = 1e6;
/// On a ring, paths start from as many sites as this number of them allows.
const RING_PATHS: f64 = 3e5;
/// A larger mean square comes from samples in which the polynomial blew up.
const LARGEST_SHOWN: f64 = 100.0;

struct Link {
    /// In `values`.
    name: &'static str,
    label: &'static str,
    ink: Ink,
    of: fn(&Links) -> f64,
    /// Whether Lemma 11 or Proposition 16 bounds it by a multiple of 1/K.
    falls_with_k: bool,
}

/// Those that need exact cavities, and the others.
const CAVITY_LINKS: [Link; 2] = [
    Link { name: "truth", label: "truth–1 cavities", ink: Ink::Text, of: |links| links.truth, falls_with_k: true },
    Link { name: "start", label: "1–2 start", ink: Ink::Green, of: |links| links.start, falls_with_k: false },
];
const LATER_LINKS: [Link; 4] = [
    Link {
        name: "activation",
        label: "2–3 polynomial",
        ink: Ink::Muted,
        of: |links| links.activation,
        falls_with_k: false,
    },
    Link { name: "loops", label: "3–4 loops", ink: Ink::Blue, of: |links| links.loops, falls_with_k: true },
    Link { name: "echo", label: "4–5 Onsager term", ink: Ink::Purple, of: |links| links.onsager, falls_with_k: true },
    Link { name: "amp", label: "5–6 Tanh", ink: Ink::Red, of: |links| links.amp, falls_with_k: false },
];

parameters! {
    pub struct Settings {
        /// How many steps the algorithms take, where K varies.
        depth: usize = whole(1, 7).or(3.0).slider(1.0, 6.0, 1.0).main().label("depth $k$"),
        degree: usize = DEGREE,
        conditions: Conditions = Conditions::read,
        seed: u32 = SEED,
        /// The size of the complete graph on which the depth varies.
        n: usize = whole(2, MOST_CAVITY_SITES).or(12.0).slider(6.0, MOST_CAVITY_SITES as f64, 1.0).label("sites $n$"),
        samples: usize = SAMPLES.or(60.0),
    }
}

/// The numbers of neighbours whose paths exist and are in reach. `sites` gives n from K.
fn in_reach(neighbours: &[usize], sites: fn(usize) -> usize, depth: usize) -> Vec<usize> {
    let fits = |&k: &usize| depth < sites(k) && paths_per_site(sites(k), k, depth) <= MOST_PATHS;
    neighbours.iter().copied().filter(fits).collect()
}

struct Panel {
    /// In `values`.
    name: &'static str,
    sizes: Vec<usize>,
    links: Curve<Links>,
}

pub struct SixAlgorithms {
    depth: usize,
    excuse: Option<&'static str>,
    /// The largest K, and what may be claimed there.
    widest: usize,
    verdict: Verdict,
    by_depth: Panel,
    complete: Panel,
    rings: Panel,
}

impl View for SixAlgorithms {
    const NAME: &str = "six-algorithms";
    const TITLE: &str = "Six algorithms";

    type Settings = Settings;

    fn plan(Settings { depth, degree, conditions, seed, n, samples }: Settings, tasks: &mut Tasks) -> Result<Self> {
        let paths = paths_per_site(n, n - 1, depth);
        if paths > MOST_PATHS {
            refuse!(
                "depth",
                "is {depth}, which makes {paths} paths from each of n = {n} sites, past the limit of {MOST_PATHS}; lower either"
            );
        }
        let excuse = trivial(conditions.t, conditions.h);
        let on_complete = |k: usize, depth: usize| Chain {
            model: conditions.on(Family::Complete.recipe(k, 0)),
            degree,
            depth,
            has_cavities: true,
            roots: k + 1,
        };
        let on_ring = |k: usize| {
            let roots = ((RING_PATHS / paths_per_site(RING_SITES, k, depth)) as usize).clamp(1, RING_SITES);
            Chain {
                model: conditions.on(Family::Ring.recipe(k, RING_SITES)),
                degree,
                depth,
                has_cavities: false,
                roots,
            }
        };
        let mut panel = |name, sizes: Vec<usize>, at: &dyn Fn(usize) -> (Chain, usize)| Panel {
            name,
            links: Curve::plan(tasks, unless(excuse, &sizes), seed, at),
            sizes,
        };
        // Deep paths and wide rings cost most and vary least.
        let depths = (1..=depth.max(DEEP).min(n - 1)).collect();
        let by_depth = panel("Depth", depths, &|k| (on_complete(n - 1, k), samples * 3 / k.max(3) / (1 + k / 5)));
        let complete = panel("Complete", in_reach(&COMPLETE, |k| k + 1, depth), &|k| (on_complete(k, depth), samples));
        let rings = panel("Ring", in_reach(&RINGS, |_| RING_SITES, depth), &|k| (on_ring(k), samples / (1 + k / 64)));
        let widest = rings.sizes.last().copied().unwrap_or(RINGS[0]);
        let verdict = Verdict::plan(tasks, on_ring(widest).model);
        Ok(Self { depth, excuse, widest, verdict, by_depth, complete, rings })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let depth = self.depth;
        let is_proven = self.verdict.show_at(self.widest, outcomes, report);
        let deepest = self.by_depth.sizes.len() as f64;
        let mut worst = 0.0f64;
        let mut draw = |panel: &Panel, title: String, x: Axis, links: &[&Link]| {
            let mut figure = Figure::new(title, x, Axis::log("mean square of the change"));
            let points = panel.links.points(outcomes);
            let mut has_bound = false;
            for &&Link { name, label, ink, of, falls_with_k } in links {
                let mut means = points.means(&of);
                report.estimates(&format!("{name}{}", panel.name), &means);
                worst = means.iter().fold(worst, |worst, (_, y)| worst.max(y.value));
                means.retain(|(_, y)| 0.0 < y.value && y.value < LARGEST_SHOWN);
                figure.series.push(measured(label, Style::Joined, ink, &means));
                if falls_with_k && figure.x.log && !means.is_empty() {
                    report.slope(&format!("{name}Slope"), &format!("{label}: slope"), &means);
                    let bound = slope_line("proved slope −1", Style::Line, ink, -1.0, &means).faded(0.4);
                    figure.series.extend(is_proven.then(|| bound.listed(!std::mem::replace(&mut has_bound, true))));
                }
            }
            figure
        };
        let against_k = |panel: &Panel| Axis::sizes("neighbours $K$", &panel.sizes);
        let all_links: Vec<&Link> = CAVITY_LINKS.iter().chain(&LATER_LINKS).collect();
        let mut by_depth = draw(
            &self.by_depth,
            "Against the depth".into(),
            Axis::whole("depth $k$").including([1.0, deepest]),
            &all_links,
        );
        let complete = draw(
            &self.complete,
            format!("Complete graphs, $k$ = {depth}"),
            against_k(&self.complete),
            &CAVITY_LINKS.each_ref(),
        );
        let mut rings =
            draw(&self.rings, format!("Rings, $k$ = {depth}"), against_k(&self.rings), &LATER_LINKS.each_ref());
        if is_proven && !by_depth.is_blank() {
            let bound = |k: f64| 4.0 * libm::pow(LN_2, k);
            by_depth.series.push(line("bound on 1–2", Style::Line, Ink::Green, &bound, 1.0, deepest).faded(0.4));
        }
        if depth == 1 {
            rings = rings.or_say("At depth 1, algorithms 2 to 6 agree exactly. Go deeper.");
        }
        report.figures = vec![by_depth, complete, rings];

        report.note("A link joins two algorithms: 1 self-avoiding paths from exact cavities, 2 the same from Tanh 0, 3 with a polynomial, 4 non-backtracking, 5 polynomial AMP, 6 AMP. Bars are one standard error, and a link that is exactly 0 has no point: algorithms 2 to 6 agree at depth 1, and 3 and 4 at depth 2. Rings have 256 sites, too many for the exact cavities of algorithm 1.");
        if is_proven {
            report.note(PROVED_SLOPES);
        }
        if self.rings.sizes.len() < RINGS.len() {
            report.note(format!("Graphs with more than {} paths from a site are left out.", number(MOST_PATHS, 1)));
        }
        if worst > 1.0 {
            report.note("The polynomial blew up in some samples, which then dominate their means; points above 100 are left out.");
        }
        report.blank_if(self.excuse);
    }
}
