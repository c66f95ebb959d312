//! The heat bath on eight independent chains at once, one in each SIMD lane.
//!
//! At the inverse temperature beta, a state weighs exp(beta E + sum of kept_i s_i), where the energy E holds the
//! couplings and the rest of each field. At beta = 1 that is the Gibbs measure. At beta = 0 the spins are free, and no
//! kept field stops a spin from taking a value that its neighbours could force on it.
//!
//! Spins are stored in the order of their visits. A site's number in that order is its place.

use std::f64::consts::LN_2;
use std::ops::Range;

use wide::f32x8;

use super::batches::{BATCH, Batches, WINDOW};
pub use super::chains::{Chains, LANES};
use super::clusters::Clusters;
use super::dense::{BLOCK, Dense, Pulls};
use super::tally::Tallies;
use crate::model::neighbours::Neighbours;
use crate::numeric::gaussian::log_cosh;
use crate::numeric::kernels::elementary::{tanh, tanh_of_each};
use crate::numeric::kernels::gather::Terms;
use crate::numeric::pace::yield_if_due;
use crate::numeric::sums::inverse;

/// A field up to this size hinders no move, so annealing may keep it whole at every temperature.
const HARMLESS_FIELD: f64 = 0.5;

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    /// Single spins only, which is quicker to set up.
    Spins,
    PlainChains,
    /// A ladder keeps no field that it can temper. Small fields add up over a frozen domain, and if they stayed whole
    /// they would favour a domain wall on the warm rungs that the cold ones could no longer remove.
    Ladder,
}

pub struct HeatBath {
    /// The neighbours and couplings at each place, one after another, so that a sweep reads them straight through.
    pub(super) links: Terms,
    pub(super) sites: Vec<Site>,
    places: Vec<u32>,
    batch_lengths: Vec<Vec<u8>>,
    clusters: Clusters,
    dense: Option<Dense>,
    strengths: Vec<f64>,
    energy_scale: f64,
    free_log_z: f64,
}

pub(super) struct Site {
    /// Where its links lie.
    pub links: Range<u32>,
    pub kept_field: f32,
    pub tempered_field: f32,
}

impl Site {
    /// The whole field under a pull, at an inverse temperature.
    #[inline(always)]
    fn felt(&self, pull: f32x8, beta: f32) -> f32x8 {
        pull * beta + (beta * self.tempered_field + self.kept_field)
    }
}

impl HeatBath {
    pub async fn new(graph: Neighbours, fields: &[f64], usage: Use) -> Self {
        let is_for_averages = usage != Use::Spins;
        let harmless = if usage == Use::Ladder { 0.0 } else { HARMLESS_FIELD };
        let n = graph.n();
        let Batches { visits, lengths } = Batches::of(&graph).await;
        let places = inverse(&visits);
        let clusters = if is_for_averages { Clusters::of(&graph, &places).await } else { Clusters::default() };
        let mut sites = Vec::with_capacity(n);
        let mut strengths = Vec::with_capacity(n);
        let mut energy_scale = 0.0f64;
        let mut free_log_z = 0.0;
        for site in visits.iter().map(|&site| site as usize) {
            let h = fields[site];
            let [strength, squares] = graph.around(site).fold([0.0; 2], |[a, b], (_, w)| [a + w.abs(), b + w * w]);
            let unbeatable = h.abs() - strength;
            let kept = h.abs().min(harmless).max(unbeatable).copysign(h);
            let links = graph.row(site).start as u32..graph.row(site).end as u32;
            let tempered_field = (h - kept) as f32;
            sites.push(Site { links, kept_field: kept as f32, tempered_field });
            strengths.push(strength);
            energy_scale = energy_scale.max((squares + f64::from(tempered_field) * f64::from(tempered_field)).sqrt());
            free_log_z += LN_2 + log_cosh(kept);
        }

        let mut links = graph.into_links();
        let mut reordered = Vec::new();
        let mut start = 0;
        for window in sites.chunks_mut(WINDOW) {
            for Site { links: own, .. } in window {
                let from = start + reordered.len() as u32;
                let listed = links[own.start as usize..own.end as usize].iter();
                reordered.extend(listed.map(|&(other, w)| (places[other as usize], w)));
                *own = from..start + reordered.len() as u32;
            }
            links[start as usize..][..reordered.len()].copy_from_slice(&reordered);
            start += reordered.len() as u32;
            yield_if_due(2 * reordered.len()).await;
            reordered.clear();
        }
        let links = Terms::new(n, links);
        let dense = if is_for_averages { Dense::of(&links, &sites, &strengths).await } else { None };
        Self { links, sites, places, batch_lengths: lengths, clusters, dense, strengths, energy_scale, free_log_z }
    }

