//! What a technical picture has over its surfaces: edges, eye-dome shading and a colour bar. All go into the overlay.

pub mod colour_bar;
mod edges;
pub mod eye_dome;
mod strokes;

pub use edges::{EdgeFinder, EdgeStyle};
