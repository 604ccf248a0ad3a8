//! Constructive solid geometry: unions, intersections and differences of simple pieces, met exactly by rays.

mod body;
mod lathe;
mod piece;
mod roots;
mod search;
mod tree;

pub use body::{Body, Operation};
pub use piece::Piece;
pub use search::Faces;
