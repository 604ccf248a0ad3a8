//! The formats of point clouds, other than PLY.

mod columns;
pub mod las;
mod laz;
mod list;
pub mod pcd;
pub mod text;

#[cfg(feature = "commands")]
pub use laz::is_decoding as is_decoding_laz;
