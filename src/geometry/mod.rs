//! The kinds of geometry. Each gives its bounds, its intersection with rays and its surface points, in object space.

mod billboards;
mod cloud;
mod creases;
mod deformer;
mod edges;
mod field;
mod kind;
mod mesh;
pub mod primitive;
mod rays;
mod reshaping;
mod round_points;
pub mod solid;
pub mod splats;
pub mod tangents;
mod texture_projection;
mod transform;
mod uv;
mod uv_projection;
mod vertex;

pub use billboards::{Facing, PointStyle};
pub use cloud::Cloud;
pub use deformer::{Deformer, DeformerPose, Influences, MorphTarget};
pub use edges::{Edges, Join};
pub use field::Field;
pub use kind::Geometry;
pub use mesh::Mesh;
pub use primitive::{PlacedPrimitive, Primitive};
pub use rays::{Intersection, Rays};
pub use splats::Splats;
pub use texture_projection::{CubeFaces, TextureProjection};
pub use transform::RenderTransform;
pub use uv::{PixelFootprint, SurfaceCoordinate, UvCoordinates};
#[cfg(feature = "gpu")]
pub use uv_projection::UvLayout;
pub use uv_projection::UvProjection;
pub use vertex::Vertex;
