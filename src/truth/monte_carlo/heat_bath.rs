//! The heat bath on sixteen independent chains at once, one in each SIMD lane.
//!
//! At the inverse temperature beta, a state weighs exp(beta E + sum of kept_i s_i), where the energy E holds the
//! couplings and the rest of each field. At beta = 1 that is the Gibbs measure. At beta = 0 the spins are free, and no
//! kept field stops a spin from taking a value that its neighbours could force on it.

use std::f64::consts::LN_2;
use std::ops::Range;

use bytemuck::{cast, cast_mut};
use wide::{f32x8, f32x16, i32x16, u32x16};

use super::clusters::Clusters;
use super::tally::Tallies;
use crate::Result;
use crate::model::limits::reserve;
use crate::model::neighbours::Neighbours;
use crate::numeric::gaussian::log_cosh;
use crate::numeric::kernels::LANES;
use crate::numeric::kernels::elementary::tanh;
use crate::numeric::kernels::gather::Terms;
use crate::numeric::pace::yield_if_due;
use crate::numeric::random::Draws;
use crate::numeric::sums::largest;

/// Sites updated together. None is coupled to another, so the processor can overlap their work.
const BATCH: usize = 16;
/// Sites are reordered only within this many, so that a sweep still walks through memory in order.
const WINDOW: usize = 512;
/// A field up to this size hinders no move, and is kept whole at every temperature.
const HARMLESS_FIELD: f64 = 0.5;

pub struct HeatBath {
    /// Each site's neighbours and couplings, in the order of the visits, so that a sweep reads them straight through.
    links: Terms,
    sites: Vec<Site>,
    windows: Vec<Window>,
    clusters: Clusters,
    free_log_z: f64,
}

struct Site {
    /// Where its links lie.
    links: Range<u32>,
    kept_field: f32,
    tempered_field: f32,
}

struct Window {
    /// Its sites in the order of their visits.
    visits: Vec<u32>,
    batch_lengths: Vec<u8>,
}

/// The state of sixteen chains.
pub struct Chains {
    pub spins: Vec<f32x16>,
    pub energies: [f64; LANES],
    /// xoshiro128+ (Blackman and Vigna), in each lane.
    generator: [u32x16; 4],
}

impl Chains {
    /// Chains of free spins, each drawn in its kept field.
    pub async fn new(bath: &HeatBath, draws: &mut Draws) -> Result<Self> {
        let generator = [(); 4].map(|()| u32x16::from_array([(); LANES].map(|()| draws.word() as u32)));
        let mut spins = reserve(bath.n() as u64)?;
        // From spins of 0, whose energy is 0, one sweep both draws the state and adds up its energy.
        spins.resize(bath.n(), f32x16::ZERO);
        let mut chains = Self { spins, energies: [0.0; LANES], generator };
        bath.sweep(&mut chains, 0.0, None).await;
        Ok(chains)
    }

    /// +1 or -1, with this mean in each lane.
    #[inline(always)]
    fn draw_sign(&mut self, mean: f32x16) -> f32x16 {
        let [a, b, c, d] = self.generator;
        let mixed = c ^ a;
        let turned = d ^ b;
        self.generator = [a ^ turned, b ^ mixed, mixed ^ (b << 9), (turned << 11) | (turned >> 21)];
        let top_bits: i32x16 = cast::<u32x16, i32x16>(a + d) >> 8;
        // Strictly inside (-1, 1).
        let uniform = (top_bits.round_float() + 0.5) * (1.0 / 8_388_608.0);
        ((mean - uniform) & f32x16::splat(-0.0)) | f32x16::ONE
    }

    #[inline(always)]
    fn add_energy(&mut self, change: f32x16) {
        self.energies.iter_mut().zip(change.to_array()).for_each(|(energy, change)| *energy += f64::from(change));
    }
}

