//! glTF 2.0 and GLB.
//!
//! We read the JSON into types of our own because the `gltf` crate has no Draco, meshopt, clear coat or sheen, and
//! its readers take no quantized attributes.

mod accessors;
mod buffers;
mod clips;
mod elements;
mod json;
mod material_model;
mod materials;
mod meshes;
mod meshopt;
mod nodes;
mod outcome;
mod pointers;
mod properties;
mod reader;
mod schema;
mod schema_materials;
mod shapes;
mod splats;
mod textures;

pub use reader::read;
