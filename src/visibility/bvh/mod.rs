//! An eight-wide bounding volume hierarchy, over instances or over triangles.

mod beam;
mod build;
mod descent;
mod lines;
mod refit;
mod split;
mod sweep;
mod tree;
mod walk;

pub use beam::{BeamBounds, Slabs};
pub use descent::Descent;
pub use lines::{Lines, RAYS};
pub use split::{Item, half_area};
pub use sweep::Sweep;
pub use tree::{Bvh, Leaf, Node};
pub use walk::{Probe, Stack, Walk};
