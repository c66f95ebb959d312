//! One value per site, reduced to what a figure can show.

use serde::{Deserialize, Serialize};

use crate::figure::heatmap::Colours;
use crate::figure::{Axis, Figure, Heatmap};
use crate::model::profile::Recipe;

const MOST_BINS: usize = 500;
const MOST_MAP_CELLS: usize = 200;

/// A run of consecutive sites.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Bin {
    pub centre: f64,
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

/// `value(i)` for `i < count`, in runs of equal length.
pub fn bins(count: usize, value: &dyn Fn(usize) -> f64) -> Vec<Bin> {
    let length = sites_per_bin(count);
    let bin = |start: usize| {
        let end = count.min(start + length);
        let mut bin =
            Bin { centre: (start + end - 1) as f64 / 2.0, mean: 0.0, low: f64::INFINITY, high: f64::NEG_INFINITY };
        for value in (start..end).map(value) {
            (bin.mean, bin.low, bin.high) = (bin.mean + value, bin.low.min(value), bin.high.max(value));
        }
        Bin { mean: bin.mean / (end - start) as f64, ..bin }
    };
    (0..count).step_by(length).map(bin).collect()
}

pub fn sites_per_bin(count: usize) -> usize {
    count.div_ceil(MOST_BINS)
}

/// The side of the torus, if the sites are best shown as a map.
pub fn lattice_side(recipe: &Recipe) -> Option<usize> {
    if let Recipe::Lattice { side, .. } = recipe { Some(*side) } else { None }
}

/// Non-negative values on a lattice, as the largest in each square cell.
#[derive(Serialize, Deserialize)]
pub struct Map {
    side: usize,
    values: Vec<f64>,
}

impl Map {
    pub fn new(side: usize, value: &dyn Fn(usize) -> f64) -> Self {
        let cell = side.div_ceil(MOST_MAP_CELLS);
        let cells = side.div_ceil(cell);
        let mut values = vec![0.0f64; cells * cells];
        for site in 0..side * side {
            let top = &mut values[site / side / cell * cells + site % side / cell];
            *top = top.max(value(site));
        }
        Self { side, values }
    }

    pub fn figure(self, title: &str, label: &str, colours: Colours) -> Figure {
        let cell = self.side.div_ceil(MOST_MAP_CELLS);
        let axis = |label: &str| Axis::whole(label).from(-0.5).to(self.side as f64 - 0.5);
        Figure::new(title, axis("column of the lattice"), axis("row").reversed()).with_heatmap(Heatmap {
            label: label.into(),
            colours,
            columns: self.side.div_ceil(cell),
            values: self.values,
            cells: [(-0.5, cell as f64); 2],
        })
    }
}
