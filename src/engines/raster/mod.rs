//! The rasterizer.
//!
//! Meshes are cut into clusters once. Each frame bins the clusters that are in view into tiles; the rest happens
//! inside a tile, on any thread. A tile transforms and sets up its own clusters, nearest first, and keeps only
//! what is nearest at each pixel. Then it shades each pixel once, through the direct integrator.
//!
//! A cluster on a tile's border is set up twice. In return no triangle outlives its tile, and no thread waits for another.

mod billboards;
mod bins;
mod buffer;
mod clip;
mod clusters;
mod deferred;
mod large;
mod multisample;
mod pixel_rect;
mod prefetch;
mod projection;
mod rasterizer;
mod resolve;
mod snapped;
mod triangles;

pub use rasterizer::{Rasterizer, TILE};