#[inline(always)]
fn wide_tanh(mut field: f32x16) -> f32x16 {
    let halves: &mut [f32x8; 2] = cast_mut(&mut field);
    *halves = [tanh(halves[0]), tanh(halves[1])];
    field
}

impl Window {
    /// Puts each site into the first batch that has room and holds none of its neighbours.
    async fn of(graph: &Neighbours, sites: Range<usize>) -> Self {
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
        Self { visits: batches.concat(), batch_lengths: batches.iter().map(|batch| batch.len() as u8).collect() }
    }
}

impl HeatBath {
    /// `graph` is connected.
    pub async fn new(graph: Neighbours, fields: &[f64]) -> Self {
        let n = graph.n();
        let clusters = Clusters::of(&graph).await;
        let mut windows = Vec::new();
        for start in (0..n).step_by(WINDOW) {
            windows.push(Window::of(&graph, start..n.min(start + WINDOW)).await);
        }
        let mut sites = Vec::with_capacity(n);
        let mut free_log_z = 0.0;
        for (site, &h) in fields.iter().enumerate() {
            let unbeatable = h.abs() - graph.around(site).map(|(_, w)| w.abs()).sum::<f64>();
            let kept = h.abs().min(HARMLESS_FIELD).max(unbeatable).copysign(h);
            let links = graph.row(site).start as u32..graph.row(site).end as u32;
            sites.push(Site { links, kept_field: kept as f32, tempered_field: (h - kept) as f32 });
            free_log_z += LN_2 + log_cosh(kept);
        }

        let mut links = graph.into_links();
        let mut reordered = Vec::new();
        for (window, first) in windows.iter().zip((0..).step_by(WINDOW)) {
            let start = sites[first].links.start;
            for &site in &window.visits {
                let own = &mut sites[site as usize].links;
                let place = start + reordered.len() as u32;
                reordered.extend_from_slice(&links[own.start as usize..own.end as usize]);
                *own = place..start + reordered.len() as u32;
            }
            links[start as usize..][..reordered.len()].copy_from_slice(&reordered);
            yield_if_due(2 * reordered.len()).await;
            reordered.clear();
        }
        Self { links: Terms::new(n, links), sites, windows, clusters, free_log_z }
    }

    pub fn n(&self) -> usize {
        self.sites.len()
    }

    /// log Z at beta = 0.
    pub fn free_log_z(&self) -> f64 {
        self.free_log_z
    }

    fn couplings(&self, site: usize) -> impl Iterator<Item = f64> {
        self.links.list(&self.sites[site].links).iter().map(|&(_, w)| w.into())
    }

    /// The most that the other spins can exert on a site.
    pub fn strength(&self, site: usize) -> f64 {
        self.couplings(site).map(f64::abs).sum()
    }

    /// How far the other spins can move a spin's mean, from 0 to 2.
    pub fn sway(&self, site: usize) -> f64 {
        let Site { kept_field, tempered_field, .. } = self.sites[site];
        let h = f64::from(kept_field) + f64::from(tempered_field);
        libm::tanh(h + self.strength(site)) - libm::tanh(h - self.strength(site))
    }

    /// The largest root mean square of what a site feels from free spins and its tempered field.
    pub fn energy_scale(&self) -> f64 {
        let felt = |site: usize| self.couplings(site).chain([self.sites[site].tempered_field.into()]);
        largest((0..self.n()).map(|site| felt(site).map(|w| w * w).sum())).sqrt()
    }

    /// What the other spins exert on a site.
    #[inline(always)]
    pub fn pull(&self, site: usize, chains: &Chains) -> f32x16 {
        self.links.sum(&self.sites[site].links, &chains.spins)
    }

    /// The mean of a spin under that pull.
    #[inline(always)]
    pub fn mean_spin(&self, site: usize, pull: f32x16, beta: f32) -> f32x16 {
        let Site { kept_field, tempered_field, .. } = self.sites[site];
        wide_tanh(pull * beta + (beta * tempered_field + kept_field))
    }

