//! Seeded random graphs. The order of their draws is part of every stored link.

use rustc_hash::FxHashSet;

use super::graph::Graph;
use crate::error::{Result, refuse, typed};
use crate::model::assumptions::Census;
use crate::model::limits::{MOST_LISTED_PAIRS, check_pairs, check_sites};
use crate::model::matrix::Matrix;
use crate::numeric::pace::yield_if_due;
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
    // Room for six standard deviations more than the mean number of pairs, so that the lists never move.
    let expected = n as f64 * degree / 2.0;
    let mut matrix = Matrix::with_room(n, (expected + 6.0 * expected.sqrt()) as u64)?;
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
            yield_if_due(5 + 20 * (matrix.values.len() - before)).await;
        }
    }
    Graph::of_variances(matrix, false).await
}

pub struct Regular {
    pub n: usize,
    degree: usize,
    seed: u32,
}

/// Edges handled between two pauses.
const CHUNK: usize = 4096;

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

    pub fn census(&self) -> Census {
        Census::regular(self.n, self.degree)
    }

    /// Pairs the half-edges at random, then switches away loops and repeats. That is close to
    /// uniform over regular graphs, not exactly so. A dense graph is the complement of a sparse one.
    pub async fn draw(&self) -> Result<Graph> {
        let (n, missing) = (self.n, self.n - 1 - self.degree);
        let mut draws = Key::new(self.seed, Purpose::Graph, 0, 0).draws();
        let edges = loop {
            if let Some(simple) = simple_pairing(n, self.degree.min(missing), &mut draws).await {
                break simple;
            }
        };
        let variance = 1.0 / self.degree as f64;
        let mut matrix = Matrix::empty(n);
        if missing < self.degree {
            let mut is_missing = vec![false; n * n];
            edges.iter().for_each(|&(a, b)| is_missing[a as usize * n + b as usize] = true);
            for i in 0..n {
                let partners = (i + 1..n).filter(|&j| !is_missing[i * n + j]);
                partners.for_each(|j| matrix.push(i, j, variance));
                yield_if_due(20 * (n - i)).await;
            }
        } else {
            matrix.values = vec![variance; edges.len()];
            (matrix.rows, matrix.cols) = edges.into_iter().unzip();
        }
        Graph::of_variances(matrix, false).await
    }
}

/// Pairs off `degree` half-edges at each site.
async fn pairing(n: usize, degree: usize, draws: &mut Draws) -> Vec<Edge> {
    let mut ends = Vec::with_capacity(n * degree);
    (0..n as u32).for_each(|site| ends.resize(ends.len() + degree, site));
    let mut pairs = Vec::with_capacity(ends.len() / 2);
    while !ends.is_empty() {
        for _ in 0..(ends.len() / 2).min(CHUNK) {
            let a = ends.pop().expect("two ends for each pair");
            pairs.push(edge(a, ends.swap_remove(draws.below(ends.len()))));
        }
        yield_if_due(20 * CHUNK).await;
    }
    pairs
}

/// Takes the loops and the repeats out of `edges`. Only edges that look alike are hashed, which keeps a large
/// sparse graph's table in the cache.
async fn take_faulty(n: usize, edges: &mut Vec<Edge>) -> Vec<Edge> {
    // For each site, the partners mod 64 that it has at all, and more than once.
    let (mut marks, bit) = (vec![[0u64; 2]; n], |b: u32| 1 << (b % 64));
    for &(a, b) in edges.iter() {
        let [once, twice] = marks[a as usize];
        marks[a as usize] = [once | bit(b), twice | (once & bit(b))];
    }
    let mut seen = FxHashSet::default();
    let mut faulty = Vec::new();
    let mut kept = 0;
    for start in (0..edges.len()).step_by(CHUNK) {
        for k in start..edges.len().min(start + CHUNK) {
            let (a, b) = edges[k];
            if a != b && (marks[a as usize][1] & bit(b) == 0 || seen.insert((a, b))) {
                (edges[kept], kept) = ((a, b), kept + 1);
            } else {
                faulty.push((a, b));
            }
        }
        yield_if_due(30 * CHUNK).await;
    }
    edges.truncate(kept);
    faulty
}

/// `None` if the switches get stuck, which happens only in tiny graphs.
async fn simple_pairing(n: usize, degree: usize, draws: &mut Draws) -> Option<Vec<Edge>> {
    let mut edges = pairing(n, degree, draws).await;
    let (faulty, mut is_involved) = (take_faulty(n, &mut edges).await, vec![false; n]);
    faulty.iter().for_each(|&(a, b)| (is_involved[a as usize], is_involved[b as usize]) = (true, true));
    // A switch asks only about edges at the ends of a faulty one.
    let mut present = FxHashSet::default();
    for edges in edges.chunks(CHUNK) {
        present.extend(edges.iter().filter(|&&(a, b)| is_involved[a as usize] || is_involved[b as usize]).copied());
        yield_if_due(30 * CHUNK).await;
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
        yield_if_due(300).await;
    }
    Some(edges)
}
