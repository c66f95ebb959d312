//! One step of the transfer matrix: a spin joins the window of the last w, and the oldest leaves.
//!
//! Bit b of a state is the spin b + 1 places before the next one. With `LOG`, tables hold the logs of
//! weights: some twenty times slower, but no coupling is too strong for it.

use wide::f64x2;

pub fn from_log<const LOG: bool>(x: f64) -> f64 {
    if LOG { x } else { libm::exp(x) }
}

#[inline(always)]
pub fn times<const LOG: bool>(a: f64x2, b: f64x2) -> f64x2 {
    if LOG { a + b } else { a * b }
}

#[inline(always)]
fn plus<const LOG: bool>(a: f64x2, b: f64x2) -> f64x2 {
    let in_logs = |a: f64, b: f64| a.max(b) + libm::log1p(libm::exp(-(a - b).abs()));
    if LOG { f64x2::from_array([0, 1].map(|lane| in_logs(a.as_array()[lane], b.as_array()[lane]))) } else { a + b }
}

/// The weights that a spin adds. Each vector holds them for the spin up and the spin down.
#[derive(Default)]
pub struct Step<const LOG: bool> {
    /// From the nearer spins, by their state.
    near: Vec<f64x2>,
    /// From the farther spins and the field. The top bit is the spin that leaves.
    far: Vec<f64x2>,
}

impl<const LOG: bool> Step<LOG> {
    /// Sets the weights, divided so that none exceeds 1, and returns the log of the divisor.
    pub fn prepare(&mut self, couplings: &[f64], field: f64) -> f64 {
        let pull = |strength: f64| {
            let pair = [from_log::<LOG>(0.0), from_log::<LOG>(-2.0 * strength.abs())];
            let [with, against] = [pair, [pair[1], pair[0]]].map(f64x2::from_array);
            if strength >= 0.0 { [with, against] } else { [against, with] }
        };
        let (near, far) = couplings.split_at((couplings.len() * 2 / 3).max(1));
        for (table, start, couplings) in
            [(&mut self.near, f64x2::splat(from_log::<LOG>(0.0)), near), (&mut self.far, pull(field)[0], far)]
        {
            table.resize(1 << couplings.len(), start);
            table[0] = start;
            for (bit, &coupling) in couplings.iter().enumerate() {
                let ([if_up, if_down], (up, down)) = (pull(coupling), table[..2 << bit].split_at_mut(1 << bit));
                up.iter_mut()
                    .zip(down)
                    .for_each(|(up, down)| (*up, *down) = (times::<LOG>(*up, if_up), times::<LOG>(*up, if_down)));
            }
        }
        field.abs() + couplings.iter().map(|coupling| coupling.abs()).sum::<f64>()
    }

    /// Allows the new spin to point up only.
    pub fn forbid_down(&mut self) {
        self.far.iter_mut().for_each(|weights| weights.as_mut_array()[1] = from_log::<LOG>(f64::NEG_INFINITY));
    }

    fn far_pairs(&self) -> impl Iterator<Item = (&f64x2, &f64x2)> {
        let (oldest_up, oldest_down) = self.far.split_at(self.far.len() / 2);
        oldest_up.iter().zip(oldest_down)
    }

    /// From the weights of the window before the spin to those after it.
    #[inline(never)]
    pub fn forward(&self, before: &[f64], after: &mut [f64]) {
        let (size, (up, down)) = (self.near.len(), before.split_at(before.len() / 2));
        let blocks = up.chunks_exact(size).zip(down.chunks_exact(size)).zip(after.chunks_exact_mut(2 * size));
        for (((up, down), after), (&if_up, &if_down)) in blocks.zip(self.far_pairs()) {
            for (((&up, &down), &near), after) in up.iter().zip(down).zip(&self.near).zip(after.as_chunks_mut::<2>().0)
            {
                let summed =
                    plus::<LOG>(times::<LOG>(f64x2::splat(up), if_up), times::<LOG>(f64x2::splat(down), if_down));
                *after = times::<LOG>(summed, near).to_array();
            }
        }
    }

    /// The transpose of [`Self::forward`].
    #[inline(never)]
    pub fn backward(&self, after: &[f64], before: &mut [f64]) {
        let (size, (up, down)) = (self.near.len(), before.split_at_mut(after.len() / 2));
        let blocks = up.chunks_exact_mut(size).zip(down.chunks_exact_mut(size)).zip(after.chunks_exact(2 * size));
        for (((up, down), after), (if_up, if_down)) in blocks.zip(self.far_pairs()) {
            let [if_up, if_down] = [if_up, if_down].map(|weights| weights.to_array().map(f64x2::splat));
            let outputs = up.as_chunks_mut::<2>().0.iter_mut().zip(down.as_chunks_mut::<2>().0);
            for ((up, down), (after, near)) in
                outputs.zip(after.as_chunks::<4>().0.iter().zip(self.near.as_chunks::<2>().0))
            {
                let first = times::<LOG>(f64x2::from_array([after[0], after[1]]), near[0]);
                let second = times::<LOG>(f64x2::from_array([after[2], after[3]]), near[1]);
                let (new_up, new_down) = (first.interleave_low(second), first.interleave_high(second));
                let summed = |far: [f64x2; 2]| {
                    plus::<LOG>(times::<LOG>(new_up, far[0]), times::<LOG>(new_down, far[1])).to_array()
                };
                (*up, *down) = (summed(if_up), summed(if_down));
            }
        }
    }
}