    pub fn n(&self) -> usize {
        self.sites.len()
    }

    /// The place of each site.
    pub fn places(&self) -> &[u32] {
        &self.places
    }

    #[inline(always)]
    pub fn spin(&self, chains: &Chains, site: usize, lane: usize) -> f32 {
        chains.by_place[self.places[site] as usize].as_array()[lane]
    }

    /// Lets chains of another bath, with as many sites, go on in this one. Their energies are then unknown.
    pub fn take_over(&self, chains: &mut Chains, from: &Self) {
        let before = chains.by_place.clone();
        self.places
            .iter()
            .zip(&from.places)
            .for_each(|(&new, &old)| chains.by_place[new as usize] = before[old as usize]);
        chains.follows_energies = false;
        chains.pulls = Pulls::default();
    }

    /// log Z at beta = 0.
    pub fn free_log_z(&self) -> f64 {
        self.free_log_z
    }

    /// The most that the other spins can exert on a spin.
    pub(super) fn strength(&self, place: usize) -> f64 {
        self.strengths[place]
    }

    pub(super) fn field(&self, place: usize) -> f64 {
        f64::from(self.sites[place].kept_field) + f64::from(self.sites[place].tempered_field)
    }

    /// How far the other spins can move a spin's mean, from 0 to 2.
    pub(super) fn sway(&self, place: usize) -> f64 {
        let h = self.field(place);
        libm::tanh(h + self.strength(place)) - libm::tanh(h - self.strength(place))
    }

    /// The largest root mean square of what a site feels from free spins and its tempered field.
    pub fn energy_scale(&self) -> f64 {
        self.energy_scale
    }

    /// What the other spins exert on a spin.
    #[inline(never)]
    pub(super) fn pull(&self, place: usize, chains: &Chains) -> f32x8 {
        self.links.sum(&self.sites[place].links, &chains.by_place)
    }

    /// The mean of a spin under that pull, in the Gibbs measure.
    pub(super) fn mean_spin(&self, place: usize, pull: f32x8) -> f32x8 {
        let Site { kept_field, tempered_field, .. } = self.sites[place];
        tanh(pull + (tempered_field + kept_field))
    }

    /// Draws each spin afresh given the others.
    pub async fn sweep(&self, chains: &mut Chains, beta: f64, mut tallies: Option<&mut Tallies<'_>>) {
        let Some(dense) = &self.dense else { return self.sweep_by_sums(chains, beta, tallies).await };
        for block in 0..dense.blocks() {
            yield_if_due(dense.catch_up(block, &chains.by_place, &mut chains.pulls)).await;
        }
        for block in 0..dense.blocks() {
            self.update_block(dense, block, chains, beta as f32, tallies.as_deref_mut());
            yield_if_due(40 * BLOCK + dense.catch_up(block, &chains.by_place, &mut chains.pulls)).await;
        }
    }

    #[inline(never)]
    fn update_block(&self, dense: &Dense, block: usize, chains: &mut Chains, beta: f32, tallies: Option<&mut Tallies>) {
        let mut pulls = [f32x8::ZERO; BLOCK];
        let mut means = [f32x8::ZERO; BLOCK];
        let mut changes = [f32x8::ZERO; BLOCK];
        let mut energy_change = f32x8::ZERO;
        let first = block * BLOCK;
        let length = BLOCK.min(self.n() - first);
        for (k, site) in self.sites[first..][..length].iter().enumerate() {
            pulls[k] = dense.pull(first + k, &chains.pulls, &changes[..k]);
            means[k] = site.felt(pulls[k], beta);
            tanh_of_each(&mut means[k..=k]);
            let sign = chains.draw_sign(means[k]);
            changes[k] = sign - std::mem::replace(&mut chains.by_place[first + k], sign);
            energy_change += changes[k] * (pulls[k] + site.tempered_field);
        }
        chains.add_energy(energy_change);
        if let Some(tallies) = tallies {
            tallies.add(first, &pulls[..length], &means[..length]);
        }
    }

    /// [`Self::sweep`], with each pull summed afresh. It alone can start from spins of 0.
    pub(super) async fn sweep_by_sums(&self, chains: &mut Chains, beta: f64, mut tallies: Option<&mut Tallies<'_>>) {
        for window in 0..self.batch_lengths.len() {
            let work = self.update(window, chains, beta as f32, tallies.as_deref_mut());
            yield_if_due(work).await;
        }
    }

