//! Sums that keep 13 digits over 10^7 terms, in an order that is the same on every platform.

use wide::f64x4;

const BLOCK: usize = 2048;

/// The sum of `term(i)` over `i < count`.
#[inline]
pub fn sum(count: usize, mut term: impl FnMut(usize) -> f64) -> f64 {
    let mut total = 0.0;
    for start in (0..count).step_by(BLOCK) {
        let mut block = 0.0;
        for i in start..count.min(start + BLOCK) {
            block += term(i);
        }
        total += block;
    }
    total
}

/// The sum over i of the product of each list's entry i.
pub fn dot<const COUNT: usize>(lists: [&[f64]; COUNT]) -> f64 {
    let (parts, mut total) = (lists.map(|list| list.as_chunks::<4>()), 0.0);
    for start in (0..parts[0].0.len()).step_by(BLOCK) {
        let (end, mut block) = (parts[0].0.len().min(start + BLOCK), f64x4::ZERO);
        let fours = parts.map(|part| &part.0[start..end]);
        for i in 0..end - start {
            block += fours[1..]
                .iter()
                .fold(f64x4::from_array(fours[0][i]), |product, list| product * f64x4::from_array(list[i]));
        }
        total += block.to_array().iter().sum::<f64>();
    }
    total + sum(parts[0].1.len(), |i| parts.iter().map(|part| part.1[i]).product())
}

/// The largest of some non-negative values, or 0 if there is none.
#[inline]
pub fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, |top, value| at_least(value, top))
}

/// `f64::max`, which in wasm is a call, as one comparison.
#[inline(always)]
pub fn at_least(value: f64, floor: f64) -> f64 {
    if value > floor { value } else { floor }
}

#[inline(always)]
pub fn at_most(value: f64, ceiling: f64) -> f64 {
    if value < ceiling { value } else { ceiling }
}

/// A running total with Kahan's compensation.
#[derive(Clone, Copy, Default)]
pub struct Compensated {
    total: f64,
    lost: f64,
}

impl Compensated {
    /// Returns the new total.
    pub fn add(&mut self, value: f64) -> f64 {
        let (before, term) = (self.total, value - self.lost);
        self.total += term;
        self.lost = (self.total - before) - term;
        self.total
    }

    pub fn total(&self) -> f64 {
        self.total
    }
}

/// `out[k]` is the sum of the first `k` values.
pub fn running_totals(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut total = Compensated::default();
    std::iter::once(0.0).chain(values.into_iter().map(|value| total.add(value))).collect()
}

/// Each site's place in an order.
pub fn inverse(order: &[u32]) -> Vec<u32> {
    let mut places = vec![0; order.len()];
    order.iter().zip(0..).for_each(|(&site, place)| places[site as usize] = place);
    places
}
