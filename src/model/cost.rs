//! What a job will take, before any of it is done. The limits, the choice of engine and the page's question
//! before a long run all come here.
//!
//! The rates are those of one core in a browser, rounded from the benchmark. They are good to a factor of about three.

use super::limits::{MOST_BYTES, MOST_LISTED_PAIRS, MOST_STRUCTURED_PAIRS, check_pairs};
use crate::error::{Result, refuse};

/// What a job's cost depends on. A recipe knows it without being built.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub n: usize,
    /// Pairs i < j with s_ij > 0; for a random graph their mean number, and for a formula all pairs.
    pub pairs: u64,
    /// Whether a rule gives the entries, so that S is never stored.
    pub is_structured: bool,
    /// Whether S leaves the theory with few classes of sites.
    pub has_alike_sites: bool,
    /// Whether the theory may have to tell every site apart.
    pub has_site_fields: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Work {
    /// The fixed point and its stability, at this many values of (t, h).
    Solve {
        points: usize,
    },
    /// S or W as a list of pairs.
    List,
    /// AMP, or a rival that also multiplies by W.
    Amp {
        iterations: usize,
    },
    BeliefPropagation {
        iterations: usize,
    },
    MonteCarlo {
        chains: usize,
        sweeps: usize,
    },
    /// Exact magnetisations, by a plan that takes this long.
    Exact {
        nanoseconds: f64,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    pub seconds: f64,
    /// The most that is held at once.
    pub bytes: f64,
}

/// Whether Monte Carlo keeps W as a full matrix too. With fewer sites that gains nothing, and with more it would take
/// too much room.
pub fn is_dense(n: usize, pairs: u64) -> bool {
    (192..=8192).contains(&n) && 4 * pairs >= (n * n) as u64
}

impl Size {
    /// Refuses too many couplings to store or list.
    pub fn check_storable(self) -> Result<()> {
        let limit = if self.is_structured { MOST_STRUCTURED_PAIRS } else { MOST_LISTED_PAIRS };
        check_pairs("n", self.pairs, limit, "use fewer sites or fewer neighbours per site")
    }

    /// The cost of building the profile and doing the work.
    pub fn cost(self, work: Work) -> Cost {
        let n = self.n as f64;
        let pairs = self.pairs as f64;
        // Without site fields, the theory of a regular graph needs no more than its degree.
        let is_drawn = !self.is_structured
            && (self.has_site_fields || !self.has_alike_sites || !matches!(work, Work::Solve { .. }));
        let listed_pairs = if is_drawn { pairs } else { 0.0 };
        // One evaluation of the Gaussian means at every site, and one product with S.
        let theory_step = match self.has_site_fields {
            true => 500.0 * n + listed_pairs,
            false if self.has_alike_sites => 0.0,
            false => 10.0 * n + listed_pairs,
        };
        let (nanoseconds, bytes) = match work {
            Work::Solve { points } => {
                (points as f64 * (1e5 + 25.0 * theory_step) + 5.0 * n, 16.0 * n + 4.0 * listed_pairs)
            }
            Work::List => (20.0 * pairs, 16.0 * pairs),
            Work::Amp { iterations } => {
                let step = 3.0 * n + 0.2 * pairs + listed_pairs + theory_step / 2.0;
                (2.0 * pairs + iterations as f64 * step, 4.0 * pairs + 60.0 * n)
            }
            Work::BeliefPropagation { iterations } => {
                (iterations as f64 * (6.0 * pairs + 10.0 * n), 40.0 * pairs + 50.0 * n)
            }
            Work::MonteCarlo { chains, sweeps } if is_dense(self.n, self.pairs) => {
                ((chains * sweeps) as f64 * (6.0 * n + 0.03 * n * n), 16.0 * pairs + 4.0 * n * n + 700.0 * n)
            }
            Work::MonteCarlo { chains, sweeps } => {
                ((chains * sweeps) as f64 * (2.0 * n + 0.2 * pairs), 16.0 * pairs + 380.0 * n)
            }
            Work::Exact { nanoseconds } => (nanoseconds + 30.0 * pairs, 16.0 * pairs + 50.0 * n),
        };
        let theory_bytes = if theory_step > 0.0 { 100.0 * n } else { 0.0 };
        Cost { seconds: 1e-9 * (nanoseconds + 60.0 * listed_pairs), bytes: bytes + theory_bytes + 24.0 * listed_pairs }
    }
}

impl Cost {
    /// Work that needs little memory.
    pub fn of_nanoseconds(nanoseconds: f64) -> Self {
        Self { seconds: 1e-9 * nanoseconds, bytes: 0.0 }
    }

    /// This job and then another.
    pub fn then(self, next: Self) -> Self {
        Self { seconds: self.seconds + next.seconds, bytes: self.bytes.max(next.bytes) }
    }

    /// The same job many times, one after another.
    pub fn times(self, count: usize) -> Self {
        Self { seconds: count as f64 * self.seconds, ..self }
    }

    /// Refuses a job that WebAssembly's memory cannot hold.
    pub fn check(self) -> Result<()> {
        if self.bytes > MOST_BYTES {
            let [needed, limit] = [self.bytes, MOST_BYTES].map(|bytes| bytes / 1e9);
            refuse!("n", "makes a job of about {needed:.1} GB, past the limit of {limit} GB; use a smaller model");
        }
        Ok(())
    }
}
