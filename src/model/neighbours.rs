//! Each site's neighbours on both sides of the diagonal, for methods that visit one site at a time.

use super::Model;
use super::couplings::Disorder;
use super::limits::reserve;
use super::matrix::Matrix;
use super::profile::Profile;
use crate::Result;
use crate::numeric::pace::breathe;

pub struct Neighbours {
    starts: Vec<u32>,
    sites: Vec<u32>,
    /// W, beside `sites`; empty for a profile alone.
    couplings: Vec<f32>,
}

impl Neighbours {
    /// Room for the neighbours of a profile. Until they are added, `starts[i + 1]` is where row i starts.
    async fn empty(profile: &Profile) -> Result<Self> {
        profile.check_storable()?;
        let (n, mut sites) = (profile.n(), reserve(2 * profile.pairs())?);
        sites.resize(2 * profile.pairs() as usize, 0);
        let mut starts = vec![0u32; n + 2];
        each_row(profile, |row| row.rows.iter().chain(&row.cols).for_each(|&site| starts[site as usize + 2] += 1))
            .await?;
        (1..=n).for_each(|i| starts[i + 1] += starts[i]);
        starts.pop();
        Ok(Self { starts, sites, couplings: Vec::new() })
    }

    fn add(&mut self, batch: &Matrix) {
        for (i, j, value) in batch.entries() {
            for (site, other) in [(i, j), (j, i)] {
                let place = self.starts[site + 1] as usize;
                self.starts[site + 1] += 1;
                self.sites[place] = other as u32;
                if let Some(coupling) = self.couplings.get_mut(place) {
                    *coupling = value as f32;
                }
            }
        }
    }

    pub async fn of_profile(profile: &Profile) -> Result<Self> {
        let mut neighbours = Self::empty(profile).await?;
        each_row(profile, |row| neighbours.add(row)).await?;
        Ok(neighbours)
    }

    pub async fn of_sample(model: &Model, disorder: Disorder) -> Result<Self> {
        let mut neighbours = Self::empty(model.profile()).await?;
        neighbours.couplings = reserve(neighbours.sites.len() as u64)?;
        neighbours.couplings.resize(neighbours.sites.len(), 0.0);
        disorder.visit_all(model, &mut |batch| neighbours.add(batch)).await?;
        Ok(neighbours)
    }

    pub fn n(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    fn row(&self, i: usize) -> std::ops::Range<usize> {
        self.starts[i] as usize..self.starts[i + 1] as usize
    }

    #[inline(always)]
    pub fn sites(&self, i: usize) -> &[u32] {
        &self.sites[self.row(i)]
    }

    #[inline(always)]
    pub fn couplings(&self, i: usize) -> &[f32] {
        &self.couplings[self.row(i)]
    }

    /// Each neighbour j of site i, with W_ij.
    #[inline(always)]
    pub fn around(&self, i: usize) -> impl Iterator<Item = (usize, f64)> {
        self.sites(i).iter().zip(self.couplings(i)).map(|(&j, &w)| (j as usize, f64::from(w)))
    }
}

async fn each_row(profile: &Profile, mut visit: impl FnMut(&Matrix)) -> Result<()> {
    let (entries, mut row) = (profile.entries().await?, Matrix::default());
    for i in 0..profile.n() {
        row.clear();
        entries.append_row(i, 0..profile.n(), &mut row);
        visit(&row);
        breathe(20 + 8 * row.values.len()).await;
    }
    Ok(())
}
