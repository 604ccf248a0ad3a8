//! What a ray meets.
//!
//! An [`InstanceTable`] is the scene in f32, in *render space*: the scene's axes, with the origin at the eye. A
//! [`SceneBvh`] adds a top-level BVH over the instances and a bottom-level one for each mesh. Rays come eight at a time,
//! as a [`Query`], and queries come in slices.

mod bvh;
mod cones;
mod culling;
mod hits;
mod instance_tracer;
mod light_buffers;
mod mesh;
mod padded_box;
mod per_mesh;
pub mod plane;
mod query;
mod scene_bvh;
mod table;
#[cfg(test)]
mod tests;
mod top_level;
mod tracer;
mod traversal;
mod view;
mod warp;

pub use cones::ListedSet;
pub use hits::{Hits, NOTHING};
pub use mesh::TriangleBlock;
pub use per_mesh::PerMesh;
pub use query::{DeltaLight, PlacedLight, QUERIES, Queries, Query, QueryKind};
pub use scene_bvh::SceneBvh;
pub use table::{Instance, InstanceProperties, InstanceTable, Occlusion, PlacedGeometry, PlacedMesh};
pub use tracer::Tracer;
pub use traversal::TraversalScratch;
pub use view::{RayCone, View};
#[cfg(feature = "gpu")]
pub use {bvh::Bvh, mesh::MeshBvh};
