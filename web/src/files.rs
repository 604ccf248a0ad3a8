//! The files that a scene is opened from.

use js_sys::Uint8Array;
use rushlight::{Demo, bindings};
use wasm_bindgen::prelude::*;

pub struct Files(Vec<(String, Vec<u8>)>);

impl Files {
    pub fn new(names: Vec<String>, contents: &[Uint8Array]) -> Self {
        Self(names.into_iter().zip(contents.iter().map(Uint8Array::to_vec)).collect())
    }

    /// With the demos' art that has been fetched, since a demo's text comes without it.
    pub fn all(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let is_given =
            |art: &str| self.0.iter().any(|(own, _)| own.rsplit('/').next() == art.rsplit('/').next());
        let art = Demo::all().flat_map(|demo| demo.files().skip(1)).filter(move |(name, _)| !is_given(name));
        let own = self.0.iter().map(|(name, content)| (&name[..], &content[..]));
        own.chain(art.map(|(name, content)| (name as &str, content as &[u8])))
    }
}

/// Hands over a demo's art or the denoiser's weights.
#[wasm_bindgen]
pub fn supply(name: String, content: Vec<u8>) {
    bindings::supply(name, content);
}
