//! A sample's W in f32, stored as its upper half, ready for products.

use std::rc::Rc;

use wide::f32x16;

use super::Sample;
use super::limits::{MOST_LISTED_PAIRS, reserve};
use super::profile::{Entries, Graph, deviation};
use super::stretch::Cut;
use super::tiling::Tiling;
use crate::Result;
use crate::numeric::kernels::{LANES, variates};
use crate::numeric::pace::yield_if_due;
use crate::numeric::random::Purpose;

/// A site with more neighbours would lose digits in an f32 sum.
const LONGEST_F32_SUM: usize = 4096;

pub struct Couplings<'a>(Storage<'a>);

enum Storage<'a> {
    Tiled { tiling: Rc<Tiling>, values: Vec<f32x16>, backwards: bool },
    Listed { graph: Owner<'a>, values: Vec<f32>, sums: Sums },
}

/// Working space for a sparse product.
#[derive(Clone)]
enum Sums {
    Narrow(Vec<[f32; 2]>),
    Wide(Vec<[f64; 2]>),
}

#[derive(Clone)]
enum Owner<'a> {
    Profile(&'a Graph),
    Own(Rc<Graph>),
}

impl Owner<'_> {
    fn graph(&self) -> &Graph {
        match self {
            Self::Profile(graph) => graph,
            Self::Own(graph) => graph,
        }
    }
}

impl<'a> Couplings<'a> {
    pub async fn of(sample: Sample<'a>) -> Result<Self> {
        Self::of_stretch(sample, Cut::default()).await
    }

    /// For the model of a [`Stretch`](super::stretch::Stretch), the couplings that its sites have in the whole band.
    pub async fn of_stretch(sample: Sample<'a>, cut: Cut) -> Result<Self> {
        let profile = sample.model.profile();
        profile.size().check_storable()?;
        let graph = match profile.entries().await? {
            Entries::Listed(graph) => Owner::Profile(graph),
            Entries::Structured(structure) => {
                let tiling = Rc::new(Tiling::plan(structure, profile.assumptions().largest_degree, cut).await);
                let pairs = profile.pairs();
                // Blocks a few sites high leave their tiles mostly empty.
                if tiling.vectors * LANES as u64 <= 4 * pairs || pairs > MOST_LISTED_PAIRS {
                    let values = tiling.sample(structure, sample).await?;
                    return Ok(Self(Storage::Tiled { tiling, values, backwards: false }));
                }
                Owner::Own(Rc::new(Graph::of_variances(profile.variances().await?, false).await?))
            }
        };
        let values = on_graph(sample, graph.graph()).await?;
        let has_hub = profile.assumptions().largest_degree > LONGEST_F32_SUM;
        let sums = if has_hub { Sums::Wide(Vec::new()) } else { Sums::Narrow(Vec::new()) };
        Ok(Self(Storage::Listed { graph, values, sums }))
    }

    /// The matrix of the squares of the entries.
    pub fn squared(&self) -> Result<Self> {
        fn squares<T: Copy + std::ops::Mul<Output = T>>(values: &[T]) -> Result<Vec<T>> {
            let mut squares = reserve(values.len() as u64)?;
            squares.extend(values.iter().map(|&value| value * value));
            Ok(squares)
        }
        Ok(Self(match &self.0 {
            Storage::Tiled { tiling, values, .. } => {
                Storage::Tiled { tiling: tiling.clone(), values: squares(values)?, backwards: false }
            }
            Storage::Listed { graph, values, sums } => {
                Storage::Listed { graph: graph.clone(), values: squares(values)?, sums: sums.clone() }
            }
        }))
    }

    /// y = W x, on vectors of length [`padded`](crate::numeric::kernels::padded)`(n)`.
    pub async fn multiply(&mut self, x: &[f32], y: &mut [f32]) {
        match &mut self.0 {
            Storage::Tiled { tiling, values, backwards } => {
                *backwards ^= true;
                tiling.multiply(values, *backwards, x, y).await;
            }
            Storage::Listed { graph, values, sums } => {
                match sums {
                    Sums::Narrow(pairs) => graph.graph().pattern.multiply(values, x, y, pairs),
                    Sums::Wide(pairs) => graph.graph().pattern.multiply(values, x, y, pairs),
                }
                yield_if_due(values.len() + 5 * x.len()).await;
            }
        }
    }
}

/// W in the order in which a graph stores its entries.
async fn on_graph(sample @ Sample { model, disorder }: Sample<'_>, graph: &Graph) -> Result<Vec<f32>> {
    let mut values = reserve(graph.variances.len() as u64)?;
    let t = model.t();
    if let Some(given) = &graph.given {
        values.extend(given.iter().map(|value| (value * t.sqrt()) as f32));
        return Ok(values);
    }
    let key = disorder.key(Purpose::Couplings);
    let pattern = sample.pattern();
    let mut rows = Vec::new();
    for stored in graph.pattern.stored().chunks(128) {
        rows.clear();
        stored.iter().for_each(|&(row, length)| rows.resize(rows.len() + length as usize, row));
        let entries = values.len()..values.len() + rows.len();
        values.resize(entries.end, 0.0);
        let z = &mut values[entries.clone()];
        let cols = &graph.pattern.cols()[entries.clone()];
        let variances = &graph.variances[entries];
        variates::at_pairs(key, model.law(), &rows, cols, z);
        z.iter_mut().zip(variances).for_each(|(z, &variance)| *z *= deviation(t, variance));
        if let Some(pattern) = &pattern {
            (0..z.len()).for_each(|k| z[k] += pattern.at(rows[k] as usize, cols[k] as usize, variances[k]));
        }
        yield_if_due(6 * rows.len()).await;
    }
    Ok(values)
}
