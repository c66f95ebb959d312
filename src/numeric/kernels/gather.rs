//! Weighted sums of scattered vectors: the inner loop of the heat bath.

use std::ops::Range;

use wide::f32x16;

/// Lists of (place, weight), one after another. Every place is below `n`, which the sums rely on.
pub struct Terms {
    n: usize,
    terms: Vec<(u32, f32)>,
}

impl Terms {
    /// # Panics
    /// If a place is not below `n`.
    pub fn new(n: usize, terms: Vec<(u32, f32)>) -> Self {
        assert!(terms.iter().all(|term| (term.0 as usize) < n));
        Self { n, terms }
    }

    #[inline(always)]
    pub fn list(&self, range: &Range<u32>) -> &[(u32, f32)] {
        &self.terms[range.start as usize..range.end as usize]
    }

    /// The sum of weight x `vectors[place]` over a list.
    #[inline(always)]
    pub fn sum(&self, range: &Range<u32>, vectors: &[f32x16]) -> f32x16 {
        assert!(vectors.len() == self.n);
        // SAFETY: `new` checked that every place is below n, which is the length of `vectors`.
        let add =
            |sum: f32x16, (place, weight): (u32, f32)| sum + unsafe { *vectors.get_unchecked(place as usize) } * weight;
        self.list(range).iter().copied().fold(f32x16::ZERO, add)
    }
}
