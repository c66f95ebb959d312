//! `sandwich`: the lecture's four steps from a concentrated free energy to a concentrated observable.

use std::f64::consts::LN_2;

use crate::Result;
use crate::experiments::perturbed::Perturbed;
use crate::figure::text::fixed;
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::numeric::statistics::spread;
use crate::settings::{H, Kind, Number, Parameter, SEED, Settings, T};
use crate::views::averages::{measured, samples, with_error};
use crate::views::claims::claimed;
use crate::views::survey::{Agenda, Batch, FEWEST, Findings, Survey, Table};
use crate::views::{Report, Tone};

/// Curves have this many points for each step delta, and reach three steps to either side of the centre.
const PER_STEP: usize = 4;
const CENTRE: usize = 3 * PER_STEP;

pub struct Sandwich;

/// The model, the name of its perturbation, the places along the curves, and the numbers of spins.
struct Setup {
    model: Perturbed,
    name: &'static str,
    places: Vec<f64>,
    sizes: [usize; 4],
}

fn setup(settings: &Settings) -> Setup {
    let (beta, lambda) = (settings.number("beta"), settings.number("lambda"));
    let (model, name, centre, sizes) = match settings.choice("model") {
        0 => (Perturbed::Spherical { beta }, "λ", lambda, [16, 64, 256, 1024]),
        1 => (Perturbed::Sk { t: settings.number("t") }, "h", settings.number("h"), [5, 8, 13, 20]),
        _ => (Perturbed::Kink { beta }, "λ", lambda, [16, 64, 256, 1024]),
    };
    let place = |k: usize| centre + (k as f64 - CENTRE as f64) / PER_STEP as f64 * settings.number("delta");
    Setup { model, name, places: (0..=2 * CENTRE).map(place).collect(), sizes }
}

/// The slopes of the chords to the right and to the left of the middle one of three values.
fn chords([before, centre, after]: [f64; 3], delta: f64) -> [f64; 2] {
    [(after - centre) / delta, (centre - before) / delta]
}

fn around_centre(values: &[f64]) -> [f64; 3] {
    [values[CENTRE - PER_STEP], values[CENTRE], values[CENTRE + PER_STEP]]
}

impl Survey for Sandwich {
    const NAME: &str = "sandwich";
    const TITLE: &str = "Chords trap the derivative";
    const PARAMETERS: &[Parameter] = &[
        Kind::Choice(&[("spherical", "spiked sphere"), ("sk", "SK"), ("kink", "with a kink")]).named(
            "model",
            "model",
            "The spiked spherical model; SK, perturbed by its field; or Curie-Weiss in random fields.",
        ),
        Number::real(0.05, 4.0)
            .or(1.0)
            .slider(0.05, 4.0, 0.05)
            .named("beta", "coldness $β$", "One over the temperature.")
            .only_for("model", &["spherical", "kink"])
            .or_for("model", "kink", 2.0),
        Number::real(-10.0, 10.0)
            .or(-2.0)
            .slider(-4.0, 1.0, 0.02)
            .named("lambda", "perturbation $λ$", "What the observable is multiplied by in the energy.")
            .only_for("model", &["spherical", "kink"])
            .or_for("model", "kink", 0.0),
        T.only_for("model", &["sk"]),
        H.only_for("model", &["sk"]),
        Number::real(1e-4, 1.0).or(0.2).log_slider(0.01, 1.0).named("delta", "step $δ$", "How far each chord reaches."),
        SEED,
        samples(100),
    ];

    fn points(settings: &Settings, agenda: &mut Agenda) -> Result<()> {
        let sizes = setup(settings).sizes;
        agenda.once("limit", &["seed"]);
        agenda.add("slopes", &[], &sizes, &|_| settings.whole("samples"));
        agenda.add("curves", &[], &[sizes[0], sizes[3]], &|_| FEWEST);
        Ok(())
    }

    /// A curve's row ends with its slope at the centre. A row of slopes is U_n, then the three in rising order.
    async fn measure(Batch { part, size, settings, samples }: Batch, table: &mut Table) -> Result<()> {
        let Setup { model, places, .. } = setup(&settings);
        for sample in samples {
            if part == "slopes" {
                let at = model.sample(size, settings.seed(), sample, &around_centre(&places)).await?;
                let [right, left] = chords([at[0][0], at[1][0], at[2][0]], settings.number("delta"));
                table.push(&[at[1][0], right, at[1][1], left]);
                continue;
            }
            let mut at =
                if part == "curves" { model.sample(size, settings.seed(), sample, &places).await? } else { Vec::new() };
            while at.len() < places.len() {
                at.push(model.limit(places[at.len()]).await?);
            }
            table.push(&at.iter().map(|values| values[0]).chain([at[CENTRE][1]]).collect::<Vec<f64>>());
        }
        Ok(())
    }

