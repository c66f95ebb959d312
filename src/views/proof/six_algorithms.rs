//! `six-algorithms`: the size of each link in the chain from the magnetisations to AMP.

use std::f64::consts::LN_2;

use super::polynomial::DEGREE;
use super::without_rounding;
use crate::error::{Result, refuse};
use crate::experiments::chain::{Chain, MOST_CAVITY_SITES};
use crate::experiments::family::Family;
use crate::figure::text::number;
use crate::figure::{Axis, Figure, Ink, Style};
use crate::model::couplings::Disorder;
use crate::numeric::means::MeanTable;
use crate::proof::polynomial::Polynomial;
use crate::proof::self_avoiding::paths_per_site;
use crate::settings::{H, LAW, Number, Parameter, SEED, Settings, T};
use crate::truth::exact::Plan;
use crate::views::Report;
use crate::views::averages::{PROVED_SLOPES, line, measured, samples, slope_line};
use crate::views::survey::{Agenda, Batch, Findings, Survey, Table};
use crate::{Profile, Shape};

/// The first figure goes at least this deep.
const DEEP: usize = 5;
const COMPLETE: [usize; 5] = [5, 7, 9, 11, 13];
const RINGS: [usize; 4] = [8, 16, 32, 64];
const RING_SITES: usize = 256;
/// The most paths from one site: about a twentieth of a second.
const MOST_PATHS: f64 = 1e6;
/// On a ring, paths start from as many sites as this number of them allows.
const RING_PATHS: f64 = 3e5;

/// Each link's name in `values`, its label and its colour.
const LINKS: [(&str, &str, Ink); 6] = [
    ("truth", "truth–1", Ink::Text),
    ("start", "1–2", Ink::Green),
    ("activation", "2–3", Ink::Muted),
    ("loops", "3–4", Ink::Blue),
    ("echo", "4–5", Ink::Purple),
    ("amp", "5–6", Ink::Red),
];

pub struct SixAlgorithms;

/// The numbers of neighbours whose paths exist and are in reach. `sites` gives n from K.
fn in_reach(neighbours: &[usize], sites: fn(usize) -> usize, depth: usize) -> Vec<usize> {
    let fits = |&k: &usize| depth < sites(k) && paths_per_site(sites(k), k, depth) <= MOST_PATHS;
    neighbours.iter().copied().filter(fits).collect()
}

impl Survey for SixAlgorithms {
    const NAME: &str = "six-algorithms";
    const TITLE: &str = "Six algorithms";
    const PARAMETERS: &[Parameter] = &[
        Number::whole(1, 7).or(3.0).slider(1.0, 6.0, 1.0).named(
            "depth",
            "depth $k$",
            "How many steps the algorithms take, where K varies.",
        ),
        DEGREE,
        T,
        H,
        LAW,
        SEED,
        Number::whole(2, MOST_CAVITY_SITES).or(12.0).slider(6.0, MOST_CAVITY_SITES as f64, 1.0).named(
            "n",
            "sites $n$",
            "The size of the complete graph on which the depth varies.",
        ),
        samples(60),
    ];

    fn points(settings: &Settings, agenda: &mut Agenda) -> Result<()> {
        let (n, depth, count) = (settings.whole("n"), settings.whole("depth"), |_| settings.whole("samples"));
        let paths = paths_per_site(n, n - 1, depth);
        if paths > MOST_PATHS {
            refuse!(
                "depth",
                "is {depth}, which makes {paths} paths from each of n = {n} sites, past the limit of {MOST_PATHS}; lower either"
            );
        }
        let depths: Vec<usize> = (1..=depth.max(DEEP).min(n - 1)).collect();
        // Deep paths cost most and vary least.
        agenda.add("depth", &["depth"], &depths, &|k| count(0) * 3 / k.max(3) / (1 + k / 5));
        agenda.add("complete", &["n"], &in_reach(&COMPLETE, |k| k + 1, depth), &count);
        agenda.add("ring", &["n"], &in_reach(&RINGS, |_| RING_SITES, depth), &|k| count(0) / (1 + k / 64));
        Ok(())
    }

