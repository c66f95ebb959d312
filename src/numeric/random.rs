//! Random streams. A stream is named by (seed, purpose, sample, chain) and never changes, because
//! links in course notes depend on it.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use wide::u32x16;

use super::kernels::variates::{at_pairs, threefry};
use crate::record::words;

/// What a stream is for. The numbers are part of every stored link.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Couplings = 1,
    Graph = 2,
    Chains = 3,
    Fields = 4,
    Toolbox = 5,
    Search = 6,
    Signs = 7,
    Hints = 8,
}

words! {
    /// The law of the couplings, scaled to mean 0 and variance 1. The paper's proofs need the first (Remark 1).
    pub enum Law {
        Gaussian = "gaussian" as "Gaussian",
        /// +1 or -1.
        Rademacher = "rademacher" as "Rademacher (±)",
        Uniform = "uniform",
        Laplace = "laplace" as "Laplace",
    }
}

/// The name of a stream, hashed to 64 bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key(pub [u32; 2]);

impl Key {
    pub fn new(seed: u32, purpose: Purpose, sample: u32, chain: u32) -> Self {
        let counter = [u32x16::splat(sample), u32x16::splat(chain)];
        Self(threefry([seed, purpose as u32], counter).map(|word| word.to_array()[0]))
    }

    /// The stream as `count` standard normals.
    pub fn normals(self, count: usize) -> Vec<f64> {
        let mut normals = vec![0.0; count];
        at_pairs(self, Law::Gaussian, &vec![0; count], &(1..=count as u32).collect::<Vec<u32>>(), &mut normals);
        normals.into_iter().map(f64::from).collect()
    }

    /// The stream as a sequence of draws.
    pub fn draws(self) -> Draws {
        let [low, high] = self.0.map(u64::from);
        Draws(Xoshiro256PlusPlus::seed_from_u64(high << 32 | low))
    }
}

/// Draws made from raw words, since rand's distributions may change between its releases.
pub struct Draws(Xoshiro256PlusPlus);

impl Draws {
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform on (0, 1).
    pub fn uniform(&mut self) -> f64 {
        ((self.word() >> 12) as f64 + 0.5) / (1u64 << 52) as f64
    }

    /// A standard normal, by Marsaglia's polar method.
    pub fn normal(&mut self) -> f64 {
        loop {
            let (x, y) = (2.0 * self.uniform() - 1.0, 2.0 * self.uniform() - 1.0);
            let square = x * x + y * y;
            if square < 1.0 {
                return x * (-2.0 * libm::log(square) / square).sqrt();
            }
        }
    }

    /// The sum of the squares of `count` normals, in O(1): Marsaglia and Tsang, "A simple method for
    /// generating gamma variables".
    pub fn chi_squared(&mut self, count: usize) -> f64 {
        if count < 2 {
            let normal = self.normal();
            return count as f64 * normal * normal;
        }
        let shape = count as f64 / 2.0 - 1.0 / 3.0;
        loop {
            let (normal, uniform) = (self.normal(), self.uniform());
            let (root, square) = (1.0 + normal / (9.0 * shape).sqrt(), normal * normal);
            let cube = root * root * root;
            let is_kept = uniform < 1.0 - 0.0331 * square * square
                || libm::log(uniform) < square / 2.0 + shape * (1.0 - cube + libm::log(cube));
            if root > 0.0 && is_kept {
                return 2.0 * shape * cube;
            }
        }
    }

    /// Uniform on `0..count`, to within `count` parts in 2^52.
    pub fn below(&mut self, count: usize) -> usize {
        (self.uniform() * count as f64) as usize
    }
}
