//! `ground-state`: the lowest state of one sample, how the sample cools towards it, and how its energy goes with n.

use super::ground_work::{Course, Drawing, Drawn, GroundEnergy, Searching};
use crate::Result;
use crate::calls::ground_state::EFFORT;
use crate::calls::sweep::Finding;
use crate::calls::sweep::template::Template;
use crate::experiments::average::{Curve, Experiment, mean_of};
use crate::experiments::thermal::{Cooling, Thermal};
use crate::experiments::truths::Basis;
use crate::figure::text::{count, fixed, number};
use crate::figure::{Axis, Figure, Ink, Series, Spins, Style};
use crate::model::ModelRecipe;
use crate::model::profile::Recipe;
use crate::numeric::statistics::Estimate;
use crate::record::Word;
use crate::settings::controls::Control;
use crate::settings::model::{H, SEED, T, with_defaults};
use crate::settings::{Attributes, Form, Input, parameters, whole};
use crate::tasks::{Outcomes, Task, Tasks, Ticket};
use crate::truth::ground::Search;
use crate::truth::monte_carlo::Budget;
use crate::views::averages::SAMPLES;
use crate::views::findings::findings_of;
use crate::views::view::View;
use crate::views::{Report, Tone, Value};

/// The limit of SK's ground energy per site at t = 1 and h = 0, by Parisi's formula.
const PARISI: f64 = -0.763_167;
/// In units of what a site feels. A glass freezes at about 1.
const TEMPERATURES: [f64; 9] = [0.35, 0.5, 0.65, 0.8, 1.0, 1.3, 1.6, 2.0, 2.5];
/// The curves against temperature are left out if each point would take longer.
const LONGEST_COOLING_SECONDS: f64 = 2.0;
/// The models of the last figure are small, so each gets this share of the effort.
const SMALL_EFFORT: f64 = 0.05;
const LONGEST_SMALL_SECONDS: f64 = 0.02;
const SIZES: [usize; 9] = [8, 12, 16, 24, 32, 48, 64, 128, 256];
const SIDES: [usize; 7] = [3, 4, 5, 6, 8, 11, 16];
const MOST_NAMED_SITES: usize = 100_000;

parameters! {
    pub struct Settings {
        model: ModelRecipe = with_defaults("profile=lattice&side=12&radius=1", T.or(1.0).main_if(false), H.or(0.0)),
        controls: Vec<Control> = |form: &mut Form| form.controls().cloned().collect(),
        site_names: Option<Input> = |form: &mut Form| form.site_names(),
        effort: f64 = EFFORT.main(),
        seed: u32 = SEED.main(),
        /// The length of each Monte Carlo chain at a temperature, where an exact answer would be slow.
        sweeps: usize = whole(16, 1_000_000).or(600.0).log_slider(100.0, 1e5).label("Monte Carlo sweeps"),
        samples: usize = SAMPLES.or(12.0),
    }
}

pub struct GroundStateView {
    settings: Settings,
    course: Ticket<Course>,
    drawn: Ticket<Drawn>,
    thermal: Vec<Ticket<Option<Thermal>>>,
    sizes: Vec<usize>,
    by_size: Curve<(f64, bool)>,
}

/// The same kind of model at each small size that it can have.
fn small_models(settings: &Settings) -> Vec<ModelRecipe> {
    let template = Template::new(settings.model.clone(), &settings.controls, 0, settings.samples);
    let is_lattice = matches!(settings.model.profile, Recipe::Lattice { .. });
    let (name, values) = if is_lattice { ("side", &SIDES[..]) } else { ("n", &SIZES[..]) };
    let has_size = !matches!(settings.model.profile, Recipe::Given { .. } | Recipe::Matrix { .. });
    let Some(variable) = template.variable("", name, &[]).ok().filter(|_| has_size) else { return Vec::new() };
    let models = values.iter().filter_map(|&value| Some(template.point(&variable, value as f64).ok()?.model));
    let seconds = |model: &ModelRecipe| GroundEnergy { model: model.clone(), effort: SMALL_EFFORT }.cost().seconds;
    models.filter(|model| seconds(model) <= LONGEST_SMALL_SECONDS).collect()
}

impl View for GroundStateView {
    const NAME: &str = "ground-state";
    const TITLE: &str = "The ground state";

    type Settings = Settings;

