//! Weighted sums of scattered vectors: the inner loop of the heat bath.

use std::ops::Range;
use std::ptr::read_volatile;

use wide::{f32x4, f32x8};

/// Lists of (place, weight), one after another. Every place is below `n`, which the sums rely on.
#[derive(Default)]
pub struct Terms {
    n: usize,
    /// Each place in bytes, which saves an instruction, and the bits of its weight.
    terms: Vec<[u32; 2]>,
}

impl Terms {
    /// # Panics
    /// If a place is not below `n`.
    pub fn new(n: usize, terms: Vec<(u32, f32)>) -> Self {
        assert!(n <= u32::MAX as usize / size_of::<f32x8>() && terms.iter().all(|term| (term.0 as usize) < n));
        let packed = |(place, weight): (u32, f32)| [place * size_of::<f32x8>() as u32, weight.to_bits()];
        Self { n, terms: terms.into_iter().map(packed).collect() }
    }

    pub fn entries(&self, range: &Range<u32>) -> impl Iterator<Item = (usize, f32)> {
        let terms = self.terms[range.start as usize..range.end as usize].iter();
        terms.map(|&[place, weight]| (place as usize / size_of::<f32x8>(), f32::from_bits(weight)))
    }

    /// The sum of weight x `vectors[place]` over a list.
    #[inline(always)]
    pub fn sum(&self, range: &Range<u32>, vectors: &[f32x8]) -> f32x8 {
        assert!(vectors.len() == self.n);
        // SAFETY: `new` checked that every place is below n, which is the length of `vectors`. The read is volatile
        // only so that LLVM does not take the place out of the vector of weights, which is slow.
        let vector = |[place, _]: &[u32; 2]| unsafe { *vectors.as_ptr().byte_add(read_volatile(place) as usize) };
        let one = |term: &[u32; 2]| vector(term) * f32::from_bits(term[1]);
        // Loads are what limits this loop, so two weights share one.
        let two = |terms: &[[u32; 2]]| {
            let weights: f32x4 = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&terms[..2]));
            vector(&terms[0]) * weights.as_array()[1] + vector(&terms[1]) * weights.as_array()[3]
        };
        let (fours, rest) = self.terms[range.start as usize..range.end as usize].as_chunks::<4>();
        let mut sum = f32x8::ZERO;
        for four in fours {
            sum += two(four) + two(&four[2..]);
        }
        match rest {
            [] => sum,
            [only] => sum + one(only),
            [_, _] => sum + two(rest),
            [_, _, last, ..] => (sum + one(last)) + two(rest),
        }
    }
}
