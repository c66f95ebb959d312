//! The product with a symmetric Toeplitz band in f64: O(n w) when narrow, O(n log w) when wide.

use rustfft::algorithm::Radix4;
use rustfft::num_complex::Complex64;
use rustfft::{Fft, FftDirection, Length};
use wide::f64x8;

/// The widest band for which the plain sum beats the transform.
const WIDEST_DIRECT: usize = 96;

/// y_i = sum over d = 1..w of psi(d) (x_(i-d) + x_(i+d)).
pub struct Convolution {
    psi: Vec<f64>,
    spectral: Option<Spectral>,
}

impl Convolution {
    /// `psi[d - 1]` is the weight at distance d. `outputs` is how many y_i a call will ask for.
    pub fn new(psi: &[f64], outputs: usize) -> Self {
        Self { psi: psi.to_vec(), spectral: (psi.len() > WIDEST_DIRECT).then(|| Spectral::new(psi, outputs)) }
    }

    /// `x` starts w places before the first output and ends w places after the last.
    pub fn apply(&self, x: &[f64], y: &mut [f64]) {
        let w = self.psi.len();
        assert_eq!(x.len(), y.len() + 2 * w);
        if let Some(spectral) = &self.spectral {
            return spectral.apply(w, x, y);
        }
        let (blocks, rest) = y.as_chunks_mut::<8>();
        for (block, out) in blocks.iter_mut().enumerate() {
            let (before, after) = (&x[8 * block..][..w + 7], &x[8 * block + w + 1..][..w + 7]);
            let load = |window: &[f64]| f64x8::from_array(window.try_into().expect("a window of eight"));
            let pairs = before.windows(8).rev().zip(after.windows(8)).zip(&self.psi);
            *out = pairs.fold(f64x8::ZERO, |sum, ((a, b), &psi)| sum + (load(a) + load(b)) * psi).to_array();
        }
        for (centre, out) in (8 * blocks.len() + w..).zip(rest) {
            *out = (1..).zip(&self.psi).map(|(d, psi)| (x[centre - d] + x[centre + d]) * psi).sum();
        }
    }
}

/// Overlap-save. The weights are real and even, so two blocks ride in one complex transform, and
/// conjugation makes the forward transform serve as the inverse.
struct Spectral {
    transform: Radix4<f64>,
    gains: Vec<f64>,
}

impl Spectral {
    fn new(psi: &[f64], outputs: usize) -> Self {
        let w = psi.len();
        let size = (2 * w + outputs.div_ceil(2).clamp(1, 4 * w)).next_power_of_two();
        let transform = Radix4::new(size, FftDirection::Forward);
        let mut weights = vec![Complex64::default(); size];
        for (d, &psi) in (1..).zip(psi) {
            (weights[d].re, weights[size - d].re) = (psi, psi);
        }
        transform.process(&mut weights);
        Self { transform, gains: weights.iter().map(|gain| gain.re / size as f64).collect() }
    }

    fn apply(&self, w: usize, x: &[f64], y: &mut [f64]) {
        let size = self.transform.len();
        let stride = size - 2 * w;
        let mut buffer = vec![Complex64::default(); size];
        let mut scratch = vec![Complex64::default(); self.transform.get_inplace_scratch_len()];
        let at = |i: usize| x.get(i).copied().unwrap_or(0.0);
        for (start, y) in (0..).step_by(2 * stride).zip(y.chunks_mut(2 * stride)) {
            for (i, value) in (start..).zip(&mut buffer) {
                *value = Complex64::new(at(i), at(i + stride));
            }
            self.transform.process_with_scratch(&mut buffer, &mut scratch);
            for (value, gain) in buffer.iter_mut().zip(&self.gains) {
                *value = value.conj() * gain;
            }
            self.transform.process_with_scratch(&mut buffer, &mut scratch);
            let valid = &buffer[w..w + stride];
            let outputs = valid.iter().map(|value| value.re).chain(valid.iter().map(|value| -value.im));
            y.iter_mut().zip(outputs).for_each(|(y, value)| *y = value);
        }
    }
}
