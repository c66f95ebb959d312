//! `frustration`: a few spins and their bonds, to flip by hand, with the Gibbs probability of every state.

use crate::Matrix;
use crate::error::{Result, quoted, refuse};
use crate::figure::spins::Part;
use crate::figure::text::{fixed, number};
use crate::figure::{Axis, Figure, Ink, Placement, Series, Spins, Style};
use crate::numeric::pace::finish;
use crate::settings::{Attributes, parameters, real, text};
use crate::tasks::{Outcomes, Tasks};
use crate::views::view::View;
use crate::views::{Report, Tone, Value};

const MOST_SPINS: usize = 9;
/// Energies closer than this are equal.
const TIE: f64 = 1e-9;

const TRIANGLE: &str = "1-2 2-3 1-3";
const GRAPHS: [(&str, &str); 4] = [
    ("Triangle", TRIANGLE),
    ("Square", "1-2 2-3 3-4 1-4"),
    ("All pairs of five", "1+2 1-3 1+4 1-5 2-3 2+4 2+5 3+4 3-5 4-5"),
    ("Grid", "1+2 2-3 4+5 5+6 7-8 8+9 1-4 4+7 2+5 5-8 3+6 6+9"),
];

parameters! {
    pub struct Settings {
        /// At a high temperature all states are about equally likely. At a low one, those of least energy take over.
        temperature: f64 = real(0.01, 1000.0).or(2.0).log_slider(0.1, 20.0).main().label("temperature $T$"),
        /// A pull on every spin to point up.
        field: f64 = real(-100.0, 100.0).or(0.0).slider(0.0, 3.0, 0.05).main().label("field $H$"),
        /// Pairs of spins, counted from 1. 1+2 wants its two spins the same, and 1-2 wants them opposite.
        bonds: String = text(TRIANGLE).label("bonds"),
        /// A sign for each spin in turn: + for up and - for down. Those left out are up.
        spins: String = text("+").label("spins"),
    }
}

fn read_bonds(text: &str) -> Result<Matrix> {
    let mut entries: Vec<(usize, usize, f64)> = Vec::new();
    for word in text.split([' ', ',']).filter(|word| !word.is_empty()) {
        let site = |text: &str| text.parse::<usize>().ok().filter(|site| (1..=MOST_SPINS).contains(site));
        let sites = word.split_once(['+', '-', '−']).and_then(|(a, b)| site(a).zip(site(b)));
        let Some((a, b)) = sites.filter(|(a, b)| a != b) else {
            refuse!("bonds", "has {}; give two spins from 1 to {MOST_SPINS} with + or - between them", quoted(word));
        };
        let pair = (a.min(b) - 1, a.max(b) - 1);
        if entries.iter().any(|&(i, j, _)| (i, j) == pair) {
            refuse!("bonds", "joins {a} and {b} twice; keep one of those bonds");
        }
        entries.push((pair.0, pair.1, if word.contains('+') { 1.0 } else { -1.0 }));
    }
    let Some(last) = entries.iter().map(|entry| entry.1).max() else {
        refuse!("bonds", "is empty; give some, such as {TRIANGLE}");
    };
    Ok(Matrix::from_entries(last + 1, entries))
}

fn bonds_text(bonds: &Matrix) -> String {
    let word = |(i, j, sign): (usize, usize, f64)| format!("{}{}{}", i + 1, if sign > 0.0 { '+' } else { '-' }, j + 1);
    bonds.entries().map(word).collect::<Vec<String>>().join(" ")
}

/// A state of n spins: bit i is set if spin i is down.
#[derive(Clone, Copy, PartialEq)]
struct State {
    n: usize,
    bits: usize,
}

impl State {
    fn read(n: usize, text: &str) -> Result<Self> {
        let signs: Vec<char> = text.chars().filter(|sign| !sign.is_whitespace()).collect();
        if signs.len() > n || signs.iter().any(|sign| !"+-−".contains(*sign)) {
            refuse!("spins", "is {}; give + or - for each of the {n} spins that the bonds join", quoted(text));
        }
        Ok(Self { n, bits: signs.iter().enumerate().map(|(site, &sign)| usize::from(sign != '+') << site).sum() })
    }

    fn spin(self, site: usize) -> f64 {
        if self.bits >> site & 1 == 0 { 1.0 } else { -1.0 }
    }

    fn spins(self) -> impl Iterator<Item = f64> {
        (0..self.n).map(move |site| self.spin(site))
    }

    fn spelt(self, up: char, down: char) -> String {
        self.spins().map(|spin| if spin > 0.0 { up } else { down }).collect()
    }

    fn as_attribute(self) -> Attributes {
        [("spins", self.spelt('+', '-'))].into_iter().collect()
    }
}

#[derive(Clone, Copy)]
struct Level {
    state: State,
    energy: f64,
    probability: f64,
}

pub struct Frustration {
    bonds: Matrix,
    now: State,
    /// Every state, from the least energy up.
    levels: Vec<Level>,
    log_z: f64,
}

impl View for Frustration {
    const NAME: &str = "frustration";
    const TITLE: &str = "Frustration";

    type Settings = Settings;

