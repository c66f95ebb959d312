//! The couplings W_ij = sqrt(t s_ij) z_ij. The variates z depend on the seed, the law and the pair alone, so
//! moving t, h or the profile never redraws the disorder.

use std::ops::Range;
use std::rc::Rc;

use wide::{f32x16, f64x2};

use super::Model;
use super::limits::{MOST_LISTED_PAIRS, reserve};
use super::matrix::Matrix;
use super::profile::{Entries, Graph, Structure};
use crate::Result;
use crate::numeric::kernels::tiles::{Tile, add_product};
use crate::numeric::kernels::{LANES, variates};
use crate::numeric::pace::breathe;
use crate::numeric::random::{Key, Purpose};

/// Entries sampled between two pauses.
const CHUNK: usize = 1 << 14;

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
                breathe(10 * batch.values.len()).await;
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
        let (n, pairs) = (model.n(), profile.pairs());
        let mut matrix = Matrix { n, rows: reserve(pairs)?, cols: reserve(pairs)?, values: reserve(pairs)? };
        let mut keep = |batch: &Matrix| {
            batch.entries().filter(|entry| entry.2 != 0.0).for_each(|(i, j, value)| matrix.push(i, j, value));
        };
        self.visit_all(model, &mut keep).await?;
        Ok(matrix)
    }
}

#[inline]
fn deviation(t: f64, variance: f64) -> f32 {
    (t * variance).sqrt() as f32
}

/// W in f32, stored as its upper half, ready for products.
pub struct Couplings<'a>(Storage<'a>);

enum Storage<'a> {
    Tiled { tiles: Vec<Tile>, values: Vec<f32x16>, batches: Vec<Batch> },
    Listed { graph: Owner<'a>, values: Vec<f32>, pairs: Vec<f64x2> },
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
                let tiles = plan_tiles(structure).await;
                let (vectors, pairs) = (tiles.iter().map(|tile| u64::from(tile.count)).sum::<u64>(), profile.pairs());
                // Blocks a few sites high leave their tiles mostly empty.
                if vectors * LANES as u64 <= 4 * pairs || pairs > MOST_LISTED_PAIRS {
                    let values = fill_tiles(structure, model, disorder, &tiles, reserve(vectors)?).await;
                    return Ok(Self(Storage::Tiled { batches: batches(&tiles), tiles, values }));
                }
                Owner::Own(Rc::new(Graph::of_variances(profile.variances().await?, false).await?))
            }
        };
        let (n, mut values) = (model.n(), reserve(graph.graph().variances.len() as u64)?);
        let mut keep = |batch: &Matrix| values.extend(batch.values.iter().map(|&value| value as f32));
        disorder.visit(model, Entries::Listed(graph.graph()), 0..n, 0..n, &mut keep).await;
        Ok(Self(Storage::Listed { graph, values, pairs: Vec::new() }))
    }

    /// The matrix of the squares of the entries.
    pub fn squared(&self) -> Result<Self> {
        fn squares<T: Copy + std::ops::Mul<Output = T>>(values: &[T]) -> Result<Vec<T>> {
            let mut squares = reserve(values.len() as u64)?;
            squares.extend(values.iter().map(|&value| value * value));
            Ok(squares)
        }
        Ok(Self(match &self.0 {
            Storage::Tiled { tiles, values, batches } => {
                Storage::Tiled { tiles: tiles.clone(), values: squares(values)?, batches: batches.clone() }
            }
            Storage::Listed { graph, values, .. } => {
                Storage::Listed { graph: graph.clone(), values: squares(values)?, pairs: Vec::new() }
            }
        }))
    }

    /// y = W x, on vectors of length [`padded`](crate::numeric::kernels::padded)`(n)`.
    pub async fn multiply(&mut self, x: &[f32], y: &mut [f32]) {
        match &mut self.0 {
            Storage::Tiled { tiles, values, batches } => {
                y.fill(0.0);
                // Each product starts where the last one ended, on entries that are still in the cache.
                batches.reverse();
                for batch in batches {
                    add_product(&tiles[batch.tiles.clone()], &values[batch.values.clone()], x, y);
                    breathe(3 * batch.values.len()).await;
                }
            }
            Storage::Listed { graph, values, pairs } => {
                graph.graph().pattern.multiply(values, x, y, pairs);
                breathe(values.len() + 5 * x.len()).await;
            }
        }
    }
}

/// Consecutive tiles with about 256 kB of entries.
#[derive(Clone)]
struct Batch {
    tiles: Range<usize>,
    values: Range<usize>,
}

fn batches(tiles: &[Tile]) -> Vec<Batch> {
    let (mut batches, mut open) = (Vec::new(), Batch { tiles: 0..0, values: 0..0 });
    for tile in tiles {
        open.tiles.end += 1;
        open.values.end += tile.count as usize;
        if open.values.len() >= 4096 || open.tiles.end == tiles.len() {
            let next = Batch { tiles: open.tiles.end..open.tiles.end, values: open.values.end..open.values.end };
            batches.push(std::mem::replace(&mut open, next));
        }
    }
    batches
}

/// For each 16 rows, the runs of diagonals that hold their entries.
async fn plan_tiles(structure: &dyn Structure) -> Vec<Tile> {
    let (mut tiles, mut runs) = (Vec::<Tile>::new(), Vec::new());
    for row in (0..structure.n()).step_by(LANES) {
        structure
            .diagonals(row..structure.n().min(row + LANES), &mut |run| runs.push((run.start as u32, run.end as u32)));
        runs.sort_unstable();
        breathe(20 + 30 * runs.len()).await;
        for (first, end) in runs.drain(..) {
            match tiles.last_mut() {
                Some(tile) if tile.row as usize == row && first <= tile.first + tile.count => {
                    tile.count = tile.count.max(end - tile.first);
                }
                _ => tiles.push(Tile { row: row as u32, first, count: end - first }),
            }
        }
    }
    tiles
}

async fn fill_tiles(
    structure: &dyn Structure,
    model: &Model,
    disorder: Disorder,
    tiles: &[Tile],
    mut values: Vec<f32x16>,
) -> Vec<f32x16> {
    for tile in tiles {
        let start = values.len();
        values.resize(start + tile.count as usize, f32x16::ZERO);
        fill_tile(structure, model, disorder, tile, &mut values[start..]);
        breathe(30 * tile.count as usize).await;
    }
    values
}

#[inline(never)]
fn fill_tile(structure: &dyn Structure, model: &Model, disorder: Disorder, tile: &Tile, values: &mut [f32x16]) {
    variates::along_diagonals(disorder.0, model.law(), tile.row, tile.first, values);
    let (t, n, row) = (model.t(), structure.n(), tile.row as usize);
    for (d, z) in (tile.first as usize..).zip(values) {
        let shared = if row + LANES + d <= n { structure.along_diagonal(row..row + LANES, d) } else { None };
        let lane = |i: usize| if i + d < n { deviation(t, structure.variance(i, i + d)) } else { 0.0 };
        *z *= match shared {
            Some(variance) => f32x16::splat(deviation(t, variance)),
            None => f32x16::from_array(std::array::from_fn(|k| lane(row + k))),
        };
    }
}
