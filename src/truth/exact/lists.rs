//! Many short lists of sites in one allocation, such as each site's neighbours.

use crate::model::neighbours::Neighbours;
use crate::numeric::sums::inverse;

#[derive(Clone)]
pub struct Lists {
    /// Where each list starts among `items`, and where the last one ends.
    pub starts: Vec<u32>,
    pub items: Vec<u32>,
}

/// Marks a site that has no number.
pub const NONE: u32 = u32::MAX;

impl Lists {
    pub fn new() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }

    pub fn of(graph: &Neighbours) -> Self {
        let mut lists = Self::new();
        (0..graph.n()).for_each(|site| lists.push(graph.around(site).map(|(other, _)| other as u32)));
        lists
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub fn get(&self, list: usize) -> &[u32] {
        &self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    #[inline(always)]
    pub fn push(&mut self, list: impl Iterator<Item = u32>) {
        self.items.extend(list);
        self.starts.push(self.items.len() as u32);
    }

    /// The graph on some of the sites, numbered in their order. `numbers` is all [`NONE`], and is left so.
    pub fn within(&self, sites: &[u32], numbers: &mut [u32]) -> Self {
        sites.iter().zip(0..).for_each(|(&site, number)| numbers[site as usize] = number);
        let mut part = Self::new();
        for &site in sites {
            let renumbered = self.get(site as usize).iter().map(|&other| numbers[other as usize]);
            part.push(renumbered.filter(|&number| number != NONE));
        }
        sites.iter().for_each(|&site| numbers[site as usize] = NONE);
        part
    }

    /// For each place of an order of all sites, the later places that hold its neighbours, in rising order.
    pub fn later(&self, order: &[u32]) -> Self {
        let places = inverse(order);
        let mut later = Self::new();
        for (&site, place) in order.iter().zip(0..) {
            let start = later.items.len();
            let around = self.get(site as usize).iter().map(|&other| places[other as usize]);
            later.push(around.filter(|&other| other > place));
            later.items[start..].sort_unstable();
        }
        later
    }
}
