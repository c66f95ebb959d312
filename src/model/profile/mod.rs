//! Variance profiles: symmetric, non-negative matrices S with a zero diagonal, each in its own form.

mod band;
mod blocks;

mod formula;
mod graph;
mod lattice;
mod random_graphs;
mod recipe;
mod resizing;
mod rows;
mod structure;

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

pub use band::Shape;
pub use blocks::Preset;

pub use graph::{Given, Graph};
pub use lattice::radius_for;
pub use recipe::{MatrixSource, Recipe};
pub use structure::{Structure, deviation};

use super::assumptions::{Assumptions, Census};
use super::classes::Classes;
use super::cost::Size;
use super::matrix::Matrix;
use crate::Result;
use crate::numeric::pace::yield_if_due;
use band::Band;
use blocks::Blocks;
use lattice::Lattice;
use random_graphs::Regular;

/// A valid S. Clones share their storage.
#[derive(Clone)]
pub struct Profile {
    form: Rc<Form>,
    census: Census,
}

enum Form {
    Structured(Box<dyn Structure>),
    Listed(Graph),
    /// The theory needs no more than the degree, so the graph is drawn on first use.
    Regular(Regular, OnceCell<Graph>),
}

/// Where a profile's entries come from.
#[derive(Clone, Copy)]
pub enum Entries<'a> {
    Structured(&'a dyn Structure),
    Listed(&'a Graph),
}

impl Profile {
    fn new(form: Form) -> Self {
        let census = match &form {
            Form::Structured(structure) => structure.census(),
            Form::Listed(graph) => graph.census(),
            Form::Regular(regular, _) => regular.census(),
        };
        Self { form: Rc::new(form), census }
    }

    fn structured(structure: impl Structure + 'static) -> Self {
        Self::new(Form::Structured(Box::new(structure)))
    }

    fn listed(graph: Graph) -> Self {
        Self::new(Form::Listed(graph))
    }

    /// The classical model, s_ij = 1/n.
    pub fn sk(n: usize) -> Result<Self> {
        super::limits::check_sites("n", n)?;
        Self::blocks(&[n], &[vec![1.0]])
    }

    /// s_ij = psi(distance), as in Corollary 4, along a line or around a ring.
    pub fn band(n: usize, half_width: usize, shape: Shape, ring: bool) -> Result<Self> {
        Band::new(n, half_width, shape, ring).map(Self::structured)
    }

    /// s_ij = `variances[a][b]` / n for i in block a and j in block b.
    pub fn blocks(sizes: &[usize], variances: &[Vec<f64>]) -> Result<Self> {
        Blocks::new(sizes, variances).map(Self::structured)
    }

    /// Flat within `radius` on a `side` x `side` torus, with rows summing to 1.
    pub fn lattice(side: usize, radius: f64) -> Result<Self> {
        Lattice::new(side, radius).map(Self::structured)
    }

    /// s_ij = 1/degree on a random regular graph.
    pub fn regular(n: usize, degree: usize, seed: u32) -> Result<Self> {
        Ok(Self::new(Form::Regular(Regular::new(n, degree, seed)?, OnceCell::new())))
    }

    /// s_ij = 1/degree on an Erdos-Renyi graph of that mean degree.
    pub async fn random(n: usize, degree: f64, seed: u32) -> Result<Self> {
        random_graphs::erdos_renyi(n, degree, seed).await.map(Self::listed)
    }

    /// The given variances; with `normalise`, scaled so that the largest row sum is 1.
    pub async fn matrix(matrix: Matrix, normalise: bool) -> Result<Self> {
        Graph::of_variances(matrix, normalise).await.map(Self::listed)
    }

    /// s_ij = f(x, y)/n at x = (i + 1/2)/n and y = (j + 1/2)/n.
    pub async fn formula(n: usize, formula: &str) -> Result<Self> {
        formula::evaluate(n, formula).await.map(Self::listed)
    }

    /// [`Self::given`], adjusted.
    pub async fn given_with(couplings: Matrix, given: Given) -> Result<Self> {
        Graph::of_couplings(couplings, given).await.map(Self::listed)
    }

    /// What the user's values were divided by to normalise them, or 1.
    pub fn divisor(&self) -> f64 {
        if let Form::Listed(graph) = &*self.form { graph.divisor } else { 1.0 }
    }

    /// The fields that came with given couplings, at t = 1, or none.
    pub fn local_fields(&self) -> &[f64] {
        if let Form::Listed(graph) = &*self.form { &graph.local_fields } else { &[] }
    }

    /// Fixed couplings in place of random ones: W = sqrt(t) times the values, and S is their squares.
    pub async fn given(couplings: Matrix) -> Result<Self> {
        Self::given_with(couplings, Given::default()).await
    }

    /// Whether the couplings are fixed, so that the theory of a random W does not speak of them.
    pub fn is_given(&self) -> bool {
        matches!(&*self.form, Form::Listed(graph) if graph.given.is_some())
    }

    pub fn n(&self) -> usize {
        match &*self.form {
            Form::Structured(structure) => structure.n(),
            Form::Listed(graph) => graph.pattern.n(),
            Form::Regular(regular, _) => regular.n,
        }
    }

    /// The rule behind the profile, if it has one.
    pub fn structure(&self) -> Option<&dyn Structure> {
        if let Form::Structured(structure) = &*self.form { Some(structure.as_ref()) } else { None }
    }

    /// For SK and blocks, s_ij between each two blocks.
    pub fn blocks_variances(&self) -> Option<&[Vec<f64>]> {
        self.structure()?.blocks_variances()
    }

    /// The number of pairs i < j with s_ij > 0.
    pub fn pairs(&self) -> u64 {
        self.census.pairs
    }

    pub fn assumptions(&self) -> Assumptions {
        Assumptions::new(self.n(), self.census)
    }

    /// The sites in classes. An open band merges the sites more than `depth` half-widths from both
    /// ends, which is exact for whatever has not felt the ends by then. Other profiles are always exact.
    pub fn classes(&self, depth: usize) -> Classes<'_> {
        match &*self.form {
            Form::Structured(structure) => structure.classes(depth),
            Form::Listed(graph) => graph.classes(),
            Form::Regular(regular, _) => Classes::stochastic(regular.n),
        }
    }

    /// Every site as a class of its own.
    pub async fn sites(&self) -> Result<Classes<'_>> {
        Ok(match self.entries().await? {
            Entries::Structured(structure) => structure.sites(),
            Entries::Listed(graph) => graph.classes(),
        })
    }

    pub fn size(&self) -> Size {
        Size {
            n: self.n(),
            pairs: self.pairs(),
            is_structured: self.structure().is_some(),
            has_alike_sites: !matches!(*self.form, Form::Listed(_)),
            has_site_fields: false,
        }
    }

    /// The sum of s_ij^2 over all i and j.
    pub fn sum_of_squares(&self) -> f64 {
        self.census.sum_of_squares
    }

    pub async fn entries(&self) -> Result<Entries<'_>> {
        Ok(match &*self.form {
            Form::Structured(structure) => Entries::Structured(structure.as_ref()),
            Form::Listed(graph) => Entries::Listed(graph),
            Form::Regular(regular, drawn) => Entries::Listed(match drawn.get() {
                Some(graph) => graph,
                None => {
                    self.size().check_storable()?;
                    let graph = regular.draw().await?;
                    drawn.get_or_init(|| graph)
                }
            }),
        })
    }

    /// S as a list of pairs.
    pub async fn variances(&self) -> Result<Matrix> {
        self.size().check_storable()?;
        let (n, entries) = (self.n(), self.entries().await?);
        let mut matrix = Matrix::with_room(n, self.pairs())?;
        for i in 0..n {
            let before = matrix.values.len();
            entries.append_row(i, 0..n, &mut matrix);
            yield_if_due(20 + 5 * (matrix.values.len() - before)).await;
        }
        Ok(matrix)
    }
}

impl Entries<'_> {
    /// Appends the non-zero s_ij with j > i and j in `cols`.
    pub fn append_row(self, i: usize, cols: Range<usize>, out: &mut Matrix) {
        match self {
            Self::Structured(structure) => structure.spans(i, &mut |span| {
                for j in span.start.max(cols.start)..span.end.min(cols.end) {
                    out.push(i, j, structure.variance(i, j));
                }
            }),
            Self::Listed(graph) => graph.append_row(&graph.variances, i, cols, out),
        }
    }
}
