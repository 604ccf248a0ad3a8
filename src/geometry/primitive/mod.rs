//! Primitives: shapes that are intersected analytically. Each has a file, and a line in `all.rs`.

mod all;
mod cone;
mod cuboid;
mod cylinder;
mod disk;
mod filling;
mod hemisphere;
mod placed;
mod plane;
mod quadric;
mod solid;
mod sphere;
mod traits;

pub use all::{PlacedSurface, Primitive};
pub use cone::Cone;
pub use cuboid::Cuboid;
pub use cylinder::Cylinder;
pub use disk::Disk;
pub use hemisphere::Hemisphere;
pub use placed::PlacedPrimitive;
pub use plane::{PlacedPlane, Plane};
pub use sphere::Sphere;
pub use traits::Intersect;
