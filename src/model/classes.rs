//! Sites that the theory cannot tell apart, merged into classes.
//!
//! A ring has one class, a block profile one per block, and a listed matrix one per site. The theory
//! works on one value per class, so its cost follows the structure and not n.

use super::line::Line;
use crate::numeric::lanczos::Operator;
use crate::numeric::sums::{largest, sum};

/// Which sites belong to which class.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrangement {
    /// Each class is the next `sizes[a]` sites.
    InOrder,
    /// The class is the distance from the nearer end; the last class is the whole middle.
    Mirrored,
}

/// Writes, for each class, the mean over its sites of S v.
pub type Product<'a> = Box<dyn FnMut(&[f64], &mut [f64]) + 'a>;

/// S, acting on vectors that are constant on each class.
pub struct Classes<'a> {
    pub n: usize,
    pub arrangement: Arrangement,
    /// The number of sites in each class.
    pub sizes: Vec<f64>,
    /// S 1.
    pub row_sums: Vec<f64>,
    /// Rough nanoseconds per product.
    pub cost: usize,
    pub product: Product<'a>,
    /// The same to f32's accuracy, where that is faster.
    pub rough_product: Option<Product<'a>>,
    /// Whether that saves much, and sums few enough terms to be within about 1 part in 10^6.
    pub prefers_rough: bool,
    /// Whether a product's rounding errors scale with its largest entry, as those of a transform or of a difference
    /// of sums do, and not with each entry itself.
    pub spreads_rounding: bool,
    pub line: Option<Line>,
}

impl<'a> Classes<'a> {
    /// One class, for a profile whose rows all sum to 1.
    pub fn stochastic(n: usize) -> Self {
        let product = Box::new(|v: &[f64], out: &mut [f64]| out[0] = v[0]);
        Self {
            n,
            arrangement: Arrangement::InOrder,
            sizes: vec![n as f64],
            row_sums: vec![1.0],
            cost: 20,
            product,
            rough_product: None,
            prefers_rough: false,
            spreads_rounding: false,
            line: None,
        }
    }

    /// Every site as a class of its own, under a product that never stores S.
    pub fn of_sites(n: usize, cost: usize, mut product: Product<'a>) -> Self {
        let ones = vec![1.0; n];
        let mut row_sums = vec![0.0; n];
        product(&ones, &mut row_sums);
        let arrangement = Arrangement::InOrder;
        Self {
            n,
            arrangement,
            sizes: ones,
            row_sums,
            cost,
            product,
            rough_product: None,
            prefers_rough: false,
            spreads_rounding: true,
            line: None,
        }
    }

    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    /// Whether this is the class in which an open band's two halves meet.
    #[inline(always)]
    pub fn is_middle(&self, class: usize) -> bool {
        self.arrangement == Arrangement::Mirrored && class + 1 == self.sizes.len()
    }

    /// Whether S B, for this diagonal B, is far from a transition.
    pub fn is_tame(&self, b: &[f64]) -> bool {
        largest(b.iter().zip(&self.row_sums).map(|(b, sum)| b * sum)) < 0.9
    }

    /// out = scale S v.
    pub fn multiply(&mut self, scale: f64, v: &[f64], out: &mut [f64]) {
        (self.product)(v, out);
        out.iter_mut().for_each(|value| *value *= scale);
    }

    /// out = S v, for one who needs no more than six digits.
    pub fn multiply_quickly(&mut self, v: &[f64], out: &mut [f64]) {
        self.rough_product.as_mut().filter(|_| self.prefers_rough).unwrap_or(&mut self.product)(v, out);
    }

    /// The mean over sites of a quantity given by class.
    pub fn mean(&self, mut of_class: impl FnMut(usize) -> f64) -> f64 {
        sum(self.count(), |a| self.sizes[a] * of_class(a)) / self.n as f64
    }

    /// Writes each class's value at all of its sites.
    pub fn spread<T: Copy>(&self, of_class: impl Fn(usize) -> T, sites: &mut [T]) {
        let sites = &mut sites[..self.n];
        match self.arrangement {
            Arrangement::InOrder if self.count() == self.n => {
                sites.iter_mut().enumerate().for_each(|(a, site)| *site = of_class(a));
            }
            Arrangement::InOrder => {
                let mut start = 0;
                for (a, &size) in self.sizes.iter().enumerate() {
                    sites[start..start + size as usize].fill(of_class(a));
                    start += size as usize;
                }
            }
            Arrangement::Mirrored => {
                let middle = self.count() - 1;
                sites[middle..self.n - middle].fill(of_class(middle));
                for a in 0..middle {
                    sites[a] = of_class(a);
                    sites[self.n - 1 - a] = sites[a];
                }
            }
        }
    }

    /// One value per site from one per class.
    pub fn at_sites(&self, values: &[f64]) -> Vec<f64> {
        let mut sites = vec![0.0; self.n];
        self.spread(|a| values[a], &mut sites);
        sites
    }

    /// The matrix A S A with A = diag `scale`, in coordinates weighted by sqrt(size), where it is symmetric.
    pub fn sandwiched<'b>(&'b mut self, scale: impl Fn(usize) -> f64) -> Sandwich<'a, 'b> {
        let both = |(a, size): (usize, &f64)| {
            let (scale, root) = (scale(a), size.sqrt());
            (scale * root, scale / root)
        };
        let (left, right) = self.sizes.iter().enumerate().map(both).unzip();
        Sandwich { scaled: vec![0.0; self.count()], classes: self, left, right }
    }
}

/// See [`Classes::sandwiched`].
pub struct Sandwich<'a, 'b> {
    classes: &'b mut Classes<'a>,
    left: Vec<f64>,
    right: Vec<f64>,
    scaled: Vec<f64>,
}

impl Operator for Sandwich<'_, '_> {
    fn multiply(&mut self, x: &[f64], y: &mut [f64]) {
        self.scaled.iter_mut().zip(x.iter().zip(&self.right)).for_each(|(out, (x, right))| *out = x * right);
        self.classes.multiply_quickly(&self.scaled, y);
        y.iter_mut().zip(&self.left).for_each(|(y, left)| *y *= left);
    }

    fn cost(&self) -> usize {
        self.classes.cost
    }
}
