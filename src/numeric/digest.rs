//! Names a value by its content.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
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

/// A long list that is encoded by one copy, instead of number by number.
pub struct Floats(pub Vec<f32>);

impl Serialize for Floats {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(&self.0))
    }
}

impl<'de> Deserialize<'de> for Floats {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = <&[u8]>::deserialize(deserializer)?;
        Ok(Self(bytes.as_chunks().0.iter().map(|&bytes| f32::from_ne_bytes(bytes)).collect()))
    }
}
