//! The order in which a sweep visits the sites: in batches, within which no site is coupled to another, so that the
//! processor can overlap their work.

use std::ops::Range;

use crate::model::neighbours::Neighbours;
use crate::numeric::pace::yield_if_due;

pub const BATCH: usize = 16;
/// Sites are reordered only within this many, so that a sweep still walks through memory in order.
pub const WINDOW: usize = 512;

pub struct Batches {
    /// The sites in the order of their visits. Site 0 stays first.
    pub visits: Vec<u32>,
    /// For each window, the lengths of its batches.
    pub lengths: Vec<Vec<u8>>,
}

impl Batches {
    pub async fn of(graph: &Neighbours) -> Self {
        let n = graph.n();
        let mut all = Self { visits: Vec::with_capacity(n), lengths: Vec::new() };
        for start in (0..n).step_by(WINDOW) {
            all.add_window(graph, start..n.min(start + WINDOW)).await;
        }
        all
    }

    /// Puts each site into the first batch that has room and holds none of its neighbours.
    async fn add_window(&mut self, graph: &Neighbours, sites: Range<usize>) {
        let mut batches = Vec::<Vec<u32>>::new();
        let mut batch_of = Vec::new();
        for site in sites.clone() {
            let mut is_open: Vec<bool> = batches.iter().map(|batch| batch.len() < BATCH).chain([true]).collect();
            let earlier = graph.around(site).filter_map(|(other, _)| batch_of.get(other.wrapping_sub(sites.start)));
            earlier.for_each(|&batch: &usize| is_open[batch] = false);
            let batch = is_open.iter().position(|&is_open| is_open).expect("a new batch is always open");
            batches.resize(batches.len().max(batch + 1), Vec::new());
            batches[batch].push(site as u32);
            batch_of.push(batch);
            yield_if_due(100 + graph.row(site).len()).await;
        }
        self.visits.extend(batches.concat());
        self.lengths.push(batches.iter().map(|batch| batch.len() as u8).collect());
    }
}
