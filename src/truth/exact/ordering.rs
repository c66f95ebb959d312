//! The search for an order of elimination. No method wins on every graph, so it tries several, for as long as that is
//! cheap beside the work that a better order could save.

use super::greedy::{Remainder, Rule};
use super::lists::{Lists, NONE};
use super::tree::Tree;
use crate::numeric::pace::yield_if_due;
use crate::numeric::random::{Draws, Key, Purpose};
use crate::numeric::sums::inverse;

/// The search may take this share of the time that the best order's tables would.
const SHARE: f64 = 0.25;
/// Rough nanoseconds after which only the first few orders are still tried.
pub const LONGEST_SEARCH: f64 = 3e8;
/// If the first orders are all wider than this, no other will be narrow enough.
pub const HOPELESS_WIDTH: usize = 36;
/// Greedy orders are followed up to this width, so that a refusal can name it.
const WIDEST_GREEDY: usize = 48;

pub struct Ordering {
    /// Empty if no order was narrow enough.
    pub order: Vec<u32>,
    /// The least width of any order tried.
    pub width: usize,
    /// Rough nanoseconds for the elimination, and for the search.
    pub cost: f64,
    pub spent: f64,
    table_cost: f64,
}

/// The sites of a component, breadth first from a root, until there are `enough`. It sets their `depths`, which must be [`NONE`].
pub async fn breadth_first(graph: &Lists, root: u32, enough: usize, depths: &mut [u32]) -> Vec<u32> {
    let mut order = vec![root];
    let mut next = 0;
    depths[root as usize] = 0;
    while let Some(&site) = order.get(next).filter(|_| order.len() < enough) {
        for &other in graph.get(site as usize) {
            if depths[other as usize] == NONE {
                depths[other as usize] = depths[site as usize] + 1;
                order.push(other);
            }
        }
        next += 1;
        yield_if_due(20 + 5 * graph.get(site as usize).len()).await;
    }
    order
}

/// A sweep across a connected graph, in the manner of Cuthill and McKee.
struct Sweep {
    order: Vec<u32>,
    depths: Vec<u32>,
    /// The site of least degree among the farthest.
    far_site: u32,
}

impl Sweep {
    async fn from(graph: &Lists, root: u32) -> Self {
        let mut depths = vec![NONE; graph.count()];
        let order = breadth_first(graph, root, graph.count(), &mut depths).await;
        let deepest = depths[order[order.len() - 1] as usize];
        let farthest = order.iter().rev().take_while(|&&site| depths[site as usize] == deepest);
        let far_site = farthest.min_by_key(|&&site| graph.get(site as usize).len()).map_or(root, |&site| site);
        Self { order, depths, far_site }
    }
}

/// The same graph, with each site's neighbours in order of degree.
fn by_degree(mut graph: Lists) -> Lists {
    let mut keyed = Vec::new();
    for site in 0..graph.count() {
        let key = |&other: &u32| (graph.get(other as usize).len().min(255) as u32) << 24 | other;
        keyed.extend(graph.get(site).iter().map(key));
        keyed.sort_unstable();
        let own = &mut graph.items[graph.starts[site] as usize..];
        own.iter_mut().zip(keyed.drain(..)).for_each(|(other, key)| *other = key & ((1 << 24) - 1));
    }
    graph
}

/// The most sites that are ever next to the eliminated ones. It bounds the width of an order.
fn widest_front(graph: &Lists, order: &[u32]) -> usize {
    let places = inverse(order);
    let mut changes = vec![0i32; order.len()];
    for (site, &place) in places.iter().enumerate() {
        let first_met = graph.get(site).iter().map(|&other| places[other as usize]).fold(place, u32::min);
        changes[first_met as usize] += 1;
        changes[place as usize] -= 1;
    }
    changes.iter().fold((0, 0), |(front, widest), change| (front + change, widest.max(front + change))).1 as usize
}

impl Ordering {
    /// For a connected graph. After the first few orders, the search takes no more than the `allowed` nanoseconds, nor
    /// more than a share of the `useful_cost` past which an elimination would be no gain.
    pub async fn search(graph: Lists, useful_cost: f64, allowed: f64) -> Self {
        let n = graph.count();
        let graph = &by_degree(graph);
        let mut best =
            Self { order: Vec::new(), width: n - 1, cost: f64::INFINITY, spent: 0.0, table_cost: f64::INFINITY };
        let end = Sweep::from(graph, 0).await.far_site;
        let sweep = Sweep::from(graph, end).await;
        best.consider(graph, sweep.order).await;
        if best.is_good_enough() {
            return best;
        }
        best.consider(graph, (0..n as u32).collect()).await;

        let whole = Remainder::of(graph).await;
        let mut draws = Key::new(0, Purpose::Graph, 1, 0).draws();
        let mut handicaps = vec![0; n];
        for attempt in 0.. {
            let is_plain = attempt % 2 == 0;
            let rule = if is_plain || draws.below(2) == 0 { Rule::FewestNewLinks } else { Rule::FewestNeighbours };
            handicaps.fill(0);
            if !is_plain {
                handicaps = slope(graph, &mut draws).await;
            }
            let greedy = whole.clone().order(rule, &handicaps, WIDEST_GREEDY.min(best.width + 1), &mut draws).await;
            best.spent += (greedy.work + 100 * n) as f64;
            if greedy.order.len() == n {
                best.width = best.width.min(greedy.width);
                best.consider(graph, greedy.order).await;
            }
            if best.is_good_enough() {
                break;
            }
            if attempt == 0 {
                best.consider(graph, Sweep::from(graph, sweep.far_site).await.order).await;
            }
            if best.width > HOPELESS_WIDTH || best.spent > allowed.min(SHARE * useful_cost) {
                break;
            }
        }
        best
    }

    fn is_good_enough(&self) -> bool {
        self.spent > SHARE * self.table_cost
    }

    async fn consider(&mut self, graph: &Lists, order: Vec<u32>) {
        self.spent += (1000 + 150 * order.len() + 20 * graph.items.len()) as f64;
        let Some(tree) = Tree::new(&graph.later(&order), order.len()).await else {
            self.width = self.width.min(widest_front(graph, &order));
            return;
        };
        self.width = self.width.min(tree.width);
        if tree.cost < self.cost {
            self.order = order;
            self.cost = tree.cost;
            self.table_cost = tree.table_cost();
        }
    }
}

/// Handicaps that rise across the graph in a random direction, which make a greedy order a sweep. The difference
/// of the distances from two sites runs along a grid's rows as well as along its diagonal.
async fn slope(graph: &Lists, draws: &mut Draws) -> Vec<u32> {
    let mut depths = Vec::new();
    for _ in 0..2 {
        let end = Sweep::from(graph, draws.below(graph.count()) as u32).await.far_site;
        depths.push(Sweep::from(graph, end).await.depths);
    }
    let steepness = 1 << draws.below(6);
    let deepest = depths[1].iter().copied().max().unwrap_or_default();
    depths[0].iter().zip(&depths[1]).map(|(first, second)| steepness * (first + deepest - second)).collect()
}
