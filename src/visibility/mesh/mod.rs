//! The bottom-level BVH of one mesh, and the ways of tracing rays through it.

mod billboards;
mod closest;
mod frustum;
mod light_buffer;
mod mesh_bvh;
mod packet;
mod slivers;
mod stream;
mod tiny;
mod trace;
mod triangles;

pub use light_buffer::LightBuffer;
pub use mesh_bvh::MeshBvh;
pub use trace::{MeshScratch, MeshTracer};
pub use triangles::TriangleBlock;
