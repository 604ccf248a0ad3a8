//! What a hit looks like: its surface, its BSDF and the lights. It is written once, for every engine.
//!
//! **Every BSDF value and every pdf here is multiplied by π**, and a BSDF value includes the cosine of the incident
//! direction. So a white Lambertian surface that faces a light evaluates to 1, and π cancels from `f / pdf`.

pub mod bsdf;
mod context;
mod fog;
mod interaction;
pub mod lights;
mod location;
mod mesh_point;
mod noise;
mod occlusion;
mod options;
mod parameters;
mod patterns;
mod skybox;
mod surface_finder;
#[cfg(test)]
mod tests;
mod texture_filter;
mod texture_footprint;
mod texturing;
mod triangle_lanes;

pub use context::ShadingContext;
pub use fog::PlacedFog;
pub use interaction::{HitGroup, HitGroups, SurfaceInteraction};
pub use location::SurfaceLocation;
pub use occlusion::OcclusionTester;
pub use options::{ColourPipeline, Detail, Grazing, ShadingOptions};
pub use skybox::draw_skybox;
pub use surface_finder::Cones;
pub use texture_filter::{bilinear, texels_at};
pub use triangle_lanes::TriangleLanes;
#[cfg(feature = "gpu")]
pub use {interaction::WIRE_GREYS, surface_finder::RAY_OFFSET, texture_footprint::MOST_TAPS};
