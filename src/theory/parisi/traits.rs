//! What tells sites apart once the symmetry between replicas breaks.
//!
//! The replica-symmetric q does not: on a sparse graph, sites of equal q can sit among soft or among frozen
//! neighbours, and gain very different amounts. So the traits come from a cheap model of one step, solved on the
//! whole profile. Two copies of a site, whose fields differ by the variance 2 d_i, lose the overlap e_i, and d = t S e.

use crate::numeric::gaussian::Means;
use crate::numeric::pace::yield_if_due;
use crate::numeric::sums::at_least;
use crate::theory::fixed_point::FixedPoint;

/// From far above the root, these leave the shape of d, which is all that is needed.
const MOST_ITERATIONS: usize = 12;
/// A large graph gets fewer, down to this many, so that they fit in so many nanoseconds.
const FEWEST_ITERATIONS: usize = 3;
const TIME: usize = 200_000_000;

pub const TRAITS: usize = 4;
pub type Traits = [f32; TRAITS];

/// For each class. They are scaled so that averaging a trait of variance V moves P by about V / 100.
pub async fn traits(point: &mut FixedPoint<'_>) -> Vec<Traits> {
    let FixedPoint { sites, q, .. } = point;
    let mut responses = Vec::with_capacity(q.len());
    sites.fields.visit_means(q, |a, means| responses.push(Response::new(q[a], means))).await;
    let classes = &mut sites.classes;
    let mut gaps = q.clone();
    let mut losses = vec![0.0; q.len()];
    let product = classes.rough_product.as_mut().unwrap_or(&mut classes.product);
    let cost = classes.cost + 5 * q.len();
    for _ in 0..(TIME / cost).clamp(FEWEST_ITERATIONS, MOST_ITERATIONS) {
        (0..q.len()).for_each(|a| losses[a] = responses[a].loss(gaps[a]));
        product(&losses, &mut gaps);
        gaps.iter_mut().for_each(|gap| *gap = at_least(sites.t * *gap, 0.0));
        yield_if_due(cost).await;
    }
    // The top steps come from the neighbours that have still to freeze.
    let unfrozen: Vec<f64> = losses.iter().zip(&responses).map(|(loss, response)| loss * response.free).collect();
    let mut top_gaps = vec![0.0; q.len()];
    product(&unfrozen, &mut top_gaps);
    let of_class = |a: usize| {
        // The free energy of a frozen site grows as the root of its q.
        let root = (1.0 + q[a]).sqrt();
        let scale = root.sqrt();
        [gaps[a] / (root * scale), losses[a] * scale, sites.t * top_gaps[a] / scale, 0.03 * root].map(|x| x as f32)
    };
    (0..q.len()).map(of_class).collect()
}

/// The loss of overlap against d: it starts with the slope E sech^4, and reaches the variance of the spin at d = q.
struct Response {
    slope: f64,
    saturation: f64,
    /// 1 - g.
    free: f64,
}

impl Response {
    fn new(q: f64, Means { spin, g, sech4, .. }: Means) -> Self {
        let variance = g - spin * spin;
        let saturation = if variance > 1e-12 && q > 1e-12 { at_least(sech4 / variance - 1.0 / q, 0.0) } else { 0.0 };
        Self { slope: sech4, saturation, free: 1.0 - g }
    }

    #[inline(always)]
    fn loss(&self, gap: f64) -> f64 {
        self.slope * gap / (1.0 + self.saturation * gap)
    }
}
