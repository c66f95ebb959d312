//! Laws of the overlap, measured and predicted, as curves.

use crate::figure::{Ink, Series, Style};
use crate::theory::parisi::Stairs;

/// The most bars of a histogram.
const BARS: usize = 44;

/// The probability that two replicas of n sites differ at 0, 1, ..., n of them.
pub struct Histogram(pub Vec<f64>);

impl Histogram {
    pub fn of(counts: &[u32]) -> Self {
        let total: f64 = counts.iter().map(|&count| f64::from(count)).sum();
        Self(counts.iter().map(|&count| f64::from(count) / total).collect())
    }

    fn overlap(&self, differing: f64) -> f64 {
        1.0 - 2.0 * differing / (self.0.len() - 1) as f64
    }

    pub fn mean(&self, of: &dyn Fn(f64) -> f64) -> f64 {
        self.0.iter().enumerate().map(|(differing, chance)| chance * of(self.overlap(differing as f64))).sum()
    }

    /// From left to right. Every bar holds the same number of the overlap's values, or it would look rough.
    pub fn density(&self) -> Vec<(f64, f64)> {
        let values = self.0.len().div_ceil(BARS);
        let width = 2.0 * values as f64 / (self.0.len() - 1) as f64;
        let bar = |(bar, chances): (usize, &[f64])| {
            (self.overlap((bar * values) as f64 + (values - 1) as f64 / 2.0), chances.iter().sum::<f64>() / width)
        };
        self.0.chunks(values).enumerate().map(bar).rev().collect()
    }

    /// The probability of a size below `size`. Each value is spread over the gap to the next.
    pub fn share_below(&self, size: f64) -> f64 {
        let gap = 2.0 / (self.0.len() - 1) as f64;
        let below = |overlap: f64, limit: f64| ((limit - overlap) / gap + 0.5).clamp(0.0, 1.0);
        self.mean(&|overlap| below(overlap, size) - below(overlap, -size))
    }
}

/// Parisi's density, as one line with a spike up to `height` at each atom. Without a field it is mirrored.
pub fn predicted(label: &str, stairs: &Stairs, is_mirrored: bool, height: f64) -> Series {
    let overlaps = &stairs.overlaps;
    let k = stairs.x.len();
    let share = if is_mirrored { 0.5 } else { 1.0 };
    let mass = |r: usize| share * (stairs.edge(r + 1) - stairs.edge(r));
    let density = |r: usize| (mass(r) / ((overlaps[r + 1] - overlaps[r - 1]) / 2.0)).min(height);
    // A dashed line that went up and came back would fill its own gaps, so each spike is passed only once.
    let mut points = Vec::new();
    if k > 0 && is_mirrored {
        points.push((0.0, (mass(0) / ((overlaps[0] + overlaps[1]) / 2.0)).min(height)));
    } else if k > 0 {
        points.extend([(overlaps[0], height), (overlaps[0], if k > 1 { density(1) } else { 0.0 })]);
    }
    points.extend((1..k).map(|r| (overlaps[r], density(r))));
    points.extend([(overlaps[k], points.last().map_or(0.0, |last| last.1)), (overlaps[k], height)]);
    if is_mirrored && overlaps[k] > 0.0 {
        points = points.iter().rev().map(|&(overlap, density)| (-overlap, density)).chain(points.clone()).collect();
    }
    Series::new(label, Style::Dashed, Ink::Purple, points)
}
