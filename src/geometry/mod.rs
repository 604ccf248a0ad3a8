//! The kinds of geometry. Each gives its bounds, its intersection with rays and its surface points, in object space.

mod billboards;
mod creases;
mod deformer;
mod kind;
mod mesh;
pub mod primitive;
mod rays;
mod reshaping;
mod texture_projection;
mod transform;
mod uv;
mod uv_projection;

pub use billboards::Facing;
pub use deformer::{Deformer, DeformerPose, Influences, MorphTarget};
pub use kind::Geometry;
pub use mesh::{Mesh, Vertex};
pub use primitive::{PlacedPrimitive, Primitive};
pub use rays::{Intersection, Rays};
pub use texture_projection::{CubeFaces, TextureProjection};
pub use transform::RenderTransform;
pub use uv::{PixelFootprint, SurfaceCoordinate, UvCoordinates};
#[cfg(feature = "gpu")]
pub use uv_projection::UvLayout;
pub use uv_projection::UvProjection;