    /// Returns rough nanoseconds.
    #[inline(never)]
    fn update(&self, window: usize, chains: &mut Chains, beta: f32, mut tallies: Option<&mut Tallies>) -> usize {
        let mut pulls = [f32x8::ZERO; BATCH];
        let mut means = [f32x8::ZERO; BATCH];
        let mut signs = [f32x8::ZERO; BATCH];
        let mut change = f32x8::ZERO;
        let first = window * WINDOW;
        let mut next = first;
        for &length in &self.batch_lengths[window] {
            let length = usize::from(length).min(BATCH);
            let sites = &self.sites[next..][..length];
            for k in 0..length {
                pulls[k] = self.links.sum(&sites[k].links, &chains.by_place);
                means[k] = sites[k].felt(pulls[k], beta);
            }
            tanh_of_each(&mut means[..length]);
            let spins = &mut chains.by_place[next..][..length];
            if chains.follows_energies {
                chains.generator.draw_signs(&means[..length], &mut signs);
                for k in 0..length {
                    change += (signs[k] - spins[k]) * (pulls[k] + sites[k].tempered_field);
                    spins[k] = signs[k];
                }
            } else {
                chains.generator.draw_signs(&means[..length], spins);
            }
            if let Some(tallies) = &mut tallies {
                tallies.add(next, &pulls[..length], &means[..length]);
            }
            next += length;
        }
        chains.add_energy(change);
        10 * (next - first) + (self.sites[next - 1].links.end - self.sites[first].links.start) as usize / 2
    }

    /// Draws the sign of each cluster, and last of the whole, given its spins up to that sign and all the others.
    pub async fn flip_clusters(&self, chains: &mut Chains, beta: f64) {
        chains.turn += 1;
        for groups in self.clusters.groups.chunks(WINDOW) {
            let turn = chains.turn;
            let due = groups.iter().filter(|group| Clusters::is_due(group, turn));
            let work = due.map(|group| self.flip(group.clone(), chains, beta as f32)).sum();
            yield_if_due(work).await;
        }
        self.flip_all(chains, beta as f32);
        yield_if_due(2 * self.n()).await;
    }

    /// Returns rough nanoseconds.
    #[inline(never)]
    fn flip(&self, group: Range<usize>, chains: &mut Chains, beta: f32) -> usize {
        let members = &self.clusters.members[group];
        let mut tempered = f32x8::ZERO;
        let mut kept = f32x8::ZERO;
        for member in members {
            let Site { kept_field, tempered_field, .. } = self.sites[member.place as usize];
            let spin = chains.by_place[member.place as usize];
            tempered += spin * (self.clusters.outward_links.sum(&member.outward, &chains.by_place) + tempered_field);
            kept += spin * kept_field;
        }
        if let Some(sign) = chains.draw_turn(tempered, kept, beta) {
            for member in members {
                chains.by_place[member.place as usize] *= sign;
            }
        }
        30 + 10 * members.len()
    }

    #[inline(never)]
    fn flip_all(&self, chains: &mut Chains, beta: f32) {
        let mut tempered = f32x8::ZERO;
        let mut kept = f32x8::ZERO;
        for (&spin, site) in chains.by_place.iter().zip(&self.sites) {
            tempered += spin * site.tempered_field;
            kept += spin * site.kept_field;
        }
        if let Some(sign) = chains.draw_turn(tempered, kept, beta) {
            for spin in &mut chains.by_place {
                *spin *= sign;
            }
        }
    }

    /// Throws annealed chains apart, so that they agree afterwards only if they can cross between valleys: three
    /// turn every spin over, three start again from chance, and two stay. Their energies are then unknown until
    /// [`Self::count_energies`].
    pub fn scatter(&self, chains: &mut Chains) {
        let memory = f32x8::from_array([-1.0, -1.0, -1.0, 0.0, 0.0, 0.0, 1.0, 1.0]);
        for place in 0..self.n() {
            chains.by_place[place] = chains.draw_sign(chains.by_place[place] * memory);
        }
        chains.follows_energies = false;
    }

    /// Adds up each chain's energy, which sweeps then keep up to date.
    pub async fn count_energies(&self, chains: &mut Chains) {
        chains.follows_energies = true;
        chains.energies = [0.0; LANES];
        for (place, site) in self.sites.iter().enumerate() {
            // Each coupling is met from both ends.
            chains.add_energy(chains.by_place[place] * (self.pull(place, chains) * 0.5 + site.tempered_field));
            yield_if_due(30 + site.links.len()).await;
        }
    }
}
