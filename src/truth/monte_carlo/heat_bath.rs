//! The heat bath on sixteen independent chains at once, one in each SIMD lane.

use std::ops::Range;

use bytemuck::{cast, cast_mut};
use wide::{f32x8, f32x16, i32x16, u32x16};

use super::tally::Sums;
use crate::Result;
use crate::model::limits::reserve;
use crate::model::neighbours::Neighbours;
use crate::numeric::kernels::LANES;
use crate::numeric::kernels::elementary::tanh;
use crate::numeric::kernels::gather::Terms;
use crate::numeric::pace::yield_if_due;
use crate::numeric::random::Draws;

/// Sites updated together. None is coupled to another, so the processor can overlap their work.
const BATCH: usize = 16;
/// Sites are reordered only within this many, so that a sweep still walks through memory in order.
const WINDOW: usize = 512;

pub struct HeatBath {
    /// Each site's neighbours and couplings, in the order of the visits, so that a sweep reads them straight through.
    links: Terms,
    /// Where they lie, by site.
    rows: Vec<Range<u32>>,
    fields: Vec<f32>,
    /// For each window, its sites in the order of their visits, and the length of each batch.
    schedule: Vec<(Vec<u32>, Vec<u8>)>,
}

/// The state of sixteen chains.
pub struct Chains {
    pub spins: Vec<f32x16>,
    /// The sum of W_ij s_i s_j over pairs.
    pub energies: [f64; LANES],
    /// xoshiro128+ (Blackman and Vigna), in each lane.
    generator: [u32x16; 4],
}

impl Chains {
    /// Chains of free spins, each drawn in its own field.
    pub async fn new(bath: &HeatBath, draws: &mut Draws) -> Result<Self> {
        let generator = [(); 4].map(|()| u32x16::from_array([(); LANES].map(|()| draws.word() as u32)));
        let mut spins = reserve(bath.n() as u64)?;
        // From spins of 0, whose energy is 0, one sweep both draws the state and adds up its energy.
        spins.resize(bath.n(), f32x16::ZERO);
        let mut chains = Self { spins, energies: [0.0; LANES], generator };
        bath.sweep(&mut chains, 0.0, None).await;
        Ok(chains)
    }
}

/// Uniform strictly inside (-1, 1).
#[inline(always)]
fn uniform(state: &mut [u32x16; 4]) -> f32x16 {
    let [a, b, c, d] = *state;
    let (mixed, turned) = (c ^ a, d ^ b);
    *state = [a ^ turned, b ^ mixed, mixed ^ (b << 9), (turned << 11) | (turned >> 21)];
    let top_bits: i32x16 = cast::<u32x16, i32x16>(a + d) >> 8;
    (top_bits.round_float() + 0.5) * (1.0 / 8_388_608.0)
}

impl HeatBath {
    pub async fn new(neighbours: Neighbours, fields: &[f64]) -> Self {
        let mut schedule: Vec<(Vec<u32>, Vec<u8>)> = Vec::new();
        for start in (0..fields.len()).step_by(WINDOW) {
            let (mut batches, mut batch_of) = (Vec::<Vec<u32>>::new(), Vec::new());
            for site in start..fields.len().min(start + WINDOW) {
                let mut is_open: Vec<bool> = batches.iter().map(|batch| batch.len() < BATCH).chain([true]).collect();
                let earlier = neighbours.around(site).filter_map(|(other, _)| batch_of.get(other.wrapping_sub(start)));
                earlier.for_each(|&batch: &usize| is_open[batch] = false);
                let batch = is_open.iter().position(|&is_open| is_open).expect("a new batch is always open");
                batches.resize(batches.len().max(batch + 1), Vec::new());
                batches[batch].push(site as u32);
                batch_of.push(batch);
                yield_if_due(100 + neighbours.row(site).len()).await;
            }
            schedule.push((batches.concat(), batches.iter().map(|batch| batch.len() as u8).collect()));
        }
        let mut rows: Vec<Range<u32>> =
            (0..fields.len()).map(|site| neighbours.row(site)).map(|row| row.start as u32..row.end as u32).collect();
        let (mut links, mut window) = (neighbours.into_links(), Vec::new());
        for ((visits, _), first) in schedule.iter().zip((0..).step_by(WINDOW)) {
            let start = rows[first].start;
            for &site in visits {
                let (row, place) = (&mut rows[site as usize], start + window.len() as u32);
                window.extend_from_slice(&links[row.start as usize..row.end as usize]);
                *row = place..start + window.len() as u32;
            }
            links[start as usize..][..window.len()].copy_from_slice(&window);
            yield_if_due(2 * window.len()).await;
            window.clear();
        }
        Self {
            links: Terms::new(fields.len(), links),
            rows,
            fields: fields.iter().map(|&field| field as f32).collect(),
            schedule,
        }
    }

