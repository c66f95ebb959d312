//! A profile described but not yet built. A recipe is cheap to check and to send to a worker.

use std::cell::Cell;
use std::fmt::Debug;
use std::rc::Rc;

use super::band::{Band, Shape};
use super::{Given, Profile, formula, graph, random_graphs};
use crate::error::{Result, refuse, typed};
use crate::model::limits::{MOST_STRUCTURED_PAIRS, check_pairs};
use crate::model::matrix::Matrix;

/// A long list of numbers that stays where it is, in JavaScript's memory for instance, until needed.
///
/// Tasks are told apart by how they print, so a list that is at hand prints its numbers.
pub trait Column: Debug {
    fn count(&self) -> usize;

    fn numbers(&self) -> Vec<f64>;

    /// The list itself, if it is already known to hold nothing but site numbers.
    fn sites(&self) -> Option<Vec<u32>> {
        None
    }
}

impl Column for Vec<f64> {
    fn count(&self) -> usize {
        self.len()
    }

    fn numbers(&self) -> Vec<f64> {
        self.clone()
    }
}

/// A [`Matrix`] whose lists have not been read.
#[derive(Clone, Debug)]
pub struct MatrixSource {
    pub n: usize,
    pub rows: Rc<dyn Column>,
    pub cols: Rc<dyn Column>,
    pub values: Rc<dyn Column>,
}

impl MatrixSource {
    fn check(&self) -> Result<()> {
        graph::check_lengths(self.n, self.rows.count(), self.cols.count(), self.values.count())
    }

    fn read(&self) -> Result<Matrix> {
        self.check()?;
        let sites = |field: &str, column: &dyn Column| {
            if let Some(sites) = column.sites() {
                return Ok(sites);
            }
            let numbers = column.numbers();
            if let Some(k) = numbers.iter().position(|&site| f64::from(site as u32) != site) {
                refuse!(
                    field,
                    "has {} at position {k}; sites are whole numbers from 0 to {}",
                    typed(numbers[k]),
                    self.n - 1
                );
            }
            Ok(numbers.iter().map(|&site| site as u32).collect())
        };
        let (rows, cols) = (sites("rows", &*self.rows)?, sites("cols", &*self.cols)?);
        Ok(Matrix { n: self.n, rows, cols, values: self.values.numbers() })
    }
}

/// The arguments of one of [`Profile`]'s constructors.
#[derive(Clone, Debug)]
pub enum Recipe {
    Sk {
        n: usize,
    },
    Band {
        n: usize,
        half_width: usize,
        shape: Shape,
        ring: bool,
    },
    Blocks {
        sizes: Vec<usize>,
        variances: Vec<Vec<f64>>,
    },
    Regular {
        n: usize,
        degree: usize,
        seed: u32,
    },
    Random {
        n: usize,
        degree: f64,
        seed: u32,
    },
    Lattice {
        side: usize,
        radius: f64,
    },
    Matrix {
        matrix: MatrixSource,
        normalise: bool,
    },
    Formula {
        n: usize,
        formula: String,
    },
    /// `diagonal` is present if it holds local fields.
    Given {
        couplings: MatrixSource,
        normalise: bool,
        flip: bool,
        diagonal: Option<Rc<dyn Column>>,
    },
}

impl Recipe {
    pub fn n(&self) -> usize {
        match self {
            Self::Sk { n }
            | Self::Band { n, .. }
            | Self::Regular { n, .. }
            | Self::Random { n, .. }
            | Self::Formula { n, .. } => *n,
            Self::Blocks { sizes, .. } => sizes.iter().sum(),
            Self::Lattice { side, .. } => side * side,
            Self::Matrix { matrix, .. } | Self::Given { couplings: matrix, .. } => matrix.n,
        }
    }

    /// The field of a model that this recipe came from.
    fn field(&self) -> &'static str {
        if matches!(self, Self::Given { .. }) { "couplings" } else { "profile" }
    }

    /// Refuses all that can be refused without reading a matrix or allocating much. With `stored`,
    /// that includes having too many couplings to hold.
    pub fn check(&self, stored: bool) -> Result<()> {
        let built = |profile: Result<Profile>| if stored { profile?.check_storable() } else { profile.map(drop) };
        match *self {
            Self::Sk { n } => built(Profile::sk(n)),
            Self::Band { n, half_width, ring, .. } => Band::check(n, half_width, ring).and_then(|()| {
                let pairs = if stored { Band::pairs(n, half_width, ring) } else { 0 };
                check_pairs("n", pairs, MOST_STRUCTURED_PAIRS, "lower n or halfWidth")
            }),
            Self::Blocks { ref sizes, ref variances } => built(Profile::blocks(sizes, variances)),
            Self::Regular { n, degree, seed } => built(Profile::regular(n, degree, seed)),
            Self::Random { n, degree, .. } => random_graphs::check_erdos_renyi(n, degree),
            Self::Lattice { side, radius } => built(Profile::lattice(side, radius)),
            Self::Matrix { ref matrix, .. } | Self::Given { couplings: ref matrix, .. } => matrix.check(),
            Self::Formula { n, ref formula } => formula::check(n, formula).map(drop),
        }
        .map_err(|error| error.within(self.field()))
    }

    /// [`Self::build`], remembering the last graph or formula on this thread: the tasks of a page ask for
    /// the same one again at every t and h.
    pub async fn shared(&self) -> Result<Profile> {
        thread_local! {
            static LAST: Cell<Option<(String, Profile)>> = const { Cell::new(None) };
        }
        // Structured profiles cost nothing to build, and a matrix does not print its entries.
        if !matches!(self, Self::Regular { .. } | Self::Random { .. } | Self::Formula { .. }) {
            return self.build().await;
        }
        let key = format!("{self:?}");
        let known = LAST.take().filter(|last| last.0 == key);
        let profile = if let Some((_, profile)) = known { profile } else { self.build().await? };
        LAST.set(Some((key, profile.clone())));
        Ok(profile)
    }

    pub async fn build(&self) -> Result<Profile> {
        let profile = async {
            match *self {
                Self::Sk { n } => Profile::sk(n),
                Self::Band { n, half_width, shape, ring } => Profile::band(n, half_width, shape, ring),
                Self::Blocks { ref sizes, ref variances } => Profile::blocks(sizes, variances),
                Self::Regular { n, degree, seed } => Profile::regular(n, degree, seed),
                Self::Random { n, degree, seed } => Profile::random(n, degree, seed).await,
                Self::Lattice { side, radius } => Profile::lattice(side, radius),
                Self::Matrix { ref matrix, normalise } => Profile::matrix(matrix.read()?, normalise).await,
                Self::Formula { n, ref formula } => Profile::formula(n, formula).await,
                Self::Given { ref couplings, normalise, flip, ref diagonal } => {
                    let local_fields = diagonal.as_ref().map(|diagonal| diagonal.numbers()).unwrap_or_default();
                    Profile::given_with(couplings.read()?, Given { normalise, flip, local_fields }).await
                }
            }
        };
        profile.await.map_err(|error| error.within(self.field()))
    }
}
