//! Greedy orders of elimination. Eliminating a site links all its neighbours to each other.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::lists::Lists;
use crate::numeric::pace::yield_if_due;
use crate::numeric::random::Draws;

/// The graph that is left, with the links that elimination has added.
#[derive(Clone)]
pub struct Remainder {
    /// They may still hold eliminated sites.
    neighbours: Vec<Vec<u32>>,
    links: FxHashSet<u64>,
    degrees: Vec<u32>,
    /// The pairs of each site's neighbours that are not linked.
    missing: Vec<u64>,
    is_eliminated: Vec<bool>,
    /// Sites whose count of missing links has changed.
    changed: Vec<u32>,
    /// Rough nanoseconds spent.
    pub work: usize,
}

#[inline(always)]
fn key(a: u32, b: u32) -> u64 {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}

/// Which site goes next.
#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    FewestNewLinks,
    FewestNeighbours,
}

/// An order of all sites, or how far it got.
pub struct Greedy {
    pub order: Vec<u32>,
    pub width: usize,
    pub work: usize,
}

impl Remainder {
    pub async fn of(graph: &Lists) -> Self {
        let n = graph.count();
        let mut remainder = Self {
            neighbours: vec![Vec::new(); n],
            links: FxHashSet::with_capacity_and_hasher(graph.items.len(), Default::default()),
            degrees: vec![0; n],
            missing: vec![0; n],
            is_eliminated: vec![false; n],
            changed: Vec::new(),
            work: 0,
        };
        for site in 0..n as u32 {
            let before = remainder.work;
            graph
                .get(site as usize)
                .iter()
                .filter(|&&other| other < site)
                .for_each(|&other| remainder.link(site, other));
            remainder.changed.clear();
            yield_if_due(remainder.work - before).await;
        }
        remainder
    }

    fn link(&mut self, a: u32, b: u32) {
        self.work += 8;
        if !self.links.insert(key(a, b)) {
            return;
        }
        let [few, many] = if self.degrees[a as usize] < self.degrees[b as usize] { [a, b] } else { [b, a] };
        self.neighbours[few as usize].retain(|&site| !self.is_eliminated[site as usize]);
        let mut common = 0;
        for &site in &self.neighbours[few as usize] {
            if self.links.contains(&key(site, many)) {
                self.missing[site as usize] -= 1;
                self.changed.push(site);
                common += 1;
            }
        }
        self.work += 40 + 8 * self.degrees[few as usize] as usize;
        for (site, other) in [(a as usize, b), (b as usize, a)] {
            self.missing[site] += u64::from(self.degrees[site] - common);
            self.degrees[site] += 1;
            self.neighbours[site].push(other);
        }
    }

    fn eliminate(&mut self, site: usize) {
        self.neighbours[site].retain(|&other| !self.is_eliminated[other as usize]);
        let around = self.neighbours[site].clone();
        for (k, &a) in around.iter().enumerate() {
            if self.missing[site] > 0 {
                around[..k].iter().for_each(|&b| self.link(a, b));
            }
        }
        self.is_eliminated[site] = true;
        for &other in &around {
            self.missing[other as usize] -= u64::from(self.degrees[other as usize] - self.degrees[site]);
            self.degrees[other as usize] -= 1;
        }
        self.changed.extend(around);
        self.changed.sort_unstable();
        self.changed.dedup();
        self.work += 100 + 40 * self.changed.len();
    }

    /// Each site's handicap is added to what the rule counts, and chance breaks ties. The order stops short if it
    /// would be wider than `widest`.
    pub async fn order(mut self, rule: Rule, handicaps: &[u32], widest: usize, draws: &mut Draws) -> Greedy {
        let n = self.degrees.len();
        let ties: Vec<u64> = (0..n).map(|_| draws.word() >> 52).collect();
        // The least goes first. Sites with at most two neighbours never make an order wider.
        let entry = |graph: &Self, site: usize| {
            let count = if rule == Rule::FewestNewLinks { graph.missing[site] } else { graph.degrees[site].into() };
            let score = if graph.degrees[site] <= 2 { 0 } else { count + u64::from(handicaps[site]) };
            Reverse(score.min((1 << 28) - 1) << 36 | ties[site] << 24 | site as u64)
        };
        let mut queue = BinaryHeap::new();
        let mut greedy = Greedy { order: Vec::new(), width: 0, work: 0 };
        self.changed = (0..n as u32).collect();
        self.work = 100 * n;
        while greedy.order.len() < n {
            let waiting = self.changed.iter().map(|&site| site as usize);
            queue.extend(waiting.filter(|&site| !self.is_eliminated[site]).map(|site| entry(&self, site)));
            self.changed.clear();
            let Some(next) = queue.pop() else { break };
            let site = (next.0 & ((1 << 24) - 1)) as usize;
            if self.is_eliminated[site] || next != entry(&self, site) {
                continue;
            }
            greedy.width = greedy.width.max(self.degrees[site] as usize);
            if greedy.width > widest {
                break;
            }
            self.eliminate(site);
            greedy.order.push(site as u32);
            yield_if_due(self.work - greedy.work).await;
            greedy.work = self.work;
        }
        greedy
    }
}