    pub fn n(&self) -> usize {
        self.fields.len()
    }

    /// Whether a site's couplings together can outweigh its field.
    pub fn can_turn(&self, site: usize) -> bool {
        self.links.list(self.row(site)).iter().map(|link| link.1.abs()).sum::<f32>() > self.fields[site].abs()
    }

    #[inline(always)]
    fn row(&self, site: usize) -> Range<usize> {
        self.rows[site].start as usize..self.rows[site].end as usize
    }

    /// What the other spins exert on a site.
    #[inline(always)]
    fn pull(&self, site: usize, spins: &[f32x16]) -> f32x16 {
        self.links.sum(self.row(site), spins)
    }

    #[inline(always)]
    fn mean_spin(&self, site: usize, pull: f32x16) -> f32x16 {
        let mut mean = pull + self.fields[site];
        let halves: &mut [f32x8; 2] = cast_mut(&mut mean);
        *halves = [tanh(halves[0]), tanh(halves[1])];
        mean
    }

    /// The mean of a spin given the others, in each chain.
    pub fn conditional_mean(&self, site: usize, chains: &Chains) -> f32x16 {
        self.mean_spin(site, self.pull(site, &chains.spins))
    }

    /// Draws each spin afresh given the others, with W multiplied by `factor`.
    pub async fn sweep(&self, chains: &mut Chains, factor: f64, mut sums: Option<&mut Sums>) {
        for (sites, lengths) in &self.schedule {
            let (mut rest, mut change, mut work) = (sites.as_slice(), f32x16::ZERO, 0);
            for &length in lengths {
                let batch;
                (batch, rest) = rest.split_at(length.into());
                self.update(batch, chains, factor as f32, &mut change, sums.as_deref_mut());
                work += batch.len() * (20 + self.row(batch[0] as usize).len());
            }
            chains.energies.iter_mut().zip(change.to_array()).for_each(|(energy, change)| *energy += f64::from(change));
            yield_if_due(work).await;
        }
    }

    #[inline(never)]
    fn update(&self, batch: &[u32], chains: &mut Chains, factor: f32, change: &mut f32x16, sums: Option<&mut Sums>) {
        let [mut pulls, mut means] = [[f32x16::ZERO; BATCH]; 2];
        for (&site, pull) in batch.iter().zip(&mut pulls) {
            *pull = self.pull(site as usize, &chains.spins);
        }
        for ((&site, pull), mean) in batch.iter().zip(&pulls).zip(&mut means) {
            *mean = self.mean_spin(site as usize, *pull * factor);
        }
        for ((&site, &pull), &mean) in batch.iter().zip(&pulls).zip(&means) {
            let spin = &mut chains.spins[site as usize];
            let drawn = ((mean - uniform(&mut chains.generator)) & f32x16::splat(-0.0)) | f32x16::ONE;
            *change += (drawn - *spin) * pull;
            *spin = drawn;
        }
        if let Some(sums) = sums {
            batch.iter().zip(&means).for_each(|(&site, &mean)| sums.add(site as usize, mean));
        }
    }
}
