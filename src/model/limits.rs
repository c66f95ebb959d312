//! The sizes and ranges past which input is refused.

use crate::error::{Result, refuse, typed};

pub const LARGEST_T: f64 = 25.0;
pub const LARGEST_H: f64 = 10.0;
pub const MOST_SITES: usize = 10_000_000;
pub const MOST_BLOCKS: usize = 2048;
pub const MOST_STRUCTURED_PAIRS: u64 = 1 << 27;
pub const MOST_LISTED_PAIRS: u64 = 1 << 25;
/// WebAssembly addresses 4.29 GB.
pub const MOST_BYTES: f64 = 4.2e9;
pub const LARGEST_FILE: usize = 256 << 20;
pub const LONGEST_FORMULA: usize = 1000;
pub const DEEPEST_FORMULA: usize = 64;
pub const MOST_FILE_ROWS: u64 = 1 << 23;
/// Exact work is limited to 2 to this power states.
pub const MOST_EXACT_BITS: usize = 36;
pub const WIDEST_ELIMINATION: usize = 24;
/// For the tables of an elimination.
pub const MOST_EXACT_BYTES: f64 = 2e9;
pub const LARGEST_SITE_FIELD: f64 = 1e6;
/// Of t times the largest row sum. Past it, the tilts of Parisi's recursion overflow.
pub const STRONGEST_FOR_PARISI: f64 = 1000.0;
/// Keeps every product of couplings finite in f32.
pub const LARGEST_ROW_SUM: f64 = 1e24;

pub fn check_range(field: &str, value: f64, low: f64, high: f64) -> Result<()> {
    if !(low..=high).contains(&value) {
        refuse!(field, "is {}; give a number from {low} to {high}", typed(value));
    }
    Ok(())
}

pub fn check_sites(field: &str, n: usize) -> Result<()> {
    if !(1..=MOST_SITES).contains(&n) {
        refuse!(field, "gives {n} sites; use from 1 to {MOST_SITES}");
    }
    Ok(())
}

/// `limit` is a power of two.
pub fn check_pairs(field: &str, pairs: u64, limit: u64, remedy: &str) -> Result<()> {
    if pairs > limit {
        refuse!(field, "gives {pairs} couplings, past the limit of 2^{} = {limit}; {remedy}", limit.ilog2());
    }
    Ok(())
}

/// An empty vector with room for `count` items, or an error where an allocation would abort.
pub fn reserve<T>(count: u64) -> Result<Vec<T>> {
    let mut room = Vec::new();
    if room.try_reserve_exact(usize::try_from(count).unwrap_or(usize::MAX)).is_err() {
        let megabytes = count * size_of::<T>() as u64 / 1_000_000;
        refuse!("n", "needs {megabytes} MB, which this device does not grant; use a smaller model");
    }
    Ok(room)
}
