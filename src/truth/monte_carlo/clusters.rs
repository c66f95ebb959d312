//! Groups of spins that hold each other too firmly to turn one at a time, and so are also turned as one.
//!
//! They are what stays connected when bonds weaker than a threshold are cut, for thresholds a factor of two apart.
//! They depend on W alone, so turning them leaves the Gibbs measure as it is.

use std::ops::Range;

use petgraph::unionfind::UnionFind;

use crate::model::neighbours::Neighbours;
use crate::numeric::kernels::gather::Terms;
use crate::numeric::pace::yield_if_due;
use crate::numeric::sums::largest;

/// Weaker bonds hold a group together only if it is large, and then it is as good as the whole.
const WEAKEST_THRESHOLD: f64 = 1.0 / 32.0;
/// Turning all the groups costs at most about this many sweeps.
const MOST_SWEEPS: usize = 3;
/// A group of more sites than this, and over half of all, is left to the turn of the whole.
const FEW_SITES: usize = 64;

#[derive(Default)]
pub struct Clusters {
    /// Each group's place among `members`.
    pub groups: Vec<Range<usize>>,
    pub members: Vec<Member>,
    /// The couplings of members to spins outside their group.
    pub outward_links: Terms,
}

pub struct Member {
    pub place: u32,
    pub outward: Range<u32>,
}

/// What is summed over the sites of one connected piece.
#[derive(Clone, Copy, Default)]
struct Piece {
    sites: usize,
    /// Of |W_ij| and of W_ij^2 over pairs within it, each counted from both ends.
    inner_sizes: f64,
    inner_squares: f64,
    outward_squares: f64,
}

impl Piece {
    /// Whether its spins bind each other about as a ferromagnet does when it orders, and more than the rest binds them.
    fn holds_together(self) -> bool {
        self.inner_sizes >= self.sites as f64 && self.inner_squares >= self.outward_squares
    }
}

impl Clusters {
    /// Whether to offer a group this turn. The larger it is, the more it costs, and the longer it waits.
    #[inline(always)]
    pub fn is_due(group: &Range<usize>, turn: usize) -> bool {
        turn.is_multiple_of(group.len().div_ceil(16).min(16))
    }

    /// Members and links are known by the `places` of their sites.
    pub async fn of(graph: &Neighbours, places: &[u32]) -> Self {
        let n = graph.n();
        let mut groups = Vec::new();
        let mut members = Vec::new();
        let mut links = Vec::new();
        let allowance = MOST_SWEEPS * (n + graph.row(n - 1).end);
        let mut joined = UnionFind::<u32>::new(n);
        // The size of each site's piece at the last threshold.
        let mut last_sizes = vec![1; n];
        let mut threshold = largest((0..n).flat_map(|site| graph.around(site)).map(|(_, w)| w.abs()));
        while threshold >= WEAKEST_THRESHOLD && last_sizes[0] < n {
            threshold /= 2.0;
            for site in 0..n {
                for (other, _) in graph.around(site).filter(|&(other, w)| other < site && w.abs() > threshold) {
                    joined.union(site as u32, other as u32);
                }
                yield_if_due(10 + 5 * graph.row(site).len()).await;
            }
            let roots = joined.clone().into_labeling();
            let pieces = pieces(graph, &roots).await;
            let is_wanted = |&site: &u32| {
                let piece = pieces[roots[site as usize] as usize];
                let is_nearly_whole = piece.sites == n || piece.sites > FEW_SITES.max(n / 2);
                piece.sites > last_sizes[site as usize] && !is_nearly_whole && piece.holds_together()
            };
            let mut wanted: Vec<u32> = (0..n as u32).filter(is_wanted).collect();
            wanted.sort_unstable_by_key(|&site| (roots[site as usize], site));
            for group in wanted.chunk_by(|&a, &b| roots[a as usize] == roots[b as usize]) {
                if members.len() + links.len() > allowance {
                    break;
                }
                groups.push(members.len()..members.len() + group.len());
                for &site in group {
                    let start = links.len() as u32;
                    let outward =
                        graph.around(site as usize).filter(|&(other, _)| roots[other] != roots[site as usize]);
                    links.extend(outward.map(|(other, w)| (places[other], w as f32)));
                    members.push(Member { place: places[site as usize], outward: start..links.len() as u32 });
                }
            }
            last_sizes = roots.iter().map(|&root| pieces[root as usize].sites).collect();
        }
        Self { groups, members, outward_links: Terms::new(n, links) }
    }
}

/// Each piece's sums, at the place of its root.
async fn pieces(graph: &Neighbours, roots: &[u32]) -> Vec<Piece> {
    let mut pieces = vec![Piece::default(); graph.n()];
    for (site, &root) in roots.iter().enumerate() {
        let piece = &mut pieces[root as usize];
        piece.sites += 1;
        for (other, w) in graph.around(site) {
            if roots[other] == root {
                piece.inner_sizes += w.abs();
                piece.inner_squares += w * w;
            } else {
                piece.outward_squares += w * w;
            }
        }
        yield_if_due(10 + 5 * graph.row(site).len()).await;
    }
    pieces
}
