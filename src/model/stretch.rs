//! A long band in stretches. News travels one half-width in a step of an iteration, so a stretch with a margin of that
//! reach on each side can run alone, as a shorter band, and get at its own sites what the whole band would.

use std::ops::Range;

use serde::Serialize;

use super::column::Column;
use super::fields::{self, ExtraFields};
use super::profile::Recipe;
use super::{Model, ModelRecipe};
use crate::Result;

/// Sites that AMP handles together. Stretches and their margins begin at multiples of this.
pub const BLOCK: usize = 1024;
/// The sites for each site of the margins, which are computed twice.
const SITES_PER_MARGIN: usize = 20;

/// The sites of a band that a shorter one leaves out before its site `at`. Any others are missing from its end.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Cut {
    at: usize,
    length: usize,
}

impl Cut {
    /// The number in the whole band of a site of the shorter one.
    #[inline(always)]
    pub fn site(self, site: usize) -> usize {
        if site < self.at { site } else { site + self.length }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Stretch {
    /// The number of sites, with the margins.
    pub n: usize,
    pub cut: Cut,
    /// Those of the n that are not in a margin.
    pub own: Range<usize>,
}

impl Stretch {
    /// All of any model.
    pub fn whole(n: usize) -> Self {
        Self { n, cut: Cut::default(), own: 0..n }
    }

    /// Stretches that are right for `steps` steps, in order. There are none unless the model is a band long enough for
    /// two. Their number is a power of two, which shares out evenly, and at most `most`.
    pub fn all(model: &ModelRecipe, steps: usize, most: usize) -> Vec<Self> {
        let Recipe::Band { n, half_width, ring, .. } = model.profile else { return Vec::new() };
        let margin = steps.max(1).saturating_mul(half_width).min(n).next_multiple_of(BLOCK);
        let joints = n / (2 * margin * SITES_PER_MARGIN);
        let count = most.min(joints + 1);
        // A signal's signs and hints come from one stream for the whole sample.
        if count < 2 || model.signal.is_felt() {
            return Vec::new();
        }
        let count = 1 << count.ilog2();
        let bound = |k: usize| n.min(((n as u64 * k as u64).div_ceil(count as u64) as usize).next_multiple_of(BLOCK));
        (0..count).map(|k| Self::around(bound(k)..bound(k + 1), margin, n, ring)).collect()
    }

    fn around(own: Range<usize>, margin: usize, n: usize, ring: bool) -> Self {
        let start = own.start.saturating_sub(margin);
        let end = n.min(own.end + margin);
        // On a ring, the margin of the first stretch and of the last lies at the other end.
        let (head, tail) = match ring {
            true if own.start == 0 => (end, (n - margin) / BLOCK * BLOCK..n),
            true if own.end == n => (margin, start..n),
            _ => (0, start..end),
        };
        let cut = Cut { at: head, length: tail.start - head };
        let first = own.start.saturating_sub(cut.length);
        Self { n: head + tail.len(), cut, own: first..first + own.len() }
    }

    /// The shorter band, with the fields that its sites have in the whole one.
    pub async fn model(&self, whole: &ModelRecipe) -> Result<Model> {
        let mut recipe = whole.clone();
        if let Recipe::Band { n, .. } = &mut recipe.profile {
            *n = self.n;
        }
        if let Some(extra) = &whole.fields {
            let all = extra.at_sites(whole.n())?;
            fields::check_extra(whole.n(), &all)?;
            let kept: Vec<f64> = (0..self.n).map(|site| all[self.cut.site(site)]).collect();
            recipe.fields = Some(ExtraFields::List(Column::new(kept)));
        }
        recipe.build().await
    }
}
