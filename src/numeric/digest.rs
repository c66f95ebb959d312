//! Names a value by its content.

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_128;

/// A hash long enough that equal digests mean equal values.
pub type Digest = u128;

pub fn digest(value: &impl Serialize) -> Digest {
    digest_bytes(&encode(value))
}

#[inline(never)]
pub fn digest_bytes(bytes: &[u8]) -> Digest {
    xxh3_128(bytes)
}

/// A value as compact bytes, which only this build needs to read.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).unwrap_or_else(|_| unreachable!("plain data can be written to memory"))
}
