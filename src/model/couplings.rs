//! The couplings W_ij = sqrt(t s_ij) z_ij. The variates z depend on the seed, the law and the pair alone, so
//! moving t, h or the profile never redraws the disorder.

use std::ops::Range;
use std::rc::Rc;

use wide::f32x16;

use super::Model;
use super::limits::{MOST_LISTED_PAIRS, reserve};
use super::matrix::Matrix;
use super::profile::{Entries, Graph, deviation};
use super::tiling::Tiling;
use crate::Result;

use crate::numeric::kernels::{LANES, variates};
use crate::numeric::pace::yield_if_due;
use crate::numeric::random::{Key, Purpose};

/// Entries sampled between two pauses.
const CHUNK: usize = 1 << 14;
/// A site with more neighbours would lose digits in an f32 sum.
const LONGEST_F32_SUM: usize = 4096;

/// One draw of the disorder: sample number `sample` of a seed. The API's calls use sample 0.
#[derive(Clone, Copy, Debug)]
pub struct Disorder(Key);

impl Disorder {
    pub fn new(seed: u32, sample: u32) -> Self {
        Self(Key::new(seed, Purpose::Couplings, sample, 0))
    }

    /// Turns variances into their couplings.
    fn sample(self, model: &Model, matrix: &mut Matrix) {
        let mut z = vec![0.0; matrix.values.len()];
        variates::at_pairs(self.0, model.law(), &matrix.rows, &matrix.cols, &mut z);
        matrix.values.iter_mut().zip(z).for_each(|(value, z)| *value = f64::from(deviation(model.t(), *value) * z));
    }

    /// W in the order in which a graph stores its entries.
    async fn on_graph(self, model: &Model, graph: &Graph) -> Result<Vec<f32>> {
        let (mut values, mut rows, t) = (reserve(graph.variances.len() as u64)?, Vec::new(), model.t());
        if let Some(given) = &graph.given {
            values.extend(given.iter().map(|value| (value * t.sqrt()) as f32));
            return Ok(values);
        }
        for stored in graph.pattern.stored().chunks(128) {
            rows.clear();
            stored.iter().for_each(|&(row, length)| rows.resize(rows.len() + length as usize, row));
            let entries = values.len()..values.len() + rows.len();
            values.resize(entries.end, 0.0);
            let z = &mut values[entries.clone()];
            variates::at_pairs(self.0, model.law(), &rows, &graph.pattern.cols()[entries.clone()], z);
            z.iter_mut().zip(&graph.variances[entries]).for_each(|(z, &variance)| *z *= deviation(t, variance));
            yield_if_due(6 * rows.len()).await;
        }
        Ok(values)
    }

    /// Visits, in batches, the W_ij with i in `rows`, j in `cols` and j > i.
    pub async fn visit(
        self,
        model: &Model,
        entries: Entries<'_>,
        rows: Range<usize>,
        cols: Range<usize>,
        visit: &mut dyn FnMut(&Matrix),
    ) {
        let mut batch = Matrix::default();
        let given = match entries {
            Entries::Listed(graph) => graph.given.as_ref().map(|given| (graph, given)),
            Entries::Structured(_) => None,
        };
        for i in rows.clone() {
            match given {
                Some((graph, given)) => graph.append_row(given, i, cols.clone(), &mut batch),
                None => entries.append_row(i, cols.clone(), &mut batch),
            }
            if batch.values.len() >= CHUNK || i + 1 == rows.end {
                match given {
                    Some(_) => batch.values.iter_mut().for_each(|value| *value *= model.t().sqrt()),
                    None => self.sample(model, &mut batch),
                }
                visit(&batch);
                yield_if_due(10 * batch.values.len()).await;
                batch.clear();
            }
        }
    }

    /// Visits all of W's upper half, in batches.
    pub async fn visit_all(self, model: &Model, visit: &mut dyn FnMut(&Matrix)) -> Result<()> {
        self.visit(model, model.profile().entries().await?, 0..model.n(), 0..model.n(), visit).await;
        Ok(())
    }

    /// W as a list of pairs: exactly the values that every call with this disorder uses.
    pub async fn matrix(self, model: &Model) -> Result<Matrix> {
        let profile = model.profile();
        profile.check_storable()?;
        let mut matrix = Matrix::with_room(model.n(), profile.pairs())?;
        let mut keep = |batch: &Matrix| {
            batch.entries().filter(|entry| entry.2 != 0.0).for_each(|(i, j, value)| matrix.push(i, j, value));
        };
        self.visit_all(model, &mut keep).await?;
        Ok(matrix)
    }
}

/// W in f32, stored as its upper half, ready for products.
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
    pub async fn sample(model: &'a Model, disorder: Disorder) -> Result<Self> {
        let profile = model.profile();
        profile.check_storable()?;
        let graph = match profile.entries().await? {
            Entries::Listed(graph) => Owner::Profile(graph),
            Entries::Structured(structure) => {
                let (tiling, pairs) = (Rc::new(Tiling::plan(structure).await), profile.pairs());
                // Blocks a few sites high leave their tiles mostly empty.
                if tiling.vectors * LANES as u64 <= 4 * pairs || pairs > MOST_LISTED_PAIRS {
                    let values = tiling.sample(structure, model, disorder.0).await?;
                    return Ok(Self(Storage::Tiled { tiling, values, backwards: false }));
                }
                Owner::Own(Rc::new(Graph::of_variances(profile.variances().await?, false).await?))
            }
        };
        let values = disorder.on_graph(model, graph.graph()).await?;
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
