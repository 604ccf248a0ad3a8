//! Gaussian splats. PLY and glTF files hold them too, and their readers fill the same list.

mod bulk;
mod list;
pub mod plain;
pub mod sog;
pub mod spz;

pub use list::{MEAN_HARMONIC, RawSplat, SplatList, model_of, sigmoid, with_largest};