    /// Draws each spin afresh given the others.
    pub async fn sweep(&self, chains: &mut Chains, beta: f64, mut tallies: Option<&mut Tallies>) {
        for window in &self.windows {
            let work = self.update(window, chains, beta as f32, tallies.as_deref_mut());
            yield_if_due(work).await;
        }
    }

    /// Returns rough nanoseconds.
    #[inline(never)]
    fn update(&self, window: &Window, chains: &mut Chains, beta: f32, mut tallies: Option<&mut Tallies>) -> usize {
        let mut pulls = [f32x16::ZERO; BATCH];
        let mut means = [f32x16::ZERO; BATCH];
        let mut change = f32x16::ZERO;
        let mut rest = window.visits.as_slice();
        let mut work = 0;
        for &length in &window.batch_lengths {
            let batch;
            (batch, rest) = rest.split_at(length.into());
            for (&site, pull) in batch.iter().zip(&mut pulls) {
                *pull = self.pull(site as usize, chains);
            }
            for ((&site, &pull), mean) in batch.iter().zip(&pulls).zip(&mut means) {
                *mean = self.mean_spin(site as usize, pull, beta);
            }
            for ((&site, &pull), &mean) in batch.iter().zip(&pulls).zip(&means) {
                let drawn = chains.draw_sign(mean);
                let spin = &mut chains.spins[site as usize];
                change += (drawn - *spin) * (pull + self.sites[site as usize].tempered_field);
                *spin = drawn;
            }
            if let Some(tallies) = &mut tallies {
                tallies.add(batch, &pulls, &means);
            }
            work += batch.len() * (20 + self.sites[batch[0] as usize].links.len());
        }
        chains.add_energy(change);
        work
    }

    /// Draws the sign of each cluster afresh, given its spins up to that sign and all the others.
    pub async fn flip_clusters(&self, chains: &mut Chains, beta: f64) {
        for groups in self.clusters.groups.chunks(WINDOW) {
            let work = groups.iter().map(|group| self.flip(group.clone(), chains, beta as f32)).sum();
            yield_if_due(work).await;
        }
    }

    /// Returns rough nanoseconds.
    #[inline(never)]
    fn flip(&self, group: Range<usize>, chains: &mut Chains, beta: f32) -> usize {
        let members = &self.clusters.members[group];
        let mut tempered = f32x16::ZERO;
        let mut kept = f32x16::ZERO;
        for member in members {
            let Site { kept_field, tempered_field, .. } = self.sites[member.site as usize];
            let spin = chains.spins[member.site as usize];
            tempered += spin * (self.clusters.outward_links.sum(&member.outward, &chains.spins) + tempered_field);
            kept += spin * kept_field;
        }
        let sign = chains.draw_sign(wide_tanh(tempered * beta + kept));
        if sign != f32x16::ONE {
            members.iter().for_each(|member| chains.spins[member.site as usize] *= sign);
            chains.add_energy((sign - 1.0) * tempered);
        }
        30 + 10 * members.len()
    }

    /// Throws annealed chains apart, so that they agree afterwards only if they can cross between valleys: six
    /// turn every spin over, six start again from chance, and four stay.
    pub async fn scatter(&self, chains: &mut Chains) {
        let by_lane = |turned: f32, random: f32, staying: f32| {
            f32x16::from_array(std::array::from_fn(|lane| [turned, random, staying][lane / 6]))
        };
        let memory = by_lane(-1.0, 0.0, 1.0);
        for site in 0..self.n() {
            chains.spins[site] = chains.draw_sign(chains.spins[site] * memory);
        }
        chains.energies = [0.0; LANES];
        for site in 0..self.n() {
            // Each coupling is met from both ends.
            chains.add_energy(chains.spins[site] * (self.pull(site, chains) * 0.5 + self.sites[site].tempered_field));
            yield_if_due(30 + self.sites[site].links.len()).await;
        }
    }
}
