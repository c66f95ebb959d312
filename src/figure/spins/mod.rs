//! Spins on a graph, as a figure without axes.

mod drawing;
mod placement;
mod stress;

pub use placement::Placement;

use super::probe::Reading;
use super::scene::{Point, Scene};
use super::text::{count, fixed, number};
use super::{Axis, Figure};
use crate::Matrix;

/// More spins than this are too small to read, and slow to place.
pub const MOST_SPINS: usize = 4096;

/// Up to this many bonds can be told apart under the cursor.
const FEW_BONDS: usize = 45;

#[derive(Clone, Copy)]
pub enum Part {
    Spin(usize),
    /// By its place among the bonds.
    Bond(usize),
}

fn pixel(scene: &Scene, (x, y): Point) -> Point {
    scene.frame.at(scene.x.fraction(x), scene.y.fraction(y))
}

#[derive(Clone, Debug)]
pub struct Spins {
    pub placement: Placement,
    /// From -1 to 1 for each site: a spin, or its mean.
    pub values: Vec<f64>,
    /// A positive bond asks its two spins to agree.
    pub bonds: Matrix,
    /// One for each site, or none. Without them, a site is known by its number.
    pub names: Vec<String>,
}

impl Spins {
    pub fn new(placement: Placement, values: Vec<f64>, bonds: Matrix) -> Self {
        Self { placement, values, bonds, names: Vec::new() }
    }

    pub fn named(self, names: Vec<String>) -> Self {
        Self { names, ..self }
    }

    /// A point picked on the figure is in the coordinates of the placement: see [`Self::part_at`].
    pub fn figure(self, title: impl Into<String>) -> Figure {
        Figure { spins: Some(self), ..Figure::new(title, Axis::linear("x"), Axis::linear("y")) }
    }

    /// This graph, and a copy of it to its right that holds other values.
    pub fn beside(mut self, values: Vec<f64>) -> Self {
        let n = self.values.len();
        let [low, high] = self.placement.corners();
        let shift = 1.15 * (high.0 - low.0) + 0.6 * self.placement.spacing();
        let copies: Vec<Point> = self.placement.places.iter().map(|&(x, y)| (x + shift, y)).collect();
        self.placement.places.extend(copies);
        self.values.extend(values);
        self.names = (0..2 * n).map(|site| self.name(site % n)).collect();
        let copies = self.bonds.entries().map(|(i, j, coupling)| (n + i, n + j, coupling));
        self.bonds = Matrix::from_entries(2 * n, self.bonds.entries().chain(copies));
        self
    }

    fn is_unsatisfied(&self, (i, j, coupling): (usize, usize, f64)) -> bool {
        coupling * self.values[i] * self.values[j] < 0.0
    }

    fn name(&self, site: usize) -> String {
        self.names.get(site).cloned().unwrap_or_else(|| site.to_string())
    }

    /// The spins, and then the bonds if they are few, each with its place.
    fn parts(&self) -> impl Iterator<Item = (Part, Point)> {
        let places = &self.placement.places;
        let has_few_bonds = self.bonds.values.len() <= FEW_BONDS && self.placement.period.is_none();
        // Off the middle, where the long bonds of a circle cross.
        let along =
            |i: usize, j: usize| (0.58 * places[i].0 + 0.42 * places[j].0, 0.58 * places[i].1 + 0.42 * places[j].1);
        let bonds = self.bonds.entries().enumerate().take_while(move |_| has_few_bonds);
        let sites = places.iter().enumerate().map(|(site, &place)| (Part::Spin(site), place));
        sites.chain(bonds.map(move |(k, (i, j, _))| (Part::Bond(k), along(i, j))))
    }

    /// What lies closest to a point of the placement.
    pub fn part_at(&self, point: Point) -> Option<(Part, Point)> {
        self.parts().min_by(|a, b| placement::distance(a.1, point).total_cmp(&placement::distance(b.1, point)))
    }

    pub(super) fn pixels<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = Point> + 'a {
        self.parts().map(|(_, place)| pixel(scene, place))
    }

    /// The spin or bond nearest to a point, given as fractions of the frame.
    pub(super) fn read(&self, scene: &Scene, [across, up]: [f64; 2]) -> Option<Reading> {
        let (part, place) = self.part_at((scene.x.value_at(across), scene.y.value_at(up)))?;
        let lines = match part {
            Part::Spin(site) => self.about_spin(site),
            Part::Bond(k) => self.about_bond(self.bonds.entries().nth(k)?),
        };
        Some(Reading { at: pixel(scene, place), lines })
    }

    /// A dollar sign would start a formula, so a name shows its full-width twin.
    fn shown_name(&self, site: usize) -> String {
        self.name(site).replace('$', "＄")
    }

    fn about_bond(&self, bond @ (i, j, coupling): (usize, usize, f64)) -> Vec<String> {
        vec![
            format!("bond from {} to {}: {}", self.shown_name(i), self.shown_name(j), number(coupling, 3)),
            if self.is_unsatisfied(bond) { "unsatisfied" } else { "satisfied" }.into(),
        ]
    }

    fn about_spin(&self, site: usize) -> Vec<String> {
        let own = || self.bonds.entries().filter(|&(i, j, _)| i == site || j == site);
        let unsatisfied = own().filter(|&bond| self.is_unsatisfied(bond)).count();
        let pull: f64 = own().map(|(i, j, coupling)| coupling * self.values[i + j - site]).sum();
        let value = match self.values[site] {
            1.0 => "spin: up (+1)".into(),
            -1.0 => "spin: down (−1)".into(),
            mean => format!("mean spin: {}", fixed(mean, 3)),
        };
        vec![
            format!("site {}", self.shown_name(site)),
            value,
            format!("unsatisfied bonds: {} of {}", count(unsatisfied), count(own().count())),
            format!("pull of its neighbours: {}", number(pull, 3)),
        ]
    }

    pub(super) fn description(&self) -> String {
        let up = self.values.iter().filter(|&&value| value > 0.0).count();
        let down = self.values.iter().filter(|&&value| value < 0.0).count();
        let unsatisfied = self.bonds.entries().filter(|&bond| self.is_unsatisfied(bond)).count();
        let bonds = self.bonds.values.len();
        format!("Spins on a graph: {up} up and {down} down. Unsatisfied bonds: {unsatisfied} of {bonds}.")
    }

    /// A header, a row for each spin, and a row for each bond.
    pub(super) fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        use super::table::number;
        let name = |site: usize| crate::formats::guarded(&self.name(site));
        let header = ["series", "site", "other", "x", "y", "value", "satisfied"].map(String::from).to_vec();
        let spins = self.placement.places.iter().zip(&self.values).enumerate().map(move |(site, (&(x, y), &value))| {
            vec!["spin".into(), name(site), String::new(), number(x), number(y), number(value), String::new()]
        });
        let bonds = self.bonds.entries().map(move |bond @ (i, j, coupling)| {
            let satisfied = (!self.is_unsatisfied(bond)).to_string();
            vec!["bond".into(), name(i), name(j), String::new(), String::new(), number(coupling), satisfied]
        });
        [header].into_iter().chain(spins).chain(bonds)
    }
}
