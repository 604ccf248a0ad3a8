//! Building and changing 3D scenes from a program. Each edit is checked first, so one that fails changes nothing.

mod adding;
mod light;
mod material;
mod nodes;
mod object;
mod ranges;
mod removing;
mod shape;
mod solid;
mod surfaces;
mod surroundings;
mod texture;

pub use light::{FixedFunctionLight, Light, LightKind};
pub use material::{Mapping, Material, MaterialModel, pack_material, unpack_material};
pub use nodes::Node;
pub use object::Object;
pub use ranges::check_range;
pub use shape::Shape;
pub use solid::Solid;
pub use texture::Texture;
