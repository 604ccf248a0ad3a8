//! The prepared scene: all that engines need of a scene, kept between frames and redone only where it has changed.

mod colouring;
mod flatten;
mod flow;
mod overrides;
mod scene;
#[cfg(test)]
mod tests;
mod textures;

pub use colouring::Colouring;
pub use flatten::PlacedSplats;
pub use flow::{Flow, Motion};
pub use overrides::Overrides;
pub use scene::{FrameNeeds, PreparedScene};
pub use textures::TextureNeeds;
