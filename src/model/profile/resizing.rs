//! The same profile on another number of sites, as a limit of large n means it.

use super::Recipe;

impl Recipe {
    /// `None` if the profile has no shape apart from its sites, or if so few cannot hold that shape.
    pub fn resized(&self, n: usize) -> Option<Self> {
        let scaled = |length: usize| (length as f64 * n as f64 / self.n() as f64).round() as usize;
        match self {
            Self::Sk { .. } => Some(Self::Sk { n }),
            Self::Formula { formula, .. } => Some(Self::Formula { n, formula: formula.clone() }),
            &Self::Band { half_width, shape, ring, .. } => {
                let half_width = scaled(half_width).min(if ring { (n - 1) / 2 } else { n - 1 });
                (half_width > 0).then_some(Self::Band { n, half_width, shape, ring })
            }
            Self::Blocks { sizes, variances } => {
                let start = |block: usize| scaled(sizes[..block].iter().sum());
                let sizes: Vec<usize> = (0..sizes.len()).map(|block| start(block + 1) - start(block)).collect();
                (!sizes.contains(&0)).then(|| Self::Blocks { sizes, variances: variances.clone() })
            }
            _ => None,
        }
    }
}
