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
    /// t S 1, site by site.
    totals: Vec<f32>,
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
        let mut totals = vec![0.0; model.n()];
        classes.spread(|a| (model.t() * classes.row_sums[a]) as f32, &mut totals);
        Ok(Self { slopes: vec![0.0; cells.count()], image: vec![0.0; cells.count()], cells, cell, totals })
    }

    pub async fn write(&mut self, m: &[f32], out: &mut [f32]) {
        self.average_slopes(m);
        (self.cells.product)(&self.slopes, &mut self.image);
        self.spread(out);
        yield_if_due(self.cells.cost + 2 * m.len()).await;
    }

    #[inline(never)]
    fn average_slopes(&mut self, m: &[f32]) {
        for (slope, m) in self.slopes.iter_mut().zip(m[..self.totals.len()].chunks(self.cell)) {
            *slope = f64::from(1.0 - m.iter().map(|m| m * m).sum::<f32>() / m.len() as f32);
        }
    }

    /// Each site takes its cell's weighted mean of 1 - m^2, times its own row sum.
    #[inline(never)]
    fn spread(&self, out: &mut [f32]) {
        let means = self
            .image
            .iter()
            .zip(&self.cells.row_sums)
            .map(|(image, &sum)| if sum > 0.0 { (image / sum) as f32 } else { 0.0 });
        for ((out, totals), mean) in out.chunks_mut(self.cell).zip(self.totals.chunks(self.cell)).zip(means) {
            out.iter_mut().zip(totals).for_each(|(out, total)| *out = total * mean);
        }
    }
}
