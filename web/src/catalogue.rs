//! What the page needs to know of demos, formats and the scene language.

use rushlight::{Demo, bindings};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(getter_with_clone, inspectable)]
pub struct DemoEntry {
    pub name: String,
    pub description: String,
    pub text: String,
    /// The paths of the files that it refers to.
    pub art: Vec<String>,
}

#[wasm_bindgen(getter_with_clone, inspectable)]
pub struct BlockEntry {
    pub name: String,
    pub keys: Vec<String>,
}

#[wasm_bindgen]
pub fn demos() -> Vec<DemoEntry> {
    let entry = |(demo, art): (Demo, Vec<&str>)| DemoEntry {
        name: demo.name().into(),
        description: demo.description().into(),
        text: demo.files().take(1).map(|(_, text)| String::from_utf8_lossy(text)).collect(),
        art: art.into_iter().map(Into::into).collect(),
    };
    Demo::all().zip(bindings::demo_art()).map(entry).collect()
}

#[wasm_bindgen]
pub fn blocks(is_stage: bool) -> Vec<BlockEntry> {
    let entry = |(name, keys): (&str, &[&str])| BlockEntry {
        name: name.into(),
        keys: keys.iter().map(|&key| key.into()).collect(),
    };
    bindings::vocabulary(is_stage).map(entry).collect()
}

/// Whether the name is a model's, in a format that can be read or not.
#[wasm_bindgen(js_name = isModel)]
pub fn is_model(name: &str) -> bool {
    bindings::is_model(name.as_ref())
}

/// Whether it is in a format that is read without being asked for by name.
#[wasm_bindgen(js_name = isReadable)]
pub fn is_readable(name: &str) -> bool {
    bindings::is_readable(name.as_ref())
}
