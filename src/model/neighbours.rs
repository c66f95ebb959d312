//! Each site's neighbours on both sides of the diagonal, for methods that visit one site at a time.

use super::Sample;
use super::limits::reserve;
use super::matrix::Matrix;
use super::profile::Profile;
use crate::Result;
use crate::numeric::pace::yield_if_due;

pub struct Neighbours {
    starts: Vec<u32>,
    /// Each neighbour with its coupling, or its variance for a profile alone.
    links: Vec<(u32, f32)>,
}

impl Neighbours {
    /// Room for the neighbours of a profile. Until they are added, `starts[i + 1]` is where row i starts.
    async fn empty(profile: &Profile) -> Result<Self> {
        profile.size().check_storable()?;
        let n = profile.n();
        let mut links = reserve(2 * profile.pairs())?;
        links.resize(2 * profile.pairs() as usize, (0, 0.0));
        let mut starts = vec![0u32; n + 2];
        each_row(profile, |row| row.rows.iter().chain(&row.cols).for_each(|&site| starts[site as usize + 2] += 1))
            .await?;
        (1..=n).for_each(|i| starts[i + 1] += starts[i]);
        starts.pop();
        Ok(Self { starts, links })
    }

    fn add(&mut self, batch: &Matrix) {
        for (i, j, value) in batch.entries() {
            self.link(i, j, value);
        }
    }

    #[inline(always)]
    fn link(&mut self, i: usize, j: usize, value: f64) {
        // A coupling too small for f32 still joins its sites.
        let value = if value as f32 == 0.0 && value != 0.0 { f32::MIN_POSITIVE } else { value as f32 };
        for (site, other) in [(i, j), (j, i)] {
            self.links[self.starts[site + 1] as usize] = (other as u32, value);
            self.starts[site + 1] += 1;
        }
    }

    pub async fn of_profile(profile: &Profile) -> Result<Self> {
        let mut neighbours = Self::empty(profile).await?;
        each_row(profile, |row| neighbours.add(row)).await?;
        Ok(neighbours)
    }

    pub async fn of_sample(sample: Sample<'_>) -> Result<Self> {
        let mut neighbours = Self::empty(sample.model.profile()).await?;
        sample.visit_all(&mut |batch| neighbours.add(batch)).await?;
        Ok(neighbours)
    }

    /// With each value passed through `scaled`.
    pub fn of_matrix(matrix: &Matrix, scaled: &dyn Fn(f64) -> f64) -> Self {
        let mut starts = vec![0u32; matrix.n + 2];
        matrix.rows.iter().chain(&matrix.cols).for_each(|&site| starts[site as usize + 2] += 1);
        (1..=matrix.n).for_each(|i| starts[i + 1] += starts[i]);
        starts.pop();
        let mut neighbours = Self { starts, links: vec![(0, 0.0); 2 * matrix.values.len()] };
        matrix.entries().for_each(|(i, j, value)| neighbours.link(i, j, scaled(value)));
        neighbours
    }

    pub fn n(&self) -> usize {
        self.starts.len() - 1
    }

    /// Where site i's links lie among [`Self::into_links`].
    #[inline(always)]
    pub fn row(&self, i: usize) -> std::ops::Range<usize> {
        self.starts[i] as usize..self.starts[i + 1] as usize
    }

    /// Each neighbour j of site i, with W_ij.
    #[inline(always)]
    pub fn around(&self, i: usize) -> impl Iterator<Item = (usize, f64)> {
        self.links[self.row(i)].iter().map(|&(j, w)| (j as usize, f64::from(w)))
    }

    /// The sites of each connected component, in rising order. A coupling of 0 joins nothing.
    pub async fn components(&self) -> Vec<Vec<u32>> {
        let mut is_seen = vec![false; self.n()];
        let mut components = Vec::new();
        for root in 0..self.n() {
            if std::mem::replace(&mut is_seen[root], true) {
                continue;
            }
            let mut sites = vec![root as u32];
            let mut next = 0;
            while let Some(&site) = sites.get(next) {
                for (other, coupling) in self.around(site as usize) {
                    if coupling != 0.0 && !std::mem::replace(&mut is_seen[other], true) {
                        sites.push(other as u32);
                    }
                }
                next += 1;
                yield_if_due(20 + 3 * self.row(site as usize).len()).await;
            }
            sites.sort_unstable();
            components.push(sites);
        }
        components
    }

    /// The graph on one of the [`Self::components`], with its sites numbered from 0.
    pub fn within(&self, sites: &[u32]) -> Self {
        let mut part = Self { starts: vec![0], links: Vec::new() };
        for &site in sites {
            let links = self.links[self.row(site as usize)].iter();
            part.links.extend(links.filter_map(|&(other, w)| Some((sites.binary_search(&other).ok()? as u32, w))));
            part.starts.push(part.links.len() as u32);
        }
        part
    }

    /// Every site's neighbours and couplings, one site after another.
    pub fn into_links(self) -> Vec<(u32, f32)> {
        self.links
    }
}

async fn each_row(profile: &Profile, mut visit: impl FnMut(&Matrix)) -> Result<()> {
    let (entries, mut row) = (profile.entries().await?, Matrix::default());
    for i in 0..profile.n() {
        row.clear();
        entries.append_row(i, 0..profile.n(), &mut row);
        visit(&row);
        yield_if_due(20 + 8 * row.values.len()).await;
    }
    Ok(())
}