    async fn measure(Batch { part, size, settings, samples }: Batch, table: &mut Table) -> Result<()> {
        let (k, depth) =
            if part == "depth" { (settings.whole("n") - 1, size) } else { (size, settings.whole("depth")) };
        let (profile, plan, roots) = if part == "ring" {
            let roots = (RING_PATHS / paths_per_site(RING_SITES, k, depth)) as usize;
            (Profile::band(RING_SITES, k / 2, Shape::Flat, true)?, None, roots.clamp(1, RING_SITES))
        } else {
            let profile = Family::Complete.profile(k, 0).await?;
            (profile.clone(), Some(Plan::new(&profile).await?), k + 1)
        };
        let model = &settings.model(profile)?;
        let polynomial = &Polynomial::fit(model.h(), settings.whole("degree"), 1.0);
        let chain = Chain { model, table: &MeanTable::new(model.h()), polynomial, depth, exact: plan.as_ref(), roots };
        for sample in samples {
            let links = chain.links(Disorder::new(settings.seed(), sample)).await?;
            table.push(&links.map(without_rounding));
        }
        Ok(())
    }

    fn draw(settings: &Settings, findings: &Findings, report: &mut Report) {
        let (is_proven, depth) = (report.hypothesis(settings, 1.0), settings.whole("depth"));
        if report.is_trivial(settings) {
            return;
        }
        let deepest = depth.max(DEEP).min(settings.whole("n") - 1) as f64;
        let (complete, rings) = (in_reach(&COMPLETE, |k| k + 1, depth), in_reach(&RINGS, |_| RING_SITES, depth));
        let panels = [
            ("depth", String::from("Against the depth"), Axis::whole("depth $k$").including([1.0, deepest]), 0..6),
            ("complete", format!("Complete graphs, $k$ = {depth}"), Axis::sizes("neighbours $K$", &complete), 0..2),
            ("ring", format!("Rings, $k$ = {depth}"), Axis::sizes("neighbours $K$", &rings), 2..6),
        ];
        let mut worst = 0.0f64;
        for (part, title, x, links) in panels {
            let mut figure = Figure::new(title, x, Axis::log("mean square of the link"));
            for link in links {
                let ((name, label, ink), mut points) = (LINKS[link], findings.means(part, link));
                report.estimates(&format!("{name}{}{}", part[..1].to_ascii_uppercase(), &part[1..]), &points);
                points.iter().for_each(|(_, y)| worst = worst.max(y.value));
                points.retain(|(_, y)| 0.0 < y.value && y.value < 100.0);
                figure.series.push(measured(label, Style::Joined, ink, &points));
                // Lemma 11 and Proposition 16 bound these by a multiple of 1/K.
                if part != "depth" && [0, 3, 4].contains(&link) {
                    report.slope(&format!("{name}Slope"), &format!("{label}: slope"), &points);
                    let proved = slope_line("proved slope −1", Style::Line, ink, -1.0, &points).faded(0.4);
                    let is_first =
                        !figure.series.iter().any(|other| other.label == proved.label && !other.points.is_empty());
                    figure.series.extend(is_proven.then(|| proved.listed(is_first)));
                }
            }
            if part == "depth" && is_proven {
                let bound = |k: f64| 4.0 * libm::pow(LN_2, k);
                figure = figure.with(line("bound on 1–2", Style::Line, Ink::Green, &bound, 1.0, deepest).faded(0.4));
            }
            report.figures.extend((part != "ring" || !rings.is_empty()).then_some(figure));
        }
        report.note("A link joins two algorithms: 1 self-avoiding paths from exact cavities, 2 the same from Tanh 0, 3 with a polynomial, 4 non-backtracking, 5 polynomial AMP, 6 AMP. Bars are one standard error, and a link that is exactly 0 has no point: algorithms 2 to 6 agree at depth 1, and 3 and 4 at depth 2. Rings have 256 sites, too many for the exact cavities of algorithm 1.");
        if is_proven {
            report.note(PROVED_SLOPES);
        }
        if rings.len() < RINGS.len() {
            report.note(format!("Graphs with more than {} paths from a site are left out.", number(MOST_PATHS, 1)));
        }
        if worst > 1.0 {
            report.note("The polynomial blew up in some samples, which then dominate their means; points above 100 are left out.");
        }
    }
}
