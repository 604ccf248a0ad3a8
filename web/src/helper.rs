//! What a worker that draws regions holds.

use js_sys::Uint8Array;
use rushlight::viewer;
use wasm_bindgen::prelude::*;

use crate::files::Files;

#[wasm_bindgen]
pub struct Helper(viewer::Helper);

#[wasm_bindgen]
impl Helper {
    #[wasm_bindgen(constructor)]
    pub fn new(main: &str, names: Vec<String>, contents: Vec<Uint8Array>) -> Self {
        Self(viewer::Helper::new(main, Files::new(names, &contents).all()))
    }

    /// `None` if it cannot be drawn. The viewer then tries by itself, and says why.
    pub fn draw(&mut self, order: &[u8]) -> Option<Vec<u8>> {
        self.0.draw(order).ok()
    }
}
