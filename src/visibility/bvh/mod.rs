//! An eight-wide bounding volume hierarchy, over instances or over triangles.

mod beam;
mod build;
mod refit;
mod split;
mod sweep;
mod tree;
mod walk;

pub use beam::Slabs;
pub use split::Item;
pub use sweep::{RAYS, Sweep};
pub use tree::{Bvh, Leaf, Node};
pub use walk::{Probe, Stack, Walk};