    fn plan(settings: Settings, tasks: &mut Tasks) -> Result<Self> {
        let Settings { ref model, effort, seed, sweeps, samples, .. } = settings;
        model.profile.check_storable()?;
        let course = tasks.add(Searching { model: model.clone(), search: Search { seed, effort } });
        let drawn = tasks.add(Drawing { model: model.clone(), seed });

        let models = small_models(&settings);
        let sizes: Vec<usize> = models.iter().map(ModelRecipe::n).collect();
        let at = |n: usize| {
            let model = models[sizes.partition_point(|&size| size < n)].clone();
            (GroundEnergy { model, effort: SMALL_EFFORT * effort }, samples)
        };
        let by_size = Curve::plan(tasks, &sizes, seed, &at);

        let cooling = |sweeps: usize, relative_temperature: f64| Cooling {
            model: model.clone(),
            budget: Budget { seed, chains: 16, sweeps },
            relative_temperature,
        };
        // A reader who asks for long chains has chosen to wait.
        let is_affordable = cooling(sweeps.min(600), 1.0).cost().seconds <= LONGEST_COOLING_SECONDS;
        let temperatures = TEMPERATURES.iter().rev().filter(|_| is_affordable);
        let thermal = temperatures.map(|&relative| tasks.add_in_round(1, cooling(sweeps, relative))).collect();
        Ok(Self { settings, course, drawn, thermal, sizes, by_size })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let course = outcomes.get(&self.course);
        report.is_pending = course.is_none();
        course.iter().for_each(|course| self.describe(course, report));
        let figures = [
            self.state(course.as_ref(), outcomes.get(&self.drawn), report),
            search(course.as_ref()),
            self.cooling(course.as_ref(), outcomes, report),
            self.by_size(outcomes, report),
        ];
        report.figures.extend(figures);
        if !matches!(self.settings.model.profile, Recipe::Sk { .. } | Recipe::Given { .. }) {
            report.offer("Try SK, against Parisi's value", Self::NAME, Attributes::parse("profile=sk&n=24&h=0"));
        }
    }
}

/// A whole number in full, and any other to seven digits.
fn shown(value: f64) -> String {
    if value == value.round() && value.abs() < 1e12 { fixed(value, 0) } else { number(value, 7) }
}

impl GroundStateView {
    fn describe(&self, Course { best, cut, .. }: &Course, report: &mut Report) {
        let energy = best.state.energy;
        report.number("energy", energy);
        report.number("cut", *cut);
        report.value("isExact", Value::Flag(best.is_exact));
        match best.is_exact {
            true => report.verdict(Tone::Good, "exact ground state", "No state has a lower energy."),
            false => report.verdict(
                Tone::Caution,
                "lowest state found",
                "This graph is too wide to solve exactly at this effort, so it was searched. A lower state may exist.",
            ),
        }
        report.readout(
            format!("energy {} ({} per site)", shown(energy), number(energy / best.state.spins.len() as f64, 4)),
            "Minus the sum of coupling times spin times spin over the bonds, minus the sum of field times spin over the sites.",
        );
        if self.settings.model.profile.is_given() {
            report.readout(
                format!("cut {}", shown(*cut)),
                "The sum of the given values over the pairs whose spins differ. With the signs flipped and no fields, the ground state has the largest cut.",
            );
        }
    }

    fn state(&self, course: Option<&Course>, drawn: Option<Drawn>, report: &mut Report) -> Figure {
        const TITLE: &str = "The lowest state";
        let Some((course, Drawn { sites, bonds, placement })) = course.zip(drawn) else {
            return Figure::new(TITLE, Axis::linear(""), Axis::linear(""));
        };
        let n = self.settings.model.n();
        if sites.len() < n {
            report.note(format!("The drawing shows {} neighbouring spins of the {}.", count(sites.len()), count(n)));
        }
        let names = self.settings.site_names.as_ref().filter(|_| n <= MOST_NAMED_SITES).and_then(Input::texts);
        let names = names.filter(|names| names.len() == n);
        let name = |site: &u32| names.as_ref().map_or_else(|| site.to_string(), |names| names[*site as usize].clone());
        let values = sites.iter().map(|&site| course.best.state.spins[site as usize].into()).collect();
        Spins::new(placement, values, bonds).named(sites.iter().map(name).collect()).figure(TITLE)
    }

