//! The BSDF that every engine shares, and RT's Phong terms. Values and pdfs are times π, as [`super`] says.

mod albedo_tables;
mod ggx;
mod layered;
mod phong;
mod sampling;
mod sheen;
mod specular_rays;

pub use albedo_tables::prepare;
pub use layered::Bsdf;
pub use phong::{Phong, PunctualResponse};
