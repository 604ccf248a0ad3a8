//! The formats of point clouds, other than PLY.

mod columns;
pub mod las;
mod laz;
mod list;
pub mod pcd;
pub mod text;
