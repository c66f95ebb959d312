//! The Onsager coefficient t S (1 - m^2) of the iterate itself. With a signal, a finite sample takes off sooner or
//! later than state evolution does, so a coefficient from there would be out of step.

use crate::Result;
use crate::model::Model;
use crate::model::classes::Classes;
use crate::numeric::pace::yield_if_due;

pub struct LocalOnsager<'a> {
    /// S on cells of consecutive sites, which are single sites except on a long band.
    cells: Classes<'a>,
    cell: usize,
    /// Each site takes its cell's weighted mean of 1 - m^2, times its own t S 1. This is t S 1 over its cell's row sum.
    weights: Vec<f32>,
    slopes: Vec<f64>,
    image: Vec<f64>,
}

impl<'a> LocalOnsager<'a> {
    pub async fn new(model: &'a Model) -> Result<Self> {
        let profile = model.profile();
        let (cells, cell) = match profile.structure().and_then(|structure| structure.coarse_sites()) {
            Some(coarse) => coarse,
            None => (profile.sites().await?, 1),
        };
        let classes = profile.classes(2);
        let mut weights = vec![0.0; model.n()];
        classes.spread(|a| (model.t() * classes.row_sums[a]) as f32, &mut weights);
        for (weights, &sum) in weights.chunks_mut(cell).zip(&cells.row_sums) {
            weights
                .iter_mut()
                .for_each(|weight| *weight = if sum > 0.0 { (f64::from(*weight) / sum) as f32 } else { 0.0 });
        }
        Ok(Self { slopes: vec![0.0; cells.count()], image: vec![0.0; cells.count()], cells, cell, weights })
    }

    pub async fn write(&mut self, m: &[f32], out: &mut [f32]) {
        self.write_at_once(m, out);
        yield_if_due(self.cells.cost + 2 * m.len()).await;
    }

    /// The loops over small cells are quick only where the compiler knows their size.
    #[inline(never)]
    fn write_at_once(&mut self, m: &[f32], out: &mut [f32]) {
        match self.cell {
            1 => self.write_by_cells(1, m, out),
            2 => self.write_by_cells(2, m, out),
            4 => self.write_by_cells(4, m, out),
            cell => self.write_by_cells(cell, m, out),
        }
    }

    #[inline(always)]
    fn write_by_cells(&mut self, cell: usize, m: &[f32], out: &mut [f32]) {
        let n = self.weights.len();
        let whole_cells = n / cell;
        let whole_sites = whole_cells * cell;
        for (slope, m) in self.slopes.iter_mut().zip(m[..n].chunks_exact(cell)) {
            *slope = mean_slope(m);
        }
        if whole_sites < n {
            self.slopes[whole_cells] = mean_slope(&m[whole_sites..n]);
        }
        (self.cells.product)(&self.slopes, &mut self.image);
        for ((out, weights), &image) in out.chunks_exact_mut(cell).zip(self.weights.chunks_exact(cell)).zip(&self.image)
        {
            (0..cell).for_each(|k| out[k] = weights[k] * image as f32);
        }
        (whole_sites..n).for_each(|site| out[site] = self.weights[site] * self.image[whole_cells] as f32);
    }
}

#[inline(always)]
fn mean_slope(m: &[f32]) -> f64 {
    let mut squares = 0.0;
    for m in m {
        squares += m * m;
    }
    f64::from(1.0 - squares / m.len() as f32)
}
