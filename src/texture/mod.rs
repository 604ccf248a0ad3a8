//! Pictures that lie on surfaces. A texture keeps its file, and decodes only the mip levels that are asked for.

mod basis;
mod heights;
mod image_file;
mod levels;
mod mip;
mod packed;
mod pyramid;
mod sampling;

pub use image_file::ImageFile;
pub use levels::{MOST_LEVELS, Texture};
pub use mip::Mip;
pub use sampling::{Minification, Sampling, TexelSpace, Wrap};
