//! Where the sites of a graph are drawn. It depends on the bonds alone, so a graph always looks the same.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use super::stress;
use crate::Matrix;
use crate::figure::scene::Point;

/// So few sites are clearest on a circle.
const FEW_SITES: usize = 6;
/// So are sites of which this share of all pairs is coupled.
const DENSE: f64 = 0.3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Placement {
    /// With y upwards, in any unit.
    pub places: Vec<Point>,
    /// The width and height of a torus. A bond that is shorter across its edge is drawn as two stubs.
    pub period: Option<Point>,
}

pub(super) fn distance(a: Point, b: Point) -> f64 {
    ((a.0 - b.0) * (a.0 - b.0) + (a.1 - b.1) * (a.1 - b.1)).sqrt()
}

/// The lower left and the upper right corner of the box around some points.
pub(super) fn corners(points: impl Iterator<Item = Point>) -> [Point; 2] {
    let widen = |[low, high]: [Point; 2], (x, y): Point| [(low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y))];
    points.fold([(f64::MAX, f64::MAX), (f64::MIN, f64::MIN)], widen)
}

impl Placement {
    pub fn at(places: Vec<Point>) -> Self {
        Self { places, period: None }
    }

    /// Clockwise from the top.
    pub fn circle(n: usize) -> Self {
        let angles = (0..n).map(|site| TAU * site as f64 / n as f64);
        Self::at(angles.map(|angle| (libm::sin(angle), libm::cos(angle))).collect())
    }

    /// A torus, row by row from the top.
    pub fn lattice(rows: usize, columns: usize) -> Self {
        let places = (0..rows * columns).map(|site| ((site % columns) as f64, (rows - 1 - site / columns) as f64));
        Self { places: places.collect(), period: Some((columns as f64, rows as f64)) }
    }

    /// A circle, a lattice, or places whose distances follow those along the bonds. It takes up to about 0.3 s
    /// for [`super::MOST_SPINS`] sites, so it belongs in a task.
    pub async fn of(bonds: &Matrix) -> Self {
        let n = bonds.n;
        if n <= FEW_SITES {
            return Self::circle(n);
        }
        let is_dense = bonds.values.len() as f64 > DENSE * (n * (n - 1) / 2) as f64;
        match Self::as_lattice(bonds) {
            Some(lattice) if !is_dense || bonds.values.len() <= 2 * n => lattice,
            _ if is_dense => Self::circle(n),
            _ => Self::at(stress::places(bonds).await),
        }
    }

    /// The lattice of which these are the bonds, if its sites are numbered row by row.
    fn as_lattice(bonds: &Matrix) -> Option<Self> {
        let n = bonds.n;
        let mut lattice = (3..=n / 3)
            .filter(|&columns| n.is_multiple_of(columns))
            .map(|columns| Self::lattice(n / columns, columns))
            .find(|lattice| lattice.is_filled_by(bonds))?;
        if !bonds.entries().any(|(i, j, _)| lattice.wraps(i, j)) {
            lattice.period = None;
        }
        // Figures are wider than they are high.
        let [_, (right, top)] = lattice.corners();
        if top > right {
            lattice.places.iter_mut().for_each(|place| *place = (top - place.1, right - place.0));
            lattice.period = lattice.period.map(|(width, height)| (height, width));
        }
        Some(lattice)
    }

    fn is_filled_by(&self, bonds: &Matrix) -> bool {
        let mean_degree = 2.0 * bonds.values.len() as f64 / bonds.n as f64;
        let mut longest = 1;
        for (i, j, _) in bonds.entries() {
            let (x, y) = self.step(i, j);
            longest = longest.max((x * x + y * y) as usize);
            if longest as f64 > mean_degree {
                return false;
            }
        }
        let within_reach: usize = (1..=longest.isqrt()).map(|x| 4 * ((longest - x * x).isqrt() + 1)).sum();
        // A grid may have open edges or holes. With longer bonds, a band could pass for a lattice with holes.
        let least_share = if longest == 1 { 0.65 } else { 0.9 };
        mean_degree >= least_share * within_reach as f64
    }

    /// The shortest way from site i to site j.
    pub(super) fn step(&self, i: usize, j: usize) -> Point {
        let x = self.places[j].0 - self.places[i].0;
        let y = self.places[j].1 - self.places[i].1;
        let around = |way: f64, period: f64| if 2.0 * way.abs() > period { way - period.copysign(way) } else { way };
        self.period.map_or((x, y), |(width, height)| (around(x, width), around(y, height)))
    }

    pub(super) fn wraps(&self, i: usize, j: usize) -> bool {
        self.step(i, j) != (self.places[j].0 - self.places[i].0, self.places[j].1 - self.places[i].1)
    }

    pub(super) fn corners(&self) -> [Point; 2] {
        corners(self.places.iter().copied())
    }

    /// The mean distance from a site to the next, judged on up to 64 sites.
    pub(super) fn spacing(&self) -> f64 {
        let to_next = |&place: &Point| {
            self.places.iter().map(|&other| distance(place, other)).filter(|&gap| gap > 0.0).reduce(f64::min)
        };
        let gaps: Vec<f64> = self.places.iter().step_by(self.places.len() / 64 + 1).filter_map(to_next).collect();
        if gaps.is_empty() { 1.0 } else { gaps.iter().sum::<f64>() / gaps.len() as f64 }
    }
}
