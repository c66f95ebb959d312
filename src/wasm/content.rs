//! Names a large matrix by its content, a piece at a time, so that the page's memory never holds a copy of it.

use wasm_bindgen::prelude::*;
use xxhash_rust::xxh3::Xxh3Default;

#[wasm_bindgen]
#[derive(Default)]
pub struct ContentHash(Xxh3Default);

#[wasm_bindgen]
impl ContentHash {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    pub fn finish(self) -> String {
        format!("{:016x}", self.0.digest())
    }
}
