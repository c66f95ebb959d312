//! Places sites so that their distances on the page follow those along the bonds: Zheng, Pawar and Goodman, "Graph
//! drawing by stochastic gradient descent". Distances are found afresh by short searches, and never stored.

use std::f64::consts::PI;

use libm::{cos, pow, sin};

use super::placement::{corners, distance};
use crate::Matrix;
use crate::figure::scene::Point;
use crate::numeric::pace::yield_if_due;
use crate::numeric::random::{Draws, Key, Purpose};

const ROUNDS: usize = 30;
/// The sites and bonds that one round may visit, over all components.
const ROUND_WORK: usize = 1 << 20;
/// A pair that would move by less than this share of its error is left alone.
const LEAST_MOVE: f64 = 0.01;
/// In a larger component, spins are mere dots, and may overlap.
const MOST_TO_SEPARATE: usize = 1024;
/// The shape of a figure: its width over its height.
const ASPECT: f64 = 1.4;

/// A breadth-first search that can be run many times.
struct Search {
    neighbours: Vec<Vec<usize>>,
    is_found: Vec<bool>,
    /// The sites of the last search, with their distances.
    found: Vec<(usize, f64)>,
}

impl Search {
    /// Returns its work.
    fn run(&mut self, root: usize, reach: f64) -> usize {
        self.found.drain(..).for_each(|(site, _)| self.is_found[site] = false);
        self.found.push((root, 0.0));
        self.is_found[root] = true;
        let mut work = 0;
        let mut next = 0;
        while let Some(&(site, depth)) = self.found.get(next).filter(|found| found.1 < reach) {
            for &other in &self.neighbours[site] {
                if !std::mem::replace(&mut self.is_found[other], true) {
                    self.found.push((other, depth + 1.0));
                }
            }
            work += self.neighbours[site].len();
            next += 1;
        }
        work / 4 + self.found.len()
    }
}

/// Each bond has a length of about 1.
pub async fn places(bonds: &Matrix) -> Vec<Point> {
    let n = bonds.n;
    let mut search = Search { neighbours: vec![Vec::new(); n], is_found: vec![false; n], found: Vec::new() };
    for (i, j, _) in bonds.entries() {
        search.neighbours[i].push(j);
        search.neighbours[j].push(i);
    }
    let mut draws = Key::new(0, Purpose::Graph, 0, 0).draws();
    let mut places: Vec<Point> = (0..n).map(|_| (draws.uniform(), draws.uniform())).collect();
    let mut is_placed = vec![false; n];
    let mut components = Vec::new();
    for root in 0..n {
        if !is_placed[root] {
            search.run(root, f64::INFINITY);
            let sites: Vec<usize> = search.found.iter().map(|found| found.0).collect();
            sites.iter().for_each(|&site| is_placed[site] = true);
            relax(&mut search, &sites, &mut places, &mut draws).await;
            if sites.len() <= MOST_TO_SEPARATE {
                separate(&sites, &mut places).await;
            }
            turn_to_fit(&sites, &mut places);
            components.push(sites);
        }
    }
    pack(components, &mut places);
    places
}

/// `search` has just found these sites, which are one component.
async fn relax(search: &mut Search, sites: &[usize], places: &mut [Point], draws: &mut Draws) {
    let diameter = 2.0 * search.found[sites.len() - 1].1;
    let mut roots = sites.to_vec();
    for round in 0..ROUNDS {
        // Pairs up to the square root of this apart are set right at once.
        let rate = 0.1 * pow(10.0 * diameter * diameter, 1.0 - round as f64 / (ROUNDS - 1) as f64);
        let mut work = 0;
        for k in 0..roots.len() {
            roots.swap(k, k + draws.below(sites.len() - k));
            // Once the round's share is spent, the remaining sites see only their neighbours.
            let is_spent = work > ROUND_WORK / places.len() * sites.len();
            let spent = search.run(roots[k], if is_spent { 1.0 } else { (rate / LEAST_MOVE).sqrt() });
            pull_together(&search.found, rate, places);
            work += spent;
            yield_if_due(10 * spent).await;
        }
    }
}

/// Moves the first site and each other one towards their distance.
fn pull_together(found: &[(usize, f64)], rate: f64, places: &mut [Point]) {
    let root = found[0].0;
    for &(site, wanted) in found[1..].iter().rev() {
        let gap = distance(places[root], places[site]) + 1e-9;
        let strength = if rate > wanted * wanted { 1.0 } else { rate / (wanted * wanted) };
        let share = strength * (gap - wanted) / (2.0 * gap);
        let x = share * (places[site].0 - places[root].0);
        let y = share * (places[site].1 - places[root].1);
        places[root] = (places[root].0 + x, places[root].1 + y);
        places[site] = (places[site].0 - x, places[site].1 - y);
    }
}

/// Pushes apart sites that lie much closer than their share of the area allows.
async fn separate(sites: &[usize], places: &mut [Point]) {
    let [low, high] = corners(sites.iter().map(|&site| places[site]));
    let least = 0.65 * ((high.0 - low.0) * (high.1 - low.1) / sites.len() as f64).sqrt().min(1.0);
    for _ in 0..12 {
        for (k, &site) in sites.iter().enumerate() {
            for &other in &sites[..k] {
                if (places[site].0 - places[other].0).abs() < least && distance(places[site], places[other]) < least {
                    pull_together(&[(site, 0.0), (other, least)], 1.0, places);
                }
            }
            yield_if_due(2 * k).await;
        }
    }
}

/// Turns a component to the angle at which a figure shows it largest.
fn turn_to_fit(sites: &[usize], places: &mut [Point]) {
    let turn = |degrees: usize| {
        let cosine = cos(PI * degrees as f64 / 180.0);
        let sine = sin(PI * degrees as f64 / 180.0);
        move |(x, y): Point| (cosine * x - sine * y, sine * x + cosine * y)
    };
    let size = |degrees: usize| {
        let [low, high] = corners(sites.iter().map(|&site| places[site]).map(turn(degrees)));
        (degrees, (high.0 - low.0).max(ASPECT * (high.1 - low.1)))
    };
    let best = turn((0..180).map(size).min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |best| best.0));
    sites.iter().for_each(|&site| places[site] = best(places[site]));
}

/// Sets the components side by side in columns, the largest first.
fn pack(mut components: Vec<Vec<usize>>, places: &mut [Point]) {
    components.sort_unstable_by_key(|sites| std::cmp::Reverse(sites.len()));
    let boxes: Vec<_> = components.iter().map(|sites| corners(sites.iter().map(|&site| places[site]))).collect();
    let size = |[low, high]: &[Point; 2]| (high.0 - low.0 + 1.0, high.1 - low.1 + 1.0);
    let area: f64 = boxes.iter().map(size).map(|(width, height)| width * height).sum();
    let column_height = boxes.iter().map(|each| size(each).1).fold((area / ASPECT).sqrt(), f64::max);
    let mut left = 0.0;
    let mut right = 0.0f64;
    let mut depth = 0.0;
    for (sites, each @ [low, high]) in components.iter().zip(&boxes) {
        let (width, height) = size(each);
        if depth + height > column_height {
            left = right;
            depth = 0.0;
        }
        for &site in sites {
            places[site] = (places[site].0 - low.0 + left, places[site].1 - high.1 - depth);
        }
        right = right.max(left + width);
        depth += height;
    }
}
