//! Splits a graph into its components, and orders each so that coupled sites lie close together.

use crate::model::neighbours::Neighbours;
use crate::numeric::pace::yield_if_due;

/// Where site k of n goes when a ring is folded into the order 0, n - 1, 1, n - 2, ...
pub fn folded(k: usize, n: usize) -> usize {
    if 2 * k < n { 2 * k } else { 2 * (n - 1 - k) + 1 }
}

/// The components, one after another, each in the narrowest order found.
pub struct Ordering {
    /// Each site's place in the whole row.
    pub places: Vec<u32>,
    /// Each component's number of sites and its width: the farthest apart that two coupled sites lie.
    pub components: Vec<(usize, usize)>,
}

pub async fn narrowest(graph: &Neighbours) -> Ordering {
    let n = graph.n();
    let mut search = Search { graph, visited_in: vec![0; n], round: 0 };
    let (mut places, mut components, mut placed) = (vec![0u32; n], Vec::new(), 0);
    for site in 0..n {
        if search.visited_in[site] > 0 {
            continue;
        }
        let (mut given, mut far_site) = search.levels(site as u32).await;
        given.sort_unstable();
        let size = given.len();
        let mut orders = vec![given];
        if size > 2 {
            let mut ring = vec![0; size];
            orders[0].iter().enumerate().for_each(|(k, &site)| ring[folded(k, size)] = site);
            orders.push(ring);
            // Cuthill and McKee's order, from either end. Reversing it, as is usual, leaves its width alone.
            for _ in 0..2 {
                let order;
                (order, far_site) = search.levels(far_site).await;
                orders.push(order);
            }
        }
        let mut place = |order: &[u32]| {
            order.iter().zip(placed..).for_each(|(&site, place)| places[site as usize] = place);
            let reach = |&i: &u32| graph.around(i as usize).map(|(j, _)| places[j].abs_diff(places[i as usize])).max();
            order.iter().filter_map(reach).max().unwrap_or(0) as usize
        };
        let best = orders.iter().min_by_key(|order| place(order)).expect("at least the given order");
        components.push((size, place(best)));
        placed += size as u32;
    }
    Ordering { places, components }
}

struct Search<'a> {
    graph: &'a Neighbours,
    visited_in: Vec<u32>,
    round: u32,
}

impl Search<'_> {
    /// The component of `root` breadth first, with each site's new neighbours in order of degree.
    /// Also the site of least degree among the farthest.
    async fn levels(&mut self, root: u32) -> (Vec<u32>, u32) {
        let degree = |site: &u32| (self.graph.row(*site as usize).len(), *site);
        self.round += 1;
        self.visited_in[root as usize] = self.round;
        let (mut order, mut level) = (vec![root], 0..1);
        loop {
            for k in level.clone() {
                let (start, site) = (order.len(), order[k] as usize);
                let is_new =
                    |&site: &u32| std::mem::replace(&mut self.visited_in[site as usize], self.round) != self.round;
                order.extend(self.graph.around(site).map(|(other, _)| other as u32).filter(is_new));
                order[start..].sort_unstable_by_key(degree);
                yield_if_due(30 + 5 * self.graph.row(site).len()).await;
            }
            if order.len() == level.end {
                let far_site = order[level].iter().copied().min_by_key(degree).unwrap_or(root);
                return (order, far_site);
            }
            level = level.end..order.len();
        }
    }
}
