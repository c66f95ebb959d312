//! `cavity`: the mean squares that Lemmas 6, 7 and 8 bound, against K, and one sample's covariances.

use super::without_rounding;
use crate::Result;
use crate::experiments::cavity::mean_squares;
use crate::experiments::family::Family;
use crate::experiments::interpolation::Interpolation;
use crate::figure::heatmap::Colours;
use crate::figure::{Axis, Figure, Heatmap, Ink, Style};
use crate::numeric::means::MeanTable;
use crate::numeric::statistics::Estimate;
use crate::settings::{H, LAW, Number, Parameter, SEED, Settings, T};
use crate::truth::exact::{Plan, Want};
use crate::views::Report;
use crate::views::averages::{PROVED_SLOPES, measured, samples, slope_line};
use crate::views::survey::{Agenda, Batch, Findings, Survey, Table};

const SITES: usize = 96;
/// The sites that are measured, far from both ends.
const CENTRE: std::ops::Range<usize> = 44..52;
const NEIGHBOURS: [usize; 5] = [4, 8, 12, 16, 24];
const PICTURED_NEIGHBOURS: usize = 16;

/// Each mean square's name in `values`, its label, its colour, and the slope that is proved for it.
const SQUARES: [(&str, &str, Ink, &str); 4] = [
    ("covariance", "covariance", Ink::Blue, "−1"),
    ("cavity", "cavity equation", Ink::Purple, "−1"),
    ("removal", "removing a spin", Ink::Orange, "−1"),
    ("overlap", "overlap", Ink::Red, "−1/2"),
];

pub struct Cavity;

impl Survey for Cavity {
    const NAME: &str = "cavity";
    const TITLE: &str = "The cavity estimates";
    const PARAMETERS: &[Parameter] = &[
        T,
        H,
        Number::real(0.0, 1.0).or(1.0).slider(0.0, 1.0, 0.05).named(
            "u",
            "interpolation $u$",
            "How far along Guerra's interpolation: 0 is independent spins, and 1 the model itself.",
        ),
        LAW,
        SEED,
        samples(200),
    ];

    fn points(settings: &Settings, agenda: &mut Agenda) -> Result<()> {
        agenda.once("picture", &[]);
        // The widest band costs most and varies least.
        agenda.add("band", &[], &NEIGHBOURS, &|k| settings.whole("samples") / if k > 16 { 4 } else { 1 });
        Ok(())
    }

    async fn measure(Batch { part, size, settings, samples }: Batch, table: &mut Table) -> Result<()> {
        let is_picture = part == "picture";
        let model =
            settings.model(Family::Band.profile(if is_picture { PICTURED_NEIGHBOURS } else { size }, SITES).await?)?;
        let path = Interpolation::new(&model, &MeanTable::new(model.h()), Plan::new(model.profile()).await?).await?;
        for sample in samples {
            let gibbs = path.at(&path.sample(settings.seed(), sample).await?, settings.number("u"));
            if !is_picture {
                table.push(&mean_squares(&path, &gibbs, CENTRE).await.map(without_rounding));
                continue;
            }
            let m = gibbs.solve(Want::Magnetisations).await.m;
            for i in 0..SITES {
                let mut row = gibbs.covariances(i, &m).await;
                row.iter_mut().for_each(|value| *value = without_rounding(*value * *value).sqrt().copysign(*value));
                row[i] = f64::NAN;
                table.push(&row);
            }
        }
        Ok(())
    }

    fn draw(settings: &Settings, findings: &Findings, report: &mut Report) {
        let is_proven = report.hypothesis(settings, 1.0);
        if report.is_uncoupled(settings) {
            return;
        }
        let figure = |title: &str, y| Figure::new(title, Axis::sizes("neighbours $K$", &NEIGHBOURS), y);
        let mut figures = [
            figure("Lemmas 6 and 7", Axis::log("mean square")),
            figure("Lemma 8", Axis::log("mean $(R_{12}(i) − q_i)^2$")),
            figure("The same, times $K$", Axis::linear("$K$ × mean square").from(0.0)),
        ];
        let mut has_slope_line = [false; 2];
        for (column, (name, label, ink, proved)) in SQUARES.into_iter().enumerate() {
            let (points, panel) = (findings.means("band", column), column / 3);
            report.estimates(name, &points);
            if points.iter().all(|(_, y)| y.value == 0.0) {
                continue;
            }
            let proved = if is_proven { format!(" (proved {proved})") } else { String::new() };
            report.slope(&format!("{name}Slope"), &format!("{label}{proved}: slope"), &points);
            figures[panel].series.push(measured(label, Style::Dots, ink, &points));
            if is_proven {
                let (label, slope) = [("proved slope −1", -1.0), ("proved slope −1/2", -0.5)][panel];
                let is_first = !std::mem::replace(&mut has_slope_line[panel], true);
                figures[panel].series.push(slope_line(label, Style::Thin, Ink::Green, slope, &points).listed(is_first));
            }
            let scaled: Vec<(f64, Estimate)> = points.iter().map(|&(k, y)| (k, y.times(k))).collect();
            figures[2].series.push(measured(label, Style::Joined, ink, &scaled));
        }
        let axis = |label: &str| Axis::whole(label).from(-0.5).to(SITES as f64 - 0.5);
        let mut picture =
            Figure::new("One sample's covariances, $K$ = 16", axis("site $j$"), axis("site $i$").reversed());
        picture.heatmap = findings.once("picture").map(|table| Heatmap {
            label: "$m_{ij}$".into(),
            colours: Colours::Signed,
            columns: SITES,
            values: table.rows().flatten().copied().collect(),
            cells: [(-0.5, 1.0); 2],
        });
        report.figures = figures.into_iter().chain([picture]).collect();
        report.note("Exact, at the central sites of open bands of 96 sites; covariances and removals are between neighbours. Bars are one standard error.");
        if is_proven {
            report.note(PROVED_SLOPES);
        }
        if settings.number("u") == 0.0 {
            report.note("At $u$ = 0 the spins are independent, so only the overlap fluctuates.");
        } else if settings.number("u") == 1.0 && settings.number("h") == 0.0 {
            report.note("At $h$ = 0 every magnetisation is 0, so Lemma 7 holds exactly and is not drawn.");
        }
    }
}
