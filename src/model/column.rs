//! A long list of numbers that stays where it is, in JavaScript's memory for instance, until it is needed.

use std::ops::Deref;
use std::rc::Rc;

use serde::{Serialize, Serializer};

use crate::numeric::digest::{Digest, digest_bytes};

pub trait Numbers {
    fn count(&self) -> usize;

    fn numbers(&self) -> Vec<f64>;

    /// The list itself, if it is already known to hold nothing but site numbers.
    fn sites(&self) -> Option<Vec<u32>> {
        None
    }

    /// Lists with equal digests hold equal numbers.
    fn digest(&self) -> Digest;
}

impl Numbers for Vec<f64> {
    fn count(&self) -> usize {
        self.len()
    }

    fn numbers(&self) -> Vec<f64> {
        self.clone()
    }

    fn digest(&self) -> Digest {
        digest_bytes(bytemuck::cast_slice(self))
    }
}

/// Clones share the list. It is serialised as its digest, which is all that telling tasks apart needs.
#[derive(Clone)]
pub struct Column(Rc<dyn Numbers>);

impl Column {
    pub fn new(numbers: impl Numbers + 'static) -> Self {
        Self(Rc::new(numbers))
    }
}

impl Deref for Column {
    type Target = dyn Numbers;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl Serialize for Column {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u128(self.digest())
    }
}