    fn cooling(&self, course: Option<&Course>, outcomes: Outcomes, report: &mut Report) -> Figure {
        let x = Axis::linear("temperature $T$").from(0.0);
        let mut figure = Figure::new("Cooling this sample", x, Axis::linear("per site"));
        let found: Vec<Option<Thermal>> = self.thermal.iter().rev().filter_map(|ticket| outcomes.get(ticket)).collect();
        if self.thermal.is_empty() {
            return figure.or_say("This model is too large to follow through many temperatures.");
        }
        if found.iter().any(Option::is_none) {
            return figure.or_say("Without couplings or fields, the temperature changes nothing.");
        }
        let found: Vec<Thermal> = found.into_iter().flatten().collect();
        let Some(hottest) = found.last() else { return figure };
        // The energy shares an axis with numbers of about 1.
        let power = libm::log10(hottest.temperature / 2.5).round();
        let unit = libm::exp10(power);
        let energy_label = if power == 0.0 { "energy".into() } else { format!("energy ÷ {}", number(unit, 1)) };
        type Quantity<'a> = &'a dyn Fn(&Thermal) -> Estimate;
        let curves: [(&str, Ink, Quantity); 3] = [
            ("log $Z$", Ink::Green, &|at| at.log_z),
            ("entropy", Ink::Purple, &|at| at.entropy),
            (&energy_label, Ink::Blue, &|at| Estimate { value: at.energy.value / unit, error: at.energy.error / unit }),
        ];
        for (label, ink, of) in curves {
            let finding = |at: &Thermal| Finding { x: at.temperature, y: of(at), basis: at.basis, claim: None };
            figure.add_findings(label, Style::Joined, ink, &found.iter().map(finding).collect::<Vec<_>>());
        }
        if let Some(course) = course {
            let lowest = course.best.state.energy / self.settings.model.n() as f64 / unit;
            figure.series.push(Series::new("lowest state", Style::Here, Ink::Orange, [(0.0, lowest)]));
        }
        let worst = found.iter().map(|at| at.basis).max().unwrap_or(Basis::Exact);
        report.value("cooling", Value::Text(worst.name()));
        // The verdict explains the rings of all three curves at once.
        figure.series.iter_mut().for_each(|series| series.in_legend = series.style != Style::Rings);
        report.note(format!("At temperature $T$ a state of energy $E$ weighs exp(−$E$/$T$). {}", match worst {
            Basis::Unmixed => "The curves are from Monte Carlo. At a pale ring it has not mixed, and neither the value nor its bar can be trusted.",
            Basis::MonteCarlo => "The curves are from Monte Carlo, which has mixed at every temperature.",
            _ => "The curves are exact.",
        }));
        if worst == Basis::Unmixed {
            report.verdict(
                Tone::Bad,
                "cooling: some points not mixed",
                "At the pale rings of the curves against temperature, the chains may be stuck in different valleys. More sweeps can help.",
            );
        }
        figure
    }

    fn by_size(&self, outcomes: Outcomes, report: &mut Report) -> Figure {
        let model = &self.settings.model;
        let x = Axis::sizes("sites $n$", &[8, 16, 32, 64, 128]);
        let mut figure = Figure::new("Other samples, by size", x, Axis::linear("lowest energy per site"));
        let (Some(&smallest), Some(&largest)) = (self.sizes.first(), self.sizes.last()) else {
            return figure.or_say(match model.profile.is_given() {
                true => "Fixed couplings have only one size.",
                false => "This profile has no small versions to compare.",
            });
        };
        let points = self.by_size.points(outcomes);
        let found = findings_of(&points, &|rows| mean_of(rows, &|row| row.0), &|row| Basis::of_ground_state(row.1));
        report.findings("energyPerSite", &found);
        for (label, ink, basis) in [("exact", Ink::Blue, Basis::Exact), ("searched", Ink::Green, Basis::Searched)] {
            let own: Vec<Finding> = found.iter().copied().filter(|finding| finding.basis == basis).collect();
            figure.add_findings(label, Style::Dots, ink, &own);
        }
        if model.h == 0.0 && model.fields.is_none() && !found.is_empty() {
            let limit = PARISI * model.t.sqrt();
            let label = format!("SK as $n$ → ∞: {}", number(limit, 4));
            figure.series.push(Series::at(
                &label,
                Style::Line,
                Ink::Orange,
                &[smallest as f64, largest as f64],
                &|_| limit,
            ));
        }
        figure
    }
}

fn search(course: Option<&Course>) -> Figure {
    let figure = Figure::new("The search", Axis::linear("share of the work").from(0.0).to(1.0), Axis::linear("energy"));
    let Some(Course { best, rounds, .. }) = course else { return figure };
    if best.is_exact {
        return figure.or_say("No search was needed: this graph is small or narrow enough to solve exactly.");
    }
    let mut steps = Vec::new();
    let mut lowest = rounds[0].1;
    for &(done, energy) in rounds {
        steps.push((done, lowest));
        lowest = lowest.min(energy);
        steps.push((done, lowest));
    }
    figure.with(Series::new("lowest so far", Style::Line, Ink::Orange, steps)).with(Series::new(
        "each round of annealing",
        Style::Dots,
        Ink::Blue,
        rounds.iter().copied(),
    ))
}