    fn draw(settings: &Settings, findings: &Findings, report: &mut Report) {
        let (Setup { model, name, places, sizes }, delta) = (setup(settings), settings.number("delta"));
        let is_proven = !matches!(model, Perturbed::Sk { t } if t >= LN_2);
        let (x, n) = (|| Axis::linear(format!("${name}$")), || Axis::sizes("spins $n$", &sizes));
        let curve = |label: &str, style, ink, values: &[f64]| {
            Series::new(label, style, ink, places.iter().copied().zip(values.iter().copied()))
        };
        let mut energies = Figure::new("Steps 1 and 2: $U_n$ nears a limit", x(), Axis::linear("free energy $U_n$"));
        for (size, ink) in [(sizes[0], Ink::Orange), (sizes[3], Ink::Blue)] {
            for (sample, row) in findings.table("curves", size).iter().flat_map(|table| table.rows()).enumerate() {
                energies.series.push(
                    curve(&format!("samples at $n$ = {size}"), Style::Thin, ink, row).faded(0.7).listed(sample == 0),
                );
            }
        }

        let mut one = Figure::new(
            format!("Step 3: one sample at $n$ = {}", sizes[0]),
            x(),
            Axis::linear("$U_n$ less its tangent"),
        );
        if let Some(row) = findings.table("curves", sizes[0]).map(Table::row) {
            let tangent = |place: f64| row[CENTRE] + row[2 * CENTRE + 1] * (place - places[CENTRE]);
            let bent: Vec<f64> = places.iter().zip(row).map(|(&place, value)| value - tangent(place)).collect();
            let [right, left] = chords(around_centre(&bent), delta);
            let straight = |label: &str, ink, slope: f64| {
                Series::at(label, Style::Thin, ink, &[places[0], places[2 * CENTRE]], &|place| {
                    slope * (place - places[CENTRE])
                })
            };
            let ends = around_centre(&places).into_iter().zip(around_centre(&bent));
            one.series = vec![
                curve("$U_n$", Style::Line, Ink::Orange, &bent),
                straight("tangent", Ink::Blue, 0.0),
                straight("right chord", Ink::Red, right),
                straight("left chord", Ink::Purple, left),
                Series::new("ends of the chords", Style::Dots, Ink::Text, ends).listed(false),
            ];
        }

        let mut slopes = Figure::new("Step 4: the slopes and their limits", n(), Axis::linear("mean slope"));
        let limit = findings.once("limit").map(Table::row);
        let limits = limit.map_or([f64::NAN; 3], |row| {
            let [right, left] = chords(around_centre(row), delta);
            [right, row[2 * CENTRE + 1], left]
        });
        let three = [
            ("rightChord", "right chord", Ink::Red),
            ("observable", "observable", Ink::Blue),
            ("leftChord", "left chord", Ink::Purple),
        ];
        for (k, (key, label, ink)) in three.into_iter().enumerate() {
            let points = findings.means("slopes", k + 1);
            report.estimates(key, &points);
            report.number(&format!("{key}Limit"), limits[k]);
            let ends = [sizes[0] as f64, sizes[3] as f64];
            slopes.series.push(
                Series::at(&format!("limit of the {label}"), claimed(is_proven), ink, &ends, &|_| limits[k])
                    .faded(0.4)
                    .listed(false),
            );
            slopes.series.push(measured(label, Style::Dots, ink, &points));
        }
        if let Some(row) = limit {
            report.number("limit", row[CENTRE]);
            energies.series.push(curve("limit $u$", claimed(is_proven), Ink::Green, row));
            match limits[1].is_nan() {
                true => report.verdict(
                    Tone::Bad,
                    "$u$ has a kink here",
                    "Step 2 fails, so nothing makes the observable concentrate.",
                ),
                false => report.readout(
                    format!("$u′$ = {}", fixed(limits[1], 4)),
                    "The slope of the limit, which the observable tends to.",
                ),
            }
        }

        let mut spreads = Figure::new("Spread over samples", n(), Axis::log("standard deviation"));
        for (key, label, ink, column) in
            [("energySpread", "free energy $U_n$", Ink::Orange, 0), ("observableSpread", "observable", Ink::Blue, 2)]
        {
            let mut points = findings.estimates("slopes", &|table| spread(&table.column(column)));
            report.estimates(key, &points);
            points.retain(|(_, y)| y.value > 1e-13);
            spreads.series.push(measured(label, Style::Joined, ink, &points));
        }
        count_trapped(report, findings, &sizes, delta);
        report.figures = vec![energies, one, slopes, spreads];
        report.note(match model {
            Perturbed::Spherical { .. } => "Spins lie on a sphere of radius √$n$, with the energy ⟨$σ$, $Wσ$⟩ + $λσ_1^2$ for a Gaussian matrix $W$. The observable is the mean of $σ_1^2$/$n$.",
            Perturbed::Sk { .. } => "The Lab's SK model, with $U_n$ = −(log $Z$)/$n$, so the observable is minus the mean spin. The limit is Corollary 3, which is proved for $t$ < log 2.",
            Perturbed::Kink { .. } => "Spins ±1 with the energy −(Σ$σ_i$)$^2$/2$n$ + Σ($λ − h_i$)$σ_i$, for Gaussian fields $h_i$ of standard deviation 0.3. The observable is the mean spin.",
        });
        report.note(
            "Every sample is solved exactly. Bars are one standard error, and the pale lines of step 4 are the limits.",
        );
    }
}

fn count_trapped(report: &mut Report, findings: &Findings, sizes: &[usize], delta: f64) {
    let (mut trapped, mut total, rounding) = (0, 0, 1e-12 / delta);
    for row in sizes.iter().filter_map(|&size| findings.table("slopes", size)).flat_map(Table::rows) {
        trapped += usize::from(row[1] <= row[2] + rounding && row[2] <= row[3] + rounding);
        total += 1;
    }
    report.number("trapped", trapped as f64);
    report.number("samples", f64::from(total));
    if let Some(&(n, observable)) = findings.means("slopes", 2).last() {
        report.readout(
            format!("mean observable {} at $n$ = {n}", with_error(observable)),
            "Its mean over samples, with one standard error.",
        );
        report.readout(
            format!("between the chords in {trapped} of {total} samples"),
            "Concavity puts it there in every sample.",
        );
    }
}
