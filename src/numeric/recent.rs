//! A memory of one value. The tasks that a worker gets one after another mostly want the same thing built.

use std::cell::Cell;

pub struct Recent<Key, Value>(Cell<Option<(Key, Value)>>);

impl<Key: PartialEq, Value: Clone> Recent<Key, Value> {
    pub const fn empty() -> Self {
        Self(Cell::new(None))
    }

    /// The value kept for `key`. One kept for another key is dropped, to make room for its successor.
    pub fn get(&self, key: &Key) -> Option<Value> {
        let kept = self.0.take().filter(|(known, _)| known == key);
        let value = kept.as_ref().map(|(_, value)| value.clone());
        self.0.set(kept);
        value
    }

    pub fn keep(&self, key: Key, value: Value) -> Value {
        self.0.set(Some((key, value.clone())));
        value
    }
}
