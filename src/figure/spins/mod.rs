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

    /// A point picked on the figure is in the coordinates of the placement: see [`Placement::nearest`].
    pub fn figure(self, title: impl Into<String>) -> Figure {
        Figure { spins: Some(self), ..Figure::new(title, Axis::linear("x"), Axis::linear("y")) }
    }

    fn is_unsatisfied(&self, (i, j, coupling): (usize, usize, f64)) -> bool {
        coupling * self.values[i] * self.values[j] < 0.0
    }

    fn name(&self, site: usize) -> String {
        self.names.get(site).cloned().unwrap_or_else(|| site.to_string())
    }

    pub(super) fn pixels<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = Point> + 'a {
        self.placement.places.iter().map(|&(x, y)| scene.frame.at(scene.x.fraction(x), scene.y.fraction(y)))
    }

    /// The spin nearest to a point, given as fractions of the frame.
    pub(super) fn read(&self, scene: &Scene, [across, up]: [f64; 2]) -> Option<Reading> {
        let site = self.placement.nearest((scene.x.value_at(across), scene.y.value_at(up)))?;
        let own = || self.bonds.entries().filter(|&(i, j, _)| i == site || j == site);
        let unsatisfied = own().filter(|&bond| self.is_unsatisfied(bond)).count();
        let pull: f64 = own().map(|(i, j, coupling)| coupling * self.values[i + j - site]).sum();
        let value = match self.values[site] {
            1.0 => "spin: up (+1)".into(),
            -1.0 => "spin: down (−1)".into(),
            mean => format!("mean spin: {}", fixed(mean, 3)),
        };
        let lines = vec![
            // A dollar sign would start a formula, so a name shows its full-width twin.
            format!("site {}", self.name(site).replace('$', "＄")),
            value,
            format!("unsatisfied bonds: {} of {}", count(unsatisfied), count(own().count())),
            format!("pull of its neighbours: {}", number(pull, 3)),
        ];
        Some(Reading { at: self.pixels(scene).nth(site)?, lines })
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
        let header = ["kind", "site", "other", "x", "y", "value", "satisfied"].map(String::from).to_vec();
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
