//! Seeded random graphs. The order of their draws is part of every stored link.

use rustc_hash::FxHashSet;

use super::graph::Graph;
use crate::error::{Result, refuse, typed};
use crate::model::assumptions::Extremes;
use crate::model::limits::{MOST_LISTED_PAIRS, check_pairs, check_sites};
use crate::model::matrix::Matrix;
use crate::numeric::pace::breathe;
use crate::numeric::random::{Draws, Key, Purpose};

pub fn check_erdos_renyi(n: usize, degree: f64) -> Result<()> {
    check_sites("n", n)?;
    if !(0.0..=(n - 1) as f64).contains(&degree) {
        refuse!("degree", "is {}, which does not fit n = {n} sites; use from 0 to {}", typed(degree), n - 1);
    }
    check_pairs("degree", (n as f64 * degree / 2.0) as u64, MOST_LISTED_PAIRS, "lower n or the degree")
}

/// Keeps each pair with probability degree / (n - 1), by jumping over the pairs between two kept ones.
pub async fn erdos_renyi(n: usize, degree: f64, seed: u32) -> Result<Graph> {
    check_erdos_renyi(n, degree)?;
    let mut matrix = Matrix::empty(n);
    if degree > 0.0 {
        let mut draws = Key::new(seed, Purpose::Graph, 0, 0).draws();
        let log_miss = libm::log1p(-degree / (n - 1) as f64);
        let mut jump = || (libm::log(draws.uniform()) / log_miss).min(1e18) as u64;
        let mut ahead = jump();
        for i in 0..n {
            let (length, before) = ((n - 1 - i) as u64, matrix.values.len());
            while ahead < length {
                matrix.push(i, i + 1 + ahead as usize, 1.0 / degree);
                ahead += 1 + jump();
            }
            ahead -= length;
            breathe(5 + 20 * (matrix.values.len() - before)).await;
        }
    }
    Graph::of_variances(matrix, false).await
}

pub struct Regular {
    pub n: usize,
    degree: usize,
    seed: u32,
}

type Edge = (u32, u32);

fn edge(a: u32, b: u32) -> Edge {
    (a.min(b), a.max(b))
}

impl Regular {
    pub fn new(n: usize, degree: usize, seed: u32) -> Result<Self> {
        check_sites("n", n)?;
        if !(1..n).contains(&degree) {
            refuse!("degree", "is {degree}, which does not fit n = {n} sites; use at least 1 and less than n");
        }
        if n % 2 == 1 && degree % 2 == 1 {
            refuse!(
                "degree",
                "is {degree} and n is {n}, but no graph has an odd degree at an odd number of sites; make one even"
            );
        }
        Ok(Self { n, degree, seed })
    }

    pub fn extremes(&self) -> Extremes {
        Extremes::stochastic(self.n, self.degree, 1.0 / self.degree as f64)
    }

    /// Pairs the half-edges at random, then switches away loops and repeats. That is close to
    /// uniform over regular graphs, not exactly so. A dense graph is the complement of a sparse one.
    pub async fn draw(&self) -> Result<Graph> {
        let (n, missing) = (self.n, self.n - 1 - self.degree);
        let mut draws = Key::new(self.seed, Purpose::Graph, 0, 0).draws();
        let (edges, present) = loop {
            if let Some(simple) = simple_pairing(n, self.degree.min(missing), &mut draws).await {
                break simple;
            }
        };
        let variance = 1.0 / self.degree as f64;
        let mut matrix = Matrix::empty(n);
        if missing < self.degree {
            for i in 0..n {
                let partners = (i + 1..n).filter(|&j| !present.contains(&(i as u32, j as u32)));
                partners.for_each(|j| matrix.push(i, j, variance));
                breathe(20 * (n - i)).await;
            }
        } else {
            drop(present);
            matrix.values = vec![variance; edges.len()];
            (matrix.rows, matrix.cols) = edges.into_iter().unzip();
        }
        Graph::of_variances(matrix, false).await
    }
}

/// `None` if the switches get stuck, which happens only in tiny graphs.
async fn simple_pairing(n: usize, degree: usize, draws: &mut Draws) -> Option<(Vec<Edge>, FxHashSet<Edge>)> {
    let mut ends: Vec<u32> = (0..n as u32).flat_map(|site| std::iter::repeat_n(site, degree)).collect();
    let mut present = FxHashSet::with_capacity_and_hasher(ends.len() / 2, Default::default());
    let (mut edges, mut faulty) = (Vec::with_capacity(ends.len() / 2), Vec::new());
    while let Some(a) = ends.pop() {
        let b = ends.swap_remove(draws.below(ends.len()));
        if a != b && present.insert(edge(a, b)) { &mut edges } else { &mut faulty }.push(edge(a, b));
        if ends.len().is_multiple_of(4096) {
            breathe(100_000).await;
        }
    }
    for (a, b) in faulty {
        (0..1000).find_map(|_| {
            let choice = draws.below(2 * edges.len());
            let old = *edges.get(choice / 2)?;
            let (c, d) = if choice.is_multiple_of(2) { old } else { (old.1, old.0) };
            let new = [edge(a, c), edge(b, d)];
            if a == c || b == d || new.iter().any(|edge| present.contains(edge)) {
                return None;
            }
            present.remove(&old);
            present.extend(new);
            edges[choice / 2] = new[0];
            edges.push(new[1]);
            Some(())
        })?;
        breathe(300).await;
    }
    Some((edges, present))
}
