//! 3MF: its core, materials and production specifications, and the projects of PrusaSlicer, Bambu Studio and their kin.
//!
//! It is a ZIP archive of XML *parts*, which we read with `zip` and `quick-xml`. The crates for 3MF itself take no
//! limit on memory, and know nothing of the slicers' files.

mod build;
mod looks;
mod meshes;
mod paint;
mod part;
mod properties;
mod slicer;
mod xml;

pub use build::read;
