//! The state of eight chains, one in each SIMD lane, and their random numbers.

use bytemuck::cast;
use wide::{f32x8, i32x8, u32x8};

use super::dense::Pulls;
use super::heat_bath::HeatBath;
use crate::Result;
use crate::model::limits::reserve;
use crate::numeric::kernels::elementary::tanh_of_each;
use crate::numeric::random::Draws;

/// Chains that run together. More would leave a second worker idle at the default of sixteen.
pub const LANES: usize = 8;

pub struct Chains {
    /// See [`HeatBath::spin`].
    pub(super) by_place: Vec<f32x8>,
    pub energies: [f64; LANES],
    pub(super) follows_energies: bool,
    pub(super) generator: Generator,
    /// Counts the offers to turn clusters.
    pub(super) turn: usize,
    pub(super) pulls: Pulls,
}

/// xoshiro128+ (Blackman and Vigna), in each lane.
pub(super) struct Generator([u32x8; 4]);

impl Generator {
    /// +1 or -1, with each of these means.
    #[inline(never)]
    pub fn draw_signs(&mut self, means: &[f32x8], signs: &mut [f32x8]) {
        // Just under 2^-31, so that even the ends of the range lie strictly inside (-1, 1).
        const SCALE: f32 = (1.0 - f32::EPSILON / 2.0) / 2_147_483_648.0;
        // Hidden from the compiler, since V8 would build constants afresh at each use.
        let [scale, sign_bit, one] =
            std::hint::black_box(const { [f32x8::splat(SCALE), f32x8::splat(-0.0), f32x8::ONE] });
        let [mut a, mut b, mut c, mut d] = self.0;
        for (&mean, sign) in means.iter().zip(signs) {
            let uniform = cast::<u32x8, i32x8>(a + d).round_float() * scale;
            *sign = ((mean - uniform) & sign_bit) | one;
            let mixed = c ^ a;
            let turned = d ^ b;
            [a, b, c, d] = [a ^ turned, b ^ mixed, mixed ^ (b << 9), (turned << 11) | (turned >> 21)];
        }
        self.0 = [a, b, c, d];
    }
}

impl Chains {
    /// Chains of free spins, each drawn in its kept field.
    pub async fn new(bath: &HeatBath, draws: &mut Draws) -> Result<Self> {
        let generator = Generator([(); 4].map(|()| u32x8::from_array([(); LANES].map(|()| draws.word() as u32))));
        let mut spins = reserve(bath.n() as u64)?;
        // From spins of 0, whose energy is 0, one sweep both draws the state and adds up its energy.
        spins.resize(bath.n(), f32x8::ZERO);
        let mut chains = Self {
            by_place: spins,
            energies: [0.0; LANES],
            follows_energies: true,
            generator,
            turn: 0,
            pulls: Pulls::default(),
        };
        bath.sweep_by_sums(&mut chains, 0.0, None).await;
        Ok(chains)
    }

    /// +1 or -1, with this mean in each lane.
    #[inline(always)]
    pub(super) fn draw_sign(&mut self, mean: f32x8) -> f32x8 {
        let mut sign = [f32x8::ZERO];
        self.generator.draw_signs(&[mean], &mut sign);
        sign[0]
    }

    /// Draws the sign of a group of spins, from the two parts of the log weight that would change sign with it. `None`
    /// if no lane turns.
    #[inline(always)]
    pub(super) fn draw_turn(&mut self, tempered: f32x8, kept: f32x8, beta: f32) -> Option<f32x8> {
        let mut mean = [tempered * beta + kept];
        tanh_of_each(&mut mean);
        let sign = self.draw_sign(mean[0]);
        (sign != f32x8::ONE).then(|| {
            self.add_energy((sign - 1.0) * tempered);
            sign
        })
    }

    #[inline(always)]
    pub(super) fn add_energy(&mut self, change: f32x8) {
        for (energy, change) in self.energies.iter_mut().zip(change.to_array()) {
            *energy += f64::from(change);
        }
    }
}