    fn plan(Settings { temperature, field, bonds, spins }: Settings, _: &mut Tasks) -> Result<Self> {
        let bonds = read_bonds(&bonds)?;
        let now = State::read(bonds.n, &spins)?;
        let level = |bits: usize| {
            let state = State { bits, ..now };
            let of_bonds: f64 = bonds.entries().map(|(i, j, sign)| sign * state.spin(i) * state.spin(j)).sum();
            Level { state, energy: 0.0 - of_bonds - field * state.spins().sum::<f64>(), probability: 0.0 }
        };
        let mut levels: Vec<Level> = (0..1 << bonds.n).map(level).collect();
        levels.sort_by(|a, b| a.energy.total_cmp(&b.energy));
        // Weights are relative to the largest, so that none overflows.
        let least = levels[0].energy;
        let weight = |level: &Level| libm::exp((least - level.energy) / temperature);
        let total: f64 = levels.iter().map(weight).sum();
        levels.iter_mut().for_each(|level| level.probability = weight(level) / total);
        Ok(Self { bonds, now, levels, log_z: libm::log(total) - least / temperature })
    }

    fn report(&self, _: Outcomes, report: &mut Report) {
        let rank = self.levels.iter().position(|level| level.state == self.now).expect("every state has a level");
        let ground_states = self.levels.iter().take_while(|level| level.energy < self.levels[0].energy + TIE).count();
        self.describe(report, self.levels[rank], ground_states);
        self.draw_graph(report);
        self.draw_probabilities(report, rank, ground_states);
        for (label, bonds) in GRAPHS {
            report.offer(label, Self::NAME, [("bonds", bonds), ("spins", "+")].into_iter().collect());
        }
    }
}

impl Frustration {
    fn unsatisfied(&self, state: State) -> usize {
        self.bonds.entries().filter(|&(i, j, sign)| sign * state.spin(i) * state.spin(j) < 0.0).count()
    }

    fn describe(&self, report: &mut Report, Level { state, energy, probability }: Level, ground_states: usize) {
        let unsatisfied = self.unsatisfied(state);
        let fewest = self.levels.iter().map(|level| self.unsatisfied(level.state)).min().unwrap_or(0);
        report.number("energy", energy);
        report.number("probability", probability);
        report.number("unsatisfied", unsatisfied as f64);
        report.number("logZ", self.log_z);
        report.number("groundEnergy", self.levels[0].energy);
        report.number("groundStates", ground_states as f64);
        report.value("frustrated", Value::Flag(fewest > 0));

        report.readout(
            format!("energy $E$ = {}", fixed(energy, if energy.fract() == 0.0 { 0 } else { 2 })),
            "Each satisfied bond lowers the energy by 1, and each unsatisfied one raises it by 1. Each up spin lowers it by H, and each down spin raises it by H.",
        );
        report.readout(
            format!("{unsatisfied} of {} bonds unsatisfied", self.bonds.values.len()),
            "A bond is unsatisfied when its two spins do not do what it wants.",
        );
        let shown = if probability < 1e-15 { "below $10^{−15}$".into() } else { number(probability, 3) };
        report.readout(
            format!("probability {shown}"),
            "The Gibbs probability of this state: exp(-E/T), over the sum Z of that for all states.",
        );
        match fewest {
            0 => report.verdict(Tone::Good, "not frustrated", "Some state satisfies every bond."),
            _ => report.verdict(Tone::Caution, "frustrated", "No state satisfies every bond."),
        }
        let ties = if ground_states == 1 { "One state has".into() } else { format!("{ground_states} states share") };
        report.note(format!(
            "Click a spin or a bond to flip it. {ties} the least energy, of {} in all.",
            self.levels.len()
        ));
    }

    fn draw_graph(&self, report: &mut Report) {
        let names = (1..=self.bonds.n).map(|site| site.to_string()).collect();
        let graph = Spins::new(finish(Placement::of(&self.bonds)), self.now.spins().collect(), self.bonds.clone());
        report.figures.push(graph.clone().named(names).figure("One state"));
        let now = self.now;
        report.on_pick(0, move |point| match graph.part_at(point) {
            Some((Part::Spin(site), _)) => State { bits: now.bits ^ 1 << site, ..now }.as_attribute(),
            Some((Part::Bond(k), _)) => {
                let mut bonds = graph.bonds.clone();
                bonds.values[k] *= -1.0;
                [("bonds", bonds_text(&bonds))].into_iter().collect()
            }
            None => Attributes::default(),
        });
    }

    fn draw_probabilities(&self, report: &mut Report, rank: usize, ground_states: usize) {
        let count = self.levels.len();
        let mut x = Axis::whole("state, from the least energy up").from(-0.6).to(count as f64 - 0.4);
        x.names = self.levels.iter().map(|level| level.state.spelt('↑', '↓')).collect();
        let y = Axis::linear("probability").from(0.0).including([1.0 / ground_states as f64]);
        let bar = |rank: usize| (rank as f64, self.levels[rank].probability);
        report.figures.push(
            Figure::new("The probability of every state", x, y)
                .with(Series::new("least energy", Style::Bars, Ink::Blue, (0..ground_states).map(bar)))
                .with(Series::new("higher", Style::Bars, Ink::Muted, (ground_states..count).map(bar)))
                .with(Series::new("this state", Style::Here, Ink::Red, [bar(rank)])),
        );
        let states: Vec<State> = self.levels.iter().map(|level| level.state).collect();
        report.on_pick(1, move |(x, _)| states[(x.round() as usize).min(count - 1)].as_attribute());
    }
}
