//! The set-up of a 2D stage that the CPU and the GPU share: everything that is computed before any pixel is drawn.

mod context;
mod diagram;
mod grid;
mod light;
pub mod maps;
mod prepared;
pub mod shadow;
mod shadow_builder;
mod sprite_mapping;

pub use self::context::{StageContext, line_half_width};
pub use self::diagram::DiagramContext;
pub use self::grid::TILE;
#[cfg(feature = "gpu")]
pub use self::grid::TileGrid;
pub use self::light::{Light2d, LightTexture};
pub use self::prepared::PreparedStage;
pub use self::sprite_mapping::SpriteMapping;
