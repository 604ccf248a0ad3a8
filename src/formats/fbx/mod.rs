//! FBX, binary and ASCII. The library `ufbx` reads it, and works out its pivots, its kinds of material and its curves.

mod clips;
mod deformers;
mod materials;
mod meshes;
mod reader;
mod values;

pub use reader::read;
