//! A mesh as one light sees it, to answer shadow rays without its tree (Haines and Greenberg's light buffer, 1986).
//!
//! A shadow ray stays in one cell of a grid around the light's line of sight. If it starts before all of that cell's
//! triangles it is free, and if it starts behind all of them and they cover the cell it is blocked. Otherwise it is
//! tested against the few leaves that the cell lists. Cells are padded, so the answer is always the tree's.

mod buffer;
mod fill;
mod projection;
mod separating_planes;
mod workspace;

pub use buffer::{Candidates, LightBuffer};
