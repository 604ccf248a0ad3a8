//! Resolves a frame's settings, picks the engine, and keeps what was prepared between frames.

mod accelerator;
mod backdrop;
mod capture;
mod drafting;
mod foreground;
mod hits;
mod labels;
mod lighting;
mod painter;
mod ray_caster;
mod region;
mod renderer;
mod resolved;
mod sheet;
mod sides;
mod stage_renderer;
mod timing;
mod viewpoint;
mod warnings;
mod world_renderer;

pub use accelerator::adapters;
pub use capture::{Capture, Shot};
pub use hits::{Hit, Ray, SurfaceHit};
pub use labels::Label;
pub use ray_caster::RayCaster;
pub(crate) use region::tile as tile_size;
pub use renderer::{Renderer, drawn_size, render};
pub(crate) use resolved::ResolvedSettings;
pub use sheet::Sheet;
#[cfg(feature = "commands")]
pub use sides::angles_of_side;
