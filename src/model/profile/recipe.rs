//! A profile described but not yet built. A recipe is cheap to check and to send to a worker.

use serde::Serialize;

use super::band::{Band, Shape};
use super::{Given, Profile, formula, graph, lattice, random_graphs};
use crate::error::{Result, refuse, typed};
use crate::model::column::Column;
use crate::model::cost::Size;
use crate::model::matrix::Matrix;
use crate::numeric::digest::{Digest, digest};
use crate::numeric::recent::Recent;

/// A [`Matrix`] whose lists have not been read.
#[derive(Clone, Serialize)]
pub struct MatrixSource {
    pub n: usize,
    pub rows: Column,
    pub cols: Column,
    pub values: Column,
}

impl MatrixSource {
    fn check(&self) -> Result<()> {
        graph::check_lengths(self.n, self.rows.count(), self.cols.count(), self.values.count())
    }

    pub fn read(&self) -> Result<Matrix> {
        self.check()?;
        let sites = |field: &str, column: &Column| {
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
        let (rows, cols) = (sites("rows", &self.rows)?, sites("cols", &self.cols)?);
        Ok(Matrix { n: self.n, rows, cols, values: self.values.numbers() })
    }
}

/// The arguments of one of [`Profile`]'s constructors.
#[derive(Clone, Serialize)]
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
    /// An open band with s_ij = 1/K at the odd distances below K, which is even. Its graph is bipartite.
    BipartiteBand {
        n: usize,
        neighbours: usize,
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
        diagonal: Option<Column>,
    },
}

impl Recipe {
    pub fn n(&self) -> usize {
        match self {
            Self::Sk { n }
            | Self::Band { n, .. }
            | Self::Regular { n, .. }
            | Self::Random { n, .. }
            | Self::BipartiteBand { n, .. }
            | Self::Formula { n, .. } => *n,
            Self::Blocks { sizes, .. } => sizes.iter().sum(),
            Self::Lattice { side, .. } => side * side,
            Self::Matrix { matrix, .. } | Self::Given { couplings: matrix, .. } => matrix.n,
        }
    }

    /// K, for the kinds that one number gives it to. Far from its ends, a band has twice its half-width.
    pub fn neighbours(&self) -> Option<f64> {
        match *self {
            Self::Sk { n } => Some((n - 1) as f64),
            Self::Band { half_width, .. } => Some(2.0 * half_width as f64),
            Self::Regular { degree, .. } => Some(degree as f64),
            Self::Random { degree, .. } => Some(degree),
            Self::Lattice { radius, .. } => Some(lattice::degree(radius) as f64),
            _ => None,
        }
    }

    pub fn is_given(&self) -> bool {
        matches!(self, Self::Given { .. })
    }

    pub fn has_local_fields(&self) -> bool {
        matches!(self, Self::Given { diagonal: Some(_), .. })
    }

    /// The field of a model that this recipe came from.
    pub fn field(&self) -> &'static str {
        if self.is_given() { "couplings" } else { "profile" }
    }

    /// Refuses all that can be refused without reading a matrix or allocating much.
    pub fn check(&self) -> Result<()> {
        self.checked_size().map(drop).map_err(|error| error.within(self.field()))
    }

    /// Also refuses too many couplings to hold.
    pub fn check_storable(&self) -> Result<()> {
        self.checked_size().and_then(Size::check_storable).map_err(|error| error.within(self.field()))
    }

    /// # Panics
    /// If the recipe does not pass [`Self::check`].
    pub fn size(&self) -> Size {
        self.checked_size().unwrap_or_else(|_| unreachable!("a recipe is checked when it is read"))
    }

    fn checked_size(&self) -> Result<Size> {
        let listed = |pairs: u64| Size {
            n: self.n(),
            pairs,
            is_structured: false,
            has_alike_sites: false,
            has_site_fields: false,
        };
        Ok(match *self {
            Self::Sk { n } => Profile::sk(n)?.size(),
            Self::Band { n, half_width, ring, .. } => {
                Band::check(n, half_width, ring)?;
                Size { is_structured: true, has_alike_sites: true, ..listed(Band::pairs(n, half_width, ring)) }
            }
            Self::Blocks { ref sizes, ref variances } => Profile::blocks(sizes, variances)?.size(),
            Self::Regular { n, degree, seed } => Profile::regular(n, degree, seed)?.size(),
            Self::Random { n, degree, .. } => {
                random_graphs::check_erdos_renyi(n, degree)?;
                listed((n as f64 * degree / 2.0) as u64)
            }
            Self::BipartiteBand { n, neighbours } => listed(n as u64 * neighbours as u64 / 2),
            Self::Lattice { side, radius } => Profile::lattice(side, radius)?.size(),
            Self::Matrix { ref matrix, .. } | Self::Given { couplings: ref matrix, .. } => {
                matrix.check()?;
                listed(matrix.values.count() as u64)
            }
            Self::Formula { n, ref formula } => {
                formula::check(n, formula)?;
                listed(n as u64 * (n as u64 - 1) / 2)
            }
        })
    }

    /// [`Self::build`], remembering the last listed profile on this thread: the tasks of a page ask for the
    /// same one again at every t and h. A structured one costs nothing to build.
    pub async fn shared(&self) -> Result<Profile> {
        thread_local! { static RECENT: Recent<Digest, Profile> = const { Recent::empty() }; }
        if self.size().is_structured {
            return self.build().await;
        }
        let key = digest(self);
        if let Some(profile) = RECENT.with(|recent| recent.get(&key)) {
            return Ok(profile);
        }
        let profile = self.build().await?;
        Ok(RECENT.with(|recent| recent.keep(key, profile)))
    }

    pub async fn build(&self) -> Result<Profile> {
        let profile = async {
            match *self {
                Self::Sk { n } => Profile::sk(n),
                Self::Band { n, half_width, shape, ring } => Profile::band(n, half_width, shape, ring),
                Self::Blocks { ref sizes, ref variances } => Profile::blocks(sizes, variances),
                Self::Regular { n, degree, seed } => Profile::regular(n, degree, seed),
                Self::Random { n, degree, seed } => Profile::random(n, degree, seed).await,
                Self::BipartiteBand { n, neighbours } => {
                    let variance = 1.0 / neighbours as f64;
                    let row = |i: usize| (i + 1..n.min(i + neighbours)).step_by(2).map(move |j| (i, j, variance));
                    Profile::matrix(Matrix::from_entries(n, (0..n).flat_map(row)), false).await
                }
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
