//! The SIMD kernels. They use only lane-wise IEEE operations, so every platform gets the same bits.

#[cfg(all(target_arch = "wasm32", not(target_feature = "simd128")))]
compile_error!("build with `-C target-feature=+simd128`: a RUSTFLAGS variable replaces .cargo/config.toml");

pub mod elementary;
pub mod gather;
pub mod precise;
pub mod sparse;
pub mod tiles;
pub mod variates;

/// Lanes in the widest vector that the kernels handle at once.
pub const LANES: usize = 16;

/// The length of a vector over `n` sites that the kernels may read and write without a tail loop.
pub fn padded(n: usize) -> usize {
    n.next_multiple_of(LANES) + LANES
}

/// Asserts, at no cost, that a slice is a whole number of vectors.
pub fn vectors<const N: usize, T>(values: &[T]) -> &[[T; N]] {
    let (whole, rest) = values.as_chunks();
    debug_assert!(rest.is_empty());
    whole
}

/// [`vectors`] for writing.
pub fn vectors_mut<const N: usize, T>(values: &mut [T]) -> &mut [[T; N]] {
    let (whole, rest) = values.as_chunks_mut();
    debug_assert!(rest.is_empty());
    whole
}
